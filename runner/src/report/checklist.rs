//! What `paste` and `verify` checked, a line each.

use std::path::Path;

use super::console::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::text;
use crate::model::{Delivery, Diagnostic, Inspection, Replay, Severity, Status, Verification};

pub fn finding(page: &mut Page, finding: &Diagnostic) {
    let (style, label) = match finding.severity {
        Severity::Ok => (GREEN, "ok"),
        Severity::Note => (YELLOW, "note"),
        Severity::Unknown => (DIM, "unknown"),
        Severity::Warning => (YELLOW.bold(), "warning"),
        Severity::Error => (RED.bold(), "FAIL"),
    };
    page.diagnostic(style, &format!("  {label:<9}"), finding);
}

/// `solution` is what `--solution` named.
pub fn inspection(inspection: &Inspection, replay: &Replay, solution: Option<&Path>) -> Page {
    let mut page = Page::default();
    page.line(BOLD, format!("{} for {}", inspection.problem, inspection.judge));
    let notes = inspection.result.iter().flat_map(|result| &result.notes);
    for found in inspection.findings.iter().chain(notes) {
        finding(&mut page, found);
    }
    if let Some(result) = inspection.result.as_ref().filter(|result| result.verdict().is_failure()) {
        text::details(&mut page, result, &|case| replay.test(Some(&result.name), solution, Some(case)));
    }
    page
}

pub fn delivery(inspection: &Inspection, delivery: Delivery) -> Page {
    let mut page = Page::default();
    let despite = if inspection.status() == Status::Accepted { "" } else { ", despite the failed check" };
    match delivery {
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
            text::details(&mut page, result, &replay);
        }
    }
    page
}
