//! Right: finds the distinct rows and columns with hash sets, not by sorting.

use std::collections::HashSet;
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

    let rows: HashSet<u64> = rooks.clone().map(|rook| rook[0]).collect();
    let columns: HashSet<u64> = rooks.map(|rook| rook[1]).collect();
    let free_rows = size.saturating_sub(rows.len() as u64);
    let free_columns = size.saturating_sub(columns.len() as u64);
    println!("{}", free_rows as u128 * free_columns as u128);
}
