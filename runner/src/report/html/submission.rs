//! One solution: its first failure, its groups, and each test's time against the limit.

use super::{for_student, marked_text, text};
use crate::model::{
    CaseResult, Excerpt, ExcerptLine, Outcome, ProblemResult, Size, Speaker, Task, Time, Verdict, count,
    points, visible,
};
use crate::report::diff;
use crate::report::text::stderr_lines;

const MOST_COMPILER_LINES: usize = 40;
const FOR_HIDDEN_TEST: &str =
    "try the smallest and the largest input that the statement allows, and equal values";
const FOR_OPEN_TEST: &str = "run your program on this input, work the answer out by hand, and find the first step where the two differ";
const FOR_COMPILE_ERROR: &str =
    "fix the first error in the list and compile again, since the later ones often follow from it";

/// The class that colours a verdict.
pub fn tone(verdict: Verdict, earned: f64) -> &'static str {
    match verdict {
        Verdict::Accepted => "good",
        _ if !verdict.is_rejection() => "odd",
        _ if earned > 0.0 => "part",
        _ => "bad",
    }
}

pub fn bar(share: f64, tone: &str) -> String {
    let percent = 100.0 * share.clamp(0.01, 1.0);
    format!("<span class=\"bar\"><i class=\"{tone}\" style=\"width:{percent:.0}%\"></i></span>")
}

pub fn badge(verdict: Verdict, earned: f64) -> String {
    format!("<b class=\"badge {}\">{verdict}</b>", tone(verdict, earned))
}

/// Without `is_for_coach`, nothing that a hidden test holds or caused to be said is shown.
pub fn view(title: &str, task: &Task, result: &ProblemResult, is_for_coach: bool) -> String {
    let verdict = result.verdict();
    let (earned, _) = result.points();
    let source = result.solution.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
    let mut html = format!("<h2>{}</h2>\n<p>{} {}: ", text(title), badge(verdict, earned), verdict.meaning());
    let score = format!("{} of {} points", points(earned), points(task.max_points));
    html += &format!("{score} for <code>{}</code></p>\n", text(&source));
    match &result.outcome {
        Outcome::NotJudged(error) if is_for_coach => {
            html += &(paragraph(&error.message) + &advice(error.help.as_deref(), None, true))
        }
        Outcome::NotJudged(_) => html += "<p>It could not be judged. Your coach can see why.</p>\n",
        Outcome::CompileError(refusal) => {
            let words: Vec<_> = refusal.words.lines().take(MOST_COMPILER_LINES).collect();
            html += &format!("<pre>{}</pre>\n", text(&words.join("\n")));
            if let more @ 1.. = refusal.words.lines().count() - words.len() {
                html +=
                    &format!("<p class=\"hint\">The compiler printed {}.</p>\n", count(more, "more line"));
            }
            html += &advice(refusal.help.as_deref(), Some(FOR_COMPILE_ERROR), is_for_coach);
        }
        Outcome::Judged { cases, .. } => {
            let is_open = |case: &CaseResult| {
                is_for_coach || task.tests.iter().any(|test| test.name == case.name && test.is_public)
            };
            // A small input is the easiest to learn from.
            let size = |case: &&CaseResult| {
                case.ruling.evidence.input.as_ref().map_or(u64::MAX, |input| input.total_bytes)
            };
            let shown =
                cases.iter().filter(|case| case.verdict().is_rejection() && is_open(case)).min_by_key(size);
            if let Some(case) = shown.filter(|_| result.verdict().is_rejection()).or(result.deciding_case()) {
                html += &failure(case, is_open(case), is_for_coach);
            }
            html += &(groups(result) + &tests(task, cases));
        }
    }
    html
}

/// One sentence on what went wrong, with nothing of any test's data.
pub fn first_step(result: &ProblemResult) -> String {
    let failed = result.cases().iter().filter(|case| case.verdict().is_rejection()).count();
    let cause = result.deciding_case().and_then(|case| case.ruling.cause?.without_data());
    let why = cause.unwrap_or(result.verdict().meaning());
    match result.verdict() {
        Verdict::CompileError => "It does not compile.".into(),
        verdict if verdict.is_rejection() => {
            format!("It fails {failed} of {}: {why}.", count(result.cases().len(), "test"))
        }
        _ => "It could not be checked. Ask your coach.".into(),
    }
}

fn paragraph(words: &str) -> String {
    format!("<p class=\"words\">{}</p>\n", marked_text(words))
}

/// `usual` stands in where there is no help of its own.
fn advice(help: Option<&str>, usual: Option<&str>, is_for_coach: bool) -> String {
    let help = help.map(|help| if is_for_coach { help.into() } else { for_student(help) });
    let help = help.filter(|help| !help.is_empty()).or(usual.map(String::from));
    help.map(|help| format!("<p class=\"words help\"><b>Advice:</b> {}</p>\n", marked_text(&help)))
        .unwrap_or_default()
}

fn failure(case: &CaseResult, is_open: bool, is_for_coach: bool) -> String {
    let ruling = &case.ruling;
    let mut html = format!("<h3>Test {}: {}</h3>\n", text(&case.name), ruling.verdict.meaning());
    let cause =
        if is_open { ruling.message.as_deref() } else { ruling.cause.and_then(|cause| cause.without_data()) };
    html.extend(cause.map(paragraph));
    if let Some(place) = &ruling.place {
        html += &format!("<pre>{}\n{}</pre>\n", text(&place.to_string()), text(place.text.trim()));
    }
    if !is_open {
        html += "<p class=\"hint\">The data of this test is hidden.</p>\n";
        if ruling.verdict.is_rejection() {
            html += &advice(ruling.help.as_deref(), Some(FOR_HIDDEN_TEST), false);
        }
        return html;
    }
    let evidence = &ruling.evidence;
    html += "<div class=\"texts\">";
    html.extend(evidence.input.as_ref().map(|input| excerpt("Input", input, None)));
    html.extend(evidence.answer.as_ref().map(|answer| excerpt("Expected", answer, evidence.output.as_ref())));
    html.extend(evidence.output.as_ref().map(|output| excerpt("Output", output, evidence.answer.as_ref())));
    html += "</div>\n";
    if let Some(transcript) = &evidence.transcript {
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
            format!("{:>10} | {}\n", speaker.name(), visible::data(bytes.trim_ascii_end(), false))
        };
        let lines: String = transcript.lines.iter().map(line).collect();
        html += &format!("<h4>Dialogue</h4><pre>{}</pre>\n", text(&lines));
    }
    let said = stderr_lines(&case.stderr);
    if !said.is_empty() {
        html += &format!("<h4>Standard error</h4><pre>{}</pre>\n", text(&said.join("\n")));
    }
    let usual = ruling.verdict.is_rejection().then_some(FOR_OPEN_TEST);
    html + &advice(ruling.help.as_deref(), usual, is_for_coach)
}

/// The words that `other` lacks on the same line are marked.
fn excerpt(title: &str, own: &Excerpt, other: Option<&Excerpt>) -> String {
    let mut lines = String::new();
    for line in &own.lines {
        // A line that the other text has and does not show is no difference.
        let twin = other.and_then(|other| match other.lines.iter().find(|twin| twin.number == line.number) {
            None if line.number <= other.total_lines => None,
            twin => Some(twin),
        });
        let [start, end] = [line.cut_before, line.cut_after].map(|is_cut| if is_cut { "…" } else { "" });
        let (number, words) = (line.number, marked(line, twin));
        lines += &format!("<span class=\"number\" data-line=\"{number}\"></span>{start}{words}{end}\n");
    }
    let size = match own.total_bytes {
        0 => "empty".into(),
        _ if own.is_whole() => String::new(),
        bytes if own.lines.len() as u64 == own.total_lines => format!("{}; long lines are cut", Size(bytes)),
        bytes => format!("{} of {}, {}", own.lines.len(), count(own.total_lines, "line"), Size(bytes)),
    };
    format!("<div><h4>{title} <small>{size}</small></h4><pre>{lines}</pre></div>")
}

/// `twin` is `None` where there is nothing to compare with, and `Some(None)` where the other text lacks the line.
fn marked(line: &ExcerptLine, twin: Option<Option<&ExcerptLine>>) -> String {
    fn pieces(line: &ExcerptLine) -> Vec<&[u8]> {
        line.bytes.chunk_by(|a, b| !a.is_ascii_whitespace() && !b.is_ascii_whitespace()).collect()
    }
    let own = pieces(line);
    let theirs = twin.map_or(own.clone(), |twin| twin.map(pieces).unwrap_or_default());
    let mut changes = diff::changes(&theirs, &own);
    // Two long lines are cut at different words, so their ends say nothing.
    let lines = || twin.flatten().into_iter().chain([line]);
    let is_at_cut = |change: &similar::DiffOp| {
        (lines().any(|line| line.cut_before) && change.new_range().start == 0)
            || (lines().any(|line| line.cut_after) && change.new_range().end == own.len())
    };
    changes.retain(|change| !is_at_cut(change));
    let mut html = String::new();
    for (index, piece) in own.iter().enumerate() {
        if changes.iter().any(|change| change.new_range().contains(&index)) {
            html += &format!("<mark>{}</mark>", text(&visible::data(piece, true)));
        } else if *piece != b"\n" {
            html += &text(&visible::data(piece, false));
        }
    }
    html
}

fn groups(result: &ProblemResult) -> String {
    let Some(score) = &result.score else { return String::new() };
    let mut html = String::from("<h3>Groups</h3>\n<div class=\"wide\"><table>\n");
    for group in &score.groups {
        let why = match (group.failure.map(|test| &result.cases()[test]), &group.unmet) {
            (Some(case), _) => {
                format!("{} on test {}", badge(case.verdict(), group.points), text(&case.name))
            }
            (None, Some(needed)) => format!("it needs {}", text(needed)),
            (None, None) => badge(Verdict::Accepted, group.points),
        };
        html += &format!("<tr><th class=\"name\">{}</th>", text(&group.name));
        html += &format!("<td>{} of {} points</td>", points(group.points), points(group.max_points));
        html += &format!("<td>{} of {} passed</td>", group.passed, group.tests.len());
        html += &format!("<td class=\"name\">{why}</td></tr>\n");
    }
    html + "</table></div>\n"
}

fn tests(task: &Task, cases: &[CaseResult]) -> String {
    let mut html = String::from("<h3>Tests</h3>\n<div class=\"wide\"><table>\n");
    let mut rows: Vec<_> = cases.iter().zip(&task.tests).collect();
    rows.sort_by_key(|(case, _)| case.verdict() == Verdict::Accepted);
    for (case, test) in rows {
        let (name, badge) = (text(&case.name), badge(case.verdict(), case.share()));
        html += &format!("<tr><th class=\"name\">{name}</th><td>{badge}</td>");
        if let Some(time) = case.execution.map(|run| run.time()) {
            let tone = if time > test.time_limit { "bad" } else { "plain" };
            let bar = bar(time.div_duration_f64(test.time_limit), tone);
            html += &format!("<td>{bar}</td><td>{} of {}</td>", Time(time), Time(test.time_limit));
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}
