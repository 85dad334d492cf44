//! What `foresee` found, and what it tried.

use std::time::Duration;

use super::{Diagnostic, Severity, Status};

pub struct Foresight {
    pub problem: String,
    pub judge: String,
    pub findings: Vec<Diagnostic>,
    pub inputs: u64,
    pub elapsed: Duration,
    pub seed: u64,
    pub was_interrupted: bool,
}

impl Foresight {
    pub fn status(&self) -> Status {
        if self.was_interrupted {
            Status::Interrupted
        } else if self.findings.iter().any(|finding| finding.severity >= Severity::Warning) {
            Status::Rejected
        } else {
            Status::Accepted
        }
    }
}
