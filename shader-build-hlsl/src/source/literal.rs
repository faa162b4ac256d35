//! The values of number, character and string tokens.

/// What a number token means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A whole number.
    Integer {
        /// Its value.
        value: u64,
        /// It ends in `u`.
        unsigned: bool,
        /// It ends in `l` or `ll`.
        long: bool,
        /// It is written in base ten.
        decimal: bool,
    },
    /// A floating-point number, with its suffix in lower case: `h`, `f`, `l`, or 0 for none.
    Float(f64, u8),
}

/// Reads a number token.
pub(crate) fn parse_number(text: &str) -> Result<Number, String> {
    let bytes = text.as_bytes();
    let (radix, start) = match bytes {
        [b'0', b'x' | b'X', _, ..] => (16, 2),
        [b'0', b'b' | b'B', _, ..] => (2, 2),
        [b'0', b'0'..=b'9', ..] => (8, 1),
        _ => (10, 0),
    };
    let (mut at, mut value, mut bad_digit) = (start, 0_u128, false);
    while at < bytes.len() {
        let digit = match bytes[at] {
            byte @ b'0'..=b'9' => byte - b'0',
            byte @ (b'a'..=b'f' | b'A'..=b'F') if radix == 16 => (byte | 0x20) - b'a' + 10,
            _ => break,
        };
        bad_digit |= digit >= radix;
        if value <= u64::MAX as u128 {
            value = value * radix as u128 + digit as u128;
        }
        at += 1;
    }
    let (unsigned, long) = match bytes[at..] {
        [] => (false, false),
        [b'u' | b'U'] => (true, false),
        [b'l' | b'L'] | [b'l' | b'L', b'l' | b'L'] => (false, true),
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => (true, true),
        [b'u' | b'U', b'l' | b'L', b'l' | b'L'] | [b'l' | b'L', b'l' | b'L', b'u' | b'U'] => (true, true),
        _ => return parse_float(text).ok_or_else(|| format!("`{text}` is not a valid number")),
    };
    if bad_digit || at == start {
        return Err(format!("`{text}` is not a valid number in base {radix}"));
    }
    if value > u64::MAX as u128 {
        return Err(format!("`{text}` is too large for any integer type"));
    }
    Ok(Number::Integer { value: value as u64, unsigned, long, decimal: radix == 10 })
}

fn parse_float(text: &str) -> Option<Number> {
    let (digits, suffix) = match text.as_bytes() {
        [.., b'#', b'I', b'N', b'F'] => (text, 0),
        [.., b'l' | b'L', b'f' | b'F'] => (&text[..text.len() - 2], b'l'),
        [.., last @ (b'f' | b'F' | b'h' | b'H' | b'l' | b'L')] => (&text[..text.len() - 1], last | 0x20),
        _ => (text, 0),
    };
    let value = match digits.as_bytes() {
        b"1.#INF" => f64::INFINITY,
        [b'0', b'x' | b'X', ..] => parse_hexadecimal_float(&digits[2..])?,
        // Rounding twice, by way of 64 bits, could be off by one place.
        _ if suffix == b'f' => digits.parse::<f32>().ok()? as f64,
        _ => digits.parse().ok()?,
    };
    Some(Number::Float(value, suffix))
}

fn parse_hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some(mantissa as f64 * 2_f64.powi(exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32)))
}

/// The text between a string or character token's quotes, with its escapes replaced.
pub(crate) fn unescape(quoted: &str) -> String {
    let mut text = String::new();
    let mut characters = quoted[1..quoted.len() - 1].chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let (radix, most_digits, mut code) = match characters.next().unwrap_or('\\') {
            'x' => (16, 2, 0),
            digit @ '0'..='7' => (8, 2, digit as u32 - '0' as u32),
            letter => (8, 0, "abtnvfr".find(letter).map_or(letter as u32, |position| position as u32 + 7)),
        };
        for _ in 0..most_digits {
            let Some(digit) = characters.peek().and_then(|digit| digit.to_digit(radix)) else { break };
            code = code * radix + digit;
            characters.next();
        }
        text.extend(char::from_u32(code));
    }
    text
}

/// The value of a character token.
pub(crate) fn character_value(quoted: &str) -> u64 {
    unescape(quoted).chars().fold(0_u32, |value, character| value << 8 | character as u32) as u64
}
