//! DXC's mapping: `vk::binding` first, then registers, then the lowest free binding for whatever is left.

use super::ranges::Ranges;
use super::{Context, Stated, class_of, letter};
use crate::diagnostics::Diagnostics;
use crate::hash::HashMap;
use crate::hir::RegisterClass;
use crate::options::BindingPoint;
use crate::resources::{Count, Descriptor, DescriptorKind, Origin, Step};

/// What DXC numbers as one variable: a resource, or the parts of a struct, which take consecutive bindings.
struct Variable {
    /// The first descriptor, which speaks for all.
    first: usize,
    /// The others, with their distance from the first's binding.
    parts: Vec<(usize, u32)>,
    width: u32,
}

struct Numbering<'a> {
    context: Context<'a>,
    points: Vec<Option<BindingPoint>>,
    taken: HashMap<u32, Ranges>,
}

pub fn assign(context: Context<'_>, stated: &[Stated], diagnostics: &mut Diagnostics) -> Vec<Option<BindingPoint>> {
    let (descriptors, options) = (&context.resources.descriptors, context.options);
    let mut numbering = Numbering { context, points: vec![None; descriptors.len()], taken: HashMap::default() };
    for point in context.heap_points().into_iter().flatten() {
        numbering.taken.entry(point.set).or_default().take(point.binding, 1);
    }
    let mut variables = variables(context, stated);
    variables.retain(|variable| {
        let (descriptor, stated) = (&descriptors[variable.first], stated[variable.first]);
        let point = if options.registers.is_empty() {
            numbering.stated_point(descriptor, stated)
        } else {
            let listed = numbering.listed_point(descriptor, stated);
            listed.unwrap_or_else(|text| {
                diagnostics.error(descriptor.span, text);
                None
            })
        };
        point.inspect(|&point| numbering.place(variable, point)).is_none()
    });
    for variable in &variables {
        let (descriptor, stated) = (&descriptors[variable.first], stated[variable.first]);
        let space = stated.space.unwrap_or(options.default_space);
        let shifts = options.auto_shift && !matches!(descriptor.kind, DescriptorKind::Counter(_));
        let shift = |space| context.shift(class_of(descriptor.kind), space).filter(|_| shifts).unwrap_or(0);
        match options.globals.filter(|_| context.is_loose_globals(descriptor)) {
            Some(BindingPoint { set, binding }) => {
                numbering.points[variable.first] =
                    Some(BindingPoint { set, binding: binding.saturating_add(shift(set)) });
            }
            None => {
                let point =
                    numbering.free(stated.set.unwrap_or(context.set_of_space(space)), shift(space), variable.width);
                numbering.place(variable, point);
            }
        }
    }
    numbering.place_heaps();
    numbering.points
}

impl Numbering<'_> {
    fn stated_point(&self, descriptor: &Descriptor, stated: Stated) -> Option<BindingPoint> {
        let space = stated.space.unwrap_or(self.context.options.default_space);
        let set = stated.set.unwrap_or(self.context.set_of_space(space));
        let binding = stated.binding.or_else(|| {
            let (class, index) = stated.slot.filter(|_| !matches!(descriptor.kind, DescriptorKind::Counter(_)))?;
            let class = if stated.combined && class == RegisterClass::S { RegisterClass::T } else { class };
            Some(index.saturating_add(self.context.shift(class, space).unwrap_or(0)))
        });
        binding.map(|binding| BindingPoint { set, binding })
    }

    /// The point that `-fvk-bind-register` gives. A counter has none.
    fn listed_point(&self, descriptor: &Descriptor, stated: Stated) -> Result<Option<BindingPoint>, &'static str> {
        let options = self.context.options;
        if matches!(descriptor.kind, DescriptorKind::Counter(_)) {
            return Ok(self.stated_point(descriptor, stated));
        } else if self.context.is_loose_globals(descriptor) {
            return options
                .globals
                .map(Some)
                .ok_or("with `-fvk-bind-register`, loose globals need `-fvk-bind-globals`");
        }
        let (class, index) = stated.slot.ok_or("with `-fvk-bind-register`, every resource needs a register")?;
        let wanted = (letter(class), index, stated.space.unwrap_or(options.default_space));
        let listed = options.registers.iter().rfind(|it| (it.letter, it.register, it.space) == wanted);
        listed.map(|it| Some(it.point)).ok_or("no `-fvk-bind-register` names this resource's register")
    }

    fn place(&mut self, variable: &Variable, point: BindingPoint) {
        self.taken.entry(point.set).or_default().take(point.binding, variable.width as u64);
        self.points[variable.first] = Some(point);
        for &(part, distance) in &variable.parts {
            self.points[part] = Some(BindingPoint { binding: point.binding.saturating_add(distance), ..point });
        }
    }

    fn free(&mut self, set: u32, lowest: u32, width: u32) -> BindingPoint {
        let binding = self.taken.entry(set).or_default().take_free(lowest, width as u64);
        BindingPoint { set, binding: binding.unwrap_or(u32::MAX) }
    }

    fn place_heaps(&mut self) {
        let descriptors = &self.context.resources.descriptors;
        for (heap, mut point) in self.context.heap_points().into_iter().enumerate() {
            for (at, descriptor) in descriptors.iter().enumerate() {
                if Context::heap_of(descriptor) == Some(heap) {
                    self.points[at] = Some(*point.get_or_insert_with(|| self.free(0, 0, 1)));
                }
            }
        }
    }
}

/// The variables, in the order in which DXC makes them.
fn variables(context: Context<'_>, stated: &[Stated]) -> Vec<Variable> {
    let descriptors = &context.resources.descriptors;
    // A global, and for what a block declares also which member.
    let owner = |at: usize| match &descriptors[at].origin {
        Origin::Global(global, path) => Some((*global, path.first().copied().filter(|_| stated[at].in_block))),
        Origin::Heap(_) => None,
    };
    let is_in_struct = |at: usize| {
        matches!(&descriptors[at].origin, Origin::Global(_, path)
            if path.iter().skip(usize::from(stated[at].in_block)).any(|step| matches!(step, Step::Field(_))))
    };
    // Once any struct holds resources, DXC keeps a binding free for each element of every array.
    let counts_elements = (0..descriptors.len()).any(is_in_struct);

    let mut variables: Vec<Variable> = Vec::with_capacity(descriptors.len());
    // The variable that may gain parts, and the block whose members come before it.
    let (mut open, mut block) = (None::<usize>, None::<Variable>);
    for (at, descriptor) in descriptors.iter().enumerate() {
        let Some((global, _)) = owner(at).filter(|_| context.is_bound(descriptor)) else { continue };
        let is_counter = matches!(descriptor.kind, DescriptorKind::Counter(_));
        let width = match descriptor.count {
            Count::Fixed(count) if counts_elements => count,
            _ => 1,
        };
        variables.extend(block.take_if(|block| owner(block.first).is_some_and(|(own, _)| own != global)));
        match open.map(|at| &mut variables[at]).filter(|open| !is_counter && owner(open.first) == owner(at)) {
            Some(open) => {
                open.parts.push((at, open.width));
                open.width = open.width.saturating_add(width);
            }
            None if descriptor.members.is_some() && stated.get(at + 1).is_some_and(|next| next.in_block) => {
                block = Some(Variable { first: at, parts: Vec::new(), width });
            }
            None => {
                open = if is_counter { open } else { Some(variables.len()) };
                variables.push(Variable { first: at, parts: Vec::new(), width });
            }
        }
    }
    variables.extend(block);
    variables
}
