//! What a report shows of a failure. Every part is small, whatever the size of the files.

use std::path::PathBuf;

use super::{Diagnostic, Place};

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub input: Option<Excerpt>,
    pub answer: Option<Excerpt>,
    pub output: Option<Excerpt>,
    /// A copy of the output, kept when the excerpt hides some of it.
    pub full_output: Option<PathBuf>,
    /// The user's own calls that led to a crash, the innermost first.
    pub backtrace: Vec<BacktraceCall>,
    /// The compiler's warnings that may explain the failure.
    pub warnings: Vec<Diagnostic>,
    pub transcript: Option<Transcript>,
}

/// A few lines of a file, each cut to a width that fits a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpt {
    pub lines: Vec<ExcerptLine>,
    pub total_lines: u64,
    pub total_bytes: u64,
    pub focus: Option<Focus>,
}

impl Excerpt {
    pub fn is_whole(&self) -> bool {
        let shown: usize = self.lines.iter().map(|line| line.bytes.len()).sum();
        shown as u64 == self.total_bytes
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExcerptLine {
    pub number: u64,
    /// With the newline, if there is one and it was not cut off.
    pub bytes: Vec<u8>,
    pub cut_before: bool,
    pub cut_after: bool,
}

/// The place of the first difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    pub line: u64,
    pub column: u64,
    /// The index into that line's shown bytes.
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct BacktraceCall {
    pub function: String,
    pub place: Place,
}

/// The last lines that a solution and an interactor sent each other.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub lines: std::collections::VecDeque<(Speaker, Vec<u8>)>,
    pub dropped: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    pub fn name(self) -> &'static str {
        if self == Speaker::Solution { "solution" } else { "interactor" }
    }
}

/// A way in which a test file differed from a clean one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quirk {
    ByteOrderMark,
    Utf16,
    Crlf,
    CtrlZ,
    NoLastNewline,
}

impl Quirk {
    pub fn name(self) -> &'static str {
        match self {
            Quirk::ByteOrderMark => "a byte-order mark (BOM)",
            Quirk::Utf16 => "UTF-16",
            Quirk::Crlf => "CRLF line ends",
            Quirk::CtrlZ => "a trailing Ctrl-Z",
            Quirk::NoLastNewline => "no last newline",
        }
    }
}

/// Says once what was forgiven in the test files.
pub fn quirks_note(quirks: &std::collections::BTreeSet<Quirk>) -> Option<Diagnostic> {
    let names: Vec<_> = quirks.iter().map(|quirk| quirk.name()).collect();
    let note =
        format!("test files with {} were read as clean ones; the files are unchanged", names.join(", "));
    (!names.is_empty()).then(|| Diagnostic::note(note))
}
