//! Splits a module into instructions and indexes the ones that reflection needs.

use std::collections::HashMap;

use spirv::{Decoration, Op, StorageClass};

use crate::Error;
use crate::error::{Result, fail};

/// The member number of a name or decoration that applies to a whole id.
pub(super) const WHOLE: u32 = u32::MAX;
const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    /// `Nop` stands for an opcode that is newer than this crate.
    pub op: Op,
    pub operands: &'a [u32],
}

impl<'a> Instruction<'a> {
    pub fn word(self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| Error(format!("an Op{:?} has too few operands", self.op)))
    }

    pub fn rest(self, from: usize) -> &'a [u32] {
        self.operands.get(from..).unwrap_or_default()
    }
}

/// The literal string that starts `words`, and the words after it.
pub(super) fn string(words: &[u32]) -> (String, &[u32]) {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into_owned(), words.get(bytes.len() / 4 + 1..).unwrap_or_default())
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: u32,
    pub class: Option<StorageClass>,
    pub pointee: u32,
}

#[derive(Default)]
pub(super) struct Module<'a> {
    pub version: [u32; 2],
    pub generator: u32,
    /// Everything before the first function.
    pub globals: Vec<Instruction<'a>>,
    pub functions: HashMap<u32, Vec<Instruction<'a>>>,
    pub variables: Vec<Variable>,
    /// Types and constants.
    definitions: HashMap<u32, Instruction<'a>>,
    names: HashMap<(u32, u32), &'a [u32]>,
    decorations: HashMap<(u32, u32, u32), &'a [u32]>,
}

impl<'a> Module<'a> {
    pub fn parse(words: &'a [u32]) -> Result<Self> {
        if words.first() != Some(&spirv::MAGIC_NUMBER) {
            fail!("this is not SPIR-V: it does not start with the magic number 0x07230203");
        }
        let Some(([_, version, generator, ..], mut rest)) = words.split_first_chunk::<HEADER_WORDS>() else {
            fail!("the module is truncated: it ends inside its header");
        };
        let mut module = Module {
            version: [version >> 16 & 0xff, version >> 8 & 0xff],
            generator: generator >> 16,
            ..Module::default()
        };
        let mut function: Option<(u32, Vec<Instruction<'a>>)> = None;
        while let Some(&first) = rest.first() {
            let (length, byte) = ((first >> 16) as usize, (words.len() - rest.len()) * 4);
            if length == 0 {
                fail!("the module is damaged: the instruction at byte {byte} has no length");
            } else if length > rest.len() {
                fail!("the module is truncated: it ends inside the instruction at byte {byte}");
            }
            let instruction =
                Instruction { op: Op::from_u32(first & 0xffff).unwrap_or(Op::Nop), operands: &rest[1..length] };
            rest = &rest[length..];
            match (instruction.op, &mut function) {
                (Op::Function, None) => function = Some((instruction.word(1)?, Vec::new())),
                (Op::FunctionEnd, _) => module.functions.extend(function.take()),
                (_, Some((_, body))) => body.push(instruction),
                (_, None) => module.declare(instruction)?,
            }
        }
        if function.is_some() {
            fail!("the module is truncated: it ends inside a function");
        }
        Ok(module)
    }

    fn declare(&mut self, instruction: Instruction<'a>) -> Result<()> {
        self.globals.push(instruction);
        let word = |index| instruction.word(index);
        match instruction.op {
            Op::Name => _ = self.names.insert((word(0)?, WHOLE), instruction.rest(1)),
            Op::MemberName => _ = self.names.insert((word(0)?, word(1)?), instruction.rest(2)),
            Op::Decorate | Op::DecorateString => {
                self.decorations.insert((word(0)?, WHOLE, word(1)?), instruction.rest(2));
            }
            Op::MemberDecorate | Op::MemberDecorateString => {
                self.decorations.insert((word(0)?, word(1)?, word(2)?), instruction.rest(3));
            }
            Op::DecorationGroup => fail!("the module has decoration groups, which SPIR-V has deprecated"),
            Op::Variable => {
                let pointee = self.definition(word(0)?)?.word(2)?;
                self.variables.push(Variable { id: word(1)?, class: StorageClass::from_u32(word(2)?), pointee });
            }
            op if is_type(op) => _ = self.definitions.insert(word(0)?, instruction),
            op if is_constant(op) => _ = self.definitions.insert(word(1)?, instruction),
            _ => {}
        }
        Ok(())
    }

    pub fn all(&self, op: Op) -> Vec<Instruction<'a>> {
        self.globals.iter().copied().filter(|instruction| instruction.op == op).collect()
    }

    /// The type or constant with this id.
    pub fn definition(&self, id: u32) -> Result<Instruction<'a>> {
        let found = self.definitions.get(&id).copied();
        found.ok_or_else(|| Error(format!("the module uses %{id}, which is no type or constant that Vulkan can bind")))
    }

    /// The bits of a scalar constant, or the default of a specialization constant.
    pub fn constant(&self, id: u32) -> Result<u64> {
        let definition = self.definition(id)?;
        match (definition.op, definition.rest(2)) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Ok(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Ok(0),
            (Op::Constant | Op::SpecConstant, &[low]) => Ok(low.into()),
            (Op::Constant | Op::SpecConstant, &[low, high]) => Ok(u64::from(high) << 32 | u64::from(low)),
            _ => fail!("the size %{id} is computed from specialization constants, so its value is unknown"),
        }
    }

    /// A constant that gives a length.
    pub fn length(&self, id: u32) -> Result<u32> {
        u32::try_from(self.constant(id)?).map_err(|_| Error(format!("the size %{id} is too large")))
    }

    pub fn name(&self, id: u32, member: u32) -> Option<String> {
        self.names.get(&(id, member)).map(|words| string(words).0).filter(|name| !name.is_empty())
    }

    pub fn decoration(&self, id: u32, member: u32, decoration: Decoration) -> Option<&'a [u32]> {
        self.decorations.get(&(id, member, decoration as u32)).copied()
    }

    pub fn has(&self, id: u32, member: u32, decoration: Decoration) -> bool {
        self.decoration(id, member, decoration).is_some()
    }

    pub fn number(&self, id: u32, member: u32, decoration: Decoration) -> Option<u32> {
        self.decoration(id, member, decoration)?.first().copied()
    }

    /// The set and binding of a variable.
    pub fn binding(&self, id: u32) -> Option<(u32, u32)> {
        let binding = self.number(id, WHOLE, Decoration::Binding)?;
        Some((self.number(id, WHOLE, Decoration::DescriptorSet).unwrap_or(0), binding))
    }
}

pub(super) fn is_type(op: Op) -> bool {
    (Op::TypeVoid as u32..=Op::TypePointer as u32).contains(&(op as u32))
        || matches!(op, Op::TypeAccelerationStructureKHR | Op::TypeUntypedPointerKHR)
}

fn is_constant(op: Op) -> bool {
    (Op::ConstantTrue as u32..=Op::SpecConstantOp as u32).contains(&(op as u32))
}
