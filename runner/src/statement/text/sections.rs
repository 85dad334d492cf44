//! Cuts a statement at its headings.

use crate::statement::phrases::{self, Heading};

/// The input and the output are described within so many. Samples may make thousands more.
const DESCRIBING_SECTIONS: usize = 30;

pub struct Section<'a> {
    pub heading: Heading,
    pub lines: Vec<&'a str>,
}

impl Section<'_> {
    pub fn text(&self) -> String {
        self.lines.join("\n")
    }
}

/// What comes before the first heading is the story.
pub fn split(text: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section { heading: Heading::Story, lines: Vec::new() }];
    let mut is_fenced = false;
    let mut in_examples = false;
    for line in text.lines() {
        is_fenced ^= line.trim_start().starts_with("```") && line.matches("```").count() == 1;
        let Some(Title { heading, is_numbered, rest }) =
            title(line).filter(|_| !is_fenced && table_width(line).is_none())
        else {
            sections.last_mut().expect("there is a first section").lines.push(line);
            continue;
        };
        let early = &sections[..sections.len().min(DESCRIBING_SECTIONS)];
        let has = |heading| early.iter().any(|section| section.heading == heading);
        // "Input" heads the description, and then each sample.
        let is_sample = in_examples || is_numbered || (has(Heading::Output) && has_prose(early, heading));
        let heading = match heading {
            Heading::Input if is_sample => Heading::SampleInput,
            Heading::Output if is_sample => Heading::SampleOutput,
            other => other,
        };
        in_examples |= heading == Heading::Examples && has(Heading::Input);
        sections.push(Section { heading, lines: Vec::from_iter(rest) });
    }
    sections
}

/// Codeforces also has "input" over the name of the file, which is not yet the description.
fn has_prose(sections: &[Section], heading: Heading) -> bool {
    sections.iter().any(|section| {
        section.heading == heading
            && section.lines.iter().take(20).flat_map(|line| line.split_whitespace()).nth(2).is_some()
    })
}

/// The number of its columns, if this line heads a table of samples.
pub fn table_width(line: &str) -> Option<usize> {
    let cells: Vec<_> = line.trim().split('\t').collect();
    let heading = |cell: &str| Some(title(cell.to_lowercase().trim_end_matches(".txt"))?.heading);
    let ([input, output] | [_, input, output]) = cells[..] else { return None };
    (heading(input)? == Heading::Input && heading(output)? == Heading::Output).then_some(cells.len())
}

struct Title<'a> {
    heading: Heading,
    is_numbered: bool,
    /// The text after `Input:` on the same line.
    rest: Option<&'a str>,
}

fn title(line: &str) -> Option<Title<'_>> {
    let line = line.trim();
    let (head, rest) =
        match line.char_indices().take(40).find(|(_, character)| matches!(character, ':' | '.')) {
            Some((at, _)) => (&line[..at], line[at + 1..].trim_start_matches(['*', '_', ' '])),
            None => (line, ""),
        };
    if head.len() > 80 {
        return None;
    }
    let head = match head {
        "\\InputFile" => "input",
        "\\OutputFile" => "output",
        _ => head.trim_start_matches("\\subsection").trim_start_matches("\\section"),
    };
    let words = head.split(|character: char| !character.is_alphabetic()).map(phrases::folded);
    let words: Vec<_> = words.filter(|word| !word.is_empty() && word != "copy").collect();
    let (heading, length) = phrases::heading(&words)?;
    // "Note: …" is a sentence of its section, and "input.txt" is a name.
    // "Answer: 5" may well be a line of a sample.
    let opens_text = !matches!(heading, Heading::Story | Heading::Examples | Heading::SampleOutput)
        && !line[head.len().min(line.len())..].starts_with(".t");
    (length == words.len() && (rest.is_empty() || opens_text)).then(|| Title {
        heading,
        is_numbered: head.contains(|character: char| character.is_ascii_digit())
            && !head.starts_with(|first: char| first.is_ascii_digit()),
        rest: Some(rest).filter(|rest| !rest.is_empty()),
    })
}
