//! One call of a checker or an interactor: its files, its arguments, and the ruling that follows.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reply::{self, HelperOutput, Reply};
use crate::clean_text::Text;
use crate::compile::Program;
use crate::model::{
    Cause, Execution, Exit, Limits, Problem, Protocol, Ruling, Stop, Terms, Verdict, with_help,
};
use crate::process::{self, Cancel, Captured, Launch, Launcher};

/// How Python, Java and Pascal begin to report a crash.
pub const UNCAUGHT: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread \"", "Runtime error "];

/// What a checker is told that a test is worth, where it has no points of its own.
const USUAL_WORTH: f64 = 100.0;

/// A checker or an interactor, and how it is called.
pub struct Helper {
    pub role: &'static str,
    pub program: Program,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
    limits: Limits,
    is_on_eolymp: bool,
}

/// The files of one call, in a folder of its own. They are copies, so a helper harms no test.
pub struct Call<'a> {
    helper: &'a Helper,
    terms: &'a Terms,
    folder: PathBuf,
}

/// A helper's reply, and the words that came with it.
pub struct Heard {
    pub reply: Reply,
    pub words: String,
}

impl Helper {
    pub fn new(role: &'static str, program: Program, problem: &Problem) -> Helper {
        Helper {
            role,
            program,
            protocol: problem.protocol,
            arguments: problem.checker_args.clone(),
            limits: problem.helper_limits,
            is_on_eolymp: problem.profile.name == "eolymp" || problem.protocol == Protocol::EolympLegacy,
        }
    }

    /// A file that is missing is given as an empty one.
    pub fn stage<'a>(
        &'a self,
        launcher: &mut Launcher,
        terms: &'a Terms,
        input: Option<&Text>,
        answer: Option<&Text>,
    ) -> Result<Call<'a>> {
        let folder = launcher.fresh_folder()?;
        for (name, text) in [("input", input), ("answer", answer)] {
            match text {
                Some(text) => text.save_as(&folder.join(name))?,
                None => drop(File::create(folder.join(name))?),
            }
        }
        if self.protocol == Protocol::Icpc {
            fs::create_dir(folder.join("feedback"))?;
        }
        Ok(Call { helper: self, terms, folder })
    }

    /// Runs it as a checker.
    pub fn ask(&self, texts: super::Texts, launcher: &mut Launcher, cancel: &Cancel) -> Result<Heard> {
        let call = self.stage(launcher, texts.terms, texts.input, texts.answer)?;
        let output = call.output();
        texts.output.save_as(&output)?;
        let stdin = (self.protocol == Protocol::Icpc).then_some(&*output);
        let stdout = (self.protocol == Protocol::Cms).then(|| call.folder.join("outcome"));
        let run = launcher.capture(&call.launch(self.limits), stdin, stdout.as_deref(), cancel)?;
        Ok(call.hear(&run))
    }

    /// `full` is the number of points that makes a full score.
    pub fn ruling(&self, heard: &Heard, full: f64) -> Ruling {
        let words = |what: &str| with_words(format!("the {} {what}", self.role), &heard.words);
        let rule = |verdict, what: &str| Ruling::new(verdict, Cause::Checker, words(what));
        let scored = |share: f64, what: String| match share {
            // Checkers print a score with a few digits.
            0.999_999.. => Ruling::plain(Verdict::Accepted),
            ..=0.0 => rule(Verdict::WrongAnswer, "gives no points"),
            _ => Ruling { partial: Some(share), ..rule(Verdict::WrongAnswer, &what) },
        };
        let fault = |what: &str| {
            let message = words(&format!("{} {what}", self.program.source().display()));
            Ruling::fault(with_help(message, self.how_it_is_called()))
        };
        match &heard.reply {
            Reply::Accepted => Ruling::plain(Verdict::Accepted),
            Reply::Wrong => rule(Verdict::WrongAnswer, "rejects the output"),
            Reply::Unreadable => rule(Verdict::Presentation, "cannot read the output"),
            Reply::Share(share) => {
                scored(*share, format!("gives partial points, {:.0}%", (share * 100.0).floor()))
            }
            Reply::Points(points) if *points >= full => Ruling::plain(Verdict::Accepted),
            Reply::Points(points) => {
                scored(points / full, format!("gives partial points, {points} of {full}"))
            }
            Reply::Failed => fault("found a fault in the test or in itself"),
            Reply::Broken(what) => fault(what),
        }
    }

    fn how_it_is_called(&self) -> String {
        let rule = match self.protocol {
            Protocol::Testlib => {
                "`INPUT OUTPUT ANSWER` and exits with 0 (AC), 1 (WA) or 2 (PE); if it exits with 42 and 43, set protocol = \"icpc\""
            }
            Protocol::EolympLegacy => "`INPUT ANSWER OUTPUT` and exits with 0 (AC) or 1 (WA)",
            Protocol::Icpc => "`INPUT ANSWER FEEDBACK_DIR` and exits with 42 (AC) or 43 (WA)",
            Protocol::Cms => "`INPUT ANSWER OUTPUT`, prints a score from 0 to 1 and exits with 0",
        };
        let (role, protocol) = (self.role, self.protocol.name());
        format!("fix the {role} or the test. By the {protocol} protocol it is called as {rule}")
    }
}

impl Call<'_> {
    /// What a checker reads, and what a testlib interactor writes.
    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    pub fn launch(&self, limits: Limits) -> Launch {
        let helper = self.helper;
        let [input, output, answer] = ["input", "output", "answer"].map(|name| self.folder.join(name));
        let files = match helper.protocol {
            Protocol::Icpc => [&input, &answer, &self.folder.join("feedback").join("")].map(OsString::from),
            Protocol::Cms | Protocol::EolympLegacy if helper.role == "checker" => {
                [&input, &answer, &output].map(OsString::from)
            }
            _ => [&input, &output, &answer].map(OsString::from),
        };
        let extra = self.terms.overrides.checker_args.as_ref().unwrap_or(&helper.arguments);
        let arguments: Vec<_> = files.into_iter().chain(extra.iter().map(Into::into)).collect();
        let mut launch = helper.program.launch(&arguments, &self.folder, limits);

        // Eolymp's variables. Only a helper that was written for it looks at them.
        let group = self.terms.group.as_deref().unwrap_or("1");
        let group_number: String = group.chars().filter(char::is_ascii_digit).collect();
        let mut set = |name: &str, value: OsString| launch.variables.push((name.into(), value));
        set("INPUT_FILE", input.into());
        set("OUTPUT_FILE", output.into());
        set("ANSWER_FILE", answer.into());
        set("TEST_ID", self.terms.number.to_string().into());
        set("TEST_INDEX", self.terms.number.to_string().into());
        set("TEST_GROUP", group_number.parse::<u32>().unwrap_or(0).to_string().into());
        set("TEST_COST", stated_worth(self.terms).to_string().into());
        if helper.is_on_eolymp {
            set("EOLYMP", "1".into());
        }
        launch
    }

    pub fn hear(&self, run: &Captured) -> Heard {
        let file = |name: &str| short_text(&self.folder.join(name));
        let messages = [file("feedback/judgemessage.txt"), file("feedback/teammessage.txt")];
        let words =
            messages.into_iter().flatten().reduce(|a, b| a + "\n" + &b).unwrap_or_else(|| run.log.clone());
        let score = file("feedback/score.txt").or_else(|| file("outcome"));
        let multiplier = file("feedback/score_multiplier.txt");
        let reply = match exit_code(run) {
            Ok(code) => {
                reply::read(self.helper.protocol, &HelperOutput { code, log: &run.log, score, multiplier })
            }
            Err(what) => Reply::Broken(what),
        };
        Heard { reply, words }
    }
}

/// On a test that is worth nothing, a right and a wrong output would both get the full score.
pub fn stated_worth(terms: &Terms) -> f64 {
    terms.worth.filter(|worth| *worth > 0.0).unwrap_or(USUAL_WORTH)
}

fn short_text(path: &Path) -> Option<String> {
    let text = process::head_and_tail(&mut File::open(path).ok()?, 4096).ok()?;
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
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
