//! Answers "will the judge take this file?", for the very text that is to be pasted.

mod bundle;
pub mod clipboard;
mod probes;
mod version;

use std::path::Path;

use anyhow::Result;

use crate::build::{Builder, Purpose, Recipe};
use crate::judge::schedule::Round;
use crate::judge::{Judge, Pool, Prepared};
use crate::model::{Finding, Problem, ProblemResult, Profile, Status, Verdict, count, some_of};
use crate::workspace::cases::Cases;
use bundle::Bundle;
use probes::Probes;

pub struct Inspection {
    pub text: String,
    pub findings: Vec<Finding>,
    /// The tests, if the text was built.
    pub result: Option<ProblemResult>,
}

impl Inspection {
    pub fn status(&self) -> Status {
        self.findings.iter().map(|finding| finding.status).max().unwrap_or_default()
    }
}

pub fn inspect(builder: &Builder, problem: &Problem, source: &Path, pool: &mut Pool) -> Result<Inspection> {
    let (profile, is_rust) = (builder.profile, builder.languages.is_rust(source));
    let bundle = Bundle::of(source, is_rust)?;
    let mut findings = vec![size(&bundle, profile)];

    // With modules inlined the line numbers are new, and the name says so.
    let folder = tempfile::Builder::new().prefix("runner-paste-").tempdir()?;
    let file = Path::new(if bundle.modules.is_empty() {
        source.file_name().unwrap_or_default()
    } else {
        "pasted.rs".as_ref()
    });
    std::fs::write(folder.path().join(file), &bundle.text)?;
    let mut recipe = Recipe { folder: folder.path(), ..Recipe::new(file, Purpose::Judged, &problem.limits) };
    let prepared = Judge::prepare(builder, problem, recipe)?;
    findings.push(builds_alone(&prepared, profile, is_rust));
    let Ok(mut judge) = prepared else {
        return Ok(Inspection { text: bundle.text, findings, result: None });
    };

    // One that `cfg` leaves out is never compiled.
    findings.extend(bundle.env_macro.iter().filter(|_| judge.solution.reads_variables).map(|place| {
        Finding::failed(format!("`env!` at {place} reads a variable of this machine"))
            .help("write its value into the source")
    }));

    let own_compiler = if is_rust { version::judges_compiler(profile)? } else { None };
    if let Some((rustc, version)) = &own_compiler {
        let real = Recipe { compiler: Some(rustc), ..recipe };
        findings.push(match Judge::prepare(builder, problem, real)? {
            Ok(built) => {
                (judge, recipe) = (built, real);
                Finding::passed(format!("builds with rustc {version}, the judge's own compiler version"))
            }
            Err(words) => version::too_new(profile, *version, &format!("rustc {version} itself"), words),
        });
    } else if is_rust {
        findings.push(version::by_lint(profile, folder.path(), file, &builder.cancel)?);
    }

    judge.hashes_output = true;
    let cases = Cases::find(&problem.tests)?;
    let prepared = Ok(judge);
    let mut result = Round::whole(&cases.all).judge(problem, source, &prepared, pool)?;
    result.warnings.extend(cases.warnings);
    findings.extend(tests(&result, problem));

    if let (Ok(judge), false) = (&prepared, cases.all.is_empty()) {
        let mut probes = Probes { judge, recipe, cases: &cases.all, results: result.cases(), pool };
        // An overflow may be what explains a wrong answer.
        if is_rust
            && !matches!(result.verdict(), Verdict::TimeLimit | Verdict::RuntimeError | Verdict::JudgeError)
        {
            findings.push(probes.overflow(source)?);
        }
        if !result.verdict().is_failure() {
            if problem.interactor.is_none() {
                findings.extend([probes.reader()?, probes.steadiness()?]);
            }
            findings.extend(probes.recursion()?);
            findings.extend(probes.margins(&bundle));
        }
    }
    findings.push(unknowns(profile, is_rust));
    Ok(Inspection { text: bundle.text, findings, result: Some(result) })
}

fn size(bundle: &Bundle, profile: &Profile) -> Finding {
    let (size, limit) = (bundle.text.len() as u64, profile.source_limit());
    let inlined = if bundle.modules.is_empty() {
        String::new()
    } else {
        format!(" with {} inlined", count(bundle.modules.len(), "module"))
    };
    let assumed = if profile.source_limit.is_none() { "an assumed" } else { "a" };
    let text = format!("size: {size} bytes{inlined}, against {assumed} limit of {limit}");
    match size <= limit {
        true => Finding::passed(text),
        false => Finding::failed(text).help(format!(
            "drop unused code and modules. If the judge takes more, set source_limit under [judges.{}] in runner.toml",
            profile.name
        )),
    }
}

fn builds_alone(prepared: &Prepared, profile: &Profile, is_rust: bool) -> Finding {
    let included = || {
        Finding::failed("it needs an included file, which the judge will not have")
            .help("write what the file holds into the source")
    };
    let edition = if is_rust { format!(", under edition {}", profile.edition()) } else { String::new() };
    let words = match prepared {
        Ok(judge) if is_rust && judge.solution.files.len() > 1 => {
            return included().quoting(judge.solution.files[1].display().to_string());
        }
        Ok(_) => return Finding::passed(format!("builds alone in an empty folder{edition}")),
        Err(words) => words,
    };
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let finding = if says(&["couldn't read"]) {
        included()
    } else if says(&["can't find crate", "unlinked crate", "undeclared crate", "missing crate"]) {
        Finding::failed("CE: it seems to use an outside crate")
            .help("a pasted file has only `std`: write that part yourself, or check the spelling")
    } else {
        Finding::failed(format!("CE: it does not build alone in an empty folder{edition}"))
    };
    finding.quoting(words.clone())
}

fn tests(result: &ProblemResult, problem: &Problem) -> Vec<Finding> {
    let score = format!("{} of {} passed", result.passed(), count(result.cases().len(), "test"));
    let unchecked: Vec<_> = result.with_verdict(Verdict::Unchecked).map(|case| &case.name).collect();
    let mut findings = vec![match result.verdict() {
        verdict if verdict.is_failure() => {
            Finding { status: verdict.status(), ..Finding::failed(format!("{verdict}: {score}")) }
        }
        _ if !result.has_checked_pass() => {
            let finding = Finding::failed("no test checks the output");
            Finding {
                status: Status::NotJudged,
                ..finding.help(format!("save a sample with `runner add {}`", problem.name))
            }
        }
        _ => Finding::passed(score),
    }];
    if !unchecked.is_empty() {
        findings
            .push(Finding::warning(format!("no answer, so not checked: test {}", some_of(&unchecked, 5))));
    }
    if let Some(case) = result.with_verdict(Verdict::Accepted).find(|case| case.ruling.lenient) {
        findings.push(Finding::unknown(format!(
            "whether the judge is as lenient as `{}`: test {} passed with an output that is not the answer byte for byte",
            problem.checker, case.name
        )));
    }
    findings
}

fn unknowns(profile: &Profile, is_rust: bool) -> Finding {
    let facts = [
        (!is_rust, "compiler"),
        (is_rust && profile.edition.is_none(), "edition"),
        (is_rust && profile.flags.is_none(), "flags"),
        (profile.stack.is_none(), "stack"),
        (true, "speed"),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter(|(is_unknown, _)| *is_unknown).map(|(_, fact)| fact).collect();
    Finding::unknown(format!("{}'s {} and hidden tests", profile.name, facts.join(", ")))
}
