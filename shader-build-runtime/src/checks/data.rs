//! Checks of buffers, vertices and push constants.

use std::marker::PhantomData;

use super::Length;
use crate::{Data, ReadOnly, ReadWrite, Shader};

/// A buffer of `Given` can stand for one of `Declared`.
#[diagnostic::on_unimplemented(
    message = "the buffer holds `{Given}`, but the shader declares `{Declared}`",
    label = "a buffer of another type",
    note = "structs from different files match if their names, fields and layouts do"
)]
pub trait SameData<Fingerprint, Given, Declared> {}

impl<F, Given, Declared> SameData<F, Given, Declared> for F {}

/// A buffer with this access can be bound where `Needed` is declared.
#[diagnostic::on_unimplemented(
    message = "the shader needs a `{Needed}` buffer, but this one is `{Self}`",
    label = "a buffer with too little access",
    note = "`gpu.storage_mut(..)` makes a buffer that shaders may write, and `gpu.storage(..)` one that they may read"
)]
pub trait Grants<Needed> {}

#[diagnostic::do_not_recommend]
impl Grants<ReadOnly> for ReadOnly {}
#[diagnostic::do_not_recommend]
impl Grants<ReadOnly> for ReadWrite {}
#[diagnostic::do_not_recommend]
impl Grants<ReadWrite> for ReadWrite {}

/// An array has the length that the shader declares.
#[diagnostic::on_unimplemented(
    message = "the shader declares an array of {DECLARED} resources, but was given {GIVEN}",
    label = "an array of another length"
)]
pub trait SameLength<const GIVEN: usize, const DECLARED: usize> {}

#[diagnostic::do_not_recommend]
impl<const N: usize> SameLength<N, N> for Length<N> {}

/// This list of element types is the list `Declared` that a vertex shader reads.
#[diagnostic::on_unimplemented(
    message = "the draw has more or fewer vertex buffers than the vertex shader reads",
    label = "another number of vertex buffers",
    note = "give one buffer for each struct that the vertex shader takes, or a number of vertices if it takes none"
)]
pub trait SameVertices<Declared> {}

#[diagnostic::do_not_recommend]
impl SameVertices<()> for () {}

impl<T: Data, U: Data, Given: SameVertices<Declared>, Declared> SameVertices<(U, Declared)> for (T, Given) where
    T::Fingerprint: SameVertex<U::Fingerprint, T, U>
{
}

/// A vertex buffer of `Given` can stand for one of `Declared`.
#[diagnostic::on_unimplemented(
    message = "the vertex buffer holds `{Given}`, but the vertex shader reads `{Declared}`",
    label = "vertices of another type"
)]
pub trait SameVertex<Fingerprint, Given, Declared> {}

impl<F, Given, Declared> SameVertex<F, Given, Declared> for F {}

/// What a shader does about push constants.
pub trait Push {
    /// The one of `Self` and `Other` that asks more.
    type Or<Other: Push>: Push;
    /// `Self` if it must be pushed, else `Else`.
    type IfUsed<Else: Push>: Push;
}

/// The push constants of a pipeline of `Front` and `Pixel`.
pub type PushOf<Front, Pixel> = <<Front as Shader>::Push as Push>::Or<<Pixel as Shader>::Push>;

/// A shader's file has no push constants.
#[derive(Debug)]
pub enum NoPush {}

/// A shader uses push constants of the type `T`.
#[derive(Debug)]
pub struct Uses<T>(PhantomData<T>);

/// A shader's file declares push constants of the type `T`, which the shader does not use.
#[derive(Debug)]
pub struct Ignores<T>(PhantomData<T>);

impl Push for NoPush {
    type Or<Other: Push> = Other;
    type IfUsed<Else: Push> = Else;
}

impl<T> Push for Uses<T> {
    type Or<Other: Push> = Self;
    type IfUsed<Else: Push> = Self;
}

impl<T> Push for Ignores<T> {
    type Or<Other: Push> = Other::IfUsed<Self>;
    type IfUsed<Else: Push> = Else;
}

/// A pipeline takes push constants of the type `Given`.
#[diagnostic::on_unimplemented(message = "this pipeline has no push constants, but was given `{Given}`")]
pub trait TakesPush<Given> {
    /// Whether a shader reads them.
    const USED: bool;
}

impl<T: Data, Given: Data<Fingerprint: SamePush<T::Fingerprint, Given, T>>> TakesPush<Given> for Uses<T> {
    const USED: bool = true;
}

impl<T: Data, Given: Data<Fingerprint: SamePush<T::Fingerprint, Given, T>>> TakesPush<Given> for Ignores<T> {
    const USED: bool = false;
}

/// Push constants of `Given` can stand for those of `Declared`.
#[diagnostic::on_unimplemented(
    message = "the shader's push constants are `{Declared}`, but it was given `{Given}`",
    label = "push constants of another type"
)]
pub trait SamePush<Fingerprint, Given, Declared> {}

impl<F, Given, Declared> SamePush<F, Given, Declared> for F {}

/// No push constants are still to be given.
#[diagnostic::on_unimplemented(
    message = "the shader's push constants were not given",
    label = "call `.push(&value)` before this"
)]
pub trait Pushed {}

#[diagnostic::do_not_recommend]
impl Pushed for NoPush {}
#[diagnostic::do_not_recommend]
impl<T> Pushed for Ignores<T> {}
