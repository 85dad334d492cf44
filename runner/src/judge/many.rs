//! Builds many sources side by side, before any of them is judged.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Pool;
use super::schedule::in_order;
use crate::compile::{self, Context, Program, Recipe, precompiled};

/// A precompiled header takes about as long as this many builds save, while the other cores wait.
const BUILDS_PER_JOB: usize = 4;

/// Every file that went into some program. A module has no `main`, so its compile error is nobody's verdict.
#[derive(Default)]
pub struct Parts(HashSet<PathBuf>);

impl Parts {
    pub fn add(&mut self, program: &Program) {
        self.0.extend(program.origin.parts());
    }

    pub fn contains(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|path| self.0.contains(&path))
    }
}

pub fn prepare_headers(context: &Context, recipes: &[Recipe], pool: &Pool) {
    precompiled::prepare(context, recipes, BUILDS_PER_JOB * pool.free_jobs());
}

/// The programs keep their builds in the cache. Whatever fails here fails again when it is judged,
/// and is reported there.
pub fn build_all(context: &Context, recipes: &[Recipe], pool: &mut Pool) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    let build = |_: &mut _, index: usize, _: &_| compile::build(context, &recipes[index]).ok()?.ready();
    in_order(pool.workers(recipes.len())?, 0..recipes.len(), &context.cancel, build, |_, program| {
        programs.extend(program);
        ControlFlow::Continue(())
    });
    context.cancel.check()?;
    Ok(programs)
}
