//! The samples of a page, without the explanations and the buttons round them.

use crate::statement::phrases::Heading;
use crate::statement::text::sections::{Section, table_width};

const BUTTONS: &str =
    "copy content_copy копировать скопировать копіювати submit отправить відправити надіслати";

pub struct SampleTest {
    pub input: String,
    pub answer: Option<String>,
}

pub fn read(sections: &[Section], doubts: &mut Vec<String>) -> Vec<SampleTest> {
    let mut samples = Vec::new();
    let mut answered = 0;
    for section in sections {
        if let Some(head) = section.lines.iter().position(|line| table_width(line).is_some()) {
            let way_out =
                "its table of samples cannot be split into inputs and answers: save each with `runner add`";
            match table(&section.lines[head..]) {
                Some(rows) => samples.extend(rows),
                None => doubts.push(way_out.into()),
            }
            answered = samples.len();
        } else if section.heading == Heading::SampleInput {
            samples.push(SampleTest { input: cleaned(&data(section).0.join("\n")), answer: None });
        } else if let (Heading::SampleOutput, Some(sample)) = (section.heading, samples.get_mut(answered)) {
            answered += 1;
            let (mut lines, is_fenced) = data(section);
            let doubt = if is_fenced { None } else { cut_explanation(&mut lines) };
            doubts.extend(doubt.map(|doubt| format!("test {answered:02}: {doubt}")));
            sample.answer = Some(cleaned(&lines.join("\n")));
        }
    }
    samples
}

/// What a fence holds, or else every line; and whether there was a fence.
fn data<'a>(section: &Section<'a>) -> (Vec<&'a str>, bool) {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let is_blank = |line: &&str| {
        line.trim().is_empty() || BUTTONS.split(' ').any(|word| line.trim().to_lowercase() == word)
    };
    let mut lines: Vec<_> = section.lines.iter().copied().skip_while(is_blank).collect();
    let Some(fence) = lines.iter().position(is_fence) else {
        while lines.pop_if(|line| is_blank(&&**line)).is_some() {}
        return (lines, false);
    };
    match lines[fence].trim().trim_start_matches('`').strip_suffix("```") {
        Some(only) => (vec![only.trim()], true),
        None => (lines[fence + 1..].iter().copied().take_while(|line| !is_fence(line)).collect(), true),
    }
}

/// Says what it cut, or what it doubts.
fn cut_explanation(lines: &mut Vec<&str>) -> Option<String> {
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(char::is_lowercase);
    let is_prose = |line: &str| line.split(' ').filter(is_word).count() >= 3;
    let starts_explanation = |at: &usize| {
        is_prose(lines[*at])
            && (lines[at - 1].trim().is_empty()
                || (!is_prose(lines[0]) && lines[*at].trim_end().ends_with(['.', ':'])))
    };
    if let Some(end) = (1..lines.len()).find(starts_explanation) {
        lines.truncate(end);
        return Some("the text after the answer was taken for an explanation".into());
    }
    let has_letters = |line: &&&str| line.contains(char::is_alphabetic);
    let words = lines.iter().find(has_letters).filter(|_| !has_letters(&&lines[0]))?;
    Some(format!("check that \"{}\" belongs to the answer", words.trim()))
}

/// Tabs part its cells, and a cell may have many lines.
fn table(lines: &[&str]) -> Option<Vec<SampleTest>> {
    let is_numbered = table_width(lines[0])? == 3;
    let text = lines[1..].join("\n");
    let text = text.trim().split("\n\n").next()?;
    let cells: Vec<_> = text.split('\t').skip(usize::from(is_numbered)).collect();
    // With no numbers, nothing shows where an answer ends and the next input starts.
    if cells.is_empty() || cells.len() % 2 == 1 || (!is_numbered && cells.len() > 2) {
        return None;
    }
    let sample = |(number, row): (usize, &[&str])| {
        let answer =
            row[1].strip_suffix(&format!("\n{}", number + 2)).filter(|_| 2 * number + 2 < cells.len());
        SampleTest { input: cleaned(row[0]), answer: Some(cleaned(answer.unwrap_or(row[1]))) }
    };
    Some(cells.chunks(2).enumerate().map(sample).collect())
}

/// A browser copies no-break spaces, a printer's minus, and spaces of no width.
fn cleaned(text: &str) -> String {
    let text = text.replace('\u{a0}', " ").replace('\u{2212}', "-").replace(['\u{200b}', '\u{feff}'], "");
    format!("{}\n", text.trim_end())
}
