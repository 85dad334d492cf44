//! Reruns that look for what passes here and may still fail on the judge. They only warn.

use anyhow::Result;

use crate::clean_text::read_bytes;
use crate::judge::{Judge, Pool, Round, Variant, advice};
use crate::model::{
    CaseResult, Cause, Clock, Code, Diagnostic, Lang, Limits, MIB, MemoryRule, Place, Severity, Size, System,
    TestCase, Time, Verdict, some_of,
};

/// The share of a limit past which a slower machine, or other accounting, may pass it.
const NEAR: f64 = 0.7;

pub struct Probes<'a> {
    /// Built from the pasted text.
    pub judge: &'a Judge<'a>,
    pub cases: &'a [TestCase],
    pub results: &'a [CaseResult],
    pub pool: &'a mut Pool,
}

impl Probes<'_> {
    fn advice(&self, cause: Cause) -> Option<String> {
        advice(cause, self.judge.solution.lang)
    }

    pub fn checked_build(&mut self) -> Result<Vec<Diagnostic>> {
        let problem = self.judge.problem;
        if self.judge.solution.lang == Lang::Python {
            return Ok(Vec::new());
        }
        let unknown = |why: &str| {
            Diagnostic::unknown(Code::Overflow, format!("integer overflow: the checked build {why}"))
        };
        let built = self.judge.variant(Variant::checked(problem.limits))?;
        let Some(judge) = built.ready() else { return Ok(vec![unknown("does not compile")]) };
        let results = Round::whole(self.cases).explained().results(&judge, self.pool)?;
        // A test that passes in neither build says nothing of the checks.
        let is_news = |(checked, judged): &(&CaseResult, &CaseResult)| {
            checked.verdict() != judged.verdict() && checked.verdict().is_failure()
        };
        let is_own_fault = |case: &CaseResult| {
            matches!(case.ruling.code(), Some(Code::Overflow | Code::Crash))
                && case.ruling.cause != Some(Cause::MissingFile)
        };
        let changed: Vec<_> =
            results.iter().zip(self.results).filter(is_news).map(|(checked, _)| checked).collect();
        let finding = match (changed.iter().find(|case| is_own_fault(case)), changed.first()) {
            (Some(case), _) => {
                let (name, gist) = (&case.name, case.ruling.gist());
                let message = match case.ruling.code() {
                    Some(Code::Overflow) => format!(
                        "integer overflow on test {name}: {gist}. The judge's build wraps round in silence"
                    ),
                    _ => format!(
                        "the checked build stops on test {name}: {gist}. The judge's build does not check that"
                    ),
                };
                Some(case.ruling.finding(Severity::Warning, message).on(&case.input))
            }
            (None, Some(case)) => Some(unknown(&format!("gets {} on test {}", case.verdict(), case.name))),
            (None, None) if judge.blind_spot().is_some() => None,
            (None, None) => Some(Diagnostic::ok(Code::Overflow, "no integer overflow on these tests")),
        };
        Ok(finding.into_iter().chain(judge.blind_spot()).collect())
    }

    pub fn reader(&mut self) -> Result<Diagnostic> {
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
        let samples: Vec<_> = self
            .passed()
            .filter_map(|(case, _)| Some((case.clone(), read_bytes(&case.input, MIB).ok()?)))
            .take(10)
            .collect();
        if samples.is_empty() {
            return Ok(Diagnostic::unknown(
                Code::Reader,
                "the reader: no test is small enough to try in other spellings",
            ));
        }
        let mut broken = Vec::new();
        for (name, respell) in spellings {
            let respelt = |(case, text): &(TestCase, Vec<u8>)| TestCase {
                respelt_input: Some(respell(text)),
                ..case.clone()
            };
            let cases: Vec<_> = samples.iter().map(respelt).collect();
            let results = Round::until_failure(&cases).results(self.judge, self.pool)?;
            let failed = results.iter().find(|result| result.verdict().is_failure());
            broken.extend(failed.map(|case| format!("{name} ({} on test {})", case.verdict(), case.name)));
        }
        Ok(match broken.is_empty() {
            true => Diagnostic::ok(Code::Reader, "reads CRLF, trailing spaces and a missing last newline"),
            false => {
                Diagnostic::warning(Code::Reader, format!("the reader breaks on {}", some_of(&broken, 4)))
                    .advised(self.advice(Cause::FragileReader))
            }
        })
    }

    fn passed(&self) -> impl Iterator<Item = (&TestCase, &CaseResult)> {
        self.cases.iter().zip(self.results).filter(|(_, result)| result.verdict() == Verdict::Accepted)
    }

    /// A file gives all its bytes to one read, and a pipe does not.
    pub fn pipe(&mut self) -> Result<Option<Diagnostic>> {
        let size = |case: &TestCase| case.input.metadata().map_or(0, |file| file.len());
        let mut cases: Vec<_> =
            self.passed().map(|(case, _)| case).filter(|case| size(case) <= MIB).collect();
        cases.sort_by_key(|case| std::cmp::Reverse(size(case)));
        let cases: Vec<_> =
            cases.into_iter().take(2).map(|case| TestCase { is_piped: true, ..case.clone() }).collect();
        if self.judge.problem.input_file.is_some() {
            return Ok(None);
        }
        let results = Round::until_failure(&cases).results(self.judge, self.pool)?;
        let failed =
            results.iter().find(|case| case.verdict().is_rejection() && case.verdict() != Verdict::TimeLimit);
        Ok(failed.map(|case| {
            let message = format!(
                "the reader breaks when the input comes through a pipe: {} on test {}",
                case.verdict(),
                case.name
            );
            Diagnostic::warning(Code::Reader, message).advised(self.advice(Cause::SingleRead)).on(&case.input)
        }))
    }

    /// Memory that is asked for and never touched is free here, and not on every judge.
    pub fn reserved_memory(&mut self) -> Result<Option<Diagnostic>> {
        let profile = &self.judge.problem.profile;
        let limits = self.judge.limits;
        // Java reserves far more than it may use, and judges allow for that.
        if profile.memory == Some(MemoryRule::Resident) || self.judge.solution.lang == Lang::Java {
            return Ok(None);
        }
        if System::HERE != System::Linux {
            let message = "memory that is reserved and never touched: only Linux can measure it";
            return Ok(Some(Diagnostic::unknown(Code::Memory, message)));
        }
        let limits = Some(Limits { reserved_memory: Some(limits.memory), ..limits });
        let Some(judge) = self.judge.variant(Variant { limits, ..Variant::default() })?.ready() else {
            return Ok(None);
        };
        let mut passed: Vec<_> = self.passed().collect();
        passed.sort_by_key(|(_, result)| std::cmp::Reverse(result.execution.and_then(|run| run.memory)));
        let cases: Vec<_> = passed.into_iter().take(4).map(|(case, _)| case.clone()).collect();
        let results = Round::whole(&cases).results(&judge, self.pool)?;
        let lacks_stack = |case: &CaseResult| {
            ["Resource temporarily unavailable", "can't start new thread"]
                .iter()
                .any(|words| case.stderr.contains(words))
        };
        let counts = |case: &&CaseResult| {
            matches!(case.verdict(), Verdict::MemoryLimit | Verdict::RuntimeError | Verdict::WrongAnswer)
                && !(lacks_stack(case) && profile.memory == Some(MemoryRule::Committed))
        };
        Ok(results.iter().find(counts).map(|case| {
            let what = if lacks_stack(case) { ", with a thread's stack" } else { "" };
            let rule = if profile.memory.is_some() { "counts" } else { "may count" };
            let message = format!(
                "it reserves more memory than the limit of {} on test {}{what}. It touches little of it, but {} {rule} it all",
                Size(self.judge.limits.memory),
                case.name,
                profile.name
            );
            Diagnostic::warning(Code::Memory, message).advised(self.advice(Cause::ReservedMemory)).on(&case.input)
        }))
    }

    /// Waiting costs no CPU time, and some judges go by the clock on the wall.
    pub fn waiting(&mut self) -> Result<Option<Diagnostic>> {
        let problem = self.judge.problem;
        let limit = problem.limits.time;
        // A busy machine stretches a run too, but leaves it more than a sliver of its time.
        let waited = |result: &CaseResult| {
            result.execution.filter(|run| run.wall > limit && run.cpu.is_some_and(|cpu| cpu < run.wall / 4))
        };
        let slow = self.passed().find(|(_, result)| waited(result).is_some()).map(|(case, _)| case.clone());
        let Some(case) = slow.filter(|_| problem.profile.clock != Some(Clock::Cpu)) else { return Ok(None) };
        let again = self.judge.case(self.pool.one()?, &case, &self.judge.context.cancel);
        Ok(waited(&again).map(|run| {
            let rule = if problem.profile.clock.is_some() { "holds" } else { "may hold" };
            let message = format!(
                "test {} takes {} by the clock, mostly waiting, and {} {rule} wall time to the limit of {}",
                case.name,
                Time(run.wall),
                problem.profile.name,
                Time(limit)
            );
            Diagnostic::warning(Code::Time, message).help("remove any sleep or pause").on(&case.input)
        }))
    }

    pub fn recursion(&mut self) -> Result<Option<Diagnostic>> {
        let limits = self.judge.limits;
        let profile = &self.judge.problem.profile;
        if profile.stack.is_some() || limits.stack <= Limits::USUAL_STACK {
            return Ok(None);
        }
        let smaller =
            Variant { limits: Some(Limits { stack: Limits::USUAL_STACK, ..limits }), ..Variant::default() };
        let Some(judge) = self.judge.variant(smaller)?.ready() else { return Ok(None) };
        Ok(Some(
            match Round::until_failure(self.cases)
                .results(&judge, self.pool)?
                .iter()
                .find(|case| case.verdict() == Verdict::RuntimeError)
            {
                None => Diagnostic::ok(Code::Stack, "recursion fits in a stack of 8 MiB"),
                Some(case) => Diagnostic::warning(
                    Code::Stack,
                    format!(
                        "recursion passes 8 MiB of stack on test {}, and {}'s stack is unknown",
                        case.name, profile.name
                    ),
                )
                .advised(self.advice(Cause::SmallStack)),
            },
        ))
    }

    pub fn steadiness(&mut self) -> Result<Diagnostic> {
        let again = Round::whole(self.cases).results(self.judge, self.pool)?;
        let differs = |(a, b): &(&CaseResult, &CaseResult)| {
            (a.verdict(), a.output_hash) != (b.verdict(), b.output_hash)
        };
        Ok(match self.results.iter().zip(&again).find(differs) {
            None => Diagnostic::ok(Code::Unsteady, "the same output in two runs"),
            Some((case, _)) => Diagnostic::warning(
                Code::Unsteady,
                format!("the output differs between two runs of test {}", case.name),
            )
            .advised(self.advice(Cause::Unsteady)),
        })
    }

    pub fn margins(&self, print_in_loop: Option<Place>) -> Vec<Diagnostic> {
        let profile = &self.judge.problem.profile;
        let mut findings = Vec::from_iter(profile.speed_note(self.judge.limits.time));
        // Each run with the limits of its own group.
        let runs = || {
            let run = |(case, result): (_, &CaseResult)| {
                Some((result.execution?, self.judge.limits_for(case), result.name.clone()))
            };
            self.cases.iter().zip(self.results).filter_map(run)
        };
        let times =
            runs().filter_map(|(run, limits, name)| Some((run.cpu?, profile.time_here(limits.time), name)));
        if let Some((time, allowed, name)) =
            times.filter(|(time, allowed, _)| *time > allowed.mul_f64(NEAR)).max()
        {
            let how = if time > allowed { "past" } else { "near" };
            let text = format!("time is {how} the limit: {} of {} on test {name}", Time(time), Time(allowed));
            let help = match profile.speed {
                Some(_) => "that limit is scaled to the judge's speed",
                None => "the judge's machine may be slower than this one; `runner calibrate` measures it",
            };
            findings.push(Diagnostic::warning(Code::Time, text).help(help));
        }
        let peaks = runs().filter_map(|(run, limits, name)| Some((run.memory?, limits.memory, name)));
        if let Some((peak, limit, name)) =
            peaks.filter(|(peak, limit, _)| *peak as f64 > *limit as f64 * NEAR).max()
        {
            let text = format!("memory is near the limit: {} of {} on test {name}", Size(peak), Size(limit));
            findings.push(
                Diagnostic::warning(Code::Memory, text).help("the judge may count memory in another way"),
            );
        }
        // It costs a system call a line, which only many lines make felt.
        if let Some(place) = print_in_loop
            && self.results.iter().any(|case| case.output_bytes > 50_000)
        {
            let finding = Diagnostic::warning(
                Code::Time,
                format!("`println!` in a loop, at {place}, and the output is large"),
            );
            findings.push(finding.help("`writeln!` into one `BufWriter` is many times faster"));
        }
        findings
    }
}
