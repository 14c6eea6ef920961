//! Cuts one line of a spec into tokens.

use super::clause::is_infix_word;
use super::latex::{self, Markup};
use super::tokens::{TOUCH, Token};
use crate::spec::error::{Span, SpecFault};
use crate::spec::limits;

/// Each spelling, longest first, with the sign that it is read as.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("..", ".."), ("**", "^"), ("<<", "<<"),
    ("≤", "<="), ("⩽", "<="), ("≦", "<="), ("≥", ">="), ("⩾", ">="), ("≧", ">="), ("≠", "!="), ("=", "=="),
    ("·", "*"), ("⋅", "*"), ("×", "*"), ("−", "-"), ("–", "-"), ("∣", "|"), ("⌊", "("), ("⌋", ")"), ("∈", "in"),
    ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"),
    (",", ","), (";", ";"), ("|", "|"), (":", ":"), (".", "."),
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The tokens of `line`, which starts at byte `offset` of the spec.
pub(super) fn lex(line: &str, offset: usize) -> Result<Vec<(Token, Span)>, SpecFault> {
    let mut lexer = Lexer { line, offset, at: 0, tokens: Vec::new() };
    while lexer.token()? {}
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    line: &'a str,
    offset: usize,
    at: usize,
    tokens: Vec<(Token, Span)>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span { start: self.offset + start, end: self.offset + self.at }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    /// Reads one token, or says that the line is over.
    fn token(&mut self) -> Result<bool, SpecFault> {
        self.take_while(|c| c.is_whitespace() || ['$', '\u{200b}', '\u{2061}'].contains(&c));
        let start = self.at;
        let Some(first) = self.rest().chars().next().filter(|&c| c != '#') else {
            return Ok(false);
        };
        let after_in = self.tokens.last().is_some_and(|(token, _)| token.is("in"));
        let token = match first {
            _ if let Some((markup, len)) = latex::markup(self.rest()) => {
                self.at += len;
                match markup {
                    Markup::Blank => return Ok(true),
                    Markup::Token(token) => token,
                    Markup::Unknown(advice) => return Err(self.since(start).fault(advice)),
                }
            }
            '0'..='9' => self.number()?,
            '"' | '\'' | '“' => self.quoted()?,
            '[' if after_in => self.alphabet()?,
            _ if SUPERSCRIPTS.contains(&first) => self.superscript(),
            _ if first.is_alphabetic() || first == '_' => {
                let in_word = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
                Token::Word(self.take_while(in_word).to_owned())
            }
            _ => self.sign(first)?,
        };
        if self.multiplies(&token, start) {
            self.tokens.push((Token::Sign(TOUCH), self.since(start)));
        }
        self.tokens.push((token, self.since(start)));
        if self.tokens.len() > limits::LINE_TOKENS {
            let message = format!("a line may hold {} tokens at most", limits::LINE_TOKENS);
            return Err(self.since(start).fault(message));
        }
        Ok(true)
    }

    /// Whether `next` touches the token before as a factor does: `2n`, `n(n-1)`, `(n-1)(n-2)`.
    fn multiplies(&self, next: &Token, start: usize) -> bool {
        let touching = self.tokens.last().filter(|(_, span)| span.end == self.offset + start);
        let is_name = matches!(next, Token::Word(word) if !is_infix_word(word));
        match touching {
            Some((Token::Number { .. } | Token::Sign(")"), _)) => is_name || next.is("("),
            // No function has a name of one letter.
            Some((Token::Word(word), _)) => {
                next.is("(") && word.chars().nth(1).is_none_or(|c| c == '_')
            }
            _ => false,
        }
    }

    fn sign(&mut self, first: char) -> Result<Token, SpecFault> {
        let start = self.at;
        let hint = match first {
            '&' => "; separate clauses with `;`",
            '|' if self.rest().starts_with("||") => "; write `or`",
            _ => "",
        };
        let known = SIGNS.iter().find(|(spelling, _)| self.rest().starts_with(spelling));
        if let (Some((spelling, sign)), "") = (known, hint) {
            self.at += spelling.len();
            return Ok(Token::Sign(sign));
        }
        self.take_char();
        Err(self.since(start).fault(format!("{first:?} has no meaning here{hint}")))
    }

    /// Reads the `⁹` of `10⁹` as `^9`.
    fn superscript(&mut self) -> Token {
        self.tokens.push((Token::Sign("^"), self.since(self.at)));
        let raised = self.take_while(|c| SUPERSCRIPTS.contains(&c));
        let digits = raised.chars().filter_map(|c| SUPERSCRIPTS.iter().position(|&s| s == c));
        let units =
            digits.fold(0, |sum: i128, digit| (sum * 10 + digit as i128).min(limits::VALUE));
        Token::Number { units, decimals: 0 }
    }

    fn number(&mut self) -> Result<Token, SpecFault> {
        let start = self.at;
        let digit_follows = |rest: &str, prefix: &str| {
            rest.strip_prefix(prefix)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let mut digits = self.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "");
        let mut exponent = 0;
        if digit_follows(self.rest(), ".") {
            self.at += 1;
            let fraction = self.take_while(|c| c.is_ascii_digit());
            exponent -= fraction.len() as i64;
            digits.push_str(fraction);
        }
        let marks = ["e", "E", "e+", "E+", "e-", "E-"];
        if let Some(mark) = marks.iter().find(|mark| digit_follows(self.rest(), mark)) {
            self.at += mark.len();
            let power = self.take_while(|c| c.is_ascii_digit()).parse::<u16>().unwrap_or(u16::MAX);
            exponent += i64::from(power) * if mark.ends_with('-') { -1 } else { 1 };
        }
        if self.rest().starts_with(",000") {
            return Err(self.since(start).fault("write thousands as in `200_000` or `2e5`"));
        }
        let decimals = (-exponent).max(0) as u32;
        let Some(units) = digits
            .parse::<i128>()
            .ok()
            .filter(|&units| units <= limits::VALUE && decimals <= limits::DECIMALS)
        else {
            return Err(self.since(start).fault(limits::TOO_LARGE_A_NUMBER));
        };
        let scaled =
            10_i128.checked_pow(exponent.max(0) as u32).and_then(|it| it.checked_mul(units));
        if let Some(units) = scaled.filter(|&units| units <= limits::VALUE) {
            return Ok(Token::Number { units, decimals });
        }
        // Too large to hold, so it is spelled out: `(5 * 10 ^ 100)`.
        let (span, whole) = (self.since(start), |units| Token::Number { units, decimals: 0 });
        let spelled = [
            Token::Sign("("),
            whole(units),
            Token::Sign("*"),
            whole(10),
            Token::Sign("^"),
            whole(exponent.into()),
        ];
        self.tokens.extend(spelled.map(|token| (token, span)));
        Ok(Token::Sign(")"))
    }

    fn quoted(&mut self) -> Result<Token, SpecFault> {
        let start = self.at;
        let close = self.take_char().map(|open| if open == '“' { '”' } else { open });
        let text = self.take_while(|c| Some(c) != close);
        if self.take_char().is_none() {
            return Err(self.since(start).fault("this quote is never closed"));
        }
        let has_blank = text.contains(|c: char| c.is_whitespace() || c.is_control());
        if text.is_empty() || (has_blank && text != " ") {
            let message = "quotes hold one token, with no blanks; write two words as `\"a\" \"b\"`";
            return Err(self.since(start).fault(message));
        }
        Ok(Token::Quoted(text.to_owned()))
    }

    fn alphabet(&mut self) -> Result<Token, SpecFault> {
        let start = self.at;
        self.at += 1;
        // Each character, and whether it is a `-` that may join a range.
        let mut written = Vec::new();
        loop {
            let (character, escaped) = match self.take_char() {
                Some(']') => break,
                Some('\\') => (self.take_char(), true),
                other => (other, false),
            };
            match character {
                Some(c) if c.is_ascii_graphic() => written.push((c as u8, c == '-' && !escaped)),
                Some(' ') if written.is_empty() || self.rest().starts_with(']') => {
                    written.push((b' ', false))
                }
                Some(_) => {
                    let message = "an alphabet holds visible ASCII characters and no blanks, as in \
                                   `[a-z0-9]`; write a range of numbers as `1 <= x <= 9`";
                    return Err(self.since(start).fault(message));
                }
                None => return Err(self.since(start).fault("this alphabet lacks its closing `]`")),
            }
        }
        with_ranges(&written).map(Token::Alphabet).map_err(|why| self.since(start).fault(why))
    }
}

/// The letters of an alphabet, given those that are written and whether each may join a range.
fn with_ranges(mut rest: &[(u8, bool)]) -> Result<Vec<u8>, &'static str> {
    let mut letters = Vec::new();
    while let Some((&(first, _), after)) = rest.split_first() {
        let (last, after) = match after {
            [(_, true), (last, _), after @ ..] => (*last, after),
            _ => (first, after),
        };
        if last < first {
            return Err("this range runs backwards; for a plain `-`, put it last");
        }
        letters.extend(first..=last);
        rest = after;
    }
    if letters.is_empty() {
        Err("an alphabet needs a character, as in `[a-z]`")
    } else {
        Ok(letters)
    }
}
