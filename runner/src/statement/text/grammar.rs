//! The few turns of phrase that several parts of a draft look for.

use super::{Passage, Piece};
use crate::statement::phrases::Sense;

impl Sense {
    /// A noun for something that is read.
    pub fn is_value(self) -> bool {
        use Sense::*;
        matches!(self, Integer | Number | Quantity | Real | String | Letters | Digits | Pairs | Permutation)
    }

    pub fn is_adjective(self) -> bool {
        (Sense::Positive..=Sense::NonEmpty).contains(&self)
            || matches!(self, Sense::Separated | Sense::Input | Sense::List)
    }
}

impl Passage {
    /// The noun that the amount at this token counts, as in "n distinct space-separated integers".
    pub fn noun_after(&self, amount: usize) -> Option<usize> {
        self.amount(amount)?;
        let mut unknown_words = 0;
        let is_level = |at: &usize| self.tokens[*at].is_bracketed == self.tokens[amount].is_bracketed;
        for at in (amount + 1..self.sentence(amount).end).filter(is_level).take(7) {
            match self.piece(at)? {
                Piece::Sense(noun) if noun.is_value() || matches!(noun, Sense::Lines | Sense::Cases) => {
                    return Some(at);
                }
                Piece::Sense(sense) if sense.is_adjective() => {}
                Piece::Sense(Sense::And | Sense::Or)
                    if at > amount + 1 && self.sense(at - 1).is_some_and(Sense::is_adjective) => {}
                // "The n following lines", but not "n denotes numbers".
                Piece::Word(_) if unknown_words == 0 && !self.is_verb_like(at) => unknown_words += 1,
                _ => return None,
            }
        }
        None
    }

    fn is_verb_like(&self, at: usize) -> bool {
        matches!(self.piece(at), Some(Piece::Word(word)) if ["s", "ed", "containing", "consisting"].iter().any(|ending| word.ends_with(ending)))
    }

    /// Whether the amount here is how long a string is: "of length n", "n letters".
    pub fn is_length(&self, amount: usize) -> bool {
        let mut before = amount.wrapping_sub(1);
        while self.is(before, &[Sense::Exactly, Sense::Equals, Sense::Plain]) {
            before = before.wrapping_sub(1);
        }
        let counts_letters =
            self.noun_after(amount).is_some_and(|noun| self.is(noun, &[Sense::Letters, Sense::Digits]));
        let strings =
            [Sense::String, Sense::Letters, Sense::Digits, Sense::Lines, Sense::List, Sense::Binary];
        let is_called_length = self.is(before, &[Sense::Length]) && self.says(&strings);
        self.amount(amount).is_some() && (counts_letters || is_called_length)
    }

    /// Whether the chain here limits the input. "If a < 0" and "a = 1 means" only explain it.
    pub fn is_constraint(&self, at: usize) -> bool {
        let Some(chain) = self.chain(at) else { return false };
        let token = &self.tokens[at];
        let sentence = self.sentence(at);
        let is_equation = chain.signs.iter().all(|sign| *sign == '=');
        // "If i ≠ j" supposes nothing of the input.
        let is_if = |other: usize| {
            self.is(other, &[Sense::If]) && !self.written(other + 1..other + 2).replace(' ', "").eq("i≠j")
        };
        let is_supposed = self.clause(at).any(is_if) || self.is(at + 1, &[Sense::Meaning]);
        if is_supposed || self.is_aside(at) {
            return false;
        }
        if is_equation {
            return !token.explains
                && !self.has(sentence.clone(), &[Sense::If, Sense::Terminator])
                && (token.is_bracketed || self.is_first(at) || self.has(sentence, &[Sense::Promise]));
        }
        token.is_bracketed || chain.signs.len() > 1 || !(sentence.start..at).any(is_if)
    }

    /// Of its sentence, after the mark of a list.
    fn is_first(&self, at: usize) -> bool {
        (self.sentence(at).start..at).all(|before| self.is_mark(before, "•"))
    }

    /// The number in "type 2" or "the second type".
    pub fn type_number(&self, at: usize) -> Option<usize> {
        match self.piece(at.wrapping_sub(1)) {
            Some(Piece::Ordinal(Some(number))) => Some(*number),
            _ => (at + 1..at + 4).find_map(|next| self.constant(next)).map(|number| number as usize),
        }
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| self.sentences[token.sentence].starts_line)
            && self.sentence(at).start == at
    }

    /// Whether a "not" earlier in its clause turns this word round.
    pub fn is_negated(&self, at: usize) -> bool {
        let before = (self.clause(at).start..at).rev();
        before
            .take_while(|&before| !self.is(before, &[Sense::Above, Sense::Below]))
            .any(|before| self.is(before, &[Sense::Not]))
    }
}
