//! What was tried. A quiet result says that much, and never that the solution is right.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::Scout;
use super::sweep::Trial;
use crate::inputs;
use crate::model::{Code, Diagnostic, Foresight, Lang, Size, Time, Verdict, count};

#[derive(Default)]
pub struct Tally {
    /// A hash of each input.
    pub seen: HashSet<u64>,
    pub small: u64,
    pub large: u64,
    pub checked_small: u64,
    pub checked_large: u64,
    /// Inputs whose cases were run alone.
    pub split: u64,
    /// Inputs whose output a reference or a checker judged.
    pub answered: u64,
    pub discarded: u64,
    pub first_flaw: Option<String>,
    pub falls_short: bool,
    pub law: Option<String>,
    /// The stack that a `stack` finding needs in order to show.
    pub small_stack: Option<u64>,
}

impl Tally {
    pub fn count(&mut self, trial: &Trial, has_checked_build: bool) {
        let was_checked =
            has_checked_build && trial.second.as_ref().is_some_and(|run| run.verdict() == Verdict::Accepted);
        let (all, checked) = match trial.plan.is_small {
            true => (&mut self.small, &mut self.checked_small),
            false => (&mut self.large, &mut self.checked_large),
        };
        *all += 1;
        *checked += u64::from(was_checked);
        self.falls_short |= trial.made.falls_short && !trial.plan.is_small && self.large <= 4;
    }

    pub fn discard(&mut self, flaw: String) {
        self.discarded += 1;
        self.first_flaw.get_or_insert(flaw);
    }

    pub fn live_line(&self, what: &str, elapsed: Duration, finds: usize) -> String {
        format!(
            "{what}: {} tried in {:.1} s, {finds} found; Ctrl-C shows what it has",
            self.small + self.large,
            elapsed.as_secs_f64()
        )
    }
}

impl Scout<'_> {
    pub fn conclude(self, was_interrupted: bool) -> Result<Foresight> {
        let mut findings = self.finds.iter().map(|find| self.publish(find)).collect::<Result<Vec<_>>>()?;
        findings.extend(self.quiet_lines());
        findings.extend(self.notes.iter().cloned());
        findings.extend(self.caveats());
        let problem = self.judge.problem;
        Ok(Foresight {
            problem: problem.name.clone(),
            judge: problem.profile.name.clone(),
            findings,
            inputs: self.tally.small + self.tally.large,
            elapsed: self.start.elapsed(),
            seed: self.options.seed,
            was_interrupted,
        })
    }

    /// A line for each thing that was looked for and not found.
    fn quiet_lines(&self) -> Vec<Diagnostic> {
        let tally = &self.tally;
        let limits = self.judge.limits;
        let mut lines = Vec::new();
        let mut add = |line: Diagnostic| lines.extend((!self.has_found(line.code)).then_some(line));
        // Inputs as small as the samples say nothing of the limits.
        let is_open = self.inputs.has_open_size();
        let is_bounded = self.inputs.open_bounds().is_empty();
        let has_large = tally.large > 0
            || (tally.small > 0
                && tally.seen.len() as u64 == tally.small
                && !self.judge.context.cancel.is_set());
        if !has_large && !is_open {
            add(Diagnostic::unknown(Code::Untested, "time, memory and stack: no large input was tried"));
        } else if let Some((slowest, largest)) =
            self.slowest.by_time.first().zip(self.slowest.by_memory.first())
            && !is_open
        {
            let law = tally.law.as_ref().map(|law| format!("; {law}")).unwrap_or_default();
            let message = format!(
                "the slowest run took {} of {}, on \"{}\"{law}",
                Time(slowest.time),
                Time(limits.time),
                slowest.name
            );
            // A run can pass the limit unstopped where only the wall clock is known.
            add(if slowest.time > limits.time {
                Diagnostic::unknown(Code::Time, message)
            } else {
                Diagnostic::ok(Code::Time, message)
            });
            if !self.has_found(Code::Time) {
                add(Diagnostic::ok(
                    Code::Memory,
                    format!("the most memory was {} of {}", Size(largest.memory), Size(limits.memory)),
                ));
            }
        }
        let inputs = |small: u64, large: u64| match self.inputs.has_generator() {
            true => format!("{} of the generator's", count(large, "input")),
            false => format!("{small} small and {}", count(large, "large input")),
        };
        if tally.small + tally.large > 0
            && self.finds.iter().all(|find| !matches!(find.finding.code, Code::Overflow | Code::Stack))
        {
            add(Diagnostic::ok(Code::Crash, format!("no crash on {}", inputs(tally.small, tally.large))));
        }
        let sees_overflow = self.checked.as_ref().is_some_and(|checked| checked.blind_spot().is_none());
        if sees_overflow && is_bounded && tally.checked_small + tally.checked_large > 0 {
            add(Diagnostic::ok(
                Code::Overflow,
                format!(
                    "no overflow in the checked build, on {}",
                    inputs(tally.checked_small, tally.checked_large)
                ),
            ));
        }
        if sees_overflow
            && tally.checked_large == 0
            && tally.large > 0
            && self.judge.solution.lang != Lang::Python
            && !self.has_found(Code::Overflow)
        {
            add(Diagnostic::unknown(
                Code::Untested,
                "overflow at full size: the checked build got through no large input",
            ));
        }
        if tally.split > 0 {
            add(Diagnostic::ok(
                Code::CarriedState,
                format!("each case gave the same alone as after others, on {}", count(tally.split, "input")),
            ));
        }
        if tally.answered > 0 {
            add(Diagnostic::ok(
                Code::WrongAnswer,
                format!("no wrong answer on {}", count(tally.answered, "small input")),
            ));
        } else if self.judge.problem.interactor.is_none() && !self.has_found(Code::WrongAnswer) {
            add(Diagnostic::unknown(
                Code::Untested,
                "whether the answers are right: no generated input was checked against a reference",
            ));
        }
        lines
    }

    fn caveats(&self) -> Vec<Diagnostic> {
        let tally = &self.tally;
        let mut caveats = self.inputs.caveats();
        caveats.extend(self.inputs.draft_note(&self.options.replay.describe(&self.judge.problem.name)));
        let description = self.inputs.validation.description.as_ref();
        let samples = inputs::samples(self.judge.problem);
        if let Some(flaw) = description
            .and_then(|description| samples.iter().find_map(|sample| description.validate(sample).err()))
        {
            let message = format!(
                "the description does not read one of the tests, so its inputs may not be the statement's: {flaw}"
            );
            caveats
                .push(Diagnostic::unknown(Code::Validation, message).help("`runner verify` lists them all"));
        }
        if let Some(flaw) = &tally.first_flaw {
            let message = format!(
                "it failed on {} that the validator rejects; the first: {flaw}",
                count(tally.discarded, "input")
            );
            caveats.push(Diagnostic::unknown(Code::Validation, message));
        }
        if tally.falls_short {
            let message = "the very largest inputs: the description allows more than a test can hold";
            caveats.push(
                Diagnostic::unknown(Code::Untested, message)
                    .help("if the statement bounds a total, add it, as in `sum of n <= 2*10^5`"),
            );
        }
        if self.inputs.has_generator() && tally.large == 1 {
            caveats.push(Diagnostic::unknown(
                Code::Untested,
                "any second input: the generator made the same one from every seed",
            ));
        }
        caveats
    }
}
