//! `runner test --watch`: judge again after every save.

use std::time::SystemTime;

use anyhow::Result;

use super::Replay;
use super::test::{Args, Session};
use crate::model::Status;
use crate::process::Cancelled;
use crate::report::console::{self, DIM, Page};
use crate::workspace::changes::{Changes, Interest};
use crate::workspace::{Workspace, shown};

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    let mut session = Session::start(args, replay);
    let mut changes = Changes::start()?;
    let here = std::env::current_dir()?.canonicalize()?;
    loop {
        let (cancel, start) = (changes.begin_round(), SystemTime::now());
        let before = interest(&session)?;
        changes.follow(&before)?;
        if let Some(error) = session.round(cancel.clone()).err().filter(|error| !error.is::<Cancelled>()) {
            console::error(&format!("{error:#}"));
            session.all_ran = false;
        }
        if console::stdout_failure().is_some() {
            return Ok(Status::Interrupted);
        }
        // A build that failed may not have got as far as its modules.
        if let Some(used) = session.used.as_mut().filter(|_| !session.all_ran) {
            used.files.extend(before.files.iter().cloned());
        }
        let after = interest(&session)?;
        changes.follow(&after)?;
        if !cancel.is_set() {
            Page::default().line(DIM, "watching for changes; Ctrl-C stops").tell();
        }
        let Some(path) = changes.wait(after.files.difference(&before.files), start) else {
            return Ok(Status::Interrupted);
        };
        Page::default().blank().line(DIM, format!("──── {} changed ────", shown(&path, &here))).tell();
    }
}

/// What the last round read, and whatever else could change the next.
fn interest(session: &Session) -> Result<Interest> {
    let (choice, bare) = (&session.args.choice, Workspace::open(None, None)?);
    let mut interest = session.used.clone().unwrap_or_default();
    match Workspace::find_root()? {
        Some(root) => {
            interest.files.insert(root.join("runner.toml"));
            // A file that is not there yet may mend an error, or be a new problem.
            if !session.all_ran || (choice.problems.is_empty() && choice.solution.is_none()) {
                interest.folders.extend([root.join("problems"), root.join("testdata")]);
            }
        }
        None if choice.is_loose() => {}
        None => bare.root().map(drop)?,
    }
    interest.files.extend(choice.solution.clone());
    interest.folders.extend(choice.tests.iter().cloned().chain(session.class().map(Into::into)));
    interest.languages.get_or_insert(bare.languages);
    Ok(interest)
}
