//! Solves a row's `T` from the arguments of a call.

use super::Row;
use super::pattern::{Parameter, Pattern, Shapes};
use crate::hir::Modifiers;
use crate::types::{Image, Object, ObjectKind, Scalar, Shape, Type, TypeId, Types};

/// How an argument is passed, named as the variants of `hir::Argument`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    Reference,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(TypeId),
    /// A type that is `const`, or a reference as `decltype` gives it. Only the program's own templates can tell.
    Qualified(TypeId, Modifiers),
    Value(u64),
    /// One of the program's templates, by the checker's number for it.
    Template(u32),
}

impl TemplateArgument {
    pub fn unqualified(self) -> TemplateArgument {
        if let TemplateArgument::Qualified(ty, _) = self { TemplateArgument::Type(ty) } else { self }
    }
}

/// The types at a call. Arguments may have literal types, and `TypeId::HEAP_ELEMENT`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub receiver: Option<TypeId>,
    /// Those written between angle brackets, as in `Load<float2>`.
    pub template: &'a [TemplateArgument],
    /// Without the receiver.
    pub arguments: &'a [TypeId],
}

/// What a row takes and gives at one call. No type in it is a literal type.
#[derive(Clone, PartialEq)]
pub struct Signature {
    /// One for each argument. The checker converts the arguments, and refuses the row if it cannot.
    pub parameters: Vec<(Mode, TypeId)>,
    pub result: TypeId,
}

impl Row {
    /// The signature for this call; `None` if the receiver or the number or kind of the arguments does not fit.
    pub fn signature(&self, call: &Call, types: &mut Types) -> Option<Signature> {
        let receiver = call.receiver.and_then(|ty| types.object(ty));
        if !self.is_method_of(receiver) {
            return None;
        }
        if let Some(solver) = self.solver {
            return solver(call, types);
        }
        let (least, most) = self.arity(receiver);
        if call.arguments.len() < least || call.arguments.len() > most || !call.template.is_empty() {
            return None;
        }
        let context = Context { generic: self.solve(call, receiver, types)?, receiver };
        let mut parameters = Vec::with_capacity(call.arguments.len());
        for (parameter, &argument) in self.parameters_for(receiver).zip(call.arguments) {
            parameters.push((parameter.mode, context.resolve(parameter.pattern, argument, types)?));
        }
        Some(Signature { parameters, result: context.resolve(self.result, TypeId::VOID, types)? })
    }

    /// Whether the receiver has this method. A function asks for no receiver.
    pub fn is_method_of(&self, receiver: Option<Object>) -> bool {
        self.receivers.is_none_or(|has_method| receiver.is_some_and(has_method))
    }

    /// The least and the most arguments, for messages. A row with a solver of its own says `(0, 0)`.
    pub fn arity(&self, receiver: Option<Object>) -> (usize, usize) {
        let required = &self.parameters[..self.parameters.len() - self.optional as usize];
        let least = required.iter().filter(|parameter| parameter.pattern.applies_to(receiver)).count();
        (least, self.parameters_for(receiver).count())
    }

    pub(super) fn parameters_for(&self, receiver: Option<Object>) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.pattern.applies_to(receiver))
    }

    /// `T`: the type in which the arguments that mention it meet. A reference fixes it alone.
    fn solve(&self, call: &Call, receiver: Option<Object>, types: &Types) -> Option<(Scalar, Shape)> {
        let (mut scalar, mut shape) = (None::<Scalar>, Shape::Scalar);
        for (parameter, &argument) in self.parameters_for(receiver).zip(call.arguments) {
            let gives_scalar = matches!(parameter.pattern, Pattern::Generic | Pattern::GenericScalar(_));
            let gives_shape = matches!(parameter.pattern, Pattern::Generic | Pattern::GenericShape(_));
            if parameter.mode == Mode::Out || !gives_scalar && !gives_shape {
                continue;
            }
            let found = types.arithmetic(argument)?;
            if parameter.mode == Mode::Reference {
                return (self.family.admits(found.0) && found.1.count() == 1).then_some(found);
            }
            if gives_scalar {
                scalar = Some(scalar.map_or(found.0, |so_far| so_far.common(found.0)));
            }
            if gives_shape {
                shape = shape.common(found.1)?;
            }
        }
        let shape = match (self.family.shapes, shape) {
            (Shapes::All, _) | (Shapes::Vectors, Shape::Scalar | Shape::Vector(_)) => shape,
            (Shapes::Scalars, _) => Shape::Scalar,
            (Shapes::Vectors, Shape::Matrix(1, length) | Shape::Matrix(length, 1)) => Shape::Vector(length),
            (Shapes::Matrices | Shapes::SquareMatrices, Shape::Scalar) => Shape::Matrix(1, 1),
            (Shapes::Matrices, Shape::Vector(length)) => Shape::Matrix(1, length),
            (Shapes::Matrices, Shape::Matrix(..)) => shape,
            (Shapes::SquareMatrices, Shape::Matrix(rows, columns)) if rows == columns => shape,
            _ => return None,
        };
        Some((scalar.map_or(Some(Scalar::F32), |scalar| self.family.nearest(scalar))?, shape))
    }
}

pub(super) struct Context {
    pub generic: (Scalar, Shape),
    pub receiver: Option<Object>,
}

impl Context {
    fn image(&self) -> Option<Image> {
        match self.receiver?.kind {
            ObjectKind::Image(image) => Some(image),
            _ => None,
        }
    }

    pub fn resolve(&self, pattern: Pattern, argument: TypeId, types: &mut Types) -> Option<TypeId> {
        let (scalar, shape) = self.generic;
        let vector = |scalar, length| TypeId::numeric(scalar, Shape::of_length(length));
        let object =
            |types: &mut Types, kind| types.intern(Type::Object(Object { kind, element: TypeId::VOID, count: 0 }));
        let is_struct = matches!(types.get(argument), Type::Struct(_));
        Some(match pattern {
            Pattern::Void => TypeId::VOID,
            Pattern::Generic => TypeId::numeric(scalar, shape),
            Pattern::GenericScalar(shape) => TypeId::numeric(scalar, shape),
            Pattern::GenericShape(scalar) => TypeId::numeric(scalar, shape),
            Pattern::Transposed => match shape {
                Shape::Matrix(rows, columns) => TypeId::numeric(scalar, Shape::Matrix(columns, rows)),
                _ => return None,
            },
            Pattern::Fixed(scalar, shape) => TypeId::numeric(scalar, shape),
            Pattern::Record => is_struct.then_some(argument)?,
            Pattern::RayDesc => {
                let (float3, fields) = (vector(Scalar::F32, 3), types.fields(argument).iter());
                let expected = [float3, TypeId::FLOAT, float3, TypeId::FLOAT];
                fields.map(|field| field.declaration.ty).eq(expected).then_some(argument)?
            }
            Pattern::AccelerationStructure => object(types, ObjectKind::AccelerationStructure),
            Pattern::Element => self.receiver?.element,
            Pattern::Gathered => vector(types.first_scalar(self.receiver?.element)?, 4),
            Pattern::Coordinate(scalar, extra) => vector(scalar, self.image()?.coordinates() + extra),
            Pattern::Axes(scalar) => vector(scalar, self.image()?.axes()),
            Pattern::Offset => vector(Scalar::I32, self.image()?.axes()),
            Pattern::Sampler(compares) => {
                let given = types.object(argument).is_some_and(|it| it.kind == ObjectKind::ComparisonSampler);
                let kind = if compares.unwrap_or(given) { ObjectKind::ComparisonSampler } else { ObjectKind::Sampler };
                object(types, kind)
            }
        })
    }
}
