//! `runner import`: bring in a problem from a statement, a folder, an archive, a package or a JSON file.

use std::path::PathBuf;

use anyhow::Result;

use crate::import::{self, Package};
use crate::model::{Replay, Status};
use crate::process;
use crate::report::progress::Progress;
use crate::report::saved;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// A statement as text or Markdown, a folder or zip of tests, an ICPC or Polygon package, or
    /// Competitive Companion's JSON [default: a pasted statement]
    path: Option<PathBuf>,
    /// The problem's name; an existing problem only gains tests [default: from the title]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    let packages = match args.path.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => import::read(path, &Workspace::find(None)?.languages)?,
        None => vec![import::from_text(&super::add::typed("statement")?, "the pasted text".as_ref())?],
    };
    process::catch_interrupts();
    for package in packages {
        bring_in(package, args.name.as_deref(), replay)?;
    }
    Ok(Status::Accepted)
}

pub(super) fn bring_in(package: Package, name: Option<&str>, replay: &Replay) -> Result<()> {
    let progress = Progress::default();
    let imported = import::install(package, name, &progress)?;
    progress.clear();
    saved::imported(&imported, replay).print();
    Ok(())
}
