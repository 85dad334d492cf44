//! Whether each group's tests keep its rules, and whether the tests are hard enough.

use anyhow::Result;

use crate::clean_text::read_bytes;
use crate::description::{Description, Reach};
use crate::model::{Code, Diagnostic, Problem, TestCase};
use crate::suite::{LARGEST_INPUT, group_rules};

pub fn check(problem: &Problem, cases: &[TestCase]) -> Result<Vec<Diagnostic>> {
    let rules = problem
        .groups
        .iter()
        .map(|group| group_rules::description_of(problem, group))
        .collect::<Result<Vec<_>>>()?;
    let Some(whole) = problem.input_format.as_ref().map(Description::parse).transpose()? else {
        return Ok(Vec::new());
    };
    let mut reach = Reach::of(&whole);
    let mut findings = Vec::new();
    // For each test, its groups and whose rules it keeps.
    let mut tests = Vec::new();
    for case in cases.iter().filter(|case| !problem.unvalidated.contains(&case.name)) {
        let input = read_bytes(&case.input, LARGEST_INPUT)?;
        if !reach.add(&input) {
            continue;
        }
        let flaws: Vec<_> = rules.iter().map(|rules| rules.as_ref()?.validate(&input).err()).collect();
        for (group, flaw) in case
            .terms
            .groups
            .iter()
            .filter_map(|&group| Some((&problem.groups[group], flaws[group].as_ref()?)))
        {
            let finding = Diagnostic::error(
                Code::Validation,
                format!("test {} breaks the rules of group {}: {flaw}", case.name, group.name),
            );
            findings.push(finding.on(&case.input).help("move the test to another group"));
        }
        tests.push((&case.terms.groups, flaws));
    }
    for (index, group) in
        problem.groups.iter().enumerate().filter(|(_, group)| group.points.is_some_and(|points| points > 0.0))
    {
        let own: Vec<_> = tests.iter().filter(|(groups, _)| groups.contains(&index)).collect();
        let is_easier = |other: usize| {
            other != index && rules[other].is_some() && (other < index || rules[index].is_none())
        };
        let fits = |other: usize| !own.is_empty() && own.iter().all(|(_, flaws)| flaws[other].is_none());
        if let Some(easier) = (0..rules.len())
            .find(|&other| is_easier(other) && fits(other) && problem.groups[other].rules != group.rules)
        {
            let message = format!(
                "every test of group {} also fits the easier group {}",
                group.name, problem.groups[easier].name
            );
            let help = format!("`runner gen {} --group {} --max` adds harder ones", problem.name, group.name);
            findings.push(Diagnostic::warning(Code::WeakTests, message).help(help));
        }
    }
    let missed = reach.missed();
    if !missed.is_empty() {
        let finding = Diagnostic::warning(
            Code::WeakTests,
            format!("no test comes near a bound: {}", missed[..missed.len().min(6)].join("; ")),
        );
        findings.push(finding.help(format!(
            "`runner gen {0} --max` adds large tests, and `runner gen {0}` small ones",
            problem.name
        )));
    }
    Ok(findings)
}
