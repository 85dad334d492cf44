//! Values that differ, are in order, are odd, even or prime, or form a permutation.

use super::{Claim, Drafter, Fact, Side};
use crate::description::tree::{Count, Formula, Property, Rule, Sign, ValueKind};
use crate::statement::phrases::Sense;

const ORDERS: [Sense; 4] = [Sense::Ascending, Sense::Increasing, Sense::Descending, Sense::Decreasing];
/// Single values that are all to differ. Each pair takes a rule.
const MOST_APART: usize = 5;

pub fn order(drafter: &Drafter, at: usize) -> Option<Claim> {
    let text = drafter.text;
    let before = text.sentence(at).start..at;
    // "A unique answer" is one answer.
    let is_single = text.written(at.saturating_sub(1)..at + 1) == "a unique";
    let is_excused = is_single
        || text.has(before.clone(), &[Sense::Excuse])
        || text.has(text.clause(at), &[Sense::If, Sense::AtLeast]);
    if text.is_used(at) || is_excused {
        return None;
    }
    let is_its_own = |other: &usize| {
        let is_no_two = *other < at
            && text.is(*other, &[Sense::Condition])
            && text.written(*other..other + 1).contains(' ');
        *other == at || is_no_two || text.is(*other, &[Sense::Strictly, Sense::Not])
    };
    let claim = |facts: Vec<Fact>| Claim::worded(facts, text.clause(at).filter(is_its_own));
    if let Some(listed) = text.listed(at) {
        let (sign, id) = (listed.order?, *drafter.named_at(&listed.member(), at).first()?);
        return sorting(drafter, id, "<≤".contains(sign), "<>".contains(sign)).map(claim);
    }
    let explains = text.tokens[at].explains;
    let is_denied = text.has(before, &[Sense::Not, Sense::Condition]);
    let facts = match text.sense(at)? {
        Sense::Distinct if !text.has(at.saturating_sub(2)..at, &[Sense::CountOf]) && !text.is_negated(at) => {
            drafter.distinct(at)
        }
        Sense::Same if is_denied && (!explains || text.is_negated(at) && drafter.plan.fields.len() > 2) => {
            drafter.distinct(at)
        }
        Sense::Once if !explains => drafter.distinct(at),
        sense if ORDERS.contains(&sense) => {
            return Claim::first_of(drafter.told_order(at, sense).into_iter().map(claim));
        }
        // Of a column of times, and not of queries that are simply made one by one.
        Sense::Chronological if drafter.fields_in(&text.sentence(at)).is_empty() => {
            drafter.told_order(at, Sense::Ascending).pop()
        }
        Sense::Odd if !explains => drafter.filter(at, Property::Odd),
        Sense::Even if !explains => drafter.filter(at, Property::Even),
        Sense::Prime if !explains && !text.is_negated(at) => drafter.filter(at, Property::Prime),
        Sense::NonZero if !explains => for_each(drafter.subjects(at), |id| Fact::Rule(non_zero(id))),
        Sense::Permutation => drafter.permutation(at),
        _ => None,
    };
    facts.map(claim)
}

pub fn non_zero(id: usize) -> Rule {
    Rule::Compare(Formula::Field(id), Sign::Unequal, Formula::number(0))
}

/// `None` if there are no fields.
fn for_each(ids: Vec<usize>, fact: impl Fn(usize) -> Fact) -> Option<Vec<Fact>> {
    (!ids.is_empty()).then(|| ids.into_iter().map(fact).collect())
}

pub fn sorting(drafter: &Drafter, id: usize, rises: bool, is_strict: bool) -> Option<Vec<Fact>> {
    let mut facts = vec![Fact::Property(id, if rises { Property::Sorted } else { Property::Descending })];
    if is_strict {
        facts.push(Fact::Property(id, Property::Distinct));
    }
    drafter.plan.is_many(id).then_some(facts)
}

impl Drafter<'_> {
    /// What the word may mean, the likeliest first.
    fn told_order(&self, at: usize, sense: Sense) -> Vec<Vec<Fact>> {
        if self.text.has(at + 1..self.text.clause(at).end, &ORDERS) {
            return vec![Vec::new()];
        }
        let rises = matches!(sense, Sense::Ascending | Sense::Increasing);
        let is_loose = matches!(sense, Sense::Ascending | Sense::Descending);
        let mut ids = self.subjects(at);
        ids.retain(|&id| self.plan.is_many(id));
        let rows = ids.first().and_then(|&first| self.plan.rows_of(first));
        match (&ids[..], rows) {
            // "Ascending" is often said of a list that has equal values.
            (&[id], _) => {
                let sorted = |is_strict| sorting(self, id, rises, is_strict);
                [!is_loose, false].into_iter().filter_map(sorted).collect()
            }
            (_, Some(repeat)) if rises && is_loose && self.plan.row(repeat) == ids => {
                vec![vec![Fact::SortedRows(repeat)]]
            }
            _ => Vec::new(),
        }
    }

    fn distinct(&self, at: usize) -> Option<Vec<Fact>> {
        let (text, plan) = (self.text, &self.plan);
        let clause = text.clause(at);
        let is_named = !self.names_in(clause.clone()).is_empty();
        let is_general = self.fields_in(&text.sentence(at)).is_empty() && !is_named;
        let is_before_noun = text.sense(at + 1).is_some_and(|sense| sense.is_value() || sense.is_adjective())
            || text.name(at + 1).is_some();
        let is_of_letters = text.has(at..at + 4, &[Sense::Letters]);
        let is_explanation = text.tokens[at].explains && !text.tokens[at].is_bracketed && is_before_noun;
        if is_explanation || (is_general && text.has(clause.clone(), &[Sense::Letters]) && !is_of_letters) {
            return None;
        }
        let ids = if is_general { self.distinct_things(at) } else { self.subjects(at) };
        let first = &plan.fields[*ids.first()?];
        let is_declaration = is_before_noun && !self.fields_in(&(at..text.sentence(at).end)).is_empty();
        let is_within_row = (is_declaration && first.length.is_none())
            || (is_named && !text.has(clause, &[Sense::All, Sense::Pairs]));
        match ids[..] {
            [id] if first.is_text() && is_of_letters => {
                let mut facts = vec![Fact::Property(id, Property::DistinctLetters)];
                if self.lacks(id, Side::High) {
                    facts.push(Fact::Bound(id, Side::High, Formula::number(26)));
                }
                Some(facts)
            }
            [id] => plan.is_many(id).then(|| vec![Fact::Property(id, Property::Distinct)]),
            [one, other] if is_within_row && first.length.is_none() => {
                Some(vec![Fact::Rule(Rule::apart(one, other))])
            }
            _ if first.length.is_some() => for_each(ids, |id| Fact::Property(id, Property::Distinct)),
            _ if !plan.is_many(ids[0]) => {
                let above = |one: usize| ids.iter().filter(move |&&other| one < other);
                let rules = ids.iter().flat_map(|&one| above(one).map(move |&other| Rule::apart(one, other)));
                (ids.len() <= MOST_APART).then(|| rules.map(Fact::Rule).collect())
            }
            _ => self.distinct_rows(ids),
        }
    }

    /// What a sentence with no name in it means by "the strings", "the same position" or "all of them".
    fn distinct_things(&self, at: usize) -> Vec<usize> {
        let text = self.text;
        let fields = &self.plan.fields;
        let clause = text.clause(at);
        if text.has(clause.clone(), &[Sense::List]) && text.has(clause.clone(), &[Sense::All]) {
            return self.plan.ids().filter(|&id| fields[id].length.is_some()).collect();
        }
        let list = self.field_before(at, |id| self.plan.is_many(id));
        let Some(last) = list.or(self.field_before(at, |_| true)) else { return Vec::new() };
        let mut ids = match self.plan.rows_of(last) {
            _ if fields[last].length.is_some() => vec![last],
            Some(repeat) => self.plan.row(repeat),
            None => self.with_companions(last),
        };
        let about = if text.is(at, &[Sense::Same]) { at..at + 2 } else { clause };
        if text.has(about.clone(), &[Sense::String]) {
            ids.retain(|&id| fields[id].is_text());
        } else if ids.len() > 2 && list.is_some() && !text.has(about, &[Sense::Point, Sense::Quantity]) {
            ids.clear();
        }
        ids
    }

    /// Of several columns, only a point is plainly one thing.
    fn distinct_rows(&self, ids: Vec<usize>) -> Option<Vec<Fact>> {
        let mut point = ids.clone();
        point.retain(|&id| ["x", "y", "z"].contains(&&*self.plan.fields[id].said.base()));
        let key = if ids.len() == 2 { ids } else { point };
        (2..=3).contains(&key.len()).then(|| vec![Fact::Rule(Rule::Distinct(key))])
    }

    fn filter(&self, at: usize, property: Property) -> Option<Vec<Fact>> {
        let text = self.text;
        let is_formula = |term: &Formula| matches!(term, Formula::Op(..)) && !term.names().is_empty();
        let term = text.clause(at).filter_map(|other| text.amount(other)).find(is_formula);
        if let Some(term) = term
            && property != Property::Prime
            && !text.sense(at + 1).is_some_and(Sense::is_value)
        {
            let remainder = self.resolved(&term, self.last_named_in(&term, at)?)?.op('%', Formula::number(2));
            let wanted = Formula::number(u8::from(property == Property::Odd));
            return Some(vec![Fact::Rule(Rule::Compare(remainder, Sign::Equal, wanted))]);
        }
        let is_of_a_length = text.has(text.clause(at), &[Sense::Length, Sense::CountOf, Sense::Sum])
            || text.is(at + 1, &[Sense::CountOf]);
        let ids = self.subjects(at);
        if is_of_a_length || ids.iter().any(|&id| self.plan.fields[id].form != ValueKind::Integer) {
            return None;
        }
        for_each(ids, |id| Fact::Property(id, property))
    }

    fn permutation(&self, at: usize) -> Option<Vec<Fact>> {
        let is_array = |id: &usize| matches!(self.plan.fields[*id].length, Some(Count::Of(_)));
        let mut ids = self.names_in(self.text.clause(at));
        if !ids.iter().any(is_array) {
            ids = self.fields_in(&self.text.sentence(at));
        }
        if ids.is_empty() {
            ids.extend(self.field_before(at, |_| true));
        }
        ids.retain(is_array);
        let mut facts = Vec::new();
        for id in ids {
            let field = &self.plan.fields[id];
            let is_from_zero = field.said.shows_zero();
            let greatest = field.length.as_ref()?.expr()?.clone().plus(-i64::from(is_from_zero));
            if field.high.as_ref().is_some_and(|high| *high != greatest) {
                return None;
            }
            facts.push(Fact::Form(id, ValueKind::Permutation { is_from_zero }));
        }
        (!facts.is_empty()).then_some(facts)
    }
}
