//! Draws counts and values in the style of the scale.

use std::collections::HashSet;

use super::{Made, Maker, Style};
use crate::description::Range;

impl Maker<'_> {
    pub(super) fn length(&mut self, range: &Range) -> Made<u64> {
        let (low, high) = self.bounds(range)?;
        Ok(if range.is_exact() { low.max(0) } else { self.count(low.max(0), high.max(0)) } as u64)
    }

    pub(super) fn count(&mut self, low: i64, high: i64) -> i64 {
        let top = high.min(low.saturating_add_unsigned(self.scale.length));
        let count = match self.scale.style {
            Style::Largest(_) if self.relaxed => {
                low.saturating_add_unsigned(top.abs_diff(low) >> self.rng.u32(..8))
            }
            Style::Largest(_) => high,
            _ if self.rng.u8(..4) == 0 => top,
            _ => self.rng.i64(low..=top),
        };
        self.made.length = self.made.length.max(count.abs_diff(low));
        count
    }

    pub(super) fn number(&mut self, low: i64, high: i64) -> i64 {
        let value = self.pick(low, high);
        self.made.bits = self.made.bits.max(64 - value.abs_diff(0.clamp(low, high)).leading_zeros());
        value
    }

    pub(super) fn pick(&mut self, low: i64, high: i64) -> i64 {
        let simplest = 0.clamp(low, high);
        let within = |bits: u32| {
            let reach = 1u64.checked_shl(bits).unwrap_or(u64::MAX);
            low.max(simplest.saturating_sub_unsigned(reach))
                ..=high.min(simplest.saturating_add_unsigned(reach))
        };
        let allowed = within(self.scale.bits);
        let value = match (self.scale.style, self.rng.u8(..8)) {
            (Style::Largest(variant), _) if !self.relaxed && variant % 3 != 1 => {
                [high, low][variant as usize % 3 / 2]
            }
            (Style::Mixed, 0) => *allowed.start(),
            (Style::Mixed, 1 | 2) => *allowed.end(),
            (Style::Mixed, 3) => self
                .rng
                .choice(&self.recent)
                .map_or(simplest, |&again| again)
                .clamp(*allowed.start(), *allowed.end()),
            (Style::Mixed, 4) => {
                let bits = self.rng.u32(..=self.scale.bits);
                self.rng.i64(within(bits))
            }
            _ => self.rng.i64(allowed),
        };
        if self.recent.len() < 64 {
            self.recent.push(value);
        }
        value
    }

    pub(super) fn distinct(&mut self, length: u64, low: i64, high: i64) -> Made<Vec<i64>> {
        if high.abs_diff(low) < length.saturating_sub(1) {
            return self.stuck(format!("{low}..{high} does not hold {length} distinct numbers"));
        }
        let (mut values, mut seen, mut spare) = (
            Vec::new(),
            HashSet::new(),
            0.clamp(low, high).min(high.saturating_sub_unsigned(length.saturating_sub(1))),
        );
        for _ in 0..length {
            let mut value = self.number(low, high);
            while !seen.insert(value) {
                value = spare;
                spare = spare.saturating_add(1);
            }
            values.push(value);
        }
        self.rng.shuffle(&mut values);
        Ok(values)
    }
}
