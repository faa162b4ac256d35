//! The value that the fields of a space, or of a pair of spaces, give one binding.

use super::{Backend, Resource, Resources};
use crate::info::GroupBinding;
use crate::{Error, Result};

impl GroupBinding {
    /// The value that `fields` give this binding.
    #[inline(always)]
    pub(crate) fn value<'a, B: Backend>(&self, fields: &[&'a dyn Resources<B>]) -> Result<&'a dyn Resources<B>> {
        match self.twin {
            None => Ok(fields[self.field]),
            Some(twin) => self.either(fields[self.field], fields[twin]),
        }
    }

    /// The number of handles in `value`, if they fit `capacity`.
    #[inline(always)]
    pub(crate) fn count<B: Backend>(&self, value: &dyn Resources<B>, capacity: u32) -> Result<usize> {
        let count = value.count();
        if count > capacity as usize { Err(self.overfull(count, capacity)) } else { Ok(count) }
    }

    /// The one of two stages' fields that is not left out. If neither is, they must be the same.
    #[inline(never)]
    fn either<'a, B: Backend>(
        &self,
        first: &'a dyn Resources<B>,
        second: &'a dyn Resources<B>,
    ) -> Result<&'a dyn Resources<B>> {
        let same = |index| is_same(first.resource(index), second.resource(index));
        if is_left_out(first) {
            Ok(second)
        } else if is_left_out(second) || first.count() == second.count() && (0..first.count()).all(same) {
            Ok(first)
        } else {
            Err(self.info.error("both stages declare it on one binding, but were given different resources"))
        }
    }

    #[cold]
    fn overfull(&self, count: usize, capacity: u32) -> Error {
        self.info.error(format!("it was given {count} resources, but its capacity is {capacity}; see `Capacities`"))
    }
}

fn is_left_out<B: Backend>(field: &dyn Resources<B>) -> bool {
    (0..field.count()).all(|index| matches!(field.resource(index), Resource::Placeholder))
}

fn is_same<B: Backend>(first: Resource<'_, B>, second: Resource<'_, B>) -> bool {
    use Resource::*;
    match (first, second) {
        (Uniform(a), Uniform(b)) | (Buffer(a), Buffer(b)) => {
            (&a.buffer, a.offset, a.size) == (&b.buffer, b.offset, b.size)
        }
        (Texture(a), Texture(b)) | (StorageTexture(a), StorageTexture(b)) => a == b,
        (TexelBuffer(a), TexelBuffer(b)) | (StorageTexelBuffer(a), StorageTexelBuffer(b)) => a == b,
        (Sampler(a), Sampler(b)) => a == b,
        (Combined(a, a_sampler), Combined(b, b_sampler)) => (a, a_sampler) == (b, b_sampler),
        (AccelerationStructure(a), AccelerationStructure(b)) => a == b,
        (Placeholder, Placeholder) => true,
        _ => false,
    }
}
