//! Joins a source, its modules, its headers and its libraries into the one text that a judge gets.

mod cargo;
mod header_path;
mod headers;
mod items;
pub mod libraries;
mod names;
mod prune;
mod tree;
mod write;

use std::collections::BTreeSet;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use crate::clean_text::{Clean, Quirks, Text, read_settings};
use crate::languages::Language;
use crate::model::{MIB, Place, Profile, Size, with_help};
pub use header_path::HeaderPath;
use prune::Pruner;
pub(super) use tree::SourceTree;

const LARGEST: u64 = 8 * MIB;

/// How much is dropped of what the solution does not use. Tests and doc comments always are.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Pruning {
    #[default]
    Items,
    Modules,
    None,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Bundle {
    pub text: String,
    /// Every file that was read, the source first.
    pub files: Vec<PathBuf>,
    /// A hash of what each held.
    digests: Vec<u64>,
    /// The names of the libraries in it.
    pub libraries: Vec<String>,
    /// The first words of its paths that it does not define, such as `std` and `proconio`.
    pub outside_names: BTreeSet<String>,
    pub pruning: Pruning,
    /// For each line of the text, the index of its file and its line there. Line 0 is the bundler's own.
    lines: Vec<(usize, usize)>,
    /// For each file, where its newlines are.
    #[serde(skip)]
    newlines: Vec<Vec<usize>>,
}

/// A Rust solution with all that it may use is read once, and written with any amount of pruning.
impl SourceTree {
    pub fn bundle(&self, pruning: Pruning) -> Bundle {
        let bundle = write::write(self, &Pruner::run(self, pruning));
        let libraries = self.libraries.iter().map(|(library, _)| library.name.clone()).collect();
        // A crate that only the dropped items use is not needed.
        let mut outside_names = self.names_from_outside(None);
        outside_names.retain(|name| bundle.text.contains(name));
        Bundle { libraries, outside_names, pruning, digests: self.reader.digests.clone(), ..bundle }
    }
}

impl Bundle {
    /// For a language other than Rust.
    pub fn of(source: &Path, language: &Language, profile: &Profile) -> Result<Bundle> {
        if language.lang().is_c_family() {
            return headers::inline(source, HeaderPath::of(language, profile));
        }
        let text = SourceReader::default().read(source)?;
        let mut bundle = Bundle::default();
        bundle.add_file(source, &text);
        bundle.copy(0, &text, 0..text.len());
        Ok(bundle)
    }

    /// The user's own line behind a line of the text.
    pub fn place(&self, line: usize) -> Option<Place> {
        let &(file, line) = self.lines.get(line.checked_sub(1)?).filter(|(_, line)| *line > 0)?;
        let path = self.files.get(file)?.clone();
        let text = read_settings(&path).unwrap_or_default().lines().nth(line - 1).unwrap_or_default().into();
        Some(Place { path, line, text })
    }

    /// Whether bundling again would give the same.
    pub fn is_fresh(&self) -> bool {
        let is_unchanged = |(file, digest): (&PathBuf, &u64)| {
            std::fs::read(file).is_ok_and(|bytes| xxh3_64(&bytes) == *digest)
                && !super::inputs::rivals(file).iter().any(|rival| rival.exists())
        };
        self.files.iter().zip(&self.digests).all(is_unchanged)
    }

    /// Turns each `NAME:LINE` of the text, and each line number in the margin of a quotation, into the user's own.
    pub fn with_own_places(&self, name: &str, words: &str) -> String {
        let origin = |digits: &str| {
            let &(file, line) = self.lines.get(digits.parse::<usize>().ok()?.checked_sub(1)?)?;
            (line > 0).then(|| (self.files[file].display(), line))
        };
        let mut own = String::new();
        for line in words.split_inclusive('\n') {
            let margin = line.split_once(" |").map_or("", |(margin, _)| margin);
            if let Some((_, number)) = origin(margin.trim_start()) {
                own += &format!("{number:>0$}{1}", margin.len(), &line[margin.len()..]);
                continue;
            }
            let mut pieces = line.split(name);
            own += pieces.next().unwrap_or_default();
            for piece in pieces {
                let rest = piece.strip_prefix(':').unwrap_or(piece);
                let (digits, after) =
                    rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
                own += &match origin(digits) {
                    Some((file, number)) => format!("{file}:{number}{after}"),
                    None => format!("{}{piece}", self.files[0].display()),
                };
            }
        }
        own
    }

    /// A text that the runner made of a source, line for line.
    pub fn of_text(text: String, source: &Path, outside_names: BTreeSet<String>) -> Bundle {
        let lines = (1..=text.lines().count()).map(|line| (0, line)).collect();
        Bundle { text, files: vec![source.into()], outside_names, lines, ..Bundle::default() }
    }

    /// How many files besides the source gave some of the text.
    pub fn inlined_files(&self) -> usize {
        let used: BTreeSet<_> = self.lines.iter().map(|(file, _)| &self.files[*file]).collect();
        used.len().saturating_sub(1)
    }

    fn add_file(&mut self, path: &Path, text: &str) -> usize {
        self.files.push(path.into());
        self.newlines.push(memchr::memchr_iter(b'\n', text.as_bytes()).collect());
        self.files.len() - 1
    }

    /// Adds text that the bundler made up.
    fn push(&mut self, text: &str) {
        self.lines.resize(self.lines.len().max(1) + text.matches('\n').count(), (0, 0));
        self.text += text;
    }

    /// Adds a part of a file, whose whole text is `text`.
    fn copy(&mut self, file: usize, text: &str, bytes: Range<usize>) {
        let first = self.newlines[file].partition_point(|newline| *newline < bytes.start) + 1;
        for (line, piece) in (first..).zip(text[bytes].split_inclusive('\n')) {
            self.push("");
            if !piece.trim().is_empty()
                && let Some(origin) = self.lines.last_mut()
            {
                *origin = (file, line);
            }
            self.push(piece);
        }
    }
}

/// Reads sources, up to a limit on them all together.
#[derive(Default)]
struct SourceReader {
    bytes_read: u64,
    digests: Vec<u64>,
}

impl SourceReader {
    fn read(&mut self, file: &Path) -> Result<String> {
        let raw = Text::open(file, false)?.bytes(LARGEST)?;
        self.digests.push(xxh3_64(&raw));
        let mut bytes = Vec::new();
        Clean::new(&raw[..], &Quirks::default()).read_to_end(&mut bytes)?;
        self.bytes_read += bytes.len() as u64 + 1;
        if self.bytes_read > LARGEST {
            bail!("with its modules the source is over {}, far too large to paste", Size(LARGEST));
        }
        let not_utf8 =
            with_help(format!("{} is not UTF-8", file.display()), "save it as UTF-8 in your editor");
        String::from_utf8(bytes).ok().context(not_utf8)
    }
}
