//! The one core: prepares a problem and a source once, then turns each test into a result.
//! No command decides a verdict.

mod batch;
pub mod classify;
mod interactive;
mod live;
mod panic;
pub mod schedule;
mod worker;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

pub use worker::{Pool, Worker};

use crate::build::{Builder, Built, Program, Purpose, Recipe};
use crate::check::{Check, excerpt};
use crate::clean_text::Text;
use crate::model::{CaseResult, Limits, Problem, Ruling, TestCase, Verdict};
use crate::process::{self, Cancel, Environment};

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub builder: &'a Builder<'a>,
    pub solution: Program,
    recipe: Recipe<'a>,
    check: Check,
    interactor: Option<Program>,
    environment: Environment,
    /// Whether results carry a hash of the output.
    pub hashes_output: bool,
    /// It stays set: another test may free the space before its neighbour looks.
    disk_was_full: AtomicBool,
}

/// A judge, or the compiler's words on why there is none.
pub type Prepared<'a> = std::result::Result<Judge<'a>, String>;

/// The files of one test, open.
struct Files {
    input: Text,
    answer: Option<Text>,
}

impl<'a> Judge<'a> {
    pub fn prepare(builder: &'a Builder, problem: &'a Problem, recipe: Recipe<'a>) -> Result<Prepared<'a>> {
        let check = Check::prepare(builder, problem)?;
        let interactor = problem
            .interactor
            .as_deref()
            .map(|source| builder.helper("interactor", source, &Limits::HELPER))
            .transpose()?;
        Ok(match builder.build(recipe)? {
            Built::Refused(words) => Err(words),
            Built::Program(solution) => Ok(Judge {
                problem,
                builder,
                solution,
                recipe,
                check,
                interactor,
                environment: Environment::Bare,
                hashes_output: false,
                disk_was_full: AtomicBool::new(false),
            }),
        })
    }

    /// Prepares a source just as the judge would build it.
    pub fn of(builder: &'a Builder, problem: &'a Problem, source: &'a Path) -> Result<Prepared<'a>> {
        Judge::prepare(builder, problem, Recipe::new(source, Purpose::Judged, &problem.limits))
    }

    /// Whatever keeps a test from being judged becomes its `JE`, and stops no other.
    pub fn case(&self, worker: &mut Worker, case: &TestCase, cancel: &Cancel) -> CaseResult {
        let result = self
            .try_case(worker, case, cancel)
            .unwrap_or_else(|error| CaseResult::new(case, Ruling::fault(&error)));
        if !result.verdict().is_failure() {
            return result;
        }
        if !process::has_room(&worker.launcher.path(""), 64 << 10) {
            self.disk_was_full.store(true, Relaxed);
        }
        if !self.disk_was_full.load(Relaxed) {
            return result;
        }
        let ruling = Ruling::new(Verdict::JudgeError, "the disk that holds the run folders is full")
            .help("free some space there, or name another folder in TMPDIR (TEMP on Windows)");
        CaseResult::new(case, ruling)
    }

    fn try_case(&self, worker: &mut Worker, case: &TestCase, cancel: &Cancel) -> Result<CaseResult> {
        let open = |path: &Path| Text::open(path, self.problem.clean_tests);
        let files =
            Files { input: open(&case.input)?, answer: case.answer.as_deref().map(open).transpose()? };
        let mut result = match &self.interactor {
            Some(interactor) => interactive::judge(self, interactor, worker, case, &files, cancel)?,
            None => batch::judge(self, worker, case, &files, cancel)?,
        };
        if result.verdict() != Verdict::Accepted {
            result.ruling.evidence.input = Some(excerpt::head(files.input.reader()?, 8)?);
        }
        for text in files.answer.iter().chain([&files.input]) {
            result.quirks.append(&mut text.quirks.borrow_mut());
        }
        Ok(result)
    }

    fn source_lacks(&self, text: &str) -> bool {
        std::fs::read_to_string(self.recipe.folder.join(self.recipe.source))
            .is_ok_and(|source| !source.contains(text))
    }

    /// Keeps the output of the worker's last test, if the report cannot show all of it.
    pub fn keep_output(&self, worker: &Worker, result: &mut CaseResult) {
        let evidence = &mut result.ruling.evidence;
        if let (Some(output), Some(false)) =
            (&worker.last_output, evidence.output.as_ref().map(|shown| shown.is_whole()))
        {
            let place = std::path::absolute(&self.solution.source).unwrap_or_default();
            let path = self.builder.cache.place_for_output(&format!("{} {}", place.display(), result.name));
            evidence.full_output = output.save_as(&path).is_ok().then_some(path);
        }
    }
}
