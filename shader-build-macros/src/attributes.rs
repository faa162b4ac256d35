//! The user's own attributes on generated structs. They are added as tokens, so that errors in them point at the user's.

use proc_macro::{Group, Ident, TokenStream, TokenTree};

use crate::Failure;
use crate::tokens::is;

/// `#[attribute] ... Name`.
pub struct Attributes {
    tokens: Vec<TokenTree>,
    name: Ident,
}

impl Attributes {
    /// `tokens` must not be empty.
    pub fn parse(tokens: &[TokenTree]) -> Result<Attributes, Failure> {
        match tokens {
            [attributes @ .., TokenTree::Ident(name)] if attributes.first().is_some_and(|first| is(first, '#')) => {
                Ok(Attributes { tokens: attributes.to_vec(), name: name.clone() })
            }
            _ => {
                Err(("expected attributes and a struct's name: `#[derive(Hash)] Camera`".to_owned(), tokens[0].span()))
            }
        }
    }
}

/// `modules` with each list of attributes on every struct of its name.
pub fn add(mut modules: TokenStream, all: &[Attributes]) -> Result<TokenStream, Failure> {
    for attributes in all {
        let mut found = false;
        modules = insert(modules, attributes, &mut found);
        if !found {
            return Err((format!("the shader has no struct or enum `{}`", attributes.name), attributes.name.span()));
        }
    }
    Ok(modules)
}

fn insert(items: TokenStream, attributes: &Attributes, found: &mut bool) -> TokenStream {
    let (mut tokens, wanted) = (Vec::new(), attributes.name.to_string());
    for mut token in items {
        let after = |distance: usize, word: &str| matches!(tokens.iter().nth_back(distance), Some(TokenTree::Ident(before)) if before.to_string() == word);
        match &token {
            TokenTree::Group(body) if after(1, "mod") => {
                token = Group::new(body.delimiter(), insert(body.stream(), attributes, found)).into();
            }
            TokenTree::Ident(name) if after(0, "struct") && name.to_string() == wanted => {
                let before_pub = tokens.len() - 2;
                tokens.splice(before_pub..before_pub, attributes.tokens.iter().cloned());
                *found = true;
            }
            _ => {}
        }
        tokens.push(token);
    }
    tokens.into_iter().collect()
}
