//! Checks of the stages of a pipeline.

use super::Length;
use crate::info::EntryInfo;

/// The stages, as types.
pub mod stage {
    macro_rules! stages {
        ($($stage:ident)*) => {$(
            /// The stage of this name.
            #[derive(Debug)]
            pub enum $stage {}
        )*};
    }
    stages!(VertexShader HullShader DomainShader GeometryShader PixelShader ComputeShader AmplificationShader MeshShader);
    stages!(RayGenerationShader IntersectionShader AnyHitShader ClosestHitShader MissShader CallableShader);
}

/// The tables of some stages of a pipeline, the last first, as a linked list, which constants can build.
#[derive(Debug)]
pub struct StageList(pub &'static EntryInfo, pub Option<&'static StageList>);

/// This stage, which is that of the entry point `E`, is `Needed`.
#[diagnostic::on_unimplemented(
    message = "a `{Needed}` is needed here, but `{E}` is a `{Self}`",
    label = "an entry point of another stage"
)]
pub trait IsStage<Needed, E> {}

impl<S, E> IsStage<S, E> for S {}

/// A geometry shader can follow this stage.
#[diagnostic::on_unimplemented(message = "a geometry shader follows a vertex or domain shader, not a `{Self}`")]
pub trait PrecedesGeometry {}

impl PrecedesGeometry for stage::VertexShader {}
impl PrecedesGeometry for stage::DomainShader {}

/// This entry point writes the semantic and type whose fingerprint is `ID`. `Input` spells them for the message.
#[diagnostic::on_unimplemented(
    message = "the next stage reads `{Input}`, which `{Self}` does not write",
    label = "this shader's inputs do not fit the stage before it",
    note = "stages are linked by semantic, and both sides must give it the same type"
)]
pub trait Writes<const ID: u64, Input> {}

/// `Previous` writes everything that this entry point reads.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot follow `{Previous}` in a pipeline")]
pub trait Follows<Previous> {}

/// The pixel shader `E` writes `GIVEN` colour targets.
#[diagnostic::on_unimplemented(
    message = "{GIVEN} colour targets were given, which is not the number that `{E}` writes",
    label = "another number of targets",
    note = "the number that it writes is the one in `{Self}`"
)]
pub trait TakesTargets<const GIVEN: usize, E> {}

#[diagnostic::do_not_recommend]
impl<const N: usize, E> TakesTargets<N, E> for Length<N> {}
