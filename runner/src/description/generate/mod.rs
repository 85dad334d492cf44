//! Makes random inputs that fit a description.

mod draw;
mod room;

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, bail};
use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_128;

use super::graph::TreeShape;
use super::{Expr, Format, Graph, Item, ItemKind, Place, Range, Step, StepKind};
use crate::model::with_help;

/// Numbers, letters and lines in one input.
const LARGEST: u64 = 30_000_000;
const ATTEMPTS: u32 = 400;
/// Values drawn in all attempts together, so that a hopeless description is refused quickly.
const WASTED_EFFORT: u64 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// How far a count may rise above its least value.
    pub length: u64,
    /// How far, in bits, any other number may be from its simplest value.
    pub bits: u32,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Few different values, so that ties are common.
    Narrow,
    /// Boundaries, repeats and values of every magnitude.
    Mixed,
    /// Every count at its greatest. Even variants spend a bounded sum on few large cases and
    /// odd ones on many; values go round the greatest, random, and the least.
    Largest(u32),
}

pub struct Generated {
    pub text: Vec<u8>,
    /// The scale that it really has.
    pub length: u64,
    pub bits: u32,
    /// The largest was asked for, and could not be found.
    pub falls_short: bool,
}

enum Snag {
    TooLarge(Place),
    Stuck(Place, String),
}

type Made<T> = Result<T, Snag>;

struct Maker<'a> {
    format: &'a Format,
    rng: &'a mut Rng,
    scale: Scale,
    made: Generated,
    place: Place,
    values: Vec<i64>,
    /// For variables that must stay below their own bounds.
    ceilings: &'a [i64],
    /// The variable whose value would be to blame for a snag just now.
    culprit: Option<usize>,
    totals: Vec<i64>,
    recent: Vec<i64>,
    /// How often the present step is still to be made, this time included.
    ahead: u64,
    depth: usize,
    spent: u64,
    budget: u64,
    /// Set after a snag, to leave whatever extreme caused it.
    relaxed: bool,
}

impl Format {
    fn maker<'a>(&'a self, scale: Scale, ceilings: &'a [i64], rng: &'a mut Rng) -> Maker<'a> {
        let is_whole = matches!(scale.style, Style::Largest(_)) || scale.length == 0;
        Maker {
            format: self,
            rng,
            scale,
            made: Generated { text: Vec::new(), length: 0, bits: 0, falls_short: false },
            place: Place::default(),
            values: vec![1; self.variables],
            ceilings,
            culprit: None,
            totals: vec![0; self.sums.len()],
            recent: Vec::new(),
            ahead: 1,
            depth: 0,
            spent: 0,
            budget: if is_whole { LARGEST } else { scale.length.saturating_mul(8).clamp(4000, LARGEST) },
            relaxed: false,
        }
    }

    /// Where a number at its greatest leaves no room for what follows, as n does in
    /// `a[n] in 1..100 distinct`, this finds the greatest that does.
    fn largest(&self, scale: Scale, rng: &Rng) -> Option<Generated> {
        let attempt = |ceilings: &[i64]| {
            let mut rng = rng.clone();
            let mut maker = self.maker(scale, ceilings, &mut rng);
            match maker.steps(&self.steps) {
                Ok(()) => Ok(maker.made),
                Err(Snag::Stuck(..)) => Err(maker.culprit.map(|variable| (variable, maker.values[variable]))),
                Err(Snag::TooLarge(_)) => Err(None),
            }
        };
        let mut ceilings = vec![i64::MAX; self.variables];
        for _ in 0..4 {
            let (variable, mut too_high) = match attempt(&ceilings) {
                Ok(made) => return Some(made),
                Err(culprit) => culprit?,
            };
            let mut fits = too_high.min(0).saturating_mul(2);
            while too_high.abs_diff(fits) > 1 {
                ceilings[variable] = fits.midpoint(too_high);
                let is_stuck = matches!(attempt(&ceilings), Err(Some((culprit, _))) if culprit == variable);
                *(if is_stuck { &mut too_high } else { &mut fits }) = ceilings[variable];
            }
            ceilings[variable] = fits;
        }
        None
    }

    pub fn generate(&self, mut scale: Scale, rng: &mut Rng) -> Result<Generated> {
        let falls_short = matches!(scale.style, Style::Largest(_));
        if let Some(made) = falls_short.then(|| self.largest(scale, rng)).flatten() {
            return Ok(made);
        }
        let (mut wasted, mut snags) = (0, 0);
        loop {
            let mut maker = Maker { relaxed: snags > 0, ..self.maker(scale, &[], rng) };
            let snag = match maker.steps(&self.steps) {
                Ok(()) => return Ok(Generated { falls_short, ..maker.made }),
                Err(snag) => snag,
            };
            let budget = maker.budget;
            wasted += maker.spent;
            match snag {
                Snag::TooLarge(_) if budget < LARGEST => scale.length /= 2,
                Snag::TooLarge(place) => bail!(with_help(
                    format!(
                        "{}: the input would be too large: the limit is {LARGEST} values",
                        self.at(place)
                    ),
                    "lower the bounds, or add the statement's `sum of n <= …`"
                )),
                Snag::Stuck(place, what) if snags == ATTEMPTS || wasted > WASTED_EFFORT => {
                    bail!(with_help(
                        format!("{}: no input seems to fit the description: {what}", self.at(place)),
                        "check the bounds against the statement"
                    ))
                }
                Snag::Stuck(..) => {
                    snags += 1;
                    // What fits may be larger or smaller than was asked for.
                    scale = match scale.style {
                        Style::Largest(_) if snags < 12 => Scale { length: u64::MAX >> 1, ..scale },
                        _ if snags % 4 != 0 => scale,
                        _ => Scale {
                            length: 1 << rng.u32(..=(snags / 8).min(17)),
                            bits: scale.bits.max(snags / 4).min(64),
                            style: Style::Mixed,
                        },
                    };
                }
            }
        }
    }
}

impl Maker<'_> {
    fn stuck<T>(&self, what: String) -> Made<T> {
        Err(Snag::Stuck(self.place, what))
    }

    fn blame(&mut self, expr: &Expr) {
        if !self.ceilings.is_empty() {
            self.culprit = expr.variables().last().copied();
        }
    }

    fn value(&self, expr: &Expr) -> Made<i64> {
        expr.value(&self.values).or_else(|what| self.stuck(what))
    }

    fn bounds(&self, range: &Range) -> Made<(i64, i64)> {
        match (self.value(&range.low)?, self.value(&range.high)?) {
            (low, high) if low > high => self.stuck(format!(
                "no number lies in {} .. {}",
                range.low.with_value(low),
                range.high.with_value(high)
            )),
            bounds => Ok(bounds),
        }
    }

    /// Refuses before the work is done. A largest input repeats the same size to the end.
    fn afford(&mut self, values: u64) -> Made<()> {
        let times = if matches!(self.scale.style, Style::Largest(_)) && self.format.sums.is_empty() {
            self.ahead
        } else {
            1
        };
        if values.saturating_mul(times).saturating_add(self.spent).max(self.ahead) > self.budget {
            return Err(Snag::TooLarge(self.place));
        }
        self.spent += values;
        Ok(())
    }

    fn put(&mut self, value: i64) {
        let _ = write!(self.made.text, "{value} ");
    }

    fn steps(&mut self, steps: &[Step]) -> Made<()> {
        for step in steps {
            self.place = step.place;
            match &step.kind {
                StepKind::Line(items) => self.retrying(|this| this.line(items, steps))?,
                StepKind::Repeat { times, distinct, body } => self.repeat(times, *distinct, body)?,
                StepKind::Graph { graph, extras } => self.graph(graph, extras)?,
            }
        }
        Ok(())
    }

    /// An unlucky draw, such as l = n before `r in l+1..n`, costs one line and not the input.
    fn retrying(&mut self, mut make: impl FnMut(&mut Self) -> Made<()>) -> Made<()> {
        let before = (self.made.text.len(), self.totals.clone(), self.spent, self.relaxed);
        let mut outcome = make(self);
        for _ in 0..if self.depth == 0 || self.spent - before.2 > 1000 { 0 } else { 30 } {
            if !matches!(outcome, Err(Snag::Stuck(..))) {
                break;
            }
            self.made.text.truncate(before.0);
            (self.totals, self.spent, self.relaxed) = (before.1.clone(), before.2, true);
            outcome = make(self);
        }
        self.relaxed = before.3;
        outcome
    }

    fn line(&mut self, items: &[Item], siblings: &[Step]) -> Made<()> {
        self.afford(items.len() as u64)?;
        items.iter().try_for_each(|item| self.item(item, siblings))?;
        self.made.text.pop_if(|last| *last == b' ');
        self.made.text.push(b'\n');
        Ok(())
    }

    fn repeat(&mut self, times: &Range, distinct: bool, body: &[Step]) -> Made<()> {
        let (least, count) = (self.value(&times.low)?.max(0) as u64, self.length(times)?);
        let (outer, mut seen) = ((self.ahead, self.scale.length), HashSet::new());
        // The repeats share the length between them.
        self.scale.length = (outer.1 / count.max(1)).max(outer.1.min(8));
        self.depth += 1;
        for done in 0..count {
            self.ahead = (count - done).saturating_add((outer.0 - 1).saturating_mul(count));
            let start = self.made.text.len();
            let mut once = |this: &mut Self| match this
                .steps(body)
                .map(|()| !distinct || seen.insert(xxh3_128(&this.made.text[start..])))?
            {
                true => Ok(()),
                false => this.stuck("there are too few different repeats for them to be distinct".into()),
            };
            match if distinct { self.retrying(once) } else { once(self) } {
                // With no count written, fewer will do.
                Err(Snag::Stuck(..)) if done >= least => {
                    self.made.text.truncate(start);
                    break;
                }
                outcome => outcome?,
            }
        }
        self.depth -= 1;
        (self.ahead, self.scale.length) = outer;
        Ok(())
    }

    fn graph(&mut self, graph: &Graph, extras: &[Item]) -> Made<()> {
        let (vertices, edges) = (self.value(&graph.vertices)?, self.value(&graph.edges)?.max(0));
        self.blame(&graph.vertices);
        let (least, most) = graph.edge_bounds(vertices);
        if !(least..=most).contains(&edges) {
            return self.stuck(format!("no such graph has {vertices} vertices and {edges} edges"));
        }
        self.afford(2 * edges as u64)?;
        let shapes = [TreeShape::Path, TreeShape::Random, TreeShape::Star, TreeShape::Random];
        let shape = shapes[if let Style::Largest(variant) = self.scale.style {
            variant as usize % 3
        } else {
            self.rng.u8(..4).into()
        }];
        self.depth += 1;
        for (from, to) in graph.random(vertices, edges as usize, shape, self.rng) {
            self.put(from + graph.first_vertex);
            self.put(to + graph.first_vertex);
            self.retrying(|this| this.line(extras, &[]))?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn item(&mut self, item: &Item, siblings: &[Step]) -> Made<()> {
        self.place = item.place;
        match &item.kind {
            ItemKind::Number { variable, range } => {
                self.blame(&range.low);
                let (low, high) = self.feasible(*variable, self.bounds(range)?, siblings)?;
                let high = self.ceilings.get(*variable).map_or(high, |ceiling| (*ceiling).clamp(low, high));
                let value = match self.scale.style {
                    Style::Largest(variant) if variant % 2 == 0 && self.counts_cases(*variable, siblings) => {
                        self.fewest_cases(low, high)
                    }
                    _ if self.format.counts.contains(variable) => self.count(low, high),
                    // The widest span, for the likes of `r in l..n`.
                    Style::Largest(variant)
                        if !self.relaxed
                            && (self.depth == 0
                                || (variant % 3 == 2 && !range.low.variables().is_empty())) =>
                    {
                        high
                    }
                    _ => self.number(low, high),
                };
                self.values[*variable] = value;
                self.add_to_sums(*variable)?;
                self.put(value);
            }
            ItemKind::Array { length, range, distinct, sorted } => {
                self.blame(&length.high);
                let length = self.length(length)?;
                self.afford(length)?;
                let (low, high) = if length == 0 { (0, 0) } else { self.bounds(range)? };
                let mut values = if *distinct {
                    self.distinct(length, low, high)?
                } else {
                    (0..length).map(|_| self.number(low, high)).collect()
                };
                if *sorted || (self.scale.style == Style::Mixed && self.rng.u8(..8) == 0) {
                    values.sort_unstable();
                }
                if !sorted && self.rng.bool() {
                    values.reverse();
                }
                values.into_iter().for_each(|value| self.put(value));
            }
            ItemKind::Word { length, alphabet } => {
                let length = self.length(length)?;
                self.afford(length)?;
                for _ in 0..length {
                    let letter = alphabet[self.pick(0, alphabet.len() as i64 - 1) as usize];
                    self.made.text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
                }
                self.made.text.push(b' ');
            }
        }
        Ok(())
    }
}
