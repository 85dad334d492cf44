//! Finds a language's programs on this machine, and tells one compiler from another.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::Context;
use crate::languages::Language;
use crate::model::with_help;
use crate::process;

/// The variable that holds a compiler which runs elsewhere to the toolchain of `folder`.
pub fn toolchain_of(rustc: &Path, folder: &Path) -> Option<(String, OsString)> {
    let root = process::ask(rustc, &["--print", "sysroot"], folder).ok()?;
    Some(("RUSTUP_TOOLCHAIN".into(), root.trim_end().into()))
}

pub fn locate(program: &str, language: &Language) -> Result<PathBuf> {
    process::find_program(program).with_context(|| match &*language.name {
        "rust" => with_help(
            format!("cannot find the compiler `{program}` on PATH"),
            "install Rust from https://rustup.rs, then open a new terminal",
        ),
        name => with_help(
            format!("cannot find `{program}` on PATH, and {name} sources need it"),
            format!("install it, or name another under [languages.{name}] in runner.toml"),
        ),
    })
}

/// Text that changes when the compiler does. rustup picks a toolchain by the folder.
pub fn identify(context: &Context, compiler: &Path, language: &Language, folder: &Path) -> Result<String> {
    let mut known = context.identities.lock().unwrap();
    let place = (compiler.to_owned(), folder.to_owned());
    if let Some(identity) = known.get(&place) {
        return Ok(identity.clone());
    }
    let identity = match language.version.split_first() {
        Some((program, arguments)) if language.build.first() == Some(program) => {
            process::ask(compiler, arguments, folder)?
        }
        Some((program, arguments)) => process::ask(&locate(program, language)?, arguments, folder)?,
        None => {
            let file = compiler.canonicalize()?;
            let facts = file.metadata()?;
            format!("{:?}", (file, facts.len(), facts.modified().ok()))
        }
    };
    known.insert(place, identity.clone());
    Ok(identity)
}
