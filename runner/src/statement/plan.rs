//! A description in the making, which still knows where in the statement each value comes from.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::phrases::Sense;
use super::text::{Expr, Name};

#[derive(Clone, Default)]
pub struct Plan {
    pub parts: Vec<Part>,
    /// In the order of the input.
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub rules: Vec<Rule>,
    /// What the statement calls the first token of a line of several kinds.
    pub selector: Option<Name>,
    /// Line breaks count as spaces.
    pub is_free: bool,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Field(usize),
    Kind { literal: String, is_first: bool, is_needed: bool },
    EndLine,
    EmptyLine,
    Open(usize),
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Of(Expr),
    /// Up to the end of the line, or of the input.
    Rest,
    Until(String),
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Count,
    /// The bound of a count that the input does not write.
    pub most: Option<Expr>,
    pub words: BTreeSet<&'static str>,
    /// Its first two values are then the ends of an edge.
    pub graph: Option<Graph>,
}

#[derive(Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub is_from_zero: bool,
    pub is_tree: bool,
    pub words: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub struct Field {
    pub name: String,
    pub stated: Option<Name>,
    /// Its token in the statement, and the noun that it was called by.
    pub at: usize,
    pub noun: Option<Sense>,
    /// The repeats round it, the outermost first.
    pub repeats: Vec<usize>,
    pub line: usize,
    /// What it is in the samples.
    pub seen: Rc<[String]>,

    /// Set for an array.
    pub length: Option<Count>,
    pub most: Option<Expr>,
    pub first_index: i64,
    /// How many the statement lists, even where the samples show one word.
    pub listed_length: Option<Expr>,
    /// The n of "a string of length n", where n is not read.
    pub length_name: Option<Name>,

    pub form: Form,
    /// Of a number, or of the length of a string.
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    /// Such as `odd` and `distinct`.
    pub words: Vec<String>,

    /// A count starts from 1 unless the statement says otherwise.
    pub is_low_stated: bool,
    /// It is too long for `?`, so its bounds are the samples'.
    pub is_bound_assumed: bool,
    pub is_count: bool,
    pub counts_cases: bool,
    pub has_spaces: bool,
    pub is_of_a_kind: bool,
}

#[derive(Clone, Default, PartialEq)]
pub enum Form {
    #[default]
    Integer,
    Real,
    /// With its alphabet.
    Text(String),
    /// All that follows the name, such as `permutation` or `like "hh:mm"`.
    Whole(String),
}

#[derive(Clone)]
pub struct Rule {
    pub text: String,
    /// The fields that it names. It stands after the line of the last.
    pub fields: Vec<usize>,
    /// It holds for the whole input, and so stands at the end.
    pub is_total: bool,
}

impl Repeat {
    pub fn new(count: Count) -> Repeat {
        Repeat { count, most: None, words: BTreeSet::new(), graph: None }
    }
}

impl Count {
    pub fn expr(&self) -> Option<&Expr> {
        if let Count::Of(expr) = self { Some(expr) } else { None }
    }
}

impl Field {
    pub fn is_number(&self) -> bool {
        matches!(self.form, Form::Integer | Form::Real)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.form, Form::Text(_))
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.seen.iter().filter_map(|word| word.parse().ok())
    }

    pub fn add_word(&mut self, word: impl Into<String>) {
        let word = word.into();
        if !self.words.contains(&word) {
            self.words.push(word);
        }
    }
}

impl Plan {
    pub fn ids(&self) -> std::ops::Range<usize> {
        0..self.fields.len()
    }

    /// The fields of a repeat's own lines.
    pub fn row(&self, repeat: usize) -> Vec<usize> {
        self.ids().filter(|&id| self.fields[id].repeats.last() == Some(&repeat)).collect()
    }

    /// The innermost repeat round a field, unless that repeats whole cases.
    pub fn rows_of(&self, id: usize) -> Option<usize> {
        self.fields[id].repeats.last().copied().filter(|&repeat| !self.repeats_cases(repeat))
    }

    pub fn repeats_cases(&self, repeat: usize) -> bool {
        let count = self.repeats[repeat].count.expr().and_then(Expr::as_field);
        count.is_some_and(|count| self.fields[count].counts_cases)
    }

    /// Whether a case has more than one of it.
    pub fn is_many(&self, id: usize) -> bool {
        self.fields[id].length.is_some() || self.rows_of(id).is_some()
    }

    /// The greatest that it can be, as far as plain numbers say.
    pub fn greatest(&self, expr: &Expr) -> Option<f64> {
        expr.value(&|id| self.greatest(self.fields[id].high.as_ref()?))
    }

    pub fn least(&self, expr: &Expr) -> Option<f64> {
        expr.value(&|id| self.least(self.fields[id].low.as_ref()?))
    }

    pub fn add_rule(&mut self, text: String, fields: Vec<usize>) {
        if self.rules.iter().all(|rule| rule.text != text || rule.fields != fields) {
            self.rules.push(Rule { is_total: false, text, fields });
        }
    }

    pub fn add_total(&mut self, text: String, field: usize) {
        if self.rules.iter().all(|rule| rule.text != text) {
            self.rules.push(Rule { is_total: true, text, fields: vec![field] });
        }
    }
}

/// `nm` for n times m, a flattened `n2` for n squared, and `nm2` for half of n times m.
pub fn product_of_letters(name: &Name, find: &dyn Fn(&Name) -> Option<Expr>) -> Option<Expr> {
    let letter = |letter: char| find(&Name { base: letter.into(), index: String::new() });
    match (&name.base.chars().collect::<Vec<_>>()[..], name.index.as_str()) {
        ([only], "2" | "3") => Some(letter(*only)?.op('^', Expr::number(&name.index))),
        ([first, second], "2") => Some(letter(*first)?.op('*', letter(*second)?).op('/', Expr::number(2))),
        ([first, second], "") => Some(letter(*first)?.op('*', letter(*second)?)),
        _ => None,
    }
}
