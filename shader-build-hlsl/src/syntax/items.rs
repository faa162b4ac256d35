//! Declarations.

use super::ast::{
    Declarator, Function, FunctionId, Item, ItemKind, Keywords, Parameter, Template, TemplateId, TemplateParameter,
    TypeBase, TypeNameId,
};
use super::names::Kind;
use super::types::PathIn;
use super::{Parser, finish_list};
use crate::hir::Run;
use crate::source::Symbol;

/// What holds a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    File,
    Struct,
    Function,
}

impl Parser<'_> {
    /// The declarations at file scope that start before the token `until`.
    pub(super) fn file_items(&mut self, until: usize) {
        while self.at < until && !self.at_end() {
            let Some(item) = self.item(Place::File) else { continue };
            let is_closed = matches!(item.kind, ItemKind::Function(_) | ItemKind::Namespace(..));
            if self.at > 0 && (is_closed || self.tokens[self.at - 1].is(Symbol::SEMICOLON)) {
                self.ast.boundaries.push(self.at);
            }
            self.ast.items.push(item);
        }
    }

    /// `None` if it failed, and was skipped.
    fn item(&mut self, place: Place) -> Option<Item> {
        let start = self.at;
        let attributes = self.attributes();
        let item = self.item_after(attributes, place);
        (!self.recover(start)).then_some(item)
    }

    pub(super) fn braced_items(&mut self, place: Place) -> Vec<Item> {
        let open = self.span();
        self.expect(Symbol::OPEN_BRACE);
        self.descend(Self::LEVEL);
        let mut items = Vec::new();
        while !self.next.is(Symbol::CLOSE_BRACE) && !self.at_end() {
            items.extend(self.item(place));
        }
        self.depth -= Self::LEVEL;
        self.close(Symbol::CLOSE_BRACE, open);
        items
    }

    /// The declaration that follows `attributes`.
    pub(super) fn item_after(&mut self, mut attributes: Run, place: Place) -> Item {
        let (span, then) = (self.span(), self.token(self.at + 1).symbol);
        let kind = match self.next {
            Symbol::SEMICOLON => {
                self.advance();
                ItemKind::Empty
            }
            Symbol::PUBLIC | Symbol::PRIVATE | Symbol::PROTECTED if then.is(Symbol::COLON) => {
                self.jump(self.at + 2);
                ItemKind::Empty
            }
            Symbol::NAMESPACE => {
                self.advance();
                self.namespace()
            }
            Symbol::CBUFFER | Symbol::TBUFFER => self.buffer_block(),
            Symbol::USING => self.using(&mut attributes),
            Symbol::TEMPLATE if then.is(Symbol::LESS) => return self.template(attributes, place),
            Symbol::STATIC_ASSERT | Symbol::C_STATIC_ASSERT if then.is(Symbol::OPEN_PAREN) => {
                self.jump(self.at + 2);
                let condition = self.assignment();
                let message = if self.eat(Symbol::COMMA) { Some(self.assignment()) } else { None };
                self.expect(Symbol::CLOSE_PAREN);
                self.semicolon();
                ItemKind::StaticAssert(condition, message)
            }
            Symbol::TECHNIQUE | Symbol::TECHNIQUE10 | Symbol::TECHNIQUE11 if !self.names.is(self.next, Kind::Type) => {
                self.skip_technique();
                ItemKind::Empty
            }
            Symbol::CLOSE_BRACE => {
                self.fail(span, "this `}` closes nothing");
                ItemKind::Empty
            }
            _ => return self.typed_item(attributes, place),
        };
        Item { kind, attributes, span }
    }

    fn namespace(&mut self) -> ItemKind {
        let (name, span) = if self.next.is(Symbol::OPEN_BRACE) { (Symbol::EMPTY, self.span()) } else { self.name() };
        if !self.eat(Symbol::COLON_COLON) {
            return ItemKind::Namespace(name, self.braced_items(Place::File));
        }
        self.descend(Self::LEVEL);
        let inner = Item { kind: self.namespace(), attributes: Run::default(), span };
        self.depth -= Self::LEVEL;
        ItemKind::Namespace(name, vec![inner])
    }

    fn buffer_block(&mut self) -> ItemKind {
        let texture = self.next.is(Symbol::TBUFFER);
        let mut declarator = Declarator { span: self.span(), ..Declarator::default() };
        self.advance();
        if self.is_name(self.at) {
            (declarator.name, declarator.span) = self.name();
        }
        self.annotations(&mut declarator, Place::File);
        ItemKind::Block { texture, declarator: Box::new(declarator), members: self.braced_items(Place::File) }
    }

    fn using(&mut self, attributes: &mut Run) -> ItemKind {
        self.advance();
        let kind = if self.eat(Symbol::NAMESPACE) {
            ItemKind::UsingNamespace(self.path(PathIn::Type))
        } else if matches!(self.token(self.at + 1).symbol, Symbol::EQUAL | Symbol::OPEN_BRACKET) {
            let (name, span) = self.name();
            self.more_attributes(attributes);
            self.expect(Symbol::EQUAL);
            let ty = self.abstract_type();
            self.ast.types[ty.0 as usize].keywords.0 |= Keywords::TYPEDEF.0;
            self.names.declare(name, Kind::Type);
            let declarator = Declarator { name, span, ..Declarator::default() };
            ItemKind::Variables(ty, Run::append(&mut self.ast.declarators, &[declarator]))
        } else {
            ItemKind::Using(self.path(PathIn::Type))
        };
        self.semicolon();
        kind
    }

    fn template(&mut self, outer_attributes: Run, place: Place) -> Item {
        let (span, scope) = (self.span(), self.names.open_scope());
        if !self.has_templates {
            self.fail(span, "templates need HLSL 2021");
        }
        let parameters = self.template_parameters();
        let mut attributes = self.attributes();
        if attributes.len == 0 {
            attributes = outer_attributes;
        }
        // The name is a template's inside its own definition already.
        if let Some(name) = self.name_of_template() {
            self.names.declare_outside(name, Kind::Template);
        }
        self.descend(Self::LEVEL);
        self.templated_at = self.at;
        let inner = self.item_after(attributes, place);
        self.depth -= Self::LEVEL;
        self.names.close_scope(scope);
        let name = match &inner.kind {
            ItemKind::Function(function) => Some(self.ast[*function].declarator.name),
            ItemKind::Variables(_, declarators) => {
                declarators.of(&self.ast.declarators).first().map(|first| first.name)
            }
            _ => None,
        };
        if let Some(name) = name {
            self.names.declare(name, Kind::Template);
        }
        let id = TemplateId(self.ast.templates.len() as u32);
        self.ast.templates.push(Template { parameters, item: inner });
        Item { kind: ItemKind::Template(id), attributes: Run::default(), span }
    }

    /// The name of the struct or function that is declared next.
    fn name_of_template(&self) -> Option<Symbol> {
        if matches!(self.next, Symbol::STRUCT | Symbol::CLASS) {
            return Some(self.token(self.at + 1).symbol);
        }
        let mut at = self.at;
        loop {
            match self.tokens[at].symbol {
                Symbol::OPEN_PAREN if self.is_name(at - 1) => return Some(self.tokens[at - 1].symbol),
                Symbol::LESS => at = self.after_angle_brackets(at)?,
                Symbol::OPEN_PAREN | Symbol::SEMICOLON | Symbol::EQUAL | Symbol::OPEN_BRACE | Symbol::EMPTY => {
                    return None;
                }
                _ => at += 1,
            }
        }
    }

    /// `template <...>`.
    fn template_parameters(&mut self) -> Vec<TemplateParameter> {
        self.jump(self.at + 2);
        let mut parameters = Vec::new();
        while !matches!(self.next, Symbol::GREATER | Symbol::EMPTY) {
            parameters.push(self.template_parameter());
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.close_angle_bracket();
        parameters
    }

    fn template_parameter(&mut self) -> TemplateParameter {
        let is_template = self.next.is(Symbol::TEMPLATE) && self.token(self.at + 1).is(Symbol::LESS);
        if is_template {
            let scope = self.names.open_scope();
            self.descend(Self::LEVEL);
            self.template_parameters();
            self.depth -= Self::LEVEL;
            self.names.close_scope(scope);
        }
        let is_type = matches!(self.next, Symbol::TYPENAME | Symbol::CLASS)
            && !matches!(self.token(self.at + 2).symbol, Symbol::COLON_COLON | Symbol::LESS);

        let ty = if is_type {
            self.advance();
            None
        } else {
            Some(self.type_name())
        };
        if self.next.is(Symbol::ELLIPSIS) {
            self.fail(self.span(), "HLSL has no variadic templates");
        }
        let (name, span) = if self.is_name(self.at) { self.name() } else { (Symbol::EMPTY, self.span()) };
        let default = if self.eat(Symbol::EQUAL) { Some(self.template_argument()) } else { None };
        match (is_template, is_type) {
            (true, _) => self.names.declare(name, Kind::Template),
            (_, true) => self.names.declare_type_parameter(name),
            _ => self.names.declare(name, Kind::Value),
        }
        TemplateParameter { is_template, name, span, ty, default }
    }

    /// A declaration that starts with a type: of variables, typedefs, a function, or just that type.
    fn typed_item(&mut self, mut attributes: Run, place: Place) -> Item {
        let span = self.span();
        let variable = if self.templated_at == self.at { Kind::Template } else { Kind::Value };
        if place == Place::Struct
            && self.is_name(self.at)
            && self.token(self.at + 1).is(Symbol::OPEN_PAREN)
            && !matches!(self.next, Symbol::DECLTYPE | Symbol::GNU_DECLTYPE)
        {
            self.fail(span, "a method needs a result type, and HLSL has no constructors");
        }
        let ty = self.type_with_attributes(&mut attributes);
        let written = self.ast.types[ty.0 as usize];
        let is_typedef = written.keywords.has(Keywords::TYPEDEF);
        let mark = self.open_declarators.len();
        let is_definition = matches!(written.base, TypeBase::Struct(_) | TypeBase::Enum(_));
        // After a struct that lacks its `;`, the next declaration does not read as a declarator.
        let is_alone = is_definition && (!self.is_name(self.at) || self.at_declaration());
        while !is_alone && !self.next.is(Symbol::SEMICOLON) || self.open_declarators.len() > mark {
            let mut declarator = if self.next.is(Symbol::COLON) && place == Place::Struct {
                Declarator { span: self.span(), ..Declarator::default() }
            } else {
                self.declarator()
            };
            if self.next.is(Symbol::OPEN_PAREN) && self.open_declarators.len() == mark && !is_typedef {
                return Item { kind: self.function(ty, declarator, place), attributes, span };
            }
            self.names.declare(declarator.name, if is_typedef { Kind::Type } else { variable });
            self.annotations(&mut declarator, place);
            if !self.skip_state_block() && self.eat(Symbol::EQUAL) {
                declarator.initializer = Some(self.assignment());
            }
            self.open_declarators.push(declarator);
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.semicolon();
        let declarators = finish_list(&mut self.ast.declarators, &mut self.open_declarators, mark);
        Item { kind: ItemKind::Variables(ty, declarators), attributes, span }
    }

    /// A type that may have attributes after it, as well as the `attributes` before it.
    fn type_with_attributes(&mut self, attributes: &mut Run) -> TypeNameId {
        let ty = self.type_name();
        if self.next.is(Symbol::OPEN_BRACKET) && !self.token(self.at + 1).is(Symbol::OPEN_BRACKET) {
            self.fail(self.span(), "an array's brackets follow its name, as in `float values[4]`");
        }
        self.more_attributes(attributes);
        ty
    }

    /// A name and its array dimensions.
    pub(super) fn declarator(&mut self) -> Declarator {
        let mut declarator = Declarator::default();
        let then = self.token(self.at + 1).symbol;
        if matches!(self.next, Symbol::STAR | Symbol::AMP) {
            self.fail(self.span(), "HLSL has no pointers or references; declare a parameter `inout` to change it");
        } else if matches!(then, Symbol::COLON_COLON | Symbol::LESS)
            || matches!(self.next, Symbol::OPERATOR | Symbol::COLON_COLON)
        {
            let path = self.path(PathIn::Declarator);
            let last = self.ast.segments[self.ast.segments.len() - 1];
            (declarator.name, declarator.span) = (last.name, last.span);
            declarator.path = (path.segments.len > 1 || last.arguments.is_some()).then_some(path);
        } else {
            (declarator.name, declarator.span) = self.name();
        }
        declarator.dimensions = self.dimensions();
        declarator
    }

    fn function(&mut self, result: TypeNameId, mut declarator: Declarator, place: Place) -> ItemKind {
        let (open, scope) = (self.span(), self.names.open_scope());
        self.advance();
        if self.next.is(Symbol::VOID) && self.token(self.at + 1).is(Symbol::CLOSE_PAREN) {
            self.advance();
        }
        if place == Place::Function
            && !self.next.is(Symbol::CLOSE_PAREN)
            && !self.at_declaration()
            && !self.at_type_argument()
        {
            self.fail(open, "a variable is initialized with `=`, as in `float2 v = float2(1, 2)`");
        }
        let mut parameters = Vec::new();
        while !self.next.is(Symbol::CLOSE_PAREN) || !parameters.is_empty() {
            parameters.push(self.parameter());
            if !self.eat(Symbol::COMMA) {
                break;
            }
        }
        self.close(Symbol::CLOSE_PAREN, open);
        let is_const = self.eat(Symbol::CONST);
        declarator.dimensions = self.dimensions();
        self.annotations(&mut declarator, Place::File);
        let mut body = None;
        if self.next.is(Symbol::OPEN_BRACE) && place == Place::Function {
            self.fail(declarator.span, "a function cannot be defined inside another; is a `}` missing before it?");
        } else if self.next.is(Symbol::OPEN_BRACE) {
            body = Some(self.block());
        } else {
            self.semicolon();
        }
        self.names.close_scope(scope);
        let id = FunctionId(self.ast.functions.len() as u32);
        self.ast.functions.push(Function { id, result, declarator, parameters, is_const, body });
        ItemKind::Function(id)
    }

    fn parameter(&mut self) -> Parameter {
        let mut attributes = self.attributes();
        let ty = self.type_name();
        self.more_attributes(&mut attributes);
        let mut declarator = if matches!(
            self.next,
            Symbol::COMMA | Symbol::CLOSE_PAREN | Symbol::COLON | Symbol::EQUAL | Symbol::OPEN_BRACKET
        ) {
            Declarator {
                span: self.ast.types[ty.0 as usize].span,
                dimensions: self.dimensions(),
                ..Declarator::default()
            }
        } else {
            self.declarator()
        };
        self.names.declare(declarator.name, Kind::Value);
        self.annotations(&mut declarator, Place::Function);
        if self.eat(Symbol::EQUAL) {
            declarator.initializer = Some(self.assignment());
            self.annotations(&mut declarator, Place::Function);
        }
        Parameter { attributes, ty, declarator }
    }
}
