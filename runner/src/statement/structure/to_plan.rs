//! Turns the arrangement that was found into a plan, with what the samples show of each value.

use std::collections::HashMap;

use super::search::Guess;
use super::{LayoutStep, LineKind, Offer, Slot};
use crate::description::tree::{Count, Part, Repeat};
use crate::statement::phrases::Sense;
use crate::statement::plan::{DraftField, Plan, Said};
use crate::statement::text::Formula;

/// So few unnamed values in a row may each have a part of their own, as the ends of an edge do.
const MOST_APART: f64 = 4.0;

#[derive(Default)]
struct Builder {
    plan: Plan,
    open: Vec<usize>,
    line: usize,
    /// The token of the last slot, where a value without one is taken to be spoken of.
    position: usize,
    field_of_step: HashMap<usize, usize>,
}

/// `seen` is what each step reads in the samples.
pub fn plan(offer: &Offer, found: &Guess, seen: &[Vec<String>]) -> Plan {
    let mut builder = Builder::default();
    builder.plan.is_free = found.is_free;
    for (at, step) in found.steps.iter().enumerate() {
        let slot = step.slot().map(|slot| &offer.slots[slot]);
        let seen = &seen[at];
        match step {
            LayoutStep::Value(_) | LayoutStep::Text(_) => {
                builder.field_of_step.insert(at, builder.plan.fields.len());
                builder.add(slot, seen.clone()).said.is_whole_line = matches!(step, LayoutStep::Text(_));
            }
            LayoutStep::Array(_, count) => builder.add_array(slot, count, seen),
            LayoutStep::Kinds(_) => builder.add_kinds(slot, seen),
            LayoutStep::EndLine => builder.end_line(),
            LayoutStep::Open(count) => {
                builder.open.push(builder.plan.repeats.len());
                builder.plan.parts.push(Part::Open(builder.plan.repeats.len()));
                let count = builder.counted(count);
                builder.plan.repeats.push(Repeat::new(count));
            }
            LayoutStep::Close => {
                builder.open.pop();
                builder.plan.parts.push(Part::Close);
            }
        }
    }
    builder.plan
}

impl Builder {
    fn counted(&mut self, count: &Count) -> Count {
        let Count::Of(count) = count else { return count.clone() };
        let count = count.replaced(&|leaf| Some(Formula::Field(self.field_of_step[&leaf.as_field()?])));
        for id in count.iter().flat_map(Formula::fields) {
            self.plan.fields[id].is_count = true;
        }
        count.map_or(Count::Rest, Count::Of)
    }

    fn end_line(&mut self) {
        self.plan.parts.push(Part::EndLine);
        self.line += 1;
    }

    fn add(&mut self, slot: Option<&Slot>, seen: Vec<String>) -> &mut DraftField {
        self.position = slot.map_or(self.position, |slot| slot.at);
        self.plan.parts.push(Part::Field(self.plan.fields.len()));
        self.plan.fields.push(DraftField {
            said: Said {
                name: slot.and_then(|slot| slot.name.clone()),
                at: self.position,
                noun: slot.and_then(|slot| slot.noun),
                listed_length: slot.and_then(|slot| slot.length.clone()),
                seen: seen.into(),
                ..Said::default()
            },
            counts_cases: slot.is_some_and(|slot| slot.counts_cases),
            first_index: slot.and_then(|slot| slot.first).unwrap_or(1),
            repeats: self.open.clone(),
            line: self.line,
            ..DraftField::default()
        });
        self.plan.fields.last_mut().expect("one was just added")
    }

    fn add_array(&mut self, slot: Option<&Slot>, count: &Count, seen: &[String]) {
        let is_unnamed = slot.is_none_or(|slot| slot.name.is_none() && slot.noun != Some(Sense::Matrix));
        let few = count.expr().and_then(Formula::constant).filter(|count| *count <= MOST_APART);
        let Some(few) = few.filter(|_| is_unnamed).map(|few| few as usize) else {
            let count = self.counted(count);
            // "The number of accounts", and then "N numbers".
            let name = slot.and_then(|slot| slot.length.as_ref()?.as_name());
            if let (Count::Of(Formula::Field(id)), Some(name)) = (&count, name) {
                self.plan.fields[*id].said.name.get_or_insert(name.clone());
            }
            return self.add(slot, seen.into()).length = Some(count);
        };
        for column in 0..few {
            self.add(slot, seen.iter().skip(column).step_by(few).cloned().collect());
        }
    }

    /// Those of the statement, or else those that the samples have.
    fn add_kinds(&mut self, slot: Option<&Slot>, lines: &[String]) {
        let lines: Vec<Vec<&str>> = lines.iter().map(|line| line.split(' ').collect()).collect();
        let mut kinds = slot.map(|slot| slot.kinds.clone()).unwrap_or_default();
        for line in &lines {
            if kinds.iter().all(|kind| kind.literal != line[0]) {
                let value = Slot { at: self.position, ..Slot::default() };
                kinds.push(LineKind { literal: line[0].into(), values: vec![value; line.len() - 1] });
            }
        }
        if slot.is_none() {
            kinds.sort_by(|a, b| a.literal.cmp(&b.literal));
        }
        for (number, kind) in kinds.iter().enumerate() {
            if number > 0 {
                self.end_line();
            }
            let literal = kind.literal.clone();
            self.plan.parts.push(Part::Kind { literal, is_first: number == 0, is_needed: false });
            for (column, value) in (1..).zip(&kind.values) {
                let own = lines.iter().filter(|line| line[0] == kind.literal);
                let seen = own.filter_map(|line| line.get(column)).map(|&word| word.into()).collect();
                let field = self.add(Some(value), seen);
                field.is_of_a_kind = true;
                field.said.selector = slot.and_then(|slot| slot.name.clone());
            }
        }
    }
}
