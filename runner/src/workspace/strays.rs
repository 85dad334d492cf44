//! Names the files of a workspace that belong to no problem.

use std::path::PathBuf;

use anyhow::Result;

use super::endings::is_harmless;
use super::{Workspace, files_in};
use crate::model::{Code, Diagnostic, some_of};

const MOST_NAMED: usize = 5;

impl Workspace {
    /// About the files outside every problem's folder. `names` are the problems.
    pub(super) fn unused_files(&self, names: &[String]) -> Result<Vec<Diagnostic>> {
        let root = self.root()?;
        let listed = |files: Vec<&PathBuf>| {
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            (!names.is_empty()).then(|| some_of(&names, MOST_NAMED))
        };
        let mut notes = Vec::new();
        let loose = self.sources()?.iter().filter(|(name, _)| !names.contains(name));
        if let Some(files) = listed(loose.map(|(_, twins)| &twins[0]).collect()) {
            notes.push(Diagnostic::note(format!("not judged, for lack of a folder in testdata/: {files}")));
        }

        let outside =
            [files_in(&root.join("problems"), 1, None)?, files_in(&root.join("testdata"), 1, None)?].concat();
        let is_stray = |file: &&PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            !is_harmless(file)
                && self.languages.of(file).is_err()
                && !name.starts_with("cargo.")
                && !["rustfmt.toml", "clippy.toml"].contains(&&*name)
        };
        if let Some(files) = listed(outside.iter().filter(is_stray).collect()) {
            let help = "a solution is problems/NAME.rs, and its tests and problem.toml go in testdata/NAME/";
            notes.push(Diagnostic::warning(Code::Unused, format!("not used: {files}")).help(help));
        }
        Ok(notes)
    }
}
