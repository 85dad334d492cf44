//! AtCoder's way: the input drawn as lines of names, with dots for the rows between the first and the last.

use std::ops::Range;

use super::{Hint, Offer, Slot};
use crate::statement::phrases::Sense;
use crate::statement::text::{Formula, Name, Passage, index_value};

/// `None` unless the statement has such a drawing.
pub fn offer(text: &Passage, described: usize) -> Option<Offer> {
    let is_drawn =
        |tokens: &Range<usize>| tokens.clone().all(|at| text.name(at).is_some() || text.is_mark(at, "…:"));
    let lines =
        text.sentences.iter().filter(|sentence| sentence.starts_line && sentence.tokens.end <= described);
    let lines: Vec<_> = lines.map(|sentence| sentence.tokens.clone()).filter(is_drawn).collect();
    let first = lines.first()?;
    if first.start > 0 && !text.is_mark(first.start - 1, ":") && lines.len() < 2 {
        return None;
    }

    let mut offer = Offer::default();
    // The first line of the rows that dots may follow, and where its slots begin.
    let mut first_row: Option<(Range<usize>, usize)> = None;
    let mut follows_dots = false;
    for line in lines {
        if text.name(line.start).is_none() {
            follows_dots = true;
            continue;
        }
        match &first_row {
            Some((row, from)) if is_another_row(text, row, &line) => {
                if follows_dots {
                    offer.hints.extend(rows(text, row, &line));
                    if let Some(Hint { count: Formula::Name(cases), noun: Some(Sense::Cases), .. }) =
                        offer.hints.last()
                    {
                        for slot in &mut offer.slots {
                            slot.counts_cases |= slot.name.as_ref() == Some(cases);
                        }
                    }
                    for name in offer.slots[*from..].iter_mut().filter_map(|slot| slot.name.as_mut()) {
                        name.index = "i".into();
                    }
                }
            }
            _ => {
                first_row = Some((line.clone(), offer.slots.len()));
                offer.slots.extend(line.filter_map(|at| slot(text, at)));
            }
        }
        follows_dots = false;
    }
    Some(offer)
}

fn written(text: &Passage, at: usize) -> Option<Name> {
    text.listed(at).map(|listed| listed.name.clone()).or_else(|| text.name(at))
}

fn is_another_row(text: &Passage, first: &Range<usize>, other: &Range<usize>) -> bool {
    let base = |at| written(text, at).filter(|name| !name.index.is_empty()).map(|name| name.base);
    first.len() == other.len()
        && base(first.start).is_some()
        && first.clone().map(base).eq(other.clone().map(base))
}

fn rows(text: &Passage, first: &Range<usize>, last: &Range<usize>) -> Option<Hint> {
    let row_number = |at| {
        let index = written(text, at)?.index;
        // Both A_{H,1} and A_{H1}.
        let without_column = if text.listed(at).is_some() { index.strip_suffix('1')? } else { &index };
        index_value(index.split_once(',').map_or(without_column, |parts| parts.0))
    };
    let start = row_number(first.start)?.constant().filter(|start| *start < 10.0)? as i64;
    let is_cases = written(text, first.start)?.base.to_lowercase().starts_with(['c', 't'])
        && slot(text, first.start).is_none();
    let noun = Some(if is_cases { Sense::Cases } else { Sense::Lines });
    Some(Hint { count: row_number(last.start)?.plus(1 - start), at: first.start, noun })
}

/// `query_1` and `case_1` stand for lines that are drawn later.
fn slot(text: &Passage, at: usize) -> Option<Slot> {
    let name = text.name(at).filter(|name| name.base.len() <= 3 || name.index.is_empty())?;
    let length = text.listed(at).and_then(|listed| listed.length.clone());
    let first = text.listed(at).map(|listed| listed.first);
    Some(Slot { name: Some(name), at, length, first, skip_cost: 9, ..Slot::default() })
}
