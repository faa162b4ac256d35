//! Keeps expansions in `OUT_DIR`. rustc runs a macro after every edit, and Cargo builds the generator unoptimized.
//!
//! An entry is a list of texts with NUL between them: a seal, the names of the files that were read, then three for
//! each module. The seal hashes the rest of the entry, those files and the generator, so a stale or torn one is ignored.

use std::fs;
use std::path::PathBuf;

use shader_build_codegen::Module;
use shader_build_reflect::outputs::{ContentHash, Outputs};

const FOLDER: &str = "shader-build-expansions";

/// What `generate` gives, or gave for the same `request` while the files that it read were as they are now.
pub fn modules(
    out_dir: Option<PathBuf>,
    outputs: &Outputs,
    request: &str,
    generate: impl FnOnce(&Outputs) -> Result<Vec<Module>, String>,
) -> Result<Vec<Module>, String> {
    // A package with prebuilt shaders and no build script has nowhere to write.
    let Some(out_dir) = out_dir else { return generate(outputs) };
    let name = ContentHash::of(format!("{request} {:?} {:?}", outputs.locate(""), outputs.shader_dirs()).as_bytes());
    let folder = out_dir.join(FOLDER);
    let file = folder.join(name.to_string());
    if let Some(modules) = fs::read_to_string(&file).ok().and_then(|entry| decode(&entry, outputs)) {
        return Ok(modules);
    }

    let (modules, inputs) = outputs.logging(generate);
    let modules = modules?;
    let mut text = inputs.iter().map(|(file, _)| file.as_str()).collect::<Vec<_>>().join("\n");
    for Module { name, attributes, body } in &modules {
        text.extend(["\0", name, "\0", attributes, "\0", body]);
    }
    let seal = seal(&text, inputs.iter().map(|(_, state)| *state));
    // Where `OUT_DIR` is read-only, the next expansion is only slower.
    _ = fs::create_dir_all(folder).and_then(|()| fs::write(file, format!("{seal}\0{text}")));
    Ok(modules)
}

fn decode(entry: &str, outputs: &Outputs) -> Option<Vec<Module>> {
    let (stored_seal, text) = entry.split_once('\0')?;
    let mut parts = text.split('\0');
    if stored_seal != seal(text, parts.next()?.lines().map(|file| outputs.state(file))) {
        return None;
    }
    let mut part = || parts.next().map(str::to_owned);
    Some(std::iter::from_fn(|| Some(Module { name: part()?, attributes: part()?, body: part()? })).collect())
}

fn seal(text: &str, inputs: impl Iterator<Item = ContentHash>) -> String {
    let own = ContentHash::of(env!("GENERATOR").as_bytes()).then(text.as_bytes());
    inputs.fold(own, |seal, input| seal.then(&input.0.to_le_bytes())).to_string()
}

#[test]
fn an_entry_serves_until_it_is_damaged_or_a_file_that_was_read_changes() {
    use shader_build_reflect::outputs::{INDEX_FILE, PATHS_FILE};

    let out_dir = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| fs::write(out_dir.path().join(file), text).unwrap();
    write(INDEX_FILE, &Outputs::index_text(&[]));
    let (outputs, mut runs) = (Outputs::open(out_dir.path().to_owned()).unwrap(), 0);
    // The body tells which run made it, and what that read.
    let mut body = |request| {
        let generate = |outputs: &Outputs| {
            runs += 1;
            let body = format!("{runs} {}", outputs.paths().unwrap_or_default().concat());
            Ok(vec![Module { name: "a".to_owned(), attributes: String::new(), body }])
        };
        modules(Some(out_dir.path().to_owned()), &outputs, request, generate).unwrap().remove(0).body
    };
    assert_eq!([body("first"), body("first"), body("second")], ["1 ", "1 ", "2 "]);
    write(PATHS_FILE, r#"["new"]"#);
    assert_eq!([body("first"), body("first")], ["3 new", "3 new"]);
    write(PATHS_FILE, r#"["old"]"#);
    assert_eq!(body("first"), "4 old");
    for entry in fs::read_dir(out_dir.path().join(FOLDER)).unwrap().flatten() {
        let text = fs::read(entry.path()).unwrap();
        fs::write(entry.path(), &text[..text.len() - 1]).unwrap();
    }
    assert_eq!(body("first"), "5 old");
}
