//! Where the pages of `grade` go. A page replaces an earlier one, and never any other file.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::model::{PAGE_MARK, Student, with_help};
use crate::scaffold::portable;

pub fn check_is_free(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(300).read_to_end(&mut start));
    let is_ours = read.is_ok() && (start.is_empty() || String::from_utf8_lossy(&start).contains(PAGE_MARK));
    if path.exists() && !is_ours {
        let message = format!("{} exists, and the runner did not write it", path.display());
        bail!(with_help(message, "choose another name, or move it away"));
    }
    Ok(())
}

pub fn write(path: &Path, page: &str) -> Result<()> {
    check_is_free(path)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    crate::files::replace(path, page.as_bytes())
}

/// A file of its own for each student, in the same order.
pub fn feedback_paths(folder: &Path, students: &[Student]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let path = |student: &Student| {
        let mut name = portable(&student.name.replace('/', "_"));
        while !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        folder.join(name + ".html")
    };
    students.iter().map(path).collect()
}
