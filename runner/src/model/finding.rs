//! One line of a checklist.

use super::Status;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Passed,
    Failed,
    Warning,
    /// It could not be checked.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub mark: Mark,
    pub status: Status,
    pub text: String,
    /// A compiler's words, or a source line.
    pub quote: String,
    pub help: Option<String>,
}

impl Finding {
    fn new(mark: Mark, text: String) -> Finding {
        let status = if mark == Mark::Failed { Status::Rejected } else { Status::Accepted };
        Finding { mark, status, text, quote: String::new(), help: None }
    }

    pub fn passed(text: impl Into<String>) -> Finding {
        Finding::new(Mark::Passed, text.into())
    }

    pub fn failed(text: impl Into<String>) -> Finding {
        Finding::new(Mark::Failed, text.into())
    }

    pub fn warning(text: impl Into<String>) -> Finding {
        Finding::new(Mark::Warning, text.into())
    }

    pub fn unknown(text: impl Into<String>) -> Finding {
        Finding::new(Mark::Unknown, text.into())
    }

    pub fn quoting(self, quote: String) -> Finding {
        Finding { quote, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Finding {
        Finding { help: Some(help.into()), ..self }
    }
}
