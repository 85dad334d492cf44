//! Decides whether the output of a clean run is right.

mod diagnose;
pub mod excerpt;
mod modes;
mod numbers;
pub mod program;
mod stream;

use anyhow::Result;

use crate::build::{Builder, Program};
use crate::clean_text::Text;
use crate::model::{Checker, Limits, Mode, Problem, Protocol, Ruling, Verdict};
use crate::process::{Cancel, Launcher};
use program::Call;

/// A problem's checker, built and ready.
pub struct Check {
    method: Method,
    needs_answer: bool,
    needs_final_newline: bool,
}

enum Method {
    Mode(Mode),
    Program(Box<Program>, Protocol, Vec<String>),
}

pub struct Texts<'a> {
    pub input: Option<&'a Text>,
    pub output: &'a Text,
    pub answer: Option<&'a Text>,
}

impl Check {
    pub fn prepare(builder: &Builder, problem: &Problem) -> Result<Check> {
        let method = match &problem.checker {
            Checker::Mode(mode) => Method::Mode(*mode),
            Checker::Program(source) => {
                let program = builder.helper("checker", source, &Limits::HELPER)?;
                Method::Program(program.into(), problem.protocol, problem.checker_args.clone())
            }
        };
        Ok(Check {
            method,
            needs_answer: !problem.judges_lone_input(),
            // An interactor's own notes are no output of the solution's.
            needs_final_newline: problem.needs_final_newline && problem.interactor.is_none(),
        })
    }

    pub fn rule(&self, texts: Texts, launcher: &mut Launcher, cancel: &Cancel) -> Result<Ruling> {
        let output = texts.output;
        let mut ruling = match (&self.method, texts.answer) {
            (Method::Mode(mode), Some(answer)) => diagnose::by_mode(*mode, output, answer)?,
            (Method::Program(program, protocol, extra), answer) if answer.is_some() || !self.needs_answer => {
                let call = Call::stage(launcher, *protocol, extra, texts.input, answer)?;
                program::by_program(program, &call, output, launcher, cancel)?
            }
            _ => Ruling::new(Verdict::Unchecked, "there is no answer to compare the output with")
                .help("save the right output beside the input, with the ending .out"),
        };
        if ruling.verdict == Verdict::Accepted
            && self.needs_final_newline
            && output.last_byte()?.is_some_and(|last| last != b'\n')
        {
            ruling = no_final_newline();
            ruling.evidence.output = Some(excerpt::around(output.reader()?, output.size()?)?);
        }
        if ruling.verdict != Verdict::Accepted && ruling.evidence.output.is_none() {
            ruling.evidence.output = Some(excerpt::head(output.reader()?, 12)?);
        }
        Ok(ruling)
    }
}

fn no_final_newline() -> Ruling {
    Ruling::new(Verdict::Presentation, "the output does not end in a newline").help(
        "end the output with `println!()`: some judges insist on a final newline. \
         If yours does not, set final_newline = \"optional\" in problem.toml",
    )
}
