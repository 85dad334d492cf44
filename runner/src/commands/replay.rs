//! Commands that a user can paste to see a result again.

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
                words.extend([format!("--{}", id.replace('_', "-")), value.to_string_lossy().into_owned()]);
            }
        }
        Replay(words)
    }

    pub fn command(&self, words: &[&str]) -> String {
        let words = words.iter().copied().chain(self.0.iter().map(String::as_str));
        format!("{} {}", program(), words.map(quote).collect::<Vec<_>>().join(" "))
    }

    /// Judges one test. `problem` is left out where there is no workspace.
    pub fn case(&self, problem: Option<&str>, solution: Option<&std::path::Path>, case: &str) -> String {
        let solution = solution.map(|path| path.to_string_lossy());
        let joined = format!("--case={case}");
        let mut words = vec!["test"];
        words.extend(problem);
        words.extend(solution.iter().flat_map(|path| ["--solution", path]));
        // Apart from its flag, such a name would be read as a flag.
        words.extend(if case.starts_with('-') { vec![&*joined] } else { vec!["--case", case] });
        self.command(&words)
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
