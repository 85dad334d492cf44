//! Writes the kept items as one Rust file: the solution as it is, then its modules, then its libraries.

use std::ops::Range;

use super::Bundle;
use super::items::ItemKind;
use super::libraries::Library;
use super::prune::Pruner;
use super::tree::{MAIN, ModuleId, NodeId, SourceTree, starts_path};
use crate::languages::rust::tokens::{before, matches, word};

/// A library's exported macros go in this module at its top. Left exported, they would land at the
/// top of the solution, and clash with the `use` that imports them.
const MACROS: &str = "exported_macros";

/// They say nothing to a judge, or do not hold for an inner module.
const DROPPED_ATTRIBUTES: [&str; 7] = ["doc", "macro_export", "path", "no_std", "deny", "forbid", "warn"];

struct BundleWriter<'a> {
    tree: &'a SourceTree,
    pruner: &'a Pruner<'a>,
    bundle: Bundle,
    /// The modules of the solution that follow its own text.
    moved: Vec<NodeId>,
    exported_macros: Vec<NodeId>,
}

pub fn write(tree: &SourceTree, pruner: &Pruner) -> Bundle {
    let exported_macros = (0..tree.nodes.len()).filter(|&id| tree.is_exported(&tree.nodes[id])).collect();
    let mut writer =
        BundleWriter { tree, pruner, bundle: Bundle::default(), moved: Vec::new(), exported_macros };
    for file in &tree.files {
        writer.bundle.add_file(&file.path, &file.text);
    }
    writer.copy(MAIN, 0..tree.tokens(MAIN).len(), 0..tree.files[0].text.len());
    for node in std::mem::take(&mut writer.moved) {
        writer.bundle.push("\n");
        writer.module(node);
    }
    for (library, root) in &tree.libraries {
        writer.library(library, *root);
    }
    for (name, root) in tree.externs.get(&MAIN).into_iter().flatten() {
        if let Some(library) = tree.library_of(*root).filter(|library| library.name != *name) {
            writer.bundle.push(&format!("use crate::{} as {name};\n", library.name));
        }
    }
    writer.bundle
}

impl<'a> BundleWriter<'a> {
    fn library(&mut self, library: &Library, root: ModuleId) {
        self.bundle.push(&format!("\n#[allow(warnings)]\npub mod {} {{\n", library.name));
        let tree = self.tree;
        let is_attribute = |id: &NodeId| tree.nodes[*id].item.kind == ItemKind::InnerAttribute;
        let (attributes, items): (Vec<_>, Vec<_>) =
            tree.modules[root].nodes.iter().copied().partition(is_attribute);
        self.nodes(&attributes);
        let macros: Vec<_> = self.exported(root).filter(|id| self.pruner.kept.contains(id)).collect();
        if !macros.is_empty() {
            self.bundle.push(&format!("#[macro_use]\npub(crate) mod {MACROS} {{\n"));
            for id in macros {
                let node = &tree.nodes[id];
                self.item(node.module, node.item.range.clone());
                // Under the macro's own conditions.
                let tokens = tree.tokens(node.module);
                if let Some(open) = node.item.attribute(tokens, "cfg") {
                    self.item(node.module, open - 1..tokens[open].close + 1);
                }
                self.bundle.push(&format!("pub(crate) use {};\n", node.item.name));
            }
            self.bundle.push(&format!("}}\npub(crate) use self::{MACROS}::*;\n"));
        }
        self.nodes(&items);
        self.bundle.push("}\n");
    }

    fn exported(&self, root: ModuleId) -> impl Iterator<Item = NodeId> {
        let macros = self.exported_macros.iter().copied();
        macros.filter(move |&id| self.tree.modules[self.tree.nodes[id].module].root == root)
    }

    fn nodes(&mut self, nodes: &[NodeId]) {
        for &id in nodes.iter().filter(|id| self.pruner.kept.contains(id)) {
            let node = &self.tree.nodes[id];
            let item = &node.item;
            match item.kind {
                _ if node.is_nested || self.tree.is_exported(node) => {}
                ItemKind::Module if node.child.is_some() => self.module(id),
                ItemKind::Use => self.imports(id),
                ItemKind::Impl if !node.members.is_empty() => {
                    self.item(node.module, item.range.start..item.body.unwrap_or_default() + 1);
                    for member in node.members.iter().filter(|member| self.pruner.kept.contains(member)) {
                        self.item(node.module, self.tree.nodes[*member].item.range.clone());
                    }
                    self.bundle.push("}\n");
                }
                _ => self.item(node.module, item.range.clone()),
            }
        }
    }

    fn module(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let Some(child) = node.child else { return };
        let tokens = self.tree.tokens(node.module);
        // Token by token, since `copy` would take the header for the declaration again.
        let mut at = node.item.range.start;
        while at <= node.item.head + 1 {
            let close = tokens[at + usize::from(word(tokens, at) == "#")].close;
            if word(tokens, at) != "#" || !DROPPED_ATTRIBUTES.contains(&word(tokens, at + 2)) {
                match word(tokens, at) {
                    "#" | "(" => self.copy_inner(node.module, at..close + 1),
                    _ => self.copy_bytes(node.module, tokens[at].start..tokens[at].end),
                }
                self.bundle.push(" ");
            }
            at = close + 1;
        }
        self.bundle.push("{\n");
        self.nodes(&self.tree.modules[child].nodes);
        self.bundle.push("}\n");
    }

    fn imports(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let names = &self.pruner.names;
        let own = names.imports_in(id);
        if own.iter().all(|import| self.pruner.kept_imports.contains(import)) {
            return self.item(node.module, node.item.range.clone());
        }
        for import in own.into_iter().filter(|import| self.pruner.kept_imports.contains(import)) {
            let import = &names.imports[import].1;
            self.copy_inner(node.module, node.item.range.start..node.item.head + 1);
            let mut path = import.path.clone();
            path[0] = self.renamed(node.module, &path[0]).unwrap_or(path[0].clone());
            let ending = match &*import.name {
                "*" => "::*".into(),
                name if path.last().is_some_and(|last| last == name) => String::new(),
                name => format!(" as {name}"),
            };
            self.bundle.push(&format!(" {}{ending};\n", path.join("::")));
        }
    }

    /// What the first word of a path becomes, now that every crate is a module of one.
    fn renamed(&self, module: ModuleId, first: &str) -> Option<String> {
        let top = if first == "crate" { module } else { self.tree.library_named(module, first)? };
        Some(format!("crate::{}", self.tree.library_of(top)?.name))
    }

    /// On lines of its own, with the indentation that it had.
    fn item(&mut self, module: ModuleId, range: Range<usize>) {
        let file = &self.tree.files[self.tree.modules[module].file];
        let earlier = &file.text[..file.tokens[range.start].start];
        let indent = &earlier[earlier.trim_end_matches([' ', '\t']).len()..];
        let size = self.bundle.text.len();
        self.bundle.push(indent);
        self.copy_inner(module, range);
        if self.bundle.text[size..].trim().is_empty() {
            self.bundle.text.truncate(size);
        } else {
            self.bundle.push("\n");
        }
    }

    fn copy_inner(&mut self, module: ModuleId, range: Range<usize>) {
        let tokens = self.tree.tokens(module);
        let bytes = tokens[range.start].start..tokens[range.end - 1].end;
        self.copy(module, range, bytes);
    }

    fn copy_bytes(&mut self, module: ModuleId, bytes: Range<usize>) {
        let file = self.tree.modules[module].file;
        self.bundle.copy(file, &self.tree.files[file].text, bytes);
    }

    /// Copies `bytes`, with the changes that the tokens in `range` call for.
    fn copy(&mut self, module: ModuleId, range: Range<usize>, bytes: Range<usize>) {
        let file = &self.tree.files[self.tree.modules[module].file];
        let tokens = &file.tokens;
        let mut copied = bytes.start;
        let mut at = range.start;
        while at < range.end {
            let declared =
                file.declarations.get(&at).filter(|&&id| self.tree.nodes[id].item.range.end <= range.end);
            let change = match declared {
                Some(&id) => Some((self.tree.nodes[id].item.range.end, String::new())),
                None => self.change_at(module, at),
            };
            let Some((end, text)) = change else {
                at += 1;
                continue;
            };
            self.copy_bytes(module, copied..tokens[at].start.max(copied));
            copied = tokens[end - 1].end;
            self.bundle.push(&text);
            match declared {
                Some(&id) => self.declaration(id),
                None if text.is_empty() && module != MAIN => {
                    copied = tokens.get(end).map_or(copied, |next| next.start).min(bytes.end);
                }
                None => {}
            }
            at = end;
        }
        self.copy_bytes(module, copied..bytes.end.max(copied));
    }

    /// A module's text goes below the solution's, unless its place matters.
    fn declaration(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let lends_macros = node.item.attribute(self.tree.tokens(node.module), "macro_use").is_some();
        if node.module == MAIN && !node.is_nested && !lends_macros {
            self.bundle.push(&format!("/* mod {} is below */", node.item.name));
            self.moved.push(id);
        } else {
            self.module(id);
        }
    }

    /// The end of the tokens that are replaced from `at` on, and their new text.
    fn change_at(&self, module: ModuleId, at: usize) -> Option<(usize, String)> {
        let tree = self.tree;
        let tokens = tree.tokens(module);
        let rest = &tokens[at..];
        let text = word(tokens, at);
        let library = tree.library_of(module);
        if text == "#" && module != MAIN {
            let open = at + 1 + usize::from(word(tokens, at + 1) == "!");
            if word(tokens, open) == "[" && DROPPED_ATTRIBUTES.contains(&word(tokens, open + 1)) {
                return Some((tokens[open].close + 1, String::new()));
            }
        }
        if matches(rest, &["#", "[", "macro_use", "]", "extern", "crate", "_", ";"]) {
            let root = tree.library_named(module, word(tokens, at + 6))?;
            let has_macros = self.exported(root).any(|id| self.pruner.kept.contains(&id));
            let name = &tree.library_of(root)?.name;
            let import = if has_macros { format!("use crate::{name}::{MACROS}::*;") } else { String::new() };
            return Some((at + 8, import));
        }
        if matches(rest, &["extern", "crate", "_", ";"]) {
            return tree.library_named(module, word(tokens, at + 2)).map(|_| (at + 4, String::new()));
        }
        if let Some(library) = library {
            let feature = word(tokens, at + 2).trim_matches('"');
            if matches(rest, &["feature", "="]) && library.features.contains(feature) {
                return Some((at + 3, "all()".into()));
            }
            // A macro that is no longer exported cannot be re-exported as public.
            if matches(rest, &["pub", "use"]) && self.exported(tree.modules[module].root).next().is_some() {
                return Some((at + 1, "pub(crate)".into()));
            }
            let is_bare_call = word(tokens, at + 1) == "!" && before(tokens, at) != "::";
            if is_bare_call && self.is_local_inner_call(module, at) {
                return Some((at + 1, format!("$crate::{}::{text}", library.name)));
            }
        }
        if text == "::" && at + 1 < tokens.len() && starts_path(tokens, at + 1) {
            return self.renamed(module, word(tokens, at + 1)).map(|path| (at + 2, path));
        }
        let is_path =
            word(tokens, at + 1) == "::" || (before(tokens, at) == "use" && word(tokens, at + 1) == "as");
        if !is_path || !starts_path(tokens, at) {
            return None;
        }
        let renamed = self.renamed(module, text)?;
        // At the solution's top level a library is in scope as it is.
        let mut items = tree.modules[MAIN].nodes.iter().map(|&id| &tree.nodes[id].item);
        let is_inner =
            module != MAIN || items.any(|it| it.kind == ItemKind::Module && it.range.contains(&at));
        is_inner.then_some((at + 1, renamed))
    }

    /// Under `local_inner_macros`, a bare `name!` in an exported macro means the library's.
    fn is_local_inner_call(&self, module: ModuleId, at: usize) -> bool {
        let tree = self.tree;
        let tokens = tree.tokens(module);
        let holds_it = |id: &NodeId| {
            let item = &tree.nodes[*id].item;
            let export = item.attribute(tokens, "macro_export");
            item.inside(tokens).contains(&at)
                && export.is_some_and(|open| word(tokens, open + 3) == "local_inner_macros")
        };
        tree.modules[module].nodes.iter().any(holds_it)
            && self.exported(tree.modules[module].root).any(|id| tree.nodes[id].item.name == word(tokens, at))
    }
}
