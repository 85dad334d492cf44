//! Graphs of a given shape. Vertices count from 0 here.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::description::graph::{Edge, Graph, Listing, Rules};
use crate::description::shape::GraphShape;

/// There must be room for `rows` in such a graph.
pub fn draw(graph: &Graph, vertices: i64, rows: usize, shape: GraphShape, rng: &mut Rng) -> Vec<Edge> {
    let rules = graph.rules;
    let wanted = if graph.listing == Listing::Edges { rows } else { (vertices.max(1) - 1) as usize };
    let is_shuffled =
        matches!(shape, GraphShape::Random | GraphShape::ShuffledPath) || (vertices < 100 && rng.bool());
    let has_tree =
        rules.is_connected || rules.is_forest() || !matches!(shape, GraphShape::Random | GraphShape::Clique);
    let in_tree = if has_tree { (wanted as i64).min(vertices - 1) } else { 0 };
    let mut edges: Vec<Edge> =
        (1..=in_tree).map(|child| (parent(child, in_tree, shape, rng), child)).collect();
    add_more(&mut edges, rules, vertices, wanted, shape == GraphShape::Clique, rng);

    // So far an edge leads upwards if the graph must have no cycle, and a parent comes first.
    if is_shuffled && vertices <= 4 * wanted as i64 + 100 {
        let mut label: Vec<i64> = (0..vertices).collect();
        let fixed = usize::from(graph.listing == Listing::ParentsOfTheRest).min(label.len());
        rng.shuffle(&mut label[fixed..]);
        edges.iter_mut().for_each(|edge| *edge = (label[edge.0 as usize], label[edge.1 as usize]));
        rng.shuffle(&mut edges);
    }
    if is_shuffled && !rules.is_directed && graph.listing == Listing::Edges {
        edges.iter_mut().filter(|_| rng.bool()).for_each(|edge| *edge = (edge.1, edge.0));
    }
    edges.into_iter().map(|edge| rules.written(edge)).collect()
}

fn parent(child: i64, last: i64, shape: GraphShape, rng: &mut Rng) -> i64 {
    match shape {
        GraphShape::Path | GraphShape::ShuffledPath => child - 1,
        GraphShape::Star => 0,
        GraphShape::Caterpillar if child <= last / 2 + 1 => child - 1,
        GraphShape::Caterpillar => child - last / 2 - 1,
        GraphShape::Binary => (child - 1) / 2,
        GraphShape::Random | GraphShape::Clique => rng.i64(0..child),
    }
}

fn add_more(
    edges: &mut Vec<Edge>,
    rules: Rules,
    vertices: i64,
    wanted: usize,
    is_crowded: bool,
    rng: &mut Rng,
) {
    if edges.len() >= wanted {
        return;
    }
    let mut seen: FxHashSet<Edge> =
        edges.iter().filter(|_| rules.forbids_twins).map(|&edge| rules.identity(edge)).collect();
    let mut is_new = |edge: Edge| !rules.forbids_twins || seen.insert(rules.identity(edge));
    let goes_both_ways = rules.is_directed && !rules.is_acyclic;
    let pairs = i128::from(vertices) * i128::from(vertices - 1) / if goes_both_ways { 1 } else { 2 };
    // Drawing at random would stall on a graph that is nearly complete.
    if is_crowded || (rules.forbids_twins && pairs <= 2 * wanted as i128) {
        let upwards = (1..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
        let all = upwards.flat_map(|(from, to)| {
            [(from, to), (to, from)].into_iter().take(1 + usize::from(goes_both_ways))
        });
        let missing = wanted - edges.len();
        let mut more: Vec<_> =
            all.filter(|&edge| is_new(edge)).take(if is_crowded { missing } else { usize::MAX }).collect();
        if !is_crowded {
            rng.shuffle(&mut more);
        }
        edges.extend(more.into_iter().take(missing));
    }
    while edges.len() < wanted {
        let (a, b) = (rng.i64(0..vertices), rng.i64(0..vertices));
        let edge = if rules.is_acyclic { (a.min(b), a.max(b)) } else { (a, b) };
        if !(rules.forbids_loops && a == b) && is_new(edge) {
            edges.push(edge);
        }
    }
}
