//! Which case of a many-case test is the one that fails.

use std::time::Duration;

use anyhow::Result;

use super::{Judge, Worker};
use crate::check::excerpt;
use crate::clean_text::Text;
use crate::description::{Description, ManyCases};
use crate::model::{CaseResult, FailingCase, Focus, MIB, TestCase, Verdict};

const LARGEST: u64 = 64 * MIB;
/// The search runs the solution some twenty times.
const SLOWEST: Duration = Duration::from_millis(300);
const SHOWN_LINES: usize = 8;

impl Judge<'_> {
    /// Puts that case's input in place of the test's first lines. Where it cannot be told, nothing changes.
    pub(super) fn find_failing_case(
        &self,
        worker: &mut Worker,
        test: &TestCase,
        result: &mut CaseResult,
    ) -> Result<()> {
        let (Some(source), None) = (&self.problem.input_format, &self.problem.interactor) else {
            return Ok(());
        };
        let read = |path| Text::open(path, self.problem.clean_tests)?.bytes(LARGEST);
        let input = read(&test.input)?;
        let Some(cases) = Description::parse(source)?.cases(&input).filter(|cases| cases.count() > 1) else {
            return Ok(());
        };
        let answer = test.answer.as_deref().map(read).transpose()?.unwrap_or_default();
        let lines: Vec<_> = answer.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect();
        let has_line_each = lines.len() == cases.count();
        let evidence = &result.ruling.evidence;
        let focus_of = |excerpt: &Option<crate::model::Excerpt>| excerpt.as_ref()?.focus;
        let is_quick = result.execution.is_some_and(|run| run.wall < SLOWEST);

        let index = match (result.verdict(), focus_of(&evidence.answer), focus_of(&evidence.output)) {
            (Verdict::WrongAnswer, Some(focus), _) if has_line_each => Some(focus.line as usize - 1),
            _ if !is_quick || !(cases.is_certain || has_line_each) => None,
            (Verdict::WrongAnswer, _, Some(focus)) => {
                self.first_case(worker, &cases, None, &|worker, _| has_printed(worker, focus))?
            }
            (Verdict::WrongAnswer, ..) if has_line_each || self.problem.judges_lone_input() => {
                let answers = Some(if has_line_each { &lines[..] } else { &[] });
                self.first_case(worker, &cases, answers, &|_, again| again.verdict() == Verdict::WrongAnswer)?
            }
            (Verdict::RuntimeError, ..) => {
                self.first_case(worker, &cases, None, &|_, again| again.verdict() == Verdict::RuntimeError)?
            }
            _ => None,
        };
        if let Some(index) = index.filter(|index| *index < cases.count()) {
            let place = cases.place_of(index);
            let mut shown = excerpt::head(input[place.clone()].trim_ascii_start(), SHOWN_LINES)?;
            let above =
                memchr::memchr_iter(b'\n', &input[..place.end - shown.total_bytes as usize]).count() as u64;
            shown.lines.iter_mut().for_each(|line| line.number += above);
            result.ruling.evidence.input = Some(shown);
            result.ruling.failing_case = Some(FailingCase { number: index + 1, total: cases.count() });
        }
        Ok(())
    }

    /// The last case of the shortest start of the input that `shows` the failure. With `answers`, a
    /// line for each case or none at all, the output is checked.
    fn first_case(
        &self,
        worker: &mut Worker,
        cases: &ManyCases,
        answers: Option<&[&[u8]]>,
        shows: &dyn Fn(&Worker, &CaseResult) -> bool,
    ) -> Result<Option<usize>> {
        let mut start_shows = |count: usize| {
            let input = cases.only(0..count);
            let test = match answers.and_then(|lines| lines.get(..count)) {
                Some(lines) => worker.stage_with_answer(&input, &lines.concat())?,
                None => TestCase { limits_only: answers.is_none(), ..worker.stage(&input)? },
            };
            let again = self.case(worker, &test, &self.context.cancel);
            anyhow::Ok(shows(worker, &again))
        };
        let mut fine = 0;
        let mut failing = cases.count();
        if !start_shows(failing)? {
            return Ok(None);
        }
        while failing - fine > 1 {
            let middle = fine.midpoint(failing);
            if start_shows(middle)? { failing = middle } else { fine = middle }
        }
        Ok(Some(failing - 1))
    }
}

/// Whether the worker's last output reaches this place.
fn has_printed(worker: &Worker, place: Focus) -> bool {
    let output = worker.output_bytes().unwrap_or_default();
    let output = output.trim_ascii_end();
    let end = excerpt::around(output, output.len() as u64).ok().and_then(|shown| shown.focus);
    !output.is_empty() && end.is_some_and(|end| (end.line, end.column) >= (place.line, place.column))
}
