//! Whether each group's tests keep its rules, and whether the tests are hard enough.

use anyhow::Result;

use crate::clean_text::read_bytes;
use crate::description::{Description, Reach};
use crate::model::{Code, Diagnostic, Problem, TestCase};
use crate::suite::{LARGEST_INPUT, group_rules};

pub fn check(problem: &Problem, cases: &[TestCase]) -> Result<Vec<Diagnostic>> {
    let rules = problem.groups.iter().map(|group| group_rules::description_of(problem, group));
    let rules = rules.collect::<Result<Vec<_>>>()?;
    let Some(format) = &problem.input_format else { return Ok(Vec::new()) };
    let whole = Description::parse(format)?;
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
        for &index in &case.terms.groups {
            let Some(flaw) = &flaws[index] else { continue };
            let group = &problem.groups[index].name;
            let message = format!("test {} breaks the rules of group {group}: {flaw}", case.name);
            let finding = Diagnostic::error(Code::Validation, message);
            findings.push(finding.on(&case.input).help("move the test to another group"));
        }
        tests.push((&case.terms.groups, flaws));
    }
    let groups = problem.groups.iter().enumerate();
    for (index, group) in groups.filter(|(_, group)| group.points.is_some_and(|points| points > 0.0)) {
        let own: Vec<_> = tests.iter().filter(|(groups, _)| groups.contains(&index)).collect();
        let is_easier = |other: usize| {
            other != index && rules[other].is_some() && (other < index || rules[index].is_none())
        };
        let fits = |other: usize| !own.is_empty() && own.iter().all(|(_, flaws)| flaws[other].is_none());
        let differs = |other: usize| problem.groups[other].rules != group.rules;
        if let Some(easier) =
            (0..rules.len()).find(|&other| is_easier(other) && fits(other) && differs(other))
        {
            let easier = &problem.groups[easier].name;
            let message = format!("every test of group {} also fits the easier group {easier}", group.name);
            let help = format!("`runner gen {} --group {} --max` adds harder ones", problem.name, group.name);
            findings.push(Diagnostic::warning(Code::WeakTests, message).help(help));
        }
    }
    let missed = reach.missed();
    if !missed.is_empty() {
        let message = format!("no test comes near a bound: {}", missed[..missed.len().min(6)].join("; "));
        let name = &problem.name;
        let help = format!("`runner gen {name} --max` adds large tests, and `runner gen {name}` small ones");
        findings.push(Diagnostic::warning(Code::WeakTests, message).help(help));
    }
    Ok(findings)
}
