//! The common forms of Rust syntax that an older compiler refuses. Clippy's lint sees none of them.

use super::scan::Scan;
use super::tokens::{RustToken, matches};
use crate::model::Version;

pub struct Novelty {
    pub what: &'static str,
    pub since: Version,
    pub token: usize,
}

/// The release that brought a form, its name, and its tokens.
const PATTERNS: [(u32, &str, &[&str]); 10] = [
    (51, "a const generic", &["<|,", "const", "_", ":"]),
    (79, "an inline `const { }`", &["=|[|(|,|;|{", "const", "{"]),
    (79, "a bound on an associated type", &["Iterator|IntoIterator", "<", "Item", ":"]),
    (81, "`#[expect]`", &["#", "[", "expect", "("]),
    (82, "`&raw`", &["&", "raw", "const|mut"]),
    (82, "`unsafe extern`", &["unsafe", "extern", "_", "{"]),
    (82, "`unsafe extern`", &["unsafe", "extern", "{"]),
    (82, "`#[unsafe(…)]`", &["#", "[", "unsafe", "("]),
    (82, "`+ use<…>`", &["+", "use", "<"]),
    (85, "an async closure", &["async", "|"]),
];

const FORMATTERS: &str = "print|println|eprint|eprintln|format|write|writeln";

pub fn newer_than(version: Version, scan: &Scan) -> Option<Novelty> {
    let tokens = &scan.tokens;
    let imports_size_of = (0..tokens.len()).any(|at| {
        matches(&tokens[at..], &["mem", "::", "{|*"])
            || matches(&tokens[at..], &["size_of|size_of_val|align_of", ";"])
            || matches(&tokens[at..], &["fn", "size_of|size_of_val|align_of"])
    });
    scan.certain.iter().find_map(|&at| {
        let rest = &tokens[at..];
        let bare_size_of = matches(rest, &["_", "size_of|size_of_val|align_of", "::|("])
            && !matches(rest, &["::|.|fn"])
            && !imports_size_of;
        let by_pattern = PATTERNS.iter().find(|(_, _, pattern)| matches(rest, pattern));
        let (since, what) = by_pattern
            .map(|(since, what, _)| (*since, *what))
            .or(bare_size_of.then_some((80, "`size_of` with no `std::mem::`")))
            .or_else(|| by_context(&tokens[..at], rest))?;
        (Version(since) > version).then_some(Novelty { what, since: Version(since), token: at })
    })
}

/// The forms that no fixed row of tokens describes.
fn by_context(before: &[RustToken], rest: &[RustToken]) -> Option<(u32, &'static str)> {
    let previous = before.last().map_or("", |token| &token.text);
    let first = &*rest[0].text;
    match first {
        "let" if previous == "&" => Some((88, "a chain of `let` with `&&`")),
        "let" if previous == "if" || previous == "while" => {
            let head = same_level(rest, |token| token == "{" || token == ";");
            if head.contains(&"=>") {
                return Some((95, "an `if let` guard"));
            }
            let value = head.iter().position(|token| *token == "=")?;
            // `= &&x` takes a reference twice.
            let has_and = head.get(value + 2..)?.windows(2).any(|pair| pair == ["&", "&"]);
            has_and.then_some((88, "a chain of `let` with `&&`"))
        }
        "let" => {
            let statement = same_level(rest, |token| token == ";");
            // The `else` of an `if` follows a brace, and the `else` of a `let` never may.
            let has_else = statement.windows(2).any(|pair| pair[1] == "else" && pair[0] != "{");
            has_else.then_some((65, "`let … else`"))
        }
        "'" if matches(rest, &["'", "_", ":", "{"]) => Some((65, "a labelled block")),
        "." if previous != "." && matches(rest, &[".", ".", "_", "=>"]) && is_bound(&rest[2].text) => {
            Some((80, "a range pattern without `=`"))
        }
        "trait" => {
            let open = rest.iter().position(|token| token.text == "{" || token.text == ";")?;
            let body = same_level(rest.get(open + 1..).filter(|_| rest[open].text == "{")?, |_| false);
            if body.windows(2).any(|pair| pair == ["->", "impl"]) {
                return Some((75, "`-> impl Trait` in a trait"));
            }
            let has_generic = body.windows(3).any(|three| three[0] == "type" && three[2] == "<");
            has_generic.then_some((65, "a generic associated type"))
        }
        _ if first.starts_with("c\"") || first.starts_with("cr\"") => Some((77, "a C string literal")),
        _ if matches(rest, &[FORMATTERS, "!", "("]) => captures_a_name(&same_level(&rest[3..], |_| false))
            .then_some((58, "a name inside a format string")),
        _ => None,
    }
}

fn is_bound(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || c == '\'')
}

/// The tokens up to `ends` or the closing bracket. An inner group is shown by its opening bracket alone.
fn same_level(tokens: &[RustToken], ends: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let mut level = Vec::new();
    for token in tokens.iter().map(|token| &*token.text) {
        let closes = matches!(token, ")" | "]" | "}");
        if depth == 0 {
            if closes || ends(token) {
                break;
            }
            level.push(token);
        }
        depth += i32::from(matches!(token, "(" | "[" | "{")) - i32::from(closes);
    }
    level
}

fn captures_a_name(arguments: &[&str]) -> bool {
    let Some(format) = arguments.iter().find(|token| token.starts_with('"')) else { return false };
    let format = format.replace("{{", "").replace("\\u{", "");
    format.split('{').skip(1).any(|field| {
        let name = field.split([':', '}']).next().unwrap_or_default();
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !arguments.windows(2).any(|pair| pair == [name, "="])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn since(code: &str) -> Option<u32> {
        let text = format!("fn main() {{ {code} }}");
        newer_than(Version(40), &Scan::of(&text)).map(|novelty| novelty.since.0)
    }

    #[test]
    fn each_form_is_dated() {
        for (code, version) in [
            ("let Some(x) = a.get(0) else { return };", 65),
            ("let x = 'found: { break 'found 1; };", 65),
            ("println!(\"{x:.2}\");", 58),
            ("let a = [const { Vec::new() }; 3];", 79),
            ("match x { 0..10 => 1, _ => 2 }", 80),
            ("let n = size_of::<u8>();", 80),
            ("let p = &raw const X;", 82),
            ("if let Some(x) = a && x > 0 { }", 88),
            ("if a > 0 && let Some(x) = b { }", 88),
            ("match a { Some(x) if let Ok(y) = f(x) => y, _ => 0 }", 95),
            ("trait T { fn all(&self) -> impl Iterator<Item = u8>; }", 75),
            ("let s = c\"x\";", 77),
        ] {
            assert_eq!(since(code), Some(version), "{code}");
        }
    }

    #[test]
    fn their_old_look_alikes_pass() {
        for code in [
            "let x = if a { 1 } else { 2 };",
            "let x = if a { 1 } else if b { 2 } else { 3 } + 1;",
            "'outer: loop { break 'outer; }",
            "println!(\"{{x}} {} {n} \\u{a0}\", 1, n = 2);",
            "match x { 0..=9 => 1, _ => 2 }; for i in 0..n { }",
            "let n = std::mem::size_of::<u8>();",
            "use std::mem::size_of; let n = size_of::<u8>();",
            "if let Some(x) = f(a && b) { if x && y { } }",
            "fn all() -> impl Iterator<Item = u8> { }",
            "#[cfg(test)] fn f() { let Some(x) = a else { return }; }",
            "let text = \"let a = b else { }\"; const N: usize = { 1 };",
        ] {
            assert_eq!(since(code), None, "{code}");
        }
    }
}
