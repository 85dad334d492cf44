//! The largest inputs, the likeliest to hurt first.

use super::{Blueprint, InputKind, InputOrigin, Source};
use crate::description::{Scale, Shape};
use crate::explore::Search;
use crate::explore::inputs::rng;

/// Values in an input of many cases. More is seldom in a real test, and would take the time of several.
const BUDGET: u64 = 2_000_000;
/// A generator has no shapes, so this many of its inputs stand in for them.
const MAIN_OF_GENERATOR: usize = 4;

pub static MAIN_SHAPES: Source = Source { name: "trying the largest inputs", next: main_shape };
pub static EXTREMES: Source = Source { name: "trying more large inputs", next: extreme };
pub static CLIMB: Source = Source { name: "searching for slower inputs", next: climb };

impl Search<'_> {
    pub(in crate::explore) fn main_shape_count(&self) -> usize {
        if self.inputs.has_generator() { MAIN_OF_GENERATOR } else { self.inputs.main_shapes.len() }
    }
}

fn shaped(shape: &Shape, seed: u64) -> Blueprint {
    let mut shape = shape.clone();
    shape.budget = BUDGET;
    Blueprint::new(InputOrigin::Shaped(shape, seed), InputKind::Large)
}

fn from_list(search: &Search, shapes: &[Shape], stream: u64, index: u64) -> Option<Blueprint> {
    let seed = search.seed_of(stream, index);
    if search.inputs.has_generator() {
        return Some(Blueprint::new(InputOrigin::Generator(seed), InputKind::Large));
    }
    Some(shaped(shapes.get(index as usize)?, seed))
}

fn main_shape(search: &Search, index: u64) -> Option<Blueprint> {
    if index as usize >= search.main_shape_count() {
        return None;
    }
    Some(Blueprint { is_main: true, ..from_list(search, &search.inputs.main_shapes, 3, index)? })
}

/// The first few are where an overflow shows, and the checked build is slow.
fn extreme(search: &Search, index: u64) -> Option<Blueprint> {
    let is_checked = index < 3 || index.is_multiple_of(3) || search.inputs.has_generator();
    Some(Blueprint { is_checked, ..from_list(search, &search.inputs.extremes, 4, index)? })
}

/// Mostly a step from one of the costliest, and now and then a leap, since a fixed shape may be far
/// from the slow ones.
fn climb(search: &Search, index: u64) -> Option<Blueprint> {
    search.inputs.extremes.first()?;
    let shapes = search.inputs.described()?;
    let seed = search.seed_of(5, index);
    let rng = &mut rng(!seed);
    let costliest = &search.record().costliest;
    let rank = rng.usize(..6).min(rng.usize(..6));
    let from = match rng.u8(..10) {
        0..=4 => costliest.by_time.get(rank),
        5 => costliest.by_memory.get(rank / 2),
        _ => None,
    };
    let shape = match from.and_then(|from| Some((from.blueprint.shape()?.0, &from.numbers))) {
        Some((shape, numbers)) => shapes.neighbour(shape, numbers, rng),
        None if rng.u8(..4) == 0 => {
            shapes.small(Scale { length: 1 << rng.u32(2..12), bits: rng.u32(1..70) }, rng.bool(), rng)
        }
        None => shapes.any_shape(rng),
    };
    Some(Blueprint { is_checked: rng.u8(..4) == 0, ..shaped(&shape, seed) })
}
