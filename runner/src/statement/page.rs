//! The rest of a problem's page: its title, limits, files, samples and tolerance.

use super::phrases::{Heading, Sense};
use super::text::sections::{self, Section};
use super::text::{Expr, Piece, Text};
use super::{LONGEST_SECTION, Parts};

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub url: Option<String>,
    pub seconds: Option<f64>,
    pub megabytes: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub samples: Vec<Sample>,
    pub tolerance: Option<f64>,
    pub allows_any_answer: bool,
    pub is_interactive: bool,
}

pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
    /// Prose after the answer was taken for an explanation.
    pub was_cut: bool,
}

impl Page {
    /// `None` if the text has neither an input section nor a sample.
    pub fn read(statement: &str) -> Option<Page> {
        let sections = sections::split(statement);
        sections.iter().find(|section| matches!(section.heading, Heading::Input | Heading::SampleInput))?;
        let first =
            statement.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("http"))?;
        let lines = || statement.lines().map(str::trim).filter(|line| line.len() < 120).take(2000);
        let prose = read_short(&Parts::of(statement).story);
        let output = sections.iter().filter(|section| section.heading == Heading::Output).map(Section::text);
        let output = read_short(&output.collect::<Vec<_>>().join("\n\n"));
        let mut page = Page {
            title: if sections[0].text().trim().is_empty() { String::new() } else { title(first) },
            url: address(first)
                .or_else(|| lines().take(5).filter(|line| line.starts_with("http")).find_map(address)),
            samples: samples(&sections),
            tolerance: tolerance(&output).or_else(|| tolerance(&prose)),
            allows_any_answer: prose.has(prose.whole(), &[Sense::AnyAnswer]),
            is_interactive: prose.has(prose.whole(), &[Sense::Interactive]),
            ..Page::default()
        };
        let described = sections
            .iter()
            .filter(|section| !matches!(section.heading, Heading::SampleInput | Heading::SampleOutput));
        described.flat_map(|section| &section.lines).take(2000).for_each(|line| page.take_file_names(line));
        page.take_limits(
            &lines()
                .filter(|line| line.contains(char::is_alphabetic))
                .map(spaced)
                .collect::<Vec<_>>()
                .join(" "),
        );
        Some(page)
    }

    fn take_limits(&mut self, lines: &str) {
        let text = read_short(lines);
        for at in text.find(text.whole(), &[Sense::TimeLimit, Sense::MemoryLimit]) {
            let Some((place, number)) =
                (at + 1..at + 4).find_map(|next| Some((next, text.amount(next)?.constant()?)))
            else {
                continue;
            };
            match (text.sense(at), text.sense(place + 1)) {
                (Some(Sense::TimeLimit), Some(Sense::Milliseconds)) => {
                    self.seconds.get_or_insert(number / 1000.0)
                }
                (Some(Sense::TimeLimit), _) => self.seconds.get_or_insert(number),
                (_, Some(Sense::Kilobytes)) => self.megabytes.get_or_insert(number / 1024.0),
                (_, Some(Sense::Gigabytes)) => self.megabytes.get_or_insert(number * 1024.0),
                _ => self.megabytes.get_or_insert(number),
            };
        }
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
            let name = ["input", "output"]
                .iter()
                .find_map(|label| {
                    name.strip_prefix(label).filter(|rest| rest.starts_with(char::is_alphabetic))
                })
                .unwrap_or(name);
            let lower = name.to_lowercase();
            if lower == "input.txt" || lower.ends_with(".in") {
                self.input_file.get_or_insert(name.into());
            } else if lower == "output.txt" || lower.ends_with(".out") {
                self.output_file.get_or_insert(name.into());
            }
        }
    }
}

fn read_short(text: &str) -> Text {
    Text::read(&text[..text.floor_char_boundary(LONGEST_SECTION)])
}

/// "per test2 seconds" and "1,5 s", as a copy has them.
fn spaced(line: &str) -> String {
    let mut spaced = String::new();
    for letter in line.chars() {
        let last = spaced.chars().last().unwrap_or(' ');
        if (last.is_alphabetic() && letter.is_ascii_digit())
            || (last.is_ascii_digit() && letter.is_alphabetic())
            || letter == '/'
        {
            spaced.push(' ');
        }
        spaced.push(if letter == ',' && last.is_ascii_digit() { '.' } else { letter });
    }
    // A limit is never a flattened power.
    spaced + " ^"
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

fn address(line: &str) -> Option<String> {
    let address = &line[line.find("https://").or(line.find("http://"))?..];
    address.split([')', ' ', '>']).next().map(String::from)
}

fn samples(sections: &[Section]) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    for section in sections {
        if section.heading == Heading::SampleInput {
            samples.push(Sample { input: data(section).0, answer: None, was_cut: false });
        } else if let (Heading::SampleOutput, Some(sample)) =
            (section.heading, samples.iter_mut().find(|sample| sample.answer.is_none()))
        {
            let (answer, was_cut) = data(section);
            sample.answer = Some(answer);
            sample.was_cut = was_cut;
        }
    }
    samples
}

/// What a fence holds, or else the lines up to an explanation; and whether there was one.
fn data(section: &Section) -> (String, bool) {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let is_button = |line: &&str| {
        ["copy", "content_copy", "копировать", "скопировать", "копіювати"]
            .contains(&line.trim().to_lowercase().as_str())
    };
    let mut lines: Vec<_> =
        section.lines.iter().copied().skip_while(|line| line.trim().is_empty() || is_button(line)).collect();
    let mut was_cut = false;
    if let Some(fence) = lines.iter().position(is_fence) {
        lines = lines[fence + 1..].iter().copied().take_while(|line| !is_fence(line)).collect();
    } else if section.heading == Heading::SampleOutput {
        let is_prose =
            |line: &str| line.split(' ').filter(|word| word.chars().all(char::is_lowercase)).count() >= 3;
        let end = lines.windows(2).position(|pair| pair[0].trim().is_empty() && is_prose(pair[1]));
        was_cut = end.is_some();
        lines.truncate(end.unwrap_or(lines.len()));
    }
    // A browser copies the spaces of a sample as no-break ones.
    let text = lines.join("\n").replace('\u{a0}', " ");
    (format!("{}\n", text.trim_end()), was_cut)
}

/// "An error of at most 10^-6", or "accurate to 4 decimal places".
fn tolerance(text: &Text) -> Option<f64> {
    let small = |at: usize| match text.piece(at)? {
        // A copy flattens 10^-6 into a difference.
        Piece::Term(Expr::Op(ten, '-', power)) if ten.constant() == Some(10.0) => {
            Some(10f64.powf(-power.constant()?))
        }
        Piece::Term(term) => term.constant(),
        Piece::Chain(chain) => chain.groups.last()?[0].constant(),
        _ => None,
    };
    let sentences = text.sentences.iter().map(|sentence| sentence.tokens.clone());
    sentences.into_iter().find_map(|sentence| {
        let is_told = text.has(sentence.clone(), &[Sense::Tolerance]);
        let is_least = text.has(sentence.clone(), &[Sense::AtLeast, Sense::Below]);
        let error =
            sentence.clone().filter(|_| is_told).filter_map(small).find(|error| (1e-18..1.0).contains(error));
        let places = text
            .find(sentence, &[Sense::Decimals])
            .into_iter()
            .find_map(|at| text.amount(at.checked_sub(1)?)?.constant());
        error.or(places
            .filter(|places| (is_told || is_least) && (1.0..=18.0).contains(places))
            .map(|places| 10f64.powf(-places)))
    })
}
