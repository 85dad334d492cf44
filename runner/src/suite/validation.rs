//! Whether an input keeps to its statement, by the description and by the validator program.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use crate::check::program::{ending, with_words};
use crate::clean_text::Text;
use crate::compile::{self, Context, Program, Purpose, Recipe};
use crate::description::Description;
use crate::model::{Code, Diagnostic, Exit, Limits, MIB, Problem, Protocol, some_of, with_help};
use crate::process::{Cancel, Launcher};

pub const LARGEST_INPUT: u64 = 1024 * MIB;

pub struct Validation {
    pub description: Option<Description>,
    programs: Vec<Program>,
    arguments: Vec<String>,
    limits: Limits,
    protocol: Protocol,
}

impl Validation {
    pub fn prepare(context: &Context, problem: &Problem) -> Result<Validation> {
        let build = |source: &Path| {
            compile::helper(context, "validator", &Recipe::new(source, &problem.profile, Purpose::Helper))
        };
        Ok(Validation {
            description: problem.input_format.as_ref().map(Description::parse).transpose()?,
            programs: problem
                .validator
                .iter()
                .chain(&problem.extra_validators)
                .map(|source| build(source))
                .collect::<Result<_>>()?,
            ..Validation::none(problem)
        })
    }

    pub fn none(problem: &Problem) -> Validation {
        Validation {
            description: None,
            programs: Vec::new(),
            arguments: problem.validator_args.clone(),
            limits: problem.helper_limits,
            protocol: problem.protocol,
        }
    }

    pub fn exists(&self) -> bool {
        self.description.is_some() || !self.programs.is_empty()
    }

    /// What a report that leans on the description must say of it.
    pub fn caveats(&self, is_generating: bool) -> Vec<Diagnostic> {
        let Some(description) = &self.description else { return Vec::new() };
        let mut caveats = description.remarks.clone();
        let open = description.open_bounds();
        if !open.is_empty() {
            let effect = if is_generating { "the samples are used in its place" } else { "any value passes" };
            let message = format!("a bound of {} is `?`, so {effect}", some_of(&open, 6));
            caveats.push(
                Diagnostic::unknown(Code::Untested, message)
                    .help("write the statement's bound in input_format"),
            );
        }
        caveats
    }

    /// What is wrong with the input, if anything.
    pub fn flaw(&self, input: &Text, launcher: &mut Launcher, cancel: &Cancel) -> Result<Option<String>> {
        self.flaw_under(None, input, launcher, cancel)
    }

    /// The same, with a group's own arguments if it has any.
    pub fn flaw_under(
        &self,
        arguments: Option<&[String]>,
        input: &Text,
        launcher: &mut Launcher,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        if let Some(description) = &self.description
            && let Err(flaw) = description.validate(&input.bytes(LARGEST_INPUT)?)
        {
            return Ok(Some(flaw));
        }
        self.ask_all(arguments.unwrap_or(&self.arguments), input, launcher, cancel)
    }

    /// A warning, if the validator passes what no statement could allow.
    pub fn accepts_anything(&self, launcher: &mut Launcher, cancel: &Cancel) -> Result<Option<Diagnostic>> {
        let Some(program) = self.programs.first() else { return Ok(None) };
        let mut file = launcher.new_log()?;
        std::io::Write::write_all(&mut file, "\x01 -987654321  plainly wrong \u{a4}\n\n \n".as_bytes())?;
        let flaw = self.validators_flaw(&Text::raw(file, Path::new("a wrong input")), launcher, cancel);
        cancel.check()?;
        let message =
            format!("the validator {} accepts an input that is plainly wrong", program.source().display());
        let help = "it must read the test from standard input, and fail if the test breaks the statement";
        Ok(matches!(flaw, Ok(None)).then(|| Diagnostic::warning(Code::Validation, message).help(help)))
    }

    /// For an input that the description made, which fits it by construction.
    pub fn validators_flaw(
        &self,
        input: &Text,
        launcher: &mut Launcher,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        self.ask_all(&self.arguments, input, launcher, cancel)
    }

    fn ask_all(
        &self,
        arguments: &[String],
        input: &Text,
        launcher: &mut Launcher,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let arguments: Vec<_> = arguments.iter().map(Into::into).collect();
        for program in &self.programs {
            if let Some(flaw) = self.ask(program, &arguments, input, launcher, cancel)? {
                return Ok(Some(flaw));
            }
        }
        Ok(None)
    }

    fn ask(
        &self,
        program: &Program,
        arguments: &[OsString],
        input: &Text,
        launcher: &mut Launcher,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let folder = launcher.fresh_folder()?;
        input.save_as(&folder.join("input"))?;
        let run = launcher.capture(
            &program.launch(arguments, &folder, self.limits),
            Some(&folder.join("input")),
            None,
            cancel,
        )?;
        if run.execution.stopped.is_some() {
            bail!(with_help(
                format!("the validator {} {}", program.source().display(), ending(&run.execution)),
                "it must read the test from standard input, and end"
            ));
        }
        // A failed assertion is the usual way to say "invalid", so a crash counts as that.
        let valid = Exit::Code(if self.protocol == Protocol::Icpc { 42 } else { 0 });
        Ok((run.execution.exit != valid)
            .then(|| with_words(format!("the validator {}", ending(&run.execution)), &run.log)))
    }
}
