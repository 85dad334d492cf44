//! The tokens of a pasted Rust text, for the checks that look for a pattern.

use crate::build::Bundle;
use crate::build::bundle::tokens::{Token, lex, matches, top_level, word};
use crate::model::Place;

pub struct Scan<'a> {
    bundle: &'a Bundle,
    pub tokens: Vec<Token>,
    /// The indices of the tokens that no `#[cfg]` may keep from the judge.
    pub certain: Vec<usize>,
}

impl<'a> Scan<'a> {
    pub fn of(bundle: &'a Bundle) -> Scan<'a> {
        let tokens = lex(&bundle.text).unwrap_or_default();
        let mut certain = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            // These hold wherever a judge builds, so they hide nothing.
            let always = ["#", "[", "cfg", "(", "not", "(", "test|feature|debug_assertions"];
            if matches(&tokens[at..], &["#", "[", "cfg"]) && !matches(&tokens[at..], &always) {
                certain.extend(at..=tokens[at + 1].close);
                let is_last = |end: &usize| matches!(word(&tokens, *end), ";" | "{" | "}" | ")");
                at = top_level(&tokens, at..tokens.len())
                    .find(is_last)
                    .map_or(tokens.len(), |end| tokens[end].close);
            } else {
                certain.push(at);
            }
            at += 1;
        }
        Scan { bundle, tokens, certain }
    }

    pub fn line(&self, token: usize) -> usize {
        self.bundle.line_at(self.tokens[token].start)
    }

    pub fn place(&self, token: usize) -> Option<Place> {
        self.bundle.place(self.line(token))
    }

    /// The first `env!`, whose value would be the judge's.
    pub fn env_macro(&self) -> Option<Place> {
        self.place((0..self.tokens.len()).find(|&at| matches(&self.tokens[at..], &["env", "!", "("]))?)
    }

    /// The first `println!` inside a loop.
    pub fn print_in_loop(&self) -> Option<Place> {
        let tokens = &self.tokens;
        // `impl … for` has no `in`.
        let heads = self.certain.iter().filter(|&&at| matches(&tokens[at..], &["in|while|loop"]));
        let mut bodies = heads
            .filter_map(|&at| top_level(tokens, at..tokens.len()).find(|&open| word(tokens, open) == "{"));
        let prints =
            |open: usize| (open..tokens[open].close).find(|&at| matches(&tokens[at..], &["println", "!"]));
        self.place(bodies.find_map(prints)?)
    }
}
