//! The alphabet and the length of each string.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Drafter;
use super::bounds::Side;
use crate::statement::phrases::Sense;
use crate::statement::plan::Form;
use crate::statement::text::{Expr, Piece, Text};

/// As a description writes it, with runs such as `a-z`.
pub fn alphabet_text(letters: &BTreeSet<char>) -> String {
    // A quote cannot be written, but a run can hold it.
    if letters.contains(&'"') || letters.len() > 90 {
        return format!("{}-~", if letters.contains(&' ') { ' ' } else { '!' });
    }
    let letters: Vec<_> = letters.iter().copied().collect();
    let is_next =
        |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32;
    let run = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        ['-'] => String::new(),
        _ => run.iter().collect(),
    };
    let dash = if letters.contains(&'-') { "-" } else { "" };
    letters.chunk_by(is_next).map(run).collect::<String>() + dash
}

/// The characters that these tokens name one by one or as a range. One that is not in quotes may be
/// a name or a comma, so it counts only if `is_likely`.
fn listed(text: &Text, tokens: Range<usize>, is_likely: &dyn Fn(usize, char) -> bool) -> BTreeSet<char> {
    let character = |at: usize| {
        let is_quoted = matches!(text.piece(at)?, Piece::Quoted(_));
        let written = text.written(at..at + 1);
        let word = if let Piece::Quoted(word) = text.piece(at)? { word } else { &written };
        let only = word.chars().next().filter(|first| word.len() == 1 && first.is_ascii_graphic())?;
        (is_quoted || is_likely(at, only)).then_some(only)
    };
    let mut letters = BTreeSet::new();
    for at in tokens {
        let Some(first) = character(at) else { continue };
        letters.insert(first);
        let is_range = text.is(at + 1, &[Sense::To]) || text.is_mark(at + 1, "-—…");
        letters.extend(character(at + 2).filter(|_| is_range).into_iter().flat_map(|last| first..=last));
    }
    letters
}

/// The tokens that commas, "and" and "or" join to this one.
fn neighbours(text: &Text, at: usize) -> Range<usize> {
    let is_part = |other: &usize| {
        text.written(*other..other + 1).len() == 1 || text.is(*other, &[Sense::And, Sense::Or, Sense::To])
    };
    let sentence = text.sentence(at);
    let start = (sentence.start..at).rev().take_while(is_part).last().unwrap_or(at);
    start..(at..sentence.end).take_while(is_part).last().unwrap_or(at) + 1
}

/// The classes that these tokens name.
fn classes(text: &Text, tokens: Range<usize>) -> BTreeSet<char> {
    let has = |sense| tokens.clone().any(|at| text.is(at, &[sense]) && !text.is_negated(at));
    let is_caseless = !has(Sense::Lowercase) && !has(Sense::Uppercase);
    let has_both = has(Sense::Alphanumeric) || (is_caseless && has(Sense::Latin));
    let mut letters = BTreeSet::new();
    letters.extend(('a'..='z').filter(|_| has(Sense::Lowercase) || has_both));
    letters.extend(('A'..='Z').filter(|_| has(Sense::Uppercase) || has_both));
    letters.extend(
        ('0'..='9').filter(|_| has(Sense::Digits) && !has(Sense::Binary) || has(Sense::Alphanumeric)),
    );
    letters.extend("01".chars().filter(|_| has(Sense::Binary)));
    letters.extend("()".chars().filter(|_| has(Sense::Brackets)));
    letters.extend(('!'..='~').filter(|_| has(Sense::Ascii) && is_caseless));
    letters
}

impl Drafter<'_> {
    pub fn add_strings(&mut self) {
        for id in self.plan.ids() {
            if self.plan.fields[id].is_text() && !self.add_words_to_choose(id) {
                self.add_length(id);
                self.add_alphabet(id);
            }
        }
    }

    /// From its own sentence up to the sentence of the next value.
    pub fn passage(&self, id: usize) -> Range<usize> {
        let own = self.text.sentence(self.plan.fields[id].at);
        let starts = self.plan.fields.iter().map(|field| self.text.sentence(field.at).start);
        own.start..starts.filter(|start| *start >= own.end).min().unwrap_or(self.text.tokens.len())
    }

    /// One of a few quoted words.
    fn add_words_to_choose(&mut self, id: usize) -> bool {
        let quoted = self
            .passage(id)
            .filter_map(|at| if let Piece::Quoted(word) = self.text.piece(at)? { Some(word) } else { None });
        let words: BTreeSet<_> = quoted
            .filter(|word| word.len() > 1 && !word.contains('"'))
            .map(|word| format!("\"{word}\""))
            .collect();
        let form = Form::Whole(format!("in {}", Vec::from_iter(words.clone()).join(" | ")));
        words.len() > 1 && self.lacks(id, Side::High) && self.attempt(|plan| plan.fields[id].form = form)
    }

    fn add_length(&mut self, id: usize) {
        let text = self.text;
        let field = self.plan.fields[id].clone();
        if field.high.is_some() && field.length_name.is_some() {
            return;
        }
        let told = self
            .passage(id)
            .chain(text.whole())
            .filter(|&at| {
                text.is_length(at)
                    && !text.is(
                        at.wrapping_sub(1),
                        &[Sense::Above, Sense::AtMost, Sense::Below, Sense::AtLeast, Sense::To, Sense::And],
                    )
                    && !text.is(at + 1, &[Sense::To])
            })
            .filter_map(|at| text.amount(at));
        let told: Vec<_> = field
            .listed_length
            .iter()
            .cloned()
            .chain(told)
            .filter_map(|length| self.resolved(&length, id))
            .collect();
        let is_as_long = text
            .find(text.whole(), &[Sense::Same, Sense::Equals])
            .iter()
            .any(|&at| text.has(at.saturating_sub(3)..at + 2, &[Sense::Length]));
        let twin = (0..id).rfind(|&other| self.plan.fields[other].is_text()).filter(|_| is_as_long);
        let told = told.into_iter().chain(twin.map(|twin| Expr::Call("len", vec![Expr::Field(twin)])));
        // In a grid, the statement may only call the width a width.
        let earlier = (0..id).rev().filter(|&other| {
            self.plan.fields[other].form == Form::Integer && field.high.is_none() && !field.seen.is_empty()
        });
        let is_one_letter = field.seen.iter().all(|word| word.len() == 1)
            && field.high.is_none()
            && (field.noun != Some(Sense::String) || field.seen.len() > 4);
        let guessed: Vec<_> = earlier
            .take(4)
            .map(Expr::Field)
            .filter(|_| !is_one_letter)
            .chain(is_one_letter.then(|| Expr::number(1)))
            .collect();
        let is_free = |length: &Expr| {
            length.fields().iter().all(|&other| other < id)
                && (field.high.is_none() || length.constant().is_none())
        };
        for length in told.chain(guessed).filter(is_free).take(12) {
            let holds = self.attempt(|plan| {
                for other in length.fields().into_iter().filter(|_| !matches!(length, Expr::Call(..))) {
                    plan.fields[other].is_count = true;
                    plan.fields[other].low.get_or_insert(Expr::number(1));
                }
                plan.fields[id].low = Some(length.clone());
                plan.fields[id].high = Some(length.clone());
            });
            if holds {
                return;
            }
        }
    }

    fn add_alphabet(&mut self, id: usize) {
        let text = self.text;
        let field = self.plan.fields[id].clone();
        let seen: BTreeSet<char> =
            field.seen.iter().flat_map(|word| word.chars()).filter(|letter| *letter != ' ').collect();
        let passage = self.passage(id);
        let is_seen = |at: usize| text.written(at..at + 1).parse().is_ok_and(|letter| seen.contains(&letter));
        let is_likely = |at: usize, letter: char| {
            let is_a_field = text.name(at).is_some_and(|name| {
                !self.named(&name).is_empty() || matches!(name.key().as_str(), "i" | "j")
            });
            let is_in_list = !",.:;()\"'a-".contains(letter) && neighbours(text, at).into_iter().any(is_seen);
            !is_a_field && text.noun_after(at).is_none() && (seen.contains(&letter) || is_in_list)
        };
        let mut candidates = Vec::new();
        for (source, tokens) in
            [(text, passage.clone()), (text, text.whole()), (self.story, self.story.whole())]
        {
            let is_story = !std::ptr::eq(source, text);
            let listed = listed(source, tokens.clone(), &|at, letter| !is_story && is_likely(at, letter));
            let classes = if is_story && seen.len() < 5 { BTreeSet::new() } else { classes(source, tokens) };
            // "Lowercase letters 'a' and 'b'" means those two. "Lowercase letters and '?'" means more.
            let is_example = listed.iter().all(|letter| classes.contains(letter)) && listed.len() < 2;
            candidates.extend(
                (!is_example
                    && classes.len() < 90
                    && (classes.is_empty() || listed.iter().any(|letter| classes.contains(letter))))
                .then(|| listed.clone()),
            );
            candidates.push(&listed | &classes);
        }
        let Some(mut letters) =
            candidates.into_iter().find(|letters| letters.len() > 1 && letters.is_superset(&seen))
        else {
            // A few letters of a class stand for all of it.
            let classes = ['a'..='z', 'A'..='Z', '0'..='9']
                .into_iter()
                .filter(|class| seen.range(class.clone()).count() > 2);
            let letters = classes
                .flatten()
                .chain(seen.iter().copied())
                .chain(field.has_spaces.then_some(' '))
                .collect();
            self.attempt(|plan| plan.fields[id].form = Form::Text(alphabet_text(&letters)));
            self.guesses.push(format!("the letters of {} are guessed from the samples", field.name));
            return;
        };
        let may_have_spaces = text.find(passage, &[Sense::Spaces]).iter().any(|&at| !text.is_negated(at))
            && self.plan.fields.get(id + 1).is_none_or(|next| next.line > field.line);
        letters.extend((field.has_spaces || may_have_spaces).then_some(' '));
        self.attempt(|plan| plan.fields[id].form = Form::Text(alphabet_text(&letters)));
        let is_about_letters = |at: &usize| {
            let is_class = text.sense(*at).is_some_and(|sense| {
                (Sense::Lowercase..=Sense::NonEmpty).contains(&sense)
                    || matches!(sense, Sense::Letters | Sense::Digits)
            });
            let is_its_length = text.is_length(*at) && self.plan.fields[id].high.is_some();
            is_class
                || is_its_length
                || matches!(text.piece(*at), Some(Piece::Quoted(word)) if word.chars().all(|letter| letters.contains(&letter)))
        };
        // A promise that names another value says more than which letters there are.
        let names_more = |at: usize| {
            self.names_in(text.sentence(at))
                .iter()
                .any(|&other| !self.plan.fields[other].is_text() && !self.plan.fields[other].is_count)
        };
        text.mark_used(text.whole().filter(is_about_letters).filter(|&at| !names_more(at)));
    }
}
