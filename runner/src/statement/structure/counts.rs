//! How many values an array may have, or how many rows a repeat, and what each guess costs.

use super::search::{Guess, LayoutSearch};
use super::{Hint, LayoutStep, Slot};
use crate::description::tree::Count;
use crate::statement::phrases::Sense;
use crate::statement::plan::product_of_letters;
use crate::statement::text::{Formula, Name};

/// Only the latest numbers are tried as counts without a hint.
const MOST_GUESSED: usize = 6;

pub type Guesses = Vec<(Count, u32)>;

fn add(guesses: &mut Guesses, count: Count, cost: u32) {
    match guesses.iter_mut().find(|(known, _)| *known == count) {
        Some((_, known)) => *known = cost.min(*known),
        None => guesses.push((count, cost)),
    }
}

impl LayoutSearch<'_> {
    /// The steps that read one value which can still be named, the earliest first.
    fn in_sight(&self, steps: &[LayoutStep]) -> Vec<usize> {
        let mut seen = Vec::new();
        let mut scopes = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            match step {
                LayoutStep::Value(_) => seen.push(at),
                LayoutStep::Open(_) => scopes.push(seen.len()),
                LayoutStep::Close => seen.truncate(scopes.pop().unwrap_or(0)),
                _ => {}
            }
        }
        seen
    }

    pub fn slot_of(&self, step: &LayoutStep) -> Option<&Slot> {
        step.slot().map(|slot| &self.offer.slots[slot])
    }

    pub fn resolved(&self, count: &Formula, steps: &[LayoutStep]) -> Option<Formula> {
        let seen = self.in_sight(steps);
        let find = |name: &Name| {
            let key_of = |at: &usize| self.slot_of(&steps[*at])?.key();
            let key = name.key();
            let exact = seen.iter().rfind(|at| key_of(at).as_ref() == Some(&key));
            let alike =
                || seen.iter().rfind(|at| key_of(at).is_some_and(|own| own.eq_ignore_ascii_case(&key)));
            exact.or_else(alike).map(|at| Formula::Field(*at))
        };
        count.replaced(&|leaf| find(leaf.as_name()?).or_else(|| product_of_letters(leaf.as_name()?, &find)))
    }

    /// Whether some count already rests on what the hint names.
    pub fn is_heeded(&self, hint: &Hint, steps: &[LayoutStep]) -> bool {
        let counted: Vec<_> = steps.iter().filter_map(LayoutStep::count).flat_map(Formula::fields).collect();
        let is_counted = |name: &&Name| {
            let is_it = |step: &LayoutStep| self.slot_of(step).and_then(Slot::key) == Some(name.key());
            !steps.iter().any(is_it) || counted.iter().any(|&at| is_it(&steps[at]))
        };
        hint.count.names().iter().all(is_counted)
    }

    /// Any number that was read may be a count, as it is or nearly.
    fn guessed(&self, node: &Guess, guesses: &mut Guesses) {
        let counted: Vec<_> =
            node.steps.iter().filter_map(LayoutStep::count).flat_map(Formula::fields).collect();
        let seen = self.in_sight(&node.steps);
        let seen = &seen[seen.len().saturating_sub(MOST_GUESSED)..];
        let mut next_slots = self.offer.slots[node.next_slot..].iter().take(4);
        let is_square = next_slots.any(|slot| slot.is(&[Sense::Adjacency, Sense::Matrix]));
        for &at in seen {
            let slot = self.slot_of(&node.steps[at]);
            let is_a_count = slot.is_none_or(|slot| slot.noun == Some(Sense::CountOf) || slot.name.is_none());
            // Neither the statement nor any noun of it knows this number.
            let is_invented = !self.offer.slots.is_empty()
                && slot.is_none_or(|slot| slot.use_cost > 0 && slot.name.is_none());
            let is_spent = slot.is_some_and(|slot| slot.counts_cases) && counted.contains(&at);
            let cost = if is_a_count { 1 } else { 2 }
                + u32::from(counted.contains(&at) && !is_square)
                + 4 * u32::from(is_spent || is_invented);
            let number = Formula::Field(at);
            add(guesses, Count::Of(number.clone()), cost);
            add(guesses, Count::Of(number.clone().plus(-1)), cost + 2);
            add(guesses, Count::Of(number.clone().plus(1)), cost + 4);
            add(guesses, Count::Of(Formula::number(2).op('*', number)), cost + 4);
        }
    }

    pub fn lengths(&self, node: &Guess, slot: Option<&Slot>) -> Guesses {
        let mut guesses = Guesses::new();
        if let Some(own) = slot.and_then(|slot| self.resolved(slot.length.as_ref()?, &node.steps)) {
            add(&mut guesses, Count::Of(own), 0);
        }
        let sentence = self.text.sentence(slot.map_or(node.position, |slot| slot.at));
        for hint in &self.offer.hints {
            let is_near =
                sentence.contains(&hint.at) && !matches!(hint.noun, Some(Sense::Lines | Sense::Cases));
            let is_own = slot.is_none_or(|slot| slot.name.as_ref().is_none_or(Name::is_indexed));
            let Some(count) = self.resolved(&hint.count, &node.steps) else { continue };
            let cost = match (is_near, count.constant()) {
                (true, None) => 0,
                (true, Some(length)) if is_own && length > 1.0 => 1,
                (false, None) => 1 + u32::from(self.is_heeded(hint, &node.steps)),
                _ => continue,
            };
            add(&mut guesses, Count::Of(count), cost);
        }
        self.guessed(node, &mut guesses);
        if let Some(left) = self.words_left(node).filter(|left| *left > 1) {
            add(&mut guesses, Count::Of(Formula::number(left)), 4);
        }
        // "At most 100 numbers" is no count.
        let is_a_limit = |hint: &Hint| {
            sentence.contains(&hint.at)
                && hint.noun.is_some_and(Sense::is_value)
                && self.text.is(hint.at.wrapping_sub(1), &[Sense::Above, Sense::AtMost])
        };
        add(&mut guesses, Count::Rest, if self.offer.hints.iter().any(is_a_limit) { 3 } else { 5 });
        guesses
    }

    pub fn rows(&self, node: &Guess) -> Guesses {
        let mut guesses = Guesses::new();
        let from = self.text.sentence(node.position).start;
        let next_firm = self.offer.slots[node.next_slot..].iter().find(|slot| slot.skip_cost > 1);
        let to = next_firm.map_or(usize::MAX, |slot| self.text.sentence(slot.at).end);
        let mut is_next = true;
        for hint in &self.offer.hints {
            let Some(count) = self.resolved(&hint.count, &node.steps) else { continue };
            let counts_rows =
                matches!(hint.noun, None | Some(Sense::Lines | Sense::Cases | Sense::Pairs | Sense::String));
            let is_heeded = || self.is_heeded(hint, &node.steps);
            let is_due = counts_rows && is_next && (from..to).contains(&hint.at);
            let cost = match count.constant() {
                Some(rows) if rows > 1.0 && hint.at >= from => {
                    // "Each case has two lines" repeats nothing twice.
                    let before = self.text.sentence(hint.at).start..hint.at;
                    let is_of_a_case = node.steps.is_empty() && self.text.has(before, &[Sense::Cases]);
                    if counts_rows && !is_of_a_case { 1 } else { 5 }
                }
                Some(_) => continue,
                None if is_due && (hint.at > node.position || !is_heeded()) => {
                    is_next = hint.noun.is_none();
                    0
                }
                None => 1 + u32::from(hint.at < from && is_heeded()),
            };
            add(&mut guesses, Count::Of(count), cost);
        }
        for at in self.in_sight(&node.steps) {
            if self.slot_of(&node.steps[at]).is_some_and(|slot| slot.counts_cases) && node.open.is_empty() {
                add(&mut guesses, Count::Of(Formula::Field(at)), 0);
            }
        }
        self.guessed(node, &mut guesses);
        // One row of one row reads any sample where the count is 1.
        for (count, cost) in &mut guesses {
            *cost += 3 * u32::from(node.steps.last() == Some(&LayoutStep::Open(count.clone())));
        }
        if node.open.is_empty() {
            let is_told = |sense| self.text.says(&[sense]);
            let each_line = self.text.is(0, &[Sense::All]) && self.text.is(1, &[Sense::Lines]);
            // "Multiple test cases" is said of counted ones too, so a stated count must stay cheaper.
            let cost = match (each_line && node.steps.is_empty(), each_line || is_told(Sense::UntilEnd)) {
                (true, _) => 0,
                (_, true) => 1,
                _ => 6,
            };
            add(&mut guesses, Count::Rest, cost);
            if let Some(last) = self.terminator().filter(|_| !node.is_free) {
                add(&mut guesses, Count::Until(last), if is_told(Sense::Terminator) { 0 } else { 4 });
            }
            if let Some(left) = self.lines_left(node).filter(|left| *left > 2) {
                add(&mut guesses, Count::Of(Formula::number(left)), 6);
            }
        }
        guesses
    }
}
