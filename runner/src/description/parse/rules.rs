//! What a description says of values that it has named already: conditions, sums, tallies and keys.

use super::names::{Kind, Visibility};
use super::tokens::{Parsed, is_quoted, mistake};
use super::{Parser, RowRules};
use crate::description::expr::{Expr, Node, Op};
use crate::description::syntax::{BlockId, Condition, Description, Key, Position, Role, Total, Var, VarId};

impl Parser<'_> {
    /// Reads a rule, if one comes next.
    pub(super) fn rule(&mut self) -> Parsed<bool> {
        let position = self.tokens.position();
        let is_local = self.keyword() == Some("where") && self.tokens.eat("where");
        let here = self.open.last().copied();
        if self.tokens.sees("sum of") && !self.tokens.peek(2).is_some_and(is_quoted) {
            self.sum(here.filter(|_| is_local), position)?;
        } else if ["at least", "at most", "exactly"].iter().any(|words| self.tokens.sees(words))
            && self.keyword().is_some()
        {
            self.tally(here, position)?;
        } else if self.tokens.sees("distinct (") {
            self.key(position)?;
        } else if is_local {
            let test = self.test()?;
            self.add_condition(test, position)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The last variable of a rule, which must have one value of each of the others.
    fn owner(&self, node: &Node, position: Position) -> Parsed<VarId> {
        let description = &self.description;
        let vars = node.vars();
        let Some(&owner) = vars.last() else {
            return mistake(position, "this rule names nothing that the input holds");
        };
        let around: Vec<_> = description.chain(description.vars[owner].block).collect();
        for var in vars.iter().map(|&id| &description.vars[id]) {
            let is_apart = var.block.is_some_and(|block| !around.contains(&block));
            if is_apart || (var.branch.is_some() && var.branch != description.vars[owner].branch) {
                let message = format!("`{0}` has many values here: name one, as in `{0}[i]`", var.name);
                return mistake(position, message);
            }
        }
        Ok(owner)
    }

    pub(super) fn add_condition(&mut self, test: Expr, position: Position) -> Parsed<()> {
        let owner = self.owner(&test.node, position)?;
        if self.branch.is_some() && self.description.vars[owner].branch != self.branch {
            return mistake(position, "a rule within a kind of line must name something on that line");
        }
        if test.node.has(|node| matches!(node, Node::Element(list, _) if *list > owner)) {
            return mistake(
                position,
                "write a rule on one value of a list as a tally, such as `at least one i == 1 and a == 0`",
            );
        }
        self.description.add_condition(test, owner, position, false);
        Ok(())
    }

    /// `sum of n <= 10^5`. The term may name what an ended `repeat` read, as a statement does.
    fn sum(&mut self, scope: Option<BlockId>, position: Position) -> Parsed<()> {
        self.tokens.expect("sum of")?;
        let term = self.expression(Visibility::Ended)?;
        let Some(sign) = self.tokens.take_any(&["<=", "<", ">=", ">", "==", "="]) else {
            return self.tokens.expected("`<=`, `==` or `>=`");
        };
        let bound = self.expression(Visibility::Open)?;
        let decimals = term.decimals.max(bound.decimals);
        let term = term.scaled_to(decimals);
        let mut bound = bound.scaled_to(decimals);
        if matches!(sign, "<" | ">") {
            let (op, words) =
                if sign == "<" { (Op::Subtract, "just below") } else { (Op::Add, "just above") };
            bound.text = format!("{words} {}", bound.text);
            bound.node = bound.node.op(op, 1).folded();
        }
        let vars = term.node.vars();
        if vars.iter().any(|&var| self.description.vars[var].role == Role::Hash) {
            return mistake(position, "a sum adds up numbers; for the lengths of strings, write `len(s)`");
        }
        if vars.is_empty() || bound.node.vars().last() >= vars.first() {
            return mistake(position, "a sum adds up named numbers, and its bound must be known before them");
        }
        let at_least = (!sign.starts_with('<')).then(|| bound.clone());
        let at_most = (!sign.starts_with('>')).then_some(bound);
        let total = self.total(format!("the sum of {}", term.text), term.node, scope, position)?;
        self.description.add_total(Total { at_least, at_most, ..total });
        Ok(())
    }

    /// `at least one a == 0`, or `exactly one "@" in row`.
    fn tally(&mut self, scope: Option<BlockId>, position: Position) -> Parsed<()> {
        let is_floor = self.tokens.eat("at least");
        let is_ceiling = !is_floor && self.tokens.eat("at most");
        if !is_floor && !is_ceiling {
            self.tokens.expect("exactly")?;
        }
        let amount =
            if self.tokens.eat("one") { Expr::constant(1) } else { self.expression(Visibility::Open)? };
        let first = self.tokens.next;
        let term = if self.tokens.sees_quote() { self.letter_test()? } else { self.test()?.node };
        if amount.node.vars().last() >= term.vars().last() {
            return mistake(position, "the number must be known before what it counts");
        }
        let term = Expr::new(format!("`{}`", self.tokens.text_since(first)), term);
        let at_least = (!is_ceiling).then(|| amount.clone());
        let at_most = (!is_floor).then_some(amount);
        self.add_tally(term, at_least, at_most, scope, position)
    }

    fn letter_test(&mut self) -> Parsed<Node> {
        let position = self.tokens.position();
        let text = self.tokens.quoted()?;
        self.tokens.expect("in")?;
        let name = self.tokens.name()?;
        let found = self.lookup(name, Visibility::Ended, position)?;
        let var = if let Kind::Word { letter: Some(letter), .. } = found.kind { letter } else { found.var };
        match self.description.vars[var].form.read(text.as_bytes()) {
            Some(value) => Ok(Node::Var(var).op(Op::Equal, value)),
            None => mistake(position, format!("\"{text}\" is not one character of {name}")),
        }
    }

    pub(super) fn add_tally(
        &mut self,
        term: Expr,
        at_least: Option<Expr>,
        at_most: Option<Expr>,
        scope: Option<BlockId>,
        position: Position,
    ) -> Parsed<()> {
        let total = self.total(format!("the number of {}", term.text), term.node, scope, position)?;
        self.description.add_total(Total { at_least, at_most, is_tally: true, ..total });
        Ok(())
    }

    /// With no bounds yet.
    fn total(&self, words: String, term: Node, scope: Option<BlockId>, position: Position) -> Parsed<Total> {
        let description = &self.description;
        let owner = term.vars().last().copied().map_or_else(|| self.owner(&term, position), Ok)?;
        let around = || description.chain(description.vars[owner].block);
        if scope.is_some_and(|scope| !around().any(|block| block == scope)) {
            let message = "this rule starts again with each row of its `repeat`, and names nothing in it";
            return mistake(position, message);
        }
        let mut path: Vec<_> = around().take_while(|&block| Some(block) != scope).collect();
        path.reverse();
        Ok(Total { scope, ..Total::new(words, position, term, owner, path) })
    }

    /// `distinct (x, y)`: no two rows have the same pair.
    fn key(&mut self, position: Position) -> Parsed<()> {
        self.tokens.expect("distinct (")?;
        let mut vars = Vec::new();
        loop {
            let name = self.tokens.name()?;
            let found = self.lookup(name, Visibility::Ended, position)?;
            self.description.vars[found.var].is_remembered |= matches!(found.kind, Kind::Word { .. });
            vars.push(found.var);
            if !self.tokens.eat(",") {
                break;
            }
        }
        self.tokens.expect(")")?;
        vars.sort_unstable();
        vars.dedup();
        let block_of = |id: &VarId| self.description.vars[*id].block;
        match block_of(&vars[0]).filter(|&block| vars.iter().all(|var| block_of(var) == Some(block))) {
            Some(block) => self.add_key(block, vars, &RowRules { distinct: true, sorted: false }, position),
            None => mistake(position, "these names must be in one `repeat`"),
        }
    }

    pub(super) fn add_key(
        &mut self,
        block: BlockId,
        mut vars: Vec<VarId>,
        rules: &RowRules,
        position: Position,
    ) -> Parsed<()> {
        let description = &mut self.description;
        let has_value = |var: &Var| var.role != Role::Index && (var.role != Role::Hash || var.is_remembered);
        vars.retain(|&id| has_value(&description.vars[id]));
        let is_flat = |&id: &VarId| {
            let var = &description.vars[id];
            var.block == Some(block)
                && var.branch.is_none()
                && var.inputs().iter().all(|&input| input < description.blocks[block].index)
        };
        if rules.sorted && !vars.iter().all(|id| is_flat(id) && description.vars[*id].role == Role::Value) {
            return mistake(
                position,
                "only rows of single values with fixed bounds can be sorted as a whole; write `sorted` after one of them",
            );
        }
        for &id in &vars {
            description.vars[id].keys.push(description.keys.len());
        }
        description.keys.push(Key { block, position, vars, distinct: rules.distinct, sorted: rules.sorted });
        Ok(())
    }
}

impl Description {
    /// Each half of an `and` is a condition of its own, so that it can narrow a choice by itself.
    pub(super) fn add_condition(&mut self, test: Expr, owner: VarId, position: Position, is_implied: bool) {
        if let Node::Operation(Op::And, sides) = &test.node {
            for side in [&sides.0, &sides.1] {
                self.add_condition(Expr { node: side.clone(), ..test.clone() }, owner, position, is_implied);
            }
            return;
        }
        self.vars[owner].conditions.push(self.conditions.len());
        self.conditions.push(Condition { expr: test, position, owner, is_implied });
    }

    pub(in crate::description) fn add_total(&mut self, total: Total) {
        self.vars[total.owner].totals.push(self.totals.len());
        self.totals.push(total);
    }
}
