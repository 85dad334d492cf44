//! Reference for the eight queens problem: repair the board, move by move.
//!
//! It makes no list of peaceful boards. While two queens attack each other,
//! one of them has to move, so it tries both, to every row. It allows no moves
//! at first, then one, then two, until the board can be repaired.
//!
//! Like the solution, it moves queens along their columns only; `statement.md`
//! shows why that loses nothing. The input is trusted to be valid.

use std::io::{self, Read};

const SIZE: usize = 8;

#[derive(Clone, Copy)]
struct Queen {
    row: usize,
    column: usize,
    /// A second move is a waste: the first could have gone to the same square.
    has_moved: bool,
}

impl Queen {
    fn attacks(self, other: Queen) -> bool {
        self.row == other.row
            || self.row + self.column == other.row + other.column
            || self.row + other.column == other.row + self.column
    }
}

fn main() -> io::Result<()> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let numbers: Vec<usize> = text
        .split_whitespace()
        .map(|word| word.parse().expect("the input holds only numbers"))
        .collect();
    for rows in numbers[1..].chunks(SIZE) {
        print!("{}", fewest_moves(rows));
    }
    println!();
    Ok(())
}

fn fewest_moves(rows: &[usize]) -> usize {
    let queens: [Queen; SIZE] = std::array::from_fn(|column| Queen {
        row: rows[column],
        column,
        has_moved: false,
    });
    (0..=SIZE)
        .find(|&moves| can_repair(queens, moves))
        .expect("moving every queen repairs any board")
}

fn can_repair(queens: [Queen; SIZE], moves: usize) -> bool {
    let pair = match attacking_pair(&queens) {
        None => return true,
        Some(_) if moves == 0 => return false,
        Some(pair) => pair,
    };
    pair.iter().filter(|queen| !queen.has_moved).any(|queen| {
        (1..=SIZE).filter(|&row| row != queen.row).any(|row| {
            let mut after = queens;
            after[queen.column].row = row;
            after[queen.column].has_moved = true;
            can_repair(after, moves - 1)
        })
    })
}

/// Prefers queens that have moved: they leave fewer choices to try.
fn attacking_pair(queens: &[Queen]) -> Option<[Queen; 2]> {
    queens
        .iter()
        .flat_map(|&a| queens[..a.column].iter().map(move |&b| [a, b]))
        .filter(|&[a, b]| a.attacks(b))
        .max_by_key(|pair| pair.iter().filter(|queen| queen.has_moved).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sample() {
        assert_eq!(fewest_moves(&[1; SIZE]), 7);
        assert_eq!(fewest_moves(&[2, 4, 6, 8, 3, 2, 7, 5]), 1);
    }
}
