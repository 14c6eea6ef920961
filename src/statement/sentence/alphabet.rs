//! Reads what characters a string is made of.

use super::{Fact, Reader};
use crate::statement::formula::token::Token;
use crate::statement::formula::{Term, has};

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

const NAMED: [(&str, &str); 9] = [
    ("decimal? digit", "0123456789"),
    ("zero", "0"),
    ("ones", "1"),
    ("question mark", "?"),
    ("dot|period", "."),
    ("underscore", "_"),
    ("asterisk", "*"),
    ("opening_and_closing? round? parentheses", "()"),
    ("opening_and_closing? round bracket", "()"),
];

impl Reader<'_> {
    /// What follows "consists of": an alphabet, perhaps with a length or a count of each character.
    pub(super) fn makeup(&mut self, subjects: &[Term]) -> Option<()> {
        self.eat("only|just|solely");
        if self.maybe(|this| this.counted_characters(subjects, true)).is_some() {
            return Some(());
        }
        let is_sized = self.maybe(|this| {
            let limits =
                this.size().filter(|_| this.sees("~") && !this.sees("and|or|through|to"))?;
            this.bound_length(subjects, &limits);
            this.letters(subjects).or_else(|| this.expect("character|symbol|letter"))
        });
        is_sized.or_else(|| self.letters(subjects))?;
        self.eat("only|each");
        Some(())
    }

    pub(super) fn letters(&mut self, subjects: &[Term]) -> Option<()> {
        let letters = self.maybe(Self::alphabet)?;
        self.each(subjects, |it| Fact::Alphabet(it, letters.clone()));
        Some(())
    }

    /// "N `0`s and at least one `1`". If `is_whole`, the string has no other characters.
    pub(super) fn counted_characters(&mut self, subjects: &[Term], is_whole: bool) -> Option<()> {
        let mut letters = String::new();
        let mut one = |this: &mut Self| {
            let limits = this.size()?;
            this.eat("occurrence_of? character|letter|symbol?");
            let Token::Quoted(letter) = this.peek()?.clone() else { return None };
            this.at += 1;
            let count = |subject: &Term| {
                let is_whole_grid = subject.symbol().is_some_and(|it| it.subscripts.is_empty());
                let name = if is_whole_grid && !this.is_about_each() { "total" } else { "count" };
                Term::Call(name, vec![subject.clone(), Term::Quoted(letter.clone())])
            };
            let counts: Vec<Term> = subjects.iter().map(count).collect();
            this.bound(&counts, &limits);
            letters += &letter;
            (letter.len() == 1).then_some(())
        };
        one(self)?;
        self.repeatedly(|this| this.expect(",_and|,|and").and_then(|()| one(this)));
        // "A string containing exactly N `0`s and M `1`s" has nothing else either.
        if is_whole || (letters.len() > 1 && has(&self.tokens, "string containing exactly")) {
            (letters.len() > 1).then_some(())?;
            self.each(subjects, |it| Fact::Alphabet(it, letters.clone()));
        }
        Some(())
    }

    fn is_about_each(&self) -> bool {
        has(&self.tokens, "each|every|all row|line|string|word|of")
    }

    /// "There is exactly one `S` in the grid."
    pub(super) fn occurrence(&mut self) -> Option<()> {
        self.expect("there is|are|will_be")?;
        let end =
            (self.at..self.tokens.len()).find(|&at| self.tokens[at] == Token::Word("in".into()))?;
        self.with_later_subjects(end, end + 1, |this, subjects| {
            this.counted_characters(subjects, false)
        })
    }

    /// "starts with `1`", "does not end with `0`"
    pub(super) fn end_character(&mut self, subjects: &[Term]) -> Option<()> {
        let relation = if self.eat("not") { '≠' } else { '=' };
        let is_last = self.sees("end");
        self.expect("start|begin|end with character|letter|digit?")?;
        let letter = Term::Quoted(self.character()?.into());
        for subject in subjects {
            let place = if is_last { subject.clone().inside("len") } else { Term::number(1) };
            let character = Term::Call("at", vec![subject.clone(), place]);
            self.holds(character.related(relation, letter.clone()));
        }
        Some(())
    }

    /// An integer never has them, and a string of digits only if it is `0`.
    pub(super) fn no_leading_zeros(&mut self, subjects: &[Term]) -> Option<()> {
        self.expect("has|have|contain|with? without|no|not have|contain? any|extra? leading zero")?;
        for subject in subjects {
            if self.sheet.has_text(subject.symbol()?) {
                let first = Term::Call("at", vec![subject.clone(), Term::number(1)]);
                self.holds(first.related('≠', Term::Quoted("0".into())));
            }
        }
        Some(())
    }

    fn alphabet(&mut self) -> Option<String> {
        const FILLERS: &str = "only|either|following|character|letter|symbol|sign|:*";
        let mut letters = self.maybe(|this| this.eat(FILLERS).then(|| this.class())?)?;
        while let Some(more) = self.maybe(|this| {
            let start = this.at;
            this.eat(",? and_/_or|and|or|/?");
            (this.at > start && this.eat(FILLERS)).then(|| this.class())?
        }) {
            letters += &more;
        }
        self.eat("character|letter|symbol");
        Some(letters)
    }

    fn class(&mut self) -> Option<String> {
        if let Some(letters) = self.maybe(Self::span) {
            self.maybe(Self::gloss);
            self.eat("( ascii code? # )");
            return Some(letters);
        }
        let named =
            NAMED.iter().find(|(phrase, _)| self.eat(phrase)).map(|(_, it)| (*it).to_owned());
        let class = named.or_else(|| self.maybe(Self::latin))?;
        // "digits from 1 to 9", "lowercase letters (`a` - `z`)"
        let narrowed = self.maybe(|this| {
            let is_bracketed = this.eat("(");
            let mut letters = this.span()?;
            while let Some(more) = this.maybe(|it| it.expect(",? and|or?").and_then(|()| it.span()))
            {
                letters += &more;
            }
            let is_within = letters.chars().all(|letter| class.contains(letter));
            (is_within && (!is_bracketed || this.eat(")"))).then_some(letters)
        });
        Some(narrowed.unwrap_or(class))
    }

    fn latin(&mut self) -> Option<String> {
        let first =
            self.maybe(|this| this.expect("first").and_then(|()| this.amount()?.constant()));
        let (mut letters, mut is_latin) = (String::new(), false);
        loop {
            if self.eat("lowercase|small|lower") {
                letters += LOWER;
            } else if self.eat("uppercase|capital|large|big|upper") {
                letters += UPPER;
            } else if self.eat("english|latin") {
                is_latin = true;
            } else if !(self.sees("and|or lowercase|small|uppercase|capital|large|big|upper")
                && self.eat("~"))
            {
                break;
            }
        }
        self.expect("letter|character|alphabet|symbol letter|character?")?;
        is_latin |= self.eat("of|from|in english|latin alphabet");
        if letters.is_empty() && is_latin {
            letters = [UPPER, LOWER].concat();
        }
        if let Some(count) = first {
            letters = letters.get(..count.try_into().ok()?).filter(|_| letters.len() == 26)?.into();
        }
        (!letters.is_empty()).then_some(letters)
    }

    /// One character, or "`a` to `z`".
    fn span(&mut self) -> Option<String> {
        let is_between = self.sees("between");
        let is_range = self.eat("from|between");
        let first = self.character()?;
        let last = self.maybe(|this| {
            let is_joined =
                this.eat("through|to|-|—|…|,_… ,? and?") || (is_between && this.eat("and"));
            is_joined.then(|| this.character())?
        });
        let _ = self.eat("( inclusive )") || self.eat(",? inclusive");
        match last {
            Some(last) => Some((first..=last).collect()).filter(|_| first < last),
            None => (!is_range).then(|| first.into()),
        }
    }

    fn character(&mut self) -> Option<char> {
        let (Token::Quoted(text) | Token::Number(text)) = self.peek()? else { return None };
        let letter = text.parse().ok().filter(char::is_ascii_graphic)?;
        self.at += 1;
        Some(letter)
    }
}
