//! Shares parsing and checking between jobs whose tokens start alike, as they do after the same headers.
//!
//! The parser and the checker read nothing but tokens, spans included, and a [`Dialect`]. So their state after some
//! tokens serves any job that starts with those, whatever files and macros made them, and no output can change.

use shader_build_reflect::Stage;

use crate::check::{self, Dialect};
use crate::diagnostics::Diagnostics;
use crate::hir::{CodeSize, Program};
use crate::options::LanguageOptions;
use crate::preprocess::Unit;
use crate::source::{Interner, Token};
use crate::syntax::{self, ast::Ast};

/// Fewer tokens are read again faster than the state after them is copied.
const WORTHWHILE_TOKENS: usize = 512;
/// Each holds a copy of the declarations so far.
const MAX_CHECKPOINTS: usize = 2;

/// What earlier jobs left for later ones.
#[derive(Default)]
pub struct Prefixes {
    current: Track,
    /// Checkpoints that wait while short jobs start otherwise. A long job takes their place, which bounds the memory.
    aside: Option<Track>,
}

/// The last of a series of jobs, and states on the way through it.
#[derive(Default)]
struct Track {
    dialect: Option<Dialect>,
    tokens: Vec<Token>,
    matrix_packing: Vec<(usize, bool)>,
    ast: Ast,
    /// In the order of their positions. Their trees are the first parts of `ast` and of the code of `program`.
    checkpoints: Vec<Progress>,
    program: Program,
    reported: Diagnostics,
    serves: Serves,
}

/// The jobs with the same tokens that a track's result is right for.
#[derive(Default, PartialEq)]
enum Serves {
    #[default]
    None,
    Only(Option<Stage>),
    All,
}

/// The state between two declarations at file scope.
#[derive(Clone)]
struct Progress {
    parser: syntax::Progress,
    checker: check::Progress,
    code: CodeSize,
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
    ) -> &Program {
        let shared = self.current.shared_with(unit, options);
        let suits_stage = self.current.serves == Serves::All || self.current.serves == Serves::Only(options.stage);
        if shared < unit.tokens.len() || !suits_stage {
            let shared = self.choose_track(shared, unit, options);
            self.current.read(shared, unit, options, interner);
            if self.current.serves == Serves::None {
                self.current.read(0, unit, options, interner);
            }
        }
        diagnostics.append(self.current.reported.clone());
        &self.current.program
    }

    /// Given how many tokens the unit shares with the current track, tells that of the track that it is to be read on.
    fn choose_track(&mut self, shared: usize, unit: &Unit, options: &LanguageOptions) -> usize {
        let is_short = |track: &Track| unit.tokens.len() < track.saved_tokens() / 2;
        let would_waste = |track: &Track, shared: usize| shared < track.saved_tokens() / 8;
        match self.aside.take() {
            Some(aside)
                if let shared = aside.shared_with(unit, options)
                    && !would_waste(&aside, shared) =>
            {
                self.current = aside;
                return shared;
            }
            Some(aside) if is_short(&aside) => self.aside = Some(aside),
            _ if is_short(&self.current) && would_waste(&self.current, shared) => {
                self.aside = Some(std::mem::take(&mut self.current));
                return 0;
            }
            _ => {}
        }
        shared
    }
}

impl Track {
    fn shared_with(&self, unit: &Unit, options: &LanguageOptions) -> usize {
        if self.dialect != Some(Dialect::of(options)) {
            return 0;
        }
        let (own, other) = (&self.matrix_packing, &unit.matrix_packing);
        let equal = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        let differing = own.get(equal).into_iter().chain(other.get(equal)).map(|pragma| pragma.0);
        differing.fold(Token::common_prefix(&self.tokens, &unit.tokens), usize::min)
    }

    fn saved_tokens(&self) -> usize {
        self.checkpoints.last().map_or(0, |last| last.parser.position())
    }

    fn read(&mut self, shared: usize, unit: &Unit, options: &LanguageOptions, interner: &mut Interner) {
        let pause = self.ast.last_boundary(shared);
        self.dialect = Some(Dialect::of(options));
        self.tokens.truncate(shared);
        self.tokens.extend_from_slice(&unit.tokens[shared..]);
        self.matrix_packing.clone_from(&unit.matrix_packing);
        self.checkpoints.retain(|checkpoint| checkpoint.parser.position() <= shared);

        let mut progress = self.resume(interner);
        let start = progress.parser.position();
        // A checkpoint is made only once two jobs have shown that it is of use.
        if pause >= start + WORTHWHILE_TOKENS.max(start / 16) {
            // The shorter of two checkpoints serves more jobs, unless it saves them little.
            self.checkpoints.retain(|earlier| earlier.parser.position() >= pause / 8);
            self.checkpoints.truncate(MAX_CHECKPOINTS - 1);
            progress = progress.advance(unit, options, pause, &mut self.ast, interner);
            if !progress.diagnostics.has_errors() && !progress.checker.depends_on_stage() {
                self.checkpoints.push(progress.without_code());
            }
        }
        let is_whole = progress.parser.position() == 0;
        let Progress { mut checker, diagnostics, .. } =
            progress.advance(unit, options, usize::MAX, &mut self.ast, interner);
        self.serves = match checker.depends_on_stage() {
            // What is said about an error may depend on all that follows it.
            _ if diagnostics.has_errors() && !is_whole => Serves::None,
            true => Serves::Only(options.stage),
            false => Serves::All,
        };
        (self.program, self.reported) = (std::mem::take(checker.program()), diagnostics);
    }

    /// The state at the last checkpoint, or else at the start.
    fn resume(&mut self, interner: &Interner) -> Progress {
        let mut code = Program::default();
        code.swap_code(&mut std::mem::take(&mut self.program));
        let mut progress = self.checkpoints.last().cloned().unwrap_or_else(|| Progress::new(interner));
        code.truncate_code(progress.code);
        progress.checker.program().swap_code(&mut code);
        progress
    }
}

impl Progress {
    fn new(interner: &Interner) -> Progress {
        let (parser, checker) = (syntax::Progress::new(interner), check::Progress::new(interner));
        Progress { parser, checker, code: CodeSize::default(), diagnostics: Diagnostics::default() }
    }

    /// Reads the declarations that start before the token `until`.
    fn advance(
        self,
        unit: &Unit,
        options: &LanguageOptions,
        until: usize,
        ast: &mut Ast,
        interner: &mut Interner,
    ) -> Self {
        let Progress { parser, checker, mut diagnostics, .. } = self;
        let parser = syntax::parse(unit, options.version, parser, until, ast, interner, &mut diagnostics);
        let mut checker = check::check(ast, options, checker, until == usize::MAX, interner, &mut diagnostics);
        Progress { parser, code: checker.program().code_size(), checker, diagnostics }
    }

    /// A copy of all but the expressions and statements, which are most of it.
    fn without_code(&mut self) -> Progress {
        let mut code = Program::default();
        code.swap_code(self.checker.program());
        let copy = self.clone();
        code.swap_code(self.checker.program());
        copy
    }
}
