//! Where any right answer is allowed and no checker says which, an output that differs may be right too.

use anyhow::Result;

use super::Texts;
use crate::clean_text::Text;
use crate::description::OutputFormat;
use crate::model::{Cause, MIB, Problem, Ruling, Verdict};

const LARGEST: u64 = 1024 * MIB;
const MAY_BE_RIGHT: &str = "it differs from the answer, and several answers are right";
/// They say whether there is an answer, and every right output agrees on that.
const VERDICT_WORDS: [&str; 4] = ["yes", "no", "possible", "impossible"];

pub struct OtherAnswers {
    format: Option<OutputFormat>,
    ignores_case: bool,
    /// The format has `-1` for "there is no answer".
    has_sentinel: bool,
}

impl OtherAnswers {
    pub fn of(problem: &Problem) -> Result<Option<OtherAnswers>> {
        if !problem.several_answers {
            return Ok(None);
        }
        let ignores_case = problem.checker.ignores_case();
        let has_sentinel = problem.output_format.iter().any(|format| format.text.contains(" in -1 | "));
        Ok(Some(OtherAnswers { format: OutputFormat::of(problem)?, ignores_case, has_sentinel }))
    }

    /// `wrong` is the ruling of the comparison.
    pub fn rule(&self, wrong: Ruling, texts: Texts, answer: &Text) -> Result<Ruling> {
        let output = texts.output.bytes(LARGEST)?;
        let answer = answer.bytes(LARGEST)?;
        if output.trim_ascii().is_empty() || self.verdicts_in(&output) != self.verdicts_in(&answer) {
            return Ok(wrong);
        }
        let input = texts.input.map(|input| input.bytes(LARGEST)).transpose()?.unwrap_or_default();
        // A format that the answer itself breaks is wrong.
        let format = self.format.as_ref().filter(|format| format.flaw(&input, &answer).is_none());
        let (verdict, cause, message) = match format.and_then(|format| format.flaw(&input, &output)) {
            Some(flaw) => {
                (Verdict::WrongAnswer, Cause::Mismatch, format!("no right answer looks like this: {flaw}"))
            }
            None => (Verdict::Unchecked, Cause::OtherAnswer, MAY_BE_RIGHT.into()),
        };
        Ok(Ruling { evidence: wrong.evidence, ..Ruling::new(verdict, cause, message) })
    }

    fn verdicts_in(&self, text: &[u8]) -> Vec<String> {
        let is_verdict = |line: &&str| {
            VERDICT_WORDS.iter().any(|word| word.eq_ignore_ascii_case(line))
                || (self.has_sentinel && *line == "-1")
        };
        let spelt = |word: &str| if self.ignores_case { word.to_lowercase() } else { word.into() };
        String::from_utf8_lossy(text).split_whitespace().filter(is_verdict).map(spelt).collect()
    }
}
