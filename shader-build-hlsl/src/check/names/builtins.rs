//! The names that need no declaration. Each is made when it is first looked up, so a job pays only for those it uses.

use super::{Entity, ScopeId};
use crate::check::Checker;
use crate::check::declarations::plain_declaration;
use crate::hir::Heap;
use crate::intrinsics::{self, Row};
use crate::source::{Span, Symbol};
use crate::syntax::split_numeric_name;
use crate::types::{Access, Dimension, Field, Image, Object, ObjectKind, Scalar, Type, TypeId};

/// A built-in type that takes template arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BuiltinTemplate {
    Vector,
    Matrix,
    Object(ObjectKind),
    /// A feedback texture, which SPIR-V lacks.
    Inert,
    BufferPointer,
    SpirvType {
        opaque: bool,
    },
    IntegralConstant,
    Literal,
    ResultId,
    DeclaredSpirvType,
}

/// A function that is an operator in the typed tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Select,
    And,
    Or,
    PointerCast { reinterprets: bool },
}

const CONSTANTS: [(&str, u32); 38] = [
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 254),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 255),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("UAV_MEMORY", 1),
    ("GROUP_SHARED_MEMORY", 2),
    ("NODE_INPUT_MEMORY", 4),
    ("NODE_OUTPUT_MEMORY", 8),
    ("ALL_MEMORY", 15),
    ("GROUP_SYNC", 1),
    ("GROUP_SCOPE", 2),
    ("DEVICE_SCOPE", 4),
];

/// In the order of their values.
const VK_SCOPES: [&str; 6] =
    ["CrossDeviceScope", "DeviceScope", "WorkgroupScope", "SubgroupScope", "InvocationScope", "QueueFamilyScope"];

/// Types of the effect framework and of Direct3D's ray-tracing subobjects.
#[rustfmt::skip]
const INERT_TYPES: &[&str] = &[
    "sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "texture", "Texture", "texture1D", "texture2D", "texture3D",
    "textureCUBE", "BlendState", "DepthStencilState", "DepthStencilView", "RasterizerState", "RenderTargetView",
    "ComputeShader", "DomainShader", "GeometryShader", "HullShader", "PixelShader", "VertexShader", "pixelshader",
    "vertexshader", "pixelfragment", "vertexfragment", "StateBlock", "stateblock", "stateblock_state",
    "StateObjectConfig", "GlobalRootSignature", "LocalRootSignature", "SubobjectToExportsAssociation",
    "RaytracingShaderConfig", "RaytracingPipelineConfig", "RaytracingPipelineConfig1", "TriangleHitGroup",
    "ProceduralPrimitiveHitGroup",
];

/// The commoner type names, for suggestions.
const SUGGESTED_TYPES: &str = "void vector matrix SamplerState SamplerComparisonState ConstantBuffer Buffer RWBuffer \
    StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ByteAddressBuffer \
    RWByteAddressBuffer Texture1D Texture2D Texture3D TextureCube Texture2DArray TextureCubeArray Texture2DMS \
    RWTexture1D RWTexture2D RWTexture3D RWTexture2DArray RaytracingAccelerationStructure RayDesc RayQuery InputPatch \
    OutputPatch PointStream LineStream TriangleStream ResourceDescriptorHeap SamplerDescriptorHeap select struct \
    cbuffer return const static groupshared";

impl Checker<'_> {
    pub(in crate::check) fn builtin(&mut self, name: Symbol) -> Option<Entity> {
        if let Some(binding) = self.scopes.get(ScopeId::BUILTIN, name) {
            return Some(binding.entity);
        }
        let entity = self.make_builtin(name)?;
        self.bind(ScopeId::BUILTIN, name, Span::default(), entity);
        Some(entity)
    }

    /// The built-in functions called `name`, even if the program has its own.
    pub(in crate::check) fn intrinsics_named(&self, name: Symbol) -> &'static [Row] {
        intrinsics::Scope::Global.find(self.text(name))
    }

    /// The built-in methods called `name`, of any object.
    pub(in crate::check) fn methods_named(&mut self, name: Symbol) -> &'static [Row] {
        if let Some(Entity::Intrinsics(rows)) = self.scopes.get(ScopeId::METHODS, name).map(|binding| binding.entity) {
            return rows;
        }
        let rows = intrinsics::Scope::Method.find(self.text(name));
        self.bind(ScopeId::METHODS, name, Span::default(), Entity::Intrinsics(rows));
        rows
    }

    fn make_builtin(&mut self, name: Symbol) -> Option<Entity> {
        let text = self.interner.text(name);
        if let Some((scalar, shape)) = split_numeric_name(text) {
            return Some(Entity::Type(TypeId::numeric(self.sized(scalar), shape).into()));
        }
        if let rows @ [_, ..] = intrinsics::Scope::Global.find(text) {
            return Some(Entity::Intrinsics(rows));
        }
        let float3 = TypeId::vector(Scalar::F32, 3);
        let ty = match text {
            "void" => TypeId::VOID,
            "string" => TypeId::STRING,
            "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => TypeId::UINT,
            "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => TypeId::UINT,
            "RayDesc" => self.builtin_struct(
                name,
                &[("Origin", float3), ("TMin", TypeId::FLOAT), ("Direction", float3), ("TMax", TypeId::FLOAT)],
            ),
            "BuiltInTriangleIntersectionAttributes" => {
                self.builtin_struct(name, &[("barycentrics", TypeId::vector(Scalar::F32, 2))])
            }
            "vk" => return Some(Entity::Namespace(ScopeId::VK)),
            "vector" => return Some(Entity::BuiltinTemplate(BuiltinTemplate::Vector)),
            "matrix" => return Some(Entity::BuiltinTemplate(BuiltinTemplate::Matrix)),
            "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
                return Some(Entity::BuiltinTemplate(BuiltinTemplate::Inert));
            }
            "select" => return Some(Entity::Special(Special::Select)),
            "and" => return Some(Entity::Special(Special::And)),
            "or" => return Some(Entity::Special(Special::Or)),
            "ResourceDescriptorHeap" => return Some(Entity::Heap(Heap::Resource)),
            "SamplerDescriptorHeap" => return Some(Entity::Heap(Heap::Sampler)),
            _ => match object_named(text) {
                Some(kind) if takes_arguments(kind) => {
                    return Some(Entity::BuiltinTemplate(BuiltinTemplate::Object(kind)));
                }
                Some(kind) => self.object_type(kind, TypeId::VOID, 0),
                None => {
                    let &(_, value) = CONSTANTS.iter().find(|(known, _)| *known == text)?;
                    return Some(Entity::Constant(TypeId::UINT, value as u64));
                }
            },
        };
        Some(Entity::Type(ty.into()))
    }

    pub(super) fn vk_builtin(&mut self, name: Symbol) -> Option<Entity> {
        let text = self.text(name);
        Some(Entity::BuiltinTemplate(match text {
            "BufferPointer" => BuiltinTemplate::BufferPointer,
            "SpirvType" => BuiltinTemplate::SpirvType { opaque: false },
            "SpirvOpaqueType" => BuiltinTemplate::SpirvType { opaque: true },
            "integral_constant" => BuiltinTemplate::IntegralConstant,
            "Literal" => BuiltinTemplate::Literal,
            "ext_result_id" => BuiltinTemplate::ResultId,
            "ext_type" => BuiltinTemplate::DeclaredSpirvType,
            "static_pointer_cast" => return Some(Entity::Special(Special::PointerCast { reinterprets: false })),
            "reinterpret_pointer_cast" => return Some(Entity::Special(Special::PointerCast { reinterprets: true })),
            _ if text.starts_with("SampledTexture") => {
                let image = image_named(&text["Sampled".len()..].replace("CUBE", "Cube"), Access::Read)?;
                BuiltinTemplate::Object(ObjectKind::Image(Image { combined: true, ..image }))
            }
            _ => {
                return match intrinsics::Scope::Vk.find(text) {
                    [] => {
                        Some(Entity::Constant(TypeId::UINT, VK_SCOPES.iter().position(|scope| *scope == text)? as u64))
                    }
                    rows => Some(Entity::Intrinsics(rows)),
                };
            }
        }))
    }

    /// With 16-bit types on, `half` and the minimum-precision types are those.
    pub(in crate::check) fn sized(&self, scalar: Scalar) -> Scalar {
        match scalar {
            _ if !self.dialect.enable_16bit_types => scalar,
            Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => Scalar::F16,
            Scalar::Min12Int | Scalar::Min16Int => Scalar::I16,
            Scalar::Min16Uint => Scalar::U16,
            _ => scalar,
        }
    }

    pub(in crate::check) fn object_type(&mut self, kind: ObjectKind, element: TypeId, count: u32) -> TypeId {
        self.program.types.intern(Type::Object(Object { kind, element, count }))
    }

    fn builtin_struct(&mut self, name: Symbol, members: &[(&str, TypeId)]) -> TypeId {
        let id = self.new_struct(name, Span::default(), ScopeId::GLOBAL);
        let scope = self.records[id.0 as usize].scope;
        self.records[id.0 as usize].has_own_name = true;
        let mut fields = Vec::new();
        for &(name, ty) in members {
            let name = self.interner.intern(name);
            self.bind(scope, name, Span::default(), Entity::Field(id, fields.len() as u32, ty));
            fields.push(Field {
                declaration: plain_declaration(name, Span::default(), ty),
                is_base: false,
                bits: None,
            });
        }
        self.finish_struct(id, fields)
    }
}

fn takes_arguments(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    !matches!(kind, Sampler | ComparisonSampler | Inert | Raw(_) | AccelerationStructure)
}

fn object_named(name: &str) -> Option<ObjectKind> {
    let (access, stem) = match (name.strip_prefix("RW"), name.strip_prefix("RasterizerOrdered")) {
        (Some(stem), _) => (Access::ReadWrite, stem),
        (_, Some(stem)) => (Access::RasterizerOrdered, stem),
        _ => (Access::Read, name),
    };
    Some(match (name, stem) {
        (_, "StructuredBuffer") => ObjectKind::Structured(access),
        (_, "ByteAddressBuffer") => ObjectKind::Raw(access),
        ("SamplerState" | "sampler", _) => ObjectKind::Sampler,
        ("SamplerComparisonState", _) => ObjectKind::ComparisonSampler,
        ("ConstantBuffer", _) => ObjectKind::ConstantBuffer,
        ("TextureBuffer", _) => ObjectKind::TextureBuffer,
        ("AppendStructuredBuffer", _) => ObjectKind::Append,
        ("ConsumeStructuredBuffer", _) => ObjectKind::Consume,
        ("RaytracingAccelerationStructure", _) => ObjectKind::AccelerationStructure,
        ("RayQuery", _) => ObjectKind::RayQuery,
        ("InputPatch", _) => ObjectKind::InputPatch,
        ("OutputPatch", _) => ObjectKind::OutputPatch,
        ("PointStream", _) => ObjectKind::PointStream,
        ("LineStream", _) => ObjectKind::LineStream,
        ("TriangleStream", _) => ObjectKind::TriangleStream,
        _ => match image_named(stem, access) {
            Some(image) => ObjectKind::Image(image),
            None => INERT_TYPES.contains(&name).then_some(ObjectKind::Inert)?,
        },
    })
}

fn image_named(name: &str, access: Access) -> Option<Image> {
    let (name, arrayed) = name.strip_suffix("Array").map_or((name, false), |stem| (stem, true));
    let (name, multisampled) = name.strip_suffix("MS").map_or((name, false), |stem| (stem, true));
    let dimension = match (name, arrayed, multisampled, access) {
        ("Texture1D", _, false, _) => Dimension::D1,
        ("Texture2D", ..) => Dimension::D2,
        ("Texture3D", false, false, _) => Dimension::D3,
        ("TextureCube", _, false, Access::Read) => Dimension::Cube,
        ("Buffer", false, false, _) => Dimension::Buffer,
        ("SubpassInput", false, _, Access::Read) => Dimension::Subpass,
        _ => return None,
    };
    Some(Image { dimension, arrayed, multisampled, access, combined: false })
}

/// Appends the built-in names of `scope`.
pub(super) fn list_names(scope: ScopeId, names: &mut Vec<String>) {
    let functions = match scope {
        ScopeId::GLOBAL => intrinsics::Scope::Global,
        ScopeId::VK => intrinsics::Scope::Vk,
        _ => return,
    };
    names.extend(functions.tables().iter().copied().flatten().map(|row| row.name.to_owned()));
    if scope == ScopeId::VK {
        return names.extend(VK_SCOPES.into_iter().chain(["BufferPointer", "SpirvType"]).map(str::to_owned));
    }
    names.extend(SUGGESTED_TYPES.split(' ').chain(CONSTANTS.map(|(name, _)| name)).map(str::to_owned));
    for scalar in ["bool", "int", "uint", "half", "float", "double"] {
        names.extend(["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"].map(|shape| format!("{scalar}{shape}")));
    }
}
