//! The report of `runner test`, in each of its forms.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use super::console::{self, CYAN, DIM, PLAIN, Printout};
use super::{json, table, text};
use crate::model::{Outcome, Replay, Sheet, shown};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

pub struct SheetReport<'a> {
    pub format: Format,
    pub replay: &'a Replay,
    /// Whether a replay has a problem to name.
    pub names_problem: bool,
    /// What `--solution` named.
    pub solution: Option<&'a Path>,
    /// Of the longest name, so that the lines of several problems align.
    pub width: usize,
}

impl SheetReport<'_> {
    /// As soon as a problem is judged.
    pub fn one(&self, sheet: &Sheet) {
        sheet.notes.iter().for_each(console::tell);
        let mut said = HashSet::new();
        for result in &sheet.results {
            if let Outcome::NotJudged(error) = &result.outcome
                && said.insert(&error.message)
            {
                console::tell(error);
            }
        }
        let Some(first) = sheet.results.first() else { return };
        if self.format != Format::Text || sheet.tests.is_empty() {
            return;
        }
        let name = self.names_problem.then_some(&*first.name);
        let mut page = Printout::default();
        if sheet.class.is_some() {
            self.class(&mut page, sheet, name);
        } else if !matches!(first.outcome, Outcome::NotJudged(_)) {
            let replay = |case: &str| self.replay.test(name, self.solution, Some(case));
            text::problem(&mut page, &format!("{:1$}", first.name, self.width), first, &replay);
        }
        page.print();
    }

    fn class(&self, page: &mut Printout, sheet: &Sheet, name: Option<&str>) {
        table::text(page, sheet);
        let mut said = HashSet::new();
        let notes = sheet.results.iter().flat_map(|result| &result.notes);
        for note in notes.filter(|note| said.insert(&note.message)).take(5) {
            page.labelled("", note);
        }
        if let Some(failed) = sheet.results.iter().find(|result| result.verdict().is_failure()) {
            page.put(CYAN, "to see why: ")
                .line(PLAIN, self.replay.test(name, failed.solution.as_deref(), None));
        }
    }

    /// When the round is over.
    pub fn all(&self, sheets: &[Sheet]) {
        match self.format {
            Format::Text => {}
            Format::Json => {
                json::print_results(&sheets.iter().flat_map(|sheet| &sheet.results).collect::<Vec<_>>())
            }
            Format::Csv => table::print_csv(sheets),
        }
    }
}

/// Whether anybody still reads the report.
pub fn go_on() -> ControlFlow<()> {
    if console::stdout_failure().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn waiting() -> ControlFlow<()> {
    go_on()?;
    Printout::of_line(DIM, "watching for changes; Ctrl-C stops").tell();
    ControlFlow::Continue(())
}

pub fn changed(path: &Path) -> ControlFlow<()> {
    let heading = format!("──── {} changed ────", shown(path, Path::new("")));
    Printout::default().blank().line(DIM, heading).tell();
    go_on()
}
