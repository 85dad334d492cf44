//! Tokens that are made of pieces: strings, patterns, and numbers of many digits.

use std::collections::HashSet;

use super::items::Declared;
use super::names::{Kind, Rows};
use super::tokens::{Parsed, mistake};
use super::{Parser, RowRules};
use crate::description::expr::{Expr, Node, Op};
use crate::description::form::Form;
use crate::description::syntax::{Ending, Position, Range, Role, Step, Var, VarId, Word};
use crate::model::{Code, Diagnostic};

const MOST_DIGITS: i128 = 10_000_000;

/// The variables of a run of letters.
struct Letters {
    rows: VarId,
    index: VarId,
    letter: VarId,
}

impl Parser<'_> {
    /// Makes one word of the steps that `pieces` adds. It says what the word is, and if it is text.
    fn word(
        &mut self,
        declared: &Declared,
        pieces: impl FnOnce(&mut Self) -> Parsed<(Kind, bool)>,
    ) -> Parsed<()> {
        let outer = std::mem::take(&mut self.steps);
        let first = self.description.vars.len();
        let (kind, is_text) = pieces(self)?;
        let var = self.add_var(declared.var(Role::Hash, Range::between(0, i64::MAX.into())));
        let pieces = std::mem::replace(&mut self.steps, outer);
        self.steps.push(Step::Word(Word { var, pieces, is_text }));
        self.give_name(declared.name, var, kind, declared.position)?;

        let position = self.tokens.position();
        let rules = RowRules { distinct: self.tokens.eat("distinct"), sorted: self.tokens.eat("sorted") };
        match self.open.last() {
            _ if !rules.distinct && !rules.sorted => Ok(()),
            Some(&block) => self.add_key(block, (first..var).collect(), &rules, position),
            None => mistake(
                position,
                "this needs a `repeat` round the line; for one word, write `with distinct letters`",
            ),
        }
    }

    /// The letters are left open for more to be said of them; `close_block` ends them.
    fn open_letters(&mut self, name: &str, rows: Rows, alphabet: Vec<char>) -> Parsed<Letters> {
        let position = rows.position;
        let block = self.open_block(name, rows, Ending::Alphabet)?;
        let letter = self.add_letter(name, alphabet, position);
        let block = &self.description.blocks[block];
        Ok(Letters { rows: block.count, index: block.index, letter })
    }

    fn add_letter(&mut self, name: &str, alphabet: Vec<char>, position: Position) -> VarId {
        let var = Var::new(name, position, Role::Value, Range::between(0, alphabet.len() as i128 - 1));
        self.add_value(Var { form: Form::Letter(alphabet), ..var })
    }

    pub(super) fn string(&mut self, declared: &Declared) -> Parsed<()> {
        let position = self.tokens.position();
        let written = self.tokens.quoted()?;
        let mut alphabet = alphabet(written, position)?;
        let choices: Vec<_> = written.split('|').collect();
        if choices.len() > 1
            && choices.iter().all(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
        {
            let message =
                format!("{}: \"{written}\" is a set of letters here", self.description.at(position));
            let words = choices.join("\" | \"");
            let help = format!("for a choice of words, write `{} in \"{words}\"`", declared.name);
            self.description.remarks.push(Diagnostic::warning(Code::Validation, message).help(help));
        }
        // A space goes last, so that a bound can keep it from the ends of the line.
        let is_text = alphabet.contains(&' ');
        alphabet.sort_by_key(|&letter| letter == ' ');
        let last = alphabet.len() as i128 - 1;
        if is_text && last == 0 {
            return mistake(position, "an alphabet needs more than a space");
        }

        let Some(&bracket) = declared.brackets.last() else {
            alphabet.retain(|&letter| letter != ' ');
            let id = self.add_letter(declared.name, alphabet, declared.position);
            self.suffixes(id)?;
            return self.give_name(declared.name, id, Kind::Single, declared.position);
        };
        self.in_grid(declared, |parser| {
            parser.word(declared, |parser| {
                let rows = Rows { position: declared.position, ..parser.rows_at(bracket)? };
                let Letters { rows, index, letter } = parser.open_letters(declared.name, rows, alphabet)?;
                if is_text {
                    let Range { low, high } = parser.description.vars[index].range.clone();
                    let is_row = |row: Expr| Node::Var(index).op(Op::Equal, row.node);
                    let at_an_end = is_row(low).op(Op::Or, is_row(high));
                    parser.description.vars[letter].range.high =
                        Expr::new("", Node::from(last).op(Op::Subtract, at_an_end));
                }
                parser.description.vars[letter].distinct = parser.tokens.eat("with distinct letters");
                while parser.matrix(letter)? {}
                parser.close_block();
                Ok((Kind::Word { rows: Some(rows), letter: Some(letter) }, is_text))
            })
        })
    }

    /// `like "hh:mm"`, or with `[A-Z]`, `[a-z]{1,9}`, `{0..255}` and `{01..12}` in it.
    pub(super) fn pattern(&mut self, declared: &Declared) -> Parsed<()> {
        let position = self.tokens.position();
        let mut rest = self.tokens.quoted()?;
        if !declared.brackets.is_empty() || rest.is_empty() || rest.contains(char::is_whitespace) {
            return mistake(position, "a pattern is one word, and its name has no brackets");
        }
        self.word(declared, |parser| {
            while !rest.is_empty() {
                let Some(after) = parser.piece(declared, rest, position)? else {
                    let help = "a piece is hh, mm, ss, a sign, a number as in {1..12}, or letters as in [A-Z] and [a-z]{1,9}";
                    return mistake(position, format!("cannot read the pattern from `{rest}` on: {help}"));
                };
                rest = after;
            }
            Ok((Kind::Word { rows: None, letter: None }, false))
        })
    }

    /// Adds the piece that a pattern starts with, and returns the rest.
    fn piece<'p>(
        &mut self,
        declared: &Declared,
        pattern: &'p str,
        position: Position,
    ) -> Parsed<Option<&'p str>> {
        let name = declared.name;
        let clock = [("hh", "00..23"), ("mm", "00..59"), ("ss", "00..59")];
        let short = clock.into_iter().find_map(|(short, range)| Some((range, pattern.strip_prefix(short)?)));
        if let Some((inside, rest)) =
            short.or(pattern.strip_prefix('{').and_then(|rest| rest.split_once('}')))
        {
            let Some((low, high)) = inside.split_once("..") else { return Ok(None) };
            let width = if low.len() > 1 && low.len() == high.len() { low.len() } else { 0 };
            let Some(range) = self.range_in_pattern(low, high, position)? else { return Ok(None) };
            self.add_value(Var { form: Form::Integer { width }, ..declared.var(Role::Value, range) });
            return Ok(Some(rest));
        }
        let (letters, rest) = match pattern.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((class, rest)) => (alphabet(class, position)?, rest),
            None => match pattern.chars().next() {
                Some(sign) if !sign.is_alphabetic() && !"[{".contains(sign) => {
                    (vec![sign], &pattern[sign.len_utf8()..])
                }
                _ => return Ok(None),
            },
        };
        let times = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let Some((times, rest)) = times.filter(|(inside, _)| !inside.contains("..")) else {
            self.add_letter(name, letters, declared.position);
            return Ok(Some(rest));
        };
        let (low, high) = times.split_once(',').unwrap_or((times, times));
        let Some(count) = self.range_in_pattern(low, high, position)? else { return Ok(None) };
        self.open_letters(name, Rows::counted(count, declared.position), letters)?;
        self.close_block();
        Ok(Some(rest))
    }

    /// `None` unless both ends are numbers.
    fn range_in_pattern(&self, low: &str, high: &str, position: Position) -> Parsed<Option<Range>> {
        let (Ok(low), Ok(high)) = (low.parse::<u32>(), high.parse::<u32>()) else { return Ok(None) };
        let range = Range::between(low.into(), high.into());
        self.refuse_empty(&range, position).map(|()| Some(range))
    }

    /// `n in 1..10^100`: a string of digits, whose bounds keep it a number in that range.
    pub(super) fn long_number(
        &mut self,
        declared: &Declared,
        ranges: &[Range],
        is_strict: [bool; 2],
    ) -> Parsed<()> {
        let position = declared.position;
        let shape = if let [range] = ranges { LongRange::of(range, is_strict) } else { None };
        let Some(LongRange { is_signed, fewest, least_digit, most, reaches_power }) = shape else {
            let help =
                "its upper bound is 10^k or 10^k - 1, and its lower one is a digit, 10^j, or minus the upper";
            return mistake(position, format!("past 10^36, a number is a string of digits: {help}"));
        };
        self.word(declared, |parser| {
            let mut has_sign = Node::from(0);
            if is_signed {
                let count = Rows::counted(Range::between(0, 1), position);
                has_sign = Node::Var(parser.open_letters(declared.name, count, vec!['-'])?.rows);
                parser.close_block();
            }
            let count = Range::between(fewest, most + i128::from(reaches_power));
            let Letters { rows, index, letter } =
                parser.open_letters(declared.name, Rows::counted(count, position), ('0'..='9').collect())?;
            let is_first = || Node::Var(index).op(Op::Equal, 1);
            let is_long = Node::from(1).op(Op::Less, Node::Var(rows));
            let lone_digit = Node::from(least_digit).op(Op::Multiply, Node::Var(rows).op(Op::Equal, 1));
            let low = is_first().op(Op::Multiply, is_long.op(Op::Or, has_sign).op(Op::Max, lone_digit));
            // The one number with a digit more is 10^k itself.
            let is_power = Node::from(most).op(Op::Less, Node::Var(rows));
            let high = Node::from(9)
                .op(Op::Subtract, is_power.op(Op::Multiply, Node::from(9).op(Op::Subtract, is_first())));
            parser.description.vars[letter].range =
                Range { low: Expr::new("", low), high: Expr::new("", high) };
            parser.description.vars[rows].spares_greatest = reaches_power;
            parser.close_block();
            Ok((Kind::Word { rows: Some(rows), letter: Some(letter) }, false))
        })
    }
}

/// The range of a number of many digits.
struct LongRange {
    is_signed: bool,
    fewest: i128,
    /// The least number of one digit.
    least_digit: i128,
    most: i128,
    /// 10^`most` is in it too.
    reaches_power: bool,
}

impl LongRange {
    fn of(range: &Range, is_strict: [bool; 2]) -> Option<LongRange> {
        let (most, less) = power_of_ten(&range.high.node)?;
        let low = range.low.node.as_constant()?.saturating_add(is_strict[0].into());
        let negated = range.low.text.strip_prefix('-');
        let is_mirrored = negated.is_some_and(|rest| rest.trim_matches(['(', ')']) == range.high.text);
        let (is_signed, fewest, least_digit) = match (low, power_of_ten(&range.low.node)) {
            (0..=9, _) => (false, 1, low),
            (..0, _) if is_mirrored => (true, 1, 0),
            (_, Some((power, 0))) if !is_strict[0] => (false, power + 1, 0),
            _ => return None,
        };
        let reaches_power = less == 0 && !is_strict[1];
        let long = LongRange { is_signed, fewest, least_digit, most, reaches_power };
        (less <= 1 && fewest <= most && most <= MOST_DIGITS).then_some(long)
    }
}

/// The k and the c of `10^k - c`.
fn power_of_ten(node: &Node) -> Option<(i128, i128)> {
    match node {
        Node::Operation(Op::Power, sides) if sides.0 == Node::Constant(10) => {
            Some((sides.1.as_constant()?, 0))
        }
        Node::Operation(Op::Subtract, sides) => Some((power_of_ten(&sides.0)?.0, sides.1.as_constant()?)),
        Node::Constant(value) if *value > 0 && 10i128.pow(value.ilog10()) == *value => {
            Some((value.ilog10().into(), 0))
        }
        _ => None,
    }
}

/// A `-` between two letters or two digits is a range. `" -~"` is all that ASCII prints.
fn alphabet(written: &str, position: Position) -> Parsed<Vec<char>> {
    let written: Vec<_> = written.chars().collect();
    let mut all = Vec::new();
    let mut rest = &written[..];
    loop {
        rest = match rest {
            [from, '-', to, rest @ ..]
                if (from.is_alphanumeric() && to.is_alphanumeric() && from < to)
                    || matches!((from, to), (' ' | '!', '~')) =>
            {
                all.extend((*from..=*to).take(1000));
                rest
            }
            [letter, rest @ ..] => {
                all.push(*letter);
                rest
            }
            [] => break,
        };
    }
    if !(1..1000).contains(&all.len()) || all.iter().any(|&letter| letter.is_whitespace() && letter != ' ') {
        return mistake(position, "an alphabet has 1 to 999 characters, and no tab");
    }
    let mut seen = HashSet::new();
    all.retain(|&letter| seen.insert(letter));
    Ok(all)
}
