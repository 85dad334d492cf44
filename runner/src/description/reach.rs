//! How near a set of inputs comes to the bounds of their description.

use super::expr::Node;
use super::read::Keep;
use super::span::Span;
use super::syntax::{Description, Role};

pub struct Reach<'a> {
    description: &'a Description,
    /// The least and the greatest value of each variable so far.
    seen: Vec<Option<Span>>,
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

    pub(super) fn seen(self) -> Vec<Option<Span>> {
        self.seen
    }

    /// In words, each stated bound that no input gets half way to.
    pub fn missed(&self) -> Vec<String> {
        let mut missed = Vec::new();
        for ((var, seen), span) in self.description.vars.iter().zip(&self.seen).zip(self.description.spans())
        {
            let is_size = matches!(var.role, Role::Count | Role::Length);
            let Some(seen) = seen.filter(|_| {
                var.form.is_number() && (is_size || var.role == Role::Value) && span.width() > 10
            }) else {
                continue;
            };
            let name = if var.role == Role::Length {
                format!("the length of {}", var.name)
            } else {
                var.name.clone()
            };
            // A bound that names another value is missed along with that value's own.
            let is_stated =
                |bound: &super::expr::Expr| matches!(bound.node, Node::Constant(_)) && !bound.is_open();
            let middle = span.low.max(0).midpoint(span.high);
            if is_stated(&var.range.high) && seen.high < middle {
                missed.push(format!(
                    "{name} is at most {} of {}",
                    var.form.spoken(seen.high),
                    var.form.spoken(span.high)
                ));
            }
            let is_far = if span.low < 0 {
                seen.low > span.low / 2
            } else {
                seen.low > middle || (is_size && seen.low > span.low + 10)
            };
            if is_stated(&var.range.low) && is_far {
                missed.push(format!(
                    "{name} is at least {}, and may be {}",
                    var.form.spoken(seen.low),
                    var.form.spoken(span.low)
                ));
            }
        }
        missed
    }
}
