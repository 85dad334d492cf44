//! Which values a name or a phrase speaks of.

use std::ops::Range;

use super::Drafter;
use crate::statement::phrases::Sense;
use crate::statement::plan::{DraftField, product_of_letters};
use crate::statement::text::{Formula, Name, Piece};

impl Drafter<'_> {
    /// Every field of that name. `x_i` also covers `x_1` and `x_2`.
    pub fn named(&self, name: &Name) -> Vec<usize> {
        let key = name.key();
        let matching = |fits: &dyn Fn(&Name) -> bool| {
            let is_it = |&id: &usize| self.plan.fields[id].said.name.as_ref().is_some_and(fits);
            Vec::from_iter(self.plan.ids().filter(is_it))
        };
        let is_running = |index: &str| index.chars().all(|letter| "ijk".contains(letter));
        let tiers = [
            matching(&|own| own.key() == key),
            matching(&|own| own.base == key),
            matching(&|own| own.key().eq_ignore_ascii_case(&key) && !self.is_defined(name)),
            // A flattened `ak` or `fij`.
            matching(&|own| own.is_indexed() && key.strip_prefix(&own.base).is_some_and(is_running)),
        ];
        tiers.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default()
    }

    /// As in "let N be the sum of n", where N is no slip for n.
    fn is_defined(&self, name: &Name) -> bool {
        let text = self.text;
        text.whole().any(|at| text.name(at).as_ref() == Some(name) && text.has(at..at + 4, &[Sense::Sum]))
    }

    /// Those of them that are meant at this token, where a name is used twice.
    pub fn named_at(&self, name: &Name, at: usize) -> Vec<usize> {
        let all = self.named(name);
        let end = self.text.sentence(at).end;
        let key = |id: usize| self.plan.fields[id].said.name.as_ref().map(Name::key);
        let is_meant = |id: &usize| {
            let twins = all.iter().copied().filter(|&other| key(other) == key(*id));
            let latest =
                |before: usize| twins.clone().rfind(|&other| self.plan.fields[other].said.at < before);
            let in_sentence = latest(at + 1)
                .filter(|&twin| self.text.sentence(at).contains(&self.plan.fields[twin].said.at));
            in_sentence.or(latest(end)).or(twins.clone().next()) == Some(*id)
        };
        all.iter().copied().filter(is_meant).collect()
    }

    /// The last field that a formula at this token names.
    pub fn last_named_in(&self, expr: &Formula, at: usize) -> Option<usize> {
        expr.names().iter().flat_map(|name| self.named_at(name, at)).max()
    }

    /// With its names as the field `from` sees them. An index stays a name.
    pub fn resolved(&self, expr: &Formula, from: usize) -> Option<Formula> {
        self.resolved_at(expr, from, self.plan.fields.get(from)?.said.at)
    }

    /// The same for a formula at this token.
    pub fn resolved_at(&self, expr: &Formula, from: usize, at: usize) -> Option<Formula> {
        let find = |name: &Name| {
            let fields = &self.plan.fields;
            let mut ids = self.named(name);
            let index = |id: usize| fields[id].said.name.as_ref().map(|own| &own.index);
            let distance = |id: usize| fields[id].line.abs_diff(fields[from].line);
            let is_hidden = |id: usize| fields[id].is_of_a_kind && distance(id) > 0;
            ids.retain(|&id| !is_hidden(id));
            let meant = self.named_at(name, at);
            let nearest = ids.into_iter().min_by_key(|&id| {
                (id != from, distance(id) > 0, !meant.contains(&id), distance(id), index(id) != index(from))
            });
            let is_its_length = |own: &Name| own.key() == name.key();
            let string = || fields.iter().position(|field| field.said.length_name.iter().any(is_its_length));
            nearest
                .map(Formula::Field)
                .or_else(|| Some(Formula::Call("len", vec![Formula::Field(string()?)])))
        };
        let resolved = expr.replaced(&|leaf| {
            let name = leaf.as_name()?;
            let is_index = name.key() == "i" && self.plan.is_many(from);
            find(name).or_else(|| product_of_letters(name, &find)).or(is_index.then(|| leaf.clone()))
        });
        resolved.map(|expr| self.with_lengths(expr))
    }

    /// Bars round a string are its length.
    fn with_lengths(&self, expr: Formula) -> Formula {
        let is_text = |expr: &Formula| expr.as_field().is_some_and(|id| self.plan.fields[id].is_text());
        match expr {
            Formula::Call("abs", inner) if is_text(&inner[0]) => Formula::Call("len", inner),
            Formula::Call(function, inner) => {
                Formula::Call(function, inner.into_iter().map(|part| self.with_lengths(part)).collect())
            }
            Formula::Op(left, sign, right) => self.with_lengths(*left).op(sign, self.with_lengths(*right)),
            other => other,
        }
    }

    pub fn is_radius(&self, id: usize) -> bool {
        let field = &self.plan.fields[id];
        field.said.base() == "r" && field.is_number() && self.text.says(&[Sense::Radius])
    }

    /// It is one of the first two values of a row, as the ends of an edge are.
    pub fn starts_its_row(&self, id: usize) -> bool {
        self.plan.rows_of(id).is_some_and(|repeat| self.plan.row(repeat).iter().take(2).any(|&own| own == id))
    }

    pub fn fields_in(&self, tokens: &Range<usize>) -> Vec<usize> {
        self.plan.ids().filter(|&id| tokens.contains(&self.plan.fields[id].said.at)).collect()
    }

    /// The field that was spoken of last before this token.
    pub fn field_before(&self, at: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
        let place = |id: usize| self.plan.fields[id].said.at;
        self.plan.ids().filter(|&id| fits(id) && place(id) <= at).max_by_key(|&id| place(id))
    }

    /// The fields that names in these tokens stand for. The n of "n numbers" is none of them.
    pub fn names_in(&self, tokens: Range<usize>) -> Vec<usize> {
        let text = self.text;
        let comparisons = [Sense::From, Sense::To, Sense::Above, Sense::Below, Sense::AtMost];
        let is_subject = |&at: &usize| {
            let counts_things =
                text.noun_after(at).is_some() || text.is(at + 1, &[Sense::Point, Sense::Edges]);
            !counts_things && !text.is(at.wrapping_sub(1), &comparisons)
        };
        let names = tokens.filter(is_subject).filter_map(|at| match self.text.piece(at)? {
            Piece::Term(Formula::Call("abs", inner)) => Some((inner[0].as_name()?.clone(), at)),
            _ => Some((self.text.name(at)?, at)),
        });
        let mut ids: Vec<_> = names.flat_map(|(name, at)| self.named_at(&name, at)).collect();
        ids.dedup();
        ids
    }

    /// The field that another sentence calls by the same words as "the number of" here.
    pub fn counter_of(&self, at: usize) -> Option<usize> {
        let text = self.text;
        let thing = |at: usize| {
            let word = (at + 1..at + 4).find(|&next| !text.is(next, &[Sense::Plain]))?;
            Some(text.written(word..word + 1))
        };
        let mut earlier = 0..text.sentence(at).start;
        let twin = earlier.find(|&other| text.is(other, &[Sense::CountOf]) && thing(other) == thing(at))?;
        let sentence = text.sentence(twin);
        let fields = self.fields_in(&sentence);
        let counted = text.find(sentence, &[Sense::CountOf, Sense::Length]);
        let place = counted.iter().position(|&other| other == twin)?;
        fields.get(place).copied().filter(|_| place == 0 || counted.len() == fields.len())
    }

    /// A field with those that are listed in the same breath: "integers a, b (…) and c".
    pub fn with_companions(&self, id: usize) -> Vec<usize> {
        let (text, fields) = (self.text, &self.plan.fields);
        let joins =
            |at: usize| text.tokens[at].is_bracketed || text.is_mark(at, ",") || text.is(at, &[Sense::And]);
        let are_together = |first: usize| {
            let (at, next) = (fields[first].said.at, fields[first + 1].said.at);
            (at + 1..next).all(joins) && text.sentence(at).contains(&next)
        };
        let start = (0..id).rfind(|&before| !are_together(before)).map_or(0, |before| before + 1);
        let end = (id..fields.len() - 1).find(|&last| !are_together(last)).unwrap_or(fields.len() - 1);
        (start..=end).collect()
    }

    /// What a word such as "distinct" or "odd" is said of.
    pub fn subjects(&self, at: usize) -> Vec<usize> {
        let text = self.text;
        let clause = text.clause(at);
        let is_noun =
            |next: usize| text.sense(next).is_some_and(Sense::is_value) || text.name(next).is_some();
        let is_before_noun = (at + 1..clause.end.min(at + 5)).any(is_noun) && !text.tokens[at].explains;
        let is_unnamed = |id: usize| self.plan.fields[id].said.name.is_none();
        let is_its_own = |id: usize| {
            let place = self.plan.fields[id].said.at;
            let has_other_noun =
                is_unnamed(id) && (at + 1..place).any(|next| text.noun_after(next).is_some());
            !text.has(at..place, &[Sense::Lines]) && (text.is(at + 1, &[Sense::List]) || !has_other_noun)
        };
        let following = self.fields_in(&(at..text.sentence(at).end));
        if let Some(&id) = following.first().filter(|&&id| is_before_noun && is_its_own(id)) {
            let field = &self.plan.fields[id];
            return match text.constant(at.wrapping_sub(1)) {
                // "Three positive integers: the length a, the width b and the height c".
                Some(count) if count > 1.0 && field.length.is_none() => {
                    (id..self.plan.fields.len()).take(count as usize).collect()
                }
                _ if is_unnamed(id) && field.said.noun != Some(Sense::CountOf) => {
                    following.into_iter().filter(|&other| is_unnamed(other)).collect()
                }
                _ => self.with_companions(id),
            };
        }
        let named = self.names_in(clause.start..at);
        let named = if named.is_empty() { self.names_in(at..clause.end) } else { named };
        if !named.is_empty() {
            return named;
        }
        self.field_before(at, |_| true).map(|id| self.with_companions(id)).unwrap_or_default()
    }

    /// For a sentence that speaks of no value in particular: the numbers that it covers, if it says "all".
    pub fn all_meant(&self, at: usize) -> Option<Vec<usize>> {
        let sentence = self.text.sentence(at);
        let head = sentence.start..at;
        let is_general = self.text.has(head.clone(), &[Sense::All, Sense::Input, Sense::Quantity])
            || self.text.is(sentence.start, &[Sense::Number]);
        if !is_general || !self.fields_in(&sentence).is_empty() || !self.names_in(head.clone()).is_empty() {
            return None;
        }
        let covers_counts = !self.text.has(head.clone(), &[Sense::Quantity, Sense::List, Sense::Matrix])
            && self.text.has(head, &[Sense::Input])
            || self.text.is(sentence.start + 1, &[Sense::Number, Sense::Integer])
                && !self.text.is(sentence.start, &[Sense::Each]);
        let is_meant = |field: &DraftField| field.is_number() && (covers_counts || !field.is_count);
        Some(self.plan.ids().filter(|&id| is_meant(&self.plan.fields[id])).collect())
    }
}
