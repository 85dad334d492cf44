//! Right: searches each board afresh, and keeps the attacked rows of the next
//! column as bit masks.

use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<u32> = text
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    for board in numbers[1..].chunks(8) {
        print!("{}", fewest_moves(board, 0, 0, 0).unwrap());
    }
    println!();
}

/// The fewest moves for the queens in `board`, or `None` at a dead end.
fn fewest_moves(board: &[u32], level: u32, rising: u32, falling: u32) -> Option<u32> {
    if board.is_empty() {
        return Some(0);
    }
    (1..=8)
        .filter(|row| (level | rising | falling) & (1 << row) == 0)
        .filter_map(|row| {
            let bit = 1 << row;
            let rest = fewest_moves(
                &board[1..],
                level | bit,
                (rising | bit) << 1,
                (falling | bit) >> 1,
            )?;
            Some(rest + u32::from(row != board[0]))
        })
        .min()
}
