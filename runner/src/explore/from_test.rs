//! `stress --case`: a saved test takes the place of the search.

use std::path::Path;

use anyhow::{Result, bail};

use super::checks::Failure;
use super::sources::{Blueprint, Input, InputKind, InputOrigin};
use super::trial::Attempt;
use super::{Find, Search};
use crate::clean_text::Text;
use crate::description::Made;
use crate::judge::Worker;
use crate::model::{Severity, TestCase, with_help};
use crate::suite::LARGEST_INPUT;

impl Search<'_> {
    /// Nothing is found if the solution passes it.
    pub fn start_from(&self, case: &TestCase, worker: &mut Worker) -> Result<()> {
        let cancel = self.cancel();
        let read = |path: &Path| Text::open(path, self.judge.problem.clean_tests)?.bytes(LARGEST_INPUT);
        let made = Made { text: read(&case.input)?, ..Made::default() };
        if let Some(flaw) = self.inputs.flaw(worker, &made.text, cancel)? {
            let message = format!("test {} is not valid, so it cannot be shrunk: {flaw}", case.name);
            bail!(with_help(message, "fix the test or the description"));
        }
        let blueprint =
            Blueprint::new(InputOrigin::File(case.input.clone(), case.name.clone()), InputKind::Small);
        let input = Input { blueprint: Blueprint { is_answered: true, ..blueprint }, made, is_shrunk: false };

        let run = self.judge.case(worker, case, cancel);
        let is_accepted = run.is_accepted();
        let failure = if run.verdict().is_rejection() {
            let finding = run.ruling.finding(Severity::Error, run.ruling.reason());
            Failure { answer: case.answer.as_deref().map(read).transpose()?, ..Failure::new(finding, run) }
        } else {
            match self.attempt(worker, &input, cancel)? {
                Attempt::Failed(_, failure) if !failure.blames_reference => *failure,
                Attempt::Passed(_) => return Ok(()),
                _ if is_accepted => return Ok(()),
                _ => {
                    let message =
                        format!("test {} has no answer, and the reference cannot give one", case.name);
                    bail!(with_help(message, format!("save it as {}.out", case.name)))
                }
            }
        };
        self.examine(0, Find::new(failure, input), worker)
    }
}
