//! Makes workspaces, problems and tests. It never overwrites a user's file.

pub mod cargo_targets;
mod name;
mod new_files;
pub mod saved_test;
pub mod template;

use std::path::Path;

use anyhow::Result;

pub use name::{name_from_title, portable, problem_name};
pub use new_files::NewFiles;

/// What makes a folder pleasant to work in. Judging needs none of it.
const STARTERS: [(&str, &str); 4] = [
    ("runner.toml", include_str!("starter/runner.toml")),
    ("problems/Cargo.toml", include_str!("starter/manifest.toml")),
    ("problems/.gitignore", "/target\n"),
    ("testdata/lib.rs", include_str!("starter/lib.txt")),
];

/// Adds whatever `root` lacks of a workspace.
pub fn init(root: &Path, files: &mut NewFiles) -> Result<()> {
    for (name, text) in STARTERS {
        if root.join(name).symlink_metadata().is_err() {
            files.write(&root.join(name), text.as_bytes())?;
        }
    }
    Ok(())
}
