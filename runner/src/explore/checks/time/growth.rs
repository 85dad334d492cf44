//! Measures how the time of one shape grows with its size, in short runs, one at a time.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::fit::{Fit, Law, Point, rounded};
use crate::description::{Generator, Number, Shape};
use crate::explore::Search;
use crate::explore::inputs::rng;
use crate::judge::{Judge, Worker};
use crate::model::{Event, TestCase, grouped};

/// A run that is long enough to time well. Much longer ones are stopped.
const AIM: f64 = 0.12;
const CAP: Duration = Duration::from_millis(450);
/// Below this, the noise of starting a program is most of the figure.
const FLOOR: f64 = 0.012;

pub struct Growth {
    pub fit: Fit,
    /// The size that the fit speaks of. The others grow along with it.
    pub name: String,
    pub full_size: f64,
    /// Such as "n^2" or "n * q".
    pub formula: String,
    /// What it costs to start the program.
    pub baseline: f64,
    /// It was measured on values that are nothing special.
    pub is_typical: bool,
}

impl Growth {
    pub fn seconds_at_full_size(&self) -> f64 {
        self.baseline + self.fit.seconds_at(self.full_size)
    }

    /// Whether a run at the full size, which took this long or longer, agrees with the short ones.
    pub fn accounts_for(&self, time: Duration) -> bool {
        self.fit.agrees_with(Point { size: self.full_size, seconds: time.as_secs_f64() }, self.baseline)
    }

    pub fn words(&self) -> String {
        match self.fit.law {
            Law::Exponential(base) => format!("exponential growth, about {base:.1}^{}", self.name),
            Law::Power(power) if rounded(power) == 1.0 => format!("about {} (linear)", self.formula),
            Law::Power(_) => format!("about {}", self.formula),
        }
    }

    /// "n = 38,000".
    pub fn at(&self, size: f64) -> String {
        format!("{} = {}", self.name, grouped(size as i128))
    }

    /// The greatest size that takes no longer, to two digits.
    pub fn size_within(&self, time: Duration) -> f64 {
        let size = self.fit.size_at((time.as_secs_f64() - self.baseline).max(FLOOR)).max(1.0);
        let unit = 10f64.powi((size.log10() as i32 - 1).max(0));
        (size / unit).floor() * unit
    }
}

/// One shape at any share of its size.
struct GrowthTimer<'a> {
    judge: Judge<'a>,
    generator: &'a Generator,
    shape: &'a Shape,
    seed: u64,
    /// Those that are scaled, the greatest first.
    sizes: Vec<&'a Number>,
    worker: &'a mut Worker,
    baseline: f64,
    until: Instant,
}

/// `numbers` are those of the input at its full size.
pub fn measure(
    search: &Search,
    worker: &mut Worker,
    generator: &Generator,
    shape: &Shape,
    seed: u64,
    numbers: &[Number],
) -> Result<Option<Growth>> {
    search.judge.context.announce(Event::Doing("measuring how the time grows"));
    let until = Instant::now() + search.list.patience.mul_f64(0.5);
    let can_shrink = |number: &&Number| number.value > number.least.max(2);
    let (sizes, others): (Vec<_>, Vec<_>) =
        numbers.iter().filter(can_shrink).partition(|number| number.is_size);
    // If the counts do not matter, the time may grow with a plain number, as a loop up to it does.
    for mut sizes in [sizes, others].into_iter().filter(|sizes| !sizes.is_empty()) {
        sizes.sort_by_key(|number| -number.value);
        let judge = search.judge_within(CAP);
        let mut ladder = GrowthTimer { judge, generator, shape, seed, sizes, worker, baseline: 0.0, until };
        if let Some(growth) = ladder.measure()? {
            return Ok(Some(growth));
        }
    }
    Ok(None)
}

impl GrowthTimer<'_> {
    fn full(&self) -> f64 {
        self.sizes[0].value as f64
    }

    /// The shape with its greatest size at `size`, and the others in proportion.
    fn shape_at(&self, size: f64) -> Shape {
        let scaled = |number: &Number| (number.value as f64 * size / self.full()).round().max(1.0) as i128;
        let sizes = self.sizes.iter();
        sizes.fold(self.shape.clone(), |shape, number| shape.with_size(number.var, scaled(number)))
    }

    /// Net of the baseline. `None` if it passed the cap or failed.
    fn seconds(&mut self, shape: &Shape) -> Result<Option<f64>> {
        let cancel = &self.judge.context.cancel;
        let Ok(made) = self.generator.make(shape, &mut rng(self.seed), cancel) else {
            return Ok(cancel.check().map(|()| None)?);
        };
        let case = TestCase { limits_only: true, ..self.worker.stage(&made.text)? };
        let mut least = f64::INFINITY;
        // Noise only ever adds, so the quicker of two runs is the truer.
        for _ in 0..2 {
            let result = self.judge.case(self.worker, &case, cancel);
            cancel.check()?;
            let run = match result.execution {
                Some(run) if result.is_accepted() => run,
                _ => return Ok(None),
            };
            least = least.min(run.time().as_secs_f64());
            if (self.baseline > 0.0 && least - self.baseline < FLOOR / 2.0) || Instant::now() > self.until {
                break;
            }
        }
        Ok(Some(least - self.baseline))
    }

    fn measure(&mut self) -> Result<Option<Growth>> {
        let least = (self.sizes[0].least as f64).max(1.0);
        let Some(baseline) = self.seconds(&self.shape_at(least))? else { return Ok(None) };
        self.baseline = baseline;
        self.judge.limits = self.judge.limits.with_time(CAP + Duration::from_secs_f64(baseline));
        let mut points = self.climb(least)?;
        self.fill_in(&mut points, least)?;
        let floor = FLOOR.max(baseline / 4.0);
        points.retain(|point| point.seconds >= floor);
        let Some(fit) = Fit::of(&points) else { return Ok(None) };
        if self.sizes[0].is_size && fit.is_too_flat_for_a_count() {
            return Ok(None);
        }
        self.attribute(fit).map(Some)
    }

    /// Up in long steps while it is quick, then by halves towards a run of the right length.
    fn climb(&mut self, least: f64) -> Result<Vec<Point>> {
        let mut points = Vec::new();
        let mut done = Point { size: least, seconds: 0.0 };
        let mut too_large = None;
        let stride = (self.full() / least).powf(0.1).max(2.0);
        while done.seconds < AIM && done.size < self.full() && Instant::now() < self.until {
            let size = match too_large {
                Some(too_large) => f64::sqrt(done.size * too_large),
                None if done.seconds < FLOOR / 4.0 => done.size * stride,
                None => done.size * 2.0,
            };
            let size = size.round().min(self.full());
            if size <= done.size || Some(size) == too_large {
                break;
            }
            match self.seconds(&self.shape_at(size))? {
                Some(seconds) => {
                    done = Point { size, seconds };
                    points.push(done);
                }
                None => too_large = Some(size),
            }
        }
        Ok(points)
    }

    /// A steep law leaves only one point between the floor and the cap.
    fn fill_in(&mut self, points: &mut Vec<Point>, least: f64) -> Result<()> {
        for _ in 0..5 {
            points.sort_by(|a, b| a.size.total_cmp(&b.size));
            let Some(top) = points.last().copied().filter(|top| top.seconds >= 3.0 * FLOOR) else { break };
            let first_good = points.iter().position(|point| point.seconds >= FLOOR).unwrap_or(0);
            let is_enough = points.len() - first_good >= 3 && top.seconds >= 4.0 * points[first_good].seconds;
            let below = first_good.checked_sub(1).map_or(least, |at| points[at].size);
            let size = f64::sqrt(below * points[first_good].size).round();
            if is_enough || size <= below || size >= points[first_good].size || Instant::now() > self.until {
                break;
            }
            let Some(seconds) = self.seconds(&self.shape_at(size))? else { break };
            points.push(Point { size, seconds });
        }
        Ok(())
    }

    /// Halves each size on its own, to see which of them the time depends on.
    fn attribute(&mut self, mut fit: Fit) -> Result<Growth> {
        let share = fit.anchor.size / self.full();
        let mut powers = Vec::new();
        for number in self.sizes.clone().into_iter().take(if self.sizes.len() > 1 { 4 } else { 0 }) {
            let size = (number.value as f64 * share).round();
            let half = self.shape_at(fit.anchor.size).with_size(number.var, (size / 2.0) as i128);
            let seconds = self.seconds(&half)?;
            if size >= 2.0
                && let Some(seconds) = seconds
            {
                powers.push((number, (fit.anchor.seconds / seconds.max(FLOOR / 4.0)).log2()));
            }
        }
        powers.retain(|(_, power)| *power > 0.5);
        let main =
            powers.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(self.sizes[0], |(number, _)| number);
        let ratio = main.value as f64 / self.full();
        fit.anchor.size = (fit.anchor.size * ratio).round().max(1.0);
        let total = match &mut fit.law {
            Law::Power(power) => rounded(*power),
            Law::Exponential(base) => {
                *base = base.powf(1.0 / ratio);
                0.0
            }
        };
        let factor = |(number, power): &(&Number, f64)| match power.round() {
            ..1.5 => number.name.clone(),
            power => format!("{}^{power}", number.name),
        };
        let adds_up = powers.len() > 1
            && (powers.iter().map(|(_, power)| power.round()).sum::<f64>() - total).abs() < 0.5;
        powers.sort_by_key(|(number, _)| number.var);
        let formula = if adds_up {
            powers.iter().map(factor).collect::<Vec<_>>().join(" * ")
        } else if total == 1.0 {
            main.name.clone()
        } else {
            format!("{}^{total}", main.name)
        };
        let (name, full_size) = (main.name.clone(), main.value as f64);
        Ok(Growth { fit, name, full_size, formula, baseline: self.baseline, is_typical: false })
    }
}
