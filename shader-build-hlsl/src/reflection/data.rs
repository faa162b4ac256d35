//! Plain data: structs with their layouts, enums and constants.

use shader_build_reflect as model;
use shader_build_reflect::layout::Packing;

use super::Reflector;
use crate::hir::{AttributeKind, ExprId, Modifiers, Storage};
use crate::source::Symbol;
use crate::types::layout::{LayoutId, Member, Parts};
use crate::types::{Scalar, Shape, StructId, Type, TypeId, fold};

/// A larger table is data for the shader, not a constant for Rust.
const MAX_CONSTANT_SCALARS: u32 = 4096;

pub fn scalar(scalar: Scalar) -> model::Scalar {
    use model::Scalar::*;
    let by_size = match scalar {
        _ if scalar.is_bool() => [Bool; 4],
        _ if scalar.is_float() => [Float16, Float16, Float32, Float64],
        _ if scalar.is_signed() => [Int8, Int16, Int32, Int64],
        _ => [Uint8, Uint16, Uint32, Uint64],
    };
    by_size[scalar.size().ilog2() as usize]
}

impl Reflector<'_> {
    /// Lists every enum, struct and constant of the program.
    pub(super) fn reflect_data(&mut self) {
        let (program, types) = (self.program, &self.program.types);
        for item in &types.enums {
            let value = |&(name, span, value): &(Symbol, _, u64)| model::Enumerator {
                name: self.names.text(name).to_owned(),
                doc: self.text.doc(span),
                value: fold::to_bits(item.underlying, value),
            };
            let (values, scalar) = (item.variants.iter().map(value).collect::<Vec<_>>(), scalar(item.underlying));
            let is_named = self.is_named(item.name);
            self.enum_indices.push(is_named.then_some(self.model.enums.len()));
            if is_named {
                let (name, doc) = (self.qualified(&item.scope, item.name), self.text.doc(item.span));
                self.model.enums.push(model::Enum {
                    name,
                    doc,
                    position: self.text.position(item.span),
                    scalar,
                    values,
                });
                continue;
            }
            for (model::Enumerator { doc, value, .. }, &(name, ..)) in values.into_iter().zip(&item.variants) {
                let (name, ty) = (self.qualified(&item.scope, name), model::Type::Scalar(scalar));
                self.model.constants.push(model::Constant { name, doc, ty, value: vec![value] });
            }
        }
        for index in 0..types.structs.len() {
            let ty = types.struct_type(StructId(index as u32));
            if types.traits(ty).data {
                self.struct_index(ty);
            }
        }
        for global in &program.globals {
            let declaration = &global.declaration;
            let is_constant = global.storage == Storage::Static && declaration.modifiers.has(Modifiers::CONST);
            if !is_constant && !matches!(global.storage, Storage::Specialization(_)) {
                continue;
            }
            let Some(value) = global.initializer.and_then(|value| self.constant(value)) else { continue };
            let Some(ty) = self.plain_type(declaration.ty, declaration.modifiers) else { continue };
            let (name, doc) = (self.qualified(&global.scope, declaration.name), self.text.doc(declaration.span));
            if let Storage::Specialization(id) = global.storage {
                let scalar = scalar(types.first_scalar(declaration.ty).unwrap_or(Scalar::U32));
                let constant = model::SpecializationConstant { name, doc, id, scalar, default: value[0] };
                self.model.specialization_constants.push(constant);
            } else if !global.scope.iter().any(|name| self.function_names.contains(name)) {
                self.model.constants.push(model::Constant { name, doc, ty, value });
            }
        }
    }

    /// The bits of each scalar of a constant expression.
    fn constant(&mut self, expr: ExprId) -> Option<Vec<u64>> {
        let traits = self.program.types.traits(self.program[expr].ty);
        let wanted = !traits.opaque && (1..=MAX_CONSTANT_SCALARS).contains(&traits.leaves);
        let scalars =
            crate::check::constant_scalars(self.program, Some(expr).filter(|_| wanted)?, &mut self.known_values)?;
        Some(scalars.into_iter().map(|(scalar, value)| fold::to_bits(scalar.stored(), value)).collect())
    }

    fn is_named(&self, name: Symbol) -> bool {
        self.names.text(name).starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
    }

    fn qualified(&self, scope: &[Symbol], name: Symbol) -> String {
        let names: Vec<&str> = scope.iter().chain([&name]).map(|&name| self.names.text(name)).collect();
        names.join("::")
    }

    /// `ty` in the model, unless it is or holds nothing that Rust can write.
    pub(super) fn plain_type(&mut self, ty: TypeId, modifiers: Modifiers) -> Option<model::Type> {
        let types = &self.program.types;
        Some(match types.get(ty) {
            Type::Numeric(element, Shape::Scalar) => model::Type::Scalar(scalar(element)),
            Type::Numeric(element, Shape::Vector(length)) => model::Type::Vector(scalar(element), length as u32),
            Type::Numeric(element, Shape::Matrix(rows, columns)) => {
                let row_major = modifiers.has(Modifiers::ROW_MAJOR);
                model::Type::Matrix { scalar: scalar(element), rows: rows as u32, columns: columns as u32, row_major }
            }
            Type::Array(element, length) => model::Type::Array(Box::new(self.plain_type(element, modifiers)?), length?),
            Type::Struct(_) if types.traits(ty).data || !types.traits(ty).opaque => {
                model::Type::Struct(self.struct_index(ty))
            }
            Type::Enum(id) => match self.enum_indices[id.0 as usize] {
                Some(index) => model::Type::Enum(index),
                None => model::Type::Scalar(scalar(types.enums[id.0 as usize].underlying)),
            },
            Type::BufferPointer(pointee, _) => {
                let pointee = self.plain_type(pointee, Modifiers::NONE);
                pointee.map_or(model::Type::Scalar(model::Scalar::Uint64), |it| model::Type::Pointer(Box::new(it)))
            }
            _ => return None,
        })
    }

    /// The index in the model of a struct. Any other type is wrapped in a struct with no fields.
    pub(super) fn struct_index(&mut self, ty: TypeId) -> usize {
        if let Some(&index) = self.struct_indices.get(&ty) {
            return index;
        }
        // The index is known before the fields are, since a field may point to its own struct.
        let index = self.model.structs.len();
        self.struct_indices.insert(ty, index);
        self.model.structs.push(model::Struct::default());
        let types = &self.program.types;
        let [constant, structured] = self.packings.map(|packing| self.layouts.of(types, ty, packing, false));
        let mut item = model::Struct {
            name: format!("Unnamed{index}"),
            constant_size: self.layouts[constant].extent.size,
            structured_size: self.layouts.stride(structured, self.packings[1]),
            ..model::Struct::default()
        };
        if let Type::Struct(id) = types.get(ty) {
            let definition = &types.structs[id.0 as usize];
            if self.is_named(definition.name) {
                item.name = self.qualified(&definition.scope, definition.name).replace("$Globals", "Globals");
            }
            (item.doc, item.position) = (self.text.doc(definition.span), self.text.position(definition.span));
            self.add_fields(&mut item.fields, [constant, structured], [0, 0]);
        }
        self.model.structs[index] = item;
        index
    }

    /// Adds the fields of a struct that has these `layouts` and lies at `offsets`, in the two forms.
    fn add_fields(&mut self, fields: &mut Vec<model::Field>, layouts: [LayoutId; 2], offsets: [u32; 2]) {
        for (at, field) in self.program.types.fields(self.layouts[layouts[0]].ty).iter().enumerate() {
            let [Some(constant), Some(structured)] = layouts.map(|layout| self.member(layout, at)) else { return };
            let offsets = [offsets[0].saturating_add(constant.offset), offsets[1].saturating_add(structured.offset)];
            let declaration = &field.declaration;
            if field.is_base {
                self.add_fields(fields, [constant.layout, structured.layout], offsets);
            } else if let Some(ty) = self.plain_type(declaration.ty, declaration.modifiers) {
                let default =
                    declaration.find(|kind| if let AttributeKind::Default(it) = *kind { Some(it) } else { None });
                fields.push(model::Field {
                    name: self.names.text(declaration.name).to_owned(),
                    doc: self.text.doc(declaration.span),
                    constant: self.placement(constant.layout, offsets[0], &ty),
                    structured: self.placement(structured.layout, offsets[1], &ty),
                    bits: constant
                        .bits
                        .map(|(offset, width)| model::Bits { offset: offset as u32, width: width as u32 }),
                    default: default.and_then(|value| self.constant(value)).unwrap_or_default(),
                    ty,
                });
            }
        }
    }

    fn member(&self, layout: LayoutId, at: usize) -> Option<Member> {
        if let Parts::Struct(members) = &self.layouts[layout].parts { Some(members[at]) } else { None }
    }

    fn placement(&self, mut layout: LayoutId, offset: u32, ty: &model::Type) -> model::Placement {
        let mut placement = model::Placement { offset, ..model::Placement::default() };
        while let Parts::Array(element, _) = self.layouts[layout].parts {
            placement.array_strides.push(self.layouts[layout].extent.stride);
            layout = element;
        }
        if let model::Type::Matrix { scalar, rows, columns, row_major } = *ty.innermost() {
            placement.matrix_stride = match self.layouts[layout].parts {
                Parts::Matrix { .. } => self.layouts[layout].extent.stride,
                _ => scalar.size() * if row_major { columns } else { rows },
            };
        }
        placement
    }

    /// The element of a structured buffer.
    pub(super) fn element(&mut self, ty: TypeId, modifiers: Modifiers, packing: Packing) -> Option<model::Element> {
        let layout = self.layouts.of(&self.program.types, ty, packing, modifiers.has(Modifiers::ROW_MAJOR));
        let ty = self.plain_type(ty, modifiers)?;
        Some(model::Element {
            placement: self.placement(layout, 0, &ty),
            stride: self.layouts.stride(layout, packing),
            ty,
        })
    }
}
