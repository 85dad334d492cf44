//! Sums over all cases or over one array, and tallies such as "at least one `X`".

use super::worded::Worded;
use super::{Claim, Drafter, Fact};
use crate::description::tree::{Formula, Part, Rule, Sign};
use crate::statement::phrases::Sense;
use crate::statement::text::Piece;

const TALLIES: [Sense; 3] = [Sense::AtLeast, Sense::Exactly, Sense::AtMost];

/// "The sum of n and the sum of q over all test cases do not exceed 10^5."
pub fn total(drafter: &Drafter, at: usize) -> Option<Claim> {
    let text = drafter.text;
    let is_sum = text.is(at, &[Sense::Sum]) || matches!(text.amount(at), Some(Formula::Call("sum", _)));
    if !is_sum || text.is_used(at) || text.is_aside(at) {
        return None;
    }
    let sentence = text.sentence(at);
    let is_comparison = |next: &usize| {
        Worded::at(text, *next).is_some()
            || (text.is(*next, &[Sense::Equals]) && text.amount(next + 1).is_some())
    };
    let verb = (at..sentence.end).find(is_comparison)?;
    // An earlier "sum" has made the claim for the whole phrase.
    let earlier = (sentence.start..at).rfind(|&before| text.is(before, &[Sense::Sum]));
    if earlier.is_some_and(|earlier| !(earlier..at).any(|between| is_comparison(&between))) {
        return None;
    }
    let (sign, mut bounds, mut end) = match Worded::at(text, verb) {
        Some(Worded { high: Some(high), is_strict, tokens, .. }) => {
            (Sign::AtMost, vec![high.plus(-i64::from(is_strict))], tokens.end)
        }
        Some(Worded { low: Some(low), is_strict, tokens, .. }) => {
            (Sign::AtLeast, vec![low.plus(i64::from(is_strict))], tokens.end)
        }
        _ => (Sign::Equal, vec![text.amount(verb + 1)?], verb + 2),
    };
    if text.has(end..sentence.end, &[Sense::Respectively]) && text.is(end, &[Sense::And]) {
        bounds.extend(text.amount(end + 1));
        end += 2;
    }
    let terms = drafter.summed(at, verb);
    // The digits of a number cannot be counted.
    let is_a_number = |term: &Formula| term.as_field().is_some_and(|id| !drafter.plan.fields[id].is_count);
    let is_of_digits = text.has(at..verb, &[Sense::Length, Sense::Digits]) && terms.iter().any(is_a_number);
    if terms.is_empty() || is_of_digits {
        return None;
    }
    let mut facts = Vec::new();
    for (number, term) in terms.iter().enumerate() {
        let bound =
            drafter.resolved(&bounds[number.min(bounds.len() - 1)], term.fields().into_iter().max()?)?;
        facts.push(Fact::Rule(total_rule(drafter, term, sign, bound, at)?));
    }
    Some(Claim::worded(facts, at..end))
}

/// `at` is a token of its sentence.
pub fn total_rule(drafter: &Drafter, term: &Formula, sign: Sign, bound: Formula, at: usize) -> Option<Rule> {
    let (text, plan) = (drafter.text, &drafter.plan);
    let last = &plan.fields[term.fields().into_iter().max()?];
    let is_in_cases = last.repeats.iter().any(|&repeat| plan.repeats_cases(repeat));
    let is_said_of_all =
        text.has(text.sentence(at), &[Sense::Cases, Sense::Input]) && bound.constant().is_some();
    let is_of_an_array = last.length.is_some() && !matches!(term, Formula::Call("len", _));
    let is_local = is_in_cases && !is_said_of_all && (is_of_an_array || bound.constant().is_none());
    let (sign, bound) = match sign {
        Sign::Below => (Sign::AtMost, bound.plus(-1)),
        Sign::Unequal => return None,
        _ => (sign, bound),
    };
    Some(Rule::Total { term: term.clone(), sign, bound, is_local })
}

/// "At least one `X`", "exactly one `S`", "at least one query of type 2".
pub fn tally(drafter: &Drafter, at: usize) -> Option<Claim> {
    let text = drafter.text;
    let is_one = text.constant(at + 1) == Some(1.0);
    if !text.is(at, &TALLIES) || !is_one || text.is_used(at) || text.tokens[at].explains {
        return None;
    }
    let clause = text.clause(at);
    let facts = match text.find(clause.clone(), &[Sense::Type]).first().and_then(|&at| text.type_number(at)) {
        Some(number) if text.is(at, &[Sense::AtLeast]) => {
            let is_it =
                |part: &Part| matches!(part, Part::Kind { literal, .. } if *literal == number.to_string());
            vec![Fact::NeededKind(drafter.plan.parts.iter().position(is_it)?)]
        }
        Some(_) => return None,
        None => drafter.letter_tallies(at)?,
    };
    Some(Claim::worded(facts, clause))
}

impl Drafter<'_> {
    fn summed(&self, at: usize, verb: usize) -> Vec<Formula> {
        let text = self.text;
        let is_of_lengths = text.has(at..verb, &[Sense::Length, Sense::Letters]);
        let mut terms = Vec::new();
        for place in at..verb {
            let Some(term) = text.amount(place).or(text.name(place).map(Formula::Name)) else { continue };
            let term = if let Formula::Call("sum", mut inner) = term { inner.remove(0) } else { term };
            let last = self.last_named_in(&term, place);
            let term = self.resolved(&term, last.unwrap_or(0)).filter(|term| !term.fields().is_empty());
            // Not the t of "over all t test cases".
            if !text.is(place + 1, &[Sense::Cases]) {
                terms.extend(term);
            }
        }
        if terms.is_empty() {
            let counters = text.find(at..verb, &[Sense::CountOf]).into_iter().map(|at| self.counter_of(at));
            terms = counters.map(|id| id.map(Formula::Field)).collect::<Option<_>>().unwrap_or_default();
        }
        if terms.is_empty() && is_of_lengths {
            let is_long = |id: usize| {
                let field = &self.plan.fields[id];
                field.length.is_some() || field.is_text() && field.said.seen.iter().any(|word| word.len() > 1)
            };
            terms.extend(self.field_before(at, is_long).map(Formula::Field));
        }
        let measured = |term: Formula| {
            let Some(field) = term.as_field().map(|id| &self.plan.fields[id]) else { return term };
            match field.length.as_ref().and_then(|length| length.expr()) {
                _ if field.is_text() => Formula::Call("len", vec![term]),
                Some(length) if is_of_lengths => length.clone(),
                _ => term,
            }
        };
        terms.into_iter().map(measured).collect()
    }

    fn letter_tallies(&self, at: usize) -> Option<Vec<Fact>> {
        let text = self.text;
        let sign = match text.sense(at) {
            Some(Sense::AtLeast) => Sign::AtLeast,
            Some(Sense::AtMost) => Sign::AtMost,
            _ => Sign::Equal,
        };
        let is_tally = |other: usize| other != at && text.is(other, &TALLIES);
        let quoted = |other: usize| match text.piece(other)? {
            Piece::Quoted(word) if word.len() == 1 => Some(word),
            _ => None,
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
        if letters.is_empty() || text.has(clause, &[Sense::Not, Sense::All]) {
            return None;
        }
        let field = self.field_before(at, |id| self.plan.fields[id].is_text())?;
        let tally = |letter: &String| Fact::Rule(Rule::Tally { sign, letter: letter.clone(), field });
        Some(letters.into_iter().map(tally).collect())
    }
}
