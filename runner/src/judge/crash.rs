//! Reads what a dying program wrote on standard error: a panic, an exception or a sanitizer's report.

use crate::model::{Cause, Lang};

#[derive(Debug, PartialEq)]
pub struct LastWords {
    pub cause: Cause,
    pub message: String,
    /// The innermost first, whoever wrote them.
    pub frames: Vec<Frame>,
}

#[derive(Debug, PartialEq)]
pub struct Frame {
    pub function: String,
    pub file: String,
    pub line: usize,
}

/// Phrases of each runtime, and what they mean. The first that fits is taken.
type Signs = &'static [(&'static str, Cause)];

const RUST: Signs = &[
    ("subtract with overflow", Cause::BelowZero),
    // What is left of a small negative number in a `usize`.
    (" 184467440737", Cause::BelowZero),
    ("capacity overflow", Cause::BelowZero),
    ("with overflow", Cause::Overflow),
    ("Overflow }", Cause::NumberTooLarge),
    ("out of bounds", Cause::Index),
    ("out of range for slice", Cause::Index),
    ("divide by zero", Cause::DivideByZero),
    ("divisor of zero", Cause::DivideByZero),
    ("kind: Empty", Cause::NotANumber),
    ("kind: Invalid", Cause::NotANumber),
    ("on a `None` value", Cause::MissingValue),
    ("kind: NotFound", Cause::MissingFile),
    ("unsafe precondition", Cause::Undefined),
    ("assertion", Cause::Assertion),
];

const C: Signs = &[
    ("signed integer overflow", Cause::Overflow),
    ("negation of", Cause::Overflow),
    ("is too large for", Cause::Overflow),
    ("cannot be represented", Cause::Overflow),
    ("division by zero", Cause::DivideByZero),
    ("FPE", Cause::DivideByZero),
    ("without returning a value", Cause::MissingReturn),
    ("stack-overflow", Cause::Stack),
    ("index -", Cause::NegativeIndex),
    ("which is 184467440737", Cause::BelowZero),
    ("out of bounds", Cause::Index),
    ("buffer-", Cause::Index),
    ("insufficient space", Cause::Index),
    ("size()", Cause::Index),
    ("empty()", Cause::Index),
    ("std::invalid_argument", Cause::NotANumber),
    ("out_of_range: sto", Cause::NumberTooLarge),
    ("map::at", Cause::MissingValue),
    ("out_of_range", Cause::Index),
    ("bad_alloc", Cause::Memory),
    ("allocation-size-too-big", Cause::Memory),
    ("out of memory", Cause::Memory),
    ("SEGV", Cause::BadAddress),
    ("null pointer", Cause::BadAddress),
    ("ssertion", Cause::Assertion),
    ("uncaught", Cause::Panic),
    ("ABRT", Cause::Panic),
    ("", Cause::Undefined),
];

const PYTHON: Signs = &[
    ("RecursionError", Cause::RecursionLimit),
    ("MemoryError", Cause::Memory),
    ("Non-UTF-8 code", Cause::SourceEncoding),
    ("IndexError", Cause::Index),
    ("KeyError", Cause::MissingValue),
    ("ZeroDivisionError", Cause::DivideByZero),
    ("OverflowError", Cause::Overflow),
    ("invalid literal for int", Cause::NotANumber),
    ("could not convert string", Cause::NotANumber),
    ("values to unpack", Cause::InputEnded),
    ("EOFError", Cause::InputEnded),
    ("FileNotFoundError", Cause::MissingFile),
    ("ModuleNotFoundError", Cause::MissingModule),
    ("AssertionError", Cause::Assertion),
];

const JAVA: Signs = &[
    ("StackOverflowError", Cause::Stack),
    ("OutOfMemoryError", Cause::Memory),
    ("OutOfBoundsException: Index -", Cause::NegativeIndex),
    ("OutOfBoundsException", Cause::Index),
    ("by zero", Cause::DivideByZero),
    ("overflow", Cause::Overflow),
    ("NumberFormatException", Cause::NotANumber),
    ("InputMismatchException", Cause::NotANumber),
    ("NoSuchElementException", Cause::MissingValue),
    ("NullPointerException", Cause::MissingValue),
    ("FileNotFoundException", Cause::MissingFile),
    ("NoSuchFileException", Cause::MissingFile),
    ("AssertionError", Cause::Assertion),
];

/// Free Pascal's run-time errors, each with the exception that `SysUtils` makes of it.
const PASCAL: [(&str, &str, &str, Cause); 9] = [
    ("2", "File not found", "file not found", Cause::MissingFile),
    ("106", "Invalid input", "invalid numeric format", Cause::NotANumber),
    ("200", "EDivByZero", "division by zero", Cause::DivideByZero),
    ("201", "ERangeError", "range check error", Cause::Index),
    ("202", "EStackOverflow", "stack overflow", Cause::Stack),
    ("203", "EOutOfMemory", "out of memory", Cause::Memory),
    ("215", "EIntOverflow", "arithmetic overflow", Cause::Overflow),
    ("216", "EAccessViolation", "access violation", Cause::BadAddress),
    ("227", "EAssertionFailed", "assertion failed", Cause::Assertion),
];

impl LastWords {
    pub fn find(lang: Lang, stderr: &str) -> Option<LastWords> {
        match lang {
            Lang::Rust => rust(stderr),
            Lang::C | Lang::Cpp => c_family(stderr),
            Lang::Python => python(stderr),
            Lang::Java => java(stderr),
            Lang::Pascal => pascal(stderr),
            // A user's own table may well be another name for one of ours.
            Lang::Other => rust(stderr).or_else(|| python(stderr)).or_else(|| java(stderr)),
        }
    }

    fn new(signs: Signs, message: &str, frames: Vec<Frame>) -> LastWords {
        let cause = signs.iter().find(|(sign, _)| message.contains(sign)).map_or(Cause::Panic, |sign| sign.1);
        LastWords { cause, message: message[..message.floor_char_boundary(300)].into(), frames }
    }
}

/// Where the long part of a crash report begins, which our own short backtrace replaces.
pub fn starts_raw_backtrace(line: &str) -> bool {
    line == "stack backtrace:"
        || line.starts_with("AddressSanitizer:")
        || line.starts_with("=====================")
        || line.starts_with("    #0 0x")
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`.
fn frame_at(function: &str, place: &str) -> Option<Frame> {
    let (rest, last) = place.rsplit_once(':')?;
    let (file, line) = match rest.rsplit_once(':') {
        Some((file, line)) if line.parse::<usize>().is_ok() => (file, line),
        _ => (rest, last),
    };
    Some(Frame { function: function.into(), file: file.into(), line: line.parse().ok()? })
}

/// The first panic: a later one is usually `join().unwrap()` passing it on.
fn rust(stderr: &str) -> Option<LastWords> {
    let (first, rest) = stderr.split_once(" panicked at ")?.1.split_once('\n')?;
    let (message, place) = match first.strip_prefix('\'') {
        // Rust before 1.73.
        Some(quoted) => quoted.rsplit_once("', ").unwrap_or((quoted, "")),
        None => (rest.lines().next()?, first.strip_suffix(':')?),
    };
    let mut frames: Vec<_> = frame_at("", place).into_iter().collect();
    let mut function = "";
    for line in rest.lines().take_while(|line| !line.contains(" panicked at ")).map(str::trim_start) {
        if let Some(place) = line.strip_prefix("at ") {
            frames.extend(frame_at(function, place));
        } else if let Some((_, name)) = line.split_once(": ") {
            function = name.strip_prefix("main::").unwrap_or(name);
        }
    }
    Some(LastWords::new(RUST, message, frames))
}

fn c_family(stderr: &str) -> Option<LastWords> {
    let after = |mark: &str| stderr.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let mut frames = Vec::new();
    let message = if let Some((place, what)) =
        stderr.lines().find_map(|line| line.split_once(": runtime error: "))
    {
        frames.extend(frame_at("", place));
        what.to_owned()
    } else if let Some(condition) = after(": Assertion ") {
        format!("assertion {}", condition.trim_end_matches('.'))
    } else if let Some(kind) = after("after throwing an instance of '") {
        format!("uncaught {}: {}", kind.trim_end_matches('\''), after("what():").unwrap_or_default().trim())
    } else {
        let report = after("ERROR: AddressSanitizer: ")?;
        report.split(" on ").next().unwrap_or(report).to_owned()
    };
    // A later trace tells where the memory came from, and not where it was misused.
    let trace = stderr.lines().map(str::trim_start).skip_while(|line| !line.starts_with("#0 "));
    for line in trace.take_while(|line| line.starts_with('#')) {
        let Some((_, call)) = line.split_once(" in ") else { continue };
        let split = call.rfind(" /").or(call.rfind(") ").map(|at| at + 1)).or(call.find(' ')).unwrap_or(0);
        frames.extend(frame_at(
            call[..split].split('(').next().unwrap_or_default(),
            call[split..].trim_start(),
        ));
    }
    Some(LastWords::new(C, &message, frames))
}

fn python(stderr: &str) -> Option<LastWords> {
    let trace = match stderr.rfind("Traceback (most recent call last)") {
        Some(start) => &stderr[start..],
        None => &stderr[stderr.find("SyntaxError: Non-UTF-8 code")?..],
    };
    let frame = |line: &str| {
        let (file, rest) = line.trim_start().strip_prefix("File \"")?.split_once("\", line ")?;
        let (line, function) = rest.split_once(", in ")?;
        Some(Frame { function: function.into(), file: file.into(), line: line.parse().ok()? })
    };
    let message = trace.lines().rfind(|line| line.starts_with(char::is_alphabetic))?;
    Some(LastWords::new(PYTHON, message, trace.lines().rev().filter_map(frame).collect()))
}

fn java(stderr: &str) -> Option<LastWords> {
    let (_, trace) = stderr.split_once("Exception in thread \"")?.1.split_once("\" ")?;
    let frame = |line: &str| {
        let (function, place) = line.trim_start().strip_prefix("at ")?.strip_suffix(')')?.split_once('(')?;
        frame_at(function, place)
    };
    let message = trace.lines().next()?.trim_start_matches("java.lang.");
    Some(LastWords::new(JAVA, message, trace.lines().filter_map(frame).collect()))
}

fn pascal(stderr: &str) -> Option<LastWords> {
    let number = stderr.split_once("Runtime error ").and_then(|(_, rest)| rest.split(' ').next());
    let exception =
        stderr.split_once("An unhandled exception occurred").and_then(|(_, rest)| rest.lines().nth(1));
    let is_meant = |known: &&(&str, &str, &str, Cause)| {
        number == Some(known.0) || exception.is_some_and(|words| words.contains(known.1))
    };
    let known = PASCAL.iter().find(is_meant);
    let message = match (number, known) {
        (Some(number), Some((_, _, meaning, _))) => format!("run-time error {number}, {meaning}"),
        (Some(number), None) => format!("run-time error {number}"),
        (None, _) => exception?.to_owned(),
    };
    let frame = |line: &str| {
        let (call, place) = line.split_once("line ")?;
        let (line, file) = place.split_once(" of ")?;
        let function = call.split_whitespace().nth(1).unwrap_or_default().trim_end_matches(',');
        Some(Frame { function: function.to_lowercase(), file: file.into(), line: line.parse().ok()? })
    };
    let frames = stderr.lines().filter_map(frame).collect();
    Some(LastWords { cause: known.map_or(Cause::Panic, |known| known.3), message, frames })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_panics_of_old_and_new_compilers() {
        for stderr in [
            "thread 'main' panicked at 'no 'x'', a.rs:3:5\nnote\n",
            "dbg\n\nthread 'main' (7) panicked at a.rs:3:5:\nno 'x'\nnote\n",
        ] {
            let words = LastWords::find(Lang::Rust, stderr).unwrap();
            assert_eq!(
                (&*words.message, &*words.frames[0].file, words.frames[0].line),
                ("no 'x'", "a.rs", 3)
            );
        }
    }

    #[test]
    fn a_drive_letter_and_a_space_stay_in_the_path() {
        assert_eq!(frame_at("", "C:\\тур 1\\a.c:7").unwrap().file, "C:\\тур 1\\a.c");
        let report =
            "==1==ERROR: AddressSanitizer: SEGV on unknown\n    #0 0x5 in f(int, int) /a b/c.cpp:2:9\n";
        let frames = LastWords::find(Lang::Cpp, report).unwrap().frames;
        assert_eq!(frames, [Frame { function: "f".into(), file: "/a b/c.cpp".into(), line: 2 }]);
    }
}
