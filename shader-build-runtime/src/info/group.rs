//! The bindings of a group, and the groups of a pipeline.

use std::collections::BTreeMap;

use super::{BindingInfo, EntryInfo, SetInfo, Stage, Usage};
use crate::{Error, Result};

/// What one group holds: a set, or the two that a pixel shader and the stages before it declare under one number.
#[derive(Clone, Copy, Debug)]
pub struct GroupInfo {
    /// The set of the stages before the pixel shader, or of all stages.
    pub front: &'static SetInfo,
    /// The pixel shader's set, if it is another.
    pub pixel: Option<&'static SetInfo>,
}

/// A binding of a group.
#[derive(Clone, Copy, Debug)]
pub struct GroupBinding {
    /// The binding, with its use by both sets.
    pub info: BindingInfo,
    /// The field that supplies it, counting the front set's and then the pixel set's.
    pub field: usize,
    /// The pixel set's field for it, if both sets declare it.
    pub twin: Option<usize>,
}

/// Whether a stage before the pixel shader uses `binding`.
pub(crate) const fn used_in_front(binding: &BindingInfo) -> bool {
    binding.usage.has(Usage(Usage::USED.0 & !Usage::by(Stage::Pixel).0))
}

/// The place of a binding number in a set, whose bindings are sorted.
const fn position_of(set: &SetInfo, binding: u32) -> Option<usize> {
    let (mut low, mut high) = (0, set.bindings.len());
    while low < high {
        let middle = usize::midpoint(low, high);
        match set.bindings[middle].binding {
            found if found == binding => return Some(middle),
            found if found < binding => low = middle + 1,
            _ => high = middle,
        }
    }
    None
}

impl GroupInfo {
    /// The group's number.
    pub const fn set(&self) -> u32 {
        self.front.set
    }

    /// A key under which equal groups meet.
    pub const fn key(&self) -> (u64, u64) {
        (self.front.use_fingerprint, if let Some(pixel) = self.pixel { pixel.use_fingerprint } else { 0 })
    }

    const fn field_count(&self) -> usize {
        self.front.bindings.len() + if let Some(pixel) = self.pixel { pixel.bindings.len() } else { 0 }
    }

    /// The binding that a field supplies. Of two on one number, the front set's stays if it is used or is the same.
    const fn binding_of(&self, field: usize) -> Option<GroupBinding> {
        let front = self.front.bindings;
        let Some(pixel) = self.pixel else { return Some(GroupBinding { info: front[field], field, twin: None }) };
        let in_front = field < front.len();
        let mut info = if in_front { front[field] } else { pixel.bindings[field - front.len()] };
        let (Some(first), Some(second)) = (position_of(self.front, info.binding), position_of(pixel, info.binding))
        else {
            return Some(GroupBinding { info, field, twin: None });
        };
        let same = front[first].fingerprint == pixel.bindings[second].fingerprint;
        if in_front != (same || used_in_front(&front[first])) {
            return None;
        }
        if same {
            info.usage.0 |= pixel.bindings[second].usage.0;
        }
        Some(GroupBinding { info, field, twin: if same { Some(front.len() + second) } else { None } })
    }

    /// Its bindings, in order of number.
    pub fn bindings(&self) -> Vec<GroupBinding> {
        let mut bindings = Vec::with_capacity(self.field_count());
        bindings.extend((0..self.field_count()).filter_map(|field| self.binding_of(field)));
        if self.pixel.is_some() {
            bindings.sort_by_key(|binding| binding.info.binding);
        }
        bindings
    }

    /// How many dynamic offsets it is bound with.
    pub const fn offset_count(&self) -> usize {
        let (mut field, mut count) = (0, 0);
        while field < self.field_count() {
            if let Some(binding) = self.binding_of(field)
                && binding.info.is_dynamic()
            {
                count += if let super::Count::Fixed(length) = binding.info.count { length as usize } else { 1 };
            }
            field += 1;
        }
        count
    }
}

/// What the layout of a pipeline holds.
#[derive(Clone, Debug, Default)]
pub struct PipelineInfo {
    /// The groups that its stages use, by number.
    pub groups: BTreeMap<u32, GroupInfo>,
    /// The bytes of push constants.
    pub push_size: u32,
}

impl PipelineInfo {
    /// The layout of a pipeline with these stages, of which a pixel shader is the last.
    pub fn of(stages: &[&'static EntryInfo]) -> Result<PipelineInfo> {
        let mut layout = PipelineInfo::default();
        for stage in stages {
            layout.push_size = layout.push_size.max(stage.push_constants.map_or(0, |push| push.size));
            for &set in stage.sets {
                let group = layout.groups.entry(set.set).or_insert(GroupInfo { front: set, pixel: None });
                if group.front.fingerprint == set.fingerprint {
                    continue;
                } else if stage.stage != Stage::Pixel {
                    return Err(pipeline_error(stages, format!("its stages declare set {} differently", set.set)));
                }
                group.pixel = Some(set);
            }
        }
        Ok(layout)
    }

    /// A bit for each of its groups.
    pub fn group_mask(&self) -> u64 {
        self.groups.keys().fold(0, |mask, &set| mask | 1_u64.unbounded_shl(set))
    }

    /// One more than its highest group number.
    pub fn group_count(&self) -> u32 {
        self.groups.last_key_value().map_or(0, |(set, _)| set.saturating_add(1))
    }
}

pub(crate) fn describe(stages: &[&EntryInfo]) -> String {
    stages.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
}

pub(crate) fn pipeline_error(stages: &[&EntryInfo], problem: impl ToString) -> Error {
    Error::Pipeline { shader: describe(stages), problem: problem.to_string() }
}
