//! CHECKOUT: put K kings, Q queens, R rooks, B bishops and N knights on an
//! M x M board so that no piece attacks another. The problem comes from
//! Russian-language teaching pages and the e-olimp judge.
//!
//! Input: `M K Q R B N`, with 2 <= M <= 12; a placement is promised to exist.
//! Output: M lines of M characters out of `.KQRBN`, in Latin letters (the
//! original prints K and B in Cyrillic). The files CHECKOUT.IN and CHECKOUT.OUT
//! are used when the first exists, else the standard streams.
//!
//! # Method
//!
//! Backtracking drowns when the board is nearly full, so this is a local
//! search. Two pieces *clash* if they share a square or either attacks the
//! other. Blocking never matters, as a piece that blocks a line is itself
//! attacked. The board never holds a clash; the pieces that are not on it wait
//! *in hand*, and the search ends when the hand is empty. It has three layers.
//!
//! 1. **A move** takes a random kind from the hand, drops it on the square
//!    where the pieces that it clashes with are worth the least, and captures
//!    those into the hand. A little luck is added to the price of each square.
//!    A captured piece may not return to its square for a few moves, or the
//!    next move would often undo this one (a tabu search).
//! 2. **A game** is a run of moves that ends once `PATIENCE` of them have not
//!    made the hand smaller; there a queen or a rook counts as several pieces.
//!    Its result is the last position with the smallest hand. What a piece is
//!    worth is fixed for one game: a base for its kind, varied at random, plus
//!    a bonus for the share of recent moves spent on that kind. So whichever
//!    kind is scarce in this input gets captured less, and the rest make room.
//! 3. **A match** is a run of games from an empty board. Each game opens from
//!    the champion position, shaken: one rank or file slides elsewhere with its
//!    pieces, or all pieces of one kind leave. The result becomes the champion
//!    if its hand is no larger, and now and then even if it is (annealing). A
//!    match can settle on a hopeless pattern, so a new one starts regularly.
//!
//! Moves are cheap because the price of every kind on every square is kept up
//! to date: when a piece comes or goes, its worth is added to or taken from the
//! 720 prices under a precomputed mask, a loop that the compiler vectorises.
//!
//! # Cost
//!
//! About ten million moves a second, and 3 MiB. Most full boards take some
//! thousands of moves and the hardest known take millions, but there is no
//! guarantee. The seed is fixed and effort is counted in moves, so an input
//! always gets the same answer. One that breaks the promise is refused at once
//! if counting shows it, and otherwise after some seconds.

use std::fs;
use std::io::{self, Read, Write};
use std::process::ExitCode;

const INPUT_FILE: &str = "CHECKOUT.IN";
const OUTPUT_FILE: &str = "CHECKOUT.OUT";
/// Far more than six numbers need; it keeps endless input from hanging us.
const MAX_INPUT_BYTES: u64 = 1 << 20;

const MAX_SIDE: usize = 12;
const KINDS: usize = 5;
const LETTERS: [char; KINDS] = ['K', 'Q', 'R', 'B', 'N'];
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
    wanted: [usize; KINDS],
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
    let mut wanted = [0; KINDS];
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
    let mut ranks = vec![vec!['.'; side]; side];
    for piece in pieces {
        ranks[piece.rank()][piece.file()] = LETTERS[piece.kind()];
    }
    ranks
        .iter()
        .flat_map(|rank| rank.iter().chain(&['\n']))
        .collect()
}

// The search. Nothing below knows about the input's text or the streams.

/// What capturing a piece of each kind costs, before variation and bonus.
const BASE_WORTH: [usize; KINDS] = [7, 16, 11, 7, 6];
/// The bonus of a kind on which every recent move was spent.
const FULL_BONUS: usize = 11;
/// What a piece in hand counts as. Leaving out a queen or a rook frees many
/// squares, and must not pass for nearly done.
const BURDEN: [usize; KINDS] = [1, 5, 4, 1, 1];
/// A game ends after this many moves without progress.
const PATIENCE: u16 = 120;
/// A captured piece stays off its square for up to this many moves.
const LONGEST_BAN: usize = 8;
const MOVES_PER_MATCH: usize = 60_000;

fn solve(task: &Task) -> Result<Vec<Piece>, String> {
    if let Some(reason) = refute(task) {
        return Err(format!("no placement exists: {}", reason));
    }
    let mut search = Search::new(task);
    // Some seconds on the largest board; small ones need far less.
    let matches = task.side.pow(4) / 30 + 1;
    match (0..matches).find_map(|_| search.play_match()) {
        Some(position) => Ok(position.pieces()),
        None => Err("gave up: found no placement, and there may be none".to_string()),
    }
}

/// Says why the pieces cannot fit, where simple counting proves it.
fn refute(task: &Task) -> Option<&'static str> {
    let side = task.side;
    let [kings, queens, rooks, bishops, knights] = task.wanted;
    let half = |count: usize| count - count / 2;
    if queens + rooks > side {
        Some("each queen and rook needs a rank of its own")
    } else if kings + bishops + knights > (side - queens - rooks).pow(2) {
        Some("the queens and rooks leave too few squares")
    } else if 4 * (kings + queens) + rooks + bishops + knights > 4 * half(side).pow(2) {
        Some("each king and queen needs a 2 x 2 block of its own")
    } else if queens + bishops > 2 * side - 2 {
        // Of the 2M - 1 parallel diagonals, the two in the corners see each other.
        Some("each queen and bishop needs a diagonal of its own")
    } else if side > 2 && knights > half(side * side) {
        // All squares, or all but one, pair off a knight's move apart.
        Some("knights can fill only half of the board")
    } else {
        None
    }
}

/// Squares are numbered as on the largest board, so that every loop over them
/// has a fixed length.
const SQUARES: usize = MAX_SIDE * MAX_SIDE;
const PIECES: usize = KINDS * SQUARES;

/// A kind on a square, as a number below `PIECES`.
#[derive(Clone, Copy)]
struct Piece(usize);

impl Piece {
    fn new(kind: usize, rank: usize, file: usize) -> Piece {
        Piece(kind * SQUARES + rank * MAX_SIDE + file)
    }

    fn kind(self) -> usize {
        self.0 / SQUARES
    }

    fn rank(self) -> usize {
        self.0 % SQUARES / MAX_SIDE
    }

    fn file(self) -> usize {
        self.0 % MAX_SIDE
    }

    fn clashes_with(self, other: Piece) -> bool {
        let ranks = self.rank().abs_diff(other.rank());
        let files = self.file().abs_diff(other.file());
        let attacks = |kind| match kind {
            KING => ranks <= 1 && files <= 1,
            QUEEN => ranks == 0 || files == 0 || ranks == files,
            ROOK => ranks == 0 || files == 0,
            BISHOP => ranks == files,
            KNIGHT => ranks * files == 2,
            _ => unreachable!(),
        };
        ranks + files == 0 || attacks(self.kind()) || attacks(other.kind())
    }

    /// Where the piece stands once rank `from` is cut out and put back as rank
    /// `to`; or the same for files.
    fn slid(self, by_rank: bool, from: usize, to: usize) -> Piece {
        let slide = |line: usize| {
            if line == from {
                return to;
            }
            let closed_up = line - usize::from(line > from);
            closed_up + usize::from(closed_up >= to)
        };
        if by_rank {
            Piece::new(self.kind(), slide(self.rank()), self.file())
        } else {
            Piece::new(self.kind(), self.rank(), slide(self.file()))
        }
    }
}

/// A set of pieces, one bit for each.
#[derive(Clone, Copy, Default, PartialEq)]
struct Position([u64; PIECES / 64 + 1]);

impl Position {
    fn toggle(&mut self, piece: Piece) {
        self.0[piece.0 / 64] ^= 1 << (piece.0 % 64);
    }

    fn shared_with(mut self, other: &Position) -> Position {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word &= other;
        }
        self
    }

    fn for_each<F: FnMut(Piece)>(&self, mut visit: F) {
        // Listing the busy words first spares an unpredictable branch per word.
        let mut busy = 0;
        for (index, &word) in self.0.iter().enumerate() {
            busy |= u64::from(word != 0) << index;
        }
        for_each_bit(busy, |index| {
            for_each_bit(self.0[index], |bit| visit(Piece(64 * index + bit)))
        });
    }

    fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(SQUARES);
        self.for_each(|piece| pieces.push(piece));
        pieces
    }
}

fn for_each_bit<F: FnMut(usize)>(mut word: u64, mut visit: F) {
    while word != 0 {
        visit(word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

/// All that one piece clashes with, in two forms.
#[derive(Clone)]
#[repr(C, align(16))]
struct Enemies {
    /// 255 for an enemy and 0 for the rest, to update the prices.
    mask: [u8; PIECES],
    /// To find the victims of a move.
    set: Position,
}

/// The state of one game.
#[derive(Clone)]
#[repr(C, align(16))]
struct Board {
    /// For each piece, the worth of all that it would capture. Bytes are twice
    /// as fast as wider sums. A rare sum wraps round and looks cheap, which
    /// makes for a bad move but never for an illegal one.
    price: [u8; PIECES],
    /// For each piece, the first move at which it may be dropped.
    banned_until: [u16; PIECES],
    position: Position,
    hand: [usize; KINDS],
    worth: [u8; KINDS],
}

/// The ban on a piece that is on the board already, or outside it.
const FOREVER: u16 = u16::MAX;

impl Board {
    fn put(&mut self, piece: Piece, enemies: &[Enemies]) {
        self.position.toggle(piece);
        self.hand[piece.kind()] -= 1;
        self.banned_until[piece.0] = FOREVER;
        self.raise_prices(&enemies[piece.0], self.worth[piece.kind()]);
    }

    fn capture(&mut self, piece: Piece, enemies: &[Enemies], banned_until: u16) {
        self.position.toggle(piece);
        self.hand[piece.kind()] += 1;
        self.banned_until[piece.0] = banned_until;
        self.raise_prices(&enemies[piece.0], self.worth[piece.kind()].wrapping_neg());
    }

    // Inlined, this loop makes the compiler copy the prices about, which is slower.
    #[inline(never)]
    fn raise_prices(&mut self, enemies: &Enemies, amount: u8) {
        for (price, mask) in self.price.iter_mut().zip(&enemies.mask) {
            *price = price.wrapping_add(mask & amount);
        }
    }

    fn burden(&self) -> usize {
        (0..KINDS).map(|kind| self.hand[kind] * BURDEN[kind]).sum()
    }
}

struct Search {
    side: usize,
    empty_board: Board,
    /// Indexed by piece.
    enemies: Vec<Enemies>,
    /// Random surcharges in the high byte, and the entry's own index, modulo
    /// 256, in the low byte. Each move reads a random stretch of them.
    luck: Vec<u16>,
    /// For each kind, the recent moves spent on it, in thousandths.
    demand: [usize; KINDS],
    moves_made: usize,
    random: Random,
}

impl Search {
    fn new(task: &Task) -> Search {
        let all: Vec<Piece> = (0..PIECES)
            .map(Piece)
            .filter(|piece| piece.rank() < task.side && piece.file() < task.side)
            .filter(|piece| task.wanted[piece.kind()] > 0)
            .collect();
        let mut empty_board = Board {
            price: [0; PIECES],
            banned_until: [FOREVER; PIECES],
            position: Position::default(),
            hand: task.wanted,
            worth: [0; KINDS],
        };
        let nobody = Enemies {
            mask: [0; PIECES],
            set: Position::default(),
        };
        let mut enemies = vec![nobody; PIECES];
        for &piece in &all {
            empty_board.banned_until[piece.0] = 0;
            for &other in all.iter().filter(|&&other| piece.clashes_with(other)) {
                enemies[piece.0].mask[other.0] = u8::MAX;
                enemies[piece.0].set.toggle(other);
            }
        }
        let mut random = Random(0);
        // Each further unit of discount is half as likely.
        let luck = (0..4096)
            .map(|index| 256 * (10 - random.heads_in_a_row().min(10) as u16) + index % 256)
            .collect();
        Search {
            side: task.side,
            empty_board,
            enemies,
            luck,
            demand: [0; KINDS],
            moves_made: 0,
            random,
        }
    }

    /// Returns a position with all the pieces, if the match reaches one.
    fn play_match(&mut self) -> Option<Position> {
        let mut champion = Position::default();
        let mut champion_burden = usize::MAX;
        self.moves_made = 0;
        while self.moves_made < MOVES_PER_MATCH {
            let opening = self.shake(&champion);
            let (result, burden) = self.play_game(&opening);
            if burden == 0 {
                return Some(result);
            }
            // Each further piece in hand is forgiven one time in 16.
            if burden.saturating_sub(champion_burden) <= self.random.heads_in_a_row() / 4 {
                champion = result;
                champion_burden = burden;
            }
        }
        None
    }

    /// Makes a change that single moves would hardly find. Pieces may clash after it.
    fn shake(&mut self, position: &Position) -> Vec<Piece> {
        let mut pieces = position.pieces();
        if self.random.below(2) == 0 {
            let by_rank = self.random.below(2) == 0;
            let from = self.random.below(self.side);
            let to = self.random.below(self.side);
            for piece in &mut pieces {
                *piece = piece.slid(by_rank, from, to);
            }
        } else {
            let kind = self.random.below(KINDS);
            pieces.retain(|piece| piece.kind() != kind);
        }
        pieces
    }

    /// Chooses the worths for a game, and places the pieces that do not clash.
    fn set_up(&mut self, opening: &[Piece]) -> Board {
        let mut board = self.empty_board.clone();
        for (kind, worth) in board.worth.iter_mut().enumerate() {
            let varied = BASE_WORTH[kind] * (800 + self.random.below(500));
            *worth = ((varied + FULL_BONUS * self.demand[kind]) / 1000) as u8;
        }
        for &piece in opening {
            if board.position.shared_with(&self.enemies[piece.0].set) == Position::default() {
                board.put(piece, &self.enemies);
            }
        }
        board
    }

    /// Returns the best position of the game and the burden of its hand.
    fn play_game(&mut self, opening: &[Piece]) -> (Position, usize) {
        let mut board = self.set_up(opening);
        let mut best = (board.position, board.burden());
        let mut spent = [0; KINDS];
        // The burden starts below 200, so the game ends long before `FOREVER`.
        let mut deadline = PATIENCE;
        let mut now = 0;
        while now < deadline && best.1 > 0 {
            now += 1;
            let kind = self.kind_from_hand(&board);
            spent[kind] += 1;
            if let Some(piece) = self.cheapest_drop(&board, kind, now) {
                let victims = board.position.shared_with(&self.enemies[piece.0].set);
                board.put(piece, &self.enemies);
                victims.for_each(|victim| {
                    let ban = 2 + self.random.below(LONGEST_BAN) as u16;
                    board.capture(victim, &self.enemies, now + ban);
                });
            }
            let burden = board.burden();
            if burden < best.1 {
                deadline = now + PATIENCE;
            }
            if burden <= best.1 {
                best = (board.position, burden);
            }
        }
        let moves = usize::from(now).max(1);
        self.moves_made += moves;
        for (demand, spent) in self.demand.iter_mut().zip(&spent) {
            *demand = (9 * *demand + 1000 * spent / moves) / 10;
        }
        best
    }

    /// Every kind in the hand is equally likely, however many of it wait there.
    fn kind_from_hand(&mut self, board: &Board) -> usize {
        let mut waiting = [0; KINDS];
        let mut count = 0;
        for kind in 0..KINDS {
            waiting[count] = kind;
            count += usize::from(board.hand[kind] > 0);
        }
        waiting[self.random.below(count)]
    }

    /// Returns `None` if the kind is banned from every square.
    fn cheapest_drop(&mut self, board: &Board, kind: usize, now: u16) -> Option<Piece> {
        let start = self.random.below(self.luck.len() - SQUARES);
        let luck = &self.luck[start..][..SQUARES];
        let price = &board.price[kind * SQUARES..][..SQUARES];
        let banned_until = &board.banned_until[kind * SQUARES..][..SQUARES];
        // A plain minimum vectorises and a search for its place does not, so
        // each bid carries its square along in the low byte that `luck` gives it.
        let mut lowest = u16::MAX;
        for square in 0..SQUARES {
            let bid = (256 * u16::from(price[square])).saturating_add(luck[square]);
            lowest = lowest.min(if banned_until[square] > now {
                u16::MAX
            } else {
                bid
            });
        }
        let square = (lowest as u8).wrapping_sub(start as u8);
        (lowest < u16::MAX).then(|| Piece(kind * SQUARES + usize::from(square)))
    }
}

/// A linear congruential generator, of which only the high half is used.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.bits()) * bound as u64) >> 32) as usize
    }

    fn heads_in_a_row(&mut self) -> usize {
        self.bits().leading_ones() as usize
    }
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
            assert!(pieces[..index].iter().all(|&b| !a.clashes_with(b)));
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
    fn fits_the_most_of_each_piece_and_refutes_one_more() {
        for (kind, &most) in [16, 8, 8, 14, 32].iter().enumerate() {
            let mut task = Task {
                side: 8,
                wanted: [0; KINDS],
            };
            task.wanted[kind] = most;
            assert_eq!(solve(&task).unwrap().len(), most);
            task.wanted[kind] += 1;
            assert!(refute(&task).is_some());
        }
    }

    #[test]
    fn gives_up_where_counting_proves_nothing() {
        let task = parse(b"2 0 0 0 2 1").unwrap();
        assert!(solve(&task).err().unwrap().starts_with("gave up"));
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
