//! Fault: the diagonal test lacks an `abs()`, so it sees one direction only.

use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<i32> = text
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    for board in numbers[1..].chunks(8) {
        print!("{}", fewest_moves(board, &mut Vec::new()));
    }
    println!();
}

/// The fewest moves for the queens to the right of those already `placed`.
fn fewest_moves(board: &[i32], placed: &mut Vec<i32>) -> u32 {
    let column = placed.len();
    if column == 8 {
        return 0;
    }
    let mut best = 99;
    for row in 1..=8 {
        let attacked = (1..)
            .zip(placed.iter().rev())
            .any(|(distance, &earlier)| earlier == row || earlier - row == distance);
        if !attacked {
            placed.push(row);
            best = best.min(u32::from(row != board[column]) + fewest_moves(board, placed));
            placed.pop();
        }
    }
    best
}
