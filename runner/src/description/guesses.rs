//! What stands in for `?`, a bound that nobody stated.

use super::expr::{Expr, Node, Op};
use super::reach::Reach;
use super::span::Span;
use super::syntax::Description;

/// For a variable that no sample shows.
const UNSEEN: Span = Span { low: 1, high: 10 };

impl Description {
    /// The names that have a `?` for a bound.
    pub fn open_bounds(&self) -> Vec<String> {
        let open = self.vars.iter().filter(|var| var.range.low.is_open() || var.range.high.is_open());
        let mut names: Vec<_> = open.map(|var| var.name.clone()).collect();
        names.dedup();
        names
    }

    pub fn has_open_size(&self) -> bool {
        self.vars.iter().any(|var| var.is_size() && var.range.high.is_open())
    }

    /// The description to generate from: each `?` is the farthest that the samples go. With a
    /// `stretch`, a size that nobody bounded may be that large.
    pub fn fitted(&self, samples: &[Vec<u8>], stretch: Option<i128>) -> Description {
        let mut reach = Reach::of(self);
        samples.iter().for_each(|sample| _ = reach.add(sample));
        let mut fitted = self.clone();
        for (var, seen) in fitted.vars.iter_mut().zip(reach.seen) {
            let mut seen = seen.unwrap_or(UNSEEN);
            if var.is_size() {
                seen.high = seen.high.max(stretch.unwrap_or(seen.high));
            }
            let stand_in = |value: i128, op, other: &Expr| {
                let node =
                    if other.is_open() { value.into() } else { Node::from(value).op(op, other.node.clone()) };
                Expr::new(var.form.spelt(value), node)
            };
            let range = var.range.clone();
            if range.low.is_open() {
                var.range.low = stand_in(seen.low, Op::Min, &range.high);
            }
            if range.high.is_open() {
                var.range.high = stand_in(seen.high, Op::Max, &range.low);
            }
        }
        fitted
    }
}
