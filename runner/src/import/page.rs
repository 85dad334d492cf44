//! A statement that was copied from a judge's page, or saved as text or Markdown.

use anyhow::Result;

use super::package::{Content, Package};
use crate::page::Page;

pub fn read(package: &mut Package, page: Page, statement: String) -> Result<()> {
    package.format = "a statement";
    package.title = page.title;
    package.statement = Some(statement);
    package.notes.extend(page.doubts);
    match page.seconds {
        Some(seconds) => package.set_limit("time_limit", &seconds.to_string(), "s")?,
        None => package.settings_notes.push("it states no time limit, so 1 s is assumed".into()),
    }
    match page.megabytes {
        Some(megabytes) => {
            package.set_limit("memory_limit", &(megabytes * 1024.0).round().to_string(), "KiB")?
        }
        None => package.settings_notes.push("it states no memory limit, so 128 MiB is assumed".into()),
    }
    let judge = page.judge.map(String::from);
    let files = [("input_file", page.input_file), ("output_file", page.output_file)];
    for (key, value) in [("url", page.url), ("judge", judge)].into_iter().chain(files) {
        if let Some(value) = value {
            package.set(key, value);
        }
    }
    if let Some(tolerance) = page.tolerance {
        package.set("checker", format!("float:{:e}", tolerance as f32));
    } else if page.allows_any_case {
        package.set("checker", "icpc");
    }
    if page.allows_any_answer && !page.is_interactive {
        package.set("several_answers", true);
        let note =
            "the statement allows any right answer, so an output that differs from a sample is UNCHECKED";
        package.settings_notes.push(note.into());
    }
    if page.is_interactive {
        package.is_interactive = true;
        package.lacks_helper("interactor", "a statement has none");
        if !page.samples.is_empty() {
            package.left_out.push("the samples: they show a dialogue, and are not tests".into());
        }
        return Ok(());
    }
    for (number, sample) in (1..).zip(page.samples) {
        package.add_content(
            format!("{number:02}"),
            Content::Text(sample.input),
            sample.answer.map(Content::Text),
        );
    }
    Ok(())
}
