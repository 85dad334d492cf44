//! `bits/stdc++.h` and `atcoder/all`, compiled once. They are most of the work of a typical C++ build.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::plan::BuildPlan;
use super::{Context, Recipe, extras_for, is_cached};
use crate::languages::words::{words, words_by_line};
use crate::model::{Event, Lang};
use crate::process::{Launch, Launcher};

const NAME: &str = "bits/stdc++.h";
const STANDARD: &str = "#include <bits/stdc++.h>\n";
/// In a namespace with no name, the functions that a solution does not call are not compiled again.
const WITH_ATCODER: &str = "#include <bits/stdc++.h>\n#if __has_include(<atcoder/all>)\nnamespace {\n#include <atcoder/all>\n}\n#endif\n";
/// Each is over 100 MB, and `paste` needs two.
const MOST_KEPT: usize = 6;

pub struct Header {
    text: &'static str,
    /// The compiler searches it first.
    folder: PathBuf,
}

impl Header {
    pub fn for_source(context: &Context, source: &[u8], flags_key: u64) -> Option<Header> {
        let text = text_for(&String::from_utf8_lossy(source))?;
        let key = xxh3_64_with_seed(text.as_bytes(), flags_key);
        Some(Header { text, folder: context.cache.store("headers-1").join(format!("{key:016x}")) })
    }

    /// Asking keeps it from being removed.
    pub fn folder_if_compiled(&self) -> Option<&Path> {
        let stub = File::options().write(true).open(self.folder.join("stub.h")).ok()?;
        let _ = stub.set_modified(SystemTime::now());
        Some(&self.folder)
    }
}

/// A header is replaced only if no macro and no pragma before it can change it.
fn text_for(source: &str) -> Option<&'static str> {
    let source = source.trim_start_matches('\u{feff}');
    if words(source).into_iter().take(11).collect::<String>() != format!("#include<{NAME}>") {
        return None;
    }
    for line in words_by_line(source).iter().map(|words| words.concat()) {
        if line == "#include<atcoder/all>" {
            return Some(WITH_ATCODER);
        }
        let is_harmless = line.starts_with("#include<") || line == "#if__has_include(<atcoder/all>)";
        if line.starts_with('#') && !is_harmless {
            break;
        }
    }
    Some(STANDARD)
}

/// Compiles it if at least `fewest` of these builds are still to be made. Failing to costs only time.
pub fn prepare(context: &Context, recipes: &[Recipe], fewest: usize) {
    let mut due = Vec::new();
    for recipe in recipes.iter().filter(|recipe| context.languages.lang_of(&recipe.source) == Lang::Cpp) {
        let Ok(extras) = extras_for(context, recipe, &Default::default()) else { continue };
        let Ok(plan) = BuildPlan::new(context, recipe, &extras) else { continue };
        let Some(header) = &plan.header else { continue };
        if header.folder_if_compiled().is_some() || is_cached(context, recipe, &plan) {
            continue;
        }
        due.push(header.folder.clone());
        if due.iter().filter(|folder| **folder == header.folder).count() == fewest {
            context.announce(Event::Doing(&format!("compiling {NAME}, only this once")));
            let _ = compile(context, &plan, header);
        }
    }
}

fn compile(context: &Context, plan: &BuildPlan, header: &Header) -> Result<()> {
    let store = header.folder.with_file_name("");
    fs::create_dir_all(&store)?;
    let mut older: Vec<_> = store.read_dir()?.flatten().map(|entry| entry.path()).collect();
    let last_use = |folder: &PathBuf| folder.join("stub.h").metadata().and_then(|stub| stub.modified()).ok();
    older.sort_by_key(|folder| std::cmp::Reverse(last_use(folder)));
    older.iter().skip(MOST_KEPT - 1).for_each(|folder| _ = fs::remove_dir_all(folder));

    // It appears whole, by a rename.
    let draft = tempfile::tempdir_in(&store)?;
    let stub = draft.path().join("stub.h");
    fs::write(&stub, header.text)?;
    fs::create_dir(draft.path().join("bits"))?;
    let command = plan.header_command(&stub, &draft.path().join(NAME).with_added_extension("gch"));
    let launch = Launch::of_compiler(command, draft.path());
    if Launcher::start()?.capture(&launch, None, None, &context.cancel)?.execution.succeeded() {
        fs::rename(draft.path(), &header.folder)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_header_that_comes_first_is_replaced() {
        assert_eq!(
            text_for("\u{feff}// sum\r\n/* by me */ # include<bits/stdc++.h>\r\nint main() {}"),
            Some(STANDARD)
        );
        assert_eq!(text_for("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>"), None);
        assert_eq!(text_for("#pragma GCC optimize(3)\n#include <bits/stdc++.h>"), None);
        assert_eq!(text_for("// #include <bits/stdc++.h>\n#include <iostream>"), None);
    }

    #[test]
    fn atcoders_library_joins_it_unless_a_macro_comes_between() {
        let with = |between: &str| {
            text_for(&format!("#include <bits/stdc++.h>\n{between}\n#include <atcoder/all>\n"))
        };
        assert_eq!(with("using namespace std;\n#if __has_include(<atcoder/all>)"), Some(WITH_ATCODER));
        assert_eq!(with("#define int long long"), Some(STANDARD));
        assert_eq!(with("#ifdef LOCAL"), Some(STANDARD));
    }
}
