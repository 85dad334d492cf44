//! What a search looks for. Each check is one file here, and one line in `lists.rs`.

mod asymmetry;
mod by_hand;
mod carried_state;
mod crash;
mod debug_prints;
mod few_digits;
mod memory;
mod output_form;
mod overflow;
mod reader;
mod rejection;
mod reserved;
mod rewritten;
mod stack;
mod statement;
mod time;
mod unsteady;
mod waiting;
mod wrong_answer;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use asymmetry::Asymmetry;
pub use by_hand::ByHand;
pub use carried_state::CarriedState;
pub use crash::CrashCheck;
pub use debug_prints::DebugPrints;
pub use few_digits::FewDigits;
pub use memory::MemoryCheck;
pub use output_form::OutputForm;
pub use overflow::Overflow;
pub use reader::ReaderCheck;
pub use rejection::Rejection;
pub use reserved::Reserved;
pub use rewritten::Rewritten;
pub use stack::Stack;
pub use statement::Statement;
pub use time::TimeLimit;
pub use unsteady::Unsteady;
pub use waiting::Waiting;
pub use wrong_answer::WrongAnswer;

use super::Search;
use super::costliest::Cost;
use super::finds::Find;
use super::sources::InputKind;
use super::trial::Trial;
use crate::judge::{Worker, advice};
use crate::languages::Runtime;
use crate::model::{CaseResult, Cause, Code, Diagnostic, count};

/// The share of a limit past which a slower machine, or other accounting, may pass it.
const NEAR: f64 = 0.75;
/// A check gets this many inputs even when its time is used up, as in a slow language.
const FEWEST_INPUTS: u64 = 3;

pub trait Check: Sync {
    /// Looks at one input. Many of these run side by side.
    fn test(&self, _trial: &mut Trial) -> Result<CheckResult> {
        Ok(CheckResult::Skipped)
    }

    /// Looks into a new failure, while nothing else runs. `false` means that it was no fault after all.
    fn examine(&self, search: &Search, worker: &mut Worker, find: &mut Find) -> Result<bool> {
        search.shrink(self, worker, find).map(|()| true)
    }

    /// Whether a smaller input shows the same fault.
    fn is_same(&self, _search: &Search, known: &Failure, smaller: &Failure) -> bool {
        known.signature(0) == smaller.signature(0)
    }

    /// Its last runs, once all the inputs were tried.
    fn finish(&self, _search: &Search, _worker: &mut Worker) -> Result<Option<Find>> {
        Ok(None)
    }

    /// What can be said if it found nothing.
    fn summary(&self, _search: &Search, _passed: Passes) -> Vec<Diagnostic> {
        Vec::new()
    }
}

pub enum CheckResult {
    /// It has nothing to say of this input.
    Skipped,
    Passed,
    Failed(Box<Failure>),
}

#[derive(Default)]
pub struct Failure {
    pub finding: Diagnostic,
    /// The run that shows it.
    pub run: CaseResult,
    pub answer: Option<Vec<u8>>,
    /// What `runner test` needs in order to show it.
    pub replay_flags: Vec<String>,
    /// Its time grows as a power of the size, on values that are nothing special.
    pub follows_from_size: bool,
    /// How many times the limit it is estimated to take.
    pub times_limit: Option<f64>,
    pub shown_by: ShownBy,
    /// The run is the reference's, and the solution is not at fault.
    pub blames_reference: bool,
}

/// What shows a failure when its input is run again.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ShownBy {
    #[default]
    Verdict,
    /// No verdict is against it, so the user has to look at the output.
    Output,
    Nothing,
}

impl Failure {
    pub fn new(finding: Diagnostic, run: CaseResult) -> Failure {
        Failure { finding, run, ..Failure::default() }
    }

    fn result(self) -> Result<CheckResult> {
        Ok(CheckResult::Failed(Box::new(self)))
    }
}

/// How many inputs of each kind a check has passed.
#[derive(Clone, Copy, Default)]
pub struct Passes {
    pub saved: u64,
    pub small: u64,
    pub large: u64,
}

impl Passes {
    fn total(self) -> u64 {
        self.saved + self.small + self.large
    }

    /// That `what` held on these inputs. Empty if there were none.
    fn as_finding(self, code: Code, what: &str) -> Vec<Diagnostic> {
        let message = format!("{what}, on {}", self.words());
        if self.total() > 0 { vec![Diagnostic::ok(code, message)] } else { Vec::new() }
    }

    /// "2 tests, 40 small inputs and 12 large inputs".
    fn words(self) -> String {
        let kinds = [(self.saved, "test"), (self.small, "small input"), (self.large, "large input")];
        let present = kinds.into_iter().filter(|(number, _)| *number > 0);
        let parts: Vec<_> = present.map(|(number, noun)| count(number, noun)).collect();
        crate::model::listed(&parts)
    }
}

/// A check in a list, with its budget.
pub struct ListedCheck {
    pub check: Box<dyn Check>,
    share: f64,
    used: Mutex<(Duration, Passes)>,
}

/// `share` is the most of the list's time that it may spend on generated inputs.
pub fn check(check: impl Check + 'static, share: f64) -> ListedCheck {
    ListedCheck { check: Box::new(check), share, used: Mutex::default() }
}

impl ListedCheck {
    pub fn passed(&self) -> Passes {
        self.used.lock().unwrap().1
    }

    pub fn test(&self, trial: &mut Trial) -> Result<Option<Box<Failure>>> {
        let kind = trial.input.kind();
        let (spent, passed) = *self.used.lock().unwrap();
        let is_used_up =
            spent > trial.search.list.share(self.share) && passed.small + passed.large >= FEWEST_INPUTS;
        if is_used_up && kind != InputKind::Saved {
            return Ok(None);
        }
        let start = Instant::now();
        let result = self.check.test(trial)?;
        let (spent, passed) = &mut *self.used.lock().unwrap();
        if kind != InputKind::Saved {
            *spent += start.elapsed();
        }
        match (result, kind) {
            (CheckResult::Failed(failure), _) => return Ok(Some(failure)),
            (CheckResult::Skipped, _) => {}
            (CheckResult::Passed, InputKind::Saved) => passed.saved += 1,
            (CheckResult::Passed, InputKind::Small) => passed.small += 1,
            (CheckResult::Passed, InputKind::Large) => passed.large += 1,
        }
        Ok(None)
    }
}

impl Trial<'_, '_> {
    /// For a run that no verdict is against.
    fn fail_by_output(&self, finding: Diagnostic) -> Result<CheckResult> {
        Failure { shown_by: ShownBy::Output, ..Failure::new(finding, self.run.clone()) }.result()
    }
}

impl Search<'_> {
    /// With the advice for that cause.
    fn warning(&self, code: Code, cause: Cause, message: String) -> Diagnostic {
        Diagnostic::warning(code, message).advised(advice(cause, self.judge.solution.lang))
    }

    fn runs_in_virtual_machine(&self) -> bool {
        self.judge.solution.facts().runtime == Runtime::VirtualMachine
    }

    /// A find on an input that passed. `None` if that input is not valid.
    fn find_on(&self, worker: &mut Worker, cost: &Cost, finding: Diagnostic) -> Result<Option<Find>> {
        let cancel = self.cancel();
        let input = self.make(worker, cost.blueprint.clone(), cancel)?;
        if input.kind() != InputKind::Saved && self.inputs.flaw(worker, &input.made.text, cancel)?.is_some() {
            return Ok(None);
        }
        Ok(Some(Find::new(Failure::new(finding, cost.run.clone()), input)))
    }
}
