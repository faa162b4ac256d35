//! Joins the reflections of a shader's permutations into one, which fits them all.
//!
//! Whatever the compiler numbered by itself can differ between permutations, because a declaration under `#if` moves
//! those after it. The first permutation to declare a thing fixes its number, and later modules are renumbered.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use shader_build_hlsl::source::Location;
use shader_build_hlsl::{Output, Reflected};
use shader_build_reflect::{Descriptor, DescriptorKind, EntryPoint, Position, Reflection, StageVariable, Type, Use};

use super::renumber::{BindingMoves, LocationMoves, renumber};
use crate::{Message, error_at};

mod data;

use data::TypeMap;

/// The union of the permutations so far.
#[derive(Debug, Default)]
pub struct Merger {
    pub union: Reflected,
    /// The permutation that first declared each thing, by the words that name it in a message.
    origins: HashMap<String, Arc<str>>,
}

/// Something that two permutations declare differently.
struct Conflict {
    subject: String,
    problem: String,
    position: Position,
}

impl Conflict {
    fn new(subject: String, problem: impl Into<String>, position: &Position) -> Box<Conflict> {
        Box::new(Conflict { subject, problem: problem.into(), position: position.clone() })
    }
}

type Merged<T> = Result<T, Box<Conflict>>;

impl Merger {
    /// A union that holds what a program was built with.
    pub fn starting_from(model: Reflection) -> Merger {
        let union = Reflected { automatic: vec![false; model.descriptors.len()], model, ..Reflected::default() };
        Merger { union, origins: HashMap::new() }
    }

    /// Takes the reflection of `output`, which `label` names, into the union and renumbers its modules to fit. A
    /// conflict becomes an error of `output`.
    pub fn fit(&mut self, output: &mut Output, label: &str) {
        let Some(variant) = output.reflection.take() else { return };
        let label = Arc::<str>::from(label);
        for subject in subjects(&variant.model) {
            self.origins.entry(subject).or_insert_with(|| label.clone());
        }
        if self.union.model.source.is_empty() {
            self.union = variant;
        } else if let Err(conflict) = self.merge(variant, output) {
            output.messages.push(self.explain(*conflict, &label));
        }
    }

    fn explain(&self, conflict: Conflict, label: &str) -> Message {
        let Conflict { subject, problem, position: Position { file, line, column } } = conflict;
        let first = self.origins.get(&subject).map(|first| &**first).filter(|first| *first != label);
        let location = Location { file, line, column, length: 0, source_line: String::new() };
        let text = format!("{subject} in {} {problem} in {label}", first.unwrap_or("the built shader"));
        let mut message = error_at(Some(&location).filter(|_| line > 0), text);
        message.help.push("all permutations share one Rust type: declare it alike in both, or apart".to_owned());
        message
    }

    fn merge(&mut self, variant: Reflected, output: &mut Output) -> Merged<()> {
        let Reflected { model: mut variant, automatic, .. } = variant;
        let types = TypeMap::merge(&mut self.union.model, &mut variant)?;
        let (descriptors, bindings) = self.merge_descriptors(variant.descriptors, &automatic, &types)?;
        let union = &mut self.union.model;
        let mut push_constants = Vec::new();
        for mut block in variant.push_constants {
            block.block = types.of_struct(block.block);
            push_constants.push(find_or_add(&mut union.push_constants, block, |known, new| known == new));
        }
        for constant in variant.specialization_constants {
            let (name, identity) = (constant.name.clone(), (constant.id, constant.scalar));
            let at = find_or_add(&mut union.specialization_constants, constant, |known, new| known.name == new.name);
            if (union.specialization_constants[at].id, union.specialization_constants[at].scalar) != identity {
                return Err(Conflict::new(format!("`{name}`"), "has another id or type", &Position::default()));
            }
        }
        for (mut entry, compiled) in variant.entry_points.into_iter().zip(&mut output.entry_points) {
            entry.uses.iter_mut().for_each(|used| used.descriptor = descriptors[used.descriptor]);
            entry.push_constants = entry.push_constants.map(|at| push_constants[at]);
            entry.inputs.iter_mut().chain(&mut entry.outputs).for_each(|variable| types.apply(&mut variable.ty));
            let bare = EntryPoint { inputs: Vec::new(), outputs: Vec::new(), ..entry.clone() };
            let at = find_or_add(&mut union.entry_points, bare, |known, new| known.name == new.name);
            let [inputs, outputs] = merge_entry_point(&mut union.entry_points[at], entry)?;
            if !(bindings.is_empty() && inputs.is_empty() && outputs.is_empty()) {
                for words in compiled.vulkan.iter_mut().chain(compiled.wgpu.iter_mut().flatten()) {
                    renumber(words, &bindings, &inputs, &outputs);
                }
            }
        }
        Ok(())
    }

    /// Gives the index in the union of each descriptor, and the bindings that move.
    fn merge_descriptors(
        &mut self,
        descriptors: Vec<Descriptor>,
        automatic: &[bool],
        types: &TypeMap,
    ) -> Merged<(Vec<usize>, BindingMoves)> {
        let union = &self.union.model.descriptors;
        let by_name: HashMap<&str, usize> = union.iter().enumerate().map(|(at, known)| (&*known.name, at)).collect();
        let (mut indices, mut added, mut moves) = (Vec::new(), Vec::new(), BindingMoves::new());
        for (mut new, &automatic) in descriptors.into_iter().zip(automatic) {
            types.apply_to_kind(&mut new.kind);
            let Some(&at) = by_name.get(&*new.name) else {
                indices.push(union.len() + added.len());
                added.push((new, automatic));
                continue;
            };
            let conflict = |problem| Err(Conflict::new(format!("`{}`", new.name), problem, &new.position));
            if (&union[at].kind, union[at].count) != (&new.kind, new.count) {
                return conflict("has another type");
            } else if point(&union[at]) != point(&new) && !automatic && !self.union.automatic[at] {
                return conflict("has another register");
            }
            moves.insert(point(&new), point(&union[at]));
            indices.push(at);
        }
        for (mut new, automatic) in added {
            let placed = match moves.get(&point(&new)) {
                Some(&shared) => shared,
                None => self.place(&new, automatic)?,
            };
            moves.insert(point(&new), placed);
            (new.set, new.binding) = placed;
            self.union.model.descriptors.push(new);
            self.union.automatic.push(automatic);
        }
        moves.retain(|old, new| old != new);
        Ok((indices, moves))
    }

    /// The set and binding of a descriptor that the union lacks.
    fn place(&self, new: &Descriptor, automatic: bool) -> Merged<(u32, u32)> {
        let union = &self.union.model.descriptors;
        let heap = |descriptor: &Descriptor| match descriptor.kind {
            _ if !descriptor.heap => None,
            DescriptorKind::Sampler { .. } => Some("sampler"),
            DescriptorKind::Counter => Some("counter"),
            _ => Some("resource"),
        };
        if let Some(view) = union.iter().find(|known| new.heap && heap(known) == heap(new)) {
            return Ok(point(view));
        }
        if let Some(at) = union.iter().position(|known| point(known) == point(new))
            && !automatic
            && !self.union.automatic[at]
        {
            let problem = format!("has the same register as `{}`", new.name);
            return Err(Conflict::new(format!("`{}`", union[at].name), problem, &new.position));
        }
        let taken: HashSet<(u32, u32)> = union.iter().map(point).collect();
        Ok((new.binding..=u32::MAX).map(|at| (new.set, at)).find(|at| !taken.contains(at)).unwrap_or(point(new)))
    }
}

fn point(descriptor: &Descriptor) -> (u32, u32) {
    (descriptor.set, descriptor.binding)
}

/// Everything in `model` that a [`Conflict`] can be about.
fn subjects(model: &Reflection) -> Vec<String> {
    let mut subjects: Vec<String> = model.structs.iter().map(|item| format!("the struct `{}`", item.name)).collect();
    subjects.extend(model.descriptors.iter().map(|item| format!("`{}`", item.name)));
    subjects.extend(model.specialization_constants.iter().map(|item| format!("`{}`", item.name)));
    for entry in &model.entry_points {
        subjects.push(format!("`{}`", entry.name));
        subjects.extend(entry.inputs.iter().chain(&entry.outputs).map(|variable| variable_subject(entry, variable)));
    }
    subjects
}

fn variable_subject(entry: &EntryPoint, variable: &StageVariable) -> String {
    format!("`{}{}` of `{}`", variable.semantic, variable.semantic_index, entry.name)
}

fn find_or_add<T>(list: &mut Vec<T>, new: T, same: fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| same(known, &new)).unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

/// Gives the input and output locations that move.
fn merge_entry_point(known: &mut EntryPoint, new: EntryPoint) -> Merged<[LocationMoves; 2]> {
    let conflict = |problem| Err(Conflict::new(format!("`{}`", new.name), problem, &new.position));
    if known.stage != new.stage {
        return conflict("has another stage");
    } else if known.push_constants.zip(new.push_constants).is_some_and(|(first, second)| first != second) {
        return conflict("has other push constants");
    }
    let inputs = merge_variables(&mut known.inputs, &new.inputs, &new)?;
    let outputs = merge_variables(&mut known.outputs, &new.outputs, &new)?;
    known.push_constants = known.push_constants.or(new.push_constants);
    known.requirements.merge(&new.requirements);
    known.wgpu_refusal = known.wgpu_refusal.take().or(new.wgpu_refusal);
    for used in new.uses {
        let unused = Use { descriptor: used.descriptor, ..Use::default() };
        let at = find_or_add(&mut known.uses, unused, |known, new| known.descriptor == new.descriptor);
        known.uses[at].usage.merge(&used.usage);
    }
    Ok([inputs, outputs])
}

fn merge_variables(union: &mut Vec<StageVariable>, all: &[StageVariable], entry: &EntryPoint) -> Merged<LocationMoves> {
    let mut moves = LocationMoves::new();
    let earlier = union.len();
    for new in all {
        let mut placed = new.clone();
        if let Some(own) = locations(new)
            && !new.semantic.starts_with("SV_")
            && union.iter().enumerate().any(|(at, known)| {
                // Variables of one permutation may share a location, as components of it.
                let stays = at >= earlier && all.iter().any(|sibling| sibling == known);
                !stays && locations(known).is_some_and(|other| other.start < own.end && own.start < other.end)
            })
        {
            placed.location = union.iter().filter_map(|known| Some(locations(known)?.end)).max();
        }
        let at = find_or_add(union, placed, |a, b| (&a.semantic, a.semantic_index) == (&b.semantic, b.semantic_index));
        if union[at].ty != new.ty {
            return Err(Conflict::new(variable_subject(entry, new), "has another type", &entry.position));
        }
        if let (Some(old), Some(moved)) = (locations(new), locations(&union[at])) {
            moves.extend(old.zip(moved).filter(|(old, moved)| old != moved));
        }
    }
    Ok(moves)
}

fn locations(variable: &StageVariable) -> Option<std::ops::Range<u32>> {
    fn count(ty: &Type) -> u32 {
        match ty {
            Type::Vector(scalar, length) => (scalar.size() * length).div_ceil(16),
            Type::Matrix { scalar, rows, columns, .. } => rows * (scalar.size() * columns).div_ceil(16),
            Type::Array(element, length) => count(element) * length,
            _ => 1,
        }
    }
    variable.location.map(|first| first..first + count(&variable.ty))
}
