//! Which problem is meant by a contest's letter, or by no word at all.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::{Settings, Workspace};
use crate::model::{Diagnostic, some_of, with_help};

/// A problem's place in a contest.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub contest: String,
    pub letter: String,
}

impl Entry {
    pub fn at(url: &str) -> Option<Entry> {
        let parts: Vec<_> = url.split(['?', '#']).next()?.trim_end_matches('/').split('/').collect();
        let (contest, letter) = match parts[..] {
            [.., "contest" | "gym" | "compete", contest, "problem", letter]
            | [.., "problemset", "problem", contest, letter] => (contest, letter.to_owned()),
            [.., "contests", contest, "tasks", task] => (contest, task.rsplit('_').next()?.to_owned()),
            _ => return None,
        };
        // Eolymp, and AtCoder's first contests, count their problems.
        let letter = match letter.parse::<u8>() {
            Ok(number @ 1..=26) => char::from(b'A' + number - 1).to_string(),
            _ => letter.to_uppercase(),
        };
        Some(Entry { contest: contest.into(), letter })
    }

    pub fn of_problem(workspace: &Workspace, name: &str) -> Option<Entry> {
        let settings = Settings::read(&workspace.tests_folder(name).ok()?.join("problem.toml")).ok()?;
        match settings.contest.zip(settings.letter) {
            Some((contest, letter)) => Some(Entry { contest, letter }),
            None => Entry::at(&settings.url?),
        }
    }
}

/// Letters and digits alone, in one case: `abc166_a` is `ABC166A`.
fn plain(word: &str) -> String {
    word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

impl Workspace {
    /// `C` is of the contest that was imported last, and `1998C` of any.
    pub(super) fn by_letter(&self, word: &str, names: &[String]) -> Result<Option<String>> {
        let mut entries = Vec::new();
        for name in names {
            let folder = self.tests_folder(name)?;
            let made = folder.metadata().and_then(|folder| folder.created().or(folder.modified()));
            if let Some(entry) = Entry::of_problem(self, name) {
                entries.push((made.unwrap_or(SystemTime::UNIX_EPOCH), entry, name));
            }
        }
        entries.sort_by_key(|(made, ..)| std::cmp::Reverse(*made));
        let Some((_, latest, _)) = entries.first() else { return Ok(None) };
        let word = plain(word);
        let full_name = |entry: &Entry| plain(&entry.contest) + &plain(&entry.letter);
        let is_meant = |entry: &Entry| {
            full_name(entry) == word || (entry.contest == latest.contest && plain(&entry.letter) == word)
        };
        if let Some((_, _, name)) = entries.iter().find(|(_, entry, _)| is_meant(entry)) {
            return Ok(Some((*name).clone()));
        }
        let earlier = entries.iter().filter(|(_, entry, _)| plain(&entry.letter) == word);
        let earlier: Vec<_> = earlier.map(|(_, entry, _)| full_name(entry)).collect();
        if !earlier.is_empty() {
            bail!(with_help(
                format!("the latest contest, {}, has no problem {word} here", latest.contest),
                format!("for an earlier one, write {}", some_of(&earlier, 4))
            ));
        }
        Ok(None)
    }

    /// The problem of the current folder, or else the one whose source was saved last.
    pub fn current(&self) -> Result<(String, Diagnostic)> {
        let names = self.names()?;
        let here = std::env::current_dir()?.canonicalize()?;
        let taking =
            |name: &String, why: &str| (name.clone(), Diagnostic::note(format!("taking {name}, {why}")));
        for name in &names {
            if self.tests_folder(name)?.canonicalize().is_ok_and(|folder| here.starts_with(folder)) {
                return Ok(taking(name, "the problem of this folder"));
            }
        }
        let sources = self.sources()?.iter().filter(|(name, _)| names.contains(name));
        let saved =
            sources.filter_map(|(name, twins)| Some((twins[0].metadata().ok()?.modified().ok()?, name)));
        let (_, name) = saved
            .max()
            .context(with_help("there is no problem here yet", "make one with `runner new NAME`"))?;
        Ok(taking(name, "the problem that was edited last"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_its_contest_and_letter() {
        for (url, wanted) in [
            ("https://codeforces.com/contest/1998/problem/C?locale=en", Some(("1998", "C"))),
            ("https://codeforces.com/problemset/problem/1658/d1/", Some(("1658", "D1"))),
            ("https://atcoder.jp/contests/abc166/tasks/abc166_f", Some(("abc166", "F"))),
            ("https://eolymp.com/uk/compete/x7k/problem/3", Some(("x7k", "C"))),
            ("https://eolymp.com/uk/problems/3", None),
        ] {
            let wanted =
                wanted.map(|(contest, letter)| Entry { contest: contest.into(), letter: letter.into() });
            assert_eq!(Entry::at(url), wanted, "{url}");
        }
    }
}
