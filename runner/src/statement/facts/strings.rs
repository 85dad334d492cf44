//! The alphabet and the length of each string.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::{Claim, Drafter, Fact, KnownBy, Side};
use crate::description::tree::ValueKind;
use crate::statement::phrases::Sense;
use crate::statement::text::{Formula, Name, Passage, Piece};

/// That are tried for one string.
const MOST_LENGTHS: usize = 12;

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
fn listed(text: &Passage, tokens: Range<usize>, is_likely: &dyn Fn(usize, char) -> bool) -> BTreeSet<char> {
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
fn neighbours(text: &Passage, at: usize) -> Range<usize> {
    let is_part = |other: &usize| {
        text.written(*other..other + 1).len() == 1 || text.is(*other, &[Sense::And, Sense::Or, Sense::To])
    };
    let sentence = text.sentence(at);
    let start = (sentence.start..at).rev().take_while(is_part).last().unwrap_or(at);
    start..(at..sentence.end).take_while(is_part).last().unwrap_or(at) + 1
}

/// The classes that these tokens name.
fn classes(text: &Passage, tokens: Range<usize>) -> BTreeSet<char> {
    let has = |sense| tokens.clone().any(|at| text.is(at, &[sense]) && !text.is_negated(at));
    let is_caseless = !has(Sense::Lowercase) && !has(Sense::Uppercase);
    let has_both = has(Sense::Alphanumeric) || (is_caseless && has(Sense::Latin));
    let classes = [
        (has(Sense::Lowercase) || has_both, 'a'..='z'),
        (has(Sense::Uppercase) || has_both, 'A'..='Z'),
        ((has(Sense::Digits) && !has(Sense::Binary)) || has(Sense::Alphanumeric), '0'..='9'),
        (has(Sense::Binary), '0'..='1'),
        (has(Sense::Brackets), '('..=')'),
        (has(Sense::Ascii) && is_caseless, '!'..='~'),
    ];
    classes.into_iter().filter(|(is_named, _)| *is_named).flat_map(|(_, letters)| letters).collect()
}

impl Drafter<'_> {
    /// Those after its own, such as a line of the constraints.
    pub fn sentences_naming(&self, id: usize) -> impl Iterator<Item = Range<usize>> {
        self.text.each_sentence().filter(move |sentence| {
            self.fields_in(sentence).is_empty() && self.names_in(sentence.clone()).contains(&id)
        })
    }

    /// From its own sentence up to the sentence of the next value.
    pub fn passage(&self, id: usize) -> Range<usize> {
        let own = self.text.sentence(self.plan.fields[id].said.at);
        let starts = self.plan.fields.iter().map(|field| self.text.sentence(field.said.at).start);
        own.start..starts.filter(|start| *start >= own.end).min().unwrap_or(self.text.tokens.len())
    }
}

/// One of a few words, which are quoted or joined by "or".
pub fn choice(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, field) = (drafter.text, &drafter.plan.fields[id]);
    if !field.is_text() || !drafter.lacks(id, Side::High) {
        return None;
    }
    let word = |at: usize| {
        let is_joined = text.is(at + 1, &[Sense::Or]) || text.is(at.wrapping_sub(1), &[Sense::Or]);
        let word = match text.piece(at)? {
            Piece::Quoted(word) => word,
            Piece::Word(word) if is_joined => word,
            _ => return None,
        };
        Some(word.clone()).filter(|word| word.len() > 1 && !word.contains('"'))
    };
    let claim = |tokens: Range<usize>| {
        let choices: BTreeSet<_> = tokens.clone().filter_map(word).collect();
        let words = tokens.filter(|&at| word(at).is_some());
        (choices.len() > 1)
            .then(|| Claim::worded([Fact::Form(id, ValueKind::Choice(Vec::from_iter(choices)))], words))
    };
    Claim::first_of(drafter.sentences_naming(id).chain([drafter.passage(id)]).filter_map(claim))
}

pub fn length(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, plan) = (drafter.text, &drafter.plan);
    let field = &plan.fields[id];
    if !field.is_text() || (field.high.is_some() && field.said.length_name.is_some()) {
        return None;
    }
    let mut claims = Vec::new();
    let mut add = |length: Formula, claim: Claim| {
        let is_known = length.fields().iter().all(|&other| other < id);
        if is_known && (field.high.is_none() || length.constant().is_none()) && claims.len() < MOST_LENGTHS {
            claims.push(Claim { facts: vec![Fact::Length(id, length)], ..claim });
        }
    };
    if let Some(listed) = field.said.listed_length.as_ref().and_then(|length| drafter.resolved(length, id)) {
        add(listed, Claim::worded([], [field.said.at]));
    }
    let comparisons = [Sense::Above, Sense::AtMost, Sense::Below, Sense::AtLeast, Sense::To, Sense::And];
    for at in drafter.passage(id).chain(text.whole()).filter(|&at| text.is_length(at)) {
        let is_a_bound = text.is(at.wrapping_sub(1), &comparisons) || text.is(at + 1, &[Sense::To]);
        if let Some(length) = text.amount(at).and_then(|length| drafter.resolved(&length, id))
            && !is_a_bound
        {
            add(length, Claim::worded([], [at]));
        }
    }
    let says_as_long = |at: &usize| text.has(at.saturating_sub(3)..at + 2, &[Sense::Length]);
    let as_long = text.find(text.whole(), &[Sense::Same, Sense::Equals]).into_iter().find(says_as_long);
    if let (Some(at), Some(twin)) = (as_long, (0..id).rfind(|&other| plan.fields[other].is_text())) {
        add(Formula::Call("len", vec![Formula::Field(twin)]), Claim::worded([], [at]));
    }
    let seen = &field.said.seen;
    if field.high.is_none() {
        let may_be_a_letter = field.said.noun != Some(Sense::String) || seen.len() > 4;
        if may_be_a_letter && seen.iter().all(|word| word.len() == 1) {
            add(Formula::number(1), Claim::new(KnownBy::Samples, []));
        } else if !seen.is_empty() {
            // In a grid, the statement may only call the width a width.
            for other in (0..id).rev().filter(|&other| plan.fields[other].form == ValueKind::Integer).take(4)
            {
                add(Formula::Field(other), Claim::new(KnownBy::Samples, []));
            }
        }
    }
    Claim::first_of(claims)
}

pub fn alphabet(drafter: &Drafter, id: usize) -> Option<Claim> {
    let (text, field) = (drafter.text, &drafter.plan.fields[id]);
    if !field.is_text() {
        return None;
    }
    let seen: BTreeSet<char> = field.said.seen.concat().chars().filter(|letter| *letter != ' ').collect();
    let fact = |letters: &BTreeSet<char>| Fact::Form(id, ValueKind::Text(alphabet_text(letters)));
    let doubt = Some(format!("the letters of {} are guessed from the samples", field.name));
    let guessed = |facts: Vec<Fact>| Claim { doubt: doubt.clone(), ..Claim::new(KnownBy::Samples, facts) };
    let mut told = told_alphabets(drafter, id, &seen).into_iter();
    let Some(mut letters) = told.find(|letters| letters.len() > 1 && letters.is_superset(&seen)) else {
        // A few letters of a class stand for all of it.
        let is_shown = |class: &RangeInclusive<char>| seen.range(class.clone()).count() > 2;
        let classes = ['a'..='z', 'A'..='Z', '0'..='9'].into_iter().filter(is_shown);
        let mut letters = &seen | &classes.flatten().collect();
        letters.extend(field.said.is_whole_line.then_some(' '));
        return Claim::first_of([guessed(vec![fact(&letters)]), guessed(Vec::new())]);
    };
    let ends_line = drafter.plan.fields.get(id + 1).is_none_or(|next| next.line > field.line);
    let allows_spaces =
        text.find(drafter.passage(id), &[Sense::Spaces]).iter().any(|&at| !text.is_negated(at));
    if field.said.is_whole_line || (allows_spaces && ends_line) {
        letters.insert(' ');
    }
    let is_about_letters = |at: &usize| match text.piece(*at) {
        Some(Piece::Sense(sense)) => {
            (Sense::Lowercase..=Sense::NonEmpty).contains(sense)
                || matches!(sense, Sense::Letters | Sense::Digits)
        }
        Some(Piece::Quoted(word)) => word.chars().all(|letter| letters.contains(&letter)),
        _ => text.is_length(*at) && field.high.is_some(),
    };
    // A promise that names another value says more than which letters there are.
    let is_other =
        |other: usize| !drafter.plan.fields[other].is_text() && !drafter.plan.fields[other].is_count;
    let says_no_more = |at: &usize| !drafter.names_in(text.sentence(*at)).into_iter().any(is_other);
    let told = Claim::worded([fact(&letters)], text.whole().filter(is_about_letters).filter(says_no_more));
    Claim::first_of([told, guessed(Vec::new())])
}

/// The alphabets that the words name, the nearest first.
fn told_alphabets(drafter: &Drafter, id: usize, seen: &BTreeSet<char>) -> Vec<BTreeSet<char>> {
    let (text, passage) = (drafter.text, drafter.passage(id));
    let is_seen = |at: usize| text.written(at..at + 1).parse().is_ok_and(|letter| seen.contains(&letter));
    let is_likely = |at: usize, letter: char| {
        let is_known = |name: Name| !drafter.named(&name).is_empty() || matches!(&*name.key(), "i" | "j");
        let is_a_field = text.name(at).is_some_and(is_known);
        let is_in_list = letter == 'a' && text.is_mark(at + 1, "…")
            || !",.:;()\"'a-".contains(letter) && neighbours(text, at).into_iter().any(is_seen);
        !is_a_field && text.noun_after(at).is_none() && (seen.contains(&letter) || is_in_list)
    };
    let mut candidates = Vec::new();
    for (source, tokens) in [(text, passage), (text, text.whole()), (drafter.story, drafter.story.whole())] {
        let is_story = !std::ptr::eq(source, text);
        let listed = listed(source, tokens.clone(), &|at, letter| !is_story && is_likely(at, letter));
        let classes = if is_story && seen.len() < 5 { BTreeSet::new() } else { classes(source, tokens) };
        // "Lowercase letters 'a' and 'b'" means those two. "Lowercase letters and '?'" means more.
        let is_example = listed.iter().all(|letter| classes.contains(letter)) && listed.len() < 2;
        if !is_example && classes.len() < 90 && (classes.is_empty() || !listed.is_disjoint(&classes)) {
            candidates.push(listed.clone());
        }
        candidates.push(&listed | &classes);
    }
    candidates
}
