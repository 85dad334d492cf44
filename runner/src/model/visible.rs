//! Makes bytes safe to print, and the invisible ones visible.

use std::fmt::Write;

/// A character that would steer a terminal, or pass unseen.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn push(shown: &mut String, c: char) {
    let _ = match c {
        '\r' => shown.write_str("\\r"),
        c if is_hidden(c) && c.is_ascii() => write!(shown, "\\x{:02X}", c as u8),
        c if is_hidden(c) => write!(shown, "\\u{{{:04X}}}", c as u32),
        c => shown.write_char(c),
    };
}

/// Prose with its lines and tabs kept, and every other control code escaped.
pub fn prose(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            c => push(&mut shown, c),
        }
    }
    shown
}

/// Data on one line: newlines, tabs and bytes that are not UTF-8 are drawn, and spaces on request.
pub fn data(bytes: &[u8], draw_spaces: bool) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' => shown.push('↵'),
                '\t' => shown.push('→'),
                ' ' if draw_spaces => shown.push('·'),
                c => push(&mut shown, c),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// A token inside a sentence, cut short if it is long.
pub fn quoted(bytes: &[u8]) -> String {
    let end = boundary(bytes, 40);
    let more = if end < bytes.len() { "…" } else { "" };
    format!("`{}{more}`", data(&bytes[..end], false))
}

/// `index`, moved back so that it does not split a UTF-8 character.
pub fn boundary(bytes: &[u8], index: usize) -> usize {
    if index >= bytes.len() {
        return bytes.len();
    }
    (index.saturating_sub(3)..=index).rev().find(|&at| bytes[at] & 0xC0 != 0x80).unwrap_or(index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_the_terminal_raw() {
        assert_eq!(prose("a\x1b[2J\u{9b}\n"), "a\\x1B[2J\\u{009B}\n");
        assert_eq!(data(b"\xD2\xE0 \t\r\n", true), "\\xD2\\xE0·→\\r↵");
        assert_eq!(data("так\u{a0}".as_bytes(), false), "так\\u{00A0}");
    }
}
