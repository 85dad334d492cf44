//! One line of a description, as tokens, and the arithmetic in it.

use super::{Expr, Node, Place};

/// This also bounds how deep an expression can nest.
const MOST_TOKENS: usize = 400;

pub type Parsed<T> = Result<T, Mistake>;

pub struct Mistake {
    pub place: Place,
    pub message: String,
}

/// Gives the variable of a name, or says why there is none.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Result<usize, String>;

pub struct Tokens<'a> {
    line: &'a str,
    start: Place,
    /// Each with its offset in the line.
    tokens: Vec<(usize, &'a str)>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn of(line: &'a str, start: Place) -> Parsed<Tokens<'a>> {
        let mut this = Tokens { line, start, tokens: Vec::new(), next: 0 };
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let at = line.len() - rest.len();
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let size = match first {
                '"' => rest[1..]
                    .find('"')
                    .map(|end| end + 2)
                    .ok_or_else(|| this.mistake_at(at, "this quote is not closed".into()))?,
                _ if rest.starts_with("..") || rest.starts_with("<=") => 2,
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            if this.tokens.len() == MOST_TOKENS {
                return Err(this.mistake_at(
                    at,
                    format!("the line is too long: the limit is {MOST_TOKENS} words and signs"),
                ));
            }
            this.tokens.push((at, &rest[..size]));
            rest = rest[size..].trim_start();
        }
        Ok(this)
    }

    fn offset(&self) -> usize {
        self.tokens.get(self.next).map_or_else(|| self.end_of_last(), |token| token.0)
    }

    fn end_of_last(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, |(at, text)| at + text.len())
    }

    fn mistake_at(&self, at: usize, message: String) -> Mistake {
        let column = self.start.column + self.line[..at].chars().count();
        Mistake { place: Place { column, ..self.start }, message }
    }

    pub fn place(&self) -> Place {
        self.mistake_at(self.offset(), String::new()).place
    }

    pub fn expected(&self, what: &str) -> Mistake {
        let found = self.peek(0).map_or("the end of the line".into(), |token| format!("`{token}`"));
        let remark = if self.peek(0) == Some(".") { "; only integers can be described" } else { "" };
        self.mistake_at(self.offset(), format!("expected {what}, found {found}{remark}"))
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.tokens.get(self.next + ahead).map(|token| token.1)
    }

    pub fn take_if(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.peek(0).filter(|token| fits(token)).inspect(|_| self.next += 1)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        self.take_if(|token| token == word).is_some()
    }

    /// Each of the space-separated `words` must come next.
    pub fn expect(&mut self, words: &str) -> Parsed<()> {
        words.split(' ').try_for_each(|word| {
            if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
        })
    }

    pub fn quoted(&mut self) -> Parsed<&'a str> {
        let token = self
            .take_if(|token| token.starts_with('"'))
            .ok_or_else(|| self.expected("characters in quotes, such as \"a-z\""))?;
        Ok(&token[1..token.len() - 1])
    }

    pub fn expression(&mut self, lookup: Lookup) -> Parsed<Expr> {
        let start = self.offset();
        let node = self.operations(0, lookup)?;
        let expr = Expr { text: self.line[start..self.end_of_last()].into(), node };
        match expr.value(&[]) {
            Err(message) if expr.variables().is_empty() => Err(self.mistake_at(start, message)),
            Ok(_) if expr.node.value(&[]).is_some_and(|value| value.unsigned_abs() > i64::MAX as u128) => {
                Err(self.mistake_at(start, format!("`{}` is too large: the limit is 9 * 10^18", expr.text)))
            }
            _ => Ok(expr),
        }
    }

    /// Operators that bind at least as tightly as `weakest`.
    fn operations(&mut self, weakest: u8, lookup: Lookup) -> Parsed<Node> {
        let mut left = self.operand(lookup)?;
        loop {
            let (operator, strength) = match self.peek(0) {
                Some("+") => ('+', 0),
                Some("-" | "−") => ('-', 0),
                Some("*" | "·" | "×" | "⋅") => ('*', 1),
                Some("/") => ('/', 1),
                Some("%") => ('%', 1),
                Some("^") => ('^', 2),
                _ => return Ok(left),
            };
            if strength < weakest {
                return Ok(left);
            }
            self.next += 1;
            // A power groups to the right.
            let right = self.operations((strength + 1).min(2), lookup)?;
            left = Node::Operation(operator, Box::new((left, right)));
        }
    }

    fn operand(&mut self, lookup: Lookup) -> Parsed<Node> {
        let at = self.offset();
        if self.eat("-") || self.eat("−") {
            return Ok(Node::Operation('-', Box::new((Node::Constant(0), self.operations(2, lookup)?))));
        }
        if self.eat("(") {
            let inner = self.operations(0, lookup)?;
            return self.expect(")").map(|()| inner);
        }
        let word = self
            .take_if(|token| token.starts_with(char::is_alphanumeric))
            .ok_or_else(|| self.expected("a number or a name"))?;
        if matches!(word, "min" | "max") && self.eat("(") {
            let first = self.operations(0, lookup)?;
            self.expect(",")?;
            let sides = Box::new((first, self.operations(0, lookup)?));
            return self.expect(")").map(|()| Node::Operation(if word == "min" { '<' } else { '>' }, sides));
        }
        let node = match word.starts_with(|c: char| c.is_ascii_digit()) {
            true => number(word)
                .map(Node::Constant)
                .ok_or(format!("`{word}` is not a number such as 100000, 10^5 or 1e5; a product needs `*`")),
            false => lookup(word).map(Node::Variable),
        };
        node.map_err(|message| self.mistake_at(at, message))
    }
}

fn number(word: &str) -> Option<i128> {
    let plain = word.replace('_', "");
    let (digits, power) = plain.split_once('e').unwrap_or((&plain, "0"));
    digits.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(power.parse().ok()?)?)
}
