//! The room that later graphs and sums leave to a number that is being chosen.

use super::{Made, Maker, Snag};
use crate::description::{ItemKind, Node, Range, Step, StepKind};

impl Maker<'_> {
    /// Narrows a variable's bounds to what the graphs and the sums after it allow.
    pub(super) fn feasible(
        &mut self,
        variable: usize,
        (mut low, mut high): (i64, i64),
        siblings: &[Step],
    ) -> Made<(i64, i64)> {
        for step in siblings {
            if let StepKind::Graph { graph, .. } = &step.kind
                && matches!(graph.edges.node, Node::Variable(edges) if edges == variable)
                && graph.vertices.variables().last() < Some(&variable)
            {
                self.blame(&graph.vertices);
                let (least, most) = graph.edge_bounds(self.value(&graph.vertices)?);
                (low, high) = (low.max(least), high.min(most));
            }
        }
        for (index, sum) in
            self.format.sums.iter().enumerate().filter(|(_, sum)| sum.variables.contains(&variable))
        {
            sum.variables.range(variable..).for_each(|&later| self.values[later] = 1);
            let share = self.value(&sum.bound)?.saturating_sub(self.totals[index]) / self.ahead as i64;
            let mut fits = low;
            while fits < high {
                self.values[variable] = fits.midpoint(high).max(fits + 1);
                match self.value(&sum.term).is_ok_and(|term| term <= share) {
                    true => fits = self.values[variable],
                    false => high = self.values[variable] - 1,
                }
            }
        }
        if low > high { self.stuck("no number of edges fits the graph".into()) } else { Ok((low, high)) }
    }

    pub(super) fn add_to_sums(&mut self, variable: usize) -> Made<()> {
        for (index, sum) in
            self.format.sums.iter().enumerate().filter(|(_, sum)| sum.variables.last() == Some(&variable))
        {
            self.totals[index] = self.totals[index].saturating_add(self.value(&sum.term)?);
            if self.totals[index] > self.value(&sum.bound)? {
                return Err(Snag::Stuck(
                    sum.place,
                    format!("the sum of {} passes {}", sum.term.text, sum.bound.text),
                ));
            }
        }
        Ok(())
    }

    /// Whether it counts the cases that share a bounded sum.
    pub(super) fn counts_cases(&self, variable: usize, siblings: &[Step]) -> bool {
        let repeats = |step: &Step| matches!(&step.kind, StepKind::Repeat { times, .. } if times.high.variables().contains(&variable));
        self.depth == 0
            && siblings.iter().any(repeats)
            && self.format.sums.iter().any(|sum| sum.variables.first() > Some(&variable))
    }

    /// One case may be as large as any; a few more are needed where it cannot use up the sum.
    pub(super) fn fewest_cases(&self, low: i64, high: i64) -> i64 {
        fn bounds_of(steps: &[Step], wanted: usize) -> Option<&Range> {
            steps.iter().find_map(|step| match &step.kind {
                StepKind::Repeat { body, .. } => bounds_of(body, wanted),
                StepKind::Line(items) | StepKind::Graph { extras: items, .. } => {
                    items.iter().find_map(|item| match &item.kind {
                        ItemKind::Number { variable, range } if *variable == wanted => Some(range),
                        _ => None,
                    })
                }
            })
        }
        let needed = self.format.sums.iter().filter_map(|sum| {
            let Node::Variable(size) = sum.term.node else { return None };
            sum.bound.value(&[]).ok()?.checked_div(bounds_of(&self.format.steps, size)?.high.value(&[]).ok()?)
        });
        needed.min().unwrap_or(1).max(1).clamp(low, high)
    }
}
