//! Expressions and tests. A real is an integer with a count of decimals, and the two sides of an
//! operator are brought to the same count here.

use super::Parser;
use super::names::{Kind, Visibility};
use super::tokens::{Parsed, mistake};
use crate::description::expr::{Expr, Node, Op};
use crate::description::state::hash_of;
use crate::description::syntax::{Position, Role};

pub const MOST_DECIMALS: u32 = 18;

/// Part of an expression.
struct Term {
    node: Node,
    decimals: u32,
}

impl Term {
    fn whole(node: impl Into<Node>) -> Term {
        Term { node: node.into(), decimals: 0 }
    }

    fn at(self, decimals: u32) -> Node {
        match decimals - self.decimals {
            0 => self.node,
            more => self.node.op(Op::Multiply, 10i128.pow(more)),
        }
    }

    fn join(self, op: Op, other: Term, position: Position) -> Parsed<Term> {
        let decimals = self.decimals.max(other.decimals);
        match (op, self.node.as_constant(), other.node.as_constant()) {
            (Op::Power, Some(10), Some(power @ -18..0)) if decimals == 0 => {
                Ok(Term { node: 1.into(), decimals: -power as u32 })
            }
            (Op::Multiply, ..) if self.decimals + other.decimals <= MOST_DECIMALS => {
                Ok(Term { decimals: self.decimals + other.decimals, node: self.node.op(op, other.node) })
            }
            (Op::Multiply | Op::Divide | Op::Remainder | Op::Power, ..) if decimals > 0 => {
                mistake(position, "reals can be added, compared and multiplied, to 18 decimals, and no more")
            }
            _ => {
                let node = self.at(decimals).op(op, other.at(decimals));
                Ok(Term { node, decimals: if op.is_test() { 0 } else { decimals } })
            }
        }
    }
}

pub fn is_comparison(token: &str) -> bool {
    matches!(token, "<" | "<=" | ">" | ">=" | "==" | "=" | "!=")
}

impl Parser<'_> {
    /// With its constants not folded yet, so that `10^100` can be told from an overflow.
    pub(super) fn raw_expression(&mut self, reach: Visibility) -> Parsed<Expr> {
        self.spanning(|parser| parser.operations(0, reach))
    }

    pub(super) fn expression(&mut self, reach: Visibility) -> Parsed<Expr> {
        let expr = self.raw_expression(reach)?;
        Ok(Expr { node: expr.node.folded(), ..expr })
    }

    /// Comparisons, which may be chained and joined by `and` and `or`.
    pub(super) fn test(&mut self) -> Parsed<Expr> {
        let test = self.spanning(|parser| parser.alternatives(Visibility::Ended))?;
        match &test.node {
            Node::Operation(op, _) if op.is_test() => Ok(Expr { node: test.node.folded(), ..test }),
            _ => self.tokens.expected("`in`, `of`, or a comparison such as `<=`"),
        }
    }

    fn spanning(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Term>) -> Parsed<Expr> {
        let first = self.tokens.next;
        let position = self.tokens.position();
        let Term { node, decimals } = read(self)?;
        let text = self.tokens.text_since(first);
        let names_something = node.has(|part| matches!(part, Node::Var(_) | Node::Element(..)));
        if !names_something && node.as_constant().is_none() {
            return mistake(position, format!("`{text}` divides by zero, or has a negative power"));
        }
        Ok(Expr { text: text.into(), node, decimals })
    }

    fn alternatives(&mut self, reach: Visibility) -> Parsed<Term> {
        let mut any = self.conjunction(reach)?;
        while self.tokens.eat("or") {
            any = Term::whole(any.node.op(Op::Or, self.conjunction(reach)?.node));
        }
        Ok(any)
    }

    fn conjunction(&mut self, reach: Visibility) -> Parsed<Term> {
        let mut all = self.comparisons(reach)?;
        while self.tokens.eat("and") {
            all = Term::whole(all.node.op(Op::And, self.comparisons(reach)?.node));
        }
        Ok(all)
    }

    fn comparisons(&mut self, reach: Visibility) -> Parsed<Term> {
        let mut left = self.operations(0, reach)?;
        let mut chain: Option<Node> = None;
        while let Some(sign) = self.tokens.take_if(is_comparison) {
            let position = self.tokens.position();
            let right =
                if self.tokens.sees_quote() { self.quoted_value(&left)? } else { self.operations(0, reach)? };
            let copy = Term { node: right.node.clone(), ..right };
            let test = match sign {
                "<" => left.join(Op::Less, right, position),
                "<=" => left.join(Op::AtMost, right, position),
                ">" => right.join(Op::Less, left, position),
                ">=" => right.join(Op::AtMost, left, position),
                "!=" => left.join(Op::Unequal, right, position),
                _ => left.join(Op::Equal, right, position),
            }?;
            chain = Some(chain.map_or(test.node.clone(), |earlier| earlier.op(Op::And, test.node)));
            left = copy;
        }
        Ok(chain.map_or(left, Term::whole))
    }

    /// The value that a quoted text has for the word or the choice that it is compared with.
    fn quoted_value(&mut self, left: &Term) -> Parsed<Term> {
        let position = self.tokens.position();
        let text = self.tokens.quoted()?;
        let var = if let Node::Var(var) = left.node { Some(&self.description.vars[var]) } else { None };
        let value = match var {
            Some(var) if var.role == Role::Hash => Some(hash_of(text.as_bytes())),
            Some(var) if !var.form.is_number() => var.form.read(text.as_bytes()),
            _ => None,
        };
        let never = || mistake(position, format!("what is on the left can never be \"{text}\""));
        value.map(Term::whole).map_or_else(never, Ok)
    }

    /// Operators that bind at least as tightly as `weakest`.
    fn operations(&mut self, weakest: u8, reach: Visibility) -> Parsed<Term> {
        let mut left = self.operand(reach)?;
        loop {
            let (op, strength) = match self.tokens.peek(0) {
                Some("+") => (Op::Add, 0),
                Some("-") => (Op::Subtract, 0),
                Some("*") => (Op::Multiply, 1),
                Some("/") => (Op::Divide, 1),
                Some("%") => (Op::Remainder, 1),
                Some("^") => (Op::Power, 2),
                _ => return Ok(left),
            };
            if strength < weakest {
                return Ok(left);
            }
            let position = self.tokens.position();
            self.tokens.next += 1;
            // A power groups to the right.
            let right = self.operations((strength + 1).min(2), reach)?;
            left = left.join(op, right, position)?;
        }
    }

    fn operand(&mut self, reach: Visibility) -> Parsed<Term> {
        let position = self.tokens.position();
        if self.tokens.eat("-") {
            return Term::whole(0).join(Op::Subtract, self.operations(2, reach)?, position);
        }
        if self.tokens.eat("(") {
            let inner = self.alternatives(reach)?;
            return self.tokens.expect(")").map(|()| inner);
        }
        let Some(word) = self.tokens.take_if(|token| token.starts_with(char::is_alphanumeric)) else {
            return self.tokens.expected("a number or a name");
        };
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let wrong = format!("`{word}` is not a number such as 100000, 10^5 or 1e5; a product needs `*`");
            return number(word).map_or_else(|| mistake(position, wrong), Ok);
        }
        if matches!(word, "min" | "max" | "abs" | "len") && self.tokens.eat("(") {
            let value = self.call(word, reach, position)?;
            return self.tokens.expect(")").map(|()| value);
        }
        self.named(word, reach, position)
    }

    fn call(&mut self, function: &str, reach: Visibility, position: Position) -> Parsed<Term> {
        if function == "len" {
            let name = self.tokens.name()?;
            return match self.lookup(name, reach, position)?.kind {
                Kind::List { rows } | Kind::Word { rows: Some(rows), .. } => Ok(Term::whole(Node::Var(rows))),
                _ => mistake(position, format!("`{name}` is not a string or an array, so it has no `len`")),
            };
        }
        let mut value = self.operations(0, reach)?;
        if function == "abs" {
            let negated = Term { node: Node::from(0).op(Op::Subtract, value.node.clone()), ..value };
            return value.join(Op::Max, negated, position);
        }
        self.tokens.expect(",")?;
        let op = if function == "min" { Op::Min } else { Op::Max };
        loop {
            value = value.join(op, self.operations(0, reach)?, position)?;
            if !self.tokens.eat(",") {
                return Ok(value);
            }
        }
    }

    fn named(&mut self, word: &str, reach: Visibility, position: Position) -> Parsed<Term> {
        let has_index = self.tokens.sees("[");
        let name = self.lookup(word, if has_index { Visibility::Ended } else { reach }, position)?;
        let var = &mut self.description.vars[name.var];
        let decimals = var.form.decimals();
        if has_index {
            let Some(block) = var.block.filter(|block| !self.open.contains(block) && var.form.is_number())
            else {
                let message = format!("`{word}` is not a finished list of numbers, so it takes no index");
                return mistake(position, message);
            };
            var.is_remembered = true;
            let first = self.description.vars[self.description.blocks[block].index].range.low.node.clone();
            self.tokens.expect("[")?;
            let index = self.operations(0, reach)?.node.op(Op::Subtract, first);
            self.tokens.expect("]")?;
            return Ok(Term { node: Node::Element(name.var, index.into()), decimals });
        }
        if reach == Visibility::Open && !matches!(name.kind, Kind::Single) {
            let help = format!("only a single number can be used here, such as `len({word})` or `{word}[i]`");
            return mistake(position, format!("`{word}` is a list, and {help}"));
        }
        var.is_remembered |= matches!(name.kind, Kind::Word { .. });
        Ok(Term { node: Node::Var(name.var), decimals })
    }
}

/// `100_000`, `0.25`, `1e5` or `1e-6`.
fn number(word: &str) -> Option<Term> {
    let plain = word.replace('_', "");
    let (digits, power) = plain.split_once('e').unwrap_or((&plain, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let power = power.parse::<i64>().ok()?.checked_sub(decimals as i64)?;
    let value: i128 = digits.replace('.', "").parse().ok()?;
    let tens = Node::from(10).op(Op::Power, i128::from(power));
    Some(match power {
        0 => Term::whole(value),
        ..0 if power < -i64::from(MOST_DECIMALS) => return None,
        ..0 => Term { node: value.into(), decimals: -power as u32 },
        _ if value == 1 => Term::whole(tens),
        _ => Term::whole(tens.op(Op::Multiply, value)),
    })
}
