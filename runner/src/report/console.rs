//! The one way to the terminal. All text is escaped on its way in, so no solution, test or file
//! name can send control codes, and a closed pipe is never a panic.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::model::{Verdict, visible};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The width that prose is wrapped to on a terminal.
const WIDTH: usize = 79;

static STDOUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN.bold(),
        Verdict::Skipped => DIM,
        Verdict::Unchecked | Verdict::JudgeError => YELLOW.bold(),
        _ => RED.bold(),
    }
}

#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Page {
        let _ = write!(self.0, "{style}{}{style:#}", visible::prose(text.as_ref()));
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Page {
        self.put(style, text).0.push('\n');
        self
    }

    pub fn blank(&mut self) -> &mut Page {
        self.line(PLAIN, "")
    }

    /// A label, then prose whose further lines hang under its first.
    pub fn item(&mut self, style: Style, label: &str, text: &str) -> &mut Page {
        let indent = label.chars().count();
        self.put(style, label);
        for (index, line) in
            text.lines().flat_map(|line| wrap(line, WIDTH.saturating_sub(indent))).enumerate()
        {
            self.put(PLAIN, " ".repeat(if index == 0 { 0 } else { indent })).line(PLAIN, line);
        }
        self
    }

    /// A message whose last line may be `help: …`.
    pub fn problem(&mut self, style: Style, label: &str, message: &str) -> &mut Page {
        let (message, help) =
            message.rsplit_once("\nhelp: ").map_or((message, None), |(cause, help)| (cause, Some(help)));
        let margin = &label[..label.len() - label.trim_start().len()];
        self.item(style, label, message);
        help.inspect(|help| _ = self.item(CYAN, &format!("{margin}help: "), help));
        self
    }

    /// To standard output.
    pub fn print(&self) {
        note_failure(anstream::stdout().write_all(self.0.as_bytes()));
    }

    /// To standard error.
    pub fn tell(&self) {
        let _ = anstream::stderr().write_all(self.0.as_bytes());
    }
}

/// Breaks at spaces outside `code`. Scripts get whole lines, and so does quoted source text.
fn wrap(line: &str, width: usize) -> Vec<&str> {
    if !io::stdout().is_terminal() || line.starts_with(' ') {
        return vec![line];
    }
    let (mut lines, mut start, mut gap, mut in_code) = (Vec::new(), 0, None, false);
    for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
        in_code ^= c == '`';
        if c == ' ' && (!in_code || at == line.len()) {
            if let Some(gap) = gap.filter(|_| line[start..at].chars().count() > width) {
                lines.push(&line[start..gap]);
                start = gap + 1;
            }
            gap = Some(at);
        }
    }
    lines.push(&line[start..]);
    lines
}

/// Bytes for a program to read: JSON, CSV, or a source file.
pub fn print_raw(bytes: &[u8]) {
    note_failure(io::stdout().write_all(bytes));
}

fn note_failure(written: io::Result<()>) {
    if let Err(error) = written.and_then(|()| io::stdout().flush()) {
        let _ = STDOUT_FAILURE.set(error);
    }
}

/// Why standard output stopped taking text, if it has.
pub fn stdout_failure() -> Option<&'static io::Error> {
    STDOUT_FAILURE.get()
}

pub fn error(message: &str) {
    Page::default().problem(RED.bold(), "error: ", message).tell();
}

pub fn note(message: &str) {
    Page::default().problem(YELLOW, "note: ", message).tell();
}
