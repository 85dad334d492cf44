//! The coach's page.

use super::{for_student, key, marked_text, page, submission, text};
use crate::model::{Class, ProblemResult, Task, Unmatched, Verdict, Weight, alphabetical, count, points};

/// Of each problem.
const HARDEST_TESTS: usize = 5;

pub fn scoreboard(class: &Class, title: &str) -> String {
    let counts = [count(class.students.len(), "student"), count(class.problems.len(), "problem")].join(", ");
    let hint = "<span class=\"hint\">Click a heading to sort, or a cell for details.</span>";
    let mut body = format!("<p class=\"lead\">{counts}. {hint}</p>\n");
    let mut panels = String::new();
    body += "<div class=\"wide tall\" tabindex=\"0\"><table id=\"board\">\n<thead><tr>";
    // A browser leaves buttons out of a heading that it repeats on paper, so the words stand beside them.
    body += "<th aria-sort=\"ascending\">Rank<button aria-label=\"Sort by rank\"></button></th>";
    body += "<th class=\"name\">Student<button aria-label=\"Sort by name\"></button></th>";
    let columns = class.problems.iter().map(|task| (&*task.name, task.max_points));
    for (name, most) in [("Total", class.max_points())].into_iter().chain(columns) {
        let name = text(name);
        let (label, most) = (name.replace('_', "_<wbr>"), points(most));
        body += &format!("<th data-best=\"most\">{label}<small>of {most}</small>");
        body += &format!("<button aria-label=\"Sort by {name}\"></button></th>");
    }
    body += "</tr></thead>\n<tbody>\n";
    for (row, student) in class.students.iter().enumerate() {
        let total = points(student.points());
        let (rank, name) = (student.rank, text(&student.name));
        let before = class.students.iter().filter(|other| alphabetical(&other.name, &student.name).is_lt());
        body += &format!("<tr><td data-value=\"{rank}\">{rank}</td>");
        body += &format!("<th class=\"name\" scope=\"row\" data-value=\"{}\">{name}</th>", before.count());
        body += &format!("<td class=\"total\" data-value=\"{total}\">{total}</td>");
        for (column, (task, result)) in class.results_of(student).enumerate() {
            let Some(result) = result else {
                body += "<td class=\"none\" data-value=\"-1\">–</td>";
                continue;
            };
            let earned = points(result.points().0);
            let (id, verdict) = (format!("s{row}p{column}"), result.verdict());
            let tone = submission::tone(verdict, result.points().0);
            let label = format!("{name}, {}: {earned} points, {}", text(&task.name), verdict.meaning());
            body += &format!(
                "<td class=\"cell {tone}\" data-value=\"{earned}\">{earned}<small>{verdict}</small>"
            );
            body += &format!("<button data-opens=\"{id}\" aria-label=\"{label}\"></button></td>");
            let view = submission::view(&format!("{}: {}", student.name, task.name), task, result, true);
            let close = "<form method=\"dialog\"><button>Close</button></form>";
            panels += &format!("<dialog id=\"{id}\"><div>{close}\n{view}</div></dialog>\n");
        }
        body += "</tr>\n";
    }
    body += "</tbody></table></div>\n";
    body += &key(class.students.iter().flat_map(|student| &student.results));
    let faults = class.problems.iter().filter_map(|task| task.fault.as_ref());
    for note in faults.chain(&class.notes) {
        let help = note.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        body += &format!("<p class=\"words note\">{}</p>\n", marked_text(&format!("{note}{help}")));
    }
    body += &not_counted(class.unmatched.iter(), true);
    body += &hardest_tests(class);
    page(title, &format!("{body}{panels}<script>\n{}</script>\n", include_str!("board.js")))
}

pub fn not_counted<'a>(files: impl Iterator<Item = &'a Unmatched>, is_for_coach: bool) -> String {
    let (litter, files): (Vec<_>, Vec<_>) = files.partition(|file| file.weight == Weight::Litter);
    let item = |file: &Unmatched| {
        let reason = if is_for_coach { file.reason.clone() } else { for_student(&file.reason) };
        format!("<li><code>{}</code>: {}</li>\n", text(&file.file), marked_text(&reason))
    };
    let mut items: String = files.into_iter().map(item).collect();
    if is_for_coach && !litter.is_empty() {
        items += &format!("<li>{} beside the sources</li>\n", count(litter.len(), "file"));
    }
    if items.is_empty() {
        return items;
    }
    format!("<section><h2>Not counted</h2>\n<ul>\n{items}</ul></section>\n")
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
    let heading = "<h2>Tests that most students failed</h2>";
    format!("<section>{heading}\n<div class=\"cards\">\n{tables}</div></section>\n")
}

/// `results` are those that ran.
fn hardest_of(task: &Task, results: &[&ProblemResult]) -> String {
    let failures = |test: usize| -> Vec<Verdict> {
        let verdicts = results.iter().map(|result| result.cases()[test].verdict());
        verdicts.filter(|verdict| verdict.is_rejection()).collect()
    };
    let mut tests: Vec<_> =
        task.tests.iter().enumerate().map(|(index, test)| (&test.name, failures(index))).collect();
    tests.retain(|(_, verdicts)| !verdicts.is_empty());
    tests.sort_by_key(|(_, verdicts)| std::cmp::Reverse(verdicts.len()));
    let mut rows = String::new();
    for (name, verdicts) in tests.iter().take(HARDEST_TESTS) {
        let times = |kind| verdicts.iter().filter(|own| **own == kind).count();
        let met = Verdict::REJECTIONS.into_iter().filter(|kind| verdicts.contains(kind));
        let kinds: Vec<_> = met.map(|kind| format!("{} {kind}", times(kind))).collect();
        let (failed, all) = (verdicts.len(), results.len());
        let bar = submission::bar(failed as f64 / all as f64, "bad");
        rows += &format!("<tr><th class=\"name\">{}</th><td>{bar}</td>", text(name));
        rows += &format!("<td>{failed} of {all}</td><td>{}</td></tr>\n", kinds.join(", "));
    }
    if rows.is_empty() {
        return rows;
    }
    if let Some(more @ 1..) = tests.len().checked_sub(HARDEST_TESTS) {
        let more = count(more, "more test");
        rows +=
            &format!("<tr><td class=\"name hint\" colspan=\"4\">and {more} that somebody failed</td></tr>\n");
    }
    let heading = "<thead><tr><th class=\"name\">Test</th><th colspan=\"2\">Students who failed</th><th>Verdicts</th></tr></thead>";
    let name = text(&task.name);
    format!("<div class=\"wide\"><table><caption>{name}</caption>{heading}\n{rows}</table></div>\n")
}
