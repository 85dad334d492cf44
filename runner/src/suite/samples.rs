//! The tests that came with the statement.

use super::Cases;
use crate::clean_text::Text;
use crate::model::{MIB, Problem, TestCase};

pub fn samples(problem: &Problem) -> Vec<Vec<u8>> {
    sample_tests(problem).into_iter().map(|(_, input)| input).collect()
}

/// The tests that the user gave, with their inputs, as far as they are small. What the runner made is no evidence.
pub fn sample_tests(problem: &Problem) -> Vec<(TestCase, Vec<u8>)> {
    let mut cases = Cases::find(&problem.tests).map(|cases| cases.all).unwrap_or_default();
    if cases.iter().any(|case| problem.is_sample(&case.name)) {
        cases.retain(|case| problem.is_sample(&case.name));
    }
    let starts = ["limits/", "gen-", "max-", "stress-", "foresee-"];
    let is_made = |name: &str| {
        starts.iter().any(|start| name.starts_with(start) || name.contains(&format!("/{start}")))
    };
    cases.retain(|case| !is_made(&case.name) && !problem.unvalidated.contains(&case.name));
    let with_input = |case: TestCase| {
        let input = Text::open(&case.input, problem.clean_tests).ok()?.bytes(MIB).ok()?;
        Some((case, input))
    };
    cases.into_iter().filter_map(with_input).take(50).collect()
}

/// The inputs of those that have a small answer, each with that answer.
pub fn answered_samples(problem: &Problem) -> Vec<(Vec<u8>, String)> {
    let with_answer = |(case, input): (TestCase, Vec<u8>)| {
        let answer = Text::open(&case.answer?, problem.clean_tests).ok()?.bytes(MIB).ok()?;
        Some((input, String::from_utf8(answer).ok()?))
    };
    sample_tests(problem).into_iter().filter_map(with_answer).collect()
}
