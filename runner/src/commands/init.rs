//! `runner init`: make a workspace.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::replay::program;
use crate::model::Status;
use crate::report::console::{self, CYAN, GREEN, PLAIN, Page};
use crate::scaffold::{self, NewFiles, cargo_targets};
use crate::workspace::shown;

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if need be [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let root = args.folder.clone().unwrap_or_default();
    let mut files = NewFiles::default();
    scaffold::init(&root, &mut files)?;
    let mut page = made(&root, &files.keep());
    let enter =
        args.folder.map(|folder| format!("`cd {}`, then ", crate::process::quote(&folder.to_string_lossy())));
    page.item(
        CYAN,
        "next: ",
        &format!("{}`{} new NAME` makes a problem", enter.unwrap_or_default(), program()),
    )
    .print();
    Ok(Status::Accepted)
}

/// Brings the manifest up to date, and lists the new files.
pub(super) fn made(root: &Path, files: &[PathBuf]) -> Page {
    refresh_manifest(root);
    let mut page = Page::default();
    for file in files {
        page.put(GREEN, "made  ").line(PLAIN, shown(file, Path::new("")));
    }
    if files.is_empty() {
        page.line(PLAIN, "this is a workspace already");
    }
    page
}

/// Only editors need the manifest, so trouble with it fails nothing.
pub(super) fn refresh_manifest(root: &Path) {
    if let Err(error) = cargo_targets::refresh(root) {
        console::note(&format!("{error:#}\nhelp: mend it and run `runner init`; judging works without it"));
    }
}
