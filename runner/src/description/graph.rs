//! The rules of a graph, and taking vertices out of one. Vertices count from 0 here.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Expr, Node, Op};

pub type Edge = (i64, i64);

/// What the rows of a repeat make together.
#[derive(Clone)]
pub struct Graph {
    pub vertices: Expr,
    /// The number that the input gives the first vertex.
    pub first_vertex: i64,
    pub rules: Rules,
    pub listing: Listing,
}

#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub is_directed: bool,
    /// A directed graph is connected if it is so without its arrows.
    pub is_connected: bool,
    pub is_acyclic: bool,
    pub forbids_loops: bool,
    pub forbids_twins: bool,
    /// Each edge is written with its smaller end first.
    pub is_ordered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// A row is the two ends of an edge.
    Edges,
    /// A row is the parent of a vertex, and the root has this mark.
    Parents { root: i64 },
    /// The same, from the second vertex on: the first is the root.
    ParentsOfTheRest,
}

/// Disjoint sets over any numbers, since a sparse graph may have 10^18 vertices.
#[derive(Default)]
struct Components(FxHashMap<i64, i64>);

impl Components {
    fn root(&mut self, mut vertex: i64) -> i64 {
        while let Some(&parent) = self.0.get(&vertex) {
            let above = self.0.get(&parent).copied().unwrap_or(parent);
            self.0.insert(vertex, above);
            vertex = above;
        }
        vertex
    }

    /// Hangs the set of `child` under that of `parent`, and tells whether they were apart.
    fn join(&mut self, child: i64, parent: i64) -> bool {
        let child = self.root(child);
        let parent = self.root(parent);
        child != parent && self.0.insert(child, parent).is_none()
    }
}

impl Rules {
    pub const TREE: Rules = Rules {
        is_directed: false,
        is_connected: true,
        is_acyclic: true,
        forbids_loops: true,
        forbids_twins: true,
        is_ordered: false,
    };

    /// The same for an edge and its twin.
    pub fn identity(self, (from, to): Edge) -> Edge {
        if self.is_directed { (from, to) } else { (from.min(to), from.max(to)) }
    }

    /// The edge with its ends in an order that is allowed.
    pub fn written(self, (from, to): Edge) -> Edge {
        if self.is_ordered { (from.min(to), from.max(to)) } else { (from, to) }
    }

    pub fn is_forest(self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    /// Tests that hold if some graph has these numbers of vertices and edges.
    pub fn room(self, vertices: &Node, edges: &Node) -> Vec<Node> {
        let one_less = || vertices.clone().op(Op::Subtract, 1).op(Op::Max, 0);
        let pairs = vertices.clone().op(Op::Multiply, one_less());
        let most = match self {
            _ if self.is_forest() => one_less(),
            Rules { forbids_twins: true, is_directed: true, is_acyclic: false, .. } => pairs,
            Rules { forbids_twins: true, .. } => pairs.op(Op::Divide, 2),
            Rules { forbids_loops: true, .. } => pairs.op(Op::Multiply, i128::from(i64::MAX)),
            _ => vertices.clone().op(Op::Max, 0).op(Op::Multiply, i128::from(i64::MAX)),
        };
        let mut tests = vec![edges.clone().op(Op::AtMost, most)];
        tests.extend(self.is_connected.then(|| one_less().op(Op::AtMost, edges.clone())));
        tests
    }

    /// The first edge at fault, if one is, and what is wrong.
    pub fn flaw(self, vertices: i64, edges: &[Edge]) -> Option<(Option<usize>, &'static str)> {
        let mut seen = FxHashSet::default();
        let mut components = Components::default();
        let mut joins = 0;
        for (index, &(from, to)) in edges.iter().enumerate() {
            if self.forbids_loops && from == to {
                return Some((Some(index), "is a loop, and the graph may have none"));
            }
            if self.is_ordered && from > to {
                return Some((Some(index), "must have its smaller end first"));
            }
            if self.forbids_twins && !seen.insert(self.identity((from, to))) {
                return Some((Some(index), "is there twice, and the graph must be simple"));
            }
            joins += i64::from((self.is_connected || self.is_forest()) && components.join(from, to));
        }
        if self.is_connected && joins < vertices - 1 {
            return Some((None, "these edges leave the graph in pieces, and it must be connected"));
        }
        let has_cycle = if self.is_forest() {
            joins < edges.len() as i64
        } else {
            self.is_acyclic && has_directed_cycle(edges)
        };
        has_cycle.then_some((None, "these edges make a cycle, and the graph may have none"))
    }

    /// Merges each vertex of `gone` into a neighbour, which keeps the graph connected, and closes
    /// the gap in the numbering. Returns the edges that remain, each with its old index.
    pub fn without(self, edges: &[Edge], gone: Range<i64>) -> Vec<(usize, Edge)> {
        let mut components = Components::default();
        let mut rest = Vec::new();
        for (index, &(a, b)) in edges.iter().enumerate() {
            match (gone.contains(&components.root(a)), gone.contains(&components.root(b))) {
                (true, _) => _ = components.join(a, b),
                (_, true) => _ = components.join(b, a),
                _ => rest.push((index, (a, b))),
            }
        }
        let mut renumber = |vertex| match components.root(vertex) {
            root if root < gone.start => root,
            root => root - (gone.end - gone.start),
        };
        let mut seen = FxHashSet::default();
        let mut is_allowed = |edge: Edge| {
            !(self.forbids_loops && edge.0 == edge.1)
                && (!self.forbids_twins || seen.insert(self.identity(edge)))
        };
        let rest = rest.into_iter().map(|(index, (a, b))| (index, self.written((renumber(a), renumber(b)))));
        rest.filter(|(_, edge)| is_allowed(*edge)).collect()
    }
}

/// Takes away the vertices that nothing leads to, until none is left or a cycle is.
fn has_directed_cycle(edges: &[Edge]) -> bool {
    let mut leaving: FxHashMap<i64, Vec<i64>> = FxHashMap::default();
    let mut arriving: FxHashMap<i64, usize> = FxHashMap::default();
    for &(from, to) in edges {
        leaving.entry(from).or_default().push(to);
        *arriving.entry(to).or_default() += 1;
    }
    let mut free: Vec<i64> =
        leaving.keys().copied().filter(|vertex| !arriving.contains_key(vertex)).collect();
    while let Some(vertex) = free.pop() {
        for to in leaving.remove(&vertex).unwrap_or_default() {
            let count = arriving.entry(to).or_default();
            *count -= 1;
            free.extend((*count == 0).then_some(to));
        }
    }
    !leaving.is_empty()
}

impl Graph {
    /// The edges that the vertex columns of its rows mean. A parent comes before its child.
    pub fn edges(&self, ends: &[i64]) -> Vec<Edge> {
        let vertex = |end: i64| end.saturating_sub(self.first_vertex);
        match self.listing {
            Listing::Edges => ends.chunks_exact(2).map(|pair| (vertex(pair[0]), vertex(pair[1]))).collect(),
            Listing::ParentsOfTheRest => {
                ends.iter().zip(1..).map(|(&parent, child)| (vertex(parent), child)).collect()
            }
            Listing::Parents { root } => {
                let others = ends.iter().zip(0..).filter(|(parent, _)| **parent != root);
                others.map(|(&parent, child)| (vertex(parent), child)).collect()
            }
        }
    }

    /// The other way round.
    pub fn ends(&self, vertices: i64, edges: &[Edge]) -> Vec<i64> {
        let root = match self.listing {
            Listing::Edges => {
                let ends = edges.iter().flat_map(|&(from, to)| [from, to]);
                return ends.map(|end| end + self.first_vertex).collect();
            }
            Listing::Parents { root } => root,
            Listing::ParentsOfTheRest => self.first_vertex,
        };
        let mut parents = vec![root; vertices.max(0) as usize];
        for &(parent, child) in edges {
            if let Some(slot) = parents.get_mut(child as usize) {
                *slot = parent + self.first_vertex;
            }
        }
        parents.drain(..usize::from(self.listing == Listing::ParentsOfTheRest).min(parents.len()));
        parents
    }
}
