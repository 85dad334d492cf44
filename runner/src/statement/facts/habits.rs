//! What statements leave unsaid: a count is not negative, and the ends of an edge are vertices.

use super::{Claim, Drafter, Fact, KnownBy, Side};
use crate::description::tree::{Formula, Rule, Sign, ValueKind};
use crate::statement::phrases::Sense;
use crate::statement::plan::DraftField;
use crate::statement::text::{Passage, Piece};

fn usually(facts: impl IntoIterator<Item = Fact>) -> Option<Claim> {
    Some(Claim::new(KnownBy::Habit, facts))
}

/// A bound on a sum or a product also holds for a part that nothing else bounds.
pub fn part_of_a_total(drafter: &Drafter, id: usize) -> Option<Claim> {
    let plan = &drafter.plan;
    let is_never_negative =
        plan.fields[id].is_text() || plan.least(&Formula::Field(id)).is_some_and(|least| least >= 0.0);
    if !is_never_negative || !drafter.lacks(id, Side::High) {
        return None;
    }
    let ceiling = plan.rules.iter().find_map(|rule| {
        let (term, bound) = match rule {
            Rule::Compare(term, Sign::Below | Sign::AtMost, bound) if bound.constant().is_some() => {
                (term, bound)
            }
            Rule::Total { term, sign: Sign::AtMost | Sign::Equal, bound, .. } => (term, bound),
            _ => return None,
        };
        (term.only_grows() && term.fields().contains(&id)).then(|| bound.clone())
    })?;
    Some(Claim::worded([Fact::Bound(id, Side::High, ceiling)], []).quoting("as in the total"))
}

/// A number of things, or a size, that has no least value yet.
pub fn amount(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, field) = (drafter.text, &drafter.plan.fields[id]);
    let sentence = text.sentence(field.said.at);
    let amounts = text.find(sentence.clone(), &[Sense::CountOf, Sense::Length]);
    let covers_all =
        amounts.len() >= drafter.fields_in(&sentence).len() || text.has(sentence, &[Sense::Length]);
    let is_an_amount = field.said.noun == Some(Sense::CountOf) || (!amounts.is_empty() && covers_all);
    if field.form != ValueKind::Integer || field.low.is_some() || !is_an_amount {
        return None;
    }
    usually([Fact::Bound(id, Side::Low, Formula::number(u8::from(!field.said.shows_zero())))])
}

pub fn radius(drafter: &Drafter, id: usize) -> Option<Claim> {
    let least = Side::Low.inside(Formula::number(0), &drafter.plan, id);
    usually([Fact::Bound(id, Side::Low, least)]).filter(|_| drafter.is_radius(id))
}

/// An adjacency matrix holds 0 and 1, and the ends of an edge are at most the first number.
pub fn vertex(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, plan) = (drafter.text, &drafter.plan);
    let field = &plan.fields[id];
    let first = usize::from(plan.fields[0].counts_cases);
    let is_open_number = field.form == ValueKind::Integer && !field.is_count && drafter.lacks(id, Side::High);
    if id <= first || plan.fields[0].form != ValueKind::Integer || !is_open_number {
        return None;
    }
    let between = |low: u8, high| {
        usually([Fact::Bound(id, Side::High, high), Fact::Bound(id, Side::Low, Formula::number(low))])
    };
    if drafter.is_square(id) {
        return if text.says(&[Sense::Adjacency]) { between(0, Formula::number(1)) } else { None };
    }
    let is_of_a_graph = text.has(drafter.passage(id), &[Sense::Edges, Sense::Parent]);
    if !(drafter.starts_its_row(id) || field.length.is_some()) || !is_of_a_graph {
        return None;
    }
    match field.said.shows_zero() {
        false => between(1, Formula::Field(first)),
        // The root's parent is 0.
        true if text.says(&[Sense::Parent]) => between(0, Formula::Field(first)),
        true => between(0, Formula::Field(first).plus(-1)),
    }
}

pub fn edges_of_a_simple_graph(drafter: &Drafter, repeat: usize) -> Option<Claim> {
    let own = &drafter.plan.repeats[repeat];
    let graph = own.graph.as_ref().filter(|graph| graph.is_simple && !graph.is_directed)?;
    let count = own.count.expr()?.as_field().filter(|&count| drafter.plan.fields[count].high.is_none())?;
    let pairs = graph.vertices.clone().op('*', graph.vertices.clone().plus(-1)).op('/', Formula::number(2));
    usually([Fact::Bound(count, Side::High, pairs)])
}

/// The story may be all that calls an array a permutation.
pub fn permutation(drafter: &Drafter, id: usize) -> Option<Claim> {
    let field = &drafter.plan.fields[id];
    let is_open = field.form == ValueKind::Integer && field.length.is_some() && field.high.is_none();
    let fact = Fact::Form(id, ValueKind::Permutation { is_from_zero: field.said.shows_zero() });
    usually([fact]).filter(|_| is_open && drafter.speaks_of(&[Sense::Permutation]))
}

/// `100.000` is read as a hundred thousand, which is less sure for a real.
pub fn dotted_bound(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (field, quote) = (&drafter.plan.fields[id], &drafter.held(id, Side::High)?.quote);
    doubt(format!("the dot in \"{quote}\" is read as a separator of thousands"))
        .filter(|_| field.form != ValueKind::Integer && quote.contains("0.000"))
}

fn doubt(words: String) -> Option<Claim> {
    Some(Claim { doubt: Some(words), ..Claim::new(KnownBy::Samples, []) })
}

/// It is too long for `?`, so it began with the bounds of the samples.
pub fn long_number(drafter: &Drafter, id: usize) -> Option<Claim> {
    let field = &drafter.plan.fields[id];
    if field.form == ValueKind::Integer && field.high.is_some() && drafter.held(id, Side::High).is_none() {
        return doubt(format!("{} is no longer than in the samples", field.name));
    }
    None
}

/// A count or a fixed length that only the samples show.
pub fn invented_count(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, plan) = (drafter.text, &drafter.plan);
    let field = &plan.fields[id];
    let name = &field.name;
    if text.tokens.is_empty() {
        return None;
    }
    if field.is_count && field.said.name.is_none() && field.said.noun != Some(Sense::CountOf) {
        return doubt(format!("the statement names no count such as {name}, so the layout is the samples'"));
    }
    if field.counts_cases && !field.is_count {
        return doubt(format!("{} counts the cases, and no repeat by it fits the samples", field.name));
    }
    let names_it = |expr: &Formula| expr.names().into_iter().any(|name| drafter.named(name).contains(&id));
    let is_named = |at: usize| match text.piece(at) {
        Some(Piece::Listed(listed)) => {
            listed.length.as_ref().is_some_and(names_it) || listed.name.index.contains(&field.name)
        }
        Some(Piece::Term(Formula::Name(name))) if name.index.contains(&field.name) => true,
        _ => at != field.said.at && text.amount(at).as_ref().is_some_and(names_it),
    };
    if field.is_count && !field.counts_cases && !text.whole().any(is_named) {
        let is_twin = |other: &DraftField| {
            !other.is_count && other.line == field.line && other.said.seen == field.said.seen
        };
        let is_an_amount = text.has(text.sentence(field.said.at), &[Sense::CountOf, Sense::Length]);
        if !is_an_amount || (plan.fields.iter().any(is_twin) && !field.said.seen.is_empty()) {
            return doubt(format!("only the samples say that {} is a count", field.name));
        }
    }
    let is_stated = |number: f64| {
        let stands_in = |text: &Passage| text.whole().any(|at| text.constant(at) == Some(number));
        stands_in(text) || stands_in(drafter.story) || field.said.listed_length.is_some()
    };
    let rows = plan.rows_of(id).map(|repeat| &plan.repeats[repeat].count);
    let counts = [field.length.as_ref(), rows].into_iter().flatten();
    let number = counts.filter_map(|count| count.expr()?.constant()).find(|number| !is_stated(*number))?;
    doubt(format!("only the samples say that there are {number} of {}", field.name))
}
