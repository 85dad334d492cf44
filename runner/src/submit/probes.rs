//! Reruns that look for what passes here and may still fail on the judge. They only warn.

use std::path::Path;

use anyhow::Result;

use super::bundle::Bundle;
use crate::build::{Purpose, Recipe};
use crate::clean_text::read_bytes;
use crate::judge::schedule::Round;
use crate::judge::{Judge, Pool};
use crate::model::{CaseResult, Finding, Limits, MIB, Problem, Size, TestCase, Time, Verdict, some_of};

/// The usual stack on Linux, where a judge does not raise it.
const USUAL_STACK: u64 = 8 * MIB;
/// The share of a limit past which a slower machine, or other accounting, may pass it.
const NEAR: f64 = 0.7;

pub struct Probes<'a> {
    /// Built from the pasted text.
    pub judge: &'a Judge<'a>,
    pub recipe: Recipe<'a>,
    pub cases: &'a [TestCase],
    pub results: &'a [CaseResult],
    pub pool: &'a mut Pool,
}

impl Probes<'_> {
    /// Judges another build, or under other limits. `None` if that does not compile.
    fn rerun(&mut self, limits: Limits, recipe: Recipe) -> Result<Option<Vec<CaseResult>>> {
        let problem = Problem { limits, ..self.judge.problem.clone() };
        let round = Round {
            stop_at: &|verdict| matches!(verdict, Verdict::RuntimeError | Verdict::TimeLimit),
            ..Round::whole(self.cases)
        };
        let judge = Judge::prepare(self.judge.builder, &problem, Recipe { stack: limits.stack, ..recipe })?;
        judge.ok().map(|judge| round.results(&judge, self.pool)).transpose()
    }

    /// Built from the user's own files, so that the line is one that they can open.
    pub fn overflow(&mut self, source: &Path) -> Result<Finding> {
        let limits = self.judge.problem.limits;
        let results =
            self.rerun(limits.with_time(3 * limits.time), Recipe::new(source, Purpose::Checked, &limits))?;
        let stopped = |case: &&CaseResult| {
            matches!(case.verdict(), Verdict::RuntimeError | Verdict::TimeLimit | Verdict::JudgeError)
        };
        Ok(match results.as_ref().map(|results| results.iter().find(stopped)) {
            Some(None) => Finding::passed("no integer overflow on these tests"),
            Some(Some(case)) if case.ruling.reason().contains("with overflow") => {
                let what = case.ruling.reason().rsplit(": ").next().unwrap_or_default();
                let site = case.ruling.evidence.panic_site.as_ref();
                let line =
                    site.map(|site| format!("{}:{}: {}", site.path.display(), site.number, site.text.trim()));
                Finding::warning(format!("integer overflow on test {}: {what}", case.name))
                    .quoting(line.unwrap_or_default())
                    .help("the judge's build wraps round in silence. Use a wider type, or `wrapping_*` if that is meant")
            }
            _ => Finding::unknown(
                "integer overflow: the build with overflow checks did not get through the tests",
            ),
        })
    }

    pub fn reader(&mut self) -> Result<Finding> {
        type Respell = fn(&[u8]) -> Vec<u8>;
        fn line_ends(text: &[u8], end: &[u8]) -> Vec<u8> {
            text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(end)
        }
        let spellings: [(&str, Respell); 4] = [
            ("CRLF line ends", |text| line_ends(text, b"\r\n")),
            ("trailing spaces", |text| line_ends(text, b" \n")),
            ("no last newline", |text| text.strip_suffix(b"\n").unwrap_or(text).into()),
            ("empty lines at the end", |text| [text, b"\n\n"].concat()),
        ];
        let passed =
            self.cases.iter().zip(self.results).filter(|(_, result)| result.verdict() == Verdict::Accepted);
        let samples: Vec<_> = passed
            .filter_map(|(case, _)| Some((case, read_bytes(&case.input, MIB).ok()?)))
            .take(10)
            .collect();
        if samples.is_empty() {
            return Ok(Finding::unknown("the reader: no test is small enough to try in other spellings"));
        }
        let mut broken = Vec::new();
        for (name, respell) in spellings {
            let respelt = |(case, text): &(&TestCase, Vec<u8>)| TestCase {
                respelt_input: Some(respell(text)),
                ..(*case).clone()
            };
            let cases: Vec<_> = samples.iter().map(respelt).collect();
            let results = Round::until_failure(&cases).results(self.judge, self.pool)?;
            let failed = results.iter().find(|result| result.verdict().is_failure());
            broken.extend(failed.map(|case| format!("{name} ({} on test {})", case.verdict(), case.name)));
        }
        Ok(match broken.is_empty() {
            true => Finding::passed("reads CRLF, trailing spaces and a missing last newline"),
            false => Finding::warning(format!("the reader breaks on {}", some_of(&broken, 4)))
                .help("judges' tests are not always clean: `trim()` each line, or split with `split_ascii_whitespace()`"),
        })
    }

    pub fn recursion(&mut self) -> Result<Option<Finding>> {
        let (limits, profile) = (self.judge.problem.limits, self.judge.builder.profile);
        if profile.stack.is_some() || limits.stack <= USUAL_STACK {
            return Ok(None);
        }
        let results = self.rerun(Limits { stack: USUAL_STACK, ..limits }, self.recipe)?.unwrap_or_default();
        Ok(Some(match results.iter().find(|case| case.verdict() == Verdict::RuntimeError) {
            None => Finding::passed("recursion fits in a stack of 8 MiB"),
            Some(case) => {
                Finding::warning(format!("recursion passes 8 MiB of stack on test {}, and {}'s stack is unknown", case.name, profile.name))
                    .help("use a loop, or run it in `thread::Builder::new().stack_size(64 << 20)`, well below the memory limit")
            }
        }))
    }

    pub fn steadiness(&mut self) -> Result<Finding> {
        let again = Round::whole(self.cases).results(self.judge, self.pool)?;
        let differs = |(a, b): &(&CaseResult, &CaseResult)| {
            (a.verdict(), a.output_hash) != (b.verdict(), b.output_hash)
        };
        Ok(match self.results.iter().zip(&again).find(differs) {
            None => Finding::passed("the same output in two runs"),
            Some((case, _)) => {
                Finding::warning(format!("the output differs between two runs of test {}", case.name))
                    .help("`HashMap` and `HashSet` have a new order in each run: sort, or use `BTreeMap`")
            }
        })
    }

    pub fn margins(&self, bundle: &Bundle) -> Vec<Finding> {
        let limits = self.judge.problem.limits;
        let runs = || self.results.iter().filter_map(|case| Some((case.execution?, &case.name)));
        let mut findings = Vec::new();
        if let Some((time, name)) = runs().filter_map(|(run, name)| Some((run.cpu?, name))).max()
            && time > limits.time.mul_f64(NEAR)
        {
            let text =
                format!("time is near the limit: {} of {} on test {name}", Time(time), Time(limits.time));
            findings.push(Finding::warning(text).help("the judge's machine may be slower than this one"));
        }
        if let Some((peak, name)) = runs().filter_map(|(run, name)| Some((run.memory?, name))).max()
            && peak as f64 > limits.memory as f64 * NEAR
        {
            let text =
                format!("memory is near the limit: {} of {} on test {name}", Size(peak), Size(limits.memory));
            findings.push(Finding::warning(text).help("the judge may count memory in another way"));
        }
        // It costs a system call a line, which only many lines make felt.
        if let Some(place) = &bundle.print_in_loop
            && self.results.iter().any(|case| case.output_bytes > 50_000)
        {
            let finding =
                Finding::warning(format!("`println!` in a loop, at {place}, and the output is large"));
            findings.push(finding.help("`writeln!` into one `BufWriter` is many times faster"));
        }
        findings
    }
}
