//! Fault: walks over every row and column of the board, up to 10^18 of each,
//! when only those of the rooks matter.

use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<u64> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().unwrap())
        .collect();
    let size = numbers[0];
    let rooks = numbers[1..].chunks(2);

    let rows: Vec<u64> = rooks.clone().map(|rook| rook[0]).collect();
    let columns: Vec<u64> = rooks.map(|rook| rook[1]).collect();
    println!("{}", free_lines(size, &rows) * free_lines(size, &columns));
}

fn free_lines(size: u64, taken: &[u64]) -> u128 {
    // A rook may stand off the board, and its line still counts.
    let last = taken.iter().copied().fold(size, u64::max);
    let count = (0..=last).filter(|line| taken.contains(line)).count();
    size.saturating_sub(count as u64) as u128
}
