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
use crate::model::{CaseResult, Cause, Ruling, TestCase, Verdict};
use crate::process::Cancel;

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
    let execution = worker.launcher.run(&judge.launch(&folder, judge.limits), streams, cancel)?;

    let stdout = Text::raw(worker.stdout().try_clone()?, Path::new("the output"));
    let printed = stdout.size()?;
    let output = match problem.output_file.as_ref().map(|name| folder.join(name)) {
        Some(path) if path.is_file() => Some(Text::raw(File::open(&path)?, &path)),
        Some(_) => None,
        None => Some(stdout),
    };
    let output_bytes = output.as_ref().map_or(Ok(0), Text::size)?;
    let run = Run::new(&judge.solution, execution, output_bytes.max(printed), worker.stderr())?;
    // Now, since a checker program is about to take over the folder.
    let stray = if output_bytes == 0 { written_file(&folder, problem.input_file.as_deref()) } else { None };

    let check = judge.helpers.as_ref().filter(|_| !case.limits_only).map(|helpers| &helpers.check);
    let mut ruling = match (classify(&judge.limits, &run), check, &output) {
        (Some(ruling), ..) => ruling,
        (None, None, _) => Ruling::plain(Verdict::Accepted),
        (None, _, None) => no_output_file(problem.output_file.as_deref().unwrap_or_default(), printed),
        (None, Some(check), Some(output)) => {
            let texts = Texts { input: Some(&files.input), output, answer: files.answer.as_ref() };
            check.rule(texts, &mut worker.launcher, cancel)?
        }
    };
    if let Some(name) = stray.filter(|_| ruling.cause == Some(Cause::NoOutput)) {
        ruling.cause = Some(Cause::StrayOutputFile);
        ruling.message = Some(format!("it printed nothing, and wrote the file {name}"));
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
    judge.place_crash(&run, &mut ruling);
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
    let message = format!("the solution did not create {name}{instead}");
    Ruling::new(Verdict::WrongAnswer, Cause::NoOutputFile, message)
}

/// The name of a file that the solution made.
fn written_file(folder: &Path, input_file: Option<&str>) -> Option<String> {
    let mut names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name().display().to_string());
    names.find(|name| Some(&**name) != input_file)
}
