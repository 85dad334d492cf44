//! What a folder of `solutions/` promises of the files in it.

use anyhow::{Result, bail};

use crate::model::{ProblemResult, Protocol, Verdict, points, suggest, with_help};

/// Points within this of the promised ones will do.
const SLACK: f64 = 0.005;

#[derive(Clone, PartialEq)]
pub enum Promise {
    Accepted,
    /// One of them on some test.
    Gets(Vec<Verdict>),
    /// One of them on every test. `AC` is among them.
    Only(Vec<Verdict>),
    Rejected,
    /// Some points, and not all.
    Partial,
    Points {
        least: f64,
        most: f64,
    },
}

impl Promise {
    pub fn of(folder: &str, protocol: Protocol) -> Result<Promise> {
        let name = folder.to_lowercase();
        let (least, most) = name.split_once('-').unwrap_or((&name, &name));
        if let (Ok(least @ 0.0..=1e9), Ok(most)) = (least.parse(), most.parse()) {
            return Ok(Promise::Points { least, most });
        }
        let all = || Verdict::REJECTIONS.into_iter().chain([Verdict::Accepted]);
        let verdicts =
            name.split("-or-").map(|word| all().find(|verdict| verdict.code().eq_ignore_ascii_case(word)));
        Ok(match (&*name, verdicts.collect::<Option<Vec<_>>>()) {
            ("ac", _) => Promise::Accepted,
            ("rejected", _) => Promise::Rejected,
            ("partial", _) => Promise::Partial,
            (_, Some(mut verdicts)) => {
                // The ICPC format has no MLE, and files such solutions under run-time errors.
                if protocol == Protocol::Icpc && verdicts.contains(&Verdict::RuntimeError) {
                    verdicts.push(Verdict::MemoryLimit);
                }
                let allows_ac = verdicts.contains(&Verdict::Accepted);
                if allows_ac { Promise::Only(verdicts) } else { Promise::Gets(verdicts) }
            }
            _ => {
                let mut known: Vec<_> = all().map(|verdict| verdict.code().to_lowercase()).collect();
                known.extend(["rejected".into(), "partial".into()]);
                let message =
                    format!("solutions/{folder} is not the folder of a verdict or of a number of points");
                bail!(with_help(message, suggest(folder, known.iter().map(String::as_str))))
            }
        })
    }

    pub fn is_of_points(&self) -> bool {
        matches!(self, Promise::Partial | Promise::Points { .. })
    }

    /// Whether one test with this verdict settles the matter.
    pub fn is_settled_by(&self, verdict: Verdict) -> bool {
        match self {
            Promise::Gets(promised) => promised.contains(&verdict),
            Promise::Only(allowed) => verdict.is_rejection() && !allowed.contains(&verdict),
            Promise::Accepted | Promise::Rejected => verdict.is_rejection(),
            Promise::Partial | Promise::Points { .. } => false,
        }
    }

    pub fn is_kept_by(&self, result: &ProblemResult) -> bool {
        let mut verdicts = result.cases().iter().map(|case| case.verdict()).chain([result.verdict()]);
        let (earned, full) = result.points();
        let earned = crate::model::rounded(earned);
        match self {
            _ if result.verdict() == Verdict::JudgeError => false,
            Promise::Accepted => result.verdict() == Verdict::Accepted,
            Promise::Gets(_) | Promise::Rejected => verdicts.any(|verdict| self.is_settled_by(verdict)),
            _ if matches!(result.verdict(), Verdict::Unchecked | Verdict::CompileError) => false,
            Promise::Only(_) => !verdicts.any(|verdict| self.is_settled_by(verdict)),
            Promise::Partial => earned > 0.0 && earned < full,
            Promise::Points { least, most } => (least - SLACK..=most + SLACK).contains(&earned),
        }
    }

    pub fn words(&self) -> String {
        let either = |verdicts: &[Verdict]| {
            verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
        };
        match self {
            Promise::Accepted => "AC".into(),
            Promise::Gets(verdicts) => either(verdicts),
            Promise::Only(verdicts) => format!("only {}", either(verdicts)),
            Promise::Rejected => "a rejection".into(),
            Promise::Partial => "a part of the points".into(),
            Promise::Points { least, most } if least == most => format!("{} points", points(*least)),
            Promise::Points { least, most } => format!("{} to {} points", points(*least), points(*most)),
        }
    }
}
