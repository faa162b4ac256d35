//! Reflection of a module that another compiler made.

use std::collections::HashMap;

use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::data::{DataTypes, Form};
use super::module::{Instruction, Module, Variable, WHOLE};
use super::{declarations, interface, requirements, usage};
use crate::error::{Result, fail};
use crate::{
    Count, Descriptor, DescriptorKind, Dimension, Position, PushConstants, Reflection, SpecializationConstant, Texture,
    Use, slang,
};

/// Reflects the SPIR-V module `bytes`. `source` is its path, for messages.
///
/// The module is not validated: anything but damage to the parts that reflection reads goes unnoticed.
pub fn import_spirv(source: &str, bytes: &[u8]) -> Result<(Reflection, slang::Program)> {
    let (words, rest) = bytes.as_chunks::<4>();
    let words: Vec<u32> = words.iter().map(|word| u32::from_le_bytes(*word)).collect();
    if words.first() == Some(&spirv::MAGIC_NUMBER.swap_bytes()) {
        fail!("the module is big-endian, and Vulkan devices read little-endian ones");
    }
    let module = Module::parse(&words)?;
    if !rest.is_empty() {
        fail!("the module is truncated: its {} bytes are no whole number of words", bytes.len());
    }

    let position = Position { file: source.to_owned(), ..Position::default() };
    let mut importer = Importer {
        module: &module,
        types: DataTypes::new(&module, position.clone()),
        position,
        reflection: Reflection { source: source.to_owned(), ..Reflection::default() },
        descriptors: HashMap::new(),
        push_constants: HashMap::new(),
    };
    module.variables.iter().try_for_each(|&variable| importer.add_variable(variable))?;
    module.globals.iter().try_for_each(|&instruction| importer.add_specialization_constant(instruction))?;
    importer.add_entry_points()?;

    let reflection = Reflection { structs: importer.types.structs, ..importer.reflection };
    reflection.validate()?;

    let declarations = declarations::of(&reflection);
    Ok((reflection, declarations))
}

struct Importer<'m, 'a> {
    module: &'m Module<'a>,
    types: DataTypes<'m, 'a>,
    position: Position,
    reflection: Reflection,
    /// The index in the reflection of each variable.
    descriptors: HashMap<u32, usize>,
    push_constants: HashMap<u32, usize>,
}

impl Importer<'_, '_> {
    fn add_variable(&mut self, variable: Variable) -> Result<()> {
        let module = self.module;
        let name = module.name(variable.id, WHOLE).or_else(|| module.name(variable.pointee, WHOLE));
        if variable.class == Some(StorageClass::PushConstant) {
            let block = self.types.block(variable.pointee, Form::Structured)?;
            self.push_constants.insert(variable.id, self.reflection.push_constants.len());
            self.reflection.push_constants.push(PushConstants { name: name.unwrap_or_default(), block });
            return Ok(());
        }
        let Some((set, binding)) = module.binding(variable.id) else { return Ok(()) };

        let definition = module.definition(variable.pointee)?;
        let (ty, count) = match definition.op {
            Op::TypeArray => (definition.word(1)?, Count::Fixed(module.length(definition.word(2)?)?)),
            Op::TypeRuntimeArray => (definition.word(1)?, Count::Unbounded),
            _ => (variable.pointee, Count::One),
        };
        let name = name.unwrap_or_else(|| format!("binding{binding}"));
        let (name, kind) = match name.strip_prefix("counter.var.") {
            Some(buffer) => (format!("{buffer}.counter"), DescriptorKind::Counter),
            None => (name.trim_start_matches('$').to_owned(), self.kind(variable, ty)?),
        };
        let mut descriptor =
            Descriptor { count, position: self.position.clone(), ..Descriptor::new(name, kind, set, binding) };
        if let Ok(image) = module.definition(ty)
            && image.op == Op::TypeImage
        {
            // naga goes by the declaration, not by the use.
            let storage = image.word(6)? == 2;
            let usage = &mut descriptor.annotations.usage;
            usage.compared = image.word(3)? == 1;
            usage.read = storage && !module.has(variable.id, WHOLE, Decoration::NonReadable);
            usage.written = storage && !module.has(variable.id, WHOLE, Decoration::NonWritable);
        }
        self.descriptors.insert(variable.id, self.reflection.descriptors.len());
        self.reflection.descriptors.push(descriptor);
        Ok(())
    }

    fn kind(&mut self, variable: Variable, ty: u32) -> Result<DescriptorKind> {
        let module = self.module;
        let definition = module.definition(ty)?;
        Ok(match definition.op {
            Op::TypeSampler => DescriptorKind::Sampler { comparison: false },
            Op::TypeImage => DescriptorKind::Texture(self.texture(variable, definition)?),
            Op::TypeSampledImage => {
                DescriptorKind::CombinedTextureSampler(self.texture(variable, module.definition(definition.word(1)?)?)?)
            }
            Op::TypeAccelerationStructureKHR => DescriptorKind::AccelerationStructure,
            Op::TypeStruct
                if variable.class == Some(StorageClass::Uniform) && module.has(ty, WHOLE, Decoration::Block) =>
            {
                DescriptorKind::ConstantBuffer(self.types.block(ty, Form::Constant)?)
            }
            Op::TypeStruct => {
                let members = definition.rest(1).len() as u32;
                let writable = !module.has(variable.id, WHOLE, Decoration::NonWritable)
                    && !(0..members).all(|member| module.has(ty, member, Decoration::NonWritable));
                let raw = module.name(ty, WHOLE).is_some_and(|name| name.ends_with("ByteAddressBuffer"));
                match self.types.tail(ty)? {
                    Some(_) if raw => DescriptorKind::RawBuffer { writable },
                    Some(element) if members == 1 && element.placement.offset == 0 => {
                        DescriptorKind::StructuredBuffer { element, writable }
                    }
                    tail => {
                        let block = self.types.block(ty, Form::Structured)?;
                        DescriptorKind::StorageBlock { block, constant_form: false, tail, writable }
                    }
                }
            }
            op => fail!(
                "the variable %{} has a binding, but its Op{op:?} is no resource that Vulkan can bind",
                variable.id
            ),
        })
    }

    fn texture(&self, variable: Variable, image: Instruction<'_>) -> Result<Texture> {
        let dimension = match Dim::from_u32(image.word(2)?) {
            Some(Dim::Dim1D) => Dimension::D1,
            Some(Dim::Dim2D) => Dimension::D2,
            Some(Dim::Dim3D) => Dimension::D3,
            Some(Dim::DimCube) => Dimension::Cube,
            Some(Dim::DimBuffer) => Dimension::Buffer,
            Some(Dim::DimSubpassData) => Dimension::Subpass(
                self.module.number(variable.id, WHOLE, Decoration::InputAttachmentIndex).unwrap_or(0),
            ),
            _ => fail!("the image %{} has a dimension that Vulkan lacks", variable.id),
        };
        let format = ImageFormat::from_u32(image.word(7)?).filter(|&format| format != ImageFormat::Unknown);
        let format = format.map(|format| format!("{format:?}").to_ascii_lowercase().replace("r11fg11f", "r11g11"));
        Ok(Texture {
            dimension,
            arrayed: image.word(4)? == 1,
            multisampled: image.word(5)? == 1,
            writable: image.word(6)? == 2 && !matches!(dimension, Dimension::Subpass(_)),
            scalar: self.types.scalar(image.word(1)?)?,
            components: 4,
            wgpu_format: format.clone(),
            format,
        })
    }

    fn add_specialization_constant(&mut self, instruction: Instruction<'_>) -> Result<()> {
        if matches!(instruction.op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
            && let result = instruction.word(1)?
            && let Some(id) = self.module.number(result, WHOLE, Decoration::SpecId)
        {
            self.reflection.specialization_constants.push(SpecializationConstant {
                name: self.module.name(result, WHOLE).unwrap_or_else(|| format!("constant{id}")),
                doc: String::new(),
                id,
                scalar: self.types.scalar(instruction.word(0)?)?,
                default: self.module.constant(result)?,
            });
        }
        Ok(())
    }

    fn add_entry_points(&mut self) -> Result<()> {
        let requirements = requirements::requirements(self.module)?;
        for declaration in self.module.all(Op::EntryPoint) {
            let mut entry = interface::entry_point(self.module, &mut self.types, declaration)?;
            (entry.position, entry.requirements) = (self.position.clone(), requirements.clone());
            for (variable, usage) in usage::used_variables(self.module, declaration.word(1)?)? {
                if let Some(&descriptor) = self.descriptors.get(&variable) {
                    // SPIR-V has one type for both kinds of sampler.
                    if let DescriptorKind::Sampler { comparison } = &mut self.reflection.descriptors[descriptor].kind {
                        *comparison |= usage.compared;
                    }
                    entry.uses.push(Use { descriptor, usage });
                }
                entry.push_constants = self.push_constants.get(&variable).copied().or(entry.push_constants);
            }
            self.reflection.entry_points.push(entry);
        }
        if self.reflection.entry_points.is_empty() {
            fail!("the module has no entry point: it is truncated, or a library to be linked");
        }
        Ok(())
    }
}
