//! Bounds from formulas. A bound may only name earlier values, so `1 ≤ k ≤ n ≤ 100` is followed from k
//! through n if k is read first.

use std::collections::HashSet;

use super::order::sorting;
use super::relations::{Relation, relations};
use super::totals::total_rule;
use super::{Claim, Drafter, Fact, KnownBy, Side};
use crate::description::tree::{Formula, Name, Property, Rule, Sign};

const LONGEST_PATH: usize = 6;

struct Limit {
    bound: Formula,
    /// The relation that it settles in full, if any.
    settles: Option<usize>,
    is_exact: bool,
    at: usize,
}

impl Drafter<'_> {
    pub(super) fn resolve_formulas(&mut self) {
        let all = relations(self.text);
        let from_story = relations(self.story);
        let mut settled = HashSet::new();
        for id in self.plan.ids() {
            for side in [Side::High, Side::Low] {
                let mut limits = self.limits(&all, id, id, side, &mut vec![]);
                let mut source = self.text;
                if limits.is_empty() {
                    source = self.story;
                    limits = self.limits(&from_story, id, id, side, &mut vec![]);
                    limits.retain(|limit| limit.settles.is_some() && limit.bound.constant().is_some());
                    limits.iter_mut().for_each(|limit| limit.settles = None);
                }
                // In `|s| = |t| = n`, one equation says it all.
                let mut equal = limits.iter_mut().filter(|limit| limit.is_exact);
                if let Some(first) = equal.next() {
                    equal.for_each(|other| other.bound = first.bound.clone());
                }
                let quote = limits.first().map(|limit| source.written(limit.at..limit.at + 1));
                let claim = |drafter: &Drafter, limits: &[Limit]| {
                    let fact = Fact::Bound(id, side, drafter.tightest(side, limits)?);
                    Some(Claim { quote: quote.clone(), ..Claim::new(KnownBy::Formula, [fact]) })
                };
                if self.resolve(claim(self, &limits)) {
                    settled.extend(limits.iter().filter_map(|limit| limit.settles));
                } else {
                    limits.retain(|limit| limit.bound.constant().is_some());
                    self.resolve(claim(self, &limits));
                }
            }
        }
        // A chain is accounted for only if each of its comparisons is.
        let mut unsettled = HashSet::new();
        for (number, relation) in all.iter().enumerate() {
            let claim = || Some(Claim::new(KnownBy::Formula, self.other_relation(relation)?));
            if !settled.contains(&number) && !self.resolve(claim()) {
                unsettled.insert(relation.at);
            }
        }
        let chains = all.iter().map(|relation| relation.at).filter(|at| !unsettled.contains(at));
        self.resolve(Some(Claim::worded([], chains)));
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
            let tightened = |bound: Formula| {
                if relation.sign == '<' { side.inside(bound, &self.plan, target) } else { bound }
            };
            let fields = other.fields();
            if fields.iter().all(|&field| field < target) {
                limits.push(Limit {
                    bound: tightened(other),
                    settles: (subject == target).then_some(number),
                    is_exact: relation.sign == '=' && subject == target,
                    at: relation.at,
                });
            } else if let [later] = fields[..] {
                for further in self.limits(all, target, later, side, path) {
                    let replacement = |leaf: &Formula| match leaf {
                        Formula::Field(_) => Some(further.bound.clone()),
                        _ => Some(leaf.clone()),
                    };
                    let is_bare = matches!(other, Formula::Call("len", _));
                    let bound = if is_bare { Some(further.bound) } else { other.replaced(&replacement) };
                    let Some(bound) = bound.map(tightened) else { continue };
                    limits.push(Limit { bound, settles: None, is_exact: false, at: relation.at });
                }
            }
        }
        path.pop();
        limits
    }

    /// The other side of each relation that bounds this field. If its name is used twice, those that
    /// stand beside it come first.
    fn opposites(&self, all: &[Relation], id: usize, side: Side) -> Vec<(usize, Formula)> {
        let field = &self.plan.fields[id];
        let own = Formula::Field(id);
        let whole = if field.is_text() { Formula::Call("len", vec![own.clone()]) } else { own.clone() };
        let mut found = Vec::new();
        for (number, relation) in all.iter().enumerate() {
            if relation.sign == '≠' || self.is_on_indices(relation) {
                continue;
            }
            let Some((left, right)) = self.sides(relation, id) else { continue };
            let is_absolute = left == Formula::Call("abs", vec![own.clone()]);
            let is_equation = relation.sign == '=';
            let other = match side {
                Side::High if is_absolute => right,
                Side::Low if is_absolute => right.negated(),
                _ if left == whole && (side == Side::High || is_equation) => right,
                _ if right == whole && (side == Side::Low || is_equation) => left,
                _ => continue,
            };
            let is_meant = self.fields_named_in(relation).contains(&id);
            if !other.fields().contains(&id) && !matches!(other, Formula::Call("sum", _)) {
                found.push((is_meant, number, other));
            }
        }
        let has_own = found.iter().any(|(is_meant, ..)| *is_meant);
        found.retain(|(is_meant, ..)| *is_meant || !has_own);
        found.into_iter().map(|(_, number, other)| (number, other)).collect()
    }

    fn fields_named_in(&self, relation: &Relation) -> Vec<usize> {
        relation.names().into_iter().flat_map(|name| self.named_at(name, relation.at)).collect()
    }

    /// Such as `1 ≤ i ≤ n`, which says nothing of the input.
    fn is_on_indices(&self, relation: &Relation) -> bool {
        let (left, right) = (relation.left.as_name(), relation.right.as_name());
        let is_index = |name: &Name| {
            name.index.is_empty() && matches!(&*name.base, "i" | "j" | "k") && self.named(name).is_empty()
        };
        // `i ≤ a_i` bounds a, and `j ≤ k_i` does not bound k.
        let is_inner = left.is_some_and(|name| name.key() == "j");
        (left.is_some_and(is_index) && (is_inner || !right.is_some_and(Name::is_indexed)))
            || (right.is_some_and(is_index) && !left.is_some_and(Name::is_indexed))
    }

    fn sides(&self, relation: &Relation, from: usize) -> Option<(Formula, Formula)> {
        let resolved = |side| self.resolved_at(side, from, relation.at);
        resolved(&relation.left).zip(resolved(&relation.right))
    }

    fn tightest(&self, side: Side, limits: &[Limit]) -> Option<Formula> {
        let mut constants: Vec<_> =
            limits.iter().filter_map(|limit| Some((side.signed(limit.bound.constant()?), limit))).collect();
        constants.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Subtasks bound a value again and again, and the widest is the problem's.
        let stated: Vec<_> = constants.iter().filter(|(_, limit)| limit.settles.is_some()).collect();
        let sentence = |limit: &Limit| self.text.sentence(limit.at);
        let is_restated = stated.windows(2).any(|pair| sentence(pair[0].1) != sentence(pair[1].1));
        let constant = if is_restated { stated.last().copied() } else { constants.first() };

        let mut bounds: Vec<Formula> = Vec::new();
        for limit in limits.iter().filter(|limit| limit.bound.constant().is_none()) {
            if !bounds.contains(&limit.bound) {
                bounds.push(limit.bound.clone());
            }
        }
        let reach = |bound: &Formula| {
            if side == Side::High { self.plan.greatest(bound) } else { self.plan.least(bound) }
        };
        let is_needed = |(value, _): &&(f64, &Limit)| {
            !bounds.iter().any(|bound| reach(bound).is_some_and(|reach| side.signed(reach) <= *value))
        };
        if let Some((_, limit)) = constant.filter(is_needed) {
            bounds.push(limit.bound.clone());
        }
        bounds.into_iter().reduce(|one, other| side.tighter(one, other))
    }

    /// One that is no bound: `u ≠ v`, `n * m ≤ 10^6`, `a_i < a_{i+1}`, or a sum.
    fn other_relation(&self, relation: &Relation) -> Option<Vec<Fact>> {
        let names = relation.names();
        let mut selectors = self.plan.fields.iter().filter_map(|field| field.said.selector.as_ref());
        let is_selector = selectors.any(|selector| names.iter().any(|name| name.key() == selector.key()));
        let constants = relation.left.constant().zip(relation.right.constant());
        let is_truism = constants.is_some_and(|(left, right)| left == right || relation.sign != '=');
        if is_selector || is_truism || self.is_on_indices(relation) {
            return Some(Vec::new());
        }
        let last = self.fields_named_in(relation).into_iter().max().unwrap_or(0);
        let (left, right) = self.sides(relation, last)?;
        let sign = match relation.sign {
            '≤' => Sign::AtMost,
            '≠' => Sign::Unequal,
            '=' => Sign::Equal,
            _ => Sign::Below,
        };
        let rule = match (&left, &right) {
            (Formula::Call("tuple", one), Formula::Call("tuple", other)) if one == other => {
                Rule::Distinct(left.fields())
            }
            // `(u_i, v_i) ≠ (v_j, u_j)` is left to the graph.
            (Formula::Call("tuple", one), Formula::Call("tuple", other)) if one.iter().rev().eq(other) => {
                return None;
            }
            (Formula::Call("tuple", one), Formula::Call("tuple", other)) => {
                Rule::AnyDiffer(one.iter().cloned().zip(other.clone()).collect())
            }
            // A flattened `ti ≤ ti+1`.
            (Formula::Field(_), _) if right == left.clone().plus(1) => {
                return sorting(self, last, true, sign == Sign::Below);
            }
            (Formula::Field(_), _) if left == right => return self.neighbours(last, relation),
            // Its bound, which names another value, says as much.
            (Formula::Number(_), Formula::Field(_))
                if sign == Sign::AtMost && self.plan.least(&right) >= left.constant() =>
            {
                return Some(Vec::new());
            }
            (Formula::Call("sum", term), _) => total_rule(self, &term[0], sign, right.clone(), relation.at)?,
            (&Formula::Field(one), &Formula::Field(other)) if sign == Sign::Unequal => {
                Rule::apart(one, other)
            }
            _ => Rule::Compare(left, sign, right),
        };
        Some(vec![Fact::Rule(rule)])
    }

    /// `a_i ≠ a_j`, or an order of neighbours.
    fn neighbours(&self, id: usize, relation: &Relation) -> Option<Vec<Fact>> {
        let (left, right) = relation.left.as_name().zip(relation.right.as_name())?;
        let has_two_indices = left.index.contains('j') != right.index.contains('j');
        let is_mirrored = left.index.chars().rev().eq(right.index.chars());
        let rises = right.index.contains(['+', 'j']) || left.index.contains('-');
        match relation.sign {
            '≠' if has_two_indices => Some(vec![Fact::Property(id, Property::Distinct)]),
            '=' if is_mirrored => Some(vec![Fact::Property(id, Property::Symmetric)]),
            '≠' | '=' => None,
            sign => sorting(self, id, rises, sign == '<'),
        }
    }
}
