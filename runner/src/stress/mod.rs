//! Hunts for the smallest input that breaks a solution.

mod plain;
mod search;
mod shrink;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::check::excerpt;
use crate::compile::{Built, Context};
use crate::inputs::Inputs;
use crate::judge::{Judge, Pool, Variant};
use crate::model::{
    Catch, Diagnostic, Event, Find, Hunt, HuntEnd, Problem, SavedTest, Shrinking, Tally, TestCase, with_help,
};
use crate::scaffold::{NewFiles, saved_test};
pub use search::{Search, Trial};
pub use shrink::shrink;

const SHOWN_LINES: usize = 20;

pub struct Options<'a> {
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    /// A saved test to shrink, in place of a search.
    pub case: Option<&'a str>,
}

pub fn hunt(
    context: &Context,
    problem: &Problem,
    source: &Path,
    options: &Options,
    pool: &mut Pool,
) -> Result<Built<Hunt>> {
    let inputs = Inputs::prepare(context, problem)?;
    match options.case {
        None => inputs.needs_source()?,
        Some(_) => ensure!(
            inputs.validation.exists(),
            with_help(
                "nothing tells a valid input from another, so none can be shrunk",
                "add input_format or a validator to problem.toml"
            )
        ),
    }
    let judge = match Judge::of(context, problem, source, Variant::default())? {
        Built::Ready(judge) => judge,
        Built::Refused(refusal) => return Ok(Built::Refused(refusal)),
    };

    context.announce(Event::Doing("searching"));
    let search = Search {
        inputs: &inputs,
        judge: &judge,
        seed: options.seed,
        runs: options.runs,
        time: options.time,
        shrink_time: None,
    };
    let mut hunt = Hunt {
        problem: problem.name.clone(),
        checker: problem.checked_by(),
        seed: options.seed,
        start: options.case.map(String::from),
        has_generator: inputs.has_generator(),
        tally: Tally::default(),
        end: HuntEnd::Survived,
        caveats: inputs.caveats().into_iter().chain(inputs.lack_of_answers()).collect(),
        error: None,
    };
    let start =
        options.case.map(|name| crate::inputs::suite(context, problem, Some(name), pool)).transpose()?;
    let start = start.as_ref().map(|cases| &cases.all[0]);
    let trial = match start {
        Some(case) => search.saved(pool.one()?, case)?.map(|find| Trial::Failed(find.into())),
        None => search.run(pool, &mut hunt.tally)?,
    };
    match trial {
        Some(Trial::Failed(find)) => shrink_and_save(&search, *find, start, &mut hunt, pool)?,
        Some(Trial::ReferenceCrashed(crash)) => blame_reference(problem, crash, &mut hunt)?,
        _ if context.cancel.is_set() => hunt.end = HuntEnd::Interrupted,
        _ if hunt.tally.passed == 0 && start.is_none() => {
            hunt.end = HuntEnd::NothingChecked;
            hunt.error = Some(with_help("no input could be checked", "see the warnings above"));
        }
        _ => {}
    }
    Ok(Built::Ready(hunt))
}

fn shrink_and_save(
    search: &Search,
    mut find: Find,
    start: Option<&TestCase>,
    hunt: &mut Hunt,
    pool: &mut Pool,
) -> Result<()> {
    let problem = search.inputs.problem;
    let first = find.input.clone();
    // Whatever stops the shrinking, the find is saved.
    let shrunk = search.shrink(pool.one()?, &mut find, &mut hunt.tally);
    let shrinking = match search.inputs.validation.exists() {
        false => Shrinking::Impossible,
        true if first == find.input => Shrinking::Fruitless,
        true => Shrinking::From { bytes: first.len() as u64 },
    };
    let stem = if find.result.limits_only { "limits/stress-" } else { "stress-" };
    let saved = match start.filter(|case| first == find.input && case.answer.is_some()) {
        Some(case) => Ok(SavedTest::of(case, first.len() as u64)),
        None => saved_test::save(&problem.tests, stem, &find.input[..], find.answer.as_deref()),
    };
    if let Ok(test) = &saved {
        let case = TestCase { input: test.input.clone(), ..TestCase::default() };
        search.judge.trace_crash(pool.one()?, &case, &mut find.result);
    }
    find.result.ruling.evidence.input = Some(excerpt::head(&find.input[..], SHOWN_LINES)?);
    let answer = find.answer.as_deref().map(|answer| excerpt::head(answer, SHOWN_LINES)).transpose()?;
    hunt.error = saved.as_ref().err().or(shrunk.as_ref().err()).map(Diagnostic::of);
    hunt.end = HuntEnd::Found(Box::new(Catch { find, answer, shrinking, saved: saved.ok() }));
    Ok(())
}

/// Its input is no test, since nothing can answer it.
fn blame_reference(problem: &Problem, crash: Box<Find>, hunt: &mut Hunt) -> Result<()> {
    let reference = problem.reference.clone().unwrap_or_default();
    let name = saved_test::next_name(&problem.tests, &format!("reference-crash-seed-{}-", hunt.seed));
    let path = problem.tests.join(name + ".txt");
    let mut files = NewFiles::default();
    files.write(&path, &crash.input[..])?;
    files.keep();
    let message = format!(
        "the reference {} is at fault, not the solution; its input is saved as {}",
        reference.display(),
        path.display()
    );
    let help = format!(
        "mend it, or narrow the inputs if this one breaks the statement; then search again with `--seed {}`",
        hunt.seed
    );
    hunt.error = Some(with_help(message, help).on(path));
    hunt.end = HuntEnd::ReferenceCrashed { reference, crash };
    Ok(())
}
