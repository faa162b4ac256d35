//! Entry points, as types and as values.

use std::marker::PhantomData;

use crate::checks::{Layouts, Length, NoPush, Push, StageList, Writes, stage};
use crate::info::{EntryInfo, pipeline_error};
use crate::{Module, Result};

/// The two spellings of each module.
pub mod flavor {
    /// The SPIR-V for Vulkan drivers.
    #[derive(Debug)]
    pub enum Vulkan {}

    /// The SPIR-V that naga reads correctly.
    #[derive(Debug)]
    pub enum Wgpu {}
}

/// The type of an entry point, such as the generated `VsMain`.
pub trait Shader: 'static {
    /// Its stage, from [`stage`].
    type Stage;
    /// The layouts of the sets that it uses.
    type Used: Layouts;
    /// The layouts of all the sets in its file.
    type Declared: Layouts;
    /// Its push constants.
    type Push: Push;
    /// The element types of its vertex buffers.
    type Vertices;
    /// The number of its colour targets.
    type Targets;
    /// A type that stands for its file.
    type File;
    /// Its table.
    const INFO: &'static EntryInfo;
    /// The tables of all the stages that it stands for.
    #[doc(hidden)]
    const STAGES: &'static StageList = &StageList(Self::INFO, None);
}

/// An entry point that has modules in the flavour `F`. A program links only the flavours that it asks for.
pub trait Compiled<F>: Shader {
    /// Its modules.
    fn modules() -> Modules;

    /// The little-endian words of a permutation, unless it is excluded.
    fn bytes(permutation: u32) -> Option<&'static [u8]> {
        Self::modules().get(permutation)
    }
}

/// The modules of an entry point's permutations, in one flavour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modules {
    /// The number of each permutation, in order, and where its module starts and ends in `code`.
    pub places: &'static [(u32, usize, usize)],
    /// The distinct modules, one after another.
    pub code: &'static [u8],
}

impl Modules {
    fn get(self, permutation: u32) -> Option<&'static [u8]> {
        let (_, start, end) = self.places[self.places.binary_search_by_key(&permutation, |place| place.0).ok()?];
        self.code.get(start..end)
    }
}

/// A choice of defines for the shaders of `File`: the generated `Permutation`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the `Permutation` of this shader's file")]
pub trait Permutation<File> {
    /// Its number.
    fn number(&self) -> u32;
}

/// Values for the specialization constants of `File`: the generated `Specialization`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the `Specialization` of this shader's file")]
pub trait Specialization<File> {
    /// The id and bits of each constant, a signed one extended to 64 bits.
    fn values(&self) -> Vec<(u32, u64)>;
}

/// An entry point with the choices that a pipeline needs of it. Generated constants such as `VS_MAIN` are these.
pub struct Entry<E> {
    choices: Choices,
    marker: PhantomData<fn() -> E>,
}

/// What an [`Entry`] holds. It has no type parameter, so a program compiles its code once and not for every shader.
#[derive(Clone)]
struct Choices {
    permutation: u32,
    constants: Vec<(u32, u64)>,
    words: Option<Vec<u32>>,
}

impl Choices {
    const DEFAULT: Choices = Choices { permutation: 0, constants: Vec::new(), words: None };

    /// The module of the entry point that has this table and these built modules.
    fn module(&self, info: &'static EntryInfo, built: Modules) -> Result<Module> {
        let built = || Some(crate::spirv::words(built.get(self.permutation)?).collect());
        let words = self.words.clone().or_else(built).ok_or_else(|| {
            pipeline_error(&[info], format!("permutation {} is excluded, or lacks this entry point", self.permutation))
        })?;
        let mut module = Module { info, words };
        module.specialize(&self.constants);
        Ok(module)
    }
}

impl<E: Shader> Entry<E> {
    /// The first permutation, with its constants at their defaults.
    pub const DEFAULT: Self = Entry { choices: Choices::DEFAULT, marker: PhantomData };

    /// Its table.
    pub const fn info(&self) -> &'static EntryInfo {
        E::INFO
    }

    /// Chooses a permutation.
    #[must_use]
    pub fn permutation(mut self, key: impl Permutation<E::File>) -> Self {
        self.choices.permutation = key.number();
        self
    }

    /// The number of the chosen permutation.
    pub fn permutation_number(&self) -> u32 {
        self.choices.permutation
    }

    /// Sets the specialization constants.
    #[must_use]
    pub fn specialize(mut self, constants: impl Specialization<E::File>) -> Self {
        self.choices.constants = constants.values();
        self
    }

    /// Replaces its code, as hot reload does. The words must have the flavour of the back end that gets them, and
    /// come from a file with the same [`interface`](EntryInfo::interface).
    #[must_use]
    pub fn with_words(mut self, words: Vec<u32>) -> Self {
        self.choices.words = Some(words);
        self
    }

    /// Its SPIR-V in the flavour `F`, with the chosen constants as their defaults.
    ///
    /// # Errors
    /// If the chosen permutation is excluded.
    pub fn module<F>(&self) -> Result<Module>
    where
        E: Compiled<F>,
    {
        self.choices.module(E::INFO, E::modules())
    }

    /// The same for a builder. Taking the entry apart spares a program the code that drops each type of entry.
    #[cfg(any(feature = "ash", feature = "wgpu"))]
    pub(crate) fn into_module<F>(self) -> Result<Module>
    where
        E: Compiled<F>,
    {
        let Entry { choices, .. } = self;
        choices.module(E::INFO, E::modules())
    }
}

impl<E> Clone for Entry<E> {
    fn clone(&self) -> Self {
        Entry { choices: self.choices.clone(), marker: PhantomData }
    }
}

impl<E: Shader> std::fmt::Debug for Entry<E> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}, permutation {}", E::INFO, self.choices.permutation)
    }
}

/// The pixel shader of a pipeline that has none.
#[derive(Debug)]
pub enum NoPixel {}

impl Shader for NoPixel {
    type Stage = stage::PixelShader;
    type Used = ();
    type Declared = ();
    type Push = NoPush;
    type Vertices = ();
    type Targets = Length<0>;
    type File = ();
    const INFO: &'static EntryInfo = &EntryInfo::EMPTY;
}

/// Some stages of one pipeline and the next, as one: it reads what `First` reads and writes what `Second` writes.
#[derive(Debug)]
pub struct Then<First, Second>(PhantomData<(First, Second)>);

impl<A: Shader, B: Shader> Shader for Then<A, B> {
    type Stage = B::Stage;
    type Used = <A::Used as Layouts>::Then<B::Used>;
    type Declared = <A::Declared as Layouts>::Then<B::Declared>;
    type Push = <A::Push as Push>::Or<B::Push>;
    type Vertices = A::Vertices;
    type Targets = B::Targets;
    type File = ();
    const INFO: &'static EntryInfo = A::INFO;
    const STAGES: &'static StageList = &StageList(B::INFO, Some(A::STAGES));
}

impl<const ID: u64, Input, A, B: Writes<ID, Input>> Writes<ID, Input> for Then<A, B> {}
