//! Cuts a few lines out of a file of any size.

use std::io::{self, Read};

use crate::model::visible::boundary;
use crate::model::{Excerpt, ExcerptLine, Focus};

/// The bytes kept on each side of the focus.
const WINDOW: u64 = 4096;
/// The bytes shown of one line.
const WIDTH: usize = 68;

/// The first lines.
pub fn head(source: impl Read, lines: usize) -> io::Result<Excerpt> {
    Ok(Excerpt { focus: None, ..cut(source, 0, lines)? })
}

/// The line of a byte, and two more on each side.
pub fn around(source: impl Read, offset: u64) -> io::Result<Excerpt> {
    cut(source, offset, 3)
}

fn cut(mut source: impl Read, offset: u64, lines_from_focus: usize) -> io::Result<Excerpt> {
    let mut excerpt = Excerpt::default();
    let (start, end) = (offset.saturating_sub(WINDOW), offset + WINDOW);
    let (mut window, mut chunk) = (Vec::new(), vec![0; 32 << 10]);
    let (mut line, mut column, mut last) = (1, 1, b'\n');
    while let size @ 1.. = source.read(&mut chunk)? {
        let (bytes, at) = (&chunk[..size], excerpt.total_bytes);
        let index = |place: u64| place.saturating_sub(at).min(size as u64) as usize;
        window.extend_from_slice(&bytes[index(start)..index(end)]);

        let (mut before, after) = bytes.split_at(index(offset));
        let newlines = memchr::memchr_iter(b'\n', before).count() as u64;
        if let Some(newline) = memchr::memrchr(b'\n', before) {
            (line, column, before) = (line + newlines, 1, &before[newline + 1..]);
        }
        column += before.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u64;
        excerpt.total_lines += newlines + memchr::memchr_iter(b'\n', after).count() as u64;
        excerpt.total_bytes += size as u64;
        last = bytes[size - 1];
    }
    excerpt.total_lines += u64::from(last != b'\n');

    let focus = ((offset - start) as usize).min(window.len());
    let line_start = memchr::memrchr(b'\n', &window[..focus]).map_or(0, |newline| newline + 1);
    let is_cut_short = end < excerpt.total_bytes;
    let shown = |number, bytes: &[u8], from: usize| {
        let to = boundary(bytes, from + WIDTH + usize::from(bytes.get(from + WIDTH) == Some(&b'\n')));
        let cut_after = to < bytes.len() || (is_cut_short && !bytes.ends_with(b"\n"));
        ExcerptLine { number, bytes: bytes[from..to].to_vec(), cut_before: from > 0, cut_after }
    };

    // The window's first line has lost its start, unless the file starts there too.
    let earlier = window[..line_start].split_inclusive(|&byte| byte == b'\n').skip(usize::from(start > 0));
    let earlier: Vec<_> = earlier.collect();
    for (back, bytes) in earlier.iter().rev().take(2).enumerate().rev() {
        excerpt.lines.push(shown(line - 1 - back as u64, bytes, 0));
    }
    let mut later = window[line_start..].split_inclusive(|&byte| byte == b'\n');
    let (bytes, index) = (later.next().unwrap_or_default(), focus - line_start);
    let from = if index < WIDTH - 12 { 0 } else { boundary(bytes, index - WIDTH / 2) };
    excerpt.focus = Some(Focus { line, column, index: index - from });
    if !bytes.is_empty() {
        excerpt.lines.push(shown(line, bytes, from));
    }
    excerpt.lines.extend(
        (line + 1..).zip(later.take(lines_from_focus - 1)).map(|(number, bytes)| shown(number, bytes, 0)),
    );
    Ok(excerpt)
}

/// What is shown of the line at the focus, and where in it the focus is.
pub fn line_at_focus(excerpt: &Excerpt) -> Option<(&[u8], usize)> {
    let focus = excerpt.focus?;
    Some((&excerpt.lines.iter().find(|line| line.number == focus.line)?.bytes, focus.index))
}

/// The token at the focus, as far as it is shown.
pub fn token_at_focus(excerpt: &Excerpt) -> Option<&[u8]> {
    let (bytes, index) = line_at_focus(excerpt)?;
    let in_token = |byte: &&u8| !super::comparison::is_space(**byte);
    let (before, after) = bytes.split_at(index.min(bytes.len()));
    let (back, on) =
        (before.iter().rev().take_while(in_token).count(), after.iter().take_while(in_token).count());
    Some(&bytes[before.len() - back..before.len() + on]).filter(|token| !token.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::{Chunked, bytes_of, cuts, seeded};

    #[test]
    fn a_long_line_is_cut_round_the_focus() {
        let text = format!("first\n{}X{}\nlast\n", "я".repeat(50_000), "b".repeat(50_000));
        let excerpt = around(text.as_bytes(), 100_006).unwrap();
        let (focus, line) = (excerpt.focus.unwrap(), &excerpt.lines[0]);
        assert_eq!((focus.line, focus.column, line.bytes[focus.index]), (2, 50_001, b'X'));
        assert!(line.cut_before && line.cut_after && str::from_utf8(&line.bytes).is_ok());
        assert_eq!(excerpt.total_lines, 3);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn shown_lines_are_the_files_own(text in bytes_of(b"ab\n"), offset: usize, cuts in cuts()) {
            let offset = offset % (text.len() + 1);
            let excerpt = around(Chunked::new(&text, &cuts), offset as u64).unwrap();
            let lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
            let before: Vec<_> = text[..offset].split(|&byte| byte == b'\n').collect();
            let focus = excerpt.focus.unwrap();
            prop_assert_eq!((focus.line as usize, focus.column as usize), (before.len(), before[before.len() - 1].len() + 1));
            prop_assert_eq!(excerpt.total_lines as usize, lines.len());
            for line in excerpt.lines {
                prop_assert_eq!(&line.bytes[..], lines[line.number as usize - 1]);
            }
        }
    }
}
