//! The token that the lexer, the preprocessor and the parser share.

use super::{Span, Symbol};

/// What sort of thing a token is. Its symbol tells words and punctuators apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    String,
    Character,
    Punctuator,
    /// A stray character or an unclosed quote: an error only if it reaches the parser.
    Stray,
    /// The `#` that starts a directive.
    Directive,
    /// The end of a file, or of a run of tokens that is expanded on its own.
    End,
    /// In a macro's body: the parameter whose position is the symbol's number.
    Parameter,
    /// Among pending tokens: the expansion of the macro whose index is the symbol's number ends here.
    MacroEnd,
}

/// A preprocessing token. The symbol is its spelling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub starts_line: bool,
    pub after_space: bool,
    /// The name of a macro met inside its own expansion, which is never expanded again.
    pub painted: bool,
    pub symbol: Symbol,
    pub span: Span,
}

impl Token {
    /// A token with no white space before it.
    pub fn new(kind: TokenKind, symbol: Symbol, span: Span) -> Token {
        Token { kind, starts_line: false, after_space: false, painted: false, symbol, span }
    }

    /// Whether this is the given word or punctuator.
    #[inline(always)]
    pub fn is(&self, symbol: Symbol) -> bool {
        self.symbol.0 == symbol.0 && !matches!(self.kind, TokenKind::Parameter)
    }

    /// Whether this is an identifier or a keyword.
    #[inline(always)]
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word)
    }

    /// Whether this ends the input.
    #[inline(always)]
    pub fn is_end(&self) -> bool {
        matches!(self.kind, TokenKind::End)
    }
}
