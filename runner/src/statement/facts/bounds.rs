//! Bounds from formulas. A bound may only name earlier values, so `1 ≤ k ≤ n ≤ 100` is followed from k
//! through n if k is read first.

use std::collections::HashSet;

use super::Drafter;
use super::relations::{Relation, relations};
use crate::statement::plan::{Form, Plan};
use crate::statement::text::Expr;

const LONGEST_PATH: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

impl Side {
    pub fn of(self, plan: &mut Plan, id: usize) -> &mut Option<Expr> {
        let field = &mut plan.fields[id];
        if self == Side::Low { &mut field.low } else { &mut field.high }
    }

    /// The bound that `<` leaves.
    pub fn inside(self, bound: Expr, plan: &Plan, id: usize) -> Expr {
        let field = &plan.fields[id];
        let step = if self == Side::Low { 1 } else { -1 };
        let decimals =
            field.words.iter().flat_map(|word| word.split(' ')).find_map(|word| word.parse::<usize>().ok());
        match (decimals.filter(|_| field.form == Form::Real), bound.constant()) {
            (Some(decimals), Some(value)) => {
                Expr::number(format!("{:.decimals$}", value + step as f64 / 10f64.powi(decimals as i32)))
            }
            (Some(_), None) => bound,
            (None, _) => bound.plus(step),
        }
    }
}

struct Limit {
    bound: Expr,
    /// The relation that it settles in full, if any.
    settles: Option<usize>,
    at: usize,
}

impl Drafter<'_> {
    pub fn add_chains(&mut self) {
        let all = relations(self.text);
        let from_story = relations(self.story);
        let mut settled = HashSet::new();
        for id in self.plan.ids() {
            for side in [Side::High, Side::Low] {
                let mut limits = self.limits(&all, id, id, side, &mut vec![]);
                if limits.is_empty() {
                    limits = self.limits(&from_story, id, id, side, &mut vec![]);
                    limits.retain_mut(|limit| {
                        limit.settles.take().is_some() && limit.bound.constant().is_some()
                    });
                }
                if self.set_bound(id, side, &limits) {
                    settled.extend(limits.iter().filter_map(|limit| limit.settles));
                } else {
                    limits.retain(|limit| limit.bound.constant().is_some());
                    self.set_bound(id, side, &limits);
                }
            }
        }
        let mut unsettled = HashSet::new();
        for (number, relation) in all.iter().enumerate() {
            if !settled.contains(&number) && !self.add_relation(relation) {
                unsettled.insert(relation.at);
            }
        }
        self.text.mark_used(all.iter().map(|relation| relation.at).filter(|at| !unsettled.contains(at)));
    }

    /// What bounds `subject` on one side, in values that are read before `target`.
    fn limits(
        &self,
        all: &[Relation],
        target: usize,
        subject: usize,
        side: Side,
        path: &mut Vec<usize>,
    ) -> Vec<Limit> {
        if path.contains(&subject) || path.len() > LONGEST_PATH {
            return Vec::new();
        }
        path.push(subject);
        let mut limits = Vec::new();
        for (number, other) in self.opposites(all, subject, side) {
            let relation = &all[number];
            let tightened = |bound: Expr| {
                if relation.sign == '<' { side.inside(bound, &self.plan, target) } else { bound }
            };
            let fields = other.fields();
            if fields.iter().all(|&field| field < target) {
                limits.push(Limit {
                    bound: tightened(other),
                    settles: (subject == target).then_some(number),
                    at: relation.at,
                });
            } else if let [later] = fields[..] {
                for further in self.limits(all, target, later, side, path) {
                    let is_bare = matches!(other, Expr::Call("len", _));
                    let replacement = |leaf: &Expr| {
                        Some(if leaf.as_field().is_some() { further.bound.clone() } else { leaf.clone() })
                    };
                    let bound =
                        if is_bare { Some(further.bound.clone()) } else { other.replaced(&replacement) };
                    limits.extend(bound.map(|bound| Limit {
                        bound: tightened(bound),
                        settles: None,
                        at: relation.at,
                    }));
                }
            }
        }
        path.pop();
        limits
    }

    /// The other side of each relation that bounds this field. If its name is used twice, those that
    /// stand beside it come first.
    fn opposites(&self, all: &[Relation], id: usize, side: Side) -> Vec<(usize, Expr)> {
        let field = &self.plan.fields[id];
        let own = Expr::Field(id);
        let whole = if field.is_text() { Expr::Call("len", vec![own.clone()]) } else { own.clone() };
        let mut found = Vec::new();
        for (number, relation) in all.iter().enumerate().filter(|(_, relation)| relation.sign != '≠') {
            let Some((left, right)) = self.sides(relation, id) else {
                continue;
            };
            let is_equation = relation.sign == '=';
            let other = match side {
                _ if left == Expr::Call("abs", vec![own.clone()]) => {
                    if side == Side::High {
                        right
                    } else {
                        right.negated()
                    }
                }
                _ if left == whole && (side == Side::High || is_equation) => right,
                _ if right == whole && (side == Side::Low || is_equation) => left,
                _ => continue,
            };
            let is_meant = [&relation.left, &relation.right]
                .iter()
                .flat_map(|side| side.names())
                .any(|name| self.named_at(name, relation.at).contains(&id));
            if !other.fields().contains(&id) && !matches!(other, Expr::Call("sum", _)) {
                found.push((is_meant, number, other));
            }
        }
        let has_own = found.iter().any(|(is_meant, ..)| *is_meant);
        found
            .into_iter()
            .filter(|(is_meant, ..)| *is_meant || !has_own)
            .map(|(_, number, other)| (number, other))
            .collect()
    }

    fn sides(&self, relation: &Relation, from: usize) -> Option<(Expr, Expr)> {
        self.resolved_at(&relation.left, from, relation.at).zip(self.resolved_at(
            &relation.right,
            from,
            relation.at,
        ))
    }

    fn set_bound(&mut self, id: usize, side: Side, limits: &[Limit]) -> bool {
        // Signed so that the smaller is always the tighter.
        let signed = |value: f64| if side == Side::High { value } else { -value };
        let mut constants: Vec<_> =
            limits.iter().filter_map(|limit| Some((signed(limit.bound.constant()?), limit))).collect();
        constants.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Subtasks bound a value again and again, and the widest is the problem's.
        let stated: Vec<_> = constants.iter().filter(|(_, limit)| limit.settles.is_some()).collect();
        let is_restated = stated
            .windows(2)
            .any(|pair| self.text.sentence(pair[0].1.at) != self.text.sentence(pair[1].1.at));
        let constant = if is_restated { stated.last().copied() } else { constants.first() };

        let mut bounds: Vec<Expr> = Vec::new();
        for limit in limits.iter().filter(|limit| limit.bound.constant().is_none()) {
            if !bounds.contains(&limit.bound) {
                bounds.push(limit.bound.clone());
            }
        }
        let reach = |bound: &Expr| {
            if side == Side::High { self.plan.greatest(bound) } else { self.plan.least(bound) }
        };
        let is_needed = |(value, _): &&(f64, &Limit)| {
            !bounds.iter().any(|bound| reach(bound).is_some_and(|reach| signed(reach) <= *value))
        };
        if let Some((_, limit)) = constant.filter(is_needed) {
            bounds.push(limit.bound.clone());
        }
        let function = if side == Side::High { "min" } else { "max" };
        let Some(bound) = bounds.into_iter().reduce(|a, b| Expr::Call(function, vec![a, b])) else {
            return false;
        };
        self.set_side(id, side, bound)
    }

    pub fn set_side(&mut self, id: usize, side: Side, bound: Expr) -> bool {
        self.attempt(|plan| {
            *side.of(plan, id) = Some(bound);
            plan.fields[id].is_low_stated |= side == Side::Low;
            plan.fields[id].is_bound_assumed &= side == Side::Low;
        })
    }

    pub fn set_both(&mut self, id: usize, low: Expr, high: Expr) -> bool {
        self.attempt(|plan| {
            let field = &mut plan.fields[id];
            field.low = Some(low);
            field.high = Some(high);
            field.is_low_stated = true;
            field.is_bound_assumed = false;
        })
    }

    /// One that is no bound: `u ≠ v`, `n * m ≤ 10^6`, `a_i < a_{i+1}`, or a sum.
    fn add_relation(&mut self, relation: &Relation) -> bool {
        let names: Vec<_> = [&relation.left, &relation.right].into_iter().flat_map(Expr::names).collect();
        let is_selector = self
            .plan
            .selector
            .as_ref()
            .is_some_and(|selector| names.iter().any(|name| name.key() == selector.key()));
        let is_field = |side: &Expr| side.as_name().is_some_and(|name| !self.named(name).is_empty());
        let is_truism = relation
            .left
            .constant()
            .zip(relation.right.constant())
            .is_some_and(|(left, right)| left == right || relation.sign != '=');
        if is_selector || is_truism || relation.is_about_indices(is_field) {
            return true;
        }
        let Some(last) = names.iter().flat_map(|name| self.named_at(name, relation.at)).max() else {
            return false;
        };
        let Some((left, right)) = self.sides(relation, last) else {
            return false;
        };
        match (&left, &right) {
            (Expr::Field(_), _) if left == right => self.add_neighbours(last, relation),
            // Its bound, which names another value, says as much.
            (Expr::Number(_), Expr::Field(_))
                if relation.sign == '≤' && self.plan.least(&right) >= left.constant() =>
            {
                true
            }
            (Expr::Call("sum", term), _) => self.add_total(&term[0], relation.sign, &right, relation.at),
            _ => {
                let sign = match relation.sign {
                    '≤' => "<=",
                    '≠' => "!=",
                    '=' => "==",
                    _ => "<",
                };
                let text =
                    format!("{} {sign} {}", self.plan.formula(&left, last), self.plan.formula(&right, last));
                let fields = [left.fields(), right.fields()].concat();
                if sign.starts_with('<') && right.constant().is_some() && left.only_grows() {
                    self.ceilings.extend(fields.iter().map(|&id| (id, right.clone())));
                }
                let pair = left.as_field().zip(right.as_field()).filter(|_| sign == "!=");
                self.attempt(|plan| match pair {
                    Some((first, second)) => plan.set_apart(first, second),
                    None => plan.add_rule(text, fields),
                })
            }
        }
    }

    /// `a_i ≠ a_j`, or an order of neighbours.
    fn add_neighbours(&mut self, id: usize, relation: &Relation) -> bool {
        let Some((left, right)) = relation.left.as_name().zip(relation.right.as_name()) else { return false };
        let has_two_indices = left.index.contains('j') != right.index.contains('j');
        let rises = right.index.contains(['+', 'j']) || left.index.contains('-');
        match relation.sign {
            '≠' => has_two_indices && self.add_words(id, &["distinct"]),
            '=' => left.index.chars().rev().eq(right.index.chars()) && self.add_words(id, &["symmetric"]),
            sign => self.add_sorting(id, rises, sign == '<'),
        }
    }
}
