//! A source that contradicts its statement.

use super::{Check, Passes};
use crate::explore::Search;
use crate::languages::Literals;
use crate::model::{Code, Diagnostic, grouped};
use crate::suite;

const USUAL_MODULI: [i128; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];

pub struct Statement;

impl Check for Statement {
    fn summary(&self, search: &Search, _: Passes) -> Vec<Diagnostic> {
        let text = search.judge.pasted_text();
        let literals = Literals::of(search.judge.solution.lang, &text);
        let findings =
            [modulus(search, &text, &literals), word(search, &literals), short_array(search, &literals)];
        findings.into_iter().flatten().collect()
    }
}

fn modulus(search: &Search, text: &str, literals: &Literals) -> Option<Diagnostic> {
    let (wanted, sentence) = search.inputs.demands.modulus.as_ref()?;
    // A library's type may have it in its name, or as its default.
    if text.contains(&wanted.to_string()) || literals.numbers.iter().any(|(value, _)| value == wanted) {
        return None;
    }
    let is_other = |value: i128| {
        let is_slip = strsim::damerau_levenshtein(&value.to_string(), &wanted.to_string()) == 1;
        USUAL_MODULI.contains(&value) || (is_slip && value % 10 != 0 && value % 10 != 5)
    };
    let (other, line) = literals.numbers.iter().find(|(value, _)| is_other(*value))?;
    let message = format!("the source has the modulus {other}, and the statement says: \"{sentence}\"");
    let finding = Diagnostic::warning(Code::Statement, message).at(search.judge.place(*line));
    text.contains('%').then(|| finding.help(format!("write {wanted}")))
}

/// A word that no sample shows, where the source spells out the others.
fn word(search: &Search, literals: &Literals) -> Option<Diagnostic> {
    let problem = search.judge.problem;
    let fold = |text: &str| if problem.checker.ignores_case() { text.to_lowercase() } else { text.into() };
    let is_in_source = |word: &str| literals.texts.iter().any(|(text, _)| fold(text).contains(&fold(word)));
    let answers: Vec<_> = suite::answered_samples(problem).into_iter().map(|(_, answer)| answer).collect();
    let is_in_sample =
        |word: &str| answers.iter().any(|answer| answer.lines().any(|line| line.trim() == word));
    let is_missing = |word: &str| !is_in_source(word) && !is_in_sample(word);
    let mut words = search.inputs.demands.words.iter();
    let (missing, sentence) =
        words.find(|(word, sentence)| is_an_answer(word, sentence) && is_missing(word))?;
    let is_like = |text: &str| {
        let [text, word] = [text.trim_end_matches("\\n"), missing].map(str::to_lowercase);
        strsim::damerau_levenshtein(&text, &word) <= word.len() / 4
    };
    let says = format!("the statement says: \"{sentence}\"");
    if let Some((text, line)) = literals.texts.iter().find(|(text, _)| is_like(text)) {
        let finding = Diagnostic::warning(Code::Statement, format!("the source has \"{text}\", and {says}"));
        let help = format!("write \"{missing}\", letter for letter");
        return Some(finding.at(search.judge.place(*line)).help(help));
    }
    let finding =
        Diagnostic::warning(Code::Statement, format!("the source can never print \"{missing}\", and {says}"));
    (!answers.is_empty() && !missing.contains(' '))
        .then(|| finding.help("handle that case, unless you can show that it never happens"))
}

/// Whether it is made of letters, and comes soon after a verb such as "print".
fn is_an_answer(word: &str, sentence: &str) -> bool {
    let (sentence, lower) = (sentence.to_lowercase(), word.to_lowercase());
    let before = sentence.split(&lower).next().unwrap_or_default();
    let is_print = |verb: &str| ["print", "output", "вив", "выв"].iter().any(|stem| verb.starts_with(stem));
    let is_after_print = before.split_whitespace().rev().take(3).any(is_print);
    word.len() > 1 && word.chars().all(|letter| letter.is_alphabetic() || letter == ' ') && is_after_print
}

fn short_array(search: &Search, literals: &Literals) -> Option<Diagnostic> {
    let description = search.inputs.description()?;
    // A run that stopped at it is the better evidence.
    if search.has_found(Code::Crash) || search.inputs.doubt_about(Code::Statement, true).is_some() {
        return None;
    }
    description.longest_lists().into_iter().find_map(|(name, longest)| {
        let is_short = |size: i128| size >= 100 && size < longest;
        let mut arrays = literals.arrays.iter();
        let array = arrays.find(|array| array.name.eq_ignore_ascii_case(name) && is_short(array.size))?;
        let (name, size, longest) = (&array.name, grouped(array.size), grouped(longest));
        let message =
            format!("the array `{name}` has {size} places, and the statement allows {longest} values");
        let finding = Diagnostic::warning(Code::Statement, message).at(search.judge.place(array.line));
        Some(finding.help("size it for the largest input"))
    })
}
