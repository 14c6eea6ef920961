//! The names that a spec declares, as far as its tree shows what they are.

use super::{Extent, Item, Name, Statement, StatementKind, Term, TermKind};
use crate::spec::error::Span;

#[derive(Default)]
pub(super) struct Names {
    items: Vec<Declared>,
    indices: Vec<String>,
    /// The subjects of alphabets, as they are written.
    strings: Vec<String>,
}

pub(super) struct Declared {
    pub name: Name,
    pub is_array: bool,
    pub index: Option<String>,
    pub in_repeat: bool,
}

impl Names {
    pub fn survey(&mut self, statements: &[Statement], in_repeat: bool) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Line(items) | StatementKind::Hidden(items) => {
                    items.iter().for_each(|it| self.survey_item(it, in_repeat))
                }
                StatementKind::RepeatHidden(name) | StatementKind::Set { name, .. } => {
                    self.declare(name, None, in_repeat)
                }
                StatementKind::Repeat(Extent::Indexed { index, .. }) => {
                    self.indices.push(index.text.clone())
                }
                _ => {}
            }
            for term in statement.clauses.iter().flat_map(Term::descendants) {
                let subjects = match &term.kind {
                    TermKind::InAlphabet(subjects, _) => subjects.members(),
                    TermKind::Call(function, subjects) if function == "balanced" => subjects,
                    _ => &[],
                };
                self.strings.extend(subjects.iter().filter_map(|subject| match &subject.kind {
                    TermKind::Name(name) | TermKind::Below(name, _) => Some(name.clone()),
                    _ => None,
                }));
            }
            let repeats =
                matches!(statement.kind, StatementKind::Repeat(_) | StatementKind::RepeatHidden(_));
            self.survey(&statement.body, in_repeat || repeats);
        }
    }

    fn survey_item(&mut self, item: &Item, in_repeat: bool) {
        match item {
            Item::Literal(_) => {}
            Item::Value(name, extent) => {
                if let Some(Extent::Hidden(length)) = extent.as_deref() {
                    self.declare(length, None, in_repeat);
                }
                self.declare(name, extent.as_deref(), in_repeat)
            }
            Item::Parts(parts, ..) => parts.iter().for_each(|it| self.survey_item(it, in_repeat)),
        }
    }

    fn declare(&mut self, name: &Name, extent: Option<&Extent>, in_repeat: bool) {
        let index = match extent {
            Some(Extent::Indexed { index, .. }) => Some(index.text.clone()),
            _ => None,
        };
        self.indices.extend(index.clone());
        self.items.push(Declared {
            name: name.clone(),
            is_array: extent.is_some(),
            index,
            in_repeat,
        });
    }

    /// The latest declaration before `at`, or else the first one after it.
    pub fn item(&self, name: &str, at: Span) -> Option<&Declared> {
        let mut all = self.items.iter().filter(|item| item.name.text == name);
        all.clone().rfind(|item| item.name.span < at).or_else(|| all.next())
    }

    pub fn is_item(&self, name: &str) -> bool {
        self.item(name, Span::default()).is_some()
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.is_item(name) || self.indices.iter().any(|index| index == name)
    }

    /// The item and the rest of an undeclared `a_i`.
    pub fn split<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let parts = name.rmatch_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        parts.filter(|_| !self.is_declared(name)).find(|(base, _)| self.is_item(base))
    }

    pub fn is_string(&self, item: &Declared) -> bool {
        self.strings
            .iter()
            .any(|it| self.split(it).map_or(&**it, |(base, _)| base) == item.name.text)
    }
}
