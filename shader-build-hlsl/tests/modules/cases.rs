//! Each shader in `cases.hlsl` gives valid modules, or else the error that its title names after `refused:`.
//! A line `// has: TEXT` or `// lacks: TEXT` speaks of the disassembly.

use shader_build_hlsl::options::{LanguageVersion, Options};

use crate::support::{compile, disassemble, render, valid_modules};

fn check(title: &str, source: &str) {
    let (mut options, files) = (Options::default(), [("case.hlsl", source)]);
    options.language.enable_16bit_types = source.contains("16_t");
    if title.contains("HLSL 2018") {
        options.language.version = LanguageVersion::V2018;
    }
    if let Some(words) = title.strip_prefix("refused: ") {
        let messages = compile(&files, &options).messages;
        let error = messages.iter().find(|message| message.is_error());
        assert!(error.is_some_and(|it| it.text.contains(words) && it.location.is_some()), "{}", render(&messages));
        return;
    }
    let text: String = valid_modules(&files, &options).iter().map(|module| disassemble(module)).collect();
    for (kind, words) in source.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(": ")) {
        assert_eq!(text.contains(words), kind == "has", "{kind}: {words}\n{text}");
    }
}

#[test]
fn cases() {
    let cases = include_str!("cases.hlsl").split("//// ").skip(1).map(|case| case.split_once('\n').unwrap());
    let failed: Vec<_> = cases
        .filter(|(title, source)| std::panic::catch_unwind(|| check(title.trim(), source)).is_err())
        .map(|(title, _)| title)
        .collect();
    assert_eq!(failed, [""; 0]);
}
