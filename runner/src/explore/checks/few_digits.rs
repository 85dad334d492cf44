//! Reals that are printed with too few digits for the tolerance.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;

use super::{Check, CheckResult, Failure, ShownBy};
use crate::explore::sources::{Blueprint, InputKind};
use crate::explore::trial::Trial;
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::model::{CaseResult, Cause, Code};

/// Halves and quarters are exact in few digits. So many different last digits mean rounding.
const FEWEST_ENDINGS: usize = 4;
const MOST_TOKENS: usize = 50;

#[derive(Default)]
pub struct FewDigits(Mutex<Vec<Real>>);

struct Real {
    text: String,
    decimals: i32,
    significant: usize,
    /// How far rounding may have moved it, as the checker measures that.
    error: f64,
    /// The input that it was printed for.
    blueprint: Blueprint,
    run: CaseResult,
}

impl Real {
    fn read(token: &str, trial: &Trial) -> Option<Real> {
        let value: f64 = token.parse().ok().filter(|value: &f64| value.is_finite())?;
        let (digits, exponent) = token.split_once('e').unwrap_or((token, "0"));
        let decimals = digits.split_once('.')?.1.len() as i32 - exponent.parse::<i32>().ok()?;
        let significant = digits.trim_start_matches(['-', '0', '.']).replace('.', "").len();
        let error = 0.5 * 10f64.powi(-decimals) / value.abs().max(1.0);
        let (blueprint, run) = (trial.input.blueprint.clone(), trial.run.clone());
        Some(Real { text: token.into(), decimals, significant, error, blueprint, run })
    }
}

impl Check for FewDigits {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let has_tolerance = trial.search.judge.problem.checker.tolerance().is_some();
        let is_wanted = has_tolerance && trial.input.kind() == InputKind::Small && !trial.input.is_shrunk;
        if is_wanted && let Some(output) = &trial.output {
            let text = String::from_utf8_lossy(output);
            let tokens = text.split_whitespace().take(MOST_TOKENS);
            self.0.lock().unwrap().extend(tokens.filter_map(|token| Real::read(token, trial)));
        }
        Ok(CheckResult::Skipped)
    }

    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let Some(tolerance) = search.judge.problem.checker.tolerance() else { return Ok(None) };
        let reals = self.0.lock().unwrap();
        // The longest ones show where the program cuts: after so many decimals, or so many digits.
        let most_decimals = reals.iter().map(|real| real.decimals).max();
        let most_digits = reals.iter().map(|real| real.significant).max();
        let is_cut = |real: &Real| {
            let has_six_digits = Some(real.significant) == most_digits && real.significant == 6;
            (Some(real.decimals) == most_decimals || has_six_digits) && real.error > tolerance
        };
        let endings: HashSet<_> =
            reals.iter().filter(|real| is_cut(real)).filter_map(|real| real.text.chars().last()).collect();
        let first = reals.iter().find(|real| is_cut(real) && !real.text.ends_with(['0', '5']));
        let Some(Real { text, blueprint, run, .. }) = first else { return Ok(None) };
        if endings.len() < FEWEST_ENDINGS {
            return Ok(None);
        }
        let input = search.make(worker, blueprint.clone(), search.cancel())?;
        let title = input.title();
        let message =
            format!("it prints {text}, which has too few digits for an error of {tolerance:e}, on {title}");
        let failure = Failure::new(search.warning(Code::Precision, Cause::FewDigits, message), run.clone());
        // The digits are as few on any input, so no doubt about the bounds touches it.
        let failure = Failure { shown_by: ShownBy::Output, follows_from_size: true, ..failure };
        Ok(Some(Find::new(failure, input)))
    }
}
