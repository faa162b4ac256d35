//! The nested modules of `include_shaders!`.

use std::collections::BTreeMap;

use shader_build_reflect::outputs::{Outputs, PATHS_FILE};

use crate::Module;
use crate::emit::{self, Shared};
use crate::names::{Scope, file_stem};
use crate::plan::Plan;
use crate::text::{self, put};

#[derive(Default)]
struct Folder<'a> {
    files: Vec<(&'a str, &'a Plan)>,
    folders: BTreeMap<&'a str, Folder<'a>>,
}

/// A folder or file with its Rust name.
enum Node<'a> {
    File(String, &'a Plan),
    Folder(String, Vec<Node<'a>>),
}

pub fn modules(outputs: &Outputs, folder: Option<&str>) -> Result<Vec<Module>, String> {
    let paths = outputs.paths()?;
    let inside = |root: &str, path: &str| path.strip_prefix(root).is_some_and(|rest| rest.starts_with('/'));
    let roots = match folder {
        None => outputs.shader_dirs().to_vec(),
        Some(folder) => {
            let mut found = outputs.candidates(folder);
            found.retain(|root| paths.iter().any(|path| inside(root, path)));
            match found.as_slice() {
                [] => return Err(format!("no folder of shaders is called `{folder}`")),
                [_] => found,
                [first, second, ..] => return Err(format!("`{folder}` can mean `{first}` or `{second}`")),
            }
        }
    };

    let mut plans = Vec::new();
    for path in &paths {
        let root = roots.iter().find(|root| inside(root, path));
        // A header that does not compile alone is an error only where it is named.
        if (root.is_some() || folder.is_none())
            && let record = outputs.record(path)?
            && record.error.is_none()
        {
            let relative = root.map_or(path.as_str(), |root| &path[root.len() + 1..]);
            plans.push((relative, Plan::of_record(outputs, path, record)?));
        }
    }
    let mut top = Folder::default();
    for (relative, plan) in &plans {
        let mut parts: Vec<&str> = relative.split('/').filter(|part| *part != "..").collect();
        let file = parts.pop().unwrap_or_default();
        parts
            .into_iter()
            .fold(&mut top, |folder, part| folder.folders.entry(part).or_default())
            .files
            .push((file, plan));
    }

    let nodes = name(top);
    let mut shared = Shared::default();
    // A header's own module defines its types, if it has one. Otherwise the first module that needs them does.
    for own_only in [true, false] {
        each_file(&nodes, &mut Vec::new(), &mut |plan, path| shared.offer(plan, path, own_only));
    }
    let mut modules = emit_all(&nodes, &shared, &mut Vec::new());
    if let Some(first) = modules.first_mut() {
        put!(first.body, "const _: &[u8] = {};", emit::include_bytes(&outputs.locate(PATHS_FILE)));
    }
    Ok(modules)
}

fn name(folder: Folder<'_>) -> Vec<Node<'_>> {
    let mut scope = Scope::default();
    scope.claim("__rt");
    let mut nodes: Vec<Node<'_>> =
        folder.folders.into_iter().map(|(own, inner)| Node::Folder(scope.claim(own), name(inner))).collect();
    nodes.extend(folder.files.into_iter().map(|(file, plan)| Node::File(scope.claim(file_stem(file)), plan)));
    nodes
}

fn each_file(nodes: &[Node<'_>], path: &mut Vec<String>, visit: &mut dyn FnMut(&Plan, &[String])) {
    for node in nodes {
        let (Node::File(name, _) | Node::Folder(name, _)) = node;
        path.push(name.clone());
        match node {
            Node::File(_, plan) => visit(plan, path),
            Node::Folder(_, inner) => each_file(inner, path, visit),
        }
        path.pop();
    }
}

fn emit_all(nodes: &[Node<'_>], shared: &Shared, path: &mut Vec<String>) -> Vec<Module> {
    let mut modules = Vec::new();
    for node in nodes {
        let (Node::File(name, _) | Node::Folder(name, _)) = node;
        path.push(name.clone());
        modules.push(match node {
            Node::File(_, plan) => emit::module(plan, name.clone(), shared, path),
            Node::Folder(_, inner) => folder_module(name, emit_all(inner, shared, path)),
        });
        path.pop();
    }
    modules
}

fn folder_module(name: &str, inner: Vec<Module>) -> Module {
    let (mut attributes, mut body) = (String::new(), String::new());
    text::doc(&mut attributes, "", "A folder of shaders.");
    attributes.push_str(emit::ALLOWED_LINTS);
    for Module { name, attributes, body: items } in inner {
        put!(body, "{attributes}pub mod {name} {{\nuse super::__rt;\n{items}}}");
    }
    Module { name: name.to_owned(), attributes, body }
}
