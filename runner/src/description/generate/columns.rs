//! Columns that are drawn as a whole: the vertices of a graph, and rows that must all differ or be
//! in order. Drawn one at a time, 10,000 different cells of a 100 by 100 board would never come.

use super::graphs;
use super::maker::{Maker, Making, Setback};
use crate::description::shape::{GraphShape, Pattern};
use crate::description::span::Span;
use crate::description::syntax::{BlockId, Filter, Order, Role, TOO_FEW_VALUES, VarId};

/// The values of one variable, numbered from 0.
struct Ladder {
    var: VarId,
    first: i128,
    step: i128,
    count: u128,
}

impl Maker<'_> {
    pub fn draw_columns(&mut self, id: BlockId, rows: i128) -> Making<()> {
        let description = self.description;
        for var in description.columns(id) {
            self.drawn[var].clear();
            self.memory[var].unseen = i128::MIN;
            if description.vars[var].distinct && description.vars[var].order == Order::Any {
                self.draw_rows(id, &[var], rows as usize, true, false)?;
            }
        }
        for key in description.keys.iter().filter(|key| key.block == id) {
            self.draw_rows(id, &key.vars, rows as usize, key.distinct, key.sorted)?;
        }
        let block = &description.blocks[id];
        let Some(graph) = &block.graph else { return Ok(()) };
        let vertices = self.state.value(&graph.vertices.node).unwrap_or(0).clamp(0, i64::MAX.into()) as i64;
        let shape = self.graph_shape();
        let ends = graph.ends(vertices, &graphs::draw(graph, vertices, rows as usize, shape, self.rng));
        let columns: Vec<_> =
            description.inside(id).take_while(|&var| description.vars[var].role == Role::Vertex).collect();
        for (side, &var) in columns.iter().enumerate() {
            self.drawn[var] = ends.iter().skip(side).step_by(columns.len()).map(|&end| end.into()).collect();
        }
        self.check_cancel()
    }

    pub fn graph_shape(&self) -> GraphShape {
        if self.jitter > 0 { GraphShape::Random } else { self.shape.graph }
    }

    /// `None` if its values depend on anything in the row.
    fn ladder(&self, block: BlockId, id: VarId, is_scaled: bool) -> Option<Ladder> {
        let var = &self.description.vars[id];
        let is_free = var.block == Some(block)
            && var.role == Role::Value
            && var.branch.is_none()
            && var.options.is_empty()
            && var.filter != Filter::Prime
            && var.matrix.is_none()
            && var.order == Order::Any
            && self.drawn[id].is_empty()
            && var.conditions.is_empty()
            && var.totals.is_empty()
            && var.inputs().iter().all(|&input| input < self.description.blocks[block].index);
        let mut span = self.state.bounds(&var.range, var.widest()).ok().filter(|_| is_free)?;
        if is_scaled && !span.is_empty() {
            span = self.within_scale(id, span);
        }
        let is_off = var.filter != Filter::Any && (span.low & 1 == 1) != (var.filter == Filter::Odd);
        let first = span.low + i128::from(is_off);
        let step = var.filter.step();
        if first > span.high {
            return None;
        }
        Some(Ladder { var: id, first, step, count: ((span.high - first) / step + 1) as u128 })
    }

    /// Numbers every possible row, and picks among those numbers.
    fn draw_rows(
        &mut self,
        block: BlockId,
        vars: &[VarId],
        rows: usize,
        distinct: bool,
        sorted: bool,
    ) -> Making<()> {
        let ladders_of = |is_scaled| {
            vars.iter().map(|&var| self.ladder(block, var, is_scaled)).collect::<Option<Vec<_>>>()
        };
        let capacity_of =
            |ladders: &[Ladder]| ladders.iter().try_fold(1u128, |all, ladder| all.checked_mul(ladder.count));
        let is_roomy = |ladders: &Vec<Ladder>| {
            !distinct || capacity_of(ladders).is_none_or(|capacity| capacity >= rows as u128)
        };
        let Some(ladders) = ladders_of(true).filter(is_roomy).or_else(|| ladders_of(false)) else {
            return Ok(());
        };
        let capacity = capacity_of(&ladders).unwrap_or(u128::MAX);
        if capacity > i128::MAX as u128 || vars.is_empty() {
            return Ok(());
        }
        let pattern = self.pattern(vars[0]);
        // A few rows are better made one at a time, each in its own pattern.
        if !sorted && pattern == Pattern::Mixed && 4 * rows as u128 <= capacity {
            return Ok(());
        }
        if distinct && capacity < rows as u128 {
            return Err(Setback::Stuck(self.description.blocks[block].position, TOO_FEW_VALUES.into()));
        }

        let mut ranks = self.ranks(pattern, capacity as i128, rows, distinct)?;
        match pattern {
            _ if sorted => {}
            Pattern::Ascending | Pattern::Counting(_) => {}
            Pattern::Descending | Pattern::Greatest => ranks.reverse(),
            Pattern::Mountain => {
                ranks =
                    ranks.iter().step_by(2).chain(ranks.iter().skip(1).step_by(2).rev()).copied().collect()
            }
            Pattern::Alternating => {
                let place = |row| if row % 2 == 0 { row / 2 } else { rows - 1 - row / 2 };
                ranks = (0..rows).map(|row| ranks[place(row)]).collect()
            }
            // One long cycle, if it is a permutation.
            Pattern::Periodic => ranks.rotate_left(rows.min(1)),
            _ => self.rng.shuffle(&mut ranks),
        }
        for ladder in ladders.iter().rev() {
            let count = ladder.count as i128;
            let value =
                |rank: i128| ladder.first + ladder.step * if rank < count { rank } else { rank % count };
            self.drawn[ladder.var] = ranks.iter().map(|&rank| value(rank)).collect();
            if ladder.var != vars[0] {
                ranks.iter_mut().for_each(|rank| *rank /= count);
            }
        }
        Ok(())
    }

    /// In ascending order.
    fn ranks(&mut self, pattern: Pattern, capacity: i128, rows: usize, distinct: bool) -> Making<Vec<i128>> {
        let all = Span { low: 0, high: capacity - 1 };
        let gap = i128::from(distinct);
        let run = |first: i128| (0..rows as i128).map(|row| first + gap * row).collect();
        match pattern {
            Pattern::Least | Pattern::Short | Pattern::Counting(_) | Pattern::Equal => return Ok(run(0)),
            Pattern::Greatest => return Ok(run(all.high - gap * (rows as i128 - 1))),
            _ if distinct && capacity <= 2 * rows as i128 => {
                // Each number is taken with the chance that leaves just enough for the rest.
                let mut wanted = rows as u64;
                let mut is_taken = |rank: &i128| {
                    let takes = self.rng.u64(0..(capacity - rank) as u64) < wanted;
                    wanted -= u64::from(takes);
                    takes
                };
                return Ok((0..capacity).filter(&mut is_taken).collect());
            }
            _ => {}
        }
        let mut ranks = Vec::with_capacity(rows);
        while ranks.len() < rows {
            self.check_cancel()?;
            ranks.resize_with(rows, || self.random(all));
            // The stable sort is quick on what is sorted already.
            ranks.sort();
            if distinct {
                ranks.dedup();
            }
        }
        Ok(ranks)
    }
}
