//! A build compiles what changed and nothing else, and is never stale.

use std::fs;

use shader_build::reflect::outputs::FOLDER;
use shader_build::{Builder, Workers};

use crate::project::{Project, contents, module_of, storing, text_of};

fn including(header: &str, value: &str) -> String {
    format!("#include \"{header}\"\n{}", storing(value))
}

fn two_shaders() -> Project {
    let files = [
        ("shaders/post/a.hlsl", &*including("n.h", "N")),
        ("shaders/b.hlsl", &storing("1")),
        ("shaders/n.h", "#define N 2"),
    ];
    let project = Project::new("", &files);
    assert_eq!(project.build().compiled.len(), 2);
    project
}

#[test]
fn only_what_changed_is_compiled() {
    let project = two_shaders();
    assert!(project.build().compiled.is_empty());
    project.write("shaders/b.hlsl", storing("3"));
    assert_eq!(project.build().compiled, ["shaders/b.hlsl"]);
    project.write("shaders/n.h", "#define N 4");
    assert_eq!(project.build().compiled, ["shaders/post/a.hlsl"]);
    project.set_options("overrides.'b.hlsl'.defines = ['X']");
    assert_eq!(project.build().compiled, ["shaders/b.hlsl"]);
}

#[test]
fn a_new_header_shadows_the_old() {
    let project = two_shaders();
    project.write("shaders/post/N.h", "#define N 5");
    assert_eq!(project.build().compiled, ["shaders/post/a.hlsl"]);
    assert_eq!(project.module("post/a.hlsl", 0), module_of(&storing("5")));
}

#[test]
fn an_unchanged_output_is_not_rewritten() {
    let project = two_shaders();
    let times = || -> Vec<_> {
        let root = project.out_dir().join(FOLDER);
        contents(&project.out_dir())
            .keys()
            .map(|file| fs::metadata(root.join(file)).unwrap().modified().unwrap())
            .collect()
    };
    let before = times();
    project.write("shaders/n.h", "#define N (1 + 1)");
    assert_eq!(project.build().compiled.len(), 1);
    assert_eq!(times(), before);
}

#[test]
fn lost_outputs_and_a_damaged_cache_are_made_again() {
    let project = two_shaders();
    let whole = contents(&project.out_dir());
    fs::remove_dir_all(project.out_dir().join(FOLDER).join("modules")).unwrap();
    assert_eq!(project.build().compiled.len(), 2);
    let cache = project.out_dir().join("shader-build.cache");
    let bytes = fs::read(&cache).unwrap();
    fs::write(&cache, &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(project.build().compiled.len(), 2);
    assert!(contents(&project.out_dir()) == whole);
}

/// Builds, but stops dead after `count` compilations.
fn build_halfway(project: &Project, count: usize) {
    let progress = |done, _| {
        if done > count {
            std::panic::resume_unwind(Box::new("killed"));
        }
    };
    let (package, out_dir) = (&project.package, &project.out_dir());
    let builder = Builder { package, out_dir, workers: Workers::new(None), progress: &progress };
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| builder.run()));
}

#[test]
fn after_random_edits_the_result_is_that_of_a_clean_build() {
    const SHADERS: [&str; 5] = ["shaders/a.hlsl", "shaders/b.hlsl", "shaders/post/a.hlsl", "src/c.hlsl", "d.hlsl"];
    const HEADERS: [&str; 5] = ["shaders/n.h", "shaders/post/n.h", "src/n.h", "n.h", "shaders/deep.h"];
    const OPTIONS: [&str; 4] =
        ["", "debug = true", "overrides.'a.hlsl'.permutations = { P = true }", "exclude = ['post']"];
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut project = two_shaders();
        for step in 0..25 {
            let (shader, header, number) = (SHADERS[random.usize(..5)], HEADERS[random.usize(..5)], random.u8(..3));
            match random.u8(..11) {
                0 | 1 => project.write(shader, including("n.h", &format!("N + {number}"))),
                2 => project
                    .write(shader, "RWStructuredBuffer<int> result; float4 main() : SV_Target { return result[0]; }"),
                3 => project.write(shader, ["#include \"b.hlsl\"", "broken", ""][number as usize]),
                4 | 5 => project.write(header, format!("#define N {number}")),
                6 => project.write(header, "#pragma once\n#include \"deep.h\""),
                7 => _ = fs::remove_file(project.path([shader, header, header][number as usize])),
                8 => _ = fs::rename(project.path(shader), project.path(SHADERS[number as usize])),
                9 => project.set_options(&format!("{}\nfeature-defines.shadows = 'N=9'", OPTIONS[random.usize(..4)])),
                _ => project.package.features = (number > 0).then(|| "shadows".to_owned()).into_iter().collect(),
            }
            if random.u8(..4) == 0 {
                build_halfway(&project, number as usize);
                continue;
            }
            let clean_dir = tempfile::tempdir().unwrap();
            let (incremental, clean) = (project.build_in(&project.out_dir()), project.build_in(clean_dir.path()));
            assert_eq!(text_of(&incremental), text_of(&clean), "seed {seed}, step {step}");
            assert!(contents(&project.out_dir()) == contents(clean_dir.path()), "seed {seed}, step {step}");
        }
    }
}
