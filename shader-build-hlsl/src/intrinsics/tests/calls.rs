//! Writes out the calls that a row admits.

use crate::intrinsics::pattern::Pattern;
use crate::intrinsics::signature::Context;
use crate::intrinsics::{Call, Mode, Row};
use crate::source::Interner;
use crate::types::{Access, Dimension, Image, Object, ObjectKind, Scalar, Shape, Type, TypeId, Types};

const SCALARS: [Scalar; 10] = {
    use Scalar::*;
    [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
};

/// One way to call a row, with its types as HLSL spells them.
#[derive(Clone, PartialEq)]
pub struct Spelled {
    pub receiver: Option<String>,
    pub parameters: Vec<(Mode, String)>,
    pub result: String,
    /// The scalar and shape of each parameter that is a number, then those of the result.
    pub numbers: Vec<Option<(Scalar, Shape)>>,
}

/// A call for each scalar in each of `shapes` that the row takes, on each receiver, with its least and most arguments.
pub fn admitted(row: &Row, shapes: &[Shape]) -> Vec<Spelled> {
    let (mut types, names, mut calls) = (Types::default(), Interner::default(), Vec::new());
    let receivers = if row.is_method() { objects().into_iter().map(Some).collect() } else { vec![None] };
    for receiver in receivers.into_iter().filter(|&receiver| row.is_method_of(receiver)) {
        let receiver_type = receiver.map(|object| types.intern(Type::Object(object)));
        for generic in SCALARS.into_iter().flat_map(|scalar| shapes.iter().map(move |&shape| (scalar, shape))) {
            for (arguments, structs) in argument_lists(row, Context { generic, receiver }, &mut types) {
                let call = Call { receiver: receiver_type, template: &[], arguments: &arguments };
                let Some(mut signature) = row.signature(&call, &mut types) else { continue };
                let show = |ty: TypeId| match types.object(ty) {
                    Some(object) if object.kind == ObjectKind::RayQuery => "RayQuery<0>".to_owned(),
                    _ => types.display(ty, &names),
                };
                let mut parameters: Vec<_> = signature.parameters.iter().map(|&(mode, ty)| (mode, show(ty))).collect();
                structs.into_iter().for_each(|(at, name)| parameters[at].1 = name.to_owned());
                signature.parameters.push((Mode::In, signature.result));
                let spelled = Spelled {
                    receiver: receiver_type.map(show),
                    parameters,
                    result: show(signature.result),
                    numbers: signature.parameters.iter().map(|(_, ty)| ty.as_numeric()).collect(),
                };
                if !calls.contains(&spelled) {
                    calls.push(spelled);
                }
            }
        }
    }
    calls
}

/// Argument types, with the position and the name of each that is a struct.
type Arguments = (Vec<TypeId>, Vec<(usize, &'static str)>);

fn argument_lists(row: &Row, context: Context, types: &mut Types) -> Vec<Arguments> {
    let (scalar, shape) = context.generic;
    let generic = TypeId::numeric(scalar, shape);
    if row.solver.is_some() {
        let others = [Shape::Scalar, Shape::Vector(3), Shape::Matrix(3, 2)].map(|shape| TypeId::numeric(scalar, shape));
        let pairs = others.into_iter().chain([TypeId::STRING]).map(|other| vec![other, generic]);
        return pairs.chain((1..=5).map(|count| vec![TypeId::UINT; count])).map(|list| (list, Vec::new())).collect();
    }
    let (mut all, mut structs) = (Vec::new(), Vec::new());
    for parameter in row.parameters_for(context.receiver) {
        let ty = match parameter.pattern {
            Pattern::Record | Pattern::RayDesc => {
                structs.push((all.len(), if parameter.pattern == Pattern::Record { "Record" } else { "RayDesc" }));
                Some(ray_shaped_struct(types))
            }
            pattern => context.resolve(pattern, TypeId::VOID, types),
        };
        let Some(ty) = ty else { return Vec::new() };
        all.push(ty);
    }
    let least = row.arity(context.receiver).0;
    vec![(all[..least].to_vec(), structs.clone()), (all, structs)]
}

fn ray_shaped_struct(types: &mut Types) -> TypeId {
    use crate::hir::{Declaration, Modifiers};
    let (name, span) = (crate::source::Symbol::EMPTY, Default::default());
    let (id, ty) = types.declare_struct(name, Vec::new(), span);
    let field = |length| {
        let ty = TypeId::numeric(Scalar::F32, Shape::of_length(length));
        let declaration =
            Declaration { name, span, ty, modifiers: Modifiers::NONE, semantic: None, attributes: Vec::new() };
        crate::types::Field { declaration, is_base: false, bits: None }
    };
    types.define_struct(id, [3, 1, 3, 1].map(field).to_vec());
    ty
}

fn objects() -> Vec<Object> {
    use Dimension::*;
    use ObjectKind::{Append, Consume, PointStream, Raw, RayQuery, Structured};
    let accesses = [Access::Read, Access::ReadWrite];
    let plain = [(D1, false), (D2, false), (D2, true), (D3, false), (Cube, false), (Buffer, false)];
    let mut kinds = vec![Append, Consume, Structured(Access::Read), Structured(Access::ReadWrite)];
    for (dimension, multisampled) in plain.into_iter().chain([(Subpass, false), (Subpass, true)]) {
        for (arrayed, access) in [false, true].into_iter().flat_map(|arrayed| accesses.map(|it| (arrayed, it))) {
            let has_layers = matches!(dimension, D1 | D2 | Cube);
            if (has_layers || !arrayed) && (access == Access::Read || !matches!(dimension, Cube | Subpass)) {
                kinds.push(ObjectKind::Image(Image { dimension, arrayed, multisampled, access, combined: false }));
            }
        }
    }
    let elements = [TypeId::FLOAT, TypeId::vector(Scalar::F32, 4), TypeId::vector(Scalar::F16, 2)];
    let typed = kinds.into_iter().flat_map(|kind| elements.map(|element| (kind, element)));
    let others = [Raw(Access::Read), Raw(Access::ReadWrite), RayQuery].map(|kind| (kind, TypeId::VOID));
    let all = typed.chain(others).chain([(PointStream, TypeId::FLOAT)]);
    all.map(|(kind, element)| Object { kind, element, count: 0 }).collect()
}
