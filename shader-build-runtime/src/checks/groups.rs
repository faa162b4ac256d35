//! Checks that a draw or dispatch has the groups that its pipeline needs, and no foreign one.
//!
//! Lists of layouts are nested pairs. Set numbers are types, so that a list can be searched by number.

use std::marker::PhantomData;

use super::Length;
use crate::{Both, GroupLayout, Layout, Shader};

/// A set number: [`Zero`], or the [`Next`] after another.
pub trait Number: 'static {
    /// The number before it, or zero.
    type Previous: Number;
    /// `Yes` if it is zero, else `No`.
    type IfZero<Yes, No>;
    /// `Yes` if it is `Other`, else `No`.
    type IfEqual<Other: Number, Yes, No>;
}

/// The number 0.
#[derive(Debug)]
pub enum Zero {}

/// One more than `N`.
#[derive(Debug)]
pub struct Next<N>(PhantomData<N>);

impl Number for Zero {
    type Previous = Zero;
    type IfZero<Yes, No> = Yes;
    type IfEqual<Other: Number, Yes, No> = Other::IfZero<Yes, No>;
}

impl<N: Number> Number for Next<N> {
    type Previous = N;
    type IfZero<Yes, No> = No;
    type IfEqual<Other: Number, Yes, No> = Other::IfZero<No, N::IfEqual<Other::Previous, Yes, No>>;
}

/// A search found the layout `L`.
#[derive(Debug)]
pub struct Found<L>(PhantomData<L>);

/// A search found no layout.
#[derive(Debug)]
pub enum Nothing {}

/// A list of layouts.
pub trait Layouts {
    /// The first with the number `N`, as the stages before the pixel shader see it.
    type Front<N: Number>;
    /// The first with the number `N`, as the pixel shader sees it.
    type Pixel<N: Number>;
    /// This list, then `More`.
    type Then<More: Layouts>: Layouts;
    /// The tables of its layouts.
    const LIST: Option<&'static LayoutList>;
}

/// The tables of a list of layouts, as a linked list, which constants can build.
#[derive(Debug)]
pub struct LayoutList(pub crate::info::GroupInfo, pub Option<&'static LayoutList>);

impl Layouts for () {
    type Front<N: Number> = Nothing;
    type Pixel<N: Number> = Nothing;
    type Then<More: Layouts> = More;
    const LIST: Option<&'static LayoutList> = None;
}

impl<L: GroupLayout, Rest: Layouts> Layouts for (L, Rest) {
    type Front<N: Number> = <<L::Front as Layout>::Set as Number>::IfEqual<N, Found<L::Front>, Rest::Front<N>>;
    type Pixel<N: Number> = <<L::Pixel as Layout>::Set as Number>::IfEqual<N, Found<L::Pixel>, Rest::Pixel<N>>;
    type Then<More: Layouts> = (L, Rest::Then<More>);
    const LIST: Option<&'static LayoutList> = Some(&LayoutList(L::GROUP, Rest::LIST));
}

/// This list of groups is right for a pipeline of `Front` and `Pixel`.
pub trait Fits<Front, Pixel> {}

impl<Given: Layouts + Belong<F, P>, F: Shader, P: Shader> Fits<F, P> for Given
where
    F::Used: FrontSuppliedBy<Given>,
    P::Used: PixelSuppliedBy<Given>,
{
}

macro_rules! supplied_by {
    ($name:ident $side:ident $doc:literal) => {
        #[doc = $doc]
        pub trait $name<Given> {}

        impl<Given> $name<Given> for () {}

        impl<Given: Layouts, L: Layout, Rest: $name<Given>> $name<Given> for (L, Rest) where
            Given::$side<L::Set>: Supplies<L>
        {
        }
    };
}
supplied_by!(FrontSuppliedBy Front "`Given` has a group for each of these layouts of the stages before the pixel shader.");
supplied_by!(PixelSuppliedBy Pixel "`Given` has a group for each of these layouts of the pixel shader.");

/// The result of searching the given groups is one for `Needed`.
#[diagnostic::on_unimplemented(
    message = "the pipeline needs a bind group of `{Needed}`, and none was given",
    label = "a bind group is missing"
)]
pub trait Supplies<Needed> {}

impl<Given: Layout, Needed: Layout> Supplies<Needed> for Found<Given> where
    Given::Fingerprint: SameSpace<Needed::Fingerprint, Given, Needed>
{
}

/// A group of `Given` can stand for one of `Needed`.
#[diagnostic::on_unimplemented(
    message = "the bind group was made for `{Given}`, but the pipeline's shader declares `{Needed}`",
    label = "a bind group of another space",
    note = "to share a group between files, give their header explicit registers in a space of its own",
    note = "if the vertex and the pixel shader each declare a part of the space, bind both parts as a pair"
)]
pub trait SameSpace<Fingerprint, Given, Needed> {}

impl<F, Given, Needed> SameSpace<F, Given, Needed> for F {}

/// The files of `Front` or `Pixel` declare each of these layouts.
pub trait Belong<Front, Pixel> {}

impl<F, P> Belong<F, P> for () {}

impl<F, P, L: Belongs<F, P>, Rest: Belong<F, P>> Belong<F, P> for (L, Rest) {}

/// The files of `Front` or `Pixel` declare this layout.
pub trait Belongs<Front, Pixel> {}

/// Every layout that a pipeline knows, those that it uses first.
pub(crate) type Known<F, P> = <<<F as Shader>::Used as Layouts>::Then<<P as Shader>::Used> as Layouts>::Then<
    <<P as Shader>::Declared as Layouts>::Then<<F as Shader>::Declared>,
>;

impl<L: Layout, F: Shader, P: Shader> Belongs<F, P> for L where <Known<F, P> as Layouts>::Front<L::Set>: Declares<L> {}

impl<A: Layout, B: Layout, F: Shader, P: Shader> Belongs<F, P> for Both<A, B>
where
    <F::Used as Layouts>::Front<A::Set>: UsesPart<A>,
    <P::Used as Layouts>::Front<B::Set>: UsesPart<B>,
{
}

/// The result of searching a pipeline's layouts is `Given`.
#[diagnostic::on_unimplemented(
    message = "a bind group of `{Given}` was given, but the pipeline's shaders declare no such space",
    label = "a foreign bind group"
)]
pub trait Declares<Given> {}

impl<Given: Layout, Declared: Layout> Declares<Given> for Found<Declared> where Found<Given>: Supplies<Declared> {}

/// The result of searching the layouts that one stage uses is `Given`.
#[diagnostic::on_unimplemented(
    message = "the bind group is a pair, but its stage does not use `{Given}`",
    note = "bind the other space alone"
)]
pub trait UsesPart<Given> {}

impl<Given: Layout, Used: Layout> UsesPart<Given> for Found<Used> where Found<Given>: Supplies<Used> {}

/// Two layouts have one set number.
#[diagnostic::on_unimplemented(
    message = "`{First}` and `{Second}` are different sets, so they cannot form one bind group",
    note = "bind each of them alone"
)]
pub trait SameSet<Set, First, Second> {}

impl<N, First, Second> SameSet<N, First, Second> for N {}

/// The layout `L` has `GIVEN` dynamic offsets.
#[diagnostic::on_unimplemented(
    message = "a bind group of `{L}` was given {GIVEN} dynamic offsets, which is not the number that it has",
    note = "`group.at([..])` takes one offset for each buffer that a pragma makes dynamic"
)]
pub trait TakesOffsets<const GIVEN: usize, L> {}

#[diagnostic::do_not_recommend]
impl<const N: usize, L> TakesOffsets<N, L> for Length<N> {}

/// The number for a pair is not a sum, because its parts may share a buffer. A constant checks it later.
#[diagnostic::do_not_recommend]
impl<const N: usize, L, A, B> TakesOffsets<N, L> for (A, B) {}
