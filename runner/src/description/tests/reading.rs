//! What a description takes and refuses, and how an input is cut.

use super::{parse, try_parse};
use crate::description::{Cut, Structure};

/// A description, a valid input, and inputs that break one rule each.
const RULES: &[(&str, &str, &[&str])] = &[
    ("n, m in 1..10", "1 10", &["0 1", "1 11", "1"]),
    ("1 <= n, m <= 10^5, 0 < k < n", "5 100000 4", &["5 1 5", "5 1 0", "5 100001 1"]),
    ("n in 1..9\n1 ≤ l < r ≤ n", "3\n2 3", &["3\n2 2", "3\n0 1", "3\n3 4"]),
    ("n in 1..9\n-5 <= a[n] <= 5", "2\n-5 5", &["2\n-6 5", "2\n1"]),
    (
        "repeat 2\neither 1, l in 1..3, r in l..3\nor \"pop\"\nend",
        "1 1 2\npop",
        &["1 2 1\npop", "2 1 1\npop", "pop 1\npop"],
    ),
    (
        "repeat 2\neither 1, x in 1..3\nor 2, x in 4..5 at least once\nend",
        "1 1\n2 4",
        &["1 1\n1 1", "1 4\n2 4"],
    ),
    ("op in \"add\" | \"remove\"", "remove", &["a", "add|remove"]),
    ("x in -9..-2 | 0 | 5..6", "0", &["-1", "4"]),
    ("p in 0.51..0.99 with 2 decimals", "0.60", &["0.6", "0.50", "1", "0.601"]),
    ("x in -1..1 with up to 3 decimals, y in x..1.5", "-0.125 1", &["0.1234 1", "0.5 0.4", ".5 1", "0 1.55"]),
    ("0 < x < 10^-2 with up to 3 decimals", "0.009", &["0", "0.01"]),
    (
        "n in 2..10^40",
        "10000000000000000000000000000000000000000",
        &["1", "02", "10000000000000000000000000000000000000001"],
    ),
    ("-10^50 < n < 10^50", "-99999999999999999999999999999999999999999", &["-0", "-", "1-"]),
    ("n in 0..2^64-1", "18446744073709551615", &["18446744073709551616"]),
    ("h in 0..23 with 2 digits", "07", &["7", "007", "24"]),
    ("t like \"hh:mm\"", "23:05", &["24:00", "3:05", "23:60", "23-05", "23:051"]),
    ("name like \"[A-Z][a-z]{1,3}#{1..200}\"", "Ann#17", &["ann#1", "A#1", "Annie#1", "Ann#201", "Ann#"]),
    ("n in 1..9\ns[1..9] of \"a-z \"", "1\nab  c d", &["1\n", "1\nab, c", "1\nab cd ef gh"]),
    ("s[1..9] of \"a-z\" with distinct letters", "abc", &["aba"]),
    ("u, v in 1..3, u != v", "1 2", &["2 2"]),
    ("s, t[2] of \"ab\", t != \"bb\"", "a ab", &["a bb"]),
    ("s[2] of \"ab\"\nt[2] of \"ab\"\nwhere s != t", "ab\nba", &["ab\nab"]),
    ("n in 1..9 odd, m in 0..9 even, p in 1..99 prime", "3 0 97", &["2 0 2", "1 1 2", "1 0 91", "1 0 1"]),
    ("n, m in 1..9, n * m % 2 == 0 or n == m", "3 3", &["3 5"]),
    ("a[3] in -2..2, a != 0", "1 -1 2", &["1 0 2"]),
    ("a[3] in 0..2\nat least one a == 0", "1 0 0", &["1 1 2"]),
    ("g[2][2] of \".@\"\nexactly one \"@\" in g", "..\n@.", &["..\n..", "@.\n.@"]),
    ("repeat 2\na[2] in 0..9\nwhere sum of a == 9\nend", "4 5\n9 0", &["4 4\n9 0", "4 5\n9 1"]),
    ("repeat 2\ns[1..9] of \"a\"\nend\nsum of len(s) <= 5", "aa\naaa", &["aaa\naaa"]),
    ("s[1..9] of \"a\"\nk in 1..len(s)", "aa\n2", &["aa\n3"]),
    ("p[3] in 1..i", "1 2 1", &["1 3 1"]),
    ("p[v in 2..4] in 1..v-1", "1 2 1", &["2 1 1", "1 1"]),
    ("repeat 2\na[i] in 0..9\nend", "1\n2 3", &["1 1\n2 3"]),
    ("l[2] in 1..9\nr[2] in l[i]..9", "1 5\n1 5", &["1 5\n9 4"]),
    (
        "repeat 3\nx in 1..9 distinct, t in 1..9 sorted\nend",
        "3 1\n1 1\n2 5",
        &["3 1\n3 1\n2 5", "3 2\n1 1\n2 5"],
    ),
    ("a[3] in 1..9 descending distinct", "9 2 1", &["9 9 1", "1 2 3"]),
    ("repeat 2\nx, y, z in 1..9, distinct (x, y)\nend", "1 1 1\n1 2 1", &["1 1 1\n1 1 2"]),
    ("repeat 2\nw[1..2] of \"ab\" distinct\nend", "a\naa", &["ab\nab"]),
    ("repeat 2 sorted\nt like \"hh:mm\"\nend", "09:59\n10:00", &["10:01\n10:00"]),
    ("p[3] permutation from 0", "2 0 1", &["1 2 3"]),
    ("graph on 3 vertices from 0 with 1 edges", "0 2", &["1 3"]),
    ("graph on 3 vertices with 1 edges from 0", "0 2", &["1 3"]),
    ("k in 0..3, (x in 1..9, c of \"ab\")[k]", "2 1 a 9 b", &["2 1 a", "1 a 1"]),
    ("simple directed graph on 2 vertices with 2 edges", "1 2\n2 1", &["1 2\n1 2", "1 1\n1 2"]),
    ("directed acyclic graph on 3 vertices with 3 edges", "1 2\n2 3\n1 3", &["1 2\n2 3\n3 1"]),
    ("acyclic graph on 4 vertices with 2 edges", "1 2\n3 4", &["1 2\n2 1"]),
    ("p[3] parents", "2 0 2", &["0 0 1", "2 1 0", "2 3 1"]),
    ("p[i in 2..3] parents", "3 1", &["3 2", "0 1"]),
    ("a[2][2] in 1..9 symmetric with diagonal 0", "0 4\n4 0", &["0 4\n5 0", "1 4\n4 0", "0 0\n0 0"]),
    ("repeat 1..3 until 0 0\na, b in 0..9\nend", "0 1\n1 0\n0 0", &["0 1", "0 0", "1 1\n0 0\n1 1"]),
    ("repeat 2\nrepeat until \"END\"\nw[1..3] of \"A-Z\"\nend\nend", "A\nEND\nEND", &["A\nEND"]),
    ("n in 1..?\na[n] in ?..?", "2\n-999999999999 5", &["0\n"]),
    ("n in 1..9\n\"\"\nm in 1..9", "1\n\n2", &["1\n2"]),
];

#[test]
fn each_rule_takes_what_keeps_it_and_nothing_else() {
    for (text, valid, invalid) in RULES {
        let description = parse(text);
        assert_eq!(description.validate(format!("{valid}\n").as_bytes()), Ok(()), "{text}");
        for input in *invalid {
            assert!(description.validate(format!("{input}\n").as_bytes()).is_err(), "{text}\ntakes\n{input}");
        }
    }
}

#[test]
fn no_keyword_takes_a_name_from_a_variable() {
    let keywords = "either or where at exactly until like parents distinct sorted descending odd even prime with one i len abs \
                    directed acyclic loopless symmetric and least most once digits decimals times from of min";
    for name in keywords.split_whitespace() {
        let text = format!(
            "{name} in 1..3\nx in {name}..{name} + 1, b[{name}] in 1..{name}\nrepeat {name}\ny in 1..{name}\nend"
        );
        assert_eq!(parse(&text).validate(b"2\n3 1 2\n2\n2\n"), Ok(()), "{name}");
        let text = format!("{name} of \"ab\"\nrepeat 1\nz in 0..1\nend");
        assert_eq!(parse(&text).validate(b"a\n1\n"), Ok(()), "{name}");
        assert_eq!(parse(&format!("{name}[2] in 1..3")).validate(b"1 2\n"), Ok(()), "{name}");
    }
}

#[test]
fn words_with_bars_are_still_letters_and_that_is_said() {
    let description = parse("op of \"add|remove\"");
    assert_eq!(description.validate(b"|\n"), Ok(()));
    assert!(description.remarks[0].help.as_ref().unwrap().contains("op in \"add\" | \"remove\""));
}

#[test]
fn a_cut_keeps_the_rest_of_the_input_in_step() {
    for (description, text, at, expected) in [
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
        ("n in 1..9\np[n] parents", "4\n0 1 2 2\n", 1, "3\n0 1 1\n"),
        ("n in 1..9\na[n][n] in 0..9 symmetric", "3\n0 1 2\n1 0 3\n2 3 0\n", 1, "2\n0 2\n2 0\n"),
        (
            "q in 1..9\nrepeat q\neither 1, x in 1..9\nor \"pop\"\nend",
            "3\n1 5\npop\n1 7\n",
            0,
            "2\npop\n1 7\n",
        ),
        ("repeat 1..9 until 0\nx in 1..9\nend", "4\n5\n0\n", 0, "5\n0\n"),
    ] {
        let parsed = parse(description);
        let cuts = parsed.sample(text.as_bytes()).unwrap().cut(Cut { list: 0, at, size: 1 });
        let cuts: Vec<_> = cuts.iter().map(|cut| String::from_utf8_lossy(cut)).collect();
        assert!(cuts.iter().any(|cut| cut == expected), "{description}: {cuts:?}");
    }
}

#[test]
fn a_flaw_names_its_place_and_its_bound() {
    for (description, text, flaw) in [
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
        (
            "any layout, ignoring \"(),\"\nn in 1..9\nrepeat 0..500 distinct\nr, c in 0..n-1\nend",
            "5\n(1, 2), (1,2)\n",
            "line 2, column 10: this repeats an earlier one",
        ),
        ("u, v in 1..3, u != v", "2 2\n", "line 1, column 3: v = 2 breaks `u != v`"),
        ("either 1, x in 1..9\nor 2", "3 1\n", "line 1, column 1: no kind of line starts with `3`"),
    ] {
        let found = parse(description).validate(text.as_bytes()).unwrap_err();
        assert!(found.starts_with(flaw), "{found}");
    }
    assert_eq!(parse("n in 1..10^18, k in 1..n*n").validate(b"10000000000 5\n"), Ok(()));
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let found = try_parse(text).err().unwrap_or_else(|| panic!("{text} is taken")).to_string();
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn a_mistake_names_its_place() {
    assert_refused(&[
        ("n in 1..9\na[m] in 1..9", "line 2, column 3: `m` has not been read yet"),
        ("n in 1.9", "line 1, column 9: expected `..`"),
        ("n in 5..1", "line 1, column 1: no number lies in 5..1"),
        ("n in 1..2^200", "line 1, column 1: past 10^36"),
        ("n in 1..9 m in 1..9", "line 1, column 11: expected a comma"),
        ("n in 1..9, k in 1..2n", "line 1, column 20: `2n` is not a number"),
        ("repeat 2\n  x in 1..9", "line 1, column 1: this `repeat` has no `end`"),
        ("repeat 2\nx in 1..9\nend\ny in 1..x", "line 4, column 9: `x` belongs to a `repeat` that has ended"),
        ("a[2] in 1..9, b in 1..a", "line 1, column 23: `a` is a list"),
        ("n", "say what `n` can be"),
        ("n in 1..9\np[i] in 1..i", "as in `p[n] in 1..i`"),
        ("d like \"dd.mm\"", "cannot read the pattern from `dd.mm` on"),
        ("# nothing", "line 1, column 1: the description is empty"),
        (&"repeat 2\n".repeat(9), "line 9, column 1: repeats nest too deep"),
        (&format!("n in 1..{}", "(".repeat(5000)), "the line is too long"),
    ]);
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    assert_refused(&[
        ("a[1..5] in 1..9, x in 1..9", "takes the rest of the line"),
        ("any layout\na[1..5] in 1..9\nx in 1..9", "under `any layout`"),
        ("s[0..5] of \"a\", x in 1..9", "may be empty"),
        ("any layout, ignoring \"-\"\nx in -5..5", "`-` is ignored"),
        ("any layout, ignoring \",\"\ns[3] of \"a,\"", "`,` is ignored"),
        ("s[1..5] of \"a \", x in 1..9", "takes the rest of its line"),
        ("repeat 1..5\nx in 1..9\nend\ny in 1..9", "reads to the end"),
        ("either k in 1..2\nor 2, x in 1..9", "could not be told apart"),
        ("s like \"[a-z]{1,5}[x]\"", "where one piece ends"),
        ("repeat 1..5 until 0\na[2] in 0..9\nend", "told from the terminator"),
    ]);
}

#[test]
fn some_cases_of_an_input_are_an_input() {
    let description = parse("t in 1..99\nrepeat t\nn in 1..9\na[n] in 1..9\nend");
    let cases = description.cases(b"3\n1\n7\n2\n8 8\n1\n9\n").unwrap();
    assert!(cases.is_certain);
    assert_eq!(cases.only([2, 1]), b"2\n1\n9\n2\n8 8\n");
    let ended = parse("repeat 1..9 until 0\nx in 1..9\nend");
    assert_eq!(ended.cases(b"4\n5\n0\n").unwrap().only([1]), b"5\n0\n");
    assert!(parse("n in 1..9\nrepeat n\nx in 1..n\nend").cases(b"1\n1\n").is_none());
}
