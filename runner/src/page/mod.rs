//! A problem's page, apart from its input section: its title, limits, files, samples and tolerance.

mod demands;
mod limits;
mod output_draft;
mod samples;
#[cfg(test)]
mod tests;

use crate::model::contains_any;
use crate::statement::phrases::{Heading, Sense};
use crate::statement::text::{Formula, Passage, Piece, sections};
use crate::statement::{Prose, read_short};
pub use demands::Demands;
pub use output_draft::draft_output;
use samples::SampleTest;

/// The link that a site puts above a problem's title.
const MENU: [&str; 3] = ["Problems", "Задачі", "Задачи"];

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub url: Option<String>,
    /// The one whose layout the page has.
    pub judge: Option<&'static str>,
    pub seconds: Option<f64>,
    pub megabytes: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub samples: Vec<SampleTest>,
    pub tolerance: Option<f64>,
    pub allows_any_answer: bool,
    pub allows_any_case: bool,
    pub is_interactive: bool,
    /// What the user should check.
    pub doubts: Vec<String>,
}

impl Page {
    /// `None` if the text has neither an input section nor a sample.
    pub fn read(statement: &str) -> Option<Page> {
        let sections = sections::split(statement);
        sections.iter().find(|section| matches!(section.heading, Heading::Input | Heading::SampleInput))?;
        let is_title = |line: &&str| !line.is_empty() && !line.starts_with("http") && !MENU.contains(line);
        let first = statement.lines().map(str::trim).find(is_title)?;
        let lines: Vec<_> =
            statement.lines().map(str::trim).filter(|line| line.len() < 120).take(2000).collect();
        let prose = Prose::of(statement);
        let mut doubts = Vec::new();
        let samples = samples::read(&sections, &mut doubts);
        let head = lines[..lines.len().min(60)].join(" ");
        let (seconds, megabytes) = limits::read(&lines, &mut doubts);
        let mut links = lines.iter().copied().take(5).filter(|line| line.starts_with("http"));
        let mut page = Page {
            title: if sections[0].text().trim().is_empty() { String::new() } else { title(first) },
            url: address(first).or_else(|| links.find_map(address)),
            judge: judge(&head),
            seconds,
            megabytes,
            tolerance: tolerance(&prose.output, &samples).or_else(|| tolerance(&prose.story, &samples)),
            samples,
            doubts,
            allows_any_answer: allows_any_answer(&prose),
            allows_any_case: prose.output.has(prose.output.whole(), &[Sense::AnyCase]),
            is_interactive: prose.says(Sense::Interactive),
            ..Page::default()
        };
        let is_sample = |heading| matches!(heading, Heading::SampleInput | Heading::SampleOutput);
        let described = sections.iter().filter(|section| !is_sample(section.heading));
        described.flat_map(|section| &section.lines).take(2000).for_each(|line| page.take_file_names(line));
        Some(page)
    }

    fn take_file_names(&mut self, line: &str) {
        let words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter));
        let names: Vec<_> =
            words.map(|word| word.trim_matches(['.', '_'])).filter(|word| word.contains('.')).collect();
        let text = read_short(if names.is_empty() || line.len() > 500 { "" } else { line });
        // "Standard input or input.txt" needs no file.
        if text.has(text.whole(), &[Sense::Or]) && text.has(text.whole(), &[Sense::Standard]) {
            return;
        }
        for name in names {
            // Codeforces copies its label and the name as one word.
            let after = |label| name.strip_prefix(label).filter(|rest| rest.starts_with(char::is_alphabetic));
            let name = after("input").or(after("output")).unwrap_or(name);
            let lower = name.to_lowercase();
            if lower == "input.txt" || lower.ends_with(".in") {
                self.input_file.get_or_insert(name.into());
            } else if lower == "output.txt" || lower.ends_with(".out") {
                self.output_file.get_or_insert(name.into());
            }
        }
    }
}

/// A story may say "in any order" of its own moves, and "if there are several, print the least" has one answer.
fn allows_any_answer(prose: &Prose) -> bool {
    let allows = |text: &Passage, at: usize| {
        let sentence = text.written(text.sentence(at)).to_lowercase();
        let picks_one =
            ["smallest", "largest", "least", "minim", "maxim", "lexicograph", "first", "earliest"];
        let (_, choice) = sentence.rsplit_once(',').unwrap_or_default();
        choice.contains("any") || !contains_any(choice, &picks_one)
    };
    let Prose { story, output, .. } = prose;
    let is_of_output = |at: &usize| {
        let sentence = story.written(story.sentence(*at)).to_lowercase();
        let signs = ["print", "output", "answer", "solution", "one such", "construct", "вив", "выв"];
        contains_any(&sentence, &signs)
    };
    let in_story = story.find(story.whole(), &[Sense::AnyAnswer]);
    output.find(output.whole(), &[Sense::AnyAnswer]).into_iter().any(|at| allows(output, at))
        || in_story.into_iter().filter(is_of_output).any(|at| allows(story, at))
}

/// Without its marks, its link, and the letter that it has in a contest.
fn title(line: &str) -> String {
    let line = line.split('[').next().unwrap_or(line).trim_matches(['#', '*', '_', ' ']);
    let is_label =
        |label: &str| label.len() <= 2 && label.starts_with(|first: char| first.is_ascii_uppercase());
    let rest =
        [". ", " - "].iter().find_map(|joint| line.split_once(joint).filter(|(label, _)| is_label(label)));
    rest.map_or(line, |(_, rest)| rest).chars().take(60).collect()
}

fn judge(head: &str) -> Option<&'static str> {
    const MARKS: [(&str, &str); 3] = [
        ("time limit per test", "codeforces"),
        ("ограничение по времени на тест", "codeforces"),
        ("sec / Memory Limit:", "atcoder"),
    ];
    MARKS.iter().find(|(mark, _)| head.contains(mark)).map(|(_, judge)| *judge)
}

fn address(line: &str) -> Option<String> {
    let address = &line[line.find("https://").or(line.find("http://"))?..];
    address.split([')', ' ', '>']).next().map(String::from)
}

/// "An error of at most 10^-6", or "accurate to 4 decimal places".
fn tolerance(text: &Passage, samples: &[SampleTest]) -> Option<f64> {
    let answers = || samples.iter().filter_map(|sample| sample.answer.as_deref());
    let fractions = || answers().flat_map(str::split_whitespace).filter_map(|word| word.split_once('.'));
    // Where every answer has just that many places, they are a format.
    let is_a_format = |places: f64| {
        fractions().next().is_some() && fractions().all(|(_, digits)| digits.len() as f64 == places)
    };
    let small = |at: usize| match text.piece(at)? {
        // A copy flattens 10^-6 into a difference.
        Piece::Term(Formula::Op(ten, '-', power)) if ten.constant() == Some(10.0) => {
            Some(10f64.powf(-power.constant()?))
        }
        Piece::Term(term) => term.constant(),
        Piece::Chain(chain) => chain.groups.last()?[0].constant(),
        _ => None,
    };
    text.sentences.iter().map(|sentence| sentence.tokens.clone()).find_map(|sentence| {
        let is_told = text.has(sentence.clone(), &[Sense::Tolerance]);
        let is_least = text.has(sentence.clone(), &[Sense::AtLeast, Sense::Below]);
        let error = sentence.clone().filter_map(small).find(|error| (1e-18..1.0).contains(error));
        if is_told && error.is_some() {
            return error;
        }
        let mut mentions = text.find(sentence, &[Sense::Decimals]).into_iter();
        let places = mentions.find_map(|at| text.amount(at.checked_sub(1)?)?.constant())?;
        let is_tolerance = (is_told && !is_a_format(places)) || is_least;
        (is_tolerance && (1.0..=18.0).contains(&places)).then(|| 10f64.powf(-places))
    })
}
