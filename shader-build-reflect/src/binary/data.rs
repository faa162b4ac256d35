//! Turns SPIR-V's data types into the model's.

use std::collections::HashMap;

use spirv::{Decoration, Op, SourceLanguage};

use super::module::{Module, WHOLE};
use crate::error::{Result, fail};
use crate::{Element, Error, Field, Placement, Position, Scalar, Struct, Type};

const MAX_DEPTH: u32 = 64;
/// The registered generator numbers of DXC and Slang.
const HLSL_GENERATORS: [u32; 2] = [14, 40];

/// The form in which a buffer holds a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Constant,
    Structured,
}

/// A type with its layout.
pub(super) struct Placed {
    pub ty: Type,
    pub placement: Placement,
    size: u32,
}

pub(super) struct DataTypes<'m, 'a> {
    module: &'m Module<'a>,
    position: Position,
    /// HLSL compilers write a matrix's rows as SPIR-V's columns.
    transposed: bool,
    pub structs: Vec<Struct>,
    converted: HashMap<(u32, Form), usize>,
    /// Structs seen in one form only. Compilers declare a struct again for each form, and those become one.
    one_form: HashMap<(String, Form), usize>,
}

impl<'m, 'a> DataTypes<'m, 'a> {
    pub fn new(module: &'m Module<'a>, position: Position) -> Self {
        let hlsl = [SourceLanguage::HLSL as u32, SourceLanguage::Slang as u32];
        let transposed = HLSL_GENERATORS.contains(&module.generator)
            || module
                .all(Op::Source)
                .iter()
                .any(|source| source.word(0).is_ok_and(|language| hlsl.contains(&language)));
        let (converted, one_form) = Default::default();
        DataTypes { module, position, transposed, structs: Vec::new(), converted, one_form }
    }

    pub fn scalar(&self, id: u32) -> Result<Scalar> {
        let definition = self.module.definition(id)?;
        Ok(match (definition.op, definition.rest(1)) {
            (Op::TypeBool, _) => Scalar::Bool,
            (Op::TypeInt, [8, 0]) => Scalar::Uint8,
            (Op::TypeInt, [8, 1]) => Scalar::Int8,
            (Op::TypeInt, [16, 0]) => Scalar::Uint16,
            (Op::TypeInt, [16, 1]) => Scalar::Int16,
            (Op::TypeInt, [32, 0]) => Scalar::Uint32,
            (Op::TypeInt, [32, 1]) => Scalar::Int32,
            (Op::TypeInt, [64, 0]) => Scalar::Uint64,
            (Op::TypeInt, [64, 1]) => Scalar::Int64,
            (Op::TypeFloat, [16]) => Scalar::Float16,
            (Op::TypeFloat, [32]) => Scalar::Float32,
            (Op::TypeFloat, [64]) => Scalar::Float64,
            (op, _) => fail!("the Op{op:?} %{id} is no data type that a host can share"),
        })
    }

    /// The type of a stage variable.
    pub fn plain(&mut self, id: u32) -> Result<Type> {
        Ok(self.place(id, (id, WHOLE), Form::Structured, 0)?.ty)
    }

    /// The index of the struct that a block's members form, without an array of unknown length at its end.
    pub fn block(&mut self, id: u32, form: Form) -> Result<usize> {
        // naga and rust-gpu put a struct inside a nameless block.
        if let &[only] = self.module.definition(id)?.rest(1)
            && self.module.definition(only)?.op == Op::TypeStruct
            && self.module.name(id, WHOLE).is_none()
            && self.module.number(id, 0, Decoration::Offset) == Some(0)
        {
            return self.structure(only, form, 0);
        }
        self.structure(id, form, 0)
    }

    /// The element of the array of unknown length that ends a block, if one does.
    pub fn tail(&mut self, block: u32) -> Result<Option<Element>> {
        let members = self.module.definition(block)?.rest(1);
        let Some(&array) = members.last().filter(|&&last| self.is_runtime_array(last)) else { return Ok(None) };
        let member = (block, members.len() as u32 - 1);
        let Some(stride) = self.module.number(array, WHOLE, Decoration::ArrayStride) else {
            fail!("the array %{array} has no stride");
        };
        let known = self.structs.len();
        let Placed { ty, placement, size } =
            self.place(self.module.definition(array)?.word(1)?, member, Form::Structured, 0)?;
        if let Type::Struct(index) = ty
            && (index >= known || self.structs[index].structured_size == size)
        {
            self.structs[index].structured_size = stride.max(size);
        }
        Ok(Some(Element { ty, placement, stride }))
    }

    fn is_runtime_array(&self, id: u32) -> bool {
        self.module.definition(id).is_ok_and(|definition| definition.op == Op::TypeRuntimeArray)
    }

    /// The type `id` as it lies in `member`, whose decorations give its offset and the order of its matrices.
    fn place(&mut self, id: u32, member: (u32, u32), form: Form, depth: u32) -> Result<Placed> {
        if depth > MAX_DEPTH {
            fail!("the type %{id} holds itself, or nests more than {MAX_DEPTH} deep");
        }
        let module = self.module;
        let definition = module.definition(id)?;
        let offset = module.number(member.0, member.1, Decoration::Offset).unwrap_or(0);
        let mut placement = Placement { offset, ..Placement::default() };
        let (ty, size) = match definition.op {
            Op::TypeVector => {
                let (scalar, length) = (self.scalar(definition.word(1)?)?, definition.word(2)?);
                (Type::Vector(scalar, length), span(length, scalar.size(), scalar.size())?)
            }
            Op::TypeMatrix => {
                let column = module.definition(definition.word(1)?)?;
                let (scalar, rows, columns) = (self.scalar(column.word(1)?)?, column.word(2)?, definition.word(2)?);
                let row_major = module.has(member.0, member.1, Decoration::RowMajor);
                placement.matrix_stride = module.number(member.0, member.1, Decoration::MatrixStride).unwrap_or(0);
                let (lines, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let size = span(lines, placement.matrix_stride, span(length, scalar.size(), scalar.size())?)?;
                let (rows, columns) = if self.transposed { (columns, rows) } else { (rows, columns) };
                (Type::Matrix { scalar, rows, columns, row_major: row_major != self.transposed }, size)
            }
            Op::TypeArray => {
                let element = self.place(definition.word(1)?, member, form, depth + 1)?;
                let length = module.length(definition.word(2)?)?;
                let stride = module.number(id, WHOLE, Decoration::ArrayStride).unwrap_or(element.size);
                placement = element.placement;
                placement.array_strides.insert(0, stride);
                (Type::Array(Box::new(element.ty), length), span(length, stride, element.size)?)
            }
            Op::TypeStruct => {
                let index = self.structure(id, form, depth + 1)?;
                let item = &self.structs[index];
                (Type::Struct(index), if form == Form::Constant { item.constant_size } else { item.structured_size })
            }
            // What a foreign pointer points to may be recursive or of unknown length, so it stays an address of bytes.
            Op::TypePointer => (Type::Pointer(Box::new(Type::Scalar(Scalar::Uint8))), 8),
            _ => self.scalar(id).map(|scalar| (Type::Scalar(scalar), scalar.size()))?,
        };
        Ok(Placed { ty, placement, size })
    }

    fn structure(&mut self, id: u32, form: Form, depth: u32) -> Result<usize> {
        if let Some(&index) = self.converted.get(&(id, form)) {
            return Ok(index);
        }
        let (mut fields, mut size) = (Vec::new(), 0);
        for (member, &member_type) in (0..).zip(self.module.definition(id)?.rest(1)) {
            if !self.is_runtime_array(member_type) {
                let Placed { ty, placement, size: own } = self.place(member_type, (id, member), form, depth)?;
                size = span(2, placement.offset, own)?.max(size);
                let name = self.module.name(id, member).unwrap_or_else(|| format!("field{member}"));
                let (constant, structured) = (placement.clone(), placement);
                fields.push(Field {
                    name,
                    doc: String::new(),
                    ty,
                    constant,
                    structured,
                    bits: None,
                    default: Vec::new(),
                });
            }
        }
        let name = self.module.name(id, WHOLE).map_or_else(|| format!("Struct{id}"), |name| source_name(&name));
        let (doc, position) = (String::new(), self.position.clone());
        let index = self.add(Struct { name, doc, position, fields, constant_size: size, structured_size: size }, form);
        self.converted.insert((id, form), index);
        Ok(index)
    }

    fn add(&mut self, new: Struct, form: Form) -> usize {
        let other_form = if form == Form::Constant { Form::Structured } else { Form::Constant };
        let shape =
            |item: &Struct| item.fields.iter().map(|field| (field.name.clone(), field.ty.clone())).collect::<Vec<_>>();
        match self.one_form.remove(&(new.name.clone(), other_form)) {
            Some(index) if shape(&self.structs[index]) == shape(&new) => {
                let known = &mut self.structs[index];
                let size = if form == Form::Constant { &mut known.constant_size } else { &mut known.structured_size };
                *size = new.constant_size;
                for (field, new) in known.fields.iter_mut().zip(new.fields) {
                    *(if form == Form::Constant { &mut field.constant } else { &mut field.structured }) = new.constant;
                }
                index
            }
            _ => {
                self.one_form.insert((new.name.clone(), form), self.structs.len());
                self.structs.push(new);
                self.structs.len() - 1
            }
        }
    }
}

/// The bytes that `count` items of `size` take, `stride` apart.
fn span(count: u32, stride: u32, size: u32) -> Result<u32> {
    let total = count.saturating_sub(1).checked_mul(stride).and_then(|start| start.checked_add(size));
    total.ok_or_else(|| Error("a type is larger than 4 GB".to_owned()))
}

/// A struct's name without what DXC, Slang and naga add to it.
fn source_name(name: &str) -> String {
    let name = ["type.ConstantBuffer.", "type.TextureBuffer.", "type.PushConstant.", "type.$", "type.", "std140_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    ["_std140", "_std430", "_natural"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name).to_owned()
}
