//! Source text: names, tokens, files and the places that messages point to.

mod files;
mod lexer;
mod literal;
mod map;
mod symbol;
mod token;

pub(crate) use files::File;
pub use files::{LoadError, Loader, SourceFile, Sources};
pub(crate) use lexer::lex;
pub use literal::Number;
pub(crate) use literal::{character_value, parse_number, unescape};
pub use map::{Location, SourceMap, Span};
pub(crate) use map::{Origin, OriginKind};
pub use symbol::{Interner, Symbol, SymbolTable};
pub(crate) use token::{Token, TokenKind};
