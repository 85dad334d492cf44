//! What a folder of `solutions/` promises of the files in it.

use anyhow::{Result, bail};

use crate::model::{ProblemResult, Protocol, Verdict, suggest, with_help};

#[derive(Clone, Copy, PartialEq)]
pub enum Promise {
    Accepted,
    Gets(Verdict),
    /// The ICPC format has no MLE, and files such solutions under run-time errors.
    Crashes,
    Rejected,
}

impl Promise {
    pub fn of(folder: &str, protocol: Protocol) -> Result<Promise> {
        let mut known =
            vec![("ac".to_owned(), Promise::Accepted), ("rejected".to_owned(), Promise::Rejected)];
        known.extend(
            Verdict::REJECTIONS.map(|verdict| (verdict.code().to_lowercase(), Promise::Gets(verdict))),
        );
        match known.iter().find(|(name, _)| name.eq_ignore_ascii_case(folder)) {
            Some((_, Promise::Gets(Verdict::RuntimeError))) if protocol == Protocol::Icpc => {
                Ok(Promise::Crashes)
            }
            Some((_, promise)) => Ok(*promise),
            None => bail!(with_help(
                format!("solutions/{folder} is not the folder of a verdict"),
                suggest(folder, known.iter().map(|(name, _)| name.as_str()))
            )),
        }
    }

    /// Whether one test with this verdict settles the matter.
    pub fn is_settled_by(self, verdict: Verdict) -> bool {
        match self {
            Promise::Gets(promised) => verdict == promised,
            Promise::Crashes => matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit),
            Promise::Accepted | Promise::Rejected => verdict.is_rejection(),
        }
    }

    pub fn is_kept_by(self, result: &ProblemResult) -> bool {
        let mut verdicts = result.cases().iter().map(|case| case.verdict()).chain([result.verdict()]);
        match self {
            _ if result.verdict() == Verdict::JudgeError => false,
            Promise::Accepted => result.verdict() == Verdict::Accepted,
            _ => verdicts.any(|verdict| self.is_settled_by(verdict)),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Promise::Accepted => "AC",
            Promise::Gets(verdict) => verdict.code(),
            Promise::Crashes => "RE or MLE",
            Promise::Rejected => "a rejection",
        }
    }
}
