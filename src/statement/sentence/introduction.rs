//! Reads what a story says as it brings in a variable.

use super::{Fact, Reader};
use crate::statement::formula::Term;
use crate::statement::formula::token::Token;

impl Reader<'_> {
    /// Reads the words before and after the name at `at`.
    pub(super) fn introduction(&mut self, at: usize) -> Option<()> {
        const NOUNS: &str = "string|permutation|array|sequence|integer|number #|(";
        self.at = at.checked_sub(1)?;
        self.expect(NOUNS)?;
        self.at = at;
        let mut subjects = self.list()?;
        subjects.extend(self.attempt(|it| it.eat("and").then(|| it.list())?).into_iter().flatten());
        self.attempt(|it| it.eat("=").then(|| it.term())?);
        let is_input = |term: &Term| term.symbol().is_some_and(|it| self.sheet.has(it));
        subjects.iter().all(is_input).then_some(())?;
        let end = self.at;
        // As many adjectives as can be read, with the name taken out of their way.
        let name: Vec<Token> = self.tokens.drain(at..end).collect();
        let found = (at.saturating_sub(5)..at).find_map(|start| {
            self.maybe(|this| {
                this.at = start;
                (this.sees("~") && !this.sees("of|is|are|has|have|with|between|from|at|contain"))
                    .then_some(())?;
                this.repeatedly(|this| this.linked_predicate(&subjects, false));
                let is_cut_short =
                    this.sees(",? and|or") && matches!(this.facts.last(), Some(Fact::Alphabet(..)));
                (this.at >= at && !is_cut_short).then_some(())
            })
        });
        self.tokens.splice(at..at, name);
        found
    }
}
