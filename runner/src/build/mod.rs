//! Turns a source file into a [`Program`], as a judge would, and never runs a stale one.

mod cache;
mod inputs;
mod java;
mod judges;
mod languages;
mod plan;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Result, anyhow};

pub use cache::{Cache, hash_into};
pub use judges::{JudgeTable, profile};
pub use languages::{LanguageTable, Languages};

use crate::model::{Event, Limits, Listener, Profile};
use crate::process::{Cancel, Launch};
use cache::Lease;
use inputs::Inputs;
use languages::Marks;
use plan::Plan;

/// What to build, and how.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub source: &'a Path,
    /// The compiler's working folder, to which `source` is relative.
    pub folder: &'a Path,
    pub purpose: Purpose,
    /// Windows fixes the stack when it links.
    pub stack: u64,
    /// In place of the language's own.
    pub compiler: Option<&'a Path>,
}

impl<'a> Recipe<'a> {
    pub fn new(source: &'a Path, purpose: Purpose, limits: &Limits) -> Recipe<'a> {
        Recipe { source, folder: Path::new("."), purpose, stack: limits.stack, compiler: None }
    }
}

/// Picks Rust's edition and flags.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Just as the judge builds it.
    Judged,
    /// The same, with overflow checks.
    Checked,
    /// Unoptimised, with overflow checks and debug information.
    Debug,
    /// Never pasted, so not held to an old edition.
    Helper,
}

pub enum Built {
    Program(Program),
    /// The compiler's own words.
    Refused(String),
}

pub struct Program {
    pub source: PathBuf,
    pub binary: PathBuf,
    /// Every file that the compiler read.
    pub files: Vec<PathBuf>,
    /// Whether it asked for an environment variable as it was built.
    pub reads_variables: bool,
    /// The copy of the source that it was built from, if it was.
    copy: Option<PathBuf>,
    run: Vec<String>,
    marks: Marks,
    _lease: Lease,
}

impl Program {
    /// A traceback names the copy in the cache, which the user never saw.
    pub fn with_own_name(&self, text: String) -> String {
        match &self.copy {
            Some(copy) => text.replace(&*copy.to_string_lossy(), &self.source.to_string_lossy()),
            None => text,
        }
    }

    pub fn launch(&self, arguments: &[OsString], folder: &Path, limits: Limits) -> Launch {
        let marks = (self.marks.clone())
            .with("{memory_kib}", [(limits.memory >> 10).to_string()])
            .with("{stack_kib}", [(limits.stack >> 10).min(1 << 20).to_string()]);
        let mut command = marks.fill(&self.run);
        command.extend_from_slice(arguments);
        Launch::new(command, folder, limits)
    }
}

/// Lives for one round of judging, and asks each compiler for its version once.
pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub profile: &'a Profile,
    pub cancel: Cancel,
    pub listener: &'a dyn Listener,
    pub cache: Cache,
    identities: Mutex<HashMap<(PathBuf, PathBuf), String>>,
    files_read: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Builder<'a> {
    pub fn new(languages: &'a Languages, profile: &'a Profile, listener: &'a dyn Listener) -> Self {
        let (cancel, identities, files_read) = Default::default();
        Builder { languages, profile, cancel, listener, cache: Cache::open(), identities, files_read }
    }

    pub fn build(&self, recipe: Recipe) -> Result<Built> {
        self.note_files([recipe.folder.join(recipe.source)]);
        let mut known = None;
        let mut attempts = 0;
        loop {
            let plan = Plan::new(self, recipe)?;
            let key_of = |inputs: &Inputs| inputs.key(plan.key, recipe.folder);
            let expected = known.or_else(|| self.cache.inputs(plan.key));
            let key_before = expected.as_ref().and_then(key_of);
            let cached = key_before.filter(|_| attempts == 0).and_then(|key| self.cache.find(key));
            if let (Some(lease), Some(inputs)) = (cached, &expected) {
                self.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
                return Ok(Built::Program(plan.program(lease, inputs)));
            }

            self.listener.hear(Event::Building(recipe.source));
            let (build, start) = (self.cache.new_build()?, SystemTime::now());
            let (inputs, refusal) = plan.compile(build.path(), &self.cancel)?;
            self.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
            if let Some(words) = refusal {
                return Ok(Built::Refused(words));
            }

            // A file that was saved during the build must not lend its key to older code.
            let key = key_of(&inputs);
            let steady = plan.source_is_unchanged()
                && (key == key_before || inputs.older_than(start, &plan.source_argument(), recipe.folder));
            attempts += 1;
            let lease = match key {
                Some(key) if steady => self.cache.publish(build, plan.key, &inputs, key),
                Some(_) if attempts < 3 => {
                    known = Some(inputs);
                    continue;
                }
                _ => Lease::Private(build),
            };
            return Ok(Built::Program(plan.program(lease, &inputs)));
        }
    }

    /// Builds a checker or the like. That it does not compile is no verdict on any solution.
    pub fn helper(&self, role: &str, source: &Path, limits: &Limits) -> Result<Program> {
        anyhow::ensure!(
            source.is_file(),
            "there is no {role} at {}\nhelp: a path in problem.toml is relative to that file",
            source.display()
        );
        match self.build(Recipe::new(source, Purpose::Helper, limits))? {
            Built::Program(program) => Ok(program),
            Built::Refused(words) => {
                let words = words.lines().take(40).collect::<Vec<_>>().join("\n");
                Err(anyhow!("the {role} {} does not compile:\n{words}", source.display()))
            }
        }
    }

    fn note_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.files_read.lock().unwrap().extend(files);
    }

    /// Every source and module met so far, in failed builds too.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files_read.lock().unwrap().clone()
    }
}
