//! The results of judging, and the events that carry them to a report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Evidence, Execution, Limits, Quirk, Status, Verdict};

/// A verdict with its reason and its remedy.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub help: Option<String>,
    pub warning: Option<String>,
    /// The output passed, but differs from the answer in its bytes.
    pub lenient: bool,
    pub evidence: Box<Evidence>,
}

impl Ruling {
    pub fn plain(verdict: Verdict) -> Ruling {
        let evidence = Box::default();
        Ruling { verdict, message: None, help: None, warning: None, lenient: false, evidence }
    }

    pub fn new(verdict: Verdict, message: impl Into<String>) -> Ruling {
        Ruling { message: Some(message.into()), ..Ruling::plain(verdict) }
    }

    pub fn help(self, help: impl Into<String>) -> Ruling {
        Ruling { help: Some(help.into()), ..self }
    }

    /// The judge's side failed.
    pub fn fault(error: &anyhow::Error) -> Ruling {
        Ruling::new(Verdict::JudgeError, format!("{error:#}"))
    }

    pub fn reason(&self) -> &str {
        self.message.as_deref().unwrap_or(self.verdict.meaning())
    }
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub name: String,
    pub ruling: Ruling,
    pub limits_only: bool,
    pub execution: Option<Execution>,
    /// The start and the end of standard error.
    pub stderr: String,
    pub output_bytes: u64,
    /// Measured only where two runs are to be compared.
    pub output_hash: Option<u128>,
    pub quirks: BTreeSet<Quirk>,
}

impl CaseResult {
    pub fn new(case: &super::TestCase, ruling: Ruling) -> CaseResult {
        CaseResult {
            name: case.name.clone(),
            ruling,
            limits_only: case.limits_only,
            execution: None,
            stderr: String::new(),
            output_bytes: 0,
            output_hash: None,
            quirks: BTreeSet::new(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.verdict
    }
}

/// One solution on one problem.
#[derive(Clone, Debug)]
pub struct ProblemResult {
    pub name: String,
    pub solution: Option<PathBuf>,
    pub outcome: Outcome,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// Why it could not be judged, with the remedy.
    NotJudged(String),
    /// The compiler's own words.
    CompileError(String),
    Judged {
        limits: Limits,
        checker: String,
        cases: Vec<CaseResult>,
    },
}

impl ProblemResult {
    pub fn not_judged(name: &str, solution: Option<&Path>, error: &anyhow::Error) -> ProblemResult {
        ProblemResult {
            name: name.into(),
            solution: solution.map(Path::to_owned),
            outcome: Outcome::NotJudged(format!("{error:#}")),
            warnings: Vec::new(),
        }
    }

    pub fn cases(&self) -> &[CaseResult] {
        match &self.outcome {
            Outcome::Judged { cases, .. } => cases,
            _ => &[],
        }
    }

    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &CaseResult> {
        self.cases().iter().filter(move |case| case.verdict() == verdict)
    }

    pub fn passed(&self) -> usize {
        self.with_verdict(Verdict::Accepted).count()
    }

    /// A pass under `limits/` says nothing of the output.
    pub fn has_checked_pass(&self) -> bool {
        self.with_verdict(Verdict::Accepted).any(|case| !case.limits_only)
    }

    /// The test that gives the problem its verdict, unless all passed.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        self.with_verdict(Verdict::JudgeError)
            .next()
            .or_else(|| self.cases().iter().find(|case| case.verdict().is_rejection()))
            .or_else(|| self.with_verdict(Verdict::Unchecked).next())
    }

    pub fn verdict(&self) -> Verdict {
        match (&self.outcome, self.deciding_case()) {
            (Outcome::NotJudged(_), _) => Verdict::JudgeError,
            (Outcome::CompileError(_), _) => Verdict::CompileError,
            (_, Some(case)) => case.verdict(),
            _ if !self.has_checked_pass() => Verdict::Unchecked,
            _ => Verdict::Accepted,
        }
    }

    /// What is wrong with the problem as a whole, if no one test is to blame.
    pub fn message(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::NotJudged(message) | Outcome::CompileError(message) => Some(message),
            _ if self.verdict() == Verdict::Unchecked && self.deciding_case().is_none() => {
                Some("no output was checked: tests under limits/ judge only limits and exit status")
            }
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        let of_cases = self.cases().iter().map(|case| case.verdict().status());
        of_cases.fold(self.verdict().status(), Status::max)
    }

    pub fn slowest(&self) -> Option<Duration> {
        self.cases().iter().filter_map(|case| case.execution?.cpu).max()
    }

    pub fn peak_memory(&self) -> Option<u64> {
        self.cases().iter().filter_map(|case| case.execution?.memory).max()
    }
}

/// Progress, for whoever is watching.
pub enum Event<'a> {
    Building(&'a Path),
    Started {
        name: &'a str,
        tests: usize,
    },
    Judged(&'a CaseResult),
    /// One more test of an import.
    Copied,
}

pub trait Listener: Sync {
    fn hear(&self, event: Event);
}

impl<F: Fn(Event) + Sync> Listener for F {
    fn hear(&self, event: Event) {
        self(event);
    }
}
