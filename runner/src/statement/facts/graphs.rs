//! Lists of edges, arrays of parents and adjacency matrices.

use std::ops::Range;

use super::Drafter;
use super::bounds::Side;
use super::worded::Worded;
use crate::statement::phrases::Sense;
use crate::statement::plan::{Count, Form, Graph};
use crate::statement::text::Expr;

/// A repeat whose rows start with two vertices.
struct EdgeList {
    repeat: usize,
    ends: [usize; 2],
    graph: Graph,
}

impl Drafter<'_> {
    fn speaks_of(&self, senses: &[Sense]) -> bool {
        self.text.has(self.text.whole(), senses) || self.story.has(self.story.whole(), senses)
    }

    /// What goes without saying: an adjacency matrix holds 0 and 1, and the ends of an edge are vertices.
    pub fn add_usual_bounds(&mut self) {
        let text = self.text;
        for id in self.plan.ids().filter(|&id| self.is_an_amount(id)).collect::<Vec<_>>() {
            let is_never_zero = self.plan.fields[id].numbers().all(|number| number > 0.0);
            self.set_side(id, Side::Low, Expr::number(u8::from(is_never_zero)));
        }
        let Some(first) = self.plan.fields.first().filter(|first| first.form == Form::Integer) else {
            return;
        };
        let first = usize::from(first.counts_cases);
        for id in first + 1..self.plan.fields.len() {
            let field = &self.plan.fields[id];
            if field.form != Form::Integer || field.is_count || !self.lacks(id, Side::High) {
                continue;
            }
            let is_square = self.is_square(id);
            let is_an_end = self
                .plan
                .rows_of(id)
                .is_some_and(|repeat| self.plan.row(repeat).iter().take(2).any(|&own| own == id));
            let sentence = self.passage(id);
            let is_a_vertex = !is_square
                && (is_an_end || field.length.is_some())
                && text.has(sentence, &[Sense::Edges, Sense::Parent]);
            let is_from_zero = field.numbers().any(|number| number == 0.0);
            let (low, high) = match () {
                _ if is_square && text.has(text.whole(), &[Sense::Adjacency]) => (0, Expr::number(1)),
                _ if is_a_vertex && text.has(text.whole(), &[Sense::Parent]) => {
                    (u8::from(!is_from_zero), Expr::Field(first))
                }
                _ if is_a_vertex => {
                    (u8::from(!is_from_zero), Expr::Field(first).plus(-i64::from(is_from_zero)))
                }
                _ => continue,
            };
            if self.set_side(id, Side::High, high) {
                self.set_side(id, Side::Low, Expr::number(low));
            }
        }
    }

    /// A number of things, or a size, that has no least value yet.
    fn is_an_amount(&self, id: usize) -> bool {
        let field = &self.plan.fields[id];
        let sentence = self.text.sentence(field.at);
        let amounts = self.text.find(sentence.clone(), &[Sense::CountOf, Sense::Length]);
        let covers_all =
            amounts.len() >= self.fields_in(&sentence).len() || self.text.has(sentence, &[Sense::Length]);
        field.form == Form::Integer
            && field.low.is_none()
            && field.high.is_some()
            && (field.noun == Some(Sense::CountOf) || !amounts.is_empty() && covers_all)
    }

    fn is_square(&self, id: usize) -> bool {
        let rows = self.plan.rows_of(id).filter(|&repeat| self.plan.is_grid(repeat));
        rows.is_some_and(|repeat| {
            Some(&self.plan.repeats[repeat].count) == self.plan.fields[id].length.as_ref()
        })
    }

    pub fn add_graphs(&mut self) {
        for repeat in 0..self.plan.repeats.len() {
            if let Some(edges) = self.edge_list(repeat) {
                self.add_edges(&edges);
            }
        }
        for id in self.plan.ids() {
            if self.is_square(id) {
                self.add_matrix(id);
            } else if self.plan.fields[id].length.is_some() {
                self.add_parents(id);
            }
        }
    }

    fn edge_list(&self, repeat: usize) -> Option<EdgeList> {
        let row = self.plan.row(repeat);
        let ends = [*row.first()?, *row.get(1)?];
        let [from, to] = ends.map(|id| &self.plan.fields[id]);
        let is_one_line = self
            .plan
            .fields
            .iter()
            .filter(|field| field.repeats.contains(&repeat))
            .all(|field| field.line == from.line && !field.is_of_a_kind);
        let is_plain = [from, to].iter().all(|end| end.form == Form::Integer && end.length.is_none());
        let low = from.low.as_ref()?.constant().filter(|low| *low == 0.0 || *low == 1.0)?;
        let vertices = from.high.clone()?.plus(i64::from(low == 0.0));
        let is_named_later = row[2..]
            .iter()
            .flat_map(|&id| [&self.plan.fields[id].low, &self.plan.fields[id].high])
            .flatten()
            .any(|bound| bound.fields().iter().any(|id| ends.contains(id)));
        let is_a_list = is_one_line
            && is_plain
            && from.low == to.low
            && from.high == to.high
            && !is_named_later
            && !self.plan.repeats_cases(repeat);
        let graph = Graph { vertices, is_from_zero: low == 0.0, is_tree: false, words: Vec::new() };
        (is_a_list && graph.vertices.as_field().is_some() && self.plan.repeats[repeat].count.expr().is_some())
            .then_some(EdgeList { repeat, ends, graph })
    }

    /// The sentences on these edges: their own, and those after them that bring in no other value.
    fn sentences_on(&self, id: usize) -> Vec<Range<usize>> {
        let at = self.plan.fields[id].at;
        let lists = (0..self.plan.repeats.len()).filter_map(|repeat| self.edge_list(repeat));
        let is_of_edges = |at: &usize| self.text.has(self.text.sentence(*at), &[Sense::Edges]);
        let others: Vec<_> = lists
            .map(|list| self.plan.fields[list.ends[0]].at)
            .filter(|other| *other != at)
            .filter(is_of_edges)
            .collect();
        // Of two lists, a sentence speaks of the last one before it.
        let is_nearest =
            |start: usize| others.iter().all(|&other| other > start || (other < at && at < start));
        let sentences = self.text.sentences.iter().map(|sentence| sentence.tokens.clone());
        sentences
            .filter(|sentence| {
                sentence.contains(&at) || self.fields_in(sentence).is_empty() && is_nearest(sentence.start)
            })
            .collect()
    }

    fn add_edges(&mut self, edges: &EdgeList) {
        let text = self.text;
        let sentences = self.sentences_on(edges.ends[0]);
        let own = text.sentence(self.plan.fields[edges.ends[0]].at);
        let is_forbidden = |senses: &[Sense]| {
            let forbids = |at: &usize| {
                text.has(text.sentence(*at).start..*at, &[Sense::Not, Sense::Condition, Sense::AtMost])
                    && !text.has(text.clause(*at), &[Sense::Excuse])
            };
            sentences.iter().flat_map(|sentence| text.find(sentence.clone(), senses)).any(|at| forbids(&at))
        };
        let is_said = |senses: &[Sense]| {
            sentences
                .iter()
                .flat_map(|sentence| text.find(sentence.clone(), senses))
                .any(|at| !text.is_negated(at) && !text.has(text.clause(at), &[Sense::Excuse, Sense::AtMost]))
        };
        let limits_twins = |sentence: &Range<usize>| {
            let is_one = |at: usize| {
                text.amount(at + 1).and_then(|amount| amount.constant()) == Some(1.0)
                    || text.is(at, &[Sense::Once])
            };
            let is_limit = |at: usize| {
                text.is(at, &[Sense::AtMost, Sense::Once])
                    || text.is(at, &[Sense::Above]) && text.is_negated(at)
            };
            text.has(sentence.clone(), &[Sense::Edges, Sense::Pairs, Sense::Between])
                && sentence.clone().any(|at| is_limit(at) && is_one(at))
        };
        let are_pairs_distinct = |sentence: &Range<usize>| {
            text.has(sentence.clone(), &[Sense::Edges])
                && text.has(sentence.clone(), &[Sense::Distinct])
                && *sentence != own
        };
        let is_simple = is_said(&[Sense::Simple])
            || is_forbidden(&[Sense::Twins, Sense::Same])
            || sentences.iter().any(|sentence| limits_twins(sentence) || are_pairs_distinct(sentence));
        let apart =
            self.plan.rules.iter().position(|rule| rule.fields == edges.ends && rule.text.contains("!="));
        let has_other_rule = self.plan.rules.iter().enumerate().any(|(number, rule)| {
            Some(number) != apart && rule.fields.iter().any(|id| edges.ends.contains(id))
        });
        let is_acyclic = is_said(&[Sense::Acyclic]) || is_forbidden(&[Sense::Cycles]);
        let leads = text.find(own.clone(), &[Sense::From]).iter().any(|&from| {
            text.has(from..own.end, &[Sense::To])
                && Worded::at(text, from)
                    .is_none_or(|range| range.low.is_some_and(|low| low.constant().is_none()))
        });
        let is_directed =
            (leads || self.speaks_of(&[Sense::Directed])) && !self.speaks_of(&[Sense::Undirected]);
        let rules = [
            (is_simple, "simple"),
            (!is_simple && (apart.is_some() || is_forbidden(&[Sense::Loops])), "loopless"),
            (is_said(&[Sense::Connected]) && !is_directed, "connected"),
            (is_directed, "directed"),
            (is_acyclic, "acyclic"),
        ];
        let words: Vec<_> = rules.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word).collect();
        let is_one_short =
            self.plan.repeats[edges.repeat].count == Count::Of(edges.graph.vertices.clone().plus(-1));
        let around =
            text.sentence(own.start.saturating_sub(1)).start..text.sentence(own.end).end.max(own.end);
        let is_first = self.plan.repeats.iter().all(|repeat| repeat.graph.is_none());
        let is_a_graph = text.has(own.clone(), &[Sense::Edges])
            || is_first
                && (text.has(around, &[Sense::Edges])
                    || is_simple && (apart.is_some() || is_forbidden(&[Sense::Loops, Sense::Twins]))
                    || words.contains(&"connected"));
        let mut add = |graph: Graph| {
            self.attempt(|plan| {
                plan.rules.retain(|rule| rule.fields != edges.ends);
                plan.repeats[edges.repeat].graph = Some(graph);
            })
        };
        // n - 1 edges that form a tree in every sample are meant to.
        let is_tree = !has_other_rule && is_one_short && add(Graph { is_tree: true, ..edges.graph.clone() });
        if !is_tree
            && (has_other_rule || !is_a_graph || !add(Graph { words: words.clone(), ..edges.graph.clone() }))
        {
            return;
        }
        let mut settled = vec![Sense::Loops, Sense::Directed, Sense::Undirected];
        settled.extend([Sense::Twins, Sense::Simple].iter().filter(|_| is_simple || is_tree));
        settled.extend([Sense::Cycles, Sense::Acyclic].iter().filter(|_| is_acyclic || is_tree));
        settled.extend((words.contains(&"connected") || is_tree).then_some(Sense::Connected));
        settled.extend(is_tree.then_some(Sense::Tree));
        for sentence in &sentences {
            let is_on_twins = (is_simple || is_tree)
                && (limits_twins(sentence)
                    || are_pairs_distinct(sentence)
                    || text.has(sentence.clone(), &[Sense::Edges, Sense::Pairs]));
            let twins = text.find(
                sentence.clone(),
                &[Sense::Connected, Sense::AtMost, Sense::Above, Sense::Once, Sense::Same, Sense::Distinct],
            );
            let twins: Vec<_> = twins
                .into_iter()
                .filter(|&at| {
                    !text.is(at, &[Sense::Connected])
                        || text.has(text.clause(at), &[Sense::AtMost, Sense::Not])
                })
                .collect();
            let is_of_paths = |at: &usize| {
                is_tree && text.is(*at, &[Sense::Exactly, Sense::Distinct])
                    || settled.contains(&Sense::Connected)
                        && text.is(*at, &[Sense::AtLeast])
                        && text.has(sentence.clone(), &[Sense::Connected])
            };
            let paths = sentence.clone().filter(is_of_paths).filter(|_| {
                self.fields_in(sentence).is_empty() && self.names_in(sentence.clone()).is_empty()
            });
            for at in text
                .find(sentence.clone(), &settled)
                .into_iter()
                .chain(twins.into_iter().filter(|_| is_on_twins))
                .chain(paths)
            {
                text.mark_used(text.clause(at).filter(|&other| {
                    other == at || text.is(other, &[Sense::Condition, Sense::Property, Sense::Not])
                }));
            }
        }
    }

    fn add_matrix(&mut self, id: usize) {
        let text = self.text;
        let is_of_a_graph = text.has(text.whole(), &[Sense::Adjacency, Sense::Edges, Sense::Connected]);
        // The samples have the last word on what such a matrix only implies.
        let is_symmetric = text.has(text.whole(), &[Sense::Symmetric])
            || (is_of_a_graph && !self.speaks_of(&[Sense::Directed]));
        if is_symmetric && self.add_words(id, &["symmetric"]) {
            text.mark_used(text.find(text.whole(), &[Sense::Symmetric, Sense::Undirected]));
        }
        let is_diagonal = |at: usize| matches!(text.piece(at), Some(crate::statement::text::Piece::Chain(chain)) if chain.signs == ['='] && chain.groups[0][0].as_name().is_some_and(|name| name.index.replace(',', "") == "ii"));
        let told: Vec<_> = text
            .whole()
            .filter(|&at| text.is(at, &[Sense::Diagonal, Sense::Loops]) || is_diagonal(at))
            .collect();
        if (is_of_a_graph || !told.is_empty()) && self.add_words(id, &["with diagonal 0"]) {
            text.mark_used(told);
        }
    }

    fn add_parents(&mut self, id: usize) {
        let text = self.text;
        let field = &self.plan.fields[id];
        let sentences = self.sentences_on(id);
        let is_told = sentences
            .iter()
            .any(|sentence| sentence.end > field.at && text.has(sentence.clone(), &[Sense::Parent]));
        let Some(length) = field.length.as_ref().and_then(Count::expr).filter(|_| is_told) else { return };
        let lacks_root = length.as_field().is_none();
        let names_place = field.high.as_ref().is_some_and(|high| !high.names().is_empty());
        let form = Form::Whole(
            if field.numbers().any(|number| number < 0.0) { "parents from 0" } else { "parents" }.into(),
        );
        let holds = names_place
            || self.attempt(|plan| {
                plan.fields[id].form = form;
                plan.fields[id].first_index = 1 + i64::from(lacks_root);
            });
        for at in sentences.into_iter().filter(|_| holds).flat_map(|sentence| {
            text.find(sentence, &[Sense::Tree, Sense::Parent, Sense::Cycles, Sense::Connected])
        }) {
            text.mark_used(
                text.clause(at)
                    .filter(|&other| other == at || text.is(other, &[Sense::Property, Sense::Exactly])),
            );
        }
    }
}
