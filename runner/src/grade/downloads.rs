//! The names that course systems give to what students hand in.

use super::names::is_number;

/// A file of a download, taken apart.
pub struct Download {
    pub system: &'static str,
    pub student: String,
    /// Moodle gives a student a new one for each assignment, and Canvas keeps one.
    pub number: String,
    /// The path without those.
    pub rest: String,
    pub is_late: bool,
    /// The student never handed it in.
    pub is_draft: bool,
}

/// Google Classroom's `sum - Olena Koval.py` needs nothing special.
pub fn read(path: &str) -> Option<Download> {
    let parts: Vec<_> = path.split('/').collect();
    (0..parts.len()).find_map(|at| {
        let (system, student, number, own) =
            moodle(parts[at]).or_else(|| canvas(parts[at])).or_else(|| teams(&parts[at..]))?;
        let inside = &parts[at + if system == "Teams" { 2 } else { 1 }..];
        let rest = parts[..at].iter().chain([&own]).chain(inside).filter(|part| !part.is_empty());
        Some(Download {
            system,
            student: student.into(),
            number: number.into(),
            rest: rest.copied().collect::<Vec<_>>().join("/"),
            is_late: system == "Canvas" && parts[at].to_lowercase().contains("_late_"),
            is_draft: parts[at] == "Working files",
        })
    })
}

/// The system, the student, the number, and what is left of the name.
type NameParts<'a> = (&'static str, &'a str, &'a str, &'a str);

/// `Olena Koval_123456_assignsubmission_file_`, as a folder or before the file's own name.
fn moodle(name: &str) -> Option<NameParts<'_>> {
    let (start, end) = name.split_once("_assignsubmission_")?;
    let (student, number) = start.rsplit_once('_').filter(|(_, number)| is_number(number))?;
    Some(("Moodle", student, number, end.split_once('_').map_or("", |(_, own)| own)))
}

/// `kovalolena_LATE_12345_6789012_sum-1.py`.
fn canvas(name: &str) -> Option<NameParts<'_>> {
    let (student, rest) = name.split_once('_')?;
    let rest = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_")).unwrap_or(rest);
    let [number, file, own] = rest.splitn(3, '_').collect::<Vec<_>>()[..] else { return None };
    (is_number(number) && is_number(file) && file.len() > 2).then_some(("Canvas", student, number, own))
}

/// `Submitted files/Olena Koval/Homework 1/Version 2/sum.py`.
fn teams<'a>(parts: &[&'a str]) -> Option<NameParts<'a>> {
    let ["Submitted files" | "Working files", student, _, ..] = parts else { return None };
    Some(("Teams", student, "", ""))
}
