//! Which lines the tests with an answer run, and which only other inputs do.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;

use super::Search;
use super::questions::SmallInput;
use crate::judge::{Judge, Variant, Worker};
use crate::languages::probes::{Probe, probes_in, with_probes};
use crate::model::{Code, Diagnostic, Event, Place, TestCase, some_of, visible};
use crate::suite::Cases;

/// Of the list's time, for the tests and again for the other inputs.
const SHARE: f64 = 0.08;
const FEWEST_RUNS: usize = 12;

/// The probes that no test with an answer runs, each with its line.
pub type Unreached = Vec<(usize, Place)>;

impl Search<'_> {
    /// Also tells each candidate which probes it runs, as far as there is time.
    pub(super) fn coverage(&self, worker: &mut Worker, candidates: &mut [SmallInput]) -> Result<Unreached> {
        let Some(probed) = with_probes(self.judge.solution.lang, &self.judge.pasted_text()) else {
            return Ok(Vec::new());
        };
        self.judge.context.announce(Event::Doing("looking for lines that no test runs"));
        let Some(twin) = self.judge.of_text(probed.text, Variant::default())? else { return Ok(Vec::new()) };
        let in_time = || {
            let end = Instant::now() + self.list.share(SHARE);
            move |index: usize| index < FEWEST_RUNS || Instant::now() < end
        };

        let mut tested = BTreeSet::new();
        let mut cases = Cases::find(&self.judge.problem.tests)?.all;
        cases.retain(|case| case.answer.is_some() && !case.limits_only);
        let is_in_time = in_time();
        let mut knows_tests = !cases.is_empty();
        for (index, case) in cases.iter().enumerate() {
            let probes = if knows_tests && is_in_time(index) { run(&twin, worker, case)? } else { None };
            knows_tests &= probes.is_some();
            tested.extend(probes.into_iter().flatten());
        }

        let is_in_time = in_time();
        for (_, candidate) in candidates.iter_mut().enumerate().take_while(|(index, _)| is_in_time(*index)) {
            let case = worker.stage(candidate.input.as_bytes())?;
            candidate.probes = run(&twin, worker, &case)?.unwrap_or_default();
        }

        let is_run = |number: usize| candidates.iter().any(|candidate| candidate.probes.contains(&number));
        // A function that nothing calls is a template, and so is all that it holds.
        let is_used = |number: usize, probe: &Probe| {
            is_run(number) || (!probe.is_start && probe.function.is_none_or(|start| tested.contains(&start)))
        };
        let mut unreached = Vec::new();
        for (number, probe) in probed.probes.iter().enumerate() {
            if knows_tests && !tested.contains(&number) && is_used(number, probe) {
                let place = self.judge.place(probe.line);
                let own = place.filter(|place| place.path == self.judge.solution.source());
                unreached.extend(own.map(|place| (number, place)));
            }
        }
        Ok(unreached)
    }
}

/// `None` unless the run is clean.
fn run(twin: &Judge, worker: &mut Worker, case: &TestCase) -> Result<Option<BTreeSet<usize>>> {
    let result = twin.case(worker, &TestCase { limits_only: true, ..case.clone() }, &twin.context.cancel);
    twin.context.cancel.check()?;
    if !result.is_accepted() || twin.problem.output_file.is_some() {
        return Ok(None);
    }
    Ok(worker.output_bytes().map(|output| probes_in(&output).collect()))
}

/// A finding for each line that a small input runs, and one for the rest. The simplest candidates come first.
pub fn findings(
    unreached: &Unreached,
    candidates: &[SmallInput],
    keep: impl Fn(&str) -> Result<std::path::PathBuf>,
) -> Result<Vec<Diagnostic>> {
    let (mut findings, mut told, mut never) = (Vec::new(), Vec::<&str>::new(), Vec::<&Place>::new());
    for (number, place) in unreached {
        match candidates.iter().find(|candidate| candidate.probes.contains(number)) {
            // The lines of one branch come together.
            Some(candidate) if told.contains(&&*candidate.input) => {}
            Some(candidate) => {
                told.push(&candidate.input);
                let is_its = |(number, _): &&(usize, Place)| candidate.probes.contains(number);
                let lines = lines_in_words(unreached.iter().filter(is_its).map(|(_, place)| place));
                let input = visible::quoted(candidate.input.trim_end().as_bytes());
                let message = format!("no test with an answer runs {lines}. The input {input} does");
                let finding = Diagnostic::unknown(Code::Unreached, message).at(Some(place.clone()));
                findings.push(finding.on(keep(&candidate.input)?));
            }
            None => never.push(place),
        }
    }
    if let Some(first) = never.first() {
        let lines = lines_in_words(never.iter().copied());
        let message = format!("no test with an answer runs {lines}, and no small input was found that does");
        findings.push(Diagnostic::unknown(Code::Unreached, message).at(Some((*first).clone())));
    }
    Ok(findings)
}

fn lines_in_words<'a>(places: impl Iterator<Item = &'a Place>) -> String {
    let lines: Vec<_> =
        places.map(|place| place.line).collect::<BTreeSet<_>>().iter().map(usize::to_string).collect();
    format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, some_of(&lines, 6))
}
