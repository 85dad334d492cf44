//! The room that the rest of the input leaves to a value: its conditions, the ranges after it, and
//! its share of each total.

use super::maker::{Maker, Making, Setback};
use super::needs::Need;
use super::{LARGEST, Sort};
use crate::description::expr::{Expr, Node, Op};
use crate::description::shape::{Pattern, Spread};
use crate::description::span::Span;
use crate::description::syntax::{BlockId, Order, Role, VarId};

/// What the rows of one repeat each add to one total.
pub struct Share {
    total: usize,
    /// The repeat's place on the total's path.
    depth: usize,
    each_row: Span,
}

/// What is assumed of the sizes that are not chosen yet.
#[derive(Clone, Copy, PartialEq)]
enum Later {
    AnySize,
    AsLarge,
    Greatest,
}

impl<'a> Maker<'a> {
    #[inline]
    pub fn choose(&mut self, id: VarId) -> Making<i128> {
        let var = &self.description.vars[id];
        let bounds = match self.state.bounds(&var.range, var.widest()) {
            Ok(bounds) if !bounds.is_empty() => bounds,
            other => return Err(self.no_range(id, other)),
        };
        let allowed = self.plain_room(id, bounds);
        let pattern = self.pattern(id);
        if !allowed.is_empty() && !matches!(pattern, Pattern::Balanced | Pattern::Filling) {
            let wish = self.draw(id, pattern, bounds, allowed);
            if allowed.holds(wish) && self.fits(id, wish) {
                return Ok(wish);
            }
        }
        self.choose_with_care(id, pattern, bounds, allowed)
    }

    /// A value that was drawn with its whole column.
    pub fn insist(&mut self, id: VarId, value: i128) -> Making<i128> {
        self.first_unmet(id, value).map_or(Ok(value), |need| Err(self.unmet(need)))
    }

    /// The first need that fails if the variable takes this value.
    #[inline]
    fn first_unmet(&mut self, id: VarId, value: i128) -> Option<&'a Need> {
        self.look_ahead(id, value, Later::AnySize);
        self.generator.needs[id].all.iter().find(|need| !self.holds(need, id))
    }

    #[cold]
    fn no_range(&self, id: VarId, bounds: Result<Span, &Expr>) -> Setback {
        let var = &self.description.vars[id];
        let what = match bounds {
            Ok(span) => {
                let low = var.range.low.with_value(&span.low.to_string());
                let high = var.range.high.with_value(&span.high.to_string());
                format!("no number lies in {low} .. {high}")
            }
            Err(bound) => bound.undefined(),
        };
        Setback::Stuck(var.position, what)
    }

    fn unmet(&self, need: &Need) -> Setback {
        let description = self.description;
        let (position, what) = match *need {
            Need::Range(id) => {
                let var = &description.vars[id];
                (var.position, format!("no number lies in {}..{}", var.range.low.text, var.range.high.text))
            }
            Need::Test(_, at) => {
                let condition = &description.conditions[at];
                let text = &condition.expr.text;
                let what = if condition.is_implied { text.clone() } else { format!("`{text}` cannot hold") };
                (condition.position, what)
            }
            Need::Ceiling(at) | Need::Floor(at) => {
                let total = &description.totals[at];
                let what = match (need, &total.at_least, &total.at_most) {
                    (Need::Floor(_), Some(least), _) => format!("cannot reach {}", least.text),
                    (_, _, Some(most)) => format!("passes {}", most.text),
                    _ => format!("passes the limit of {LARGEST} values"),
                };
                (total.position, format!("{} {what}", total.words))
            }
        };
        Setback::Stuck(position, what)
    }

    /// What needs no search: the order of a column, and a sum of the value itself.
    #[inline]
    fn plain_room(&self, id: VarId, mut room: Span) -> Span {
        let var = &self.description.vars[id];
        if let Some(block) = var.block.filter(|_| var.order != Order::Any) {
            let step = if var.distinct { var.filter.step() } else { 0 };
            let rows_after =
                self.state.values[self.description.blocks[block].count] - self.state.row(block) - 1;
            let last = self.state.columns[id].last;
            let spare = step * rows_after;
            room = room.meet(match var.order {
                Order::Descending => {
                    Span { low: room.low + spare, high: last.map_or(room.high, |last| last - step) }
                }
                _ => Span { low: last.map_or(room.low, |last| last + step), high: room.high - spare },
            });
        }
        for &at in var.totals.iter().filter(|&&at| at < self.generator.own_totals) {
            let total = &self.description.totals[at];
            if total.term == Node::Var(id) {
                let window = self.window(at, total.path.len());
                room = room.meet(window.apply(Op::Subtract, Span::point(self.state.sums[at])));
            }
        }
        room
    }

    #[inline]
    fn fits(&mut self, id: VarId, value: i128) -> bool {
        let has_no_needs = self.generator.needs[id].all.is_empty();
        self.state.check(id, value).is_ok() && (has_no_needs || self.first_unmet(id, value).is_none())
    }

    fn choose_with_care(&mut self, id: VarId, pattern: Pattern, bounds: Span, allowed: Span) -> Making<i128> {
        self.check_cancel()?;
        let needs = &self.generator.needs[id].all;
        let var = &self.description.vars[id];
        if allowed.is_empty() {
            let sum = needs.iter().find(|need| matches!(need, Need::Ceiling(_) | Need::Floor(_)));
            let out_of_order = Setback::Stuck(var.position, "the values cannot be in order".into());
            return Err(sum.map_or(out_of_order, |need| self.unmet(need)));
        }
        let mut room = allowed;
        for need in needs {
            let before = room;
            room = self.narrow(id, need, room, Later::AnySize).unwrap_or(room);
            let is_budget = matches!(need, Need::Ceiling(at) if *at >= self.generator.own_totals);
            let wants_all = matches!(pattern, Pattern::Balanced | Pattern::Greatest)
                && self.shape.scale.length == u64::MAX;
            self.falls_short |= is_budget && wants_all && room.high < before.high;
        }
        let preferred = self.preferred(id, pattern, room);
        let wish = self.draw(id, pattern, bounds.meet(preferred), preferred);
        if let Some(value) = self.near(id, wish, room) {
            return Ok(value);
        }
        self.insist(id, room.nearest(wish))?;
        Err(Setback::Stuck(var.position, format!("no value of {} keeps its rules", var.name)))
    }

    /// The part of the room that also leaves later sizes what the pattern wants for them.
    fn preferred(&mut self, id: VarId, pattern: Pattern, mut room: Span) -> Span {
        let later = match pattern {
            Pattern::Balanced => Later::AsLarge,
            Pattern::Filling => Later::Greatest,
            _ => return room,
        };
        let at_least_one = room.nearest(1);
        for need in &self.generator.needs[id].all {
            if later == Later::AsLarge || matches!(need, Need::Ceiling(_)) {
                match self.narrow(id, need, Span { low: at_least_one, ..room }.or_point(), later) {
                    Some(narrower) => room.high = narrower.high,
                    None if later == Later::Greatest => room.high = at_least_one,
                    None => {}
                }
            }
        }
        room
    }

    /// A value that fits: the wish, one next to it, one that a condition names, or any.
    fn near(&mut self, id: VarId, wish: i128, room: Span) -> Option<i128> {
        let works = |maker: &mut Self, value: i128| room.holds(value) && maker.fits(id, value);
        let beside =
            |value: i128, reach: i128| (0..=reach).flat_map(move |step| [value - step, value + step]).skip(1);
        let named = self.named_values(id, wish).into_iter().flat_map(|value| beside(value, 1));
        if let Some(value) = beside(wish, 2).chain(named).find(|&value| works(self, value)) {
            return Some(value);
        }
        for tries in 0..40 {
            let value = self.anywhere(id, room, tries);
            if works(self, value) {
                return Some(value);
            }
        }
        // The last free values of a distinct column. The search never starts over, so it is linear.
        let var = &self.description.vars[id];
        let has_free = var.distinct && var.order == Order::Any;
        let mut free = if has_free { self.memory[id].unseen.max(room.low) } else { room.high + 1 };
        while self.state.columns[id].seen.contains(&free) {
            free += 1;
            self.memory[id].unseen = free;
        }
        (free..free + 64).chain(beside(wish, 64)).find(|&value| works(self, value))
    }

    /// What its tests compare it with, and the nearest multiples that they ask for.
    fn named_values(&self, id: VarId, wish: i128) -> Vec<i128> {
        let description = self.description;
        let var = &description.vars[id];
        let tests = var.conditions.iter().map(|&at| &description.conditions[at].expr.node);
        let mut values = Vec::new();
        for test in tests.chain(var.totals.iter().map(|&at| &description.totals[at].term)) {
            test.visit(&mut |node| {
                let Node::Operation(op, sides) = node else { return };
                for (own, other) in [(&sides.0, &sides.1), (&sides.1, &sides.0)] {
                    let is_usable = |value: &i128| op.is_test() && value.abs() <= var.widest();
                    let Some(value) = self.state.value(other).filter(is_usable) else { continue };
                    match own {
                        Node::Var(own) if *own == id => values.push(value),
                        Node::Operation(Op::Remainder, inner) if inner.0 == Node::Var(id) => {
                            let is_modulus = |value: &i128| (1..=var.widest()).contains(value);
                            let modulus = self.state.value(&inner.1).filter(is_modulus).unwrap_or(1);
                            let same_lap = wish - wish % modulus + value;
                            values.extend([same_lap, same_lap - modulus, same_lap + modulus]);
                        }
                        _ => {}
                    }
                }
            });
        }
        values
    }

    /// The part of `room` where a need holds, if it holds at one end at least.
    fn narrow(&mut self, id: VarId, need: &Need, room: Span, later: Later) -> Option<Span> {
        let mut holds = |value: i128| {
            self.look_ahead(id, value, later);
            self.holds(need, id)
        };
        let (mut good, mut bad) = match (holds(room.low), holds(room.high)) {
            (true, true) => return Some(room),
            (false, false) => return None,
            (true, false) => (room.low, room.high),
            (false, true) => (room.high, room.low),
        };
        let is_top = bad > good;
        // Mostly the edge is next to the bad end, so the first steps from there are short.
        let mut step = 1;
        while (good - bad).abs() > 1 {
            let probe = if step <= 4 { bad + (good - bad).signum() } else { good.midpoint(bad) };
            if holds(probe) {
                good = probe
            } else {
                bad = probe
            }
            step += 1;
        }
        Some(if is_top { Span { high: good, ..room } } else { Span { low: good, ..room } })
    }

    /// Works out what later variables can be, if this one takes `value`.
    #[inline]
    fn look_ahead(&mut self, id: VarId, value: i128, later: Later) {
        self.effort += 1;
        self.spans[id] = Span::point(value);
        for &ahead in &self.generator.needs[id].ahead {
            let mut span = self.span_of_var(ahead).or_point();
            if self.generator.sorts[ahead] == Sort::Size {
                match later {
                    Later::AnySize => {}
                    Later::AsLarge => span.low = span.nearest(value),
                    Later::Greatest => span.low = span.high,
                }
            }
            self.spans[ahead] = span;
        }
    }

    #[inline]
    fn span_of(&self, node: &Node) -> Span {
        let element = |list: VarId, index: Span| match usize::try_from(index.low) {
            Ok(at) if index.width() == 0 && at < self.state.lists[list].len() => {
                Span::point(self.state.lists[list][at])
            }
            _ => self.generator.widest[list],
        };
        node.span(&self.spans, &element)
    }

    #[inline]
    fn span_of_var(&self, id: VarId) -> Span {
        Span::of_var(&self.description.vars[id], &|node| self.span_of(node))
    }

    /// Whether a variable is sure to be read, by what is known when `now` is chosen.
    fn is_certain(&self, id: VarId, now: VarId) -> bool {
        let description = self.description;
        let var = &description.vars[id];
        let has_rows = |block: BlockId| {
            description.blocks[block].index <= now || self.spans[description.blocks[block].count].low > 0
        };
        description.chain(var.block).all(has_rows)
            && var.branch.is_none_or(|(selector, kind)| self.spans[selector] == Span::point(kind))
    }

    #[inline]
    fn holds(&self, need: &Need, now: VarId) -> bool {
        match *need {
            Need::Range(id) => !self.span_of_var(id).is_empty() || !self.is_certain(id, now),
            Need::Test(ref test, at) => {
                self.span_of(test).high > 0 || !self.is_certain(self.description.conditions[at].owner, now)
            }
            Need::Ceiling(at) | Need::Floor(at) => {
                let description = self.description;
                let total = &description.totals[at];
                let is_entered = |block: &BlockId| description.blocks[*block].index <= now;
                let depth = total.path.iter().take_while(|block| is_entered(block)).count();
                let so_far =
                    if total.scope.as_ref().is_none_or(is_entered) { self.state.sums[at] } else { 0 };
                let sum = self.added(at, depth).apply(Op::Add, Span::point(so_far));
                let window = self.window(at, depth);
                let is_floor = matches!(need, Need::Floor(_));
                let is_met = if is_floor { sum.high >= window.low } else { sum.low <= window.high };
                is_met
                    || total.scope.is_some_and(|scope| !self.is_certain(description.blocks[scope].index, now))
            }
        }
    }

    /// What one row of the repeat before `depth` on its path adds to a total.
    fn added(&self, at: usize, depth: usize) -> Span {
        let description = self.description;
        let total = &description.totals[at];
        let mut added = self.span_of(&total.term);
        match description.vars[total.owner].branch {
            Some((selector, kind)) if !self.spans[selector].holds(kind) => added = Span::point(0),
            Some((selector, _)) if self.spans[selector].width() > 0 => added = added.hull(Span::point(0)),
            _ => {}
        }
        let counts = total.path[depth..].iter().map(|&block| self.spans[description.blocks[block].count]);
        counts.fold(added, |added, count| added.apply(Op::Multiply, count))
    }

    /// What a total may come to, by the end of the present row at this depth of its path.
    #[inline]
    fn window(&self, at: usize, depth: usize) -> Span {
        let total = &self.description.totals[at];
        if depth > 0 {
            return self.windows[at][depth - 1];
        }
        let open_end = if at < self.generator.own_totals { i128::MAX } else { self.budget };
        Span {
            low: total.at_least.as_ref().map_or(i128::MIN, |bound| self.span_of(&bound.node).low),
            high: total.at_most.as_ref().map_or(open_end, |bound| self.span_of(&bound.node).high),
        }
    }

    /// The totals that the rows of this repeat add to.
    pub fn shares(&mut self, block: BlockId) -> Vec<Share> {
        let description = self.description;
        let mut shares = Vec::new();
        for (at, total) in description.totals.iter().enumerate() {
            let Some(depth) = total.path.iter().position(|&own| own == block) else { continue };
            let first = description.blocks[block].index;
            for &id in self.generator.total_inputs[at].iter().filter(|&&id| id >= first) {
                self.spans[id] = self.span_of_var(id).or_point();
            }
            let mut each_row = self.added(at, depth + 1);
            // A span may be too wide, but a length is never below zero.
            if description.vars[total.owner].role != Role::Value || total.is_tally {
                each_row.low = each_row.low.max(self.generator.widest[total.owner].low.min(0));
            }
            shares.push(Share { total: at, depth, each_row });
        }
        shares
    }

    /// Gives the next row its part of each total, and leaves the rows after it enough.
    #[inline]
    pub fn allot(&mut self, shares: &[Share], rows_left: i128) {
        for &Share { total, depth, each_row } in shares {
            let outer = self.window(total, depth);
            let sum = self.state.sums[total];
            let others = each_row.apply(Op::Multiply, Span::point(rows_left - 1));
            let mut window = outer.apply(Op::Subtract, others);
            let own = &self.description.totals[total];
            let lacking = outer.low.saturating_sub(sum);
            let is_shared_evenly = self.shape.spread == Spread::Even || each_row.low < 0;
            if own.is_tally && lacking > 0 {
                // By chance, so that the one row that counts may be any row.
                let part = (lacking + self.rng.i128(0..rows_left)) / rows_left;
                window.low = window.nearest(sum + each_row.nearest(part));
                if outer.width() == 0 {
                    window.high = window.low;
                }
            } else if !own.is_tally && rows_left > 1 && is_shared_evenly {
                let even = outer.high.saturating_sub(sum) / rows_left;
                window.high = window.nearest(sum.saturating_add(even.max(each_row.low)));
            }
            self.windows[total][depth] = window;
        }
    }
}
