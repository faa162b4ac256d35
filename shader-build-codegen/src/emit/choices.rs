//! The typed keys of permutations and specialization constants.

use shader_build_reflect::Scalar;

use super::file_type;
use super::types::{scalar_type, scalar_value};
use crate::names::{Scope, pascal_case, snake_case};
use crate::plan::Plan;
use crate::text::{commas, doc, plain, put};

const KEY: &str = "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]";

pub fn permutation(out: &mut String, plan: &Plan) {
    let (axes, name) = (&plan.reflection.permutations, &plan.names.permutation);
    if axes.is_empty() {
        return;
    }
    let (mut scope, mut fields, mut terms, mut weight) = (Scope::default(), String::new(), Vec::new(), 1_u32);
    for (axis, enum_name) in axes.iter().zip(&plan.names.axes) {
        let field = scope.claim(&snake_case(&axis.name));
        doc(&mut fields, "", &format!("The define {}.", plain(&axis.name)));
        put!(fields, "pub {field}: {},", enum_name.as_deref().unwrap_or("bool"));
        terms.push(format!("self.{field} as u32 * {weight}"));
        weight = weight.saturating_mul(axis.value_count() as u32);

        let Some(enum_name) = enum_name else { continue };
        doc(out, "", &format!("The values of the define {}.", plain(&axis.name)));
        put!(out, "{KEY}\npub enum {enum_name} {{\n#[default]");
        let mut variants = Scope::default();
        for value in &axis.values {
            let prefix = if value.starts_with(|c: char| c.is_ascii_digit()) { "N" } else { "" };
            doc(out, "", &plain(value));
            put!(out, "{},", variants.claim(&format!("{prefix}{}", pascal_case(value))));
        }
        put!(out, "}}");
    }
    doc(out, "", "A choice of defines, for `Entry::permutation`.");
    put!(out, "{KEY}\npub struct {name} {{\n{fields}}}");
    put!(out, "impl __rt::Permutation<{}> for {name} {{", file_type(plan));
    put!(out, "fn number(&self) -> u32 {{\n{}\n}}\n}}", terms.join(" + "));
}

pub fn specialization(out: &mut String, plan: &Plan) {
    let (constants, name) = (&plan.reflection.specialization_constants, &plan.names.specialization);
    if constants.is_empty() {
        return;
    }
    doc(out, "", "Values of the specialization constants, for `Entry::specialize`. The default is the shader's.");
    put!(out, "#[derive(Clone, Copy, Debug, PartialEq)]\npub struct {name} {{");
    let (mut scope, mut defaults, mut values) = (Scope::default(), Vec::new(), Vec::new());
    for constant in constants {
        let field = scope.claim(&constant.name);
        doc(out, &constant.doc, &format!("The constant with the id {}.", constant.id));
        put!(out, "pub {field}: {},", scalar_type(constant.scalar));
        defaults.push(format!("{field}: {}", scalar_value(constant.scalar, constant.default)));
        let bits = match constant.scalar {
            Scalar::Float16 => ".0",
            Scalar::Float32 | Scalar::Float64 => ".to_bits()",
            _ => "",
        };
        values.push(format!("({}, self.{field}{bits} as u64)", constant.id));
    }
    put!(out, "}}\nimpl __rt::Default for {name} {{\nfn default() -> Self {{\nSelf {{ {} }}\n}}\n}}", commas(defaults));
    put!(out, "impl __rt::Specialization<{}> for {name} {{", file_type(plan));
    put!(out, "fn values(&self) -> __rt::Vec<(u32, u64)> {{\n[{}].to_vec()\n}}\n}}", commas(values));
}
