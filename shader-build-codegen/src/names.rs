//! Rust names for HLSL ones.

use std::collections::{HashMap, HashSet};

/// Keywords that `r#` makes into names.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Words that cannot be names at all.
const FORBIDDEN: [&str; 5] = ["_", "self", "Self", "super", "crate"];

/// Names that generated items, or the derives on them, need for something else.
const RESERVED_IN_MODULES: [&str; 28] = [
    "bool",
    "str",
    "usize",
    "u8",
    "i8",
    "u16",
    "i16",
    "u32",
    "i32",
    "u64",
    "i64",
    "f32",
    "f64",
    "__rt",
    "__at",
    "__bytes",
    "__values",
    "__self_discr",
    "__arg1_discr",
    "f",
    "other",
    "state",
    "Api",
    "Previous",
    "AnyInput",
    "AnyFlavor",
    "hlsl",
    "REFLECTION_JSON",
];

/// The names of one scope. A name that is taken gets `_` after it, then `_2` and so on.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    repeats: HashMap<String, u32>,
}

impl Scope {
    pub fn of_module() -> Scope {
        Scope { taken: RESERVED_IN_MODULES.into_iter().map(str::to_owned).collect(), repeats: HashMap::new() }
    }

    /// A Rust name for `wanted` that nothing else in the scope has.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = identifier(wanted);
        let mut name = stem.clone();
        while FORBIDDEN.contains(&name.as_str()) || !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(stem.clone()).or_default();
            *repeats += 1;
            name = if *repeats == 1 { format!("{stem}_") } else { format!("{stem}_{repeats}") };
        }
        if KEYWORDS.binary_search(&name.as_str()).is_ok() { format!("r#{name}") } else { name }
    }
}

/// The runs of ASCII letters, digits and underscores in `text`, joined by underscores.
fn identifier(text: &str) -> String {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|run| !run.is_empty());
    let name = runs.collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| !c.is_ascii_digit()) { name } else { format!("_{name}") }
}

/// The words of a name in any convention: `VSMain`, `vs_main` and `vsMain` all have two.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = identifier(name).chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_ascii_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (after_lower || before_lower) {
            spaced.push('_');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub fn snake_case(name: &str) -> String {
    words(name).join("_")
}

pub fn pascal_case(name: &str) -> String {
    words(name).iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

/// A file's name without its folders and without `.hlsl` or `.spv`.
pub fn file_stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((stem, extension)) if ["hlsl", "spv"].iter().any(|own| extension.eq_ignore_ascii_case(own)) => stem,
        _ => name,
    }
}

pub fn module_name(path: &str) -> String {
    Scope::default().claim(file_stem(path))
}
