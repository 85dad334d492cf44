//! Helper programs that give a verdict, and the two protocols that they speak.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::Program;
use crate::clean_text::Text;
use crate::model::{Cause, Execution, Exit, Limits, Protocol, Ruling, Stop, Verdict, with_help};
use crate::process::{self, Cancel, Captured, Launcher};

/// How Python, Java and Pascal begin to report a crash.
pub const UNCAUGHT: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread \"", "Runtime error "];

/// The files of one call, in a folder of its own. They are copies, so a helper harms no test.
pub struct Call {
    pub folder: PathBuf,
    protocol: Protocol,
    extra: Vec<OsString>,
}

impl Call {
    pub fn stage(
        launcher: &mut Launcher,
        protocol: Protocol,
        extra: &[String],
        input: Option<&Text>,
        answer: Option<&Text>,
    ) -> Result<Call> {
        let folder = launcher.fresh_folder()?;
        for (name, text) in [("input", input), ("answer", answer)] {
            match text {
                Some(text) => text.save_as(&folder.join(name))?,
                None => drop(File::create(folder.join(name))?),
            }
        }
        if protocol == Protocol::Icpc {
            fs::create_dir(folder.join("feedback"))?;
        }
        Ok(Call { folder, protocol, extra: extra.iter().map(Into::into).collect() })
    }

    /// `output` is what a testlib checker reads, and what a testlib interactor writes.
    pub fn arguments(&self, output: &Path) -> Vec<OsString> {
        let [input, answer] = ["input", "answer"].map(|name| self.folder.join(name).into());
        let files = match self.protocol {
            Protocol::Testlib => [input, output.into(), answer],
            Protocol::Icpc => [input, answer, self.folder.join("feedback").join("").into()],
        };
        [&files[..], &self.extra].concat()
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let mut file = File::open(self.folder.join("feedback").join(name)).ok()?;
        Some(process::head_and_tail(&mut file, 4096).ok()?.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// What the end of a checker or an interactor means for the solution.
    pub fn ruling(&self, role: &str, program: &Program, run: &Captured) -> Ruling {
        let said = [self.feedback("judgemessage.txt"), self.feedback("teammessage.txt")];
        let said = said.into_iter().flatten().reduce(|a, b| a + "\n" + &b).unwrap_or_else(|| run.log.clone());
        let words = |what: &str| with_words(format!("the {role} {what}"), &said);
        let rule = |verdict, what: &str| Ruling::new(verdict, Cause::Checker, words(what));
        let fault = |what: &str| {
            let message = words(&format!("{} {what}", program.source().display()));
            Ruling::fault(with_help(
                message,
                match self.protocol {
                    Protocol::Testlib => format!(
                        "mend the {role} or the test. By the testlib protocol it is called as `INPUT OUTPUT ANSWER` \
                     and exits with 0 (AC), 1 (WA) or 2 (PE); if it exits with 42 and 43, set protocol = \"icpc\""
                    ),
                    Protocol::Icpc => format!(
                        "mend the {role} or the test. By the icpc protocol it is called as `INPUT ANSWER FEEDBACK_DIR` \
                     and exits with 42 (AC) or 43 (WA)"
                    ),
                },
            ))
        };
        let code = match exit_code(run) {
            Ok(code) => code,
            Err(what) => return fault(&what),
        };
        let partial =
            || rule(Verdict::WrongAnswer, "gave partial points, which the runner never counts as a pass");
        match (self.protocol, code) {
            // `_pc(n)` exits with n, and only its words tell it from the other outcomes.
            (Protocol::Testlib, _) if run.log.starts_with("partially correct") => partial(),
            (Protocol::Testlib, 7) => partial(),
            (Protocol::Testlib, 0) => Ruling::plain(Verdict::Accepted),
            (Protocol::Testlib, 2 | 4 | 8) => rule(Verdict::Presentation, "cannot read the output"),
            (Protocol::Testlib, 3) => fault("found a fault in the test or in itself"),
            (Protocol::Icpc, 42) => {
                let share = self.feedback("score_multiplier.txt");
                match self.feedback("score.txt").or(share.filter(|share| share.parse() != Ok(1.0))) {
                    Some(_) => partial(),
                    None => Ruling::plain(Verdict::Accepted),
                }
            }
            (Protocol::Testlib, 1) | (Protocol::Icpc, 43) => rule(Verdict::WrongAnswer, "rejects the output"),
            _ => fault(&ending(&run.execution)),
        }
    }
}

pub fn by_program(
    program: &Program,
    call: &Call,
    output: &Text,
    launcher: &mut Launcher,
    cancel: &Cancel,
) -> Result<Ruling> {
    let copy = call.folder.join("output");
    output.save_as(&copy)?;
    let launch = program.launch(&call.arguments(&copy), &call.folder, Limits::HELPER);
    let input = (call.protocol == Protocol::Icpc).then_some(&*copy);
    Ok(call.ruling("checker", program, &launcher.capture(&launch, input, None, cancel)?))
}

/// The exit code that a helper chose, or else how it broke.
pub fn exit_code(run: &Captured) -> Result<i32, String> {
    // Those languages crash with the very codes that mean WA and PE.
    let crashed = run.log.lines().any(|line| UNCAUGHT.iter().any(|words| line.starts_with(words)));
    match (run.execution.stopped, run.execution.exit) {
        (None, Exit::Code(1..)) if crashed => Err("crashed".into()),
        (None, exit @ Exit::Code(code)) if process::crash(exit).is_none() => Ok(code),
        _ => Err(ending(&run.execution)),
    }
}

/// How a helper ended, to follow its name.
pub fn ending(execution: &Execution) -> String {
    match execution.stopped {
        Some(Stop::Memory) => "ran out of memory".into(),
        Some(Stop::Output) => "wrote too much".into(),
        Some(_) => "ran out of time".into(),
        None => format!("ended with {}", process::exit_name(execution.exit)),
    }
}

/// A sentence, and the start of what the program said.
pub fn with_words(sentence: String, said: &str) -> String {
    let said: Vec<_> =
        said.trim().lines().take(8).map(|line| &line[..line.floor_char_boundary(300)]).collect();
    if said.is_empty() { sentence } else { format!("{sentence}: {}", said.join("\n")) }
}
