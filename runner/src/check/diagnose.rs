//! Rules on an output by a built-in mode, and says what a student can do about a difference.

use anyhow::{Context, Result};

use super::excerpt::{around, token_at_focus};
use super::modes::{self, Comparison};
use super::numbers::number;
use super::stream::Stream;
use crate::clean_text::Text;
use crate::model::visible::quoted;
use crate::model::{Excerpt, IcpcFlags, Mode, Ruling, Verdict};

pub fn by_mode(mode: Mode, output: &Text, answer: &Text) -> Result<Ruling> {
    let compare = |mode| {
        let (mut ours, mut theirs) = (Stream::new(output.reader()?), Stream::new(answer.reader()?));
        let comparison = modes::compare(mode, &mut ours, &mut theirs);
        ours.finish().with_context(|| format!("cannot read {}", output.path.display()))?;
        theirs.finish().with_context(|| format!("cannot read {}", answer.path.display()))?;
        anyhow::Ok(comparison)
    };
    let mut places = match compare(mode)? {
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
            Comparison::Different { output, answer } => places = (output, answer),
        }
    }

    let (ours, theirs) = (around(output.reader()?, places.0)?, around(answer.reader()?, places.1)?);
    let place = ours.focus.map(|at| format!("line {}, column {}", at.line, at.column)).unwrap_or_default();
    let is_spacing = verdict == Verdict::Presentation
        || matches!(mode, Mode::Icpc(flags) if flags.space_change_sensitive
            && compare(Mode::Icpc(IcpcFlags { space_change_sensitive: false, ..flags }))?.is_same());
    let mut ruling = if !is_spacing {
        let passes = |mode| Ok(compare(mode)?.is_same());
        let help = advice(mode, &ours, &theirs, &passes)?;
        Ruling { help, ..Ruling::new(verdict, wrong_token(&place, &ours, &theirs)) }
    } else if places.0 == ours.total_bytes && places.1 + 1 == theirs.total_bytes {
        Ruling { verdict, ..super::no_final_newline() }
            .help("end the output with `println!()`: this mode compares whitespace too")
    } else {
        let (found, expected) = (describe(&ours), describe(&theirs));
        Ruling::new(verdict, format!("only whitespace differs, at {place}: expected {expected}, found {found}"))
            .help("lay the output out as the answer is; if the judge ignores layout, set checker = \"tokens\" in problem.toml")
    };
    ruling.evidence.output = Some(ours);
    ruling.evidence.answer = Some(theirs);
    Ok(ruling)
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
    let byte = excerpt.focus.and_then(|focus| {
        excerpt.lines.iter().find(|line| line.number == focus.line)?.bytes.get(focus.index)
    });
    match byte {
        None => "the end".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b'\n') => "a newline".into(),
        Some(_) => token_at_focus(excerpt).map_or_else(|| "a control code".into(), quoted),
    }
}

fn advice(
    mode: Mode,
    ours: &Excerpt,
    theirs: &Excerpt,
    passes: &dyn Fn(Mode) -> Result<bool>,
) -> Result<Option<String>> {
    let (found, expected) =
        (token_at_focus(ours).unwrap_or_default(), token_at_focus(theirs).unwrap_or_default());
    let numbers = number(found).zip(number(expected));
    let has_decimals = found.contains(&b'.') || expected.contains(&b'.');
    let has_tolerance = matches!(mode, Mode::Float(_) | Mode::Icpc(IcpcFlags { absolute: Some(_), .. }));
    let roughly = IcpcFlags {
        case_sensitive: true,
        absolute: Some(0.01),
        relative: Some(1e-6),
        ..IcpcFlags::default()
    };

    let advice = if ours.total_bytes == 0 {
        "nothing was printed. A `BufWriter` must be flushed before `process::exit`"
    } else if theirs.total_bytes == 0 {
        "the answer file is empty: check that it was saved"
    } else if numbers.is_some() && has_decimals && !has_tolerance && passes(Mode::Icpc(roughly))? {
        "only decimals differ. If the statement allows an error, set checker = \"float:1e-6\" in \
         problem.toml, with that error; if it fixes the digits, print them as with `{:.2}`"
    } else if found.eq_ignore_ascii_case(expected) && passes(Mode::Icpc(IcpcFlags::default()))? {
        "only letter case differs. If the judge ignores it, set checker = \"icpc\" in problem.toml"
    } else if numbers.is_some_and(|(found, expected)| wraps_to(expected, found)) {
        "this looks like an integer overflow: use `i64` or `i128`. `runner run --debug` finds the line"
    } else if expected.contains(&0) {
        "the answer file holds zero bytes, as UTF-16 without a byte-order mark does: save it as UTF-8"
    } else if numbers.is_none()
        && number(&expected.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect::<Vec<_>>())
            .is_some()
        && number(expected).is_none()
    {
        "the answer file writes a number with a comma; judges use a point"
    } else if found.is_ascii() != expected.is_ascii() && !found.is_empty() && !expected.is_empty() {
        "one side has a character that is not ASCII; it may only look like the other"
    } else {
        return Ok(None);
    };
    Ok(Some(advice.into()))
}

/// Whether `found` is what is left of `expected` in 32 bits.
fn wraps_to(expected: f64, found: f64) -> bool {
    let whole = expected as i64;
    expected != found
        && expected.abs() < 9e15
        && expected.fract() == 0.0
        && [f64::from(whole as i32), f64::from(whole as u32)].contains(&found)
}
