//! Turns a cause and a language into the next step. The words are in advice.toml.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use crate::model::{Cause, Lang};

type AdviceByLanguage = BTreeMap<String, String>;

static TABLE: LazyLock<HashMap<Cause, AdviceByLanguage>> =
    LazyLock::new(|| toml::from_str(include_str!("advice.toml")).expect("the built-in table is valid"));

pub fn advice(cause: Cause, lang: Lang) -> Option<String> {
    let row = TABLE.get(&cause)?;
    let own = row.get(lang.key()).or(row.get(Lang::Other.key()));
    let sentences: Vec<_> = [row.get("all"), own, row.get("then")].into_iter().flatten().cloned().collect();
    (!sentences.is_empty()).then(|| sentences.join(". "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_is_told_about_another_language() {
        let own_words: [(&[Lang], &[&str]); 5] = [
            (
                &[Lang::Rust],
                &["Vec", "println!", "i64", "BufWriter", "unwrap", "thread::", "split_ascii", "`std`"],
            ),
            (&[Lang::C, Lang::Cpp], &["long long", "freopen", "scanf", "endl"]),
            (&[Lang::Python], &["sys.", "input()", "Python"]),
            (&[Lang::Java], &["BufferedReader", "PrintWriter", "System."]),
            (&[Lang::Pascal], &["writeln", "longint", "int64"]),
        ];
        for (cause, row) in TABLE.iter() {
            let is_known = |key: &String| key == "all" || key == "then" || Lang::named(key).key() == key;
            assert!(row.keys().all(is_known), "{cause:?}");
            for lang in Lang::KNOWN.into_iter().chain([Lang::Other]) {
                let text = advice(*cause, lang).unwrap_or_default();
                let foreign = own_words.iter().filter(|(owners, _)| !owners.contains(&lang));
                for word in foreign.flat_map(|(_, words)| *words) {
                    assert!(!text.contains(word), "{lang:?} is told `{word}` for {cause:?}");
                }
            }
        }
    }

    #[test]
    fn every_cause_has_a_row() {
        assert_eq!(TABLE.len(), Cause::NoAnswer as usize + 1);
    }
}
