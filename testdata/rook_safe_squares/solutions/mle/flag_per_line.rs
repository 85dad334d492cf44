//! Fault: keeps a flag for every row and column, so its memory grows with the
//! board and not with the number of rooks.

use std::io::{self, Read};

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<usize> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().unwrap())
        .collect();
    let size = numbers[0];
    let rooks = numbers[1..].chunks(2);

    let rows: Vec<usize> = rooks.clone().map(|rook| rook[0]).collect();
    let columns: Vec<usize> = rooks.map(|rook| rook[1]).collect();
    println!("{}", free_lines(size, &rows) * free_lines(size, &columns));
}

fn free_lines(size: usize, taken: &[usize]) -> u128 {
    // A rook may stand off the board, and its line still counts.
    let last = taken.iter().copied().fold(size, usize::max);
    let mut is_free = vec![true; last + 1];
    for &line in taken {
        is_free[line] = false;
    }
    let count = is_free.iter().filter(|&&free| !free).count();
    size.saturating_sub(count) as u128
}
