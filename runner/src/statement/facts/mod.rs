//! Adds what the statement says of the values to a plan: bounds, alphabets, order, totals and graphs.
//!
//! Each fact is tried against the samples by the real validator. One that they contradict, or that the
//! language cannot say, is left out, and its words stay unused.

mod bounds;
mod forms;
mod graphs;
mod order;
mod relations;
mod strings;
mod subjects;
mod totals;
mod worded;

use super::phrases::Sense;
use super::plan::{Field, Part, Plan};
use super::text::{Expr, Text};
use super::{naming, reads_all};

/// Each costs a parse, and a reading of the samples.
const MOST_ATTEMPTS: usize = 400;

pub struct Drafter<'a> {
    text: &'a Text,
    /// The rest of the statement, which may speak of a tree or hold a bound.
    story: &'a Text,
    samples: &'a [String],
    pub plan: Plan,
    /// What was taken from the samples, for lack of a word in the statement.
    pub guesses: Vec<String>,
    /// A bound on a sum or a product, which also holds for a part that nothing else bounds.
    ceilings: Vec<(usize, Expr)>,
    attempts: usize,
}

impl<'a> Drafter<'a> {
    /// `None` if the plan does not read the samples even with no bounds.
    pub fn complete(
        text: &'a Text,
        story: &'a Text,
        samples: &'a [String],
        plan: Plan,
    ) -> Option<Drafter<'a>> {
        let mut drafter =
            Drafter { text, story, samples, plan, guesses: Vec::new(), ceilings: Vec::new(), attempts: 0 };
        drafter.choose_forms();
        naming::name_fields(&mut drafter.plan);
        drafter.settle_layout().then_some(())?;
        drafter.add_chains();
        drafter.add_totals();
        drafter.add_worded_bounds();
        drafter.add_strings();
        drafter.add_ceilings();
        drafter.add_usual_bounds();
        drafter.add_graphs();
        drafter.add_order();
        drafter.add_tallies();
        let is_invented =
            |field: &Field| field.is_count && field.stated.is_none() && field.noun != Some(Sense::CountOf);
        if drafter.plan.fields.iter().any(is_invented) && !text.tokens.is_empty() {
            drafter.guesses.push("the statement names no such count, so the layout is the samples'".into());
        }
        Some(drafter)
    }

    /// Keeps the change if the plan still reads every sample.
    fn attempt(&mut self, change: impl FnOnce(&mut Plan)) -> bool {
        self.attempts += 1;
        let mut changed = self.plan.clone();
        change(&mut changed);
        let holds = self.attempts <= MOST_ATTEMPTS && reads_all(&changed.text(), self.samples);
        if holds {
            self.plan = changed;
        }
        holds
    }

    /// The search passes over empty lines. Mostly one stands before each case.
    fn settle_layout(&mut self) -> bool {
        let first_row =
            self.plan.parts.iter().position(|part| matches!(part, Part::Open(_))).map_or(0, |open| open + 1);
        self.attempt(|_| {})
            || self.attempt(|plan| plan.parts.insert(first_row, Part::EmptyLine))
            || self.attempt(|plan| plan.is_free = true)
    }
}
