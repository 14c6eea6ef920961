//! Passes over words that add nothing to what has been read.

use super::Reader;
use crate::statement::formula::token::Token;

impl Reader<'_> {
    /// Passes over what is put another way, since it adds nothing.
    pub(super) fn restatement(&mut self) {
        self.eat(",");
        let is_bracketed = self.sees("(");
        let mut depth = 0;
        let end = self.tokens[self.at..].iter().position(|token| {
            depth += i32::from(*token == Token::Sign('(')) - i32::from(*token == Token::Sign(')'));
            is_bracketed && depth == 0
        });
        self.at = end.map_or(self.tokens.len(), |end| self.at + end + 1);
    }

    /// Words that explain, and demand nothing.
    pub(super) fn aside(&mut self) -> Option<()> {
        if self.eat("( = #|×|^|{|}* )")
            || self.eat(",? inclusive")
            || self.eat("( added|fixed|corrected at? # : # jst )")
        {
            return Some(());
        }
        if self.eat("( ⌈|⌊ # ⌉|⌋ ~ ~* # )") {
            return Some(());
        }
        // ", where |S| is the length of S"
        self.expect(",|( where? ‖ # ‖")?;
        while self.eat(",? and? ‖ # ‖") {}
        self.expect("is|are|denote|mean|represent length of string? #")?;
        while self.eat(",? and? #") {}
        self.eat(",? respectively");
        self.eat(")");
        Some(())
    }
}
