//! Rust types and values for HLSL ones.

use shader_build_reflect::outputs::Math;
use shader_build_reflect::{Scalar, Type};

use crate::plan::Plan;
use crate::text::commas;

pub fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Int8 => "i8",
        Scalar::Uint8 => "u8",
        Scalar::Int16 => "i16",
        Scalar::Uint16 => "u16",
        Scalar::Int32 => "i32",
        Scalar::Uint32 => "u32",
        Scalar::Int64 => "i64",
        Scalar::Uint64 => "u64",
        Scalar::Float16 => "__rt::Half",
        Scalar::Float32 => "f32",
        Scalar::Float64 => "f64",
    }
}

/// HLSL's name for a scalar type.
pub fn hlsl_scalar(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Int32 => "int".to_owned(),
        Scalar::Uint32 => "uint".to_owned(),
        Scalar::Float32 => "float".to_owned(),
        Scalar::Float64 => "double".to_owned(),
        sized => format!("{sized:?}_t").to_ascii_lowercase(),
    }
}

/// The type of the math crate for a vector or matrix, without its parameter, if the crate has one.
pub fn math_type(math: Math, ty: &Type) -> Option<String> {
    let (scalar, rows, columns) = match *ty {
        Type::Vector(scalar, length @ 2..=4) => (scalar, length, None),
        Type::Matrix { scalar, rows: rows @ 2..=4, columns: columns @ 2..=4, .. } if scalar.is_float() => {
            (scalar, rows, Some(columns))
        }
        _ => return None,
    };
    let prefix = match scalar {
        Scalar::Float32 => "",
        Scalar::Float64 => "D",
        Scalar::Int32 => "I",
        Scalar::Uint32 => "U",
        _ => return None,
    };
    match (math, columns) {
        (Math::Glam, None) => Some(format!("__rt::glam::{prefix}Vec{rows}")),
        (Math::Glam, Some(columns)) if columns == rows => Some(format!("__rt::glam::{prefix}Mat{rows}")),
        (Math::Mint, None) => Some(format!("__rt::mint::Vector{rows}")),
        (Math::Mint, Some(columns)) if columns == rows => Some(format!("__rt::mint::ColumnMatrix{rows}")),
        (Math::Mint, Some(columns)) => Some(format!("__rt::mint::ColumnMatrix{rows}x{columns}")),
        _ => None,
    }
}

pub fn rust_type(plan: &Plan, ty: &Type) -> String {
    match (ty, math_type(plan.record.math, ty)) {
        (&(Type::Vector(scalar, _) | Type::Matrix { scalar, .. }), Some(name)) if plan.record.math == Math::Mint => {
            format!("{name}<{}>", scalar_type(scalar))
        }
        (_, Some(name)) => name,
        (&Type::Scalar(scalar), _) => scalar_type(scalar).to_owned(),
        (&Type::Vector(scalar, length), _) => format!("[{}; {length}]", scalar_type(scalar)),
        (&Type::Matrix { scalar, rows, columns, .. }, _) => format!("[[{}; {rows}]; {columns}]", scalar_type(scalar)),
        (Type::Array(element, length), _) => format!("[{}; {length}]", rust_type(plan, element)),
        (&Type::Struct(index), _) => plan.names.structs[index].clone(),
        (&Type::Enum(index), _) => plan.names.enums[index].clone(),
        (Type::Pointer(pointee), _) => format!("__rt::DeviceAddress<{}>", rust_type(plan, pointee)),
    }
}

pub fn scalar_value(scalar: Scalar, bits: u64) -> String {
    let spare = 64 - scalar.size() * 8;
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Float16 => format!("__rt::Half({:#x})", bits as u16),
        Scalar::Float32 if f32::from_bits(bits as u32).is_finite() => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::Float32 => format!("f32::from_bits({:#x})", bits as u32),
        Scalar::Float64 if f64::from_bits(bits).is_finite() => format!("{:?}", f64::from_bits(bits)),
        Scalar::Float64 => format!("f64::from_bits({bits:#x})"),
        _ if scalar.is_signed() => ((bits << spare) as i64 >> spare).to_string(),
        _ => (bits << spare >> spare).to_string(),
    }
}

/// A constant expression of type `ty` that takes its scalars from the front of `bits`, if there are enough.
pub fn value(plan: &Plan, ty: &Type, bits: &mut &[u64]) -> Option<String> {
    let math = plan.record.math;
    let vector = |scalar, components: &mut dyn Iterator<Item = &u64>, named: bool| {
        let values = components.map(|&bits| scalar_value(scalar, bits));
        if named { axes(values) } else { format!("[{}]", commas(values)) }
    };
    Some(match *ty {
        Type::Scalar(scalar) => scalar_value(scalar, *bits.split_off_first()?),
        Type::Vector(scalar, length) => {
            let components = &mut bits.split_off(..length as usize)?.iter();
            match math_type(math, ty) {
                Some(name) if math == Math::Mint => format!("{name} {}", vector(scalar, components, true)),
                Some(name) => format!("{name}::from_array({})", vector(scalar, components, false)),
                None => vector(scalar, components, false),
            }
        }
        Type::Matrix { scalar, rows, columns, .. } => {
            let all = bits.split_off(..(rows * columns) as usize)?;
            let column = |index, named| vector(scalar, &mut all.iter().skip(index).step_by(columns as usize), named);
            let array = || format!("[{}]", commas((0..columns as usize).map(|index| column(index, false))));
            match math_type(math, ty) {
                Some(name) if math == Math::Mint => {
                    let columns =
                        (0..columns as usize).map(|at| format!("__rt::mint::Vector{rows} {}", column(at, true)));
                    format!("{name} {}", axes(columns))
                }
                Some(name) => format!("{name}::from_cols_array_2d(&{})", array()),
                None => array(),
            }
        }
        Type::Array(ref element, length) if length as usize <= bits.len() => {
            format!("[{}]", commas((0..length).map(|_| value(plan, element, bits)).collect::<Option<Vec<_>>>()?))
        }
        Type::Array(..) => return None,
        Type::Struct(index) => {
            let fields = plan.reflection.structs[index].fields.iter().zip(&plan.names.fields[index]);
            let fields = fields.map(|(field, name)| Some(format!("{name}: {}", value(plan, &field.ty, bits)?)));
            format!("{} {{ {} }}", plan.names.structs[index], commas(fields.collect::<Option<Vec<_>>>()?))
        }
        Type::Enum(index) => {
            let number = scalar_value(plan.reflection.enums[index].scalar, *bits.split_off_first()?);
            format!("{}({number})", plan.names.enums[index])
        }
        Type::Pointer(_) => format!("__rt::DeviceAddress::from_raw({})", bits.split_off_first()?),
    })
}

/// The fields of a mint type.
fn axes(values: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", commas(["x", "y", "z", "w"].iter().zip(values).map(|(axis, value)| format!("{axis}: {value}"))))
}
