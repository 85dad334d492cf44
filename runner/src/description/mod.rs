//! The `input_format` language. One description generates, validates and shrinks.

mod generate;
mod graph;
mod parse;
mod read;
mod sample;
mod structure;
mod tokens;

use std::collections::BTreeSet;

pub use generate::{Generated, Scale, Style};
pub use structure::{Cut, Structure};

pub struct Format {
    origin: String,
    steps: Vec<Step>,
    variables: usize,
    /// The variables that say how many there are of something.
    counts: BTreeSet<usize>,
    sums: Vec<Sum>,
    /// With `any layout`: line breaks count as spaces, and so do these.
    separators: Option<Vec<u8>>,
}

struct Step {
    place: Place,
    kind: StepKind,
}

enum StepKind {
    Line(Vec<Item>),
    Repeat {
        times: Range,
        distinct: bool,
        body: Vec<Step>,
    },
    /// An edge a line, with `extras` after its two ends.
    Graph {
        graph: Graph,
        extras: Vec<Item>,
    },
}

struct Graph {
    vertices: Expr,
    edges: Expr,
    first_vertex: i64,
    simple: bool,
    connected: bool,
}

struct Item {
    name: String,
    place: Place,
    kind: ItemKind,
}

enum ItemKind {
    Number { variable: usize, range: Range },
    Array { length: Range, range: Range, distinct: bool, sorted: bool },
    Word { length: Range, alphabet: Vec<char> },
}

/// Both ends are included. An exact length is a range from itself to itself.
struct Range {
    low: Expr,
    high: Expr,
}

impl Range {
    fn is_exact(&self) -> bool {
        self.low.text == self.high.text
    }

    fn bounds(&self, values: &[i64]) -> Result<(i64, i64), String> {
        Ok((self.low.value(values)?, self.high.value(values)?))
    }
}

/// `sum of TERM <= BOUND`. The term is added when the last of its variables is known.
struct Sum {
    term: Expr,
    bound: Expr,
    variables: BTreeSet<usize>,
    place: Place,
}

/// In the file that holds the description.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    line: usize,
    column: usize,
}

#[derive(Clone)]
struct Expr {
    text: String,
    node: Node,
}

#[derive(Clone)]
enum Node {
    Constant(i128),
    Variable(usize),
    /// `<` stands for min, and `>` for max.
    Operation(char, Box<(Node, Node)>),
}

impl Expr {
    fn constant(value: i64) -> Expr {
        Expr { text: value.to_string(), node: Node::Constant(value.into()) }
    }

    fn value(&self, values: &[i64]) -> Result<i64, String> {
        // A bound such as n * n may pass what any value can be, and then binds nothing.
        let value =
            self.node.value(values).map(|value| value.clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64);
        value.ok_or_else(|| format!("`{}` divides by zero, or has a negative power", self.text))
    }

    fn variables(&self) -> BTreeSet<usize> {
        let (mut found, mut rest) = (BTreeSet::new(), vec![&self.node]);
        while let Some(node) = rest.pop() {
            match node {
                Node::Constant(_) => {}
                Node::Variable(variable) => _ = found.insert(*variable),
                Node::Operation(_, sides) => rest.extend([&sides.0, &sides.1]),
            }
        }
        found
    }

    /// "10", or "n - 1 = 9".
    fn with_value(&self, value: i64) -> String {
        if self.text == value.to_string() { value.to_string() } else { format!("{} = {value}", self.text) }
    }
}

impl Node {
    fn value(&self, values: &[i64]) -> Option<i128> {
        let (operator, sides) = match self {
            Node::Constant(value) => return Some(*value),
            Node::Variable(variable) => return values.get(*variable).copied().map(i128::from),
            Node::Operation(operator, sides) => (operator, sides),
        };
        let (a, b) = (sides.0.value(values)?, sides.1.value(values)?);
        match operator {
            '+' => Some(a.saturating_add(b)),
            '-' => Some(a.saturating_sub(b)),
            '*' => Some(a.saturating_mul(b)),
            '/' => a.checked_div(b),
            '%' => a.checked_rem(b),
            '^' => Some(a.saturating_pow(b.min(200).try_into().ok()?)),
            '<' => Some(a.min(b)),
            _ => Some(a.max(b)),
        }
    }
}

#[cfg(test)]
mod tests;
