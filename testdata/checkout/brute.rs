//! Reference for CHECKOUT: a plain exhaustive search.
//!
//! It takes the pieces one by one and tries every square for each, so it finds
//! a board whenever there is one, and proves it when there is none (a message
//! and exit status 1). The time is exponential: use it on small or roomy boards.

use std::io::{self, Read};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut input = String::new();
    let read = io::stdin().read_to_string(&mut input);
    let board = match read.ok().and_then(|_| parse(&input)) {
        Some((side, letters)) => solve(side, &letters).ok_or("no placement exists"),
        None => Err("expected M K Q R B N, with M from 2 to 12 and counts up to M * M"),
    };
    match board {
        Ok(board) => {
            print!("{}", board);
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("brute: {}", message);
            ExitCode::FAILURE
        }
    }
}

/// Returns the side and a letter for each piece, the far-reaching ones first.
fn parse(input: &str) -> Option<(usize, Vec<char>)> {
    let words = input.trim_start_matches('\u{feff}').split_whitespace();
    let numbers: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let side = *numbers.first().filter(|side| (2..=12).contains(*side))?;
    if numbers.len() != 6 || numbers.iter().any(|&count| count > side * side) {
        return None;
    }
    let order = [('Q', 2), ('R', 3), ('B', 4), ('K', 1), ('N', 5)];
    let letters = order
        .iter()
        .flat_map(|&(letter, at)| vec![letter; numbers[at]]);
    Some((side, letters.collect()))
}

fn attacks(letter: char, rows: usize, columns: usize) -> bool {
    match letter {
        'K' => rows <= 1 && columns <= 1,
        'Q' => attacks('R', rows, columns) || attacks('B', rows, columns),
        'R' => rows == 0 || columns == 0,
        'B' => rows == columns,
        _ => rows * columns == 2,
    }
}

fn solve(side: usize, letters: &[char]) -> Option<String> {
    let mut squares = Vec::new();
    if !place_rest(side, letters, &mut squares) {
        return None;
    }
    let mut rows = vec![vec!['.'; side]; side];
    for (&letter, &square) in letters.iter().zip(&squares) {
        rows[square / side][square % side] = letter;
    }
    Some(
        rows.iter()
            .flat_map(|row| row.iter().chain(&['\n']))
            .collect(),
    )
}

/// Extends `squares`, where the first pieces stand, to all of `letters`.
fn place_rest(side: usize, letters: &[char], squares: &mut Vec<usize>) -> bool {
    let next = squares.len();
    if next == letters.len() {
        return true;
    }
    // Like pieces are interchangeable, so they go in the order of their squares.
    let first = match squares.last() {
        Some(last) if letters[next - 1] == letters[next] => last + 1,
        _ => 0,
    };
    for square in first..side * side {
        let safe = squares.iter().zip(letters).all(|(&other, &letter)| {
            let rows = (square / side).abs_diff(other / side);
            let columns = (square % side).abs_diff(other % side);
            other != square
                && !attacks(letter, rows, columns)
                && !attacks(letters[next], rows, columns)
        });
        if safe {
            squares.push(square);
            if place_rest(side, letters, squares) {
                return true;
            }
            squares.pop();
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(input: &str) -> Option<String> {
        let (side, letters) = parse(input).unwrap();
        solve(side, &letters)
    }

    #[test]
    fn finds_a_board_or_proves_that_there_is_none() {
        assert_eq!(board("3 0 0 1 0 4").unwrap(), "N.N\n.R.\nN.N\n");
        assert_eq!(board("2 0 0 0 0 0").unwrap(), "..\n..\n");
        assert_eq!(board("3 0 3 0 0 0"), None);
        assert_eq!(board("4 5 0 0 0 0"), None);
    }
}
