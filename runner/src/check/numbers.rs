//! The modes that must look at whole tokens, since numbers may differ within a tolerance.

use super::comparison::{Comparison, is_space};
use super::stream::Stream;
use crate::model::IcpcFlags;
use crate::model::visible::quoted;

/// A longer token is text, and is compared piece by piece.
const LONGEST_NUMBER: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum TokenRule {
    Testlib(f64),
    Icpc(IcpcFlags),
}

impl TokenRule {
    fn separates(self, byte: u8) -> bool {
        is_space(byte) || (matches!(self, TokenRule::Icpc(_)) && matches!(byte, 0x0B | 0x0C))
    }

    fn same_text(self, ours: &[u8], theirs: &[u8]) -> bool {
        match self {
            TokenRule::Icpc(flags) if !flags.case_sensitive => ours.eq_ignore_ascii_case(theirs),
            _ => ours == theirs,
        }
    }

    fn is_close(self, found: f64, expected: f64) -> bool {
        let gap = (found - expected).abs();
        match self {
            TokenRule::Testlib(error) => {
                let error = error + 1e-15;
                let (a, b) = (expected * (1.0 - error), expected * (1.0 + error));
                gap <= error || (a.min(b)..=a.max(b)).contains(&found)
            }
            TokenRule::Icpc(flags) => {
                flags.absolute.is_some_and(|error| gap <= error)
                    || flags.relative.is_some_and(|error| gap <= error * expected.abs())
            }
        }
    }
}

pub fn compare(rule: TokenRule, output: &mut Stream, answer: &mut Stream) -> Comparison {
    let separates = |byte| rule.separates(byte);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let (mut lenient, mut warning) = (false, None);
    loop {
        while output.peek().is_some_and(separates) && output.peek() == answer.peek() {
            output.advance(1);
            answer.advance(1);
        }
        if output.peek().is_some_and(separates) || answer.peek().is_some_and(separates) {
            if matches!(rule, TokenRule::Icpc(flags) if flags.space_change_sensitive) {
                return Comparison::here(output, answer);
            }
            lenient = true;
        }
        if (output.skip(separates), answer.skip(separates)) == (None, None) {
            return Comparison::Same { lenient, warning };
        }

        let difference = Comparison::here(output, answer);
        let mut is_whole = true;
        loop {
            take_token(output, rule, &mut ours);
            take_token(answer, rule, &mut theirs);
            let is_cut = ours.len().max(theirs.len()) == LONGEST_NUMBER;
            is_whole &= !is_cut;
            lenient |= ours != theirs;
            if !rule.same_text(&ours, &theirs) {
                match (number(&ours), number(&theirs)) {
                    (Some(found), Some(expected)) if is_whole && rule.is_close(found, expected) => {
                        warning = warning.or_else(|| inexact_integer(&ours, &theirs));
                    }
                    _ => return difference,
                }
            }
            if !is_cut {
                break;
            }
        }
    }
}

fn take_token(stream: &mut Stream, rule: TokenRule, token: &mut Vec<u8>) {
    token.clear();
    loop {
        let rest = stream.rest();
        let size =
            rest.iter().take(LONGEST_NUMBER - token.len()).take_while(|&&byte| !rule.separates(byte)).count();
        token.extend_from_slice(&rest[..size]);
        let goes_on = size > 0 && size == rest.len();
        stream.advance(size);
        if !goes_on {
            return;
        }
    }
}

/// Rust's grammar is the judges' own, except that it also takes `nan` and `inf`.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn inexact_integer(ours: &[u8], theirs: &[u8]) -> Option<String> {
    let integer = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
    if integer(ours)? == integer(theirs)? {
        return None;
    }
    let (ours, theirs) = (quoted(ours), quoted(theirs));
    Some(format!(
        "{ours} passed for the integer {theirs} only through the tolerance; the judge may want it exact"
    ))
}
