//! The same solution with one thing changed, such as wider numbers. If it then prints something
//! else, that thing matters.

use super::editor::SourceEditor;
use crate::model::{Cause, Code, Lang, Version};

/// Past this, a product of two numbers does not fit in a double.
const LEAST_RISKY: i128 = 1 << 26;
/// It changed which of several equal values `binary_search` finds.
const NEW_SEARCH: Version = Version(82);

pub struct Rewrite {
    pub text: String,
    /// What it does otherwise, as in "with exact division".
    pub change: &'static str,
    /// The first that was changed. The program may name a better one on standard error.
    pub line: usize,
    pub code: Code,
    pub cause: Cause,
}

/// What decides whether a change is worth a build.
pub struct Stakes {
    pub greatest_number: i128,
    /// The judge's, and the one that built the solution.
    pub rust: Option<(Version, Version)>,
}

/// The line of the first of these words, outside the preprocessor's lines and the aliases of a template.
fn line_of(editor: &SourceEditor, words: &[&str]) -> Option<usize> {
    let lines: Vec<_> = editor.source.lines().collect();
    let is_code = |line: &usize| {
        !["#", "using ", "typedef "].iter().any(|start| lines[line - 1].trim_start().starts_with(start))
    };
    let found = (0..editor.lexemes.len()).filter(|&at| words.contains(&editor.word(at)));
    found.map(|at| editor.lexemes[at].line).find(is_code)
}

pub fn rewrite(lang: Lang, source: &str, stakes: &Stakes) -> Option<Rewrite> {
    let editor = SourceEditor::new(lang, source);
    let has_large = stakes.greatest_number >= LEAST_RISKY;
    let has_old_search = stakes.rust.is_some_and(|(judge, here)| judge < NEW_SEARCH && here >= NEW_SEARCH);
    match lang {
        Lang::C | Lang::Cpp => wider_c(editor, has_large),
        Lang::Java => wider_java(editor),
        Lang::Python if has_large => exact_python(&editor),
        Lang::Rust if has_old_search && source.contains(".binary_search") => old_search(editor),
        Lang::Rust => wider_rust(editor, has_large),
        _ => None,
    }
}

fn precise(text: String, line: usize, change: &'static str) -> Option<Rewrite> {
    Some(Rewrite { text, change, line, code: Code::Precision, cause: Cause::CoarseReal })
}

fn wider_c(mut editor: SourceEditor, has_large: bool) -> Option<Rewrite> {
    const FUNCTIONS: [&str; 9] = ["sqrt", "cbrt", "pow", "ceil", "floor", "round", "log", "log2", "log10"];
    let line = match line_of(&editor, &["float"]) {
        None if has_large => line_of(&editor, &FUNCTIONS).or(line_of(&editor, &["double"]))?,
        line => line?,
    };
    editor.replace(|editor, at| {
        let (before, word) = (editor.previous(at), editor.word(at));
        let text = editor.lexemes[at].text;
        match word {
            "float" | "double" if before != "long" => Some("long double".into()),
            "0" | "5" if before == "." => Some(format!("{word}L")),
            _ if FUNCTIONS.contains(&word) && editor.word(at + 1) == "(" && ![".", ":"].contains(&before) => {
                Some(format!("{word}l"))
            }
            "" if text.contains('%') && text.contains('f') => Some(with_long_formats(text)),
            _ => None,
        }
    });
    precise(editor.text(), line, "with `long double`")
}

/// `%.6f` and `%lf` become `%.6Lf` and `%Lf`.
fn with_long_formats(text: &str) -> String {
    let long = |part: &str| {
        let (width, rest) = part.split_at(part.find(char::is_alphabetic).unwrap_or(0));
        let after_letter = rest.strip_prefix("lf").or(rest.strip_prefix('f'));
        after_letter.map_or(part.into(), |rest| format!("{width}Lf{rest}"))
    };
    let (start, rest) = text.split_once('%').unwrap_or((text, ""));
    rest.split('%').fold(start.into(), |text, part| text + "%" + &long(part))
}

fn wider_java(mut editor: SourceEditor) -> Option<Rewrite> {
    let is_sum = |at| {
        ["*", "+"].contains(&editor.word(at)) && editor.word(at + 1) != "+" && editor.previous(at) != "+"
    };
    let is_product = |at: &usize| editor.word(*at) == "*" && editor.word(at + 1) != ";";
    let all = 0..editor.lexemes.len();
    let line = editor.lexemes[all.clone().find(is_product).or(all.clone().find(|at| is_sum(*at)))?].line;
    editor.replace(|editor, at| {
        let (before, after) = (editor.previous(at), editor.word(at + 1));
        let new = match editor.word(at) {
            "int" => "long",
            "float" => "double",
            "nextInt" => "nextLong",
            "Integer" if after == "." && editor.word(at + 2) == "parseInt" => "Long",
            "parseInt" => "parseLong",
            // An index stays an `int`.
            "[" if after != "]" => "[(int)(",
            "]" if before != "[" => ")]",
            _ => return None,
        };
        Some(new.into())
    });
    let change = "with `long` for `int`";
    Some(Rewrite { text: editor.text(), change, line, code: Code::Overflow, cause: Cause::Wrapped })
}

fn exact_python(editor: &SourceEditor) -> Option<Rewrite> {
    let is_real = |at: &usize| match editor.word(*at) {
        "/" => editor.word(at + 1) != "/" && editor.previous(*at) != "/",
        "5" => editor.previous(*at) == ".",
        word => word == "sqrt",
    };
    let line = editor.lexemes[(0..editor.lexemes.len()).find(is_real)?].line;
    let text = format!("SOURCE = {:?}\n{}", editor.source.as_bytes(), include_str!("exact.py"));
    precise(text, line, "with exact division and roots")
}

/// Rust has no wider real than `f64`, so a root of a whole number is made exact, as far as an `f64` can say it.
fn wider_rust(mut editor: SourceEditor, has_large: bool) -> Option<Rewrite> {
    if let Some(line) = line_of(&editor, &["f32"]) {
        editor.replace(|editor, at| {
            editor.word(at).ends_with("f32").then(|| editor.word(at).replace("f32", "f64"))
        });
        return precise(editor.text(), line, "with `f64`");
    }
    let is_root = |editor: &SourceEditor, at: usize| {
        (0..7).map(|step| editor.word(at + step)).eq(["as", "f64", ")", ".", "sqrt", "(", ")"])
    };
    let first = (0..editor.lexemes.len()).find(|&at| has_large && is_root(&editor, at))?;
    editor.replace(|editor, at| match editor.word(at) {
        "f64" if is_root(editor, at.checked_sub(1)?) => Some("i128".into()),
        "sqrt" if is_root(editor, at.checked_sub(4)?) => Some("exact_root".into()),
        _ => None,
    });
    let text = editor.text() + include_str!("rust/exact_root.txt");
    precise(text, editor.lexemes[first].line, "with an exact root")
}

fn old_search(mut editor: SourceEditor) -> Option<Rewrite> {
    editor.replace(|editor, at| {
        editor.word(at).starts_with("binary_search").then(|| format!("old_{}", editor.word(at)))
    });
    let line = editor.lexemes.iter().find(|lexeme| lexeme.text.starts_with("binary_search"))?.line;
    let text = editor.text() + include_str!("rust/old_search.txt");
    let change = "with the `binary_search` of the judge's Rust";
    Some(Rewrite { text, change, line, code: Code::Version, cause: Cause::EqualValues })
}
