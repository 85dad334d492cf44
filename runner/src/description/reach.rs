//! How near a set of inputs comes to the bounds of their description.

use super::expr::{Expr, Node};
use super::read::Keep;
use super::span::Span;
use super::syntax::{Description, Role};

pub struct Reach<'a> {
    description: &'a Description,
    /// The least and the greatest value of each variable so far.
    pub(super) seen: Vec<Option<Span>>,
}

impl<'a> Reach<'a> {
    pub fn of(description: &'a Description) -> Reach<'a> {
        Reach { description, seen: vec![None; description.vars.len()] }
    }

    /// `false` for an input that is not valid, which counts for nothing.
    pub fn add(&mut self, input: &[u8]) -> bool {
        let Ok(reading) = self.description.read(input, Keep::Nothing) else { return false };
        for (known, more) in self.seen.iter_mut().zip(reading.extremes) {
            *known = known.zip(more).map(|(a, b)| a.hull(b)).or(*known).or(more);
        }
        true
    }

    /// In words, each stated bound that no input gets half way to.
    pub fn missed(&self) -> Vec<String> {
        let mut missed = Vec::new();
        let spans = self.description.spans();
        for ((var, seen), span) in self.description.vars.iter().zip(&self.seen).zip(spans) {
            let Some(seen) = seen else { continue };
            if !var.form.is_number() || !(var.is_size() || var.role == Role::Value) || span.width() <= 10 {
                continue;
            }
            let name =
                if var.role == Role::Length { &format!("length of {}", var.name) } else { &var.name };
            let spoken = |value| var.form.spoken(value);
            // A bound that names another value is missed along with that value's own.
            let is_stated = |bound: &Expr| matches!(bound.node, Node::Constant(_)) && !bound.is_open();
            let middle = span.low.max(0).midpoint(span.high);
            if is_stated(&var.range.high) && seen.high < middle {
                missed.push(format!(
                    "the greatest {name} is {}, and the statement allows {}",
                    spoken(seen.high),
                    spoken(span.high)
                ));
            }
            let is_far = if span.low < 0 {
                seen.low > span.low / 2
            } else {
                seen.low > middle || (var.is_size() && seen.low > span.low + 10)
            };
            if is_stated(&var.range.low) && is_far {
                missed.push(format!(
                    "the least {name} is {}, and the statement allows {}",
                    spoken(seen.low),
                    spoken(span.low)
                ));
            }
        }
        missed
    }
}
