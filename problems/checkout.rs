//! CHECKOUT: put K kings, Q queens, R rooks, B bishops and N knights on an
//! M x M board so that no piece attacks another.
//!
//! Input: `M K Q R B N`, with 2 <= M <= 12; a placement is promised to exist.
//! Output: M lines of M characters out of `.KQRBN`. The files CHECKOUT.IN and
//! CHECKOUT.OUT are used when the first exists, else the standard streams.
//!
//! The search walks over legal boards: it puts a missing piece where that
//! displaces the least, lifts whatever clashes with it, and bars a lifted
//! piece from its square for a few steps.

use std::fs;
use std::io::{self, Read, Write};
use std::process::ExitCode;

const INPUT_FILE: &str = "CHECKOUT.IN";
const OUTPUT_FILE: &str = "CHECKOUT.OUT";
/// Far more than six numbers need; it keeps endless input from hanging us.
const MAX_INPUT_BYTES: u64 = 1 << 20;

const MAX_SIDE: usize = 12;
const LETTERS: [char; 5] = ['K', 'Q', 'R', 'B', 'N'];
const KING: usize = 0;
const QUEEN: usize = 1;
const ROOK: usize = 2;
const BISHOP: usize = 3;
const KNIGHT: usize = 4;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            let _ = writeln!(io::stderr(), "checkout: {}", message);
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    let use_files = fs::metadata(INPUT_FILE).is_ok();
    let input = if use_files {
        fs::File::open(INPUT_FILE).and_then(read_input)
    } else {
        read_input(io::stdin())
    };
    let input = input.map_err(|error| format!("cannot read the input: {}", error))?;
    let task = parse(&input)?;
    let text = draw(task.side, &solve(&task)?);
    let written = if use_files {
        fs::write(OUTPUT_FILE, text)
    } else {
        let mut stdout = io::stdout();
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
    };
    written.map_err(|error| format!("cannot write the board: {}", error))
}

fn read_input<R: Read>(source: R) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The side of the board, and how many pieces of each kind it must hold.
struct Task {
    side: usize,
    wanted: [usize; 5],
}

fn parse(input: &[u8]) -> Result<Task, String> {
    if input.len() as u64 > MAX_INPUT_BYTES {
        return Err("the input is far too long for the six numbers M K Q R B N".to_string());
    }
    let text = std::str::from_utf8(input).map_err(|_| "the input is not UTF-8 text")?;
    let text = text.trim_start_matches('\u{feff}');
    let words: Vec<&str> = text.split_whitespace().collect();
    if words.len() != 6 {
        return Err(format!(
            "expected the six numbers M K Q R B N, found {}",
            words.len()
        ));
    }
    let number = |name: char, word: &str, low: usize, high: usize| match word.parse() {
        Ok(value) if low <= value && value <= high => Ok(value),
        _ => Err(format!(
            "{} must be a whole number from {} to {}, not {:?}",
            name,
            low,
            high,
            word.chars().take(24).collect::<String>()
        )),
    };
    let side = number('M', words[0], 2, MAX_SIDE)?;
    let mut wanted = [0; 5];
    for (kind, count) in wanted.iter_mut().enumerate() {
        *count = number(LETTERS[kind], words[kind + 1], 0, side * side)?;
    }
    let total: usize = wanted.iter().sum();
    if total > side * side {
        return Err(format!(
            "{} pieces do not fit on {} squares",
            total,
            side * side
        ));
    }
    Ok(Task { side, wanted })
}

fn draw(side: usize, pieces: &[Piece]) -> String {
    let mut rows = vec![vec!['.'; side]; side];
    for piece in pieces {
        rows[piece.square / side][piece.square % side] = LETTERS[piece.kind];
    }
    rows.iter()
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect()
}

// The search. Nothing below knows about text or streams.

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    kind: usize,
    square: usize,
}

/// Blocking never matters: a piece that blocks a line is itself attacked.
fn clash(side: usize, a: Piece, b: Piece) -> bool {
    let rows = (a.square / side).abs_diff(b.square / side);
    let columns = (a.square % side).abs_diff(b.square % side);
    let attacks = |kind| match kind {
        KING => rows <= 1 && columns <= 1,
        QUEEN => rows == 0 || columns == 0 || rows == columns,
        ROOK => rows == 0 || columns == 0,
        BISHOP => rows == columns,
        _ => rows * columns == 2,
    };
    a.square == b.square || attacks(a.kind) || attacks(b.kind)
}

fn solve(task: &Task) -> Result<Vec<Piece>, String> {
    let side = task.side;
    let area = side * side;
    let piece = |at: usize| Piece {
        kind: at / area,
        square: at % area,
    };
    let enemies: Vec<Vec<usize>> = (0..5 * area)
        .map(|a| {
            (0..5 * area)
                .filter(|&b| clash(side, piece(a), piece(b)))
                .collect()
        })
        .collect();
    let mut worth = [3; 5];
    worth[QUEEN] = 10;
    worth[ROOK] = 8;
    worth[KNIGHT] = 2;
    let mut state = 1u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (((state >> 32) * bound as u64) >> 32) as usize
    };
    for _ in 0..200 {
        let mut placed: Vec<usize> = Vec::new();
        let mut missing = task.wanted;
        let mut cost = vec![0; 5 * area];
        let mut barred_until = vec![0; 5 * area];
        for step in 0..20_000 {
            let short: Vec<usize> = (0..5).filter(|&kind| missing[kind] > 0).collect();
            if short.is_empty() {
                return Ok(placed.into_iter().map(piece).collect());
            }
            let kind = short[random(short.len())];
            let best = (kind * area..(kind + 1) * area)
                .filter(|&at| barred_until[at] <= step)
                .min_by_key(|&at| cost[at] * 256 + random(256));
            if let Some(best) = best {
                placed.retain(|&old| {
                    let stays = !clash(side, piece(old), piece(best));
                    if !stays {
                        missing[old / area] += 1;
                        barred_until[old] = step + 2 + random(8);
                        for &at in &enemies[old] {
                            cost[at] -= worth[old / area];
                        }
                    }
                    stays
                });
                placed.push(best);
                missing[kind] -= 1;
                barred_until[best] = usize::MAX;
                for &at in &enemies[best] {
                    cost[at] += worth[kind];
                }
            }
        }
    }
    Err("gave up: found no placement, and there may be none".to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_solved(input: &str) {
        let task = parse(input.as_bytes()).unwrap();
        let pieces = solve(&task).unwrap();
        let board = draw(task.side, &pieces);
        for (&letter, &count) in LETTERS.iter().zip(&task.wanted) {
            assert_eq!(board.matches(letter).count(), count, "{}", input);
        }
        for (index, &a) in pieces.iter().enumerate() {
            assert!(pieces[..index].iter().all(|&b| !clash(task.side, a, b)));
        }
    }

    #[test]
    fn solves_the_sample_and_the_edges() {
        assert_solved("4 0 0 4 0 0");
        assert_solved("2 0 0 0 0 0");
        assert_solved("2 0 0 0 0 4");
        assert_solved("8 3 2 1 2 3");
    }

    #[test]
    fn reads_any_whitespace_and_a_byte_order_mark() {
        let task = parse("\u{feff} 5\r\n1\t0\n\n2 3  4".as_bytes()).unwrap();
        assert_eq!((task.side, task.wanted), (5, [1, 0, 2, 3, 4]));
    }

    #[test]
    fn refuses_malformed_input() {
        let inputs: [&[u8]; 9] = [
            b"",
            b"4 0 0 4 0",
            b"4 0 0 4 0 0 0",
            b"4 0 0 -4 0 0",
            b"4 0 0 99999999999999999999 0 0",
            b"4 0 0 \xff 0 0",
            b"1 0 0 0 0 0",
            b"13 0 0 0 0 0",
            b"2 1 1 1 1 1",
        ];
        for input in &inputs {
            assert!(parse(input).is_err(), "{:?}", input);
        }
    }
}
