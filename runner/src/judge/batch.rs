//! One run on a whole input: stage the files, run, look at the limits, then check the output.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::classify::{Run, classify};
use super::{Files, Judge, Worker};
use crate::build::hash_into;
use crate::check::{Texts, excerpt};
use crate::clean_text::Text;
use crate::model::{CaseResult, Ruling, TestCase, Verdict};
use crate::process::{Cancel, Launch};

pub(super) fn judge(
    judge: &Judge,
    worker: &mut Worker,
    case: &TestCase,
    files: &Files,
    cancel: &Cancel,
) -> Result<CaseResult> {
    let problem = judge.problem;
    let folder = worker.launcher.fresh_folder()?;
    // The solution only ever sees a copy, so it cannot damage the test.
    let write_input = |file: &mut File| match &case.respelt_input {
        Some(bytes) => Ok(file.write_all(bytes).map(|()| bytes.len() as u64)?),
        None => files.input.copy_to(file),
    };
    let streams = match &problem.input_file {
        Some(name) => {
            write_input(&mut File::create(folder.join(name))?)?;
            worker.reset_streams(|_| Ok(0))?
        }
        None => worker.reset_streams(write_input)?,
    };
    let launch =
        Launch { environment: judge.environment, ..judge.solution.launch(&[], &folder, problem.limits) };
    let execution = worker.launcher.run(&launch, streams, cancel)?;

    let stdout = Text::raw(worker.stdout().try_clone()?, Path::new("the output"));
    let printed = stdout.size()?;
    let output = match &problem.output_file {
        Some(name) => Some(folder.join(name))
            .filter(|path| path.is_file())
            .map(|path| File::open(&path).map(|file| Text::raw(file, &path)))
            .transpose()?,
        None => Some(stdout),
    };
    let output_bytes = output.as_ref().map_or(Ok(0), Text::size)?;
    let run = Run::new(execution, output_bytes.max(printed), worker.stderr())?;

    let mut ruling = match (classify(&problem.limits, &run), &output) {
        (Some(ruling), _) => ruling,
        (None, _) if case.limits_only => Ruling::plain(Verdict::Accepted),
        (None, None) => no_output_file(problem.output_file.as_deref().unwrap_or_default(), printed),
        (None, Some(output)) => {
            let texts = Texts { input: Some(&files.input), output, answer: files.answer.as_ref() };
            judge.check.rule(texts, &mut worker.launcher, cancel)?
        }
    };
    if let Some(name) = problem.input_file.as_ref().filter(|_| ruling.verdict == Verdict::RuntimeError)
        && judge.source_lacks(name)
    {
        ruling.help.get_or_insert(format!("the input is in the file {name}; standard input is empty"));
    }
    let mut output_hash = None;
    if let Some(output) = &output {
        if ruling.verdict != Verdict::Accepted && ruling.evidence.output.is_none() && output_bytes > 0 {
            ruling.evidence.output = Some(excerpt::head(output.reader()?, 4)?);
        }
        if judge.hashes_output {
            let mut hasher = Xxh3::new();
            hash_into(&mut hasher, output.reader()?)?;
            output_hash = Some(hasher.digest128());
        }
    }
    ruling.evidence.panic_site = judge.panic_site(&run.stderr);
    worker.last_output = output;
    let stderr = judge.shown_stderr(worker.stderr())?;
    Ok(CaseResult {
        execution: Some(execution),
        stderr,
        output_bytes,
        output_hash,
        ..CaseResult::new(case, ruling)
    })
}

fn no_output_file(name: &str, printed: u64) -> Ruling {
    let instead = if printed > 0 { ", and printed to standard output instead" } else { "" };
    Ruling::new(Verdict::WrongAnswer, format!("the solution did not create {name}{instead}"))
        .help(format!("this problem sets output_file: write to `File::create(\"{name}\")`"))
}
