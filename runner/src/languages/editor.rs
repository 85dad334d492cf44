//! Changes some lexemes of a source, and leaves all else as it is.

use std::ops::Range;

use super::words::{Lexeme, lexemes};
use crate::model::Lang;

pub struct SourceEditor<'a> {
    pub source: &'a str,
    pub lexemes: Vec<Lexeme<'a>>,
    /// Bytes of the source, and what takes their place.
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> SourceEditor<'a> {
    pub fn new(lang: Lang, source: &'a str) -> SourceEditor<'a> {
        SourceEditor { source, lexemes: lexemes(lang, source), edits: Vec::new() }
    }

    /// Empty for a quoted text, and past either end.
    pub fn word(&self, at: usize) -> &'a str {
        self.lexemes.get(at).filter(|lexeme| !lexeme.is_text).map_or("", |lexeme| lexeme.text)
    }

    /// The word before that one.
    pub fn previous(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    fn bytes(&self, at: usize) -> Range<usize> {
        let text = self.lexemes.get(at).map_or(&self.source[self.source.len()..], |lexeme| lexeme.text);
        let start = text.as_ptr().addr() - self.source.as_ptr().addr();
        start..start + text.len()
    }

    /// `new` is asked about each lexeme.
    pub fn replace(&mut self, new: impl Fn(&SourceEditor<'a>, usize) -> Option<String>) {
        self.edits =
            (0..self.lexemes.len()).filter_map(|at| Some((self.bytes(at), new(self, at)?))).collect();
    }

    pub fn before(&mut self, at: usize, text: String) {
        let start = self.bytes(at).start;
        self.edits.push((start..start, text));
    }

    pub fn after(&mut self, at: usize, text: String) {
        let end = self.bytes(at).end;
        self.edits.push((end..end, text));
    }

    pub fn text(&self) -> String {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        let (mut text, mut done) = (String::new(), 0);
        for (bytes, new) in edits {
            text += &self.source[done..bytes.start];
            text += new;
            done = bytes.end;
        }
        text + &self.source[done..]
    }
}
