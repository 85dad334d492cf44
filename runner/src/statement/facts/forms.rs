//! Whether a value is an integer, a real, a string or a time of day.

use std::collections::BTreeSet;

use super::Drafter;
use super::strings::alphabet_text;
use crate::description::tree::{Property, ValueKind};
use crate::statement::phrases::Sense;
use crate::statement::plan::DraftField;
use crate::statement::text::Formula;

/// For a real whose decimals nobody states, and that the samples write with fewer.
const USUAL_DECIMALS: usize = 2;

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    is_digits(digits) && (word == "0" || !digits.starts_with('0'))
}

fn decimals(word: &str) -> Option<usize> {
    match word.split_once('.') {
        Some((whole, fraction)) => {
            ((is_integer(whole) || whole == "-0") && is_digits(fraction)).then_some(fraction.len())
        }
        None => is_integer(word).then_some(0),
    }
}

/// `hh:mm` or `hh:mm:ss`, if every word is such a time.
fn time_pattern(words: &[String]) -> Option<&'static str> {
    let is_part = |(place, part): (usize, &str)| {
        part.len() == 2 && is_digits(part) && part < if place == 0 { "24" } else { "60" }
    };
    let pattern = ["hh:mm", "hh:mm:ss"]
        .into_iter()
        .find(|pattern| words.iter().all(|word| word.len() == pattern.len()))?;
    let are_times = words.iter().all(|word| word.split(':').enumerate().all(is_part));
    (are_times && !words.is_empty()).then_some(pattern)
}

fn is_its_name(field: &DraftField, expr: &Formula) -> bool {
    expr.as_name().is_some_and(|name| field.said.is_called(name))
}

impl Drafter<'_> {
    pub fn choose_forms(&mut self) {
        for id in self.plan.ids() {
            let mut field = self.plan.fields[id].clone();
            self.choose_form(&mut field);
            if field.is_count {
                let is_never_zero = field.said.numbers().all(|number| number > 0.0);
                field.low = Some(Formula::number(u8::from(is_never_zero)));
            }
            if field.is_text() {
                let lengths = self.text.sentence(field.said.at).filter(|&at| self.text.is_length(at));
                let mut names = lengths.filter_map(|at| self.text.name(at));
                field.said.length_name = names.find(|name| self.named(name).is_empty());
            }
            self.plan.fields[id] = field;
        }
    }

    fn choose_form(&self, field: &mut DraftField) {
        let said = &field.said;
        let has_bounds = self.members().any(|member| is_its_name(field, member));
        let is_text = !field.is_count && self.is_a_string(field, has_bounds);
        let near = said.at.saturating_sub(3).max(self.text.sentence(said.at).start)..said.at + 1;
        let is_called_real = self.text.has(near, &[Sense::Real]) && said.noun != Some(Sense::CountOf);
        let is_padded = said.seen.iter().all(|word| is_digits(word) && word.len() == 2) && has_bounds;
        match said.seen.iter().try_fold(0, |most, word| Some(decimals(word)?.max(most))) {
            Some(most) if !is_text && !field.is_count && (most > 0 || is_called_real) => {
                field.form = self.real(field, most);
            }
            Some(_) if !is_text => {
                let longest = said.seen.iter().map(String::len).max().unwrap_or(0);
                // `?` ends at 64 bits.
                let is_long = longest > 18 && said.seen.iter().any(|word| word.parse::<i64>().is_err());
                field.high = is_long.then(|| Formula::power(10, longest));
                field.low = field.high.clone().map(Formula::negated);
            }
            None if is_padded => field.properties.push(Property::TwoDigits),
            _ => {
                let mut letters: BTreeSet<char> = said.seen.concat().chars().collect();
                letters.extend(said.is_whole_line.then_some(' '));
                field.form = match time_pattern(&said.seen) {
                    Some(pattern) => ValueKind::Like(pattern.into()),
                    None if letters.is_empty() => ValueKind::Text("a-z".into()),
                    None => ValueKind::Text(alphabet_text(&letters)),
                };
            }
        }
    }

    /// By the statement's words, though the samples may show only digits.
    fn is_a_string(&self, field: &DraftField, has_bounds: bool) -> bool {
        let (text, said) = (self.text, &field.said);
        let sentence = text.sentence(said.at);
        let is_single = field.length.is_none();
        let is_written_out =
            is_single && said.noun != Some(Sense::CountOf) && text.has(sentence.clone(), &[Sense::Binary]);
        // "S and T are strings of digits."
        let says_string = |at: usize| {
            let verb =
                || (at + 1..at + 5).find(|&next| ["is", "are"].contains(&&*text.written(next..next + 1)));
            text.name(at).is_some_and(|name| said.is_called(&name))
                && !sentence.contains(&at)
                && verb().is_some_and(|verb| text.has(verb..verb + 3, &[Sense::String, Sense::Binary]))
        };
        let has_named_length = said.listed_length.as_ref().is_some_and(|length| length.constant().is_none());
        let is_called_text = text.whole().any(says_string)
            || matches!(said.noun, Some(Sense::String | Sense::Letters))
            || (said.noun == Some(Sense::Digits) && is_single && has_named_length);
        let is_row_of_digits = is_single
            && !field.repeats.is_empty()
            && said.listed_length.is_some()
            && said.seen.iter().any(|word| word.len() > 1);
        let is_in_bars =
            |member: &Formula| matches!(member, Formula::Call("abs", inner) if is_its_name(field, &inner[0]));
        let near = sentence.start..text.sentence(sentence.end).end.max(sentence.end);
        let has_letters_near = text.has(near, &[Sense::String, Sense::Letters]);
        (!has_bounds && (is_called_text || is_written_out))
            || (has_letters_near && (is_row_of_digits || self.members().any(is_in_bars)))
    }

    /// All that the chains of bounds compare.
    fn members(&self) -> impl Iterator<Item = &Formula> {
        let chains = self.text.whole().filter_map(|at| self.text.chain(at));
        let bounds = chains.filter(|chain| chain.signs.iter().any(|sign| "<≤".contains(*sign)));
        bounds.flat_map(|chain| chain.groups.iter().flatten())
    }

    fn real(&self, field: &DraftField, most: usize) -> ValueKind {
        let told = self.text.find(self.text.whole(), &[Sense::Decimals]).into_iter().find_map(|at| {
            let number = self.text.constant(at.checked_sub(1)?)? as usize;
            self.text.mark_used(at.saturating_sub(4)..=at);
            Some(number).filter(|number| (most.max(1)..=18).contains(number))
        });
        let count = told.unwrap_or(most.max(USUAL_DECIMALS));
        let is_always =
            !field.said.seen.is_empty() && field.said.seen.iter().all(|word| decimals(word) == Some(count));
        ValueKind::Real { decimals: count, is_padded: is_always }
    }
}
