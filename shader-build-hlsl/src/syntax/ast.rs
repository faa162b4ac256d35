//! The syntax tree. Expressions, statements and types are `Copy` nodes in vectors; declarations own their parts.
//!
//! Where only meaning can tell a type from a value, as in `sizeof(x)` or `f(x)`, the checker decides.

use crate::hir::{Modifiers, Primitive, Run};
use crate::source::{Number, Span, Symbol};
use crate::types::fold::BinaryOp;

/// One parsed translation unit.
#[derive(Default)]
pub struct Ast {
    pub items: Vec<Item>,
    pub exprs: Vec<Expr>,
    pub expr_lists: Vec<ExprId>,
    pub stmts: Vec<Stmt>,
    pub stmt_lists: Vec<StmtId>,
    pub types: Vec<TypeName>,
    pub segments: Vec<Segment>,
    pub template_arguments: Vec<TemplateArgument>,
    pub attributes: Vec<Attribute>,
    pub numbers: Vec<Number>,
    pub declarators: Vec<Declarator>,
    pub annotations: Vec<(Annotation, Span)>,
    /// The declarations that are statements.
    pub local_items: Vec<Item>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub functions: Vec<Function>,
    pub templates: Vec<Template>,
    /// The positions of tokens before which a declaration at file scope ends, whatever follows.
    pub boundaries: Vec<usize>,
    /// The words of what was dropped after syntax errors, by number. One of them may be missing for that reason alone.
    pub skipped_words: Vec<Symbol>,
}

/// The lengths of an [`Ast`]'s vectors.
#[derive(Clone, Copy, Default)]
pub struct Size([usize; 19]);

macro_rules! rewindable {
    ($($pool:ident)*) => {
        impl Ast {
            pub fn size(&self) -> Size {
                Size([$(self.$pool.len()),*])
            }

            /// Forgets what was parsed since the tree had this size.
            pub fn truncate(&mut self, Size([$($pool),*]): Size) {
                $(self.$pool.truncate($pool);)*
            }
        }
    };
}

rewindable! {
    items exprs expr_lists stmts stmt_lists types segments template_arguments attributes numbers declarators annotations
    local_items structs enums functions templates boundaries skipped_words
}

impl Ast {
    /// The last of the `boundaries` that is at most `limit`, or 0.
    pub fn last_boundary(&self, limit: usize) -> usize {
        self.boundaries[..self.boundaries.partition_point(|&it| it <= limit)].last().copied().unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
pub struct FunctionId(pub u32);

impl std::ops::Index<FunctionId> for Ast {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

#[derive(Clone, Copy)]
pub struct TemplateId(pub u32);

impl std::ops::Index<TemplateId> for Ast {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.templates[id.0 as usize]
    }
}

#[derive(Clone, Copy)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy)]
pub struct StmtId(pub u32);

#[derive(Clone, Copy)]
pub struct TypeNameId(pub u32);

/// A name, perhaps qualified: a run of `Ast::segments` that is never empty.
#[derive(Clone, Copy)]
pub struct Path {
    pub segments: Run,
    /// It starts with `::`.
    pub global: bool,
}

#[derive(Clone, Copy)]
pub struct Segment {
    /// An operator's name is one symbol, such as `operator+=`.
    pub name: Symbol,
    pub span: Span,
    /// A run of `Ast::template_arguments`, if there are angle brackets.
    pub arguments: Option<Run>,
}

#[derive(Clone, Copy)]
pub enum TemplateArgument {
    /// A bare name here may turn out to be a constant.
    Type(TypeNameId),
    Value(ExprId),
}

/// A type with the keywords around it.
#[derive(Clone, Copy)]
pub struct TypeName {
    pub base: TypeBase,
    pub modifiers: Modifiers,
    pub keywords: Keywords,
    pub primitive: Option<Primitive>,
    /// Whether the last `#pragma pack_matrix` before it, if any, says `row_major`.
    pub packed_row_major: Option<bool>,
    /// A run of `Ast::expr_lists`, for an array type in a cast or a template argument.
    pub dimensions: Run,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum TypeBase {
    Error,
    Named(Path),
    /// A definition or forward declaration, by its index in `Ast::structs`.
    Struct(u32),
    /// A definition, by its index in `Ast::enums`.
    Enum(u32),
    Decltype(ExprId),
    Auto,
}

/// The keywords that the checker consumes, and that never reach the typed tree.
#[derive(Clone, Copy, Default)]
pub struct Keywords(pub u16);

impl Keywords {
    pub const NONE: Self = Self(0);
    pub const STATIC: Self = Self(1);
    pub const EXTERN: Self = Self(1 << 1);
    pub const GROUP_SHARED: Self = Self(1 << 2);
    pub const TYPEDEF: Self = Self(1 << 3);
    pub const UNSIGNED: Self = Self(1 << 4);
    pub const COLUMN_MAJOR: Self = Self(1 << 5);

    #[inline(always)]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Error,
    /// An index into `Ast::numbers`, which keeps every expression small.
    Number(u32),
    Bool(bool),
    /// The text, with escapes resolved and neighbours joined.
    String(Symbol),
    Name(Path),
    This,
    /// The nothing between the brackets of `[]`.
    Unsized,
    Prefix(Prefix, ExprId),
    /// `++` as `Add`, or `--` as `Subtract`.
    Step {
        op: BinaryOp,
        target: ExprId,
        postfix: bool,
    },
    Binary(BinaryOp, ExprId, ExprId),
    /// `&&` as `And`, or `||` as `Or`.
    Logical(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// A call or, if the callee names a type, a constructor. The arguments are a run of `Ast::expr_lists`.
    Call(ExprId, Run),
    /// A constructor whose type starts with a keyword.
    Construct(TypeNameId, Run),
    Cast(TypeNameId, ExprId),
    Member(ExprId, Path),
    Index(ExprId, ExprId),
    /// `{ a, b }`.
    List(Run),
    SizeOf(TemplateArgument),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy)]
pub struct Stmt {
    pub kind: StmtKind,
    /// A run of `Ast::attributes`.
    pub attributes: Run,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum StmtKind {
    Empty,
    /// What could not be parsed.
    Error,
    /// A run of `Ast::stmt_lists`.
    Block(Run),
    Expr(ExprId),
    /// An index into `Ast::local_items`.
    Item(u32),
    If(Condition, StmtId, Option<StmtId>),
    For {
        start: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While(Condition, StmtId),
    Do(StmtId, ExprId),
    Switch(Condition, StmtId),
    /// `case value:` or `default:`. The statement that it labels is its next sibling.
    Label(Option<ExprId>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Copy)]
pub struct Condition {
    /// The declaration in `if (int x = f())`; the value then names its variable.
    pub declaration: Option<StmtId>,
    pub value: ExprId,
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Symbol,
    /// A run of `Ast::expr_lists`.
    pub arguments: Run,
    pub span: Span,
}

/// A declaration.
pub struct Item {
    pub kind: ItemKind,
    /// A run of `Ast::attributes`.
    pub attributes: Run,
    pub span: Span,
}

pub enum ItemKind {
    Empty,
    /// Variables, fields or typedefs, as a run of `Ast::declarators`; with none, just the struct or enum that the type
    /// defines.
    Variables(TypeNameId, Run),
    Function(FunctionId),
    /// A `cbuffer` or `tbuffer`.
    Block {
        texture: bool,
        declarator: Box<Declarator>,
        members: Vec<Item>,
    },
    /// The name of an anonymous namespace is empty.
    Namespace(Symbol, Vec<Item>),
    UsingNamespace(Path),
    Using(Path),
    Template(TemplateId),
    StaticAssert(ExprId, Option<ExprId>),
}

/// A declared name and what follows it.
#[derive(Clone, Copy, Default)]
pub struct Declarator {
    /// Empty for a parameter or a bit-field without a name.
    pub name: Symbol,
    pub span: Span,
    /// The whole name, where it has a qualifier or template arguments.
    pub path: Option<Path>,
    /// A run of `Ast::expr_lists`, outermost first.
    pub dimensions: Run,
    /// A run of `Ast::annotations`.
    pub annotations: Run,
    pub bits: Option<ExprId>,
    pub initializer: Option<ExprId>,
}

/// What follows a colon.
#[derive(Clone, Copy)]
pub enum Annotation {
    Semantic(Symbol),
    Register {
        /// The profile or stage that it is limited to, as in `register(ps, t0)`.
        profile: Option<Symbol>,
        /// The letter in lower case, and the number.
        slot: Option<(u8, u32)>,
        /// The `2` of `t0[2]`.
        offset: Option<ExprId>,
        space: Option<u32>,
    },
    /// In bytes.
    PackOffset(u32),
}

/// One `template <...>` and what follows it.
pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    pub item: Item,
}

pub struct Function {
    pub id: FunctionId,
    pub result: TypeNameId,
    /// Its dimensions are the result's.
    pub declarator: Declarator,
    pub parameters: Vec<Parameter>,
    pub is_const: bool,
    pub body: Option<StmtId>,
}

pub struct Parameter {
    /// A run of `Ast::attributes`.
    pub attributes: Run,
    pub ty: TypeNameId,
    pub declarator: Declarator,
}

#[derive(Clone, Copy)]
pub struct TemplateParameter {
    /// It stands for a template, as in `template <typename> class Trait`.
    pub is_template: bool,
    pub name: Symbol,
    pub span: Span,
    /// The type of a value parameter; `None` for `typename`.
    pub ty: Option<TypeNameId>,
    pub default: Option<TemplateArgument>,
}

/// A struct, class or interface.
pub struct Struct {
    /// It has template arguments if this is a specialization.
    pub name: Option<Path>,
    pub span: Span,
    pub is_interface: bool,
    /// It is the type of something else, as in `struct S s;`, and declares `S` only if that is unknown.
    pub is_mention: bool,
    pub bases: Vec<TypeNameId>,
    /// `None` in a forward declaration.
    pub members: Option<Vec<Item>>,
}

pub struct Enum {
    /// Empty if it has none.
    pub name: Symbol,
    pub span: Span,
    pub is_class: bool,
    pub underlying: Option<TypeNameId>,
    pub variants: Vec<(Symbol, Span, Option<ExprId>)>,
}
