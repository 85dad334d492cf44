//! `bits/stdc++.h`, compiled once. It is most of the work of a typical C++ build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::plan::{Extras, Plan};
use super::{Checks, Context, Recipe, is_cached};
use crate::model::{Event, Lang};
use crate::process::{Launch, Launcher};

const HEADER: &str = "bits/stdc++.h";
/// It takes about as long as this many builds save, while the other cores wait.
const BUILDS_PER_JOB: usize = 4;
/// Each is over 100 MB.
const MOST_KEPT: usize = 2;

/// Whether nothing but comments comes before the header, so that no macro or pragma can change it.
pub fn starts_with_header(source: &[u8]) -> bool {
    let text = String::from_utf8_lossy(source);
    let start = crate::languages::words::words(text.trim_start_matches('\u{feff}'))
        .into_iter()
        .take(11)
        .collect::<String>();
    start == format!("#include<{HEADER}>")
}

/// The folder to search first, if the header has been compiled with these flags.
pub fn find(context: &Context, flags_key: u64) -> Option<PathBuf> {
    Some(folder(context, flags_key)).filter(|folder| compiled_in(folder).is_file())
}

fn folder(context: &Context, flags_key: u64) -> PathBuf {
    context.cache.store("headers-1").join(format!("{flags_key:016x}"))
}

fn compiled_in(folder: &Path) -> PathBuf {
    folder.join(HEADER).with_added_extension("gch")
}

/// Compiles it if enough of these builds are still to be made. Failing to costs only time.
pub fn prepare(context: &Context, recipes: &[Recipe], jobs: usize) {
    let extras = Extras { checks: Checks::None, crates: Vec::new() };
    let is_cpp = |recipe: &&Recipe| context.languages.lang_of(&recipe.source) == Lang::Cpp;
    let plans = recipes
        .iter()
        .filter(is_cpp)
        .filter_map(|recipe| Some((recipe, Plan::new(context, recipe, &extras).ok()?)));
    let mut due = plans.filter(|(recipe, plan)| plan.lacks_header() && !is_cached(context, recipe, plan));
    if let Some((_, plan)) = due.nth(BUILDS_PER_JOB * jobs - 1) {
        context.announce(Event::Doing(&format!("compiling {HEADER}, only this once")));
        let _ = compile(context, &plan);
    }
}

fn compile(context: &Context, plan: &Plan) -> Result<()> {
    let folder = folder(context, plan.flags_key);
    let store = folder.with_file_name("");
    fs::create_dir_all(&store)?;
    let mut older: Vec<_> = store.read_dir()?.flatten().collect();
    older.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|folder| folder.modified()).ok()));
    older.iter().skip(MOST_KEPT - 1).for_each(|entry| _ = fs::remove_dir_all(entry.path()));

    // It appears whole, by a rename.
    let draft = tempfile::tempdir_in(&store)?;
    let stub = draft.path().join("stub.h");
    fs::write(&stub, format!("#include <{HEADER}>\n"))?;
    fs::create_dir(draft.path().join("bits"))?;
    let command = plan.header_command(&stub, &compiled_in(draft.path()));
    let run = Launcher::start()?.capture(
        &Launch::of_compiler(command, draft.path()),
        None,
        None,
        &context.cancel,
    )?;
    if run.execution.succeeded() {
        fs::rename(draft.path(), folder)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::starts_with_header;

    #[test]
    fn only_a_header_that_comes_first_is_replaced() {
        assert!(starts_with_header(
            b"\xEF\xBB\xBF// sum\r\n/* by me */ # include<bits/stdc++.h>\r\nint main() {}"
        ));
        assert!(!starts_with_header(b"#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>"));
        assert!(!starts_with_header(b"#pragma GCC optimize(3)\n#include <bits/stdc++.h>"));
        assert!(!starts_with_header(b"// #include <bits/stdc++.h>\n#include <iostream>"));
    }
}
