//! AtCoder's way: the input drawn as lines of names, with dots for the rows between the first and the last.

use std::ops::Range;

use super::{Hint, Offer, Slot};
use crate::statement::phrases::Sense;
use crate::statement::text::{Name, Piece, Text, index_value};

/// `None` unless the statement has such a drawing.
pub fn offer(text: &Text, described: usize) -> Option<Offer> {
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
                    let cases = offer
                        .hints
                        .last()
                        .filter(|hint| hint.noun == Some(Sense::Cases))
                        .and_then(|hint| hint.count.as_name());
                    offer
                        .slots
                        .iter_mut()
                        .filter(|slot| cases.is_some() && slot.name.as_ref() == cases)
                        .for_each(|slot| slot.counts_cases = true);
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

fn written(text: &Text, at: usize) -> Option<Name> {
    match text.piece(at)? {
        Piece::Listed(listed) => Some(listed.name.clone()),
        _ => text.name(at),
    }
}

fn is_another_row(text: &Text, first: &Range<usize>, other: &Range<usize>) -> bool {
    let base = |at| written(text, at).filter(|name| !name.index.is_empty()).map(|name| name.base);
    first.len() == other.len()
        && base(first.start).is_some()
        && first.clone().map(base).eq(other.clone().map(base))
}

fn rows(text: &Text, first: &Range<usize>, last: &Range<usize>) -> Option<Hint> {
    let row_number = |at| {
        let index = written(text, at)?.index;
        let is_list = matches!(text.piece(at)?, Piece::Listed(_));
        // Both A_{H,1} and A_{H1}.
        let number = index
            .split_once(',')
            .map_or(if is_list { index.strip_suffix('1')? } else { &index }, |parts| parts.0);
        index_value(number)
    };
    let start = row_number(first.start)?.constant().filter(|start| *start < 10.0)? as i64;
    let is_cases = written(text, first.start)?.base.to_lowercase().starts_with(['c', 't'])
        && slot(text, first.start).is_none();
    Some(Hint {
        count: row_number(last.start)?.plus(1 - start),
        at: first.start,
        noun: Some(if is_cases { Sense::Cases } else { Sense::Lines }),
    })
}

/// `query_1` and `case_1` stand for lines that are drawn later.
fn slot(text: &Text, at: usize) -> Option<Slot> {
    let name = text.name(at).filter(|name| name.base.len() <= 3 || name.index.is_empty())?;
    let listed = if let Some(Piece::Listed(listed)) = text.piece(at) { Some(listed) } else { None };
    Some(Slot {
        name: Some(name),
        at,
        length: listed.and_then(|listed| listed.length.clone()),
        first: listed.map(|listed| listed.first),
        skip_cost: 9,
        ..Slot::default()
    })
}
