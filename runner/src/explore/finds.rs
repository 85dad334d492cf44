//! What was found, and how it is put to the user.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::checks::{Failure, ShownBy};
use super::sources::{Input, InputKind};
use super::{Record, Search};
use crate::model::{Code, Diagnostic, Place, Replay, Severity, flag, visible};
use crate::suite::save;

/// More crashes than this are mostly one fault.
const MOST_OF_A_CODE: usize = 3;
const QUOTED_BYTES: usize = 200;
const QUOTED_LINES: usize = 8;

pub struct Find {
    pub failure: Failure,
    pub input: Input,
    /// Of the input before it was shrunk.
    pub first_bytes: u64,
}

/// What tells one failure from another before it is examined.
#[derive(PartialEq)]
pub struct Signature {
    check: usize,
    code: Code,
    place: Option<Place>,
}

/// How finds are to be reported.
pub struct Reporting<'a> {
    pub replay: &'a Replay,
    /// What `--solution` named.
    pub solution: Option<&'a Path>,
    /// Each input becomes one of the problem's tests.
    pub saves: bool,
}

impl Find {
    pub fn new(failure: Failure, input: Input) -> Find {
        Find { first_bytes: input.made.text.len() as u64, failure, input }
    }
}

impl ShownBy {
    /// The command that shows it again.
    fn command(self, is_saved: bool) -> Option<&'static str> {
        match self {
            ShownBy::Output if is_saved => Some("run"),
            ShownBy::Verdict | ShownBy::Output => Some("test"),
            ShownBy::Nothing => None,
        }
    }
}

impl Failure {
    pub(super) fn signature(&self, check: usize) -> Signature {
        let code = self.finding.code;
        let has_one_line = matches!(code, Code::Crash | Code::Overflow);
        Signature { check, code, place: if has_one_line { self.finding.place.clone() } else { None } }
    }
}

impl Record {
    /// A known failure is new again on a better kind of input.
    pub(super) fn is_new(&self, check: usize, failure: &Failure, kind: InputKind) -> bool {
        let signature = failure.signature(check);
        let as_good = || self.examined.iter().filter(|(_, known_kind)| *known_kind <= kind);
        as_good().all(|(known, _)| *known != signature)
            && as_good().filter(|(known, _)| known.code == signature.code).count() < MOST_OF_A_CODE
    }

    /// One cause is told once, on the best kind of input. The two builds may meet it in two ways.
    pub(super) fn add(&mut self, find: Find) {
        let new = &find.failure.finding;
        let has_same_cause = |known: &&mut Find| {
            let old = &known.failure.finding;
            old.place == new.place && (new.place.is_some() || old.code == new.code)
        };
        match self.finds.iter_mut().find(has_same_cause) {
            Some(known) if find.input.kind() < known.input.kind() => *known = find,
            Some(_) => {}
            None => self.finds.push(find),
        }
    }
}

impl Search<'_> {
    pub(super) fn doubt_about(&self, Find { failure, input, .. }: &Find) -> Option<String> {
        if input.kind() == InputKind::Saved {
            return None;
        }
        self.inputs.doubt_about(failure.finding.code, failure.follows_from_size)
    }

    /// Keeps its input, and completes the finding with the path and a command.
    pub(super) fn publish(&self, find: &Find, reporting: &Reporting) -> Result<Diagnostic> {
        let Find { failure, input, .. } = find;
        let problem = self.judge.problem;
        let mut finding = failure.finding.clone();
        let mut replay = reporting.replay.clone();
        replay.flags.extend(failure.replay_flags.iter().cloned());
        let replay_of = |replay: &Replay, name: &str| {
            let command = failure.shown_by.command(reporting.saves)?;
            Some(replay.of_solution(command, Some(&problem.name), reporting.solution, Some(name)))
        };
        if let Some((case, _)) = self.saved_test(input) {
            if !failure.replay_flags.is_empty() {
                finding.replay = replay_of(&replay, &case.name);
            }
            return Ok(finding.on(&case.input));
        }

        let (name, path) = self.keep_input(find, reporting.saves, &mut replay)?;
        finding.replay = replay_of(&replay, &name);
        let text = &input.made.text;
        let lines: Vec<_> = text.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        if finding.replay.is_some() && text.len() <= QUOTED_BYTES && lines.len() <= QUOTED_LINES {
            finding.quote = lines.iter().map(|line| visible::data(line, false) + "\n").collect();
        }
        if finding.severity >= Severity::Warning
            && let Some(doubt) = self.doubt_about(find)
        {
            let brief =
                format!("{}: it failed on an input that the statement may not allow", finding.code.name());
            finding.severity = Severity::Unknown;
            finding.message += &format!("\nthis is not sure, because {doubt}");
            finding = finding.briefly(brief);
        }
        Ok(finding.on(path))
    }

    /// Returns the name and the path of the new test. If it is only in the cache, `replay` learns where.
    fn keep_input(&self, find: &Find, saves: bool, replay: &mut Replay) -> Result<(String, PathBuf)> {
        let Find { failure, input, .. } = find;
        let (problem, code, answer) = (self.judge.problem, failure.finding.code, failure.answer.as_deref());
        let is_judged = answer.is_some() || code == Code::WrongAnswer || problem.is_interactive();
        let prefix = if is_judged { "" } else { "limits/" };
        // `test` shows the output of a test that has no answer.
        let cache_prefix = if failure.shown_by == ShownBy::Output { "" } else { prefix };
        let (folder, kept) = self.remember(input, cache_prefix, answer)?;
        if !saves {
            replay.flags.extend(flag("tests", &folder.to_string_lossy()));
            return Ok((kept.name, kept.input));
        }
        // One run's output is no answer to keep.
        let (prefix, answer) = if code == Code::Unsteady { ("limits/", None) } else { (prefix, answer) };
        let saved = save::save_once(&problem.tests, &format!("{prefix}foresee-"), &input.made.text, answer)?;
        Ok((saved.name, saved.input))
    }
}
