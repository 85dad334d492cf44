//! Prints a tree in the language of descriptions.

use super::{Count, Formula, GraphKind, Part, Property, Repeat, Rule, Sign, Tree, ValueKind};
use crate::description::cases::is_name_of_cases;

/// One line of the text, and the fields that it describes.
pub struct PrintedLine {
    pub text: String,
    pub fields: Vec<usize>,
}

/// One thing on a line. `n in 1..9` has a `range`, which its neighbour may share.
struct Item {
    text: String,
    range: Option<String>,
}

impl From<String> for Item {
    fn from(text: String) -> Item {
        Item { text, range: None }
    }
}

impl<S> Tree<S> {
    pub fn text(&self) -> String {
        self.lines().iter().map(|line| format!("{}\n", line.text)).collect()
    }

    pub fn lines(&self) -> Vec<PrintedLine> {
        let bare =
            |depth: usize, text: &str| PrintedLine { text: "  ".repeat(depth) + text, fields: Vec::new() };
        let mut lines = Vec::from_iter(self.is_free.then(|| bare(0, "any layout")));
        let mut items: Vec<Item> = Vec::new();
        let mut fields = Vec::new();
        let mut depth = 0;
        // A graph and a grid are each one line, with no `repeat` and no `end`.
        let mut folded: Option<&Repeat> = None;
        let mut ending = "";
        for part in &self.parts {
            match part {
                Part::Open(id) if self.repeats[*id].graph.is_some() || self.is_grid(*id) => {
                    let repeat = &self.repeats[*id];
                    folded = Some(repeat);
                    items.extend(repeat.graph.as_ref().map(|graph| self.graph(graph, repeat).into()));
                }
                Part::Open(id) => {
                    lines.push(bare(depth, &self.repeat(*id)));
                    depth += 1;
                }
                Part::Close if folded.take().is_some() => {}
                Part::Close => {
                    depth -= 1;
                    lines.push(bare(depth, "end"));
                }
                Part::Field(id) => {
                    match folded {
                        // The graph stands for the two ends of an edge.
                        Some(Repeat { graph: Some(_), .. }) if fields.len() < 2 => {}
                        Some(Repeat { graph: Some(_), .. }) => items.push(self.field(*id, None)),
                        grid => items.push(self.field(*id, grid)),
                    }
                    fields.push(*id);
                }
                Part::Kind { literal, is_first, is_needed } => {
                    let is_number = literal.parse::<u8>().is_ok_and(|number| number.to_string() == *literal);
                    let literal = if is_number { literal.clone() } else { format!("\"{literal}\"") };
                    items.push(format!("{} {literal}", if *is_first { "either" } else { "or" }).into());
                    ending = if *is_needed { " at least once" } else { "" };
                }
                Part::EmptyLine => lines.push(bare(depth, "\"\"")),
                Part::EndLine => {
                    let (beside, below) = self.rules_after(&fields);
                    let text = [joined(std::mem::take(&mut items)), beside].concat().join(", ");
                    let text = text + std::mem::take(&mut ending);
                    lines.push(PrintedLine { fields: std::mem::take(&mut fields), ..bare(depth, &text) });
                    lines.extend(below.iter().map(|rule| bare(depth, rule)));
                }
            }
        }
        let totals = self.rules.iter().filter(|rule| matches!(rule, Rule::Total { is_local: false, .. }));
        lines.extend(totals.map(|rule| bare(0, &self.rule(rule))));
        if lines.is_empty() {
            lines.push(bare(0, "\"\""));
        }
        lines
    }

    /// The rules whose last field is among these: those for the same line, and those for lines of their own.
    fn rules_after(&self, fields: &[usize]) -> (Vec<String>, Vec<String>) {
        let (mut beside, mut below) = (Vec::new(), Vec::new());
        let is_due = |rule: &&Rule| rule.fields().iter().max().is_some_and(|last| fields.contains(last));
        for rule in self.rules.iter().filter(is_due) {
            match rule {
                Rule::Total { is_local: false, .. } => {}
                Rule::Compare(..) => beside.push(self.rule(rule)),
                _ => below.push(self.rule(rule)),
            }
        }
        (beside, below)
    }

    fn rule(&self, rule: &Rule) -> String {
        let last = rule.fields().into_iter().max().unwrap_or(0);
        let name = |id: usize| self.fields[id].name.clone();
        match rule {
            Rule::Compare(left, sign, right) => {
                format!("{} {} {}", self.formula(left, last), sign.text(), self.formula(right, last))
            }
            Rule::Total { term, sign, bound, is_local } => {
                let start = if *is_local { "where sum of" } else { "sum of" };
                format!("{start} {} {} {}", term.text(&name), sign.text(), self.formula(bound, last))
            }
            Rule::Tally { sign, letter, field } => {
                let words = match sign {
                    Sign::AtLeast => "at least",
                    Sign::Equal => "exactly",
                    _ => "at most",
                };
                format!("{words} one \"{letter}\" in {}", name(*field))
            }
            Rule::Distinct(fields) => {
                format!("distinct ({})", Vec::from_iter(fields.iter().map(|&id| name(id))).join(", "))
            }
            Rule::AnyDiffer(pairs) => {
                let differ = |(left, right): &(Formula, Formula)| {
                    format!("{} != {}", self.formula(left, last), self.formula(right, last))
                };
                Vec::from_iter(pairs.iter().map(differ)).join(" or ")
            }
            Rule::Typed(text, _) => text.clone(),
        }
    }

    /// As it is written at this field. A value of an earlier array is taken by its place.
    pub fn formula(&self, expr: &Formula, at: usize) -> String {
        expr.text(&|id| {
            let field = &self.fields[id];
            if field.length.is_some() && id != at { format!("{}[i]", field.name) } else { field.name.clone() }
        })
    }

    pub fn is_grid(&self, repeat: usize) -> bool {
        let mut inside = self.fields.iter().filter(|field| field.repeats.contains(&repeat));
        let (Some(field), None) = (inside.next(), inside.next()) else { return false };
        let is_row = if field.is_text() {
            let has_one_length = field.high.is_some() && field.low == field.high;
            has_one_length && field.length.is_none() && !field.has_spaces() && field.properties.is_empty()
        } else {
            field.is_number() && matches!(field.length, Some(Count::Of(_)))
        };
        let is_plain = field.repeats.last() == Some(&repeat) && !field.is_of_a_kind && field.first_index == 1;
        let own = &self.repeats[repeat];
        is_row && is_plain && own.count.expr().is_some() && !own.is_sorted && !self.repeats_cases(repeat)
    }

    fn count(&self, count: &Count, most: Option<&Formula>) -> String {
        match count {
            Count::Of(expr) => self.formula(expr, usize::MAX),
            _ => format!("1..{}", most.map_or("?".into(), |most| self.formula(most, usize::MAX))),
        }
    }

    fn repeat(&self, id: usize) -> String {
        let repeat = &self.repeats[id];
        let count = self.count(&repeat.count, repeat.most.as_ref());
        let mut text = format!("repeat {count}");
        if self.repeats_cases(id) && !is_name_of_cases(&count) {
            text += " cases";
        }
        if repeat.is_sorted {
            text += " sorted";
        }
        if let Count::Until(last) = &repeat.count {
            let is_numbers = last.split(' ').all(|word| word.parse::<i64>().is_ok());
            text += &if is_numbers { format!(" until {last}") } else { format!(" until \"{last}\"") };
        }
        text
    }

    fn graph(&self, graph: &GraphKind, repeat: &Repeat) -> String {
        let vertices = self.formula(&graph.vertices, usize::MAX);
        let from = if graph.is_from_zero { " from 0" } else { "" };
        let order = if graph.is_ordered { " smaller first" } else { "" };
        if graph.is_tree {
            return format!("tree on {vertices} vertices{from}{order}");
        }
        let kinds = [
            (graph.is_simple, "simple "),
            (graph.is_loopless && !graph.is_simple && !graph.is_ordered, "loopless "),
            (graph.is_connected, "connected "),
            (graph.is_directed, "directed "),
            (graph.is_acyclic, "acyclic "),
        ];
        let words: String = kinds.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word).collect();
        let edges = self.count(&repeat.count, None);
        format!("{words}graph on {vertices} vertices with {edges} edges{from}{order}")
    }

    /// `grid` is the repeat that it is a row of.
    fn field(&self, id: usize, grid: Option<&Repeat>) -> Item {
        let field = &self.fields[id];
        let name = match grid {
            Some(grid) => format!("{}[{}]", field.name, self.count(&grid.count, None)),
            None => field.name.clone(),
        };
        let bound = |bound: &Option<Formula>, or: &str| {
            bound.as_ref().map_or(or.into(), |bound| self.formula(bound, id))
        };
        let high = bound(&field.high, "?");
        let words: String = field.properties.iter().map(|property| format!(" {}", property.text())).collect();
        let length = self.length(id);
        let from = |is_from_zero: &bool| if *is_from_zero { " from 0" } else { "" };
        let one_word = |text: String| if length.is_empty() { text } else { format!("({text}){length}") };
        let range = format!("{}..{high}", bound(&field.low, "?"));
        let text = match &field.form {
            ValueKind::Text(alphabet) => {
                let low = bound(&field.low, "1");
                let letters = if low == high { high } else { format!("{low}..{high}") };
                one_word(format!("{name}[{letters}] of \"{alphabet}\"{words}"))
            }
            ValueKind::Like(pattern) => one_word(format!("{name} like \"{pattern}\"{words}")),
            ValueKind::Choice(choices) => {
                one_word(format!("{name} in \"{}\"{words}", choices.join("\" | \"")))
            }
            ValueKind::Permutation { is_from_zero } => {
                format!("{name}{length} permutation{}", from(is_from_zero))
            }
            ValueKind::Parents { is_from_zero } => format!("{name}{length} parents{}", from(is_from_zero)),
            ValueKind::Real { decimals, is_padded } => {
                let up_to = if *is_padded { "" } else { "up to " };
                format!("{name}{length} in {range} with {up_to}{decimals} decimals{words}")
            }
            ValueKind::Integer if grid.is_none() && length.is_empty() && words.is_empty() => {
                return Item { text: name, range: Some(range) };
            }
            ValueKind::Integer => format!("{name}{length} in {range}{words}"),
        };
        text.into()
    }

    /// With its brackets. Empty unless the field is an array.
    fn length(&self, id: usize) -> String {
        let field = &self.fields[id];
        let names_place =
            [&field.low, &field.high].into_iter().flatten().any(|bound| !bound.names().is_empty());
        let needs_index =
            field.first_index != 1 && (names_place || matches!(field.form, ValueKind::Parents { .. }));
        match &field.length {
            Some(Count::Of(count)) if needs_index => {
                let last = count.clone().plus(field.first_index - 1);
                format!("[i in {}..{}]", field.first_index, self.formula(&last, id))
            }
            Some(length) => format!("[{}]", self.count(length, field.most.as_ref())),
            None => String::new(),
        }
    }
}

/// `n in 1..9, m in 1..9` reads better as `n, m in 1..9`.
fn joined(items: Vec<Item>) -> Vec<String> {
    let text = |(place, item): (usize, &Item)| match &item.range {
        Some(range) if items.get(place + 1).is_none_or(|next| next.range != item.range) => {
            format!("{} in {range}", item.text)
        }
        _ => item.text.clone(),
    };
    items.iter().enumerate().map(text).collect()
}

impl Sign {
    fn text(self) -> &'static str {
        match self {
            Sign::Below => "<",
            Sign::AtMost => "<=",
            Sign::AtLeast => ">=",
            Sign::Equal => "==",
            Sign::Unequal => "!=",
        }
    }
}

impl Property {
    fn text(self) -> &'static str {
        match self {
            Property::Distinct => "distinct",
            Property::Sorted => "sorted",
            Property::Descending => "descending",
            Property::Odd => "odd",
            Property::Even => "even",
            Property::Prime => "prime",
            Property::Symmetric => "symmetric",
            Property::ZeroDiagonal => "with diagonal 0",
            Property::DistinctLetters => "with distinct letters",
            Property::TwoDigits => "with 2 digits",
        }
    }
}
