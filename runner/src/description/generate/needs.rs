//! Worked out once for each variable: what later in the input its value could make impossible.

use std::collections::BTreeSet;

use crate::description::expr::{Node, Op};
use crate::description::span::Span;
use crate::description::syntax::{Description, Role, VarId};

/// More would only slow down a description that nobody would write.
const MOST: usize = 48;

#[derive(Clone, Default)]
pub struct Needs {
    pub all: Vec<Need>,
    /// The later variables whose spans those needs look at, in order.
    pub ahead: Vec<VarId>,
}

#[derive(Clone)]
pub enum Need {
    /// Some number lies in this variable's range.
    Range(VarId),
    /// This test can hold. It is a part of that condition.
    Test(Node, usize),
    /// This total can stay within its upper bound.
    Ceiling(usize),
    Floor(usize),
}

/// Also returns the variables that each total depends on.
pub fn of(description: &Description, widest: &[Span]) -> (Vec<Needs>, Vec<Vec<VarId>>) {
    let mut needs = vec![Needs::default(); description.vars.len()];
    let mut add = |need: Need, owner: VarId, inputs: &[VarId]| {
        for &id in inputs.iter().filter(|&&id| id <= owner) {
            let is_chosen = !matches!(description.vars[id].role, Role::Index | Role::Hash);
            let is_own_range = matches!(need, Need::Range(var) if var == id);
            let own = &mut needs[id];
            if is_chosen && !is_own_range && (own.all.len() < MOST || id == owner) {
                own.all.push(need.clone());
                own.ahead.extend(inputs.iter().filter(|&&later| later > id));
            }
        }
    };

    for (at, condition) in description.conditions.iter().enumerate() {
        let inputs = inputs_of(description, &[&condition.expr.node], condition.owner);
        for test in one_sided(&condition.expr.node) {
            add(Need::Test(test, at), condition.owner, &inputs);
        }
    }
    let mut total_inputs = Vec::new();
    for (at, total) in description.totals.iter().enumerate() {
        let bounds = [&total.at_least, &total.at_most].into_iter().flatten().map(|bound| &bound.node);
        let inputs = inputs_of(description, &bounds.chain([&total.term]).collect::<Vec<_>>(), total.owner);
        if total.at_least.is_some() {
            add(Need::Floor(at), total.owner, &inputs);
        }
        if total.at_most.is_some() || total.at_least.is_none() {
            add(Need::Ceiling(at), total.owner, &inputs);
        }
        total_inputs.push(inputs);
    }
    for (id, var) in description.vars.iter().enumerate() {
        let span = |node: &Node| node.widest_span(widest);
        let may_be_empty = span(&var.range.low.node).high > span(&var.range.high.node).low;
        if may_be_empty && var.role != Role::Index && !var.range.is_exact() {
            add(Need::Range(id), id, &inputs_of(description, &[], id));
        }
    }
    for own in &mut needs {
        own.ahead.sort_unstable();
        own.ahead.dedup();
    }
    (needs, total_inputs)
}

/// `a == b` is two tests, since each of them narrows a range from one end. A remainder does not.
fn one_sided(test: &Node) -> Vec<Node> {
    let has_remainder = test.has(|node| matches!(node, Node::Operation(Op::Remainder, _)));
    match test {
        Node::Operation(Op::Equal, sides) if !has_remainder => {
            let (a, b) = &**sides;
            vec![a.clone().op(Op::AtMost, b.clone()), b.clone().op(Op::AtMost, a.clone())]
        }
        _ => vec![test.clone()],
    }
}

/// What the nodes name, what decides whether `owner` is read at all, and all that those depend on.
fn inputs_of(description: &Description, nodes: &[&Node], owner: VarId) -> Vec<VarId> {
    let var = &description.vars[owner];
    let mut waiting: Vec<_> = nodes.iter().flat_map(|node| node.vars()).chain([owner]).collect();
    waiting.extend(description.chain(var.block).map(|block| description.blocks[block].count));
    waiting.extend(var.branch.map(|(selector, _)| selector));
    let mut inputs = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        if inputs.insert(id) {
            waiting.extend(description.vars[id].inputs());
        }
    }
    inputs.into_iter().collect()
}
