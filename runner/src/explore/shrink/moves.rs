//! The moves that make an input simpler: fewer things first, then smaller values.

use std::collections::{BTreeMap, HashSet};

use xxhash_rust::xxh3::xxh3_128;

use crate::description::{Cut, Structure};

/// Moves on two numbers at once are tried only among this many.
const MOST_PAIRED: usize = 14;

/// Less is simpler. Every step lowers it, so shrinking ends.
fn weight(input: &impl Structure) -> (usize, u128, Vec<u128>) {
    let values: Vec<_> =
        input.values().into_iter().map(|value| 2 * value.unsigned_abs() + u128::from(value < 0)).collect();
    (input.size(), values.iter().fold(0, |sum: u128, value| sum.saturating_add(*value)), values)
}

pub struct Shrinker<'a, S> {
    best: S,
    read: &'a dyn Fn(&[u8]) -> Option<S>,
    /// Whether an input fails in the same way. `None` means "stop now".
    fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    tried: HashSet<u128>,
    steps: usize,
}

impl<'a, S: Structure> Shrinker<'a, S> {
    pub fn new(
        start: S,
        read: &'a dyn Fn(&[u8]) -> Option<S>,
        fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Self {
        Shrinker { best: start, read, fails, tried: HashSet::new(), steps: 0 }
    }

    pub fn run(&mut self, mut fresh_starts: impl Iterator<Item = Vec<u8>>) -> Option<()> {
        loop {
            let before = self.steps;
            self.cut_lists()?;
            self.lower_values()?;
            // A move often empties an item, which can then be cut.
            if self.steps == before {
                while self.move_pairs()? {
                    self.cut_lists()?;
                }
            }
            if self.steps == before {
                self.merge_items()?;
            }
            while self.steps == before {
                self.offer(fresh_starts.next()?)?;
            }
        }
    }

    fn offer(&mut self, text: Vec<u8>) -> Option<bool> {
        if !self.tried.insert(xxh3_128(&text)) {
            return Some(false);
        }
        let simpler = (self.read)(&text).filter(|input| weight(input) < weight(&self.best));
        let Some(input) = simpler else { return Some(false) };
        let fails = (self.fails)(&text)?;
        if fails {
            self.best = input;
            self.steps += 1;
        }
        Some(fails)
    }

    fn offer_values(&mut self, edit: impl FnOnce(&mut [i128])) -> Option<bool> {
        let mut values = self.best.values();
        edit(&mut values);
        self.best.with_values(values).map_or(Some(false), |text| self.offer(text))
    }

    fn cut_lists(&mut self) -> Option<()> {
        let mut list = 0;
        while let Some(mut size) = self.best.lists().get(list).copied() {
            while size > 0 {
                // A count may be far above what is written, as the vertices of a sparse graph are.
                let (mut at, mut misses) = (0, 0);
                while misses <= self.best.size()
                    && self.best.lists().get(list).is_some_and(|length| at + size <= *length)
                {
                    let mut is_cut = false;
                    for text in self.best.cut(Cut { list, at, size }) {
                        is_cut = is_cut || self.offer(text)?;
                    }
                    if !is_cut {
                        // Short runs start anywhere, since a case of two lines may be at any index.
                        at += if size <= 4 { 1 } else { size };
                        misses += 1;
                    }
                }
                size = if size <= 4 { size - 1 } else { (size / 2).max(4) };
            }
            list += 1;
        }
        Some(())
    }

    fn lower_values(&mut self) -> Option<()> {
        let (plain, values) = (self.best.plain_indices(), self.best.values());
        let mut groups: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
        plain.iter().for_each(|&index| groups.entry(values[index]).or_default().push(index));
        // Ranks keep every comparison, and often that is all that matters.
        let ranked = |values: &mut [i128], first| {
            for (rank, group) in (first..).zip(groups.values()) {
                group.iter().for_each(|&index| values[index] = rank);
            }
        };
        if self.offer_values(|values| plain.iter().for_each(|&index| values[index] = 0))?
            || self.offer_values(|values| ranked(values, 0))?
            || self.offer_values(|values| ranked(values, 1))?
        {
            return Some(());
        }
        let size = values.len();
        // Equal values first, together, since their being equal may be the point.
        let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
        groups.extend(plain.iter().map(|&index| vec![index]));
        for group in groups {
            let values = self.best.values();
            if values.len() != size {
                break;
            }
            let (sign, start) = (values[group[0]].signum(), values[group[0]].saturating_abs());
            let set = |values: &mut [i128], to: i128| {
                for &index in &group {
                    if let Some(value) = values.get_mut(index) {
                        *value = to;
                    }
                }
            };
            if sign >= 0 || !self.offer_values(|values| set(values, start))? {
                self.bisect(start, |this, to| this.offer_values(|values| set(values, sign * to)))?;
            }
        }
        Some(())
    }

    /// Looks for the least value below `start` that `works`. Few faults are monotone, so the
    /// smallest values come first, and those that keep its small remainders or its last digits.
    fn bisect(&mut self, start: i128, mut works: impl FnMut(&mut Self, i128) -> Option<bool>) -> Option<()> {
        let remainders = [12, 60, 100, 840, 1 << 16].map(|modulus| start % modulus);
        for small in (0..=10).chain(remainders).filter(|small| *small < start) {
            if works(self, small)? {
                return Some(());
            }
        }
        // Most values are at their least already, which three tries show and thirty would confirm.
        let mut high = None;
        for near in [start / 2, start - 1, start - 2].into_iter().filter(|near| *near > 10) {
            if high.is_none() && works(self, near)? {
                high = Some(near);
            }
        }
        let (mut low, mut high) = (10, high.unwrap_or(0));
        while high - low > 1 {
            let middle = low.midpoint(high);
            if works(self, middle)? { high = middle } else { low = middle }
        }
        Some(())
    }

    /// For faults that depend on a difference, a sum or an order. Tells whether it made a move.
    fn move_pairs(&mut self) -> Option<bool> {
        let (plain, values, before) = (self.best.plain_indices(), self.best.values(), self.steps);
        if plain.len() > MOST_PAIRED {
            return Some(false);
        }
        let pairs = plain.iter().flat_map(|&a| plain.iter().filter(move |&&b| b > a).map(move |&b| (a, b)));
        for (first, second) in pairs {
            let (a, b) = (values[first], values[second]);
            let offer = |this: &mut Self, a, b| {
                this.offer_values(|values| {
                    if second < values.len() {
                        (values[first], values[second]) = (a, b)
                    }
                })
            };
            let (sign, least) = (a.signum(), a.saturating_abs().min(b.saturating_abs()));
            let _ = offer(self, b, a)? || offer(self, a.midpoint(b), a.midpoint(b))?;
            if self.steps == before {
                self.bisect(least, |this, left| {
                    offer(this, a - sign * (least - left), b - b.signum() * (least - left))
                })?;
            }
            if self.steps == before {
                self.bisect(a.saturating_abs(), |this, left| {
                    offer(this, sign * left, b.saturating_add(a - sign * left))
                })?;
            }
            if self.steps != before {
                break;
            }
        }
        Some(self.steps != before)
    }

    /// Cuts an item and gives its value to another, for a sum whose terms may not fall to zero.
    fn merge_items(&mut self) -> Option<()> {
        if self.best.plain_indices().len() > MOST_PAIRED {
            return Some(());
        }
        let total = |input: &S| {
            let values = input.values();
            input.plain_indices().into_iter().map(|index| values[index]).fold(0, i128::saturating_add)
        };
        let cuts = (self.best.lists().into_iter().enumerate())
            .flat_map(|(list, length)| (0..length.min(MOST_PAIRED)).map(move |at| Cut { list, at, size: 1 }));
        let shorter: Vec<S> =
            cuts.flat_map(|cut| self.best.cut(cut)).filter_map(|text| (self.read)(&text)).collect();
        for input in shorter {
            let lost = total(&self.best).saturating_sub(total(&input));
            for index in input.plain_indices() {
                let mut values = input.values();
                values[index] = values[index].saturating_add(lost);
                if input.with_values(values).map_or(Some(false), |text| self.offer(text))? {
                    return Some(());
                }
            }
        }
        Some(())
    }
}
