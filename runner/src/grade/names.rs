//! Whose a file is, and for which problem, by its path alone.

use heck::ToSnakeCase;

/// Words of a file's name that are not its author's.
const FILLERS: [&str; 16] = [
    "task",
    "problem",
    "zadacha",
    "zavdannia",
    "solution",
    "sol",
    "main",
    "program",
    "code",
    "final",
    "new",
    "old",
    "fixed",
    "copy",
    "kopiia",
    "lib",
];
/// Folders that sort the work, and are nobody's name.
const SORTERS: [&str; 14] = [
    "src",
    "bin",
    "solutions",
    "submissions",
    "homework",
    "day",
    "tour",
    "tur",
    "round",
    "class",
    "klas",
    "group",
    "grupa",
    "problems",
];

/// A problem's name and its letter, each folded.
pub struct Aliases(Vec<String>);

#[derive(Debug, Default, PartialEq)]
pub struct Owner {
    pub student: Option<String>,
    /// An index into the aliases.
    pub problem: Option<usize>,
}

pub struct Matcher {
    problems: Vec<Aliases>,
    /// The top folders are problems, and not students.
    is_by_problem: bool,
}

/// Latin letters and digits in one case, so that `Сума` is `suma`.
fn folded(text: &str) -> String {
    // A lone Cyrillic letter stands for the Latin one that it looks like.
    let twins = [("В", "b"), ("С", "c"), ("Н", "h"), ("с", "c"), ("в", "b")];
    match twins.iter().find(|(cyrillic, _)| *cyrillic == text) {
        Some((_, latin)) => (*latin).into(),
        None => deunicode::deunicode(&text.to_lowercase())
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
            .to_lowercase(),
    }
}

/// The words of a name as they were written. `OlenaSum` has two, and so has `task1`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for chunk in name
        .split(|c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '\''))
        .filter(|chunk| !chunk.is_empty())
    {
        let mut start = 0;
        for ((_, before), (at, c)) in chunk.char_indices().zip(chunk.char_indices().skip(1)) {
            if (before.is_lowercase() && c.is_uppercase()) || before.is_numeric() != c.is_numeric() {
                words.push(&chunk[start..at]);
                start = at;
            }
        }
        words.push(&chunk[start..]);
    }
    words
}

fn is_filler(word: &str) -> bool {
    FILLERS.contains(&&*folded(word))
}

/// What tells one student from another: `Olena_K` is `olena k`.
pub fn identity(student: &str) -> String {
    let plain = student.to_lowercase().to_snake_case();
    if plain.is_empty() { student.into() } else { plain }
}

impl Aliases {
    pub fn of(name: &str, letter: Option<&str>) -> Aliases {
        // An import names a problem `c_big_sum`.
        let title = letter.and_then(|letter| name.strip_prefix(&format!("{}_", letter.to_lowercase())));
        Aliases([Some(name), letter, title].into_iter().flatten().map(folded).collect())
    }
}

impl Matcher {
    pub fn new(problems: Vec<Aliases>, top_folders: &[&str]) -> Matcher {
        let mut matcher = Matcher { problems, is_by_problem: false };
        let named = top_folders.iter().filter(|folder| matcher.is_problem(folder)).count();
        matcher.is_by_problem = 2 * named > top_folders.len();
        matcher
    }

    pub fn is_problem(&self, name: &str) -> bool {
        self.problem_in(name).is_some_and(|(_, rest)| rest.is_empty())
    }

    /// The student that a top folder stands for.
    pub fn student_of(&self, folder: &str) -> Option<String> {
        (!self.is_by_problem && !is_sorter(folder)).then(|| folder.into())
    }

    pub fn owner(&self, path: &str) -> Owner {
        let mut folders: Vec<_> = path.split('/').collect();
        let file = folders.pop().unwrap_or_default();
        // Notepad adds `.txt`.
        let file = file.strip_suffix(".txt").filter(|name| name.contains('.')).unwrap_or(file);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let in_stem = self.problem_in(stem);

        // A student's own folder names no problem, whatever the student is called.
        let own =
            if self.is_by_problem { None } else { folders.iter().position(|folder| !is_sorter(folder)) };
        let mut named = (0..folders.len())
            .filter(|&at| Some(at) != own)
            .filter_map(|at| Some((at, self.problem_in(folders[at])?.0)));
        let in_folder = named.next().filter(|_| self.is_by_problem || in_stem.is_none());
        let problem = in_folder.map(|(_, problem)| problem).or(in_stem.as_ref().map(|(problem, _)| *problem));

        let is_student = |at: &usize| Some(*at) != in_folder.map(|(at, _)| at) && !is_sorter(folders[*at]);
        let by_folder = (0..folders.len()).find(is_student).map(|at| folders[at].to_owned());
        let by_stem = match in_stem {
            Some((found, rest)) if Some(found) == problem => Some(rest),
            _ if problem.is_some() => Some(without_fillers(stem, &words(stem))),
            _ => None,
        };
        // `olena_sum/main.rs` has both names in its folder.
        let joined = own
            .filter(|_| problem.is_none())
            .and_then(|at| self.problem_in(folders[at]))
            .filter(|(_, rest)| !rest.is_empty());
        match joined {
            Some((problem, rest)) => Owner { student: Some(rest), problem: Some(problem) },
            None => Owner { student: by_folder.or(by_stem).filter(|name| !name.is_empty()), problem },
        }
    }

    /// The longest problem that is a row of the name's words, the last among equals, and the rest of the name.
    fn problem_in(&self, name: &str) -> Option<(usize, String)> {
        let words = words(name);
        let folded: Vec<_> = words.iter().map(|word| folded(word)).collect();
        let mut best: Option<(usize, usize, std::ops::Range<usize>)> = None;
        for start in 0..words.len() {
            for end in start + 1..=words.len() {
                let row = folded[start..end].concat();
                let problem = self.problems.iter().position(|aliases| aliases.0.contains(&row));
                if let Some(problem) =
                    problem.filter(|_| best.as_ref().is_none_or(|(length, ..)| row.len() >= *length))
                {
                    best = Some((row.len(), problem, start..end));
                }
            }
        }
        let (_, problem, row) = best?;
        // What follows the problem after a name is a version, as in `olena_sum (2)`.
        let before = without_fillers(name, &words[..row.start]);
        let after = &words[row.end..];
        let is_version = |word: &&str| {
            word.bytes().all(|byte| byte.is_ascii_digit())
                || word.eq_ignore_ascii_case("v")
                || is_filler(word)
        };
        Some((
            problem,
            if before.is_empty() && !after.iter().all(is_version) {
                without_fillers(name, after)
            } else {
                before
            },
        ))
    }
}

/// The part of `name` from the first of these words to the last, less fillers at its ends.
fn without_fillers(name: &str, words: &[&str]) -> String {
    let offset = |word: &str| word.as_ptr().addr() - name.as_ptr().addr();
    let mut real = words.iter().filter(|word| !is_filler(word));
    let Some(first) = real.next() else { return String::new() };
    let last = real.next_back().unwrap_or(first);
    name[offset(first)..offset(last) + last.len()].into()
}

fn is_sorter(folder: &str) -> bool {
    let words = words(folder);
    let is_form = matches!(words[..], [year, letter] if year.len() <= 2 && year.parse::<u8>().is_ok() && letter.chars().count() == 1);
    let is_sorting = |word: &&str| SORTERS.contains(&&*folded(word));
    is_form
        || (words.iter().any(is_sorting)
            && words.iter().all(|word| is_sorting(word) || word.chars().count() <= 2))
}

/// Whether a file's name says nothing, as `main.cpp` does.
pub fn is_plain_name(path: &str) -> bool {
    let stem = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    words(&stem).into_iter().all(is_filler)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(top_folders: &[&str], cases: &[(&str, &str, &str)]) {
        let names = ["sum", "two_sum", "max", "сума", "c_big_one"];
        let aliases = names.iter().map(|name| Aliases::of(name, name.starts_with("c_").then_some("C")));
        let matcher = Matcher::new(aliases.collect(), top_folders);
        for (path, student, problem) in cases {
            let owner = matcher.owner(path);
            let found = (owner.student.unwrap_or_default(), owner.problem.map_or("", |index| names[index]));
            assert_eq!(found, (student.to_string(), *problem), "{path}");
        }
    }

    #[test]
    fn a_folder_for_each_student() {
        owners(
            &["olena", "Max", "Ігор"],
            &[
                ("olena/SUM.CPP", "olena", "sum"),
                ("olena/TwoSum.java", "olena", "two_sum"),
                ("olena/sum/src/main.rs", "olena", "sum"),
                ("Max/sum (2).py", "Max", "sum"),
                ("Max/main.py", "Max", ""),
                ("Ігор/СУМА.pas", "Ігор", "сума"),
                ("Ігор/Задача С.pas", "Ігор", "c_big_one"),
                ("7-A/olena/day1/big-one.cpp.txt", "olena", "c_big_one"),
                ("olena/summer.cpp", "olena", ""),
                ("olena_sum/src/main.rs", "olena", "sum"),
            ],
        );
    }

    #[test]
    fn a_folder_for_each_problem() {
        owners(
            &["Sum", "task C"],
            &[
                ("Sum/olena.cpp", "olena", "sum"),
                ("Sum/max.cpp", "max", "sum"),
                ("Sum/olena_sum.cpp", "olena", "sum"),
                ("task C/Olena K/main.cpp", "Olena K", "c_big_one"),
            ],
        );
    }

    #[test]
    fn both_names_in_the_files() {
        owners(
            &[],
            &[
                ("olena_sum.cpp", "olena", "sum"),
                ("sum-Olena.K.cpp", "Olena.K", "sum"),
                ("olena_two_sum_v2.cpp", "olena", "two_sum"),
                ("max_sum.py", "max", "sum"),
                ("student12_sum.py", "student12", "sum"),
                ("Мар'яна_Сума.py", "Мар'яна", "сума"),
                ("sum.py", "", "sum"),
            ],
        );
    }
}
