//! What `stress` and `gen` share: a source of inputs, their validation, and the reference.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use fastrand::Rng;

use super::format::{Generated, Scale};
use super::validation::{LARGEST_INPUT, Validation};
use crate::build::{Builder, Program, Purpose, Recipe};
use crate::check::program::{ending, with_words};
use crate::clean_text::{Text, overwrite};
use crate::judge::{Judge, Worker};
use crate::model::{CaseResult, Limits, Problem, TestCase, Verdict};
use crate::process::Cancel;

pub struct Lab<'a> {
    pub problem: &'a Problem,
    pub validation: Validation,
    generator: Option<Program>,
    pub reference: Option<Judge<'a>>,
}

/// What the reference made of an input.
pub enum Answer {
    Given(PathBuf),
    /// It passed a limit.
    TooLarge,
    Crashed(Box<CaseResult>),
}

/// The reference reads and writes as a solution does, with more room and no checker.
pub fn for_reference(problem: &Problem) -> Problem {
    let limits = Limits { stack: problem.limits.stack.max(Limits::HELPER.stack), ..Limits::HELPER };
    let limits = limits.with_time(problem.limits.time.max(Duration::from_secs(1)));
    problem.without_helpers(limits)
}

impl<'a> Lab<'a> {
    /// `roomy` is [`for_reference`] of the problem.
    pub fn prepare(builder: &'a Builder, problem: &'a Problem, roomy: &'a Problem) -> Result<Lab<'a>> {
        let validation = Validation::prepare(builder, problem)?;
        let generator =
            problem.generator.as_deref().map(|source| builder.helper("generator", source, &Limits::HELPER));
        let reference = |source: &'a Path| {
            builder.helper("reference", source, &roomy.limits)?;
            Judge::prepare(builder, roomy, Recipe::new(source, Purpose::Helper, &roomy.limits))?
                .map_err(|words| anyhow!(words))
        };
        // Nothing can stand in for the other side of a conversation.
        let source = problem.reference.as_deref().filter(|_| problem.interactor.is_none());
        Ok(Lab {
            problem,
            validation,
            generator: generator.transpose()?,
            reference: source.map(reference).transpose()?,
        })
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    pub fn needs_source(&self) -> Result<()> {
        ensure!(
            self.has_generator() || self.validation.format.is_some(),
            "{} has no way to make inputs\nhelp: describe them in its problem.toml, or name a `generator` program there. \
             For example:\n  input_format = '''\n  n in 1..100\n  a[n] in 1..10^9\n  '''",
            self.problem.name
        );
        Ok(())
    }

    pub fn needs_answers(&self) -> Result<()> {
        ensure!(
            self.reference.is_some() || self.problem.judges_lone_input(),
            "{0} has no reference to give the answers\nhelp: save a slow but sure solution as testdata/{0}/brute.rs, \
             and add reference = \"brute.rs\" to the problem.toml there",
            self.problem.name
        );
        Ok(())
    }

    /// The seed of one input. A generator's stays small, to fit whatever it is parsed into; for a
    /// description, two searches with neighbouring seeds share nothing.
    pub fn seed(&self, seed: u64, index: u64) -> u64 {
        index.wrapping_add(if self.has_generator() { seed } else { rng(seed).u64(..) })
    }

    /// A generator chooses the size itself, and takes only the seed.
    pub fn make(&self, worker: &mut Worker, seed: u64, scale: Scale, cancel: &Cancel) -> Result<Generated> {
        let Some(generator) = &self.generator else {
            let format = self.validation.format.as_ref().context("there is no description")?;
            return format.generate(scale, &mut rng(seed));
        };
        let folder = worker.launcher.fresh_folder()?;
        let (launch, path) =
            (generator.launch(&[seed.to_string().into()], &folder, Limits::HELPER), folder.join("input"));
        let run = worker.launcher.capture(&launch, None, Some(&path), cancel)?;
        let what = format!(
            "with the seed {seed}, the generator {} {}",
            generator.source.display(),
            ending(&run.execution)
        );
        ensure!(
            run.execution.succeeded(),
            "{}\nhelp: it gets the seed as its first argument, and prints one input",
            with_words(what, &run.log)
        );
        Ok(Generated {
            text: Text::open(&path, self.problem.clean_tests)?.bytes(LARGEST_INPUT)?,
            length: 0,
            bits: 0,
            falls_short: false,
        })
    }

    /// Puts an input in the worker's folder as a test with no answer, or says why it is invalid.
    pub fn stage(
        &self,
        worker: &mut Worker,
        text: &[u8],
        cancel: &Cancel,
    ) -> Result<Result<TestCase, String>> {
        let input = worker.launcher.path("try.in");
        overwrite(&input, |file| Ok(file.write_all(text).map(|()| text.len() as u64)?))?;
        let flaw = self.validation.flaw(&Text::open(&input, false)?, &mut worker.launcher, cancel)?;
        Ok(flaw.map_or(Ok(TestCase { input, ..TestCase::default() }), Err))
    }

    pub fn answer(
        &self,
        reference: &Judge,
        worker: &mut Worker,
        case: &TestCase,
        cancel: &Cancel,
    ) -> Result<Answer> {
        let result = reference.case(worker, &TestCase { limits_only: true, ..case.clone() }, cancel);
        cancel.check()?;
        let path = worker.launcher.path("try.out");
        Ok(match (result.verdict(), worker.last_output()) {
            (Verdict::Accepted, Some(output)) => output.save_as(&path).map(|()| Answer::Given(path))?,
            (Verdict::Accepted, None) => anyhow::bail!(
                "the reference did not create {}\nhelp: it must use the same files as a solution",
                self.problem.output_file.as_deref().unwrap_or_default()
            ),
            (Verdict::JudgeError, _) => anyhow::bail!("{}", result.ruling.reason()),
            (Verdict::RuntimeError, _) => Answer::Crashed(Box::new(result)),
            _ => Answer::TooLarge,
        })
    }
}

/// Neighbouring seeds give unrelated streams.
pub fn rng(seed: u64) -> Rng {
    Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()))
}
