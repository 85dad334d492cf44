//! The things on one line: named values, literals, groups, and chains such as `1 <= l <= r <= n`.

use super::arithmetic::is_comparison;
use super::names::{DEEPEST, Kind, Rows, Visibility};
use super::tokens::{Parsed, is_name, is_quoted, mistake};
use super::{Parser, vertex_range};
use crate::description::expr::{Expr, Node, Op};
use crate::description::form::Form;
use crate::description::graph::{Graph, Listing, Rules};
use crate::description::syntax::{BlockId, Ending, Position, Range, Role, Step, Var, VarId};

/// A name with its brackets, whose insides are read when its repeats are opened.
pub struct Declared<'a> {
    pub name: &'a str,
    pub position: Position,
    /// Where each `[` is among the tokens.
    pub brackets: Vec<usize>,
}

impl Declared<'_> {
    pub fn var(&self, role: Role, range: Range) -> Var {
        Var::new(self.name, self.position, role, range)
    }
}

/// One link of a chain.
enum Link<'a> {
    Bound(usize),
    Names(Vec<Declared<'a>>),
}

impl<'a> Parser<'a> {
    /// A line that only states a rule is no line of the input.
    pub(super) fn items_and_line_end(&mut self) -> Parsed<()> {
        let before = self.steps.len();
        let is_empty_line = self.tokens.eat("\"\"");
        if !is_empty_line {
            self.items()?;
        }
        let ends_its_lines = |step: &Step| match step {
            Step::Repeat(block) => matches!(self.description.blocks[*block].body.last(), Some(Step::EndLine)),
            _ => false,
        };
        match &self.steps[before..] {
            [] if !is_empty_line => {}
            [grid] if ends_its_lines(grid) => {}
            steps if steps.iter().any(ends_its_lines) => {
                let position = self.tokens.position();
                return mistake(position, "a grid takes whole lines, so it stands alone on its line");
            }
            _ => self.steps.push(Step::EndLine),
        }
        Ok(())
    }

    pub(super) fn items(&mut self) -> Parsed<()> {
        loop {
            self.item()?;
            if !self.tokens.eat(",") && !self.tokens.sees("where") {
                return Ok(());
            }
        }
    }

    fn item(&mut self) -> Parsed<()> {
        if self.rule()? {
            return Ok(());
        }
        let sign = usize::from(self.tokens.sees("-"));
        let is_number =
            self.tokens.peek(sign).is_some_and(|token| token.bytes().all(|byte| byte.is_ascii_digit()));
        if self.starts_declaration(0) {
            self.declaration()
        } else if self.tokens.sees_quote() {
            self.literal_words()
        } else if is_number && matches!(self.tokens.peek(sign + 1), None | Some("," | "at" | ")")) {
            let position = self.tokens.position();
            let value = self.expression(Visibility::Open)?;
            let var = Var::new(&value.text.clone(), position, Role::Value, Range::exactly(value));
            self.add_value(Var { is_wide: true, ..var });
            Ok(())
        } else if self.tokens.sees("(") && self.starts_declaration(1) {
            self.group()
        } else {
            self.chain_or_condition()
        }
    }

    /// Names, and then a word that says what they are.
    fn starts_declaration(&self, mut ahead: usize) -> bool {
        while self.tokens.peek(ahead).is_some_and(is_name) {
            ahead = self.tokens.past_brackets(ahead + 1);
            match self.tokens.peek(ahead) {
                Some(",") => ahead += 1,
                next => return matches!(next, Some("in" | "of" | "like" | "permutation" | "parents")),
            }
        }
        false
    }

    fn declared(&mut self) -> Parsed<Declared<'a>> {
        let position = self.tokens.position();
        let name = self.tokens.name()?;
        if self.is_taken(name) {
            return mistake(position, format!("the name `{name}` is taken"));
        }
        let end = self.tokens.next + self.tokens.past_brackets(0);
        let mut brackets = Vec::new();
        let mut depth = 0;
        while self.tokens.next < end {
            let token = self.tokens.peek(0);
            brackets.extend((depth == 0).then_some(self.tokens.next));
            depth += i32::from(token == Some("[")) - i32::from(token == Some("]"));
            self.tokens.next += 1;
        }
        if brackets.len() > 2 {
            return mistake(position, "a name has two pairs of brackets at most: use `repeat` for more");
        }
        Ok(Declared { name, position, brackets })
    }

    /// `n, m in 1..9` reads its right side once for each name.
    fn declaration(&mut self) -> Parsed<()> {
        let mut all = vec![self.declared()?];
        while self.tokens.eat(",") {
            all.push(self.declared()?);
        }
        let right_side = self.tokens.next;
        for declared in all {
            self.tokens.next = right_side;
            self.just_closed = None;
            match self.tokens.take_if(|_| true) {
                Some("in") => _ = self.numbers(&declared, &|parser| parser.values(&declared))?,
                Some("of") => self.string(&declared)?,
                Some("like") => self.pattern(&declared)?,
                Some("permutation") => self.permutation(&declared)?,
                _ => self.parents(&declared)?,
            }
        }
        Ok(())
    }

    /// Reads what is in the brackets that open at this token, and comes back.
    pub(super) fn rows_at(&mut self, bracket: usize) -> Parsed<Rows> {
        let back = std::mem::replace(&mut self.tokens.next, bracket + 1);
        let rows = self.rows()?;
        self.tokens.expect("]")?;
        self.tokens.next = back;
        Ok(rows)
    }

    /// With two pairs of brackets, the first is the lines of a grid. Returns what `inner` does.
    pub(super) fn in_grid<T>(
        &mut self,
        declared: &Declared,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let [lines, _] = declared.brackets[..] else { return inner(self) };
        let rows = self.rows_at(lines)?;
        self.open_block(declared.name, rows, Ending::Input)?;
        let value = inner(self)?;
        self.steps.push(Step::EndLine);
        self.close_block();
        Ok(value)
    }

    /// A number, an array or a grid. `make` gives the variable, inside the repeats that it needs.
    fn numbers(
        &mut self,
        declared: &Declared,
        make: &dyn Fn(&mut Self) -> Parsed<Option<Var>>,
    ) -> Parsed<Option<VarId>> {
        let one = |parser: &mut Self| {
            let Some(var) = make(parser)? else { return Ok(None) };
            let id = parser.add_value(var);
            parser.suffixes(id).map(|()| Some(id))
        };
        let Some(&bracket) = declared.brackets.last() else {
            // A number of many digits has named itself, as a word.
            let Some(id) = one(self)? else { return Ok(None) };
            self.give_name(declared.name, id, Kind::Single, declared.position)?;
            return Ok(Some(id));
        };
        let (id, block) = self.in_grid(declared, |parser| {
            let rows = parser.rows_at(bracket)?;
            parser.open_block(declared.name, rows, Ending::Line)?;
            let id = one(parser)?;
            Ok((id, parser.close_block()))
        })?;
        self.name_list(declared, id, block)?;
        Ok(id)
    }

    fn name_list(&mut self, declared: &Declared, id: Option<VarId>, block: BlockId) -> Parsed<()> {
        self.just_closed = Some(block);
        let rows = self.description.blocks[block].count;
        id.map_or(Ok(()), |id| self.give_name(declared.name, id, Kind::List { rows }, declared.position))
    }

    /// The one exact length of a permutation or a parent array.
    fn exact_rows(&mut self, declared: &Declared, what: &str) -> Parsed<Rows> {
        let rows = if let [bracket] = declared.brackets[..] { Some(self.rows_at(bracket)?) } else { None };
        let rows = rows.filter(|rows| rows.count.is_exact());
        rows.map_or_else(|| mistake(declared.position, format!("{what} needs an exact length")), Ok)
    }

    fn permutation(&mut self, declared: &Declared) -> Parsed<()> {
        let rows = self.exact_rows(declared, "a permutation")?;
        let length = rows.count.high.clone();
        let range = match self.tokens.eat("from 0") {
            true => Range { low: Expr::constant(0), high: length.minus_one() },
            false => Range { low: Expr::constant(1), high: length },
        };
        self.open_block(declared.name, rows, Ending::Counted)?;
        let id = self.add_value(Var { distinct: true, ..declared.var(Role::Value, range) });
        let block = self.close_block();
        self.name_list(declared, Some(id), block)
    }

    /// `p[n] parents`, or `p[i in 2..n] parents` where the first vertex is the root.
    fn parents(&mut self, declared: &Declared) -> Parsed<()> {
        let rows = self.exact_rows(declared, "a parent array")?;
        let first_vertex = i64::from(!self.tokens.eat("from 0"));
        let second_vertex = Node::Constant(i128::from(first_vertex) + 1);
        let skips_root = rows.index.as_ref().is_some_and(|(_, first)| first.node == second_vertex);
        let mut root = first_vertex - 1;
        if self.tokens.eat("with root") {
            root = if self.tokens.eat("- 1") { -1 } else { self.tokens.expect("0").map(|()| 0)? };
        }
        if root == first_vertex {
            return mistake(declared.position, "0 is a vertex here, so it cannot mark the root");
        }
        let length = &rows.count.high;
        let vertices =
            Expr::new(length.text.clone(), length.node.clone().op(Op::Add, i128::from(skips_root)));
        let listing = if skips_root { Listing::ParentsOfTheRest } else { Listing::Parents { root } };
        let graph = Graph { vertices, first_vertex, rules: Rules::TREE, listing };
        let mut var = declared.var(Role::Vertex, vertex_range(&graph));
        if !skips_root {
            var.options = vec![Range::between(root.into(), root.into()), var.range.clone()];
            var.range.low = Expr::constant(root.into());
        }
        let block = self.open_block(declared.name, rows, Ending::Counted)?;
        self.description.blocks[block].graph = Some(graph);
        let id = self.add_value(var);
        self.close_block();
        self.name_list(declared, Some(id), block)
    }

    fn literal_words(&mut self) -> Parsed<()> {
        let position = self.tokens.position();
        for word in self.tokens.quoted()?.split_whitespace() {
            let var = Var::new(&format!("`{word}`"), position, Role::Value, Range::between(0, 0));
            self.add_value(Var { form: Form::Choice(vec![word.into()]), ..var });
        }
        Ok(())
    }

    /// `(x in 1..9, y in 1..9)[n]`: several rows on one line.
    fn group(&mut self) -> Parsed<()> {
        let position = self.tokens.position();
        let mut depth = 0;
        let closes = |&ahead: &usize| {
            let token = self.tokens.peek(ahead);
            depth += i32::from(token == Some("(")) - i32::from(token == Some(")"));
            depth == 0 || token.is_none()
        };
        let close = (0..).find(closes).unwrap_or(0);
        if self.tokens.peek(close + 1) != Some("[") || self.open.len() >= DEEPEST {
            return mistake(
                position,
                "a group ends with its count, as in `(x in 1..9, y in 1..9)[n]`, and nests 8 deep at most",
            );
        }
        let bracket = self.tokens.next + close + 1;
        let rows = self.rows_at(bracket)?;
        self.open_block("the group", rows, Ending::Line)?;
        self.tokens.expect("(")?;
        self.items()?;
        self.tokens.expect(")")?;
        self.tokens.next += self.tokens.past_brackets(0);
        self.just_closed = Some(self.close_block());
        Ok(())
    }

    /// A name that a chain would bring in: it is new, and no arithmetic follows it.
    fn is_new_name(&self, ahead: usize) -> bool {
        let Some(name) = self.tokens.peek(ahead).filter(|token| is_name(token)) else { return false };
        let follows = self.tokens.peek(self.tokens.past_brackets(ahead + 1));
        let is_row = name == "i" && (!self.open.is_empty() || self.just_closed.is_some());
        !self.is_taken(name)
            && !is_row
            && follows.is_none_or(|token| token == "," || is_comparison(token) || is_name(token))
    }

    /// A comparison with new names in it reads them, in the order written. Any other is a condition.
    fn chain_or_condition(&mut self) -> Parsed<()> {
        let start = self.tokens.next;
        let position = self.tokens.position();
        let mut links = Vec::new();
        let mut signs = Vec::new();
        loop {
            if self.is_new_name(0) {
                let mut names = vec![self.declared()?];
                while self.tokens.sees(",") && self.is_new_name(1) && !self.starts_declaration(1) {
                    self.tokens.next += 1;
                    names.push(self.declared()?);
                }
                links.push(Link::Names(names));
            } else {
                links.push(Link::Bound(self.tokens.next));
                self.skip_bound();
            }
            let Some(sign) = self.tokens.take_if(is_comparison) else { break };
            signs.push(sign);
        }
        let is_bounded = matches!((&links[0], links.last()), (Link::Bound(_), Some(Link::Bound(_))));
        let is_rising = signs.iter().all(|sign| matches!(*sign, "<" | "<="));
        // One side only is a condition too, on what an ended repeat read or on a misspelt name.
        if !is_bounded || !is_rising || links.iter().all(|link| matches!(link, Link::Bound(_))) {
            if let [Link::Names(names)] = &links[..] {
                let Declared { name, position, .. } = names[0];
                return mistake(position, format!("say what `{name}` can be, as in `{name} in 1..100`"));
            }
            self.tokens.next = start;
            let test = self.test()?;
            return self.add_condition(test, position);
        }
        self.chain(&links, &signs)
    }

    /// Moves past an expression without reading it, since it may name the row of an array.
    fn skip_bound(&mut self) {
        let mut depth = 0;
        let mut needs_operand = true;
        while let Some(token) = self.tokens.peek(0) {
            let is_operand = token.starts_with(char::is_alphanumeric) || is_quoted(token) || token == "?";
            let ends_it =
                matches!(token, "," | ")") || is_comparison(token) || (is_operand && !needs_operand);
            if depth == 0 && ends_it {
                return;
            }
            depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
            needs_operand = !is_operand && !matches!(token, ")" | "]");
            self.tokens.next += 1;
        }
    }

    fn chain(&mut self, links: &[Link<'a>], signs: &[&str]) -> Parsed<()> {
        let end = self.tokens.next;
        let mut previous: Vec<VarId> = Vec::new();
        for (at, link) in links.iter().enumerate() {
            let Link::Names(names) = link else {
                previous.clear();
                continue;
            };
            let is_bound = |at: &usize| matches!(links[*at], Link::Bound(_));
            let below = (0..at).rev().find(is_bound).unwrap_or(0);
            let above = (at..links.len()).find(is_bound).unwrap_or(at);
            let token_of = |at: usize| if let Link::Bound(token) = links[at] { token } else { end };
            let mut these = Vec::new();
            for declared in names {
                let make = |parser: &mut Self| {
                    parser.tokens.next = token_of(below);
                    let mut low = parser.bound(-1)?;
                    let earlier = previous.iter().map(|&var| Node::Var(var));
                    if let Some(greatest) = earlier.reduce(|a, b| a.op(Op::Max, b)) {
                        let first = &parser.description.vars[previous[0]];
                        low = Expr { decimals: first.form.decimals(), ..Expr::new(&first.name, greatest) };
                    }
                    parser.tokens.next = token_of(above);
                    let high = parser.bound(1)?;
                    parser.tokens.next = end;
                    let is_strict = [signs[at - 1] == "<", signs[at..above].contains(&"<")];
                    parser.number(declared, vec![Range { low, high }], is_strict)
                };
                self.just_closed = None;
                these.extend(self.numbers(declared, &make)?.filter(|_| declared.brackets.is_empty()));
            }
            if these.len() < names.len() && above > at + 1 {
                let message = "only single numbers can be chained: write `r[n] in l[i]..9` for lists";
                return mistake(names[0].position, message);
            }
            previous = these;
        }
        Ok(())
    }
}
