//! The one way to write a file for the user: it is whole or absent, whatever stops the runner.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::with_help;

/// A link stays a link, and an old file's permissions stay too.
pub fn replace(path: &Path, content: impl Read) -> Result<()> {
    put(&path.canonicalize().unwrap_or(path.into()), content, true)
}

/// The bytes go into a hidden file beside it, which then takes its name in one step.
fn put(path: &Path, mut content: impl Read, may_replace: bool) -> Result<()> {
    let mut write = || {
        let folder = Path::new(".").join(path).with_file_name("");
        let mut draft =
            tempfile::Builder::new().prefix(".unfinished-").make_in(folder, |path| File::create_new(path))?;
        io::copy(&mut content, draft.as_file_mut())?;
        if let Ok(old) = path.metadata() {
            fs::set_permissions(&draft, old.permissions())?;
        }
        let outcome = if may_replace { draft.persist(path) } else { draft.persist_noclobber(path) };
        outcome.map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Whatever was made is removed again, unless [`NewFiles::keep`] is reached.
#[derive(Default)]
pub struct NewFiles {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl NewFiles {
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        if !path.as_os_str().is_empty() && !path.is_dir() {
            self.folder(path.parent().unwrap_or(Path::new("")))?;
            fs::create_dir(path).with_context(|| format!("cannot make the folder {}", path.display()))?;
            self.folders.push(path.into());
        }
        Ok(())
    }

    pub fn write(&mut self, path: &Path, content: impl Read) -> Result<()> {
        self.folder(path.parent().unwrap_or(Path::new("")))?;
        let exists = || {
            with_help(
                format!("{} already exists", path.display()),
                "choose another name, or move that file away",
            )
        };
        ensure!(path.symlink_metadata().is_err(), exists());
        put(path, content, false)?;
        self.files.push(path.into());
        Ok(())
    }

    /// Returns the files that were made.
    pub fn keep(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
