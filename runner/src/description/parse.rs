//! From the text of a description to its steps. A line of the text is a line of the input.

use anyhow::{Result, anyhow, ensure};

use super::tokens::{Mistake, Parsed, Tokens};
use super::{Expr, Format, Graph, Item, ItemKind, Node, Place, Range, Step, StepKind, Sum};
use crate::model::{FormatText, nearest, with_help};

const LONGEST: usize = 16 << 10;
const DEEPEST: usize = 8;

struct Parser {
    format: Format,
    /// Every name so far, and its variable if it is a single number.
    names: Vec<Name>,
    /// Each `repeat` that is still open, with the steps that came before it.
    open: Vec<(Vec<Step>, Place, Range, bool)>,
    /// Whether something that reads to the end of the input has been met.
    has_ended: bool,
}

struct Name {
    text: String,
    variable: Option<usize>,
    /// `None` once its `repeat` has ended.
    depth: Option<usize>,
}

impl Format {
    pub fn parse(source: &FormatText) -> Result<Format> {
        ensure!(
            source.text.len() <= LONGEST,
            "{}: input_format is too long: the limit is {LONGEST} bytes",
            source.origin
        );
        let (counts, sums, origin) = (Default::default(), Vec::new(), source.origin.clone());
        let format = Format { origin, steps: Vec::new(), variables: 0, counts, sums, separators: None };
        let mut parser = Parser { format, names: Vec::new(), open: Vec::new(), has_ended: false };
        let (first_line, first_column) = (source.offset.0 + 1, source.offset.1 + 1);
        let parsed = source.text.lines().enumerate().try_for_each(|(index, line)| {
            let start = Place { line: first_line + index, column: if index == 0 { first_column } else { 1 } };
            parser.line(&mut Tokens::of(line, start)?)
        });
        let unfinished = match parser.open.last() {
            Some((_, place, ..)) => mistake(*place, "this `repeat` has no `end`"),
            None if parser.format.steps.is_empty() => {
                mistake(Place { line: first_line, column: first_column }, "the description is empty")
            }
            None => Ok(()),
        };
        match parsed.and(unfinished) {
            Ok(()) => Ok(parser.format),
            Err(Mistake { place, message }) => {
                let line = source.text.lines().nth(place.line - first_line).unwrap_or_default().trim();
                Err(anyhow!(with_help(
                    format!(
                        "{}: {message}\n  {}",
                        parser.format.at(place),
                        &line[..line.floor_char_boundary(100)]
                    ),
                    "a description has lines such as `n in 1..100, k in 0..n`, `a[n] in 1..10^9` and `s[n] of \"a-z\"`; `runner stress --help` has more"
                )))
            }
        }
    }

    pub(super) fn at(&self, place: Place) -> String {
        format!("{}, line {}, column {}", self.origin, place.line, place.column)
    }
}

fn mistake<T>(place: Place, message: impl Into<String>) -> Parsed<T> {
    Err(Mistake { place, message: message.into() })
}

impl Parser {
    fn line(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let place = tokens.place();
        // A keyword is still a fine name, as in `sum in 1..9`.
        let is_item = matches!(tokens.peek(1), Some("in" | "["));
        match tokens.peek(0) {
            None => return Ok(()),
            Some("sum") if !is_item => self.sum(tokens)?,
            Some("any") if !is_item => {
                tokens.expect("any layout")?;
                let ignored = if tokens.eat(",") {
                    tokens.expect("ignoring").and_then(|()| tokens.quoted())?
                } else {
                    ""
                };
                self.format.separators = Some(ignored.into());
            }
            Some("end") if !is_item => {
                tokens.expect("end")?;
                self.end(place)?;
            }
            _ if self.has_ended => {
                return mistake(
                    place,
                    "nothing can follow a `repeat` whose count is a range, since that reads to the end",
                );
            }
            Some("repeat") if !is_item => self.repeat(tokens)?,
            Some("tree" | "graph" | "simple" | "connected") if !is_item => {
                let graph = self.graph(tokens)?;
                let extras =
                    if tokens.eat(",") { self.items(tokens, self.open.len() + 1)? } else { Vec::new() };
                self.close_scope();
                self.format.steps.push(Step { place, kind: StepKind::Graph { graph, extras } });
            }
            _ => {
                let kind = StepKind::Line(self.items(tokens, self.open.len())?);
                self.format.steps.push(Step { place, kind });
            }
        }
        tokens.peek(0).map_or(Ok(()), |_| Err(tokens.expected("a comma or the end of the line")))
    }

    fn repeat(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let place = tokens.place();
        tokens.expect("repeat")?;
        let times = self.length(tokens)?;
        tokens.eat("times");
        if self.open.len() == DEEPEST {
            return mistake(place, format!("repeats nest too deep: the limit is {DEEPEST}"));
        }
        if !times.is_exact() && !self.open.is_empty() {
            return mistake(
                place,
                "a `repeat` inside another needs an exact count, or its end could not be found",
            );
        }
        self.open.push((std::mem::take(&mut self.format.steps), place, times, tokens.eat("distinct")));
        Ok(())
    }

    fn end(&mut self, at: Place) -> Parsed<()> {
        let Some((outer, place, times, distinct)) = self.open.pop() else {
            return mistake(at, "this `end` has no `repeat`");
        };
        let body = std::mem::replace(&mut self.format.steps, outer);
        if body.is_empty() {
            return mistake(place, "this `repeat` has nothing in it");
        }
        self.close_scope();
        self.has_ended |= !times.is_exact();
        self.format.steps.push(Step { place, kind: StepKind::Repeat { times, distinct, body } });
        Ok(())
    }

    fn close_scope(&mut self) {
        self.names
            .iter_mut()
            .for_each(|name| name.depth = name.depth.filter(|depth| *depth <= self.open.len()));
    }

    /// The term may name what an ended `repeat` read, as a statement's last sentence does.
    fn sum(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let place = tokens.place();
        tokens.expect("sum of")?;
        let term = tokens.expression(&|name| self.lookup(name, true))?;
        if !tokens.eat("≤") {
            tokens.expect("<=")?;
        }
        let (bound, variables) = (self.expression(tokens)?, term.variables());
        if variables.is_empty() || bound.variables().last() >= variables.first() {
            return mistake(place, "a sum adds up named numbers, and its bound must be known before them");
        }
        self.format.counts.extend(&variables);
        self.format.sums.push(Sum { term, bound, variables, place });
        Ok(())
    }

    fn graph(&mut self, tokens: &mut Tokens) -> Parsed<Graph> {
        let is_tree = tokens.eat("tree");
        let (mut simple, mut connected) = (is_tree, is_tree);
        while let Some(word) = tokens.take_if(|word| matches!(word, "simple" | "connected")) {
            *(if word == "simple" { &mut simple } else { &mut connected }) = true;
        }
        tokens.expect(if is_tree { "on" } else { "graph on" })?;
        let vertices = self.count(tokens)?;
        tokens.expect("vertices")?;
        let edges = if is_tree {
            let node = Node::Operation('-', Box::new((vertices.node.clone(), Node::Constant(1))));
            Expr { text: format!("{} - 1", vertices.text), node }
        } else {
            tokens.expect("with")?;
            self.count(tokens).and_then(|edges| tokens.expect("edges").map(|()| edges))?
        };
        let first_vertex = if tokens.eat("from") { tokens.expect("0").map(|()| 0)? } else { 1 };
        Ok(Graph { vertices, edges, first_vertex, simple, connected })
    }

    fn items(&mut self, tokens: &mut Tokens, depth: usize) -> Parsed<Vec<Item>> {
        let mut items = vec![self.item(tokens, depth)?];
        while tokens.eat(",") {
            if matches!(&items[items.len() - 1].kind, ItemKind::Array { length, .. } if !length.is_exact()) {
                return mistake(
                    tokens.place(),
                    "nothing can follow an array whose length is a range, since that takes the rest of the line",
                );
            }
            items.push(self.item(tokens, depth)?);
        }
        Ok(items)
    }

    fn item(&mut self, tokens: &mut Tokens, depth: usize) -> Parsed<Item> {
        let place = tokens.place();
        let name = tokens
            .take_if(|word| word.starts_with(char::is_alphabetic))
            .ok_or_else(|| tokens.expected("a name"))?;
        if self.names.iter().any(|known| known.text == name && known.depth.is_some()) {
            return mistake(place, format!("the name `{name}` is taken"));
        }
        let length = if tokens.eat("[") {
            Some(self.length(tokens).and_then(|length| tokens.expect("]").map(|()| length))?)
        } else {
            None
        };
        let mut variable = None;
        let kind = match (
            tokens.take_if(|word| matches!(word, "in" | "of") || (word == "permutation" && length.is_some())),
            length,
        ) {
            (Some("in"), None) => {
                let range = self.range(tokens)?;
                variable = Some(self.format.variables);
                self.format.variables += 1;
                ItemKind::Number { variable: self.format.variables - 1, range }
            }
            (Some("in"), Some(length)) => {
                let (range, sorted_first) = (self.range(tokens)?, tokens.eat("sorted"));
                ItemKind::Array {
                    length,
                    range,
                    distinct: tokens.eat("distinct"),
                    sorted: sorted_first || tokens.eat("sorted"),
                }
            }
            (Some("of"), length) => {
                let length = length.unwrap_or(Range { low: Expr::constant(1), high: Expr::constant(1) });
                ItemKind::Word { length, alphabet: alphabet(tokens)? }
            }
            (Some(_), Some(length)) if length.is_exact() => {
                let range = Range { low: Expr::constant(1), high: length.high.clone() };
                ItemKind::Array { length, range, distinct: true, sorted: false }
            }
            (Some(_), _) => return mistake(place, "a permutation needs an exact length"),
            (None, _) => return Err(tokens.expected("`in`, `of`, `[` or `permutation`")),
        };
        self.names.push(Name { text: name.into(), variable, depth: Some(depth) });
        Ok(Item { name: name.into(), place, kind })
    }

    fn range(&self, tokens: &mut Tokens) -> Parsed<Range> {
        let (place, low) = (tokens.place(), self.expression(tokens)?);
        tokens.expect("..")?;
        // Rust's spelling means the same here.
        tokens.eat("=");
        checked(place, Range { low, high: self.expression(tokens)? })
    }

    fn length(&mut self, tokens: &mut Tokens) -> Parsed<Range> {
        let (place, low) = (tokens.place(), self.count(tokens)?);
        let high = if tokens.eat("..") { self.count(tokens)? } else { low.clone() };
        checked(place, Range { low, high })
    }

    fn count(&mut self, tokens: &mut Tokens) -> Parsed<Expr> {
        let (place, count) = (tokens.place(), self.expression(tokens)?);
        if count.value(&[]).is_ok_and(|count| count < 0) {
            return mistake(place, "a count cannot be below zero");
        }
        self.format.counts.extend(count.variables());
        Ok(count)
    }

    fn expression(&self, tokens: &mut Tokens) -> Parsed<Expr> {
        tokens.expression(&|name| self.lookup(name, false))
    }

    fn lookup(&self, text: &str, ended_too: bool) -> Result<usize, String> {
        match self.names.iter().rfind(|name| name.text == text) {
            Some(Name { variable: None, .. }) => {
                Err(format!("`{text}` is a list, and only a single number can be used here"))
            }
            Some(Name { depth: None, .. }) if !ended_too => {
                Err(format!("`{text}` belongs to a `repeat` that has ended"))
            }
            Some(Name { variable: Some(variable), .. }) => Ok(*variable),
            None => Err(match nearest(text, self.names.iter().map(|name| name.text.as_str())) {
                Some(near) => format!("`{text}` has not been read yet; did you mean `{near}`?"),
                None => format!("`{text}` has not been read yet"),
            }),
        }
    }
}

fn checked(place: Place, range: Range) -> Parsed<Range> {
    match range.bounds(&[]) {
        Ok((low, high)) if low > high => {
            mistake(place, format!("no number lies in {}..{}", range.low.text, range.high.text))
        }
        _ => Ok(range),
    }
}

/// A `-` between two letters or two digits is a range.
fn alphabet(tokens: &mut Tokens) -> Parsed<Vec<char>> {
    let (place, written) = (tokens.place(), tokens.quoted()?.chars().collect::<Vec<_>>());
    let (mut letters, mut rest) = (Vec::new(), &written[..]);
    loop {
        rest = match rest {
            [from, '-', to, rest @ ..] if from.is_alphanumeric() && to.is_alphanumeric() && from < to => {
                letters.extend((*from..=*to).take(1000));
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
            [] => break,
        };
    }
    if !(1..1000).contains(&letters.len()) || letters.iter().any(|letter| letter.is_whitespace()) {
        return mistake(place, "an alphabet has 1 to 999 characters, and no space");
    }
    Ok(letters)
}
