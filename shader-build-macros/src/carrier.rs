//! An empty enum that carries a macro's input to a derive.
//!
//! In an incremental build, rustc ties the span of a function-like macro's call to the item around it. Such a span is
//! too large to be stored in a token, so every step over the output goes through a table. A derive's span is not tied,
//! which makes the rebuild of a crate with many shaders about a twentieth quicker.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};
use shader_build_reflect::fingerprint;

use crate::tokens::{group, located, parse};

/// `#[derive(runtime::generated::NAME)] #[shader_input(input)] enum Unique {}`.
pub fn wrap(derive: &str, input: TokenStream) -> TokenStream {
    let runtime = match input.clone().into_iter().next() {
        Some(TokenTree::Group(runtime)) => runtime.stream(),
        _ => parse("::shader_build_runtime"),
    };
    // The path's span becomes that of the derive's output, so no part of it may come from this call.
    let span = runtime.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
    let path = [runtime, located(&format!("::generated::{derive}"), span)].into_iter().collect();
    let item = parse(&format!("enum __Shaders{:x} {{}}", fingerprint(&input.to_string())));
    [attribute("derive", path), attribute("shader_input", input), item].into_iter().collect()
}

fn attribute(name: &str, arguments: TokenStream) -> TokenStream {
    let inside = [parse(name), group(Delimiter::Parenthesis, arguments)].into_iter().collect();
    [parse("#"), group(Delimiter::Bracket, inside)].into_iter().collect()
}

/// The input that [`wrap`] put on `item`.
pub fn unwrap(item: TokenStream) -> TokenStream {
    let first_group = |tokens: TokenStream| {
        tokens
            .into_iter()
            .find_map(|token| if let TokenTree::Group(group) = token { Some(group.stream()) } else { None })
    };
    first_group(item).and_then(first_group).unwrap_or_default()
}
