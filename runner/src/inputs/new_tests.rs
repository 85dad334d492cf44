//! `runner gen`: writes tests, answered by the reference.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_128;

use super::{Answer, Inputs, Staged, answer};
use crate::build::Context;
use crate::description::{Scale, Style};
use crate::judge::Worker;
use crate::model::{
    Diagnostic, Event, Generated, Problem, SavedAnswer, SavedTest, TestCase, count, visible, with_help,
};
use crate::scaffold::saved_test;

/// Inputs made for each one wanted, since some are invalid or repeated.
const PATIENCE: u64 = 20;

pub struct Order {
    pub count: Option<u64>,
    pub seed: u64,
    pub largest: bool,
}

struct Writer<'a> {
    context: &'a Context<'a>,
    inputs: Inputs<'a>,
    order: &'a Order,
    worker: Worker,
    made: Generated,
}

pub fn write_tests(context: &Context, problem: &Problem, order: &Order) -> Result<Generated> {
    let inputs = Inputs::prepare(context, problem)?;
    inputs.needs_source()?;
    if !order.largest {
        inputs.needs_answers()?;
    }
    let made = Generated { seed: order.seed, tests: Vec::new(), notes: Vec::new(), error: None };
    let mut writer = Writer { context, inputs, order, worker: Worker::start()?, made };
    // Whatever stops it, the tests that are saved by then are reported.
    writer.made.error = writer.write_all().err();
    Ok(writer.made)
}

impl Writer<'_> {
    fn write_all(&mut self) -> Result<()> {
        let wanted = self.order.count.unwrap_or(if self.order.largest { 3 } else { 10 });
        let mut seen = HashSet::new();
        let mut flaws = Vec::new();
        for index in 0..wanted * PATIENCE {
            let written = self.made.tests.len() as u64;
            if written == wanted {
                break;
            }
            self.context.announce(Event::Doing(&format!("making test {} of {wanted}", written + 1)));
            let text = self.make(index, written * 12 / wanted)?;
            if seen.insert(xxh3_128(&text)) {
                match self.inputs.stage(&mut self.worker, &text, &self.context.cancel)? {
                    Staged::Valid(case) => self.save(&case, &text)?,
                    Staged::Invalid(flaw) => flaws.push(flaw),
                }
            }
        }

        let written = self.made.tests.len() as u64;
        if let Some(flaw) = flaws.first() {
            self.note(format!("discarded {} as invalid; the first: {flaw}", count(flaws.len(), "input")));
        }
        ensure!(
            written > 0,
            with_help("no valid input could be made", "mend the generator, the validator or the description")
        );
        if written < wanted {
            self.note(format!("only {} could be made", count(written, "different input")));
        }
        if self.order.largest && self.inputs.has_generator() {
            self.note(format!(
                "a generator chooses its own sizes, so each test is the longest of {PATIENCE} that it made"
            ));
        }
        Ok(())
    }

    fn note(&mut self, text: String) {
        self.made.notes.push(Diagnostic::note(text));
    }

    /// `growth` runs from 0 to 11 over the tests.
    fn make(&mut self, index: u64, growth: u64) -> Result<Vec<u8>> {
        let scale = match (self.order.largest, index % 2) {
            (true, _) => Scale { length: u64::MAX, bits: 64, style: Style::Largest(index as u32) },
            (false, 0) => {
                Scale { length: 2 << (growth / 2), bits: 2 + growth as u32 / 2, style: Style::Narrow }
            }
            (false, _) => Scale { length: 2 << (growth / 2), bits: 64, style: Style::Mixed },
        };
        let draws = if self.order.largest && self.inputs.has_generator() { PATIENCE } else { 1 };
        let mut longest = Vec::new();
        for draw in 0..draws {
            let seed = self.inputs.seed(self.order.seed, index * draws + draw);
            let made = self.inputs.make(&mut self.worker, seed, scale, &self.context.cancel)?;
            if made.falls_short {
                self.note(
                    "the greatest values do not fit together, so an input may be well below the largest"
                        .into(),
                );
            }
            longest = std::cmp::max_by_key(longest, made.text, Vec::len);
        }
        Ok(longest)
    }

    fn save(&mut self, case: &TestCase, text: &[u8]) -> Result<()> {
        let problem = self.inputs.problem;
        let mut given = None;
        let kind = match &self.inputs.reference {
            _ if problem.judges_lone_input() => SavedAnswer::NotNeeded,
            None => SavedAnswer::NoReference,
            Some(reference) => match answer(reference, &mut self.worker, case, &self.context.cancel)? {
                Answer::Given(path) => {
                    given = Some(std::fs::read(path)?);
                    SavedAnswer::Saved
                }
                Answer::TooLarge => SavedAnswer::ReferenceTooSlow,
                // A brute force is seldom written for the full size.
                Answer::Crashed(_) if self.order.largest => SavedAnswer::ReferenceCrashed,
                Answer::Crashed(result) => bail!(with_help(
                    format!(
                        "the reference crashed on the input {}: {}",
                        visible::quoted(text),
                        result.ruling.reason()
                    ),
                    format!("`runner stress {}` shows such a crash in full", problem.name)
                )),
            },
        };
        let folder = if matches!(kind, SavedAnswer::Saved | SavedAnswer::NotNeeded) { "" } else { "limits/" };
        let stem = format!("{folder}{}-", if self.order.largest { "max" } else { "gen" });
        let saved = saved_test::save(&problem.tests, &stem, text, given.as_deref())?;
        self.made.tests.push(SavedTest { answer: kind, ..saved });
        Ok(())
    }
}
