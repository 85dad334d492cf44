//! The first source of an imported problem.

use anyhow::{Context, Result};

use super::reading_code::Starter;
use super::template;

#[derive(Default)]
pub struct SourceOptions<'a> {
    /// A built-in one, for a problem that calls for no other.
    pub template: Option<&'a str>,
    pub input_file: Option<&'a str>,
    pub output_file: Option<&'a str>,
    pub is_interactive: bool,
    /// The code that reads the input.
    pub starter: Option<Starter>,
}

/// From the template that fits, with the problem's own file names.
pub fn first_source(name: &str, needs: &SourceOptions) -> Result<String> {
    let kind = if needs.is_interactive {
        "interactive"
    } else if needs.input_file.or(needs.output_file).is_some() {
        "files"
    } else {
        needs.template.unwrap_or("plain")
    };
    let found = template::render(kind, name)?.into_iter().find(|(path, _)| path.starts_with("problems/"));
    let (_, source) = found.context("the template has no source")?;
    let read_stdin = "io::read_to_string(io::stdin())?.into_bytes()";
    let read = needs.input_file.map_or(read_stdin.into(), |name| format!("fs::read({name:?})?"));
    let write = needs.output_file.map_or("io::stdout()".into(), |name| format!("File::create({name:?})?"));
    let imports = match (needs.input_file, needs.output_file) {
        (None, _) => "use std::fs::File;",
        (_, None) => "use std::fs;",
        _ => "use std::fs::{self, File};",
    };
    let source = String::from_utf8(source)?
        .replace("use std::fs::{self, File};", imports)
        .replace("fs::read(\"input.txt\")?", &read)
        .replace("File::create(\"output.txt\")?", &write);
    Ok(needs.starter.as_ref().and_then(|starter| with_starter(&source, starter)).unwrap_or(source))
}

/// `solve` gets the new body, and `impl Input`, which ends the file, the methods that it calls.
fn with_starter(source: &str, starter: &Starter) -> Option<String> {
    let (before, rest) = source.split_once("fn solve(")?;
    let (signature, rest) = rest.split_once('\n')?;
    let (_, after) = rest.split_once("\n}\n")?;
    let after = after.trim_end().strip_suffix('}')?;
    let Starter { body, methods } = starter;
    // Until the solution is written, the warnings would only say that nothing is used.
    Some(format!("{before}#[allow(unused)]\nfn solve({signature}\n{body}}}\n{after}{methods}}}\n"))
}
