//! The report that people read: one line for a pass, and for a failure what to do next.

use std::collections::HashSet;
use std::io::IsTerminal;

use super::console::{BOLD, CYAN, DIM, PLAIN, Printout, RED, YELLOW, clipped, style_of};
use super::diff;
use crate::model::{
    BacktraceCall, CaseResult, Outcome, ProblemResult, Refusal, Size, Time, Transcript, Verdict, count,
    points, quirks_note, some_of, visible,
};

/// Tests shown in full: the first of each verdict.
const MOST_IN_FULL: usize = 2;
const STDERR_LINES: usize = 10;

/// Gives the command that judges one test again.
pub type ReplayOfTest<'a> = &'a dyn Fn(&str) -> String;

/// `title` may be padded, so that the lines of several problems align.
pub fn problem(page: &mut Printout, title: &str, result: &ProblemResult, replay: ReplayOfTest) {
    summary(page, title, result);
    groups(page, result);
    for note in &result.notes {
        page.labelled("  ", note);
    }
    details(page, result, replay);
}

fn summary(page: &mut Printout, title: &str, result: &ProblemResult) {
    let verdict = result.verdict();
    page.put(style_of(verdict), format!("{verdict:<3} ")).put(BOLD, title);
    let Outcome::Judged { limits, .. } = &result.outcome else {
        page.line(PLAIN, format!("  {}", verdict.meaning()));
        return;
    };
    let unknown = || "?".to_owned();
    let time = result.slowest().map_or_else(unknown, |time| Time(time).to_string());
    let memory = result.peak_memory().map_or_else(unknown, |bytes| Size(bytes).to_string());
    let checked = result.checked();
    page.put(PLAIN, format!("  {:>5} passed", format!("{}/{}", checked.passed, checked.total)));
    page.put(DIM, format!("  {time:>6} of {}  {memory:>7} of {}", Time(limits.time), Size(limits.memory)));
    let apart = result.limits_only();
    if apart.total > 0 {
        page.put(PLAIN, format!("  and {}/{} for limits only", apart.passed, apart.total));
    }
    page.blank();
}

pub fn groups(page: &mut Printout, result: &ProblemResult) {
    let Some(score) = &result.score else { return };
    let width = score.groups.iter().map(|group| group.name.chars().count()).max().unwrap_or(0).max(5);
    let row =
        |name: &str, earned, full| format!("  {name:width$}  {:>6} of {:<5}", points(earned), points(full));
    let groups = if result.cases().is_empty() { &[] } else { &score.groups[..] };
    for group in groups {
        page.put(PLAIN, row(&group.name, group.points, group.max_points));
        page.put(DIM, format!(" {:>5} passed", format!("{}/{}", group.passed, group.tests.len())));
        match (group.failure.map(|test| &result.cases()[test]), &group.unmet) {
            (Some(case), _) => {
                page.line(style_of(case.verdict()), format!("  {} on test {}", case.verdict(), case.name))
            }
            (None, Some(needed)) => page.line(YELLOW, format!("  it needs {needed}")),
            (None, None) => page.blank(),
        };
    }
    page.line(BOLD, row("total", score.points, score.max_points).trim_end());
}

/// Nothing, for a pass.
pub fn details(page: &mut Printout, result: &ProblemResult, replay: ReplayOfTest) {
    let checker = match &result.outcome {
        Outcome::Judged { checker, .. } => checker,
        Outcome::CompileError(refusal) => return compiler_words(page.blank(), refusal),
        Outcome::NotJudged(_) => return,
    };
    let Some(deciding) = result.deciding_case() else {
        if let Some(fault) = result.fault() {
            page.item(PLAIN, "  ", &fault.message);
        }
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

pub fn compile_error(refusal: &Refusal) -> Printout {
    let mut page = Printout::of_line(RED.bold(), "CE, compile error");
    compiler_words(&mut page, refusal);
    page
}

fn compiler_words(page: &mut Printout, refusal: &Refusal) {
    page.quote("  ", &refusal.words);
    if let Some(help) = &refusal.help {
        page.item(CYAN, "  help: ", help);
    }
    page.blank();
}

/// After `runner run`, whose output has been seen already.
pub fn live_run(title: &str, result: &CaseResult) -> Printout {
    let mut page = Printout::default();
    if result.verdict() != Verdict::Accepted {
        case(page.blank(), title, result, "");
    } else if let Some((time, memory)) = result.execution.and_then(|run| run.cpu.zip(run.memory))
        && std::io::stderr().is_terminal()
    {
        page.line(DIM, format!("[{}, {}; the output was not checked]", Time(time), Size(memory)));
    }
    page
}

pub fn comparison(result: &CaseResult, checker: &str) -> Printout {
    let mut page = Printout::default();
    case(&mut page, &result.name, result, checker);
    for note in result.ruling.warning.iter().chain(&quirks_note(&result.quirks).map(|note| note.message)) {
        page.item(YELLOW, "  note: ", note);
    }
    page
}

pub fn case(page: &mut Printout, title: &str, case: &CaseResult, checker: &str) {
    let CaseResult { ruling, stderr, .. } = case;
    let verdict = ruling.verdict;
    let evidence = &ruling.evidence;
    page.put(BOLD, format!("  {title}: "))
        .put(style_of(verdict), format!("{verdict}, {}", verdict.meaning()));
    let was_checked = matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::Presentation);
    page.line(DIM, if was_checked { format!(" (checked by {checker})") } else { String::new() });
    if let Some(message) = &ruling.message {
        page.item(PLAIN, "  ", message);
    }
    if let Some(place) = &ruling.place {
        page.place("  ", place);
    }
    backtrace(page, &evidence.backtrace);
    for warning in &evidence.warnings {
        let place = warning.place.as_ref().map(ToString::to_string).unwrap_or_default();
        page.item(YELLOW, "  the compiler warned: ", &format!("{place}: {}", warning.message));
    }
    if let Some(input) = &evidence.input {
        let case = ruling.failing_case.map(|case| format!(" of case {} (of {})", case.number, case.total));
        diff::plain(page, &format!("input{}", case.unwrap_or_default()), input);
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

/// The first call is the line that was just shown.
fn backtrace(page: &mut Printout, calls: &[BacktraceCall]) {
    for BacktraceCall { function, place } in calls.iter().skip(1) {
        let within = if function.is_empty() { String::new() } else { format!(", in {function}") };
        page.line(PLAIN, format!("  called from {place}{within}"));
        page.put(DIM, format!("{:>5} | ", place.line)).line(PLAIN, clipped(place.text.trim()));
    }
}

fn transcript(page: &mut Printout, transcript: &Transcript) {
    let remark = match transcript.dropped {
        _ if transcript.lines.is_empty() => " (empty: neither side sent anything)".into(),
        0 => String::new(),
        dropped => format!(" (after {})", count(dropped, "earlier line")),
    };
    page.put(BOLD, "  transcript").line(DIM, remark);
    for (speaker, bytes) in &transcript.lines {
        let line = visible::data(bytes.strip_suffix(b"\n").unwrap_or(bytes), false);
        page.put(DIM, format!("{:>14} | ", speaker.name())).line(PLAIN, line);
    }
}

/// The advice to set RUST_BACKTRACE would mislead, since solutions never see it.
pub fn stderr_lines(stderr: &str) -> Vec<&str> {
    stderr.lines().filter(|line| !line.is_empty() && !line.contains("RUST_BACKTRACE=")).collect()
}

/// The first and the last lines of standard error.
fn debug_prints(page: &mut Printout, stderr: &str) {
    let lines = stderr_lines(stderr);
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
