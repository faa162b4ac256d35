//! Writing Rust source, such that a user's text stays text.

/// Appends a formatted line.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        _ = writeln!($out, $($format)*);
    }};
}
pub(crate) use put;

/// Text that Markdown shows as it is: it can open no code block (which would be a doctest), link or HTML tag.
pub fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for line in text.split(['\n', '\r']) {
        for character in line.trim().chars() {
            match character {
                _ if character.is_ascii_punctuation() => escaped.extend(['\\', character]),
                // rustc refuses some of these in a comment.
                _ if is_invisible(character) => escaped += &format!("&#{};", u32::from(character)),
                _ => escaped.push(character),
            }
        }
        escaped.push('\n');
    }
    escaped.trim().to_owned()
}

fn is_invisible(character: char) -> bool {
    if character.is_ascii() { character.is_ascii_control() } else { character.escape_debug().len() > 1 }
}

/// Appends a doc comment: the HLSL comment, if there is one, then our own Markdown.
pub fn doc(out: &mut String, comment: &str, markdown: &str) {
    let text = if comment.is_empty() { markdown.to_owned() } else { format!("{}\n\n{markdown}", plain(comment)) };
    text.trim().lines().for_each(|line| put!(out, "/// {line}"));
}

/// A string literal for `#[diagnostic::on_unimplemented]`, in which braces name parameters.
pub fn diagnostic(text: &str) -> String {
    let visible: String = text.chars().map(|c| if is_invisible(c) { ' ' } else { c }).collect();
    format!("{:?}", visible.replace('{', "{{").replace('}', "}}"))
}

/// `items` with commas between them.
pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// An `Option` expression.
pub fn option(value: Option<String>) -> String {
    value.map_or_else(|| "__rt::None".to_owned(), |value| format!("__rt::Some({value})"))
}

/// A list of types as nested pairs.
pub fn type_list<'a>(types: impl DoubleEndedIterator<Item = &'a str>) -> String {
    types.rfold("()".to_owned(), |rest, first| format!("({first}, {rest})"))
}

/// Indents lines by the brackets that end and start them.
pub fn indent(source: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0_usize);
    for line in source.lines() {
        depth = depth.saturating_sub(usize::from(line.starts_with(['}', ']'])));
        put!(indented, "{:width$}{line}", "", width = depth * 4);
        depth += usize::from(line.ends_with(['{', '[']) && !line.starts_with("///"));
    }
    indented
}
