//! The built-in modes, through `runner compare`.

use crate::desk::{Desk, Run};

fn compare(checker: &str, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Run {
    Desk::empty().file("out", output).file("ans", answer).run_with("compare out ans --checker", &[checker])
}

#[test]
fn line_breaks_matter_by_lines_and_the_mode_is_shown() {
    compare("lines", "7\n8\n9\n", "7 8 9\n").exits(1).says("PE").says("checked by lines");
    compare("tokens", "7\n8\n9\n", "7 8 9\n").exits(0).says("checked by tokens");
    compare("lines", "7 8 9  \n\n\n", "7 8 9\n").exits(0);
    compare("lines", " 7 8 9\n", "7 8 9\n").exits(1).says("PE");
}

#[test]
fn an_unseen_difference_is_placed_and_drawn() {
    compare("exact", "4 \n6\n", "4\n6\n")
        .exits(1)
        .says("only whitespace differs, at line 1, column 2")
        .says("4·↵");
    compare("lines", "1\u{a0}2\n", "1 2\n").exits(1).says("1\\u{00A0}2");
}

#[test]
fn crlf_equals_lf_except_in_an_exact_output() {
    for mode in ["lines", "tokens", "float:1e-6", "icpc"] {
        compare(mode, "3 5\r\n", "3 5\n").exits(0);
        compare(mode, "3 5\n", "3 5\r\n").exits(0);
    }
    compare("exact", "3 5\n", "3 5\r\n").exits(0).says("CRLF");
    compare("exact", "3 5\r\n", "3 5\n").exits(1).says("carriage return");
}

#[test]
fn a_byte_order_mark_is_forgiven_in_the_answer_only() {
    compare("lines", "12\n", "\u{feff}12\n").exits(0).says("byte-order mark");
    compare("lines", "\u{feff}12\n", "12\n").exits(1).says("\\u{FEFF}");
    let desk = Desk::empty();
    desk.file("out", "12\n").file("ans", "\u{feff}12\n").run("compare out ans --clean-tests false").exits(1);
}

#[test]
fn only_finite_numbers_within_the_tolerance_pass() {
    for output in ["NaN\n", "inf\n", "1e999\n", "1,25\n", "1.2501\n", "1.25 0\n", ""] {
        compare("float:1e-6", output, "1.25\n").exits(1).says("WA");
    }
    for output in ["1.2500001\n", "+125e-2\n"] {
        compare("float:1e-6", output, "1.25\n").exits(0);
    }
    compare("float:1e-6", "-1000000.9\n", "-1000000\n").exits(0);
    compare("float:1e-6", "yes 1\n", "YES 1\n").exits(1);
}

#[test]
fn a_tolerance_on_an_integer_passes_with_a_warning() {
    compare("float:1e-6", "5000000007 0.5\n", "5000000000 0.5\n").exits(0).says("only through the tolerance");
}

#[test]
fn icpc_follows_its_flags() {
    compare("icpc", "HELLO\x0b 1\n", "hello 1\n").exits(0);
    compare("icpc", "1.0\n", "1\n").exits(1);
    compare("icpc:case_sensitive", "A\n", "a\n").exits(1);
    compare("icpc:space_change_sensitive", "a  b\n", "a b\n").exits(1).says("WA").says("only whitespace");
    compare("icpc:float_relative_tolerance 0.1", "109\n", "100\n").exits(0);
    compare("icpc:float_absolute_tolerance 0.1", "109\n", "100\n").exits(1);
    for output in ["0x10\n", "16e\n", "16\0\n"] {
        compare("icpc:float_tolerance 0.1", output, "16\n").exits(1);
    }
}

#[test]
fn the_final_newline_is_required_under_every_mode() {
    for mode in ["lines", "exact", "tokens", "float:1e-6", "icpc"] {
        compare(mode, "71", "71\n")
            .exits(1)
            .says("PE")
            .says("does not end in a newline")
            .says("the output with a newline");
    }
    compare("lines", "72", "71\n").exits(1).says("WA");
    compare("lines", "", "").exits(0);
    let desk = Desk::empty();
    desk.file("out", "71").file("ans", "71\n").run("compare out ans --final-newline optional").exits(0);
    desk.run("compare out ans --final-newline optional --checker exact").exits(1);
}

#[test]
fn advice_fits_the_difference() {
    compare("lines", "0.33333\n", "0.333\n").exits(1).says("float:1e-6");
    compare("lines", "0.5\n", "0.333\n").exits(1).omits("float:");
    compare("lines", "Yes\n", "YES\n").exits(1).says("only letter case");
    compare("lines", "1410065408\n", "10000000000\n").exits(1).says("overflow");
    compare("lines", "1\n", "").exits(1).says("the answer file is empty");
    compare("lines", "", "1\n").exits(1).says("the output is empty").says("flushed");
    compare("lines", "1\n", "1\n2\n").exits(1).says("expected `2`, but the output ends");
    compare("lines", "1\n2\n", "1\n").exits(1).says("goes on with `2`");
}

#[test]
fn one_wrong_number_in_a_huge_line_is_found() {
    let line = |wrong| {
        (1..=200_000).map(|n| if n == wrong { "-1 ".into() } else { format!("{n} ") }).collect::<String>()
            + "\n"
    };
    let run = compare("lines", line(150_000), line(0));
    run.exits(1).says("expected `150000`, found `-1`").says("column 938889");
    assert!(run.out.len() < 1500, "{}", run.out);
}

#[test]
fn a_missing_file_cannot_be_judged() {
    Desk::empty().file("out", "1\n").run("compare out ans").exits(2).says("cannot read ans");
}
