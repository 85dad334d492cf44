//! The first lines of `solve`: Rust that reads the input of a plan.

use crate::description::tree::{Count, Formula, Part, Tree, ValueKind};

pub struct Starter {
    /// Of `solve`.
    pub body: String,
    /// What that needs of `Input` beyond `read`.
    pub methods: String,
}

const TAKEN: &str = "as async await box break const continue crate do dyn else enum extern false final fn for gen if \
                     impl in let loop macro match mod move mut priv pub ref return self static struct super trait true \
                     try type unsafe use where while yield abstract become override typeof unsized virtual \
                     input output answer word row rows edges";

const IS_AT_END: &str = "
    fn is_at_end(&self) -> bool {
        self.rest.iter().all(|&byte| byte <= b' ')
    }
";
const LINE: &str = "
    /// From the next word to the end of its line.
    fn line(&mut self) -> String {
        let start = self.rest.iter().position(|&byte| byte > b' ');
        let rest = &self.rest[start.unwrap_or(self.rest.len())..];
        let end = rest.iter().position(|&byte| byte == b'\\n');
        let (line, rest) = rest.split_at(end.unwrap_or(rest.len()));
        self.rest = rest;
        String::from_utf8_lossy(line).trim_end().to_string()
    }
";
const STOPS_AT: &str = "
    /// Takes these words if they come next.
    fn stops_at(&mut self, last: &str) -> bool {
        let mut ahead = Input { rest: self.rest };
        let mut words = last.split(' ');
        let is_there = words.all(|word| ahead.read::<String>() == word);
        if is_there {
            self.rest = ahead.rest;
        }
        is_there
    }
";

struct RustWriter<'a, S> {
    plan: &'a Tree<S>,
    /// What stands for the answer until it is written.
    answer: &'a str,
    names: Vec<String>,
    lines: Vec<String>,
    depth: usize,
}

pub fn starter<S>(plan: &Tree<S>, answer: &str) -> Starter {
    let mut writer = RustWriter { plan, answer, names: names(plan, TAKEN), lines: Vec::new(), depth: 1 };
    writer.parts(&plan.parts);
    if !plan.parts.iter().any(|part| matches!(part, Part::Open(repeat) if plan.answers_each(*repeat))) {
        writer.answer();
    }
    writer.line("Ok(())");
    let body = writer.lines.join("\n") + "\n";
    let methods = [("is_at_end()", IS_AT_END), ("line()", LINE), ("stops_at(", STOPS_AT)];
    let used = methods.into_iter().filter(|(call, _)| body.contains(&format!("input.{call}")));
    Starter { methods: used.map(|(_, method)| method).collect(), body }
}

/// In lower case, and clear of the `taken` words.
pub fn names<S>(plan: &Tree<S>, taken: &str) -> Vec<String> {
    let name_of = |name: &str| {
        let has_twin =
            plan.fields.iter().any(|other| other.name != name && other.name.eq_ignore_ascii_case(name));
        let is_capital = name.starts_with(char::is_uppercase) && has_twin;
        let name = format!("{}{}", if is_capital { "big_" } else { "" }, name.to_lowercase());
        if taken.split(' ').any(|word| word == name) { name + "_" } else { name }
    };
    plan.fields.iter().map(|field| name_of(&field.name)).collect()
}

impl<S> RustWriter<'_, S> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.lines.push("    ".repeat(self.depth) + text.as_ref());
    }

    fn open(&mut self, head: impl AsRef<str>) {
        self.line(format!("{} {{", head.as_ref()));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn answer(&mut self) {
        self.line(self.answer);
        self.line("writeln!(output, \"{}\", answer)?;");
    }

    /// Reads a field into a variable.
    fn bind(&mut self, name: &str, id: usize) {
        self.line(format!("let {name}: {} = {};", self.type_of(id), self.reading(id)));
    }

    /// Returns the names that these parts bind.
    fn parts(&mut self, mut parts: &[Part]) -> Vec<String> {
        let mut bound = Vec::new();
        while let Some(part) = parts.first() {
            let mut length = 1;
            match part {
                Part::Field(id) => {
                    self.bind(&self.names[*id].clone(), *id);
                    bound.push(self.names[*id].clone());
                }
                Part::Open(repeat) => {
                    length = Part::closing(parts);
                    bound.extend(self.repeat(*repeat, &parts[1..length]));
                }
                Part::Kind { .. } => length = self.kinds(parts),
                _ => {}
            }
            parts = &parts[length..];
        }
        bound
    }

    fn repeat(&mut self, repeat: usize, body: &[Part]) -> Option<String> {
        let own = &self.plan.repeats[repeat];
        let is_kept =
            !self.plan.answers_each(repeat) && !body.iter().any(|part| matches!(part, Part::Kind { .. }));
        let kind = if own.graph.is_some() { "edges" } else { "rows" };
        let name = match body {
            [Part::Field(id), Part::EndLine] => self.names[*id].clone(),
            _ if self.has_earlier_list(repeat) => format!("{kind}{}", repeat + 1),
            _ => kind.into(),
        };
        if is_kept {
            self.line(format!("let mut {name} = Vec::new();"));
        }
        self.open(match &own.count {
            Count::Of(count) => format!("for _ in 0..{}", self.formula(count)),
            Count::Rest => "while !input.is_at_end()".into(),
            Count::Until(last) => format!("while !input.stops_at({last:?})"),
        });
        match (body, is_kept) {
            ([Part::Field(id), Part::EndLine], true) => {
                self.bind("row", *id);
                self.line(format!("{name}.push(row);"));
            }
            (_, true) => {
                let bound = self.parts(body);
                let row = if bound.len() == 1 { bound[0].clone() } else { format!("({})", bound.join(", ")) };
                self.line(format!("{name}.push({row});"));
            }
            _ => drop(self.parts(body)),
        }
        if self.plan.answers_each(repeat) {
            self.answer();
        }
        self.close();
        is_kept.then_some(name)
    }

    fn has_earlier_list(&self, repeat: usize) -> bool {
        let is_graph = |repeat: usize| self.plan.repeats[repeat].graph.is_some();
        let is_alike = |other: usize| is_graph(other) == is_graph(repeat);
        // A list of single values has their name.
        let values =
            |other: usize| self.plan.fields.iter().filter(|field| field.repeats.contains(&other)).count();
        (0..repeat).any(|other| is_alike(other) && !self.plan.answers_each(other) && values(other) != 1)
    }

    /// Returns how many parts they are.
    fn kinds(&mut self, parts: &[Part]) -> usize {
        self.open("match input.read::<String>().as_str()");
        let mut length = 0;
        while let Some(Part::Kind { literal, .. }) = parts.get(length) {
            let end = length + parts[length..].iter().take_while(|part| **part != Part::EndLine).count();
            self.open(format!("{literal:?} =>"));
            self.parts(&parts[length + 1..end]);
            self.close();
            length = end + 1;
        }
        self.line("word => panic!(\"no line starts with {:?}\", word),");
        self.close();
        length
    }

    fn reading(&self, id: usize) -> String {
        let field = &self.plan.fields[id];
        match &field.length {
            Some(Count::Of(count)) => format!("(0..{}).map(|_| input.read()).collect()", self.formula(count)),
            Some(_) if self.plan.is_free => {
                "std::iter::from_fn(|| (!input.is_at_end()).then(|| input.read())).collect()".into()
            }
            Some(_) => "input.line().split_whitespace().map(|word| word.parse().unwrap()).collect()".into(),
            None if field.has_spaces() => "input.line()".into(),
            None => "input.read()".into(),
        }
    }

    fn type_of(&self, id: usize) -> String {
        let field = &self.plan.fields[id];
        let own = Formula::Field(id);
        let least = self.plan.least(&own).unwrap_or(-1.0);
        let reach = self.plan.greatest(&own).unwrap_or(0.0).max(-least);
        let has_count = |high: &Formula| high.fields().iter().any(|&other| self.plan.fields[other].is_count);
        let is_a_place = least >= 0.0 && field.high.as_ref().is_some_and(has_count);
        let is_just_64_bits = field.high == Some(Formula::power(2, 63).plus(-1));
        let one = match &field.form {
            ValueKind::Real { .. } => "f64",
            ValueKind::Permutation { .. } | ValueKind::Parents { is_from_zero: false } => "usize",
            ValueKind::Parents { .. } => "i64",
            ValueKind::Text(_) | ValueKind::Like(_) | ValueKind::Choice(_) => "String",
            ValueKind::Integer if field.is_count || (is_a_place && reach < 2e9) => "usize",
            ValueKind::Integer if reach < 9e18 || is_just_64_bits => "i64",
            ValueKind::Integer if reach < 1e38 => "i128",
            ValueKind::Integer => "String",
        };
        if field.length.is_some() { format!("Vec<{one}>") } else { one.into() }
    }

    fn formula(&self, expr: &Formula) -> String {
        let part = |part: &Formula| match part {
            Formula::Op(_, '+' | '-', _) => format!("({})", self.formula(part)),
            _ => self.formula(part),
        };
        match expr {
            Formula::Op(base, '^', exponent) => {
                format!("usize::pow({}, {} as u32)", self.formula(base), part(exponent))
            }
            Formula::Op(left, sign @ ('+' | '-'), right) => {
                format!("{} {sign} {}", self.formula(left), part(right))
            }
            Formula::Op(left, sign, right) => format!("{} {sign} {}", part(left), part(right)),
            Formula::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.formula(argument)).collect();
                format!("usize::{function}({})", arguments.join(", "))
            }
            _ => expr.text(&|id| self.names[id].clone()),
        }
    }
}
