//! One conversation between a solution and an interactor, over real pipes.
//!
//! The runner stands between the two, for the transcript and to assign the blame. When both fail,
//! the order of their exits is a race, so it is not used. After a solution fails, one more byte
//! is sent to the interactor. If that is read, the interactor was waiting for the solution, whose
//! failure came first. If not, it had made up its mind on what the solution had said.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::classify::{Run, classify, was_idle};
use super::{Judge, OpenTest, Worker};
use crate::check::OutputChecker;
use crate::check::program::{Helper, stated_worth};
use crate::clean_text::Text;
use crate::model::{
    CaseResult, Cause, Checker, Limits, Protocol, Ruling, Speaker, Stop, Transcript, Verdict,
};
use crate::process::{self, Cancel, Captured};

const TRANSCRIPT_LINES: usize = 12;
const TRANSCRIPT_WIDTH: usize = 100;
/// For the interactor to take in the solution's last words, before the extra byte joins them.
const SETTLING: Duration = Duration::from_millis(50);
/// For the interactor to end, once the solution has failed.
const GRACE: Duration = Duration::from_secs(5);

pub(super) fn judge(
    judge: &Judge,
    interactor: &Helper,
    check: &OutputChecker,
    worker: &mut Worker,
    files: &OpenTest,
    cancel: &Cancel,
) -> Result<CaseResult> {
    let case = files.case;
    let limits = judge.limits_for(case);
    let (launcher, partner) = worker.pair()?;
    let call = interactor.stage(partner, &case.terms, Some(&files.input), files.answer.as_ref())?;
    let notes = call.output();
    let room = Limits::HELPER.with_time(Limits::HELPER.time + 2 * limits.time);
    let theirs = call.launch(room);
    let ours = judge.launch(&launcher.fresh_folder()?, limits);

    let (our_input, to_solution) = process::pipe()?;
    let (from_solution, our_output) = process::pipe()?;
    let (their_input, to_interactor) = process::pipe()?;
    let (from_interactor, their_output) = process::pipe()?;
    let mut our_log = launcher.new_log()?;
    let mut their_log = partner.new_log()?;
    let mut unread = their_input.try_clone()?;
    let our_streams = [our_input, our_output, our_log.try_clone()?];
    let their_streams = [their_input, their_output, their_log.try_clone()?];
    let stop_solution = &cancel.child();
    let stop_interactor = &cancel.child();
    let transcript = &Mutex::<Transcript>::default();
    let call = &call;
    let (tell_failure, has_failed) = mpsc::channel();
    let (tell_end, has_ended) = mpsc::channel::<()>();

    let (execution, sent, theirs) = thread::scope(|scope| {
        scope.spawn(move || relay(from_interactor, &to_solution, Speaker::Interactor, transcript, |_| {}));
        let sent = scope.spawn(move || {
            let cap = |total| {
                if total > limits.output {
                    stop_solution.cancel();
                }
            };
            let sent = relay(from_solution, &to_interactor, Speaker::Solution, transcript, cap);
            if has_failed.recv().unwrap_or(false) {
                thread::sleep(SETTLING);
                let _ = (&to_interactor).write_all(b"\n");
            }
            sent
        });
        let theirs = scope.spawn(move || {
            let ruling = partner.run_until(&theirs, their_streams, stop_interactor).and_then(|execution| {
                let run = Captured { execution, log: process::head_and_tail(&mut their_log, 32 << 10)? };
                Ok((interactor.ruling(&call.hear(&run), stated_worth(&case.terms)), execution.stopped))
            });

            if !ruling.as_ref().is_ok_and(|(ruling, _)| earns_points(ruling)) {
                stop_solution.cancel();
            }
            drop(tell_end);
            let left_unread = io::copy(&mut unread, &mut io::sink()).unwrap_or(0) > 0;
            ruling.map(|ruling| (ruling, left_unread))
        });

        let execution = launcher.run_until(&ours, our_streams, stop_solution);
        let failed = !execution.as_ref().is_ok_and(|execution| execution.succeeded());
        let _ = tell_failure.send(failed);
        if failed && has_ended.recv_timeout(GRACE) == Err(mpsc::RecvTimeoutError::Timeout) {
            stop_interactor.cancel();
        }
        let sent = sent.join().expect("a relay does not panic");
        (execution, sent, theirs.join().expect("a wait does not panic"))
    });
    cancel.check()?;
    let execution = execution?;
    let ((their_ruling, their_stop), left_unread) = theirs?;

    let run = Run::new(&judge.solution, execution, sent, &mut our_log)?;
    let stands_alone = !earns_points(&their_ruling) && their_stop.is_none() && left_unread;
    let was_waiting =
        was_idle(&execution) || (execution.stopped == Some(Stop::Wall) && execution.cpu.is_none());
    let mut ruling = match classify(&limits, &run) {
        Some(ours) if ours.verdict == Verdict::OutputLimit => ours,
        _ if stands_alone || execution.stopped == Some(Stop::Cancelled) => their_ruling,
        // Nobody was waiting for the solution.
        Some(_) if was_idle(&execution) && their_stop.is_some() => their_ruling,
        Some(ours) if was_waiting => Ruling { cause: Some(Cause::Deadlock), ..ours },
        Some(ours) => ours,
        None if their_ruling.verdict != Verdict::Accepted || case.limits_only => their_ruling,
        None => check_notes(judge, check, worker, &notes, files, cancel)?,
    };
    if ruling.verdict != Verdict::Accepted {
        ruling.evidence.transcript = Some(transcript.lock().unwrap().clone());
        judge.place_crash(&run, &mut ruling);
    }
    let stderr = judge.shown_stderr(&mut our_log)?;
    Ok(CaseResult { execution: Some(execution), stderr, ..CaseResult::new(case, ruling) })
}

fn earns_points(ruling: &Ruling) -> bool {
    ruling.verdict == Verdict::Accepted || ruling.partial.is_some()
}

/// A testlib interactor may leave the last word to the checker, through its output file.
fn check_notes(
    judge: &Judge,
    check: &OutputChecker,
    worker: &mut Worker,
    notes: &std::path::Path,
    files: &OpenTest,
    cancel: &Cancel,
) -> Result<Ruling> {
    let was_written = notes.is_file();
    let output = Text::raw(File::options().read(true).append(true).create(true).open(notes)?, notes);
    let is_wanted = match judge.problem.checker {
        Checker::Program(_) => true,
        Checker::Mode(_) if files.answer.is_some() => was_written,
        // An interactor that only records the replies has judged nothing.
        Checker::Mode(_) => judge.problem.needs_answer && output.size()? > 0,
    };
    if !is_wanted || judge.problem.protocol == Protocol::Icpc {
        return Ok(Ruling::plain(Verdict::Accepted));
    }
    let ruling = check.rule(files.texts(&output), &mut worker.launcher, cancel)?;
    if ruling.verdict != Verdict::Unchecked {
        return Ok(ruling);
    }
    let message =
        "the interactor wrote down the replies for a checker, and there is no answer to compare them with";
    Ok(Ruling { cause: Some(Cause::UnjudgedNotes), message: Some(message.into()), ..ruling })
}

/// Reads to the end even when the other side is gone, so that nobody dies of a broken pipe.
fn relay(
    mut source: File,
    mut target: &File,
    speaker: Speaker,
    transcript: &Mutex<Transcript>,
    heard: impl Fn(u64),
) -> u64 {
    let (mut chunk, mut total) = (vec![0; 16 << 10], 0);
    while let Ok(size @ 1..) = source.read(&mut chunk) {
        record(&mut transcript.lock().unwrap(), speaker, &chunk[..size]);
        total += size as u64;
        heard(total);
        let _ = target.write_all(&chunk[..size]);
    }
    total
}

fn record(transcript: &mut Transcript, speaker: Speaker, bytes: &[u8]) {
    for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
        if transcript.lines.back().is_none_or(|(last, line)| *last != speaker || line.ends_with(b"\n")) {
            if transcript.lines.len() == TRANSCRIPT_LINES {
                transcript.lines.pop_front();
                transcript.dropped += 1;
            }
            transcript.lines.push_back((speaker, Vec::new()));
        }
        if let Some((_, line)) = transcript.lines.back_mut() {
            let (text, newline) = piece.split_at(piece.len() - usize::from(piece.ends_with(b"\n")));
            line.extend(text.iter().take(TRANSCRIPT_WIDTH.saturating_sub(line.len())).chain(newline));
        }
    }
}
