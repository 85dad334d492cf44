//! The least that a judge could do: start the program on each test and compare bytes.
//!
//! Usage: `bare_loop PROGRAM FOLDER COUNT`, for the tests `1.in` to `COUNT.in`.

use std::fs::{self, File};
use std::process::{Command, Stdio};

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (program, folder) = (&arguments[1], &arguments[2]);
    for test in 1..=arguments[3].parse::<u32>().unwrap() {
        let input = File::open(format!("{folder}/{test}.in")).unwrap();
        let mut command = Command::new(program);
        let run = command.stdin(input).stderr(Stdio::inherit()).output();
        let answer = fs::read(format!("{folder}/{test}.out")).unwrap();
        assert_eq!(run.unwrap().stdout, answer);
    }
}
