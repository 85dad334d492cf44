//! `runner paste`: check a solution for a judge, then hand over the very text that passed.

use anyhow::Result;

use super::subject::Subject;
use super::{Replay, source_of};
use crate::judge::Pool;
use crate::model::Status;
use crate::process;
use crate::report::console::{self, BOLD, CYAN, GREEN, PLAIN, Page, RED, YELLOW};
use crate::report::progress::Progress;
use crate::report::{checklist, text};
use crate::submit::{self, clipboard, clipboard::Delivery};

#[derive(clap::Args)]
pub struct Args {
    /// Print the text in place of copying it; the checklist goes to standard error
    #[arg(long)]
    stdout: bool,
    /// Hand the text over despite a failed check, and still exit 1
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let (workspace, problem) = args.subject.open()?;
    let source = source_of(&problem, args.subject.solution.as_deref())?;
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let inspection = submit::inspect(&builder, &problem, source, &mut Pool::new(None))?;
    progress.clear();

    let show = |page: &mut Page| if args.stdout { page.tell() } else { page.print() };
    let mut page = Page::default();
    page.line(BOLD, format!("{} for {}", problem.name, workspace.profile.name));
    checklist::findings(&mut page, &inspection.findings);
    if let Some(result) = &inspection.result {
        for note in &result.warnings {
            page.item(YELLOW, "  note     ", note);
        }
        if result.verdict().is_failure() {
            text::details(&mut page, result, &|case| {
                replay.test(Some(&problem.name), args.subject.solution.as_deref(), Some(case))
            });
        }
    }
    let status = inspection.status();
    if status != Status::Accepted && !args.force {
        let advice = "mend what failed. If the check is at fault, as when many answers are right and there is no checker, --force hands the text over";
        show(page.item(RED.bold(), "refused: ", advice));
        return Ok(status);
    }
    show(&mut page);

    let mut page = Page::default();
    if args.stdout {
        console::print_raw(inspection.text.as_bytes());
    } else {
        let despite = if status == Status::Accepted { "" } else { ", despite the failed check" };
        match clipboard::copy(&inspection.text)? {
            Delivery::Copied => page.item(GREEN.bold(), "copied ", &format!("to the clipboard{despite}")),
            Delivery::SentToTerminal => page.item(
                GREEN.bold(),
                "sent ",
                &format!(
                    "to your terminal's clipboard{despite}. Some terminals ignore that: then use --stdout"
                ),
            ),
        };
    }
    if let Some(url) = &problem.url {
        page.put(CYAN, "submit at ").line(PLAIN, url);
    }
    show(&mut page);
    Ok(status.min(Status::Rejected))
}
