//! What a dying program wrote on standard error: a panic, an exception or a sanitizer's report.

use crate::model::Cause;

#[derive(Debug, PartialEq)]
pub struct LastWords {
    pub cause: Cause,
    pub message: String,
    /// The innermost first, whoever wrote them.
    pub frames: Vec<Frame>,
}

#[derive(Debug, PartialEq)]
pub struct Frame {
    pub function: String,
    pub file: String,
    pub line: usize,
}

/// Phrases of each runtime, and what they mean. The first that fits is taken.
pub(super) type Signs = &'static [(&'static str, Cause)];

impl LastWords {
    pub(super) fn new(signs: Signs, message: &str, frames: Vec<Frame>) -> LastWords {
        let cause = signs.iter().find(|(sign, _)| message.contains(sign)).map_or(Cause::Panic, |sign| sign.1);
        LastWords { cause, message: message[..message.floor_char_boundary(300)].into(), frames }
    }
}

/// Where the long part of a crash report begins, which our own short backtrace replaces.
pub fn starts_raw_backtrace(line: &str) -> bool {
    let starts = ["AddressSanitizer:", "=====================", "    #0 0x"];
    line == "stack backtrace:" || starts.iter().any(|start| line.starts_with(start))
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`.
pub(super) fn frame_at(function: &str, place: &str) -> Option<Frame> {
    let (rest, last) = place.rsplit_once(':')?;
    let (file, line) = match rest.rsplit_once(':') {
        Some((file, line)) if line.parse::<usize>().is_ok() => (file, line),
        _ => (rest, last),
    };
    Some(Frame { function: function.into(), file: file.into(), line: line.parse().ok()? })
}
