//! A Rust text as one flat list of tokens, each with its place.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Of brackets, and of modules.
pub const DEEPEST: usize = 256;

pub struct RustToken {
    /// A word, a literal, a bracket, one sign, or one of `::`, `->` and `=>`.
    pub text: String,
    pub start: usize,
    pub end: usize,
    /// For an opening bracket, the index of the closing one. For any other token, its own.
    pub close: usize,
}

impl RustToken {
    pub fn is_word(&self) -> bool {
        self.text.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

pub struct TooDeep;

/// What does not split into tokens gives none, and is left for the compiler to explain.
/// A doc comment becomes `#[doc = "…"]`, every token of which starts where the comment does.
pub fn lex(text: &str) -> Result<Vec<RustToken>, TooDeep> {
    let mut tokens = Vec::new();
    let outcome = add(text.parse().unwrap_or_default(), 0, &mut tokens);
    // The lexer would keep a copy of every text, for as long as `--watch` runs.
    proc_macro2::extra::invalidate_current_thread_spans();
    outcome.map(|()| tokens)
}

fn add(stream: TokenStream, depth: usize, tokens: &mut Vec<RustToken>) -> Result<(), TooDeep> {
    if depth > DEEPEST {
        return Err(TooDeep);
    }
    for tree in stream {
        let place = tree.span().byte_range();
        let index = tokens.len();
        let token = |text: String, close| RustToken { text, start: place.start, end: place.end, close };
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                };
                tokens.push(RustToken { end: place.start + 1, ..token(open.into(), index) });
                add(group.stream(), depth + 1, tokens)?;
                tokens[index].close = tokens.len();
                tokens.push(RustToken { start: place.end - 1, ..token(close.into(), tokens.len()) });
            }
            TokenTree::Ident(name) => tokens.push(token(name.to_string().replace("r#", ""), index)),
            TokenTree::Literal(literal) => tokens.push(token(literal.to_string(), index)),
            TokenTree::Punct(sign) => match tokens.last_mut() {
                Some(last) if last.end == place.start && are_one_sign(&last.text, sign.as_char()) => {
                    last.text.push(sign.as_char());
                    last.end = place.end;
                }
                _ => tokens.push(token(sign.to_string(), index)),
            },
        }
    }
    Ok(())
}

fn are_one_sign(first: &str, second: char) -> bool {
    matches!((first, second), (":", ':') | ("-" | "=", '>'))
}

/// The text of a token, or nothing past either end.
pub fn word(tokens: &[RustToken], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// The text of the token before one.
pub fn before(tokens: &[RustToken], index: usize) -> &str {
    word(tokens, index.wrapping_sub(1))
}

/// The indices of a range's tokens, with each group counted as its opening bracket alone.
pub fn top_level(tokens: &[RustToken], range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    let end = range.end.min(tokens.len());
    let first = Some(range.start).filter(|start| *start < end);
    std::iter::successors(first, move |&at| Some(tokens[at].close + 1).filter(|next| *next < end))
}

/// Whether the tokens start with the pattern, in which `a|b` is either word and `_` is any token.
pub fn matches(tokens: &[RustToken], pattern: &[&str]) -> bool {
    let fits = |(token, wanted): (&RustToken, &&str)| {
        *wanted == "_" || token.text == *wanted || wanted.split('|').any(|word| word == token.text)
    };
    tokens.len() >= pattern.len() && tokens.iter().zip(pattern).all(fits)
}
