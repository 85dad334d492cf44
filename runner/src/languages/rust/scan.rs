//! The tokens of a pasted Rust text, for the checks that look for a pattern.

use super::tokens::{RustToken, lex, matches, top_level, word};

pub struct Scan<'a> {
    text: &'a str,
    pub tokens: Vec<RustToken>,
    /// The indices of the tokens that no `#[cfg]` may keep from the judge.
    pub certain: Vec<usize>,
}

impl<'a> Scan<'a> {
    pub fn of(text: &'a str) -> Scan<'a> {
        let tokens = lex(text).unwrap_or_default();
        let mut certain = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            // These hold wherever a judge builds, so they hide nothing.
            let always = ["#", "[", "cfg", "(", "not", "(", "test|feature|debug_assertions"];
            if matches(&tokens[at..], &["#", "[", "cfg"]) && !matches(&tokens[at..], &always) {
                certain.extend(at..=tokens[at + 1].close);
                let is_last = |end: &usize| matches!(word(&tokens, *end), ";" | "{" | "}" | ")");
                let last = top_level(&tokens, at..tokens.len()).find(is_last);
                at = last.map_or(tokens.len(), |end| tokens[end].close);
            } else {
                certain.push(at);
            }
            at += 1;
        }
        Scan { text, tokens, certain }
    }

    pub fn line(&self, token: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..self.tokens[token].start]).count() + 1
    }

    /// The line of the first `env!`, whose value would be the judge's.
    pub fn env_macro(&self) -> Option<usize> {
        let found = (0..self.tokens.len()).find(|&at| matches(&self.tokens[at..], &["env", "!", "("]))?;
        Some(self.line(found))
    }

    /// The line of the first call of a macro inside a loop.
    pub fn macro_in_loop(&self, name: &str) -> Option<usize> {
        let tokens = &self.tokens;
        // `impl … for` has no `in`.
        let heads = self.certain.iter().filter(|&&at| matches(&tokens[at..], &["in|while|loop"]));
        let mut bodies = heads
            .filter_map(|&at| top_level(tokens, at..tokens.len()).find(|&open| word(tokens, open) == "{"));
        let prints =
            |open: usize| (open..tokens[open].close).find(|&at| matches(&tokens[at..], &[name, "!"]));
        Some(self.line(bodies.find_map(prints)?))
    }
}
