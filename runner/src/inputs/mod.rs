//! New inputs for a problem: what makes them, what validates them, and what answers them.

mod drafted;
mod missing_answers;
mod new_tests;
mod suite;
mod validation;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use fastrand::Rng;

pub use drafted::Basis;
pub use missing_answers::write_answers;
pub use new_tests::{Order, write_tests};
pub use suite::{complete, suite};
pub use validation::{LARGEST_INPUT, Validation};

use crate::check::program::{ending, with_words};
use crate::clean_text::Text;
use crate::compile::{self, Context, Program, Purpose, Recipe};
use crate::description::{Generator, Made, Shape};
use crate::judge::{Judge, Worker};
use crate::model::{CaseResult, Code, Diagnostic, Limits, MIB, Problem, TestCase, Verdict, with_help};
use crate::process::Cancel;
use crate::workspace::cases::Cases;

pub struct Inputs<'a> {
    pub problem: &'a Problem,
    pub validation: Validation,
    /// From the description.
    pub shapes: Option<Generator>,
    /// It outranks the description.
    generator: Option<Program>,
    pub reference: Option<Judge<'a>>,
    /// Set if the description was drafted just now.
    pub drafted_from: Option<Basis>,
    /// The description is a draft that still asks about something.
    has_open_questions: bool,
    /// The statement says so, and no checker does.
    allows_any_answer: bool,
}

/// An input, put where a program can read it.
#[allow(clippy::large_enum_variant, reason = "nearly every input is valid")]
pub enum Staged {
    Valid(TestCase),
    Invalid(String),
}

/// What the reference made of an input.
pub enum Answer {
    Given(PathBuf),
    /// It passed a limit.
    TooLarge,
    Crashed(Box<CaseResult>),
}

impl<'a> Inputs<'a> {
    pub fn prepare(context: &'a Context, problem: &'a Problem) -> Result<Inputs<'a>> {
        let validation = Validation::prepare(context, problem)?;
        let generator = |source| {
            compile::helper(context, "generator", &Recipe::new(source, &problem.profile, Purpose::Helper))
        };
        let roomy = Limits { stack: problem.limits.stack.max(Limits::HELPER.stack), ..Limits::HELPER };
        let roomy = roomy.with_time(problem.limits.time.max(Duration::from_secs(1)));
        // Nothing can stand in for the other side of a conversation.
        let reference = problem.reference.as_deref().filter(|_| problem.interactor.is_none());
        Ok(Inputs {
            problem,
            shapes: validation.description.as_ref().map(|description| {
                let samples =
                    if description.open_bounds().is_empty() { Vec::new() } else { samples(problem) };
                Generator::new(description.fitted(&samples, None))
            }),
            validation,
            drafted_from: None,
            has_open_questions: false,
            allows_any_answer: false,
            generator: problem.generator.as_deref().map(generator).transpose()?,
            reference: reference
                .map(|source| Judge::helper(context, problem, "reference", source, roomy))
                .transpose()?,
        })
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    pub fn needs_source(&self) -> Result<()> {
        let help = "`runner describe` drafts a description from the statement. Or write one in its problem.toml, or name a `generator` program there. \
                    For example:\n  input_format = '''\n  n in 1..100\n  a[n] in 1..10^9\n  '''";
        ensure!(
            self.has_generator() || self.shapes.is_some(),
            with_help(format!("{} has no way to make inputs", self.problem.name), help)
        );
        Ok(())
    }

    pub fn has_answers(&self) -> bool {
        self.reference.is_some() || self.problem.judges_lone_input()
    }

    fn how_to_get_answers(&self) -> String {
        format!(
            "`runner add {} --reference` starts a slow but sure solution, and sets the key `reference`",
            self.problem.name
        )
    }

    pub fn needs_answers(&self) -> Result<()> {
        let message = format!("{} has no reference to give the answers", self.problem.name);
        ensure!(self.has_answers(), with_help(message, self.how_to_get_answers()));
        Ok(())
    }

    pub fn lack_of_answers(&self) -> Option<Diagnostic> {
        let message =
            "there is no reference, so this looked for crashes and limits, and not for wrong answers";
        (!self.has_answers())
            .then(|| Diagnostic::unknown(Code::Untested, message).help(self.how_to_get_answers()))
    }

    /// The seed of one input. A generator's stays small, to fit whatever it is parsed into; for a
    /// description, two searches with neighbouring seeds share nothing.
    pub fn seed(&self, seed: u64, index: u64) -> u64 {
        index.wrapping_add(if self.has_generator() { seed } else { rng(seed).u64(..) })
    }

    /// What a report on generated inputs must say of them.
    pub fn caveats(&self) -> Vec<Diagnostic> {
        // A draft has a note of its own.
        if self.drafted_from == Some(Basis::Samples) {
            Vec::new()
        } else {
            self.validation.caveats(!self.has_generator())
        }
    }

    /// A generator program chooses the size itself, and takes only the seed.
    pub fn make(
        &self,
        worker: &mut Worker,
        seed: u64,
        shape: impl FnOnce(&Generator, &mut Rng) -> Shape,
        cancel: &Cancel,
    ) -> Result<Made> {
        let Some(generator) = &self.generator else {
            let shapes = self.shapes.as_ref().context("there is no description")?;
            let mut rng = rng(seed);
            return shapes.make(&shape(shapes, &mut rng), &mut rng, cancel);
        };
        let folder = worker.launcher.fresh_folder()?;
        let launch = generator.launch(&[seed.to_string().into()], &folder, Limits::HELPER);
        let path = folder.join("input");
        let run = worker.launcher.capture(&launch, None, Some(&path), cancel)?;
        if !run.execution.succeeded() {
            let source = generator.source().display();
            let what = format!("with the seed {seed}, the generator {source} {}", ending(&run.execution));
            bail!(with_help(
                with_words(what, &run.log),
                "it gets the seed as its first argument, and prints one input"
            ));
        }
        let text = Text::open(&path, self.problem.clean_tests)?.bytes(LARGEST_INPUT)?;
        let name = format!("the generator's input for the argument {seed}");
        Ok(Made { text, manner: name.clone(), name, ..Made::default() })
    }

    pub fn stage(&self, worker: &mut Worker, text: &[u8], cancel: &Cancel) -> Result<Staged> {
        let case = worker.stage(text)?;
        let flaw = self.validation.flaw(&Text::open(&case.input, false)?, &mut worker.launcher, cancel)?;
        Ok(flaw.map_or(Staged::Valid(case), Staged::Invalid))
    }

    /// The same for what `make` gave. Reading a large input back would double its cost.
    pub fn stage_made(&self, worker: &mut Worker, made: &Made, cancel: &Cancel) -> Result<Staged> {
        if self.has_generator() || (made.text.len() as u64) < MIB {
            return self.stage(worker, &made.text, cancel);
        }
        let case = worker.stage(&made.text)?;
        let flaw = self.validation.validators_flaw(
            &Text::open(&case.input, false)?,
            &mut worker.launcher,
            cancel,
        )?;
        Ok(flaw.map_or(Staged::Valid(case), Staged::Invalid))
    }
}

pub fn samples(problem: &Problem) -> Vec<Vec<u8>> {
    sample_tests(problem).into_iter().map(|(_, input)| input).collect()
}

/// The tests that the user gave, with their inputs, as far as they are small. What the runner made is no evidence.
pub fn sample_tests(problem: &Problem) -> Vec<(TestCase, Vec<u8>)> {
    let mut cases = Cases::find(&problem.tests).map(|cases| cases.all).unwrap_or_default();
    if cases.iter().any(|case| problem.is_sample(&case.name)) {
        cases.retain(|case| problem.is_sample(&case.name));
    }
    let is_made = |name: &str| {
        ["limits/", "gen-", "max-", "stress-", "foresee-"].iter().any(|start| name.starts_with(start))
    };
    cases.retain(|case| !is_made(&case.name) && !problem.unvalidated.contains(&case.name));
    let with_input = |case: TestCase| {
        let input = Text::open(&case.input, problem.clean_tests).ok()?.bytes(MIB).ok()?;
        Some((case, input))
    };
    cases.into_iter().filter_map(with_input).take(50).collect()
}

pub fn answer(reference: &Judge, worker: &mut Worker, case: &TestCase, cancel: &Cancel) -> Result<Answer> {
    let result = reference.case(worker, case, cancel);
    cancel.check()?;
    let path = worker.launcher.path("try.out");
    Ok(match (result.verdict(), worker.last_output()) {
        (Verdict::Accepted, Some(output)) => output.save_as(&path).map(|()| Answer::Given(path))?,
        (Verdict::Accepted, None) => {
            let name = reference.problem.output_file.as_deref().unwrap_or_default();
            bail!(with_help(
                format!("the reference did not create {name}"),
                "it must use the same files as a solution"
            ))
        }
        (Verdict::JudgeError, _) => bail!(result.ruling.error()),
        (Verdict::RuntimeError, _) => Answer::Crashed(Box::new(result)),
        _ => Answer::TooLarge,
    })
}

/// Neighbouring seeds give unrelated streams.
pub fn rng(seed: u64) -> Rng {
    Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()))
}

/// Short enough to type, and to fit whatever integer a generator parses it into.
pub fn random_seed() -> u64 {
    fastrand::u64(1..1_000_000)
}
