use fastrand::Rng;

use super::*;
use crate::description::{Cut, Structure};
use crate::model::FormatText;

const SHAPES: [&str; 12] = [
    "n in 1..1000\na[n] in -10^18..10^18",
    "n in 0..50, k in 0..n\na[n] in 1..2*n distinct sorted",
    "s[1..500] of \"a-cя-\"\nc of \"+-\"",
    "h in 1..40, w in 1..40\nrepeat h times\n  row[w] of \".#\"\nend",
    "n in 1..300\np[n] permutation",
    "n in 1..300\ntree on n vertices from 0, w in 1..9",
    "n in 1..30, m in 0..1000\nsimple connected graph on n vertices with m edges",
    "n in 1..10^9, m in 0..50\ngraph on n vertices with m edges",
    "n in 2..1e9, q in 1..200\nrepeat q\n  l in 1..n, r in l+1..n\nend",
    "t in 1..100\nrepeat t\n  n in 1..300, m in 1..300\n  a[n*m] in 0..1\nend\nsum of n*m <= 600",
    "t in 1..5, rows[8*t] in 1..8",
    "any layout, ignoring \"(),\"\nn in 1..10^18\nrepeat 0..500 distinct\n  r in 0..n-1, c in 0..n-1\nend",
];

fn parse(text: &str) -> anyhow::Result<Format> {
    Format::parse(&FormatText { text: text.into(), origin: "d".into(), offset: (0, 0) })
}

fn largest(text: &str, variant: u32) -> anyhow::Result<String> {
    let scale = Scale { length: u64::MAX, bits: 64, style: Style::Largest(variant) };
    Ok(String::from_utf8(parse(text)?.generate(scale, &mut Rng::with_seed(1))?.text)?)
}

#[test]
fn what_is_generated_is_valid_and_is_written_back_the_same() {
    let mut rng = Rng::with_seed(1);
    for shape in SHAPES {
        let format = parse(shape).unwrap();
        for round in 0..300 {
            let style = if round < 6 && !shape.contains("10^9, m") {
                Style::Largest(round)
            } else {
                [Style::Narrow, Style::Mixed][round as usize % 2]
            };
            let scale = Scale { length: rng.u64(..60), bits: rng.u32(..=64), style };
            let text =
                format.generate(scale, &mut rng).unwrap_or_else(|error| panic!("{shape}: {error}")).text;
            let sample = format
                .sample(&text)
                .unwrap_or_else(|flaw| panic!("{shape}: {flaw}\n{}", text.escape_ascii()));
            assert_eq!(sample.with_values(sample.values()).as_ref(), Some(&text), "{shape}");
            for (list, length) in
                sample.lists().into_iter().enumerate().filter(|(_, length)| *length > 0).take(3)
            {
                let at = rng.usize(..length);
                sample.cut(Cut { list, at, size: rng.usize(1..=length - at) });
            }
        }
    }
}

#[test]
fn a_cut_keeps_the_rest_of_the_input_in_step() {
    for (shape, text, at, expected) in [
        ("n in 1..9\na[n] in 1..9\nb[n] in 1..9", "3\n1 2 3\n4 5 6\n", 1, "2\n1 3\n4 6\n"),
        ("n in 1..9\np[n] permutation", "4\n4 1 3 2\n", 1, "3\n3 2 1\n"),
        ("t in 1..5, a[2*t] in 1..8", "3 1 2 3 4 5 6\n", 1, "2 1 2 5 6\n"),
        ("n in 1..9\ns[n] of \"a-z\"\nl in 1..n, r in l..n", "4\nabcd\n3 4\n", 0, "3\nbcd\n2 3\n"),
        ("n in 1..9\ntree on n vertices", "4\n1 2\n2 3\n2 4\n", 1, "3\n1 2\n1 3\n"),
        (
            "n in 1..9, m in 0..9\nsimple graph on n vertices with m edges",
            "3 3\n1 2\n2 3\n3 1\n",
            0,
            "2 1\n1 2\n",
        ),
    ] {
        let format = parse(shape).unwrap();
        let cuts = format.sample(text.as_bytes()).unwrap().cut(Cut { list: 0, at, size: 1 });
        let cuts: Vec<_> = cuts.iter().map(|cut| String::from_utf8_lossy(cut)).collect();
        assert!(cuts.iter().any(|cut| cut == expected), "{shape}: {cuts:?}");
    }
}

#[test]
fn the_largest_inputs_reach_the_bounds() {
    assert_eq!(largest("n in 1..3\na[n] in -5..2^3^1", 0).unwrap(), "3\n8 8 8\n");
    assert_eq!(largest("n in 1..3\na[n] in -5..8", 2).unwrap(), "3\n-5 -5 -5\n");
    assert_eq!(largest("n in 1..9\nrepeat 1\nl in 1..n, r in l..n\nend", 2).unwrap(), "9\n1 9\n");
    assert_eq!(largest("a in 1..10^9, b in a+1..10^9", 0).unwrap(), "999999999 1000000000\n");
    assert!(largest("n in 1..1000\na[n] in 1..100 distinct", 0).unwrap().starts_with("100\n"));
    assert!(
        largest("n in 1..900, m in 1..50\nconnected graph on n vertices with m edges", 0)
            .unwrap()
            .starts_with("51 50\n")
    );
    assert_eq!(parse("n in 1..10^18, k in 1..n*n").unwrap().validate(b"10000000000 5\n"), Ok(()));
    let cases = "t in 1..4\nrepeat t\nn in 1..6\nend\nsum of n <= 12";
    assert_eq!(largest(cases, 0).unwrap(), "2\n6\n6\n");
    assert_eq!(largest(cases, 1).unwrap(), "4\n3\n3\n3\n3\n");
}

#[test]
fn a_flaw_names_its_place_and_its_bound() {
    for (shape, text, flaw) in [
        (
            "n in 1..9\na[n] in 1..n-1",
            "3\n1 3 1\n",
            "line 2, column 3: a[2] is 3, above its bound n-1 = 2 (by d, line 2)",
        ),
        ("n in 1..9\na[n] in 1..9", "3\n1 2\n3\n", "line 2, column 4: expected a[3], but the line ends"),
        ("n in 1..9", "1 2\n", "line 1, column 3: expected the end of the line, found `2`"),
        ("n in 1..9", "1\n\n2\n", "line 3, column 1: expected the end of the input"),
        ("n in 1..9", "01\n", "line 1, column 1: expected an integer for n"),
        ("s[3] of \"a-z\"", "aBc\n", "line 1, column 2: s holds `B`"),
        ("s[3] of \"a-z\"", "ab\n", "line 1, column 1: the length of s is 2, below its bound 3"),
        ("p[3] permutation", "1 3 1\n", "line 1, column 5: p[3] = 1 is there twice"),
        ("tree on 4 vertices", "1 2\n2 3\n3 1\n", "line 3, column 3: these edges leave the graph in pieces"),
        (
            "simple graph on 3 vertices with 2 edges",
            "1 2\n2 1\n",
            "line 2, column 3: the edge 2 1 is there twice",
        ),
        (
            "repeat 2\nn in 1..9\nend\nsum of n <= 10",
            "5\n6\n",
            "line 2, column 1: the sum of n reaches 11, above its bound 10",
        ),
        (
            "n in 1..10^18\nrepeat n\nx in 1..9\nend",
            "1000000000000000000\n1\n",
            "line 3, column 1: expected x, but the input ends",
        ),
        (SHAPES[11], "5\n(1, 2), (1,2)\n", "line 2, column 10: this repeats an earlier one"),
    ] {
        let found = parse(shape).unwrap().validate(text.as_bytes()).unwrap_err();
        assert!(found.starts_with(flaw), "{found}");
    }
}

#[test]
fn a_mistake_names_its_place() {
    for (text, mistake) in [
        ("n in 1..9\na[m] in 1..9", "line 2, column 3: `m` has not been read yet"),
        ("n in 1.9", "line 1, column 7: expected `..`, found `.`"),
        ("n in 5..1", "line 1, column 6: no number lies in 5..1"),
        ("n in 1..10^19", "line 1, column 9: `10^19`"),
        ("n in 1..9 m in 1..9", "line 1, column 11: expected a comma"),
        ("n in 1..9, k in 1..2n", "line 1, column 20: `2n` is not a number"),
        ("repeat 2\n  x in 1..9", "line 1, column 1: this `repeat` has no `end`"),
        ("repeat 2\nx in 1..9\nend\ny in 1..x", "line 4, column 9: `x` belongs to a `repeat` that has ended"),
        ("a[2] in 1..9, b in 1..a", "line 1, column 23: `a` is a list"),
        ("# nothing", "line 1, column 1: the description is empty"),
        (&"repeat 2\n".repeat(9), "line 9, column 1: repeats nest too deep"),
        (&format!("n in 1..{}", "(".repeat(5000)), "the line is too long"),
    ] {
        let found = parse(text).err().unwrap().to_string();
        assert!(found.contains(mistake), "{found}");
    }
}

#[test]
fn the_impossible_and_the_absurd_are_refused() {
    let small = Scale { length: 3, bits: 2, style: Style::Narrow };
    for (text, refusal) in [
        ("n in 1..9, k in n+1..n", "no input seems to fit"),
        ("a[5] in 1..4 distinct", "does not hold 5 distinct"),
        ("repeat 5\nn in 3..9\nend\nsum of n <= 10", "the sum of n passes 10"),
        ("a[10^18] in 1..9", "too large"),
        ("repeat 10^6\nrepeat 10^6\nx in 1..9\nend\nend", "too large"),
    ] {
        let found = parse(text).unwrap().generate(small, &mut Rng::with_seed(1)).err().unwrap().to_string();
        assert!(found.contains(refusal), "{found}");
    }
    assert!(
        largest("t in 1..10^5\nrepeat t\nn in 1..10^5\na[n] in 1..9\nend", 0)
            .unwrap_err()
            .to_string()
            .contains("too large")
    );
}
