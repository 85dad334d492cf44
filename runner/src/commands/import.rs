//! `runner import`: bring in a problem from a folder, an archive, a package or a JSON file.

use std::path::PathBuf;

use anyhow::Result;

use super::replay::program;
use crate::import::{self, Imported, Package};
use crate::model::Status;
use crate::process;
use crate::report::console::{BOLD, CYAN, GREEN, PLAIN, Page, YELLOW};
use crate::report::progress::Progress;
use crate::scaffold::NewFiles;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// A folder or zip of tests, an ICPC or Polygon package, or Competitive Companion's JSON
    path: PathBuf,
    /// The problem's name; an existing problem only gains tests [default: from the title]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let package = import::read(&args.path, &Workspace::find(None)?.languages)?;
    process::catch_interrupts();
    bring_in(package, args.name.as_deref()).map(|()| Status::Accepted)
}

pub(super) fn bring_in(package: Package, name: Option<&str>) -> Result<()> {
    let mut files = NewFiles::default();
    let (root, workspace) = super::new::workspace_or_new(&mut files)?;
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let Imported { name, format, took, left_out, notes } =
        import::install(package, name, &workspace, &builder, &mut files)?;
    files.keep();
    progress.clear();
    super::init::refresh_manifest(&root);

    let mut page = Page::default();
    page.put(BOLD, &name).line(PLAIN, format!(", from {format}"));
    for (style, label, lines) in
        [(GREEN, "  took      ", took), (YELLOW, "  left out  ", left_out), (YELLOW, "  note      ", notes)]
    {
        lines.iter().for_each(|line| _ = page.item(style, label, line));
    }
    page.item(
        CYAN,
        "next: ",
        &format!("solve it in problems/{name}.rs, and judge it with `{} test {name}`", program()),
    )
    .print();
    Ok(())
}
