//! The results of the commands that check many things: `paste` and `verify`.

use super::{Diagnostic, ProblemResult, Status, worst_status};

/// What `paste` found out about the text.
pub struct Inspection {
    pub problem: String,
    pub judge: String,
    pub url: Option<String>,
    pub text: String,
    pub findings: Vec<Diagnostic>,
    /// The tests, if the text was built.
    pub result: Option<ProblemResult>,
    pub was_interrupted: bool,
}

impl Inspection {
    pub fn status(&self) -> Status {
        if self.was_interrupted { Status::Interrupted } else { worst_status(&self.findings) }
    }
}

/// Where the text went.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Refused,
    Printed,
    Copied,
    /// Whether the terminal obeyed cannot be seen.
    SentToTerminal,
}

/// What `verify` found out about one problem.
pub struct Verification {
    pub problem: String,
    pub checks: Vec<Verified>,
}

pub struct Verified {
    pub finding: Diagnostic,
    /// The run that broke a promise.
    pub result: Option<ProblemResult>,
}

impl Verification {
    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.checks.iter().map(|check| &check.finding)
    }
}
