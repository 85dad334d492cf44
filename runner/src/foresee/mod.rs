//! Foresees time limits, crashes and overflow from generated inputs, with no reference needed.
//!
//! Inputs are swept in parallel, the likeliest to hurt first. Whatever looks wrong is then examined
//! alone: a crash is shrunk, and a slow run is measured at smaller sizes.

mod carried;
mod climb;
mod crashes;
mod finds;
mod fit;
mod growth;
mod limits;
mod summary;
mod sweep;
mod wrong;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::compile::{Built, Checks, Context, Purpose};
use crate::description::Scale;
use crate::inputs::{self, Basis, Inputs};
use crate::judge::{Judge, Pool, Variant};
use crate::model::{Code, Diagnostic, Foresight, Lang, Problem, Replay};
use crate::process::Cancelled;
use climb::Slowest;
use finds::{Find, Signature};
use summary::Tally;
use sweep::Plan;

pub const USUAL_TIME: Duration = Duration::from_secs(10);

pub struct Options<'a> {
    /// For a solution that gives no cause for concern. Builds are not counted.
    pub time: Duration,
    /// For one that does. No single run is longer.
    pub patience: Duration,
    pub seed: u64,
    pub save: bool,
    /// Whether to measure the growth of a solution that is fast enough.
    pub is_thorough: bool,
    pub replay: &'a Replay,
    /// What `--solution` named.
    pub solution: Option<&'a Path>,
}

struct Scout<'a> {
    /// With the problem's checker and limits.
    judge: &'a Judge<'a>,
    /// The same build with no checker, and no more time than can be spared.
    plain: Judge<'a>,
    checked: Option<Judge<'a>>,
    inputs: &'a Inputs<'a>,
    options: &'a Options<'a>,
    start: Instant,
    finds: Vec<Find>,
    notes: Vec<Diagnostic>,
    /// The failures that were looked into, so that none is reported twice.
    examined: Vec<Signature>,
    /// Outputs that differed between builds, and were both right.
    harmless_differences: u64,
    tally: Tally,
    slowest: Slowest,
}

/// `runner foresee`.
pub fn solution(
    context: &Context,
    problem: &Problem,
    options: &Options,
    pool: &mut Pool,
) -> Result<Built<Foresight>> {
    let source = problem.solution(options.solution)?;
    let inputs = Inputs::with_draft(context, problem)?;
    inputs.needs_source()?;
    Ok(match Judge::of(context, problem, source, Variant::default())? {
        Built::Ready(judge) => Built::Ready(foresee(&judge, &inputs, options, pool)?),
        Built::Refused(refusal) => Built::Refused(refusal),
    })
}

/// Ctrl-C ends it early, with what it has by then.
pub fn foresee(judge: &Judge, inputs: &Inputs, options: &Options, pool: &mut Pool) -> Result<Foresight> {
    let profile = &judge.problem.profile;
    let limits = judge.limits.with_time(profile.time_here(judge.limits.time));
    let scaled = match profile.speed {
        Some(_) => judge.variant(Variant { limits: Some(limits), ..Variant::default() })?.ready(),
        None => None,
    };
    let mut scout = Scout::prepare(scaled.as_ref().unwrap_or(judge), inputs, options)?;
    scout.notes.extend(profile.speed_note(judge.limits.time));
    let outcome = scout.explore(pool);
    let was_interrupted = judge.context.cancel.is_set();
    match outcome {
        Err(error) if !error.is::<Cancelled>() && !was_interrupted => Err(error),
        _ => scout.conclude(was_interrupted),
    }
}

impl<'a> Scout<'a> {
    fn prepare(judge: &'a Judge, inputs: &'a Inputs, options: &'a Options) -> Result<Scout<'a>> {
        let spared = judge.limits.with_time(judge.limits.time.min(options.patience.mul_f64(0.3)));
        let mut plain = judge.unchecked(spared)?;
        plain.hashes_output = true;
        let mut checked = None;
        let mut notes = Vec::new();
        // Python checks everything as it is.
        if judge.solution.lang != Lang::Python {
            let limits = judge.limits.for_checked_build().with_time(spared.time.min(options.time / 4));
            let variant =
                Variant { purpose: Some(Purpose::Checked), limits: Some(limits), ..judge.without_checker() };
            checked = judge.variant(variant)?.ready();
            notes.extend(match &checked {
                Some(checked) => checked.blind_spot(),
                None => {
                    Some(Diagnostic::unknown(Code::Overflow, "overflow: the checked build does not compile"))
                }
            });
        }
        let mut checked = checked.filter(|checked| checked.solution.checks != Checks::None);
        if let Some(checked) = &mut checked {
            checked.hashes_output = true;
        }
        Ok(Scout {
            judge,
            plain,
            checked,
            inputs,
            options,
            start: Instant::now(),
            finds: Vec::new(),
            notes,
            examined: Vec::new(),
            harmless_differences: 0,
            tally: Tally::default(),
            slowest: Slowest::default(),
        })
    }

    /// When this share of the time has passed.
    fn at(&self, share: f64) -> Instant {
        self.start + self.options.time.mul_f64(share)
    }

    /// The same, counted from now.
    fn after(&self, share: f64) -> Instant {
        Instant::now() + self.options.time.mul_f64(share)
    }

    fn explore(&mut self, pool: &mut Pool) -> Result<()> {
        let seed = self.options.seed;
        let inputs = self.inputs;
        let Some(shapes) = inputs.shapes.as_ref().filter(|_| !inputs.has_generator()) else {
            self.sweep("generated inputs", pool, self.at(0.7), &|_, index| {
                Some(Plan::generated(inputs.seed(seed, index)))
            })?;
            self.try_usual_stack(pool)?;
            self.stress(pool, self.at(1.0))?;
            return self.examine_slowest(pool);
        };

        let smallest = shapes.smallest();
        let tiny = |_: &Slowest, index: u64| {
            let seed = inputs.seed(seed, index);
            let rng = &mut inputs::rng(!seed);
            // Turn about, so that a slow language gets some of both.
            let shape = smallest.get(index as usize / 2).filter(|_| index.is_multiple_of(2)).cloned();
            let is_mixed = rng.bool();
            let scale = Scale {
                length: 1 + rng.u64(..=(index / 16).min(11)),
                bits: if is_mixed { 128 } else { rng.u32(1..=3) },
            };
            (index < 600)
                .then(|| Plan::small(shape.unwrap_or_else(|| shapes.small(scale, is_mixed, rng)), seed))
        };
        self.sweep("small inputs", pool, self.at(0.15), &tiny)?;
        self.try_cases_alone(pool, self.after(0.08))?;

        // Guessed inputs are no larger than the samples, so only the growth is left to measure.
        if inputs.drafted_from == Some(Basis::Samples) {
            self.stress(pool, self.after(0.12))?;
            return self.try_open_sizes(pool);
        }

        let mut extremes = shapes.extremes();
        // A special shape may break a condition that the description lacks, and would end the search.
        if inputs.doubt_about(Code::Time, false).is_some() {
            extremes.insert(0, shapes.typical());
        }
        let large = |_: &Slowest, index: u64| {
            let plan = Plan::large(extremes.get(index as usize)?.clone(), inputs.seed(seed, index));
            // The first few are where an overflow shows, and the checked build is slow.
            Some(Plan { is_checked: index < 3 || index.is_multiple_of(3), ..plan })
        };
        self.sweep("the largest inputs", pool, self.at(0.8).max(self.after(0.4)), &large)?;
        self.try_usual_stack(pool)?;
        self.stress(pool, self.after(0.12).min(self.at(1.0)))?;
        self.try_open_sizes(pool)?;

        let climb =
            |slowest: &Slowest, index: u64| Some(slowest.next_plan(shapes, inputs.seed(!seed, index)));
        self.sweep("a search for slower inputs", pool, self.at(0.92), &climb)?;
        self.examine_slowest(pool)
    }
}
