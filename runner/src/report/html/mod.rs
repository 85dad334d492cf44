//! Pages that hold all they need: the class's scoreboard, and a student's feedback.
//!
//! Whatever a user, a student or a program wrote goes through [`text`].

mod board;
mod submission;

pub use board::scoreboard;

use crate::model::{
    CaseResult, Class, PAGE_MARK, ProblemResult, Student, Task, Verdict, contains_any, points, visible,
};

/// Safe inside an element and inside a quoted attribute.
fn text(raw: &str) -> String {
    let mut escaped = String::with_capacity(raw.len());
    for c in visible::prose(raw).chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", u32::from(c)),
            c => escaped.push(c),
        }
    }
    escaped
}

/// The same, where backticks mark code.
fn marked_text(raw: &str) -> String {
    if raw.matches('`').count() % 2 == 1 {
        return text(raw);
    }
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 { format!("<code>{}</code>", text(piece)) } else { text(piece) }
    };
    raw.split('`').enumerate().map(piece).collect()
}

/// What the codes on a page mean.
fn key<'a>(results: impl Iterator<Item = &'a Option<ProblemResult>>) -> String {
    let mut codes = std::collections::BTreeMap::new();
    for result in results {
        let Some(result) = result else {
            codes.insert("–", "no solution was found");
            continue;
        };
        let verdicts = result.cases().iter().map(CaseResult::verdict).chain([result.verdict()]);
        codes.extend(verdicts.map(|verdict| (verdict.code(), verdict.meaning())));
    }
    let items: Vec<_> =
        codes.iter().map(|(code, meaning)| format!("<span><b>{code}</b> {meaning}</span>")).collect();
    format!("<p class=\"key\">{}</p>\n", items.join(" "))
}

fn page(title: &str, body: &str) -> String {
    let title = text(title);
    let style = include_str!("style.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{PAGE_MARK}\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n{body}</html>\n"
    )
}

/// It holds nothing of any other student, and the data of public tests only.
pub fn feedback(class: &Class, student: &Student) -> String {
    let mut problems: Vec<_> = class.results_of(student).enumerate().collect();
    problems.sort_by(|(_, a), (_, b)| by_urgency(*a, *b));
    let (total, most) = (points(student.points()), points(class.max_points()));
    let mut body = format!("<p class=\"lead\">{total} of {most} points</p>\n");
    if let Some(&(index, (task, result))) = problems.first()
        && !is_accepted(result)
    {
        let unsent = "No solution was found. Name the file after the problem.";
        let (name, step) = (text(&task.name), result.map_or(unsent.into(), submission::first_step));
        let link = format!("<a href=\"#p{index}\">{name}</a>");
        body += &format!("<p class=\"words help\"><b>Fix first: {link}.</b> {step}</p>\n");
    }
    let (mut rows, mut sections) = (String::new(), String::new());
    for (index, (task, result)) in problems {
        let name = text(&task.name);
        let verdict =
            result.map_or("–".into(), |result| submission::badge(result.verdict(), result.points().0));
        let score = format!("{} of {}", points(earned(result)), points(task.max_points));
        let link = format!("<a href=\"#p{index}\">{name}</a>");
        rows += &format!("<tr><th class=\"name\">{link}</th><td>{verdict}</td><td>{score}</td></tr>\n");
        let view = match result {
            Some(result) => submission::view(&task.name, task, result, false),
            None => format!("<h2>{name}</h2><p>No solution was found.</p>"),
        };
        sections += &format!("<section id=\"p{index}\">\n{view}</section>\n");
    }
    body += &format!("<table>\n{rows}</table>\n{}{sections}", key(student.results.iter()));
    page(&student.name, &(body + &board::not_counted(class.unmatched_of(student), false)))
}

fn is_accepted(result: Option<&ProblemResult>) -> bool {
    result.is_some_and(|result| result.verdict() == Verdict::Accepted)
}

fn earned(result: Option<&ProblemResult>) -> f64 {
    result.map_or(0.0, |result| result.points().0)
}

/// What was sent and lost most comes first.
fn by_urgency(a: (&Task, Option<&ProblemResult>), b: (&Task, Option<&ProblemResult>)) -> std::cmp::Ordering {
    let [kind_a, kind_b] = [a, b].map(|(_, result)| (is_accepted(result), result.is_none()));
    let [lost_a, lost_b] = [a, b].map(|(task, result)| task.max_points - earned(result));
    kind_a.cmp(&kind_b).then(lost_b.total_cmp(&lost_a))
}

/// Without the sentences on settings and commands, which only the coach has.
fn for_student(help: &str) -> String {
    let is_coachs = |sentence: &str| contains_any(sentence, &[".toml", "`runner ", "[languages.", "roster"]);
    let sentences = help.split_inclusive(". ").flat_map(|sentence| sentence.split_inclusive("; "));
    let kept: String = sentences.filter(|sentence| !is_coachs(sentence)).collect();
    kept.trim_end_matches([';', ' ']).into()
}
