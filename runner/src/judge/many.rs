//! Builds many sources side by side, before any of them is judged.

use std::ops::ControlFlow;

use anyhow::Result;

use super::Pool;
use super::schedule::in_order;
use crate::compile::{self, Context, Program, Recipe};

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
