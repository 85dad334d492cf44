//! An input that is a list of test cases, and smaller inputs made of some of them.

use std::ops::Range;

use super::document::DocumentPart;
use super::expr::Node;
use super::read::Keep;
use super::syntax::{BlockId, Description, Ending, Role, Step, VarId};

pub struct ManyCases<'a> {
    text: &'a [u8],
    /// Where the number of cases is written, if it is.
    count: Option<Range<usize>>,
    /// Where each case starts, and where the last one ends.
    edges: Vec<usize>,
    /// The description says as much, by the name of the count or by sizes of each case's own. If
    /// not, the rows may as well be the points or the queries of one case.
    pub is_certain: bool,
}

/// A repeat with such a count needs no word `cases`.
pub(super) fn is_name_of_cases(name: &str) -> bool {
    let name = name.to_lowercase();
    ["t", "tc", "tt", "nt"].contains(&&*name) || name.contains("test") || name.contains("case")
}

impl Description {
    /// The repeat that is the whole input, but for its count.
    pub(super) fn case_block(&self) -> Option<(Option<VarId>, BlockId)> {
        let (count, block) = match self.steps[..] {
            [Step::Value(count), Step::EndLine, Step::Repeat(block)] => (Some(count), block),
            [Step::Repeat(block)] | [Step::Repeat(block), Step::EndLine] => (None, block),
            _ => return None,
        };
        let own = &self.blocks[block];
        let is_counted = match count {
            Some(count) => self.written_count(own.count) == Some(count),
            None => matches!(own.ending, Ending::Input | Ending::Terminator(_)),
        };
        let names_count =
            |id: VarId| id != own.index && self.vars[id].inputs().iter().any(|&input| input <= own.index);
        let is_tied =
            self.inside(block).any(names_count) || self.columns(block).any(|id| self.vars[id].distinct);
        let is_lines = matches!(own.body.last(), Some(Step::EndLine | Step::Repeat(_) | Step::Either(..)));
        let has_key = self.keys.iter().any(|key| key.block == block);
        (is_counted && is_lines && !is_tied && !has_key && own.graph.is_none()).then_some((count, block))
    }

    /// The m of a number of rows that is just `max(m, 0)`.
    pub(super) fn written_count(&self, rows: VarId) -> Option<VarId> {
        let Node::Operation(_, sides) = &self.vars[rows].range.low.node else { return None };
        if let Node::Var(count) = sides.0 { Some(count) } else { None }
    }

    /// By the word `cases`, by the name of the count, or by sizes of each case's own.
    pub fn surely_has_cases(&self) -> bool {
        let Some((count, block)) = self.case_block() else { return false };
        let is_named = self.blocks[block].is_of_cases
            || count.is_some_and(|count| is_name_of_cases(&self.vars[count].name));
        let lines = self.blocks[block].body.iter().filter(|step| matches!(step, Step::EndLine)).count();
        let has_own_size = self.inside(block).any(|id| self.vars[id].role == Role::Count);
        is_named
            || (has_own_size
                && (lines > 1 || matches!(self.blocks[block].body.last(), Some(Step::Repeat(_)))))
    }

    /// `None` unless the text is valid, and is such a list.
    pub fn cases<'a>(&self, text: &'a [u8]) -> Option<ManyCases<'a>> {
        self.case_block()?;
        let mut cases =
            ManyCases { text, count: None, edges: Vec::new(), is_certain: self.surely_has_cases() };
        for part in self.read(text, Keep::Outline).ok()?.document.0 {
            match part {
                DocumentPart::Value { var, value, at } => {
                    cases.count = Some(at..at + self.vars[var].form.spelt(value).len())
                }
                DocumentPart::Row { at } | DocumentPart::Close { at, .. } => cases.edges.push(at),
                _ => {}
            }
        }
        Some(cases)
    }
}

impl ManyCases<'_> {
    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    /// The bytes of one case, counted from 0.
    pub fn place_of(&self, case: usize) -> Range<usize> {
        self.edges[case]..self.edges[case + 1]
    }

    /// The input with only these cases.
    pub fn only(&self, cases: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let cases: Vec<_> = cases.into_iter().collect();
        let mut text = self.text[..self.edges[0]].to_vec();
        if let Some(count) = self.count.clone() {
            text.splice(count, cases.len().to_string().bytes());
        }
        for case in cases {
            text.extend_from_slice(self.text[self.place_of(case)].trim_ascii_end());
            text.push(b'\n');
        }
        text.extend_from_slice(self.text[self.edges[self.count()]..].trim_ascii_start());
        text
    }
}
