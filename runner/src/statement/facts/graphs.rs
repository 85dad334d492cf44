//! Lists of edges, arrays of parents and adjacency matrices.

use std::ops::Range;

use super::worded::Worded;
use super::{Claim, Drafter, Fact, KnownBy};
use crate::description::tree::{Count, Formula, GraphKind, Property, Rule, ValueKind};
use crate::statement::phrases::Sense;
use crate::statement::text::{Passage, Piece};

/// A repeat whose rows start with two vertices.
struct EdgeList {
    ends: [usize; 2],
    vertices: Formula,
    is_from_zero: bool,
    is_ordered: bool,
}

/// The sentences on one list of edges.
struct GraphWords<'a> {
    text: &'a Passage,
    sentences: Vec<Range<usize>>,
    /// The one that brings the edges in.
    own: Range<usize>,
}

impl GraphWords<'_> {
    fn find(&self, senses: &[Sense]) -> Vec<usize> {
        self.sentences.iter().flat_map(|sentence| self.text.find(sentence.clone(), senses)).collect()
    }

    fn is_excused(&self, at: usize) -> bool {
        self.text.has(self.text.clause(at), &[Sense::Excuse])
    }

    fn says(&self, senses: &[Sense]) -> bool {
        let text = self.text;
        let is_meant = |at: usize| {
            !text.is_negated(at) && !self.is_excused(at) && !text.has(text.clause(at), &[Sense::AtMost])
        };
        self.find(senses).into_iter().any(is_meant)
    }

    fn forbids(&self, senses: &[Sense]) -> bool {
        let text = self.text;
        let is_denied = |at: usize| text.has(text.sentence(at).start..at, &[Sense::Not, Sense::Condition]);
        self.find(senses).into_iter().any(|at| is_denied(at) && !self.is_excused(at))
    }

    /// "At most one road between two towns", or "all the edges are different".
    fn forbids_twins_in(&self, sentence: &Range<usize>) -> bool {
        let text = self.text;
        let has = |senses: &[Sense]| text.has(sentence.clone(), senses);
        let is_limit_of_one = |at: usize| {
            let is_limit =
                text.is(at, &[Sense::AtMost]) || (text.is(at, &[Sense::Above]) && text.is_negated(at));
            let is_one = text.constant(at + 1) == Some(1.0);
            text.is(at, &[Sense::Once]) || (is_limit && is_one && !text.has(at..at + 4, &[Sense::Cycles]))
        };
        let is_limited =
            has(&[Sense::Edges, Sense::Pairs, Sense::Between]) && sentence.clone().any(is_limit_of_one);
        let are_distinct = has(&[Sense::Edges]) && has(&[Sense::Distinct]) && *sentence != self.own;
        (is_limited || are_distinct) && !has(&[Sense::Excuse])
    }

    /// "A road from u to v".
    fn leads_one_way(&self) -> bool {
        let text = self.text;
        let is_a_range = |from: usize| {
            Worded::at(text, from).is_some_and(|range| range.low.is_none_or(|low| low.constant().is_some()))
        };
        let froms = text.find(self.own.clone(), &[Sense::From]);
        froms.into_iter().any(|from| text.has(from..self.own.end, &[Sense::To]) && !is_a_range(from))
    }

    /// The words that say no more than the graph does.
    fn words_of(&self, drafter: &Drafter, graph: &GraphKind) -> Vec<usize> {
        let text = self.text;
        let is_simple = graph.is_simple || graph.is_tree;
        let is_connected = graph.is_connected || graph.is_tree;
        let is_settled = |at: usize| {
            let sentence = text.sentence(at);
            let is_on_twins =
                is_simple && text.has(sentence.clone(), &[Sense::Edges, Sense::Pairs, Sense::Between]);
            let is_on_no_value =
                drafter.fields_in(&sentence).is_empty() && drafter.names_in(sentence.clone()).is_empty();
            match text.sense(at) {
                Some(Sense::Loops | Sense::Directed | Sense::Undirected) => true,
                Some(Sense::Twins | Sense::Simple) => is_simple,
                Some(Sense::Cycles | Sense::Acyclic) => graph.is_acyclic || graph.is_tree,
                Some(Sense::Tree) => graph.is_tree,
                Some(Sense::Connected) => {
                    is_connected || (is_on_twins && text.has(text.clause(at), &[Sense::AtMost, Sense::Not]))
                }
                Some(Sense::AtMost | Sense::Above) => is_on_twins && !text.has(at..at + 4, &[Sense::Cycles]),
                Some(Sense::Once | Sense::Same) => is_on_twins,
                Some(Sense::Distinct) => is_on_twins || (graph.is_tree && is_on_no_value),
                // "Exactly one path", "at least one path".
                Some(Sense::Exactly) => graph.is_tree && is_on_no_value,
                Some(Sense::AtLeast) => {
                    is_connected && is_on_no_value && text.has(sentence, &[Sense::Connected])
                }
                _ => false,
            }
        };
        let settled = self.sentences.iter().cloned().flatten().filter(|&at| is_settled(at));
        let company = [Sense::Condition, Sense::Property, Sense::Not];
        settled.flat_map(|at| with_company(text, at, &company)).collect()
    }
}

/// A token, and those of these senses in its clause.
fn with_company(text: &Passage, at: usize, senses: &[Sense]) -> Vec<usize> {
    text.clause(at).filter(|&other| other == at || text.is(other, senses)).collect()
}

impl Drafter<'_> {
    pub(super) fn is_square(&self, id: usize) -> bool {
        let rows = self.plan.rows_of(id).filter(|&repeat| self.plan.is_grid(repeat));
        let length = self.plan.fields[id].length.as_ref();
        rows.is_some_and(|repeat| Some(&self.plan.repeats[repeat].count) == length)
    }

    fn edge_list(&self, repeat: usize) -> Option<EdgeList> {
        let row = self.plan.row(repeat);
        let ends = [*row.first()?, *row.get(1)?];
        let [from, to] = ends.map(|id| &self.plan.fields[id]);
        let mut inside = self.plan.fields.iter().filter(|field| field.repeats.contains(&repeat));
        let is_one_line = inside.all(|field| field.line == from.line && !field.is_of_a_kind);
        let is_plain = [from, to].iter().all(|end| end.form == ValueKind::Integer && end.length.is_none());
        let low = from.low.as_ref()?.constant().filter(|low| *low == 0.0 || *low == 1.0)?;
        let vertices = to.high.clone()?.plus(i64::from(low == 0.0));
        let is_ordered = to.low == Some(Formula::Field(ends[0]).plus(1));
        let later = row[2..].iter().flat_map(|&id| [&self.plan.fields[id].low, &self.plan.fields[id].high]);
        let is_named_later = later.flatten().flat_map(Formula::fields).any(|id| ends.contains(&id));
        let is_a_list = is_one_line
            && is_plain
            && (is_ordered || (from.low == to.low && from.high == to.high))
            && !is_named_later
            && !self.plan.repeats_cases(repeat);
        let is_counted = self.plan.repeats[repeat].count.expr().is_some();
        if !is_a_list || !is_counted || vertices.as_field().is_none() {
            return None;
        }
        Some(EdgeList { ends, vertices, is_from_zero: low == 0.0, is_ordered })
    }

    /// The sentences on these edges: their own, and those after them that bring in no other value.
    fn sentences_on(&self, id: usize) -> Vec<Range<usize>> {
        let at = self.plan.fields[id].said.at;
        let lists = (0..self.plan.repeats.len()).filter_map(|repeat| self.edge_list(repeat));
        let is_of_edges = |at: &usize| self.text.has(self.text.sentence(*at), &[Sense::Edges]);
        let places = lists.map(|list| self.plan.fields[list.ends[0]].said.at);
        let others: Vec<_> = places.filter(|other| *other != at).filter(is_of_edges).collect();
        // Of two lists, a sentence speaks of the last one before it.
        let is_nearest =
            |start: usize| others.iter().all(|&other| other > start || (other < at && at < start));
        let is_on_them = |sentence: &Range<usize>| {
            sentence.contains(&at) || self.fields_in(sentence).is_empty() && is_nearest(sentence.start)
        };
        self.text.each_sentence().filter(is_on_them).collect()
    }
}

pub fn edges(drafter: &Drafter, repeat: usize) -> Option<Claim> {
    let (text, plan) = (drafter.text, &drafter.plan);
    let EdgeList { ends, vertices, is_from_zero, is_ordered } = drafter.edge_list(repeat)?;
    let apart = Rule::apart(ends[0], ends[1]);
    let distinct = Rule::Distinct(ends.into());
    let mut on_ends = plan.rules.iter().filter(|rule| rule.fields().iter().any(|id| ends.contains(id)));
    if !on_ends.all(|rule| *rule == apart || (is_ordered && *rule == distinct)) {
        return None;
    }
    let own = text.sentence(plan.fields[ends[0]].said.at);
    let passage = GraphWords { text, sentences: drafter.sentences_on(ends[0]), own: own.clone() };
    let is_directed = (passage.leads_one_way() || drafter.speaks_of(&[Sense::Directed]))
        && !drafter.speaks_of(&[Sense::Undirected]);
    let is_first = plan.repeats.iter().all(|repeat| repeat.graph.is_none());
    // "You are given a connected graph", in the story.
    let story = drafter.story;
    let is_given = |sense| {
        let is_said = |at: usize| {
            story.has(story.sentence(at).start..at, &[Sense::Input])
                && story.has(at..at + 4, &[Sense::Edges])
                && !story.has(story.sentence(at), &[Sense::Not, Sense::Excuse])
        };
        is_first && story.find(story.whole(), &[sense]).into_iter().any(is_said)
    };
    let graph = GraphKind {
        vertices,
        is_from_zero,
        is_tree: false,
        is_ordered,
        is_simple: plan.rules.contains(&distinct)
            || passage.says(&[Sense::Simple])
            || is_given(Sense::Simple)
            || passage.forbids(&[Sense::Twins, Sense::Same])
            || passage.sentences.iter().any(|sentence| passage.forbids_twins_in(sentence)),
        is_loopless: is_ordered || plan.rules.contains(&apart) || passage.forbids(&[Sense::Loops]),
        is_connected: (passage.says(&[Sense::Connected]) || is_given(Sense::Connected)) && !is_directed,
        is_directed,
        is_acyclic: passage.says(&[Sense::Acyclic]) || passage.forbids(&[Sense::Cycles]),
    };

    let mut graphs = Vec::new();
    // n - 1 edges that form a tree in every sample are meant to.
    if plan.repeats[repeat].count == Count::Of(graph.vertices.clone().plus(-1)) {
        graphs.push(GraphKind { is_tree: true, ..graph.clone() });
    }
    let around = text.sentence(own.start.saturating_sub(1)).start..text.sentence(own.end).end.max(own.end);
    let has_graphs_rules =
        graph.is_connected || (graph.is_simple && (graph.is_loopless || passage.forbids(&[Sense::Twins])));
    if text.has(own, &[Sense::Edges]) || (is_first && (text.has(around, &[Sense::Edges]) || has_graphs_rules))
    {
        graphs.push(graph);
    }
    let claim = |graph: GraphKind| {
        Claim::worded([Fact::Graph(repeat, graph.clone())], passage.words_of(drafter, &graph))
    };
    Claim::first_of(graphs.into_iter().map(claim))
}

fn is_matrix_of_a_graph(text: &Passage) -> bool {
    text.says(&[Sense::Adjacency, Sense::Edges, Sense::Connected])
}

/// The samples have the last word on what the matrix of a graph only implies.
pub fn symmetry(drafter: &Drafter, id: usize) -> Option<Claim> {
    let text = drafter.text;
    let is_implied = is_matrix_of_a_graph(text) && !drafter.speaks_of(&[Sense::Directed]);
    if !drafter.is_square(id) || !(is_implied || text.says(&[Sense::Symmetric])) {
        return None;
    }
    let words = text.find(text.whole(), &[Sense::Symmetric, Sense::Undirected]);
    Some(Claim::worded([Fact::Property(id, Property::Symmetric)], words))
}

pub fn diagonal(drafter: &Drafter, id: usize) -> Option<Claim> {
    let text = drafter.text;
    let is_on_diagonal = |at: &usize| match text.piece(*at) {
        Some(Piece::Chain(chain)) if chain.signs == ['='] => {
            chain.groups[0][0].as_name().is_some_and(|name| name.index.replace(',', "") == "ii")
        }
        _ => text.is(*at, &[Sense::Diagonal, Sense::Loops]),
    };
    if !drafter.is_square(id) {
        return None;
    }
    let words: Vec<_> = text.whole().filter(is_on_diagonal).collect();
    let known_by = if words.is_empty() { KnownBy::Habit } else { KnownBy::Words };
    let claim = Claim { known_by, ..Claim::worded([Fact::Property(id, Property::ZeroDiagonal)], words) };
    (known_by == KnownBy::Words || is_matrix_of_a_graph(text)).then_some(claim)
}

pub fn parents(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, field) = (drafter.text, &drafter.plan.fields[id]);
    field.length.as_ref()?.expr()?;
    let sentences = drafter.sentences_on(id);
    let is_told = |sentence: &Range<usize>| {
        sentence.end > field.said.at && text.has(sentence.clone(), &[Sense::Parent])
    };
    if drafter.is_square(id) || !sentences.iter().any(is_told) {
        return None;
    }
    let senses = [Sense::Tree, Sense::Parent, Sense::Cycles, Sense::Connected];
    let words = sentences.into_iter().flat_map(|sentence| text.find(sentence, &senses));
    let words = words.flat_map(|at| with_company(text, at, &[Sense::Property, Sense::Exactly, Sense::Not]));
    // With a bound such as p < i, the array is a tree already.
    if field.high.as_ref().is_some_and(|high| !high.names().is_empty()) {
        return Some(Claim::worded([], words));
    }
    let is_from_zero = field.said.numbers().any(|number| number < 0.0);
    Some(Claim::worded([Fact::Form(id, ValueKind::Parents { is_from_zero })], words))
}
