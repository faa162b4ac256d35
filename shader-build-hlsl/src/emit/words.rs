//! Instructions as words.

use spirv::Op;

/// The most words in one instruction.
pub const INSTRUCTION_LIMIT: usize = 0xffff;

#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction passed the limit, which leaves the words meaningless.
    pub is_overlong: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Section {
        Section { words: Vec::with_capacity(words), is_overlong: false }
    }

    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.is_overlong |= operands.len() >= INSTRUCTION_LIMIT;
        self.words.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.words.extend_from_slice(operands);
    }

    pub fn joined(&mut self, op: Op, first: &[u32], rest: &[u32]) {
        let start = self.begin(op as u32);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
        self.end(start);
    }

    /// A string that is too long for the instruction is cut short.
    pub fn with_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let start = self.begin(op as u32);
        self.words.extend_from_slice(before);
        let room = (INSTRUCTION_LIMIT - 1).saturating_sub(before.len() + after.len() + 1) * 4;
        self.text(if text.len() > room { &text[..text.floor_char_boundary(room)] } else { text });
        self.words.extend_from_slice(after);
        self.end(start);
    }

    pub fn text(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let (mut word, mut index) = (0, 0);
        while index < bytes.len() {
            // A zero would end the string early.
            word |= (if bytes[index] == 0 { b' ' } else { bytes[index] } as u32) << (index % 4 * 8);
            index += 1;
            if index % 4 == 0 {
                self.words.push(word);
                word = 0;
            }
        }
        self.words.push(word);
    }

    /// Starts an instruction whose operands are then pushed.
    pub fn begin(&mut self, opcode: u32) -> usize {
        self.words.push(opcode);
        self.words.len() - 1
    }

    pub fn end(&mut self, start: usize) {
        self.is_overlong |= self.words.len() - start > INSTRUCTION_LIMIT;
        self.words[start] |= ((self.words.len() - start) as u32) << 16;
    }
}
