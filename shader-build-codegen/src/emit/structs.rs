//! Structs, enums and constants.

use shader_build_reflect::{Field, Placement, Scalar, Type, fingerprint};

use super::pods::{Pod, Pods};
use super::types::{rust_type, scalar_type, scalar_value, value};
use crate::names::Scope;
use crate::plan::Plan;
use crate::text::{doc, plain, put};

const PUT: &str = "#[inline]\nfn put(&self, __at: __rt::Place, __bytes: &mut [u8]) {";
const GET: &str = "#[inline]\nfn get(__at: __rt::Place, __bytes: &[u8]) -> Self {";
const AS_BYTES: &str =
    "fn as_bytes(__values: &[Self]) -> __rt::Option<&[u8]> {\n__rt::Some(__rt::cast_slice(__values))\n}\n";

pub fn structure(out: &mut String, plan: &Plan, index: usize, pods: &mut Pods<'_>) {
    let (item, name) = (&plan.reflection.structs[index], &plan.names.structs[index]);
    let fields = || item.fields.iter().zip(&plan.names.fields[index]);
    let (constant, structured) = (item.constant_size, item.structured_size);

    let summary = format!("{structured} bytes in a structured buffer, and {constant} in a constant buffer.");
    doc(out, &item.doc, &format!("From {}. {summary}", plain(&item.position.to_string())));
    put!(out, "#[derive(Debug, PartialEq)]\n#[repr(C)]\npub struct {name} {{");
    for (field, name) in fields() {
        let width = field.bits.map(|bits| format!(" Only its low {} bits are stored.", bits.width)).unwrap_or_default();
        let (structured, constant) = (field.structured.offset, field.constant.offset);
        doc(out, &field.doc, &format!("At byte {structured}, or {constant} in a constant buffer.{width}"));
        put!(out, "pub {name}: {},", rust_type(plan, &field.ty));
    }
    // Deriving these would repeat the type of each field.
    put!(
        out,
        "}}\nimpl __rt::Copy for {name} {{}}\nimpl __rt::Clone for {name} {{\nfn clone(&self) -> Self {{ *self }}\n}}"
    );

    let default = |(field, name): (&Field, &String)| {
        let given = (!field.default.is_empty()).then(|| value(plan, &field.ty, &mut field.default.as_slice()))??;
        Some(format!("{name}: {given}, "))
    };
    let default = match fields().filter_map(default).collect::<String>().as_str() {
        "" => "__rt::zeroed()".to_owned(),
        given => format!("Self {{ {given}..__rt::zeroed() }}"),
    };
    put!(out, "impl __rt::Default for {name} {{\nfn default() -> Self {{ {default} }}\n}}");

    let pod = pods.find(index).cloned();
    if pod.is_some() {
        pods.implement(out, name, structured, &item.fields.iter().map(|field| &field.ty).collect::<Vec<_>>());
    }
    let fingerprint = format!("type Fingerprint = __rt::Id<{:#x}>;", plan.struct_fingerprints[index]);
    if let Some(Pod { runs: Some(runs), .. }) = &pod {
        put!(out, "impl __rt::Plain for {name} {{\n{fingerprint}");
        if constant != structured || *runs != [(0, 0, structured)] {
            put!(out, "const CONSTANT_FORM: (usize, &'static [(usize, usize, usize)]) = ({constant}, &{runs:?});");
        }
        return put!(out, "}}");
    }
    put!(out, "impl __rt::Data for {name} {{\n{fingerprint}");
    put!(out, "const SIZE: usize = {structured};\nconst CONSTANT_SIZE: usize = {constant};\n{PUT}");
    for (field, name) in fields() {
        put!(out, "__rt::Data::put(&self.{name}, {}, __bytes);", place(field));
    }
    put!(out, "}}\n{GET}\nSelf {{");
    for (field, name) in fields() {
        put!(out, "{name}: __rt::Data::get({}, __bytes),", place(field));
    }
    put!(out, "}}\n}}\n{}}}", if pod.is_some() { AS_BYTES } else { "" });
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

/// An HLSL enum can hold any number, such as a sum of flags, so it becomes a struct with constants.
pub fn enumeration(out: &mut String, plan: &Plan, index: usize, pods: &mut Pods<'_>) {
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
    let is_pod = item.scalar != Scalar::Bool;
    put!(out, "{GET}\nSelf(__rt::Data::get(__at, __bytes))\n}}\n{}}}", if is_pod { AS_BYTES } else { "" });
    if is_pod {
        pods.implement(out, name, item.scalar.size(), &[&Type::Scalar(item.scalar)]);
    }
}

pub fn constants(out: &mut String, plan: &Plan) {
    for (constant, name) in plan.reflection.constants.iter().zip(&plan.names.constants) {
        if let Some(value) = value(plan, &constant.ty, &mut constant.value.as_slice()) {
            doc(out, &constant.doc, "A constant of the shader.");
            put!(out, "pub const {name}: {} = {value};", rust_type(plan, &constant.ty));
        }
    }
}
