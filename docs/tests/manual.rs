//! What doctests cannot see in the manual: its links and its tables of options.

#[path = "../src/pages.rs"]
mod pages;

use std::fs;

use shader_build::Package;

fn anchors(text: &str) -> Vec<String> {
    let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches(['#', ' ']));
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").replace(is_dropped, "")).collect()
}

#[test]
fn links_lead_somewhere() {
    for page in pages::all() {
        let prose: String = page.text.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&path).unwrap()).iter().any(|known| known == anchor);
            assert!(path.exists() && (anchor.is_empty() || has_anchor()), "{} links to {target}", page.name());
        }
    }
}

#[test]
fn options_are_accepted() {
    for page in pages::all() {
        for block in page.blocks("toml") {
            let package = tempfile::tempdir().unwrap();
            for folder in ["shaders", "assets/shaders"] {
                fs::create_dir_all(package.path().join(folder)).unwrap();
            }
            fs::write(package.path().join("Cargo.toml"), block).unwrap();
            let errors = Package::new(package.path()).exported_dirs().err().unwrap_or_default();
            assert!(errors.is_empty(), "in {}: {}", page.name(), errors[0]);
        }
    }
}
