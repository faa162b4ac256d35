//! Reads and writes stage variables, converting between the declared type and the variable's.

use spirv::{BuiltIn, MemoryAccess, Op, StorageClass};

use super::semantics::{self, Kind};
use super::{Node, StageNodeId};
use crate::ir::{Lane, Ty, Value};
use crate::lower::values::Pick;
use crate::lower::{Held, Lowerer};
use crate::types::TypeId;
use crate::types::fold::{BinaryOp, UnaryOp};

impl Lowerer<'_> {
    pub(in crate::lower) fn is_stage_leaf(&self, node: StageNodeId) -> bool {
        matches!(self.interface.nodes[node.0 as usize].0, Node::Leaf(_))
    }

    pub(in crate::lower) fn is_stage_output(&self, node: StageNodeId) -> bool {
        self.interface.nodes[node.0 as usize].1
    }

    /// Whether the node is an array of structs, other than that over vertices, that the stage reads.
    pub(in crate::lower) fn is_stage_input_array(&self, node: StageNodeId) -> bool {
        matches!(self.interface.nodes[node.0 as usize], (Node::Parts(_), false))
    }

    pub(in crate::lower) fn stage_part(&mut self, node: StageNodeId, vertex: Value, pick: Pick) -> Held {
        match (&self.interface.nodes[node.0 as usize].0, pick) {
            (&Node::Vertices(inner), _) => {
                let vertex = self.index_value(pick);
                self.stage_held(inner, vertex)
            }
            (Node::Parts(parts), Pick::Fixed(index)) => {
                parts.get(index as usize).copied().map_or(Held::Unset, |part| self.stage_held(part, vertex))
            }
            _ => {
                self.error("an array of structs among the outputs of a mesh shader needs a constant index");
                Held::Unset
            }
        }
    }

    /// A variable that needs no conversion is plain storage, so that a part of it can be written alone.
    pub(super) fn stage_held(&mut self, node: StageNodeId, vertex: Value) -> Held {
        let Node::Leaf(index) = self.interface.nodes[node.0 as usize].0 else { return Held::Stage(node, vertex) };
        let leaf = &self.interface.leaves[index];
        let (ty, stored, is_input) = (leaf.public.ty, leaf.stored, leaf.class() == StorageClass::Input);
        let is_adjusted = self.inverts_y(index) || is_input && leaf.built_in.is_some();
        let is_split = self.for_wgpu() && leaf.built_in.is_none() && !stored.is_flat();
        let only = (leaf.variables.count > 0 && !is_split).then_some(leaf.variables.first);
        match only {
            Some(variable) if !is_adjusted && self.value_type(ty) == stored => {
                let mut pointer = self.pointer_to(variable, ty);
                if vertex != Value::NONE {
                    let pick = self.pick(vertex);
                    self.step(&mut pointer, pick);
                }
                pointer.is_constant = is_input;
                self.held_at(pointer)
            }
            _ => Held::Stage(node, vertex),
        }
    }

    fn inverts_y(&self, leaf: usize) -> bool {
        let leaf = &self.interface.leaves[leaf];
        let is_position =
            matches!(leaf.built_in, Some((BuiltIn::Position, _))) && leaf.point.has(semantics::RASTERIZED);
        is_position && self.options.invert_y && !self.for_wgpu()
    }

    /// The address of a variable, or of its element for one vertex, or of a part of that.
    fn stage_address(&mut self, variable: Value, vertex: Value, part: Option<Value>, ty: Ty) -> Value {
        let mut operands = vec![variable];
        operands.extend((vertex != Value::NONE).then(|| self.builder.module.resolve(vertex)));
        operands.extend(part);
        if operands.len() == 1 {
            return variable;
        }
        let class = self.builder.variable_mut(variable).class;
        let pointer = self.builder.module.types.pointer(class, ty);
        self.builder.pure(Op::AccessChain, pointer, &operands)
    }

    fn push_lanes(&mut self, value: Value, lanes: &mut Vec<Lane>) {
        let ty = self.builder.ty(value);
        if ty.is_flat() {
            return lanes.extend((0..ty.length()).map(|index| self.builder.lane(value, index)));
        }
        for index in 0..self.builder.module.types.part_count(ty) {
            let part = self.builder.extract(value, index);
            self.push_lanes(part, lanes);
        }
    }

    /// A value of type `ty` from the next lanes, which have one scalar type; zeros follow the last.
    fn take_lanes(&mut self, lanes: &mut dyn Iterator<Item = Lane>, ty: Ty) -> Value {
        if !ty.is_flat() {
            let count = self.builder.module.types.part_count(ty);
            let parts: Vec<_> =
                (0..count).map(|index| self.take_lanes(lanes, self.builder.module.types.part(ty, index))).collect();
            return self.builder.construct(ty, &parts);
        }
        let (taken, zero): (Vec<_>, _) = (lanes.take(ty.length() as usize).collect(), self.builder.zero(ty));
        if taken.is_empty() {
            return zero;
        }
        let given = self.builder.assemble(&taken);
        let given = self.builder.convert(given, ty.scalar());
        self.builder.insert_lanes(zero, &[0, 1, 2, 3][..taken.len()], given)
    }

    pub(in crate::lower) fn read_stage(&mut self, node: StageNodeId, vertex: Value) -> Value {
        let Node::Leaf(index) = self.interface.nodes[node.0 as usize].0 else { return Value::NONE };
        let leaf = self.interface.leaves[index].clone();
        if let Some((BuiltIn::HelperInvocation, _)) = leaf.built_in {
            return self.builder.observe(Op::IsHelperInvocationEXT, Ty::BOOL, &[]);
        }
        let mut lanes = Vec::new();
        for variable in leaf.variables.iter() {
            let stored = if leaf.vertices.is_none() { self.builder.variable_mut(variable).ty } else { leaf.stored };
            let address = self.stage_address(variable, vertex, None, stored);
            let loaded = self.builder.observe(Op::Load, stored, &[address]);
            let adjusted = if self.inverts_y(index) {
                self.with_y_inverted(loaded)
            } else {
                self.as_in_direct3d(loaded, leaf.built_in)
            };
            self.push_lanes(adjusted, &mut lanes);
        }
        let ty = self.value_type(leaf.public.ty);
        self.take_lanes(&mut lanes.into_iter().skip(leaf.first as usize), ty)
    }

    fn with_y_inverted(&mut self, position: Value) -> Value {
        let y = self.builder.extract(position, 1);
        let y = self.builder.unary(UnaryOp::Negate, y);
        self.builder.insert(position, 1, y)
    }

    /// Gives an input the meaning that it has in Direct3D, where the options ask for that.
    fn as_in_direct3d(&mut self, value: Value, built_in: Option<(BuiltIn, Kind)>) -> Value {
        let base = match built_in.map(|it| it.0) {
            Some(BuiltIn::FragCoord) if self.options.dx_position_w => {
                let (one, w) = (self.builder.number(Ty::FLOAT, 1.0), self.builder.extract(value, 3));
                let w = self.builder.binary(BinaryOp::Divide, one, w);
                return self.builder.insert(value, 3, w);
            }
            _ if self.for_wgpu() => return value,
            Some(BuiltIn::VertexIndex) if self.options.subtract_base_vertex => BuiltIn::BaseVertex,
            Some(BuiltIn::InstanceIndex) if self.options.subtract_base_instance => BuiltIn::BaseInstance,
            _ => return value,
        };
        let base = self.read_built_in(base, Ty::UINT);
        self.builder.binary(BinaryOp::Subtract, value, base)
    }

    pub fn read_built_in(&mut self, built_in: BuiltIn, ty: Ty) -> Value {
        let variable = self.built_in_variable(built_in, StorageClass::Input, ty);
        match self.is_volatile(built_in) {
            true => self.builder.observe(Op::Load, ty, &[variable, Value::literal(MemoryAccess::VOLATILE.bits())]),
            false => self.builder.pure(Op::Load, ty, &[variable]),
        }
    }

    pub fn write_stage(&mut self, node: StageNodeId, vertex: Value, new: Held, ty: TypeId) {
        let Node::Leaf(index) = self.interface.nodes[node.0 as usize].0 else {
            for index in (0..self.part_count(ty)).map(Pick::Fixed) {
                let (old, part) = (self.stage_part(node, vertex, index), self.part(new, ty, index));
                self.assign(old, part, self.part_type(ty, if let Pick::Fixed(index) = index { index } else { 0 }));
            }
            return;
        };
        if new == Held::Unset {
            return;
        }
        let (leaf, mut value, mut lanes) = (self.interface.leaves[index].clone(), self.value_of(new, ty), Vec::new());
        if self.inverts_y(index) && self.builder.ty(value).is_flat() && self.builder.ty(value).length() > 1 {
            value = self.with_y_inverted(value);
        }
        self.push_lanes(value, &mut lanes);
        // In an array, the other elements belong to other semantics or are not read.
        if leaf.built_in.is_some() && !leaf.stored.is_numeric() {
            for (lane, at) in lanes.into_iter().zip(0..) {
                let scalar = self.builder.lane_value(lane);
                self.write_stage_component(Held::Stage(node, vertex), Pick::Fixed(at), scalar);
            }
            return;
        }
        let mut lanes = lanes.into_iter();
        for variable in leaf.variables.iter() {
            let stored = if leaf.vertices.is_none() { self.builder.variable_mut(variable).ty } else { leaf.stored };
            let (address, part) =
                (self.stage_address(variable, vertex, None, stored), self.take_lanes(&mut lanes, stored));
            self.builder.effect(Op::Store, Ty::NONE, &[address, part]);
        }
    }

    /// Whether the components of this vector or array of scalars can be written one by one.
    pub(in crate::lower) fn has_stage_components(&self, held: Held, ty: TypeId) -> bool {
        let Held::Stage(node, _) = held else { return false };
        let (Node::Leaf(index), true) = &self.interface.nodes[node.0 as usize] else { return false };
        self.interface.leaves[*index].variables.count == 1
            && self.part_count(ty) > 1
            && self.part_count(ty) == self.program.types.traits(ty).leaves
            && !self.is_aggregate(self.part_type(ty, 0))
    }

    /// Writes one component without reading the others, which a mesh shader may not do.
    pub(in crate::lower) fn write_stage_component(&mut self, held: Held, pick: Pick, mut value: Value) {
        let Held::Stage(node, vertex) = held else { return };
        let Node::Leaf(index) = self.interface.nodes[node.0 as usize].0 else { return };
        let (at, leaf) = (self.index_value(pick), &self.interface.leaves[index]);
        let (variable, first, part) =
            (leaf.variables.first, leaf.first, self.builder.module.types.part(leaf.stored, 0));
        if self.inverts_y(index) {
            let (is_y, negated) =
                (self.builder.binary_with(BinaryOp::Equal, at, 1), self.builder.unary(UnaryOp::Negate, value));
            value = self.builder.select(is_y, negated, value);
        }
        let (at, value) =
            (self.builder.binary_with(BinaryOp::Add, at, first as u64), self.builder.convert(value, part.scalar()));
        let address = self.stage_address(variable, vertex, Some(at), part);
        self.builder.effect(Op::Store, Ty::NONE, &[address, value]);
    }
}
