//! Spaces and their layouts.

use std::marker::PhantomData;

use crate::checks::{Number, SameSet};
use crate::info::{GroupInfo, SetInfo};
use crate::{Backend, Resources};

/// The type of a descriptor set, such as the generated `Layout0`.
pub trait Layout: 'static {
    /// A type that is the same for sets with the same names, layouts and bindings.
    type Fingerprint;
    /// Its set number.
    type Set: Number;
    /// How many dynamic offsets it has.
    type Offsets;
    /// Its table.
    const INFO: &'static SetInfo;
}

/// What a group was bound for: one [`Layout`], or [`Both`] of two.
pub trait GroupLayout: 'static {
    /// The layout that the stages before the pixel shader see.
    type Front: Layout;
    /// The layout that the pixel shader sees.
    type Pixel: Layout;
    /// How many dynamic offsets it has.
    type Offsets;
    /// Its table.
    const GROUP: GroupInfo;
}

impl<L: Layout> GroupLayout for L {
    type Front = L;
    type Pixel = L;
    type Offsets = L::Offsets;
    const GROUP: GroupInfo = GroupInfo { front: L::INFO, pixel: None };
}

/// The layout of a group for a vertex and a pixel shader whose files each declare their own part of one set.
///
/// Binding the pair `(vertex::Space0 { .. }, pixel::Space0 { .. })` gives such a group.
#[derive(Debug)]
pub struct Both<Front, Pixel>(PhantomData<(Front, Pixel)>);

impl<F: Layout, P: Layout> GroupLayout for Both<F, P> {
    type Front = F;
    type Pixel = P;
    type Offsets = (F::Offsets, P::Offsets);
    const GROUP: GroupInfo = GroupInfo { front: F::INFO, pixel: Some(P::INFO) };
}

/// The resources of one descriptor set, such as the generated `Space0`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a space",
    note = "give a struct such as `Space0` from `include_shader!`, or a vertex and a pixel shader's as a pair"
)]
pub trait Space {
    /// The API that its handles belong to.
    type Backend: Backend;
    /// The layout of a group bound from it.
    type Layout: GroupLayout;

    /// Its fields, in the order of [`SetInfo::bindings`].
    fn fields(&self) -> impl AsRef<[&dyn Resources<Self::Backend>]>;
}

impl<F: Space<Layout: Layout>, P: Space<Layout: Layout, Backend = F::Backend>> Space for (F, P)
where
    <F::Layout as Layout>::Set: SameSet<<P::Layout as Layout>::Set, F::Layout, P::Layout>,
{
    type Backend = F::Backend;
    type Layout = Both<F::Layout, P::Layout>;

    fn fields(&self) -> impl AsRef<[&dyn Resources<Self::Backend>]> {
        [self.0.fields().as_ref(), self.1.fields().as_ref()].concat()
    }
}

/// Names one array of the layout `L`, whose elements are `S`, so that they can be replaced.
#[derive(Debug)]
pub struct Table<L, S> {
    /// Its binding number.
    pub binding: u32,
    marker: PhantomData<fn(L, S)>,
}

impl<L, S> Table<L, S> {
    #[doc(hidden)]
    pub const fn new(binding: u32) -> Self {
        Table { binding, marker: PhantomData }
    }
}
