//! The procedural halves of `include_shader!` and `include_shaders!`. Use them through `shader-build-runtime`, whose
//! macros of the same names put the path of that crate, in brackets, before the user's input.

mod attributes;
mod cache;
mod carrier;
mod input;
mod tokens;

use std::path::PathBuf;

use proc_macro::{Span, TokenStream};
use shader_build_codegen::{Module, folder_modules, shader_module};
use shader_build_reflect::outputs::Outputs;

use input::Input;
use tokens::{braces, located, parse};

/// A message for the user, and where it points.
type Failure = (String, Span);

/// See `shader_build_runtime::include_shader!`.
#[proc_macro]
pub fn include_shader(tokens: TokenStream) -> TokenStream {
    carrier::wrap("ShaderModule", tokens)
}

/// See `shader_build_runtime::include_shaders!`.
#[proc_macro]
pub fn include_shaders(tokens: TokenStream) -> TokenStream {
    carrier::wrap("FolderModules", tokens)
}

/// Does the work of `include_shader!`.
#[proc_macro_derive(ShaderModule, attributes(shader_input))]
pub fn derive_shader_module(item: TokenStream) -> TokenStream {
    expand(item, |input, outputs| {
        let name = input.path.as_deref().ok_or("expected the path of a shader, such as \"scene.hlsl\"")?;
        let path = outputs.resolve(name)?;
        let generate = |outputs: &Outputs| Ok(vec![shader_module(outputs, &path)?]);
        let modules = cache::modules(out_dir(), outputs, &format!("file {path}"), generate)?;
        let default_head = |module: &Module| parse(&format!("pub(crate) mod {}", module.name));
        let head = |module| input.declaration.clone().unwrap_or_else(|| default_head(module));
        Ok(modules.iter().map(|module| render(module, head(module), input)).collect())
    })
}

/// Does the work of `include_shaders!`.
#[proc_macro_derive(FolderModules, attributes(shader_input))]
pub fn derive_folder_modules(item: TokenStream) -> TokenStream {
    expand(item, |input, outputs| {
        let folder = input.path.as_deref();
        let generate = |outputs: &Outputs| folder_modules(outputs, folder);
        let modules = cache::modules(out_dir(), outputs, &format!("folder {folder:?}"), generate)?;
        let all =
            modules.iter().map(|module| render(module, parse(&format!("pub mod {}", module.name)), input)).collect();
        Ok(match &input.declaration {
            Some(head) => [parse("#[doc = \"A folder of shaders.\"]"), head.clone(), braces(all)].into_iter().collect(),
            None => all,
        })
    })
}

/// Gives back an impl whose bound carries a message, as the output of a function-like macro. When the bound of a derived
/// impl fails, rustc advises writing the impl by hand, which would mislead here.
#[proc_macro]
pub fn bounded(item: TokenStream) -> TokenStream {
    parse(&item.to_string())
}

fn expand(item: TokenStream, generate: fn(&Input, &Outputs) -> Result<TokenStream, String>) -> TokenStream {
    let result = Input::parse(carrier::unwrap(item)).and_then(|input| {
        let generated = Outputs::of_current_package().and_then(|outputs| generate(&input, &outputs));
        attributes::add(generated.map_err(|message| (message, input.span))?, &input.attributes)
    });
    result.unwrap_or_else(|(message, span)| located(&format!("::core::compile_error! {{ {message:?} }}"), span))
}

fn out_dir() -> Option<PathBuf> {
    std::env::var_os("OUT_DIR").map(PathBuf::from)
}

/// The module, with `head` for its visibility and name.
fn render(module: &Module, head: TokenStream, input: &Input) -> TokenStream {
    let body = [parse("use"), input.runtime.clone(), parse("::generated as __rt;"), parse(&module.body)];
    [parse(&module.attributes), head, braces(body.into_iter().collect())].into_iter().collect()
}
