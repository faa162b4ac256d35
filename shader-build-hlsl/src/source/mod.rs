//! Source text: names, tokens, files and the places that messages point to.

mod files;
mod lexer;
mod map;
mod symbol;
mod token;

pub(crate) use files::File;
pub use files::{LoadError, Loader, SourceFile, Sources};
pub(crate) use lexer::lex;
pub use map::{Location, SourceMap, Span};
pub(crate) use map::{Origin, OriginKind};
pub use symbol::{Interner, Symbol, SymbolTable};
pub(crate) use token::{Token, TokenKind};
