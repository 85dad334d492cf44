//! Is the code too new for the judge's compiler?

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::{Finding, Profile, Version};
use crate::process::{self, Cancel, Launch, Launcher};

fn version_of(rustc: &Path) -> Option<Version> {
    process::ask(rustc, &["-V"], Path::new(".")).ok()?.split(' ').nth(1)?.parse().ok()
}

fn local_version() -> Option<Version> {
    version_of(&process::find_program("rustc")?)
}

/// An installed rustc of the judge's version. Nothing is ever downloaded.
pub fn judges_compiler(profile: &Profile) -> Result<Option<(PathBuf, Version)>> {
    if let Some(named) = &profile.compiler {
        let found = process::find_program(named).and_then(|rustc| Some((version_of(&rustc)?, rustc)));
        let help = format!("help: mend `compiler` under [judges.{}] in runner.toml", profile.name);
        let (version, rustc) =
            found.with_context(|| format!("{} is not a working rustc\n{help}", named.display()))?;
        let wanted = profile.rust.unwrap_or(version);
        anyhow::ensure!(
            version == wanted,
            "{} is Rust {version}, and the judge has {wanted}\n{help}",
            rustc.display()
        );
        return Ok(Some((rustc, version)));
    }
    let Some(wanted) = profile.rust else { return Ok(None) };
    let toolchains = process::find_program("rustup").and_then(|rustup| {
        let list = process::ask(&rustup, &["toolchain", "list"], Path::new(".")).ok()?;
        let names = list.lines().filter_map(|line| line.split(' ').next());
        let rustc_of =
            |name| process::ask(&rustup, &["which", "--toolchain", name, "rustc"], Path::new(".")).ok();
        Some(names.filter_map(rustc_of).map(|path| PathBuf::from(path.trim_end())).collect::<Vec<_>>())
    });
    let mut candidates = process::find_programs("rustc").chain(toolchains.into_iter().flatten());
    Ok(candidates.find(|rustc| version_of(rustc) == Some(wanted)).map(|rustc| (rustc, wanted)))
}

/// `evidence` is what the compiler or the lint said.
pub fn too_new(profile: &Profile, version: Version, by: &str, evidence: String) -> Finding {
    let (name, date) = (&profile.name, profile.date.as_deref().unwrap_or("your runner.toml"));
    let local = local_version().unwrap_or(version);
    Finding::failed(format!("too new for Rust {version}, says {by}")).quoting(evidence).help(format!(
        "{name} had Rust {version} as of {date}. If it has upgraded, put its version in runner.toml:\n  [judges.{name}]\n  rust = \"{local}\""
    ))
}

/// The second best check, for want of the judge's own compiler. `file` builds alone in `folder`.
pub fn by_lint(profile: &Profile, folder: &Path, file: &Path, cancel: &Cancel) -> Result<Finding> {
    let name = &profile.name;
    let Some(version) = profile.rust else {
        let finding = Finding::unknown(format!("{name}'s compiler version is unknown"));
        return Ok(finding
            .help(format!("if you know it, add to runner.toml:\n  [judges.{name}]\n  rust = \"1.63\"")));
    };
    if let Some(local) = local_version().filter(|local| *local < version) {
        return Ok(Finding::passed(format!(
            "builds with Rust {local}, which is older than the judge's {version}"
        )));
    }
    let install = format!("`rustup toolchain install {version} --profile minimal`");
    let unchecked = || {
        Finding::unknown(format!(
            "whether it builds with Rust {version}: neither that compiler nor clippy is installed"
        ))
        .help(format!("{install} gets the real one"))
    };
    let Some(clippy) = process::find_program("clippy-driver") else { return Ok(unchecked()) };

    std::fs::write(folder.join("clippy.toml"), format!("msrv = \"{version}\"\n"))?;
    let edition = profile.edition().to_string();
    // Forced, since `#![allow(warnings)]` would silence it.
    let words = [
        "--edition",
        &edition,
        "--crate-name",
        "main",
        "--emit",
        "metadata",
        "--error-format",
        "short",
        "--cap-lints",
        "allow",
        "--force-warn",
        "clippy::incompatible_msrv",
    ];
    let mut command = vec![clippy.into()];
    command.extend(words.map(String::from).into_iter().chain(profile.flags()).map(Into::into));
    command.push(Path::new(".").join(file).into());
    let launch = Launch::of_compiler(command, folder);
    let run = Launcher::start()?.capture(&launch, None, None, cancel)?;

    let complaints: Vec<_> = run.log.lines().filter(|line| line.contains("MSRV")).take(5).collect();
    Ok(if !complaints.is_empty() {
        let evidence = complaints
            .join("\n")
            .replace("warning: current MSRV (Minimum Supported Rust Version)", "the judge's Rust");
        too_new(
            profile,
            version,
            "clippy's minimum-version lint",
            evidence.replace("./", "").replace(".\\", ""),
        )
    } else if run.execution.succeeded() {
        Finding::passed(format!(
            "no library call newer than Rust {version}, says clippy's minimum-version lint"
        ))
        .help(format!(
            "the lint can miss newer syntax; {install} gets the judge's own compiler, which misses nothing"
        ))
    } else {
        unchecked()
    })
}
