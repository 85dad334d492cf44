//! What happened to one process.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub exit: Exit,
    /// Why we killed it. The signal alone proves nothing.
    pub stopped: Option<Stop>,
    pub wall: Duration,
    pub cpu: Option<Duration>,
    /// The resident peak, in bytes.
    pub memory: Option<u64>,
}

impl Execution {
    /// The CPU time, or the wall time where that was not measured.
    pub fn time(&self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }

    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Cancelled,
}

/// What an abnormal exit means, whichever way the system reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "each system reports only some of these")]
pub enum Crash {
    BadAddress,
    StackOverflow,
    Abort,
    Arithmetic,
    IllegalInstruction,
    FileSize,
    Killed,
}
