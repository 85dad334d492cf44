//! One line of a description, as tokens.

use crate::description::syntax::Position;

/// This also bounds how deep an expression can nest.
const MOST_TOKENS: usize = 400;

pub type Parsed<T> = Result<T, Mistake>;

pub struct Mistake {
    pub position: Position,
    pub message: String,
}

pub fn mistake<T>(position: Position, message: impl Into<String>) -> Parsed<T> {
    Err(Mistake { position, message: message.into() })
}

#[derive(Default)]
pub struct Tokens<'a> {
    line: &'a str,
    start: Position,
    /// Each with its offset in the line.
    tokens: Vec<(usize, &'a str)>,
    /// May be set back, to read something again.
    pub next: usize,
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

pub fn is_quoted(token: &str) -> bool {
    token.starts_with(['"', '\''])
}

/// `None` if a quote is not closed.
fn token_size(rest: &str, first: char) -> Option<usize> {
    let word = |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if is_quoted(rest) {
        return Some(rest[1..].find(first)? + 2);
    }
    if ["..", "<=", ">=", "!=", "=="].iter().any(|sign| rest.starts_with(sign)) {
        return Some(2);
    }
    let mut size = word(rest).max(first.len_utf8());
    // `0.5` and `1e-6` are one token each.
    for sign in [".", "-"] {
        let may_go_on = starts_with_digit(rest) && (sign == "." || rest[..size].ends_with('e'));
        let after = rest[size..].strip_prefix(sign).unwrap_or_default();
        if may_go_on && starts_with_digit(after) {
            size += 1 + word(after);
        }
    }
    Some(size)
}

/// The signs that a copy from a statement brings.
fn plain(token: &str) -> &str {
    match token {
        "≤" | "⩽" => "<=",
        "≥" | "⩾" => ">=",
        "≠" => "!=",
        "−" => "-",
        "·" | "×" | "⋅" => "*",
        other => other,
    }
}

impl<'a> Tokens<'a> {
    pub fn of(line: &'a str, start: Position) -> Parsed<Tokens<'a>> {
        let mut this = Tokens { line, start, tokens: Vec::new(), next: 0 };
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let at = line.len() - rest.len();
            let Some(size) = token_size(rest, first) else {
                return mistake(this.position_at(at), "this quote is not closed");
            };
            if this.tokens.len() == MOST_TOKENS {
                let message = format!("the line is too long: the limit is {MOST_TOKENS} words and signs");
                return mistake(this.position_at(at), message);
            }
            this.tokens.push((at, &rest[..size]));
            rest = rest[size..].trim_start();
        }
        Ok(this)
    }

    fn end_of_last(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, |(at, text)| at + text.len())
    }

    fn position_at(&self, at: usize) -> Position {
        Position { column: self.start.column + self.line[..at].chars().count(), ..self.start }
    }

    pub fn position(&self) -> Position {
        self.position_at(self.tokens.get(self.next).map_or_else(|| self.end_of_last(), |token| token.0))
    }

    /// The text from an earlier `next` to the last token that was taken.
    pub fn text_since(&self, first: usize) -> &'a str {
        self.tokens.get(first).and_then(|(at, _)| self.line.get(*at..self.end_of_last())).unwrap_or_default()
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = self.peek(0).map_or("the end of the line".into(), |token| format!("`{token}`"));
        mistake(self.position(), format!("expected {what}, found {found}"))
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.tokens.get(self.next + ahead).map(|token| plain(token.1))
    }

    pub fn take_if(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        let token = self.peek(0).filter(|token| fits(token))?;
        self.next += 1;
        Some(token)
    }

    /// Whether all the space-separated `words` come next.
    pub fn sees(&self, words: &str) -> bool {
        words.split(' ').enumerate().all(|(ahead, word)| self.peek(ahead) == Some(word))
    }

    /// Takes all of them, or none.
    pub fn eat(&mut self, words: &str) -> bool {
        let is_there = self.sees(words);
        if is_there {
            self.next += words.split(' ').count();
        }
        is_there
    }

    pub fn expect(&mut self, words: &str) -> Parsed<()> {
        match words.split(' ').find(|word| !self.eat(word)) {
            Some(word) => self.expected(&format!("`{word}`")),
            None => Ok(()),
        }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        self.take_if(is_name).map_or_else(|| self.expected("a name"), Ok)
    }

    pub fn sees_quote(&self) -> bool {
        self.peek(0).is_some_and(is_quoted)
    }

    /// Takes the next token if it is one of these.
    pub fn take_any(&mut self, words: &[&str]) -> Option<&'a str> {
        self.take_if(|token| words.contains(&token))
    }

    pub fn quoted(&mut self) -> Parsed<&'a str> {
        match self.take_if(is_quoted) {
            Some(token) => Ok(&token[1..token.len() - 1]),
            None => self.expected("characters in quotes, such as \"a-z\""),
        }
    }

    /// How far ahead the token is that follows the brackets which open `ahead` of here.
    pub fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut depth = 0;
        while let Some(token) = self.peek(ahead).filter(|token| depth > 0 || *token == "[") {
            depth += i32::from(token == "[") - i32::from(token == "]");
            ahead += 1;
        }
        ahead
    }
}
