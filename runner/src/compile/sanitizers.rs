//! Whether a compiler's sanitizers work on this machine. MinGW and some Linux systems lack them.

use anyhow::Result;

use super::{Built, Checks, Context, Purpose, Recipe, build_with};
use crate::languages::Language;
use crate::model::Limits;
use crate::process::{Environment, Launch, Launcher};

/// The most that a checked build in this language can have.
pub fn available(context: &Context, recipe: &Recipe, language: &Language) -> Result<Checks> {
    if !language.has_checks() {
        return Ok(Checks::None);
    }
    if language.sanitizers.is_empty() {
        return Ok(Checks::All);
    }
    let mut known = context.sanitizers.lock().unwrap();
    let work = match known.get(&language.name) {
        Some(work) => *work,
        None => an_empty_program_runs(context, recipe, language)?,
    };
    known.insert(language.name.clone(), work);
    Ok(if work { Checks::All } else { Checks::NoSanitizers })
}

fn an_empty_program_runs(context: &Context, recipe: &Recipe, language: &Language) -> Result<bool> {
    let mut launcher = Launcher::start()?;
    let folder = launcher.fresh_folder()?;
    let name = format!("sanitizers.{}", language.extensions[0]);
    std::fs::write(folder.join(&name), "int main(void) { return 0; }\n")?;
    let recipe =
        Recipe { folder: folder.clone(), ..Recipe::new(name.as_ref(), recipe.profile, Purpose::Checked) };
    let Built::Ready(program) =
        build_with(context, &recipe, &super::Extras { checks: Checks::All, crates: Vec::new() })?
    else {
        return Ok(false);
    };
    let launch = Launch { environment: Environment::Checked, ..program.launch(&[], &folder, Limits::HELPER) };
    Ok(launcher.capture(&launch, None, None, &context.cancel)?.execution.succeeded())
}
