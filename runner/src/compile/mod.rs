//! Turns a source file into a [`Program`], as a judge would, and never runs a stale one.

pub mod bundle;
mod cache;
mod compilers;
mod context;
mod crates;
mod inputs;
mod joined;
mod judges;
mod messages;
mod origin;
mod plan;
pub mod precompiled;
mod program;
mod recipe;
mod sanitizers;
mod scripts;

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Result, bail};

pub use bundle::Bundle;
pub use cache::{Cache, hash_into};
pub use context::Context;
pub use joined::pasted_text;
pub use judges::{JudgeTable, Judges};
pub use messages::{RustcMessage, foreign_encoding};
pub use origin::Origin;
pub use program::{Checks, Program};
pub use recipe::{Purpose, Recipe};

use crate::model::{Cause, Code, Diagnostic, Event, Lang, Refusal, with_help};
use cache::Lease;
use plan::{BuildPlan, Extras};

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
    match &recipe.bundle {
        Some(bundle) => build_naming(context, recipe, &bundle.outside_names),
        None if context.languages.lang_of(&recipe.source) == Lang::Rust => {
            joined::build_rust(context, recipe)
        }
        None => build_naming(context, recipe, &BTreeSet::new()),
    }
}

/// For a source that is likely to be edited and built again, so that a precompiled header pays.
/// `None` if it does not build, which the build that needs it will report.
pub fn build_quickly(context: &Context, recipe: &Recipe) -> Option<Program> {
    precompiled::prepare(context, std::slice::from_ref(recipe), 1);
    build(context, recipe).ok()?.ready()
}

/// The names that a source takes from outside.
pub fn outside_names(context: &Context, recipe: &Recipe) -> BTreeSet<String> {
    pasted_text(context, recipe).map(|bundle| bundle.outside_names.clone()).unwrap_or_default()
}

/// `names` are those that the source takes from outside, some of which may be the judge's crates.
fn build_naming(context: &Context, recipe: &Recipe, names: &BTreeSet<String>) -> Result<Built<Program>> {
    let mut built = build_with(context, recipe, &extras_for(context, recipe, names)?)?;
    if let Built::Refused(refusal) = &mut built
        && refusal.cause == Cause::OutsideCrate
    {
        refusal.help = crates::where_to_find(recipe.profile, &refusal.words);
    }
    Ok(built)
}

fn extras_for(context: &Context, recipe: &Recipe, names: &BTreeSet<String>) -> Result<Extras> {
    let mut checks = Checks::None;
    if recipe.purpose.has_checks() {
        checks = sanitizers::available(context, recipe, context.languages.of(&recipe.source)?)?;
    }
    Ok(Extras { checks, crates: crates::flags(context, recipe, names)? })
}

fn build_with(context: &Context, recipe: &Recipe, extras: &Extras) -> Result<Built<Program>> {
    let mut known = None;
    let mut attempts = 0;
    loop {
        let plan = BuildPlan::new(context, recipe, extras)?;
        let expected = known.or_else(|| context.cache.inputs(plan.key));
        let key_before = expected.as_ref().and_then(|inputs| inputs.key(plan.key, &recipe.folder));
        if attempts == 0
            && let (Some(key), Some(inputs)) = (key_before, &expected)
            && let Some(lease) = context.cache.find(key)
        {
            context.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
            return Ok(Built::Ready(plan.program(lease, inputs)));
        }

        let refused = format!("why {:?} does not compile", (&recipe.source, plan.key));
        let may_remember = context.remembers_refusals && plan.stands_alone();
        if may_remember
            && let Some(known) = context.cache.recall(&refused)
            && let Ok(refusal) = serde_json::from_slice(&known)
        {
            return Ok(Built::Refused(refusal));
        }

        if let Some(refusal) = context.stopped_builds.lock().unwrap().get(&plan.key) {
            return Ok(Built::Refused(refusal.clone().into()));
        }
        context.announce(Event::Building(&recipe.source));
        let place = context.cache.new_build()?;
        let start = SystemTime::now();
        let (inputs, refusal) = plan.compile(place.path(), &context.cancel)?;
        context.note_files(inputs.files.iter().map(|file| recipe.folder.join(file)));
        if let Some(refusal) = refusal {
            if refusal.cause == Cause::CompilerLimit {
                context.stopped_builds.lock().unwrap().insert(plan.key, refusal.clone());
            }
            // A missing header may be installed.
            let place = refusal.place.as_ref();
            let is_final = place.is_some_and(|it| it.path == recipe.source && !it.text.contains("include"));
            if may_remember && is_final && recipe.bundle.is_none() && plan.source_is_unchanged() {
                context.cache.remember(&refused, &serde_json::to_vec(&refusal)?);
            }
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

fn is_cached(context: &Context, recipe: &Recipe, plan: &BuildPlan) -> bool {
    let key = context.cache.inputs(plan.key).and_then(|inputs| inputs.key(plan.key, &recipe.folder));
    key.is_some_and(|key| context.cache.find(key).is_some())
}

/// Builds a checker or the like. That it does not compile is no verdict on any solution.
pub fn helper(context: &Context, role: &str, recipe: &Recipe) -> Result<Program> {
    let source = recipe.source.display();
    if !recipe.path().is_file() {
        let help = "a path in problem.toml is relative to that file";
        bail!(with_help(format!("there is no {role} at {source}"), help));
    }
    if scripts::is_script(&recipe.source) {
        return scripts::build(context, recipe);
    }
    match build(context, recipe)? {
        Built::Ready(program) => Ok(program),
        Built::Refused(refusal) => {
            let finding = refusal.finding(format!("the {role} {source} does not compile"));
            bail!(Diagnostic { code: Code::Setup, ..finding })
        }
    }
}
