//! The functions that are operators in the typed tree: `select`, `and`, `or` and the casts of buffer pointers.

use super::resolution::Site;
use crate::check::Checker;
use crate::check::names::Special;
use crate::hir::{ExprId, ExprKind};
use crate::intrinsics::TemplateArgument;
use crate::types::Type;
use crate::types::fold::BinaryOp;

impl Checker<'_> {
    pub(super) fn special_call(&mut self, special: Special, site: &Site) -> ExprId {
        let span = site.span;
        let wanted = match (special, site.arguments.as_slice(), site.template.as_deref()) {
            (Special::Select, &[condition, yes, no], None) => {
                return self.conditional([condition, yes, no], false, span);
            }
            (Special::And, &[left, right], None) => return self.logical(BinaryOp::And, left, right, false, span),
            (Special::Or, &[left, right], None) => return self.logical(BinaryOp::Or, left, right, false, span),
            (
                Special::PointerCast { reinterprets },
                &[pointer],
                Some(&[TemplateArgument::Type(pointee), ref rest @ ..]),
            ) => {
                let alignment = if let [TemplateArgument::Value(alignment)] = rest { *alignment as u32 } else { 0 };
                match self.kind_of(site.types[0]) {
                    _ if alignment != 0 && !alignment.is_power_of_two() => "an alignment that is a power of two",
                    Type::BufferPointer(from, _) if reinterprets || self.path_to_base(from, pointee).is_some() => {
                        let ty = self.program.types.intern(Type::BufferPointer(pointee, alignment));
                        return self.add(ExprKind::Convert(pointer), ty, span);
                    }
                    _ if reinterprets => "a `vk::BufferPointer`",
                    _ => "a `vk::BufferPointer` to a struct that derives from the new type",
                }
            }
            (Special::PointerCast { .. }, ..) => "a type between angle brackets, and one pointer",
            (Special::Select, ..) => "3 arguments",
            (Special::And | Special::Or, ..) => "2 arguments",
        };
        self.fail(site.name_span, format!("`{}` takes {wanted}", self.text(site.name)))
    }
}
