//! Reference for the rook problem: visit every square, and ask every rook
//! whether it sees that square.
//!
//! That takes n * n * k steps for k rooks, but no memory beyond the input, so
//! on a huge board it is slow and never crashes. It counts real squares, and
//! so disagrees with the published method when a rook is off the board. The
//! input is trusted to be valid.

use std::io::{self, Read};

fn main() -> io::Result<()> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let numbers: Vec<u64> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().expect("no number is above 10^18"))
        .collect();
    let rooks: Vec<(u64, u64)> = numbers[1..].chunks(2).map(|at| (at[0], at[1])).collect();
    println!("{}", count_safe(numbers[0], &rooks));
    Ok(())
}

fn count_safe(size: u64, rooks: &[(u64, u64)]) -> u128 {
    let mut safe = 0;
    for row in 0..size {
        for column in 0..size {
            if !rooks.iter().any(|&(r, c)| r == row || c == column) {
                safe += 1;
            }
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sample() {
        assert_eq!(count_safe(10, &[(2, 3), (4, 4)]), 64);
    }
}
