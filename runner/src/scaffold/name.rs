//! Names that work as files on every system.

use anyhow::{Result, bail};
use heck::ToSnakeCase;

use crate::model::with_help;

const LONGEST: usize = 64;

/// In snake case, as cargo-generate spells it.
pub fn problem_name(given: &str) -> Result<String> {
    let name = given.strip_suffix(".rs").unwrap_or(given).to_snake_case();
    let advice = "use letters, digits and underscores, as in `two_sum` or `1850a`";
    let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
    if given.contains(is_odd) || given.starts_with('.') {
        bail!(with_help(format!("`{given}` is a path, not a name"), advice));
    }
    if name.is_empty() {
        bail!(with_help(format!("`{given}` has no letter or digit to make a name of"), advice));
    }
    if name.chars().count() > LONGEST {
        bail!(with_help("the name is too long", format!("keep to {LONGEST} characters")));
    }
    if is_reserved(&name) {
        let help = format!("try `{name}_problem`");
        bail!(with_help(format!("`{name}` is the name of a device on Windows"), help));
    }
    Ok(name)
}

/// Always usable, and in Latin letters whatever the title is in.
pub fn name_from_title(title: &str) -> String {
    // A soft sign becomes an apostrophe, which would split its word.
    let mut name = deunicode::deunicode(title).replace(['\'', '"'], "").to_snake_case();
    name.truncate(name.floor_char_boundary(LONGEST - 4));
    match name.trim_end_matches('_') {
        "" => "problem".into(),
        name if is_reserved(name) => format!("{name}_problem"),
        name => name.into(),
    }
}

fn is_reserved(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// A relative path that every system takes, that stays in its folder, and that is not hidden.
pub fn portable(path: &str) -> String {
    let part = |part: &str| {
        let plain = part.replace(|c: char| c.is_control() || "\\:*?\"<>|~#".contains(c), "_");
        let plain = plain.trim_matches(['.', ' ']);
        if plain.is_empty() || is_reserved(plain) { format!("_{plain}") } else { plain.into() }
    };
    path.split('/').map(part).collect::<Vec<_>>().join("/")
}
