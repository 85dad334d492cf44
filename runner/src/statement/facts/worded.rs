//! Bounds in words: "does not exceed 100 by absolute value", "positive", "a 32-bit integer".

use std::ops::Range;

use super::Drafter;
use super::bounds::Side;
use crate::statement::phrases::Sense;
use crate::statement::plan::{Count, Form};
use crate::statement::text::{Expr, Piece, Text};

/// What a phrase such as "between 1 and 100" says.
pub struct Worded {
    pub tokens: Range<usize>,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub is_strict: bool,
}

impl Worded {
    pub fn at(text: &Text, at: usize) -> Option<Worded> {
        let sense = text.sense(at)?;
        let is_filler = |next: usize| {
            text.is(next, &[Sense::Plain, Sense::From, Sense::Absolute]) || text.is_mark(next, "[")
        };
        let first = (at + 1..at + 4).find(|&next| !is_filler(next))?;
        let amount = text.amount(first).filter(|_| text.sentence(at).contains(&first))?;
        let one = |side: Side, is_strict: bool| {
            let (low, high) =
                if side == Side::Low { (Some(amount.clone()), None) } else { (None, Some(amount.clone())) };
            Some(Worded { tokens: at..first + 1, low, high, is_strict })
        };
        let is_negated = text.is_negated(at);
        match sense {
            Sense::Above => one(if is_negated { Side::High } else { Side::Low }, !is_negated),
            Sense::Below => one(if is_negated { Side::Low } else { Side::High }, !is_negated),
            Sense::AtMost => one(Side::High, false),
            Sense::AtLeast => one(Side::Low, false),
            Sense::Between | Sense::From | Sense::Length
                if text.is(first + 1, &[Sense::And, Sense::To, Sense::AtMost])
                    || text.is_mark(first + 1, ",…") =>
            {
                Some(Worded {
                    tokens: at..first + 3,
                    low: Some(amount),
                    high: Some(text.amount(first + 2)?),
                    is_strict: false,
                })
            }
            _ => None,
        }
    }

    /// The noun right after it, as in "at most 100 characters".
    pub fn unit(&self, text: &Text) -> Option<Sense> {
        text.sense(text.noun_after(self.tokens.end - 1)?)
    }
}

impl Drafter<'_> {
    pub fn add_worded_bounds(&mut self) {
        let text = self.text;
        for at in text.whole().filter(|&at| !text.is_aside(at)) {
            let is_numbering =
                text.has(at.saturating_sub(8).max(text.sentence(at).start)..at, &[Sense::Numbered]);
            let Some(worded) = Worded::at(text, at).filter(|_| !text.is_used(at) && !is_numbering) else {
                continue;
            };
            if self.add_worded(&worded) {
                text.mark_used(worded.tokens);
            }
        }
        for at in text.whole().filter(|&at| !text.is_used(at)) {
            if self.add_sign(at)
                || self.add_width(at)
                || self.add_choice(at)
                || text.is(at, &[Sense::LeadingZeros]) && text.is_negated(at)
            {
                text.mark_used([at]);
            }
        }
    }

    pub fn lacks(&self, id: usize, side: Side) -> bool {
        let field = &self.plan.fields[id];
        if side == Side::Low { !field.is_low_stated } else { field.high.is_none() || field.is_bound_assumed }
    }

    fn add_worded(&mut self, worded: &Worded) -> bool {
        let text = self.text;
        let at = worded.tokens.start;
        let sentence = text.sentence(at);
        let head = text.clause(at).start..at;
        let unit = worded.unit(text);
        let side = if worded.high.is_some() { Side::High } else { Side::Low };
        let counts_things = matches!(
            unit,
            Some(
                Sense::Lines
                    | Sense::Cases
                    | Sense::Integer
                    | Sense::Number
                    | Sense::Quantity
                    | Sense::String
                    | Sense::Pairs
            )
        );
        let is_of_a_word = matches!(text.piece(worded.tokens.end), Some(Piece::Word(word)) if word.ends_with('s'))
            && sentence.contains(&worded.tokens.end)
            && unit.is_none();
        let counts_things = counts_things || is_of_a_word;
        let counter = text.find(head.clone(), &[Sense::CountOf]).first().copied();
        let names_values =
            [&worded.low, &worded.high].into_iter().flatten().all(|bound| bound.constant().is_none());
        // "At least one digit is not zero" is no length.
        let is_a_tally = worded.high.is_none()
            && worded.low.as_ref().and_then(Expr::constant) == Some(1.0)
            && worded.tokens.end + 1 < text.clause(at).end;
        if text.has(head.clone(), &[Sense::Sum]) || is_a_tally || (names_values && text.tokens[at].explains) {
            return false;
        }
        if (counts_things || counter.is_some()) && self.bound_unwritten_count(worded) {
            return true;
        }
        let has_text = self.plan.fields.iter().any(|field| field.is_text());
        let is_length = matches!(unit, Some(Sense::Letters | Sense::Digits))
            || (has_text && text.has(sentence.start..worded.tokens.end + 2, &[Sense::Length]));
        let fits = |id: usize| {
            let field = &self.plan.fields[id];
            match unit {
                Some(Sense::Digits) => field.is_text() || field.form == Form::Integer && !field.is_count,
                _ if is_length => field.is_text(),
                _ if counts_things => field.is_count,
                _ => field.is_number(),
            }
        };
        let mut ids = self.names_in(head.clone());
        ids.retain(|&id| fits(id) && !counts_things);
        ids.extend(counter.filter(|_| ids.is_empty()).and_then(|counter| self.counter_of(counter)));
        let is_named = !ids.is_empty();
        if !is_named {
            ids = self.unnamed_subjects(at, &|id| fits(id) && self.lacks(id, side));
        }
        let is_absolute = text.has(sentence, &[Sense::Absolute]) && !is_length;
        let is_said_again = worded.high.is_some()
            && !counts_things
            && counter.is_none()
            && !text.has(text.sentence(at), &[Sense::Promise])
            && self.plan.fields.iter().any(|field| field.high == worded.high);
        let mut holds = !ids.is_empty() || is_said_again;
        for id in ids {
            if unit == Some(Sense::Digits) && !self.plan.fields[id].is_text() {
                holds &= self.bound_digits(id, worded.low.as_ref(), worded.high.as_ref());
                continue;
            }
            let low = worded.low.clone().or(worded.high.clone().filter(|_| is_absolute).map(Expr::negated));
            for (side, bound) in [(Side::High, worded.high.clone()), (Side::Low, low)] {
                let Some(bound) = bound else { continue };
                let Some(bound) = self.resolved(&bound, id) else { return false };
                let bound = if worded.is_strict { side.inside(bound, &self.plan, id) } else { bound };
                let known = side.of(&mut self.plan, id).clone().filter(|_| !self.lacks(id, side));
                holds &= match known {
                    None => self.set_side(id, side, bound),
                    Some(known) if known == bound || !is_named => true,
                    Some(known) => self.set_side(
                        id,
                        side,
                        Expr::Call(if side == Side::High { "min" } else { "max" }, vec![known, bound]),
                    ),
                };
            }
        }
        holds
    }

    /// The values that lack the bound: all of them if the sentence says so, and else the nearest.
    pub fn unnamed_subjects(&self, at: usize, lacks: &dyn Fn(usize) -> bool) -> Vec<usize> {
        if let Some(all) = self.all_meant(at).filter(|all| all.iter().any(|&id| lacks(id))) {
            return all.into_iter().filter(|&id| lacks(id)).collect();
        }
        let sentence = self.text.sentence(at);
        let following = self.fields_in(&(at..sentence.end)).into_iter().find(|&id| lacks(id));
        let before = self.field_before(at, lacks);
        let nearest =
            before.filter(|&id| sentence.contains(&self.plan.fields[id].at)).or(following).or(before);
        let Some(nearest) = nearest else { return Vec::new() };
        let field = &self.plan.fields[nearest];
        let is_alike = |id: usize| {
            let other = &self.plan.fields[id];
            lacks(id)
                && other.is_count == field.is_count
                && (other.is_text() || self.text.sentence(field.at).contains(&other.at))
        };
        let last = (nearest..self.plan.fields.len())
            .take_while(|&id| is_alike(id) && self.plan.fields[id].at <= at.max(field.at))
            .last();
        (0..=last.unwrap_or(nearest)).rev().take_while(|&id| is_alike(id)).collect()
    }

    /// "At most 100 lines", where the input does not say how many there are.
    fn bound_unwritten_count(&mut self, worded: &Worded) -> bool {
        let Some(most) = worded.high.clone().filter(|most| most.constant().is_some()) else { return false };
        let most = most.plus(-i64::from(worded.is_strict));
        let repeat = self
            .plan
            .repeats
            .iter()
            .position(|repeat| repeat.count.expr().is_none() && repeat.most.is_none());
        let array = self
            .plan
            .fields
            .iter()
            .position(|field| field.length == Some(Count::Rest) && field.most.is_none());
        let counts_values =
            matches!(worded.unit(self.text), Some(Sense::Integer | Sense::Number | Sense::Quantity));
        match (repeat, array) {
            (_, Some(id)) if counts_values || repeat.is_none() => {
                self.attempt(|plan| plan.fields[id].most = Some(most))
            }
            (Some(id), _) => self.attempt(|plan| plan.repeats[id].most = Some(most)),
            _ => false,
        }
    }

    /// Of a number with so many digits, whose sign is the statement's.
    fn bound_digits(&mut self, id: usize, least: Option<&Expr>, most: Option<&Expr>) -> bool {
        let digits = |count: Option<&Expr>| {
            count?.constant().map(|count| count as u32).filter(|count| (1..=1_000_000).contains(count))
        };
        let power = |exponent: u32| {
            if exponent <= 6 { Expr::number(10u32.pow(exponent)) } else { Expr::power(10, exponent) }
        };
        let may_be_negative = self.text.has(self.text.whole(), &[Sense::Negative])
            || self.plan.fields[id].numbers().any(|number| number < 0.0);
        let mut holds = true;
        if let Some(most) = digits(most) {
            let high = power(most).plus(-1);
            let is_positive = self.text.has(self.text.whole(), &[Sense::Positive]);
            let low =
                if may_be_negative { high.clone().negated() } else { Expr::number(u8::from(is_positive)) };
            holds &= self.set_both(id, low, high);
        }
        if let Some(least) = digits(least).filter(|least| *least > 1) {
            let low = power(least - 1);
            holds &= match may_be_negative {
                true => {
                    let rule =
                        format!("abs({}) >= {}", self.plan.fields[id].name, self.plan.formula(&low, id));
                    self.attempt(|plan| plan.add_rule(rule, vec![id]))
                }
                false => self.set_side(id, Side::Low, low),
            };
        }
        holds
    }

    /// "A three-digit number", "a 32-bit integer".
    fn add_width(&mut self, at: usize) -> bool {
        let text = self.text;
        let Some(width) = text
            .amount(at.wrapping_sub(1))
            .filter(|_| text.is(at, &[Sense::Bit, Sense::Digits]) && !text.is_used(at - 1))
        else {
            return false;
        };
        let Some(count) = width.constant().map(|count| count as u32) else { return false };
        let mut ids = self.fields_in(&text.sentence(at));
        ids = if ids.is_empty() { self.all_meant(at).unwrap_or_default() } else { ids };
        ids.retain(|&id| {
            self.plan.fields[id].form == Form::Integer
                && !self.plan.fields[id].is_count
                && self.lacks(id, Side::High)
        });
        let mut holds = !ids.is_empty();
        for id in ids {
            if text.is(at, &[Sense::Digits]) {
                holds &= self.bound_digits(id, Some(&width), Some(&width));
            } else if (8..=64).contains(&count) {
                holds &= self.set_side(id, Side::High, Expr::power(2, count - 1).plus(-1));
                if self.lacks(id, Side::Low) {
                    self.set_side(id, Side::Low, Expr::power(2, count - 1).negated());
                }
            }
        }
        holds
    }

    fn add_sign(&mut self, at: usize) -> bool {
        let text = self.text;
        let least = match text.sense(at) {
            Some(Sense::Positive | Sense::Radius) if !text.is_negated(at) => 1,
            Some(Sense::NonNegative) => 0,
            _ => return false,
        };
        let mut ids = self.all_meant(at).unwrap_or_else(|| self.subjects(at));
        if text.has(text.clause(at), &[Sense::Radius]) {
            ids = self
                .plan
                .ids()
                .filter(|&id| {
                    self.plan.fields[id]
                        .stated
                        .as_ref()
                        .is_some_and(|name| name.base.eq_ignore_ascii_case("r"))
                })
                .collect();
        }
        ids.retain(|&id| self.plan.fields[id].is_number());
        for &id in &ids {
            let low = self.plan.fields[id].low.as_ref().and_then(Expr::constant);
            if self.lacks(id, Side::Low)
                || low.is_some_and(|low| low < f64::from(least)) && !text.tokens[at].explains
            {
                let low = if least == 1 {
                    Side::Low.inside(Expr::number(0), &self.plan, id)
                } else {
                    Expr::number(0)
                };
                self.set_side(id, Side::Low, low);
            }
        }
        !ids.is_empty()
    }

    /// Values that are named one by one: "0 or 1", "1 if it is red, 2 if it is blue".
    fn add_choice(&mut self, at: usize) -> bool {
        let text = self.text;
        let Some(id) = self.plan.ids().find(|&id| self.plan.fields[id].at == at) else { return false };
        let field = &self.plan.fields[id];
        if field.form != Form::Integer || field.is_count || !self.lacks(id, Side::High) {
            return false;
        }
        let end = self
            .plan
            .fields
            .iter()
            .map(|other| text.sentence(other.at).start)
            .find(|start| *start > at)
            .unwrap_or(text.tokens.len());
        let value = |next: usize| match text.piece(next)? {
            Piece::Quoted(word) => word.parse().ok(),
            Piece::Chain(chain) if chain.signs == ['='] => chain.groups[1][0].constant(),
            _ if text.noun_after(next).is_some()
                || text.is_used(next)
                || text.is(next - 1, &[Sense::From, Sense::To, Sense::Between]) =>
            {
                None
            }
            Piece::Cardinal(number)
                if *number > 1 || !text.is(next - 1, &[Sense::Or]) && !text.is(next + 1, &[Sense::Or]) =>
            {
                None
            }
            _ => text.amount(next)?.constant(),
        };
        let mut values: Vec<f64> = (at + 1..end).filter_map(value).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values == [-1.0, 1.0] {
            let rule = format!("{} != 0", field.name);
            return self.set_both(id, Expr::number(-1), Expr::number(1))
                && self.attempt(|plan| plan.add_rule(rule, vec![id]));
        }
        let is_a_run =
            values.len() >= 2 && values[0] <= 1.0 && values.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        is_a_run && self.set_both(id, Expr::number(values[0]), Expr::number(values[values.len() - 1]))
    }
}
