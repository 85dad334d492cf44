//! The coach's page.

use super::{page, submission, text};
use crate::model::{Class, ProblemResult, Task, Unmatched, Verdict, count, points};

/// Of each problem.
const HARDEST_TESTS: usize = 5;

pub fn scoreboard(class: &Class, title: &str) -> String {
    let mut body = format!(
        "<p class=\"lead\">{}, {}. <span class=\"hint\">A heading sorts, and a cell opens.</span></p>\n",
        count(class.students.len(), "student"),
        count(class.problems.len(), "problem")
    );
    let mut panels = String::new();
    body += "<div class=\"wide\"><table id=\"board\">\n<thead><tr>";
    body += "<th aria-sort=\"ascending\"><button>Rank</button></th><th class=\"name\"><button>Student</button></th>";
    let columns = class.problems.iter().map(|task| (&*task.name, task.max_points));
    for (name, most) in [("Total", class.max_points())].into_iter().chain(columns) {
        body += &format!(
            "<th data-best=\"most\"><button>{}<small>of {}</small></button></th>",
            text(name),
            points(most)
        );
    }
    body += "</tr></thead>\n<tbody>\n";
    for (row, student) in class.students.iter().enumerate() {
        let total = points(student.points());
        body += &format!(
            "<tr><td data-value=\"{0}\">{0}</td><th class=\"name\" scope=\"row\">{1}</th><td class=\"total\" data-value=\"{total}\">{total}</td>",
            student.rank,
            text(&student.name)
        );
        for (column, (task, result)) in class.problems.iter().zip(&student.results).enumerate() {
            let Some(result) = result else {
                body += "<td class=\"none\" data-value=\"-1\">–</td>";
                continue;
            };
            let earned = points(result.points().0);
            let id = format!("s{row}p{column}");
            body += &format!(
                "<td class=\"cell {}\" data-value=\"{earned}\"><button data-opens=\"{id}\">{earned}<small>{}</small></button></td>",
                submission::tone(result.verdict(), result.points().0),
                result.verdict()
            );
            let view = submission::view(&format!("{}: {}", student.name, task.name), task, result, true);
            panels += &format!(
                "<dialog id=\"{id}\"><form method=\"dialog\"><button>Close</button></form>\n{view}</dialog>\n"
            );
        }
        body += "</tr>\n";
    }
    body += "</tbody></table></div>\n";
    let faults = class.problems.iter().filter_map(|task| task.fault.as_ref());
    body.extend(
        faults.chain(&class.notes).map(|note| format!("<p class=\"note\">{}</p>\n", text(&note.message))),
    );
    body += &not_counted(class.unmatched.iter());
    body += &hardest_tests(class);
    page(title, &format!("{body}{panels}<script>\n{}</script>\n", include_str!("board.js")))
}

pub fn not_counted<'a>(files: impl Iterator<Item = &'a Unmatched>) -> String {
    let items: String = files
        .map(|file| format!("<li><code>{}</code>: {}</li>\n", text(&file.file), text(&file.reason)))
        .collect();
    if items.is_empty() {
        items
    } else {
        format!("<section><h2>Not counted</h2>\n<ul>\n{items}</ul></section>\n")
    }
}

fn hardest_tests(class: &Class) -> String {
    let mut tables = String::new();
    for (column, task) in class.problems.iter().enumerate() {
        let results = class.students.iter().filter_map(|student| student.results[column].as_ref());
        tables += &hardest_of(task, &results.filter(|result| !result.cases().is_empty()).collect::<Vec<_>>());
    }
    if tables.is_empty() {
        return tables;
    }
    format!(
        "<section><h2>Tests that most students failed</h2>\n<div class=\"cards\">\n{tables}</div></section>\n"
    )
}

/// `results` are those that ran.
fn hardest_of(task: &Task, results: &[&ProblemResult]) -> String {
    let failures = |test: usize| -> Vec<Verdict> {
        results
            .iter()
            .map(|result| result.cases()[test].verdict())
            .filter(|verdict| verdict.is_rejection())
            .collect()
    };
    let mut tests: Vec<_> =
        task.tests.iter().enumerate().map(|(index, test)| (&test.name, failures(index))).collect();
    tests.retain(|(_, verdicts)| !verdicts.is_empty());
    tests.sort_by_key(|(_, verdicts)| std::cmp::Reverse(verdicts.len()));
    let mut rows = String::new();
    for (name, verdicts) in tests.iter().take(HARDEST_TESTS) {
        let commonest = Verdict::REJECTIONS
            .into_iter()
            .max_by_key(|kind| verdicts.iter().filter(|own| *own == kind).count());
        rows += &format!(
            "<tr><th class=\"name\">{}</th><td>{}</td><td>{} of {}</td><td>{}</td></tr>\n",
            text(name),
            submission::bar(verdicts.len() as f64 / results.len() as f64, "bad"),
            verdicts.len(),
            results.len(),
            commonest.map(Verdict::code).unwrap_or_default()
        );
    }
    if rows.is_empty() {
        rows
    } else {
        format!("<table><caption>{}</caption>\n{rows}</table>\n", text(&task.name))
    }
}
