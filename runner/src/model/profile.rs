//! What is known about a judge. `None` means unknown.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    pub rust: Option<Version>,
    /// When the facts were last known to hold.
    pub date: Option<String>,
    pub edition: Option<u16>,
    pub flags: Option<Vec<String>>,
    pub stack: Option<u64>,
    pub source_limit: Option<u64>,
    /// A rustc of the judge's version, where it cannot be found without help.
    pub compiler: Option<PathBuf>,
}

impl Profile {
    pub const DEFAULT_EDITION: u16 = 2021;

    pub fn edition(&self) -> u16 {
        self.edition.unwrap_or(Profile::DEFAULT_EDITION)
    }

    pub fn flags(&self) -> Vec<String> {
        self.flags.clone().unwrap_or_else(|| vec!["-O".into()])
    }

    pub fn source_limit(&self) -> u64 {
        self.source_limit.unwrap_or(64_000)
    }
}

/// A Rust release, 1.N. Patch releases add no features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32);

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Version, String> {
        text.strip_prefix("1.")
            .and_then(|rest| rest.split(['.', '-']).next()?.parse().ok())
            .map(Version)
            .ok_or_else(|| format!("`{text}` is not a Rust version: write it as in \"1.78\""))
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "1.{}", self.0)
    }
}
