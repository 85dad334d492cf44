//! Turns a source file into a [`Program`], as a judge would, and never runs a stale one.

mod cache;
mod context;
mod inputs;
pub mod java;
mod judges;
mod languages;
mod messages;
mod origin;
mod plan;
mod program;
mod recipe;
mod sanitizers;

use std::time::SystemTime;

use anyhow::{Result, bail, ensure};

pub use cache::{Cache, hash_into};
pub use context::Context;
pub use judges::{JudgeTable, Judges};
pub use languages::{LanguageTable, Languages};
pub use messages::{RustcMessage, foreign_encoding};
pub use origin::Origin;
pub use program::{Checks, Program};
pub use recipe::{Purpose, Recipe};

use crate::model::{Code, Diagnostic, Event, Refusal, with_help};
use cache::Lease;
use plan::Plan;

/// Something made from a source, or why the source does not compile.
pub enum Built<T> {
    Ready(T),
    Refused(Box<Refusal>),
}

impl<T> Built<T> {
    pub fn ready(self) -> Option<T> {
        match self {
            Built::Ready(value) => Some(value),
            Built::Refused(_) => None,
        }
    }
}

pub fn build(context: &Context, recipe: &Recipe) -> Result<Built<Program>> {
    context.note_files([recipe.path()]);
    let checks = match recipe.purpose.has_checks() {
        true => sanitizers::available(context, recipe, context.languages.of(&recipe.source)?)?,
        false => Checks::None,
    };
    build_with(context, recipe, checks)
}

fn build_with(context: &Context, recipe: &Recipe, checks: Checks) -> Result<Built<Program>> {
    let mut known = None;
    let mut attempts = 0;
    loop {
        let plan = Plan::new(context, recipe, checks)?;
        let expected = known.or_else(|| context.cache.inputs(plan.key));
        let key_before = expected.as_ref().and_then(|inputs| inputs.key(plan.key, &recipe.folder));
        let cached = key_before.filter(|_| attempts == 0).and_then(|key| context.cache.find(key));
        if let (Some(lease), Some(inputs)) = (cached, &expected) {
            context.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
            return Ok(Built::Ready(plan.program(lease, inputs)));
        }

        context.announce(Event::Building(&recipe.source));
        let place = context.cache.new_build()?;
        let start = SystemTime::now();
        let (inputs, refusal) = plan.compile(place.path(), &context.cancel)?;
        context.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
        if let Some(refusal) = refusal {
            return Ok(Built::Refused(refusal.into()));
        }

        // A file that was saved during the build must not lend its key to older code.
        let key = inputs.key(plan.key, &recipe.folder);
        let steady = plan.source_is_unchanged()
            && (key == key_before || inputs.older_than(start, &plan.source_argument(), &recipe.folder));
        attempts += 1;
        let lease = match key {
            Some(key) if steady => context.cache.publish(place, plan.key, &inputs, key),
            Some(_) if attempts < 3 => {
                known = Some(inputs);
                continue;
            }
            _ => Lease::Private(place),
        };
        return Ok(Built::Ready(plan.program(lease, &inputs)));
    }
}

/// Builds a checker or the like. That it does not compile is no verdict on any solution.
pub fn helper(context: &Context, role: &str, recipe: &Recipe) -> Result<Program> {
    let source = recipe.source.display();
    ensure!(
        recipe.path().is_file(),
        with_help(
            format!("there is no {role} at {source}"),
            "a path in problem.toml is relative to that file"
        )
    );
    match build(context, recipe)? {
        Built::Ready(program) => Ok(program),
        Built::Refused(refusal) => {
            let finding = refusal.finding(format!("the {role} {source} does not compile"));
            bail!(Diagnostic { code: Code::Setup, ..finding })
        }
    }
}
