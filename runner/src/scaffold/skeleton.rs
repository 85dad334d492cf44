//! `runner add --checker` and its like: a helper to fill in, and the key that names it.

use anyhow::{Context, Result, ensure};

use super::source::{Needs, first_source};
use super::{edit_toml, finish, template};
use crate::files::NewFiles;
use crate::model::{Made, with_help};
use crate::workspace::{Settings, Workspace, toml_file};

/// `keys` are those of problem.toml.
pub fn add(workspace: &Workspace, name: &str, keys: &[&str]) -> Result<Made> {
    let problem = workspace.problem(name, &Settings::default())?;
    let needs = Needs {
        input_file: problem.input_file.as_deref(),
        output_file: problem.output_file.as_deref(),
        ..Needs::default()
    };
    let from_template = |kind: &str, file: &str| {
        let found = template::render(kind, name)?.into_iter().find(|(path, _)| path.ends_with(file));
        found.map(|(_, text)| text).context("the template lacks that helper")
    };
    let mut files = NewFiles::default();
    for &key in keys {
        let text = match key {
            "checker" => from_template("checker", "checker.rs")?,
            "interactor" => from_template("interactive", "interactor.rs")?,
            "generator" => include_bytes!("starter/generator.txt").to_vec(),
            _ => first_source(name, &needs)?.into_bytes(),
        };
        files.write(&problem.tests.join(format!("{key}.rs")), &text[..])?;
    }
    ensure!(
        problem.protocol == crate::model::Protocol::Testlib
            || !keys.iter().any(|key| ["checker", "interactor"].contains(key)),
        with_help(
            format!(
                "the skeleton speaks testlib's protocol, and {name} has protocol = \"{}\"",
                problem.protocol.name()
            ),
            "remove that key from problem.toml, if no other helper needs it"
        )
    );
    edit_toml(&toml_file::find(&problem.tests.join("problem.toml"))?, |settings| {
        for &key in keys {
            let named = settings.get(key).and_then(|named| named.as_str()).unwrap_or_default();
            ensure!(
                named.is_empty() || !problem.tests.join(named).is_file() || named == format!("{key}.rs"),
                with_help(
                    format!("it has a {key} already, {named}"),
                    "edit that one, or remove its key first"
                )
            );
            settings[key] = toml_edit::value(format!("{key}.rs"));
        }
        Ok(())
    })?;
    Ok(finish(workspace.root()?, files))
}
