//! Rules on a run by its limits and then by its exit. Only a clean run reaches the checker.

use std::fs::File;
use std::io;

use super::panic::Panic;
use crate::check::program::UNCAUGHT;
use crate::model::{Crash, Execution, Exit, Limits, Ruling, Size, Stop, Time, Verdict};
use crate::process::{self, MEMORY_SLACK};

pub struct Run {
    pub execution: Execution,
    pub output_bytes: u64,
    pub stderr_bytes: u64,
    pub stderr: String,
}

impl Run {
    pub fn new(execution: Execution, output_bytes: u64, log: &mut File) -> io::Result<Run> {
        let stderr = process::head_and_tail(log, 32 << 10)?;
        let stderr_bytes = if stderr.is_empty() { 0 } else { log.metadata()?.len() };
        Ok(Run { execution, output_bytes, stderr_bytes, stderr })
    }

    /// Words on standard error explain a crash, and never make one.
    fn died_saying(&self, phrases: &[&str]) -> bool {
        self.execution.stopped.is_none()
            && self.execution.exit != Exit::Code(0)
            && phrases.iter().any(|phrase| self.stderr.contains(phrase))
    }
}

pub fn classify(limits: &Limits, run: &Run) -> Option<Ruling> {
    too_much_output(limits, run)
        .or_else(|| stack_overflow(limits, run))
        .or_else(|| too_much_memory(limits, run))
        .or_else(|| too_much_time(limits, &run.execution))
        .or_else(|| bad_exit(run))
}

fn too_much_output(limits: &Limits, run: &Run) -> Option<Ruling> {
    let stream = if run.stderr_bytes > limits.output {
        "standard error"
    } else if run.output_bytes > limits.output {
        "the output"
    } else if process::crash(run.execution.exit) == Some(Crash::FileSize)
        || run.execution.stopped == Some(Stop::Output)
    {
        "a file that it wrote"
    } else {
        return None;
    };
    let message = format!("{stream} passed the output limit of {}", Size(limits.output));
    Some(Ruling::new(Verdict::OutputLimit, message).help("look for a loop that prints and never ends"))
}

fn stack_overflow(limits: &Limits, run: &Run) -> Option<Ruling> {
    let stack = limits.stack.min(process::stack_ceiling());
    let peak = run.execution.memory.unwrap_or(0);
    let overflowed = run.died_saying(&["has overflowed its stack", "StackOverflowError", "RecursionError"])
        || match process::crash(run.execution.exit) {
            Some(Crash::StackOverflow) => true,
            // C and Pascal say nothing, but a full stack is resident.
            Some(Crash::BadAddress) => peak >= stack,
            _ => false,
        };
    if !overflowed || peak > limits.memory + MEMORY_SLACK {
        return None;
    }
    let in_thread =
        run.stderr.lines().any(|line| line.contains("has overflowed its stack") && !line.contains("'main'"));
    Some(match in_thread {
        true => Ruling::new(Verdict::RuntimeError, "stack overflow in a spawned thread")
            .help("a new thread has 2 MiB whatever the stack limit: ask for more with `thread::Builder::stack_size`"),
        false => Ruling::new(Verdict::RuntimeError, format!("stack overflow: the stack is {}", Size(stack)))
            .help("look for recursion that never ends or goes too deep, and keep large arrays in a `Vec`"),
    })
}

fn too_much_memory(limits: &Limits, run: &Run) -> Option<Ruling> {
    let limit = Size(limits.memory);
    let message = match run.execution.memory.filter(|peak| *peak > limits.memory) {
        Some(peak) if run.execution.stopped.is_some() => {
            format!("it was stopped at {}; the limit is {limit}", Size(peak))
        }
        Some(peak) => format!("it used {}; the limit is {limit}", Size(peak)),
        None if run.died_saying(&[
            "memory allocation of ",
            "std::bad_alloc",
            "OutOfMemoryError",
            "MemoryError",
        ]) =>
        {
            format!("it asked for more memory than it could get; the limit is {limit}")
        }
        None => return None,
    };
    let help =
        "store less: an `i64` takes 8 bytes, so a million of them take 8 MB. Deep recursion counts too";
    Some(Ruling::new(Verdict::MemoryLimit, message).help(help))
}

/// Whether it spent nearly all its time waiting.
pub fn was_idle(execution: &Execution) -> bool {
    execution.stopped == Some(Stop::Wall) && execution.cpu.is_some_and(|cpu| cpu < execution.wall / 10)
}

fn too_much_time(limits: &Limits, execution: &Execution) -> Option<Ruling> {
    let (limit, cpu) = (Time(limits.time), Time(execution.cpu.unwrap_or_default()));
    let rule = |message: String, help| Some(Ruling::new(Verdict::TimeLimit, message).help(help));
    if cpu.0 > limits.time {
        return match execution.stopped {
            Some(_) => rule(
                format!("it was still busy after {cpu} of CPU time; the limit is {limit}"),
                "look for a loop that never ends, or find a faster method: a second buys about 10^8 simple steps",
            ),
            None => rule(
                format!("it took {cpu} of CPU time; the limit is {limit}"),
                "it is close. Read all input at once, and print through one `BufWriter`",
            ),
        };
    }
    let cap = Time(limits.wall.filter(|cap| execution.stopped == Some(Stop::Wall) || execution.wall > *cap)?);
    match was_idle(execution) {
        _ if execution.cpu.is_none() => rule(
            format!("it passed the wall-clock cap of {cap}"),
            "it is too slow, or it waits for something that never comes",
        ),
        true => rule(
            format!("it was idle, not busy: {cpu} of CPU time when the wall-clock cap of {cap} ended it"),
            "it sleeps or waits for something that never comes: look for `sleep`, a lock or a child process",
        ),
        false => rule(
            format!("it passed the wall-clock cap of {cap}, with {cpu} of CPU time"),
            "it waits for part of the time, or this machine is overloaded",
        ),
    }
}

fn bad_exit(run: &Run) -> Option<Ruling> {
    let exit = run.execution.exit;
    if exit == Exit::Code(0) {
        return None;
    }
    let how = process::exit_name(exit);
    if let Some(panic) = Panic::find(&run.stderr) {
        let ruling = Ruling::new(Verdict::RuntimeError, format!("it panicked ({how}): {}", panic.message));
        return Some(Ruling { help: panic.advice().map(String::from), ..ruling });
    }
    let what = match process::crash(exit) {
        Some(Crash::BadAddress | Crash::StackOverflow) => "touched memory that is not its own",
        Some(Crash::Abort) => "aborted",
        Some(Crash::Arithmetic) => "divided by zero",
        Some(Crash::IllegalInstruction) => "ran an illegal instruction",
        Some(Crash::Killed | Crash::FileSize) => "was killed",
        None if run.died_saying(&UNCAUGHT) => "stopped at an error that it did not catch",
        None => {
            let ruling = Ruling::new(Verdict::RuntimeError, format!("it ended with {how}"));
            return Some(
                ruling.help("judges take any exit code but 0 for a crash, even after a right answer"),
            );
        }
    };
    Some(Ruling::new(Verdict::RuntimeError, format!("it {what} ({how})")))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::MIB;

    fn verdict(exit: i32, cpu_ms: u64, memory_mib: u64, stderr: &str) -> Option<Verdict> {
        let limits = Limits { memory: 128 * MIB, ..Limits::HELPER }.with_time(Duration::from_secs(1));
        let wall = Duration::from_millis(cpu_ms);
        let execution = Execution {
            exit: Exit::Code(exit),
            stopped: None,
            wall,
            cpu: Some(wall),
            memory: Some(memory_mib * MIB),
        };
        let run = Run { execution, output_bytes: 0, stderr_bytes: 0, stderr: stderr.into() };
        classify(&limits, &run).map(|ruling| ruling.verdict)
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        assert_eq!(verdict(0, 1000, 128, ""), None);
        assert_eq!(verdict(0, 1001, 128, ""), Some(Verdict::TimeLimit));
        assert_eq!(verdict(0, 1000, 129, ""), Some(Verdict::MemoryLimit));
    }

    #[test]
    fn limits_outrank_the_exit_status() {
        assert_eq!(verdict(1, 1001, 1, ""), Some(Verdict::TimeLimit));
        assert_eq!(verdict(1, 1, 1, ""), Some(Verdict::RuntimeError));
    }

    #[test]
    fn words_on_stderr_cannot_reject_a_clean_run() {
        assert_eq!(verdict(0, 1, 1, "memory allocation of 8 bytes failed; has overflowed its stack"), None);
    }
}
