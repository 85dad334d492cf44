//! The one way to the terminal. All text is escaped on its way in, so no solution, test or file
//! name can send control codes, and a closed pipe is never a panic.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::model::{Diagnostic, Place, Severity, Verdict, visible};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The width that prose is wrapped to on a terminal.
pub const WIDTH: usize = 79;

const QUOTED_LINES: usize = 40;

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
pub struct Printout(String);

impl Printout {
    pub fn of_line(style: Style, text: impl AsRef<str>) -> Printout {
        let mut page = Printout::default();
        page.line(style, text);
        page
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Printout {
        let _ = write!(self.0, "{style}{}{style:#}", visible::prose(text.as_ref()));
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Printout {
        self.put(style, text).0.push('\n');
        self
    }

    pub fn blank(&mut self) -> &mut Printout {
        self.line(PLAIN, "")
    }

    /// A label, then prose whose further lines hang under its first.
    pub fn item(&mut self, style: Style, label: &str, text: &str) -> &mut Printout {
        let indent = label.chars().count();
        self.put(style, label);
        let lines = text.lines().flat_map(|line| wrap(line, WIDTH.saturating_sub(indent)));
        for (index, line) in lines.enumerate() {
            self.put(PLAIN, " ".repeat(if index == 0 { 0 } else { indent })).line(PLAIN, line);
        }
        self
    }

    /// What the user should do next.
    pub fn next_step(&mut self, text: &str) -> &mut Printout {
        self.item(CYAN, "next: ", text)
    }

    /// A label and the message, and under the message whatever else there is to it.
    pub fn diagnostic(&mut self, style: Style, label: &str, diagnostic: &Diagnostic) -> &mut Printout {
        self.item(style, label, &diagnostic.message);
        // A label such as `error: ` has its help under itself, and a checklist's under its text.
        let indent = if label.ends_with(": ") { label.len() - label.trim_start().len() } else { label.len() };
        let margin = " ".repeat(indent);
        // A compiler names the place itself, and a find quotes its input.
        let is_quoted = !diagnostic.quote.is_empty() && diagnostic.replay.is_none();
        if let Some(place) = diagnostic.place.as_ref().filter(|place| place.line > 0 && !is_quoted) {
            self.place(&margin, place);
        }
        if let (Some(input), Some(_)) = (&diagnostic.input, &diagnostic.replay) {
            self.put(CYAN, format!("{margin}input: ")).line(PLAIN, input.display().to_string());
        }
        self.quote(&format!("{margin}  "), &diagnostic.quote);
        if let Some(help) = &diagnostic.help {
            self.item(CYAN, &format!("{margin}help: "), help);
        }
        if let Some(replay) = &diagnostic.replay {
            self.put(CYAN, format!("{margin}replay: ")).line(PLAIN, replay);
        }
        self
    }

    /// A diagnostic under the name of its severity.
    pub fn labelled(&mut self, margin: &str, diagnostic: &Diagnostic) -> &mut Printout {
        let (style, label) = match diagnostic.severity {
            Severity::Ok | Severity::Note => (YELLOW, "note"),
            Severity::Unknown => (YELLOW, "unknown"),
            Severity::Warning => (YELLOW.bold(), "warning"),
            Severity::Error => (RED.bold(), "error"),
        };
        self.diagnostic(style, &format!("{margin}{label}: "), diagnostic)
    }

    pub fn place(&mut self, margin: &str, place: &Place) -> &mut Printout {
        self.line(BOLD, format!("{margin}at {place}"));
        if !place.text.is_empty() {
            self.put(DIM, format!("{margin}{:>3} | ", place.line)).line(RED, clipped(place.text.trim()));
        }
        self
    }

    /// Somebody else's words, such as a compiler's, as they were laid out.
    pub fn quote(&mut self, margin: &str, words: &str) -> &mut Printout {
        for line in words.trim_end().lines().take(QUOTED_LINES) {
            let style = if line.starts_with("error") { RED } else { PLAIN };
            self.line(style, format!("{margin}{}", clipped(line)).trim_end());
        }
        if words.trim_end().lines().count() > QUOTED_LINES {
            self.line(DIM, format!("{margin}… the rest is hidden: fix the first error, and try again"));
        }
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
    let mut lines = Vec::new();
    let mut start = 0;
    let mut gap = None;
    let mut in_code = false;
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

/// An error or a note, on standard error.
pub fn tell(diagnostic: &Diagnostic) {
    Printout::default().labelled("", diagnostic).tell();
}

/// Words for whoever sits at the terminal.
pub fn prompt(text: &str) {
    Printout::of_line(CYAN, text).tell();
}

pub fn clipped(line: &str) -> String {
    clipped_to(line, 161)
}

pub fn clipped_to(line: &str, width: usize) -> String {
    if line.chars().count() <= width {
        return line.into();
    }
    line.chars().take(width - 1).chain(['…']).collect()
}
