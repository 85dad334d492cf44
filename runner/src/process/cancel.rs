//! Stopping work early: on Ctrl-C, after a failure, or when a newer save has made it stale.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C cancels everything, so that folders are removed on the way out.
/// A second Ctrl-C exits at once.
pub fn catch_interrupts() {
    // Without the handler Ctrl-C still ends the runner, and the launchers clean up.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(crate::model::Status::Interrupted as i32);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Clones share one flag.
#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    end: Option<Instant>,
}

impl Cancel {
    /// Is cancelled along with this one, or alone.
    pub fn child(&self) -> Cancel {
        Cancel { flag: Arc::default(), parent: Some(Arc::new(self.clone())), end: None }
    }

    /// A child that also cancels itself at this time.
    pub fn until(&self, end: Instant) -> Cancel {
        Cancel { end: Some(end), ..self.child() }
    }

    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Relaxed)
            || self.end.is_some_and(|end| Instant::now() >= end)
            || self.parent.as_ref().map_or_else(interrupted, |up| up.is_set())
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_set() { Err(Cancelled) } else { Ok(()) }
    }
}

#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}
