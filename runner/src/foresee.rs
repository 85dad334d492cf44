//! `runner foresee`: time limits, crashes and overflow from generated inputs, with no reference needed.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::compile::{self, Built, Context, Recipe};
use crate::explore::{Inputs, List, Reporting, Search};
use crate::judge::{Judge, Pool, Variant};
use crate::model::{Code, Foresight, Problem, worst_first};

pub struct Options<'a> {
    /// For a solution in which nothing is found. Builds are not counted.
    pub time: Duration,
    pub seed: u64,
    pub reporting: Reporting<'a>,
}

/// Ctrl-C ends it early, with what it has by then.
pub fn foresee(
    context: &Context,
    problem: &Problem,
    options: &Options,
    pool: &mut Pool,
) -> Result<Built<Foresight>> {
    let recipe = Judge::recipe(problem, ".".as_ref(), problem.solution(options.reporting.solution)?);
    let build_checked = || compile::build_quickly(context, &Judge::checked_recipe(problem, &recipe));
    pool.beside(build_checked, |pool| search(context, problem, &recipe, options, pool)).1
}

fn search(
    context: &Context,
    problem: &Problem,
    recipe: &Recipe,
    options: &Options,
    pool: &mut Pool,
) -> Result<Built<Foresight>> {
    compile::precompiled::prepare(context, std::slice::from_ref(recipe), 1);
    let mut judge = match Judge::prepare(context, problem, recipe.clone(), Variant::default())? {
        Built::Ready(judge) => judge,
        Built::Refused(refusal) => return Ok(Built::Refused(refusal)),
    };
    judge.hashes_output = true;
    let inputs = Inputs::for_foresight(&judge, pool.one()?)?;
    inputs.needs_source()?;
    let start = Instant::now();
    let mut search = Search::new(&judge, &inputs, List::foresee(&judge, options.time), options.seed);
    search.run(pool)?;
    let mut findings = search.findings(&options.reporting)?;
    let (questions, unreached) = match search.questions(pool.one()?) {
        Err(_) if context.cancel.is_set() => Default::default(),
        outcome => outcome?,
    };
    findings.extend(unreached);
    worst_first(&mut findings);
    let is_doubtful = inputs.doubt_about(Code::Untested, false).is_some();
    let inputs = search.record().tally.distinct;
    Ok(Built::Ready(Foresight {
        problem: problem.name.clone(),
        judge: problem.profile.name.clone(),
        findings,
        questions,
        is_doubtful,
        inputs,
        elapsed: start.elapsed(),
        seed: options.seed,
        was_interrupted: context.cancel.is_set(),
    }))
}
