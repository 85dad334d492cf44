//! All that the runner knows of each language: its commands, its crashes, its needs and its checked build.
//!
//! Other modules ask for a language's [`Facts`], and do not test for the language by name.

mod c;
mod crash;
mod editor;
pub mod java;
mod literals;
mod needs;
mod pascal;
pub mod probes;
pub mod python;
mod rewrite;
pub mod rust;
mod table;
pub mod words;

pub use crash::{LastWords, starts_raw_backtrace};
pub use literals::Literals;
pub use needs::{JudgeNeed, Use};
pub use rewrite::{Rewrite, Stakes, rewrite};
pub use table::{Language, LanguageTable, Languages, Marks};

use crate::model::{Cause, Lang};

pub struct Facts {
    /// Reads a crash from standard error.
    pub last_words: fn(&str) -> Option<LastWords>,
    /// What a crash is called, as in "it panicked".
    pub crash_verb: &'static str,
    /// A likelier cause of a crash, given the line of the source where it happened.
    pub cause_at_line: fn(Cause, &str) -> Cause,
    /// What a source needs that a judge may lack.
    pub needs: fn(&str) -> Vec<Use>,
    /// The texts that a source prints when it asks for input.
    pub prompts: fn(&str) -> Vec<&str>,
    /// For a source that does not compile: the other compiler that it is written for.
    pub dialect: fn(&str) -> Option<(Cause, &'static str)>,
    /// How a source writes to standard error.
    pub debug_prints: &'static [&'static str],
    pub checked_build: CheckedBuild,
    pub runtime: Runtime,
    /// A function that ends without its value may hang or crash.
    pub must_return: bool,
    pub needs_utf8: bool,
    /// Environment variables that name more folders of headers.
    pub header_variables: &'static [&'static str],
}

/// What the checked build adds to the judge's.
#[derive(Clone, Copy, PartialEq)]
pub enum CheckedBuild {
    /// Checks for overflow and for bad indices.
    Full,
    /// Assertions only, so an overflow is not seen.
    Assertions,
    /// Nothing, since every run checks everything.
    NotNeeded,
}

/// The fastest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runtime {
    Native,
    /// It takes memory for as long as there is any, and a thread can die while the exit status stays 0.
    VirtualMachine,
    Interpreter,
}

/// For a language of the user's own table. Each known language starts from these.
const OTHER: Facts = Facts {
    last_words: any_last_words,
    crash_verb: "stopped at an error",
    cause_at_line: |cause, _| cause,
    needs: |_| Vec::new(),
    prompts: |_| Vec::new(),
    dialect: |_| None,
    debug_prints: &[],
    checked_build: CheckedBuild::Full,
    runtime: Runtime::Interpreter,
    must_return: false,
    needs_utf8: false,
    header_variables: &[],
};

pub fn facts(lang: Lang) -> &'static Facts {
    match lang {
        Lang::Rust => &rust::FACTS,
        Lang::C => &c::C_FACTS,
        Lang::Cpp => &c::CPP_FACTS,
        Lang::Python => &python::FACTS,
        Lang::Java => &java::FACTS,
        Lang::Pascal => &pascal::FACTS,
        Lang::Other => &OTHER,
    }
}

/// A user's own table may well be another name for one of ours.
fn any_last_words(stderr: &str) -> Option<LastWords> {
    [Lang::Rust, Lang::Python, Lang::Java].into_iter().find_map(|lang| (facts(lang).last_words)(stderr))
}
