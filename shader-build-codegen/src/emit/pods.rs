//! The structs whose `repr(C)` layout is their structured form, without padding.

use std::collections::BTreeMap;

use shader_build_reflect::outputs::Math;
use shader_build_reflect::{Field, Scalar, Type};

use super::types::{math_type, rust_type, scalar_type};
use crate::plan::Plan;
use crate::text::{commas, put};

/// Bytes that lie together in both forms: their offset in the structured form and in the constant one, and how many.
pub type Run = (u32, u32, u32);

#[derive(Clone)]
pub struct Pod {
    /// The largest that it has on any target.
    alignment: u32,
    /// Where the constant form has its bytes, unless it pads a field within.
    pub runs: Option<Vec<Run>>,
}

/// Finds a file's `Pod` structs, and gathers the assertions that back their `unsafe` impls.
pub struct Pods<'a> {
    plan: &'a Plan,
    known: Vec<Option<Option<Pod>>>,
    /// Statements for a constant.
    pub assertions: String,
}

impl<'a> Pods<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Pods { plan, known: vec![None; plan.reflection.structs.len()], assertions: String::new() }
    }

    /// Implements `Pod` for the type `name` of `size` bytes, whose fields have these types.
    pub fn implement(&mut self, out: &mut String, name: &str, size: u32, fields: &[&Type]) {
        put!(out, "unsafe impl __rt::Zeroable for {name} {{}}\nunsafe impl __rt::Pod for {name} {{}}");
        let mut counts = BTreeMap::<String, u64>::new();
        for ty in fields {
            let (element, count) = self.elements(ty);
            *counts.entry(element).or_default() += count;
        }
        let sizes = commas(counts.iter().map(|(element, count)| format!("__rt::pod_size::<{element}>({count})")));
        put!(self.assertions, "__rt::assert_no_padding::<{name}>({size}, &[{sizes}]);");
    }

    /// What the Rust arrays of `ty` hold, and how many. rustc evaluates each array length that it is shown.
    fn elements(&self, ty: &Type) -> (String, u64) {
        let is_array = math_type(self.plan.record.math, ty).is_none();
        match *ty {
            Type::Array(ref element, length) => {
                let (name, count) = self.elements(element);
                (name, count.saturating_mul(length.into()))
            }
            Type::Vector(scalar, length) if is_array => (scalar_type(scalar).to_owned(), length.into()),
            Type::Matrix { scalar, rows, columns, .. } if is_array => {
                (scalar_type(scalar).to_owned(), (rows * columns).into())
            }
            _ => (rust_type(self.plan, ty), 1),
        }
    }

    /// The layout of the struct with this index, if it is `Pod`.
    pub fn find(&mut self, index: usize) -> Option<&Pod> {
        if self.known[index].is_none() {
            self.known[index] = Some(self.lay_out(index));
        }
        self.known[index].as_ref()?.as_ref()
    }

    fn lay_out(&mut self, index: usize) -> Option<Pod> {
        let reflection = &self.plan.reflection;
        let (mut end, mut largest, mut runs, mut all_whole) = (0_u32, 1, Vec::<Run>::new(), true);
        for field in &reflection.structs[index].fields {
            let alignment = self.type_alignment(field.ty.innermost())?;
            if field.bits.is_some() || field.structured.offset != end || !end.is_multiple_of(alignment) {
                return None;
            }
            let size = reflection.tight_size(&field.ty, &field.structured)?;
            let start = std::mem::replace(&mut end, field.structured.offset.checked_add(size)?);
            match runs.last_mut() {
                Some((_, placed, length)) if placed.checked_add(*length) == Some(field.constant.offset) => {
                    *length += size
                }
                _ => runs.push((start, field.constant.offset, size)),
            }
            largest = alignment.max(largest);
            all_whole &= self.stays_whole(field);
        }
        let is_tight = end > 0 && end == reflection.structs[index].structured_size && end.is_multiple_of(largest);
        is_tight.then(|| Pod { alignment: largest, runs: all_whole.then_some(runs) })
    }

    /// Whether a field has the same bytes in both forms, wherever they start.
    fn stays_whole(&mut self, Field { ty, constant, structured, .. }: &Field) -> bool {
        constant.array_strides == structured.array_strides
            && match *ty.innermost() {
                Type::Matrix { .. } => constant.matrix_stride == structured.matrix_stride,
                Type::Struct(index) => {
                    matches!(self.find(index).and_then(|pod| pod.runs.as_deref()), Some([(0, 0, _)]))
                }
                _ => true,
            }
    }

    fn type_alignment(&mut self, ty: &Type) -> Option<u32> {
        let math = self.plan.record.math;
        let from_crate = math_type(math, ty).is_some();
        match *ty {
            _ if from_crate && math == Math::Mint => None,
            // glam keeps these in SIMD registers.
            Type::Vector(Scalar::Float32, 4) | Type::Matrix { scalar: Scalar::Float32, rows: 2 | 4, .. }
                if from_crate =>
            {
                Some(16)
            }
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                (scalar != Scalar::Bool).then_some(scalar.size())
            }
            Type::Enum(index) => self.type_alignment(&Type::Scalar(self.plan.reflection.enums[index].scalar)),
            Type::Struct(index) => Some(self.find(index)?.alignment),
            Type::Pointer(_) => Some(8),
            Type::Array(ref element, _) => self.type_alignment(element),
        }
    }
}
