//! Splits a source into words, signs and quoted texts.

use crate::model::Lang;

#[derive(Clone, Copy)]
pub struct Lexeme<'a> {
    /// A slice of the source. A quoted text is without its quotes.
    pub text: &'a str,
    pub line: usize,
    pub is_text: bool,
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Comments are left out.
pub fn lexemes(lang: Lang, source: &str) -> Vec<Lexeme<'_>> {
    let comments: &[_] =
        if lang == Lang::Python { &[("#", "\n"), ("'''", "'''")] } else { &[("//", "\n"), ("/*", "*/")] };
    let quotes = [("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut lexemes, mut rest, mut line) = (Vec::new(), source, 1);
    while let Some(first) = rest.chars().next() {
        let is_character = rest.starts_with("'\\") || rest.chars().nth(2) == Some('\'');
        let is_lifetime = lang == Lang::Rust && first == '\'' && !is_character;
        let pair = comments.iter().chain(&quotes).find(|(open, _)| rest.starts_with(open) && !is_lifetime);
        let size = if let Some((open, close)) = pair {
            let end = open.len() + length_until(&rest[open.len()..], close, open == close);
            if open == close {
                lexemes.push(Lexeme { text: &rest[open.len()..end], line, is_text: true });
            }
            rest.len().min(end + close.len())
        } else {
            // C++ groups digits with a quote.
            let goes_on = |c| is_letter(c) || (c == '\'' && first.is_ascii_digit() && lang.is_c_family());
            let word_size = || rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
            let size = if is_letter(first) { word_size() } else { first.len_utf8() };
            if !first.is_whitespace() {
                lexemes.push(Lexeme { text: &rest[..size], line, is_text: false });
            }
            size
        };
        line += rest[..size].matches('\n').count();
        rest = &rest[size..];
    }
    lexemes
}

fn length_until(text: &str, close: &str, has_escapes: bool) -> usize {
    let mut inside = text.chars();
    // A lone apostrophe, as in `#error don't`, ends with its line.
    let is_end =
        |rest: &str| rest.is_empty() || rest.starts_with(close) || (close == "'" && rest.starts_with('\n'));
    while !is_end(inside.as_str()) {
        if inside.next() == Some('\\') && has_escapes {
            inside.next();
        }
    }
    text.len() - inside.as_str().len()
}

/// The words and signs of a source in C, C++ or Java.
pub fn words(source: &str) -> Vec<&str> {
    words_by_line(source).concat()
}

/// Each line's words, without its comments and its literals.
pub fn words_by_line(text: &str) -> Vec<Vec<&str>> {
    let mut lines = vec![Vec::new(); text.matches('\n').count() + 1];
    for lexeme in lexemes(Lang::Cpp, text).into_iter().filter(|lexeme| !lexeme.is_text) {
        lines[lexeme.line - 1].push(lexeme.text);
    }
    lines
}
