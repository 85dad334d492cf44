//! Commands that a user can paste to see a result again.

use std::path::Path;

use clap::{ArgMatches, Args};

use crate::process::quote;
use crate::workspace::Settings;

/// The flags of this call that change a verdict.
#[derive(Default)]
pub struct Replay(Vec<String>);

impl Replay {
    pub fn new(given: &ArgMatches) -> Replay {
        let settings = Settings::augment_args(clap::Command::new("settings"));
        let ids = settings.get_arguments().map(|flag| flag.get_id().as_str()).chain(["tests", "judge"]);
        let mut words = Vec::new();
        for id in ids.filter(|id| given.ids().any(|present| present == id)) {
            for value in given.get_raw(id).into_iter().flatten() {
                words.extend(flag(&id.replace('_', "-"), &value.to_string_lossy()));
            }
        }
        Replay(words)
    }

    pub fn command(&self, words: impl Iterator<Item = String>) -> String {
        let words = words.chain(self.0.iter().cloned()).map(|word| quote(&word));
        format!("{} {}", program(), words.collect::<Vec<_>>().join(" "))
    }

    /// Judges a solution, or one test of it. `problem` is left out where there is no workspace.
    pub fn test(&self, problem: Option<&str>, solution: Option<&Path>, case: Option<&str>) -> String {
        let solution = solution.map(|path| flag("solution", &path.to_string_lossy()));
        let flags = solution.into_iter().chain(case.map(|case| flag("case", case))).flatten();
        self.command(["test"].into_iter().chain(problem).map(String::from).chain(flags))
    }
}

/// A value that starts with `-` would be read as a flag of its own.
fn flag(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("--{name}={value}")]
    } else {
        vec![format!("--{name}"), value.into()]
    }
}

/// How the user starts the runner. Under `cargo run` it is not on PATH.
pub fn program() -> &'static str {
    let is_ours = std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").map(std::path::PathBuf::from);
    let checkout = manifest.as_deref().and_then(std::path::Path::parent);
    let in_checkout =
        checkout.zip(std::env::current_dir().ok()).is_some_and(|(root, here)| here.starts_with(root));
    if is_ours && in_checkout { "cargo run -p runner --" } else { "runner" }
}
