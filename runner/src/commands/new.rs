//! `runner new`: make a problem from a template.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::replay::program;
use crate::model::Status;
use crate::report::console::CYAN;
use crate::scaffold::{self, NewFiles, problem_name, template};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name; it is put into snake case
    name: String,
    /// plain, files, checker, interactive, or a template folder of your own
    #[arg(long, value_name = "NAME|DIR", default_value = "plain")]
    template: String,
}

pub fn run(args: Args) -> Result<Status> {
    let name = problem_name(&args.name)?;
    let rendered = template::render(&args.template, &name)?;
    let mut files = NewFiles::default();
    let (root, workspace) = workspace_or_new(&mut files)?;
    let tests = workspace.tests_folder(&name)?;
    if let Some(source) = workspace.sources()?.get(&name) {
        bail!(
            "{} already exists\nhelp: choose another name, or give it a test with `runner add {name}`",
            source.display()
        );
    }

    files.folder(&tests)?;
    for (path, bytes) in rendered {
        // A template may bring a library that an earlier problem has brought.
        let is_shared = !root.join(&path).starts_with(&tests);
        if !(is_shared && root.join(&path).exists()) {
            files.write(&root.join(path), &bytes[..])?;
        }
    }
    let next = format!("`{0} add {name}` saves a sample, and `{0} test {name}` judges it", program());
    super::init::made(&root, &files.keep()).item(CYAN, "next: ", &next).print();
    Ok(Status::Accepted)
}

/// The workspace round the current folder, or else a new one in it.
pub(super) fn workspace_or_new(files: &mut NewFiles) -> Result<(PathBuf, Workspace)> {
    let root = match Workspace::find_root()? {
        Some(root) => root,
        None => scaffold::init("".as_ref(), files).map(|()| PathBuf::new())?,
    };
    Ok((root.clone(), Workspace::open(Some(root), None)?))
}
