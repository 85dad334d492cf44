//! Joins a source and its `mod` files into the one text that is pasted.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::clean_text::read_bytes;
use crate::model::{MIB, Size, with_help};

const LARGEST: u64 = 8 * MIB;
/// Of brackets and modules together.
const DEEPEST: usize = 256;

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub modules: Vec<PathBuf>,
    /// `FILE:LINE` of the first `println!` inside a loop.
    pub print_in_loop: Option<String>,
    /// `FILE:LINE` of the first `env!`, whose value would be the judge's.
    pub env_macro: Option<String>,
    source: PathBuf,
    bytes_read: u64,
}

/// Where the walk is.
#[derive(Clone)]
struct Scope<'a> {
    file: &'a Path,
    /// Where `mod NAME;` looks.
    modules: PathBuf,
    /// What `#[path]` is relative to.
    paths: PathBuf,
    in_loop: bool,
    depth: usize,
}

type Edits = Vec<(Range<usize>, String)>;

impl Bundle {
    pub fn of(source: &Path, is_rust: bool) -> Result<Bundle> {
        let mut bundle = Bundle { source: source.into(), ..Bundle::default() };
        bundle.text = match is_rust {
            true => bundle.expand(source, folder_of(source), 0)?,
            false => bundle.read(source)?,
        };
        Ok(bundle)
    }

    /// The user's own line behind a line of the text.
    pub fn place(&self, line: usize) -> crate::model::Place {
        let text = self.text.lines().nth(line - 1).unwrap_or_default().into();
        crate::model::Place { path: self.source.clone(), line, text }
    }

    fn read(&mut self, file: &Path) -> Result<String> {
        let bytes = read_bytes(file, LARGEST)?;
        self.bytes_read += bytes.len() as u64 + 1;
        ensure!(
            self.bytes_read <= LARGEST,
            "with its modules the source is over {}, far too large to paste",
            Size(LARGEST)
        );
        String::from_utf8(bytes).ok().with_context(|| {
            with_help(format!("{} is not UTF-8", file.display()), "save it as UTF-8 in your editor")
        })
    }

    fn expand(&mut self, file: &Path, modules: PathBuf, depth: usize) -> Result<String> {
        let mut text = self.read(file)?;
        // What does not even split into tokens is left for the compiler to explain.
        let tokens = text.parse::<TokenStream>().unwrap_or_default();
        let mut edits = Vec::new();
        self.walk(
            tokens,
            &Scope { file, modules, paths: folder_of(file), in_loop: false, depth },
            &mut edits,
        )?;
        for (range, replacement) in edits.into_iter().rev() {
            text.replace_range(range, &replacement);
        }
        Ok(text)
    }

    fn walk(&mut self, tokens: TokenStream, scope: &Scope, edits: &mut Edits) -> Result<()> {
        use TokenTree::{Group, Ident, Punct};
        ensure!(
            scope.depth < DEEPEST,
            with_help(
                format!("{} nests over {DEEPEST} deep", scope.file.display()),
                "look for a module that includes itself"
            )
        );
        let tokens: Vec<_> = tokens.into_iter().collect();
        let place = |token: &TokenTree| format!("{}:{}", scope.file.display(), token.span().start().line);
        let (mut path, mut loop_follows) = (None, false);
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[..at];
            let module = match before {
                [.., Ident(keyword), Ident(name)] if keyword == "mod" => {
                    Some(name.to_string().replace("r#", ""))
                }
                _ => None,
            };
            match (before, token) {
                ([.., Punct(hash)], Group(attribute)) if hash.as_char() == '#' => {
                    let range = hash.span().byte_range().start..attribute.span().byte_range().end;
                    path = path_attribute(attribute.stream()).map(|path| (range, path)).or(path);
                }
                (_, Punct(end)) if end.as_char() == ';' => {
                    let (range, path) = path.take().unzip();
                    if let Some(name) = module
                        && let Some(body) = self.module(&name, path, scope)?
                    {
                        edits.extend(range.map(|range| (range, String::new())));
                        edits.push((end.span().byte_range(), format!(" {{\n{body}}}")));
                    }
                }
                ([.., Ident(name)], Punct(bang))
                    if bang.as_char() == '!' && matches!(tokens.get(at + 1), Some(Group(_))) =>
                {
                    if name == "println" && scope.in_loop {
                        self.print_in_loop.get_or_insert_with(|| place(token));
                    } else if name == "env" {
                        self.env_macro.get_or_insert_with(|| place(token));
                    }
                }
                // `impl … for` has no `in`.
                (_, Ident(word)) => loop_follows |= word == "in" || word == "while" || word == "loop",
                (_, Group(group)) => {
                    let mut inner = Scope { depth: scope.depth + 1, ..scope.clone() };
                    if group.delimiter() == Delimiter::Brace {
                        inner.in_loop |= std::mem::take(&mut loop_follows);
                        let named = path.take().map(|(_, path)| scope.paths.join(path));
                        if let Some(name) = module {
                            inner.modules = named.unwrap_or_else(|| scope.modules.join(name));
                            inner.paths = inner.modules.clone();
                        }
                    }
                    self.walk(group.stream(), &inner, edits)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The text of a module. One that is missing or doubled is left for the compiler to explain.
    fn module(&mut self, name: &str, path: Option<String>, scope: &Scope) -> Result<Option<String>> {
        let folder = scope.modules.join(name);
        let mut files = match &path {
            Some(path) => vec![scope.paths.join(path)],
            None => vec![scope.modules.join(format!("{name}.rs")), folder.join("mod.rs")],
        };
        files.retain(|file| file.is_file());
        let [file] = &files[..] else { return Ok(None) };
        self.modules.push(file.clone());
        self.expand(file, if path.is_some() { folder_of(file) } else { folder }, scope.depth + 8).map(Some)
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).into()
}

fn path_attribute(tokens: TokenStream) -> Option<String> {
    match &tokens.into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(key), _, TokenTree::Literal(text)] if key == "path" => {
            let text = text.to_string();
            Some(text[text.find('"')? + 1..text.rfind('"')?].replace("\\\\", "\\"))
        }
        _ => None,
    }
}
