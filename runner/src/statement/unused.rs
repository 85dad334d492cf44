//! The sentences that state a condition which the draft does not hold to.

use std::ops::Range;

use super::phrases::Sense;
use super::text::{Piece, Text};

/// So many words that mean nothing to us, in a part of a promise, are a promise of their own.
const WORDS_OF_A_PROMISE: usize = 2;

pub fn conditions(text: &Text) -> Vec<String> {
    let sentences = text.sentences.iter().map(|sentence| sentence.tokens.clone());
    let is_open = |sentence: &Range<usize>| {
        let restated = text.find(sentence.clone(), &[Sense::Restating]).first().copied();
        let is_kept =
            |before: usize| text.is_used(before) && !text.is(before, &[Sense::Positive, Sense::NonNegative]);
        let end = restated.filter(|&at| (sentence.start..at).any(is_kept)).unwrap_or(sentence.end);
        (sentence.start..end).any(|at| !text.is_used(at) && is_condition(text, at))
            || is_unkept_promise(text, sentence.start..end)
    };
    let meant = sentences.filter(|sentence| !text.is_aside(sentence.start));
    meant.filter(is_open).map(|sentence| text.written(sentence)).collect()
}

fn is_condition(text: &Text, at: usize) -> bool {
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
    if explains
        || is_gloss
        || text.has(sentence.start..at, &[Excuse])
        || text.has(at..text.clause(at).end, &[Excuse])
    {
        return false;
    }
    let is_counted = text.has(at.saturating_sub(3)..at, &[CountOf]);
    match sense {
        Above | Below | AtMost | AtLeast | Condition | Property | Once | Permutation | Symmetric
        | Acyclic | Simple | NonZero => !is_counted,
        Distinct | Odd | Even | Prime | Ascending | Increasing | Descending | Decreasing => {
            !is_counted && !text.is_negated(at)
        }
        Same | Loops | Twins | Cycles => text.has(sentence.start..at, &[Not]),
        Connected => !text.has(sentence, &[Lines]),
        Exactly => {
            let is_a_length = text.noun_after(at + 1).is_some() || text.is_length(at + 1);
            text.amount(at + 1).is_some() && !is_a_length && !text.has(sentence, &[Separated, Lines])
        }
        Equals => text.has(sentence.start..at, &[Sum]),
        Not => at == sentence.start && !sentence.into_iter().any(|other| text.is_used(other)),
        _ => false,
    }
}

/// After "it is guaranteed", each part must have been used.
fn is_unkept_promise(text: &Text, sentence: Range<usize>) -> bool {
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
