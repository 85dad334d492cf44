//! Judge profiles: the built-in table, changed or extended by runner.toml.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::de::{Deserialize, Deserializer, Error};

use crate::model::{Profile, Size, Version, parsed, suggest};

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeTable {
    #[serde(deserialize_with = "parsed")]
    rust: Option<Version>,
    date: Option<String>,
    #[serde(deserialize_with = "edition")]
    edition: Option<u16>,
    flags: Option<Vec<String>>,
    #[serde(deserialize_with = "parsed")]
    stack: Option<Size>,
    #[serde(deserialize_with = "parsed")]
    source_limit: Option<Size>,
    compiler: Option<PathBuf>,
}

/// Cargo.toml quotes an edition, so both spellings are met.
fn edition<'de, D: Deserializer<'de>>(source: D) -> Result<Option<u16>, D::Error> {
    let year = match toml::Value::deserialize(source)? {
        toml::Value::Integer(year) => year.try_into().ok(),
        other => other.as_str().and_then(|year| year.parse().ok()),
    };
    match year {
        Some(year @ 2015..) if year % 3 == 2015 % 3 => Ok(Some(year)),
        _ => Err(D::Error::custom("an edition is 2015, 2018, 2021 or 2024")),
    }
}

pub fn profile(name: Option<&str>, own: BTreeMap<String, JudgeTable>, root: &Path) -> Result<Profile> {
    let mut built_in: BTreeMap<String, JudgeTable> = toml::from_str(include_str!("judges.toml"))?;
    let mut own: BTreeMap<_, _> = own.into_iter().map(|(name, table)| (name.to_lowercase(), table)).collect();
    let name = name.unwrap_or("eolymp").to_lowercase();
    if !built_in.contains_key(&name) && !own.contains_key(&name) {
        let help = suggest(&name, built_in.keys().chain(own.keys()).map(String::as_str));
        bail!("unknown judge `{name}`\nhelp: {help} (a [judges.NAME] table in runner.toml adds one)");
    }
    let (own, base) = (own.remove(&name).unwrap_or_default(), built_in.remove(&name).unwrap_or_default());
    Ok(Profile {
        name,
        // The built-in date says nothing about the user's own version.
        date: own.date.or(base.date.filter(|_| own.rust.is_none())),
        rust: own.rust.or(base.rust),
        edition: own.edition.or(base.edition),
        flags: own.flags.or(base.flags),
        stack: own.stack.or(base.stack).map(|size| size.0),
        source_limit: own.source_limit.or(base.source_limit).map(|size| size.0),
        compiler: own.compiler.map(|path| root.join(path)),
    })
}
