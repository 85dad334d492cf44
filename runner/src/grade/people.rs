//! Decides which files are one person's. It never merges two people on a guess, and never splits one.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::names::{Owner, folded, identity};
use super::roster::{self, Pupil};
use crate::model::some_of;

/// What tells one sender from another: the name, the group, and the number if that tells two apart.
type SenderKey = (String, String, String);

pub struct People {
    /// The name on the scoreboard, or why there is none.
    names: BTreeMap<SenderKey, Result<String, String>>,
    /// The names that more than one person has, by their numbers.
    shared: BTreeSet<String>,
    pub everybody: Vec<String>,
}

impl People {
    /// With `keeps_numbers`, a person has the same number in every download.
    pub fn of(owners: &[&Owner], keeps_numbers: bool, roster: Option<&[Pupil]>) -> People {
        let mut numbers = BTreeMap::new();
        let mut shared = BTreeSet::new();
        let is_numbered =
            |owner: &&&Owner| !owner.number.is_empty() && (keeps_numbers || owner.problem.is_some());
        for owner in owners.iter().filter(is_numbered) {
            let name = identity(owner.student.as_deref().unwrap_or_default());
            // Nobody hands in one assignment under two numbers.
            let assignment = if keeps_numbers { None } else { owner.problem };
            if *numbers.entry((name.clone(), assignment)).or_insert(&owner.number) != &owner.number {
                shared.insert(name);
            }
        }
        let mut people = People { names: BTreeMap::new(), shared, everybody: Vec::new() };
        let mut senders = BTreeMap::new();
        for owner in owners {
            if let Some(key) = people.key(owner) {
                senders.entry(key).or_insert(*owner);
            }
        }
        match roster {
            Some(roster) => people.follow(roster, &senders),
            None => people.name_all(&senders),
        }
        people
    }

    fn key(&self, owner: &Owner) -> Option<SenderKey> {
        let name = identity(owner.student.as_ref()?);
        let number = if self.shared.contains(&name) { owner.number.clone() } else { String::new() };
        Some((name, folded(&owner.group), number))
    }

    /// `None` if the file names nobody.
    pub fn name_of(&self, owner: &Owner) -> Option<&Result<String, String>> {
        self.names.get(&self.key(owner)?)
    }

    fn name_all(&mut self, senders: &BTreeMap<SenderKey, &Owner>) {
        for (key, owner) in senders {
            let name: String = owner.student.as_deref().unwrap_or_default().nfc().collect();
            let is_in_two_groups = senders.keys().any(|other| other.0 == key.0 && other.1 != key.1);
            let name = qualified(&name, if is_in_two_groups { &owner.group } else { "" }, &key.2);
            self.everybody.push(name.clone());
            self.names.insert(key.clone(), Ok(name));
        }
    }

    fn follow(&mut self, roster: &[Pupil], senders: &BTreeMap<SenderKey, &Owner>) {
        for (row, pupil) in roster.iter().enumerate() {
            let namesakes: Vec<_> =
                roster.iter().filter(|other| identity(&other.name) == identity(&pupil.name)).collect();
            let has_twin = namesakes.iter().filter(|other| other.group == pupil.group).count() > 1;
            let number = if has_twin { (row + 1).to_string() } else { String::new() };
            let group = if namesakes.len() > 1 { &pupil.group } else { "" };
            self.everybody.push(qualified(&pupil.name, group, &number));
        }
        let rows_of = |owner: &Owner| {
            roster::matches(roster, owner.student.as_deref().unwrap_or_default(), &owner.group)
        };
        let rows: BTreeMap<_, _> = senders.iter().map(|(key, owner)| (key, rows_of(owner))).collect();
        for (key, own) in &rows {
            let sender = senders[key].student.as_deref().unwrap_or_default();
            let are_apart = |one: &str, other: &str| one != other && !one.is_empty() && !other.is_empty();
            let has_rival = rows.iter().any(|(other, theirs)| {
                theirs == own && (are_apart(&other.1, &key.1) || are_apart(&other.2, &key.2))
            });
            let fitting: Vec<_> = own.iter().map(|&row| &self.everybody[row]).collect();
            let name = match fitting[..] {
                [] => Err(format!("`{sender}` is not in the roster: add the name there, or rename the file")),
                [one] if has_rival => Err(format!(
                    "two people's files fit {one}: put both in the roster, each with a class or a fuller name"
                )),
                [one] => Ok(one.clone()),
                _ => Err(format!(
                    "`{sender}` fits {}: put the full name in the file's or the folder's name",
                    some_of(&fitting, 4)
                )),
            };
            self.names.insert((*key).clone(), name);
        }
    }
}

fn qualified(name: &str, group: &str, number: &str) -> String {
    let name = if group.is_empty() { name.into() } else { format!("{group}/{name}") };
    if number.is_empty() { name } else { format!("{name} ({number})") }
}
