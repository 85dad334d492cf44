//! Reads a sample by the steps of an arrangement.

use std::cell::Cell;
use std::collections::HashMap;

use super::{LayoutStep, LineKind, Slot};
use crate::description::tree::Count;
use crate::statement::phrases::Sense;

/// More first tokens than this are values, and not kinds of line.
const MOST_KINDS: usize = 6;

pub struct SampleWord<'a> {
    pub text: &'a str,
    pub number: Option<f64>,
}

/// Without its empty lines.
pub struct Sample<'a>(pub Vec<Vec<SampleWord<'a>>>);

impl<'a> Sample<'a> {
    /// With `is_free`, it is all one line.
    pub fn of(text: &'a str, is_free: bool) -> Sample<'a> {
        let word = |text: &'a str| {
            let is_number = text.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
            SampleWord { text, number: text.parse().ok().filter(|_| is_number) }
        };
        let lines = text
            .split(|character| character == '\n' && !is_free)
            .map(|line| line.split_ascii_whitespace().map(word).collect());
        Sample(lines.filter(|line: &Vec<_>| !line.is_empty()).collect())
    }
}

#[derive(Clone, Default)]
pub struct Cursor {
    pub line: usize,
    pub word: usize,
    /// The last number that each step read.
    values: Vec<Option<f64>>,
}

impl Cursor {
    pub fn value(&self, step: usize) -> Option<f64> {
        self.values.get(step).copied().flatten()
    }
}

pub struct SampleReader<'a> {
    pub sample: &'a Sample<'a>,
    pub steps: &'a [LayoutStep],
    pub slots: &'a [Slot],
    pub is_free: bool,
    pub holds_bounds: bool,
    /// What the search has left to spend.
    pub work: &'a Cell<i64>,
    /// What each step read, if that is wanted.
    pub seen: Option<&'a mut Vec<Vec<String>>>,
    /// How many words each kind of line has.
    pub kinds: HashMap<&'a str, usize>,
}

impl<'a> SampleReader<'a> {
    pub fn is_at_end(&self, cursor: &Cursor) -> bool {
        cursor.line >= self.sample.0.len() || (self.is_free && self.rest(cursor).is_empty())
    }

    pub fn rest(&self, cursor: &Cursor) -> &'a [SampleWord<'a>] {
        self.sample.0.get(cursor.line).map_or(&[], |line| &line[cursor.word..])
    }

    /// Runs the step, or the whole repeat that it opens. Gives the step after.
    pub fn run(&mut self, at: usize, cursor: &mut Cursor) -> Option<usize> {
        self.work.set(self.work.get() - 1);
        let rest = self.rest(cursor);
        match &self.steps[at] {
            _ if self.work.get() < 0 => return None,
            LayoutStep::Value(_) => self.take(at, 1, cursor)?,
            LayoutStep::Array(_, Count::Of(count)) => {
                self.take(at, whole(count.value(&|step| cursor.value(step)))?, cursor)?
            }
            LayoutStep::Array(..) => self.take(at, rest.len().max(1), cursor)?,
            LayoutStep::Text(_) => self.take_line(at, cursor)?,
            LayoutStep::Kinds(slot) => {
                let first = rest.first()?.text;
                let is_it = |kind: &LineKind| kind.literal == first && kind.values.len() + 1 == rest.len();
                let fits = match slot {
                    Some(slot) => self.slots[*slot].kinds.iter().any(is_it),
                    None => {
                        let length = *self.kinds.entry(first).or_insert(rest.len());
                        length == rest.len() && self.kinds.len() <= MOST_KINDS
                    }
                };
                fits.then(|| self.take_line(at, cursor))??;
            }
            // A line of one empty array has nothing to end.
            LayoutStep::EndLine if self.is_free || cursor.word == 0 => {}
            LayoutStep::EndLine if rest.is_empty() => {
                *cursor = Cursor { line: cursor.line + 1, word: 0, ..std::mem::take(cursor) }
            }
            LayoutStep::EndLine | LayoutStep::Close => return None,
            LayoutStep::Open(_) => return self.repeat(at, cursor),
        }
        Some(at + 1)
    }

    /// Whether the repeat that this step opens has another row.
    pub fn goes_on(&self, count: &Count, rows: usize, cursor: &Cursor) -> Option<bool> {
        Some(match count {
            Count::Of(count) => rows < whole(count.value(&|step| cursor.value(step)))?,
            Count::Rest => !self.is_at_end(cursor),
            Count::Until(last) => !self.rest(cursor).iter().map(|word| word.text).eq(last.split(' ')),
        })
    }

    fn repeat(&mut self, open: usize, cursor: &mut Cursor) -> Option<usize> {
        let LayoutStep::Open(count) = &self.steps[open] else { return None };
        let close = closing(self.steps, open);
        let mut rows = 0;
        while self.goes_on(count, rows, cursor)? {
            let mut at = open + 1;
            while at < close {
                at = self.run(at, cursor)?;
            }
            rows += 1;
        }
        cursor.line += usize::from(matches!(count, Count::Until(_)));
        Some(close + 1)
    }

    fn take(&mut self, at: usize, count: usize, cursor: &mut Cursor) -> Option<()> {
        let words = self.rest(cursor).get(..count)?;
        self.work.set(self.work.get() - count as i64);
        let slot = self.steps[at].slot().map(|slot| &self.slots[slot]);
        if let Some(slot) = slot {
            let is_numeric = slot.high.is_some() || slot.is(&[Sense::Integer, Sense::Real, Sense::CountOf]);
            let fits = |word: &SampleWord| match word.number {
                Some(number) => {
                    slot.low.is_none_or(|low| number >= low) && slot.high.is_none_or(|high| number <= high)
                }
                None => !is_numeric,
            };
            (!self.holds_bounds || words.iter().all(fits)).then_some(())?;
        }
        cursor.word += count;
        cursor.values.resize(cursor.values.len().max(at + 1), None);
        let is_a_string = slot.is_some_and(|slot| slot.is(&[Sense::String]));
        let can_count =
            |word: &&SampleWord| !is_a_string && (word.text == "0" || !word.text.starts_with('0'));
        cursor.values[at] = words.last().filter(can_count).and_then(|word| word.number);
        if let Some(seen) = &mut self.seen {
            seen[at].extend(words.iter().map(|word| word.text.into()));
        }
        Some(())
    }

    fn take_line(&mut self, at: usize, cursor: &mut Cursor) -> Option<()> {
        let words = Some(self.rest(cursor)).filter(|words| !words.is_empty() && !self.is_free)?;
        cursor.word += words.len();
        if let Some(seen) = &mut self.seen {
            seen[at].push(words.iter().map(|word| word.text).collect::<Vec<_>>().join(" "));
        }
        Some(())
    }
}

fn whole(count: Option<f64>) -> Option<usize> {
    count.filter(|count| (0.0..1e7).contains(count) && count.fract() == 0.0).map(|count| count as usize)
}

fn closing(steps: &[LayoutStep], open: usize) -> usize {
    let mut depth = 0;
    let is_last = |step: &LayoutStep| {
        depth += i32::from(matches!(step, LayoutStep::Open(_))) - i32::from(*step == LayoutStep::Close);
        depth == 0
    };
    steps[open..].iter().position(is_last).map_or(steps.len(), |length| open + length)
}
