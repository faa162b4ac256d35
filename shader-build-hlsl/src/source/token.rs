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
#[repr(C)]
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

    /// How many tokens at the start of two lists are the same in every way.
    pub fn common_prefix(a: &[Token], b: &[Token]) -> usize {
        fn bytes(tokens: &[Token]) -> &[u8] {
            const { assert!(size_of::<Token>() == 4 + size_of::<Symbol>() + size_of::<Span>() && size_of::<Span>() == 12) };
            // SAFETY: the sizes of the fields add up to the token's, so it has no padding and every byte is set.
            unsafe { std::slice::from_raw_parts(tokens.as_ptr().cast(), size_of_val(tokens)) }
        }
        // Bytes are compared by `memcmp`, which is fast in an unoptimized build too.
        let (length, mut same) = (a.len().min(b.len()), 0);
        for step in [1024, 32, 1] {
            while same + step <= length && bytes(&a[same..same + step]) == bytes(&b[same..same + step]) {
                same += step;
            }
        }
        same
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
