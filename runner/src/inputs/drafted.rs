//! A description that is drafted in memory for a problem that has none, and what may be made of it.

use anyhow::Result;

use super::{Inputs, samples};
use crate::compile::Context;
use crate::description::{Description, Generator};
use crate::model::{Checker, Code, Diagnostic, Draft, FormatText, Problem, some_of};
use crate::statement::{self, Page};

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Statement,
    Samples,
}

impl<'a> Inputs<'a> {
    /// As `prepare`, but a problem with no way to make inputs gets a draft.
    pub fn with_draft(context: &'a Context, problem: &'a Problem) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::prepare(context, problem)?;
        let needs_draft = inputs.needs_source().is_err() && problem.interactor.is_none();
        let saved = statement::saved(&problem.tests);
        // A statement that cannot be read matters only if everything rests on it.
        let statement = if needs_draft { saved? } else { saved.unwrap_or_default() };
        let page = statement.as_deref().and_then(Page::read);
        inputs.allows_any_answer =
            page.is_some_and(|page| page.allows_any_answer) && matches!(problem.checker, Checker::Mode(_));
        inputs.has_open_questions =
            problem.input_format.as_ref().is_some_and(|format| Draft::has_questions(&format.text));
        let samples = if needs_draft { samples(problem) } else { Vec::new() };
        if !needs_draft || (statement.is_none() && samples.is_empty()) {
            return Ok(inputs);
        }
        let draft = statement::draft(statement.as_deref().unwrap_or_default(), &samples)?;
        if !draft.is_shapeless {
            let text =
                FormatText { text: draft.text(), origin: "the drafted description".into(), offset: (0, 0) };
            let description = Description::parse(&text)?;
            inputs.shapes = Some(Generator::new(description.fitted(&samples, None)));
            inputs.validation.description = Some(description);
            inputs.has_open_questions = Draft::has_questions(&text.text);
            inputs.drafted_from = Some(if statement.is_some() { Basis::Statement } else { Basis::Samples });
        }
        Ok(inputs)
    }

    pub fn has_open_size(&self) -> bool {
        !self.has_generator() && self.validation.description.as_ref().is_some_and(Description::has_open_size)
    }

    pub fn open_bounds(&self) -> Vec<String> {
        let description = self.validation.description.as_ref().filter(|_| !self.has_generator());
        description.map(Description::open_bounds).unwrap_or_default()
    }

    /// Why a finding may be no fault of the solution's. One that `follows_from_size` rests on no other bound.
    pub fn doubt_about(&self, code: Code, follows_from_size: bool) -> Option<String> {
        let open = self.open_bounds();
        if self.allows_any_answer && matches!(code, Code::Unsteady | Code::CarriedState | Code::WrongAnswer) {
            Some("the statement allows any right answer, and there is no checker".into())
        } else if self.drafted_from == Some(Basis::Samples) {
            Some("only the samples say what an input is like".into())
        } else if self.has_generator() || (follows_from_size && !self.has_open_size()) {
            None
        } else if !open.is_empty() {
            Some(format!("nothing bounds {}", some_of(&open, 4)))
        } else {
            self.has_open_questions.then(|| "the description lacks a condition of the statement".into())
        }
    }

    /// `command` is the one that saves the draft.
    pub fn draft_note(&self, command: &str) -> Option<Diagnostic> {
        let note = match self.drafted_from? {
            Basis::Statement => Diagnostic::unknown(Code::Validation, "the inputs follow a description that was drafted from statement.md, and that nobody has checked")
                .help(format!("`{command}` shows and saves it")),
            Basis::Samples => Diagnostic::unknown(Code::Untested, "the statement's bounds: the inputs are guessed from the samples alone")
                .help(format!("`{command}` drafts the bounds from the statement")),
        };
        Some(note)
    }
}
