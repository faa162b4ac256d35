//! What each system-value semantic means at each point of the pipeline.

use spirv::{BuiltIn, ExecutionMode};

use crate::types::Scalar::{self, Bool, F32, U32};

/// A set of places where a stage reads or writes values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Points(u32);

impl Points {
    pub const fn has(self, other: Points) -> bool {
        self.0 & other.0 != 0
    }
}

macro_rules! points {
    ($($name:ident)|*) => { Points(0 $(| $name.0)*) };
}

pub const VERTEX_IN: Points = Points(1);
pub const VERTEX_OUT: Points = Points(1 << 1);
/// A hull shader's inputs outside its patch.
pub const HULL_IN: Points = Points(1 << 2);
/// The inputs, for each vertex, of a hull, domain or geometry shader.
pub const VERTICES_IN: Points = Points(1 << 3);
pub const HULL_OUT: Points = Points(1 << 4);
pub const PATCH_OUT: Points = Points(1 << 5);
pub const DOMAIN_IN: Points = Points(1 << 6);
pub const DOMAIN_OUT: Points = Points(1 << 7);
pub const GEOMETRY_IN: Points = Points(1 << 8);
pub const GEOMETRY_OUT: Points = Points(1 << 9);
pub const PIXEL_IN: Points = Points(1 << 10);
pub const PIXEL_OUT: Points = Points(1 << 11);
pub const COMPUTE_IN: Points = Points(1 << 12);
/// The inputs of a mesh or an amplification shader.
pub const MESH_IN: Points = Points(1 << 13);
pub const MESH_OUT: Points = Points(1 << 14);
pub const PRIMITIVE_OUT: Points = Points(1 << 15);

const NOWHERE: Points = Points(0);
pub const INPUTS: Points =
    points!(VERTEX_IN | HULL_IN | VERTICES_IN | DOMAIN_IN | GEOMETRY_IN | PIXEL_IN | COMPUTE_IN | MESH_IN);
/// Where the position goes to the rasterizer.
pub const RASTERIZED: Points = points!(VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | MESH_OUT);
pub const PER_PATCH: Points = points!(PATCH_OUT | DOMAIN_IN);
/// Where a variable says how it is interpolated.
pub const INTERPOLATED: Points = points!(RASTERIZED | PIXEL_IN | PRIMITIVE_OUT);
const BETWEEN: Points = points!(VERTICES_IN | HULL_OUT);
const PER_VERTEX: Points = points!(RASTERIZED | BETWEEN);
const BEFORE_VERTICES: Points = points!(VERTEX_IN | PER_PATCH);
const GROUPED: Points = points!(COMPUTE_IN | MESH_IN);
const PER_PRIMITIVE: Points = points!(VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | PRIMITIVE_OUT);
/// Where a semantic of the program's own may stand.
pub const USER: Points = points!(BEFORE_VERTICES | PER_VERTEX | PIXEL_IN | PRIMITIVE_OUT);

/// The type that Vulkan gives a built-in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Vector(Scalar, u32),
    Array(Scalar, u32),
    /// Floats that share one array with the other semantics of the same name.
    Distances,
}

pub struct Meaning {
    /// In capitals; for `vk::builtin`, as written.
    pub name: &'static str,
    pub at: Points,
    /// `None` where the value is an ordinary variable with a location.
    pub built_in: Option<(BuiltIn, Kind)>,
    pub modes: &'static [ExecutionMode],
}

const fn built_in(name: &'static str, at: Points, built_in: BuiltIn, kind: Kind) -> Meaning {
    Meaning { name, at, built_in: Some((built_in, kind)), modes: &[] }
}

const fn ordinary(name: &'static str, at: Points) -> Meaning {
    Meaning { name, at, built_in: None, modes: &[] }
}

const fn depth(name: &'static str, modes: &'static [ExecutionMode]) -> Meaning {
    Meaning { modes, ..built_in(name, PIXEL_OUT, BuiltIn::FragDepth, FLOAT) }
}

const UINT: Kind = Kind::Vector(U32, 1);
const UINT3: Kind = Kind::Vector(U32, 3);
const FLOAT: Kind = Kind::Vector(F32, 1);
const BOOL: Kind = Kind::Vector(Bool, 1);

pub const TARGET: &str = "SV_TARGET";

#[rustfmt::skip]
pub const SYSTEM_VALUES: &[Meaning] = &[
    built_in("SV_POSITION", PER_VERTEX, BuiltIn::Position, Kind::Vector(F32, 4)),
    built_in("SV_POSITION", PIXEL_IN, BuiltIn::FragCoord, Kind::Vector(F32, 4)),
    ordinary("SV_POSITION", BEFORE_VERTICES),
    ordinary(TARGET, PIXEL_OUT),
    built_in("SV_DISPATCHTHREADID", GROUPED, BuiltIn::GlobalInvocationId, UINT3),
    built_in("SV_GROUPID", GROUPED, BuiltIn::WorkgroupId, UINT3),
    built_in("SV_GROUPTHREADID", GROUPED, BuiltIn::LocalInvocationId, UINT3),
    built_in("SV_GROUPINDEX", GROUPED, BuiltIn::LocalInvocationIndex, UINT),
    built_in("SV_VERTEXID", VERTEX_IN, BuiltIn::VertexIndex, UINT),
    built_in("SV_INSTANCEID", VERTEX_IN, BuiltIn::InstanceIndex, UINT),
    ordinary("SV_INSTANCEID", points!(PER_VERTEX | PIXEL_IN)),
    built_in("SV_STARTVERTEXLOCATION", VERTEX_IN, BuiltIn::BaseVertex, UINT),
    built_in("SV_STARTINSTANCELOCATION", VERTEX_IN, BuiltIn::BaseInstance, UINT),
    built_in("SV_CLIPDISTANCE", points!(PER_VERTEX | PIXEL_IN), BuiltIn::ClipDistance, Kind::Distances),
    ordinary("SV_CLIPDISTANCE", BEFORE_VERTICES),
    built_in("SV_CULLDISTANCE", points!(PER_VERTEX | PIXEL_IN), BuiltIn::CullDistance, Kind::Distances),
    ordinary("SV_CULLDISTANCE", BEFORE_VERTICES),
    built_in("SV_RENDERTARGETARRAYINDEX", points!(PER_PRIMITIVE | PIXEL_IN), BuiltIn::Layer, UINT),
    ordinary("SV_RENDERTARGETARRAYINDEX", points!(BEFORE_VERTICES | BETWEEN)),
    built_in("SV_VIEWPORTARRAYINDEX", points!(PER_PRIMITIVE | PIXEL_IN), BuiltIn::ViewportIndex, UINT),
    ordinary("SV_VIEWPORTARRAYINDEX", points!(BEFORE_VERTICES | BETWEEN)),
    built_in("SV_PRIMITIVEID", points!(HULL_IN | DOMAIN_IN | GEOMETRY_IN | GEOMETRY_OUT | PIXEL_IN | PRIMITIVE_OUT), BuiltIn::PrimitiveId, UINT),
    built_in("SV_VIEWID", points!(VERTEX_IN | HULL_IN | DOMAIN_IN | GEOMETRY_IN | PIXEL_IN | MESH_IN), BuiltIn::ViewIndex, UINT),
    built_in("SV_OUTPUTCONTROLPOINTID", HULL_IN, BuiltIn::InvocationId, UINT),
    built_in("SV_GSINSTANCEID", GEOMETRY_IN, BuiltIn::InvocationId, UINT),
    built_in("SV_DOMAINLOCATION", DOMAIN_IN, BuiltIn::TessCoord, Kind::Vector(F32, 3)),
    built_in("SV_TESSFACTOR", PER_PATCH, BuiltIn::TessLevelOuter, Kind::Array(F32, 4)),
    built_in("SV_INSIDETESSFACTOR", PER_PATCH, BuiltIn::TessLevelInner, Kind::Array(F32, 2)),
    built_in("SV_ISFRONTFACE", PIXEL_IN, BuiltIn::FrontFacing, BOOL),
    ordinary("SV_ISFRONTFACE", GEOMETRY_OUT),
    built_in("SV_SAMPLEINDEX", PIXEL_IN, BuiltIn::SampleId, UINT),
    built_in("SV_COVERAGE", points!(PIXEL_IN | PIXEL_OUT), BuiltIn::SampleMask, Kind::Array(U32, 1)),
    built_in("SV_INNERCOVERAGE", PIXEL_IN, BuiltIn::FullyCoveredEXT, BOOL),
    built_in("SV_BARYCENTRICS", PIXEL_IN, BuiltIn::BaryCoordKHR, Kind::Vector(F32, 3)),
    built_in("SV_SHADINGRATE", PIXEL_IN, BuiltIn::ShadingRateKHR, UINT),
    built_in("SV_SHADINGRATE", points!(VERTEX_OUT | GEOMETRY_OUT | PRIMITIVE_OUT), BuiltIn::PrimitiveShadingRateKHR, UINT),
    built_in("SV_CULLPRIMITIVE", PRIMITIVE_OUT, BuiltIn::CullPrimitiveEXT, BOOL),
    depth("SV_DEPTH", &[ExecutionMode::DepthReplacing]),
    depth("SV_DEPTHGREATEREQUAL", &[ExecutionMode::DepthReplacing, ExecutionMode::DepthGreater]),
    depth("SV_DEPTHLESSEQUAL", &[ExecutionMode::DepthReplacing, ExecutionMode::DepthLess]),
    Meaning { modes: &[ExecutionMode::StencilRefReplacingEXT], ..built_in("SV_STENCILREF", PIXEL_OUT, BuiltIn::FragStencilRefEXT, UINT) },
];

/// What `[[vk::builtin("...")]]` may name.
pub const NAMED_BUILT_INS: &[Meaning] = &[
    built_in("PointSize", PER_VERTEX, BuiltIn::PointSize, FLOAT),
    built_in("HelperInvocation", PIXEL_IN, BuiltIn::HelperInvocation, BOOL),
    built_in("BaseVertex", VERTEX_IN, BuiltIn::BaseVertex, UINT),
    built_in("BaseInstance", VERTEX_IN, BuiltIn::BaseInstance, UINT),
    built_in("DrawIndex", points!(VERTEX_IN | MESH_IN), BuiltIn::DrawIndex, UINT),
    built_in("DeviceIndex", INPUTS, BuiltIn::DeviceIndex, UINT),
    built_in("ViewportMaskNV", NOWHERE, BuiltIn::ViewportMaskNV, Kind::Array(U32, 1)),
];
