//! Shares parsing and checking between jobs whose tokens start alike, as they do after the same headers.
//!
//! The parser and the checker read nothing but tokens, spans included, and a [`Dialect`]. So their state after some
//! tokens serves any job that starts with those, whatever files and macros made them, and no output can change.

use crate::check::{self, Dialect};
use crate::diagnostics::Diagnostics;
use crate::hir::Program;
use crate::options::LanguageOptions;
use crate::preprocess::Unit;
use crate::source::{Interner, Token};
use crate::syntax::{self, ast::Ast};

/// Fewer tokens are read again faster than the state after them is copied.
const WORTHWHILE_TOKENS: usize = 512;
/// Each holds a copy of the program so far.
const MAX_CHECKPOINTS: usize = 2;
/// Past this many tokens in all, only the newest is kept.
const CHECKPOINT_TOKENS: usize = 80_000;

/// The last job of some size, and states on the way through it.
#[derive(Default)]
pub struct Prefixes {
    dialect: Option<Dialect>,
    tokens: Vec<Token>,
    matrix_packing: Vec<(usize, bool)>,
    ast: Ast,
    /// In the order of their positions.
    checkpoints: Vec<Progress>,
    /// Whether the last job was read apart from all this.
    was_stray: bool,
}

/// The state between two declarations at file scope.
#[derive(Clone)]
struct Progress {
    parser: syntax::Progress,
    checker: check::Progress,
    diagnostics: Diagnostics,
}

impl Prefixes {
    /// Parses and checks a unit.
    pub fn check(
        &mut self,
        unit: &Unit,
        options: &LanguageOptions,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> Program {
        let mut reader = Reader { unit, options, interner };
        let shared = if self.dialect == Some(Dialect::of(options)) { self.shared_with(unit) } else { 0 };
        // One job that starts otherwise is no reason to give up the checkpoints.
        let is_stray = self.checkpoints.first().is_some_and(|first| shared < first.parser.position() / 2);
        self.was_stray = is_stray && !self.was_stray;
        if unit.tokens.len() >= WORTHWHILE_TOKENS && !self.was_stray {
            let (program, reported, is_whole) = self.read(shared, &mut reader);
            // What is said about an error may depend on all that follows it.
            if is_whole || !reported.has_errors() {
                diagnostics.append(reported);
                return program;
            }
        }
        let start = Progress::new(reader.interner);
        let (program, reported) = reader.finish(start, &mut Ast::default());
        diagnostics.append(reported);
        program
    }

    fn shared_with(&self, unit: &Unit) -> usize {
        let (own, other) = (&self.matrix_packing, &unit.matrix_packing);
        let equal = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        let differing = own.get(equal).into_iter().chain(other.get(equal)).map(|pragma| pragma.0);
        differing.fold(Token::common_prefix(&self.tokens, &unit.tokens), usize::min)
    }

    /// Also tells whether the unit was read in one go.
    fn read(&mut self, shared: usize, reader: &mut Reader<'_>) -> (Program, Diagnostics, bool) {
        let pause = self.ast.last_boundary(shared);
        self.dialect = Some(Dialect::of(reader.options));
        self.tokens.truncate(shared);
        self.tokens.extend_from_slice(&reader.unit.tokens[shared..]);
        self.matrix_packing.clone_from(&reader.unit.matrix_packing);
        self.checkpoints.retain(|checkpoint| checkpoint.parser.position() <= shared);

        let mut progress = self.checkpoints.last().cloned().unwrap_or_else(|| Progress::new(reader.interner));
        let start = progress.parser.position();
        // A checkpoint is made only once two jobs have shown that it is of use.
        if pause >= start + WORTHWHILE_TOKENS.max(start / 16) {
            // The shorter of two checkpoints serves more jobs, unless it saves them little.
            let useful = pause / 8..=CHECKPOINT_TOKENS.saturating_sub(pause);
            self.checkpoints.retain(|earlier| useful.contains(&earlier.parser.position()));
            self.checkpoints.truncate(MAX_CHECKPOINTS - 1);
            progress = reader.advance(progress, &mut self.ast, pause);
            if !progress.diagnostics.has_errors() && !progress.checker.depends_on_stage() {
                self.checkpoints.push(progress.clone());
            }
        }
        let is_whole = progress.parser.position() == 0;
        let (program, diagnostics) = reader.finish(progress, &mut self.ast);
        (program, diagnostics, is_whole)
    }
}

impl Progress {
    fn new(interner: &Interner) -> Progress {
        let (parser, checker) = (syntax::Progress::new(interner), check::Progress::new(interner));
        Progress { parser, checker, diagnostics: Diagnostics::default() }
    }
}

struct Reader<'a> {
    unit: &'a Unit,
    options: &'a LanguageOptions,
    interner: &'a mut Interner,
}

impl Reader<'_> {
    /// Reads the declarations that start before the token `until`.
    fn advance(&mut self, progress: Progress, ast: &mut Ast, until: usize) -> Progress {
        let Progress { parser, checker, mut diagnostics } = progress;
        let parser =
            syntax::parse(self.unit, self.options.version, parser, until, ast, self.interner, &mut diagnostics);
        let is_last = until == usize::MAX;
        let checker = check::check(ast, self.options, checker, is_last, self.interner, &mut diagnostics);
        Progress { parser, checker, diagnostics }
    }

    fn finish(&mut self, progress: Progress, ast: &mut Ast) -> (Program, Diagnostics) {
        let Progress { checker, diagnostics, .. } = self.advance(progress, ast, usize::MAX);
        (checker.into_program(), diagnostics)
    }
}
