//! Changes some keys of a user's TOML file, and keeps its comments, its order and its line ends.

use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::DocumentMut;

use crate::clean_text::Text;
use crate::model::{MIB, Quirk, with_help};

/// A missing file is made.
pub fn edit_toml(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    let cannot = || format!("cannot update {}", path.display());
    let mut before = String::new();
    let mut has_crlf = false;
    if path.exists() {
        let text = Text::open(path, true)?;
        let not_utf8 =
            || with_help(format!("{}: it is not UTF-8", cannot()), "save it as UTF-8 in your editor");
        before = String::from_utf8(text.bytes(16 * MIB)?).ok().with_context(not_utf8)?;
        has_crlf = text.quirks.borrow().contains(&Quirk::Crlf);
    }
    let mut document: DocumentMut = before.parse().with_context(cannot)?;
    change(&mut document).with_context(cannot)?;
    let after = document.to_string();
    if after == before {
        return Ok(());
    }
    let after = if has_crlf { after.replace('\n', "\r\n") } else { after };
    crate::files::replace(path, after.as_bytes())
}
