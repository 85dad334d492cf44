//! The variables that a program sees.

use std::ffi::OsString;
use std::process::Command;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Environment {
    /// Next to nothing, so that the caller's shell cannot change a verdict.
    Bare,
    /// The same, and the options that the sanitizers need.
    Checked,
    /// Those too, and a Rust panic prints its backtrace.
    Backtrace,
    /// The caller's, which a compiler needs to find its own parts.
    Compiler,
}

/// What interpreters, their version managers and Windows itself need in order to start.
static KEPT: LazyLock<Vec<(&str, OsString)>> = LazyLock::new(|| {
    ["PATH", "HOME", "JAVA_HOME", "PYENV_ROOT", "PYENV_VERSION", "SystemRoot", "USERPROFILE", "TEMP"]
        .into_iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)))
        .collect()
});

/// How the user has Cargo reach its registry.
const FOR_FETCHING: [&str; 4] = ["CARGO_HOME", "CARGO_HTTP_", "CARGO_NET_", "CARGO_REGISTR"];

impl Environment {
    pub(super) fn apply(self, command: &mut Command) {
        if self == Environment::Compiler {
            // `cargo run` sets these and no judge does; the other two would loosen the checks.
            for (name, _) in std::env::vars_os() {
                let text = name.to_string_lossy();
                if (text.starts_with("CARGO") && !FOR_FETCHING.iter().any(|start| text.starts_with(start)))
                    || text == "RUSTC_BOOTSTRAP"
                    || text == "CLIPPY_CONF_DIR"
                {
                    command.env_remove(name);
                }
            }
            command.env("RUSTUP_AUTO_INSTALL", "0");
            return;
        }
        command.env_clear().envs(KEPT.iter().map(|(name, value)| (name, value)));
        if self != Environment::Bare {
            // A leak is no fault on a judge, and a failed assertion should say where it was called.
            command.env("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:detect_stack_use_after_return=0");
            command.env("UBSAN_OPTIONS", "print_stacktrace=1");
        }
        if self == Environment::Backtrace {
            command.env("RUST_BACKTRACE", "1");
        }
    }
}
