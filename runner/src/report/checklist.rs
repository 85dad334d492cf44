//! What `paste` checked, a line each.

use super::console::{CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::model::{Finding, Mark};

const QUOTED_LINES: usize = 24;

pub fn findings(page: &mut Page, findings: &[Finding]) {
    for finding in findings {
        let (style, label) = match finding.mark {
            Mark::Passed => (GREEN, "  ok       "),
            Mark::Failed => (RED.bold(), "  FAIL     "),
            Mark::Warning => (YELLOW.bold(), "  warning  "),
            Mark::Unknown => (DIM, "  unknown  "),
        };
        page.item(style, label, &finding.text);
        let margin = " ".repeat(label.len());
        for line in finding.quote.lines().take(QUOTED_LINES) {
            page.line(PLAIN, format!("{margin}  {}", super::text::clipped(line)).trim_end());
        }
        if let Some(help) = &finding.help {
            page.item(CYAN, &format!("{margin}help: "), help);
        }
    }
}
