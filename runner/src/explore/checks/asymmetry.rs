//! An answer that changes with what should not matter, such as the order of edges.

use std::sync::Mutex;

use anyhow::Result;

use super::{Check, CheckResult, Passes};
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
/// After any of these findings, a changed answer is no news.
const EXPLANATIONS: [Code; 4] = [Code::Asymmetry, Code::Unsteady, Code::Overflow, Code::Crash];

#[derive(Default)]
pub struct Asymmetry {
    /// The ways that are still to be tried, each with how often the output stayed.
    ways: Mutex<Option<Vec<(Reordering, usize)>>>,
}

impl Check for Asymmetry {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let (search, input) = (trial.search, trial.input);
        let inputs = search.inputs;
        let Some(description) = inputs.description() else { return Ok(CheckResult::Skipped) };
        let Some(output) = trial.output.clone() else { return Ok(CheckResult::Skipped) };
        let is_explained = EXPLANATIONS.into_iter().any(|code| search.has_found(code));
        let is_needless = is_explained || inputs.allows_any_answer || inputs.has_answers();
        if is_needless || input.kind() != InputKind::Small {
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
                let finding = finding(trial, how, is_promised, [&output, &other, &other_output]);
                return trial.fail_by_output(finding);
            }
            if !input.is_shrunk {
                self.note(how, has_changed);
            }
            if is_promised {
                result = CheckResult::Passed;
            }
        }
        Ok(result)
    }

    fn summary(&self, _: &Search, passed: Passes) -> Vec<Diagnostic> {
        passed.as_finding(Code::Asymmetry, "the same answer in another order")
    }
}

impl Asymmetry {
    /// A way that has changed the output is not tried again.
    fn note(&self, how: Reordering, has_changed: bool) {
        if let Some(ways) = &mut *self.ways.lock().unwrap() {
            ways.retain(|(way, _)| *way != how || !has_changed);
            ways.iter_mut().filter(|(way, _)| *way == how).for_each(|(_, stayed)| *stayed += 1);
        }
    }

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

/// `texts` are the output, the reordered input, and the output on that.
fn finding(trial: &Trial, how: Reordering, is_promised: bool, texts: [&[u8]; 3]) -> Diagnostic {
    let [before, other, after] = texts.map(|text| visible::quoted(text.trim_ascii()));
    let (title, how) = (trial.input.title(), how.words());
    let message = format!("it prints {before} on {title}, and {after} {how}: {other}");
    let severity = if is_promised { Severity::Warning } else { Severity::Unknown };
    let finding = Diagnostic { severity, ..trial.search.warning(Code::Asymmetry, Cause::Asymmetry, message) };
    finding.briefly(format!("the answer seldom changes {how}, and once it did"))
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
        let others =
            (0..TRIES_ON_SAMPLE).filter_map(|seed| description.reordered(&input, how, &mut rng(seed)));
        for other in others {
            if trial.output_of(search.judge, &other)? != output {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
