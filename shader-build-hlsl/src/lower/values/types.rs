//! The IR types of HLSL values. Buffers spell their own: see `memory::spelling`.

use crate::hir::Program;
use crate::ir::{Member, StructType, Text, Ty};
use crate::lower::Lowerer;
use crate::types::{Scalar, Type, TypeId};

/// The most members that SPIR-V allows a struct.
pub const MEMBER_LIMIT: usize = 16_383;

impl Lowerer<'_> {
    pub fn value_type(&mut self, ty: TypeId) -> Ty {
        if let Some((scalar, shape)) = ty.as_numeric() {
            return Ty::of(scalar, shape);
        }
        let index = ty.table_index();
        if let Some(&Some(known)) = self.value_types.get(index) {
            return known;
        }
        let Program { types, spirv_aliases, .. } = self.program;
        for alias in spirv_aliases.iter().filter(|alias| alias.ty == ty) {
            self.require_inline_features(alias);
        }
        let made = match types.get(ty) {
            Type::Void => Ty::VOID,
            Type::Enum(id) => Ty::vector(types.enums[id.0 as usize].underlying, 1),
            Type::BufferPointer(..) => Ty::vector(Scalar::U64, 1),
            Type::Spirv(id) => self.inline_type(&types.spirv_types[id.0 as usize]),
            Type::Array(element, length) => {
                let element = self.value_type(element);
                self.builder.module.types.array(element, length.unwrap_or(1).max(1))
            }
            Type::Struct(id) => {
                let definition = &types.structs[id.0 as usize];
                let members = definition.fields.iter().map(|field| Member {
                    name: self.builder.module.add_text(self.names.text(field.declaration.name)),
                    ty: self.value_type(field.declaration.ty),
                    offset: None,
                    matrix_stride: 0,
                });
                let mut members: Vec<_> = members.collect();
                // naga has no empty struct.
                if members.is_empty() && self.for_wgpu() {
                    members.push(Member { name: Text::default(), ty: Ty::UINT, offset: None, matrix_stride: 0 });
                }
                let name = self.builder.module.add_text(self.names.text(definition.name));
                self.add_struct(StructType { name, members, ..StructType::default() })
            }
            // An object is never a value; this fills its place in a struct.
            _ => Ty::UINT,
        };
        if self.value_types.len() <= index {
            self.value_types.resize(index + 1, None);
        }
        self.value_types[index] = Some(made);
        made
    }

    pub(in crate::lower) fn add_struct(&mut self, definition: StructType) -> Ty {
        if definition.members.len() > MEMBER_LIMIT {
            let name = self.builder.module.text(definition.name).to_owned();
            self.error(format!("`{name}` has more than SPIR-V's limit of {MEMBER_LIMIT} members"));
        }
        self.builder.module.types.add_struct(definition)
    }
}
