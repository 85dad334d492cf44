//! Sums over all cases or over one array, and tallies such as "at least one `X`".

use super::Drafter;
use super::bounds::Side;
use super::worded::Worded;
use crate::statement::phrases::Sense;
use crate::statement::plan::Part;
use crate::statement::text::{Expr, Piece};

impl Drafter<'_> {
    /// "The sum of n and the sum of q over all test cases do not exceed 10^5."
    pub fn add_totals(&mut self) {
        let text = self.text;
        let mut next = 0;
        for at in text.find(text.whole(), &[Sense::Sum]) {
            let sentence = text.sentence(at);
            let is_comparison = |next: &usize| {
                Worded::at(text, *next).is_some()
                    || text.is(*next, &[Sense::Equals]) && text.amount(next + 1).is_some()
            };
            let Some(verb) =
                (at..sentence.end).find(is_comparison).filter(|_| at >= next && !text.is_aside(at))
            else {
                continue;
            };
            next = verb;
            let (sign, mut bounds, mut end) = match Worded::at(text, verb) {
                Some(Worded { high: Some(high), is_strict, tokens, .. }) => {
                    ('≤', vec![high.plus(-i64::from(is_strict))], tokens.end)
                }
                Some(Worded { low: Some(low), is_strict, tokens, .. }) => {
                    ('≥', vec![low.plus(i64::from(is_strict))], tokens.end)
                }
                _ => ('=', Vec::from_iter(text.amount(verb + 1)), verb + 2),
            };
            if text.has(end..sentence.end, &[Sense::Respectively]) && text.is(end, &[Sense::And]) {
                bounds.extend(text.amount(end + 1));
                end += 2;
            }
            let terms = self.summed(at, verb);
            // The digits of a number cannot be counted.
            let is_of_digits = text.has(at..verb, &[Sense::Length, Sense::Digits])
                && terms.iter().any(|term| term.as_field().is_some_and(|id| !self.plan.fields[id].is_count));
            let mut holds = !terms.is_empty() && !is_of_digits;
            for (number, term) in terms.iter().enumerate() {
                let last = term.fields().into_iter().max().unwrap_or(0);
                let bound = self.resolved(&bounds[number.min(bounds.len() - 1)], last);
                holds = holds && bound.is_some_and(|bound| self.add_total(term, sign, &bound, at));
            }
            if holds {
                text.mark_used(at..end);
            }
        }
    }

    fn summed(&self, at: usize, verb: usize) -> Vec<Expr> {
        let text = self.text;
        let is_of_lengths = text.has(at..verb, &[Sense::Length, Sense::Letters]);
        let mut terms = Vec::new();
        for place in at..verb {
            let Some(term) = text.amount(place).or(text.name(place).map(Expr::Name)) else { continue };
            let last = term.names().iter().flat_map(|name| self.named_at(name, place)).max();
            let term = self.resolved(&term, last.unwrap_or(0)).filter(|term| !term.fields().is_empty());
            // Not the t of "over all t test cases".
            terms.extend(term.filter(|_| !text.is(place + 1, &[Sense::Cases])));
        }
        if terms.is_empty() {
            terms.extend(
                text.find(at..verb, &[Sense::CountOf])
                    .into_iter()
                    .filter_map(|at| self.counter_of(at))
                    .map(Expr::Field),
            );
        }
        if terms.is_empty() && is_of_lengths {
            let is_long = |id: usize| {
                self.plan.fields[id].length.is_some()
                    || self.plan.fields[id].is_text()
                        && self.plan.fields[id].seen.iter().any(|word| word.len() > 1)
            };
            terms.extend(self.field_before(at, is_long).map(Expr::Field));
        }
        let measured = |term: Expr| {
            let Some(field) = term.as_field().map(|id| &self.plan.fields[id]) else { return term };
            match field.length.as_ref().and_then(|length| length.expr()) {
                _ if field.is_text() => Expr::Call("len", vec![term]),
                Some(length) if is_of_lengths => length.clone(),
                _ => term,
            }
        };
        terms.into_iter().map(measured).collect()
    }

    /// `at` is a token of its sentence.
    pub fn add_total(&mut self, term: &Expr, sign: char, bound: &Expr, at: usize) -> bool {
        let Some(last) = term.fields().into_iter().max() else { return false };
        let is_in_cases =
            self.plan.fields[last].repeats.iter().any(|&repeat| self.plan.repeats_cases(repeat));
        let is_said_of_all = self.text.has(self.text.sentence(at), &[Sense::Cases, Sense::Input])
            && bound.constant().is_some();
        let is_of_an_array = self.plan.fields[last].length.is_some() && !matches!(term, Expr::Call("len", _));
        let is_local = is_in_cases && !is_said_of_all && (is_of_an_array || bound.constant().is_none());
        let bound = if sign == '<' { bound.clone().plus(-1) } else { bound.clone() };
        let relation = match sign {
            '=' => "==",
            '≥' => ">=",
            _ => "<=",
        };
        let start = if is_local { "where sum of" } else { "sum of" };
        let term_text = term.text(&|id| self.plan.fields[id].name.clone());
        let rule = format!("{start} {term_text} {relation} {}", self.plan.formula(&bound, last));
        let add = |plan: &mut super::super::plan::Plan| {
            if is_local { plan.add_rule(rule, vec![last]) } else { plan.add_total(rule, last) }
        };
        if !self.attempt(add) {
            return false;
        }
        if term.only_grows() && relation != ">=" {
            self.ceilings.extend(term.fields().into_iter().map(|id| (id, bound.clone())));
        }
        true
    }

    pub fn add_ceilings(&mut self) {
        for (id, ceiling) in std::mem::take(&mut self.ceilings) {
            let field = &self.plan.fields[id];
            let is_never_negative =
                field.is_text() || self.plan.least(&Expr::Field(id)).is_some_and(|least| least >= 0.0);
            if is_never_negative && self.lacks(id, Side::High) {
                self.set_side(id, Side::High, ceiling);
            }
        }
    }

    /// "At least one `X`", "exactly one `S`", "at least one query of type 2".
    pub fn add_tallies(&mut self) {
        let text = self.text;
        for at in text.find(text.whole(), &[Sense::AtLeast, Sense::Exactly, Sense::AtMost]) {
            let is_one = text.amount(at + 1).and_then(|amount| amount.constant()) == Some(1.0);
            if !is_one || text.is_used(at) || text.tokens[at].explains {
                continue;
            }
            let clause = text.clause(at);
            let holds = match text
                .find(clause.clone(), &[Sense::Type])
                .first()
                .and_then(|&at| text.type_number(at))
            {
                Some(number) => text.is(at, &[Sense::AtLeast]) && self.add_needed_kind(&number.to_string()),
                None => self.add_letter_tally(at),
            };
            if holds {
                text.mark_used(clause);
            }
        }
    }

    fn add_needed_kind(&mut self, wanted: &str) -> bool {
        let place = self
            .plan
            .parts
            .iter()
            .position(|part| matches!(part, Part::Kind { literal, .. } if literal == wanted));
        place.is_some_and(|place| {
            self.attempt(|plan| {
                if let Part::Kind { is_needed, .. } = &mut plan.parts[place] {
                    *is_needed = true;
                }
            })
        })
    }

    fn add_letter_tally(&mut self, at: usize) -> bool {
        let text = self.text;
        let words = match text.sense(at) {
            Some(Sense::AtLeast) => "at least",
            Some(Sense::AtMost) => "at most",
            _ => "exactly",
        };
        let is_tally =
            |other: usize| other != at && text.is(other, &[Sense::AtLeast, Sense::Exactly, Sense::AtMost]);
        let quoted = |other: usize| {
            if let Piece::Quoted(word) = text.piece(other)? {
                Some(word).filter(|word| word.len() == 1)
            } else {
                None
            }
        };
        let clause = text.clause(at);
        let mut letters: Vec<_> =
            (at..clause.end).take_while(|&other| !is_tally(other)).filter_map(quoted).collect();
        if letters.is_empty() {
            letters = (clause.start..at).filter_map(quoted).collect();
        }
        // "One black cell", where another sentence says which letter is black.
        if let (true, Some(Piece::Word(word))) = (letters.is_empty(), text.piece(at + 2)) {
            let twins = text.whole().filter(|&other| {
                other != at + 2 && matches!(text.piece(other), Some(Piece::Word(own)) if own == word)
            });
            letters = twins.flat_map(|twin| text.clause(twin)).filter_map(quoted).collect();
            letters.truncate(usize::from(letters.len() == 1));
        }
        let Some(id) = self
            .field_before(at, |id| self.plan.fields[id].is_text())
            .filter(|_| !text.has(clause, &[Sense::Not, Sense::All]))
        else {
            return false;
        };
        let name = self.plan.fields[id].name.clone();
        !letters.is_empty()
            && self.attempt(|plan| {
                letters
                    .iter()
                    .for_each(|letter| plan.add_rule(format!("{words} one \"{letter}\" in {name}"), vec![id]))
            })
    }
}
