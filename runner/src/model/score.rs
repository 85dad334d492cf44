//! Groups of tests, and the points that a solution earns in them.

use std::time::Duration;

use super::{CaseResult, Mode, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Without them, the group only gives its tests some settings.
    pub points: Option<f64>,
    pub scoring: Scoring,
    /// Earlier groups.
    pub needs: Vec<String>,
    /// Names or globs. If there are none, its tests are the sub-folder of its name.
    pub tests: Vec<String>,
    /// Rules of the description language that its inputs keep too.
    pub rules: Option<String>,
    pub overrides: Overrides,
}

/// The settings that a group has of its own.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub checker: Option<Mode>,
    pub checker_args: Option<Vec<String>>,
    pub validator_args: Option<Vec<String>>,
}

impl Overrides {
    pub fn or(self, weaker: Overrides) -> Overrides {
        Overrides {
            time_limit: self.time_limit.or(weaker.time_limit),
            memory_limit: self.memory_limit.or(weaker.memory_limit),
            checker: self.checker.or(weaker.checker),
            checker_args: self.checker_args.or(weaker.checker_args),
            validator_args: self.validator_args.or(weaker.validator_args),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// All or nothing.
    #[default]
    All,
    /// An equal share for each test.
    Each,
    /// The least share that any test gets.
    Min,
}

#[derive(Clone, Debug)]
pub struct Score {
    pub points: f64,
    pub max_points: f64,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub max_points: f64,
    /// The indices of its results.
    pub tests: Vec<usize>,
    pub passed: usize,
    /// Its first test that did not pass.
    pub failure: Option<usize>,
    /// A group that it needs, and that did not pass in full.
    pub unmet: Option<String>,
}

impl Score {
    /// `None` unless some group has points. With no results, as after `CE`, nothing is earned.
    pub fn of(groups: &[Group], cases: &[CaseResult]) -> Option<Score> {
        groups.iter().find_map(|group| group.points)?;
        let mut scores: Vec<GroupScore> = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let tests: Vec<_> =
                (0..cases.len()).filter(|&test| cases[test].groups.contains(&index)).collect();
            let failure = tests.iter().copied().find(|&test| cases[test].verdict() != Verdict::Accepted);
            let is_full = |name: &String| {
                scores.iter().any(|done| done.name == *name && done.failure.is_none() && done.unmet.is_none())
            };
            let unmet = group.needs.iter().find(|name| !is_full(name)).cloned();
            let own = || tests.iter().map(|&test| &cases[test]);
            let share = match group.scoring {
                _ if unmet.is_some() || own().all(|case| case.limits_only) => 0.0,
                Scoring::All => f64::from(failure.is_none()),
                Scoring::Each => mean_share(own()),
                Scoring::Min => own().map(CaseResult::share).fold(1.0, f64::min),
            };
            let max_points = group.points.unwrap_or(0.0);
            let passed = own().filter(|case| case.is_accepted()).count();
            let (name, points) = (group.name.clone(), max_points * share);
            scores.push(GroupScore { name, points, max_points, tests, passed, failure, unmet });
        }
        let mut is_scored = groups.iter().map(|group| group.points.is_some());
        scores.retain(|_| is_scored.next() == Some(true));
        let points = scores.iter().map(|group| group.points).sum();
        let max_points = rounded(scores.iter().map(|group| group.max_points).sum());
        Some(Score { points, max_points, groups: scores })
    }
}

/// A test with no answer earns nothing, and failing it costs as much as failing any other.
pub fn mean_share<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> f64 {
    let counted: Vec<_> =
        cases.filter(|case| !case.limits_only || case.verdict() != Verdict::Accepted).collect();
    counted.iter().map(|case| case.share()).sum::<f64>() / counted.len().max(1) as f64
}

/// Without the dust of binary fractions, so that three thirds of 100 are 100.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// For people: at most two digits after the point, and never rounded up to a whole.
pub fn points(points: f64) -> String {
    let points = rounded(points);
    let near = (points * 100.0).round() / 100.0;
    if near.fract() == 0.0 && near > points { (near - 0.01).to_string() } else { near.to_string() }
}
