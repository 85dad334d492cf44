//! The extremes are reached, by construction, and the impossible is refused.

use std::collections::HashSet;

use super::{generator, make, parse};
use crate::description::{Generator, Made, Scale};

/// Every input of `gen --max`, each checked against its description.
fn largest(text: &str) -> Vec<Made> {
    let description = parse(text);
    let generator = generator(text);
    let made: Vec<_> = generator.largest().iter().map(|shape| make(&generator, shape, 1).unwrap()).collect();
    for input in &made {
        assert_eq!(description.validate(&input.text), Ok(()), "{text}\n{}", input.name);
    }
    made
}

fn texts(text: &str) -> Vec<String> {
    largest(text).into_iter().map(|made| String::from_utf8(made.text).unwrap()).collect()
}

fn names(text: &str) -> Vec<String> {
    largest(text).into_iter().map(|made| made.name).collect()
}

#[track_caller]
fn assert_among(all: &[String], wanted: &[&str]) {
    for wanted in wanted {
        assert!(all.iter().any(|one| one.starts_with(wanted)), "{wanted:?} is not among {all:#?}");
    }
}

#[test]
fn the_largest_inputs_reach_the_bounds() {
    assert_among(
        &texts("n in 1..3\na[n] in -5..2^3^1"),
        &["3\n8 8 8\n", "3\n-5 -5 -5\n", "3\n-5 1 8\n", "3\n8 2 -5\n", "2\n"],
    );
    assert_among(&texts("n in 1..9\nrepeat 2\nl in 1..n, r in l..n\nend"), &["9\n1 9\n1 9\n"]);
    assert_among(&texts("a in 1..10^9, b in a+1..10^9"), &["999999999 1000000000\n", "1 2\n"]);
    assert_among(&texts("n in 1..10^9"), &["1000000000\n", "999999999\n", "999999937\n", "53687091"]);
    assert_among(&texts("n in 1..1000\na[n] in 1..100 distinct"), &["100\n"]);
    assert_among(&texts("n in 1..900, m in 1..50\nconnected graph on n vertices with m edges"), &["51 50\n"]);
    assert_among(
        &texts("t in 1..4\nrepeat t\nn in 1..6\na[n] in 1..1\nend\nsum of n <= 12"),
        &["2\n6\n", "4\n3\n"],
    );
}

#[test]
fn a_bounded_sum_gives_one_large_case_and_many_small_ones() {
    let all = names("t in 1..10^4\nrepeat t\nn in 1..20000\na[n] in 1..10^9\nend\nsum of n <= 20000");
    let wanted = [
        "one case, n = 20,000, random values",
        "one case, n = 20,000, descending",
        "10,000 cases, n = 2",
        "one case, n = 19,999",
    ];
    assert_among(&all, &wanted);
    assert!((10..=16).contains(&all.len()), "{all:#?}");
}

#[test]
fn grids_trees_ranges_and_strings_have_their_own_shapes() {
    let grids = names("n, m in 1..10^4, n * m <= 10^4\ng[n][m] of \".#\"");
    assert_among(&grids, &["n = 100, m = 100, random", "n = 10,000, m = 1,", "n = 1, m = 10,000,"]);
    assert_among(
        &names("n in 1..99\ntree on n vertices"),
        &["n = 99, a path", "n = 99, a star", "n = 99, a caterpillar"],
    );
    assert_among(
        &names("n in 1..99, m in 0..99\nsimple graph on n vertices with m edges"),
        &["n = 99, m = 99, a clique"],
    );
    let ranges = names("n in 1..99\nrepeat 9\nl in 1..n, r in l..n\nend").join("\n");
    assert!(ranges.contains("short ranges") && ranges.contains("full ranges"), "{ranges}");
    assert_among(
        &names("s[1..99] of \"a-z\""),
        &["len(s) = 99, one letter", "len(s) = 99, periodic", "len(s) = 99, palindromic"],
    );
    assert_among(&texts("s[3] of \"a-z\"\nt[3] of \"a-z\""), &["zzz\naaa\n", "aaa\nzzz\n"]);
}

#[test]
fn tight_rules_are_met_at_full_size() {
    for (text, start) in [
        ("n in 1..10^4\nrepeat n distinct\nx, y in 1..100\nend", "10000\n"),
        ("n in 1..20000\na[n] in 1..39999 odd distinct", "20000\n"),
        ("n in 1..20000\na[n] in 1..20000 sorted distinct", "20000\n1 2 3"),
        ("n in 1..20000\na[n] in 0..n\nsum of a == n", "20000\n"),
        ("n in 1..20000\na[n] in 1..10^9\nsum of a <= 30000", "20000\n"),
        ("n in 2..100\ng[n][n] of \".@X\"\nexactly one \"@\" in g\nexactly one \"X\" in g", "100\n"),
        ("n in 1..2, m in 0..20000\nrepeat m\nu, v in 1..n, u != v\nend", "2 20000\n"),
        ("n in 1..5000\nrepeat n\ns[1..20000] of \"a-z\"\nend\nsum of len(s) <= 20000", "5000\n"),
        ("n in 1..100, m in 0..10^9\nsimple directed acyclic graph on n vertices with m edges", "100 4950\n"),
        ("n in 1..600\nrepeat n\nw[2] of \"a-z\" distinct\nend", "600\n"),
    ] {
        assert_among(&texts(text), &[start]);
    }
}

#[test]
fn a_size_that_no_test_could_hold_is_cut_down_and_that_is_said() {
    let generator = generator("t in 1..10^5\nrepeat t\nn in 1..10^4\na[n] in 1..9\nend");
    let mut shape = generator.largest().swap_remove(3);
    shape.budget = 200_000;
    let made = make(&generator, &shape, 1).unwrap();
    assert!(made.falls_short && (200_000..2_000_000).contains(&made.text.len()), "{}", made.name);
}

#[test]
fn the_samples_stand_in_for_an_open_bound() {
    let description = parse("n in 1..?\na[n] in ?..?");
    assert_eq!(description.open_bounds(), ["n", "a"]);
    let samples = [b"2\n-3 5\n".to_vec(), b"3\n1 1 7\n".to_vec()];
    let generator = Generator::new(description.fitted(&samples, None));
    let made = |index: usize| make(&generator, &generator.largest()[index], 1).unwrap().text;
    assert_eq!([made(0), made(2)], [&b"3\n7 7 7\n"[..], b"3\n-3 -3 -3\n"]);
}

#[test]
fn small_inputs_include_the_empty_corners() {
    let generator = generator("n in 0..9, q in 0..9\na[n] in 1..n\nrepeat q\nl in 1..n, r in l+1..n\nend");
    let rng = &mut fastrand::Rng::with_seed(1);
    let made = (0..300)
        .map(|seed| make(&generator, &generator.small(Scale { length: 2, bits: 2 }, false, rng), seed));
    let texts: HashSet<_> = made.map(|made| made.unwrap().text).collect();
    assert!(texts.contains(&b"0 0\n\n"[..]) && texts.contains(&b"1 0\n1\n"[..]));
}

#[test]
fn the_impossible_and_the_absurd_are_refused() {
    for (text, refusal) in [
        ("n in 1..9, k in n+1..n", "no input seems to fit"),
        ("a[5] in 1..4 distinct", "too few different values"),
        ("repeat 5\nn in 3..9\nend\nsum of n <= 10", "the sum of n passes 10"),
        ("a, b in 1..10^18, a * b == 7 * a * a + 1, a > 1", "no input seems to fit"),
        ("repeat 10^5\nx in 24..28 prime\nend", "no input seems to fit"),
        ("a[10^18] in 1..9", "too large"),
        ("repeat 10^6\nrepeat 10^6\nx in 1..9\nend\nend", "too large"),
        ("repeat 10^18\nrepeat 0\nx in 1..9\nend\nend", "too large"),
    ] {
        let generator = generator(text);
        let Err(error) = make(&generator, &generator.largest()[1], 1) else { panic!("{text}") };
        let found = error.to_string();
        assert!(found.contains(refusal), "{found}");
    }
}

#[test]
fn a_cancelled_generation_stops() {
    let generator = generator("a[10^7] in 1..9");
    let cancel = crate::process::Cancel::default();
    cancel.cancel();
    let error =
        generator.make(&generator.largest()[0], &mut fastrand::Rng::with_seed(1), &cancel).err().unwrap();
    assert!(error.is::<crate::process::Cancelled>());
}
