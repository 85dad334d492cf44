//! `runner test --watch`: a new round after every save.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::Rounds;
use crate::process::{Cancel, Cancelled};
use crate::workspace::Workspace;
use crate::workspace::changes::{Changes, Interest};

/// What happens between the rounds.
pub enum Watched<'a> {
    Failed(&'a anyhow::Error),
    Waiting,
    Changed(&'a Path),
}

/// Goes on until Ctrl-C, or until `tell` has nobody left to tell.
pub fn watch(
    rounds: &mut Rounds,
    round: &dyn Fn(&mut Rounds, Cancel) -> Result<()>,
    tell: &dyn Fn(Watched) -> ControlFlow<()>,
) -> Result<()> {
    let mut changes = Changes::start()?;
    let here = std::env::current_dir()?.canonicalize()?;
    loop {
        let cancel = changes.begin_round();
        let start = SystemTime::now();
        let before = interest(rounds)?;
        changes.follow(&before)?;
        if let Some(error) = round(rounds, cancel.clone()).err().filter(|error| !error.is::<Cancelled>()) {
            let _ = tell(Watched::Failed(&error));
            rounds.all_ran = false;
        }
        // A build that failed may not have got as far as its modules.
        if let Some(used) = rounds.used.as_mut().filter(|_| !rounds.all_ran) {
            used.files.extend(before.files.iter().cloned());
        }
        let after = interest(rounds)?;
        changes.follow(&after)?;
        if !cancel.is_set() && tell(Watched::Waiting).is_break() {
            return Ok(());
        }
        let Some(path) = changes.wait(after.files.difference(&before.files), start) else { return Ok(()) };
        if tell(Watched::Changed(path.strip_prefix(&here).unwrap_or(&path))).is_break() {
            return Ok(());
        }
    }
}

/// What the last round read, and whatever else could change the next.
fn interest(rounds: &Rounds) -> Result<Interest> {
    let choice = rounds.options.choice;
    let bare = Workspace::open(None, None)?;
    let mut interest = rounds.used.clone().unwrap_or_default();
    match Workspace::find_root()? {
        Some(root) => {
            interest.files.insert(root.join("runner.toml"));
            // A file that is not there yet may fix an error, or be a new problem.
            if !rounds.all_ran || (choice.problems.is_empty() && choice.solution.is_none()) {
                interest.folders.extend([root.join("problems"), root.join("testdata")]);
            }
        }
        None if choice.is_loose() => {}
        None => bare.root().map(drop)?,
    }
    interest.files.extend(choice.solution.clone());
    interest.folders.extend(choice.tests.iter().cloned().chain(choice.class().map(Into::into)));
    interest.languages.get_or_insert(bare.languages);
    Ok(interest)
}
