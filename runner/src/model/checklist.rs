//! The results of the commands that check many things: `paste` and `verify`.

use super::{Diagnostic, ProblemResult, Replay, Status, worst_status};

/// What `paste` found out about the text.
pub struct Inspection {
    pub problem: String,
    pub judge: String,
    pub url: Option<String>,
    pub text: String,
    pub findings: Vec<Diagnostic>,
    /// The tests, if the text was built.
    pub result: Option<ProblemResult>,
    /// Whether they are all as small as samples.
    pub has_only_samples: bool,
    pub generated_inputs: u64,
    /// `foresee --review` has something to ask.
    pub has_questions: bool,
    /// With whatever flags judge the solution as `paste` did.
    pub replay: Replay,
    pub was_interrupted: bool,
}

impl Inspection {
    pub fn status(&self) -> Status {
        if self.was_interrupted { Status::Interrupted } else { worst_status(&self.findings) }
    }
}

/// Where the text went.
pub enum Delivery {
    Refused,
    /// With the reason.
    NoClipboard(String),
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
