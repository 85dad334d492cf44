//! The same input, written in another order.

use fastrand::Rng;

use super::document::{DocumentPart, Writer};
use super::graph::Listing;
use super::read::Keep;
use super::syntax::{BlockId, Description, Role};

#[derive(Clone, Copy, PartialEq)]
pub enum Reordering {
    SwapEnds,
    ShuffleEdges,
    /// The first and the last vertex are often special, and keep their numbers.
    Relabel,
    ShuffleList,
}

impl Reordering {
    pub fn words(self) -> &'static str {
        match self {
            Reordering::SwapEnds => "with the ends of some edges swapped",
            Reordering::ShuffleEdges => "with the edges in another order",
            Reordering::Relabel => "with the vertices numbered in another way",
            Reordering::ShuffleList => "with the list in another order",
        }
    }
}

impl Description {
    /// The one repeat that can be reordered in this way.
    fn block_for(&self, how: Reordering) -> Option<BlockId> {
        let cases = self.case_block().filter(|_| self.surely_has_cases()).map(|(_, block)| block);
        let lists: Vec<_> = (0..self.blocks.len()).filter(|&id| Some(id) != cases).collect();
        let edges =
            |id: &BlockId| self.blocks[*id].graph.as_ref().filter(|graph| graph.listing == Listing::Edges);
        let graph = lists.iter().copied().find(|id| edges(id).is_some());
        // Another list may name an edge or a vertex by its number.
        let only = if let [id] = lists[..] { Some(id) } else { None };
        let outside = |id: BlockId| (0..self.blocks[id].count).chain(self.blocks[id].end..self.vars.len());
        match how {
            Reordering::SwapEnds => {
                graph.filter(|id| edges(id).is_some_and(|graph| !graph.rules.is_directed))
            }
            Reordering::ShuffleEdges => only.and(graph),
            Reordering::Relabel => {
                only.and(graph).filter(|&id| outside(id).all(|var| self.vars[var].role != Role::Value))
            }
            Reordering::ShuffleList => only.filter(|&id| {
                self.blocks[id].graph.is_none() && self.inside(id).all(|var| self.vars[var].form.is_number())
            }),
        }
    }

    pub fn can_reorder(&self, how: Reordering) -> bool {
        self.block_for(how).is_some()
    }

    pub fn has_tree(&self) -> bool {
        let mut graphs = self.blocks.iter().flat_map(|block| &block.graph);
        graphs.any(|graph| graph.rules.is_forest() && graph.rules.is_connected)
    }

    /// `None` unless the result is another valid input.
    pub fn reordered(&self, text: &[u8], how: Reordering, rng: &mut Rng) -> Option<Vec<u8>> {
        let block = self.block_for(how)?;
        let mut document = self.read(text, Keep::All).ok()?.document;
        for open in 0..document.0.len() {
            if !matches!(document.0[open], DocumentPart::Open(id) if id == block) {
                continue;
            }
            let (mut starts, close) = document.rows(open);
            starts.push(close);
            let mut rows: Vec<_> =
                starts.windows(2).map(|ends| document.0[ends[0]..ends[1]].to_vec()).collect();
            match how {
                Reordering::ShuffleEdges | Reordering::ShuffleList => rng.shuffle(&mut rows),
                Reordering::SwapEnds => rows.iter_mut().filter(|_| rng.bool()).for_each(|row| row.swap(1, 2)),
                Reordering::Relabel => relabel(&mut rows, rng),
            }
            document.0.splice(starts[0]..close, rows.concat());
        }
        let mut writer = Writer::new(self);
        writer.write(&document.0);
        Some(writer.text).filter(|other| other != text && self.validate(other).is_ok())
    }
}

/// A row of edges starts with its mark and its two ends.
fn relabel(rows: &mut [Vec<DocumentPart>], rng: &mut Rng) {
    let parts = rows.iter_mut().flat_map(|row| &mut row[1..3]);
    let ends: Vec<_> = parts
        .filter_map(|part| if let DocumentPart::Value { value, .. } = part { Some(value) } else { None })
        .collect();
    let mut old: Vec<i128> = ends.iter().map(|end| **end).filter(|&vertex| vertex > 1).collect();
    old.sort();
    old.dedup();
    old.pop();
    let mut new = old.clone();
    rng.shuffle(&mut new);
    for end in ends {
        *end = old.binary_search(end).map_or(*end, |at| new[at]);
    }
}
