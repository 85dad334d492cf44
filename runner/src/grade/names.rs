//! Whose a file is, and for which problem, by its path alone.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// Words of a file's name that are not its author's.
const FILLERS: &str =
    "task problem zadacha zavdannia solution sol main program code final new old fixed copy kopiia lib";
/// With a number or a letter, they name a piece of work.
const WORK: &str = "src bin solutions submissions homework hw dz lab day week tour tur round problems version attempt try v old new final";
/// The same for a set of students.
const GROUPS: &str = "class klas klass group grupa gruppa";

/// A problem's name and its letter, each folded.
pub struct Aliases(Vec<String>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub student: Option<String>,
    /// Such as `9A`. Two students may have one name in two groups.
    pub group: String,
    /// A course system's number for the student or for the hand-in.
    pub number: String,
    /// An index into the aliases.
    pub problem: Option<usize>,
    /// The name can be read as either of two students, each with another problem.
    pub is_ambiguous: bool,
}

/// What the class as a whole shows of its layout.
#[derive(Default)]
pub struct Matcher {
    problems: Vec<Aliases>,
    /// The top folders are problems, and not students.
    is_by_problem: bool,
    /// The top folders hold the students' folders.
    is_by_group: bool,
    /// In a file's name, the problem comes before the student.
    is_problem_first: Option<bool>,
    /// How every file's name starts, as with `hw1_`.
    prefix: String,
}

pub fn is_among(word: &str, words: &str) -> bool {
    let word = folded(word);
    words.split_whitespace().any(|known| known == word)
}

/// Latin letters and digits in one case, so that `Сума` is `suma`.
pub fn folded(text: &str) -> String {
    // A lone Cyrillic letter stands for the Latin one that it looks like.
    let twins = [("В", "b"), ("С", "c"), ("Н", "h"), ("с", "c"), ("в", "b")];
    if let Some((_, latin)) = twins.iter().find(|(cyrillic, _)| *cyrillic == text) {
        return (*latin).into();
    }
    let latin = deunicode::deunicode(&text.to_lowercase());
    latin.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

/// The words of a name as they were written. `OlenaSum` has two, and so has `task1`.
pub fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let is_separator = |c: char| c.is_whitespace() || (c.is_ascii_punctuation() && c != '\'');
    for chunk in name.split(is_separator).filter(|chunk| !chunk.is_empty()) {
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

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_filler(word: &str) -> bool {
    is_among(word, FILLERS)
}

/// What tells one student from another: `Olena_K` is `olena k`, and `Olena-K` is somebody else.
pub fn identity(student: &str) -> String {
    let plain: String = student.to_lowercase().nfc().collect();
    plain.replace('_', " ").replace(['’', 'ʼ'], "'").split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Aliases {
    pub fn of(name: &str, letter: Option<&str>) -> Aliases {
        // An import names a problem `c_big_sum`.
        let title = letter.and_then(|letter| name.strip_prefix(&format!("{}_", letter.to_lowercase())));
        Aliases([Some(name), letter, title].into_iter().flatten().map(folded).collect())
    }
}

impl Matcher {
    /// `sources` are the paths of the class's solutions.
    pub fn new(problems: Vec<Aliases>, top_folders: &[&str], sources: &[&str]) -> Matcher {
        let mut matcher = Matcher { problems, ..Matcher::default() };
        let named = top_folders.iter().filter(|folder| matcher.is_problem(folder)).count();
        matcher.is_by_problem = 2 * named > top_folders.len();
        matcher.is_by_group = !matcher.is_by_problem && matcher.has_groups(sources);
        let loose = sources.iter().filter(|path| path.split('/').rev().skip(1).all(is_sorter));
        let stems: Vec<_> = loose.map(|path| stem(path)).collect();
        matcher.prefix = matcher.common_prefix(&stems);
        let is_first = |stem: &&str| {
            let readings = matcher.readings(stem.strip_prefix(&matcher.prefix).unwrap_or(stem));
            let [only] = &readings[..] else { return None };
            (!only.rest.is_empty()).then_some(only.is_first)
        };
        let (first, last): (Vec<_>, Vec<_>) =
            stems.iter().filter_map(is_first).partition(|is_first| *is_first);
        matcher.is_problem_first = (first.len() != last.len()).then_some(first.len() > last.len());
        matcher
    }

    /// Every solution is two folders deep, and in some top folder two of them hold the same problem.
    fn has_groups(&self, sources: &[&str]) -> bool {
        let mut seen = std::collections::HashMap::new();
        let mut has_twins = false;
        for path in sources {
            let folders: Vec<_> =
                path.split('/').rev().skip(1).filter(|it| !is_sorter(it) && !self.is_problem(it)).collect();
            let [.., inner, top] = folders[..] else { return false };
            has_twins |= *seen.entry((top, self.owner(path).problem)).or_insert(inner) != inner;
        }
        has_twins
    }

    /// The first word that all the names share, unless it is a problem or the only name in them.
    fn common_prefix(&self, stems: &[&str]) -> String {
        let Some(end) = stems.first().and_then(|first| first.find(['_', '-', ' '])) else {
            return String::new();
        };
        let prefix = &stems[0][..=end];
        let names_both = |stem: &&str| {
            stem.strip_prefix(prefix)
                .is_some_and(|rest| self.readings(rest).iter().any(|reading| !reading.rest.is_empty()))
        };
        let is_name_first =
            stems.iter().all(|stem| self.readings(stem).iter().all(|reading| reading.is_last));
        let is_shared =
            stems.len() > 1 && stems.iter().all(names_both) && !self.is_problem(prefix) && !is_name_first;
        if is_shared { prefix.into() } else { String::new() }
    }

    pub fn is_problem(&self, name: &str) -> bool {
        self.readings(name).iter().any(|reading| reading.rest.is_empty())
    }

    /// The student that a top folder stands for.
    pub fn student_of(&self, folder: &str) -> Option<String> {
        (!self.is_by_problem && !self.is_by_group && !is_sorter(folder)).then(|| folder.into())
    }

    pub fn owner(&self, path: &str) -> Owner {
        let mut folders: Vec<_> = path.split('/').rev().skip(1).collect();
        folders.reverse();
        let top = if self.is_by_group { folders.iter().position(|folder| !is_sorter(folder)) } else { None };
        let top = top.map(|at| folders.remove(at));
        let outer = folders.iter().copied().take_while(|folder| is_sorter(folder) || self.is_problem(folder));
        let groups = top.into_iter().chain(outer.filter(|folder| is_group(folder)));
        let mut owner = Owner { group: groups.collect::<Vec<_>>().join("/"), ..Owner::default() };
        folders.retain(|folder| !is_sorter(folder) || self.is_problem(folder));

        // A student's own folder names no problem, whatever the student is called.
        let problem_folder = (self.is_by_problem && !folders.is_empty()).then(|| folders.remove(0));
        let own_folder = (!folders.is_empty()).then(|| folders.remove(0));
        let stem = stem(path);
        let stem = if own_folder.is_none() { stem.strip_prefix(&self.prefix).unwrap_or(stem) } else { stem };
        let in_stem = self.readings(stem);
        let problem_of = |name: &str| Some(self.readings(name).pop()?.problem);
        owner.student = own_folder.map(String::from);
        if let Some(problem) = problem_folder.and_then(problem_of) {
            owner.problem = Some(problem);
            let rest = in_stem.into_iter().find(|reading| reading.problem == problem);
            let name = rest.map_or_else(|| without_fillers(stem, &words(stem)), |reading| reading.rest);
            owner.student.get_or_insert(name);
        } else if let Some(folder) = own_folder {
            owner.problem = problem_of(stem).or_else(|| folders.into_iter().find_map(problem_of));
            // `olena_sum/main.rs` has both names in its folder.
            let joined = self.readings(folder).into_iter().filter(|reading| !reading.rest.is_empty());
            if owner.problem.is_none() {
                self.choose(joined.collect(), &mut owner);
            }
        } else {
            self.choose(in_stem, &mut owner);
        }
        owner.student.take_if(|name| name.is_empty());
        owner
    }

    /// Of two readings, as of `max_sum`, the one in the order that the rest of the class uses.
    fn choose(&self, mut readings: Vec<NameSplit>, owner: &mut Owner) {
        if readings.len() > 1 {
            readings.retain(|reading| Some(reading.is_first) == self.is_problem_first);
            owner.is_ambiguous = readings.len() != 1;
        }
        if let [reading] = &readings[..] {
            owner.problem = Some(reading.problem);
            owner.student = Some(reading.rest.clone());
            owner.group += &reading.group;
        }
    }

    /// Each problem that is a row of the name's words and no part of a longer one. Those at an end of the name come first.
    fn readings(&self, name: &str) -> Vec<NameSplit> {
        let words = words(name);
        let folded: Vec<_> = words.iter().map(|word| folded(word)).collect();
        let rows = (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
        let with_problem = |row: Range<usize>| {
            let text = folded[row.clone()].concat();
            Some((self.problems.iter().position(|aliases| aliases.0.contains(&text))?, row, text.len()))
        };
        let found: Vec<_> = rows.filter_map(with_problem).collect();
        let is_inside_longer = |row: &Range<usize>| {
            found.iter().any(|(_, other, _)| other != row && other.start <= row.start && row.end <= other.end)
        };
        // A contest's letter may be an initial, so a whole name outranks it.
        let has_whole_name = found.iter().any(|(.., length)| *length > 1);
        let is_best = |row, length| !is_inside_longer(row) && (length > 1 || !has_whole_name);
        let best = found.iter().filter(|(_, row, length)| is_best(row, *length));
        let mut readings: Vec<_> =
            best.map(|(problem, row, _)| NameSplit::of(name, &words, *problem, row.clone())).collect();
        if readings.iter().any(|reading| reading.is_first || reading.is_last) {
            readings.retain(|reading| reading.is_first || reading.is_last);
        }
        // In `sum - Olena Max`, the dash parts the two.
        if let Some((left, right)) = name.split_once(" - ")
            && readings.len() > 1
        {
            readings.retain(|reading| reading.rest == left.trim() || reading.rest == right.trim());
        }
        readings
    }
}

/// A name, parted into a problem and the rest.
struct NameSplit {
    problem: usize,
    rest: String,
    group: String,
    /// Where the problem stands, words that name nobody aside.
    is_first: bool,
    is_last: bool,
}

impl NameSplit {
    fn of(name: &str, words: &[&str], problem: usize, row: Range<usize>) -> NameSplit {
        let before = without_fillers(name, &words[..row.start]);
        let after = &words[row.end..];
        // What follows the problem after a name is a version, as in `olena_sum_v2`.
        let is_version = |word: &&str| is_number(word) || word.eq_ignore_ascii_case("v") || is_filler(word);
        let is_last = after.iter().all(is_version);
        let is_first = before.is_empty() || (is_sorter(&before) && !is_last);
        let group = if is_first && is_group(&before) { before.clone() } else { String::new() };
        let rest = if is_first && !is_last { without_fillers(name, after) } else { before };
        NameSplit { problem, rest, group, is_first, is_last }
    }
}

/// Without the `.txt` that Notepad adds, and the `(1)` of a second download.
pub fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    let file = file.strip_suffix(".txt").filter(|name| name.contains('.')).unwrap_or(file);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    match stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((original, number)) if number.parse::<u32>().is_ok() => original.trim_end(),
        _ => stem,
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

fn is_numbered(name: &str, kinds: &str) -> bool {
    let words = words(name);
    let is_label = |word: &&str| word.chars().count() <= 2 || is_number(word);
    let is_kind = |word: &&str| {
        is_among(word, kinds)
            && (word.len() > 1 || words.get(1).is_some_and(|next| next.parse::<u32>().is_ok()))
    };
    words.iter().any(is_kind) && words.iter().all(|word| is_kind(word) || is_label(word))
}

/// Such as `9A` or `Group 101`.
pub fn is_group(name: &str) -> bool {
    let is_form = matches!(words(name)[..], [year, letter] if year.len() <= 2 && year.parse::<u8>().is_ok() && letter.chars().count() == 1);
    is_form || is_numbered(name, GROUPS)
}

/// It sorts the work or the students, and is nobody's name.
fn is_sorter(name: &str) -> bool {
    is_group(name) || is_numbered(name, WORK)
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
        let sources: Vec<_> = cases.iter().map(|case| case.0).collect();
        let matcher = Matcher::new(aliases.collect(), top_folders, &sources);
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
                ("sum - Max Bilyk.py", "Max Bilyk", "sum"),
                ("sum - Ivan Tkach(1).py", "Ivan Tkach", "sum"),
            ],
        );
    }

    #[test]
    fn the_class_shows_which_part_is_the_name() {
        owners(&[], &[("hw1_sum_max.py", "max", "sum"), ("hw1_sum_oleh.py", "oleh", "sum")]);
        owners(&[], &[("autumn_sum_max.py", "max", "sum"), ("autumn_sum_oleh.py", "oleh", "sum")]);
        owners(&[], &[("max_sum.py", "", "")]);
        owners(&["Lions"], &[("Lions/ira/sum.py", "ira", "sum"), ("Lions/ola/sum.py", "ola", "sum")]);
        owners(&["ira"], &[("ira/App1/sum.py", "ira", "sum"), ("ira/App2/max.py", "ira", "max")]);
    }
}
