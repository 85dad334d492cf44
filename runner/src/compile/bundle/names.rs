//! What a path may mean. It knows modules and `use`, and nothing of types, so it errs towards too much.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::items::{self, Import, ItemKind};
use super::tree::{ModuleId, NodeId, SourceTree};
use crate::languages::rust::tokens::{DEEPEST, RustToken, before, top_level, word};

pub type ImportId = usize;

const DEFINERS: [&str; 10] =
    ["struct", "enum", "union", "trait", "type", "fn", "const", "static", "mod", "ref"];

/// What a path leads to, and what it needs on the way.
#[derive(Clone, Default)]
pub struct Resolved {
    pub items: Vec<NodeId>,
    pub modules: Vec<ModuleId>,
    pub through_items: Vec<NodeId>,
    pub through_imports: Vec<ImportId>,
}

impl Resolved {
    pub fn pass_through(&mut self, other: &Resolved) {
        self.through_items.extend(other.through_items.iter().chain(&other.items));
        self.through_imports.extend(&other.through_imports);
    }

    fn add(&mut self, other: &Resolved) {
        self.pass_through(other);
        self.items.extend(&other.items);
        self.modules.extend(&other.modules);
        for list in [&mut self.items, &mut self.modules, &mut self.through_items, &mut self.through_imports] {
            list.sort_unstable();
            list.dedup();
        }
    }
}

#[derive(Default)]
pub struct ModuleScope {
    pub items: HashMap<String, Vec<NodeId>>,
    /// A `use` inside a function counts as the module's.
    pub imports: Vec<ImportId>,
    /// The same, by the name that each brings in, and by the node that holds it.
    by_name: HashMap<String, Vec<ImportId>>,
    by_node: HashMap<NodeId, Vec<ImportId>>,
}

pub struct NameTable<'a> {
    tree: &'a SourceTree,
    pub scopes: Vec<ModuleScope>,
    /// Each with the node that holds it.
    pub imports: Vec<(NodeId, Import)>,
    macros: HashMap<&'a str, Vec<NodeId>>,
    /// The macro calls that define nothing, as far as can be seen.
    pub nameless_calls: HashSet<NodeId>,
    known: RefCell<HashMap<(ModuleId, String), Rc<Resolved>>>,
}

impl<'a> NameTable<'a> {
    pub fn of(tree: &'a SourceTree) -> NameTable<'a> {
        let mut names = NameTable {
            tree,
            scopes: tree.modules.iter().map(|_| ModuleScope::default()).collect(),
            imports: Vec::new(),
            macros: HashMap::new(),
            nameless_calls: HashSet::new(),
            known: RefCell::default(),
        };
        for (id, node) in tree.nodes.iter().enumerate() {
            if node.item.kind == ItemKind::MacroRules {
                names.macros.entry(&node.item.name).or_default().push(id);
            }
        }
        for &id in tree.modules.iter().flat_map(|module| &module.nodes) {
            names.declare(id);
        }
        names
    }

    fn declare(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let item = &node.item;
        let tokens = self.tree.tokens(node.module);
        let defined = match item.kind {
            ItemKind::Module | ItemKind::Trait | ItemKind::Alias | ItemKind::Named | ItemKind::MacroRules => {
                vec![item.name.clone()]
            }
            ItemKind::MacroCall => self.defined_by_call(id),
            _ => Vec::new(),
        };
        let home =
            if self.tree.is_exported(node) { self.tree.modules[node.module].root } else { node.module };
        for name in defined {
            self.scopes[home].items.entry(name).or_default().push(id);
        }
        for at in item.range.clone().filter(|&at| item.kind != ItemKind::Module && word(tokens, at) == "use")
        {
            for import in items::imports(tokens, at + 1) {
                let scope = &mut self.scopes[node.module];
                scope.imports.push(self.imports.len());
                scope.by_name.entry(import.name.clone()).or_default().push(self.imports.len());
                scope.by_node.entry(id).or_default().push(self.imports.len());
                self.imports.push((id, import));
            }
        }
    }

    /// The macros that a bare `name!` may call. Their scope is the text's order, and not the module's.
    pub fn macros(&self, module: ModuleId, name: &str) -> Vec<NodeId> {
        let all = self.macros.get(name).map_or(&[][..], |all| all);
        let home = |id: &NodeId| self.tree.nodes[*id].module;
        let own: Vec<_> = all.iter().copied().filter(|id| home(id) == module).collect();
        if !own.is_empty() {
            return own;
        }
        let is_in_crate = |id: &NodeId| self.tree.modules[home(id)].root == self.tree.modules[module].root;
        all.iter()
            .copied()
            .filter(|id| is_in_crate(id) || self.tree.is_exported(&self.tree.nodes[*id]))
            .collect()
    }

    /// A macro is not expanded. If it makes an item named by an argument, any argument may be that name.
    fn defined_by_call(&mut self, id: NodeId) -> Vec<String> {
        let node = &self.tree.nodes[id];
        let tokens = self.tree.tokens(node.module);
        let arguments = node.item.inside(tokens);
        let mut made = MacroOutput::default();
        made.scan(tokens, arguments.clone());
        for rules in self.macros(node.module, &node.item.name) {
            let rules = &self.tree.nodes[rules];
            let tokens = self.tree.tokens(rules.module);
            for open in top_level(tokens, rules.item.inside(tokens)).filter(|&at| before(tokens, at) == "=>")
            {
                made.scan(tokens, open + 1..tokens[open].close);
            }
        }
        if made.calls_macro || (made.names.is_empty() && !made.takes_name) {
            self.nameless_calls.insert(id);
        }
        if made.takes_name || made.calls_macro {
            let words = tokens[arguments].iter().filter(|token| token.is_word());
            made.names.extend(words.map(|token| token.text.clone()));
        }
        made.names
    }

    pub fn imports_in(&self, id: NodeId) -> Vec<ImportId> {
        self.scopes[self.tree.nodes[id].module].by_node.get(&id).cloned().unwrap_or_default()
    }

    pub fn of_import(&self, id: ImportId, depth: usize) -> Resolved {
        let (holder, import) = &self.imports[id];
        let mut meaning = self.resolve(self.tree.nodes[*holder].module, &import.path, depth + 1);
        meaning.through_imports.push(id);
        meaning
    }

    pub fn resolve(&self, module: ModuleId, path: &[impl AsRef<str>], depth: usize) -> Resolved {
        let mut meaning = Resolved { modules: vec![module], ..Resolved::default() };
        for (index, name) in path.iter().map(AsRef::as_ref).enumerate() {
            // The rest names a method or a variant.
            if meaning.modules.is_empty() || depth > DEEPEST {
                break;
            }
            let mut next = Resolved::default();
            next.pass_through(&meaning);
            let library = self.tree.library_named(module, name);
            let library = library.filter(|root| index == 0 && *root != self.tree.modules[module].root);
            for &from in &meaning.modules {
                match (name, library) {
                    ("crate", _) => next.modules.push(self.tree.modules[from].root),
                    ("self", _) => next.modules.push(from),
                    ("super", _) => next.modules.extend(self.tree.modules[from].parent),
                    (_, Some(root)) => next.modules.push(root),
                    _ => next.add(&self.look_up(from, name, depth)),
                }
            }
            meaning = next;
        }
        meaning
    }

    fn look_up(&self, module: ModuleId, name: &str, depth: usize) -> Rc<Resolved> {
        let key = (module, name.to_owned());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        // `use gcd::gcd` asks for this very name, and must find the module.
        let mut meaning = self.own_items(module, name);
        self.known.borrow_mut().insert(key.clone(), Rc::new(meaning.clone()));
        meaning.add(&self.imported(module, name, depth));
        // A name of the module's own hides any that a glob brings, unless it is of another kind.
        if meaning.modules.is_empty() {
            for (other, way) in self.globbed(module, depth) {
                let mut found = self.own_items(other, name);
                found.add(&self.imported(other, name, depth));
                if !found.items.is_empty() || !found.through_imports.is_empty() {
                    found.pass_through(&way);
                    meaning.add(&found);
                }
            }
        }
        let meaning = Rc::new(meaning);
        self.known.borrow_mut().insert(key, meaning.clone());
        meaning
    }

    fn own_items(&self, module: ModuleId, name: &str) -> Resolved {
        let items = self.scopes[module].items.get(name).cloned().unwrap_or_default();
        let modules = items.iter().filter_map(|&id| self.tree.nodes[id].child).collect();
        Resolved { items, modules, ..Resolved::default() }
    }

    fn imported(&self, module: ModuleId, name: &str, depth: usize) -> Resolved {
        let mut meaning = Resolved::default();
        for &id in self.scopes[module].by_name.get(name).into_iter().flatten() {
            meaning.add(&self.of_import(id, depth));
        }
        meaning
    }

    /// The modules whose names globs bring in, each with the way to it.
    pub fn globbed(&self, module: ModuleId, depth: usize) -> Vec<(ModuleId, Resolved)> {
        let mut reached = vec![(module, Resolved::default())];
        let mut seen = HashSet::from([module]);
        let mut index = 0;
        while let Some((from, way)) = reached.get(index).cloned() {
            for &id in self.scopes[from].by_name.get("*").into_iter().flatten() {
                let mut step = self.of_import(id, depth);
                step.pass_through(&way);
                reached
                    .extend(step.modules.iter().filter(|&&to| seen.insert(to)).map(|&to| (to, step.clone())));
            }
            index += 1;
        }
        reached.split_off(1)
    }
}

/// What the top level of a macro's text defines.
#[derive(Default)]
struct MacroOutput {
    names: Vec<String>,
    /// It defines something whose name is an argument.
    takes_name: bool,
    calls_macro: bool,
}

impl MacroOutput {
    fn scan(&mut self, tokens: &[RustToken], range: Range<usize>) {
        for at in top_level(tokens, range) {
            let previous = before(tokens, at);
            // `'static` and `<const N` define nothing.
            let follows_definer = (DEFINERS.contains(&previous) || previous == "mut")
                && !matches!(word(tokens, at.wrapping_sub(2)), "'" | "<" | "," | "&" | "*");
            match word(tokens, at) {
                "(" if previous == "$" => self.scan(tokens, at + 1..tokens[at].close),
                "!" if tokens.get(at.wrapping_sub(1)).is_some_and(RustToken::is_word) => {
                    self.calls_macro = true
                }
                "$" if follows_definer => self.takes_name = true,
                name if follows_definer => self.names.push(name.into()),
                _ => {}
            }
        }
    }
}
