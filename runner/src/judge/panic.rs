//! Reads a Rust panic, and finds the user's own line behind it.

use std::path::Path;

use super::{Judge, Worker};
use crate::build::{Purpose, Recipe};
use crate::model::{CaseResult, Limits, Problem, SourceLine, TestCase, Verdict};
use crate::process::Environment;

#[derive(Debug, PartialEq)]
pub struct Panic<'a> {
    pub message: &'a str,
    /// `FILE:LINE:COLUMN`.
    place: &'a str,
}

impl<'a> Panic<'a> {
    /// The first one: a later one is usually `join().unwrap()` passing it on.
    pub fn find(stderr: &'a str) -> Option<Panic<'a>> {
        let (first, rest) = stderr.split_once(" panicked at ")?.1.split_once('\n')?;
        let (message, place) = match first.strip_prefix('\'') {
            // Rust before 1.73.
            Some(quoted) => quoted.rsplit_once("', ").unwrap_or((quoted, "")),
            None => (rest.lines().next()?, first.strip_suffix(':')?),
        };
        Some(Panic { message: &message[..message.floor_char_boundary(300)], place })
    }

    pub fn advice(&self) -> Option<&'static str> {
        let known = [
            ("index out of bounds", "indices start at 0, and the last one is `len() - 1`"),
            ("kind: Empty", "an empty string was parsed: split with `split_ascii_whitespace()`"),
            (
                "kind: InvalidDigit",
                "the text is not one number of that type: `trim()` it, or split it with `split_ascii_whitespace()`",
            ),
            ("Overflow }", "the number does not fit its type: use `i64` or `i128`"),
            (
                "on a `None` value",
                "something was empty; often the input has fewer numbers than the code reads",
            ),
            ("with overflow", "the result does not fit its type: use a wider one, such as `i64` or `i128`"),
            (
                "kind: NotFound",
                "it opens a file that is not there; if the judge gives one, set input_file in problem.toml",
            ),
        ];
        known.into_iter().find(|(sign, _)| self.message.contains(sign)).map(|(_, advice)| advice)
    }
}

impl Judge<'_> {
    /// What a result keeps of standard error. A backtrace is needed whole.
    pub(super) fn shown_stderr(&self, log: &mut std::fs::File) -> std::io::Result<String> {
        let most = if self.environment == Environment::Backtrace { 32 << 10 } else { 4 << 10 };
        Ok(self.solution.with_own_name(crate::process::head_and_tail(log, most)?))
    }

    /// The line of the panic, or the nearest in its backtrace, that the user wrote.
    pub(super) fn panic_site(&self, stderr: &str) -> Option<SourceLine> {
        let frames = stderr.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
        [Panic::find(stderr)?.place].into_iter().chain(frames).find_map(|place| self.own_line(place))
    }

    fn own_line(&self, place: &str) -> Option<SourceLine> {
        let mut parts = place.rsplitn(3, ':').skip(1);
        let (number, file): (usize, _) = (parts.next()?.parse().ok()?, Path::new(parts.next()?));
        let real = |path: &Path| self.recipe.folder.join(path).canonicalize().ok();
        let file = real(file)?;
        let path = self.solution.files.iter().find(|own| real(own).as_ref() == Some(&file))?;
        let text = std::fs::read_to_string(&file).ok()?.lines().nth(number.checked_sub(1)?)?.into();
        Some(SourceLine { path: path.clone(), number, text })
    }

    /// A panic inside the standard library names no line of the user's. A debug build's
    /// backtrace does.
    pub fn trace_panic(&self, worker: &mut Worker, case: &TestCase, result: &mut CaseResult) {
        let is_unplaced =
            result.verdict() == Verdict::RuntimeError && result.ruling.evidence.panic_site.is_none();
        let Some(panic) = Panic::find(&result.stderr).filter(|_| is_unplaced) else { return };
        let roomy = Limits { memory: Limits::HELPER.memory, ..self.problem.limits };
        let problem = Problem { limits: roomy.with_time(5 * roomy.time), ..self.problem.clone() };
        let recipe = Recipe { purpose: Purpose::Debug, ..self.recipe };
        if let Ok(Ok(judge)) = Judge::prepare(self.builder, &problem, recipe) {
            let judge = Judge { environment: Environment::Backtrace, ..judge };
            let again = judge.case(worker, case, &self.builder.cancel);
            if Panic::find(&again.stderr).is_some_and(|traced| traced.message == panic.message) {
                result.ruling.evidence.panic_site = again.ruling.evidence.panic_site;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_old_and_new_compilers() {
        let expected = Some(Panic { message: "no 'x'", place: "a.rs:3:5" });
        assert_eq!(Panic::find("thread 'main' panicked at 'no 'x'', a.rs:3:5\nnote\n"), expected);
        assert_eq!(Panic::find("dbg\n\nthread 'main' (7) panicked at a.rs:3:5:\nno 'x'\nnote\n"), expected);
    }
}
