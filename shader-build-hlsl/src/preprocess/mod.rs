//! The C preprocessor: from a main file to the one run of tokens that the parser reads.
//!
//! Expanded tokens wait on a stack and are rescanned from there. A macro is disabled until the marker pushed under its
//! expansion is popped, and its name is painted if it is met meanwhile, which stands in for hide sets.

mod condition;
mod directives;
mod expand;
mod includes;
mod macros;
mod pragmas;
mod predefined;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

pub use pragmas::Pragma;

use crate::diagnostics::Diagnostics;
use crate::hash::{HashMap, HashSet};
use crate::options::{LanguageOptions, Options};
use crate::source::{
    File, Interner, Loader, Origin, OriginKind, SourceMap, Sources, Span, Symbol, SymbolTable, Token, TokenKind,
};
use directives::Conditional;
use macros::Macro;

/// How many tokens one job may read from files and make by expanding macros, together.
/// Loops written with Boost.Preprocessor make millions that never reach the parser.
const MAX_TOKENS: usize = 24_000_000;

/// How many tokens may be left for the parser.
const MAX_KEPT_TOKENS: usize = 8_000_000;

/// A preprocessed translation unit.
pub struct Unit {
    /// The files that were read, and the meaning of every span.
    pub map: SourceMap,
    /// The `#pragma shader_build` lines, in order.
    pub pragmas: Vec<Pragma>,
    /// `false` if an error, such as a missing include, stopped the work. Parsing the rest would only give noise.
    pub complete: bool,
    /// Closed by an end token.
    pub(crate) tokens: Vec<Token>,
    /// Each `#pragma pack_matrix`: how many tokens precede it, and whether it says `row_major`.
    pub(crate) matrix_packing: Vec<(usize, bool)>,
}

impl Unit {
    /// Where the main file ends.
    pub(crate) fn end(&self) -> Span {
        self.tokens.last().map(|token| token.span).unwrap_or_default()
    }

    /// The unit as source text, as `-P` writes it.
    pub fn to_text(&self, interner: &Interner) -> String {
        let mut text = String::new();
        let mut packing = self.matrix_packing.iter().peekable();
        let mut previous = Span::default();
        for (at, token) in self.tokens.iter().enumerate() {
            while let Some(&(_, row_major)) = packing.next_if(|&&(position, _)| position == at) {
                text += &format!("\n#pragma pack_matrix({}_major)\n", if row_major { "row" } else { "column" });
            }
            // Tokens that were not written side by side must not be read back as one.
            let was_adjacent = previous.after() == Span { end: token.span.start, ..token.span };
            if token.starts_line && at > 0 {
                text.push('\n');
            } else if at > 0 && (token.after_space || !was_adjacent) {
                text.push(' ');
            }
            text += interner.text(token.symbol);
            previous = token.span;
        }
        text
    }
}

/// Preprocesses the file at `path`.
pub fn preprocess(
    path: &Path,
    options: &Options,
    sources: &mut Sources,
    loader: &dyn Loader,
    diagnostics: &mut Diagnostics,
) -> Unit {
    sources.begin_job(path);
    let predefined = sources.predefined(predefined::source(options));
    let (mut map, mut tokens) = (SourceMap::default(), std::mem::take(&mut sources.spare_tokens));
    tokens.clear();
    map.files.push(predefined.clone());
    let kind = OriginKind::File { line_shift: 0, name: None };
    let directive_origin = map.add_directive_origin(Origin { file: 0, parent: Span::default(), kind });
    let mut preprocessor = Preprocessor {
        defined: SymbolTable::new(&sources.interner),
        options: &options.language,
        sources,
        loader,
        diagnostics,
        unit: Unit { map, pragmas: Vec::new(), complete: true, tokens, matrix_packing: Vec::new() },
        reading: Reading {
            file: predefined,
            file_index: 0,
            directive_origin,
            origin: 0,
            at: 0,
            directive: 0,
            conditionals: 0,
        },
        includers: Vec::new(),
        pending: Vec::new(),
        line: Vec::with_capacity(16),
        conditionals: Vec::new(),
        macros: Vec::with_capacity(64),
        bodies: Vec::with_capacity(64),
        saved_macros: HashMap::default(),
        tried: HashMap::default(),
        once: HashSet::default(),
        spare_lists: Vec::new(),
        tokens_spent: 0,
        argument_depth: 0,
        counter: 0,
        in_condition: false,
    };
    preprocessor.define_builtins();
    preprocessor.read_to_end();
    preprocessor.open_main(path);
    let end = preprocessor.read_to_end();
    preprocessor.unit.tokens.push(end);
    preprocessor.unit
}

/// How far one inclusion of a file has been read.
struct Reading {
    file: Arc<File>,
    file_index: u32,
    directive_origin: u32,
    /// That of the other tokens; 0 until the first is read.
    origin: u32,
    /// The next token.
    at: usize,
    /// The next of the file's directives.
    directive: usize,
    /// How many conditionals were open when the file was entered.
    conditionals: usize,
}

struct Preprocessor<'a> {
    options: &'a LanguageOptions,
    sources: &'a mut Sources,
    loader: &'a dyn Loader,
    diagnostics: &'a mut Diagnostics,
    unit: Unit,
    reading: Reading,
    includers: Vec<Reading>,
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// The buffer for a directive's tokens.
    line: Vec<Token>,
    conditionals: Vec<Conditional>,
    /// For each name, its index in `macros` plus one.
    defined: SymbolTable,
    macros: Vec<Macro>,
    bodies: Vec<Token>,
    /// The stacks of `#pragma push_macro`.
    saved_macros: HashMap<Symbol, Vec<u32>>,
    /// Each path that this job asked for, with its index among the map's files.
    tried: HashMap<OsString, Option<u32>>,
    /// The identities of the files that said `#pragma once`.
    once: HashSet<OsString>,
    /// Empty lists, so that expanding a macro allocates nothing.
    spare_lists: Vec<Vec<Token>>,
    tokens_spent: usize,
    argument_depth: usize,
    counter: u32,
    /// Whether `defined` is an operator now.
    in_condition: bool,
}

impl Preprocessor<'_> {
    /// Appends tokens to the unit until the outermost file ends, and returns the end token.
    fn read_to_end(&mut self) -> Token {
        loop {
            if self.pending.is_empty() && self.unit.complete {
                self.copy_plain_tokens();
            }
            let token = self.next_expanded();
            if token.is_end() {
                return token;
            }
            self.unit.tokens.push(token);
        }
    }

    /// Copies the file's tokens up to the next directive or macro, which is where most of the time goes.
    fn copy_plain_tokens(&mut self) {
        let tokens: &[Token] = &self.reading.file.tokens;
        let start = self.reading.at;
        let mut end = start;
        while !matches!(tokens[end].kind, TokenKind::Directive | TokenKind::End)
            && self.defined.get(tokens[end].symbol) == 0
        {
            end += 1;
        }
        if end > start {
            self.reading.at = end;
            let origin = self.token_origin();
            append_with_origin(&mut self.unit.tokens, &self.reading.file.tokens[start..end], origin);
        }
    }

    #[inline(always)]
    fn token_origin(&mut self) -> u32 {
        if self.reading.origin == 0 {
            self.reading.origin = self.unit.map.add_origin_beside(self.reading.directive_origin);
        }
        self.reading.origin
    }

    /// The next token before expansion. Directives on the way are carried out.
    fn next_raw(&mut self) -> Token {
        while self.unit.complete {
            if let Some(token) = self.pending.pop() {
                if !matches!(token.kind, TokenKind::MacroEnd) {
                    return token;
                }
                self.macros[token.symbol.index()].expanding = false;
                continue;
            }
            let mut token = self.reading.file.tokens[self.reading.at];
            token.span.origin = self.reading.directive_origin;
            match token.kind {
                TokenKind::Directive => self.directive(),
                TokenKind::End if self.leave_file() => {}
                TokenKind::End => return token,
                _ => {
                    self.reading.at += 1;
                    token.span.origin = self.token_origin();
                    return token;
                }
            }
        }
        Token::new(TokenKind::End, Symbol::EMPTY, Span::default())
    }

    /// Counts tokens against the limit.
    fn spend(&mut self, tokens: usize, span: Span) {
        self.tokens_spent += tokens;
        if self.tokens_spent > MAX_TOKENS {
            self.stop(span, format!("includes and macros make more than the limit of {MAX_TOKENS} tokens"));
        } else if self.unit.tokens.len() + self.pending.len() > MAX_KEPT_TOKENS {
            self.stop(span, format!("the expanded source is longer than the limit of {MAX_KEPT_TOKENS} tokens"));
        }
    }

    /// Reports an error after which nothing more is read.
    fn stop(&mut self, span: Span, text: String) {
        if std::mem::replace(&mut self.unit.complete, false) {
            self.diagnostics.error(span, text);
        }
    }

    fn text(&self, token: &Token) -> &str {
        self.sources.interner.text(token.symbol)
    }

    /// The tokens as they were written, with one space for each gap.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.after_space && !text.is_empty() {
                text.push(' ');
            }
            text += self.text(token);
        }
        text
    }
}

fn append_with_origin(output: &mut Vec<Token>, tokens: &[Token], origin: u32) {
    let mut at = output.len();
    output.extend_from_slice(tokens);
    let output = output.as_mut_slice();
    while at < output.len() {
        output[at].span.origin = origin;
        at += 1;
    }
}
