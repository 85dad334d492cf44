//! What every comparator returns, and where its tokens end.

use super::stream::Stream;

#[derive(Debug, PartialEq)]
pub enum Comparison {
    /// `lenient` if the bytes were not the same.
    Same { lenient: bool, warning: Option<String> },
    /// The offsets of the difference.
    Different { output: u64, answer: u64 },
}

impl Comparison {
    pub fn same(lenient: bool) -> Comparison {
        Comparison::Same { lenient, warning: None }
    }

    pub fn here(output: &Stream, answer: &Stream) -> Comparison {
        Comparison::Different { output: output.offset(), answer: answer.offset() }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Comparison::Same { .. })
    }
}

/// The separators of testlib.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}
