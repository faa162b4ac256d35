//! Structs, enums and constants.

use shader_build_reflect::outputs::Math;
use shader_build_reflect::{Field, Placement, Scalar, Type, fingerprint};

use super::types::{math_type, rust_type, scalar_type, scalar_value, value};
use crate::names::Scope;
use crate::plan::Plan;
use crate::text::{commas, doc, plain, put};

const PUT: &str = "#[inline]\nfn put(&self, __at: __rt::Place, __bytes: &mut [u8]) {";
const GET: &str = "#[inline]\nfn get(__at: __rt::Place, __bytes: &[u8]) -> Self {";

pub fn structure(out: &mut String, plan: &Plan, index: usize, pods: &mut Pods<'_>) {
    let (item, name) = (&plan.reflection.structs[index], &plan.names.structs[index]);
    let fields: Vec<(&Field, &String, String)> =
        item.fields.iter().zip(&plan.names.fields[index]).map(|(field, name)| (field, name, place(field))).collect();
    let (constant, structured) = (item.constant_size, item.structured_size);

    let summary = format!("{structured} bytes in a structured buffer, and {constant} in a constant buffer.");
    doc(out, &item.doc, &format!("From {}. {summary}", plain(&item.position.to_string())));
    put!(out, "#[derive(Clone, Copy, Debug, PartialEq)]\n#[repr(C)]\npub struct {name} {{");
    for (field, name, _) in &fields {
        let width = field.bits.map(|bits| format!(" Only its low {} bits are stored.", bits.width)).unwrap_or_default();
        let (structured, constant) = (field.structured.offset, field.constant.offset);
        doc(out, &field.doc, &format!("At byte {structured}, or {constant} in a constant buffer.{width}"));
        put!(out, "pub {name}: {},", rust_type(plan, &field.ty));
    }
    put!(out, "}}");

    let default = |(field, name, _): &(&Field, &String, String)| {
        let given = (!field.default.is_empty()).then(|| value(plan, &field.ty, &mut field.default.as_slice()))??;
        Some(format!("{name}: {given}, "))
    };
    let defaults: String = fields.iter().filter_map(default).collect();
    put!(
        out,
        "impl __rt::Default for {name} {{\nfn default() -> Self {{\nSelf {{ {defaults}..__rt::zeroed() }}\n}}\n}}"
    );

    put!(out, "impl __rt::Data for {name} {{\ntype Fingerprint = __rt::Id<{:#x}>;", plan.struct_fingerprints[index]);
    put!(out, "const SIZE: usize = {structured};\nconst CONSTANT_SIZE: usize = {constant};\n{PUT}");
    for (_, name, place) in &fields {
        put!(out, "__rt::Data::put(&self.{name}, {place}, __bytes);");
    }
    put!(out, "}}\n{GET}\nSelf {{");
    for (_, name, place) in &fields {
        put!(out, "{name}: __rt::Data::get({place}, __bytes),");
    }
    put!(out, "}}\n}}");
    let field_types = || fields.iter().map(|(field, ..)| rust_type(plan, &field.ty)).collect();
    finish_data(out, name, pods.alignment(index).map(|_| field_types()));
}

/// Ends a `Data` impl. A type that is its own structured form becomes `Pod`, given the types of its fields.
fn finish_data(out: &mut String, name: &str, pod_fields: Option<Vec<String>>) {
    let Some(fields) = pod_fields else { return put!(out, "}}") };
    put!(
        out,
        "fn as_bytes(__values: &[Self]) -> __rt::Option<&[u8]> {{\n__rt::Some(__rt::cast_slice(__values))\n}}\n}}"
    );
    let sizes = commas(fields.iter().map(|field| format!("__rt::pod_size::<{field}>()")));
    put!(out, "const _: () = __rt::assert_no_padding::<{name}>(&[{sizes}]);");
    put!(out, "unsafe impl __rt::Zeroable for {name} {{}}\nunsafe impl __rt::Pod for {name} {{}}");
}

/// The expression for a field's place in the struct at `__at`.
fn place(field: &Field) -> String {
    let mut place = format!("__at.field({}, {})", field.constant.offset, field.structured.offset);
    let (constant, structured) = (strides(&field.ty, &field.constant), strides(&field.ty, &field.structured));
    if !constant.is_empty() || !structured.is_empty() {
        place += &format!(".strides(&{constant:?}, &{structured:?})");
    }
    if let Some(bits) = field.bits {
        place += &format!(".bits({}, {})", bits.offset, bits.width);
    }
    place
}

/// The strides of the nested Rust arrays, without a tightly packed matrix's.
fn strides(ty: &Type, placement: &Placement) -> Vec<u32> {
    let mut strides = placement.array_strides.clone();
    match *ty.innermost() {
        Type::Matrix { scalar, row_major: true, .. } => strides.extend([scalar.size(), placement.matrix_stride]),
        Type::Matrix { scalar, rows, .. } if placement.matrix_stride != rows * scalar.size() => {
            strides.push(placement.matrix_stride);
        }
        _ => {}
    }
    strides
}

/// Finds the structs whose `repr(C)` layout is their structured form, without padding.
pub struct Pods<'a> {
    plan: &'a Plan,
    known: Vec<Option<Option<u32>>>,
}

impl<'a> Pods<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Pods { plan, known: vec![None; plan.reflection.structs.len()] }
    }

    /// The largest alignment that such a struct has on any target.
    fn alignment(&mut self, index: usize) -> Option<u32> {
        if self.known[index].is_none() {
            self.known[index] = Some(self.lay_out(index));
        }
        self.known[index].flatten()
    }

    fn lay_out(&mut self, index: usize) -> Option<u32> {
        let reflection = &self.plan.reflection;
        let (mut end, mut largest) = (0_u32, 1);
        for field in &reflection.structs[index].fields {
            let alignment = self.type_alignment(field.ty.innermost())?;
            if field.bits.is_some() || field.structured.offset != end || !end.is_multiple_of(alignment) {
                return None;
            }
            end = end.checked_add(reflection.tight_size(&field.ty, &field.structured)?)?;
            largest = alignment.max(largest);
        }
        (end > 0 && end == reflection.structs[index].structured_size && end.is_multiple_of(largest)).then_some(largest)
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
            Type::Struct(index) => self.alignment(index),
            Type::Pointer(_) => Some(8),
            Type::Array(ref element, _) => self.type_alignment(element),
        }
    }
}

/// An HLSL enum can hold any number, such as a sum of flags, so it becomes a struct with constants.
pub fn enumeration(out: &mut String, plan: &Plan, index: usize) {
    let (item, name) = (&plan.reflection.enums[index], &plan.names.enums[index]);
    let scalar = scalar_type(item.scalar);
    doc(out, &item.doc, &format!("An enum from {}.", plain(&item.position.to_string())));
    put!(out, "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]\n#[repr(transparent)]");
    put!(out, "pub struct {name}(pub {scalar});\nimpl {name} {{");
    let mut scope = Scope::default();
    for enumerator in &item.values {
        let number = scalar_value(item.scalar, enumerator.value);
        doc(out, &enumerator.doc, &format!("The value {number}."));
        put!(out, "pub const {}: Self = Self({number});", scope.claim(&enumerator.name));
    }
    let id = fingerprint(&format!("enum {} {scalar}", item.name));
    put!(out, "}}\nimpl __rt::Data for {name} {{\ntype Fingerprint = __rt::Id<{id:#x}>;");
    put!(out, "const SIZE: usize = {};\n{PUT}\n__rt::Data::put(&self.0, __at, __bytes);\n}}", item.scalar.size());
    put!(out, "{GET}\nSelf(__rt::Data::get(__at, __bytes))\n}}");
    finish_data(out, name, (item.scalar != Scalar::Bool).then(|| vec![scalar.to_owned()]));
}

pub fn constants(out: &mut String, plan: &Plan) {
    for (constant, name) in plan.reflection.constants.iter().zip(&plan.names.constants) {
        if let Some(value) = value(plan, &constant.ty, &mut constant.value.as_slice()) {
            doc(out, &constant.doc, "A constant of the shader.");
            put!(out, "pub const {name}: {} = {value};", rust_type(plan, &constant.ty));
        }
    }
}
