//! Splits a source in C, C++ or Java into words and signs.

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and signs, without comments and literals.
pub fn words(source: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let quotes = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = quotes.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().is_empty() && !inside.as_str().starts_with(close) {
                if inside.next() == Some('\\') && open == close {
                    inside.next();
                }
            }
            rest = inside.as_str().get(close.len()..).unwrap_or_default();
        } else {
            let size = if is_letter(first) {
                rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            words.push(&rest[..size]);
            rest = &rest[size..];
        }
        rest = rest.trim_start();
    }
    words
}

/// Each line's words, without its comments and its literals.
pub fn words_by_line(text: &str) -> Vec<Vec<&str>> {
    let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut lines = vec![Vec::new(); starts.len() + 1];
    for token in words(text) {
        let at = token.as_ptr().addr() - text.as_ptr().addr();
        lines[starts.partition_point(|end| *end < at)].push(token);
    }
    lines
}
