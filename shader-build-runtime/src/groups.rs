//! The groups that are bound from spaces, and the lists of them that draws and dispatches take.

use std::marker::PhantomData;

use crate::checks::{Layouts, TakesOffsets};
use crate::{Backend, GroupLayout};

/// A bind group or descriptor set with the layout `L`.
pub struct BindGroup<B: Backend, L> {
    raw: B::Group,
    marker: PhantomData<fn() -> L>,
}

impl<B: Backend, L: GroupLayout> BindGroup<B, L> {
    /// A handle for a group that was made with this layout. Nothing is checked.
    pub fn from_raw(raw: B::Group) -> Self {
        BindGroup { raw, marker: PhantomData }
    }

    /// The API's object.
    pub fn raw(&self) -> &B::Group {
        &self.raw
    }

    /// This group with its dynamic offsets, in order of binding number.
    pub fn at<const N: usize>(&self, offsets: [u32; N]) -> GroupRef<'_, B, L, N>
    where
        L::Offsets: TakesOffsets<N, L>,
    {
        const { assert!(N == L::GROUP.offset_count(), "the group has another number of dynamic offsets") };
        GroupRef { raw: Some(&self.raw), offsets, marker: PhantomData }
    }

    /// This group as one that is still bound from an earlier pipeline, so that no command binds it again.
    ///
    /// In Vulkan a set stays bound only between pipelines that share a layout.
    pub fn still_bound(&self) -> GroupRef<'_, B, L, 0> {
        GroupRef { raw: None, offsets: [], marker: PhantomData }
    }
}

impl<B: Backend, L> Clone for BindGroup<B, L> {
    fn clone(&self) -> Self {
        BindGroup { raw: self.raw.clone(), marker: PhantomData }
    }
}

impl<B: Backend, L> std::fmt::Debug for BindGroup<B, L> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raw.fmt(formatter)
    }
}

/// The result of [`BindGroup::at`] or [`BindGroup::still_bound`].
#[derive(Debug)]
pub struct GroupRef<'a, B: Backend, L, const OFFSETS: usize> {
    raw: Option<&'a B::Group>,
    offsets: [u32; OFFSETS],
    marker: PhantomData<fn() -> L>,
}

/// One group that is ready for a draw or dispatch.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a bind group of this back end",
    note = "give a reference to the result of `gpu.bind(..)`"
)]
pub trait Group<B: Backend> {
    /// Its layout.
    type Layout: GroupLayout;

    /// The object and dynamic offsets to bind, unless it is still bound.
    fn to_bind(&self) -> Option<(&B::Group, &[u32])>;
}

impl<B: Backend, L: GroupLayout<Offsets: TakesOffsets<0, L>>> Group<B> for &BindGroup<B, L> {
    type Layout = L;

    #[inline]
    fn to_bind(&self) -> Option<(&B::Group, &[u32])> {
        const { assert!(L::GROUP.offset_count() == 0, "the group needs dynamic offsets: give `group.at([..])`") };
        Some((&self.raw, &[]))
    }
}

impl<B: Backend, L: GroupLayout, const N: usize> Group<B> for GroupRef<'_, B, L, N> {
    type Layout = L;

    #[inline]
    fn to_bind(&self) -> Option<(&B::Group, &[u32])> {
        self.raw.map(|raw| (raw, &self.offsets[..]))
    }
}

/// The groups of a draw or dispatch: one [`Group`], or a tuple of them in any order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of bind groups of this back end",
    note = "give `&group`, a tuple such as `(&frame, &material)`, or `()`"
)]
pub trait Groups<B: Backend> {
    /// Their layouts.
    type Layouts: Layouts;

    /// Calls `bind` with the number, object and dynamic offsets of each group whose bit `mask` has.
    fn each(&self, mask: u64, bind: impl FnMut(u32, &B::Group, &[u32]));
}

#[inline]
fn visit<B: Backend, G: Group<B>>(group: &G, mask: u64, bind: &mut impl FnMut(u32, &B::Group, &[u32])) {
    let set = const { G::Layout::GROUP.set() };
    if let Some((raw, offsets)) = group.to_bind()
        && mask.unbounded_shr(set) & 1 == 1
    {
        bind(set, raw, offsets);
    }
}

macro_rules! single_groups {
    ($([$($generics:tt)*] $group:ty;)*) => {$(
        impl<'a, B: Backend, L: GroupLayout, $($generics)*> Groups<B> for $group where Self: Group<B> {
            type Layouts = (L, ());

            #[inline]
            fn each(&self, mask: u64, mut bind: impl FnMut(u32, &B::Group, &[u32])) {
                visit(self, mask, &mut bind);
            }
        }
    )*};
}
single_groups! {
    [] &'a BindGroup<B, L>;
    [const N: usize] GroupRef<'a, B, L, N>;
}

/// A list of types as nested pairs.
macro_rules! list {
    () => { () };
    ($first:ty $(, $rest:ty)*) => { ($first, $crate::groups::list!($($rest),*)) };
}
pub(crate) use list;

macro_rules! tuples {
    ($(($($group:ident $index:tt),*))*) => {$(
        impl<B: Backend, $($group: Group<B>),*> Groups<B> for ($($group,)*) {
            type Layouts = list!($($group::Layout),*);

            #[inline]
            #[allow(unused, reason = "the empty tuple binds nothing")]
            fn each(&self, mask: u64, mut bind: impl FnMut(u32, &B::Group, &[u32])) {
                $(visit(&self.$index, mask, &mut bind);)*
            }
        }
    )*};
}
tuples! {
    () (G0 0) (G0 0, G1 1) (G0 0, G1 1, G2 2) (G0 0, G1 1, G2 2, G3 3) (G0 0, G1 1, G2 2, G3 3, G4 4)
    (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5) (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6)
    (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6, G7 7) (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6, G7 7, G8 8)
    (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6, G7 7, G8 8, G9 9)
    (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6, G7 7, G8 8, G9 9, G10 10)
    (G0 0, G1 1, G2 2, G3 3, G4 4, G5 5, G6 6, G7 7, G8 8, G9 9, G10 10, G11 11)
}
