//! A place among tokens, from which phrases are taken.

use super::token::Token;

/// Of attempts. A bracket takes a few, and deeper ones are not read.
const DEEPEST: usize = 48;
/// How many tries one sentence gets. Going back after a wrong guess could otherwise take for ever.
const STEPS: usize = 20_000;

pub(in crate::statement) struct Cursor {
    pub tokens: Vec<Token>,
    pub at: usize,
    depth: usize,
    steps: usize,
}

impl Cursor {
    pub fn new(tokens: Vec<Token>) -> Self {
        Self { tokens, at: 0, depth: 0, steps: 0 }
    }

    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Goes back if `read` fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        (self.depth, self.steps) = (self.depth + 1, self.steps + 1);
        let result = if self.depth > DEEPEST || self.steps > STEPS { None } else { read(self) };
        self.depth -= 1;
        if result.is_none() {
            self.at = start;
        }
        result
    }

    pub fn sign(&mut self, signs: &str) -> Option<char> {
        let &Token::Sign(sign) = self.peek()? else { return None };
        self.at += usize::from(signs.contains(sign));
        signs.contains(sign).then_some(sign)
    }

    /// Takes a phrase. Its slots are separated by blanks, the choices in a slot by `|`, and the
    /// words of a choice by `_`. A slot that ends in `?` may be left out, and one in `*` may also
    /// repeat. A word may have a plural's ending. `~` is any word, `#` any name or number,
    /// `‖` a bar and `×` a product's sign.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let end = end_of(phrase, &self.tokens, self.at);
        self.at = end.unwrap_or(self.at);
        end.is_some()
    }

    pub fn expect(&mut self, phrase: &str) -> Option<()> {
        self.eat(phrase).then_some(())
    }

    pub fn sees(&self, phrase: &str) -> bool {
        end_of(phrase, &self.tokens, self.at).is_some()
    }
}

/// Whether the phrase stands anywhere among the tokens.
pub(in crate::statement) fn has(tokens: &[Token], phrase: &str) -> bool {
    (0..tokens.len()).any(|at| end_of(phrase, tokens, at).is_some())
}

fn end_of(phrase: &str, tokens: &[Token], at: usize) -> Option<usize> {
    let phrase = phrase.trim_start();
    if phrase.is_empty() {
        return Some(at);
    }
    let (slot, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let choices = slot.trim_end_matches(['?', '*']);
    let next = if slot.ends_with('*') { phrase } else { rest };
    let taken = choices.split('|').find_map(|choice| {
        let end = choice
            .split('_')
            .try_fold(at, |at, word| is_word(tokens.get(at)?, word).then_some(at + 1))?;
        end_of(next, tokens, end)
    });
    taken.or_else(|| end_of(rest, tokens, at).filter(|_| choices.len() < slot.len()))
}

fn is_word(token: &Token, wanted: &str) -> bool {
    match token {
        Token::Word(word) if wanted == "~" => word.starts_with(char::is_alphabetic),
        Token::Word(word) => matches!(word.strip_prefix(wanted), Some("" | "s" | "es")),
        Token::Number(digits) => wanted == "#" || digits == wanted,
        Token::Symbol(_) => wanted == "#",
        Token::Sign('|') => wanted == "‖",
        Token::Sign('*') => wanted == "×",
        Token::Sign(sign) => wanted.chars().eq([*sign]),
        Token::Quoted(_) => false,
    }
}
