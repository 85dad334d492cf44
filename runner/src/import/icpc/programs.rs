//! A package's validators. A program is a file, or a folder of them.

use crate::import::package::{Package, base_name, folder_of, is_header};
use crate::languages::Languages;
use crate::languages::python::is_python_2;
use crate::model::Lang;

const JOINED: &str = "all_sources.cpp";

/// Returns whether a program judges the output.
pub fn read(package: &mut Package, is_custom: bool, is_legacy: bool, languages: &Languages) -> bool {
    let mut checkers = all_in(package, "output_validators/");
    checkers.extend(Some(package.archive.below("output_validator/")).filter(|files| !files.is_empty()));
    // With no problem.yaml, nothing else can say that the validator is meant.
    let is_implied = !is_legacy || !package.archive.has("problem.yaml");
    let has_checker = package.is_interactive || is_custom || (is_implied && !checkers.is_empty());
    if has_checker {
        let key = if package.is_interactive { "interactor" } else { "checker" };
        // A checker that is left out could be the one that rejects.
        if take(package, key, "extra_checkers", &checkers, languages) < checkers.len().max(1) {
            package.lacks_helper(key, "it is not a program in a known language");
        }
    } else {
        package.leave_out(&checkers.concat(), "problem.yaml does not say `validation: custom`");
    }
    let validators =
        [all_in(package, "input_validators/"), all_in(package, "input_format_validators/")].concat();
    take(package, "validator", "extra_validators", &validators, languages);
    has_checker
}

pub fn gives_scores(package: &Package) -> bool {
    let mut files = package.archive.below("output_validator");
    files.retain(|file| !is_header(file));
    let mut texts = files.iter().filter_map(|file| package.archive.text(file).ok());
    texts.any(|text| text.contains("score.txt") || text.contains("accept_with_score("))
}

/// The files of each program in a folder. A header is none.
pub fn all_in(package: &Package, folder: &str) -> Vec<Vec<String>> {
    let program = |entry: &String| entry[folder.len()..].split('/').next().map(String::from);
    let mut entries = package.archive.below(folder);
    entries
        .retain(|entry| !(entry.contains(".disabled") || (folder_of(entry) == folder && is_header(entry))));
    entries.chunk_by(|a, b| program(a) == program(b)).map(<[_]>::to_vec).collect()
}

/// The file that a program starts in.
pub fn entry_point<'a>(package: &Package, files: &'a [String], languages: &Languages) -> Option<&'a String> {
    let script = |name| files.iter().find(|file| base_name(file) == name);
    let text = |file: &str| package.archive.text(file).unwrap_or_default();
    let sources: Vec<_> = files.iter().filter(|file| languages.of(file.as_ref()).is_ok()).collect();
    let is_main = |file: &&String| {
        matches!(base_name(file), "main.py" | "__main__.py")
            || [" main(", "__main__"].iter().any(|sign| text(file).contains(sign))
    };
    let source = match sources[..] {
        [only] => Some(only),
        _ if sources.iter().any(|file| languages.lang_of(file.as_ref()).is_c_family()) => None,
        _ => sources.into_iter().find(is_main),
    };
    let is_runnable =
        |file: &&String| languages.lang_of(file.as_ref()) != Lang::Python || !is_python_2(&text(file));
    script("run").or(script("build")).or(source.filter(is_runnable))
}

/// Copies a program into `target`, with the headers beside it, and returns the path of its entry point.
pub fn copy(package: &mut Package, target: &str, files: &[String], main: &str) -> String {
    let folder = folder_of(main);
    let beside =
        package.archive.below(folder).into_iter().filter(|file| is_header(file) && folder_of(file) == folder);
    for file in beside.chain(files.iter().cloned()).collect::<Vec<_>>() {
        let name = file.strip_prefix(folder).unwrap_or(base_name(&file));
        package.add_file(&format!("{target}/{name}"), &file);
    }
    package.add_file(&format!("{target}/{}", base_name(main)), main)
}

/// Several C++ sources are built as one that includes them all.
fn as_one_source(package: &mut Package, files: &[String], languages: &Languages) -> Vec<String> {
    let sources: Vec<_> = files.iter().filter(|file| languages.lang_of(file.as_ref()) == Lang::Cpp).collect();
    let [first, _, ..] = sources[..] else { return files.into() };
    let folder = folder_of(first);
    let include = |file: &&String| Some(format!("#include {:?}\n", file.strip_prefix(folder)?));
    let text: String = sources.iter().filter_map(include).collect();
    package.archive.write(format!("{folder}{JOINED}"), &text);
    [files, &[format!("{folder}{JOINED}")]].concat()
}

/// Returns how many of the programs could be taken.
fn take(
    package: &mut Package,
    key: &'static str,
    extra_key: &'static str,
    programs: &[Vec<String>],
    languages: &Languages,
) -> usize {
    let mut paths = Vec::new();
    for files in programs {
        let files = &as_one_source(package, files, languages);
        let joined = files.last().filter(|last| last.ends_with(JOINED));
        let Some(main) = entry_point(package, files, languages).or(joined) else {
            package.leave_out(files, "not one program in a known language");
            continue;
        };
        let target = if paths.is_empty() { key.to_owned() } else { format!("{key}{}", paths.len() + 1) };
        paths.push(copy(package, &target, files, main));
    }
    if let Some((first, others)) = paths.split_first() {
        package.set(key, first.as_str());
        if !others.is_empty() {
            package.set(extra_key, others.to_vec());
        }
    }
    paths.len()
}
