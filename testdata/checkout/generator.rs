//! Generator for CHECKOUT: `generator SEED` prints one input.
//!
//! It drops random pieces on safe squares and prints their counts, so a
//! placement always exists. The side is from 2 to 12. Half of the boards are
//! filled until no piece of the chosen kinds fits; the rest stop earlier.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    match env::args_os()
        .nth(1)
        .and_then(|word| word.to_str()?.parse().ok())
    {
        Some(seed) => {
            let (side, [k, q, r, b, n]) = generate(seed);
            println!("{} {} {} {} {} {}", side, k, q, r, b, n);
            ExitCode::SUCCESS
        }
        None => {
            eprintln!("usage: generator SEED, a whole number below 2^64");
            ExitCode::FAILURE
        }
    }
}

/// SplitMix64, so that neighbouring seeds give unrelated inputs.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) % bound as u64) as usize
    }
}

/// Kinds are numbered in the input's order: king, queen, rook, bishop, knight.
fn attacks(kind: usize, rows: usize, columns: usize) -> bool {
    match kind {
        0 => rows <= 1 && columns <= 1,
        1 => rows == 0 || columns == 0 || rows == columns,
        2 => rows == 0 || columns == 0,
        3 => rows == columns,
        _ => rows * columns == 2,
    }
}

fn generate(seed: u64) -> (usize, [usize; 5]) {
    let mut random = Random(seed);
    let side = 2 + random.below(11);
    // Uneven odds give lopsided mixes, and boards that lack some kinds.
    let mut safe: Vec<(usize, usize)> = Vec::new();
    while safe.is_empty() {
        for kind in 0..5 {
            for _ in 0..[0, 1, 3, 9][random.below(4)] {
                safe.extend((0..side * side).map(|square| (kind, square)));
            }
        }
    }
    let mut placed = Vec::new();
    while !safe.is_empty() {
        let (kind, square) = safe[random.below(safe.len())];
        placed.push(kind);
        safe.retain(|&(other_kind, other)| {
            let rows = (square / side).abs_diff(other / side);
            let columns = (square % side).abs_diff(other % side);
            other != square && !attacks(kind, rows, columns) && !attacks(other_kind, rows, columns)
        });
    }
    if random.below(2) == 0 {
        placed.truncate(random.below(placed.len() + 1));
    }
    let mut counts = [0; 5];
    for kind in placed {
        counts[kind] += 1;
    }
    (side, counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covers_every_side_within_the_bounds() {
        let mut seen = [false; 13];
        for seed in (0..80).chain(Some(u64::MAX)) {
            let (side, counts) = generate(seed);
            assert!(counts.iter().sum::<usize>() <= side * side);
            assert!(counts[1] + counts[2] <= side);
            seen[side] = true;
        }
        assert_eq!(seen.iter().position(|&hit| hit), Some(2));
        assert!(seen[2..].iter().all(|&hit| hit));
    }
}
