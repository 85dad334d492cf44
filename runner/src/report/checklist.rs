//! What `paste`, `foresee` and `verify` checked, a line each.

use std::path::Path;

use super::console::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::text;
use crate::model::{
    Code, Delivery, Diagnostic, Foresight, Inspection, Replay, Severity, Status, Time, Verification, count,
};

pub fn finding(page: &mut Page, finding: &Diagnostic) {
    let (style, label) = match finding.severity {
        Severity::Ok => (GREEN, "ok"),
        Severity::Note => (YELLOW, "note"),
        Severity::Unknown => (DIM, "unknown"),
        Severity::Warning => (YELLOW.bold(), "warning"),
        Severity::Error => (RED.bold(), "FAIL"),
    };
    // What foresight found is named by its code, since its message starts with the symptom.
    let message = match finding.replay {
        None if finding.code != Code::Untested => finding.message.clone(),
        _ => format!("{}: {}", finding.code.name(), finding.message),
    };
    page.diagnostic(style, &format!("  {label:<9}"), &Diagnostic { message, ..finding.clone() });
}

/// A find may come from an input that no real test is like.
fn word_of_caution(page: &mut Page, findings: &[Diagnostic], more: &str) {
    if findings.iter().any(|finding| finding.replay.is_some()) {
        page.item(
            DIM,
            "  note     ",
            &format!(
                "these inputs are generated, and a description may allow more than its statement does{more}"
            ),
        );
    }
}

pub fn foresight(foresight: &Foresight, was_saved: bool) -> Page {
    let mut page = Page::default();
    let tried = format!(
        ": {} in {}, seed {}",
        count(foresight.inputs, "input"),
        Time(foresight.elapsed),
        foresight.seed
    );
    page.put(BOLD, format!("{} for {}", foresight.problem, foresight.judge));
    page.put(PLAIN, tried).line(YELLOW, if foresight.was_interrupted { ", then stopped" } else { "" });
    for found in &foresight.findings {
        finding(&mut page, found);
    }
    word_of_caution(
        &mut page,
        &foresight.findings,
        if was_saved { "" } else { "; `--save` makes tests of them" },
    );
    page
}

/// `solution` is what `--solution` named.
pub fn inspection(inspection: &Inspection, replay: &Replay, solution: Option<&Path>) -> Page {
    let mut page = Page::default();
    page.line(BOLD, format!("{} for {}", inspection.problem, inspection.judge));
    let notes = inspection.result.iter().flat_map(|result| &result.notes);
    for found in inspection.findings.iter().chain(notes) {
        finding(&mut page, found);
    }
    word_of_caution(&mut page, &inspection.findings, "");
    if let Some(result) = inspection.result.as_ref().filter(|result| result.verdict().is_failure()) {
        text::details(&mut page, result, &|case| replay.test(Some(&result.name), solution, Some(case)));
    }
    page
}

pub fn delivery(inspection: &Inspection, delivery: Delivery) -> Page {
    let mut page = Page::default();
    let despite = if inspection.status() == Status::Accepted { "" } else { ", despite the failed check" };
    match delivery {
        Delivery::Refused if inspection.was_interrupted => {
            page.item(YELLOW.bold(), "stopped: ", "nothing was handed over");
            return page;
        }
        Delivery::Refused => {
            let advice = "mend what failed. If the check is at fault, as when many answers are right and there \
                          is no checker, --force hands the text over";
            page.item(RED.bold(), "refused: ", advice);
            return page;
        }
        Delivery::Printed => {}
        Delivery::Copied => _ = page.item(GREEN.bold(), "copied ", &format!("to the clipboard{despite}")),
        Delivery::SentToTerminal => {
            let words = format!(
                "to your terminal's clipboard{despite}. Some terminals ignore that: then use --stdout"
            );
            page.item(GREEN.bold(), "sent ", &words);
        }
    }
    if let Some(url) = &inspection.url {
        page.put(CYAN, "submit at ").line(PLAIN, url);
    }
    page
}

pub fn verification(verification: &Verification, replay: &Replay) -> Page {
    let mut page = Page::default();
    page.line(BOLD, &verification.problem);
    for check in &verification.checks {
        finding(&mut page, &check.finding);
        if let Some(result) = &check.result {
            let replay = |case: &str| replay.test(Some(&result.name), result.solution.as_deref(), Some(case));
            text::groups(&mut page, result);
            text::details(&mut page, result, &replay);
        }
    }
    page
}
