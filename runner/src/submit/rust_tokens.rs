//! A Rust text as one flat list of tokens, for the checks that look for a pattern.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub struct Token {
    /// A word, a literal, one sign or one bracket.
    pub text: String,
    pub line: usize,
    /// It stands in an item or a statement that has a `#[cfg]`, so the judge may never compile it.
    pub is_conditional: bool,
}

/// What does not split into tokens is left for the compiler to explain.
pub fn flatten(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    add(text.parse().unwrap_or_default(), false, &mut tokens);
    tokens
}

fn add(stream: TokenStream, is_inside_cfg: bool, tokens: &mut Vec<Token>) {
    let mut follows_cfg = false;
    for tree in stream {
        let is_conditional = is_inside_cfg || follows_cfg;
        let token = |text: &str, line| Token { text: text.into(), line, is_conditional };
        let line = tree.span().start().line;
        let TokenTree::Group(group) = tree else {
            let text = tree.to_string();
            follows_cfg &= text != ";";
            tokens.push(token(&text, line));
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        let start = tokens.len();
        tokens.push(token(open, line));
        add(group.stream(), is_conditional, tokens);
        tokens.push(token(close, group.span_close().start().line));
        // These two hold wherever the judge builds, so they hide nothing.
        let always =
            matches(&tokens[start..], &["[", "cfg", "(", "not", "(", "test|feature|debug_assertions"]);
        follows_cfg = match open {
            "{" => false,
            _ => follows_cfg || (matches(&tokens[start..], &["[", "cfg"]) && !always),
        };
    }
}

/// Whether the tokens start with the pattern, in which `a|b` is either word and `_` is any token.
pub fn matches(tokens: &[Token], pattern: &[&str]) -> bool {
    let fits = |(token, wanted): (&Token, &&str)| {
        *wanted == "_" || token.text == *wanted || wanted.split('|').any(|word| word == token.text)
    };
    tokens.len() >= pattern.len() && tokens.iter().zip(pattern).all(fits)
}
