//! State that is never cleared: a case that is answered in one way alone, and in another after others.

use std::time::Instant;

use anyhow::Result;

use super::Scout;
use super::finds::Find;
use crate::description::{Description, ManyCases, Scale};
use crate::inputs::{self, Staged};
use crate::judge::{Pool, Worker, advice};
use crate::model::{Cause, Code, Diagnostic, Event, Verdict, visible};

const MOST_INPUTS: u64 = 60;
const MOST_CASES: usize = 6;

struct Clash {
    /// Counted from 0.
    case: usize,
    alone: Vec<u8>,
    /// Known if the output has as many lines either way.
    after_others: Option<Vec<u8>>,
    /// What every case prints alone, one after another.
    answer: Vec<u8>,
}

enum Compared {
    Same,
    Differs(Clash),
    /// Even the first case differs, with nothing before it. So the output is one answer for all the
    /// rows, or has a heading.
    Undivided,
    /// A run failed, or there is only one case.
    Unknown,
}

impl Scout<'_> {
    pub fn try_cases_alone(&mut self, pool: &mut Pool, until: Instant) -> Result<()> {
        let inputs = self.inputs;
        let Some((description, shapes)) = inputs.validation.description.as_ref().zip(inputs.shapes.as_ref())
        else {
            return Ok(());
        };
        let worker = pool.one()?;
        let is_unsteady = self.has_found(Code::Unsteady) || self.has_found(Code::Time);
        if self.judge.problem.interactor.is_some()
            || is_unsteady
            || !self.has_separate_cases(description, worker)?
        {
            return Ok(());
        }
        let context = self.judge.context;
        context.announce(Event::Doing("running each case alone"));
        // A slow language still gets a few inputs.
        for index in (0..MOST_INPUTS).take_while(|index| *index < 3 || Instant::now() < until) {
            let rng = &mut inputs::rng(inputs.seed(self.options.seed, index));
            let scale = Scale { length: 2 + index % 7, bits: 2 + index as u32 % 3 };
            let made = shapes.make(
                &shapes.with_cases(&shapes.small(scale, false, rng), 3 + index % 2),
                rng,
                &context.cancel,
            )?;
            let mut input = made.text;
            let mut clash = match self.compare_cases(description, worker, &input)? {
                Compared::Differs(clash) => clash,
                Compared::Same => {
                    self.tally.split += 1;
                    continue;
                }
                Compared::Undivided => {
                    self.tally.split = 0;
                    break;
                }
                Compared::Unknown => continue,
            };
            let mut clashes = |text: &[u8]| {
                let is_valid = matches!(inputs.stage(worker, text, &context.cancel)?, Staged::Valid(_));
                match if is_valid {
                    self.compare_cases(description, worker, text)?
                } else {
                    Compared::Unknown
                } {
                    // The checker has the last word, since several answers may be right.
                    Compared::Differs(smaller) if self.is_wrong_against(worker, text, &smaller.answer)? => {
                        clash = smaller;
                        Ok(true)
                    }
                    _ => Ok(false),
                }
            };
            if !clashes(&input)? {
                continue;
            }
            self.shrink(&mut input, &mut clashes)?;
            let alone = visible::quoted(clash.alone.trim_ascii());
            let after = clash
                .after_others
                .map_or("something else".into(), |output| visible::quoted(output.trim_ascii()));
            let message = format!(
                "case {} prints {alone} alone, and {after} after the cases before it",
                clash.case + 1
            );
            let finding = Diagnostic::warning(Code::CarriedState, message)
                .advised(advice(Cause::CarriedState, self.judge.solution.lang));
            self.add(Find { answer: Some(clash.answer), ..Find::new(finding, input) });
            break;
        }
        Ok(())
    }

    /// Rows that look like cases may be the queries of one case. A sample that the solution answers
    /// rightly, and row by row in the same way, tells the two apart.
    fn has_separate_cases(&self, description: &Description, worker: &mut Worker) -> Result<bool> {
        let rows_in = |input: &[u8]| description.cases(input).map_or(0, |cases| cases.count());
        let samples = inputs::sample_tests(self.judge.problem);
        let mut is_certain = description.surely_has_cases();
        for (sample, input) in samples.iter().filter(|(_, input)| rows_in(input) > 1).take(2) {
            match self.compare_cases(description, worker, input)? {
                Compared::Same => is_certain |= rows_in(input) > 2,
                Compared::Differs(_) | Compared::Undivided => {
                    // If the whole is answered rightly, the rows are meant to depend on each other.
                    let result = self.judge.case(worker, sample, &self.judge.context.cancel);
                    if result.verdict() == Verdict::Accepted || !description.surely_has_cases() {
                        return Ok(false);
                    }
                }
                Compared::Unknown => {}
            }
        }
        Ok(is_certain)
    }

    fn compare_cases(
        &self,
        description: &Description,
        worker: &mut Worker,
        input: &[u8],
    ) -> Result<Compared> {
        let Some(cases) = description.cases(input).filter(|cases| cases.count() > 1) else {
            return Ok(Compared::Unknown);
        };
        let count = cases.count().min(MOST_CASES);
        let Some(together) = self.output_of(&self.plain, worker, &cases.only(0..count))? else {
            return Ok(Compared::Unknown);
        };
        let Some(alone) = self.outputs_alone(worker, &cases, count)? else { return Ok(Compared::Unknown) };
        let whole = squeezed(&together);
        let mut rest = &whole[..];
        let mut answer = Vec::new();
        let mut clash = None;
        for (case, output) in alone.iter().enumerate() {
            let numbered = renumbered(output, case + 1)
                .filter(|_| alone.iter().all(|output| renumbered(output, 1).is_some()));
            let forms = [numbered, Some(output.clone())];
            let fitting =
                forms.iter().flatten().find(|form| clash.is_none() && rest.starts_with(&squeezed(form)));
            match fitting {
                Some(form) => rest = &rest[squeezed(form).len()..],
                None => clash = clash.or(Some(case)),
            }
            answer.extend(fitting.or(forms.iter().flatten().next()).into_iter().flatten());
        }
        Ok(match clash.or((!rest.is_empty()).then_some(count - 1)) {
            None => Compared::Same,
            Some(0) => Compared::Undivided,
            Some(_) if count < cases.count() && cases.is_certain => Compared::Unknown,
            Some(case) => Compared::Differs(Clash {
                case,
                alone: alone[case].clone(),
                after_others: part_of(&together, &alone, case),
                answer,
            }),
        })
    }

    fn outputs_alone(
        &self,
        worker: &mut Worker,
        cases: &ManyCases,
        count: usize,
    ) -> Result<Option<Vec<Vec<u8>>>> {
        (0..count).map(|case| self.output_of(&self.plain, worker, &cases.only([case]))).collect()
    }
}

/// The lines of `together` that stand where that case's output would.
fn part_of(together: &[u8], alone: &[Vec<u8>], case: usize) -> Option<Vec<u8>> {
    let lines: Vec<_> = together.split_inclusive(|&byte| byte == b'\n').collect();
    let lines_before = |case: usize| alone[..case].iter().flatten().filter(|&&byte| byte == b'\n').count();
    (lines.len() == lines_before(alone.len()))
        .then(|| lines[lines_before(case)..lines_before(case + 1)].concat())
}

/// Some problems print all their answers on one line, or an empty line between them.
fn squeezed(output: &[u8]) -> Vec<u8> {
    output.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

/// `Case #1: 5` as it would be for another case. `None` if the output starts with no such label.
fn renumbered(output: &[u8], number: usize) -> Option<Vec<u8>> {
    let start = output.iter().position(u8::is_ascii_digit)?;
    let (before, rest) = output.split_at(start);
    let after = rest.strip_prefix(b"1").filter(|after| !after.first().is_some_and(u8::is_ascii_digit))?;
    let is_label = !after.trim_ascii().is_empty() && !before.trim_ascii().contains(&b'\n');
    is_label.then(|| [before, number.to_string().as_bytes(), after].concat())
}
