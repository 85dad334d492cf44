//! Values that differ, are in order, are odd, even or prime, or form a permutation.

use super::Drafter;
use super::bounds::Side;
use crate::statement::phrases::Sense;
use crate::statement::plan::{Count, Form, Plan};
use crate::statement::text::{Expr, Piece};

impl Plan {
    pub fn set_apart(&mut self, first: usize, second: usize) {
        let last = first.max(second);
        let rule =
            format!("{} != {}", self.formula(&Expr::Field(first.min(second)), last), self.fields[last].name);
        self.add_rule(rule, vec![first.min(second), last]);
    }
}

impl Drafter<'_> {
    pub fn add_order(&mut self) {
        let text = self.text;
        for at in text.whole() {
            let is_excused = text.has(text.sentence(at).start..at, &[Sense::Excuse])
                || text.has(text.clause(at), &[Sense::If, Sense::AtLeast]);
            if text.is_used(at) || is_excused {
                continue;
            }
            let is_negated = text.has(text.sentence(at).start..at, &[Sense::Not, Sense::Condition]);
            let explains = text.tokens[at].explains;
            let holds = match (text.piece(at), text.sense(at)) {
                (Some(Piece::Listed(listed)), _) => {
                    let ids = self.named_at(&listed.member(), at);
                    listed.order.zip(ids.first()).is_some_and(|(sign, &id)| {
                        self.add_sorting(id, "<≤".contains(sign), "<>".contains(sign))
                    })
                }
                (_, Some(Sense::Distinct))
                    if !text.has(at.saturating_sub(2)..at, &[Sense::CountOf]) && !text.is_negated(at) =>
                {
                    self.add_distinct(at)
                }
                (_, Some(Sense::Same))
                    if is_negated && (!explains || text.is_negated(at) && self.plan.fields.len() > 2) =>
                {
                    self.add_distinct(at)
                }
                (_, Some(Sense::Once)) if !explains => self.add_distinct(at),
                (
                    _,
                    Some(
                        sense
                        @ (Sense::Ascending | Sense::Increasing | Sense::Descending | Sense::Decreasing),
                    ),
                ) => self.add_told_order(at, sense),
                // Of a column of times, and not of queries that are simply made one by one.
                (_, Some(Sense::Chronological)) if self.fields_in(&text.sentence(at)).is_empty() => {
                    self.add_told_order(at, Sense::Ascending)
                }
                (_, Some(Sense::Odd)) if !explains => self.add_filter(at, "odd"),
                (_, Some(Sense::Even)) if !explains => self.add_filter(at, "even"),
                (_, Some(Sense::Prime)) if !explains && !text.is_negated(at) => self.add_filter(at, "prime"),
                (_, Some(Sense::NonZero)) if !explains => self.add_non_zero(at),
                (_, Some(Sense::Permutation)) => self.add_permutation(at),
                _ => false,
            };
            if holds {
                let is_its_own = |other: &usize| {
                    *other == at
                        || text.is(*other, &[Sense::Strictly])
                        || text.written(*other..other + 1).to_lowercase().contains(' ')
                            && text.is(*other, &[Sense::Condition])
                            && *other < at
                };
                text.mark_used(text.clause(at).filter(is_its_own));
            }
        }
    }

    pub fn add_words(&mut self, id: usize, words: &[&str]) -> bool {
        let is_implied = matches!(&self.plan.fields[id].form, Form::Whole(form) if form.starts_with("permutation"))
            && words == ["distinct"];
        is_implied || self.attempt(|plan| words.iter().for_each(|word| plan.fields[id].add_word(*word)))
    }

    pub fn add_sorting(&mut self, id: usize, rises: bool, is_strict: bool) -> bool {
        let order = if rises { "sorted" } else { "descending" };
        self.plan.is_many(id) && self.add_words(id, &[order, "distinct"][..1 + usize::from(is_strict)])
    }

    fn add_told_order(&mut self, at: usize, sense: Sense) -> bool {
        let rises = matches!(sense, Sense::Ascending | Sense::Increasing);
        let is_said_again = self.text.has(
            at + 1..self.text.clause(at).end,
            &[Sense::Ascending, Sense::Increasing, Sense::Descending, Sense::Decreasing],
        );
        let is_loose = matches!(sense, Sense::Ascending | Sense::Descending);
        let mut ids = self.subjects(at);
        ids.retain(|&id| self.plan.is_many(id));
        match ids[..] {
            _ if is_said_again => true,
            // "Ascending" is often said of a list that has equal values.
            [id] => self.add_sorting(id, rises, !is_loose) || self.add_sorting(id, rises, false),
            [first, ..]
                if rises
                    && self.plan.rows_of(first).is_some_and(|repeat| self.plan.row(repeat) == ids)
                    && is_loose =>
            {
                let repeat = self.plan.rows_of(first).unwrap_or(0);
                self.attempt(|plan| plan.repeats[repeat].words.extend(["sorted"]))
            }
            _ => false,
        }
    }

    fn add_distinct(&mut self, at: usize) -> bool {
        let text = self.text;
        let is_general =
            self.fields_in(&text.sentence(at)).is_empty() && self.names_in(text.clause(at)).is_empty();
        let ids = if is_general { self.distinct_things(at) } else { self.subjects(at) };
        let fields = &self.plan.fields;
        let is_before_noun = text.sense(at + 1).is_some_and(|sense| sense.is_value() || sense.is_adjective())
            || text.name(at + 1).is_some();
        let is_declaration = is_before_noun && !self.fields_in(&(at..text.sentence(at).end)).is_empty();
        let is_named = !self.names_in(text.clause(at)).is_empty();
        if text.tokens[at].explains && !text.tokens[at].is_bracketed && is_before_noun {
            return false;
        }
        if is_general
            && text.has(text.clause(at), &[Sense::Letters])
            && !text.has(at..at + 4, &[Sense::Letters])
        {
            return false;
        }
        match ids[..] {
            [id] if fields[id].is_text() && text.has(at..at + 4, &[Sense::Letters]) => {
                let letters = Expr::number(26);
                self.add_words(id, &["with distinct letters"])
                    && (!self.lacks(id, Side::High) || self.set_side(id, Side::High, letters))
            }
            [id] => self.plan.is_many(id) && self.add_words(id, &["distinct"]),
            [first, second]
                if is_declaration && fields[first].length.is_none()
                    || !self.plan.is_many(first)
                    || is_named && !text.has(text.clause(at), &[Sense::All, Sense::Pairs]) =>
            {
                self.attempt(|plan| plan.set_apart(first, second))
            }
            [first, ..] if fields[first].length.is_some() => {
                ids.iter().all(|&id| self.add_words(id, &["distinct"]))
            }
            [first, ..] if !self.plan.is_many(first) => {
                ids.len() <= 5
                    && self.attempt(|plan| {
                        ids.iter()
                            .for_each(|&a| ids.iter().filter(|&&b| a < b).for_each(|&b| plan.set_apart(a, b)))
                    })
            }
            _ => self.add_distinct_rows(&ids),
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
        let Some(last) =
            self.field_before(at, |id| self.plan.is_many(id)).or(self.field_before(at, |_| true))
        else {
            return Vec::new();
        };
        let mut ids = match self.plan.rows_of(last) {
            _ if fields[last].length.is_some() => vec![last],
            Some(repeat) => self.plan.row(repeat),
            None => self.with_companions(last),
        };
        let about = if text.is(at, &[Sense::Same]) { at..at + 2 } else { clause };
        if text.has(about.clone(), &[Sense::String]) {
            ids.retain(|&id| fields[id].is_text());
        } else if ids.len() > 2
            && !text.has(about, &[Sense::Point, Sense::Quantity])
            && self.plan.is_many(last)
        {
            ids.clear();
        }
        ids
    }

    /// Of several columns, only a point is plainly one thing.
    fn add_distinct_rows(&mut self, ids: &[usize]) -> bool {
        let is_coordinate = |id: &usize| {
            self.plan.fields[*id]
                .stated
                .as_ref()
                .is_some_and(|name| ["x", "y", "z"].contains(&name.base.to_lowercase().as_str()))
        };
        let point: Vec<_> = ids.iter().copied().filter(is_coordinate).collect();
        let ids = if ids.len() > 2 && (2..=3).contains(&point.len()) { &point } else { ids };
        let names: Vec<_> = ids.iter().map(|&id| self.plan.fields[id].name.as_str()).collect();
        let rule = format!("distinct ({})", names.join(", "));
        (ids.len() == 2 || ids == point && !ids.is_empty())
            && self.attempt(|plan| plan.add_rule(rule, ids.into()))
    }

    fn add_filter(&mut self, at: usize, word: &str) -> bool {
        let term = self.text.clause(at).find_map(|before| {
            self.text.amount(before).filter(|term| matches!(term, Expr::Op(..)) && !term.names().is_empty())
        });
        if let Some(term) =
            term.filter(|_| word != "prime" && !self.text.sense(at + 1).is_some_and(Sense::is_value))
        {
            let Some(last) = term.names().iter().flat_map(|name| self.named_at(name, at)).max() else {
                return false;
            };
            let Some(term) = self.resolved(&term, last) else { return false };
            let rule = format!("({}) % 2 == {}", self.plan.formula(&term, last), u8::from(word == "odd"));
            return self.attempt(|plan| plan.add_rule(rule, term.fields()));
        }
        let is_of_a_length =
            self.text.has(self.text.clause(at), &[Sense::Length, Sense::CountOf, Sense::Sum])
                || self.text.is(at + 1, &[Sense::CountOf]);
        let ids = self.subjects(at);
        !is_of_a_length
            && !ids.is_empty()
            && ids.iter().all(|&id| self.plan.fields[id].form == Form::Integer && self.add_words(id, &[word]))
    }

    fn add_non_zero(&mut self, at: usize) -> bool {
        let ids = self.subjects(at);
        !ids.is_empty()
            && self.attempt(|plan| {
                ids.iter().for_each(|&id| plan.add_rule(format!("{} != 0", plan.fields[id].name), vec![id]))
            })
    }

    fn add_permutation(&mut self, at: usize) -> bool {
        let is_array = |id: &usize| matches!(self.plan.fields[*id].length, Some(Count::Of(_)));
        let in_sentence = self.fields_in(&self.text.sentence(at));
        let mut ids = self.names_in(self.text.clause(at));
        ids.retain(is_array);
        if ids.is_empty() {
            ids = if in_sentence.is_empty() {
                Vec::from_iter(self.field_before(at, |_| true))
            } else {
                in_sentence
            };
            ids.retain(is_array);
        }
        let mut holds = !ids.is_empty();
        for id in ids {
            let field = &self.plan.fields[id];
            let is_from_zero = field.numbers().any(|number| number == 0.0);
            let greatest = field
                .length
                .as_ref()
                .and_then(Count::expr)
                .map(|length| length.clone().plus(-i64::from(is_from_zero)));
            let form = Form::Whole(if is_from_zero { "permutation from 0" } else { "permutation" }.into());
            holds &= (field.high.is_none() || field.high == greatest)
                && self.attempt(|plan| plan.fields[id].form = form);
        }
        holds
    }
}
