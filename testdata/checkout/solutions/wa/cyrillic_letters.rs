//! Fault: the letters of the king and the bishop are copied from the original
//! statement, where they are Cyrillic. It is also greedy.

use std::io::{self, Read};

fn attacks(letter: char, rows: usize, columns: usize) -> bool {
    match letter {
        'К' => rows <= 1 && columns <= 1,
        'Q' => rows == 0 || columns == 0 || rows == columns,
        'R' => rows == 0 || columns == 0,
        'В' => rows == columns,
        _ => rows * columns == 2,
    }
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let m = numbers[0];
    let mut board = vec!['.'; m * m];
    for &(letter, at) in &[('Q', 2), ('R', 3), ('В', 4), ('N', 5), ('К', 1)] {
        for _ in 0..numbers[at] {
            let safe = (0..m * m).find(|&square| {
                board[square] == '.'
                    && (0..m * m)
                        .filter(|&other| board[other] != '.')
                        .all(|other| {
                            let rows = (square / m).abs_diff(other / m);
                            let columns = (square % m).abs_diff(other % m);
                            !attacks(board[other], rows, columns) && !attacks(letter, rows, columns)
                        })
            });
            if let Some(square) = safe {
                board[square] = letter;
            }
        }
    }
    for row in board.chunks(m) {
        println!("{}", row.iter().collect::<String>());
    }
}
