//! Reads an input by its description: validates it, and on request keeps its structure.

use std::collections::HashSet;

use xxhash_rust::xxh3::Xxh3;

use super::graph::Components;
use super::sample::{Cell, Sample, Tree};
use super::{Expr, Format, Graph, Item, ItemKind, Place, Range, Step, StepKind};
use crate::model::visible::quoted;

/// The offset in the input, the rule's place in the description, and what is wrong.
struct Flaw(usize, Option<Place>, String);

type Read<T> = Result<T, Flaw>;

struct Reader<'a> {
    format: &'a Format,
    text: &'a [u8],
    at: usize,
    /// Where the last token began.
    token: usize,
    place: Place,
    values: Vec<i64>,
    totals: Vec<i128>,
    /// Validation alone keeps nothing, so that a large test needs little memory.
    keeps: bool,
    cells: Vec<Cell>,
    lists: Vec<(usize, Option<usize>)>,
}

impl Format {
    /// The error gives the line, the column and the bound that was broken.
    pub fn validate(&self, text: &[u8]) -> Result<(), String> {
        self.read(text, false).map(drop)
    }

    pub fn sample(&self, text: &[u8]) -> Result<Sample<'_>, String> {
        self.read(text, true)
    }

    fn read(&self, text: &[u8], keeps: bool) -> Result<Sample<'_>, String> {
        let (values, totals) = (vec![0; self.variables], vec![0; self.sums.len()]);
        let (place, cells, lists) = Default::default();
        let mut reader =
            Reader { format: self, text, at: 0, token: 0, place, values, totals, keeps, cells, lists };
        let tree = reader.steps(&self.steps).and_then(|tree| match reader.skip(true) {
            None => Ok(tree),
            Some(_) => Err(Flaw(
                reader.at,
                None,
                format!("expected the end of the input, found {}", quoted(reader.word())),
            )),
        });
        match tree {
            Ok(tree) => Ok(Sample { format: self, tree, cells: reader.cells, lists: reader.lists }),
            Err(Flaw(at, place, what)) => {
                let line = memchr::memchr_iter(b'\n', &text[..at]).count() + 1;
                let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
                let column = text[start..at].iter().filter(|&&byte| byte & 0xC0 != 0x80).count() + 1;
                let rule = place
                    .map(|place| format!(" (by {}, line {})", self.origin, place.line))
                    .unwrap_or_default();
                Err(format!("line {line}, column {column}: {what}{rule}"))
            }
        }
    }
}

impl<'a> Reader<'a> {
    fn flaw<T>(&self, what: String) -> Read<T> {
        Err(Flaw(self.token, Some(self.place), what))
    }

    fn value(&self, expr: &Expr) -> Read<i64> {
        expr.value(&self.values).or_else(|what| self.flaw(what))
    }

    fn separates(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace() || self.format.separators.as_ref().is_some_and(|more| more.contains(&byte))
    }

    /// The first byte of the next token, if there is one on this line.
    fn skip(&mut self, past_lines: bool) -> Option<u8> {
        let past_lines = past_lines || self.format.separators.is_some();
        while self
            .text
            .get(self.at)
            .is_some_and(|&byte| self.separates(byte) && (past_lines || byte != b'\n'))
        {
            self.at += 1;
        }
        self.text.get(self.at).copied().filter(|&byte| byte != b'\n')
    }

    fn word(&mut self) -> &'a [u8] {
        self.skip(false);
        self.token = self.at;
        self.at += self.text[self.at..].iter().take_while(|&&byte| !self.separates(byte)).count();
        &self.text[self.token..self.at]
    }

    fn missing<T>(&self, name: &str) -> Read<T> {
        let what = if self.text[self.at..].iter().all(u8::is_ascii_whitespace) { "input" } else { "line" };
        self.flaw(format!("expected {name}, but the {what} ends"))
    }

    fn end_line(&mut self) -> Read<()> {
        if self.format.separators.is_none() {
            if self.skip(false).is_some() {
                let extra = quoted(self.word());
                return self.flaw(format!("expected the end of the line, found {extra}"));
            }
            self.at = (self.at + 1).min(self.text.len());
        }
        Ok(())
    }

    fn cell(&mut self, cell: Cell) -> Tree {
        self.cells.extend(self.keeps.then_some(cell));
        Tree::Cell(self.cells.len().saturating_sub(1))
    }

    /// A list whose length no number gives can be cut by itself.
    fn list(&mut self, parts: Vec<Tree>, length: &Range) -> Tree {
        let id = (self.keeps && !length.is_exact()).then_some(self.lists.len());
        self.lists.extend(id.map(|_| (parts.len(), None)));
        Tree::List(parts, id)
    }

    fn steps(&mut self, steps: &[Step]) -> Read<Tree> {
        let mut parts = Vec::new();
        for step in steps {
            self.place = step.place;
            let part = match &step.kind {
                StepKind::Line(items) => self.line(items, Vec::new())?,
                StepKind::Repeat { times, distinct, body } => {
                    self.repeat(step.place, times, *distinct, body)?
                }
                StepKind::Graph { graph, extras } => self.graph(step.place, graph, extras)?,
            };
            parts.extend(self.keeps.then_some(part));
        }
        Ok(Tree::List(parts, None))
    }

    fn line(&mut self, items: &[Item], mut parts: Vec<Tree>) -> Read<Tree> {
        for item in items {
            let part = self.item(item)?;
            parts.extend(self.keeps.then_some(part));
        }
        self.end_line().map(|()| Tree::List(parts, None))
    }

    fn repeat(&mut self, place: Place, times: &Range, distinct: bool, body: &[Step]) -> Read<Tree> {
        let (least, most) = (self.value(&times.low)?, self.value(&times.high)?);
        let (mut parts, mut seen, mut done) = (Vec::new(), HashSet::new(), 0);
        let has_more = |this: &Self| !this.text[this.at..].iter().all(|&byte| this.separates(byte));
        while done < least || (done < most && has_more(self)) {
            self.skip(false);
            let start = self.at;
            let part = self.steps(body)?;
            parts.extend(self.keeps.then_some(part));
            done += 1;
            if distinct && !seen.insert(self.fingerprint(start)) {
                return Err(Flaw(
                    start,
                    Some(place),
                    "this repeats an earlier one, and they must be distinct".into(),
                ));
            }
            // It took nothing, and neither would the rest, however many.
            if self.at == start {
                break;
            }
        }
        if !times.is_exact() && has_more(self) {
            self.skip(true);
            return Err(Flaw(
                self.at,
                Some(place),
                format!("there are more repeats than {}", times.high.with_value(most)),
            ));
        }
        Ok(self.list(parts, times))
    }

    fn fingerprint(&self, start: usize) -> u128 {
        let mut hasher = Xxh3::new();
        for word in
            self.text[start..self.at].split(|&byte| self.separates(byte)).filter(|word| !word.is_empty())
        {
            hasher.update(word);
            hasher.update(b" ");
        }
        hasher.digest128()
    }

    fn graph(&mut self, place: Place, graph: &Graph, extras: &[Item]) -> Read<Tree> {
        let (vertices, first) = (self.value(&graph.vertices)?, graph.first_vertex);
        let range =
            Range { low: Expr::constant(first), high: Expr::constant(vertices.saturating_add(first - 1)) };
        let (mut parts, mut edges, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for _ in 0..self.value(&graph.edges)? {
            self.place = place;
            let (from, to) =
                (self.number(&|| "a vertex".into(), &range)?, self.number(&|| "a vertex".into(), &range)?);
            let edge = (from.value.min(to.value), from.value.max(to.value));
            if graph.simple && (edge.0 == edge.1 || !seen.insert(edge)) {
                let what = if edge.0 == edge.1 { "is a loop" } else { "is there twice" };
                return self.flaw(format!(
                    "the edge {} {} {what}, and the graph must be simple",
                    from.value, to.value
                ));
            }
            edges.push(edge);
            let ends = vec![self.cell(from), self.cell(to)];
            let part = self.line(extras, ends)?;
            parts.extend(self.keeps.then_some(part));
        }
        self.place = place;
        let mut components = Components::default();
        if graph.connected
            && (edges.iter().filter(|edge| components.join(edge.0, edge.1)).count() as i64) < vertices - 1
        {
            return self.flaw("these edges leave the graph in pieces, and it must be connected".into());
        }
        Ok(Tree::List(parts, None))
    }

    fn item(&mut self, item: &Item) -> Read<Tree> {
        let name = &item.name;
        self.place = item.place;
        match &item.kind {
            ItemKind::Number { variable, range } => {
                let cell = self.number(&|| name.clone(), range)?;
                self.values[*variable] = cell.value;
                self.add_to_sums(*variable)?;
                let is_count = self.format.counts.contains(variable);
                self.lists.extend(
                    (self.keeps && is_count).then_some((cell.value.max(0) as usize, Some(self.cells.len()))),
                );
                Ok(self.cell(Cell { is_count, ..cell }))
            }
            ItemKind::Array { length, range, distinct, sorted } => {
                let (least, most) = (self.value(&length.low)?, self.value(&length.high)?);
                let (mut parts, mut seen, mut last, mut done) = (Vec::new(), HashSet::new(), i64::MIN, 0);
                while done < least || (done < most && self.skip(false).is_some()) {
                    done += 1;
                    let cell = self.number(&|| format!("{name}[{done}]"), range)?;
                    if (*distinct && !seen.insert(cell.value)) || (*sorted && cell.value < last) {
                        let what = if *sorted && cell.value < last {
                            "is below the one before it, and they must be sorted"
                        } else {
                            "is there twice, and they must be distinct"
                        };
                        return self.flaw(format!("{name}[{done}] = {} {what}", cell.value));
                    }
                    last = cell.value;
                    let part = self.cell(cell);
                    parts.extend(self.keeps.then_some(part));
                }
                Ok(self.list(parts, length))
            }
            ItemKind::Word { length, alphabet } => self.letters(name, length, alphabet),
        }
    }

    fn letters(&mut self, name: &str, length: &Range, alphabet: &[char]) -> Read<Tree> {
        let word = if self.value(&length.high)? == 0 { &[][..] } else { self.word() };
        if word.is_empty() && self.value(&length.low)? > 0 {
            return self.missing(name);
        }
        let (word, mut parts) = (String::from_utf8_lossy(word), Vec::new());
        for (at, letter) in word.char_indices() {
            let Some(index) = alphabet.iter().position(|&known| known == letter) else {
                let what = format!(
                    "{name} holds {}, which is not in its alphabet",
                    quoted(letter.to_string().as_bytes())
                );
                return Err(Flaw((self.token + at).min(self.at), Some(self.place), what));
            };
            let part =
                self.cell(Cell { value: index as i64, high: alphabet.len() as i64 - 1, is_count: false });
            parts.extend(self.keeps.then_some(part));
        }
        self.within(&|| format!("the length of {name}"), word.chars().count() as i128, length)?;
        Ok(self.list(parts, length))
    }

    fn number(&mut self, name: &dyn Fn() -> String, range: &Range) -> Read<Cell> {
        let word = self.word();
        // As in testlib, `+1`, `01` and `-0` are not integers.
        let is_plain = matches!(word, [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
        match str::from_utf8(word).ok().and_then(|word| word.parse().ok()).filter(|_| is_plain) {
            Some(value) => self.within(name, value, range).map(|high| Cell {
                value: value as i64,
                high,
                is_count: false,
            }),
            None if word.is_empty() => self.missing(&name()),
            None => self.flaw(format!("expected an integer for {}, found {}", name(), quoted(word))),
        }
    }

    /// Returns the upper bound.
    fn within(&self, name: &dyn Fn() -> String, value: i128, range: &Range) -> Read<i64> {
        let (low, high) = (self.value(&range.low)?, self.value(&range.high)?);
        if value < low.into() {
            return self.flaw(format!(
                "{} is {value}, below its bound {}",
                name(),
                range.low.with_value(low)
            ));
        }
        if value > high.into() {
            return self.flaw(format!(
                "{} is {value}, above its bound {}",
                name(),
                range.high.with_value(high)
            ));
        }
        Ok(high)
    }

    fn add_to_sums(&mut self, variable: usize) -> Read<()> {
        for (index, sum) in
            self.format.sums.iter().enumerate().filter(|(_, sum)| sum.variables.last() == Some(&variable))
        {
            self.totals[index] += i128::from(self.value(&sum.term)?);
            let (total, bound) = (self.totals[index], self.value(&sum.bound)?);
            if total > bound.into() {
                let what = format!(
                    "the sum of {} reaches {total}, above its bound {}",
                    sum.term.text,
                    sum.bound.with_value(bound)
                );
                return Err(Flaw(self.token, Some(sum.place), what));
            }
        }
        Ok(())
    }
}
