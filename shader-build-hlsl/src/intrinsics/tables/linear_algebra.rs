//! Functions of whole vectors and matrices.

use super::math::{ABS, MAX, POW, SQRT};
use super::prelude::*;

const VECTORS: Family = SINGLES.only(Shapes::Vectors);

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    solved("mul", mul_signature, mul),
    row("dot", &[T, T], t(1), NUMBERS.only(Shapes::Vectors), Whole(|b, _, x| b.dot(x[0], x[1]))),
    row("normalize", &[T], T, VECTORS, Whole(normalize)),
    row("length", &[T], t(1), VECTORS, Whole(length)),
    row("distance", &[T, T], t(1), VECTORS, Whole(distance)),
    row("cross", &[t(3), t(3)], t(3), SINGLES, Whole(|b, ty, x| b.glsl(Glsl450::Cross, ty, x))),
    row("reflect", &[T, T], T, VECTORS, Whole(|b, ty, x| on_vectors(b, Glsl450::Reflect, ty, x))),
    row("refract", &[T, T, t(1)], T, VECTORS, Whole(|b, ty, x| on_vectors(b, Glsl450::Refract, ty, x))),
    row("faceforward", &[T, T, T], T, VECTORS, Whole(|b, ty, x| on_vectors(b, Glsl450::FaceForward, ty, x))),
    row("all", &[T], BOOL, ANY, Whole(|b, _, x| { let truths = b.convert(x[0], Bool); b.reduce(And, truths) })),
    row("any", &[T], BOOL, ANY, Whole(|b, _, x| { let truths = b.convert(x[0], Bool); b.reduce(Or, truths) })),
    row("transpose", &[T], TRANSPOSED, ANY.only(Shapes::Matrices), Whole(|b, _, x| b.transpose(x[0]))),
    row("determinant", &[T], t(1), SINGLES.only(Shapes::SquareMatrices), Whole(determinant)),
    row("dst", &[t(4), t(4)], t(4), NUMBERS, Whole(distance_vector)),
    row("lit", &[t(1), t(1), t(1)], t(4), SINGLES, Whole(lit)),
    row("dot2add", &[of(F16, 2), of(F16, 2), FLOAT], FLOAT, PLAIN, Whole(dot2add)),
];

/// naga has the geometric functions only for vectors, so a scalar gets a second component of zero.
fn on_vectors(builder: &mut Builder, function: Glsl450, ty: Ty, arguments: &[Value]) -> Value {
    if !ty.is_scalar() || !builder.module.for_wgpu {
        return builder.glsl(function, ty, arguments);
    }
    let (zero, vectors) = (builder.zero(ty), arguments.len() - (function == Glsl450::Refract) as usize);
    let widened: Vec<_> = arguments
        .iter()
        .enumerate()
        .map(|(at, &x)| if at < vectors { builder.concatenate(&[x, zero]) } else { x })
        .collect();
    let result = builder.glsl(function, ty.with_length(2), &widened);
    builder.extract(result, 0)
}

fn length(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if builder.ty(x[0]).is_scalar() {
        return ABS.compute(builder, ty, x);
    }
    if !builder.is_constant(x[0]) {
        return builder.glsl(Glsl450::Length, ty, x);
    }
    let square = builder.dot(x[0], x[0]);
    SQRT.compute(builder, ty, &[square])
}

fn distance(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let difference = builder.binary(Subtract, x[0], x[1]);
    if builder.is_constant(difference) || builder.ty(difference).is_scalar() {
        length(builder, ty, &[difference])
    } else {
        builder.glsl(Glsl450::Distance, ty, x)
    }
}

fn normalize(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if !builder.is_constant(x[0]) {
        return on_vectors(builder, Glsl450::Normalize, ty, x);
    }
    let length = length(builder, ty.part(), x);
    let length = builder.splat(ty, length);
    builder.binary(Divide, x[0], length)
}

fn determinant(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    if builder.ty(x[0]).is_scalar() { x[0] } else { builder.glsl(Glsl450::Determinant, ty, x) }
}

fn distance_vector(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (a, b) = (builder.extract(x[0], 1), builder.extract(x[1], 1));
    let parts = [
        builder.number(ty.part(), 1.0),
        builder.binary(Multiply, a, b),
        builder.extract(x[0], 2),
        builder.extract(x[1], 3),
    ];
    builder.concatenate(&parts)
}

fn lit(builder: &mut Builder, ty: Ty, x: &[Value]) -> Value {
    let (zero, one) = (builder.zero(ty.part()), builder.number(ty.part(), 1.0));
    let (diffuse, power) = (MAX.compute(builder, ty.part(), &[x[0], zero]), POW.compute(builder, ty.part(), &x[1..]));
    let (behind, turned) = (builder.binary(Less, x[0], zero), builder.binary(Less, x[1], zero));
    let is_dark = builder.binary(Or, behind, turned);
    let specular = builder.select(is_dark, zero, power);
    builder.concatenate(&[one, diffuse, specular, one])
}

fn dot2add(builder: &mut Builder, _: Ty, x: &[Value]) -> Value {
    let (a, b) = (builder.convert(x[0], F32), builder.convert(x[1], F32));
    let sum = builder.dot(a, b);
    builder.binary(Add, sum, x[2])
}

/// The longer side is truncated until the inner dimensions agree.
fn mul_signature(call: &Call, types: &mut Types) -> Option<Signature> {
    use Shape::{Matrix, Vector};
    let (&[left, right], []) = (call.arguments, call.template) else { return None };
    let (left, right) = (types.arithmetic(left)?, types.arithmetic(right)?);
    let shapes = match (left.1, right.1) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => [left.1, right.1, other],
        (Vector(a), Vector(b)) if a == 1 || b == 1 => [Vector(a.max(b)), Vector(a.max(b)), Shape::Scalar],
        (Vector(a), Vector(b)) => [Vector(a.min(b)), Vector(a.min(b)), Shape::Scalar],
        (Vector(a), Matrix(b, columns)) => [Vector(a.min(b)), Matrix(a.min(b), columns), Vector(columns)],
        (Matrix(rows, a), Vector(b)) => [Matrix(rows, a.min(b)), Vector(a.min(b)), Vector(rows)],
        (Matrix(rows, a), Matrix(b, columns)) => {
            [Matrix(rows, a.min(b)), Matrix(a.min(b), columns), Matrix(rows, columns)]
        }
    };
    let scalar = NUMBERS.nearest(left.0.common(right.0))?;
    let [left, right, result] = shapes.map(|shape| TypeId::numeric(scalar, shape));
    Some(reading(&[left, right], result))
}

fn mul(lowerer: &mut Lowerer, call: &Invocation) -> Held {
    let (left, right, ty) = (lowerer.argument(call, 0), lowerer.argument(call, 1), lowerer.value_type(call.result));
    let shape = |index| call.get(index).and_then(|operand| operand.ty.as_numeric()).map_or(Shape::Scalar, |it| it.1);
    let builder = &mut lowerer.builder;
    let (rows, columns) = match (shape(0), shape(1)) {
        (Shape::Scalar, _) | (_, Shape::Scalar) => {
            let [left, right] =
                [left, right].map(|it| if builder.ty(it).is_scalar() { builder.splat(ty, it) } else { it });
            return Held::Value(builder.binary(Multiply, left, right));
        }
        (a, b) => (
            if let Shape::Matrix(rows, _) = a { rows } else { 1 },
            if let Shape::Matrix(_, columns) = b { columns } else { 1 },
        ),
    };
    Held::Value(
        native_product(builder, left, right, ty)
            .unwrap_or_else(|| product(builder, left, right, rows as u32, columns as u32, ty)),
    )
}

/// The product by one of SPIR-V's instructions. Its columns are HLSL's rows, so the operands change places.
fn native_product(builder: &mut Builder, left: Value, right: Value, ty: Ty) -> Option<Value> {
    if !ty.scalar().is_float() || builder.is_constant(left) && builder.is_constant(right) {
        return None;
    }
    // A column-major matrix is loaded transposed, and is best used that way.
    let stored = |value| matches!(builder.op(value), Op::Transpose).then(|| builder.module.operand(value, 0));
    let (op, operands) =
        match (builder.ty(left).is_matrix(), builder.ty(right).is_matrix(), stored(left), stored(right)) {
            (true, true, Some(left), Some(right)) => {
                let product = builder.pure(
                    Op::MatrixTimesMatrix,
                    Ty::matrix(ty.scalar(), ty.length(), ty.vectors()),
                    &[left, right],
                );
                return Some(builder.transpose(product));
            }
            (true, true, ..) => (Op::MatrixTimesMatrix, [right, left]),
            (true, false, Some(left), _) => (Op::MatrixTimesVector, [left, right]),
            (true, false, ..) => (Op::VectorTimesMatrix, [right, left]),
            (false, true, _, Some(right)) => (Op::VectorTimesMatrix, [left, right]),
            (false, true, ..) => (Op::MatrixTimesVector, [right, left]),
            (false, false, ..) => return None,
        };
    Some(builder.pure(op, ty, &operands))
}

/// The product, one dot product for each component.
fn product(builder: &mut Builder, left: Value, right: Value, rows: u32, columns: u32, ty: Ty) -> Value {
    let (transposed, mut results) = (builder.transpose(right), Vec::new());
    for row in 0..rows {
        let row = if rows == 1 { left } else { builder.extract(left, row) };
        let components: Vec<_> = (0..columns)
            .map(|column| {
                let column = if columns == 1 { transposed } else { builder.extract(transposed, column) };
                builder.dot(row, column)
            })
            .collect();
        results.push(builder.concatenate(&components));
    }
    builder.construct(ty, &results)
}
