//! A document that is written out again after an edit. Lists follow their counts, and numbers their
//! bounds; whatever else an edit breaks is caught when the result is read back.

use super::document::{Document, DocumentPart, Writer};
use super::expr::{Node, Op};
use super::graph::{Graph, Listing};
use super::read::Keep;
use super::state::State;
use super::structure::{Cut, Structure};
use super::syntax::{BlockId, Description, Ending, Order, Role, Step, VarId};

pub struct EditableInput<'a> {
    description: &'a Description,
    document: Document,
    cells: Vec<Cell>,
    /// For each part of the document, how many values come before it.
    cell_at: Vec<usize>,
    lists: Vec<CutTarget>,
}

/// One value of the document.
struct Cell {
    var: VarId,
    value: i128,
    high: i128,
}

/// Something that can be cut.
struct CutTarget {
    length: usize,
    handle: Handle,
}

#[derive(PartialEq)]
enum Handle {
    /// The cell that counts it.
    Count(usize),
    /// No number does, so it is cut where it opens in the document.
    Part(usize),
}

impl Description {
    pub fn sample(&self, text: &[u8]) -> Result<EditableInput<'_>, String> {
        let reading = self.read(text, Keep::All)?;
        let document = reading.document;
        let mut cells = Vec::new();
        let mut cell_at = Vec::new();
        let mut lists = Vec::new();
        for (index, part) in document.0.iter().enumerate() {
            cell_at.push(cells.len());
            match *part {
                DocumentPart::Value { var, value, .. } => {
                    if self.vars[var].role == Role::Count {
                        let length = value.clamp(0, i64::MAX.into()) as usize;
                        lists.push(CutTarget { length, handle: Handle::Count(cells.len()) });
                    }
                    cells.push(Cell { var, value, high: reading.highs[cells.len()] });
                }
                DocumentPart::Open(block) if self.blocks[block].ending != Ending::Counted => {
                    lists.push(CutTarget {
                        length: document.rows(index).0.len(),
                        handle: Handle::Part(index),
                    });
                }
                _ => {}
            }
        }
        Ok(EditableInput { description: self, document, cells, cell_at, lists })
    }
}

impl Structure for EditableInput<'_> {
    fn values(&self) -> Vec<i128> {
        self.cells.iter().map(|cell| cell.value).collect()
    }

    fn is_count(&self, index: usize) -> bool {
        let var = &self.description.vars[self.cells[index].var];
        var.role == Role::Count || var.is_literal()
    }

    fn lists(&self) -> Vec<usize> {
        self.lists.iter().map(|list| list.length).collect()
    }

    fn with_values(&self, values: Vec<i128>) -> Option<Vec<u8>> {
        self.write(values, None, false)
    }

    fn cut(&self, cut: Cut) -> Vec<Vec<u8>> {
        let mut values = self.values();
        if let Handle::Count(cell) = self.lists[cut.list].handle {
            values[cell] -= cut.size as i128;
        }
        let write = |renumbers| self.write(values.clone(), Some(cut), renumbers);
        [true, false].into_iter().filter_map(write).collect()
    }
}

impl EditableInput<'_> {
    fn editor(&self, cells: Vec<i128>, cut: Option<Cut>, renumbers: bool) -> Editor<'_> {
        let state = State::new(self.description);
        let sources = vec![0; self.description.vars.len()];
        Editor {
            sample: self,
            state,
            cells,
            cut,
            renumbers,
            sources,
            at: 0,
            edited: Vec::new(),
            recount: None,
        }
    }

    fn write(&self, mut cells: Vec<i128>, cut: Option<Cut>, renumbers: bool) -> Option<Vec<u8>> {
        let steps = &self.description.steps;
        let mut editor = self.editor(cells.clone(), cut, renumbers);
        if editor.steps(steps).is_none() {
            // A graph lost edges with its vertices, so their count is corrected for a second pass.
            let (cell, edges) = editor.recount?;
            cells[cell] = edges;
            editor = self.editor(cells, cut, renumbers);
            editor.steps(steps)?;
        }
        let mut writer = Writer::new(self.description);
        writer.write(&editor.edited);
        Some(writer.text)
    }
}

/// Walks the description and the old document side by side.
struct Editor<'a> {
    sample: &'a EditableInput<'a>,
    state: State<'a>,
    cells: Vec<i128>,
    cut: Option<Cut>,
    /// Whether numbers that point into a cut list move with what they point at.
    renumbers: bool,
    /// The cell that each variable was last taken from.
    sources: Vec<usize>,
    /// The next part of the old document.
    at: usize,
    edited: Vec<DocumentPart>,
    /// A cell, and the number of edges that it should hold.
    recount: Option<(usize, i128)>,
}

impl Editor<'_> {
    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        for step in steps {
            match step {
                Step::Value(id) => self.value(*id)?,
                Step::Repeat(block) => self.repeat(*block)?,
                Step::EndLine => _ = self.copy(),
                Step::Word(word) => {
                    self.copy();
                    self.steps(&word.pieces)?;
                    self.copy();
                }
                Step::Either(_, kinds) => {
                    let DocumentPart::Kind(kind) = self.copy() else {
                        unreachable!("the document mirrors the description")
                    };
                    self.steps(&kinds[kind])?;
                }
            }
        }
        Some(())
    }

    fn copy(&mut self) -> DocumentPart {
        let part = self.sample.document.0[self.at];
        self.edited.push(part);
        self.at += 1;
        part
    }

    fn value(&mut self, id: VarId) -> Option<()> {
        let var = &self.sample.description.vars[id];
        let cell = self.sample.cell_at[self.at];
        let old = &self.sample.cells[cell];
        let bounds = self.state.bounds(&var.range, var.widest()).ok()?;
        let mut value = self.cells[cell];
        if let Some(cut) =
            self.cut.filter(|_| self.renumbers && bounds.high < old.high && var.role == Role::Value)
        {
            // Measured from the top, so that it holds whether positions count from 0 or from 1.
            let position = self.sample.lists[cut.list].length as i128 - 1 - (old.high - value);
            value -= (position - cut.at as i128).clamp(0, cut.size as i128);
        }
        let value = self.state.forced(id).unwrap_or_else(|| bounds.nearest(self.balanced(id, value)));
        self.state.record(id, value);
        self.sources[id] = cell;
        self.edited.push(DocumentPart::Value { var: id, value, at: 0 });
        self.at += 1;
        Some(())
    }

    /// The value that keeps an equation or an exact sum true, now that others have changed.
    fn balanced(&mut self, id: VarId, mut value: i128) -> i128 {
        let description = self.sample.description;
        for &at in &description.vars[id].conditions {
            let Node::Operation(Op::Equal, sides) = &description.conditions[at].expr.node else { continue };
            let mut gap_at = |value: i128| {
                self.state.values[id] = value;
                self.state.value(&sides.0)?.checked_sub(self.state.value(&sides.1)?)
            };
            let gap = gap_at(value).unwrap_or(0);
            let others = [value.saturating_sub(gap), value.saturating_add(gap)];
            value = others.into_iter().find(|&other| gap_at(other) == Some(0)).unwrap_or(value);
        }
        for &at in &description.vars[id].totals {
            let total = &description.totals[at];
            let target = self.state.target(at);
            if total.term == Node::Var(id) && target.width() == 0 {
                let is_last = |&block: &BlockId| {
                    self.state.row(block) + 1 == self.state.values[description.blocks[block].count]
                };
                let left = target.high.saturating_sub(self.state.sums[at]);
                value = if total.path.iter().all(is_last) { left } else { value.min(left.max(0)) };
            }
        }
        value
    }

    /// The indices to drop from `length` things so that `wanted` remain.
    fn dropped(&self, length: usize, wanted: i128) -> Option<std::ops::Range<usize>> {
        let size = length.checked_sub(wanted.max(0).try_into().ok()?)?;
        // With `a[8 * t]`, the third t is the third block of eight.
        let start =
            self.cut.map_or(length, |cut| cut.at.saturating_mul((size / cut.size).max(1))).min(length - size);
        Some(start..start + size)
    }

    fn repeat(&mut self, id: BlockId) -> Option<()> {
        let description = self.sample.description;
        let block = &description.blocks[id];
        let (mut rows, close) = self.sample.document.rows(self.at);
        let before = rows.len();
        let own_cut = self.cut.filter(|cut| self.sample.lists[cut.list].handle == Handle::Part(self.at));
        let bounds = self.state.bounds(&description.vars[block.count].range, i64::MAX.into()).ok()?;
        let wanted = bounds.nearest((before - own_cut.map_or(0, |cut| cut.size)) as i128);
        match &block.graph {
            Some(graph) => rows = self.graph(graph, block.count, &rows, wanted)?,
            None => _ = rows.drain(self.dropped(before, wanted)?),
        }
        self.arrange_columns(id, &rows, rows.len() < before);

        self.state.record(block.count, rows.len() as i128);
        self.state.enter(id);
        self.copy();
        for (row, &start) in rows.iter().enumerate() {
            self.at = start;
            self.copy();
            self.state.begin_row(id, row as i128);
            self.steps(&block.body)?;
        }
        self.at = close;
        self.copy();
        Some(())
    }

    /// Keeps a sorted column sorted. In a distinct one that lost rows, ranks keep a permutation one.
    fn arrange_columns(&mut self, id: BlockId, rows: &[usize], lost_rows: bool) {
        let description = self.sample.description;
        for (column, step) in description.blocks[id].body.iter().enumerate() {
            let Step::Value(var) = step else { break };
            let var = &description.vars[*var];
            let cells: Vec<_> = rows.iter().map(|&row| self.sample.cell_at[row] + column).collect();
            let mut values: Vec<_> = cells.iter().map(|&cell| self.cells[cell]).collect();
            let mut sorted = values.clone();
            sorted.sort_unstable();
            match var.order {
                Order::Any => {}
                Order::Ascending => values.clone_from(&sorted),
                Order::Descending => values = sorted.iter().rev().copied().collect(),
            }
            let needs_ranks = var.distinct && lost_rows && !self.renumbers;
            if needs_ranks && let Some(low) = self.state.value(&var.range.low.node) {
                for value in &mut values {
                    *value = low + sorted.partition_point(|other| other < value) as i128;
                }
            }
            for (cell, value) in cells.into_iter().zip(values) {
                self.cells[cell] = value;
            }
        }
    }

    /// The rows that remain, with their vertices renumbered.
    fn graph(&mut self, graph: &Graph, count: VarId, rows: &[usize], wanted: i128) -> Option<Vec<usize>> {
        let width = if graph.listing == Listing::Edges { 2 } else { 1 };
        let cells_of = |rows: &[usize]| -> Vec<usize> {
            let firsts = rows.iter().map(|&row| self.sample.cell_at[row]);
            firsts.flat_map(|first| first..first + width).collect()
        };
        let old_cells = cells_of(rows);
        let ends: Vec<_> =
            old_cells.iter().map(|&cell| self.cells[cell].clamp(-1, i64::MAX.into()) as i64).collect();
        let vertices = self.state.value(&graph.vertices.node)?;
        let first = i128::from(graph.first_vertex);
        let old_vertices =
            old_cells.first().map_or(vertices, |&cell| self.sample.cells[cell].high + 1 - first);
        let gone = self.dropped(old_vertices.max(0).try_into().ok()?, vertices)?;
        let mut edges = graph.rules.without(&graph.edges(&ends), gone.start as i64..gone.end as i64);

        let kept: Vec<usize> = if graph.listing == Listing::Edges {
            if (edges.len() as i128) < wanted {
                if let Some(written) = self.sample.description.written_count(count) {
                    self.recount = Some((self.sources[written], edges.len() as i128));
                }
                return None;
            }
            edges.drain(self.dropped(edges.len(), wanted)?);
            edges.iter().map(|(index, _)| rows[*index]).collect()
        } else {
            rows.get(..wanted.try_into().ok()?)?.into()
        };
        let edges: Vec<_> = edges.into_iter().map(|(_, edge)| edge).collect();
        for (cell, end) in cells_of(&kept).into_iter().zip(graph.ends(vertices.try_into().ok()?, &edges)) {
            self.cells[cell] = end.into();
        }
        Some(kept)
    }
}
