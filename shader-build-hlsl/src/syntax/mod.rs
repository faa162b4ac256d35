//! The parser: tokens to a syntax tree.
//!
//! After an error the parser *fails*: it sees only the end of the input, so that every rule returns at once, until the
//! enclosing list of statements or declarations recovers. No rule needs to test for errors.

mod annotations;
pub mod ast;
mod expressions;
mod items;
mod lookahead;
mod names;
mod statements;
mod types;

pub use names::split_numeric_name;

use crate::diagnostics::Diagnostics;
use crate::hir::Run;
use crate::options::LanguageVersion;
use crate::preprocess::Unit;
use crate::source::{Interner, Span, Symbol, Token, TokenKind};
use ast::{Annotation, Ast, Attribute, Declarator, ExprId, StmtId};
use names::Names;

/// How deeply brackets, blocks and the like may nest.
const MAX_NESTING: u32 = 256;
/// How many links a chain such as `else if` or `a ? b : c ? d : e` may have.
const MAX_CHAIN: u32 = 2048;

/// How far a unit has been parsed.
#[derive(Clone)]
pub struct Progress {
    at: usize,
    names: Names,
    size: ast::Size,
}

impl Progress {
    pub fn new(interner: &Interner) -> Progress {
        Progress { at: 0, names: Names::new(interner), size: ast::Size::default() }
    }

    /// The number of tokens that were read.
    pub fn position(&self) -> usize {
        self.at
    }
}

/// Goes on from `progress` with the declarations that start before the token `until`.
///
/// They replace what `ast` holds beyond `progress`. It gets all that can be parsed, whatever errors there are.
pub fn parse(
    unit: &Unit,
    version: LanguageVersion,
    progress: Progress,
    until: usize,
    ast: &mut Ast,
    interner: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Progress {
    let (tokens, Progress { at, names, size }) = (unit.tokens.as_slice(), progress);
    let left = tokens.len() - at;
    ast.truncate(size);
    ast.exprs.reserve(left / 2);
    ast.segments.reserve(left / 3);
    ast.stmts.reserve(left / 12);
    ast.types.reserve(left / 12);
    let mut parser = Parser {
        tokens,
        at,
        next: tokens[at].symbol,
        failed_at: None,
        depth: 0,
        in_angle_brackets: false,
        templated_at: usize::MAX,
        has_templates: version >= LanguageVersion::V2021,
        matrix_packing: &unit.matrix_packing,
        names,
        interner,
        diagnostics,
        ast,
        open_exprs: Vec::with_capacity(32),
        open_stmts: Vec::with_capacity(64),
        open_declarators: Vec::new(),
        open_attributes: Vec::new(),
        open_annotations: Vec::new(),
    };
    parser.file_items(until);
    parser.ast.skipped_words.sort_unstable_by_key(|word| word.0);
    Progress { at: parser.at, names: parser.names, size: parser.ast.size() }
}

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    /// The symbol of the token at `at`, or what is left of a `>>` whose first half closed a template.
    next: Symbol,
    /// Where the parser stood when it failed.
    failed_at: Option<usize>,
    /// In links of a chain; a level of nesting counts for several.
    depth: u32,
    /// Whether `>` closes a template's arguments here.
    in_angle_brackets: bool,
    /// The position of the declaration that follows the latest `template <...>`.
    templated_at: usize,
    /// Whether `template` and `operator` are keywords.
    has_templates: bool,
    matrix_packing: &'a [(usize, bool)],
    names: Names,
    interner: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    ast: &'a mut Ast,
    /// The items of the lists that are being parsed, innermost last.
    open_exprs: Vec<ExprId>,
    open_stmts: Vec<StmtId>,
    open_declarators: Vec<Declarator>,
    open_attributes: Vec<Attribute>,
    open_annotations: Vec<(Annotation, Span)>,
}

/// Moves the items of the innermost open list, which start at `mark`, to `pool`.
fn finish_list<T: Copy>(pool: &mut Vec<T>, open: &mut Vec<T>, mark: usize) -> Run {
    let run = Run::append(pool, &open[mark..]);
    open.truncate(mark);
    run
}

impl Parser<'_> {
    const LEVEL: u32 = MAX_CHAIN / MAX_NESTING;

    #[inline(always)]
    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From `start` to the end of the last token that was taken.
    #[inline(always)]
    fn since(&self, start: Span) -> Span {
        if self.at == 0 { start } else { start.to(self.tokens[self.at - 1].span) }
    }

    /// The token at `position`, or the end.
    #[inline(always)]
    fn token(&self, position: usize) -> &Token {
        &self.tokens[if position < self.tokens.len() { position } else { self.tokens.len() - 1 }]
    }

    #[inline(always)]
    fn at_end(&self) -> bool {
        self.at + 1 == self.tokens.len()
    }

    #[inline(always)]
    fn advance(&mut self) {
        if !self.at_end() {
            self.at += 1;
            self.next = self.tokens[self.at].symbol;
        }
    }

    fn jump(&mut self, position: usize) {
        self.at = position.min(self.tokens.len() - 1);
        self.next = self.tokens[self.at].symbol;
    }

    #[inline(always)]
    fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self.next.is(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, symbol: Symbol) {
        if !self.eat(symbol) {
            self.expected(&format!("`{}`", self.interner.text(symbol)));
        }
    }

    /// Takes the bracket that closes the one at `open`.
    fn close(&mut self, symbol: Symbol, open: Span) {
        if !self.eat(symbol) && self.failed_at.is_none() {
            let mark = self.diagnostics.mark();
            self.expect(symbol);
            self.diagnostics.note_since(mark, open, "to match this bracket");
        }
    }

    /// Takes a semicolon. One that is merely forgotten at the end of a line costs nothing that follows.
    fn semicolon(&mut self) {
        if self.eat(Symbol::SEMICOLON) || self.failed_at.is_some() {
            return;
        }
        let token = self.tokens[self.at];
        if token.starts_line && token.kind != TokenKind::Stray || token.is(Symbol::CLOSE_BRACE) {
            let last = self.tokens[self.at.saturating_sub(1)];
            let error = self.diagnostics.error(last.span.after(), "expected `;`");
            if last.is(Symbol::CLOSE_BRACE) {
                error.help("a struct, an enum and an initializer list each end with `};`");
            }
        } else {
            self.expected("`;`");
        }
    }

    #[inline(always)]
    fn is_name(&self, position: usize) -> bool {
        let token = self.token(position);
        token.is_word() && !token.symbol.is_reserved()
    }

    fn name(&mut self) -> (Symbol, Span) {
        let token = &self.tokens[self.at];
        if self.is_name(self.at) {
            self.advance();
            return (token.symbol, token.span);
        }
        self.expected("a name");
        (Symbol::EMPTY, token.span)
    }

    /// Fails, saying what should have come next.
    fn expected(&mut self, wanted: &str) {
        let token = self.tokens[self.at];
        let text = self.interner.text(token.symbol);
        let message = match token.kind {
            TokenKind::End => format!("expected {wanted}, but the file ends"),
            TokenKind::Stray if text == "/*" => "this comment has no closing `*/`".into(),
            TokenKind::Stray if text.starts_with(['"', '\'']) => "this quote is not closed on its line".into(),
            TokenKind::Stray if text == "\u{fffd}" => "this is not valid UTF-8; save the file as UTF-8".into(),
            TokenKind::Stray => {
                format!("unexpected character `{text}` (U+{:04X})", text.chars().next().map_or(0, u32::from))
            }
            _ if token.symbol.is_reserved() => format!("expected {wanted}, found the keyword `{text}`"),
            _ => format!("expected {wanted}, found `{text}`"),
        };
        self.fail(token.span, &message);
    }

    fn fail(&mut self, span: Span, message: &str) {
        if self.failed_at.is_none() {
            self.diagnostics.error(span, message);
            self.failed_at = Some(self.at);
            self.jump(usize::MAX);
        }
    }

    /// Goes deeper by `amount`, which the caller takes off `depth` again.
    #[inline(always)]
    fn descend(&mut self, amount: u32) {
        self.depth += amount;
        if self.depth > MAX_CHAIN {
            self.fail_too_deep();
        }
    }

    fn fail_too_deep(&mut self) {
        let text = format!("this nests deeper than the limit of {MAX_NESTING} levels, or {MAX_CHAIN} links of a chain");
        self.fail(self.span(), &text);
        // Nothing can be made of the rest, and each enclosing level would add an error.
        self.failed_at = Some(self.at);
    }

    /// If the statement or declaration that began at `start` failed, skips the rest of it and says so.
    fn recover(&mut self, start: usize) -> bool {
        let Some(failed_at) = self.failed_at else { return false };
        let is_for = self.tokens[start].is(Symbol::FOR);
        let (mut at, mut braces, mut parentheses) = (start, 0, 0);
        while !self.tokens[at].is_end() {
            let symbol = self.tokens[at].symbol;
            match symbol {
                Symbol::CLOSE_BRACE if braces == 0 && at > start => break,
                Symbol::OPEN_BRACE => braces += 1,
                Symbol::CLOSE_BRACE => braces -= 1,
                Symbol::OPEN_PAREN => parentheses += 1,
                Symbol::CLOSE_PAREN => parentheses -= 1,
                _ if self.tokens[at].is_word() => self.ast.skipped_words.push(symbol),
                _ => {}
            }
            at += 1;
            let ends = symbol.is(Symbol::CLOSE_BRACE) || symbol.is(Symbol::SEMICOLON) && !(is_for && parentheses > 0);
            if ends && braces <= 0 && at > failed_at && !self.tokens[at].is(Symbol::ELSE) {
                break;
            }
        }
        // At the end of the input the parser stays failed, so that no open bracket is reported as well.
        self.jump(at);
        self.failed_at = self.at_end().then_some(self.at);
        true
    }
}
