//! Checker for CHECKOUT, by the testlib protocol: `checker INPUT OUTPUT ANSWER`.
//!
//! It accepts any right board, so it never opens the answer. Exit status: 0
//! accepted, 1 wrong answer, 3 the test or the call is at fault. CRLF, spaces
//! at line ends, empty lines at the end, a byte-order mark and a missing last
//! newline all pass; every other layout is a wrong answer, never a
//! presentation error (2). Rows and columns in messages count from 1, from the
//! top left.

use std::env;
use std::fs;
use std::process::ExitCode;

const KINDS: [(char, &str); 5] = [
    ('K', "king"),
    ('Q', "queen"),
    ('R', "rook"),
    ('B', "bishop"),
    ('N', "knight"),
];

/// A Cyrillic letter, its byte in Windows-1251, and the Latin letter it resembles.
const LOOK_ALIKES: [(char, u8, char); 2] = [('\u{41a}', 0xca, 'K'), ('\u{412}', 0xc2, 'B')];

fn main() -> ExitCode {
    let (status, verdict, message) = match read_files() {
        Err(fault) => (3, "FAIL", fault),
        Ok((task, output)) => match check(&task, &output) {
            Ok(()) => (0, "ok", "the board is right".to_string()),
            Err(reason) => (1, "wrong answer", reason),
        },
    };
    eprintln!("{} {}", verdict, message);
    ExitCode::from(status)
}

fn read_files() -> Result<(Task, Vec<u8>), String> {
    let paths: Vec<_> = env::args_os().skip(1).collect();
    if paths.len() < 2 {
        return Err("usage: checker INPUT OUTPUT [ANSWER]".to_string());
    }
    let read = |path| fs::read(path).map_err(|error| format!("cannot read {:?}: {}", path, error));
    let task = parse_task(&read(&paths[0])?)
        .ok_or("the input is not `M K Q R B N` with M from 2 to 12")?;
    Ok((task, read(&paths[1])?))
}

struct Task {
    side: usize,
    wanted: Vec<usize>,
}

fn parse_task(input: &[u8]) -> Option<Task> {
    let text = std::str::from_utf8(without_bom(input)).ok()?;
    let numbers: Option<Vec<usize>> = text
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect();
    let mut numbers = numbers.filter(|all| all.len() == 6 && (2..=12).contains(&all[0]))?;
    Some(Task {
        side: numbers.remove(0),
        wanted: numbers,
    })
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

fn trim_end(bytes: &[u8]) -> &[u8] {
    let last = bytes.iter().rposition(|byte| !b" \t\r\n".contains(byte));
    &bytes[..last.map_or(0, |index| index + 1)]
}

struct Piece {
    letter: char,
    name: &'static str,
    row: usize,
    column: usize,
}

impl Piece {
    /// Ignores blocking, since a piece that blocks a line is itself attacked.
    fn attacks(&self, other: &Piece) -> bool {
        let rows = self.row.abs_diff(other.row);
        let columns = self.column.abs_diff(other.column);
        let straight = (rows == 0) != (columns == 0);
        let diagonal = rows == columns && rows > 0;
        match self.letter {
            'K' => rows.max(columns) == 1,
            'Q' => straight || diagonal,
            'R' => straight,
            'B' => diagonal,
            _ => rows * columns == 2,
        }
    }

    fn distance(&self, other: &Piece) -> usize {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }

    fn describe(&self) -> String {
        format!(
            "the {} at row {}, column {}",
            self.name, self.row, self.column
        )
    }
}

/// Returns the reason why `output` is not a right board.
fn check(task: &Task, output: &[u8]) -> Result<(), String> {
    let pieces = read_board(task.side, output)?;
    for (&(letter, name), &wanted) in KINDS.iter().zip(&task.wanted) {
        let found = pieces.iter().filter(|piece| piece.letter == letter).count();
        if found != wanted {
            return Err(format!(
                "the board has {}, expected {}",
                counted(found, name),
                wanted
            ));
        }
    }
    for piece in &pieces {
        // The nearest victim is one that nothing shields.
        let victims = pieces.iter().filter(|other| piece.attacks(other));
        if let Some(victim) = victims.min_by_key(|other| piece.distance(other)) {
            return Err(format!(
                "{} attacks {}",
                piece.describe(),
                victim.describe()
            ));
        }
    }
    Ok(())
}

fn read_board(side: usize, output: &[u8]) -> Result<Vec<Piece>, String> {
    let output = trim_end(without_bom(output));
    if output.is_empty() {
        return Err(format!("the output is empty, expected {} rows", side));
    }
    let lines = || output.split(|&byte| byte == b'\n').map(trim_end);
    let rows = lines().count();
    if rows != side {
        return Err(format!(
            "the board has {}, expected {}",
            counted(rows, "row"),
            side
        ));
    }
    let mut pieces = Vec::new();
    for (row, line) in (1..).zip(lines()) {
        // Characters come before the length: a look-alike in UTF-8 takes two bytes.
        for (column, &byte) in (1..).zip(line.iter().take(side + 1)) {
            match KINDS.iter().find(|kind| kind.0 == char::from(byte)) {
                Some(&(letter, name)) => pieces.push(Piece {
                    letter,
                    name,
                    row,
                    column,
                }),
                None if byte == b'.' => {}
                None => {
                    let stranger = describe_stranger(&line[column - 1..]);
                    return Err(format!("row {}, column {} holds {}", row, column, stranger));
                }
            }
        }
        if line.len() != side {
            let length = counted(line.len(), "character");
            return Err(format!("row {} has {}, expected {}", row, length, side));
        }
    }
    Ok(pieces)
}

/// Names the character that `rest` starts with, which belongs on no board.
fn describe_stranger(rest: &[u8]) -> String {
    let text = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
    let decoded = text
        .chars()
        .next()
        .filter(|&c| c != char::REPLACEMENT_CHARACTER);
    for &(cyrillic, byte, latin) in &LOOK_ALIKES {
        let spelling = match decoded {
            Some(c) if c == cyrillic => format!("U+{:04X}", u32::from(c)),
            None if rest[0] == byte => format!("byte 0x{:02X} in Windows-1251", byte),
            _ => continue,
        };
        return format!(
            "a Cyrillic look-alike of {0} ({1}); print the Latin letter {0}",
            latin, spelling
        );
    }
    let what = match decoded {
        Some(' ') => "a space".to_string(),
        Some(c) if c.is_ascii() => format!("{:?}", c),
        Some(c) => format!("{:?} (U+{:04X})", c, u32::from(c)),
        None => format!("the byte 0x{:02X}", rest[0]),
    };
    format!("{}, expected one of . K Q R B N", what)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {}{}", count, noun, if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(input: &str, output: &[u8]) -> String {
        let task = parse_task(input.as_bytes()).unwrap();
        check(&task, output)
            .err()
            .unwrap_or_else(|| "ok".to_string())
    }

    #[test]
    fn accepts_any_right_board_however_its_lines_end() {
        assert_eq!(verdict("4 0 0 4 0 0", b"R...\n..R.\n...R\n.R..\n"), "ok");
        assert_eq!(verdict("2 0 0 2 0 0", b"R.\n.R"), "ok");
        assert_eq!(
            verdict("2 0 0 2 0 0", b"\xef\xbb\xbf.R \r\nR.\r\n\r\n"),
            "ok"
        );
    }

    #[test]
    fn knows_how_each_piece_attacks() {
        // Each string marks the squares attacked from the top left of a 3 x 3 board.
        let reach = [
            ".x.xx....",
            ".xxxx.x.x",
            ".xxx..x..",
            "....x...x",
            ".....x.x.",
        ];
        for (&(letter, name), reach) in KINDS.iter().zip(&reach) {
            let at = |square: usize| Piece {
                letter,
                name,
                row: square / 3,
                column: square % 3,
            };
            let mark = |square| if at(0).attacks(&at(square)) { 'x' } else { '.' };
            assert_eq!(&(0..9).map(mark).collect::<String>(), reach);
        }
    }

    #[test]
    fn names_the_attacker_and_a_victim_that_nothing_shields() {
        assert_eq!(
            verdict("3 0 0 1 0 2", b"NNR\n...\n...\n"),
            "the rook at row 1, column 3 attacks the knight at row 1, column 2"
        );
    }

    #[test]
    fn names_a_wrong_count_or_shape() {
        let rooks = |output: &[u8]| verdict("2 0 0 2 0 0", output);
        assert_eq!(rooks(b"R.\n..\n"), "the board has 1 rook, expected 2");
        assert_eq!(rooks(b"\n"), "the output is empty, expected 2 rows");
        assert_eq!(rooks(b"R..R\n"), "the board has 1 row, expected 2");
        assert_eq!(rooks(b"R.\n.R.\n"), "row 2 has 3 characters, expected 2");
        assert!(rooks(b"R .\n. R\n").starts_with("row 1, column 2 holds a space"));
        assert!(rooks(b"r.\n.r\n").starts_with("row 1, column 1 holds 'r'"));
        assert!(rooks(b"R.\n.\xff\n").starts_with("row 2, column 2 holds the byte 0xFF"));
    }

    #[test]
    fn names_a_cyrillic_look_alike_in_either_encoding() {
        let holds = |output: &[u8], words| verdict("2 1 0 0 0 0", output).contains(words);
        assert!(holds(b".\xd0\x9a\n..\n", "look-alike of K (U+041A)"));
        assert!(holds(b".\xd0\x92\n..\n", "look-alike of B (U+0412)"));
        assert!(holds(b"\xca.\n..\n", "K (byte 0xCA in Windows-1251)"));
        assert!(holds(b"\xc2.\n..\n", "B (byte 0xC2 in Windows-1251)"));
        // In UTF-8 the byte 0xC2 opens other characters, such as this middle dot.
        assert!(holds(b"K\xc2\xb7\n..\n", "(U+00B7), expected"));
    }

    #[test]
    fn a_broken_test_is_not_a_task() {
        for input in &["", "4 0 0 4 0", "13 0 0 0 0 0", "4 0 0 -1 0 0"] {
            assert!(parse_task(input.as_bytes()).is_none());
        }
    }
}
