//! An input with its structure known, written out again after an edit. Lists follow their counts,
//! and numbers their bounds; whatever else an edit breaks is caught when the result is read back.

use std::io::Write;

use super::{Format, Graph, Item, ItemKind, Node, Range, Step, StepKind};
use crate::description::{Cut, Structure};

pub struct Sample<'a> {
    pub(super) format: &'a Format,
    pub(super) tree: Tree,
    pub(super) cells: Vec<Cell>,
    /// What can be cut: its length, and the cell that counts it if one does.
    pub(super) lists: Vec<(usize, Option<usize>)>,
}

/// A number, or a letter's place in its alphabet.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub value: i64,
    pub high: i64,
    pub is_count: bool,
}

/// Mirrors the description: a list for each block, line, array and word.
pub(super) enum Tree {
    Cell(usize),
    /// With its index in `lists`, if no number counts it.
    List(Vec<Tree>, Option<usize>),
}

impl Tree {
    fn parts(&self) -> &[Tree] {
        if let Tree::List(parts, _) = self { parts } else { &[] }
    }

    fn cell(&self) -> usize {
        if let Tree::Cell(index) = self { *index } else { unreachable!("the tree mirrors the description") }
    }
}

impl Structure for Sample<'_> {
    fn values(&self) -> Vec<i64> {
        self.cells.iter().map(|cell| cell.value).collect()
    }

    fn is_count(&self, index: usize) -> bool {
        self.cells[index].is_count
    }

    fn lists(&self) -> Vec<usize> {
        self.lists.iter().map(|list| list.0).collect()
    }

    fn with_values(&self, values: Vec<i64>) -> Option<Vec<u8>> {
        self.write(values, None, false)
    }

    fn cut(&self, cut: Cut) -> Vec<Vec<u8>> {
        let mut values = self.values();
        if let Some(count) = self.lists[cut.list].1 {
            values[count] -= cut.size as i64;
        }
        [true, false]
            .into_iter()
            .filter_map(|renumbers| self.write(values.clone(), Some(cut), renumbers))
            .collect()
    }
}

impl Sample<'_> {
    fn write(&self, cells: Vec<i64>, cut: Option<Cut>, renumbers: bool) -> Option<Vec<u8>> {
        let (values, sources) = (vec![0; self.format.variables], vec![0; self.format.variables]);
        let mut writer = Writer { sample: self, cells, cut, renumbers, values, sources, text: Vec::new() };
        // A graph that lost edges with its vertices corrects their count, for the second pass.
        (0..2).find_map(|_| {
            writer.text.clear();
            writer.steps(&self.format.steps, &self.tree)
        })?;
        Some(writer.text)
    }
}

struct Writer<'a> {
    sample: &'a Sample<'a>,
    cells: Vec<i64>,
    cut: Option<Cut>,
    /// Whether numbers that point into a cut list move with what they point at.
    renumbers: bool,
    values: Vec<i64>,
    /// The cell that each variable was last taken from.
    sources: Vec<usize>,
    text: Vec<u8>,
}

impl Writer<'_> {
    /// The indices to drop from `length` things so that `wanted` remain.
    fn dropped(&self, length: usize, wanted: i64) -> Option<std::ops::Range<usize>> {
        let size = length.checked_sub(wanted.max(0) as usize)?;
        // With `a[8 * t]`, the third t is the third block of eight.
        let start =
            self.cut.map_or(length, |cut| cut.at.saturating_mul((size / cut.size).max(1))).min(length - size);
        Some(start..start + size)
    }

    fn kept<'t>(&self, list: &'t Tree, length: &Range) -> Option<Vec<&'t Tree>> {
        let own_cut = self.cut.filter(|cut| matches!(list, Tree::List(_, Some(id)) if *id == cut.list));
        let wanted = list.parts().len() - own_cut.map_or(0, |cut| cut.size);
        let (least, most) = length.bounds(&self.values).ok()?;
        let dropped = self.dropped(list.parts().len(), (wanted as i64).max(least).min(most))?;
        Some(list.parts()[..dropped.start].iter().chain(&list.parts()[dropped.end..]).collect())
    }

    fn steps(&mut self, steps: &[Step], tree: &Tree) -> Option<()> {
        steps.iter().zip(tree.parts()).try_for_each(|(step, part)| match &step.kind {
            StepKind::Line(items) => self.line(items, part.parts()),
            StepKind::Repeat { times, body, .. } => {
                self.kept(part, times)?.into_iter().try_for_each(|block| self.steps(body, block))
            }
            StepKind::Graph { graph, extras } => self.graph(graph, extras, part.parts()),
        })
    }

    fn line(&mut self, items: &[Item], parts: &[Tree]) -> Option<()> {
        items.iter().zip(parts).try_for_each(|(item, part)| self.item(item, part))?;
        self.text.pop_if(|last| *last == b' ');
        self.text.push(b'\n');
        Some(())
    }

    fn graph(&mut self, graph: &Graph, extras: &[Item], lines: &[Tree]) -> Option<()> {
        let (first, vertices) = (graph.first_vertex, graph.vertices.value(&self.values).ok()?);
        let end = |line: &Tree, side: usize| self.cells[line.parts()[side].cell()].saturating_sub(first);
        let old: Vec<_> = lines.iter().map(|line| (end(line, 0), end(line, 1))).collect();
        let old_vertices =
            lines.first().map_or(vertices, |line| self.sample.cells[line.parts()[0].cell()].high + 1 - first);
        let gone = self.dropped(old_vertices.max(0) as usize, vertices)?;
        let mut edges = graph.without(&old, gone.start as i64..gone.end as i64);

        let wanted = graph.edges.value(&self.values).ok()?;
        if let Node::Variable(count) = graph.edges.node
            && (edges.len() as i64) < wanted
        {
            self.cells[self.sources[count]] = edges.len() as i64;
            return None;
        }
        edges.drain(self.dropped(edges.len(), wanted)?);
        edges.into_iter().try_for_each(|(index, (from, to))| {
            write!(self.text, "{} {} ", from + first, to + first).ok()?;
            self.line(extras, &lines[index].parts()[2..])
        })
    }

    fn item(&mut self, item: &Item, tree: &Tree) -> Option<()> {
        let numbers = match &item.kind {
            ItemKind::Number { variable, range } => {
                (self.values[*variable], self.sources[*variable]) = (self.fitted(tree, range)?, tree.cell());
                vec![self.values[*variable]]
            }
            ItemKind::Array { length, range, distinct, sorted } => {
                let parts = self.kept(tree, length)?;
                let mut numbers: Vec<_> =
                    parts.iter().map(|part| self.fitted(part, range)).collect::<Option<_>>()?;
                // Ranks keep a permutation one, and keep its order.
                if *distinct && !self.renumbers && parts.len() < tree.parts().len() {
                    let (mut order, low): (Vec<_>, _) =
                        ((0..parts.len()).collect(), range.low.value(&self.values).ok()?);
                    order.sort_by_key(|&index| self.cells[parts[index].cell()]);
                    order
                        .into_iter()
                        .enumerate()
                        .for_each(|(rank, index)| numbers[index] = low + rank as i64);
                }
                if *sorted {
                    numbers.sort_unstable();
                }
                numbers
            }
            ItemKind::Word { length, alphabet } => {
                for part in self.kept(tree, length)? {
                    let index = self.cells[part.cell()].clamp(0, alphabet.len() as i64 - 1);
                    write!(self.text, "{}", alphabet[index as usize]).ok()?;
                }
                self.text.push(b' ');
                Vec::new()
            }
        };
        numbers.into_iter().try_for_each(|number| write!(self.text, "{number} ").ok())
    }

    fn fitted(&self, tree: &Tree, range: &Range) -> Option<i64> {
        let (old, mut value) = (self.sample.cells[tree.cell()], self.cells[tree.cell()]);
        let (low, high) = range.bounds(&self.values).ok()?;
        if let Some(cut) = self.cut.filter(|_| self.renumbers && high < old.high && !old.is_count) {
            // Measured from the top, so that it holds whether positions count from 0 or from 1.
            let position =
                (self.sample.lists[cut.list].0 as i64 - 1).saturating_sub(old.high.saturating_sub(value));
            value -= position.saturating_sub(cut.at as i64).clamp(0, cut.size as i64);
        }
        Some(value.max(low).min(high))
    }
}
