//! Whether a value is an integer, a real, a string or a time of day.

use std::collections::BTreeSet;

use super::Drafter;
use super::strings::alphabet_text;
use crate::description::tree::{Form, Property};
use crate::statement::phrases::Sense;
use crate::statement::plan::Field;
use crate::statement::text::{Expr, Piece};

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
    let fits = |pattern: &&str| {
        let is_part = |(place, part): (usize, &str)| {
            part.len() == 2 && is_digits(part) && part < if place == 0 { "24" } else { "60" }
        };
        !words.is_empty()
            && words
                .iter()
                .all(|word| word.len() == pattern.len() && word.split(':').enumerate().all(is_part))
    };
    ["hh:mm", "hh:mm:ss"].into_iter().find(fits)
}

impl Drafter<'_> {
    pub fn choose_forms(&mut self) {
        for id in self.plan.ids() {
            let mut field = self.plan.fields[id].clone();
            self.choose_form(&mut field);
            if field.is_count {
                let is_never_zero = field.said.numbers().all(|number| number > 0.0);
                field.low = Some(Expr::number(u8::from(is_never_zero)));
            }
            if field.is_text() {
                let names = self
                    .text
                    .sentence(field.said.at)
                    .filter(|&at| self.text.is_length(at))
                    .filter_map(|at| self.text.name(at));
                field.said.length_name = names.into_iter().find(|name| self.named(name).is_empty());
            }
            self.plan.fields[id] = field;
        }
    }

    fn choose_form(&self, field: &mut Field) {
        let text = self.text;
        let sentence = text.sentence(field.said.at);
        let has_bounds = self.has_plain_chain(field);
        let near = field.said.at.saturating_sub(3).max(sentence.start)..field.said.at + 1;
        let is_written_out = text.has(sentence.clone(), &[Sense::Binary])
            && !has_bounds
            && field.length.is_none()
            && field.said.noun != Some(Sense::CountOf);
        // "S and T are strings of digits."
        let says_string = |at: usize| {
            let verb =
                || (at + 1..at + 5).find(|&next| ["is", "are"].contains(&&*text.written(next..next + 1)));
            text.name(at)
                .is_some_and(|name| field.said.name.as_ref().is_some_and(|own| own.key() == name.key()))
                && !sentence.contains(&at)
                && verb().is_some_and(|verb| text.has(verb..verb + 3, &[Sense::String, Sense::Binary]))
        };
        let is_called_text = text.whole().any(says_string)
            || matches!(field.said.noun, Some(Sense::String | Sense::Letters))
            || (field.said.noun == Some(Sense::Digits)
                && field.length.is_none()
                && field.said.listed_length.as_ref().is_some_and(|length| length.constant().is_none()));
        let is_row_of_digits = field.length.is_none()
            && !field.repeats.is_empty()
            && field.said.listed_length.is_some()
            && field.said.seen.iter().any(|word| word.len() > 1)
            && self.has_letters_near(field);
        let is_text = !field.is_count
            && (is_called_text && !has_bounds
                || is_written_out
                || is_row_of_digits
                || self.has_bars(field) && self.has_letters_near(field));
        let most_decimals =
            field.said.seen.iter().map(|word| decimals(word)).try_fold(0, |most, own| Some(own?.max(most)));
        let is_padded = field.said.seen.iter().all(|word| is_digits(word) && word.len() == 2) && has_bounds;
        match most_decimals {
            Some(most)
                if !is_text
                    && !field.is_count
                    && (most > 0
                        || text.has(near, &[Sense::Real]) && field.said.noun != Some(Sense::CountOf)) =>
            {
                field.form = self.real(field, most);
            }
            Some(_) if !is_text => {
                let longest = field.said.seen.iter().map(String::len).max().unwrap_or(0);
                // `?` ends at 64 bits.
                field.high = (longest > 18
                    && field.said.seen.iter().any(|word| word.parse::<i64>().is_err()))
                .then(|| Expr::power(10, longest));
                field.low = field.high.clone().map(Expr::negated);
            }
            None if is_padded => field.properties.push(Property::TwoDigits),
            _ => {
                let letters: BTreeSet<char> = field
                    .said
                    .seen
                    .iter()
                    .flat_map(|word| word.chars())
                    .chain(field.said.is_whole_line.then_some(' '))
                    .collect();
                field.form = match time_pattern(&field.said.seen) {
                    Some(pattern) => Form::Like(pattern.into()),
                    None => {
                        Form::Text(if letters.is_empty() { "a-z".into() } else { alphabet_text(&letters) })
                    }
                };
            }
        }
    }

    fn has_letters_near(&self, field: &Field) -> bool {
        let sentence = self.text.sentence(field.said.at);
        self.text.has(
            sentence.start..self.text.sentence(sentence.end).end.max(sentence.end),
            &[Sense::String, Sense::Letters],
        )
    }

    fn members(&self) -> impl Iterator<Item = &Expr> {
        let chains = self
            .text
            .tokens
            .iter()
            .filter_map(|token| if let Piece::Chain(chain) = &token.piece { Some(chain) } else { None });
        chains
            .filter(|chain| chain.signs.iter().any(|sign| "<≤".contains(*sign)))
            .flat_map(|chain| chain.groups.iter().flatten())
    }

    fn is_its_name(field: &Field, expr: &Expr) -> bool {
        field.said.name.as_ref().zip(expr.as_name()).is_some_and(|(own, name)| own.key() == name.key())
    }

    fn has_plain_chain(&self, field: &Field) -> bool {
        self.members().any(|member| Self::is_its_name(field, member))
    }

    fn has_bars(&self, field: &Field) -> bool {
        self.members()
            .any(|member| matches!(member, Expr::Call("abs", inner) if Self::is_its_name(field, &inner[0])))
    }

    fn real(&self, field: &Field, most: usize) -> Form {
        let told = self.text.find(self.text.whole(), &[Sense::Decimals]).into_iter().find_map(|at| {
            let number = self.text.amount(at.checked_sub(1)?)?.constant()? as usize;
            self.text.mark_used(at.saturating_sub(4)..=at);
            Some(number).filter(|number| (most.max(1)..=18).contains(number))
        });
        let count = told.unwrap_or(most.max(USUAL_DECIMALS));
        let is_always =
            !field.said.seen.is_empty() && field.said.seen.iter().all(|word| decimals(word) == Some(count));
        Form::Real { decimals: count, is_padded: is_always }
    }
}
