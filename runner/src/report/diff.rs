//! Draws excerpts of files, and marks where an output leaves its answer.

use std::collections::BTreeSet;

use anstyle::Style;
use similar::DiffOp;
use similar::algorithms::{Capture, lcs};

use super::console::{BOLD, DIM, GREEN, PLAIN, Printout, RED};
use crate::model::{Excerpt, ExcerptLine, Size, count, visible};

pub fn plain(page: &mut Printout, title: &str, excerpt: &Excerpt) {
    draw(page, title, excerpt, &BTreeSet::new(), RED);
}

/// The answer, then the output, with the lines that the other lacks in colour.
pub fn pair(page: &mut Printout, answer: &Excerpt, output: &Excerpt) {
    let changes = changes(&lines(answer), &lines(output));
    draw(page, "expected", answer, &changes.iter().flat_map(DiffOp::old_range).collect(), GREEN);
    draw(page, "output", output, &changes.iter().flat_map(DiffOp::new_range).collect(), RED);
}

/// Excerpts are a few short lines, so the plainest algorithm serves, and it needs no deadline.
pub fn changes(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let mut capture = Capture::new();
    let Ok(()) = lcs::diff_deadline_raw(&mut capture, old, 0..old.len(), new, 0..new.len(), None);
    capture.into_ops().into_iter().filter(|change| !matches!(change, DiffOp::Equal { .. })).collect()
}

fn lines(excerpt: &Excerpt) -> Vec<&[u8]> {
    excerpt.lines.iter().map(|line| &line.bytes[..]).collect()
}

fn draw(page: &mut Printout, title: &str, excerpt: &Excerpt, changed: &BTreeSet<usize>, colour: Style) {
    page.put(BOLD, format!("  {title}"));
    let hidden = excerpt.total_lines - excerpt.lines.len() as u64;
    let size = format!("{}, {}", count(excerpt.total_lines, "line"), Size(excerpt.total_bytes));
    let remark = match (excerpt.total_bytes, excerpt.is_whole(), hidden) {
        (0, ..) => " (empty)".into(),
        (_, true, _) => String::new(),
        (_, _, 0) => format!(" ({size}; the rest is hidden)"),
        _ => format!(" ({size}; {} hidden)", count(hidden, "line")),
    };
    page.line(DIM, remark);

    let width = excerpt.lines.last().map_or(1, |line| line.number.to_string().len()).max(5);
    for (index, line) in excerpt.lines.iter().enumerate() {
        let focus = excerpt.focus.filter(|focus| focus.line == line.number);
        let style = if changed.contains(&index) { colour } else { PLAIN };
        page.put(DIM, format!("{:>width$} | ", line.number));
        page.put(style, text(line, line.bytes.len(), focus.is_some()));
        page.line(DIM, if line.cut_after { "…" } else { "" });
        if let Some(focus) = focus {
            let indent = text(line, focus.index.min(line.bytes.len()), true).chars().count();
            page.put(DIM, format!("{:>width$} | ", "")).line(colour.bold(), format!("{:indent$}^", ""));
        }
    }
}

/// The line up to `end`. Spaces and the newline are drawn only on the line that differs.
fn text(line: &ExcerptLine, end: usize, in_full: bool) -> String {
    let bytes = &line.bytes[..visible::boundary(&line.bytes, end)];
    let bytes = if in_full { bytes } else { bytes.strip_suffix(b"\n").unwrap_or(bytes) };
    format!("{}{}", if line.cut_before { "…" } else { "" }, visible::data(bytes, in_full))
}
