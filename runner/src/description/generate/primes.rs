//! Primes of up to 64 bits.

use crate::description::span::Span;

/// The first four decide every number of 31 bits, and all twelve every one of 64.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// By Miller and Rabin.
pub fn is_prime(value: i128) -> bool {
    let Ok(n @ 2..) = u64::try_from(value) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == factor;
    }
    let is_small = n < 1 << 31;
    let times = |a: u64, b: u64| {
        if is_small { a * b % n } else { (u128::from(a) * u128::from(b) % u128::from(n)) as u64 }
    };
    let twos = (n - 1).trailing_zeros();
    let odd_part = (n - 1) >> twos;
    BASES[..if is_small { 4 } else { 12 }].iter().all(|&base| {
        let mut power = 1;
        for bit in (0..=odd_part.ilog2()).rev() {
            power = times(power, power);
            if odd_part >> bit & 1 == 1 {
                power = times(power, base);
            }
        }
        let mut squares = std::iter::successors(Some(power), |&x| Some(times(x, x))).take(twos as usize);
        power == 1 || squares.any(|square| square == n - 1)
    })
}

/// The greatest in `span` up to `value`, or else the least above it.
pub fn nearest(value: i128, span: Span) -> Option<i128> {
    let low = span.low.max(2);
    (low..=value).rev().chain(value.max(low)..=span.high).find(|&candidate| is_prime(candidate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trial_division_and_is_not_fooled() {
        for n in -3..3000 {
            assert_eq!(is_prime(n), n > 1 && (2..n).all(|divisor| n % divisor != 0), "{n}");
        }
        assert!(is_prime(1_000_000_007) && is_prime((1 << 61) - 1));
        assert!(!is_prime(3_215_031_751) && !is_prime(25_326_001) && !is_prime(1_000_000_007 * 998_244_353));
    }
}
