//! Conditions that nobody writes and a generator needs: room for a graph, room for distinct values,
//! and rows that do not look like their terminator.

use super::tokens::{Parsed, mistake};
use crate::description::expr::{Expr, Node, Op};
use crate::description::graph::Listing;
use crate::description::state::hash_of;
use crate::description::syntax::{BlockId, Description, Ending, Filter, Role, Step, TOO_FEW_VALUES, VarId};

pub fn add(description: &mut Description) -> Parsed<()> {
    for (id, block) in description.blocks.clone().iter().enumerate() {
        let rows = Node::Var(block.count);
        let mut tests = Vec::new();
        if let Some(graph) = block.graph.as_ref().filter(|graph| graph.listing == Listing::Edges) {
            for test in graph.rules.room(&graph.vertices.node, &rows) {
                tests.push(Expr::new("no such graph has that many vertices and edges", test));
            }
        }
        let columns = description.columns(id).filter(|&var| description.vars[var].distinct);
        let keys =
            description.keys.iter().filter(|key| key.block == id && key.distinct).map(|key| key.vars.clone());
        for vars in columns.map(|var| vec![var]).chain(keys) {
            let test = rows.clone().op(Op::AtMost, capacity(description, id, &vars));
            tests.push(Expr::new(TOO_FEW_VALUES, test));
        }
        for test in tests {
            description.add_condition(test, block.count, block.position, true);
        }
        if let Ending::Terminator(tokens) = &block.ending
            && !avoid(description, &block.body, tokens, None)
        {
            return mistake(
                block.position,
                "a row must start with a single value or a word, or it could not be told from the terminator",
            );
        }
    }
    Ok(())
}

/// How many different rows these variables can make, or more.
fn capacity(description: &Description, block: BlockId, vars: &[VarId]) -> Node {
    let mut product = Node::from(1);
    for var in vars.iter().map(|&id| &description.vars[id]) {
        if var.branch.is_some() && var.branch != description.vars[description.blocks[block].count].branch {
            return i128::MAX.into();
        }
        let (low, high) = (var.range.low.node.clone(), var.range.high.node.clone());
        let mut values = high.op(Op::Subtract, low).op(Op::Add, 1).op(Op::Max, 1);
        if matches!(var.filter, Filter::Odd | Filter::Even) {
            values = values.op(Op::Add, 1).op(Op::Divide, 2);
        }
        for inner in description.chain(var.block).take_while(|&inner| inner != block) {
            values = values.op(Op::Power, Node::Var(description.blocks[inner].count));
        }
        if !matches!(var.role, Role::Rows | Role::Length) {
            product = product.op(Op::Multiply, values);
        }
    }
    product
}

/// Keeps `steps` from spelling `tokens`. `differs` holds if an earlier token is not the terminator's.
fn avoid(description: &mut Description, steps: &[Step], tokens: &[String], differs: Option<Node>) -> bool {
    let (id, value) = match (steps.first(), tokens.first()) {
        (Some(Step::Either(_, kinds)), Some(_)) if differs.is_none() => {
            return kinds.iter().all(|kind| avoid(description, kind, tokens, None));
        }
        (Some(Step::EndLine), Some(_)) if description.separators.is_none() && differs.is_some() => {
            return true;
        }
        (Some(Step::Value(id)), Some(token)) => (*id, description.vars[*id].form.read(token.as_bytes())),
        (Some(Step::Word(word)), Some(token)) if !word.is_text || tokens.len() == 1 => {
            description.vars[word.var].is_remembered = true;
            (word.var, Some(hash_of(token.as_bytes())))
        }
        _ => {
            let Some(test) = differs else { return false };
            let owner = test.vars().last().copied().unwrap_or(0);
            let position = description.vars[owner].position;
            let test = Expr::new("every row would look like the terminator", test);
            description.add_condition(test, owner, position, true);
            return true;
        }
    };
    let Some(value) = value else { return true };
    let test = Node::Var(id).op(Op::Unequal, value);
    let differs = differs.map_or(test.clone(), |earlier| earlier.op(Op::Or, test));
    avoid(description, &steps[1..], &tokens[1..], Some(differs))
}
