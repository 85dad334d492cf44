//! Rooks: how many squares are safe.
//!
//! Some rooks stand on an n by n board. Count the squares that share no row
//! and no column with a rook. The problem comes from a teaching page that
//! gives a table of examples and no input format, so ours follows the table.
//!
//! Input: n (0 to 10^18), then up to a million rooks, each a row and a column
//! counted from 0. They may be written `(2, 3), (4, 4)`, `[(2, 3), (4, 4)]` or
//! `2 3 4 4`.
//!
//! Output: the count, then a newline. It can reach 10^36, which needs `u128`.
//!
//! Idea: a square is safe exactly when its row and its column are both free,
//! and every free row crosses every free column once. So the answer is
//! (n - distinct rows) * (n - distinct columns).
//!
//! Cost: O(k log k) time for k rooks, and 16 bytes a rook. Their text can take
//! 42 MB on one line, so it is parsed as it arrives and never held whole.
//!
//! Quirks: one published example has a rook off the board and counts its
//! column as taken. We do the same, but never let a factor go below zero.
//! Another example has a misprint: 272 for 256.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ExitCode;

const MAX_NUMBER: u64 = 1_000_000_000_000_000_000;

// Some editors begin a file with the first of these, or end it with the second.
const BYTE_ORDER_MARK: char = '\u{feff}';
const CTRL_Z: char = '\u{1a}';

/// Rook `i` stands in `rows[i]` and `columns[i]`.
struct Board {
    size: u64,
    rows: Vec<u64>,
    columns: Vec<u64>,
}

fn main() -> ExitCode {
    // Unlike standard input's own buffer, ours is inlined into the scanner.
    match run(BufReader::new(io::stdin()), io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(input: impl BufRead, mut output: impl Write) -> Result<(), String> {
    let mut scanner = Scanner::new(input);
    let board = parse(&mut scanner).map_err(|error| format!("line {}: {error}", scanner.line))?;
    writeln!(output, "{}", solve(board))
        .and_then(|()| output.flush())
        .map_err(|error| format!("cannot write the answer: {error}"))
}

/// Punctuation is checked, not just skipped, so that a slip such as
/// `(1, 2, 3), (4)` or a size of `1,000,000` is never read as another board.
fn parse(scanner: &mut Scanner<impl BufRead>) -> Result<Board, String> {
    scanner.accept(BYTE_ORDER_MARK)?;
    let mut board = Board {
        size: scanner.number("the board's size")?,
        rows: Vec::new(),
        columns: Vec::new(),
    };

    let in_brackets = scanner.accept('[')?;
    while !matches!(scanner.peek()?, None | Some(']' | CTRL_Z)) {
        let (row, column) = parse_rook(scanner)
            .map_err(|error| format!("rook {}: {error}", board.rows.len() + 1))?;
        board.rows.push(row);
        board.columns.push(column);
        scanner.accept(',')?;
    }
    if in_brackets {
        scanner.expect(']')?;
    }

    scanner.accept(CTRL_Z)?;
    match scanner.peek()? {
        None => Ok(board),
        Some(_) => Err(scanner.unexpected("the end of the input")),
    }
}

fn parse_rook(scanner: &mut Scanner<impl BufRead>) -> Result<(u64, u64), String> {
    let in_parentheses = scanner.accept('(')?;
    let row = scanner.number("its row")?;
    scanner.accept(',')?;
    let column = scanner.number("its column")?;
    if in_parentheses {
        scanner.expect(')')?;
    }
    Ok((row, column))
}

/// The number of safe squares.
fn solve(board: Board) -> u128 {
    let free_rows = free_lines(board.size, board.rows);
    let free_columns = free_lines(board.size, board.columns);
    u128::from(free_rows) * u128::from(free_columns)
}

/// How many of `size` rows, or columns, are left when `taken` hold rooks.
fn free_lines(size: u64, mut taken: Vec<u64>) -> u64 {
    taken.sort_unstable();
    taken.dedup();
    // Rooks off the board can take more lines than there are.
    size.saturating_sub(taken.len() as u64)
}

/// Reads numbers and punctuation from a stream, one character ahead.
struct Scanner<R> {
    input: R,
    /// The first character not yet used; `None` at the end of the input.
    current: Option<char>,
    line: u64,
}

impl<R: BufRead> Scanner<R> {
    fn new(input: R) -> Self {
        Scanner {
            input,
            // A made-up space, so that the first `peek` starts the reading.
            current: Some(' '),
            line: 1,
        }
    }

    /// Skips whitespace and shows what follows it.
    fn peek(&mut self) -> Result<Option<char>, String> {
        while self.current.map_or(false, char::is_whitespace) {
            self.advance()?;
        }
        Ok(self.current)
    }

    /// Takes `symbol` if it comes next, and tells whether it did.
    fn accept(&mut self, symbol: char) -> Result<bool, String> {
        let found = self.peek()? == Some(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Takes `symbol`, which must come next.
    fn expect(&mut self, symbol: char) -> Result<(), String> {
        if self.accept(symbol)? {
            Ok(())
        } else {
            Err(self.unexpected(&format!("{symbol:?}")))
        }
    }

    /// Takes a number from 0 to 10^18; `what` names it in an error.
    fn number(&mut self, what: &str) -> Result<u64, String> {
        if !matches!(self.peek()?, Some('0'..='9')) {
            return Err(self.unexpected(&format!("{what} (0 to 10^18)")));
        }
        let mut number = 0;
        while let Some(digit) = self.current.and_then(|c| c.to_digit(10)) {
            // This cannot overflow: 10 * MAX_NUMBER + 9 fits in a u64.
            number = number * 10 + u64::from(digit);
            if number > MAX_NUMBER {
                return Err(format!("{what} is above 10^18"));
            }
            self.advance()?;
        }
        Ok(number)
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.current {
            // `:?` escapes control codes, which would garble a terminal.
            Some(found) => format!("expected {wanted}, found {found:?}"),
            None => format!("expected {wanted}, found the end of the input"),
        }
    }

    fn advance(&mut self) -> Result<(), String> {
        let next = read_char(&mut self.input)
            .map_err(|error| format!("cannot read the input: {error}"))?;
        // A final newline starts no new line.
        if self.current == Some('\n') && next.is_some() {
            self.line += 1;
        }
        self.current = next;
        Ok(())
    }
}

/// The next character of UTF-8 text, or `None` at its end.
fn read_char(input: &mut impl BufRead) -> io::Result<Option<char>> {
    match input.fill_buf()?.first() {
        None => Ok(None),
        Some(&byte) if byte.is_ascii() => {
            input.consume(1);
            Ok(Some(char::from(byte)))
        }
        Some(&byte) => {
            // A longer character starts with as many one bits as it has bytes.
            let length = u64::from(byte.leading_ones());
            let mut text = String::new();
            input.take(length).read_to_string(&mut text)?;
            Ok(text.chars().next())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(input: impl AsRef<[u8]>) -> Result<String, String> {
        let mut output = Vec::new();
        // A one-byte buffer splits every number and character that can be split.
        run(BufReader::with_capacity(1, input.as_ref()), &mut output)?;
        Ok(String::from_utf8(output).unwrap())
    }

    #[test]
    fn published_table() {
        let rooks = "(1,1), (4,4), (3, 5), (0, 7)";
        assert_eq!(answer("10\n(2, 3), (4, 4)").unwrap(), "64\n");
        assert_eq!(answer(format!("91\n{rooks}")).unwrap(), "7569\n");
        assert_eq!(answer(format!("20\n{rooks}")).unwrap(), "256\n");
        assert_eq!(answer("7\n(0,2), (3,9), (3, 4)").unwrap(), "20\n");
    }

    #[test]
    fn every_spelling_gives_the_same_answer() {
        for input in [
            "10 2 3 4 4",
            "10\n2 3\n4 4\n",
            "10\n[(2, 3), (4, 4)]\n",
            "\u{feff}10\r\n(2,\u{a0}3),\t(4, 4)\r\n\u{1a}",
        ] {
            assert_eq!(answer(input).unwrap(), "64\n", "{:?}", input);
        }
    }

    #[test]
    fn empty_boards_of_extreme_sizes() {
        assert_eq!(answer("0").unwrap(), "0\n");
        assert_eq!(answer("4294967296 []").unwrap(), "18446744073709551616\n");
        let largest = answer(MAX_NUMBER.to_string()).unwrap();
        assert_eq!(largest, format!("1{}\n", "0".repeat(36)));
    }

    #[test]
    fn rooks_off_the_board_never_take_a_factor_below_zero() {
        assert_eq!(answer("1\n(5, 5), (6, 6)").unwrap(), "0\n");
    }

    #[test]
    fn malformed_input_gets_a_short_printable_reason() {
        let cases: &[(&[u8], &str)] = &[
            (b"", "line 1: expected the board's size"),
            (b"1000000000000000001", "size is above 10^18"),
            (b"1,000,000", "found ','"),
            (b"8\n1 2\n3\n", "line 3: rook 2: expected its column"),
            (b"8 1 99999999999999999999999", "column is above 10^18"),
            (b"8 -1 2", "found '-'"),
            (b"8 1.5", "found '.'"),
            (b"8 (1, 2, 3), (4)", "expected ')'"),
            (b"8 [(1, 2)", "expected ']'"),
            (b"8 [(1, 2)] 3 4", "expected the end of the input"),
            (b"8 \x1a 1 2", "expected the end of the input"),
            (b"8 \x1b[2J", "found '\\u{1b}'"),
            (b"8 \xff", "UTF-8"),
            (b"8 \xc2", "UTF-8"),
        ];
        for (input, reason) in cases {
            let message = answer(input).unwrap_err();
            assert!(message.contains(reason), "{}", message);
            assert!(message.len() < 100 && !message.contains(char::is_control));
        }
    }
}
