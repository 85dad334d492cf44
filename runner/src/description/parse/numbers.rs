//! What follows `in`: ranges or words, and the adjectives after them.

use super::Parser;
use super::arithmetic::MOST_DECIMALS;
use super::items::Declared;
use super::names::Visibility;
use super::tokens::{Parsed, mistake};
use crate::description::expr::{Expr, Node, Op, WIDEST};
use crate::description::form::Form;
use crate::description::syntax::{Filter, Matrix, Order, Range, Role, Var, VarId};

impl Parser<'_> {
    /// `None` for a number of many digits, which becomes a word.
    pub(super) fn values(&mut self, declared: &Declared) -> Parsed<Option<Var>> {
        if self.tokens.sees_quote() {
            return self.choice(declared).map(Some);
        }
        let mut ranges = Vec::new();
        loop {
            let low = self.bound(-1)?;
            let high = if self.tokens.eat("..") {
                // Rust's spelling means the same here.
                self.tokens.eat("=");
                self.bound(1)?
            } else if low.is_open() {
                Expr::open(i64::MAX.into())
            } else if low.decimals > 0 && ranges.is_empty() && !self.tokens.sees("|") {
                return self.tokens.expected("`..`");
            } else {
                low.clone()
            };
            ranges.push(Range { low, high });
            if !self.tokens.eat("|") {
                return self.number(declared, ranges, [false; 2]);
            }
        }
    }

    /// `side` is -1 for a lower bound, and 1 for an upper.
    pub(super) fn bound(&mut self, side: i128) -> Parsed<Expr> {
        if self.tokens.eat("?") {
            Ok(Expr::open(side * i128::from(i64::MAX)))
        } else {
            self.raw_expression(Visibility::Open)
        }
    }

    fn choice(&mut self, declared: &Declared) -> Parsed<Var> {
        let mut words: Vec<String> = Vec::new();
        loop {
            let position = self.tokens.position();
            let word = self.tokens.quoted()?;
            let is_known = words.iter().any(|known| known == word);
            if word.is_empty() || word.contains(char::is_whitespace) || is_known {
                return mistake(position, "each choice is one word, and differs from the others");
            }
            words.push(word.into());
            if !self.tokens.eat("|") {
                let range = Range::between(0, words.len() as i128 - 1);
                return Ok(Var { form: Form::Choice(words), ..declared.var(Role::Value, range) });
            }
        }
    }

    /// `is_strict` says which ends are left out.
    pub(super) fn number(
        &mut self,
        declared: &Declared,
        ranges: Vec<Range>,
        is_strict: [bool; 2],
    ) -> Parsed<Option<Var>> {
        let position = declared.position;
        let ends = || ranges.iter().flat_map(|range| [&range.low, &range.high]);
        let size = |end: &Expr| end.node.as_constant().map_or(0, i128::unsigned_abs);
        if ends().any(|end| size(end) > WIDEST as u128) {
            return self.long_number(declared, &ranges, is_strict).map(|()| None);
        }
        let written = ends().map(|end| end.decimals).max().unwrap_or(0);
        let form = self.form(written)?;
        let decimals = form.decimals();
        if decimals < written {
            let name = declared.name;
            return mistake(position, format!("a bound of {name} has more decimals than it has itself"));
        }
        let is_wide = decimals > 0
            || ends().any(|end| size(end) > i64::MAX as u128 + u128::from(end.text.starts_with('-')));
        let fit = |end: Expr, inwards: i128| {
            let end = end.scaled_to(decimals);
            match inwards {
                _ if end.is_open() => end,
                0 => Expr { node: end.node.folded(), ..end },
                _ => {
                    let step = Form::Real { decimals, is_padded: false }.spelt(1);
                    let text = format!("{} {} {step}", end.text, if inwards > 0 { '+' } else { '-' });
                    Expr { text, node: end.node.op(Op::Add, inwards).folded(), decimals }
                }
            }
        };
        let fitted = |range: Range| Range {
            low: fit(range.low, is_strict[0].into()),
            high: fit(range.high, -i128::from(is_strict[1])),
        };
        let mut options: Vec<_> = ranges.into_iter().map(fitted).collect();
        for option in &options {
            self.refuse_empty(option, position)?;
        }
        let hull = |a: Range, b: Range| Range {
            low: outermost(a.low, Op::Min, b.low),
            high: outermost(a.high, Op::Max, b.high),
        };
        let range = options.iter().cloned().reduce(hull).expect("there is a range");
        if options.len() == 1 {
            options.clear();
        }
        Ok(Some(Var { form, options, is_wide, ..declared.var(Role::Value, range) }))
    }

    /// `with 2 digits`, `with 2 decimals` or `with up to 6 decimals`. Else, as the bounds are written.
    fn form(&mut self, written: u32) -> Parsed<Form> {
        let is_padded = !self.tokens.eat("with up to");
        let has_number = self.tokens.peek(1).is_some_and(|token| token.parse::<u32>().is_ok());
        if is_padded && !(has_number && self.tokens.eat("with")) {
            return Ok(match written {
                0 => Form::Integer { width: 0 },
                decimals => Form::Real { decimals, is_padded: false },
            });
        }
        let Some(count @ 1..=MOST_DECIMALS) = self.tokens.peek(0).and_then(|token| token.parse().ok()) else {
            return self.tokens.expected("a number from 1 to 18");
        };
        self.tokens.next += 1;
        let is_unit = |word: &str| matches!(word, "decimals" | "decimal") || (is_padded && word == "digits");
        match self.tokens.take_if(is_unit) {
            Some("digits") => Ok(Form::Integer { width: count as usize }),
            Some(_) => Ok(Form::Real { decimals: count, is_padded }),
            None => self.tokens.expected("`decimals`"),
        }
    }

    pub(super) fn suffixes(&mut self, id: VarId) -> Parsed<()> {
        loop {
            let position = self.tokens.position();
            let var = &mut self.description.vars[id];
            let is_integer = matches!(var.form, Form::Integer { .. });
            let needs_rows = ["distinct", "sorted", "descending"].iter().any(|word| self.tokens.sees(word));
            if needs_rows && var.block.is_none() {
                return mistake(position, "this needs an array, or a `repeat` round the line");
            }
            match self.tokens.peek(0) {
                Some("distinct") => var.distinct = true,
                Some("sorted") => var.order = Order::Ascending,
                Some("descending") => var.order = Order::Descending,
                Some("odd") if is_integer => var.filter = Filter::Odd,
                Some("even") if is_integer => var.filter = Filter::Even,
                Some("prime") if is_integer && !var.is_wide => var.filter = Filter::Prime,
                _ if self.matrix(id)? => continue,
                _ => return Ok(()),
            }
            self.tokens.next += 1;
        }
    }

    /// `symmetric` or `with diagonal 0`, if one of them comes next.
    pub(super) fn matrix(&mut self, id: VarId) -> Parsed<bool> {
        let position = self.tokens.position();
        let is_symmetric = self.tokens.eat("symmetric");
        if !is_symmetric && !self.tokens.eat("with diagonal") {
            return Ok(false);
        }
        let mut diagonal = None;
        if !is_symmetric {
            let form = self.description.vars[id].form.clone();
            diagonal = match form.is_number() {
                true => self.expression(Visibility::Open)?.scaled_to(form.decimals()).node.as_constant(),
                false => form.read(self.tokens.quoted()?.as_bytes()),
            };
            if diagonal.is_none() {
                return mistake(position, "the diagonal is a fixed number, or a character of the alphabet");
            }
        }
        let count = |block: usize| &self.description.vars[self.description.blocks[block].count];
        let is_square = |lines: &Var, line: &Var| {
            lines.role == Role::Rows
                && line.role == Role::Rows
                && lines.range.low.node == line.range.high.node
        };
        let outer = match self.open[..] {
            [.., outer, inner] if is_square(count(outer), count(inner)) => outer,
            _ => return mistake(position, "this needs a square matrix, such as `a[n][n]`"),
        };
        let matrix = self.description.vars[id].matrix.get_or_insert(Matrix { outer, is_symmetric, diagonal });
        matrix.is_symmetric |= is_symmetric;
        matrix.diagonal = matrix.diagonal.or(diagonal);
        Ok(true)
    }
}

fn outermost(a: Expr, op: Op, b: Expr) -> Expr {
    let node: Node = a.node.clone().op(op, b.node).folded();
    Expr { text: if node == a.node { a.text } else { b.text }, node, decimals: a.decimals }
}
