use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;

use super::{Page, draft, reads_all};

#[derive(Clone, Debug, Deserialize)]
struct Case {
    statement: String,
    samples: Vec<String>,
    draft: String,
}

fn cases() -> std::collections::BTreeMap<String, Case> {
    toml::from_str(include_str!("../../tests/fixtures/statements.toml")).unwrap()
}

fn drafted(statement: &str, samples: &[String]) -> String {
    draft(statement, &samples.iter().map(|sample| sample.clone().into_bytes()).collect::<Vec<_>>())
        .unwrap()
        .text()
}

#[test]
fn each_statement_gets_its_draft() {
    let mut misses = String::new();
    for (name, case) in cases() {
        let text = drafted(&case.statement, &case.samples);
        if text != case.draft {
            misses += &format!("\n{name}:\n{text}");
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn with_no_sample_the_words_give_the_layout_and_it_is_marked() {
    for name in ["tex_with_cases", "a_graph", "atcoder", "ukrainian_cases_and_a_string"] {
        let case = &cases()[name];
        assert_eq!(
            drafted(&case.statement, &[]),
            case.draft.clone() + "# check: there is no sample to check the layout by\n"
        );
    }
}

#[test]
fn a_tolerance_is_read_in_every_notation_and_a_format_is_none() {
    let tolerance = |words: &str| Page::read(&format!("A\nInput\nn\nOutput\n{words}")).unwrap().tolerance;
    for words in [
        "The absolute or relative error must not exceed $10^{-6}$.",
        "Your answer is accepted if its error is at most 10−6.",
        "An error of 1e-6 is allowed.",
        "Print at least 6 digits after the decimal point.",
        "Відповідь виведіть з точністю до 0.000001.",
        "Выведите ответ с точностью не менее 6 знаков после запятой.",
    ] {
        assert!(tolerance(words).is_some_and(|error| (error / 1e-6 - 1.0).abs() < 1e-9), "{words}");
    }
    assert_eq!(tolerance("Print the mean with 2 digits after the decimal point."), None);
}

const SCRAPS: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    "^",
    "_",
    "$",
    "\\frac",
    "≤",
    "≠",
    "…",
    "\n",
    "\"",
    "'",
    "|",
    "-",
    ",",
    " n ",
    " 0 ",
    "99999999999999999999999",
    " sum of ",
    " not ",
    "\nInput\n",
    "ї",
];

/// Cuts a piece out, doubles it, or puts a scrap in its place.
fn mangled(text: &str, edits: &[(usize, usize, usize)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for &(start, length, scrap) in edits {
        let start = start % (letters.len() + 1);
        let piece = start..letters.len().min(start + length);
        let doubled = letters[piece.clone()].repeat(scrap % 3);
        letters.splice(piece, SCRAPS.get(scrap).map_or(doubled, |scrap| scrap.chars().collect()));
    }
    letters.into_iter().collect()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mangled_statement_still_gets_a_draft_that_reads_the_samples(
        case in prop::sample::select(Vec::from_iter(cases().into_values())),
        other in prop::sample::select(Vec::from_iter(cases().into_values())),
        edits in prop::collection::vec((0..2000usize, 0..30usize, 0..40usize), 1..12),
        has_other_samples in prop::bool::weighted(0.2),
    ) {
        let statement = mangled(&case.statement, &edits);
        let samples = if has_other_samples { other.samples } else { case.samples };
        Page::read(&statement);
        let text = drafted(&statement, &samples);
        prop_assert!(reads_all(&text, &samples), "{statement}\n{text}");
    }
}
