//! The words of `runner stress`.

use super::console::{PLAIN, Page, YELLOW};
use super::{diff, text};
use crate::model::{Excerpt, Find, Size, Tally, Time, count};

pub fn live_line(tally: &Tally, size: usize) -> String {
    match tally.shrink_runs {
        0 => format!("{} tries, {:.0} a second, input of {}", tally.tries, rate(tally), Size(size as u64)),
        runs => format!("shrinking: {runs} tries, down to {}; Ctrl-C keeps this one", Size(size as u64)),
    }
}

fn rate(tally: &Tally) -> f64 {
    tally.tries as f64 / tally.elapsed.as_secs_f64().max(1e-6)
}

pub fn totals(tally: &Tally, seed: u64) -> String {
    let tries = if tally.tries == 1 { "try" } else { "tries" };
    format!(
        "{} {tries} ({} distinct) in {}, {:.0} a second, seed {seed}",
        tally.tries,
        tally.distinct,
        Time(tally.elapsed),
        rate(tally)
    )
}

/// `first` is the input as it was found.
pub fn shrinking(was_possible: bool, first: &[u8], find: &Find, tally: &Tally) -> String {
    let (runs, [from, to]) =
        (count(tally.shrink_runs, "more run"), [first, &find.input].map(|text| Size(text.len() as u64)));
    match (was_possible, first == find.input, from == to) {
        (false, ..) => "not shrunk: that needs input_format or a validator, to keep the input valid".into(),
        (_, true, _) => format!("no simpler input failed in {runs}"),
        (_, _, true) => format!("shrunk to simpler values in {runs}"),
        _ => format!("shrunk from {from} to {to} in {runs}"),
    }
}

/// Whatever made the search weaker than it looks.
pub fn caveats(page: &mut Page, tally: &Tally, has_generator: bool) {
    let mut notes = Vec::new();
    if has_generator && tally.tries > 1 && tally.distinct == 1 {
        notes.push(
            "the generator ignores its seed: it made 1 distinct input. The seed is its first argument"
                .to_owned(),
        );
    }
    if let Some(flaw) = &tally.first_flaw {
        notes.push(format!("discarded {} as invalid; the first: {flaw}", count(tally.invalid, "input")));
    }
    if tally.unanswered > 0 {
        let caps = [
            tally.length_cap.map(|length| format!("counts at about {length}")),
            tally.bits_cap.map(|bits| format!("values at about {}", 1u64 << bits)),
        ];
        let caps = caps.into_iter().flatten().reduce(|a, b| format!("{a} and {b}"));
        let effect = caps.map_or("those were checked for limits only".into(), |caps| {
            format!("that capped {caps}. `runner gen --max` tries the full size")
        });
        notes.push(format!("the reference was too slow for {}; {effect}", count(tally.unanswered, "input")));
    }
    if tally.shrink_unanswered > 0 {
        notes.push(format!(
            "the reference was too slow for {}, so a faster one may shrink it further",
            count(tally.shrink_unanswered, "smaller input")
        ));
    } else if tally.shrink_gave_up {
        notes.push(
            "shrinking stopped at its limit of effort; `--case` on the saved test goes on from there".into(),
        );
    }
    for note in notes {
        page.item(YELLOW, "warning: ", &note);
    }
}

/// `answer` is shown where the checker has not shown it already.
pub fn find(page: &mut Page, title: &str, find: &Find, checker: &str, answer: Option<&Excerpt>) {
    text::case(page.blank(), title, &find.result, checker);
    if let Some(answer) = answer.filter(|_| find.result.ruling.evidence.answer.is_none()) {
        diff::plain(page, "the reference prints", answer);
    }
}

pub fn headline(page: &mut Page, style: anstyle::Style, label: &str, rest: &str) {
    page.put(style.bold(), label).line(PLAIN, rest);
}
