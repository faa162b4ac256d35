//! Making and matching tokens.

use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

pub fn parse(source: &str) -> TokenStream {
    source.parse().expect("generated Rust always lexes")
}

/// The tokens of `source`, the outermost of which point at `span`.
pub fn located(source: &str, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(span);
        token
    };
    parse(source).into_iter().map(locate).collect()
}

pub fn group(delimiter: Delimiter, inside: TokenStream) -> TokenStream {
    TokenTree::Group(Group::new(delimiter, inside)).into()
}

pub fn braces(inside: TokenStream) -> TokenStream {
    group(Delimiter::Brace, inside)
}

pub fn is(token: &TokenTree, punctuation: char) -> bool {
    matches!(token, TokenTree::Punct(found) if *found == punctuation)
}
