//! Decides which items the solution needs, starting from all that its own file says.
//!
//! An item is kept when kept code names it. A method is kept when any kept code has its name, and an
//! `impl` when every type and trait of ours in its header is kept. This can miss, so the caller
//! builds the result and falls back to less pruning.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Pruning;
use super::items::{Import, ItemKind};
use super::names::{ImportId, NameTable, Resolved};
use super::tree::{MAIN, ModuleId, NodeId, SourceTree, starts_path};
use crate::languages::rust::tokens::{RustToken, before, top_level, word};

/// The way to a trait, and its methods if they are known.
type Trait<'a> = (Resolved, Option<Vec<&'a str>>);

pub struct Pruner<'a> {
    tree: &'a SourceTree,
    pub names: NameTable<'a>,
    pruning: Pruning,
    pub kept: HashSet<NodeId>,
    pub kept_imports: HashSet<ImportId>,
    /// The words in the kept code of each module that has any.
    words: HashMap<ModuleId, HashSet<&'a str>>,
    all_words: HashSet<&'a str>,
    /// Each node still to be read, and the module in which its names are looked up.
    queue: Vec<(NodeId, ModuleId)>,
    queued: HashSet<(NodeId, ModuleId)>,
    /// Traits in scope that no kept code has used yet: the module, the way to the trait, its methods.
    idle_traits: Vec<(ModuleId, Resolved, Vec<&'a str>)>,
    /// What `traits_in` found for each module, since thousands may glob the same one.
    traits: HashMap<ModuleId, Vec<Trait<'a>>>,
}

impl<'a> Pruner<'a> {
    pub fn run(tree: &'a SourceTree, pruning: Pruning) -> Pruner<'a> {
        let mut pruner = Pruner {
            tree,
            names: NameTable::of(tree),
            pruning,
            kept: HashSet::new(),
            kept_imports: HashSet::new(),
            words: HashMap::new(),
            all_words: HashSet::new(),
            queue: Vec::new(),
            queued: HashSet::new(),
            idle_traits: Vec::new(),
            traits: HashMap::new(),
        };
        for (id, node) in tree.nodes.iter().enumerate() {
            let is_own = tree.modules[node.module].file == tree.modules[MAIN].file;
            let has = |name| node.item.attribute(tree.tokens(node.module), name).is_some();
            let acts_unnamed = has("global_allocator") || has("no_mangle") || has("used");
            if is_own || acts_unnamed || pruning == Pruning::None {
                pruner.keep_whole(id);
            }
        }
        let impls = (0..tree.nodes.len()).filter(|&id| tree.nodes[id].item.kind == ItemKind::Impl);
        let mut impls: Vec<_> = impls.map(|id| (id, pruner.header_needs(id))).collect();
        while !pruner.queue.is_empty() && !crate::process::interrupted() {
            // After Ctrl-C the result is never built.
            while !crate::process::interrupted()
                && let Some((id, module)) = pruner.queue.pop()
            {
                pruner.read(id, module);
            }
            pruner.keep_used_traits();
            impls.retain(|(id, needs)| !pruner.keep_impl(*id, needs));
        }
        pruner
    }

    fn keep(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        if !self.kept.insert(id) {
            return;
        }
        self.enqueue(id, node.module);
        // An exported macro moves to the top of its library.
        if !self.tree.is_exported(node) {
            self.open(node.module);
        }
    }

    fn keep_whole(&mut self, id: NodeId) {
        self.keep(id);
        for import in self.names.imports_in(id) {
            self.follow(&self.names.of_import(import, 0));
        }
    }

    fn enqueue(&mut self, id: NodeId, module: ModuleId) {
        if self.queued.insert((id, module)) {
            self.queue.push((id, module));
        }
    }

    fn follow(&mut self, meaning: &Resolved) {
        for &id in meaning.items.iter().chain(&meaning.through_items) {
            self.keep(id);
        }
        for &import in &meaning.through_imports {
            let holder = self.names.imports[import].0;
            if self.tree.nodes[holder].item.kind == ItemKind::Use {
                self.kept_imports.insert(import);
                self.keep(holder);
            }
        }
    }

    /// The first kept item of a module brings along whatever acts without being named.
    fn open(&mut self, module: ModuleId) {
        if self.words.contains_key(&module) {
            return;
        }
        self.words.insert(module, HashSet::new());
        let tree = self.tree;
        if let Some(declaration) = tree.modules[module].node {
            self.keep(declaration);
        }
        for &id in &tree.modules[module].nodes {
            let item = &tree.nodes[id].item;
            let is_unnamed =
                matches!(item.kind, ItemKind::Other | ItemKind::ExternCrate | ItemKind::InnerAttribute)
                    || item.name == "_"
                    || self.names.nameless_calls.contains(&id);
            let is_whole =
                self.pruning == Pruning::Modules && !matches!(item.kind, ItemKind::Module | ItemKind::Use);
            if is_unnamed || is_whole {
                self.keep_whole(id);
            }
        }
        let mut sources = vec![(module, Resolved::default())];
        sources.extend(self.names.globbed(module, 0));
        for (source, way) in sources {
            self.note_traits(module, source, &way);
        }
    }

    /// A trait must be in scope for its methods to be called, and is not named by the call.
    fn note_traits(&mut self, module: ModuleId, source: ModuleId, way: &Resolved) {
        if !self.traits.contains_key(&source) {
            self.traits.insert(source, self.traits_in(source));
        }
        for (mut meaning, methods) in self.traits[&source].clone() {
            meaning.pass_through(way);
            let is_kept_anyway = self.pruning == Pruning::Modules && source == module;
            match methods {
                Some(methods) if !is_kept_anyway => self.idle_traits.push((module, meaning, methods)),
                _ => self.follow(&meaning),
            }
        }
    }

    /// Each with its methods. What comes from outside cannot be looked into, so it stays if it may be a trait.
    fn traits_in(&self, source: ModuleId) -> Vec<Trait<'a>> {
        let nodes = self.tree.modules[source].nodes.iter();
        let own = nodes.map(|&id| Resolved { items: vec![id], ..Resolved::default() });
        let imported =
            self.names.scopes[source].imports.iter().map(|&import| self.names.of_import(import, 0));
        let with_methods = |meaning: Resolved| {
            let last = meaning.through_imports.last().map(|&import| &self.names.imports[import].1);
            let may_be_trait = |import: &Import| {
                let is_capital = import.path.last().is_some_and(|name| name.starts_with(char::is_uppercase));
                import.name == "*" || (is_capital && meaning.items.is_empty())
            };
            let is_foreign = meaning.modules.is_empty() && last.is_some_and(may_be_trait);
            let methods: Vec<_> = meaning.items.iter().flat_map(|&id| self.trait_methods(id)).collect();
            (is_foreign || !methods.is_empty()).then_some((meaning, (!is_foreign).then_some(methods)))
        };
        own.chain(imported).filter_map(with_methods).collect()
    }

    fn trait_methods(&self, id: NodeId) -> Vec<&'a str> {
        let tree = self.tree;
        let node = &tree.nodes[id];
        let texts = match node.item.kind {
            ItemKind::Trait => vec![id],
            ItemKind::MacroCall => [vec![id], self.names.macros(node.module, &node.item.name)].concat(),
            _ => Vec::new(),
        };
        let mut methods = Vec::new();
        let mut has_trait = false;
        for node in texts.into_iter().map(|id| &tree.nodes[id]) {
            let tokens = tree.tokens(node.module);
            has_trait |= node.item.range.clone().any(|at| word(tokens, at) == "trait");
            let named =
                node.item.range.clone().filter(|&at| matches!(before(tokens, at), "fn" | "const" | "type"));
            methods.extend(named.map(|at| word(tokens, at)));
        }
        if has_trait { methods } else { Vec::new() }
    }

    fn keep_used_traits(&mut self) {
        let words = &self.words;
        let is_used = |(module, _, methods): &mut (ModuleId, Resolved, Vec<&str>)| {
            methods.iter().any(|method| words[module].contains(method))
        };
        let used: Vec<_> = self.idle_traits.extract_if(.., is_used).collect();
        for (_, meaning, _) in used {
            self.follow(&meaning);
        }
    }

    /// For each name of ours in `Trait for Type`, the items that it may mean.
    fn header_needs(&self, id: NodeId) -> Vec<Vec<NodeId>> {
        let node = &self.tree.nodes[id];
        let tokens = self.tree.tokens(node.module);
        let end = node.item.body.unwrap_or(node.item.head);
        let mut start = node.item.head + 1;
        let mut depth = 0;
        while start < end && (depth > 0 || (start == node.item.head + 1 && word(tokens, start) == "<")) {
            depth += i32::from(word(tokens, start) == "<") - i32::from(word(tokens, start) == ">");
            start += 1;
        }
        let is_parameter = |name: &str| {
            (node.item.head..start)
                .any(|at| word(tokens, at) == name && matches!(before(tokens, at), "<" | "," | "const"))
        };
        let end = top_level(tokens, start..end).find(|&at| word(tokens, at) == "where").unwrap_or(end);
        let paths = paths_in(tokens, start..end).filter(|(_, path)| !is_parameter(path[0]));
        let meanings = paths.map(|(_, path)| self.names.resolve(node.module, &path, 0).items);
        // An alias may be unused while the type that it stands for is not.
        let kinds = [ItemKind::Named, ItemKind::Trait, ItemKind::MacroCall];
        let is_type = |id: &NodeId| kinds.contains(&self.tree.nodes[*id].item.kind);
        meanings.filter(|items| !items.is_empty() && items.iter().all(is_type)).collect()
    }

    /// Returns whether nothing is left to decide about it.
    fn keep_impl(&mut self, id: NodeId, needs: &[Vec<NodeId>]) -> bool {
        let tree = self.tree;
        let node = &tree.nodes[id];
        let is_due = match needs {
            [] => self.words.contains_key(&node.module),
            _ => needs.iter().all(|items| items.iter().any(|item| self.kept.contains(item))),
        };
        if node.members.is_empty() && is_due {
            self.keep(id);
            return true;
        }
        if !is_due && !self.kept.contains(&id) {
            return false;
        }
        for &member in &node.members {
            let item = &tree.nodes[member].item;
            let may_be_used = item.kind != ItemKind::Named || self.all_words.contains(&*item.name);
            if may_be_used || self.pruning == Pruning::Modules {
                self.keep(id);
                self.keep(member);
            }
        }
        false
    }

    /// A macro's names are looked up both where it is written and where it is called.
    fn read(&mut self, id: NodeId, module: ModuleId) {
        let tree = self.tree;
        let node = &tree.nodes[id];
        let tokens = tree.tokens(node.module);
        let range = match node.item.kind {
            ItemKind::Module | ItemKind::Use => return,
            ItemKind::Impl if !node.members.is_empty() => node.item.head..node.item.body.unwrap_or_default(),
            _ => node.item.head..node.item.range.end,
        };
        let mut paths: Vec<_> = paths_in(tokens, range.clone()).collect();
        for at in range.clone() {
            let text = word(tokens, at);
            if text.starts_with('"') {
                // A format string may name a constant.
                let names = text.split('{').skip(1).filter_map(|field| field.split([':', '}']).next());
                paths.extend(names.map(|name| (at, vec![name])));
            } else if text == "use" {
                for import in super::items::imports(tokens, at + 1) {
                    self.follow(&self.names.resolve(node.module, &import.path, 0));
                }
            } else if before(tokens, at) != "fn" {
                self.all_words.insert(text);
                self.words.entry(module).and_modify(|words| _ = words.insert(text));
            }
        }
        for (last, path) in paths {
            let meaning = self.names.resolve(if path[0] == "crate" { node.module } else { module }, &path, 0);
            let mut called = meaning.items.clone();
            if word(tokens, last + 1) == "!" && path.len() == 1 {
                called.extend(self.names.macros(module, path[0]));
            }
            self.follow(&meaning);
            for rules in called.into_iter().filter(|&id| tree.nodes[id].item.kind == ItemKind::MacroRules) {
                self.keep(rules);
                self.enqueue(rules, module);
            }
        }
    }
}

/// Each path, with the index of its last word.
fn paths_in(tokens: &[RustToken], range: Range<usize>) -> impl Iterator<Item = (usize, Vec<&str>)> {
    range.filter(|&at| starts_path(tokens, at) && before(tokens, at) != "fn").map(|mut at| {
        let mut path = vec![word(tokens, at)];
        while word(tokens, at + 1) == "::" && tokens.get(at + 2).is_some_and(RustToken::is_word) {
            at += 2;
            path.push(word(tokens, at));
        }
        (at, path)
    })
}
