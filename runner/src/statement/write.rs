//! Writes a plan in the language of descriptions.

use super::plan::{Count, Field, Form, Graph, Part, Plan, Repeat};
use super::text::Expr;

impl Plan {
    pub fn text(&self) -> String {
        let mut lines = Vec::from_iter(self.is_free.then(|| "any layout".to_owned()));
        let mut items: Vec<String> = Vec::new();
        let mut fields = Vec::new();
        let mut depth = 0;
        // A graph and a grid are each one line, with no `repeat` and no `end`.
        let mut folded: Option<usize> = None;
        let mut ending = "";
        for part in &self.parts {
            let margin = "  ".repeat(depth);
            match part {
                Part::Open(id) if self.repeats[*id].graph.is_some() || self.is_grid(*id) => {
                    folded = Some(*id);
                    items.extend(
                        self.repeats[*id].graph.as_ref().map(|graph| self.graph(graph, &self.repeats[*id])),
                    );
                }
                Part::Open(id) => {
                    lines.push(format!("{margin}{}", self.repeat(&self.repeats[*id])));
                    depth += 1;
                }
                Part::Close if folded.take().is_some() => {}
                Part::Close => {
                    depth -= 1;
                    lines.push(format!("{}end", "  ".repeat(depth)));
                }
                Part::Field(id) => {
                    let repeat = folded.map(|repeat| &self.repeats[repeat]);
                    if repeat.is_none_or(|repeat| repeat.graph.is_none()) || fields.len() >= 2 {
                        items.push(self.field(*id, repeat.filter(|repeat| repeat.graph.is_none())));
                    }
                    fields.push(*id);
                }
                Part::Kind { literal, is_first, is_needed } => {
                    let is_number = literal.parse::<u8>().is_ok_and(|number| number.to_string() == *literal);
                    let literal = if is_number { literal.clone() } else { format!("\"{literal}\"") };
                    items.push(format!("{} {literal}", if *is_first { "either" } else { "or" }));
                    ending = if *is_needed { " at least once" } else { "" };
                }
                Part::EmptyLine => lines.push(format!("{margin}\"\"")),
                Part::EndLine => {
                    let is_own = |fields_named: &[usize]| {
                        fields_named.iter().max().is_some_and(|last| fields.contains(last))
                    };
                    let rules = self.rules.iter().filter(|rule| !rule.is_total && is_own(&rule.fields));
                    let (below, beside): (Vec<_>, Vec<_>) =
                        rules.map(|rule| rule.text.clone()).partition(|rule| stands_alone(rule));
                    items = with_shared_bounds(items);
                    items.extend(beside);
                    lines.push(format!("{margin}{}{}", items.join(", "), std::mem::take(&mut ending)));
                    lines.extend(below.iter().map(|rule| format!("{margin}{rule}")));
                    items.clear();
                    fields.clear();
                }
            }
        }
        lines.extend(self.rules.iter().filter(|rule| rule.is_total).map(|rule| rule.text.clone()));
        if lines.is_empty() {
            lines.push("\"\"".into());
        }
        lines.join("\n") + "\n"
    }

    /// As it is written at this field. A value of an earlier array is taken by its place.
    pub fn formula(&self, expr: &Expr, at: usize) -> String {
        expr.text(&|id| {
            let field = &self.fields[id];
            if field.length.is_some() && id != at { format!("{}[i]", field.name) } else { field.name.clone() }
        })
    }

    pub fn is_grid(&self, repeat: usize) -> bool {
        let mut inside = self.fields.iter().filter(|field| field.repeats.contains(&repeat));
        let is_row = |field: &Field| match &field.form {
            _ if field.repeats.last() != Some(&repeat) || field.is_of_a_kind || field.first_index != 1 => {
                false
            }
            Form::Text(_) => {
                field.length.is_none()
                    && field.high.is_some()
                    && field.low == field.high
                    && !field.has_spaces
                    && field.words.is_empty()
            }
            Form::Whole(_) => false,
            _ => field.length.as_ref().is_some_and(|length| length.expr().is_some()),
        };
        let own = &self.repeats[repeat];
        own.count.expr().is_some()
            && own.words.is_empty()
            && !self.repeats_cases(repeat)
            && inside.next().is_some_and(is_row)
            && inside.next().is_none()
    }

    fn count(&self, count: &Count, most: Option<&Expr>) -> String {
        match count {
            Count::Of(expr) => self.formula(expr, usize::MAX),
            _ => format!("1..{}", most.map_or("?".into(), |most| self.formula(most, usize::MAX))),
        }
    }

    fn repeat(&self, repeat: &Repeat) -> String {
        let mut words = vec!["repeat".into(), self.count(&repeat.count, repeat.most.as_ref())];
        words.extend(repeat.words.iter().map(|&word| word.into()));
        if let Count::Until(last) = &repeat.count {
            let is_numbers = last.split(' ').all(|word| word.parse::<i64>().is_ok());
            words.push(if is_numbers { format!("until {last}") } else { format!("until \"{last}\"") });
        }
        words.join(" ")
    }

    fn graph(&self, graph: &Graph, repeat: &Repeat) -> String {
        let vertices = self.formula(&graph.vertices, usize::MAX);
        let from = if graph.is_from_zero { " from 0" } else { "" };
        if graph.is_tree {
            return format!("tree on {vertices} vertices{from}");
        }
        let words: String = graph.words.iter().map(|word| format!("{word} ")).collect();
        format!("{words}graph on {vertices} vertices with {} edges{from}", self.count(&repeat.count, None))
    }

    /// `grid` is the repeat that it is a row of.
    fn field(&self, id: usize, grid: Option<&Repeat>) -> String {
        let field = &self.fields[id];
        let name = match grid {
            Some(grid) => format!("{}[{}]", field.name, self.count(&grid.count, None)),
            None => field.name.clone(),
        };
        let bound = |bound: &Option<Expr>| bound.as_ref().map(|bound| self.formula(bound, id));
        let high = bound(&field.high).unwrap_or("?".into());
        let words: String = field.words.iter().map(|word| format!(" {word}")).collect();
        let names_place =
            [&field.low, &field.high].into_iter().flatten().any(|bound| !bound.names().is_empty());
        let has_parents = matches!(&field.form, Form::Whole(form) if form.starts_with("parents"));
        let length = field.length.as_ref().map(|length| match length {
            Count::Of(count) if field.first_index != 1 && (names_place || has_parents) => {
                format!(
                    "[i in {}..{}]",
                    field.first_index,
                    self.formula(&count.clone().plus(field.first_index - 1), id)
                )
            }
            _ => format!("[{}]", self.count(length, field.most.as_ref())),
        });
        let one = match &field.form {
            Form::Text(alphabet) => {
                let low = bound(&field.low).unwrap_or("1".into());
                let letters = if low == high { high } else { format!("{low}..{high}") };
                format!("{name}[{letters}] of \"{alphabet}\"{words}")
            }
            Form::Whole(form) if form.starts_with("like") || form.starts_with("in") => {
                format!("{name} {form}{words}")
            }
            Form::Whole(form) => return format!("{name}{} {form}", length.unwrap_or_default()),
            _ => {
                let low = bound(&field.low).unwrap_or("?".into());
                return format!("{name}{} in {low}..{high}{words}", length.unwrap_or_default());
            }
        };
        length.map_or(one.clone(), |length| format!("({one}){length}"))
    }
}

/// `n in 1..9, m in 1..9` reads better as `n, m in 1..9`.
fn with_shared_bounds(items: Vec<String>) -> Vec<String> {
    let range = |item: &str| {
        let (name, range) = item.split_once(" in ")?;
        (name.chars().all(char::is_alphanumeric) && range.contains("..") && !range.contains(' '))
            .then(|| range.to_owned())
    };
    let shortened = |(place, item): (usize, &String)| match items.get(place + 1) {
        Some(next) if range(item).is_some() && range(item) == range(next) => {
            item.split(' ').next().unwrap_or_default().into()
        }
        _ => item.clone(),
    };
    items.iter().enumerate().map(shortened).collect()
}

fn stands_alone(rule: &str) -> bool {
    ["where ", "at least ", "exactly ", "at most ", "distinct "].iter().any(|start| rule.starts_with(start))
}
