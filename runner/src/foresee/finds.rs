//! What was found, and where its input is put.

use anyhow::Result;

use super::Scout;
use crate::model::{Code, Diagnostic, Place, Ruling, Severity, visible};
use crate::scaffold::saved_test;

/// More crashes than this are mostly one fault.
const MOST_OF_A_CODE: usize = 3;
const QUOTED_BYTES: usize = 200;
const QUOTED_LINES: usize = 8;

pub struct Find {
    pub finding: Diagnostic,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// Only the checked build shows it.
    pub needs_checks: bool,
    /// Its time grows as a power of the size, on values that are nothing special.
    pub follows_from_size: bool,
}

impl Find {
    pub fn new(finding: Diagnostic, input: Vec<u8>) -> Find {
        Find { finding, input, answer: None, needs_checks: false, follows_from_size: false }
    }
}

/// What tells one failure from another before it is examined.
#[derive(PartialEq)]
pub struct Signature {
    code: Option<Code>,
    place: Option<Place>,
}

impl Signature {
    pub fn of(ruling: &Ruling) -> Signature {
        let has_one_line = matches!(ruling.code(), Some(Code::Crash | Code::Overflow));
        Signature { code: ruling.code(), place: ruling.place.clone().filter(|_| has_one_line) }
    }
}

impl Scout<'_> {
    pub fn has_found(&self, code: Code) -> bool {
        self.finds.iter().any(|find| find.finding.code == code)
    }

    pub fn is_new(&self, ruling: &Ruling) -> bool {
        let signature = Signature::of(ruling);
        let known = &self.examined;
        !known.contains(&signature)
            && known.iter().filter(|other| other.code == signature.code).count() < MOST_OF_A_CODE
    }

    /// The two builds may meet one fault in two ways.
    pub fn add(&mut self, find: Find) {
        let is_twin =
            |known: &Find| find.finding.place.is_some() && known.finding.place == find.finding.place;
        if !self.finds.iter().any(is_twin) {
            self.finds.push(find);
        }
    }

    /// Writes its input, and completes the finding with the path and a command.
    pub fn publish(&self, find: &Find) -> Result<Diagnostic> {
        let problem = self.judge.problem;
        let options = self.options;
        let is_checked =
            find.answer.is_some() || find.finding.code == Code::WrongAnswer || problem.interactor.is_some();
        let stem = if is_checked { "foresee-" } else { "limits/foresee-" };
        let mut replay = options.replay.clone();
        replay.flags.extend(find.needs_checks.then(|| "--debug".into()));
        let mut folder = problem.tests.clone();
        if !options.save {
            folder = self.judge.context.cache.place_for_input(&find.input)?;
            replay.flags.extend(crate::model::flag("tests", &folder.to_string_lossy()));
        }
        let saved = saved_test::save_once(&folder, stem, &find.input, find.answer.as_deref())?;
        let mut finding = find.finding.clone().on(saved.input);
        if let (Code::Stack, Some(stack)) = (finding.code, self.tally.small_stack) {
            replay.flags.extend(crate::model::flag("stack-limit", &format!("{}MiB", stack >> 20)));
        }
        finding.replay =
            Some(replay.test(Some(&problem.name), options.solution, options.save.then_some(&saved.name)));

        let lines: Vec<_> = find.input.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        if find.input.len() <= QUOTED_BYTES && lines.len() <= QUOTED_LINES {
            finding.quote = lines.iter().map(|line| visible::data(line, false) + "\n").collect();
        }
        if let Some(doubt) = self
            .inputs
            .doubt_about(finding.code, find.follows_from_size)
            .filter(|_| finding.severity == Severity::Warning)
        {
            finding.severity = Severity::Unknown;
            finding.message += &format!("\nthis rests on a guess: {doubt}");
        }
        Ok(finding)
    }
}
