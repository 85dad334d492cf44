//! Fault: too slow on a nearly full board. This is the editorial's method:
//! backtracking in the order queens, rooks, bishops, knights, kings, with a
//! count of attackers for each square, and knights on one colour first.

use std::io::{self, Read};

struct Search {
    /// The pieces to place, as a letter and its index in `reach` and `order`.
    pieces: Vec<(char, usize)>,
    /// For each kind and square, the squares attacked from there.
    reach: Vec<Vec<Vec<usize>>>,
    /// For each kind, the squares in the order in which they are tried.
    order: Vec<Vec<usize>>,
    attackers: Vec<u32>,
    board: Vec<char>,
}

fn attacks(letter: char, rows: usize, columns: usize) -> bool {
    match letter {
        'K' => rows <= 1 && columns <= 1,
        'Q' => rows == 0 || columns == 0 || rows == columns,
        'R' => rows == 0 || columns == 0,
        'B' => rows == columns,
        _ => rows * columns == 2,
    }
}

impl Search {
    fn place(&mut self, index: usize, first: usize) -> bool {
        let (letter, kind) = match self.pieces.get(index) {
            Some(&piece) => piece,
            None => return true,
        };
        let more_alike = self.pieces.get(index + 1) == Some(&(letter, kind));
        for turn in first..self.board.len() {
            let square = self.order[kind][turn];
            if self.attackers[square] > 0
                || self.board[square] != '.'
                || self.reach[kind][square]
                    .iter()
                    .any(|&to| self.board[to] != '.')
            {
                continue;
            }
            self.board[square] = letter;
            for &to in &self.reach[kind][square] {
                self.attackers[to] += 1;
            }
            if self.place(index + 1, if more_alike { turn + 1 } else { 0 }) {
                return true;
            }
            for &to in &self.reach[kind][square] {
                self.attackers[to] -= 1;
            }
            self.board[square] = '.';
        }
        false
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
    let mut search = Search {
        pieces: Vec::new(),
        reach: Vec::new(),
        order: Vec::new(),
        attackers: vec![0; m * m],
        board: vec!['.'; m * m],
    };
    let kinds = [('Q', 2), ('R', 3), ('B', 4), ('N', 5), ('K', 1)];
    for (kind, &(letter, at)) in kinds.iter().enumerate() {
        search.pieces.extend(vec![(letter, kind); numbers[at]]);
        let reach = |from: usize| {
            (0..m * m)
                .filter(|&to| to != from)
                .filter(|&to| {
                    attacks(
                        letter,
                        (from / m).abs_diff(to / m),
                        (from % m).abs_diff(to % m),
                    )
                })
                .collect()
        };
        search.reach.push((0..m * m).map(reach).collect());
        let mut order: Vec<usize> = (0..m * m).collect();
        if letter == 'N' {
            order.sort_by_key(|square| (square / m + square % m) % 2);
        }
        search.order.push(order);
    }
    search.place(0, 0);
    for row in search.board.chunks(m) {
        println!("{}", row.iter().collect::<String>());
    }
}
