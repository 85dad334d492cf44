//! A group's `rules`, and the groups that a made test joins.

use anyhow::{Result, bail};

use crate::clean_text::read_bytes;
use crate::description::Description;
use crate::model::{FormatText, Group, Problem, REVIEWED, TestCase, with_help};

/// How the names of the tests start that a search found.
const FINDS: [&str; 3] = ["stress-", "foresee-", REVIEWED];

/// The problem's description with the group's rules in it. `None` if the group has none.
pub fn format_of(problem: &Problem, group: &Group) -> Result<Option<FormatText>> {
    let Some(rules) = &group.rules else { return Ok(None) };
    let Some(whole) = &problem.input_format else {
        let message = format!("group {} has `rules`, and the problem has no input_format", group.name);
        bail!(with_help(message, "`runner describe` drafts one"));
    };
    Description::parse(whole)?;
    let origin = format!("input_format with the rules of group {}", group.name);
    let format = |lines: &[&str]| FormatText::new(lines.join("\n"), &origin);
    let mut lines: Vec<_> = whole.text.lines().collect();
    for rule in rules.lines() {
        // A rule stands after what it names, and inside the `repeat` that holds that.
        let places =
            (0..=lines.len()).rev().filter(|&at| lines.get(at).is_none_or(|line| line.trim() == "end"));
        let mut tries = places.map(|at| [&lines[..at], &[rule], &lines[at..]].concat());
        let fitting = tries.find(|lines| Description::parse(&format(lines)).is_ok());
        lines = fitting.unwrap_or([&lines[..], &[rule]].concat());
    }
    Description::parse(&format(&lines))?;
    Ok(Some(format(&lines)))
}

pub fn description_of(problem: &Problem, group: &Group) -> Result<Option<Description>> {
    format_of(problem, group)?.as_ref().map(Description::parse).transpose()
}

/// Pairs of a group and a test. What `gen --group` wrote joins that group, and a find joins those
/// whose rules it keeps. Of the groups with no rules, only the last is taken to allow every input.
pub(super) fn joined(problem: &Problem, tests: &[TestCase]) -> Vec<(usize, usize)> {
    let last = problem.groups.iter().rposition(|group| group.points.is_some_and(|points| points > 0.0));
    let mut joined = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        let description = std::cell::LazyCell::new(|| description_of(problem, group).ok().flatten());
        for (number, test) in tests.iter().enumerate() {
            let name = test.name.strip_prefix("limits/").unwrap_or(&test.name);
            let is_its_own =
                ["gen-", "max-"].iter().any(|start| name.starts_with(&format!("{}/{start}", group.name)));
            let keeps_rules = || match &*description {
                Some(rules) => read_bytes(&test.input, super::LARGEST_INPUT)
                    .is_ok_and(|input| rules.validate(&input).is_ok()),
                None => Some(index) == last,
            };
            if is_its_own || (FINDS.iter().any(|start| name.starts_with(start)) && keeps_rules()) {
                joined.push((index, number));
            }
        }
    }
    joined
}
