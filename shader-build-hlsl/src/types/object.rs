//! The built-in object types: resources, samplers, patches, streams and queries.

use super::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// The first template argument (`float4` where a texture omits it), or `TypeId::VOID` if the kind takes none.
    pub element: TypeId,
    /// The number of a patch's control points or a ray query's flags; otherwise 0, also for a sample count.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    /// Textures, texel buffers and subpass inputs.
    Image(Image),
    Sampler,
    ComparisonSampler,
    /// Direct3D 9's `sampler2D` and `texture`, state objects and feedback textures: declared freely, never used.
    Inert,
    ConstantBuffer,
    TextureBuffer,
    Structured(Access),
    Append,
    Consume,
    /// A byte-address buffer.
    Raw(Access),
    AccelerationStructure,
    RayQuery,
    InputPatch,
    OutputPatch,
    PointStream,
    LineStream,
    TriangleStream,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    Subpass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: Access,
    /// `vk::SampledTexture2D` and its kin, which carry their sampler.
    pub combined: bool,
}

impl Image {
    /// Components of a direction or position, without the layer: those of a gradient or an offset.
    pub const fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// Components of a coordinate, with the layer.
    pub const fn coordinates(self) -> u8 {
        self.axes() + self.arrayed as u8
    }

    /// Components of the size, with the number of layers.
    pub const fn extents(self) -> u8 {
        self.coordinates() - matches!(self.dimension, Dimension::Cube) as u8
    }

    pub const fn has_mips(self) -> bool {
        matches!(self.access, Access::Read)
            && !self.multisampled
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }
}

impl Access {
    const fn prefix(self) -> &'static str {
        match self {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::RasterizerOrdered => "RasterizerOrdered",
        }
    }
}

impl ObjectKind {
    /// Whether a global of this kind is bound through a descriptor.
    pub const fn is_resource(self) -> bool {
        use ObjectKind::*;
        !matches!(self, Inert | RayQuery | InputPatch | OutputPatch | PointStream | LineStream | TriangleStream)
    }

    pub const fn is_stream(self) -> bool {
        matches!(self, ObjectKind::PointStream | ObjectKind::LineStream | ObjectKind::TriangleStream)
    }

    /// How a shader may use the contents of a resource.
    pub const fn access(self) -> Access {
        match self {
            ObjectKind::Image(Image { access, .. }) | ObjectKind::Structured(access) | ObjectKind::Raw(access) => {
                access
            }
            ObjectKind::Append | ObjectKind::Consume => Access::ReadWrite,
            _ => Access::Read,
        }
    }

    /// The name of the type, without template arguments.
    pub fn name(self) -> String {
        let prefix = self.access().prefix();
        match self {
            ObjectKind::Image(image) => {
                let prefix = if image.combined { "vk::Sampled" } else { prefix };
                let base = match image.dimension {
                    Dimension::D1 => "Texture1D",
                    Dimension::D2 => "Texture2D",
                    Dimension::D3 => "Texture3D",
                    Dimension::Cube if image.combined => "TextureCUBE",
                    Dimension::Cube => "TextureCube",
                    Dimension::Buffer => "Buffer",
                    Dimension::Subpass => "SubpassInput",
                };
                let samples = if image.multisampled { "MS" } else { "" };
                format!("{prefix}{base}{samples}{}", if image.arrayed { "Array" } else { "" })
            }
            ObjectKind::Structured(_) => format!("{prefix}StructuredBuffer"),
            ObjectKind::Raw(_) => format!("{prefix}ByteAddressBuffer"),
            ObjectKind::Sampler => "SamplerState".into(),
            ObjectKind::ComparisonSampler => "SamplerComparisonState".into(),
            ObjectKind::Inert => "effect object".into(),
            ObjectKind::Append => "AppendStructuredBuffer".into(),
            ObjectKind::Consume => "ConsumeStructuredBuffer".into(),
            ObjectKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
            _ => format!("{self:?}"),
        }
    }
}
