//! `runner gen --answers`: the reference answers the saved inputs that have no answer.

use std::fs::File;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};

use super::Cases;
use super::declared::patient_reference;
use crate::compile::Context;
use crate::files::NewFiles;
use crate::judge::schedule::in_order;
use crate::judge::{Pool, Worker};
use crate::model::{Diagnostic, Event, Generated, Problem, SavedAnswer, SavedTest, with_help};
use crate::process::Cancel;

pub fn write_answers(context: &Context, problem: &Problem, pool: &mut Pool) -> Result<Generated> {
    ensure!(
        problem.interactor.is_none(),
        with_help(format!("{} is interactive", problem.name), "its interactor judges, and needs no answers")
    );
    let mut cases = Cases::find(&problem.tests)?.all;
    cases.retain(|case| case.answer.is_none() && !case.limits_only);
    let mut made = Generated { seed: None, tests: Vec::new(), notes: Vec::new(), error: None };
    if cases.is_empty() {
        made.notes.push(Diagnostic::note("every test has its answer already"));
        return Ok(made);
    }
    let reference = patient_reference(context, problem)?;
    context.announce(Event::Started { name: "answering", steps: cases.len() });
    let save = |worker: &mut Worker, index: usize, cancel: &Cancel| {
        let case = &cases[index];
        let answer = File::open(reference.answer_of_test(worker, case, cancel)?)?;
        let bytes = answer.metadata()?.len();
        let path = case.input.with_extension("out");
        let mut files = NewFiles::default();
        files.write(&path, answer)?;
        files.keep();
        anyhow::Ok(SavedTest { input: path, answer: SavedAnswer::Saved, ..SavedTest::of(case, bytes) })
    };
    in_order(pool.workers(cases.len())?, 0..cases.len(), &context.cancel, save, |_, saved| {
        context.announce(Event::Stepped);
        match saved {
            Ok(test) => made.tests.push(test),
            Err(error) if made.error.is_some() => made.notes.push(Diagnostic::of(&error)),
            Err(error) => made.error = Some(error),
        }
        ControlFlow::Continue(())
    });
    context.cancel.check()?;
    Ok(made)
}
