//! Files as people save them.

use crate::project::{Project, contents, module_of, storing};

#[test]
fn every_way_of_saving_gives_the_same_module() {
    let source = format!("// größe\n#define TWO \\\n 2\n{}", storing("TWO"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{source}").encode_utf16().flat_map(bytes).collect();
    let with_comment = |bytes: &[u8]| [b"// ", bytes, b"\n", source.as_bytes()].concat();
    let saved: [Vec<u8>; 8] = [
        source.replace('\n', "\r\n").into(),
        source.replace('\n', "\r").into(),
        format!("\u{feff}{source}").into(),
        source.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        with_comment(b"gr\xf6\xdfe \x93quoted\x94"),
        // Shift-JIS, ending in a character whose second byte is a backslash.
        [b"// \x95\x5c\n", storing("2").as_bytes()].concat(),
    ];
    let clean = module_of(&source);
    for (at, bytes) in saved.iter().enumerate() {
        let project = Project::new("", &[]);
        project.write("ä b/Sh ader.HLSL", bytes);
        project.build();
        assert!(project.module("ä b/Sh ader.HLSL", 0) == clean, "way {at} gives another module");
    }
}

#[test]
fn includes_are_found_as_on_windows() {
    let source =
        format!("#include \"..\\Common\\VALUE.hlsli\"\n#include \"../common/value.hlsli\"\n{}", storing("value"));
    let header = "#pragma once\nstatic const int value = 2;";
    let project = Project::new("", &[("shaders/post/a.hlsl", &source), ("shaders/common/value.hlsli", header)]);
    let report = project.build();
    assert!(report.files.contains(&project.path("shaders/common/value.hlsli")));
    assert_eq!(project.module("post/a.hlsl", 0), module_of(&storing("2")));
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_differ_only_in_case_are_an_error() {
    let project = Project::new("", &[("a.hlsl", "#include \"b.h\""), ("b.h", ""), ("B.h", "")]);
    project.assert_fails_with(&["a.hlsl:1:", "`B.h` and `b.h`"]);
    Project::new("", &[("c.hlsl", ""), ("C.hlsl", "")]).assert_fails_with(&["`C.hlsl` and `c.hlsl`"]);
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed() {
    use std::os::unix::fs::symlink;
    let source = format!("#include \"../value.h\"\n{}", storing("VALUE"));
    let project =
        Project::new("", &[("../elsewhere/gpu/a.hlsl", &source), ("../elsewhere/value.h", "#define VALUE 2")]);
    symlink("../elsewhere/gpu", project.path("shaders")).unwrap();
    symlink(".", project.path("loop")).unwrap();
    symlink("nothing", project.path("dangling.hlsl")).unwrap();
    assert_eq!(project.build().shaders, ["shaders/a.hlsl"]);
    assert_eq!(project.module("a.hlsl", 0), module_of(&storing("2")));
}

#[test]
fn outputs_do_not_depend_on_where_the_package_lies() {
    let build = || {
        let source = format!("#include \"lib.hlsli\"\n{}", storing("sizeof(Light)"));
        let library =
            [("../lib/Cargo.toml", "[package]\nname = 'lights'"), ("../lib/gpu/lib.hlsli", "struct Light { int i; };")];
        let mut project = Project::new("debug = 'source'", &[("a.hlsl", &source), library[0], library[1]]);
        project.package.imported_dirs.push(project.path("../lib/gpu").canonicalize().unwrap());
        project.build();
        assert_eq!(project.reflection("a.hlsl").structs[0].position.file, "@lights/gpu/lib.hlsli");
        contents(&project.out_dir())
    };
    assert!(build() == build());
}

#[test]
fn folders_are_found_as_on_windows() {
    let user = format!("#include \"header.hlsl\"\n{}", storing("1"));
    let files = [("Shaders/post/a.hlsl", &*user), ("Shaders/header.hlsl", "#ifdef ALONE\n#error alone\n#endif")];
    for options in ["", "dirs = ['.\\SHADERS\\']"] {
        let project = Project::new(&format!("{options}\noverrides.'header.hlsl'.defines = 'ALONE'"), &files);
        assert_eq!(project.build().shaders, ["Shaders/header.hlsl", "Shaders/post/a.hlsl"]);
        assert_eq!(project.reflection("post/a.hlsl").source, "Shaders/post/a.hlsl");
    }
}

#[test]
fn a_missing_header_is_awaited_where_it_would_appear() {
    let source = "#if __has_include(\"..\\COMMON\\new\\n.h\")\n#endif";
    let mut project = Project::new("", &[("shaders/a.hlsl", source), ("common/old.h", ""), ("../lib/b.h", "")]);
    assert_eq!(project.build().missing, [project.path("common/new/n.h")]);

    // A dependency's `..` does not lead into this package.
    let library = project.package.root.with_file_name("lib");
    project.package.imported_dirs.push(library.clone());
    project.write("shaders/post/a.hlsl", "#include \"b.h\"");
    project.write("../lib/b.h", "#if __has_include(\"../gone/../c.h\")\n#endif");
    assert!(project.build().missing.contains(&library.join("../c.h")));
}

#[test]
fn an_absolute_folder_gives_relative_names() {
    let mut project = Project::new("", &[("../common/a.hlsl", &storing("1"))]);
    // On Windows this path starts with `\\?\`.
    let folder = project.path("../common").canonicalize().unwrap();
    project.package.config.dirs([folder]);
    assert_eq!(project.build().shaders, ["../common/a.hlsl"]);
}
