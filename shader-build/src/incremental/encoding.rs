//! The cache's binary encoding, which is quicker to read without optimization than JSON.

use shader_build_hlsl::diagnostics::{Note, Severity};
use shader_build_hlsl::source::Location;
use shader_build_reflect::outputs::ContentHash;

use crate::Message;

pub struct Writer(pub Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Writer {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn number(&mut self, number: u64) -> &mut Writer {
        self.bytes(&number.to_le_bytes())
    }

    pub fn hash(&mut self, hash: ContentHash) -> &mut Writer {
        self.bytes(&hash.0.to_le_bytes())
    }

    pub fn text(&mut self, text: &str) -> &mut Writer {
        self.number(text.len() as u64).bytes(text.as_bytes())
    }

    pub fn list<T>(&mut self, items: &[T], write: &dyn Fn(&mut Writer, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }
}

/// Each method gives `None` if the bytes end too early.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    pub fn number(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn word(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    pub fn hash(&mut self) -> Option<ContentHash> {
        self.array().map(|bytes| ContentHash(u128::from_le_bytes(bytes)))
    }

    pub fn text(&mut self) -> Option<String> {
        let length = self.number()? as usize;
        str::from_utf8(self.0.split_off(..length)?).ok().map(str::to_owned)
    }

    pub fn list<T>(&mut self, read: &dyn Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}

pub fn write_message(out: &mut Writer, message: &Message) {
    out.number(message.is_error().into()).text(&message.text);
    out.list(message.name.as_slice(), &|out, name| _ = out.text(name));
    out.list(message.location.as_slice(), &write_location);
    out.list(&message.included_from, &write_location);
    out.list(&message.notes, &|out, note| out.text(&note.text).list(note.location.as_slice(), &write_location));
    out.list(&message.help, &|out, help| _ = out.text(help));
}

pub fn read_message(from: &mut Reader<'_>) -> Option<Message> {
    Some(Message {
        severity: if from.number()? == 0 { Severity::Warning } else { Severity::Error },
        text: from.text()?,
        name: from.list(&Reader::text)?.pop(),
        location: from.list(&read_location)?.pop(),
        included_from: from.list(&read_location)?,
        notes: from.list(&|from| Some(Note { text: from.text()?, location: from.list(&read_location)?.pop() }))?,
        help: from.list(&Reader::text)?,
    })
}

fn write_location(out: &mut Writer, at: &Location) {
    out.text(&at.file).number(at.line.into()).number(at.column.into()).number(at.length.into()).text(&at.source_line);
}

fn read_location(from: &mut Reader<'_>) -> Option<Location> {
    let (file, line, column, length) = (from.text()?, from.word()?, from.word()?, from.word()?);
    Some(Location { file, line, column, length, source_line: from.text()? })
}
