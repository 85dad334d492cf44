//! The built-in comparators. Each streams, and stops at the first difference that matters to it.

use super::comparison::{Comparison, is_space};
use super::numbers::{self, TokenRule};
use super::stream::{Stream, skip_shared};
use crate::model::Mode;

pub fn compare(mode: Mode, output: &mut Stream, answer: &mut Stream) -> Comparison {
    match mode {
        Mode::Exact => exact(output, answer),
        Mode::Lines => lines(output, answer),
        Mode::Tokens => tokens(output, answer),
        Mode::Float(error) => numbers::compare(TokenRule::Testlib(error), output, answer),
        Mode::Icpc(flags) => numbers::compare(TokenRule::Icpc(flags), output, answer),
    }
}

fn exact(output: &mut Stream, answer: &mut Stream) -> Comparison {
    skip_shared(output, answer);
    match (output.peek(), answer.peek()) {
        (None, None) => Comparison::same(false),
        _ => Comparison::here(output, answer),
    }
}

/// Where the bytes part, only blanks may remain of both lines.
fn lines(output: &mut Stream, answer: &mut Stream) -> Comparison {
    let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\r');
    let mut lenient = false;
    loop {
        skip_shared(output, answer);
        if output.peek().is_none() && answer.peek().is_none() {
            return Comparison::same(lenient);
        }
        lenient = true;
        let difference = Comparison::here(output, answer);
        match (output.skip(is_blank), answer.skip(is_blank)) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None | Some(b'\n'), None | Some(b'\n')) => {
                return match (output.skip(is_space), answer.skip(is_space)) {
                    (None, None) => Comparison::same(true),
                    _ => Comparison::here(output, answer),
                };
            }
            _ => return difference,
        }
    }
}

/// Where the bytes part, both sides must be between tokens.
fn tokens(output: &mut Stream, answer: &mut Stream) -> Comparison {
    let mut lenient = false;
    loop {
        let last = skip_shared(output, answer);
        let (ours, theirs) = (output.peek(), answer.peek());
        if ours.is_none() && theirs.is_none() {
            return Comparison::same(lenient);
        }
        lenient = true;
        let between = last.is_none_or(is_space) || (ours.is_none_or(is_space) && theirs.is_none_or(is_space));
        if !between || output.skip(is_space) != answer.skip(is_space) {
            return Comparison::here(output, answer);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::IcpcFlags;
    use crate::model::testing::{Chunked, bytes_of, cuts, seeded};

    fn passes(mode: Mode, output: &[u8], answer: &[u8], cuts: &[usize]) -> bool {
        let stream = |bytes| Stream::new(Box::new(Chunked::new(bytes, cuts)));
        compare(mode, &mut stream(output), &mut stream(answer)).is_same()
    }

    fn words(text: &[u8]) -> Vec<&str> {
        str::from_utf8(text).unwrap().split_ascii_whitespace().collect()
    }

    fn naive(mode: Mode, output: &[u8], answer: &[u8]) -> bool {
        let lines = |text| {
            str::from_utf8(text).unwrap().trim_end().split('\n').map(str::trim_end).collect::<Vec<_>>()
        };
        let gaps = |text: &[u8]| {
            let runs = text.chunk_by(|a, b| is_space(*a) == is_space(*b));
            runs.map(|run| if is_space(run[0]) { run.to_vec() } else { vec![] }).collect::<Vec<_>>()
        };
        let pairs = |same: &dyn Fn(&str, &str) -> bool| {
            let (ours, theirs) = (words(output), words(answer));
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| same(a, b))
        };
        let numbers = |a: &str, b: &str| Some((a.parse::<f64>().ok()?, b.parse::<f64>().ok()?));
        match mode {
            Mode::Exact => output == answer,
            Mode::Lines => lines(output) == lines(answer),
            Mode::Tokens => words(output) == words(answer),
            Mode::Float(error) => pairs(&|a, b| {
                numbers(a, b).map_or(a == b, |(a, b)| (a - b).abs() <= error * b.abs().max(1.0))
            }),
            Mode::Icpc(flags) => {
                pairs(&|a, b| a.eq_ignore_ascii_case(b))
                    && (!flags.space_change_sensitive || gaps(output) == gaps(answer))
            }
        }
    }

    #[test]
    fn tokens_longer_than_any_buffer_are_compared_whole() {
        let long = "7".repeat(200_000);
        for mode in [Mode::Tokens, Mode::Float(0.1), Mode::Icpc(IcpcFlags::default())] {
            assert!(passes(mode, long.as_bytes(), long.as_bytes(), &[5000]));
            assert!(!passes(mode, format!("{long}7").as_bytes(), long.as_bytes(), &[5000]));
            assert!(!passes(mode, format!("{long}1").as_bytes(), format!("{long}2").as_bytes(), &[5000]));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        /// The output is the answer with a few edits, so that both results are common.
        #[test]
        fn streaming_equals_naive(
            answer in bytes_of(b"12.aA  \t\r\n\n"),
            edits in proptest::collection::vec((any::<usize>(), 0..2usize, bytes_of(b"1.A   \r\n\n")), 0..3),
            cuts in cuts(),
        ) {
            let mut output = answer.clone();
            for (at, removed, added) in edits {
                let at = at % (output.len() + 1);
                output.splice(at..(at + removed).min(output.len()), added.into_iter().take(2 - removed));
            }
            let spaced = IcpcFlags { space_change_sensitive: true, ..IcpcFlags::default() };
            for mode in [Mode::Exact, Mode::Lines, Mode::Tokens, Mode::Float(0.037), Mode::Icpc(IcpcFlags::default()), Mode::Icpc(spaced)] {
                prop_assert_eq!(passes(mode, &output, &answer, &cuts), naive(mode, &output, &answer), "{:?}", mode);
            }
        }
    }
}
