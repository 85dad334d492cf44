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
use super::text::{Formula, Name, Passage};
use crate::description::tree::Count;

#[derive(Clone, Default)]
struct Slot {
    name: Option<Name>,
    /// Its token.
    at: usize,
    /// The word that it was called by.
    noun: Option<Sense>,
    /// How many there are, if the same words say so.
    length: Option<Formula>,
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
    kinds: Vec<LineKind>,
}

#[derive(Clone)]
struct LineKind {
    literal: String,
    values: Vec<Slot>,
}

struct Hint {
    count: Formula,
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
enum LayoutStep {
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

impl LayoutStep {
    fn slot(&self) -> Option<usize> {
        match self {
            LayoutStep::Value(slot)
            | LayoutStep::Array(slot, _)
            | LayoutStep::Text(slot)
            | LayoutStep::Kinds(slot) => *slot,
            _ => None,
        }
    }

    fn count(&self) -> Option<&Formula> {
        match self {
            LayoutStep::Array(_, Count::Of(count)) | LayoutStep::Open(Count::Of(count)) => Some(count),
            _ => None,
        }
    }
}

/// A plan with no bounds yet. `described` is how many tokens are of the input section itself.
pub fn find(text: &Passage, described: usize, story: &Passage, samples: &[String]) -> Option<Plan> {
    let mut offer = layout::offer(text, described).unwrap_or_else(|| slots::offer(text, described));
    kinds::gather(text, described, story, &mut offer);
    slots::add_bounds(text, &mut offer.slots);
    let search = search::LayoutSearch::new(text, &offer, samples);
    let found = search::cheapest(&search)?;
    Some(to_plan::plan(&offer, &found, &search.seen(&found)))
}
