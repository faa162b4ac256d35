//! Entry points in the shape of Slang's JSON. Its indices count a stage's inputs and outputs as Direct3D does, and are
//! not Vulkan's locations.

use shader_build_reflect::Stage;
use shader_build_reflect::slang::{self, Binding, Variable};

use super::Reflector;
use crate::hir::{Declaration, Modifiers};
use crate::lower::Entry;
use crate::types::{Shape, Type, TypeId};

/// The state of one walk over a parameter.
struct Walk {
    stage: Stage,
    /// `varyingInput`, `varyingOutput` or both.
    kinds: Vec<&'static str>,
    /// The semantic of an enclosing variable, whose index counts on through its parts.
    semantic: Option<(String, u32)>,
    sample_rate: bool,
}

impl Reflector<'_> {
    pub(super) fn slang_entry_point(&self, entry: &Entry, thread_group_size: Option<[u32; 3]>) -> slang::EntryPoint {
        const KINDS: [&str; 2] = ["varyingInput", "varyingOutput"];
        let function = &self.program[entry.function];
        let (mut next, mut sample_rate) = ([0, 0], false);
        let mut describe = |declaration: &Declaration, is_result: bool| {
            let is_stream = self.program.types.object(declaration.ty).is_some_and(|it| it.kind.is_stream());
            let has = |modifier| declaration.modifiers.has(modifier);
            let directions = [!is_result && !is_stream && has(Modifiers::IN), is_result || has(Modifiers::OUT)];
            let sides: Vec<usize> = (0..2).filter(|&side| directions[side] && !has(Modifiers::UNIFORM)).collect();
            let kinds = sides.iter().map(|&side| KINDS[side]).collect();
            let mut walk = Walk { stage: entry.stage, kinds, semantic: None, sample_rate: false };
            let (mut variable, count) = self.varying(declaration, 0, &mut walk);
            for (binding, side) in variable.bindings.iter_mut().zip(sides) {
                if let Binding::Slots { index, .. } = binding {
                    *index = next[side];
                    next[side] += count;
                }
            }
            sample_rate |= walk.sample_rate && directions[0] && entry.stage == Stage::Pixel;
            variable
        };
        let parameters = function.parameters().iter().map(|parameter| describe(parameter, false)).collect();
        let result = (function.result() != TypeId::VOID).then(|| describe(&function.declaration, true));
        slang::EntryPoint {
            name: self.names.text(function.declaration.name).to_owned(),
            stage: entry.stage,
            parameters,
            result: result.map(|result| Variable { name: String::new(), ..result }),
            uses_any_sample_rate_input: sample_rate,
            thread_group_size,
        }
    }

    /// A variable whose first slot is `index`, and how many slots it takes.
    fn varying(&self, declaration: &Declaration, index: u32, walk: &mut Walk) -> (Variable, u32) {
        let inherits = walk.semantic.is_some();
        if !inherits {
            walk.semantic = declaration.semantic.map(|semantic| semantic.parts(self.names));
        }
        let semantic = walk.semantic.clone();
        walk.sample_rate |= declaration.modifiers.has(Modifiers::SAMPLE)
            || semantic.as_ref().is_some_and(|(name, _)| name == "SV_SAMPLEINDEX");
        let (ty, count) = self.varying_type(declaration.ty, walk);
        if !inherits {
            walk.semantic = None;
        }
        let slots = |&kind| Binding::Slots { kind, space: 0, index, count: Some(count) };
        let bindings: Vec<Binding> = walk.kinds.iter().filter(|_| count > 0).map(slots).collect();
        let name = self.names.text(declaration.name).to_owned();
        let stage = Some(walk.stage).filter(|_| !bindings.is_empty());
        (Variable { name, ty: Some(ty), bindings, stage, semantic, ..Variable::default() }, count)
    }

    fn varying_type(&self, ty: TypeId, walk: &mut Walk) -> (slang::Type, u32) {
        let types = &self.program.types;
        match types.get(ty) {
            Type::Struct(id) => {
                let (mut fields, mut total) = (Vec::new(), 0u32);
                for field in types.fields(ty) {
                    let (variable, count) = self.varying(&field.declaration, total, walk);
                    fields.push(if field.is_base {
                        Variable { name: "$base".to_owned(), ..variable }
                    } else {
                        variable
                    });
                    total = total.saturating_add(count);
                }
                let name = self.names.text(types.structs[id.0 as usize].name).to_owned();
                (slang::Type::Struct { name, fields }, total)
            }
            Type::Array(element, length) => {
                let (element_count, first) = (length.unwrap_or(0), walk.semantic.as_ref().map_or(0, |it| it.1));
                let (element_type, count) = self.varying_type(element, walk);
                if let Some((_, index)) = &mut walk.semantic {
                    *index = first.saturating_add((*index - first).saturating_mul(element_count));
                }
                let ty =
                    slang::Type::Array { element_type: Box::new(element_type), element_count, uniform_stride: None };
                (ty, count.saturating_mul(element_count))
            }
            Type::Object(object) if !object.kind.is_resource() && object.element != TypeId::VOID => {
                let (element, count) = self.varying_type(object.element, walk);
                let kind = if object.kind.is_stream() { "outputStream" } else { "patch" };
                (slang::Type::Other(kind, Some(Box::new(element))), count)
            }
            _ => {
                let rows = if let Some((_, Shape::Matrix(rows, _))) = ty.as_numeric() { rows as u32 } else { 1 };
                let Some((name, index)) = &mut walk.semantic else { return (self.slang_leaf(ty), rows) };
                *index = index.saturating_add(rows);
                (self.slang_leaf(ty), if name.starts_with("SV_") && name != "SV_TARGET" { 0 } else { rows })
            }
        }
    }
}
