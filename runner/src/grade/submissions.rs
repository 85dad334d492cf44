//! Opens a class's folder or zip, and sorts its files by student and problem.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::names::{self, Aliases, Matcher, Owner};
use crate::archive::Archive;
use crate::files::NewFiles;
use crate::languages::Languages;
use crate::model::{Unmatched, Weight, some_of, with_help};
use crate::scaffold::portable;
use crate::workspace::endings;

pub struct Submissions {
    /// What the files' paths are relative to.
    pub root: PathBuf,
    /// Each student's name as it was first written, by [`names::identity`].
    pub students: BTreeMap<String, String>,
    pub files: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    _unpacked: Option<TempDir>,
}

pub struct Submission {
    pub file: String,
    pub student: String,
    /// An index into the names that were given.
    pub problem: usize,
    /// No known language, so it has a cell and no verdict of its own.
    pub is_unreadable: bool,
}

/// `problems` are all that a file may be meant for. `only` is the one being graded, if there is just one.
pub fn open(
    path: &Path,
    problems: &[(String, Option<String>)],
    only: Option<usize>,
    languages: &Languages,
) -> Result<Submissions> {
    let not_class = || {
        with_help(
            format!("{} is neither a folder nor a zip", path.display()),
            "give the folder or the zip of the class's files",
        )
    };
    let mut archive = Archive::open(path)?.with_context(not_class)?;
    let mut submissions = Submissions {
        root: path.into(),
        students: BTreeMap::new(),
        files: Vec::new(),
        unmatched: Vec::new(),
        _unpacked: None,
    };
    let mut unread: Vec<_> = [&archive.escapes, &archive.broken]
        .into_iter()
        .flatten()
        .map(|link| (link.clone(), "it is a link to no file of the class".to_owned()))
        .collect();
    if path.is_file() || archive.names().any(is_zip) {
        let folder = tempfile::Builder::new().prefix("runner-class-").tempdir()?;
        unpack(&archive, folder.path(), true, &mut unread)?;
        archive = Archive::open(folder.path())?.with_context(not_class)?;
        submissions.root = folder.path().into();
        submissions._unpacked = Some(folder);
    }
    // Cargo's own output.
    let mut paths: Vec<_> = archive
        .names()
        .filter(|name| !name.contains("/target/debug/") && !name.contains("/target/release/"))
        .collect();
    alphanumeric_sort::sort_str_slice(&mut paths);
    ensure!(!paths.is_empty(), with_help(format!("{} holds no files", path.display()), "check the path"));

    let aliases = || problems.iter().map(|(name, letter)| Aliases::of(name, letter.as_deref())).collect();
    let wrapper = wrapper(&archive, &paths, &Matcher::new(aliases(), &[]));
    let inner = archive.folders.iter().filter_map(|folder| folder.strip_prefix(&wrapper)?.split('/').next());
    let tops: Vec<_> = inner.filter(|top| !top.is_empty()).collect::<BTreeSet<_>>().into_iter().collect();
    let matcher = Matcher::new(aliases(), &tops);
    let owner = |file: &str| matcher.owner(file.strip_prefix(&wrapper).unwrap_or(file));
    let none_is_named = paths.iter().all(|file| owner(file).problem.is_none());

    let names: Vec<_> = problems.iter().map(|(name, _)| name).collect();
    for file in paths {
        let mut found = owner(file);
        if found.problem.is_none() && only.is_some() && (none_is_named || names::is_plain_name(file)) {
            let stem = Path::new(file).file_stem().map(|stem| stem.display().to_string());
            found = Owner { student: found.student.or(stem), problem: only };
        }
        submissions.add(file, found, languages.of(file.as_ref()).is_ok(), &names);
    }
    for (file, reason) in unread {
        let student = owner(&file).student.map(|name| submissions.enrol(&name));
        submissions.unmatched.push(Unmatched { file, student, reason, weight: Weight::Loss });
    }
    // A student who sent an empty folder has a row too.
    for top in tops.into_iter().filter(|top| archive.below(&format!("{wrapper}{top}/")).is_empty()) {
        if let Some(name) = matcher.student_of(top) {
            submissions.enrol(&name);
        }
    }
    Ok(submissions)
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// A student's own zip becomes a folder. What cannot be unpacked goes to `unread`, with the reason.
fn unpack(
    archive: &Archive,
    folder: &Path,
    opens_zips: bool,
    unread: &mut Vec<(String, String)>,
) -> Result<()> {
    let mut files = NewFiles::default();
    for name in &archive.folders {
        files.folder(&folder.join(on_this_disk(name)))?;
    }
    for name in archive.names() {
        let path = folder.join(on_this_disk(name));
        let mut outcome = archive.read(name, |file| files.write(&path, file));
        if outcome.is_ok() && opens_zips && is_zip(name) {
            let inner = Archive::open(&path).and_then(|inner| inner.context("it is no zip"));
            outcome = inner.and_then(|inner| unpack(&inner, &path.with_extension(""), false, unread));
            let _ = std::fs::remove_file(&path);
        }
        unread.extend(outcome.err().map(|error| (name.into(), error.root_cause().to_string())));
    }
    files.keep();
    Ok(())
}

fn on_this_disk(name: &str) -> String {
    if cfg!(windows) { portable(name.trim_end_matches('/')) } else { name.into() }
}

/// The folders round everything, with the last `/`. A lone student's or a lone problem's folder is not among them.
fn wrapper(archive: &Archive, paths: &[&str], matcher: &Matcher) -> String {
    let common = archive.common_folder();
    let Some(last) = common.trim_end_matches('/').rsplit('/').next().filter(|last| !last.is_empty()) else {
        return common;
    };
    let inside: Vec<_> = paths.iter().map(|path| &path[common.len()..]).collect();
    let names_student = |path: &&str| match path.split_once('/') {
        Some((folder, rest)) if matcher.is_problem(folder) => !names::is_plain_name(rest),
        _ => matcher.owner(path).student.is_some(),
    };
    let has_siblings =
        archive.folders.iter().any(|folder| !folder.starts_with(&common) && !common.starts_with(folder));
    match has_siblings || matcher.is_problem(last) || !inside.iter().any(names_student) {
        true => common[..common.len() - last.len() - 1].into(),
        false => common,
    }
}

impl Submissions {
    fn enrol(&mut self, name: &str) -> String {
        self.students.entry(names::identity(name)).or_insert_with(|| name.into()).clone()
    }

    fn add(&mut self, file: &str, owner: Owner, is_source: bool, problems: &[&String]) {
        let ending = Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_companion =
            !is_source && (is_companion(file.as_ref()) || owner.problem.is_none() && ending == "txt");
        let student = owner.student.map(|name| self.enrol(&name));
        if let (Some(student), Some(problem), false) = (&student, owner.problem, is_companion) {
            self.files.push(Submission {
                file: file.into(),
                student: student.clone(),
                problem,
                is_unreadable: !is_source,
            });
            return;
        }
        let reason = match owner.problem {
            _ if is_companion => "it is not a solution's source".into(),
            Some(_) => "its name and its folder do not say whose it is".into(),
            None => format!(
                "it matches no problem: its name or its folder must hold one of {}",
                some_of(problems, 6)
            ),
        };
        self.unmatched.push(Unmatched {
            file: file.into(),
            student,
            reason,
            weight: if is_companion { Weight::Harmless } else { Weight::Loss },
        });
    }
}

/// What comes along with a solution, and is none.
fn is_companion(file: &Path) -> bool {
    endings::is_beside_source(file)
        || endings::is_test_file(file)
        || ["toml", "lock", "md"].contains(&&*endings::of(file))
}
