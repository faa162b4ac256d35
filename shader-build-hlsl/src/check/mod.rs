//! The checker: from the syntax tree to the typed tree.
//!
//! It reads declarations in order, so a body sees only what precedes it. A struct's methods wait for the end of the
//! struct. A template is checked anew for each instance, and the body of an instance only if something calls it.
//! Whatever fails gets `TypeId::ERROR`, about which nothing more is ever reported.

mod declarations;
mod evaluate;
mod expressions;
mod flow;
mod names;
mod report;
mod statements;
mod templates;

pub use evaluate::{KnownValues, constant_scalars};
pub use report::count;

use shader_build_reflect::Stage;

use crate::diagnostics::Diagnostics;
use crate::hir::{Declaration, Expr, ExprId, ExprKind, FunctionId, GlobalId, Program, StmtId};
use crate::options::{LanguageOptions, LanguageVersion};
use crate::source::{Interner, Span, Symbol};
use crate::syntax::ast::Ast;
use crate::types::layout::Layouts;
use crate::types::{Field, StructId, Type, TypeId};
use declarations::{FunctionInfo, Parameter, PatchFunction, Record};
use expressions::Overloads;
use names::{ScopeId, Scopes};
use templates::Templates;

/// The options that the parser and the checker read, besides the stage.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Dialect {
    version: LanguageVersion,
    enable_16bit_types: bool,
    row_major: bool,
    backward_compatible: bool,
}

impl Dialect {
    pub fn of(
        &LanguageOptions { version, enable_16bit_types, row_major, backward_compatible, .. }: &LanguageOptions,
    ) -> Dialect {
        Dialect { version, enable_16bit_types, row_major, backward_compatible }
    }
}

/// Declares the [`Checker`], and as [`Progress`] the fields that last from one declaration at file scope to the next.
macro_rules! checker {
    (lasting { $($(#[$a:meta])* $lasting:ident: $kept:ty,)* } passing { $($(#[$b:meta])* $passing:ident: $dropped:ty,)* }) => {
        #[derive(Clone)]
        pub struct Progress {
            scopes: Scopes,
            $($(#[$a])* $lasting: $kept,)*
        }

        struct Checker<'a> {
            ast: &'a Ast,
            interner: &'a mut Interner,
            diagnostics: &'a mut Diagnostics,
            scopes: Scopes,
            $($(#[$a])* $lasting: $kept,)*
            $($(#[$b])* $passing: $dropped,)*
        }

        impl Progress {
            pub fn new(interner: &Interner) -> Progress {
                Progress { scopes: Scopes::new(interner), $($lasting: Default::default(),)* }
            }

            fn resume<'a>(self, ast: &'a Ast, interner: &'a mut Interner, diagnostics: &'a mut Diagnostics) -> Checker<'a> {
                let scopes = self.scopes;
                Checker { ast, interner, diagnostics, scopes, $($lasting: self.$lasting,)* $($passing: Default::default(),)* }
            }

            fn of(checker: Checker<'_>) -> Progress {
                Progress { scopes: checker.scopes, $($lasting: checker.$lasting,)* }
            }
        }
    };
}

checker! {
    lasting {
        /// How many of the tree's items are checked.
        checked_items: usize,
        program: Program,
        /// One for each struct of the program.
        records: Vec<Record>,
        /// One for each function of the program.
        functions: Vec<FunctionInfo>,
        overloads: Vec<Overloads>,
        templates: Templates,
        loose_globals: Option<Block>,
        patch_functions: Vec<PatchFunction>,
        /// Each `vk::ext_type<N>` by its number.
        declared_spirv_types: Vec<(u32, TypeId)>,
        known_values: KnownValues,
        layouts: Layouts,
        /// Whether `stage` was read.
        depends_on_stage: bool,
    }
    passing {
        dialect: Dialect,
        stage: Option<Stage>,
        is_2021: bool,
        context: Context,
        /// The `cbuffer` whose members are being declared.
        open_block: Option<Block>,
        /// How many struct definitions enclose this point.
        open_structs: u32,
        /// Methods whose bodies are checked when the outermost struct ends.
        waiting_methods: Vec<FunctionId>,
        /// The statements of the blocks that are being checked, innermost last.
        open_stmts: Vec<StmtId>,
        spare: Spare,
        /// How many expressions and types enclose this point, through instantiations too.
        depth: u32,
    }
}

impl Progress {
    /// Whether another stage could have led to another state.
    pub fn depends_on_stage(&self) -> bool {
        self.depends_on_stage
    }

    /// The program so far. It is fit to lower once the last declarations are checked, if no error was reported.
    pub fn program(&mut self) -> &mut Program {
        &mut self.program
    }
}

/// Checks the items of `ast` that follow `progress`, and what waits for the end of the unit if they are the last.
pub fn check(
    ast: &Ast,
    options: &LanguageOptions,
    progress: Progress,
    is_last: bool,
    interner: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Progress {
    let mut checker = progress.resume(ast, interner, diagnostics);
    (checker.dialect, checker.stage) = (Dialect::of(options), options.stage);
    checker.is_2021 = options.version >= LanguageVersion::V2021;
    let first = std::mem::replace(&mut checker.checked_items, ast.items.len());
    let Program { exprs, stmts, .. } = &mut checker.program;
    exprs.reserve((ast.exprs.len() * 5 / 4).saturating_sub(exprs.len()));
    stmts.reserve(ast.stmts.len().saturating_sub(stmts.len()));
    checker.items(&ast.items[first..]);
    if is_last {
        checker.check_called_instances();
        checker.resolve_patch_functions();
        if let Some(block) = checker.loose_globals.take() {
            checker.program.types.define_struct(block.id, block.fields);
        }
    }
    Progress::of(checker)
}

/// Where the checker stands. Each body and each instantiation has its own.
#[derive(Default)]
struct Context {
    scope: ScopeId,
    function: Option<FunctionId>,
    /// The struct of the function's `this`.
    this: Option<StructId>,
    /// Local bindings below this index belong to an interrupted body.
    floor: usize,
    /// Where the bindings of the innermost block start.
    block_start: usize,
    locals: Vec<Declaration>,
    /// For each local, its initializer if it is `const`.
    local_values: Vec<Option<ExprId>>,
    loops: u32,
    switches: u32,
}

/// Emptied vectors, kept so that calls and bodies need not allocate their own.
#[derive(Default)]
struct Spare {
    exprs: Vec<Vec<ExprId>>,
    types: Vec<Vec<TypeId>>,
    locals: Vec<Declaration>,
    local_values: Vec<Option<ExprId>>,
    parameters: Vec<Parameter>,
}

/// The members so far of a `cbuffer`, or of `$Globals`.
#[derive(Clone)]
struct Block {
    global: GlobalId,
    id: StructId,
    fields: Vec<Field>,
}

impl Checker<'_> {
    /// Starts afresh in `scope`, and returns what [`Self::leave`] restores.
    fn enter(&mut self, scope: ScopeId) -> Context {
        let floor = self.scopes.local_count();
        std::mem::replace(&mut self.context, Context { scope, floor, block_start: floor, ..Context::default() })
    }

    fn leave(&mut self, outer: Context) -> Context {
        self.scopes.drop_locals(self.context.floor);
        std::mem::replace(&mut self.context, outer)
    }

    fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let id = ExprId(self.program.exprs.len() as u32);
        self.program.exprs.push(Expr { kind, ty, span });
        id
    }

    /// The expression that stands for one that failed.
    fn failed(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Error, TypeId::ERROR, span)
    }

    fn error(&mut self, span: Span, text: impl Into<String>) {
        self.diagnostics.error(span, text);
    }

    /// Reports an error, and gives a failed expression.
    fn fail(&mut self, span: Span, text: String) -> ExprId {
        self.error(span, text);
        self.failed(span)
    }

    #[inline(always)]
    fn node(&self, id: ExprId) -> Expr {
        self.program.exprs.as_slice()[id.0 as usize]
    }

    #[inline(always)]
    fn type_of(&self, id: ExprId) -> TypeId {
        self.program.exprs.as_slice()[id.0 as usize].ty
    }

    fn kind_of(&self, ty: TypeId) -> Type {
        self.program.types.get(ty)
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.interner.text(symbol)
    }

    /// The type as HLSL spells it.
    fn show(&self, ty: TypeId) -> String {
        self.program.types.display(ty, self.interner)
    }
}
