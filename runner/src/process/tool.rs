//! Trusted tools of the machine, which need no limits.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::{Environment, system};

/// The absolute path of a program, looked up on `PATH` unless it names a folder.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    system::program_names(name.as_ref()).into_iter().find_map(|name| which::which(name).ok())
}

/// What a quick command such as `rustc -vV` prints.
pub fn ask(program: &Path, arguments: &[impl AsRef<OsStr>], folder: &Path) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).stdin(Stdio::null());
    Environment::Compiler.apply(&mut command);
    let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    if !output.status.success() {
        bail!("{} does not work: {}", program.display(), String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
