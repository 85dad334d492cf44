//! Fault: guesses that no board is wider than 1,000, so a rook beyond that
//! indexes past the end of an array.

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

    let mut row_taken = [false; 1000];
    let mut column_taken = [false; 1000];
    for rook in rooks {
        row_taken[rook[0]] = true;
        column_taken[rook[1]] = true;
    }
    let free_rows = size.saturating_sub(row_taken.iter().filter(|&&taken| taken).count());
    let free_columns = size.saturating_sub(column_taken.iter().filter(|&&taken| taken).count());
    println!("{}", free_rows as u128 * free_columns as u128);
}
