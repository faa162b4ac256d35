//! The wording of errors about names.

use super::Checker;
use super::names::{Entity, ScopeId};
use crate::diagnostics::nearest;
use crate::source::{Span, Symbol};
use crate::syntax::ast::ItemKind;

/// GLSL's and Metal's names for what HLSL has too.
const FOREIGN_NAMES: [(&str, &str); 22] = [
    ("vec2", "float2"),
    ("vec3", "float3"),
    ("vec4", "float4"),
    ("ivec2", "int2"),
    ("ivec3", "int3"),
    ("ivec4", "int4"),
    ("uvec2", "uint2"),
    ("uvec3", "uint3"),
    ("uvec4", "uint4"),
    ("mat2", "float2x2"),
    ("mat3", "float3x3"),
    ("mat4", "float4x4"),
    ("mix", "lerp"),
    ("fract", "frac"),
    ("mod", "fmod"),
    ("inversesqrt", "rsqrt"),
    ("dFdx", "ddx"),
    ("dFdy", "ddy"),
    ("floatBitsToUint", "asuint"),
    ("uintBitsToFloat", "asfloat"),
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("long", "int64_t"),
];

impl Checker<'_> {
    /// Reports that `name` is not declared in `within`, or anywhere in sight. `what` says what was wanted.
    pub(super) fn report_unknown(&mut self, what: &str, name: Symbol, span: Span, within: Option<ScopeId>) {
        if name.is(Symbol::EMPTY) || self.is_lost(name) || within.is_some_and(|scope| self.scopes[scope].is_damaged) {
            return;
        }
        let text = self.text(name);
        let message = match within {
            Some(scope) if scope != ScopeId::GLOBAL => {
                format!("`{}` has no {what} `{text}`", self.text(self.scopes[scope].name))
            }
            _ => format!("unknown {what} `{text}`"),
        };
        let advice = if self.diagnostics.is_full() { None } else { self.advice_for(name, within) };
        let error = self.diagnostics.error(span, message);
        if let Some((help, declared)) = advice {
            error.help(help);
            if !declared.is_none() {
                error.note(declared, "it is declared here");
            }
        }
        // One report for each function is enough.
        if within.is_none() && self.context.function.is_some() {
            self.declare(name, span, Entity::Error);
        }
    }

    /// Whether the name's declaration may have been dropped after a syntax error.
    fn is_lost(&self, name: Symbol) -> bool {
        !self.diagnostics.is_full() && self.ast.skipped_words.binary_search_by_key(&name.0, |word| word.0).is_ok()
    }

    /// What to try, and where what it names is declared.
    fn advice_for(&self, name: Symbol, within: Option<ScopeId>) -> Option<(String, Span)> {
        let text = self.text(name);
        if within.is_none() {
            if let Some((_, ours)) = FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == text) {
                return Some((format!("HLSL calls it `{ours}`"), Span::default()));
            }
            if let Some(later) = self.later_declaration(name) {
                return Some(("move its declaration before this use, or add a prototype".into(), later));
            }
            if let Some(namespace) = self.scopes.namespace_holding(name) {
                let help = format!("did you mean `{}::{text}`?", self.text(self.scopes[namespace].name));
                return Some((help, self.declared_at(name, Some(namespace))?));
            }
        }
        let visible = self.visible_names(within);
        let nearest = nearest(text, visible.iter().map(String::as_str))?;
        let declared = self.interner.find(nearest).and_then(|nearest| self.declared_at(nearest, within));
        Some((format!("did you mean `{nearest}`?"), declared.unwrap_or_default()))
    }

    fn declared_at(&self, name: Symbol, within: Option<ScopeId>) -> Option<Span> {
        if let Some(local) = self.scopes.find_local(name, self.context.floor).filter(|_| within.is_none()) {
            return Some(self.scopes.locals[local].binding.span);
        }
        let mut scopes = std::iter::successors(within.or(Some(self.context.scope)), |&scope| self.scopes[scope].parent);
        scopes.find_map(|scope| self.scopes.get(scope, name)).map(|binding| binding.span)
    }

    fn later_declaration(&self, name: Symbol) -> Option<Span> {
        self.ast.items.iter().find_map(|item| {
            let declarators = match &item.kind {
                ItemKind::Function(function) => std::slice::from_ref(&self.ast[*function].declarator),
                ItemKind::Variables(_, declarators) => declarators.of(&self.ast.declarators),
                _ => &[],
            };
            declarators.iter().find(|it| it.name == name && it.path.is_none()).map(|it| it.span)
        })
    }

    pub(super) fn report_redefinition(&mut self, name: Symbol, span: Span, earlier: Span) {
        let text = format!("`{}` is already defined", self.text(name));
        self.diagnostics.error(span, text).note(earlier, "the earlier definition is here");
    }
}

/// `1 argument`, `2 arguments`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
