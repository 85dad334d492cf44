//! A description as a tree of what is written, for code that builds one. `print` gives its text.

mod expr;
mod outline;
mod print;

pub use expr::{Formula, Name};

/// Each field carries an `S` of its builder's own.
#[derive(Clone, Default)]
pub struct Tree<S> {
    pub parts: Vec<Part>,
    /// In the order of the input.
    pub fields: Vec<Field<S>>,
    pub repeats: Vec<Repeat>,
    pub rules: Vec<Rule>,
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

#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Count {
    Of(Formula),
    /// Up to the end of the line, or of the input.
    Rest,
    Until(String),
}

#[derive(Clone)]
pub struct Repeat {
    pub count: Count,
    /// The bound of a count that the input does not write.
    pub most: Option<Formula>,
    pub is_sorted: bool,
    /// Its first two values are then the ends of an edge.
    pub graph: Option<GraphKind>,
}

#[derive(Clone)]
pub struct GraphKind {
    pub vertices: Formula,
    pub is_from_zero: bool,
    pub is_tree: bool,
    pub is_simple: bool,
    pub is_loopless: bool,
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    pub is_ordered: bool,
}

#[derive(Clone, Default)]
pub struct Field<S> {
    pub name: String,
    /// The repeats round it, the outermost first.
    pub repeats: Vec<usize>,
    pub line: usize,

    /// Set for an array.
    pub length: Option<Count>,
    /// The bound of a length that the input does not write.
    pub most: Option<Formula>,
    pub first_index: i64,

    pub form: ValueKind,
    /// Of a number, or of the length of a string.
    pub low: Option<Formula>,
    pub high: Option<Formula>,
    pub properties: Vec<Property>,

    pub is_count: bool,
    pub counts_cases: bool,
    /// It is on one of several kinds of line.
    pub is_of_a_kind: bool,
    pub said: S,
}

#[derive(Clone, Default, PartialEq)]
pub enum ValueKind {
    #[default]
    Integer,
    Real {
        decimals: usize,
        is_padded: bool,
    },
    /// With its alphabet.
    Text(String),
    Permutation {
        is_from_zero: bool,
    },
    Parents {
        is_from_zero: bool,
    },
    /// A pattern, such as `hh:mm`.
    Like(String),
    Choice(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Distinct,
    Sorted,
    Descending,
    Odd,
    Even,
    Prime,
    Symmetric,
    ZeroDiagonal,
    DistinctLetters,
    TwoDigits,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Below,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, PartialEq)]
pub enum Rule {
    Compare(Formula, Sign, Formula),
    /// A sum over the whole input, or within each case if it `is_local`.
    Total {
        term: Formula,
        sign: Sign,
        bound: Formula,
        is_local: bool,
    },
    /// How the number of times that a letter is in a field compares with one.
    Tally {
        sign: Sign,
        letter: String,
        field: usize,
    },
    Distinct(Vec<usize>),
    /// The two of at least one pair differ.
    AnyDiffer(Vec<(Formula, Formula)>),
    /// As the user typed it. It stands after this field.
    Typed(String, usize),
}

impl Part {
    /// Where the repeat closes that these parts start with.
    pub fn closing(parts: &[Part]) -> usize {
        let mut depth = 0;
        let is_inside = |part: &&Part| {
            depth += i32::from(matches!(part, Part::Open(_))) - i32::from(**part == Part::Close);
            depth > 0
        };
        parts.iter().take_while(is_inside).count()
    }
}

impl Rule {
    pub fn fields(&self) -> Vec<usize> {
        match self {
            Rule::Compare(left, _, right) => [left.fields(), right.fields()].concat(),
            Rule::Total { term, .. } => term.fields(),
            Rule::Tally { field, .. } | Rule::Typed(_, field) => vec![*field],
            Rule::Distinct(fields) => fields.clone(),
            Rule::AnyDiffer(pairs) => {
                pairs.iter().flat_map(|(left, right)| [left.fields(), right.fields()].concat()).collect()
            }
        }
    }

    pub fn apart(one: usize, other: usize) -> Rule {
        Rule::Compare(Formula::Field(one.min(other)), Sign::Unequal, Formula::Field(one.max(other)))
    }
}

impl Repeat {
    pub fn new(count: Count) -> Repeat {
        Repeat { count, most: None, is_sorted: false, graph: None }
    }
}

impl Count {
    pub fn expr(&self) -> Option<&Formula> {
        if let Count::Of(expr) = self { Some(expr) } else { None }
    }
}

impl<S> Field<S> {
    pub fn is_number(&self) -> bool {
        matches!(self.form, ValueKind::Integer | ValueKind::Real { .. })
    }

    pub fn is_text(&self) -> bool {
        matches!(self.form, ValueKind::Text(_))
    }

    pub fn has_spaces(&self) -> bool {
        matches!(&self.form, ValueKind::Text(letters) if letters.contains(' '))
    }
}

impl<S> Tree<S> {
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
        let count = self.repeats[repeat].count.expr().and_then(Formula::as_field);
        count.is_some_and(|count| self.fields[count].counts_cases)
    }

    /// Cases are answered one by one, and so is an input that is nothing but a list of unknown length.
    pub fn answers_each(&self, repeat: usize) -> bool {
        self.repeats_cases(repeat)
            || (self.parts.first() == Some(&Part::Open(repeat))
                && self.repeats[repeat].count.expr().is_none())
    }

    /// Whether a case has more than one of it.
    pub fn is_many(&self, id: usize) -> bool {
        self.fields[id].length.is_some() || self.rows_of(id).is_some()
    }

    /// The greatest that it can be, as far as plain numbers say.
    pub fn greatest(&self, expr: &Formula) -> Option<f64> {
        expr.value(&|id| self.greatest(self.fields[id].high.as_ref()?))
    }

    pub fn least(&self, expr: &Formula) -> Option<f64> {
        expr.value(&|id| self.least(self.fields[id].low.as_ref()?))
    }
}
