//! The layout of a parsed description as a tree: its names, its kinds of value and its repeats, with no rules.

use super::{Count, Field, Formula, Part, Repeat, Tree, ValueKind};
use crate::description::expr::{Node, Op};
use crate::description::form;
use crate::description::syntax::{BlockId, Description, Ending, Role, Step, VarId};

struct Outliner<'a> {
    description: &'a Description,
    tree: Tree<()>,
    /// The variable of each field.
    vars: Vec<VarId>,
    open: Vec<usize>,
}

impl Description {
    /// `None` if a count or a kind of line is one that a tree cannot say.
    pub fn outline(&self) -> Option<Tree<()>> {
        let tree = Tree { is_free: self.separators.is_some(), ..Tree::default() };
        let mut outliner = Outliner { description: self, tree, vars: Vec::new(), open: Vec::new() };
        outliner.steps(&self.steps)?;
        Some(outliner.tree)
    }
}

impl Outliner<'_> {
    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        for step in steps {
            match step {
                Step::Value(_) | Step::Word(_) => self.field(step, None),
                Step::EndLine => self.tree.parts.push(Part::EndLine),
                Step::Repeat(block) => self.repeat(*block)?,
                Step::Either(_, kinds) => {
                    for (index, kind) in kinds.iter().enumerate() {
                        let [Step::Value(head), rest @ ..] = &kind[..] else { return None };
                        let head = &self.description.vars[*head];
                        let (true, Node::Constant(value)) = (head.is_literal(), &head.range.low.node) else {
                            return None;
                        };
                        let literal = head.form.spelt(*value);
                        self.tree.parts.push(Part::Kind { literal, is_first: index == 0, is_needed: false });
                        self.steps(rest)?;
                    }
                }
            }
        }
        Some(())
    }

    fn repeat(&mut self, id: BlockId) -> Option<()> {
        let block = &self.description.blocks[id];
        let count = match &block.ending {
            Ending::Counted => Count::Of(self.expr(&self.description.vars[block.count].range.high.node)?),
            Ending::Terminator(tokens) => Count::Until(tokens.join(" ")),
            _ => Count::Rest,
        };
        if let [only @ (Step::Value(_) | Step::Word(_))] = &block.body[..] {
            self.field(only, Some(count));
            return Some(());
        }
        self.open.push(self.tree.repeats.len());
        self.tree.parts.push(Part::Open(self.tree.repeats.len()));
        self.tree.repeats.push(Repeat::new(count));
        self.steps(&block.body)?;
        self.tree.parts.push(Part::Close);
        self.open.pop().map(drop)
    }

    fn field(&mut self, step: &Step, length: Option<Count>) {
        let (id, has_spaces) = match step {
            Step::Value(id) => (*id, false),
            Step::Word(word) => (word.var, word.is_text),
            _ => return,
        };
        let var = &self.description.vars[id];
        let form = match var.form {
            _ if var.role == Role::Hash => ValueKind::Text(if has_spaces { " " } else { "" }.into()),
            form::Form::Integer { .. } => ValueKind::Integer,
            form::Form::Real { decimals, is_padded } => {
                ValueKind::Real { decimals: decimals as usize, is_padded }
            }
            _ => ValueKind::Text(String::new()),
        };
        let is_name = var.name.starts_with(char::is_alphabetic)
            && var.name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let names = match var.role {
            _ if is_name => vec![&*var.name],
            Role::Vertex => vec!["u", "v"],
            _ => vec!["value"],
        };
        let is_free = |name: &&str| {
            self.tree.fields.iter().all(|field| field.name != *name)
                && (is_name || !self.description.has_name(name))
        };
        let numbered = format!("{}{}", names[0], self.vars.len());
        let name = names.into_iter().find(is_free).map_or(numbered, String::from);
        let span = self.description.spans()[id];
        self.tree.parts.push(Part::Field(self.vars.len()));
        self.vars.push(id);
        self.tree.fields.push(Field {
            counts_cases: self.description.count_of_cases() == Some(&name),
            name,
            repeats: self.open.clone(),
            length,
            form,
            low: Some(Formula::number(span.low.max(-i128::from(i64::MAX) / 2))),
            high: Some(Formula::number(if var.range.high.is_open() { 0 } else { span.high })),
            is_count: matches!(var.role, Role::Count | Role::Vertex),
            ..Field::default()
        });
    }

    fn expr(&mut self, node: &Node) -> Option<Formula> {
        let (op, sides) = match node {
            Node::Constant(value) => return Some(Formula::number(value)),
            Node::Var(id) => {
                let field = self.vars.iter().position(|var| var == id)?;
                self.tree.fields[field].is_count = true;
                return Some(Formula::Field(field));
            }
            Node::Element(..) => return None,
            Node::Operation(op, sides) => (op, sides),
        };
        let sign = match op {
            // No count is below zero.
            Op::Max if sides.1 == Node::Constant(0) => return self.expr(&sides.0),
            Op::Add => '+',
            Op::Subtract => '-',
            Op::Multiply => '*',
            Op::Divide => '/',
            Op::Power => '^',
            _ => return None,
        };
        Some(self.expr(&sides.0)?.op(sign, self.expr(&sides.1)?))
    }
}
