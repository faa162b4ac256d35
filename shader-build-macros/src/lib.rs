//! The procedural halves of `include_shader!` and `include_shaders!`. Use them through `shader-build-runtime`, whose
//! macros of the same names put the path of that crate, in brackets, before the user's input.

mod attributes;
mod cache;
mod input;

use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};
use shader_build_codegen::{Module, folder_modules, shader_module};
use shader_build_reflect::outputs::Outputs;

use input::Input;

/// A message for the user, and where it points.
type Failure = (String, Span);

/// See `shader_build_runtime::include_shader!`.
#[proc_macro]
pub fn include_shader(tokens: TokenStream) -> TokenStream {
    expand(tokens, |input, outputs| {
        let name = input.path.as_deref().ok_or("expected the path of a shader, such as \"scene.hlsl\"")?;
        let path = outputs.resolve(name)?;
        let modules =
            cache::modules(outputs, &format!("file {path}"), |outputs| Ok(vec![shader_module(outputs, &path)?]))?;
        let default_head = |module: &Module| parse(&format!("pub(crate) mod {}", module.name));
        let head = |module| input.declaration.clone().unwrap_or_else(|| default_head(module));
        Ok(modules.iter().map(|module| render(module, head(module), input)).collect())
    })
}

/// See `shader_build_runtime::include_shaders!`.
#[proc_macro]
pub fn include_shaders(tokens: TokenStream) -> TokenStream {
    expand(tokens, |input, outputs| {
        let folder = input.path.as_deref();
        let modules =
            cache::modules(outputs, &format!("folder {folder:?}"), |outputs| folder_modules(outputs, folder))?;
        let all =
            modules.iter().map(|module| render(module, parse(&format!("pub mod {}", module.name)), input)).collect();
        Ok(match &input.declaration {
            Some(head) => [parse("#[doc = \"A folder of shaders.\"]"), head.clone(), braces(all)].into_iter().collect(),
            None => all,
        })
    })
}

fn expand(tokens: TokenStream, generate: fn(&Input, &Outputs) -> Result<TokenStream, String>) -> TokenStream {
    let result = Input::parse(tokens).and_then(|input| {
        let generated = Outputs::of_current_package().and_then(|outputs| generate(&input, &outputs));
        attributes::add(generated.map_err(|message| (message, input.span))?, &input.attributes)
    });
    result.unwrap_or_else(|(message, span)| {
        let located = |mut token: TokenTree| {
            token.set_span(span);
            token
        };
        parse(&format!("::core::compile_error! {{ {message:?} }}")).into_iter().map(located).collect()
    })
}

/// The module, with `head` for its visibility and name.
fn render(module: &Module, head: TokenStream, input: &Input) -> TokenStream {
    let body = [parse("use"), input.runtime.clone(), parse("::generated as __rt;"), parse(&module.body)];
    [parse(&module.attributes), head, braces(body.into_iter().collect())].into_iter().collect()
}

fn parse(source: &str) -> TokenStream {
    source.parse().expect("generated Rust always lexes")
}

fn braces(inside: TokenStream) -> TokenStream {
    TokenTree::Group(Group::new(Delimiter::Brace, inside)).into()
}
