//! Whatever a reader accepts must become Rust that parses, with comments that are only text.

use std::fs;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use shader_build_reflect::outputs::{self, Math, Modules, Outputs, Record, Variant};
use shader_build_reflect::{Reflection, slang};
use syn::visit::Visit;

const SHADER: &str = "a.hlsl";

static OUTPUTS: LazyLock<Outputs> = LazyLock::new(|| {
    let root = std::env::temp_dir().join(format!("shader-build-fuzz-{}", std::process::id()));
    fs::create_dir_all(root.join("shaders")).unwrap();
    fs::write(root.join(outputs::INDEX_FILE), Outputs::index_text(&[])).unwrap();
    Outputs::open(root).unwrap()
});

pub fn check(reflection: &Reflection, declarations: &slang::Program) {
    let json = reflection.to_json(declarations);
    assert_eq!(&Reflection::from_json(&json).unwrap(), reflection);

    let file = Some(outputs::Stored { file: "a.spv".to_owned(), bytes: 0..0 });
    let entry_points =
        vec![Modules { vulkan: file.clone(), wgpu: file, ..Modules::default() }; reflection.entry_points.len()];
    let math = Math::NAMED[json.len() % Math::NAMED.len()].1;
    let record = Record { error: None, math, variants: vec![Variant { number: 0, entry_points }] };
    fs::write(OUTPUTS.locate(&outputs::record_file(SHADER)), record.to_json()).unwrap();
    fs::write(OUTPUTS.locate(&outputs::reflection_file(SHADER)), json).unwrap();
    if let Ok(rust) = shader_build_codegen::expand_file(&OUTPUTS, SHADER) {
        Checker.visit_item_mod(&syn::parse_str(&rust).unwrap_or_else(|error| panic!("{error}:\n{rust}")));
    }
}

struct Checker;

impl Visit<'_> for Checker {
    fn visit_meta_name_value(&mut self, attribute: &syn::MetaNameValue) {
        let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = &attribute.value else { panic!("no text") };
        for event in Parser::new(&text.value()) {
            let is_prose = matches!(event, Event::Text(_) | Event::Code(_) | Event::SoftBreak);
            assert!(
                is_prose || matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)),
                "{event:?}"
            );
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = &call.path.segments.last().unwrap().ident;
        assert!(["assert", "bounded", "include_bytes", "include_str"].iter().any(|known| name == known), "{name}");
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        panic!("no free function is generated, but here is `{}`", function.sig.ident);
    }
}
