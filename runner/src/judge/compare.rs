//! A ruling on an output that some other run made.

use std::path::Path;

use anyhow::Result;

use super::advice;
use crate::check::{OutputChecker, Texts};
use crate::clean_text::Text;
use crate::compile::Context;
use crate::model::{CaseResult, Lang, Problem, TestCase};
use crate::process::Launcher;

pub fn compare(
    context: &Context,
    problem: &Problem,
    output: &Path,
    answer: &Path,
    input: Option<&Path>,
) -> Result<CaseResult> {
    let case = TestCase { name: output.display().to_string(), ..TestCase::default() };
    let output = Text::open(output, false)?;
    let answer = Text::open(answer, problem.clean_tests)?;
    let input = input.map(|path| Text::open(path, problem.clean_tests)).transpose()?;
    let texts = Texts { terms: &case.terms, input: input.as_ref(), output: &output, answer: Some(&answer) };
    let mut ruling =
        OutputChecker::prepare(context, problem)?.rule(texts, &mut Launcher::start()?, &context.cancel)?;
    if let Some(cause) = ruling.cause {
        ruling.help = advice(cause, Lang::Other);
    }
    Ok(CaseResult { quirks: answer.quirks.take(), ..CaseResult::new(&case, ruling) })
}
