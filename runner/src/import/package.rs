//! A problem from outside, in our terms, and not yet written anywhere.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::archive::Archive;
use super::time_limit::Derivation;
use crate::build::{Judges, Languages};
use crate::model::{Size, Time, some_of, with_help};

pub enum Content {
    Entry(String),
    Text(String),
    File(PathBuf),
}

pub struct Test {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
}

impl Test {
    pub fn new(name: String, input: Content, answer: Option<Content>) -> Test {
        Test { name, input, answer }
    }
}

#[derive(Default)]
pub struct Package {
    /// The user's own solution, where another tool kept one.
    pub(super) source: Option<PathBuf>,
    /// What the problem is named after.
    pub(super) title: String,
    pub(super) format: &'static str,
    pub(super) archive: Archive,
    pub(super) tests: Vec<Test>,
    /// The lines of problem.toml.
    pub(super) settings: Vec<(&'static str, toml::Value)>,
    /// Helpers and solutions: where each goes in the problem's folder, and its entry.
    pub(super) files: Vec<(String, String)>,
    pub(super) statement: Option<String>,
    pub(super) is_interactive: bool,
    pub(super) derivation: Option<Derivation>,
    pub(super) left_out: Vec<String>,
    pub(super) notes: Vec<String>,
    /// Notes that hold only if its settings are taken.
    pub(super) settings_notes: Vec<String>,
    /// Entries that were read, or accounted for in a note.
    pub(super) used: BTreeSet<String>,
}

impl Package {
    pub(super) fn new(title: String, archive: Archive) -> Package {
        Package { title, archive, ..Package::default() }
    }

    pub(super) fn set(&mut self, key: &'static str, value: impl Into<toml::Value>) {
        self.settings.retain(|(known, _)| *known != key);
        self.settings.push((key, value.into()));
    }

    pub(super) fn settings_text(&self) -> String {
        self.settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    }

    /// By the address of its page.
    pub(super) fn set_judge(&mut self, judges: &Judges) {
        if let Some(judge) = self.setting("url").and_then(|url| judges.at(url)) {
            self.set("judge", judge);
        }
    }

    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(known, _)| *known == key)?.1.as_str()
    }

    /// `text` is a bare number of `unit`s, or a limit with its own unit.
    pub(super) fn set_limit(&mut self, key: &'static str, text: &str, unit: &str) -> Result<()> {
        let text =
            if text.contains(char::is_alphabetic) { text.into() } else { format!("{} {unit}", text.trim()) };
        let exact = match key {
            "time_limit" => text.parse().map(|Time(time)| format!("{}s", time.as_millis() as f64 / 1000.0)),
            _ => text.parse().map(|Size(bytes)| {
                let units =
                    [(20, "MiB"), (10, "KiB")].into_iter().find(|(bits, _)| bytes.trailing_zeros() >= *bits);
                units.map_or(format!("{bytes}B"), |(bits, unit)| format!("{}{unit}", bytes >> bits))
            }),
        };
        let exact = exact.map_err(|why| {
            anyhow::anyhow!(with_help(
                format!("its {}: {why}", key.replace('_', " ")),
                "mend it in the package"
            ))
        })?;
        self.set(key, exact);
        Ok(())
    }

    pub(super) fn descriptor(&mut self, name: &str) -> Result<String> {
        self.used.insert(name.into());
        self.archive.text(name)
    }

    pub(super) fn add_test(&mut self, name: String, input: String, answer: Option<String>) {
        self.used.extend(answer.iter().chain([&input]).cloned());
        self.tests.push(Test { name, input: Content::Entry(input), answer: answer.map(Content::Entry) });
    }

    /// Returns the path that it gets.
    pub(super) fn add_file(&mut self, path: &str, entry: &str) -> String {
        let mut path = crate::scaffold::portable(path);
        while let Some((_, other)) = self.files.iter().find(|(taken, _)| taken.eq_ignore_ascii_case(&path)) {
            if other == entry {
                return path;
            }
            path.insert(path.rfind('/').map_or(0, |slash| slash + 1), '_');
        }
        self.used.insert(entry.into());
        self.files.push((path.clone(), entry.into()));
        path
    }

    /// The first accepted solution also serves as the reference.
    pub(super) fn add_solution(&mut self, verdict: &str, entry: &str, languages: &Languages) {
        if !self.archive.has(entry) || languages.of(entry.as_ref()).is_err() {
            let why =
                if self.archive.has(entry) { "its language is not known" } else { "the package lacks it" };
            return self.leave_out(&[entry], why);
        }
        let path = self.add_file(&format!("solutions/{verdict}/{}", base_name(entry)), entry);
        let note = "some solutions test for ONLINE_JUDGE, which `--judge codeforces` defines".to_owned();
        if !self.notes.contains(&note)
            && self.archive.text(entry).is_ok_and(|text| text.contains("ONLINE_JUDGE"))
        {
            self.notes.push(note);
        }
        if verdict == "ac" && self.setting("reference").is_none() && !self.is_interactive {
            self.set("reference", path);
        }
    }

    /// A checker or an interactor that cannot be had is still named, so that nothing is judged
    /// by a wrong rule in silence.
    pub(super) fn lacks_helper(&mut self, key: &'static str, why: &str) {
        self.set(key, format!("{key}.cpp"));
        self.settings_notes.push(format!("the {key} was not imported, since {why}; nothing can be judged until you add {key}.cpp or change `{key}` in problem.toml"));
    }

    pub(super) fn leave_out(&mut self, entries: &[impl AsRef<str>], why: &str) {
        if !entries.is_empty() {
            self.used.extend(entries.iter().map(|entry| entry.as_ref().to_owned()));
            self.left_out.push(format!("{}: {why}", some_of(entries, 6)));
        }
    }

    /// The files that nothing took. A folder that nothing was taken from is named as a whole.
    pub(super) fn unused(&self) -> Vec<String> {
        let is_untouched = |folder: &&str| {
            self.used.range(folder.to_string()..).next().is_none_or(|used| !used.starts_with(folder))
        };
        let shortest = |name: &str| {
            name.match_indices('/').map(|(at, _)| &name[..=at]).find(is_untouched).unwrap_or(name).to_owned()
        };
        let mut names: Vec<_> =
            self.archive.names().filter(|name| !self.used.contains(*name)).map(shortest).collect();
        names.dedup();
        names
    }

    pub(super) fn read<T>(
        &self,
        content: &Content,
        consume: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        match content {
            Content::Entry(name) => self.archive.read(name, consume),
            Content::Text(text) => consume(&mut text.as_bytes()),
            Content::File(path) => consume(
                &mut std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
            ),
        }
    }
}

pub fn base_name(entry: &str) -> &str {
    entry.rsplit('/').next().unwrap_or(entry)
}

/// With its last `/`.
pub fn folder_of(entry: &str) -> &str {
    &entry[..entry.len() - base_name(entry).len()]
}

/// A number or a string of a descriptor, as it was written.
pub fn scalar(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
