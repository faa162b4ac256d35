//! What the parser must know about names to tell a cast from parentheses, and a template from a comparison.

use crate::source::{Interner, Symbol, SymbolTable};
use crate::types::{Scalar, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Value = 1,
    Type = 2,
    Template = 4,
}

/// For each name, its kind in the innermost scope in the low bits, and above them every kind that it ever had.
///
/// Namespaces are not told apart: the tokens around a name settle all but the rarest cases anyway.
#[derive(Clone)]
pub(super) struct Names {
    kinds: SymbolTable,
    shadowed: Vec<(Symbol, u32)>,
}

const CURRENT: u32 = 7;

impl Names {
    pub fn new(interner: &Interner) -> Names {
        let mut names = Names { kinds: SymbolTable::new(interner), shadowed: Vec::new() };
        for name in [Symbol::VECTOR, Symbol::MATRIX, Symbol::LOAD, Symbol::STORE] {
            names.declare(name, Kind::Template);
        }
        names
    }

    pub fn declare(&mut self, name: Symbol, kind: Kind) {
        self.shadow(name, kind as u32 | (kind as u32) << 3);
    }

    /// Declares a template's type parameter. Unlike a member, it cannot be named from outside its scope.
    pub fn declare_type_parameter(&mut self, name: Symbol) {
        self.shadow(name, Kind::Type as u32);
    }

    #[inline(always)]
    fn shadow(&mut self, name: Symbol, kinds: u32) {
        let before = self.kinds.get(name);
        self.shadowed.push((name, before & CURRENT));
        self.kinds.set(name, before & !CURRENT | kinds);
    }

    /// Declares a name that outlives the present scope, as a template outlives its parameters.
    pub fn declare_outside(&mut self, name: Symbol, kind: Kind) {
        self.declare(name, kind);
        self.shadowed.pop();
    }

    pub fn open_scope(&self) -> usize {
        self.shadowed.len()
    }

    pub fn close_scope(&mut self, mark: usize) {
        while self.shadowed.len() > mark {
            let Some((name, kind)) = self.shadowed.pop() else { break };
            self.kinds.set(name, self.kinds.get(name) & !CURRENT | kind);
        }
    }

    /// Whether the name has this kind here or, if it is not in scope, had it anywhere.
    #[inline(always)]
    pub fn is(&self, name: Symbol, kind: Kind) -> bool {
        let kinds = self.kinds.get(name);
        (if kinds & CURRENT != 0 { kinds } else { kinds >> 3 }) & kind as u32 != 0
    }

    /// Whether the name had this kind anywhere, as is asked of members and qualified names.
    #[inline(always)]
    pub fn was(&self, name: Symbol, kind: Kind) -> bool {
        self.kinds.get(name) >> 3 & kind as u32 != 0
    }

    #[inline(always)]
    pub fn is_variable_here(&self, name: Symbol) -> bool {
        self.kinds.get(name) & CURRENT == Kind::Value as u32
    }
}

/// The type that a name such as `float`, `uint3` or `half4x4` stands for.
pub fn split_numeric_name(name: &str) -> Option<(Scalar, Shape)> {
    let (stem, shape) = match name.as_bytes() {
        [stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem, Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [stem @ .., length @ b'1'..=b'4'] => (stem, Shape::Vector(length - b'0')),
        stem => (stem, Shape::Scalar),
    };
    let scalar = match stem {
        b"float" | b"float32_t" => Scalar::F32,
        b"uint" | b"dword" | b"uint32_t" => Scalar::U32,
        b"int" | b"int32_t" => Scalar::I32,
        b"bool" => Scalar::Bool,
        b"half" => Scalar::Half,
        b"double" | b"float64_t" => Scalar::F64,
        b"float16_t" => Scalar::F16,
        b"int16_t" => Scalar::I16,
        b"uint16_t" => Scalar::U16,
        b"int64_t" => Scalar::I64,
        b"uint64_t" => Scalar::U64,
        b"min10float" => Scalar::Min10Float,
        b"min16float" => Scalar::Min16Float,
        b"min12int" => Scalar::Min12Int,
        b"min16int" => Scalar::Min16Int,
        b"min16uint" => Scalar::Min16Uint,
        b"int8_t4_packed" => Scalar::PackedS8,
        b"uint8_t4_packed" => Scalar::PackedU8,
        _ => return None,
    };
    Some((scalar, shape))
}
