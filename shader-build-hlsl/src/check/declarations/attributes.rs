//! Attributes: their names, their arguments, and where each may stand.

use shader_build_reflect::Stage;
use spirv::ExecutionMode;

use super::image_formats;
use crate::check::Checker;
use crate::check::report::count;
use crate::diagnostics::nearest;
use crate::hir::{Attribute, AttributeKind, Declaration, ExprKind, Hint, Modifiers, Run};
use crate::source::{Span, Symbol};
use crate::syntax::ast;
use crate::types::{TypeId, fold};

/// A set of the things that attributes stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target(u8);

impl Target {
    pub const GLOBAL: Target = Target(1);
    /// A member of a `cbuffer`.
    pub const MEMBER: Target = Target(2);
    pub const BLOCK: Target = Target(4);
    pub const FIELD: Target = Target(8);
    pub const PARAMETER: Target = Target(16);
    pub const FUNCTION: Target = Target(32);
    pub const LOCAL: Target = Target(64);
}

const RESOURCE: u8 = Target::GLOBAL.0 | Target::MEMBER.0;
const BINDABLE: u8 = RESOURCE | Target::BLOCK.0;
const STAGE_IO: u8 = Target::FIELD.0 | Target::PARAMETER.0 | FUNCTION;
const FUNCTION: u8 = Target::FUNCTION.0;
const ANYWHERE: u8 = u8::MAX;
const MANY: usize = usize::MAX;

/// Each attribute's name in lower case, where it may stand, and its least and most arguments.
const KNOWN: &[(&str, u8, usize, usize)] = &[
    ("numthreads", FUNCTION, 3, 3),
    ("vk::binding", BINDABLE, 1, 2),
    ("vk::location", STAGE_IO, 1, 1),
    ("vk::push_constant", Target::GLOBAL.0 | Target::BLOCK.0, 0, 0),
    ("vk::constant_id", Target::GLOBAL.0, 1, 1),
    ("shader", FUNCTION, 1, 1),
    ("rootsignature", FUNCTION, 1, 1),
    ("vk::counter_binding", RESOURCE, 1, 1),
    ("vk::offset", Target::FIELD.0 | RESOURCE, 1, 1),
    ("vk::shader_record_ext", Target::GLOBAL.0 | Target::BLOCK.0, 0, 0),
    ("vk::shader_record_nv", Target::GLOBAL.0 | Target::BLOCK.0, 0, 0),
    ("vk::input_attachment_index", RESOURCE, 1, 1),
    ("vk::image_format", RESOURCE | Target::FIELD.0 | Target::PARAMETER.0 | Target::LOCAL.0, 1, 1),
    ("vk::combinedimagesampler", RESOURCE, 0, 0),
    ("vk::index", STAGE_IO, 1, 1),
    ("vk::builtin", STAGE_IO, 1, 1),
    ("vk::aliased_pointer", ANYWHERE, 0, 0),
    ("maxvertexcount", FUNCTION, 1, 1),
    ("instance", FUNCTION, 1, 1),
    ("domain", FUNCTION, 1, 1),
    ("partitioning", FUNCTION, 1, 1),
    ("outputtopology", FUNCTION, 1, 1),
    ("outputcontrolpoints", FUNCTION, 1, 1),
    ("patchconstantfunc", FUNCTION, 1, 1),
    ("maxtessfactor", FUNCTION, 1, 1),
    ("earlydepthstencil", FUNCTION, 0, 0),
    ("waveopsincludehelperlanes", FUNCTION, 0, 0),
    ("wavesize", FUNCTION, 1, 3),
    ("clipplanes", FUNCTION, 0, 6),
    ("noinline", FUNCTION, 0, 0),
    ("vk::spvexecutionmode", FUNCTION, 1, 1),
    ("vk::post_depth_coverage", FUNCTION, 0, 0),
    ("vk::early_and_late_tests", FUNCTION, 0, 0),
    ("vk::depth_unchanged", FUNCTION, 0, 0),
    ("vk::stencil_ref_unchanged_front", FUNCTION, 0, 0),
    ("vk::stencil_ref_greater_equal_front", FUNCTION, 0, 0),
    ("vk::stencil_ref_less_equal_front", FUNCTION, 0, 0),
    ("vk::stencil_ref_unchanged_back", FUNCTION, 0, 0),
    ("vk::stencil_ref_greater_equal_back", FUNCTION, 0, 0),
    ("vk::stencil_ref_less_equal_back", FUNCTION, 0, 0),
    ("vk::ext_instruction", FUNCTION, 1, 2),
    ("vk::ext_type_def", FUNCTION, 2, 2),
    ("vk::ext_capability", ANYWHERE, 1, 1),
    ("vk::ext_extension", ANYWHERE, 1, 1),
    ("vk::ext_decorate", ANYWHERE, 1, MANY),
    ("vk::ext_decorate_id", ANYWHERE, 1, MANY),
    ("vk::ext_decorate_string", ANYWHERE, 1, MANY),
    ("vk::ext_storage_class", ANYWHERE, 1, 1),
    ("vk::ext_builtin_input", ANYWHERE, 1, 1),
    ("vk::ext_builtin_output", ANYWHERE, 1, 1),
    ("vk::ext_reference", Target::PARAMETER.0, 0, 0),
    ("vk::ext_literal", Target::PARAMETER.0, 0, 0),
];

const STATEMENT_ATTRIBUTES: [(&str, Hint); 8] = [
    ("unroll", Hint::Unroll),
    ("branch", Hint::Branch),
    ("loop", Hint::Loop),
    ("flatten", Hint::Flatten),
    ("fastopt", Hint::Loop),
    ("allow_uav_condition", Hint::None),
    ("forcecase", Hint::None),
    ("call", Hint::None),
];

/// What attributes say that the typed tree keeps elsewhere, or not at all.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub constant_id: Option<u32>,
    /// The number and the opcode of `vk::ext_type_def`.
    pub type_definition: Option<(u32, u32)>,
    pub patch_function: Option<(Symbol, Span)>,
}

impl Checker<'_> {
    pub(super) fn attributes(&mut self, attributes: Run, target: Target, declaration: &mut Declaration) -> Extras {
        let mut extras = Extras::default();
        for attribute in attributes.of(&self.ast.attributes) {
            let Some((name, targets, least, most)) = self.known_attribute(attribute) else {
                self.report_unknown_attribute(attribute, &mut KNOWN.iter().map(|known| known.0));
                continue;
            };
            let arguments = attribute.arguments.of(&self.ast.expr_lists);
            if targets & target.0 == 0 {
                let text = format!("`{}` applies only to {}", self.attribute_name(attribute), describe(targets));
                match attribute.namespace {
                    Some(_) => self.diagnostics.error(attribute.span, text),
                    None => self.diagnostics.warning(attribute.span, "ignored-attributes", text),
                };
            } else if arguments.len() < least || arguments.len() > most {
                let wanted = match () {
                    _ if least == most => count(least, "argument"),
                    _ if arguments.len() < least => format!("at least {}", count(least, "argument")),
                    _ => format!("at most {most} arguments"),
                };
                self.error(attribute.span, format!("`{}` takes {wanted}", self.attribute_name(attribute)));
            } else if let Some(kind) = self.attribute(name, arguments, &mut declaration.modifiers, &mut extras) {
                declaration.attributes.push(Attribute { kind, span: attribute.span });
            }
        }
        extras
    }

    fn known_attribute(&self, attribute: &ast::Attribute) -> Option<(&'static str, u8, usize, usize)> {
        let prefix = match attribute.namespace {
            Some(namespace) if namespace.is(Symbol::VK) || self.text(namespace).eq_ignore_ascii_case("vk") => "vk::",
            Some(_) => return None,
            None => "",
        };
        let name = self.text(attribute.name);
        let is_meant = |known: &str| known.strip_prefix(prefix).is_some_and(|rest| rest.eq_ignore_ascii_case(name));
        KNOWN.iter().find(|known| known.0.len() == prefix.len() + name.len() && is_meant(known.0)).copied()
    }

    fn attribute_name(&self, attribute: &ast::Attribute) -> String {
        match attribute.namespace {
            Some(namespace) => [self.text(namespace), "::", self.text(attribute.name)].concat(),
            None => self.text(attribute.name).to_owned(),
        }
    }

    fn report_unknown_attribute(&mut self, attribute: &ast::Attribute, known: &mut dyn Iterator<Item = &'static str>) {
        let name = self.attribute_name(attribute);
        let suggestion = nearest(&name, known.map(|name| -> &str { name }));
        let warning = self.diagnostics.warning(
            attribute.span,
            "unknown-attributes",
            format!("`{name}` is no attribute here, and is ignored"),
        );
        if let Some(suggestion) = suggestion {
            warning.help(format!("did you mean `{suggestion}`?"));
        }
    }

    /// `None` if the attribute failed, or leaves nothing in the list.
    fn attribute(
        &mut self,
        name: &str,
        arguments: &[ast::ExprId],
        modifiers: &mut Modifiers,
        extras: &mut Extras,
    ) -> Option<AttributeKind> {
        use AttributeKind as Kind;
        let number = |checker: &mut Self, index: usize| checker.constant_u32(arguments[index], "this argument");
        let string = |checker: &mut Self, index: usize| checker.constant_string(arguments[index]);
        let first_span = arguments.first().map_or(Span::default(), |first| self.ast.exprs[first.0 as usize].span);
        let mode = |mode: ExecutionMode| Kind::ExecutionMode(mode as u32);
        Some(match name {
            "numthreads" => Kind::NumThreads([number(self, 0)?, number(self, 1)?, number(self, 2)?]),
            "vk::binding" => Kind::Binding {
                binding: number(self, 0)?,
                set: if arguments.len() > 1 { Some(number(self, 1)?) } else { None },
            },
            "vk::location" => Kind::Location(number(self, 0)?),
            "vk::push_constant" => Kind::PushConstant,
            "shader" => {
                let word = string(self, 0)?;
                let stage = stage_named(&self.text(word).to_ascii_lowercase());
                if stage.is_none() {
                    self.error(first_span, format!("`{}` is not a stage that SPIR-V has", self.text(word)));
                }
                Kind::Shader(stage?)
            }
            "vk::counter_binding" => Kind::CounterBinding(number(self, 0)?),
            "vk::offset" => Kind::Offset(number(self, 0)?),
            "vk::shader_record_ext" | "vk::shader_record_nv" => Kind::ShaderRecord,
            "vk::input_attachment_index" => Kind::InputAttachmentIndex(number(self, 0)?),
            "vk::image_format" => {
                let word = string(self, 0)?;
                let text = self.interner.text(word);
                let format = image_formats::named(text);
                if format.is_none() {
                    let error = self.diagnostics.error(first_span, format!("unknown image format `{text}`"));
                    error.help(format!("the formats are: {}", image_formats::NAMES));
                }
                Kind::ImageFormat(format?)
            }
            "vk::combinedimagesampler" => Kind::CombinedImageSampler,
            "vk::index" => Kind::Index(number(self, 0)?),
            "vk::builtin" => Kind::BuiltIn(string(self, 0)?),
            "maxvertexcount" => Kind::MaxVertexCount(number(self, 0)?),
            "instance" => Kind::Instance(number(self, 0)?),
            "domain" => Kind::Domain(string(self, 0)?),
            "partitioning" => Kind::Partitioning(string(self, 0)?),
            "outputtopology" => Kind::OutputTopology(string(self, 0)?),
            "outputcontrolpoints" => Kind::OutputControlPoints(number(self, 0)?),
            "earlydepthstencil" => Kind::EarlyDepthStencil,
            "waveopsincludehelperlanes" => Kind::WaveOpsIncludeHelperLanes,
            "vk::spvexecutionmode" => Kind::ExecutionMode(number(self, 0)?),
            "vk::post_depth_coverage" => mode(ExecutionMode::PostDepthCoverage),
            "vk::early_and_late_tests" => mode(ExecutionMode::EarlyAndLateFragmentTestsAMD),
            "vk::depth_unchanged" => mode(ExecutionMode::DepthUnchanged),
            "vk::stencil_ref_unchanged_front" => mode(ExecutionMode::StencilRefUnchangedFrontAMD),
            "vk::stencil_ref_greater_equal_front" => mode(ExecutionMode::StencilRefGreaterFrontAMD),
            "vk::stencil_ref_less_equal_front" => mode(ExecutionMode::StencilRefLessFrontAMD),
            "vk::stencil_ref_unchanged_back" => mode(ExecutionMode::StencilRefUnchangedBackAMD),
            "vk::stencil_ref_greater_equal_back" => mode(ExecutionMode::StencilRefGreaterBackAMD),
            "vk::stencil_ref_less_equal_back" => mode(ExecutionMode::StencilRefLessBackAMD),
            "vk::ext_instruction" => {
                let set = if arguments.len() > 1 { Some(string(self, 1)?) } else { None };
                Kind::Instruction { opcode: number(self, 0)?, set: set.filter(|set| !set.is(Symbol::EMPTY)) }
            }
            "vk::ext_capability" => Kind::Capability(number(self, 0)?),
            "vk::ext_extension" => Kind::Extension(string(self, 0)?),
            "vk::ext_decorate" => Kind::Decorate(self.literal_words(arguments)?),
            "vk::ext_decorate_id" => {
                Kind::DecorateId(number(self, 0)?, arguments[1..].iter().map(|&it| self.concrete_expr(it)).collect())
            }
            "vk::ext_decorate_string" => Kind::DecorateString(
                number(self, 0)?,
                (1..arguments.len()).map(|index| string(self, index)).collect::<Option<_>>()?,
            ),
            "vk::ext_storage_class" => Kind::StorageClass(number(self, 0)?),
            "vk::ext_builtin_input" => Kind::BuiltInInput(number(self, 0)?),
            "vk::ext_builtin_output" => Kind::BuiltInOutput(number(self, 0)?),
            _ => {
                match name {
                    "vk::constant_id" => extras.constant_id = number(self, 0),
                    "vk::ext_type_def" => extras.type_definition = number(self, 0).zip(number(self, 1)),
                    "patchconstantfunc" => extras.patch_function = string(self, 0).map(|name| (name, first_span)),
                    "vk::ext_reference" => *modifiers = modifiers.with(Modifiers::REFERENCE),
                    "vk::ext_literal" => *modifiers = modifiers.with(Modifiers::LITERAL),
                    // The rest mean nothing to SPIR-V.
                    _ => {}
                }
                return None;
            }
        })
    }

    fn constant_string(&mut self, written: ast::ExprId) -> Option<Symbol> {
        let value = self.expr(written);
        match self.node(value).kind {
            ExprKind::String(text) => return Some(text),
            ExprKind::Error => {}
            _ => self.error(self.node(value).span, "expected a string"),
        }
        None
    }

    /// The words that stand for constants among an instruction's operands.
    fn literal_words(&mut self, arguments: &[ast::ExprId]) -> Option<Vec<u32>> {
        let mut words = Vec::new();
        for &argument in arguments {
            let value = self.concrete_expr(argument);
            let (scalar, constant) = self.constant_scalar(value, "this argument")?;
            let bits = fold::to_bits(scalar, constant);
            words.extend(&[bits as u32, (bits >> 32) as u32][..scalar.size().div_ceil(4) as usize]);
        }
        Some(words)
    }

    /// What the attributes of a branch or a loop ask for.
    pub(in crate::check) fn hint(&mut self, attributes: Run, is_loop: bool) -> Hint {
        let mut chosen = Hint::None;
        for attribute in attributes.of(&self.ast.attributes) {
            let name = self.interner.text(attribute.name);
            match STATEMENT_ATTRIBUTES.iter().find(|known| known.0.eq_ignore_ascii_case(name)) {
                Some((_, Hint::None)) => {}
                Some(&(_, hint)) if matches!(hint, Hint::Unroll | Hint::Loop) == is_loop => chosen = hint,
                Some(_) => {
                    _ = self.diagnostics.warning(
                        attribute.span,
                        "ignored-attributes",
                        format!("`{name}` does not apply to this statement"),
                    )
                }
                None => self.report_unknown_attribute(attribute, &mut STATEMENT_ATTRIBUTES.iter().map(|known| known.0)),
            }
            for &argument in attribute.arguments.of(&self.ast.expr_lists) {
                let value = self.expr(argument);
                self.convert(value, TypeId::UINT);
            }
        }
        chosen
    }
}

fn describe(targets: u8) -> &'static str {
    match targets {
        FUNCTION => "functions",
        STAGE_IO => "functions, parameters and fields",
        _ if targets == Target::PARAMETER.0 => "parameters",
        _ if targets & Target::FIELD.0 != 0 => "fields and global variables",
        _ if targets & Target::BLOCK.0 != 0 => "global variables and `cbuffer`s",
        _ => "global variables",
    }
}

fn stage_named(name: &str) -> Option<Stage> {
    Some(match name {
        "vertex" => Stage::Vertex,
        "hull" => Stage::Hull,
        "domain" => Stage::Domain,
        "geometry" => Stage::Geometry,
        "pixel" | "fragment" => Stage::Pixel,
        "compute" => Stage::Compute,
        "amplification" => Stage::Amplification,
        "mesh" => Stage::Mesh,
        "raygeneration" => Stage::RayGeneration,
        "intersection" => Stage::Intersection,
        "anyhit" => Stage::AnyHit,
        "closesthit" => Stage::ClosestHit,
        "miss" => Stage::Miss,
        "callable" => Stage::Callable,
        _ => return None,
    })
}
