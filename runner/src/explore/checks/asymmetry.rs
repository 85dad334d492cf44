//! An answer that changes with what should not matter, such as the order of edges.

use std::sync::Mutex;

use anyhow::Result;

use super::{Check, CheckResult, Failure, Passes, ShownBy};
use crate::description::{Description, Reordering};
use crate::explore::Search;
use crate::explore::inputs::rng;
use crate::explore::sources::InputKind;
use crate::explore::trial::Trial;
use crate::model::{Cause, Code, Diagnostic, Severity, visible};
use crate::suite;

const ALL: [Reordering; 4] =
    [Reordering::SwapEnds, Reordering::ShuffleEdges, Reordering::Relabel, Reordering::ShuffleList];
/// Where the statement is silent, a first change after so many other outputs is worth a word.
const RARE: usize = 40;
const TRIES_ON_SAMPLE: u64 = 3;

#[derive(Default)]
pub struct Asymmetry {
    /// The ways that are still to be tried, each with how often the output stayed.
    ways: Mutex<Option<Vec<(Reordering, usize)>>>,
}

impl Check for Asymmetry {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let (search, input) = (trial.search, trial.input);
        let (Some(description), Some(output)) = (&search.inputs.validation.description, trial.output.clone())
        else {
            return Ok(CheckResult::Skipped);
        };
        let is_explained = [Code::Asymmetry, Code::Unsteady, Code::Overflow, Code::Crash]
            .into_iter()
            .any(|code| search.has_found(code));
        if is_explained
            || input.kind() != InputKind::Small
            || search.inputs.allows_any_answer
            || search.inputs.has_answers()
        {
            return Ok(CheckResult::Skipped);
        }
        let mut result = CheckResult::Skipped;
        for (how, stayed) in self.ways(trial, description)? {
            let Some(other) = description.reordered(&input.made.text, how, &mut rng(input.hash())) else {
                continue;
            };
            let Some(other_output) = trial.output_of(search.judge, &other)? else { continue };
            let has_changed = other_output != output && trial.is_wrong_against(&other_output)?;
            let is_promised = is_promised(search, description, how);
            if has_changed && (is_promised || stayed >= RARE) {
                let [before, other, after] =
                    [&output, &other, &other_output].map(|text| visible::quoted(text.trim_ascii()));
                let message =
                    format!("it prints {before} on {}, and {after} {}: {other}", input.title(), how.words());
                let severity = if is_promised { Severity::Warning } else { Severity::Unknown };
                let finding = Diagnostic::new(severity, Code::Asymmetry, message)
                    .advised(search.advice(Cause::Asymmetry));
                let finding =
                    finding.briefly(format!("the answer seldom changes {}, and once it did", how.words()));
                return Failure { shown_by: ShownBy::Output, ..Failure::new(finding, trial.run.clone()) }
                    .result();
            }
            if let Some(ways) = &mut *self.ways.lock().unwrap()
                && !input.is_shrunk
            {
                ways.retain(|(way, _)| *way != how || !has_changed);
                ways.iter_mut().filter(|(way, _)| *way == how).for_each(|(_, stayed)| *stayed += 1);
            }
            if is_promised {
                result = CheckResult::Passed;
            }
        }
        Ok(result)
    }

    fn summary(&self, _: &Search, passed: Passes) -> Vec<Diagnostic> {
        let message = format!("the same answer in another order, on {}", passed.words());
        Vec::from_iter((passed.total() > 0).then(|| Diagnostic::ok(Code::Asymmetry, message)))
    }
}

impl Asymmetry {
    fn ways(&self, trial: &mut Trial, description: &Description) -> Result<Vec<(Reordering, usize)>> {
        let known = &mut *self.ways.lock().unwrap();
        if known.is_none() {
            let mut ways = Vec::new();
            for how in ALL.into_iter().filter(|how| description.can_reorder(*how)) {
                if could_be_same(trial, description, how)? {
                    ways.push((how, 0));
                }
            }
            *known = Some(ways);
        }
        Ok(known.clone().unwrap_or_default())
    }
}

/// Whether the statement makes this order meaningless.
fn is_promised(search: &Search, description: &Description, how: Reordering) -> bool {
    let demands = &search.inputs.demands;
    let has_no_arrows = demands.is_undirected
        || (description.has_tree() && !demands.has_direction && search.inputs.has_statement);
    match how {
        Reordering::SwapEnds => has_no_arrows,
        Reordering::ShuffleEdges => {
            search.inputs.has_statement && !demands.counts_time && demands.is_never_negative
        }
        // An answer may be the number of a vertex, or depend on one.
        Reordering::Relabel => false,
        Reordering::ShuffleList => demands.is_unordered && !demands.counts_time,
    }
}

/// A list of answers follows the order of the input. And a solution is right on the samples, so an
/// order that changes its output there most likely matters. The ends of an edge are the exception.
fn could_be_same(trial: &mut Trial, description: &Description, how: Reordering) -> Result<bool> {
    let search = trial.search;
    if how == Reordering::SwapEnds && search.inputs.demands.is_undirected {
        return Ok(true);
    }
    for (input, answer) in suite::answered_samples(search.judge.problem).into_iter().take(3) {
        let cases =
            description.cases(&input).filter(|cases| cases.is_certain).map_or(1, |cases| cases.count());
        if how != Reordering::SwapEnds && answer.split_whitespace().count() > cases {
            return Ok(false);
        }
        let output = trial.output_of(search.judge, &input)?;
        for other in
            (0..TRIES_ON_SAMPLE).filter_map(|seed| description.reordered(&input, how, &mut rng(seed)))
        {
            if trial.output_of(search.judge, &other)? != output {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
