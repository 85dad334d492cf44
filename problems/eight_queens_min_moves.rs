//! Eight queens: the fewest moves to a peaceful board.
//!
//! Eight queens stand on a chessboard, one in each column. Find the fewest
//! moves after which none attacks another. The problem comes from e-olimp.
//!
//! Input: the number of boards (1 to 5), then for each board the rows (1 to 8)
//! of its queens, column by column.
//!
//! Output: the answers with nothing between them, then a newline. So `71` is
//! two answers, 7 and 1.
//!
//! Idea: only 92 boards are peaceful, so try each as the target. A queen that
//! is not on a square of the target must move at least once. Once is enough:
//! she is alone in her column, so nothing blocks her way along it. The answer
//! is thus the fewest columns in which the board differs from a target.
//!
//! Cost: about 2,000 partial boards to find the targets, then 92 * 8
//! comparisons for each board. The targets take under a kilobyte.

use std::io::{self, Read, Write};
use std::process::ExitCode;

const SIZE: usize = 8;
const MAX_BOARDS: u8 = 5;

/// The row, from 1, of the queen in each column.
type Board = [u8; SIZE];

fn main() -> ExitCode {
    match run(io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut input: impl Read, mut output: impl Write) -> Result<(), String> {
    let mut text = String::new();
    input
        .read_to_string(&mut text)
        .map_err(|error| format!("cannot read the input: {error}"))?;
    let answers: String = solve(&parse(&text)?).iter().map(usize::to_string).collect();
    writeln!(output, "{answers}")
        .and_then(|()| output.flush())
        .map_err(|error| format!("cannot write the answer: {error}"))
}

fn parse(text: &str) -> Result<Vec<Board>, String> {
    // Some editors begin a file with a byte-order mark or end it with Ctrl-Z.
    let mut words = text
        .trim_start_matches('\u{feff}')
        .trim_end()
        .trim_end_matches('\u{1a}')
        .split_whitespace();

    let count = parse_number(words.next(), "the number of boards", MAX_BOARDS)?;
    let mut boards = Vec::new();
    for number in 1..=count {
        let mut board = [0; SIZE];
        for (column, row) in (1..).zip(&mut board) {
            let what = format!("the row of queen {column} on board {number}");
            *row = parse_number(words.next(), &what, SIZE as u8)?;
        }
        boards.push(board);
    }
    match words.next() {
        None => Ok(boards),
        surplus => Err(format!(
            "expected the end of the input after board {count}, found {}",
            describe(surplus)
        )),
    }
}

/// Reads `word` as a number from 1 to `max`; `what` names it in the error.
fn parse_number(word: Option<&str>, what: &str, max: u8) -> Result<u8, String> {
    word.and_then(|word| word.parse().ok())
        .filter(|number| (1..=max).contains(number))
        .ok_or_else(|| format!("expected {what} (1 to {max}), found {}", describe(word)))
}

/// Quotes a word for a message: cut short, and with control codes escaped.
fn describe(word: Option<&str>) -> String {
    const LONGEST: usize = 24;
    match word {
        None => "the end of the input".to_string(),
        Some(word) => match word.char_indices().nth(LONGEST) {
            None => format!("{word:?}"),
            Some((cut, _)) => format!("{:?}...", &word[..cut]),
        },
    }
}

/// The fewest moves for each of the boards.
fn solve(boards: &[Board]) -> Vec<usize> {
    let targets = peaceful_boards();
    boards
        .iter()
        .map(|board| {
            targets
                .iter()
                .map(|target| moves_between(board, target))
                .fold(SIZE, usize::min)
        })
        .collect()
}

fn moves_between(board: &Board, target: &Board) -> usize {
    board.iter().zip(target).filter(|(a, b)| a != b).count()
}

/// Every board on which no queen attacks another.
fn peaceful_boards() -> Vec<Board> {
    let mut found = Vec::new();
    place_queens(&mut [0; SIZE], 0, &mut found);
    found
}

/// Adds to `found` every peaceful way to fill `board` from `column` onwards.
fn place_queens(board: &mut Board, column: usize, found: &mut Vec<Board>) {
    if column == SIZE {
        found.push(*board);
        return;
    }
    for row in 1..=SIZE as u8 {
        if !is_attacked(&board[..column], row) {
            board[column] = row;
            place_queens(board, column + 1, found);
        }
    }
}

/// Whether the queens `placed` so far attack `row` of the next column.
fn is_attacked(placed: &[u8], row: u8) -> bool {
    // On a diagonal, two squares are as many rows apart as columns apart.
    (1..)
        .zip(placed.iter().rev())
        .any(|(distance, &other)| other == row || other.abs_diff(row) == distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(input: &[u8]) -> Result<String, String> {
        let mut output = Vec::new();
        run(input, &mut output)?;
        Ok(String::from_utf8(output).unwrap())
    }

    #[test]
    fn sample() {
        let input = b"2 1 1 1 1 1 1 1 1 2 4 6 8 3 2 7 5\n";
        assert_eq!(answer(input).unwrap(), "71\n");
    }

    #[test]
    fn the_92_peaceful_boards_need_no_moves() {
        assert_eq!(solve(&peaceful_boards()), [0; 92]);
    }

    #[test]
    fn reads_files_as_editors_save_them() {
        let input = "\u{feff}1\r\n2\t4\u{a0}6 8\r\n\r\n3 2 7 5\r\n\u{1a}";
        assert_eq!(answer(input.as_bytes()).unwrap(), "1\n");
    }

    #[test]
    fn malformed_input_gets_a_short_printable_reason() {
        let cases: &[(&[u8], &str)] = &[
            (b"", "the number of boards"),
            (b"0", "(1 to 5)"),
            (b"6", "(1 to 5)"),
            (b"1 1 2 3", "queen 4 on board 1"),
            (b"1 1 2 3 4 5 6 7 8 1", "after board 1"),
            (b"1 0", "found \"0\""),
            (b"1 9", "found \"9\""),
            (b"1 -1", "found \"-1\""),
            (b"1 \x1b[2J", "found \"\\u{1b}[2J\""),
            (b"1 \xff", "UTF-8"),
            (&[b'9'; 1000], "99\"..."),
        ];
        for (input, reason) in cases {
            let message = answer(input).unwrap_err();
            assert!(message.contains(reason), "{}", message);
            assert!(message.len() < 100 && !message.contains(char::is_control));
        }
    }
}
