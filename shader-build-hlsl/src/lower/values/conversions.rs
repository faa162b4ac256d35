//! Casts, constructors and initializer lists: all pour scalars from some values into another type.

use std::ops::Range;

use super::{Held, Pick};
use crate::ir::{Lane, Ty, Value};
use crate::lower::Lowerer;
use crate::lower::memory::COMPOSITE_LIMIT;
use crate::types::{Scalar, Shape, Type, TypeId};

/// What remains to be poured, last first. An item is opened only when a whole one does not fit.
struct Stream {
    items: Vec<(Held, TypeId)>,
    /// The components of the open numeric item, and those of them that remain.
    lanes: [Lane; 16],
    remaining: Range<usize>,
    /// One scalar that fills everything.
    spread: Option<Value>,
    /// How many components the number being filled still takes.
    room: u32,
}

impl Stream {
    fn of(items: Vec<(Held, TypeId)>) -> Stream {
        Stream { items, lanes: [Lane::NONE; 16], remaining: 0..0, spread: None, room: 0 }
    }

    fn is_between_items(&self) -> bool {
        self.remaining.start == self.remaining.end
    }
}

impl Lowerer<'_> {
    pub fn convert(&mut self, held: Held, from: TypeId, to: TypeId) -> Held {
        if from == to || held == Held::Unset || to == TypeId::VOID {
            return if to == TypeId::VOID { Held::Unset } else { held };
        }
        let (source, target) = (self.as_number(from), self.as_number(to));
        if let (Some(source), Some(target)) = (source, target) {
            let value = self.value_of(held, from);
            return Held::Value(self.convert_number(value, source.1, target.0, target.1));
        }
        let types = &self.program.types;
        if matches!(types.get(to), Type::Array(_, None) | Type::Object(_)) && types.traits(to).opaque {
            return held;
        }
        if let Some((scalar, shape)) = target.filter(|it| it.1.count() == 1)
            && let Some(word) = self.first_packed_word(held, from)
        {
            return Held::Value(self.convert_number(word, Shape::Scalar, scalar, shape));
        }
        let mut stream = Stream::of(vec![(held, from)]);
        if types.traits(from).leaves == 1 && !types.traits(from).opaque {
            let scalar = self.next_lane(&mut stream);
            let scalar = self.builder.lane_value(scalar);
            if self.builder.as_constant(scalar) == Some(0) && !types.traits(to).opaque {
                let ty = self.value_type(to);
                return Held::Value(self.builder.zero(ty));
            }
            stream.spread = Some(scalar);
        }
        self.pour(&mut stream, to)
    }

    pub(in crate::lower) fn compose(&mut self, mut items: Vec<(Held, TypeId)>, ty: TypeId) -> Held {
        items.reverse();
        self.pour(&mut Stream::of(items), ty)
    }

    /// Numbers, enums and buffer pointers convert as numbers.
    fn as_number(&self, ty: TypeId) -> Option<(Scalar, Shape)> {
        match self.program.types.get(ty) {
            Type::BufferPointer(..) => Some((Scalar::U64, Shape::Scalar)),
            _ => self.program.types.arithmetic(ty),
        }
    }

    fn convert_number(&mut self, value: Value, from: Shape, scalar: Scalar, to: Shape) -> Value {
        let (builder, ty) = (&mut self.builder, Ty::of(scalar, to));
        if from.count() == 1 {
            let converted = builder.convert(value, scalar);
            return builder.splat(ty, converted);
        }
        let reshaped = match (from, to) {
            _ if from == to => value,
            (Shape::Vector(_), Shape::Vector(_) | Shape::Scalar) => builder.slice(value, 0, to.count()),
            _ => {
                // A smaller matrix is the corner of a larger; anything else takes scalars in order.
                let (taken, stride) = match (from, to) {
                    (Shape::Matrix(height, stride), Shape::Matrix(rows, columns))
                        if rows <= height && columns <= stride =>
                    {
                        (columns as u32, stride as u32)
                    }
                    _ => (1, 1),
                };
                let lanes: Vec<_> =
                    (0..to.count()).map(|at| self.component(value, at / taken * stride + at % taken)).collect();
                self.assemble_number(&lanes, ty.with(self.builder.ty(value).scalar()))
            }
        };
        self.builder.convert(reshaped, scalar)
    }

    /// One scalar of a numeric value, counted row by row.
    pub(in crate::lower) fn component(&mut self, value: Value, index: u32) -> Lane {
        let ty = self.builder.ty(value);
        let vector = if ty.is_matrix() { self.builder.extract(value, index / ty.length()) } else { value };
        self.builder.lane(vector, index % ty.length())
    }

    pub(in crate::lower) fn assemble_number(&mut self, lanes: &[Lane], ty: Ty) -> Value {
        if ty.is_flat() {
            return self.builder.assemble(lanes);
        }
        let rows: Vec<_> = lanes.chunks(ty.length() as usize).map(|row| self.builder.assemble(row)).collect();
        self.builder.construct(ty, &rows)
    }

    fn pour(&mut self, stream: &mut Stream, ty: TypeId) -> Held {
        let types = &self.program.types;
        let wanted = types.traits(ty).leaves;
        while let (Some(&(held, found)), true) = (stream.items.last(), stream.is_between_items()) {
            if found == ty {
                stream.items.pop();
                return held;
            }
            // An aggregate that is larger than what is wanted may begin with it.
            if !self.is_aggregate(found) || self.is_aggregate(ty) && types.traits(found).leaves <= wanted {
                break;
            }
            self.open(stream);
        }
        if let Some((scalar, shape)) = self.as_number(ty) {
            let mut lanes = [Lane::NONE; 16];
            stream.room = shape.count();
            for lane in &mut lanes[..shape.count() as usize] {
                *lane = self.next_lane_as(stream, scalar);
            }
            return Held::Value(self.assemble_number(&lanes[..shape.count() as usize], Ty::of(scalar, shape)));
        }
        if !self.is_aggregate(ty) {
            return stream.items.pop().filter(|_| stream.spread.is_none()).map_or(Held::Unset, |item| item.0);
        }
        let group = self.group_with(ty, &mut |this, index, part_ty| {
            if let Some(unpacked) = stream.spread.and_then(|word| this.unpacked_bit_field(word, ty, index)) {
                return unpacked;
            }
            let part = this.pour(stream, part_ty);
            this.fit_bit_field(part, ty, index)
        });
        match types.get(ty) {
            Type::Array(..) if !types.traits(ty).opaque && group != Held::Unset => self.whole_array(group, ty),
            _ => group,
        }
    }

    /// An array as one value, so that indexing it by a computed value copies it to memory once.
    fn whole_array(&mut self, group: Held, ty: TypeId) -> Held {
        if self.part_count(ty) as usize > COMPOSITE_LIMIT { group } else { Held::Value(self.value_of(group, ty)) }
    }

    /// Replaces the next item by its parts or, if it is a number, by its components.
    fn open(&mut self, stream: &mut Stream) {
        let Some((held, ty)) = stream.items.pop() else { return };
        if let Some((_, shape)) = self.as_number(ty) {
            let value = self.value_of(held, ty);
            stream.remaining = 0..shape.count() as usize;
            let mut index = 0;
            while index < stream.remaining.end {
                stream.lanes[index] = self.component(value, index as u32);
                index += 1;
            }
        } else if self.is_aggregate(ty) {
            let start = stream.items.len();
            for index in 0..self.part_count(ty) {
                if !self.spend() {
                    break;
                }
                stream.items.push((self.part(held, ty, Pick::Fixed(index)), self.part_type(ty, index)));
            }
            stream.items[start..].reverse();
        }
    }

    fn next_lane(&mut self, stream: &mut Stream) -> Lane {
        while stream.is_between_items() && !stream.items.is_empty() {
            self.open(stream);
        }
        if stream.is_between_items() {
            return Lane { source: stream.spread.unwrap_or_else(|| self.builder.uint(0)), index: 0 };
        }
        stream.remaining.start += 1;
        stream.lanes[stream.remaining.start - 1]
    }

    fn next_lane_as(&mut self, stream: &mut Stream, scalar: Scalar) -> Lane {
        // A vector converts in one instruction, if its other components have not gone elsewhere.
        if let (true, Some((held, ty))) = (stream.is_between_items(), stream.items.last_mut())
            && let Some((found, shape)) = ty.as_numeric()
            && found != scalar
            && shape.count() <= stream.room
        {
            let converted = TypeId::numeric(scalar, shape);
            (*held, *ty) = (self.convert(*held, *ty, converted), converted);
        }
        stream.room -= 1;
        let lane = self.next_lane(stream);
        if self.builder.ty(lane.source).scalar() == scalar.stored() {
            return lane;
        }
        let value = self.builder.lane_value(lane);
        Lane { source: self.builder.convert(value, scalar), index: 0 }
    }
}
