//! One notation for TeX, Markdown, HTML and a browser's copy: `a_{i}`, `10^(5)`, `≤`, `*` and `…`.

use std::iter::Peekable;
use std::str::Chars;

use super::copied;

/// Groups within groups. Deeper ones lose their meaning, and keep their text.
const DEEPEST: usize = 20;

const SPELLINGS: &[(&str, &str)] = &[
    ("<sup>", "^{"),
    ("</sup>", "}"),
    ("<sub>", "_{"),
    ("</sub>", "}"),
    ("<br>", "\n"),
    ("<var>", ""),
    ("</var>", ""),
    ("&le;", "≤"),
    ("&ge;", "≥"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&ne;", "≠"),
    ("&nbsp;", " "),
    ("&quot;", "\""),
    ("\\not =", "≠"),
    ("\\not=", "≠"),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("=\u{338}", "≠"),
    ("\u{e020}\n=", "≠"),
    (". . .", "…"),
    ("....", "…"),
    ("...", "…"),
    ("···", "…"),
    ("``", "\""),
    ("''", "\""),
    ("{,}", ""),
];

const COMMANDS: &[(&str, &str)] = &[
    ("le leq leqslant leqq", " ≤ "),
    ("ge geq geqslant geqq", " ≥ "),
    ("lt", " < "),
    ("gt", " > "),
    ("ne neq", " ≠ "),
    ("cdot times ast", "*"),
    ("ldots dots cdots vdots dotsc dotsb", " … "),
    ("bmod mod", " % "),
    ("sum", " ∑"),
    ("in", " ∈ "),
    ("lfloor lceil", "("),
    ("rfloor rceil", ")"),
    ("lvert rvert vert mid", "|"),
    ("lbrace", "{"),
    ("rbrace", "}"),
    ("ell", "l"),
    ("min", " min"),
    ("max", " max"),
    ("item", "\n• "),
    ("quad qquad space", " "),
    ("left right limits displaystyle big bigl bigr text textrm textbf textit emph bf it rm", ""),
    ("mathrm mathit mathbf mathbb operatorname mbox underline", ""),
];

pub fn plain(text: &str) -> String {
    let text = text.replace('\r', "").replace('\u{a0}', " ");
    let mut text: String = copied::mended(&whole_formulas(&text)).lines().map(with_bullet).collect();
    // Where formulas are in TeX, backticks hold what the input says letter for letter.
    if text.contains('$') {
        text = text.replace("``", "\"").replace('`', "\"").replace(" _ ", "_").replace(" ^ ", "^");
    }
    for (spelling, ours) in SPELLINGS {
        text = text.replace(spelling, ours);
    }
    let text: String = text.chars().filter_map(usual_character).collect();
    let mut plain = String::new();
    convert(&mut text.chars().peekable(), &mut plain, 0);
    let mut characters: Vec<char> = plain.chars().collect();
    characters.dedup_by(|next, last| *next == ' ' && *last == ' ');
    without_emphasis(&characters)
}

/// A line break between dollars is a space.
fn whole_formulas(text: &str) -> String {
    let is_cut = |(at, part): (usize, &str)| {
        at % 2 == 1 && part.len() < 300 && part.matches('\n').count() < 4 && !part.contains("\n\n")
    };
    let fix =
        |(at, part): (usize, &str)| if is_cut((at, part)) { part.replace('\n', " ") } else { part.into() };
    match text.matches('$').count() % 2 {
        0 => Vec::from_iter(text.split('$').enumerate().map(fix)).join("$"),
        _ => text.into(),
    }
}

/// The dash of a list is no minus. "- x" alone is a kind of line.
fn with_bullet(line: &str) -> String {
    match line.trim_start().strip_prefix(['-', '*']) {
        Some(rest) if rest.starts_with(' ') && rest.trim().len() > 3 => format!("•{rest}\n"),
        _ => format!("{line}\n"),
    }
}

fn usual_character(character: char) -> Option<char> {
    Some(match character {
        '\u{200b}'..='\u{200d}' | '\u{feff}' | '\u{ad}' | '\u{2061}'..='\u{2064}' => return None,
        '\n' => '\n',
        _ if character.is_whitespace() || character.is_control() => ' ',
        '−' | '‐' | '‑' => '-',
        '–' | '―' => '—',
        '·' | '⋅' | '×' | '∙' | '∗' | '۰' => '*',
        '⩽' | '≦' => '≤',
        '⩾' | '≧' => '≥',
        '⋯' | '⋮' => '…',
        'Σ' => '∑',
        '∣' => '|',
        '’' | '‘' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        'ℎ' => 'h',
        // The italic letters that MathJax copies.
        '𝐴'..='𝑍' => char::from(b'A' + (character as u32 - '𝐴' as u32) as u8),
        '𝑎'..='𝑧' => char::from(b'a' + (character as u32 - '𝑎' as u32) as u8),
        _ => character,
    })
}

fn small_character(small: &str, usual: &str, character: char) -> Option<char> {
    small.chars().zip(usual.chars()).find(|(small, _)| *small == character).map(|(_, usual)| usual)
}

fn raised(character: char) -> Option<char> {
    small_character("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵏᵐ", "0123456789-+nikm", character)
}

fn lowered(character: char) -> Option<char> {
    small_character("₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₗₘₙ", "0123456789-+ijklmn", character)
}

/// Up to the `}` that closes the present group.
fn convert(rest: &mut Peekable<Chars>, plain: &mut String, depth: usize) {
    while let Some(character) = rest.next() {
        let follows_value = plain.ends_with(|last: char| last.is_alphanumeric() || ")}∑".contains(last));
        let has_script =
            follows_value && rest.peek().is_some_and(|next| next.is_alphanumeric() || "{-\\".contains(*next));
        let is_quoted = plain.ends_with(['"', '\'']) && rest.peek().is_some_and(|next| "\"'".contains(*next));
        match character {
            _ if is_quoted && character != '$' => plain.push(character),
            '}' if depth > 0 => return,
            '{' if depth < DEEPEST => convert(rest, plain, depth + 1),
            '$' | '{' | '}' => {}
            '~' => plain.push(' '),
            '\\' => command(rest, plain, depth),
            '_' if has_script => {
                *plain += &format!("_{{{}}}", group(rest, depth).replace([' ', '{', '}', '_'], ""))
            }
            '^' if has_script => *plain += &format!("^({})", group(rest, depth)),
            _ if raised(character).is_some() => *plain += &format!("^({})", run(character, rest, raised)),
            _ if lowered(character).is_some() => *plain += &format!("_{{{}}}", run(character, rest, lowered)),
            _ => plain.push(character),
        }
    }
}

fn run(first: char, rest: &mut Peekable<Chars>, usual: fn(char) -> Option<char>) -> String {
    let others = std::iter::from_fn(|| rest.next_if(|&next| usual(next).is_some()));
    std::iter::once(first).chain(others).filter_map(usual).collect()
}

/// What braces hold, or else the next word.
fn group(rest: &mut Peekable<Chars>, depth: usize) -> String {
    let mut content = String::new();
    while rest.next_if_eq(&' ').is_some() {}
    if depth < DEEPEST && rest.next_if_eq(&'{').is_some() {
        convert(rest, &mut content, depth + 1);
    } else {
        content.extend(rest.next_if_eq(&'-'));
        let is_number = rest.peek().is_some_and(char::is_ascii_digit);
        let goes_on =
            |next: &char| if is_number { next.is_ascii_digit() } else { next.is_ascii_alphanumeric() };
        content.extend(std::iter::from_fn(|| rest.next_if(goes_on)));
    }
    content
}

fn command(rest: &mut Peekable<Chars>, plain: &mut String, depth: usize) {
    let name: String = std::iter::from_fn(|| rest.next_if(char::is_ascii_alphabetic)).collect();
    let ends_value = |last: char| last.is_ascii_digit() || last.is_uppercase() || "})…".contains(last);
    match name.as_str() {
        "" => match rest.next_if(|next| !next.is_whitespace()) {
            Some(',' | ';' | ':' | '!') => plain.push(' '),
            Some('(' | ')' | '[' | ']') => {}
            Some(escaped) => plain.push(escaped),
            // Between numbers it is a space, and between words it is itself.
            None if plain.ends_with(' ') && !plain.trim_end().ends_with(ends_value) => plain.push('\\'),
            None => {}
        },
        "frac" | "dfrac" | "tfrac" => {
            *plain += &format!("(({})/({}))", group(rest, depth), group(rest, depth))
        }
        // With no space after it, as in `\ldotsS`.
        _ if name.len() == 6 && name[1..].starts_with("dots") && name.ends_with(char::is_uppercase) => {
            *plain += &format!(" … {}", &name[5..])
        }
        "texttt" | "mathtt" | "tt" | "t" => {
            let is_in_quotes = plain.ends_with(['"', '\'']);
            let content = group(rest, depth);
            *plain += &if is_in_quotes { content } else { format!("\"{content}\"") };
        }
        "color" | "begin" | "end" | "hspace" => drop(group(rest, depth)),
        _ => match COMMANDS.iter().find(|(names, _)| names.split(' ').any(|known| known == name)) {
            Some((_, ours)) => *plain += ours,
            None => *plain += &format!(" {name}"),
        },
    }
}

/// Drops Markdown's marks. A lone character in backticks is quoted, and a `*` between values stays.
fn without_emphasis(characters: &[char]) -> String {
    let at = |index: usize| characters.get(index).copied().unwrap_or(' ');
    let mut plain = String::new();
    let mut index = 0;
    let mut is_emphasised = false;
    while let Some(&character) = characters.get(index) {
        let before = at(index.wrapping_sub(1));
        let after = at(index + 1);
        index += 1;
        let starts_word = !before.is_alphanumeric() && before != ')' && after.is_alphabetic();
        match character {
            '`' if at(index + 1) == '`' && !after.is_alphanumeric() && after != ' ' => {
                plain.extend(['"', after, '"']);
                index += 2;
            }
            '`' => {}
            '*' if after == '*' => {
                if !is_emphasised && before.is_ascii_digit() && at(index + 1).is_ascii_digit() {
                    plain.push('^');
                } else {
                    is_emphasised = !is_emphasised;
                }
                index += 1;
            }
            '*' if starts_word && closes(&characters[index..]) => is_emphasised = true,
            '*' if is_emphasised && before != ' ' && !after.is_alphanumeric() => is_emphasised = false,
            '_' if after != '{' && before.is_alphanumeric() != after.is_alphanumeric() => {}
            _ => plain.push(character),
        }
    }
    plain
}

/// Whether a `*` soon ends an emphasis.
fn closes(rest: &[char]) -> bool {
    let end = rest.iter().take(30).position(|&next| next == '*' || next == '\n');
    end.is_some_and(|end| {
        rest[end] == '*'
            && rest[end - 1] != ' '
            && !rest.get(end + 1).is_some_and(|next| next.is_alphanumeric())
    })
}
