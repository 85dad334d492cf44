//! An input with no description: lines of tokens. Which number counts which list is guessed, and
//! the validator throws the wrong guesses out.

use crate::description::{Cut, Structure};

/// How many numbers before a list may be its count.
const GUESSES: usize = 6;

#[derive(Clone)]
pub struct Plain(Vec<Vec<String>>);

enum CuttableList {
    Lines,
    Tokens { line: usize },
    Letters { line: usize, token: usize },
}

/// A number of the input: its line, its index in the line, and its value.
type PlacedNumber = (usize, usize, i128);

fn number(token: &str) -> Option<i128> {
    token.parse::<i64>().ok().filter(|value| value.to_string() == token).map(i128::from)
}

impl Plain {
    pub fn read(text: &[u8]) -> Option<Plain> {
        let words = |line: &str| line.split_ascii_whitespace().map(String::from).collect();
        Some(Plain(str::from_utf8(text).ok()?.lines().map(words).collect()))
    }

    fn write(&self) -> Vec<u8> {
        self.0.iter().flat_map(|line| (line.join(" ") + "\n").into_bytes()).collect()
    }

    /// Each with its length.
    fn all_lists(&self) -> impl Iterator<Item = (CuttableList, usize)> {
        let lines = self.0.iter().enumerate();
        let long_lines = lines.clone().filter(|(_, tokens)| tokens.len() > 1);
        let tokens = long_lines.map(|(line, tokens)| (CuttableList::Tokens { line }, tokens.len()));
        let letters = lines.flat_map(|(line, tokens)| {
            let words = tokens.iter().enumerate().filter(|(_, text)| is_word(text));
            words.map(move |(token, text)| (CuttableList::Letters { line, token }, text.len()))
        });
        [(CuttableList::Lines, self.0.len())].into_iter().chain(tokens).chain(letters)
    }

    /// The numbers before a place, nearest first.
    fn numbers_before(&self, line: usize, token: usize) -> impl Iterator<Item = PlacedNumber> {
        let row = move |at: usize| {
            let tokens = self.0[at].iter().enumerate().take(if at == line { token } else { usize::MAX });
            tokens.rev().filter_map(move |(index, text)| Some((at, index, number(text)?)))
        };
        (0..=line).rev().flat_map(row)
    }

    /// This input, once with each of the counts lowered by each of the amounts, and once as it is.
    fn recounted(&self, counts: &[PlacedNumber], amounts: &[usize]) -> Vec<Vec<u8>> {
        let mut inputs = Vec::new();
        for &amount in amounts {
            for &(line, token, value) in counts.iter().filter(|(.., value)| *value >= amount as i128) {
                let mut input = self.clone();
                input.0[line][token] = (value - amount as i128).to_string();
                inputs.push(input.write());
            }
        }
        inputs.push(self.write());
        inputs
    }

    fn cut_lines(&self, at: usize, size: usize) -> Vec<Vec<u8>> {
        let mut shorter = self.clone();
        shorter.0.drain(at..at + size);
        // The count heads the input or the case, and a case may be several lines.
        let mut heads: Vec<_> = self.numbers_before(at.min(1), 0).take(GUESSES).collect();
        let reaches_the_cut = |&(line, _, value): &PlacedNumber| {
            line > 0 && ((at + size - 1 - line) as i128..(self.0.len() - line) as i128).contains(&value)
        };
        heads.extend(self.numbers_before(at, 0).filter(reaches_the_cut).take(GUESSES));
        let cases: Vec<_> = [size, size / 2, size / 3, 1].into_iter().filter(|cases| *cases > 0).collect();
        shorter.recounted(&heads, &cases)
    }
}

/// A string of digits is one too, if it is no plain number or a long one.
fn is_word(token: &str) -> bool {
    let is_binary = token.bytes().all(|byte| byte == b'0' || byte == b'1');
    token.len() > 1 && token.is_ascii() && (number(token).is_none() || is_binary)
}

impl Structure for Plain {
    fn values(&self) -> Vec<i128> {
        self.0.iter().flatten().filter_map(|token| number(token)).collect()
    }

    fn is_count(&self, _: usize) -> bool {
        false
    }

    fn size(&self) -> usize {
        let size = |token: &String| if number(token).is_some() { 1 } else { token.len() };
        self.0.len() + self.0.iter().flatten().map(size).sum::<usize>()
    }

    fn lists(&self) -> Vec<usize> {
        self.all_lists().map(|(_, length)| length).collect()
    }

    fn with_values(&self, values: Vec<i128>) -> Option<Vec<u8>> {
        let mut input = self.clone();
        let numbers = input.0.iter_mut().flatten().filter(|token| number(token).is_some());
        numbers.zip(values).for_each(|(token, value)| *token = value.to_string());
        Some(input.write())
    }

    fn cut(&self, Cut { list, at, size }: Cut) -> Vec<Vec<u8>> {
        let Some((list, length)) = self.all_lists().nth(list) else { return Vec::new() };
        let mut alone = self.clone();
        let (line, token) = match list {
            CuttableList::Lines => return self.cut_lines(at, size),
            CuttableList::Tokens { line } => {
                alone.0[line].drain(at..at + size);
                (line, at.min(1))
            }
            CuttableList::Letters { line, token } => {
                alone.0[line][token].drain(at..at + size);
                (line, token)
            }
        };
        // Lists of one length, such as the rows of a grid, may have to be cut alike.
        let is_of_tokens = matches!(list, CuttableList::Tokens { .. });
        let mut alike = self.clone();
        for tokens in &mut alike.0[line..] {
            if !is_of_tokens {
                let words = tokens.iter_mut().filter(|text| is_word(text) && text.len() == length);
                words.for_each(|text| text.replace_range(at..at + size, ""));
            } else if tokens.len() == length {
                tokens.drain(at..at + size);
            }
        }
        // Later numbers may be positions in the list.
        let mut renumbered = alone.clone();
        let moved = at as i128 + 1..=length as i128;
        for text in renumbered.0[line + 1..].iter_mut().flatten() {
            if let Some(position) = number(text).filter(|value| moved.contains(value)) {
                *text = (position - size as i128).max(at as i128).max(1).to_string();
            }
        }
        let is_count = |&(above, _, value): &PlacedNumber| {
            value == length as i128 - i128::from(is_of_tokens && above == line)
        };
        let counts: Vec<_> = self.numbers_before(line, token).filter(is_count).take(GUESSES).collect();
        [alone, alike, renumbered].iter().flat_map(|input| input.recounted(&counts, &[size])).collect()
    }
}
