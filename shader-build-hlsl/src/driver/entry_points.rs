//! Finds the entry points of a file, and their stages.
//!
//! Attributes decide first, then system-value semantics, then the function's name, then the file's.

use shader_build_reflect::Stage;

use super::EntryPoints;
use crate::diagnostics::{Diagnostics, nearest};
use crate::hir::{AttributeKind, Declaration, ExprId, ExprKind, Function, FunctionId, Modifiers, Program};
use crate::lower::{Effects, Entry};
use crate::source::{Interner, SourceMap, Span};
use crate::types::{ObjectKind, Type, TypeId};

const VERTEX_WORDS: [&str; 5] = ["vs", "vert", "vertex", "vsh", "vsmain"];
const PIXEL_WORDS: [&str; 9] = ["ps", "fs", "frag", "fragment", "pixel", "psh", "fsh", "psmain", "fsmain"];
const PIXEL_OUTPUTS: [&str; 4] = ["SV_TARGET", "SV_DEPTH", "SV_COVERAGE", "SV_STENCILREF"];
const VERTEX_INPUTS: [&str; 2] = ["SV_VERTEXID", "SV_INSTANCEID"];

pub struct Finder<'a> {
    pub program: &'a Program,
    pub names: &'a Interner,
    pub map: &'a SourceMap,
}

/// The semantics of a function's parameters and result.
#[derive(Default)]
struct Signature {
    inputs: Vec<String>,
    outputs: Vec<String>,
    /// Whether something lacks a semantic.
    incomplete: bool,
    /// Whether a semantic stands in the signature itself, and not in a struct.
    direct: bool,
}

impl<'a> Finder<'a> {
    /// The entry points that `wanted` asks for. An error about a missing one points at `end`.
    pub fn find(&self, wanted: &EntryPoints, end: Span, diagnostics: &mut Diagnostics) -> Vec<Entry> {
        let entry = |(function, stage): (FunctionId, Option<Stage>)| Some(Entry { function, stage: stage? });
        match wanted {
            EntryPoints::Named(all) => {
                all.iter().filter_map(|(name, stage)| self.named(name, *stage, end, diagnostics)).collect()
            }
            EntryPoints::Library => {
                let is_exported =
                    |it: &Function| it.declaration.modifiers.has(Modifiers::EXPORT) && stated_stage(it).is_none();
                for (_, function) in self.functions().filter(|(_, function)| is_exported(function)) {
                    let text = "Vulkan links no functions, so this one is not exported";
                    diagnostics.warning(function.declaration.span, "ignored-attributes", text);
                }
                self.functions().map(|(id, it)| (id, stated_stage(it))).filter_map(entry).collect()
            }
            EntryPoints::Discover => {
                let called = self.called();
                let stages = self.functions().map(|(id, it)| (id, self.discovered_stage(it, called[id.0 as usize])));
                let mut entries: Vec<Entry> = stages.filter_map(entry).collect();
                if !entries.iter().all(|entry| self.may_be_helper(entry.function)) {
                    entries.retain(|entry| !self.may_be_helper(entry.function));
                }
                let mut seen = crate::hash::HashMap::default();
                for declaration in entries.iter().map(|entry| &self.program[entry.function].declaration) {
                    if let Some(first) = seen.insert(declaration.name, declaration.span) {
                        self.report_twins(first, declaration, diagnostics);
                    }
                }
                entries
            }
        }
    }

    fn functions(&self) -> impl Iterator<Item = (FunctionId, &'a Function)> + use<'a> {
        let all = self.program.functions.iter().zip(0..).map(|(function, at)| (FunctionId(at), function));
        all.filter(|(_, function)| function.body.is_some() && !function.is_member_or_instance)
    }

    fn named(&self, name: &str, stage: Option<Stage>, end: Span, diagnostics: &mut Diagnostics) -> Option<Entry> {
        let symbol = self.names.find(name.rsplit("::").next().unwrap_or(name));
        let mut found: Vec<_> = self.functions().filter(|(_, it)| Some(it.declaration.name) == symbol).collect();
        if let Some((scope, _)) = name.rsplit_once("::") {
            let scope = || scope.split("::").filter(|part| !part.is_empty());
            found.retain(|(_, function)| function.scope.iter().map(|&part| self.names.text(part)).eq(scope()));
        } else if found.iter().any(|(_, function)| function.scope.is_empty()) {
            found.retain(|(_, function)| function.scope.is_empty());
        }
        match found[..] {
            [(function, only)] => Some(Entry { function, stage: stage.unwrap_or_else(|| self.likeliest_stage(only)) }),
            [(_, first), (_, second), ..] => {
                self.report_twins(first.declaration.span, &second.declaration, diagnostics);
                None
            }
            [] => {
                let error = diagnostics.error(end, format!("the entry point `{name}` is not defined"));
                let similar = nearest(name, self.functions().map(|(_, it)| self.names.text(it.declaration.name)));
                similar.map(|similar| error.help(format!("did you mean `{similar}`?")));
                None
            }
        }
    }

    fn report_twins(&self, first: Span, second: &Declaration, diagnostics: &mut Diagnostics) {
        let text = format!("there are two entry points called `{}`", self.names.text(second.name));
        diagnostics.error(second.span, text).note(first, "the first is here");
    }

    /// For each function, whether something calls it.
    fn called(&self) -> Vec<bool> {
        let mut called = vec![false; self.program.functions.len()];
        for expr in &self.program.exprs {
            if let ExprKind::Call(callee, _) = expr.kind {
                called[callee.0 as usize] = true;
            }
        }
        for attribute in self.program.functions.iter().flat_map(|function| &function.declaration.attributes) {
            if let AttributeKind::PatchConstantFunction(callee) = attribute.kind {
                called[callee.0 as usize] = true;
            }
        }
        called
    }

    fn discovered_stage(&self, function: &Function, is_called: bool) -> Option<Stage> {
        if let Some(stage) = self.attribute_stage(function) {
            // DXC ignores a stray `[numthreads]` on a helper.
            let is_helper = is_called && stated_stage(function).is_none() && self.signature(function).incomplete;
            return Some(stage).filter(|_| !is_helper);
        }
        let words = words(self.names.text(function.declaration.name));
        let (hint, says_main) = (hinted_stage(&words), words.iter().any(|word| word.ends_with("main")));
        let is_usual = is_usual_name(&words);
        if !function.scope.is_empty() || is_called && hint.is_none() && !is_usual {
            return None;
        }
        let signature = self.signature(function);
        let is_empty = signature.inputs.is_empty() && signature.outputs.is_empty();
        // A helper may take and give the structs of a stage too, but it rarely has the form of one.
        let changes_input = function.parameters().iter().any(|it| {
            it.ty == function.result() || it.modifiers.has(Modifiers::IN) && it.modifiers.has(Modifiers::OUT)
        });
        let is_entry = match (is_called, signature.incomplete) {
            (true, incomplete) => !incomplete && !is_empty && (says_main || signature.direct),
            // A slip in the signature must be an error, not a file without shaders.
            (false, true) => is_usual && (says_main || !is_empty) || signature.direct && hint.is_some(),
            (false, false) if is_usual => true,
            (false, false) if hint.is_some() || says_main => !is_empty,
            (false, false) => {
                let has_form = signature.direct || !changes_input && !signature.inputs.is_empty();
                has_form && signature.stage().or_else(|| self.file_stage()).is_some() && !signature.outputs.is_empty()
                    || signature.direct && signature.stage().is_some()
            }
        };
        let is_patch_function = signature.outputs.iter().any(|semantic| semantic.ends_with("TESSFACTOR"));
        let takes_patch = function.parameters().iter().any(|it| self.program.types.object(it.ty).is_some());
        (is_entry && !is_patch_function && (is_usual || !takes_patch)).then(|| self.likeliest_stage(function))
    }

    /// Whether a function that has the form of an entry point lies in a header, and has no other sign of being one.
    fn may_be_helper(&self, id: FunctionId) -> bool {
        let (function, declaration) = (&self.program[id], &self.program[id].declaration);
        let words = words(self.names.text(declaration.name));
        let names_stage = |word: &String| word.ends_with("main") || word.len() == 2 && word.ends_with('s');
        self.map.position(declaration.span).is_some_and(|(file, ..)| file > 0)
            && declaration.attributes.is_empty()
            && !(is_usual_name(&words) || words.iter().any(names_stage) || self.signature(function).direct)
    }

    fn likeliest_stage(&self, function: &Function) -> Stage {
        let signature = self.signature(function);
        let by_name = || hinted_stage(&words(self.names.text(function.declaration.name)));
        let reads = |name: &str| signature.inputs.iter().any(|semantic| semantic == name);
        let writes_color = signature.outputs.iter().all(|semantic| matches!(semantic.as_str(), "COLOR" | "DEPTH"));
        let stage = self.attribute_stage(function).or(signature.stage());
        let stage = stage.or(reads("SV_DISPATCHTHREADID").then_some(Stage::Compute));
        stage.or_else(by_name).or_else(|| self.file_stage()).unwrap_or(if writes_color {
            Stage::Pixel
        } else {
            Stage::Vertex
        })
    }

    fn file_stage(&self) -> Option<Stage> {
        hinted_stage(&words(&self.map.files().next()?.0.file_name()?.to_string_lossy()))
    }

    fn attribute_stage(&self, function: &Function) -> Option<Stage> {
        let has = |is: fn(&AttributeKind) -> bool| function.declaration.attributes.iter().any(|it| is(&it.kind));
        let takes = |kind| {
            function.parameters().iter().any(|it| self.program.types.object(it.ty).is_some_and(|it| it.kind == kind))
        };
        Some(if function.declaration.attributes.is_empty() {
            return None;
        } else if let Some(stage) = stated_stage(function) {
            stage
        } else if has(|it| {
            matches!(it, AttributeKind::PatchConstantFunction(_) | AttributeKind::OutputControlPoints(_))
        }) {
            Stage::Hull
        } else if has(|it| matches!(it, AttributeKind::MaxVertexCount(_))) {
            Stage::Geometry
        } else if has(|it| matches!(it, AttributeKind::Domain(_))) && !takes(ObjectKind::InputPatch) {
            Stage::Domain
        } else if has(|it| matches!(it, AttributeKind::OutputTopology(_))) {
            Stage::Mesh
        } else if has(|it| matches!(it, AttributeKind::NumThreads(_))) {
            if self.dispatches_mesh(function) { Stage::Amplification } else { Stage::Compute }
        } else if has(|it| matches!(it, AttributeKind::EarlyDepthStencil)) {
            Stage::Pixel
        } else {
            return None;
        })
    }

    /// Whether `function`, or something that it calls, calls `DispatchMesh`.
    fn dispatches_mesh(&self, function: &Function) -> bool {
        const NAME: &str = "DispatchMesh";
        let is_dispatch =
            |&call: &ExprId| matches!(self.program[call].kind, ExprKind::Intrinsic(row, _) if row.name == NAME);
        let calls = |(function, _)| {
            let entry = [Entry { function, stage: Stage::Compute }];
            Effects::of(self.program, self.names, &entry, &mut Diagnostics::default()).calls.iter().any(is_dispatch)
        };
        self.names.find(NAME).is_some()
            && self.functions().find(|(_, it)| std::ptr::eq(*it, function)).is_some_and(calls)
    }

    fn signature(&self, function: &Function) -> Signature {
        let mut signature = Signature::default();
        let parameters = function.parameters().iter().filter(|it| !it.modifiers.has(Modifiers::UNIFORM));
        let result = Some(&function.declaration).filter(|it| it.ty != TypeId::VOID);
        let sides = parameters.map(|it| (it, it.modifiers.has(Modifiers::OUT))).chain(result.map(|it| (it, true)));
        for (declaration, is_output) in sides {
            let semantics = if is_output { &mut signature.outputs } else { &mut signature.inputs };
            signature.incomplete |= !self.collect_semantics(declaration, semantics);
            signature.direct |= declaration.semantic.is_some();
        }
        signature
    }

    /// Adds the semantics in `declaration`, and says whether all its parts have one.
    fn collect_semantics(&self, declaration: &Declaration, semantics: &mut Vec<String>) -> bool {
        /// No stage has this many inputs, and it ends the walk of a huge struct.
        const MOST: usize = 256;
        let types = &self.program.types;
        if let Some(semantic) = declaration.semantic {
            semantics.push(semantic.parts(self.names).0);
            return semantics.len() < MOST;
        }
        let inner = types.innermost(declaration.ty);
        let has_parts = matches!(types.get(inner), Type::Struct(_)) && types.traits(inner).data;
        declaration.attributes.iter().any(|it| matches!(it.kind, AttributeKind::BuiltIn(_)))
            || has_parts
                && types.fields(inner).iter().all(|it| {
                    !types.traits(it.declaration.ty).data && it.is_base
                        || self.collect_semantics(&it.declaration, semantics)
                })
    }
}

impl Signature {
    /// The stage that the system values prove.
    fn stage(&self) -> Option<Stage> {
        let any =
            |semantics: &[String], starts: &[&str]| semantics.iter().any(|it| starts.iter().any(|s| it.starts_with(s)));
        if any(&self.outputs, &PIXEL_OUTPUTS) {
            Some(Stage::Pixel)
        } else if any(&self.outputs, &["SV_POSITION"]) || any(&self.inputs, &VERTEX_INPUTS) && !self.outputs.is_empty()
        {
            Some(Stage::Vertex)
        } else {
            (self.outputs.is_empty() && any(&self.inputs, &["SV_POSITION", "SV_ISFRONTFACE"])).then_some(Stage::Pixel)
        }
    }
}

fn stated_stage(function: &Function) -> Option<Stage> {
    function.declaration.find(|kind| if let AttributeKind::Shader(stage) = *kind { Some(stage) } else { None })
}

/// Whether a name says nothing but that it is an entry point, as `main` and `VertexShader` do.
fn is_usual_name(words: &[String]) -> bool {
    let is_telling = |word: &String| word == "main" || hinted_stage(std::slice::from_ref(word)).is_some();
    words.iter().any(is_telling) && words.iter().all(|word| is_telling(word) || word == "shader" || word == "entry")
}

/// The stage that the last telling word names.
fn hinted_stage(words: &[String]) -> Option<Stage> {
    words.iter().rev().map(String::as_str).find_map(|word| match word {
        _ if VERTEX_WORDS.contains(&word) => Some(Stage::Vertex),
        _ if PIXEL_WORDS.contains(&word) => Some(Stage::Pixel),
        _ => None,
    })
}

/// The words of a name in lower case: `VSMain`, `vs_main` and `mainVS` each have `vs` and `main`.
fn words(name: &str) -> Vec<String> {
    let (bytes, mut words, mut start) = (name.as_bytes(), Vec::new(), 0);
    for at in 0..=bytes.len() {
        let is = |at: usize, test: fn(&u8) -> bool| bytes.get(at).is_some_and(test);
        let starts_word = is(at, u8::is_ascii_uppercase)
            && at > 0
            && (is(at - 1, u8::is_ascii_lowercase) || is(at + 1, u8::is_ascii_lowercase));
        let is_gap = !is(at, u8::is_ascii_alphabetic);
        if starts_word || is_gap {
            words.extend((start < at).then(|| name[start..at].to_ascii_lowercase()));
            start = at + usize::from(is_gap);
        }
    }
    words
}
