//! What a stress test found, and how much it tried.

use std::time::Duration;

use super::CaseResult;

pub struct Find {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
}

#[derive(Default)]
pub struct Tally {
    pub tries: u64,
    pub distinct: u64,
    pub passed: u64,
    pub invalid: u64,
    pub first_flaw: Option<String>,
    /// Inputs for which the reference passed a limit.
    pub unanswered: u64,
    /// What a slow reference holds described inputs to.
    pub length_cap: Option<u64>,
    pub bits_cap: Option<u32>,
    pub elapsed: Duration,
    pub shrink_runs: usize,
    /// Smaller inputs that were dropped for want of an answer.
    pub shrink_unanswered: u64,
    pub shrink_gave_up: bool,
}
