//! Writes a package into the workspace, all or nothing.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result};
use xxhash_rust::xxh3::Xxh3;

use super::audition;
use super::package::{Content, Package, Test};
use crate::clean_text::{Clean, Quirks, read_bytes};
use crate::compile::{Context, hash_into};
use crate::description::Description;
use crate::files::NewFiles;
use crate::model::{
    Diagnostic, Draft, Event, FormatText, Imported, Listener, MIB, Problem, TestCase, count, some_of,
};
use crate::process::Cancelled;
use crate::scaffold::description::{drafted_output, quoted};
use crate::scaffold::source::{Needs, first_source};
use crate::scaffold::{self, template};
use crate::statement::{Asker, Plan};
use crate::suite::Cases;
use crate::workspace::{Settings, Workspace};
use crate::{statement, suite};

struct Installer<'a> {
    package: Package,
    workspace: &'a Workspace,
    context: &'a Context<'a>,
    listener: &'a dyn Listener,
    files: &'a mut NewFiles,
    took: Vec<String>,
    asker: Option<Asker<'a>>,
    draft: Option<Draft>,
    plan: Option<Plan>,
}

/// Makes a workspace if there is none. The `asker` is asked what a statement leaves open.
pub fn install(
    mut package: Package,
    name: Option<&str>,
    listener: &dyn Listener,
    asker: Option<Asker>,
) -> Result<Imported> {
    let mut files = NewFiles::default();
    let workspace = &scaffold::workspace_or_new(&mut files)?;
    let context = &workspace.context(listener);
    let name = match name {
        Some(name) if workspace.names()?.iter().any(|known| known == name) => name.into(),
        Some(name) => scaffold::problem_name(name)?,
        None => own_name(&package, workspace)?,
    };
    package.set_judge(&workspace.judges);
    package.tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    package.left_out = package.losses();
    if !package.lost_tests.is_empty() {
        package.set("required_tests", package.lost_tests.clone());
    }
    let lacks = |key| package.states_limits && package.setting(key).is_none();
    if (lacks("time_limit") && package.derivation.is_none()) || lacks("memory_limit") {
        package.settings_notes.push(
            "it lacks a limit of time or memory, so the default stands: copy it from the statement".into(),
        );
    }
    let lone: Vec<_> =
        package.tests.iter().filter(|test| test.answer.is_none()).map(|test| &test.name).collect();
    let has_reference = package.setting("reference").is_some() || package.needs_reference;
    if !lone.is_empty() && has_reference && !package.is_interactive {
        package.set("answers_from_reference", true);
    } else if !lone.is_empty() && (!package.is_interactive || package.setting("checker").is_some()) {
        package.notes.push(format!("no answer came with test {}", some_of(&lone, 5)));
    }
    if package.test_names().is_empty() && !package.is_interactive {
        package.notes.push(format!("it has no tests: save one with `runner add {name}`"));
    }

    let folder = workspace.tests_folder(&name)?;
    let mut installer = Installer {
        package,
        workspace,
        context,
        listener,
        files: &mut files,
        took: Vec::new(),
        asker,
        draft: None,
        plan: None,
    };
    match folder.is_dir() {
        true => installer.extend(&name, &folder)?,
        false => installer.create(&name, &folder)?,
    }
    let Installer { package, took, draft, .. } = installer;
    let mut notes: Vec<_> = package.notes.into_iter().map(Diagnostic::note).collect();
    notes.extend(scaffold::finish(workspace.root()?, files).note);
    let source = Workspace::open(Some(workspace.root()?.into()), None)?
        .sources()?
        .get(&name)
        .map(|twins| twins[0].clone());
    Ok(Imported { source, name, format: package.format, took, left_out: package.left_out, notes, draft })
}

/// Two problems may share a title, and must not share their tests.
fn own_name(package: &Package, workspace: &Workspace) -> Result<String> {
    let base = scaffold::name_from_title(&package.title);
    // Some judges name the problem in the query, so only the page's language is dropped.
    let page = |url: &str| url.split('#').next()?.split("?locale=").next().map(String::from);
    for name in [base.clone()].into_iter().chain((2..1000).map(|number| format!("{base}_{number}"))) {
        let theirs = Settings::read(&workspace.tests_folder(&name)?.join("problem.toml"))?.url;
        if theirs.zip(package.setting("url")).is_none_or(|(theirs, ours)| page(&theirs) == page(ours)) {
            return Ok(name);
        }
    }
    Ok(base)
}

impl Installer<'_> {
    fn create(&mut self, name: &str, folder: &Path) -> Result<()> {
        // Under a hidden name until it is whole, so that even a crash leaves no half of a problem.
        let stage = tempfile::Builder::new()
            .prefix(".import-")
            .tempdir_in(self.workspace.tests_folder("")?)
            .context("cannot write in testdata/")?;
        let unfinished = stage.path().join("problem");
        let mut staged = NewFiles::default();
        staged.folder(&unfinished)?;
        let settings =
            toml::from_str::<Settings>(&(self.package.settings_text() + &self.package.tables_text()?));
        let settings = settings.map_err(|error| {
            anyhow::anyhow!("the package has a setting that cannot be used: {}", error.message())
        })?;
        settings.resolve(name, &unfinished, &self.workspace.profile)?;

        let tests = std::mem::take(&mut self.package.tests);
        write_tests(&self.package, self.context, &tests, &unfinished, HashSet::new(), &mut staged)?;
        self.took.push(count(tests.len(), "test"));
        self.took.extend(self.package.tables_summary());
        for (path, entry) in &self.package.files {
            let package = &self.package;
            // As in BAPCtools, a submission gets no constants: a contestant's would not.
            let takes_constants = !package.constants.is_empty() && !path.starts_with("solutions/");
            let text = takes_constants
                .then(|| package.archive.text(entry).ok())
                .flatten()
                .filter(|text| text.contains("{{"));
            match text {
                Some(text) => {
                    staged.write(&unfinished.join(path), package.with_constants(text).as_bytes())?
                }
                None => package.archive.read(entry, |file| staged.write(&unfinished.join(path), file))?,
            }
        }
        let solutions: Vec<_> =
            self.package.files.iter().filter_map(|(path, _)| path.strip_prefix("solutions/")).collect();
        self.took.extend((!solutions.is_empty()).then(|| format!("solutions {}", some_of(&solutions, 5))));

        self.write_settings(&unfinished, "")?;
        if self.package.needs_reference || self.package.derivation.is_some() {
            self.audition(name, &unfinished)?;
        }
        self.package.notes.append(&mut self.package.settings_notes);
        self.took.extend(
            self.package
                .settings_text()
                .lines()
                .filter(|line| !line.starts_with("required_tests"))
                .map(String::from),
        );
        self.draft = self.describe(name, &unfinished, &mut staged)?;
        if !self.workspace.sources()?.contains_key(name) {
            self.write_source(name)?;
        }
        self.context.cancel.check()?;
        fs::rename(&unfinished, folder).with_context(|| format!("cannot make {}", folder.display()))?;
        staged.keep();
        Ok(())
    }

    fn write_settings(&self, folder: &Path, more_keys: &str) -> Result<()> {
        let text = self.package.settings_text() + more_keys + &self.package.tables_text()?;
        crate::files::replace(&folder.join("problem.toml"), text.as_bytes())
    }

    fn audition(&mut self, name: &str, folder: &Path) -> Result<()> {
        let problem = self.workspace.problem_in(folder, name, &Settings::default())?;
        let mut context = self.workspace.context(self.listener);
        context.cancel = self.context.cancel.until(audition::deadline());
        let mut found = audition::hold(&context, &problem, self.package.derivation)?;
        self.context.cancel.check()?;
        if let Some(seconds) = found.seconds {
            self.package.set_limit("time_limit", &format!("{seconds:.3}"), "s")?;
        }
        if let Some(reference) = found.reference.filter(|_| self.package.needs_reference) {
            self.package.set("reference", reference);
        }
        self.package.notes.append(&mut found.notes);
        self.write_settings(folder, "")
    }

    /// The user's own solution if one came, or else a first one from a template.
    fn write_source(&mut self, name: &str) -> Result<()> {
        let root = self.workspace.root()?;
        if let Some(own) = &self.package.source {
            let path =
                root.join("problems").join(name).with_added_extension(own.extension().unwrap_or_default());
            self.took.push(format!("the solution {}", own.display()));
            return self.files.write(&path, fs::File::open(own)?);
        }
        if let Some(template) =
            self.workspace.template.as_ref().filter(|template| Path::new(template).is_dir())
        {
            // The package decides what goes in the problem's own folder.
            for (path, bytes) in template::render(template, name)? {
                if !path.starts_with(&format!("testdata/{name}/")) && !root.join(&path).exists() {
                    self.files.write(&root.join(path), &bytes[..])?;
                }
            }
            return Ok(());
        }
        let needs = Needs {
            template: self.workspace.template.as_deref(),
            input_file: self.package.setting("input_file"),
            output_file: self.package.setting("output_file"),
            is_interactive: self.package.is_interactive,
            starter: self.plan.as_ref().map(|plan| scaffold::starter(plan, "let answer = 0;")),
        };
        self.files.write(&root.join(format!("problems/{name}.rs")), first_source(name, &needs)?.as_bytes())
    }

    /// Saves the statement, and drafts a description from it and the samples that were just written.
    fn describe(&mut self, name: &str, folder: &Path, staged: &mut NewFiles) -> Result<Option<Draft>> {
        let Some(text) = self.package.statement.take() else { return Ok(None) };
        staged.write(&folder.join("statement.md"), text.as_bytes())?;
        self.took.push("the statement".into());
        if self.package.is_interactive {
            return Ok(None);
        }
        let problem = self.workspace.problem_in(folder, name, &Settings::default())?;
        // The jury's own tests settle more than the user's answers would.
        let asker = self.asker.filter(|_| !self.package.has_hidden_tests);
        self.context.announce(Event::Asking);
        let (mut draft, plan) = match statement::draft(&text, &suite::samples(&problem), asker) {
            Ok(drafted) => drafted,
            Err(error) if error.is::<Cancelled>() => return Err(error),
            Err(error) => {
                self.package
                    .left_out
                    .push(format!("a description of the input: {}", Diagnostic::of(&error).message));
                return Ok(None);
            }
        };
        if self.package.has_hidden_tests && !fits_tests(&draft, &problem)? {
            let note = format!(
                "the statement gave no sure description of the input; `runner describe {name}` drafts one to complete"
            );
            self.package.notes.push(note);
            return Ok(None);
        }
        let mut keys = format!("input_format = {}\n", quoted(&draft.text()));
        // The samples of a package say too little of its other answers.
        if !self.package.has_hidden_tests {
            draft.output = drafted_output(&problem, &text, &draft);
            keys.extend(draft.output.iter().map(|output| format!("output_format = {}\n", quoted(output))));
        }
        self.write_settings(folder, &keys)?;
        self.plan = plan;
        Ok(Some(draft))
    }

    /// Adds the tests whose input the problem lacks.
    fn extend(&mut self, name: &str, folder: &Path) -> Result<()> {
        let (package, mut known) = (&self.package, HashMap::new());
        let on_disk = |path: &Path| {
            fingerprint(&mut fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?)
        };
        for case in Cases::find(folder)?.all {
            known
                .insert(on_disk(&case.input)?, (case.name, case.answer.as_deref().map(on_disk).transpose()?));
        }
        self.context.announce(Event::Started { name: "comparing", steps: package.tests.len() });
        let (mut is_new, mut conflicts) = (Vec::new(), Vec::new());
        for test in &package.tests {
            self.context.cancel.check()?;
            let of = |content: &Content| package.read(content, fingerprint);
            let (input, answer) = (of(&test.input)?, test.answer.as_ref().map(of).transpose()?);
            is_new.push(!known.contains_key(&input));
            let (twin, their_answer) = known.entry(input).or_insert((test.name.clone(), answer));
            conflicts.extend(
                (answer.is_some() && *their_answer != answer).then(|| format!("{} (as {twin})", test.name)),
            );
            self.context.announce(Event::Stepped);
        }

        let all = std::mem::take(&mut self.package.tests);
        let (total, mut is_new) = (all.len(), is_new.into_iter());
        let tests: Vec<_> = all.into_iter().filter(|_| is_new.next() == Some(true)).collect();
        let stem = |path: &Path| crate::model::shown(&path.with_extension(""), folder).to_lowercase();
        let taken =
            crate::workspace::files_in(folder, usize::MAX, None)?.iter().map(|path| stem(path)).collect();
        let names = write_tests(&self.package, self.context, &tests, folder, taken, self.files)?;
        self.took.push(format!("{}; {} already there", count(tests.len(), "new test"), total - tests.len()));
        self.took.extend((!names.is_empty()).then(|| format!("as {}", some_of(&names, 8))));
        if !conflicts.is_empty() {
            self.package.left_out.push(format!(
                "test {}: the input is there already, with another answer or none; to take this answer, remove that test and import again",
                some_of(&conflicts, 5)
            ));
        }
        if !self.package.tables.generated.is_empty() {
            self.package.left_out.insert(
                0,
                format!("{} by command: {name} exists", count(self.package.tables.generated.len(), "test")),
            );
        }
        if !self.package.settings.is_empty() || !self.package.files.is_empty() {
            self.package.left_out.push(format!(
                "limits, settings, helpers and solutions: {name} exists, so only tests are added"
            ));
        }
        self.package.notes.push(format!("{name} existed already. If this is another problem, remove the new tests and import it with --name"));
        Ok(())
    }
}

/// A wrong description would call the jury's own tests invalid. Those still to be generated cannot
/// be tried, so with any of them only a draft that asks nothing will do.
fn fits_tests(draft: &Draft, problem: &Problem) -> Result<bool> {
    let format = FormatText::new(draft.text(), "");
    let Ok(description) = Description::parse(&format) else { return Ok(false) };
    let fits = |case: &TestCase| {
        read_bytes(&case.input, 64 * MIB).is_ok_and(|input| description.validate(&input).is_ok())
    };
    let is_read = !draft.is_shapeless && draft.guesses.is_empty() && draft.open_bounds.is_empty();
    Ok(is_read
        && (problem.generated.is_empty() || draft.is_complete())
        && Cases::find(&problem.tests)?.all.iter().all(fits))
}

/// Returns their names. `taken` holds names in lower case, since many disks ignore case.
fn write_tests(
    package: &Package,
    context: &Context,
    tests: &[Test],
    folder: &Path,
    mut taken: HashSet<String>,
    files: &mut NewFiles,
) -> Result<Vec<String>> {
    let mut written = Vec::new();
    context.announce(Event::Started { name: "importing", steps: tests.len() });
    for test in tests {
        context.cancel.check()?;
        let mut base = scaffold::portable(&test.name);
        // These two folders mean something else here.
        if ["limits/", "solutions/"].iter().any(|special| base.to_lowercase().starts_with(special)) {
            base.insert(0, '_');
        }
        let mut names = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        for (content, ending) in test.answer.iter().map(|answer| (answer, "out")).chain([(&test.input, "in")])
        {
            package.read(content, |file| files.write(&folder.join(format!("{name}.{ending}")), file))?;
        }
        context.announce(Event::Stepped);
        written.push(name);
    }
    Ok(written)
}

/// Equal for files that are equal once cleaned.
fn fingerprint(file: &mut dyn Read) -> Result<u128> {
    let mut hasher = Xxh3::new();
    hash_into(&mut hasher, Clean::new(file, &Quirks::default()))?;
    Ok(hasher.digest128())
}
