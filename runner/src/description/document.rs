//! An input with its structure known, and the one way to print it.

use super::syntax::{BlockId, Description, Ending, VarId};

/// Its parts are in the order of the text, so a huge one can be printed and dropped as it is made.
#[derive(Default)]
pub struct Document(pub Vec<DocumentPart>);

/// `at` is the offset in the text that it was read from, if it was.
#[derive(Clone, Copy)]
pub enum DocumentPart {
    Value {
        var: VarId,
        value: i128,
        at: usize,
    },
    /// The kind that an `either` takes.
    Kind(usize),
    Open(BlockId),
    Row {
        at: usize,
    },
    Close {
        block: BlockId,
        at: usize,
    },
    BeginWord,
    EndWord,
    EndLine,
}

impl Document {
    /// For the repeat that opens at `open`: where each of its rows starts, and where it closes.
    pub fn rows(&self, open: usize) -> (Vec<usize>, usize) {
        let mut rows = Vec::new();
        let mut depth = 0;
        for (index, part) in self.0.iter().enumerate().skip(open + 1) {
            match part {
                DocumentPart::Open(_) => depth += 1,
                DocumentPart::Row { .. } if depth == 0 => rows.push(index),
                DocumentPart::Close { .. } if depth == 0 => return (rows, index),
                DocumentPart::Close { .. } => depth -= 1,
                _ => {}
            }
        }
        unreachable!("every repeat is closed")
    }
}

pub struct Writer<'a> {
    description: &'a Description,
    pub text: Vec<u8>,
    /// Something stands on this line, and the next value is no part of it.
    needs_space: bool,
    in_word: bool,
}

impl<'a> Writer<'a> {
    pub fn new(description: &'a Description) -> Writer<'a> {
        Writer { description, text: Vec::new(), needs_space: false, in_word: false }
    }

    pub fn write(&mut self, parts: &[DocumentPart]) {
        for part in parts {
            match *part {
                DocumentPart::Value { var, value, .. } => {
                    self.space();
                    self.description.vars[var].form.write(value, &mut self.text);
                    self.needs_space = !self.in_word;
                }
                DocumentPart::BeginWord => self.in_word = true,
                DocumentPart::EndWord => {
                    self.in_word = false;
                    self.needs_space = self.text.last().is_some_and(|&last| last != b'\n');
                }
                DocumentPart::EndLine => {
                    self.text.push(b'\n');
                    self.needs_space = false;
                }
                DocumentPart::Close { block, .. } => self.terminator(block),
                DocumentPart::Kind(_) | DocumentPart::Open(_) | DocumentPart::Row { .. } => {}
            }
        }
    }

    #[inline]
    fn space(&mut self) {
        if self.needs_space {
            self.text.push(b' ');
        }
    }

    fn terminator(&mut self, block: BlockId) {
        if let Ending::Terminator(tokens) = &self.description.blocks[block].ending {
            self.space();
            self.text.extend(tokens.join(" ").bytes());
            self.needs_space = true;
        }
    }
}
