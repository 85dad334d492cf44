//! The same solution with a probe in each branch, which prints its number the first time that it runs.
//!
//! The probes go into the text, so they need no tool and work on every system.

use super::editor::SourceEditor;
use crate::model::{Lang, contains_any};

const MARK: &str = "@probe ";
/// What follows them is library code, or must stay as it is.
const LIBRARY: [&str; 10] =
    ["struct", "class", "impl", "trait", "mod", "namespace", "template", "constexpr", "macro_rules", "enum"];
const READERS: [&str; 6] = ["read", "next", "input", "scan", "token", "parse"];
const GIVING_UP: [&str; 8] =
    ["panic", "unreachable", "todo", "unimplemented", "assert", "abort", "throw", "raise"];

pub struct Probed {
    pub text: String,
    pub probes: Vec<Probe>,
}

pub struct Probe {
    /// The first line that it stands for.
    pub line: usize,
    /// The probe at the start of its function. `None` for that probe itself, and outside any function.
    pub function: Option<usize>,
    pub is_start: bool,
}

/// The numbers of the probes that a run printed.
pub fn probes_in(output: &[u8]) -> impl Iterator<Item = usize> {
    let lines = output.split(|&byte| byte == b'\n');
    lines.filter_map(|line| str::from_utf8(line).ok()?.trim_end().strip_prefix(MARK)?.parse().ok())
}

pub fn with_probes(lang: Lang, source: &str) -> Option<Probed> {
    let mut prober = Prober { editor: SourceEditor::new(lang, source), probes: Vec::new(), function: None };
    let text = match lang {
        Lang::Rust => {
            prober.braces(lang);
            prober.editor.text() + &rust_function(prober.probes.len())
        }
        Lang::C | Lang::Cpp => {
            prober.braces(lang);
            with_c_macro(&prober.editor.text())
        }
        Lang::Python => {
            prober.python();
            python_function() + &prober.editor.text()
        }
        _ => return None,
    };
    Some(Probed { text, probes: prober.probes })
}

fn rust_function(count: usize) -> String {
    format!(
        "\nfn probe_(number: usize) {{\n\
         use std::sync::atomic::*;\n\
         const UNSEEN: AtomicBool = AtomicBool::new(false);\n\
         static SEEN: [AtomicBool; {count}] = [UNSEEN; {count}];\n\
         if !SEEN[number].load(Ordering::Relaxed) {{ SEEN[number].store(true, Ordering::Relaxed); println!(\"\\n{MARK}{{}}\", number); }}\n}}\n"
    )
}

fn with_c_macro(text: &str) -> String {
    let body =
        format!("static char seen; if (!seen) __builtin_printf(\"\\n{MARK}%d\\n\", number); seen = 1; 0;");
    // A precompiled header must stay first.
    let include = text.split_once('\n').filter(|(first, _)| first.starts_with("#include"));
    let (first, rest) = include.unwrap_or(("", text));
    format!("{first}\n#define PROBE_(number) ({{ {body} }})\n{rest}")
}

fn python_function() -> String {
    let body = format!("if number not in seen: seen.add(number); write(1, b'\\n{MARK}%d\\n' % number)");
    format!("def probe_(number, seen=set(), write=__import__('os').write):\n    {body}\n")
}

/// 1 for an opening bracket, and -1 for a closing one.
fn nesting(word: &str) -> i32 {
    i32::from(["(", "[", "{"].contains(&word)) - i32::from([")", "]", "}"].contains(&word))
}

struct Prober<'a> {
    editor: SourceEditor<'a>,
    probes: Vec<Probe>,
    function: Option<usize>,
}

impl Prober<'_> {
    /// `first` is the first lexeme of a branch. `None` for one that only gives up, or is empty.
    fn add(&mut self, first: usize, is_start: bool) -> Option<usize> {
        let word = self.editor.word(first);
        if !is_start && (GIVING_UP.contains(&word) || ["}", ";"].contains(&word)) {
            return None;
        }
        let line = self.editor.lexemes.get(first)?.line;
        let number = self.probes.len();
        let function = if is_start { None } else { self.function };
        self.probes.push(Probe { line, function, is_start });
        if is_start {
            self.function = Some(number);
        }
        Some(number)
    }

    /// The next of these signs outside any brackets, from `start` on.
    fn next_of(&self, start: usize, signs: &[&str]) -> usize {
        let mut depth = 0;
        for at in start..self.editor.lexemes.len() {
            let word = self.editor.word(at);
            if depth == 0 && (signs.contains(&word) || nesting(word) < 0) {
                return at;
            }
            depth += nesting(word);
        }
        self.editor.lexemes.len()
    }

    fn braces(&mut self, lang: Lang) {
        let (mut at, mut depth) = (0, 0);
        while at < self.editor.lexemes.len() {
            let word = self.editor.word(at);
            let is_const = word == "const" && lang == Lang::Rust && depth == 0;
            let is_library = LIBRARY.contains(&word) && (depth == 0 || word == "macro_rules");
            if word == "#" && lang != Lang::Rust {
                at = self.end_of_directive(at);
            } else if is_library || is_const || self.starts_reader(at, depth) {
                at = self.next_of(at, &["{", ";"]);
                if self.editor.word(at) == "{" {
                    at = self.next_of(at + 1, &["}"]);
                }
            } else if lang == Lang::Rust {
                self.rust_branch(at, depth);
            } else {
                self.c_branch(at, depth);
            }
            depth += i32::from(word == "{") - i32::from(word == "}");
            at += 1;
        }
    }

    fn starts_reader(&self, at: usize, depth: i32) -> bool {
        let name = self.editor.word(at).to_lowercase();
        depth == 0 && ["(", "<"].contains(&self.editor.word(at + 1)) && contains_any(&name, &READERS)
    }

    fn end_of_directive(&self, start: usize) -> usize {
        let lexemes = &self.editor.lexemes;
        let is_last = |at: &usize| {
            lexemes[*at].text != "\\" && lexemes.get(at + 1).is_none_or(|next| next.line > lexemes[*at].line)
        };
        (start..lexemes.len()).find(is_last).unwrap_or(start)
    }

    fn rust_branch(&mut self, at: usize, depth: i32) {
        let word = self.editor.word(at);
        let is_arrow = |at: usize| self.editor.word(at) == "=" && self.editor.word(at + 1) == ">";
        let is_arm = is_arrow(at);
        let open = match word {
            "if" | "while" | "for" | "loop" => self.next_of(at, &["{", ";", ","]),
            "fn" => self.next_of(at, &["{", ";"]),
            "else" => at + 1,
            _ if is_arm => at + 2,
            _ => return,
        };
        let is_guard = word == "if" && (at..open).any(is_arrow);
        match self.editor.word(open) {
            "{" if !is_guard => {
                if let Some(number) = self.add(open + 1, word == "fn" && depth == 0) {
                    self.editor.after(open, format!(" crate::probe_({number}); "));
                }
            }
            "if" | "match" | "for" | "while" | "loop" | "unsafe" => {}
            _ if is_arm => {
                if let Some(number) = self.add(open, false) {
                    self.editor.after(at + 1, format!(" {{ crate::probe_({number}); "));
                    self.editor.before(self.next_of(open, &[","]), " }".into());
                }
            }
            _ => {}
        }
    }

    fn c_branch(&mut self, at: usize, depth: i32) {
        let word = self.editor.word(at);
        let first = match word {
            "if" | "while" | "for" if self.editor.word(at + 1) == "(" => self.next_of(at + 2, &[")"]) + 1,
            "else" if self.editor.word(at + 1) != "if" => at + 1,
            ")" if depth == 0 && self.editor.word(at + 1) == "{" => at + 1,
            _ => return,
        };
        let has_braces = self.editor.word(first) == "{";
        match self.add(first + usize::from(has_braces), depth == 0) {
            Some(number) if has_braces => self.editor.after(first, format!(" PROBE_({number}); ")),
            // The probe is 0. Its own `else` keeps a later one with the `if` that it belongs to.
            Some(number) => self.editor.after(first - 1, format!(" if (PROBE_({number})) {{}} else ")),
            None => {}
        }
    }

    fn python(&mut self) {
        let lines: Vec<_> = self.editor.source.lines().collect();
        let indent = |line: usize| lines[line - 1].strip_suffix(lines[line - 1].trim_start()).unwrap_or("");
        let (mut is_library, mut depth) = (false, 0);
        for at in 0..self.editor.lexemes.len() {
            let line = self.editor.lexemes[at].line;
            let word = self.editor.word(at);
            let starts_line = depth == 0 && (at == 0 || self.editor.lexemes[at - 1].line < line);
            depth += nesting(word);
            if starts_line && indent(line).is_empty() {
                is_library = word == "class" || (word == "def" && self.starts_reader(at + 1, 0));
                self.function = None;
            }
            if !starts_line || is_library || !["if", "elif", "else", "for", "while", "def"].contains(&word) {
                continue;
            }
            let colon = self.next_of(at, &[":"]);
            let Some(number) = self.add(colon + 1, word == "def" && indent(line).is_empty()) else {
                continue;
            };
            let first_line = self.probes[number].line;
            if first_line == self.editor.lexemes[colon].line {
                self.editor.after(colon, format!(" probe_({number});"));
            } else {
                self.editor.after(colon, format!("\n{}probe_({number})", indent(first_line)));
            }
        }
    }
}
