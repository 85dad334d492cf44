//! The name of a generated input, such as "one case, n = 200,000, descending".

use super::maker::Maker;
use super::{Made, Number, Sort};
use crate::description::form::Form;
use crate::description::shape::Pattern;
use crate::description::syntax::{Ending, Role, VarId};
use crate::model::grouped;

const MOST_NUMBERS: usize = 6;

impl Maker<'_> {
    pub fn finish(self) -> Made {
        let description = self.description;
        let cases = description.case_block().filter(|_| description.surely_has_cases());
        let cases = cases.map(|(count, block)| count.unwrap_or(description.blocks[block].count));
        let numbers: Vec<_> = (0..description.vars.len()).filter_map(|id| self.number(id)).collect();

        let (mut name, mut manner) = match cases.and_then(|id| self.firsts[id]) {
            None => (Vec::new(), Vec::new()),
            Some(1) => (vec!["one case".into()], vec!["one case".into()]),
            Some(count) => (vec![grouped(count) + " cases"], vec!["many cases".to_owned()]),
        };
        for number in numbers.iter().filter(|number| Some(number.var) != cases).take(MOST_NUMBERS) {
            let value = description.vars[number.var].form.spoken(number.value);
            name.push(format!("{} = {value}", number.name));
        }
        for words in self.graph_words().into_iter().chain(self.value_words()) {
            name.push(words.clone());
            manner.push(words);
        }
        Made {
            name: if name.is_empty() { "the only input".into() } else { name.join(", ") },
            manner: manner.join(", "),
            numbers,
            length: self.length,
            bits: self.bits,
            falls_short: self.falls_short,
            text: self.writer.text,
        }
    }

    fn number(&self, id: VarId) -> Option<Number> {
        let var = &self.description.vars[id];
        let sort = self.generator.sorts[id];
        let value = self.firsts[id]
            .filter(|_| matches!(sort, Sort::Cases | Sort::Size | Sort::Limit | Sort::Single))?;
        let own_block = self.description.blocks.iter().find(|block| block.count == id);
        let name = match own_block.map(|block| &block.ending) {
            Some(Ending::Input | Ending::Terminator(_)) => "rows".into(),
            // The sign of a long number is no size.
            Some(_) if self.generator.widest[id].high <= 1 => return None,
            Some(_) => format!("len({})", var.name),
            None => var.name.clone(),
        };
        Some(Number { var: id, name, value, least: self.generator.widest[id].low, is_size: var.is_size() })
    }

    fn graph_words(&self) -> Option<String> {
        let graph = self.description.blocks.iter().find_map(|block| block.graph.as_ref())?;
        Some(self.graph_shape().words(graph.rules.is_forest()).into())
    }

    /// One word if all the columns agree, and else each word with its columns.
    fn value_words(&self) -> Option<String> {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        let mut ranges = None;
        for (id, var) in self.description.vars.iter().enumerate() {
            let pattern = self.pattern(id);
            let words = match self.generator.sorts[id] {
                _ if self.firsts[id].is_none() => None,
                Sort::RightEnd if pattern == Pattern::Short => ranges.replace("short ranges").and(None),
                Sort::RightEnd if pattern == Pattern::Greatest && self.pattern(id - 1) == Pattern::Least => {
                    ranges.replace("full ranges").and(None)
                }
                Sort::Column | Sort::RightEnd if var.distinct && !self.drawn[id].is_empty() => {
                    Some(distinct_words(pattern))
                }
                Sort::Column | Sort::RightEnd => pattern.words(matches!(var.form, Form::Letter(_))),
                Sort::Kind => kind_words(pattern),
                _ => None,
            };
            let Some(words) = words else { continue };
            let name = if var.role == Role::Kind { "lines" } else { &var.name };
            match groups.iter_mut().find(|(known, _)| *known == words) {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name),
                None => groups.push((words, vec![name])),
            }
        }
        let mut parts: Vec<String> = match groups[..] {
            [(words @ ("least" | "greatest" | "random"), _)] => vec![format!("{words} values")],
            [(words, _)] => vec![words.into()],
            _ => groups.iter().map(|(words, names)| format!("{} {words}", names.join(" and "))).collect(),
        };
        parts.extend(ranges.map(String::from));
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

/// Distinct values follow only some of the patterns.
fn distinct_words(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Ascending | Pattern::Counting(_) => "ascending",
        Pattern::Descending | Pattern::Greatest => "descending",
        Pattern::Mountain => "rising and falling",
        Pattern::Alternating => "alternating",
        Pattern::Periodic => "ascending with the least last",
        _ => "random",
    }
}

fn kind_words(pattern: Pattern) -> Option<&'static str> {
    Some(match pattern {
        Pattern::Random | Pattern::Mixed => return None,
        Pattern::Least => "of the first kind",
        Pattern::Greatest => "of the last kind",
        Pattern::Ascending => "kind by kind",
        Pattern::Descending => "kind by kind from the last",
        _ => "in a pattern of kinds",
    })
}
