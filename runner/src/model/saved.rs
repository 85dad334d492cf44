//! The results of the commands that write files: `init`, `new`, `add`, `gen` and `import`.

use std::path::PathBuf;

use super::{Diagnostic, TestCase};

pub struct SavedTest {
    pub name: String,
    pub input: PathBuf,
    pub bytes: u64,
    pub answer: SavedAnswer,
    /// How it was generated, if it was.
    pub shape: Option<String>,
}

impl SavedTest {
    /// For a test that was there already.
    pub fn of(case: &TestCase, bytes: u64) -> SavedTest {
        let answer = if case.answer.is_some() { SavedAnswer::Saved } else { SavedAnswer::NotGiven };
        SavedTest { name: case.name.clone(), input: case.input.clone(), bytes, answer, shape: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SavedAnswer {
    Saved,
    /// A checker or an interactor judges from the input alone.
    NotNeeded,
    NotGiven,
    NoReference,
    ReferenceTooSlow,
    ReferenceCrashed,
}

pub struct Generated {
    /// `None` if only answers were written.
    pub seed: Option<u64>,
    pub tests: Vec<SavedTest>,
    pub notes: Vec<Diagnostic>,
    /// What stopped it early.
    pub error: Option<anyhow::Error>,
}

pub struct Imported {
    pub source: Option<PathBuf>,
    pub name: String,
    pub format: &'static str,
    pub took: Vec<String>,
    pub draft: Option<super::Draft>,
    pub left_out: Vec<String>,
    pub notes: Vec<Diagnostic>,
}

/// The files of `init` and `new`.
pub struct CreatedFiles {
    pub files: Vec<PathBuf>,
    pub note: Option<Diagnostic>,
}

/// What `calibrate` recorded.
pub struct Calibration {
    pub judge: String,
    pub path: PathBuf,
    pub facts: Vec<(&'static str, String)>,
}
