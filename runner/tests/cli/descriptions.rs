//! What a description gives a user: `gen`, the failing case, and shrinking in each kind of line.

use crate::desk::{Desk, SUM};

fn with_reference(solution: &str, description: &str) -> Desk {
    let desk = Desk::with(solution);
    desk.file("testdata/a/brute.rs", "fn main() { println!(\"ok\"); }");
    desk.settings(&format!("reference = 'brute.rs'\ninput_format = '''\n{description}\n'''\n"));
    desk
}

/// Prints the greatest number of each case, with `fault` run on its numbers `a` first.
fn greatest_of_each(fault: &str) -> String {
    format!(
        "fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    for line in text.lines().skip(2).step_by(2) {{
        let mut a: Vec<i64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        {fault}
        println!(\"{{}}\", a.iter().max().unwrap());
    }}
}}"
    )
}

#[test]
fn gen_makes_as_many_inputs_as_exist() {
    for (description, wanted, made) in
        [("n in 1..9\np[n] permutation", 100, 100), ("n in 1..100", 100, 100), ("p[3] permutation", 10, 6)]
    {
        let run = with_reference(SUM, description).run(&format!("gen a --seed 1 --count {wanted}"));
        run.exits(0).prints(&format!("{made} tests"));
    }
}

#[test]
fn gen_max_names_each_shape() {
    let desk = Desk::with(SUM);
    desk.described("t in 1..100\nrepeat t\nn in 1..2000\na[n] in 1..10^9\nend\nsum of n <= 2000");
    desk.run("gen a --max").exits(0).prints("one case, n = 2,000, descending").prints("100 cases, n = 20");
    desk.run("verify").exits(0);
}

#[test]
fn whatever_leans_on_an_open_bound_says_so() {
    let desk = with_reference("fn main() { println!(\"ok\"); }", "n in 1..?");
    desk.test("01", "7\n", "ok\n").run("gen a --max --count 1").exits(0).tells("a bound of n is `?`");
    assert_eq!(desk.read("testdata/a/max-01.in"), "7\n");
    desk.run("stress a --runs 5").exits(0).prints("the samples are used in its place");
    desk.run("verify").exits(0).prints("any value passes");
}

#[test]
fn the_failing_case_of_many_is_named_and_shown() {
    let input = format!("40\n{}", (1..=40).map(|case| format!("2\n{case} 1000\n")).collect::<String>());
    for (fault, answer_of_a_case) in [
        ("if a[0] == 31 { a[1] = 0; }", "1000\n"),
        ("println!(\"greatest:\"); if a[0] == 31 { a[1] = 0; }", "greatest:\n1000\n"),
        ("if a[0] == 31 { a.clear(); }", "1000\n"),
    ] {
        let desk = Desk::with(&greatest_of_each(fault));
        desk.described("t in 1..100\nrepeat t\nn in 1..9\na[n] in 1..1000\nend");
        desk.test("01", &input, answer_of_a_case.repeat(40));
        desk.run("test").exits(1).prints("input of case 31 (of 40)\n   62 | 2\n   63 | 31 1000\n");
        assert_eq!(desk.judged("")["tests"][0]["case"], 31);
    }
}

#[test]
fn the_rows_of_one_case_are_not_taken_for_cases() {
    let desk = Desk::with(SUM);
    desk.described("n in 1..9\nrepeat n\nx, y in 1..9\nend").test("01", "2\n1 1\n2 2\n", "0\n");
    desk.run("test").exits(1).omits("of case");
}

#[test]
fn new_kinds_of_lines_shrink_to_their_minimum() {
    for (description, is_wrong, minimum) in [
        (
            "q in 1..99\nrepeat q\neither \"add\", x in 1..99\nor \"pop\"\nend",
            "text.contains(\"pop\\nadd\")",
            "2\npop\nadd 1\n",
        ),
        ("x in -9..9 with 2 decimals", "text.trim().parse::<f64>().unwrap() > 2.5", "2.51\n"),
        ("repeat 1..99 until 0\nx in 1..99\nend", "text.lines().count() > 3", "1\n1\n1\n0\n"),
        ("n in 1..99\na[n] in 0..n\nsum of a == n", "text.contains(\" 2\")", "2\n0 2\n"),
        ("n in 1..99\np[n] parents", "text.contains(\" 0\")", "2\n2 0\n"),
    ] {
        let solution = format!(
            "fn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap(); if !({is_wrong}) {{ println!(\"ok\"); }} }}"
        );
        let desk = with_reference(&solution, description);
        desk.run("stress a --seed 1 --runs 2000").exits(1);
        assert_eq!(desk.read("testdata/a/stress-01.in"), minimum, "{description}");
    }
}
