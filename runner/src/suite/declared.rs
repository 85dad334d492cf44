//! Makes the tests that a problem declares and has no files for: inputs by command, answers by the reference.

use std::collections::HashMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context as _, Result, anyhow, bail};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::{Cases, Reference};
use crate::check::program::{ending, with_words};
use crate::compile::{self, Context, Program, Purpose, Recipe, hash_into};
use crate::judge::schedule::in_order;
use crate::judge::{Pool, Worker};
use crate::model::{Diagnostic, Event, Limits, Problem, TestCase, with_help};
use crate::process::Cancel;

/// For a generator or the reference on one test, at the least.
const PATIENCE: Duration = Duration::from_secs(60);

/// The problem's tests, or the one named, all with files or else with the reason why not.
pub fn tests(context: &Context, problem: &Problem, only: Option<&str>, pool: &mut Pool) -> Result<Cases> {
    let mut cases = Cases::select(problem, only)?;
    complete(context, problem, &mut cases.all, pool)?;
    Ok(cases)
}

pub fn complete(context: &Context, problem: &Problem, cases: &mut [TestCase], pool: &mut Pool) -> Result<()> {
    let due: Vec<_> = (0..cases.len())
        .filter(|&index| command_of(problem, &cases[index]).is_some() || wants_answer(problem, &cases[index]))
        .collect();
    if due.is_empty() {
        return Ok(());
    }
    let maker = Maker::prepare(context, problem, due.iter().map(|&index| &cases[index]))?;
    context.announce(Event::Started { name: "making tests", steps: due.len() });
    let mut made = Vec::new();
    let work = |worker: &mut Worker, turn: usize, cancel: &Cancel| {
        let mut case = cases[due[turn]].clone();
        case.fault = maker.make(worker, &mut case, cancel).err().map(reason);
        case
    };
    in_order(pool.workers(due.len())?, 0..due.len(), &context.cancel, work, |_, case| {
        context.announce(Event::Stepped);
        made.push(case);
        ControlFlow::Continue(())
    });
    context.cancel.check()?;
    for (index, case) in due.into_iter().zip(made) {
        cases[index] = case;
    }
    Ok(())
}

fn reason(error: anyhow::Error) -> Box<Diagnostic> {
    Diagnostic::of(&error).into()
}

/// A file of the test's name outranks its command.
fn command_of<'a>(problem: &'a Problem, case: &TestCase) -> Option<&'a [String]> {
    problem
        .generated
        .get(&case.name)
        .filter(|command| case.fault.is_some() && !command.is_empty())
        .map(Vec::as_slice)
}

fn wants_answer(problem: &Problem, case: &TestCase) -> bool {
    let is_answered_so =
        command_of(problem, case).is_some() || (problem.answers_from_reference && case.fault.is_none());
    is_answered_so
        && case.answer.is_none()
        && !case.name.starts_with("limits/")
        && !problem.judges_lone_input()
}

/// The reference, with room to be slow.
pub(super) fn patient_reference<'a>(context: &'a Context, problem: &'a Problem) -> Result<Reference<'a>> {
    Reference::build(context, problem, PATIENCE.max(5 * problem.limits.time))
}

/// A helper that does not build spoils only the tests that need it.
struct Maker<'a> {
    problem: &'a Problem,
    store: PathBuf,
    generators: HashMap<&'a str, Result<Program, Box<Diagnostic>>>,
    reference: Option<Result<Reference<'a>, Box<Diagnostic>>>,
}

impl<'a> Maker<'a> {
    fn prepare<'c>(
        context: &'a Context,
        problem: &'a Problem,
        cases: impl Iterator<Item = &'c TestCase>,
    ) -> Result<Maker<'a>> {
        let store = context.cache.shelf("tests-1")?;
        let mut maker = Maker { problem, store, generators: HashMap::new(), reference: None };
        for case in cases {
            if let Some([source, ..]) = command_of(problem, case) {
                let recipe = Recipe::new(source.as_ref(), &problem.profile, Purpose::Helper);
                let build = || compile::helper(context, "generator", &recipe).map_err(reason);
                maker.generators.entry(source).or_insert_with(build);
            }
            if maker.reference.is_none() && wants_answer(problem, case) {
                maker.reference = Some(patient_reference(context, problem).map_err(reason));
            }
        }
        context.cancel.check()?;
        Ok(maker)
    }

    fn make(&self, worker: &mut Worker, case: &mut TestCase, cancel: &Cancel) -> Result<()> {
        let wants_answer = wants_answer(self.problem, case);
        if let Some([source, arguments @ ..]) = command_of(self.problem, case) {
            let generator =
                self.generators[source.as_str()].as_ref().map_err(|why| Diagnostic::clone(why))?;
            // A build's folder is named by all that went into it.
            let key = xxh3_128(format!("{:?}", (&generator.binary, arguments, &case.name)).as_bytes());
            case.input = self.store.join(format!("{key:032x}.in"));
            case.limits_only = case.name.starts_with("limits/") && case.answer.is_none();
            if !is_fresh(&case.input) {
                self.generate(generator, arguments, worker, case, cancel)?;
            }
            let own_answer = Some(case.input.with_extension("ans")).filter(|answer| is_fresh(answer));
            case.answer = case.answer.take().or(own_answer);
        }
        let Some(reference) = self.reference.as_ref().filter(|_| wants_answer && case.answer.is_none())
        else {
            return Ok(());
        };
        let reference = reference.as_ref().map_err(|why| Diagnostic::clone(why))?;
        let problem = self.problem;
        let mut hasher = Xxh3::new();
        hasher.update(
            format!(
                "{:?}",
                (
                    &reference.judge.solution.binary,
                    problem.clean_tests,
                    &problem.input_file,
                    &problem.output_file
                )
            )
            .as_bytes(),
        );
        hash_into(&mut hasher, File::open(&case.input)?)?;
        let path = self.store.join(format!("{:032x}.out", hasher.digest128()));
        if !is_fresh(&path) {
            self.keep(&reference.answer_of_test(worker, case, cancel)?, &path)?;
        }
        case.answer = Some(path);
        Ok(())
    }

    fn generate(
        &self,
        generator: &Program,
        arguments: &[String],
        worker: &mut Worker,
        case: &TestCase,
        cancel: &Cancel,
    ) -> Result<()> {
        let folder = worker.launcher.fresh_folder()?;
        let printed = worker.launcher.path("generated");
        let words: Vec<_> = arguments.iter().map(Into::into).collect();
        let launch = generator.launch(&words, &folder, Limits::HELPER.with_time(PATIENCE));
        let run = worker.launcher.capture(&launch, None, Some(&printed), cancel)?;
        if !run.execution.succeeded() {
            let what = format!(
                "test {} cannot be made: {} {}",
                case.name,
                generator.source().display(),
                ending(&run.execution)
            );
            bail!(with_help(
                with_words(what, &run.log),
                "mend the generator, or its command under [generated] in problem.toml"
            ));
        }
        // BAPCtools' generators may write testcase.in, and testlib's a file for each test's number.
        let number = case.name.rsplit('/').next().and_then(|name| name.parse::<u32>().ok());
        let written: Vec<_> =
            folder.read_dir()?.flatten().map(|entry| entry.file_name().display().to_string()).collect();
        let own = written
            .iter()
            .find(|name| *name == "testcase.in" || (number.is_some() && name.parse().ok() == number));
        if own.is_none() && !written.is_empty() && printed.metadata()?.len() == 0 {
            return Err(anyhow!(
                "test {} cannot be made: its generator printed nothing, and wrote {}",
                case.name,
                written[0]
            ));
        }
        if folder.join("testcase.ans").is_file() {
            self.keep(&folder.join("testcase.ans"), &case.input.with_extension("ans"))?;
        }
        self.keep(&own.map_or(printed, |name| folder.join(name)), &case.input)
    }

    /// It appears whole, so that another runner never reads half of it.
    fn keep(&self, file: &Path, path: &Path) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.store)?;
        std::io::copy(&mut File::open(file)?, &mut draft)
            .with_context(|| format!("cannot write in {}", self.store.display()))?;
        Ok(draft.persist(path).map(drop)?)
    }
}

/// Whether it is there. Asking keeps it from being cleared out.
fn is_fresh(path: &Path) -> bool {
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
    path.is_file()
}
