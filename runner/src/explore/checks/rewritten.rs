//! An output that changes when the solution is rewritten with wider numbers, or for the judge's library.

use std::time::Instant;

use anyhow::Result;

use super::{Check, CheckResult, Failure};
use crate::description::Scale;
use crate::explore::inputs::rng;
use crate::explore::sources::{Blueprint, InputKind, InputOrigin};
use crate::explore::trial::{Attempt, Trial};
use crate::explore::{Find, Search};
use crate::judge::{Judge, Variant, Worker};
use crate::languages::{self, Rewrite, Stakes};
use crate::model::{Code, Diagnostic, Event, Lang, visible};
use crate::process;

/// Of the list's time.
const SHARE: f64 = 0.25;
const FEWEST_INPUTS: u64 = 8;
const MOST_INPUTS: u64 = 400;

pub struct Rewritten;

/// The check of one input, once the rewritten solution is built.
struct Against<'a> {
    twin: Judge<'a>,
    rewrite: Rewrite,
}

impl Check for Rewritten {
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let is_explained = search.record().finds.iter().any(|find| search.doubt_about(find).is_none());
        if is_explained || search.judge.problem.is_interactive() {
            return Ok(None);
        }
        let Some(against) = Against::build(search)? else { return Ok(None) };
        let cancel = search.cancel();
        for (index, (case, result)) in search.saved.iter().enumerate() {
            let run = against.twin.case(worker, case, cancel);
            if result.is_accepted() && run.verdict().is_failure() {
                // The judge's library is the real one. Any other rewrite that fails a test is itself wrong.
                let message =
                    format!("{} it gets {} on test {}", against.rewrite.change, run.verdict(), case.name);
                let blueprint = Blueprint::new(InputOrigin::Saved(index), InputKind::Saved);
                let input = search.make(worker, blueprint, cancel)?;
                let failure = Failure::new(against.finding(search, message, ""), run);
                return Ok((against.rewrite.code == Code::Version).then(|| Find::new(failure, input)));
            }
        }
        let end = Instant::now() + search.list.share(SHARE);
        for index in (0..MOST_INPUTS).take_while(|&index| index < FEWEST_INPUTS || Instant::now() < end) {
            let Some(blueprint) = blueprint(search, index, against.rewrite.code) else { break };
            let input = search.make(worker, blueprint, cancel)?;
            if let Attempt::Failed(_, failure) = search.attempt_for(&against, worker, &input)? {
                let mut find = Find::new(*failure, input);
                search.shrink(&against, worker, &mut find)?;
                return Ok(Some(find));
            }
        }
        Ok(None)
    }
}

/// Few values, and large ones. Equal values need small ones, and a sum needs many.
fn blueprint(search: &Search, index: u64, code: Code) -> Option<Blueprint> {
    let shapes = search.inputs.described()?;
    let seed = search.inputs.seed(!search.seed, index);
    let rng = &mut rng(seed);
    let is_short =
        search.inputs.description()?.longest_lists().is_empty() || (code == Code::Overflow && index < 4);
    let shape = match search.inputs.extremes.get(index as usize / 2) {
        Some(extreme) if is_short && index.is_multiple_of(2) => extreme.clone(),
        _ if code == Code::Version => shapes.small(Scale { length: rng.u64(2..12), bits: 2 }, false, rng),
        _ => shapes.small(Scale { length: rng.u64(1..6), bits: 128 }, index % 4 != 1, rng),
    };
    Some(Blueprint::new(InputOrigin::Shaped(shape, seed), InputKind::Small))
}

impl<'a> Against<'a> {
    fn build(search: &Search<'a>) -> Result<Option<Against<'a>>> {
        let judge = search.judge;
        let profile = &judge.problem.profile;
        let is_stand_in = judge.solution.lang == Lang::Rust && profile.compiler.is_none();
        let text = judge.pasted_text();
        let greatest_number = search.inputs.description().map_or(0, |it| it.greatest_number());
        let rust = match profile.rust {
            Some(version) if is_stand_in && text.contains("binary_search") => {
                process::local_rust().map(|local| (version, local))
            }
            _ => None,
        };
        let stakes = Stakes { greatest_number, rust };
        let Some(rewrite) = languages::rewrite(judge.solution.lang, &text, &stakes) else { return Ok(None) };
        judge.context.announce(Event::Doing("trying it with wider numbers"));
        let twin = judge.of_text(rewrite.text.clone(), Variant::default())?;
        Ok(twin.map(|twin| Against { twin, rewrite }))
    }

    fn finding(&self, search: &Search, message: String, stderr: &str) -> Diagnostic {
        let named = stderr.lines().find_map(|line| line.strip_prefix("changed line ")?.parse().ok());
        let place = search.judge.place(named.unwrap_or(self.rewrite.line));
        search.warning(self.rewrite.code, self.rewrite.cause, message).at(place)
    }
}

impl Check for Against<'_> {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let Some(output) = trial.output.clone() else { return Ok(CheckResult::Skipped) };
        let run = trial.run_again(&self.twin)?;
        if !run.is_accepted() || run.output_hash == trial.run.output_hash {
            return Ok(CheckResult::Passed);
        }
        let Some(other) = trial.output_of(&self.twin, &trial.input.made.text)? else {
            return Ok(CheckResult::Skipped);
        };
        if !trial.is_wrong_against(&other)? {
            return Ok(CheckResult::Passed);
        }
        let [ours, theirs] = [&output, &other].map(|text| visible::quoted(text.trim_ascii()));
        let message =
            format!("it prints {ours}, and {theirs} {}, on {}", self.rewrite.change, trial.input.title());
        let finding = self.finding(trial.search, message, &run.stderr);
        trial.fail_by_output(finding)
    }
}
