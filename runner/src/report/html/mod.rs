//! Pages that hold all they need: the class's scoreboard, and a student's feedback.
//!
//! Whatever a user, a student or a program wrote goes through [`text`].

mod board;
mod submission;

pub use board::scoreboard;

use crate::model::{Class, Student, points, visible};

/// Every page has it, so that a later run can tell its own files from the user's.
pub const MARK: &str = r#"<meta name="generator" content="runner">"#;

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

fn page(title: &str, body: &str) -> String {
    let title = text(title);
    let style = include_str!("style.css");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{MARK}\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n{body}</html>\n"
    )
}

/// It holds nothing of any other student, and the data of public tests only.
pub fn feedback(class: &Class, student: &Student) -> String {
    let mut body = format!(
        "<p class=\"lead\">{} of {} points</p>\n",
        points(student.points()),
        points(class.max_points())
    );
    for (task, result) in class.problems.iter().zip(&student.results) {
        body += &match result {
            Some(result) => {
                format!("<section>\n{}</section>\n", submission::view(&task.name, task, result, false))
            }
            None => {
                format!("<section><h2>{}</h2><p>No solution was found.</p></section>\n", text(&task.name))
            }
        };
    }
    page(&student.name, &(body + &board::not_counted(class.unmatched_of(student))))
}
