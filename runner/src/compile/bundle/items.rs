//! Splits tokens into items, and reads the little of their syntax that bundling needs.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::languages::rust::tokens::{RustToken, matches, top_level, word};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    Impl,
    Trait,
    Alias,
    /// A function, a type, a constant or a static.
    Named,
    MacroRules,
    MacroCall,
    ExternCrate,
    InnerAttribute,
    #[default]
    Other,
}

/// Its numbers are indices of tokens.
#[derive(Clone, Default)]
pub struct RustItem {
    pub kind: ItemKind,
    pub name: String,
    /// With its attributes.
    pub range: Range<usize>,
    /// The `[` of each attribute.
    pub attributes: Vec<usize>,
    /// Its keyword, after any visibility.
    pub head: usize,
    /// The bracket that opens its last group, unless a `;` ends it with none.
    pub body: Option<usize>,
}

impl RustItem {
    /// The `[` of an attribute of that name.
    pub fn attribute(&self, tokens: &[RustToken], name: &str) -> Option<usize> {
        self.attributes.iter().copied().find(|open| word(tokens, open + 1) == name)
    }

    pub fn inside(&self, tokens: &[RustToken]) -> Range<usize> {
        self.body.map_or(0..0, |open| open + 1..tokens[open].close)
    }

    /// Whether a `#[cfg]` or `#[test]` keeps it out of every build on a judge.
    pub fn is_left_out(&self, tokens: &[RustToken], features: Option<&BTreeSet<String>>) -> bool {
        self.attributes.iter().any(|&open| match word(tokens, open + 1) {
            "test" | "bench" => true,
            "cfg" => holds(tokens, open + 3, features) == Some(false),
            _ => false,
        })
    }
}

/// Whether a condition of `cfg` holds. `None` if that depends on the judge.
fn holds(tokens: &[RustToken], at: usize, features: Option<&BTreeSet<String>>) -> Option<bool> {
    let parts = || {
        let inside = at + 2..tokens.get(at + 1).map_or(0, |open| open.close);
        let starts = top_level(tokens, inside).filter(|&part| matches(&tokens[part - 1..], &["(|,"]));
        starts.map(|part| holds(tokens, part, features)).collect::<Vec<_>>()
    };
    let decided_by = |value: bool| match parts() {
        parts if parts.contains(&Some(value)) => Some(value),
        parts => (!parts.contains(&None)).then_some(!value),
    };
    match word(tokens, at) {
        "test" | "doc" | "doctest" => Some(false),
        "feature" => Some(features?.iter().any(|name| name == word(tokens, at + 2).trim_matches('"'))),
        "not" => Some(!(*parts().first()?)?),
        "all" => decided_by(false),
        "any" => decided_by(true),
        _ => None,
    }
}

pub fn split(tokens: &[RustToken], range: Range<usize>) -> Vec<RustItem> {
    let mut items = Vec::new();
    let mut at = range.start;
    while at < range.end {
        let item = item_at(&tokens[..range.end], at);
        at = item.range.end;
        items.push(item);
    }
    items
}

fn item_at(tokens: &[RustToken], start: usize) -> RustItem {
    let mut item = RustItem { head: start, ..RustItem::default() };
    if matches(&tokens[start..], &["#", "!", "["]) {
        let end = tokens[start + 2].close + 1;
        return RustItem {
            kind: ItemKind::InnerAttribute,
            range: start..end,
            attributes: vec![start + 2],
            ..item
        };
    }
    let mut at = start;
    while matches(&tokens[at..], &["#", "["]) {
        item.attributes.push(at + 1);
        at = tokens[at + 1].close + 1;
    }
    if word(tokens, at) == "pub" {
        at = if word(tokens, at + 1) == "(" { tokens[at + 1].close + 1 } else { at + 1 };
    }
    while matches(&tokens[at..], &["unsafe|async|default", "fn|impl|trait|extern|unsafe"])
        || matches(&tokens[at..], &["const", "fn|unsafe|async|extern"])
        || matches(&tokens[at..], &["extern", "fn"])
    {
        at += 1;
    }
    if matches(&tokens[at..], &["extern", "_", "fn"]) {
        at += 2;
    }
    item.head = at;
    let keyword = word(tokens, at);
    let mut name_at = at + 1;
    item.kind = match keyword {
        "mod" => ItemKind::Module,
        "use" => ItemKind::Use,
        "impl" => ItemKind::Impl,
        "trait" => ItemKind::Trait,
        "type" => ItemKind::Alias,
        "fn" | "struct" | "enum" | "union" | "const" | "static" => ItemKind::Named,
        "macro_rules" => ItemKind::MacroRules,
        "extern" if word(tokens, at + 1) == "crate" => ItemKind::ExternCrate,
        "extern" | ";" | "" => ItemKind::Other,
        _ => ItemKind::MacroCall,
    };
    if matches!(item.kind, ItemKind::MacroRules | ItemKind::ExternCrate) || word(tokens, name_at) == "mut" {
        name_at += 1;
    }
    let has_value = matches!(keyword, "use" | "type" | "const" | "static");
    let mut end = tokens.len();
    for index in top_level(tokens, at..tokens.len()) {
        let token = &tokens[index];
        if item.kind == ItemKind::MacroCall && token.text == "!" {
            name_at = index.saturating_sub(1);
        }
        if token.close > index && matches!(item.kind, ItemKind::MacroCall | ItemKind::MacroRules) {
            item.body = Some(index);
        }
        // Braces round a const argument end nothing.
        let is_body = token.text == "{" && !has_value && !matches!(word(tokens, token.close + 1), ">" | ",");
        if is_body || token.text == ";" {
            item.body = if is_body { Some(index) } else { item.body };
            end = token.close + 1;
            break;
        }
    }
    RustItem { name: word(tokens, name_at).into(), range: start..end.max(start + 1), ..item }
}

/// One name that a `use` brings in.
#[derive(Clone)]
pub struct Import {
    pub path: Vec<String>,
    /// `*` for a glob.
    pub name: String,
}

/// `at` is the token after `use`.
pub fn imports(tokens: &[RustToken], at: usize) -> Vec<Import> {
    let mut found = Vec::new();
    use_tree(tokens, at, Vec::new(), &mut found);
    found
}

fn use_tree(tokens: &[RustToken], mut at: usize, mut path: Vec<String>, found: &mut Vec<Import>) {
    loop {
        match word(tokens, at) {
            "::" | "$" => {}
            "{" => {
                for start in top_level(tokens, at + 1..tokens[at].close) {
                    if start == at + 1 || word(tokens, start - 1) == "," {
                        use_tree(tokens, start, path.clone(), found);
                    }
                }
                return;
            }
            "*" => return found.push(Import { path, name: "*".into() }),
            "as" => return found.push(Import { path, name: word(tokens, at + 1).into() }),
            "self" if !path.is_empty() => {}
            name if !name.is_empty() && tokens[at].is_word() => path.push(name.into()),
            _ => return found.extend(path.last().cloned().map(|name| Import { path, name })),
        }
        at += 1;
    }
}
