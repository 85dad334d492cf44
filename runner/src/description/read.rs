//! Reads an input by its description: validates it, and on request keeps its document.

use super::document::{Document, DocumentPart};
use super::form::Form;
use super::graph::{Graph, Listing};
use super::span::Span;
use super::state::{Broken, State};
use super::syntax::{BlockId, Description, Ending, Position, Role, Step, VarId, Word};
use crate::model::visible::quoted;

struct Flaw {
    /// The offset in the input.
    at: usize,
    rule: Option<Position>,
    what: String,
}

type Read<T> = Result<T, Flaw>;

/// What a reader learnt of a valid input.
#[derive(Default)]
pub(super) struct Reading {
    pub document: Document,
    /// The upper bound that each value of the document had.
    pub highs: Vec<i128>,
    /// The least and the greatest value of each variable.
    pub extremes: Vec<Option<Span>>,
}

/// How much of the document is wanted. Validation keeps none, so a large test needs little memory.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Nothing,
    /// What is outside every repeat, and where the rows of the outermost ones start.
    Outline,
    All,
}

struct Reader<'a> {
    description: &'a Description,
    state: State<'a>,
    text: &'a [u8],
    at: usize,
    /// Where the last token began.
    token: usize,
    /// Where the word ends whose pieces are being read.
    word_end: Option<usize>,
    /// Where the last token of the input ends.
    last: usize,
    depth: usize,
    keep: Keep,
    /// The vertices of the graph that is being read, each with its offset.
    ends: Vec<(i64, usize)>,
    /// Which totals can only grow, so that one past its bound is a flaw at once.
    rising: Vec<bool>,
    reading: Reading,
    /// Line breaks count as spaces.
    has_any_layout: bool,
    /// Where an input and its output are read together: the one whose turn it is not.
    waiting: Option<InputCursor<'a>>,
    is_in_output: bool,
}

/// A text, and how far it has been read.
struct InputCursor<'a> {
    text: &'a [u8],
    at: usize,
    last: usize,
    has_any_layout: bool,
}

impl Description {
    /// The error gives the line, the column and the rule that was broken.
    pub fn validate(&self, text: &[u8]) -> Result<(), String> {
        self.read(text, Keep::Nothing).map(drop)
    }

    pub(super) fn read(&self, text: &[u8], keep: Keep) -> Result<Reading, String> {
        let mut reader = self.reader(text, keep);
        reader.steps(&self.steps).and_then(|()| reader.end()).map_err(|flaw| self.told(flaw, text))?;
        Ok(reader.reading)
    }

    /// `None` too if the input is not valid, since nothing can then be said of its output.
    pub(super) fn output_flaw(&self, input: &[u8], output: &[u8], has_any_layout: bool) -> Option<String> {
        let mut reader = self.reader(input, Keep::Nothing);
        reader.waiting =
            Some(InputCursor { text: output, at: 0, last: output.trim_ascii_end().len(), has_any_layout });
        let outcome = reader.steps(&self.steps).and_then(|()| {
            reader.turn();
            reader.end()
        });
        let flaw = outcome.err().filter(|_| reader.is_in_output)?;
        let what = flaw.what.replace(" the input", " the output");
        Some(self.told(Flaw { at: flaw.at, rule: None, what }, output))
    }

    fn reader<'a>(&'a self, text: &'a [u8], keep: Keep) -> Reader<'a> {
        let spans = self.spans();
        Reader {
            description: self,
            state: State::new(self),
            text,
            at: 0,
            token: 0,
            word_end: None,
            last: text.iter().rposition(|&byte| !self.separates(byte)).map_or(0, |at| at + 1),
            depth: 0,
            keep,
            ends: Vec::new(),
            rising: self.totals.iter().map(|total| total.term.widest_span(&spans).low >= 0).collect(),
            reading: Reading { extremes: vec![None; self.vars.len()], ..Reading::default() },
            has_any_layout: self.separators.is_some(),
            waiting: None,
            is_in_output: false,
        }
    }

    fn told(&self, Flaw { at, rule, what }: Flaw, text: &[u8]) -> String {
        let line = memchr::memchr_iter(b'\n', &text[..at]).count() + 1;
        let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
        let column = text[start..at].iter().filter(|&&byte| byte & 0xC0 != 0x80).count() + 1;
        let rule = rule.map(|rule| format!(" (by {}, line {})", self.origin, rule.line)).unwrap_or_default();
        format!("line {line}, column {column}: {what}{rule}")
    }

    #[inline]
    fn separates(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace() || self.separators.as_ref().is_some_and(|more| more.contains(&byte))
    }
}

impl<'a> Reader<'a> {
    /// From the input to the output, or back.
    fn turn(&mut self) {
        let Some(next) = self.waiting.take() else { return };
        let Reader { text, at, last, has_any_layout, .. } = *self;
        self.waiting = Some(InputCursor { text, at, last, has_any_layout });
        InputCursor { text: self.text, at: self.at, last: self.last, has_any_layout: self.has_any_layout } =
            next;
        self.token = self.at;
        self.is_in_output = !self.is_in_output;
    }

    fn end(&mut self) -> Read<()> {
        if self.at < self.last {
            self.skip(true);
            let what = format!("expected the end of the input, found {}", quoted(self.next_token()));
            return Err(Flaw { at: self.token, rule: None, what });
        }
        self.state.check_totals(None).or_else(|broken| self.broken(broken, 0, ""))
    }

    fn flaw<T>(&self, id: VarId, what: String) -> Read<T> {
        Err(Flaw { at: self.token, rule: Some(self.description.vars[id].position), what })
    }

    fn broken<T>(&self, broken: Broken, id: VarId, subject: &str) -> Read<T> {
        let (position, what) = self.state.explain(broken, id, subject);
        Err(Flaw { at: self.token, rule: Some(position), what })
    }

    fn keep(&mut self, part: DocumentPart, depth: usize) {
        if self.keep == Keep::All || (self.keep == Keep::Outline && depth == 0) {
            self.reading.document.0.push(part);
        }
    }

    /// Whether there is another token on this line.
    #[inline]
    fn skip(&mut self, past_lines: bool) -> bool {
        let past_lines = past_lines || self.has_any_layout;
        while let Some(&byte) = self.text.get(self.at) {
            if !self.description.separates(byte) {
                return true;
            }
            if byte == b'\n' && !past_lines {
                break;
            }
            self.at += 1;
        }
        false
    }

    #[inline]
    fn next_token(&mut self) -> &'a [u8] {
        self.skip(false);
        self.token = self.at;
        self.at += self.text[self.at..].iter().take_while(|&&byte| !self.description.separates(byte)).count();
        &self.text[self.token..self.at]
    }

    fn peek_token(&mut self) -> &'a [u8] {
        let token = self.next_token();
        self.at = self.token;
        token
    }

    fn missing<T>(&self, id: VarId, name: &str) -> Read<T> {
        let what = match self.word_end {
            Some(_) => "word",
            None if self.at >= self.last => "input",
            None => "line",
        };
        self.flaw(id, format!("expected {name}, but the {what} ends"))
    }

    fn not_in_alphabet<T>(&self, id: VarId, letter: &[u8]) -> Read<T> {
        let name = &self.description.vars[id].name;
        self.flaw(id, format!("{name} holds {}, which is not in its alphabet", quoted(letter)))
    }

    fn steps(&mut self, steps: &'a [Step]) -> Read<()> {
        let mut last = 0;
        for (index, step) in steps.iter().enumerate() {
            last = match step {
                Step::Value(id) | Step::Either(id, _) | Step::Word(Word { var: id, .. }) => *id,
                Step::Repeat(block) => self.description.blocks[*block].count,
                Step::EndLine => last,
            };
            // The steps of an output are the last ones of the whole, or of a case.
            if !self.is_in_output && self.description.output_vars.contains(&last) {
                self.turn();
                self.steps(&steps[index..])?;
                self.turn();
                break;
            }
            match step {
                Step::Value(id) => self.value(*id)?,
                Step::Word(word) => self.word(word)?,
                Step::Repeat(block) => self.repeat(*block)?,
                Step::Either(id, kinds) => self.either(*id, kinds)?,
                Step::EndLine => self.end_line(last)?,
            }
        }
        Ok(())
    }

    /// `last` is what came before it.
    fn end_line(&mut self, last: VarId) -> Read<()> {
        self.keep(DocumentPart::EndLine, self.depth);
        if !self.has_any_layout {
            if self.skip(false) {
                let what = format!("expected the end of the line, found {}", quoted(self.next_token()));
                let rule = self.description.vars.get(last).map(|var| var.position);
                return Err(Flaw { at: self.token, rule, what });
            }
            self.at = (self.at + 1).min(self.text.len());
        }
        Ok(())
    }

    /// The next piece of a word: one character, or a run of digits.
    fn next_piece(&mut self, form: &Form, end: usize) -> &'a [u8] {
        let rest = &self.text[self.at..end];
        let size = match form {
            Form::Integer { width: 0 } => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            Form::Integer { width } => rest.len().min(*width),
            _ => rest.len().min(1 + rest.iter().skip(1).take_while(|&&byte| byte & 0xC0 == 0x80).count()),
        };
        self.token = self.at;
        self.at += size;
        &rest[..size]
    }

    fn value(&mut self, id: VarId) -> Read<()> {
        let var = &self.description.vars[id];
        let token = match self.word_end {
            Some(end) => self.next_piece(&var.form, end),
            None => self.next_token(),
        };
        let Some(value) = var.form.read(token) else {
            let name = self.state.name_of(id);
            let found = quoted(token);
            let what = match &var.form {
                _ if token.is_empty() => return self.missing(id, &name),
                Form::Letter(_) => return self.not_in_alphabet(id, token),
                form if var.is_literal() => {
                    format!("expected `{}`, found {found}", form.spelt(self.bounds(id)?.low))
                }
                form => format!("expected {} for {name}, found {found}", form.expected()),
            };
            return self.flaw(id, what);
        };
        let high = self.accept(id, value)?;
        self.state.spell(id, value);
        if var.role == Role::Vertex {
            self.ends.push((value as i64, self.token));
        }
        if self.keep == Keep::All {
            self.reading.highs.push(high);
        }
        self.keep(DocumentPart::Value { var: id, value, at: self.token }, self.depth);
        Ok(())
    }

    #[inline]
    fn bounds(&self, id: VarId) -> Read<Span> {
        let var = &self.description.vars[id];
        self.state.bounds(&var.range, var.widest()).or_else(|bound| self.flaw(id, bound.undefined()))
    }

    /// Holds a value to all its rules, and returns its upper bound.
    fn accept(&mut self, id: VarId, value: i128) -> Read<i128> {
        let var = &self.description.vars[id];
        let bounds = self.bounds(id)?;
        let subject = |state: &State| format!("{} = {}", state.name_of(id), var.form.spelt(value));
        let own_rules = match self.state.forced(id) {
            Some(wanted) if wanted != value => Err(Broken::Matrix(wanted)),
            Some(_) => Ok(()),
            None if !bounds.holds(value) => return self.outside(id, value, bounds),
            None => self.state.check(id, value),
        };
        own_rules.or_else(|broken| self.broken(broken, id, &subject(&self.state)))?;
        self.state.take(id, value);
        self.state.record(id, value);
        self.state.check_conditions(id).or_else(|broken| self.broken(broken, id, &subject(&self.state)))?;
        for &total in &var.totals {
            if self.rising[total] && self.state.sums[total] > self.state.target(total).high {
                return self.broken(Broken::Total(total), id, "");
            }
        }
        let extremes = &mut self.reading.extremes[id];
        *extremes = Some(extremes.map_or(Span::point(value), |known| known.hull(Span::point(value))));
        Ok(bounds.high)
    }

    fn outside<T>(&self, id: VarId, value: i128, bounds: Span) -> Read<T> {
        let var = &self.description.vars[id];
        let (side, bound, end) = match value < bounds.low {
            true => ("below", &var.range.low, bounds.low),
            false => ("above", &var.range.high, bounds.high),
        };
        if !var.form.is_number() {
            return self.flaw(id, format!("{} cannot have `{}` there", var.name, var.form.spelt(value)));
        }
        let bound = bound.with_value(&var.form.spelt(end));
        let name = if var.role == Role::Length {
            format!("the length of {}", var.name)
        } else {
            self.state.name_of(id)
        };
        self.flaw(id, format!("{name} is {}, {side} its bound {bound}", var.form.spelt(value)))
    }

    fn word(&mut self, word: &'a Word) -> Read<()> {
        let description = self.description;
        // A string whose length is 0 takes no token.
        let is_empty = match word.pieces[..] {
            [Step::Repeat(block)] => self.bounds(description.blocks[block].count)?.high <= 0,
            _ => false,
        };
        self.skip(false);
        let start = self.at;
        let size = if is_empty {
            0
        } else if word.is_text {
            let mut lines = self.text[start..].split(|&byte| byte == b'\n');
            lines.next().unwrap_or_default().trim_ascii_end().len()
        } else {
            self.peek_token().len()
        };
        self.token = start;
        self.word_end = Some(start + size).filter(|_| size > 0);
        self.keep(DocumentPart::BeginWord, self.depth);
        self.state.begin_word(word);
        if size == 0 && !self.may_be_empty(word)? {
            return self.missing(word.var, &description.vars[word.var].name);
        }
        self.word_end = Some(start + size);
        self.steps(&word.pieces)?;
        self.word_end = None;
        let name = &description.vars[word.var].name;
        if self.at < start + size {
            let extra = quoted(self.next_piece(&Form::Letter(Vec::new()), start + size));
            let what = format!("{name} holds {extra}, which is not in its alphabet or is one too many");
            return self.flaw(word.var, what);
        }
        self.token = start;
        self.state.end_word(word);
        self.keep(DocumentPart::EndWord, self.depth);
        self.state.check_conditions(word.var).or_else(|broken| self.broken(broken, word.var, name))
    }

    fn may_be_empty(&self, word: &Word) -> Read<bool> {
        for piece in &word.pieces {
            let Step::Repeat(block) = piece else { return Ok(false) };
            if self.bounds(self.description.blocks[*block].count)?.low > 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn either(&mut self, id: VarId, kinds: &'a [Vec<Step>]) -> Read<()> {
        let token = self.peek_token();
        let fits = |kind: &Vec<Step>| {
            let Some(Step::Value(head)) = kind.first() else { return false };
            let value = self.description.vars[*head].form.read(token);
            value.is_some_and(|value| self.bounds(*head).is_ok_and(|bounds| bounds.holds(value)))
        };
        let Some(kind) = kinds.iter().position(fits) else {
            return match token.is_empty() {
                true => self.missing(id, "a line of one of these kinds"),
                false => self.flaw(id, format!("no kind of line starts with {}", quoted(token))),
            };
        };
        self.accept(id, kind as i128)?;
        self.keep(DocumentPart::Kind(kind), self.depth);
        self.steps(&kinds[kind])
    }

    /// How many rows there are, if that can be told before they are read.
    fn rows_ahead(&mut self, id: BlockId) -> Read<Option<i128>> {
        let block = &self.description.blocks[id];
        let bounds = self.bounds(block.count)?;
        let start = self.at;
        let mut rows = 0;
        match (&block.ending, self.word_end, block.body.first()) {
            (Ending::Alphabet | Ending::Counted, Some(end), Some(Step::Value(letter))) => {
                let form = &self.description.vars[*letter].form;
                while self.at < end && form.read(self.next_piece(form, end)).is_some() {
                    rows += 1;
                }
                // What follows the run is another piece's, or else the better thing to complain of.
                let is_cut_short = self.token < end && form.read(&self.text[self.token..self.at]).is_none();
                if rows > bounds.high && block.ending == Ending::Counted && !self.is_whole_word(id) {
                    rows = bounds.high;
                } else if is_cut_short && self.is_whole_word(id) {
                    return self.not_in_alphabet(*letter, &self.text[self.token..self.at]);
                }
                self.token = start;
                if !bounds.holds(rows) {
                    let name = &self.description.vars[block.count].name;
                    let (side, end) =
                        if rows < bounds.low { ("below", bounds.low) } else { ("above", bounds.high) };
                    let what = format!("the length of {name} is {rows}, {side} its bound {end}");
                    return self.flaw(block.count, what);
                }
            }
            (Ending::Line, ..) => {
                while self.skip(false) {
                    self.next_token();
                    rows += 1;
                }
                let width = block.body.len() as i128;
                // Too few or too many are named where the line ends or goes on.
                rows = bounds.nearest((rows + width - 1) / width);
            }
            (Ending::Counted, ..) => rows = bounds.low,
            _ => return Ok(None),
        }
        self.at = start;
        Ok(Some(rows))
    }

    /// Whether these letters are all that their word has.
    fn is_whole_word(&self, block: BlockId) -> bool {
        let end = self.description.blocks[block].end;
        self.description.vars.get(end).is_some_and(|next| next.role == Role::Hash)
    }

    fn repeat(&mut self, id: BlockId) -> Read<()> {
        let block = &self.description.blocks[id];
        let known = self.rows_ahead(id)?;
        if let Some(rows) = known {
            self.accept(block.count, rows)?;
        }
        let bounds = self.bounds(block.count)?;
        self.keep(DocumentPart::Open(id), self.depth);
        self.state.enter(id);
        let first_end = self.ends.len();
        let mut done = 0;
        while known.map_or_else(|| self.has_another_row(id, done < bounds.low), |rows| done < rows) {
            if self.word_end.is_none() {
                self.skip(false);
            }
            let start = self.at;
            if done == bounds.high {
                self.skip(true);
                self.token = self.at;
                let most = self.description.vars[block.count].range.high.with_value(&done.to_string());
                return self.flaw(block.count, format!("there are more repeats than {most}"));
            }
            self.row(id, done)?;
            done += 1;
            // It took nothing, and neither would the rest, however many.
            if self.at == start && (done > 1000 || self.keep != Keep::All) {
                break;
            }
        }
        if known.is_none() {
            self.accept(block.count, done.max(if block.ending == Ending::Input { bounds.low } else { 0 }))?;
        }
        if let Some(graph) = &block.graph {
            let ends = self.ends.split_off(first_end);
            self.check_graph(graph, block.count, &ends)?;
        }
        self.keep(DocumentPart::Close { block: id, at: self.at }, self.depth);
        if let Ending::Terminator(tokens) = &block.ending {
            for wanted in tokens {
                if self.next_token() != wanted.as_bytes() {
                    return self.missing(block.count, &format!("the terminator `{}`", tokens.join(" ")));
                }
            }
        }
        Ok(())
    }

    fn row(&mut self, id: BlockId, row: i128) -> Read<()> {
        let start = self.at;
        self.keep(DocumentPart::Row { at: start }, self.depth);
        self.state.begin_row(id, row);
        self.depth += 1;
        self.steps(&self.description.blocks[id].body)?;
        self.depth -= 1;
        self.state.end_row(id).or_else(|broken| {
            self.token = start;
            self.broken(broken, 0, "")
        })
    }

    fn has_another_row(&mut self, id: BlockId, is_owed: bool) -> bool {
        let Ending::Terminator(tokens) = &self.description.blocks[id].ending else {
            return is_owed || self.at < self.last;
        };
        let start = self.at;
        let is_terminator = tokens.iter().all(|wanted| self.next_token() == wanted.as_bytes());
        self.at = start;
        !is_terminator && start < self.last
    }

    fn check_graph(&mut self, graph: &Graph, count: VarId, ends: &[(i64, usize)]) -> Read<()> {
        let vertices = self.state.value(&graph.vertices.node).unwrap_or(0).clamp(0, i64::MAX.into()) as i64;
        let edges = graph.edges(&ends.iter().map(|(end, _)| *end).collect::<Vec<_>>());
        match graph.rules.flaw(vertices, &edges) {
            None => Ok(()),
            Some(_) if graph.listing != Listing::Edges => {
                self.flaw(count, "these parents do not make one tree".into())
            }
            Some((None, what)) => self.flaw(count, what.into()),
            Some((Some(edge), what)) => {
                let [(from, _), (to, at)] = [ends[2 * edge], ends[2 * edge + 1]];
                self.token = at;
                self.flaw(count, format!("the edge {from} {to} {what}"))
            }
        }
    }
}
