use serde::Deserialize;

use super::{Demands, Page, Prose};

#[derive(Clone, Debug, Deserialize)]
struct PageCase {
    text: String,
    read: String,
}

fn pages() -> std::collections::BTreeMap<String, PageCase> {
    toml::from_str(include_str!("../../tests/fixtures/pages.toml")).unwrap()
}

/// A line for each thing that was found.
fn summary(page: &Page) -> String {
    let mut lines = Vec::from_iter(page.judge.map(String::from));
    lines.extend(page.seconds.map(|seconds| format!("{seconds} s")));
    lines.extend(page.megabytes.map(|megabytes| format!("{megabytes} MiB")));
    lines.extend(page.tolerance.map(|error| format!("error {:e}", error as f32)));
    lines.extend(page.input_file.iter().chain(&page.output_file).cloned());
    lines.extend(page.allows_any_answer.then(|| "any answer".into()));
    lines.extend(page.allows_any_case.then(|| "any case".into()));
    lines.extend(page.is_interactive.then(|| "interactive".into()));
    for sample in &page.samples {
        lines.push(format!("{:?} {:?}", sample.input, sample.answer.as_deref().unwrap_or("none")));
    }
    lines.extend(page.doubts.clone());
    lines.join("\n") + "\n"
}

#[test]
fn each_page_is_read() {
    let mut misses = String::new();
    for (name, case) in pages() {
        let read = summary(&Page::read(&case.text).unwrap());
        if read != case.read {
            misses += &format!("\n{name}:\n{read}");
        }
    }
    assert!(misses.is_empty(), "{misses}");
}

#[test]
fn a_limit_is_read_in_every_unit() {
    let page = |limit: &str| Page::read(&format!("A\n{limit}\nInput\nn\n")).unwrap();
    for (words, megabytes) in [
        ("65536K", 64.0),
        ("262 144 KB", 256.0),
        ("262,144 KB", 256.0),
        ("1,024 MB", 1024.0),
        ("1 GB", 1024.0),
        ("64 Мб", 64.0),
    ] {
        assert_eq!(page(&format!("Memory limit: {words}")).megabytes, Some(megabytes), "{words}");
    }
    for (words, seconds) in
        [("2,000 ms", 2.0), ("1 minute", 60.0), ("1,5 s", 1.5), ("500 мс", 0.5), ("0.25 second", 0.25)]
    {
        assert_eq!(page(&format!("Time limit: {words}")).seconds, Some(seconds), "{words}");
    }
}

#[test]
fn a_title_does_not_swallow_the_limit_below_it() {
    let page =
        Page::read("# Wait a moment\n\nTime Limit: 2 sec / Memory Limit: 1024 MB\nInput\n$N$\n").unwrap();
    assert_eq!((page.seconds, page.megabytes), (Some(2.0), Some(1024.0)));
}

#[test]
fn the_menu_above_a_title_is_no_title() {
    assert_eq!(Page::read("Задачі\nПаркан\nВхідні дані\nЧисло n.\n").unwrap().title, "Паркан");
}

#[test]
fn a_subtraction_in_the_story_does_not_allow_the_answer_minus_one() {
    let allows = |story: &str| {
        let statement = format!("A\n{story}\nInput\nOne number N.\nOutput\nPrint the answer.\n");
        Demands::of(&Prose::of(&statement)).has_minus_one
    };
    assert!(!allows("There are N−1 roads.") && allows("If there is no road, the answer is −1."));
}

#[test]
fn every_sample_of_a_long_page_is_kept() {
    let samples: String = (1..=300)
        .map(|number| format!("Sample Input {number}\n{number}\nSample Output {number}\n0\n"))
        .collect();
    let page = Page::read(&format!("A\nInput\nOne number n.\nOutput\nZero.\n{samples}")).unwrap();
    assert_eq!((page.samples.len(), &*page.samples[299].input), (300, "300\n"));
}

#[test]
fn a_tolerance_is_read_in_every_notation_and_a_format_is_none() {
    let tolerance = |words: &str| Page::read(&format!("A\nInput\nn\nOutput\n{words}")).unwrap().tolerance;
    for words in [
        "The absolute or relative error must not exceed $10^{-6}$.",
        "Your answer is accepted if its error is at most 10−6.",
        "An error of 1e-6 is allowed.",
        "Print at least 6 digits after the decimal point.",
        "Відповідь виведіть з точністю до 0.000001.",
        "Выведите ответ с точностью не менее 6 знаков после запятой.",
    ] {
        assert!(tolerance(words).is_some_and(|error| (error / 1e-6 - 1.0).abs() < 1e-9), "{words}");
    }
    assert_eq!(tolerance("Print the mean with 2 digits after the decimal point."), None);
}
