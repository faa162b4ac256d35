//! How plain Rust values become JSON and back. Deriving this with serde would double every user's cold build.

use std::fmt::Write as _;

use serde_json::Value;

use crate::Error;
use crate::error::{Result, fail};

pub(super) trait Write {
    fn write(&self, out: &mut String);

    /// Whether an object leaves this value out. [`Read`] then gives it back for `null`.
    fn is_blank(&self) -> bool {
        false
    }
}

pub(super) trait Read: Sized {
    fn read(value: &Value) -> Result<Self>;

    fn read_key(object: &Value, key: &str) -> Result<Self> {
        Self::read(&object[key]).map_err(|error| within(key, &error))
    }
}

fn within(key: &str, error: &Error) -> Error {
    Error(format!("{key}: {error}"))
}

pub(super) fn expected(what: &str) -> Error {
    Error(format!("expected {what}"))
}

/// An object that is being written.
pub(super) struct Object<'a> {
    out: &'a mut String,
    separator: &'static str,
}

impl<'a> Object<'a> {
    pub fn new(out: &'a mut String) -> Self {
        out.push('{');
        Object { out, separator: "\"" }
    }

    pub fn always(&mut self, key: &str, value: &dyn Write) -> &mut Self {
        value.write(self.key(key));
        self
    }

    /// Adds the key unless the value is blank.
    pub fn field(&mut self, key: &str, value: &dyn Write) -> &mut Self {
        if value.is_blank() { self } else { self.always(key, value) }
    }

    pub fn nested(&mut self, key: &str) -> Object<'_> {
        Object::new(self.key(key))
    }

    pub fn end(&mut self) {
        self.out.push('}');
    }

    fn key(&mut self, key: &str) -> &mut String {
        self.out.push_str(self.separator);
        self.out.push_str(key);
        self.out.push_str("\":");
        self.separator = ",\"";
        self.out
    }
}

/// One of our own words, which needs no escaping.
impl Write for &'static str {
    fn write(&self, out: &mut String) {
        out.push('"');
        out.push_str(self);
        out.push('"');
    }
}

impl Write for String {
    fn write(&self, out: &mut String) {
        out.push_str(&serde_json::to_string(self).expect("a string always serializes"));
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl Read for String {
    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.clone()),
            _ => Err(expected("a string")),
        }
    }
}

impl Write for char {
    fn write(&self, out: &mut String) {
        self.to_string().write(out);
    }
}

impl Read for char {
    fn read(value: &Value) -> Result<Self> {
        String::read(value)?.parse().map_err(|_| expected("one letter"))
    }
}

impl Write for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }

    fn is_blank(&self) -> bool {
        !self
    }
}

impl Read for bool {
    fn read(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(false) } else { value.as_bool().ok_or_else(|| expected("true or false")) }
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Write for $number {
            fn write(&self, out: &mut String) {
                _ = write!(out, "{self}");
            }
        }

        impl Read for $number {
            fn read(value: &Value) -> Result<Self> {
                match value.as_u64().map(Self::try_from) {
                    Some(Ok(number)) => Ok(number),
                    _ => fail!("expected a whole number up to {}", Self::MAX),
                }
            }
        }
    )*};
}
numbers!(u32, u64, usize);

impl<T: Write> Write for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }

    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &Value) -> Result<Self> {
        if value.is_null() { Ok(None) } else { Ok(Some(T::read(value)?)) }
    }
}

impl<T: Write> Write for Box<T> {
    fn write(&self, out: &mut String) {
        (**self).write(out);
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(&self, out: &mut String) {
        out.push('[');
        for item in self {
            item.write(out);
            out.push(',');
        }
        if !self.is_empty() {
            out.pop();
        }
        out.push(']');
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(value: &Value) -> Result<Self> {
        let mut items = Vec::new();
        for item in elements(value)? {
            items.push(T::read(item)?);
        }
        Ok(items)
    }
}

fn elements(value: &Value) -> Result<&[Value]> {
    match value {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        _ => Err(expected("an array")),
    }
}

impl<const N: usize> Write for [u32; N] {
    fn write(&self, out: &mut String) {
        self.to_vec().write(out);
    }
}

impl<const N: usize> Read for [u32; N] {
    fn read(value: &Value) -> Result<Self> {
        Vec::read(value)?.try_into().map_err(|_| Error(format!("expected {N} numbers")))
    }
}
