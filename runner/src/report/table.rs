//! A whole class at a glance: solutions by tests, as text and as CSV.

use std::path::Path;

use super::console::{self, BOLD, DIM, PLAIN, Printout, style_of};
use crate::model::{Outcome, ProblemResult, Sheet, TestCase, Verdict, points, shown, visible};

/// With more tests than this, a cell is one letter.
const WIDE_CELLS: usize = 14;

/// One solution, under the name that the table gives it.
struct SolutionRow<'a> {
    name: String,
    result: &'a ProblemResult,
    tests: &'a [TestCase],
}

fn rows(sheet: &Sheet) -> impl Iterator<Item = SolutionRow<'_>> {
    sheet.results.iter().map(|result| {
        let folder = sheet.class.as_deref().unwrap_or(Path::new(""));
        let name = result.solution.as_deref().map(|path| shown(path, folder)).unwrap_or_default();
        SolutionRow { name, result, tests: &sheet.tests }
    })
}

impl SolutionRow<'_> {
    /// With no test run, the verdict of the whole stands for each.
    fn verdict(&self, index: usize) -> Verdict {
        self.result.cases().get(index).map_or(self.result.verdict(), |case| case.verdict())
    }

    fn score(&self) -> String {
        let apart = self.tests.iter().filter(|test| test.limits_only).count();
        let mut score = format!("passed {} of {}", self.result.checked().passed, self.tests.len() - apart);
        if let Some(earned) = &self.result.score {
            score += &format!(", {} of {} points", points(earned.points), points(earned.max_points));
        }
        if apart > 0 {
            score += &format!(", and {} of {apart} for limits only", self.result.limits_only().passed);
        }
        score
    }
}

pub fn text(page: &mut Printout, sheet: &Sheet) {
    let rows: &Vec<_> = &rows(sheet).collect();
    let tests: Vec<_> = sheet.tests.iter().map(|test| test.name.clone()).collect();
    let name = |row: &SolutionRow| visible::data(row.name.as_bytes(), false);
    let margin = rows.iter().map(|row| name(row).chars().count()).max().unwrap_or(0);
    let is_wide = tests.len() <= WIDE_CELLS;
    let is_named = is_wide && tests.iter().all(|test| test.chars().count() <= 8);
    let title = |(number, name): (usize, &String)| {
        if is_named {
            name.clone()
        } else if is_wide {
            format!("#{number}")
        } else {
            (number % 10).to_string()
        }
    };
    let titles: Vec<String> = (1..).zip(&tests).map(title).collect();
    let cell = |index: usize, text: &str| {
        if is_wide {
            return format!("{text:<0$} ", titles[index].chars().count().max(3));
        }
        format!("{}{}", &text[..1], if index % 10 == 9 { " " } else { "" })
    };

    let header: String = titles.iter().enumerate().map(|(index, title)| cell(index, title)).collect();
    page.line(BOLD, format!("{:margin$}  {}", "", header.trim_end()));
    for row in rows {
        page.put(PLAIN, format!("{:margin$}  ", name(row)));
        for index in 0..tests.len() {
            let verdict = row.verdict(index);
            let text = match verdict {
                _ if matches!(row.result.outcome, Outcome::NotJudged(_)) => "-",
                Verdict::Accepted if !is_wide => ".",
                Verdict::Skipped => "-",
                Verdict::Unchecked => "?",
                _ => verdict.code(),
            };
            page.put(style_of(verdict), cell(index, text));
        }
        page.line(PLAIN, format!(" {}", row.score()));
    }
    if !is_wide {
        page.line(DIM, "A dot is AC, and a letter begins another verdict, such as W for WA.");
    }
    if !is_named {
        page.line(DIM, "Tests are numbered in order; --format csv has their names.");
    }
}

/// A row for each solution, and a column for each test that any of them has.
pub fn print_csv(sheets: &[Sheet]) {
    let mut tests: Vec<&String> =
        sheets.iter().flat_map(|sheet| &sheet.tests).map(|test| &test.name).collect();
    tests.sort_by(|a, b| alphanumeric_sort::compare_str(a, b));
    tests.dedup();
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut write =
        |cells: Vec<&str>| table.write_record(cells.into_iter().map(inert)).expect("rows are of one length");

    let titles = ["solution", "problem", "verdict"].into_iter().chain(tests.iter().map(|test| test.as_str()));
    let has_points = sheets.iter().flat_map(|sheet| &sheet.results).any(|result| result.score.is_some());
    let last_columns = if has_points { 4 } else { 2 };
    write(titles.chain(["passed", "total", "points", "max_points"].into_iter().take(last_columns)).collect());
    for row in sheets.iter().flat_map(rows) {
        let passed = row.result.passed().to_string();
        let total = row.tests.len().to_string();
        let mut own = row.tests.iter().enumerate().peekable();
        let verdicts = tests.iter().map(|test| {
            own.next_if(|(_, own)| own.name == **test).map_or("", |(index, _)| row.verdict(index).code())
        });
        let start = [&*row.name, &row.result.name, row.result.verdict().code()];
        let score = row.result.score.as_ref();
        let [earned, full] = score.map(|it| [it.points, it.max_points].map(points)).unwrap_or_default();
        let end = [&*passed, &*total, &*earned, &*full];
        write(start.into_iter().chain(verdicts).chain(end.into_iter().take(last_columns)).collect());
    }
    console::print_raw(&table.into_inner().expect("memory takes any bytes"));
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn inert(cell: &str) -> String {
    let text = visible::data(cell.as_bytes(), false);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
