//! Random graphs, and taking vertices out of one. Vertices count from 0 here.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use fastrand::Rng;

use super::Graph;

/// Disjoint sets over any numbers, since a sparse graph may have 10^18 vertices.
#[derive(Default)]
pub struct Components(HashMap<i64, i64>);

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
    pub fn join(&mut self, child: i64, parent: i64) -> bool {
        let (child, parent) = (self.root(child), self.root(parent));
        child != parent && self.0.insert(child, parent).is_none()
    }
}

/// The extremes are where solutions go too deep or too slow.
#[derive(Clone, Copy)]
pub enum TreeShape {
    Path,
    Star,
    Random,
}

impl Graph {
    /// How few and how many edges it can have.
    pub(super) fn edge_bounds(&self, vertices: i64) -> (i64, i64) {
        let vertices = vertices.max(0);
        let pairs = (i128::from(vertices) * i128::from(vertices - 1) / 2).try_into().unwrap_or(i64::MAX);
        (
            if self.connected { (vertices - 1).max(0) } else { 0 },
            if self.simple || vertices == 0 { pairs } else { i64::MAX },
        )
    }

    /// `edges` must be within [`Graph::edge_bounds`].
    pub(super) fn random(
        &self,
        vertices: i64,
        edges: usize,
        shape: TreeShape,
        rng: &mut Rng,
    ) -> Vec<(i64, i64)> {
        let mut list = Vec::with_capacity(edges);
        if self.connected {
            let mut label: Vec<i64> = (0..vertices).collect();
            if matches!(shape, TreeShape::Random) || vertices < 100 && rng.bool() {
                rng.shuffle(&mut label);
            }
            for child in 1..label.len() {
                let parent = match shape {
                    TreeShape::Path => child - 1,
                    TreeShape::Star => 0,
                    TreeShape::Random => rng.usize(..child),
                };
                list.push((label[parent], label[child]));
            }
        }
        let mut seen: HashSet<_> = list.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        // Drawing at random would stall on a graph that is nearly complete.
        if self.simple && self.edge_bounds(vertices).1 / 2 <= edges as i64 {
            let mut rest: Vec<_> = (0..vertices)
                .flat_map(|b| (0..b).map(move |a| (a, b)))
                .filter(|pair| !seen.contains(pair))
                .collect();
            rng.shuffle(&mut rest);
            rest.truncate(edges - list.len());
            list.extend(rest.into_iter().map(|(a, b)| if rng.bool() { (a, b) } else { (b, a) }));
        }
        while list.len() < edges {
            let (a, b) = (rng.i64(0..vertices), rng.i64(0..vertices));
            if !self.simple || (a != b && seen.insert((a.min(b), a.max(b)))) {
                list.push((a, b));
            }
        }
        if matches!(shape, TreeShape::Random) {
            rng.shuffle(&mut list);
        }
        list
    }

    /// Merges each vertex of `gone` into a neighbour, which keeps the graph connected, and closes
    /// the gap in the numbering. Returns the edges that remain, each with its old index.
    pub(super) fn without(&self, edges: &[(i64, i64)], gone: Range<i64>) -> Vec<(usize, (i64, i64))> {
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
        let mut seen = HashSet::new();
        let rest = rest.into_iter().map(|(index, (a, b))| (index, (renumber(a), renumber(b))));
        rest.filter(|(_, (a, b))| !self.simple || (a != b && seen.insert((*a.min(b), *a.max(b))))).collect()
    }
}
