//! Rules on an output by a built-in mode, and says where it leaves the answer.

use std::io::Read;

use anyhow::{Context, Result};

use super::comparison::Comparison;
use super::excerpt::{around, line_at_focus, token_at_focus};
use super::stream::Stream;
use super::{guess, modes};
use crate::clean_text::Text;
use crate::model::visible::quoted;
use crate::model::{Cause, Excerpt, IcpcFlags, Mode, Ruling, Verdict};

pub const NO_NEWLINE: &str = "the output does not end in a newline";

pub fn by_mode(mode: Mode, output: &Text, answer: &Text) -> Result<Ruling> {
    let compare = |mode| compare_texts(mode, output, answer);
    let (mut output_at, mut answer_at) = match compare(mode)? {
        Comparison::Same { lenient, warning } => {
            return Ok(Ruling { lenient, warning, ..Ruling::plain(Verdict::Accepted) });
        }
        Comparison::Different { output, answer } => (output, answer),
    };
    let mut verdict = Verdict::WrongAnswer;
    if matches!(mode, Mode::Lines | Mode::Exact) {
        match compare(Mode::Tokens)? {
            Comparison::Same { .. } => verdict = Verdict::Presentation,
            // A wrong token matters more than the spacing before it.
            Comparison::Different { output, answer } => (output_at, answer_at) = (output, answer),
        }
    }

    let ours = around(output.reader()?, output_at)?;
    let theirs = around(answer.reader()?, answer_at)?;
    let place = ours.focus.map(|at| format!("line {}, column {}", at.line, at.column)).unwrap_or_default();
    let is_spacing = match mode {
        Mode::Icpc(flags) if flags.space_change_sensitive => {
            compare(Mode::Icpc(IcpcFlags { space_change_sensitive: false, ..flags }))?.is_same()
        }
        _ => verdict == Verdict::Presentation,
    };
    let mut ruling = if !is_spacing {
        let passes = |mode| Ok(compare(mode)?.is_same());
        let is_reordered = || Ok(guess::token_bag(output)? == guess::token_bag(answer)?);
        let cause = guess::cause(mode, &ours, &theirs, &passes, &is_reordered)?;
        Ruling::new(verdict, cause, wrong_token(&place, &ours, &theirs))
    } else if has_lone_cr(answer)? {
        let message = format!("the lines of {} end in a lone CR, as on old Macs", answer.path.display());
        Ruling::new(Verdict::JudgeError, Cause::AnswerLineEnds, message)
    } else if output_at == ours.total_bytes && answer_at + 1 == theirs.total_bytes {
        Ruling::new(verdict, Cause::ExactNewline, NO_NEWLINE)
    } else {
        let (expected, found) = (describe(&theirs), describe(&ours));
        let message = format!("only whitespace differs, at {place}: expected {expected}, found {found}");
        Ruling::new(verdict, Cause::Layout, message)
    };
    ruling.evidence.output = Some(ours);
    ruling.evidence.answer = Some(theirs);
    Ok(ruling)
}

fn compare_texts(mode: Mode, output: &Text, answer: &Text) -> Result<Comparison> {
    let mut ours = Stream::new(output.reader()?);
    let mut theirs = Stream::new(answer.reader()?);
    let comparison = modes::compare(mode, &mut ours, &mut theirs);
    ours.finish().with_context(|| format!("cannot read {}", output.path.display()))?;
    theirs.finish().with_context(|| format!("cannot read {}", answer.path.display()))?;
    Ok(comparison)
}

fn wrong_token(place: &str, ours: &Excerpt, theirs: &Excerpt) -> String {
    match (token_at_focus(ours).map(quoted), token_at_focus(theirs).map(quoted)) {
        (Some(found), Some(expected)) => format!("{place}: expected {expected}, found {found}"),
        (None, Some(expected)) if ours.total_bytes == 0 => {
            format!("the output is empty: expected {expected}")
        }
        (None, Some(expected)) => format!("{place}: expected {expected}, but the output ends"),
        (Some(found), None) => format!("{place}: the answer ends, but the output goes on with {found}"),
        (None, None) => format!("{place}: the output differs from the answer"),
    }
}

/// The character at the focus, in words.
fn describe(excerpt: &Excerpt) -> String {
    match line_at_focus(excerpt).and_then(|(bytes, index)| bytes.get(index)) {
        None => "the end".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b'\n') => "a newline".into(),
        Some(_) => token_at_focus(excerpt).map_or_else(|| "a control code".into(), quoted),
    }
}

/// Whether its lines end in CR alone. Cleaning has given only the last one an LF.
fn has_lone_cr(answer: &Text) -> Result<bool> {
    let mut start = Vec::new();
    answer.reader()?.take(64 << 10).read_to_end(&mut start)?;
    let start = start.trim_ascii_end();
    Ok(start.contains(&b'\r') && !start.contains(&b'\n'))
}
