//! `runner gen`: write tests, answered by the reference.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_128;

use crate::judge::Worker;
use crate::model::{Size, Status, count};
use crate::process::{self, Cancel};
use crate::report::console::{self, DIM, GREEN, PLAIN, Page};
use crate::report::progress::Progress;
use crate::scaffold::saved_test;
use crate::stress::lab::{self, Answer, Lab};
use crate::stress::{Scale, Style};
use crate::workspace::{Settings, Workspace, shown};

/// Inputs made for each one wanted, since some are invalid or repeated.
const PATIENCE: u64 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a unique prefix of one, or the path of a source
    problem: String,
    /// How many tests to write [default: 10, or 3 with --max]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    count: Option<u64>,
    /// The same seed gives the same tests [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the largest inputs that the description allows
    #[arg(long)]
    max: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Status> {
    process::catch_interrupts();
    let workspace = Workspace::find(None)?;
    let problem = workspace.problem(&workspace.identify(&args.problem)?, &args.settings)?;
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let roomy = lab::for_reference(&problem);
    let lab = Lab::prepare(&builder, &problem, &roomy)?;
    lab.needs_source()?;
    if !args.max {
        lab.needs_answers()?;
    }

    let (wanted, seed) =
        (args.count.unwrap_or(if args.max { 3 } else { 10 }), args.seed.unwrap_or_else(super::random_seed));
    let (mut worker, mut seen, mut written, mut invalid) = (Worker::start()?, HashSet::new(), 0, Vec::new());
    for index in 0..wanted * PATIENCE {
        progress.say(&format!("making test {} of {wanted}", written + 1));
        let text = make(&lab, &mut worker, args.max, seed, index, written * 12 / wanted, &builder.cancel)?;
        if !seen.insert(xxh3_128(&text)) {
            continue;
        }
        match save(&lab, &mut worker, &text, args.max, &builder.cancel)? {
            Ok(page) => {
                progress.clear();
                page.print();
                written += 1;
            }
            Err(flaw) => invalid.push(flaw),
        }
        if written == wanted {
            break;
        }
    }

    progress.clear();
    if let Some(flaw) = invalid.first() {
        console::note(&format!("discarded {} as invalid; the first: {flaw}", count(invalid.len(), "input")));
    }
    ensure!(
        written > 0,
        "no valid input could be made\nhelp: mend the generator, the validator or the description"
    );
    if written < wanted {
        console::note(&format!("only {} could be made", count(written, "different input")));
    }
    if args.max && lab.has_generator() {
        console::note(&format!(
            "a generator chooses its own sizes, so each test is the longest of {PATIENCE} that it made"
        ));
    }
    Page::default().line(PLAIN, format!("{}, seed {seed}", count(written, "test"))).print();
    Ok(Status::Accepted)
}

/// `growth` runs from 0 to 11 over the tests.
fn make(
    lab: &Lab,
    worker: &mut Worker,
    largest: bool,
    seed: u64,
    index: u64,
    growth: u64,
    cancel: &Cancel,
) -> Result<Vec<u8>> {
    let scale = match (largest, index % 2) {
        (true, _) => Scale { length: u64::MAX, bits: 64, style: Style::Largest(index as u32) },
        (false, 0) => Scale { length: 2 << (growth / 2), bits: 2 + growth as u32 / 2, style: Style::Narrow },
        (false, _) => Scale { length: 2 << (growth / 2), bits: 64, style: Style::Mixed },
    };
    let draws = if largest && lab.has_generator() { PATIENCE } else { 1 };
    let mut longest = Vec::new();
    for draw in 0..draws {
        let made = lab.make(worker, lab.seed(seed, index * draws + draw), scale, cancel)?;
        if made.falls_short {
            console::note(
                "the greatest values do not fit together, so the next input may be well below the largest",
            );
        }
        longest = std::cmp::max_by_key(longest, made.text, Vec::len);
    }
    Ok(longest)
}

/// Returns the line to print, or why the input is invalid.
fn save(
    lab: &Lab,
    worker: &mut Worker,
    text: &[u8],
    largest: bool,
    cancel: &Cancel,
) -> Result<Result<Page, String>> {
    let problem = lab.problem;
    let case = match lab.stage(worker, text, cancel)? {
        Ok(case) => case,
        Err(flaw) => return Ok(Err(flaw)),
    };
    let reference = lab.reference.as_ref().filter(|_| !problem.judges_lone_input());
    let (answer, why_none) = match reference
        .map(|reference| lab.answer(reference, worker, &case, cancel))
        .transpose()?
    {
        Some(Answer::Given(path)) => (Some(std::fs::read(path)?), None),
        Some(Answer::TooLarge) => (None, Some("the reference is too slow for it")),
        // A brute force is seldom written for the full size.
        Some(Answer::Crashed(_)) if largest => (None, Some("the reference crashed on it")),
        Some(Answer::Crashed(result)) => bail!(
            "the reference crashed on the input {}: {}\nhelp: `runner stress {}` shows such a crash in full",
            crate::model::visible::quoted(text),
            result.ruling.reason(),
            problem.name
        ),
        None => (None, (!problem.judges_lone_input()).then_some("there is no reference")),
    };
    let stem = format!(
        "{}{}-",
        if why_none.is_some() { "limits/" } else { "" },
        if largest { "max" } else { "gen" }
    );
    let name = saved_test::save(&problem.tests, &stem, text, answer.as_deref())?;
    let remark = why_none.map(|why| format!("; {why}, so only limits are judged")).unwrap_or_default();
    let mut page = Page::default();
    page.put(GREEN, "saved ").put(PLAIN, format!("{}.in", shown(&problem.tests.join(name), Path::new(""))));
    page.line(DIM, format!("  {}{remark}", Size(text.len() as u64)));
    Ok(Ok(page))
}
