//! The layouts that Vulkan and WGSL let a buffer declare.

use shader_build_reflect::layout::Packing;
use shader_build_reflect::sort;

use super::spelling::{takes_room, vector_alignment};
use crate::hash::HashMap;
use crate::lower::Lowerer;
use crate::types::layout::{LayoutId, Layouts, Parts, fixed_offset};
use crate::types::{Scalar, TypeId};

/// Those of the structs met so far, since a struct may hold another many times.
type Extents = HashMap<LayoutId, (u32, u32)>;

impl Lowerer<'_> {
    /// The layout of what a buffer holds. Reports each offset in the source that its packing forbids.
    pub(super) fn checked_layout(&mut self, ty: TypeId, packing: Packing, row_major: bool) -> LayoutId {
        let layout = self.memory.layouts.of(&self.program.types, ty, packing, row_major);
        self.check_offsets(layout, packing);
        layout
    }

    fn check_offsets(&mut self, layout: LayoutId, packing: Packing) {
        match self.memory.layouts[layout].parts {
            Parts::Array(element, _) => return self.check_offsets(element, packing),
            Parts::Struct(_) if !self.memory.checked.contains(&layout) => self.memory.checked.insert(layout),
            _ => return,
        };
        for (index, field) in self.program.types.fields(self.memory.layouts[layout].ty).iter().enumerate() {
            let Parts::Struct(members) = &self.memory.layouts[layout].parts else { return };
            let (member, own) = (members[index], &self.memory.layouts[members[index].layout]);
            let is_vector = matches!(own.parts, Parts::Vector(_, 2..));
            if !field.declaration.attributes.is_empty() && fixed_offset(field).is_some() {
                let next = packing.place(member.offset, own.extent, is_vector);
                if next != member.offset && !(is_vector && member.offset.is_multiple_of(16)) {
                    let name = self.names.text(field.declaration.name);
                    let text =
                        format!("`{name}` cannot lie at byte {}; the next place for it is {next}", member.offset);
                    self.error_at(field.declaration.span, text);
                }
            }
            self.check_offsets(member.layout, packing);
        }
    }

    /// Whether a constant buffer may declare this layout verbatim.
    pub(super) fn fits_constant_buffer(&self, layout: LayoutId) -> bool {
        natural_extent(&self.memory.layouts, layout, self.for_wgpu(), &mut Extents::default()).is_some()
    }
}

/// The size and alignment of a layout under the rules for uniforms, if it keeps them. `exact` asks for WGSL's rules,
/// in which every offset and stride follows from the types.
fn natural_extent(layouts: &Layouts, id: LayoutId, exact: bool, known: &mut Extents) -> Option<(u32, u32)> {
    let extent = layouts[id].extent;
    let repeated = |(size, alignment): (u32, u32), count: u32| {
        let fits = extent.stride.is_multiple_of(16) && (!exact || extent.stride == size.next_multiple_of(alignment));
        fits.then_some((extent.stride.saturating_mul(count), alignment))
    };
    let vector = |scalar: Scalar, length: u8| (scalar.size() * length as u32, vector_alignment(scalar, length as u32));
    match layouts[id].parts {
        Parts::Vector(scalar, length) => Some(vector(scalar, length)),
        Parts::Matrix { scalar, vectors, length, .. } => repeated(vector(scalar, length), vectors as u32),
        Parts::Array(element, length) => repeated(natural_extent(layouts, element, exact, known)?, length.unwrap_or(0)),
        Parts::Whole | Parts::Absent => Some((extent.size, extent.alignment)),
        Parts::Struct(_) if let Some(&extent) = known.get(&id) => Some(extent),
        Parts::Struct(ref members) => {
            let mut members: Vec<_> =
                members.iter().filter(|it| takes_room(layouts, it) && it.bits.is_none_or(|bits| bits.0 == 0)).collect();
            sort::by_key(&mut members, |member| member.offset);
            let (mut end, mut free, mut greatest) = (0u32, 0, 1);
            for member in members {
                let (size, alignment) = natural_extent(layouts, member.layout, exact, known)?;
                let is_aggregate = !matches!(layouts[member.layout].parts, Parts::Vector(..) | Parts::Whole);
                let is_placed = match (is_aggregate, exact) {
                    (true, _) => member.offset.is_multiple_of(alignment.max(16)),
                    (false, false) if size <= 16 => member.offset % 16 + size <= 16,
                    (false, _) => member.offset.is_multiple_of(alignment.min(16)),
                };
                if !is_placed
                    || member.offset < free
                    || exact && member.offset != end.checked_next_multiple_of(alignment)?
                {
                    return None;
                }
                (end, greatest) = (member.offset.checked_add(size)?, greatest.max(alignment));
                free = if is_aggregate { end.checked_next_multiple_of(alignment.max(16))? } else { end };
            }
            let extent = (end > 0 || !exact).then_some((end.checked_next_multiple_of(greatest)?, greatest))?;
            Some(*known.entry(id).or_insert(extent))
        }
    }
}
