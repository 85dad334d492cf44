//! Adds files all or nothing.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::model::with_help;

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

    pub fn write(&mut self, path: &Path, mut content: impl Read) -> Result<()> {
        self.folder(path.parent().unwrap_or(Path::new("")))?;
        let mut file = match File::create_new(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                bail!(with_help(
                    format!("{} already exists", path.display()),
                    "choose another name, or move that file away"
                ))
            }
            file => file.with_context(|| format!("cannot write {}", path.display()))?,
        };
        self.files.push(path.into());
        io::copy(&mut content, &mut file).with_context(|| format!("cannot write {}", path.display()))?;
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
