//! Pages that hold all they need: the class's scoreboard, and a student's feedback.
//!
//! Whatever a user, a student or a program wrote goes through [`text`].

mod board;
mod submission;

pub use board::scoreboard;

use crate::model::{CaseResult, Class, PAGE_MARK, ProblemResult, Student, Task, Verdict, points, visible};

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
        let verdicts = result
            .iter()
            .flat_map(|result| result.cases().iter().map(CaseResult::verdict).chain([result.verdict()]));
        codes.extend(verdicts.map(|verdict| (verdict.code(), verdict.meaning())));
        codes.extend(result.is_none().then_some(("–", "no solution was found")));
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
    let mut problems: Vec<_> = class.problems.iter().zip(&student.results).enumerate().collect();
    let is_accepted = |result: &Option<ProblemResult>| {
        result.as_ref().is_some_and(|result| result.verdict() == Verdict::Accepted)
    };
    let lost = |task: &Task, result: &Option<ProblemResult>| {
        task.max_points - result.as_ref().map_or(0.0, |result| result.points().0)
    };
    // What was sent and lost most comes first.
    problems.sort_by(|(_, a), (_, b)| {
        (is_accepted(a.1), a.1.is_none())
            .cmp(&(is_accepted(b.1), b.1.is_none()))
            .then(lost(b.0, b.1).total_cmp(&lost(a.0, a.1)))
    });
    let mut body = format!(
        "<p class=\"lead\">{} of {} points</p>\n",
        points(student.points()),
        points(class.max_points())
    );
    if let Some((index, (task, result))) = problems.first().filter(|(_, (_, result))| !is_accepted(result)) {
        let step = result
            .as_ref()
            .map_or("No solution was found. Name the file after the problem.".into(), submission::first_step);
        body += &format!(
            "<p class=\"words help\"><b>Fix first: <a href=\"#p{index}\">{}</a>.</b> {step}</p>\n",
            text(&task.name)
        );
    }
    let (mut rows, mut sections) = (String::new(), String::new());
    for (index, (task, result)) in problems {
        let (earned, verdict) = result.as_ref().map_or((0.0, "–".into()), |result| {
            (result.points().0, submission::badge(result.verdict(), result.points().0))
        });
        let name = text(&task.name);
        rows += &format!(
            "<tr><th class=\"name\"><a href=\"#p{index}\">{name}</a></th><td>{verdict}</td><td>{} of {}</td></tr>\n",
            points(earned),
            points(task.max_points)
        );
        let view =
            result.as_ref().map_or(format!("<h2>{name}</h2><p>No solution was found.</p>"), |result| {
                submission::view(&task.name, task, result, false)
            });
        sections += &format!("<section id=\"p{index}\">\n{view}</section>\n");
    }
    body += &format!("<table>\n{rows}</table>\n{}{sections}", key(student.results.iter()));
    page(&student.name, &(body + &board::not_counted(class.unmatched_of(student), false)))
}

/// Without the sentences on settings and commands, which only the coach has.
fn for_student(help: &str) -> String {
    let is_coachs = |sentence: &&str| {
        [".toml", "`runner ", "[languages.", "roster"].iter().any(|sign| sentence.contains(sign))
    };
    help.split_inclusive(". ")
        .flat_map(|sentence| sentence.split_inclusive("; "))
        .filter(|it| !is_coachs(it))
        .collect::<String>()
        .trim_end_matches([';', ' '])
        .into()
}
