//! Refuses a description whose inputs could not be read back, since two of them would look alike.

use super::tokens::{Parsed, mistake};
use crate::description::form::Form;
use crate::description::span::Span;
use crate::description::syntax::{Block, Description, Ending, Role, Step, VarId, Word};

/// What comes after a step.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Token,
    LineEnd,
    InputEnd,
}

struct Readability<'a> {
    description: &'a Description,
    spans: Vec<Span>,
}

pub fn check(description: &Description) -> Parsed<()> {
    let check = Readability { description, spans: description.spans() };
    check.steps(&description.steps, Next::InputEnd)?;
    check.separators()
}

impl Readability<'_> {
    fn steps(&self, steps: &[Step], mut next: Next) -> Parsed<()> {
        for step in steps.iter().rev() {
            match step {
                Step::Value(_) => {}
                Step::Word(word) => self.word(word, next)?,
                Step::Repeat(block) => self.repeat(&self.description.blocks[*block], next)?,
                Step::Either(id, kinds) => {
                    self.heads(*id, kinds)?;
                    kinds.iter().try_for_each(|kind| self.steps(kind, next))?;
                }
                // Under `any layout` the end of a line tells a reader nothing.
                Step::EndLine if next == Next::InputEnd || self.description.separators.is_some() => continue,
                Step::EndLine => {
                    next = Next::LineEnd;
                    continue;
                }
            }
            next = Next::Token;
        }
        Ok(())
    }

    fn repeat(&self, block: &Block, next: Next) -> Parsed<()> {
        let is_flat = block.body.iter().all(|step| matches!(step, Step::Value(_) | Step::Word(_)));
        let refusal = match block.ending {
            Ending::Input if block.parent.is_some() => {
                "a `repeat` inside another needs an exact count or `until`, or its end could not be found"
            }
            Ending::Input if next != Next::InputEnd => {
                "nothing can follow a `repeat` whose count is a range, since that reads to the end"
            }
            Ending::Line if next == Next::Token && self.description.separators.is_some() => {
                "under `any layout`, nothing can follow an array whose length is a range, since its end could not be found"
            }
            Ending::Line if next == Next::Token => {
                "nothing can follow an array whose length is a range, since that takes the rest of the line"
            }
            Ending::Line if !is_flat => "a group whose count is a range holds only single values and words",
            Ending::Counted if self.spans[block.count].high <= 1 => return self.steps(&block.body, next),
            _ => return self.steps(&block.body, Next::Token),
        };
        mistake(block.position, refusal)
    }

    fn word(&self, word: &Word, next: Next) -> Parsed<()> {
        let description = self.description;
        let position = description.vars[word.var].position;
        if word.is_text && (next == Next::Token || description.separators.is_some()) {
            return mistake(
                position,
                "a text with spaces takes the rest of its line, so nothing can follow it, and `any layout` cannot hold",
            );
        }
        let length_of = |piece: &Step| match piece {
            Step::Repeat(block) => Some(description.blocks[*block].count),
            _ => None,
        };
        let may_be_empty = |piece: &Step| length_of(piece).is_some_and(|length| self.spans[length].low <= 0);
        let is_free =
            |piece: &Step| length_of(piece).is_some_and(|id| description.vars[id].role == Role::Length);
        if next == Next::Token && word.pieces.iter().all(may_be_empty) && word.pieces.iter().any(is_free) {
            let refusal = "this word may be empty, and then what follows it would be taken for it";
            return mistake(position, refusal);
        }
        for (at, piece) in word.pieces.iter().enumerate() {
            let is_open_number =
                matches!(piece, Step::Value(id) if description.vars[*id].form == Form::Integer { width: 0 });
            let rest = &word.pieces[at + 1..];
            let end = rest.iter().position(|piece| !may_be_empty(piece)).map_or(rest.len(), |last| last + 1);
            let mut following = rest[..end].iter().flat_map(|other| self.characters(other));
            let own = self.characters(piece);
            if (is_free(piece) || is_open_number) && following.any(|c| own.contains(&c)) {
                let refusal = "in this pattern, nothing shows where one piece ends and the next begins";
                return mistake(position, refusal);
            }
        }
        Ok(())
    }

    fn characters(&self, piece: &Step) -> Vec<char> {
        match piece {
            Step::Value(id) => self.characters_of(*id),
            Step::Repeat(block) => self.characters(&self.description.blocks[*block].body[0]),
            _ => Vec::new(),
        }
    }

    fn characters_of(&self, id: VarId) -> Vec<char> {
        let form = &self.description.vars[id].form;
        match form {
            Form::Letter(alphabet) => alphabet.clone(),
            Form::Choice(words) => words.concat().chars().collect(),
            _ => {
                let minus = (self.spans[id].low < 0).then_some('-');
                let point = (form.decimals() > 0).then_some('.');
                ('0'..='9').chain(minus).chain(point).collect()
            }
        }
    }

    /// The first token must tell the kinds apart.
    fn heads(&self, selector: VarId, kinds: &[Vec<Step>]) -> Parsed<()> {
        let vars = &self.description.vars;
        let mut heads: Vec<VarId> = Vec::new();
        for kind in kinds {
            let Some(&Step::Value(head)) = kind.first() else {
                return mistake(
                    vars[selector].position,
                    "each kind of line starts with a number or a word of its own, such as `1` or \"add\"",
                );
            };
            let is_alike =
                |&other: &VarId| self.may_look_alike(head, other) || self.may_look_alike(other, head);
            if heads.iter().any(is_alike) {
                let refusal = "two kinds of line may start alike, so they could not be told apart";
                return mistake(vars[head].position, refusal);
            }
            heads.push(head);
        }
        Ok(())
    }

    fn may_look_alike(&self, one: VarId, other: VarId) -> bool {
        let (ours, theirs) = (&self.description.vars[one].form, &self.description.vars[other].form);
        if ours.is_number() {
            return theirs.is_number()
                && (ours != theirs || !self.spans[one].meet(self.spans[other]).is_empty());
        }
        let mut spellings = (self.spans[one].low..=self.spans[one].high).map(|value| ours.spelt(value));
        spellings.any(|text| theirs.read(text.as_bytes()).is_some_and(|value| self.spans[other].holds(value)))
    }

    fn separators(&self) -> Parsed<()> {
        let description = self.description;
        let Some(ignored) = &description.separators else { return Ok(()) };
        let is_ignored = |c: &char| c.to_string().bytes().any(|byte| ignored.contains(&byte));
        for (id, var) in description.vars.iter().enumerate() {
            let is_written = matches!(var.role, Role::Value | Role::Count | Role::Vertex);
            if let Some(c) = self.characters_of(id).iter().find(|c| is_written && is_ignored(c)) {
                let refusal = format!("`{c}` is ignored under `any layout`, and {} may hold it", var.name);
                return mistake(var.position, refusal);
            }
        }
        Ok(())
    }
}
