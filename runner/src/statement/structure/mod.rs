//! What the input is made of: its values in order, its arrays and its repeats.
//!
//! The statement offers `Slot`s, which are things that may be read, and `Hint`s of how many there are.
//! A search then finds the cheapest arrangement of them that reads every sample.

mod counts;
mod kinds;
mod layout;
mod reading;
mod search;
mod slots;
mod to_plan;

use super::phrases::Sense;
use super::plan::Plan;
use super::text::{Expr, Name, Text};
use crate::description::tree::Count;

#[derive(Clone, Default)]
struct Slot {
    name: Option<Name>,
    /// Its token.
    at: usize,
    /// The word that it was called by.
    noun: Option<Sense>,
    /// How many there are, if the same words say so.
    length: Option<Expr>,
    /// The index of the first of those.
    first: Option<i64>,
    /// The bounds that are plain numbers. A sample outside them speaks against an arrangement.
    low: Option<f64>,
    high: Option<f64>,
    counts_cases: bool,
    /// What it costs an arrangement to leave it out, and to take it.
    skip_cost: u32,
    use_cost: u32,
    /// If there are any, it is a whole line of one of these kinds.
    kinds: Vec<Kind>,
}

#[derive(Clone)]
struct Kind {
    literal: String,
    values: Vec<Slot>,
}

struct Hint {
    count: Expr,
    at: usize,
    /// What it counts. `None` for a word that is not in the tables, such as "queries".
    noun: Option<Sense>,
}

#[derive(Default)]
struct Offer {
    slots: Vec<Slot>,
    hints: Vec<Hint>,
}

/// In a count, `Expr::Field` holds the number of a step.
#[derive(Clone, Hash, PartialEq)]
enum Step {
    Value(Option<usize>),
    Array(Option<usize>, Count),
    /// The rest of the line, spaces and all.
    Text(Option<usize>),
    /// A line whose first token says what follows.
    Kinds(Option<usize>),
    EndLine,
    Open(Count),
    Close,
}

impl Slot {
    fn key(&self) -> Option<String> {
        self.name.as_ref().map(Name::key)
    }

    fn is(&self, nouns: &[Sense]) -> bool {
        self.noun.is_some_and(|noun| nouns.contains(&noun))
    }
}

impl Step {
    fn slot(&self) -> Option<usize> {
        match self {
            Step::Value(slot) | Step::Array(slot, _) | Step::Text(slot) | Step::Kinds(slot) => *slot,
            _ => None,
        }
    }

    fn count(&self) -> Option<&Expr> {
        match self {
            Step::Array(_, Count::Of(count)) | Step::Open(Count::Of(count)) => Some(count),
            _ => None,
        }
    }
}

/// A plan with no bounds yet. `described` is how many tokens are of the input section itself.
pub fn find(text: &Text, described: usize, story: &Text, samples: &[String]) -> Option<Plan> {
    let mut offer = layout::offer(text, described).unwrap_or_else(|| slots::offer(text, described));
    kinds::gather(text, described, story, &mut offer);
    slots::add_bounds(text, &mut offer.slots);
    let search = search::Search::new(text, &offer, samples);
    let found = search::cheapest(&search)?;
    Some(to_plan::plan(&offer, &found, &search.seen(&found)))
}
