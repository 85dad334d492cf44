//! The sentences that state a condition which the draft does not hold to.

use std::ops::Range;

use super::phrases::Sense;
use super::plan::Plan;
use super::text::{Formula, Passage, Piece};

/// So many words that mean nothing to us, in a part of a promise, are a promise of their own.
const WORDS_OF_A_PROMISE: usize = 2;

/// The tokens from `described` on are of the constraints.
pub fn conditions(text: &Passage, described: usize, plan: &Plan) -> Vec<Range<usize>> {
    let written = plan.text();
    let is_open = |sentence: &Range<usize>| {
        let restated = text.find(sentence.clone(), &[Sense::Restating]).first().copied();
        let is_kept =
            |before: usize| text.is_used(before) && !text.is(before, &[Sense::Positive, Sense::NonNegative]);
        let end = restated.filter(|&at| (sentence.start..at).any(is_kept)).unwrap_or(sentence.end);
        let is_lost = |at: usize| {
            is_condition(text, at) || is_lost_number(text, at, &written) || is_lost_negation(text, at, plan)
        };
        (sentence.start..end).any(|at| !text.is_used(at) && is_lost(at))
            || is_unkept_promise(text, sentence.start..end)
            || (sentence.start >= described && is_unkept_constraint(text, sentence.clone(), plan))
    };
    text.each_sentence().filter(|sentence| !text.is_aside(sentence.start)).filter(is_open).collect()
}

/// Whether it stands where a statement says what the values are, and not what they mean or may be.
fn is_stated(text: &Passage, at: usize) -> bool {
    use Sense::*;
    !text.tokens[at].explains
        && !text.has(text.sentence(at), &[Excuse, If, Numbered, Type, Terminator, NoInput, Separated])
}

/// A number that the draft has nowhere, and that counts nothing.
fn is_lost_number(text: &Passage, at: usize, draft: &str) -> bool {
    let Some(Piece::Term(number)) = text.piece(at) else { return false };
    number.constant().is_some_and(|number| number.abs() > 2.0)
        && text.noun_after(at).is_none()
        && !text.written(at..at + 2).trim_start_matches('-').contains('-')
        && !text.has(text.sentence(at), &[Sense::Letters, Sense::Digits])
        && is_stated(text, at)
        && !draft.contains(&number.text(&|_| String::new()))
}

/// In a sentence that reads no value, and of which nothing was used.
fn is_lost_negation(text: &Passage, at: usize, plan: &Plan) -> bool {
    let sentence = text.sentence(at);
    text.is(at, &[Sense::Not])
        && is_stated(text, at)
        && !text.has(sentence.clone(), &[Sense::Cases, Sense::Lines])
        && !sentence.clone().any(|other| text.is_used(other))
        && !plan.fields.iter().any(|field| sentence.contains(&field.said.at))
}

/// Each line of the constraints is one, unless it only says that values are integers or strings.
fn is_unkept_constraint(text: &Passage, sentence: Range<usize>, plan: &Plan) -> bool {
    let is_one_place = |at: usize| match text.piece(at) {
        Some(Piece::Term(Formula::Name(name))) => {
            let is_fixed =
                name.index == "i,i" || name.index.starts_with(|first: char| first.is_ascii_digit());
            is_fixed && !plan.fields.iter().any(|field| field.said.is_called(name))
        }
        Some(Piece::Cardinal(_)) => matches!(text.piece(at + 1), Some(Piece::Quoted(_))),
        Some(Piece::Ordinal(_)) => text.is(at + 1, &[Sense::Letters]),
        _ => text.is(at, &[Sense::Exactly, Sense::AtMost, Sense::AtLeast, Sense::Tree]),
    };
    let is_a_form = text.has(sentence.clone(), &[Sense::Integer, Sense::Real, Sense::String]);
    let is_used = sentence.clone().any(|at| text.is_used(at));
    sentence.clone().any(|at| !text.is_used(at) && is_one_place(at))
        || (!is_used && !text.is_mark(sentence.end - 1, ":") && !is_a_form)
}

fn is_condition(text: &Passage, at: usize) -> bool {
    use Sense::*;
    let token = &text.tokens[at];
    let sentence = text.sentence(at);
    let Some(sense) = text.sense(at) else {
        return text.is_constraint(at) || text.is_mark(at, "∈≤≥≠∑");
    };
    let is_gloss = token.is_bracketed
        && (sentence.start..at).any(|before| text.is_used(before) && text.sense(before).is_some());
    let is_firm = sense == Condition || (sense == Same && text.is_negated(at));
    let explains = token.explains && (!is_firm || text.has(sentence.start..at, &[If]));
    if explains || is_gloss || text.has(sentence.start..text.clause(at).end, &[Excuse]) {
        return false;
    }
    let is_counted = text.has(at.saturating_sub(3)..at, &[CountOf]);
    match sense {
        Above | Below | AtMost | AtLeast | Condition | Property | Once | Permutation | Symmetric
        | Acyclic | Simple | NonZero => !is_counted,
        Distinct | Odd | Even | Prime | Ascending | Increasing | Descending | Decreasing => {
            !is_counted && !text.is_negated(at)
        }
        Same if text.is(at + 1, &[Length]) => true,
        Same | Loops | Twins | Cycles | LeadingZeros => text.has(sentence.start..at, &[Not]),
        Connected => !text.has(sentence, &[Lines]),
        Exactly => {
            let is_a_length = text.noun_after(at + 1).is_some() || text.is_length(at + 1);
            text.amount(at + 1).is_some() && !is_a_length && !text.has(sentence, &[Separated, Lines])
        }
        Equals => text.has(sentence.start..at, &[Sum]),
        Sum => {
            !sentence.clone().any(|other| text.is_used(other))
                && !text.has(sentence, &[Lines, CountOf, Cases])
        }
        _ => false,
    }
}

/// After "it is guaranteed", each part must have been used.
fn is_unkept_promise(text: &Passage, sentence: Range<usize>) -> bool {
    let Some(&promise) = text.find(sentence.clone(), &[Sense::Promise]).first() else { return false };
    if !sentence.clone().any(|at| text.is_used(at)) {
        return !text.has(sentence, &[Sense::Excuse, Sense::Numbered]);
    }
    let starts_part = |at: &usize| {
        text.is(*at, &[Sense::And]) && !text.tokens[*at].is_bracketed && text.clause(*at + 1).start == at + 1
    };
    (promise..sentence.end).filter(starts_part).any(|at| {
        let rest = at + 1..sentence.end;
        let words = rest.clone().filter(|&other| matches!(text.piece(other), Some(Piece::Word(_)))).count();
        words >= WORDS_OF_A_PROMISE && !rest.into_iter().any(|other| text.is_used(other))
    })
}
