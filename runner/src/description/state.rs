//! What is known so far of one input, and the rules that each new value must keep. Reading and
//! generating share it, so they cannot disagree.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::expr::{Expr, Node};
use super::generate::is_prime;
use super::span::Span;
use super::syntax::{BlockId, Description, Filter, Order, Position, Range, VarId, Word};

pub struct State<'a> {
    pub description: &'a Description,
    /// The latest value of each variable.
    pub values: Vec<i128>,
    /// The earlier ones too, where something names them.
    pub lists: Vec<Vec<i128>>,
    pub sums: Vec<i128>,
    pub columns: Vec<Column>,
    keys: Vec<KeyState>,
    /// The text so far of a word whose hash is needed.
    spelling: Option<Vec<u8>>,
}

/// One variable over the rows of its repeat.
#[derive(Default)]
pub struct Column {
    pub last: Option<i128>,
    pub seen: FxHashSet<i128>,
}

#[derive(Default)]
struct KeyState {
    row: Vec<i128>,
    last: Vec<i128>,
    seen: FxHashSet<u128>,
}

/// A rule that is broken.
#[derive(Clone, Copy)]
pub enum Broken {
    /// In a gap between its ranges.
    Gap,
    Filter,
    Order,
    Twice,
    /// The matrix needs this value there.
    Matrix(i128),
    Condition(usize),
    Total(usize),
    RowTwice(usize),
    RowOrder(usize),
}

pub fn hash_of(word: &[u8]) -> i128 {
    (xxh3_64(word) >> 1).into()
}

impl<'a> State<'a> {
    pub fn new(description: &'a Description) -> State<'a> {
        let vars = &description.vars;
        State {
            description,
            values: vec![0; vars.len()],
            lists: vec![Vec::new(); vars.len()],
            sums: vec![0; description.totals.len()],
            columns: vars.iter().map(|_| Column::default()).collect(),
            keys: description.keys.iter().map(|_| KeyState::default()).collect(),
            spelling: None,
        }
    }

    #[inline]
    pub fn value(&self, node: &Node) -> Option<i128> {
        node.value(&self.values, &self.lists)
    }

    /// Fails with the bound that has no value.
    #[inline]
    pub fn bounds<'r>(&self, range: &'r Range, widest: i128) -> Result<Span, &'r Expr> {
        let end =
            |end: &'r Expr| self.value(&end.node).map(|value| value.clamp(-widest - 1, widest)).ok_or(end);
        Ok(Span { low: end(&range.low)?, high: end(&range.high)? })
    }

    /// The number of the present row of a repeat, from 0.
    #[inline]
    pub fn row(&self, block: BlockId) -> i128 {
        let index = self.description.blocks[block].index;
        self.values[index] - self.value(&self.description.vars[index].range.low.node).unwrap_or(1)
    }

    pub fn enter(&mut self, block: BlockId) {
        let description = self.description;
        for id in description.inside(block) {
            let var = &description.vars[id];
            if var.block == Some(block) && (var.distinct || var.order != Order::Any) {
                self.columns[id] = Column::default();
            }
            if var.matrix.as_ref().map_or(var.block, |matrix| Some(matrix.outer)) == Some(block) {
                self.lists[id].clear();
            }
        }
        for (key, state) in description.keys.iter().zip(&mut self.keys) {
            if key.block == block {
                *state = KeyState::default();
            }
        }
    }

    #[inline]
    pub fn begin_row(&mut self, block: BlockId, row: i128) {
        let description = self.description;
        let index = description.blocks[block].index;
        self.values[index] = row + self.value(&description.vars[index].range.low.node).unwrap_or(1);
        for (total, sum) in description.totals.iter().zip(&mut self.sums) {
            if total.scope == Some(block) {
                *sum = 0;
            }
        }
        for (key, state) in description.keys.iter().zip(&mut self.keys) {
            if key.block == block {
                state.row.clear();
            }
        }
    }

    /// What a matrix needs in the present cell, if it leaves no choice.
    #[inline]
    pub fn forced(&self, id: VarId) -> Option<i128> {
        let var = &self.description.vars[id];
        let matrix = var.matrix.as_ref()?;
        let inner = var.block?;
        let (row, column) = (self.row(matrix.outer), self.row(inner));
        if row == column {
            return matrix.diagonal;
        }
        let side = self.values[self.description.blocks[inner].count];
        let is_mirrored = matrix.is_symmetric && column < row;
        if is_mirrored { self.lists[id].get((column * side + row) as usize).copied() } else { None }
    }

    /// The rules of the variable itself, all but its bounds.
    #[inline]
    pub fn check(&self, id: VarId, value: i128) -> Result<(), Broken> {
        let var = &self.description.vars[id];
        let in_option = |range| self.bounds(range, var.widest()).is_ok_and(|span| span.holds(value));
        if !var.options.is_empty() && !var.options.iter().any(in_option) {
            return Err(Broken::Gap);
        }
        let passes = match var.filter {
            Filter::Any => true,
            Filter::Odd => value & 1 == 1,
            Filter::Even => value & 1 == 0,
            Filter::Prime => is_prime(value),
        };
        let column = &self.columns[id];
        match (var.order, column.last) {
            _ if !passes => Err(Broken::Filter),
            (Order::Ascending, Some(last)) if value < last => Err(Broken::Order),
            (Order::Descending, Some(last)) if value > last => Err(Broken::Order),
            (_, last) if var.distinct && (last == Some(value) || column.seen.contains(&value)) => {
                Err(Broken::Twice)
            }
            _ => Ok(()),
        }
    }

    /// Notes that a value is taken, so that `check` refuses it from now on.
    #[inline]
    pub fn take(&mut self, id: VarId, value: i128) {
        let var = &self.description.vars[id];
        if var.order != Order::Any {
            self.columns[id].last = Some(value);
        } else if var.distinct {
            self.columns[id].seen.insert(value);
        }
    }

    /// Makes a value known to whatever follows it.
    #[inline]
    pub fn record(&mut self, id: VarId, value: i128) {
        let description = self.description;
        let var = &description.vars[id];
        self.values[id] = value;
        if let Some(block) = var.block.filter(|_| var.is_remembered || var.matrix.is_some()) {
            let side = self.values[description.blocks[block].count];
            let above = var.matrix.as_ref().map_or(0, |matrix| self.row(matrix.outer) * side);
            // By its place and not at the end, since a row may be made again.
            let place = (above + self.row(block)) as usize;
            self.lists[id].resize(place + 1, 0);
            self.lists[id][place] = value;
        }
        for &total in &var.totals {
            let term = self.value(&description.totals[total].term).unwrap_or(0);
            self.sums[total] = self.sums[total].saturating_add(term);
        }
        for &key in &var.keys {
            self.keys[key].row.push(value);
        }
    }

    /// A value that stands in the text.
    #[inline]
    pub fn spell(&mut self, id: VarId, value: i128) {
        if let Some(spelling) = &mut self.spelling {
            self.description.vars[id].form.write(value, spelling);
        }
    }

    pub fn begin_word(&mut self, word: &Word) {
        self.spelling = self.description.vars[word.var].is_remembered.then(Vec::new);
    }

    pub fn end_word(&mut self, word: &Word) {
        if let Some(spelling) = self.spelling.take() {
            self.record(word.var, hash_of(&spelling));
        }
    }

    /// The conditions that a recorded value settles. The implied ones are no rules of the input.
    pub fn check_conditions(&self, id: VarId) -> Result<(), Broken> {
        let conditions = &self.description.conditions;
        let is_broken =
            |&&at: &&usize| !conditions[at].is_implied && self.value(&conditions[at].expr.node) != Some(1);
        let broken = self.description.vars[id].conditions.iter().find(is_broken);
        broken.map_or(Ok(()), |&at| Err(Broken::Condition(at)))
    }

    /// What a total must come to.
    pub fn target(&self, total: usize) -> Span {
        let total = &self.description.totals[total];
        let end = |bound: &Option<Expr>| self.value(&bound.as_ref()?.node);
        Span {
            low: end(&total.at_least).unwrap_or(i128::MIN),
            high: end(&total.at_most).unwrap_or(i128::MAX),
        }
    }

    /// The totals of a row that has ended, or of the whole input.
    #[inline]
    pub fn check_totals(&self, scope: Option<BlockId>) -> Result<(), Broken> {
        let totals = &self.description.totals;
        let is_broken = |&at: &usize| totals[at].scope == scope && !self.target(at).holds(self.sums[at]);
        (0..totals.len()).find(is_broken).map_or(Ok(()), |at| Err(Broken::Total(at)))
    }

    #[inline]
    pub fn end_row(&mut self, block: BlockId) -> Result<(), Broken> {
        self.check_totals(Some(block))?;
        let own = || self.description.keys.iter().enumerate().filter(|(_, key)| key.block == block);
        let hash = |row: &[i128]| {
            row.iter().fold(0u128, |hash, value| xxh3_128(&(hash ^ *value as u128).to_le_bytes()))
        };
        // All are checked before any is noted, since a generator may make the row again.
        for (at, key) in own() {
            let state = &self.keys[at];
            if key.sorted && state.row < state.last {
                return Err(Broken::RowOrder(at));
            }
            if key.distinct && state.seen.contains(&hash(&state.row)) {
                return Err(Broken::RowTwice(at));
            }
        }
        for (at, key) in own() {
            let state = &mut self.keys[at];
            state.seen.extend(key.distinct.then(|| hash(&state.row)));
            std::mem::swap(&mut state.row, &mut state.last);
        }
        Ok(())
    }

    /// Adds to `saved` what a row changes outside itself.
    #[inline]
    pub fn save(&self, saved: &mut Vec<i128>) {
        saved.extend_from_slice(&self.sums);
        saved.extend(self.keys.iter().map(|key| key.row.len() as i128));
    }

    pub fn restore(&mut self, saved: &[i128]) {
        let (sums, lengths) = saved.split_at(self.sums.len());
        self.sums.copy_from_slice(sums);
        self.keys.iter_mut().zip(lengths).for_each(|(key, &length)| key.row.truncate(length as usize));
    }

    /// `a[3]` for a value in an array, and else the plain name.
    pub fn name_of(&self, id: VarId) -> String {
        let var = &self.description.vars[id];
        let is_array = |&block: &BlockId| self.description.blocks[block].body.len() == 1;
        match var.block.filter(is_array) {
            Some(block) => format!("{}[{}]", var.name, self.row(block) + 1),
            None => var.name.clone(),
        }
    }

    /// The rule's place in the description, and how `subject`, such as `n = 5`, breaks it.
    pub fn explain(&self, broken: Broken, id: VarId, subject: &str) -> (Position, String) {
        let description = self.description;
        let var = &description.vars[id];
        let position = match broken {
            Broken::Condition(at) => description.conditions[at].position,
            Broken::Total(at) => description.totals[at].position,
            Broken::RowTwice(at) | Broken::RowOrder(at) => description.keys[at].position,
            _ => var.position,
        };
        let words = match broken {
            Broken::Gap => format!("{subject} is in none of its ranges"),
            Broken::Filter if var.filter == Filter::Odd => format!("{subject} must be odd"),
            Broken::Filter if var.filter == Filter::Even => format!("{subject} must be even"),
            Broken::Filter => format!("{subject} must be prime"),
            Broken::Order if var.order == Order::Ascending => {
                format!("{subject} is below the one before it, and they must be sorted")
            }
            Broken::Order => format!("{subject} is above the one before it, and they must descend"),
            Broken::Twice => format!("{subject} is there twice, and they must be distinct"),
            Broken::Matrix(wanted) => {
                format!("{subject}, and the matrix needs {} there", var.form.spelt(wanted))
            }
            Broken::Condition(at) => format!("{subject} breaks `{}`", description.conditions[at].expr.text),
            Broken::Total(at) => self.explain_total(at),
            Broken::RowTwice(_) => "this repeats an earlier one, and they must be distinct".into(),
            Broken::RowOrder(_) => "this is below the one before it, and they must be sorted".into(),
        };
        (position, words)
    }

    fn explain_total(&self, at: usize) -> String {
        let total = &self.description.totals[at];
        let (sum, target) = (self.sums[at], self.target(at));
        let (verb, side, bound, value) = match sum > target.high {
            true => ("reaches", "above", &total.at_most, target.high),
            false => ("is", "below", &total.at_least, target.low),
        };
        let decimals = bound.as_ref().map_or(0, |bound| bound.decimals);
        let form = super::form::Form::Real { decimals, is_padded: false };
        let bound = bound.as_ref().map(|bound| bound.with_value(&form.spelt(value))).unwrap_or_default();
        format!("{} {verb} {}, {side} its bound {bound}", total.words, form.spelt(sum))
    }
}
