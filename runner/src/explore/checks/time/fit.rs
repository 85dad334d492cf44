//! The law that a few timed sizes follow.

/// No loop nests deeper than this in a solution that is meant to pass.
const STEEPEST_POWER: f64 = 5.5;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub size: f64,
    /// Less what it costs to start the program.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    /// The size to this power.
    Power(f64),
    /// This base to the power of the size.
    Exponential(f64),
}

#[derive(Clone, Copy)]
pub struct Fit {
    pub law: Law,
    /// The largest size that was timed. Estimates start from it, where the noise is least.
    pub anchor: Point,
}

impl Fit {
    /// `None` unless the time clearly grows with the size.
    pub fn of(points: &[Point]) -> Option<Fit> {
        let anchor = *points.iter().max_by(|a, b| a.size.total_cmp(&b.size))?;
        let quickest = points.iter().map(|point| point.seconds).fold(f64::INFINITY, f64::min);
        if anchor.seconds < 2.5 * quickest {
            return None;
        }
        let power = slope(points, f64::ln)?;
        let law = if power > STEEPEST_POWER {
            Law::Exponential(slope(points, |size| size)?.exp())
        } else {
            Law::Power(power)
        };
        (power > 0.2).then_some(Fit { law, anchor })
    }

    /// What is counted must at least be read. A flatter law is a JIT compiler's warming up.
    pub fn is_too_flat_for_a_count(&self) -> bool {
        matches!(self.law, Law::Power(power) if power < 0.75)
    }

    /// `run` includes the `baseline`, which is the cost of starting the program.
    pub fn agrees_with(&self, run: Point, baseline: f64) -> bool {
        run.seconds < 3.0 * (baseline + self.seconds_at(run.size))
    }

    pub fn seconds_at(&self, size: f64) -> f64 {
        let factor = match self.law {
            Law::Power(power) => (size / self.anchor.size).powf(rounded(power)),
            Law::Exponential(base) => base.powf(size - self.anchor.size),
        };
        self.anchor.seconds * factor
    }

    pub fn size_at(&self, seconds: f64) -> f64 {
        let ratio = seconds / self.anchor.seconds;
        match self.law {
            Law::Power(power) => self.anchor.size * ratio.powf(1.0 / rounded(power)),
            Law::Exponential(base) => self.anchor.size + ratio.log(base),
        }
    }
}

/// To a whole number if it is that close to one, since the noise of a clock is no less.
pub fn rounded(power: f64) -> f64 {
    let is_whole = (power - power.round()).abs() <= 0.2 && power > 0.7;
    if is_whole { power.round() } else { (power * 10.0).round() / 10.0 }
}

/// Of the logarithm of the time against `x` of the size, by least squares. Longer runs weigh more.
fn slope(points: &[Point], x: impl Fn(f64) -> f64) -> Option<f64> {
    let weight = |point: &Point| point.seconds.sqrt();
    let total: f64 = points.iter().map(weight).sum();
    let mean = |of: &dyn Fn(&Point) -> f64| {
        points.iter().map(|point| weight(point) * of(point)).sum::<f64>() / total
    };
    let mean_x = mean(&|point| x(point.size));
    let mean_y = mean(&|point| point.seconds.ln());
    let spread = mean(&|point| (x(point.size) - mean_x).powi(2));
    (spread > 0.0).then(|| mean(&|point| (x(point.size) - mean_x) * (point.seconds.ln() - mean_y)) / spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(sizes: &[f64], cost: impl Fn(f64) -> f64) -> Option<Fit> {
        Fit::of(&sizes.iter().map(|&size| Point { size, seconds: cost(size) }).collect::<Vec<_>>())
    }

    #[test]
    fn powers_and_exponentials_are_told_apart() {
        let quadratic = fit(&[5e3, 1e4, 2e4], |n| n * n / 1e9).unwrap();
        assert!((quadratic.seconds_at(2e5) - 40.0).abs() < 1e-6);
        assert!((quadratic.size_at(1.6) - 4e4).abs() < 1e-3);
        let Law::Power(power) = fit(&[1e5, 4e5, 1.6e6], |n| n * n.ln() / 1e8).unwrap().law else { panic!() };
        assert_eq!(rounded(power), 1.0);
        let Law::Exponential(base) = fit(&[22.0, 24.0, 27.0], |n| n.exp2() / 1e9).unwrap().law else {
            panic!()
        };
        assert!((base - 2.0).abs() < 1e-6);
    }

    #[test]
    fn a_law_is_doubted_below_linear_and_where_the_largest_run_is_far_slower() {
        let sizes = [1e3, 1e4, 1e5];
        let linear = fit(&sizes, |n| n / 1e6).unwrap();
        assert!(fit(&sizes, f64::sqrt).unwrap().is_too_flat_for_a_count());
        assert!(!linear.is_too_flat_for_a_count());
        let agrees = |seconds| linear.agrees_with(Point { size: 2e5, seconds }, 0.01);
        assert!(agrees(0.3) && !agrees(1.0));
    }

    #[test]
    fn a_flat_cost_has_no_law() {
        assert!(fit(&[10.0, 1e3, 1e5], |n| 0.3 + n / 1e6).is_none() && fit(&[5.0], |n| n).is_none());
    }
}
