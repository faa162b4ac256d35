//! Types spelled as HLSL, for messages and debug names.

use super::{Shape, Type, TypeId, Types};
use crate::source::Interner;

impl Types {
    pub fn display(&self, id: TypeId, names: &Interner) -> String {
        match self.get(id) {
            Type::Void => "void".into(),
            Type::Error => "<error>".into(),
            Type::String => "string".into(),
            Type::HeapElement => "descriptor heap element".into(),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name().into(),
            Type::Numeric(scalar, Shape::Vector(length)) => format!("{}{length}", scalar.name()),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => format!("{}{rows}x{columns}", scalar.name()),
            Type::Array(..) => {
                let (mut element, mut lengths) = (id, String::new());
                while let Type::Array(inner, length) = self.get(element) {
                    lengths += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    element = inner;
                }
                self.display(element, names) + &lengths
            }
            Type::Struct(id) => names.text(self.structs[id.0 as usize].name).into(),
            Type::Enum(id) => names.text(self.enums[id.0 as usize].name).into(),
            Type::Object(object) => match (object.element, object.count) {
                (TypeId::VOID, _) => object.kind.name(),
                (element, 0) => format!("{}<{}>", object.kind.name(), self.display(element, names)),
                (element, count) => format!("{}<{}, {count}>", object.kind.name(), self.display(element, names)),
            },
            Type::BufferPointer(pointee, _) => format!("vk::BufferPointer<{}>", self.display(pointee, names)),
            Type::Spirv(id) => format!("vk::SpirvType<{}>", self.spirv_types[id.0 as usize].opcode),
        }
    }
}
