//! Text to preprocessing tokens. Lexing cannot fail: what is not a token becomes a stray one.

use super::{Interner, Span, Symbol, Token, TokenKind};

/// The tokens of `text`, closed by an end token. Their spans have no origin yet.
pub(crate) fn lex(text: &str, interner: &mut Interner) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(bytes.len() / 5 + 2);
    let (mut at, mut starts_line, mut after_space) = (0, true, false);
    while at < bytes.len() {
        let start = at;
        let gap_end = match bytes[at] {
            b' ' | b'\t' | 0x0b | 0x0c | 0x1a | 0 => {
                while at + 1 < bytes.len() && matches!(bytes[at + 1], b' ' | b'\t') {
                    at += 1;
                }
                at + 1
            }
            b'\n' | b'\r' => {
                starts_line = true;
                at + 1
            }
            b'/' if peek(bytes, at + 1) == b'/' => line_comment_end(bytes, at),
            b'/' if peek(bytes, at + 1) == b'*' => match text[at + 2..].find("*/") {
                Some(length) => at + length + 4,
                None => {
                    tokens.push(Token::new(TokenKind::Stray, interner.intern("/*"), Span::within(at, at + 2)));
                    bytes.len()
                }
            },
            b'\\' if splice_end(bytes, at) > at => {
                at = splice_end(bytes, at);
                continue;
            }
            0x80.. => match text[at..].chars().next() {
                Some(blank) if blank.is_whitespace() || blank == '\u{feff}' => at + blank.len_utf8(),
                _ => at,
            },
            _ => at,
        };
        if gap_end > at {
            (at, after_space) = (gap_end, true);
            continue;
        }
        let (mut kind, mut symbol);
        (kind, symbol, at) = scan(text, start, interner);
        if peek(bytes, at) == b'\\' && peek(bytes, splice_end(bytes, at)) > b' ' {
            (kind, symbol, at) = scan_across_splices(text, start, at, interner);
        }
        if starts_line && symbol.is(Symbol::HASH) {
            kind = TokenKind::Directive;
        }
        let span = Span::within(start, at);
        tokens.push(Token { kind, starts_line, after_space: after_space || starts_line, painted: false, symbol, span });
        (starts_line, after_space) = (false, false);
    }
    let end = tokens.last().map_or(0, |token| token.span.end as usize);
    tokens.push(Token { starts_line: true, ..Token::new(TokenKind::End, Symbol::EMPTY, Span::within(end, end)) });
    tokens
}

#[inline(always)]
fn peek(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

/// Where the line splice that starts at `at` ends, or `at` if there is none. Blanks may follow the backslash.
fn splice_end(bytes: &[u8], at: usize) -> usize {
    if peek(bytes, at) != b'\\' {
        return at;
    }
    let mut end = at + 1;
    while matches!(peek(bytes, end), b' ' | b'\t') {
        end += 1;
    }
    match (peek(bytes, end), peek(bytes, end + 1)) {
        (b'\r', b'\n') => end + 2,
        (b'\r' | b'\n', _) => end + 1,
        _ => at,
    }
}

fn line_comment_end(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    loop {
        // Eight bytes at a time, while none is as low as a line's end.
        while let [a, b, c, d, e, f, g, h, ..] = bytes[at..]
            && let word = u64::from_le_bytes([a, b, c, d, e, f, g, h])
            && word.wrapping_sub(ONES * (b'\r' as u64 + 1)) & !word & (ONES * 0x80) == 0
        {
            at += 8;
        }
        while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
            at += 1;
        }
        let mut last = at - 1;
        while matches!(bytes[last], b' ' | b'\t') {
            last -= 1;
        }
        match splice_end(bytes, last) {
            end if end > at => at = end,
            _ => return at,
        }
    }
}

/// Scans again a token that stopped at a line splice, as it may go on after it.
fn scan_across_splices(text: &str, start: usize, stop: usize, interner: &mut Interner) -> (TokenKind, Symbol, usize) {
    const LOOKAHEAD: usize = 256;
    let mut joined = String::from(&text[start..stop]);
    let mut ends = vec![stop];
    let mut at = stop;
    while ends.len() < LOOKAHEAD && matches!(peek(text.as_bytes(), at), b'!'..=b'~') {
        let after_splice = splice_end(text.as_bytes(), at);
        if after_splice == at {
            joined.push(text.as_bytes()[at] as char);
            ends.push(at + 1);
        }
        at = after_splice.max(at + 1);
    }
    let (kind, symbol, length) = scan(&joined, 0, interner);
    (kind, symbol, ends[length.saturating_sub(stop - start)])
}

/// The token that starts at `start`, and where it ends.
#[inline(always)]
fn scan(text: &str, start: usize, interner: &mut Interner) -> (TokenKind, Symbol, usize) {
    let bytes = text.as_bytes();
    let (kind, end) = match bytes[start] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => (TokenKind::Word, word_end(text, start)),
        b'0'..=b'9' => (TokenKind::Number, number_end(bytes, start)),
        b'.' if peek(bytes, start + 1).is_ascii_digit() => (TokenKind::Number, number_end(bytes, start)),
        b'"' | b'\'' => return quoted(text, start, interner),
        0x80.. if word_end(text, start) > start => (TokenKind::Word, word_end(text, start)),
        first => match punctuator(first, peek(bytes, start + 1), peek(bytes, start + 2)) {
            (_, 0) => (TokenKind::Stray, start + text[start..].chars().next().map_or(1, char::len_utf8)),
            (symbol, length) => return (TokenKind::Punctuator, symbol, start + length),
        },
    };
    (kind, interner.intern(&text[start..end]), end)
}

/// Whether each byte is an ASCII character of a word.
static IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline(always)]
fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        match bytes[at] {
            byte if IN_WORD[byte as usize] => at += 1,
            0x80.. => match text[at..].chars().next() {
                Some(letter) if letter.is_alphanumeric() => at += letter.len_utf8(),
                _ => break,
            },
            _ => break,
        }
    }
    at
}

/// C's preprocessing number, except that it stops before a swizzle (`1.xxx`) and takes in `1.#INF`.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hex = matches!(peek(bytes, start + 1), b'x' | b'X');
    let mut at = start + 1;
    loop {
        match peek(bytes, at) {
            b'.' if matches!(peek(bytes, at + 1), b'x' | b'r') => return at,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' => at += 1,
            b'+' | b'-' if bytes[at - 1] | 0x20 == if is_hex { b'p' } else { b'e' } => at += 1,
            b'#' if bytes[at..].starts_with(b"#INF") => at += 4,
            _ => return at,
        }
    }
}

fn quoted(text: &str, start: usize, interner: &mut Interner) -> (TokenKind, Symbol, usize) {
    let bytes = text.as_bytes();
    let quote = bytes[start];
    let mut spelling = String::new();
    let (mut piece, mut at) = (start, start + 1);
    let kind = loop {
        match peek(bytes, at) {
            b'\\' if splice_end(bytes, at) > at => {
                spelling.push_str(&text[piece..at]);
                at = splice_end(bytes, at);
                piece = at;
            }
            b'\\' if at + 1 < bytes.len() => at += 2,
            b'\n' | b'\r' | 0 => break TokenKind::Stray,
            byte if byte == quote => {
                at += 1;
                break if quote == b'"' { TokenKind::String } else { TokenKind::Character };
            }
            _ => at += 1,
        }
    };
    spelling.push_str(&text[piece..at]);
    (kind, interner.intern(&spelling), at)
}

/// The longest punctuator that these bytes start with, and its length; zero if there is none.
#[inline(always)]
fn punctuator(first: u8, second: u8, third: u8) -> (Symbol, usize) {
    match (first, second, third) {
        (b'(', ..) => (Symbol::OPEN_PAREN, 1),
        (b')', ..) => (Symbol::CLOSE_PAREN, 1),
        (b'[', ..) => (Symbol::OPEN_BRACKET, 1),
        (b']', ..) => (Symbol::CLOSE_BRACKET, 1),
        (b'{', ..) => (Symbol::OPEN_BRACE, 1),
        (b'}', ..) => (Symbol::CLOSE_BRACE, 1),
        (b',', ..) => (Symbol::COMMA, 1),
        (b';', ..) => (Symbol::SEMICOLON, 1),
        (b'?', ..) => (Symbol::QUESTION, 1),
        (b'~', ..) => (Symbol::TILDE, 1),
        (b':', b':', _) => (Symbol::COLON_COLON, 2),
        (b':', ..) => (Symbol::COLON, 1),
        (b'.', b'.', b'.') => (Symbol::ELLIPSIS, 3),
        (b'.', ..) => (Symbol::DOT, 1),
        (b'#', b'#', _) => (Symbol::HASH_HASH, 2),
        (b'#', ..) => (Symbol::HASH, 1),
        (b'!', b'=', _) => (Symbol::BANG_EQUAL, 2),
        (b'!', ..) => (Symbol::BANG, 1),
        (b'=', b'=', _) => (Symbol::EQUAL_EQUAL, 2),
        (b'=', ..) => (Symbol::EQUAL, 1),
        (b'+', b'+', _) => (Symbol::PLUS_PLUS, 2),
        (b'+', b'=', _) => (Symbol::PLUS_EQUAL, 2),
        (b'+', ..) => (Symbol::PLUS, 1),
        (b'-', b'-', _) => (Symbol::MINUS_MINUS, 2),
        (b'-', b'=', _) => (Symbol::MINUS_EQUAL, 2),
        (b'-', b'>', _) => (Symbol::ARROW, 2),
        (b'-', ..) => (Symbol::MINUS, 1),
        (b'*', b'=', _) => (Symbol::STAR_EQUAL, 2),
        (b'*', ..) => (Symbol::STAR, 1),
        (b'/', b'=', _) => (Symbol::SLASH_EQUAL, 2),
        (b'/', ..) => (Symbol::SLASH, 1),
        (b'%', b'=', _) => (Symbol::PERCENT_EQUAL, 2),
        (b'%', ..) => (Symbol::PERCENT, 1),
        (b'^', b'=', _) => (Symbol::CARET_EQUAL, 2),
        (b'^', ..) => (Symbol::CARET, 1),
        (b'&', b'&', _) => (Symbol::AMP_AMP, 2),
        (b'&', b'=', _) => (Symbol::AMP_EQUAL, 2),
        (b'&', ..) => (Symbol::AMP, 1),
        (b'|', b'|', _) => (Symbol::PIPE_PIPE, 2),
        (b'|', b'=', _) => (Symbol::PIPE_EQUAL, 2),
        (b'|', ..) => (Symbol::PIPE, 1),
        (b'<', b'<', b'=') => (Symbol::SHL_EQUAL, 3),
        (b'<', b'<', _) => (Symbol::SHL, 2),
        (b'<', b'=', _) => (Symbol::LESS_EQUAL, 2),
        (b'<', ..) => (Symbol::LESS, 1),
        (b'>', b'>', b'=') => (Symbol::SHR_EQUAL, 3),
        (b'>', b'>', _) => (Symbol::SHR, 2),
        (b'>', b'=', _) => (Symbol::GREATER_EQUAL, 2),
        (b'>', ..) => (Symbol::GREATER, 1),
        _ => (Symbol::EMPTY, 0),
    }
}
