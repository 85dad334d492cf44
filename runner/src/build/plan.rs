//! One build: its commands, its key, and the run of the compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xxhash_rust::xxh3::Xxh3;

use super::cache::Lease;
use super::inputs::Inputs;
use super::languages::{Language, Marks};
use super::{Builder, Program, Purpose, Recipe, java};
use crate::clean_text::read_bytes;
use crate::model::{Exit, Limits, MIB, Profile, Size, Stop};
use crate::process::{self, Cancel, Launch, Launcher};

const LARGEST_SOURCE: u64 = 64 * MIB;

pub struct Plan<'a> {
    /// Covers the commands, the compiler and the main source.
    pub key: u128,
    recipe: Recipe<'a>,
    language: &'a Language,
    text: Vec<u8>,
    compiler: Option<PathBuf>,
    /// The marks that do not depend on where the build lands.
    marks: Marks,
    /// For a compiler that lists no files: the names and texts that it is given, the source first.
    copies: Vec<(OsString, Vec<u8>)>,
}

impl<'a> Plan<'a> {
    pub fn new(builder: &Builder<'a>, recipe: Recipe<'a>) -> Result<Plan<'a>> {
        let text = read_source(&recipe)?;
        let language = builder.languages.of(recipe.source)?;
        let compiler = match (recipe.compiler, language.build.first()) {
            (Some(compiler), _) => Some(compiler.to_owned()),
            (None, name) => name.map(|name| locate(name, language)).transpose()?,
        };
        let identity = match &compiler {
            Some(compiler) => identify(builder, compiler, language, recipe.folder)?,
            None => String::new(),
        };

        let (edition, flags) = rust_options(builder.profile, recipe.purpose);
        let mut marks = Marks::default()
            .with("{edition}", [edition.to_string()])
            .with("{define}", flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| &pair[1]))
            .with("{flags}", flags)
            .with("{link_stack}", process::stack_link_flag(recipe.stack, &identity));
        if !language.run[0].contains('{') {
            marks = marks.with("{interpreter}", [locate(&language.run[0], language)?]);
        }
        let mut copies = Vec::new();
        if !language.lists_files() {
            let text = read_bytes(&recipe.folder.join(recipe.source), LARGEST_SOURCE)?;
            let mut stem = "main".to_owned();
            if language.run.iter().any(|word| word.contains("{class}")) {
                let classes = java::classes(&String::from_utf8_lossy(&text));
                (stem, marks) = (classes.file, marks.with("{class}", [classes.main]));
            }
            copies.push((format!("{stem}.{}", language.extensions[0]).into(), text));
            copies.extend(neighbours(builder, &recipe, language)?);
        }

        let mut hasher = Xxh3::new();
        let name = language.lists_files().then_some(recipe.source);
        hasher.update(format!("{:?}", (marks.fill(&language.build), identity, name)).as_bytes());
        if recipe.purpose == Purpose::Debug {
            // Debug information names the sources by their full paths.
            hasher.update(std::path::absolute(recipe.folder)?.as_os_str().as_encoded_bytes());
        }
        for (name, text) in &copies {
            hasher.update(format!("{name:?}{}", text.len()).as_bytes());
            hasher.update(text);
        }
        hasher.update(&text);
        Ok(Plan { key: hasher.digest128(), recipe, language, text, compiler, marks, copies })
    }

    pub fn source_is_unchanged(&self) -> bool {
        read_source(&self.recipe).is_ok_and(|text| text == self.text)
    }

    /// The source's path, spelt so that no compiler takes it for a flag or a file of flags.
    pub fn source_argument(&self) -> PathBuf {
        match self.recipe.source.as_os_str().as_encoded_bytes() {
            [b'-' | b'@', ..] => Path::new(".").join(self.recipe.source),
            _ => self.recipe.source.into(),
        }
    }

    fn marks_in(&self, files: &Path) -> Marks {
        let source = self.copies.first().map_or_else(|| self.source_argument(), |(name, _)| files.join(name));
        (self.marks.clone())
            .with("{source}", [source])
            .with("{binary}", [binary_in(files)])
            .with("{folder}", [files])
    }

    /// What the compiler read, and its words if it refused the source.
    pub fn compile(&self, build: &Path, cancel: &Cancel) -> Result<(Inputs, Option<String>)> {
        // Where rustc puts it unasked, since it cannot be given a path with a comma.
        let (files, list) = (build.join("files"), build.join("files/main.d"));
        // In reverse, so that the source wins its name from a neighbour.
        for (name, text) in self.copies.iter().rev() {
            fs::write(files.join(name), text)
                .with_context(|| format!("cannot write in {}", files.display()))?;
        }
        let folder = if self.copies.is_empty() { self.recipe.folder } else { &files };
        let Some(compiler) = &self.compiler else {
            return Ok((Inputs::default(), None));
        };
        let mut command = vec![compiler.into()];
        command.extend(self.marks_in(&files).with("{deps}", [&list]).fill(&self.language.build[1..]));
        let launch = Launch::of_compiler(command, folder);
        let mut launcher = Launcher::start()?;
        let run = launcher.capture(&launch, None, None, cancel)?;

        let listed = fs::read(&list).map(|list| Inputs::parse(&String::from_utf8_lossy(&list)));
        let _ = fs::remove_file(&list);
        if run.execution.succeeded() {
            ensure!(
                listed.is_ok() || !self.language.lists_files(),
                "{} did not list the files that it read\nhelp: check {{deps}} in [languages.{}]",
                compiler.display(),
                self.language.name
            );
            return Ok((listed.unwrap_or_default(), None));
        }

        let mut words = run.log;
        if let Some((name, _)) = self.copies.first() {
            let inside = files.join("").to_string_lossy().into_owned();
            words = words
                .replace(&inside, "")
                .replace(&*name.to_string_lossy(), &self.recipe.source.to_string_lossy());
        }
        let has_room = |folder: &Path| process::has_room(folder, 8 * MIB as usize);
        if words.contains("No space left on device") || !has_room(build) || !has_room(&launcher.path("")) {
            bail!(
                "cannot build: the disk is full\nhelp: free some space in {} and in the temporary folder",
                build.display()
            );
        }
        let words = match (run.execution.stopped, run.execution.exit) {
            (Some(Stop::Memory), _) => {
                format!("the compiler needs more than {}", Size(Limits::COMPILER.memory))
            }
            (Some(_), _) => format!("the compiler needs more than {} s", Limits::COMPILER.time.as_secs()),
            (None, exit @ Exit::Signal(_)) => {
                bail!("{} crashed ({})\n{words}", compiler.display(), process::exit_name(exit))
            }
            _ if words.starts_with("error: linker `") => {
                bail!("rustc has no linker: {words}help: install your system's C build tools")
            }
            _ => words,
        };
        Ok((listed.unwrap_or_default(), Some(words)))
    }

    pub fn program(self, lease: Lease, inputs: &Inputs) -> Program {
        let mut run = self.language.run.clone();
        if !run[0].contains('{') {
            run[0] = "{interpreter}".into();
        }
        let (source, marks) = (self.recipe.source.into(), self.marks_in(&lease.files()));
        Program {
            source,
            binary: binary_in(&lease.files()),
            files: inputs.files.clone(),
            reads_variables: !inputs.variables.is_empty(),
            copy: self.copies.first().map(|(name, _)| lease.files().join(name)),
            run,
            marks,
            _lease: lease,
        }
    }
}

/// A helper may use the units, modules or classes beside it. A solution is one file.
fn neighbours(builder: &Builder, recipe: &Recipe, language: &Language) -> Result<Vec<(OsString, Vec<u8>)>> {
    if recipe.purpose != Purpose::Helper {
        return Ok(Vec::new());
    }
    let folder = recipe.folder.join(recipe.source).with_file_name("");
    let mut paths: Vec<_> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.is_file() && builder.languages.of(path).is_ok_and(|other| other.name == language.name)
    });
    paths.sort();
    paths
        .iter()
        .map(|path| Ok((path.file_name().unwrap_or_default().into(), read_bytes(path, LARGEST_SOURCE)?)))
        .collect()
}

fn binary_in(files: &Path) -> PathBuf {
    files.join(format!("main{}", std::env::consts::EXE_SUFFIX))
}

fn read_source(recipe: &Recipe) -> Result<Vec<u8>> {
    let (path, name) = (recipe.folder.join(recipe.source), recipe.source.display());
    ensure!(path.is_file(), "there is no source file at {name}\nhelp: check the path");
    ensure!(
        path.metadata()?.len() <= LARGEST_SOURCE,
        "{name} is too large for a source: the limit is {}",
        Size(LARGEST_SOURCE)
    );
    fs::read(&path).with_context(|| format!("cannot read {name}"))
}

fn locate(program: &str, language: &Language) -> Result<PathBuf> {
    process::find_program(program).with_context(|| match &*language.name {
        "rust" => format!(
            "cannot find the compiler `{program}` on PATH\n\
             help: install Rust from https://rustup.rs, then open a new terminal"
        ),
        name => format!(
            "cannot find `{program}` on PATH, and {name} sources need it\n\
             help: install it, or name another under [languages.{name}] in runner.toml"
        ),
    })
}

/// Text that changes when the compiler does. rustup picks a toolchain by the folder.
fn identify(builder: &Builder, compiler: &Path, language: &Language, folder: &Path) -> Result<String> {
    let mut known = builder.identities.lock().unwrap();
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

fn rust_options(profile: &Profile, purpose: Purpose) -> (u16, Vec<String>) {
    let mut flags = profile.flags();
    match purpose {
        Purpose::Judged => {}
        Purpose::Checked => flags.push("-Coverflow-checks=on".into()),
        Purpose::Debug => {
            // Older compilers refuse `-O` beside an `opt-level`.
            flags.retain(|flag| flag != "-O");
            flags.extend(
                ["-Copt-level=0", "-Cdebug-assertions=off", "-Coverflow-checks=on", "-g"].map(String::from),
            );
        }
        Purpose::Helper => return (profile.edition().max(Profile::DEFAULT_EDITION), vec!["-O".into()]),
    }
    (profile.edition(), flags)
}
