//! Verdicts, and the exit status that they lead to.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Presentation,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    JudgeError,
    #[default]
    Skipped,
    Unchecked,
}

impl Verdict {
    /// The verdicts that blame the solution.
    pub const REJECTIONS: [Verdict; 7] = [
        Verdict::WrongAnswer,
        Verdict::Presentation,
        Verdict::TimeLimit,
        Verdict::MemoryLimit,
        Verdict::OutputLimit,
        Verdict::RuntimeError,
        Verdict::CompileError,
    ];

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::Accepted => ("AC", "accepted"),
            Verdict::WrongAnswer => ("WA", "wrong answer"),
            Verdict::Presentation => ("PE", "presentation error"),
            Verdict::TimeLimit => ("TLE", "time limit exceeded"),
            Verdict::MemoryLimit => ("MLE", "memory limit exceeded"),
            Verdict::OutputLimit => ("OLE", "output limit exceeded"),
            Verdict::RuntimeError => ("RE", "runtime error"),
            Verdict::CompileError => ("CE", "compile error"),
            Verdict::JudgeError => ("JE", "judge error, not the solution's fault"),
            Verdict::Skipped => ("SKIPPED", "not run"),
            Verdict::Unchecked => ("UNCHECKED", "not checked"),
        }
    }

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn meaning(self) -> &'static str {
        self.names().1
    }

    pub fn is_rejection(self) -> bool {
        Verdict::REJECTIONS.contains(&self)
    }

    /// A rejection, or a fault on the judge's side.
    pub fn is_failure(self) -> bool {
        self.is_rejection() || self == Verdict::JudgeError
    }

    pub fn status(self) -> Status {
        match self {
            Verdict::Accepted | Verdict::Skipped => Status::Accepted,
            Verdict::JudgeError | Verdict::Unchecked => Status::NotJudged,
            _ => Status::Rejected,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The runner's exit status. A greater one outranks a lesser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Accepted = 0,
    Rejected = 1,
    NotJudged = 2,
    Interrupted = 130,
}
