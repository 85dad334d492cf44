//! The report that people read: one line for a pass, and for a failure what to do next.

use std::collections::HashSet;

use super::console::{BOLD, CYAN, DIM, PLAIN, Page, RED, YELLOW, style_of};
use super::diff;
use crate::model::{
    CaseResult, Outcome, ProblemResult, Ruling, Size, Speaker, Time, Transcript, Verdict, count, some_of,
    visible,
};

/// Tests shown in full: the first of each verdict.
const MOST_IN_FULL: usize = 2;
const COMPILER_LINES: usize = 40;
const STDERR_LINES: usize = 10;

/// Gives the command that judges one test again.
pub type Replay<'a> = &'a dyn Fn(&str) -> String;

/// `title` may be padded, so that the lines of several problems align.
pub fn problem(page: &mut Page, title: &str, result: &ProblemResult, replay: Replay) {
    summary(page, title, result);
    for warning in &result.warnings {
        page.item(YELLOW, "  note: ", warning);
    }
    details(page, result, replay);
}

pub fn summary(page: &mut Page, title: &str, result: &ProblemResult) {
    let verdict = result.verdict();
    page.put(style_of(verdict), format!("{verdict:<3} ")).put(BOLD, title);
    let Outcome::Judged { limits, cases, .. } = &result.outcome else {
        page.line(PLAIN, format!("  {}", verdict.meaning()));
        return;
    };
    let unknown = || "?".to_owned();
    let time = result.slowest().map_or_else(unknown, |time| Time(time).to_string());
    let memory = result.peak_memory().map_or_else(unknown, |bytes| Size(bytes).to_string());
    page.put(PLAIN, format!("  {:>5} passed", format!("{}/{}", result.passed(), cases.len())));
    page.line(DIM, format!("  {time:>6} of {}  {memory:>7} of {}", Time(limits.time), Size(limits.memory)));
}

/// Nothing, for a pass.
pub fn details(page: &mut Page, result: &ProblemResult, replay: Replay) {
    let checker = match &result.outcome {
        Outcome::Judged { checker, .. } => checker,
        Outcome::CompileError(words) => return compiler_words(page.blank(), words),
        Outcome::NotJudged(_) => return,
    };
    let Some(deciding) = result.deciding_case() else {
        result.message().inspect(|message| _ = page.item(PLAIN, "  ", message));
        return;
    };
    let mut seen = HashSet::from([deciding.verdict(), Verdict::Accepted, Verdict::Skipped]);
    let mut in_full = vec![deciding];
    in_full.extend(result.cases().iter().filter(|case| seen.insert(case.verdict())).take(MOST_IN_FULL - 1));

    let others: Vec<_> = (result.cases().iter())
        .filter(|case| !matches!(case.verdict(), Verdict::Accepted | Verdict::Skipped))
        .filter(|case| !in_full.iter().any(|shown| shown.name == case.name))
        .map(|case| format!("{} {}", case.name, case.verdict()))
        .collect();
    if !others.is_empty() {
        page.item(DIM, "  also: ", &some_of(&others, 5));
    }
    if let skipped @ 1.. = result.with_verdict(Verdict::Skipped).count() {
        page.line(DIM, format!("  {} not run (SKIPPED)", count(skipped, "test")));
    }
    for shown in in_full {
        case(page.blank(), &format!("test {}", shown.name), shown, checker);
        page.put(CYAN, "  replay: ").line(PLAIN, replay(&shown.name));
    }
    page.blank();
}

pub fn compile_error(words: &str) -> Page {
    let mut page = Page::default();
    compiler_words(page.line(RED.bold(), "CE, compile error"), words);
    page
}

fn compiler_words(page: &mut Page, words: &str) {
    for line in words.lines().take(COMPILER_LINES) {
        page.line(
            if line.starts_with("error") { RED } else { PLAIN },
            format!("  {}", clipped(line)).trim_end(),
        );
    }
    if words.lines().count() > COMPILER_LINES {
        page.line(DIM, "  … the rest is hidden: mend the first error, and try again");
    }
    page.blank();
}

pub fn case(page: &mut Page, title: &str, case: &CaseResult, checker: &str) {
    ruling(page, title, &case.ruling, checker, &case.stderr);
}

pub fn ruling(page: &mut Page, title: &str, ruling: &Ruling, checker: &str, stderr: &str) {
    let (verdict, evidence) = (ruling.verdict, &ruling.evidence);
    page.put(BOLD, format!("  {title}: "))
        .put(style_of(verdict), format!("{verdict}, {}", verdict.meaning()));
    let was_checked = matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::Presentation);
    page.line(DIM, if was_checked { format!(" (checked by {checker})") } else { String::new() });
    if let Some(message) = &ruling.message {
        page.problem(PLAIN, "  ", message);
    }
    if let Some(site) = &evidence.panic_site {
        page.line(BOLD, format!("  at {}:{}", site.path.display(), site.number));
        page.put(DIM, format!("{:>5} | ", site.number)).line(RED, clipped(site.text.trim()));
    }
    if let Some(input) = &evidence.input {
        diff::plain(page, "input", input);
    }
    match (&evidence.answer, &evidence.output) {
        (Some(answer), Some(output)) => diff::pair(page, answer, output),
        (_, Some(output)) => diff::plain(page, "output", output),
        _ => {}
    }
    if let Some(talk) = &evidence.transcript {
        transcript(page, talk);
    }
    debug_prints(page, stderr);
    if let Some(path) = &evidence.full_output {
        page.put(DIM, "  full output: ").line(PLAIN, path.display().to_string());
    }
    if let Some(help) = &ruling.help {
        page.item(CYAN, "  help: ", help);
    }
}

fn transcript(page: &mut Page, transcript: &Transcript) {
    page.put(BOLD, "  transcript").line(
        DIM,
        match (transcript.lines.is_empty(), transcript.dropped) {
            (true, _) => " (empty: neither side sent anything)".into(),
            (_, 0) => String::new(),
            (_, dropped) => format!(" (after {})", count(dropped, "earlier line")),
        },
    );
    for (speaker, bytes) in &transcript.lines {
        let name = if *speaker == Speaker::Solution { "solution" } else { "interactor" };
        let line = visible::data(bytes.strip_suffix(b"\n").unwrap_or(bytes), false);
        page.put(DIM, format!("{name:>14} | ")).line(PLAIN, line);
    }
}

/// The first and the last lines of standard error.
fn debug_prints(page: &mut Page, stderr: &str) {
    // The advice to set RUST_BACKTRACE would mislead, since solutions never see it.
    let lines: Vec<_> =
        stderr.lines().filter(|line| !line.is_empty() && !line.contains("RUST_BACKTRACE=")).collect();
    if !lines.is_empty() {
        page.line(BOLD, "  stderr");
    }
    let hidden = STDERR_LINES / 2..lines.len().saturating_sub(STDERR_LINES / 2);
    for (index, line) in lines.iter().enumerate() {
        if !hidden.contains(&index) {
            page.put(DIM, "      | ").line(PLAIN, clipped(line));
        } else if index == hidden.start {
            page.line(DIM, "      | …");
        }
    }
}

pub(super) fn clipped(line: &str) -> String {
    match line.char_indices().nth(160) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
