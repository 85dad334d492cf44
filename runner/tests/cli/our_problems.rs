//! The three problems of this repository.

use std::fmt::Write;

use crate::desk::{Desk, Run, checkout, runner_in};

fn in_checkout(words: &str) -> Run {
    Run::of(&mut runner_in(checkout(), words))
}

fn source(name: &str) -> String {
    std::fs::read_to_string(checkout().join(format!("problems/{name}.rs"))).unwrap()
}

#[test]
fn all_three_are_accepted() {
    in_checkout("test checkout eight_queens_min_moves rook_safe_squares --time-limit 10s").exits(0);
}

#[test]
fn checkout_works_through_its_files() {
    in_checkout("test checkout --input-file CHECKOUT.IN --output-file CHECKOUT.OUT --time-limit 10s")
        .exits(0);
}

#[test]
fn the_queens_without_a_final_newline_get_pe_and_the_remedy() {
    in_checkout("test --solution testdata/eight_queens_min_moves/solutions/pe/no_final_newline.rs")
        .exits(1)
        .says("PE")
        .says("println!()")
        .says("final_newline = \"optional\"");
}

#[test]
fn a_million_rooks_fit_the_memory_limit() {
    let n = 10u128.pow(18);
    let mut input = format!("{n}\n(0, 0)");
    for rook in 1..1_000_000 {
        write!(input, ", ({}, {})", n - rook, n - 1 - rook % 1000).unwrap();
    }
    let answer = (n - 1_000_000) * (n - 1001);
    Desk::with(&source("rook_safe_squares"))
        .test("1", input, answer.to_string())
        .run("--time-limit 20s")
        .exits(0);
}

#[test]
fn malformed_input_gets_one_line_and_no_panic() {
    for name in ["checkout", "eight_queens_min_moves", "rook_safe_squares"] {
        let desk = Desk::with(&source(name));
        let inputs: [&[u8]; 5] =
            [b"", b"x", b"4 1", b"-4 0 0 4 0", b"999999999999999999999999999999999999999999 \xff"];
        for (number, input) in inputs.iter().enumerate() {
            desk.test(&number.to_string(), input, "");
        }
        let judged = desk.judged("");
        assert_eq!(judged["tests"].as_array().unwrap().len(), inputs.len());
        for test in judged["tests"].as_array().unwrap() {
            let message = test["stderr"].as_str().unwrap();
            assert!(
                test["verdict"] == "RE" && test["exit_code"] != 101 && message.lines().count() == 1,
                "{name}: {test}"
            );
        }
    }
}
