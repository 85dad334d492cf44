//! Keeps the inputs that are small enough to work out by hand, with their outputs.

use anyhow::Result;

use super::{Check, CheckResult};
use crate::explore::questions::SmallInput;
use crate::explore::sources::InputKind;
use crate::explore::trial::Trial;

const MOST_KEPT: usize = 1500;
const MOST_TOKENS: usize = 24;
const MOST_BYTES: usize = 100;
const MOST_LINES: usize = 12;

pub struct ByHand;

impl Check for ByHand {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let (search, input) = (trial.search, trial.input);
        let is_short = |text: &&str| {
            text.len() <= MOST_BYTES
                && text.lines().count() <= MOST_LINES
                && text.split_whitespace().count() <= MOST_TOKENS
        };
        let texts = [Some(&input.made.text), trial.output.as_ref()]
            .map(|text| str::from_utf8(text?).ok().filter(is_short));
        // A reference or an interactor answers better than the user can.
        if let [Some(text), Some(output)] = texts
            && input.kind() == InputKind::Small
            && !search.inputs.has_answers()
        {
            let candidates = &mut search.record().candidates;
            if candidates.len() < MOST_KEPT && candidates.iter().all(|known| known.input != text) {
                candidates.push(SmallInput::new(text, output));
            }
        }
        Ok(CheckResult::Skipped)
    }
}
