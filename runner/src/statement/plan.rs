//! A description in the making, which still knows where in the statement each value comes from.

use std::rc::Rc;

use super::phrases::Sense;
use super::text::{Formula, Name};
use crate::description::tree::{self, Tree};

pub type Plan = Tree<Said>;
pub type DraftField = tree::Field<Said>;

/// What the statement and the samples say of one field.
#[derive(Clone, Default)]
pub struct Said {
    pub name: Option<Name>,
    /// Its token in the statement, and the noun that it was called by.
    pub at: usize,
    pub noun: Option<Sense>,
    /// What it is in the samples.
    pub seen: Rc<[String]>,
    /// How many the statement lists, even where the samples show one word.
    pub listed_length: Option<Formula>,
    /// The n of "a string of length n", where n is not read.
    pub length_name: Option<Name>,
    /// What the statement calls the first token of its kind of line.
    pub selector: Option<Name>,
    /// The samples have spaces in it.
    pub is_whole_line: bool,
}

impl Said {
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.seen.iter().filter_map(|word| word.parse().ok())
    }

    pub fn shows_zero(&self) -> bool {
        self.numbers().any(|number| number == 0.0)
    }

    pub fn is_called(&self, name: &Name) -> bool {
        self.name.as_ref().is_some_and(|own| own.key() == name.key())
    }

    /// The letter of its name, in lower case.
    pub fn base(&self) -> String {
        self.name.as_ref().map(|name| name.base.to_lowercase()).unwrap_or_default()
    }
}

/// `nm` for n times m, a flattened `n2` for n squared, and `nm2` for half of n times m.
pub fn product_of_letters(name: &Name, find: &dyn Fn(&Name) -> Option<Formula>) -> Option<Formula> {
    let letter = |letter: char| find(&Name { base: letter.into(), index: String::new() });
    match (&name.base.chars().collect::<Vec<_>>()[..], name.index.as_str()) {
        ([only], "2" | "3") => Some(letter(*only)?.op('^', Formula::number(&name.index))),
        ([first, second], "2") => Some(letter(*first)?.op('*', letter(*second)?).op('/', Formula::number(2))),
        ([first, second], "") => Some(letter(*first)?.op('*', letter(*second)?)),
        _ => None,
    }
}
