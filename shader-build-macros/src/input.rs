//! The input of both macros: `[runtime] "path" as visibility name, #[attribute] Struct, ...`.

use proc_macro::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::Failure;
use crate::attributes::Attributes;
use crate::tokens::is;

pub struct Input {
    /// The path of the runtime crate.
    pub runtime: TokenStream,
    pub path: Option<String>,
    /// Where the path is written.
    pub span: Span,
    /// `visibility mod name`, if `as` gives them.
    pub declaration: Option<TokenStream>,
    pub attributes: Vec<Attributes>,
}

impl Input {
    pub fn parse(tokens: TokenStream) -> Result<Input, Failure> {
        let mut head = flatten(tokens);
        let list = head.split_off(head.iter().position(|token| is(token, ',') || is(token, '#')).unwrap_or(head.len()));
        let parts = list.split(|token| is(token, ',')).filter(|part| !part.is_empty());
        let attributes = parts.map(Attributes::parse).collect::<Result<_, _>>()?;
        let mut tokens = head.into_iter().peekable();
        let Some(TokenTree::Group(runtime)) = tokens.next() else {
            return Err(("call this macro through shader-build-runtime".to_owned(), Span::call_site()));
        };
        let mut input =
            Input { runtime: runtime.stream(), path: None, span: Span::call_site(), declaration: None, attributes };
        if let Some(literal) = tokens.next_if(|token| matches!(token, TokenTree::Literal(_))) {
            let path = litrs::StringLit::parse(literal.to_string());
            input.path =
                Some(path.map_err(|_| ("expected a path in quotes".to_owned(), literal.span()))?.value().to_owned());
            input.span = literal.span();
        }
        let Some(keyword) = tokens.next() else { return Ok(input) };
        let mut rest: Vec<TokenTree> = tokens.collect();
        let (Some(name @ TokenTree::Ident(_)), "as") = (rest.pop(), keyword.to_string().as_str()) else {
            return Err(("expected a path in quotes, then `as name` or `as pub name`".to_owned(), keyword.span()));
        };
        rest.extend([Ident::new("mod", Span::call_site()).into(), name]);
        input.declaration = Some(rest.into_iter().collect());
        Ok(input)
    }
}

/// The tokens without the invisible groups that another macro's fragments leave around them.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        other => vec![other],
    };
    tokens.into_iter().flat_map(open).collect()
}
