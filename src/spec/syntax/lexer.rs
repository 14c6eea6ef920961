//! Cuts one line of a spec into tokens.

use crate::spec::error::{Span, SpecFault};
use crate::spec::limits;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number { units: i128, decimals: u32 },
    Word(String),
    Quoted(String),
    Alphabet(Vec<u8>),
    Sign(&'static str),
    End,
}

/// Each spelling, longest first, with the sign that it is read as.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("..", ".."), ("**", "^"),
    ("≤", "<="), ("⩽", "<="), ("≥", ">="), ("⩾", ">="), ("≠", "!="), ("=", "=="),
    ("·", "*"), ("⋅", "*"), ("×", "*"), ("−", "-"), ("–", "-"),
    ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"),
    (",", ","), (";", ";"), ("|", "|"), (":", ":"),
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The tokens of one line, and a place among them.
pub(super) struct Tokens {
    tokens: Vec<(Token, Span)>,
    next: usize,
}

impl Tokens {
    /// Reads `line`, which starts at byte `offset` of the spec.
    pub fn of(line: &str, offset: usize) -> Result<Self, SpecFault> {
        let mut lexer = Lexer { line, offset, at: 0, tokens: Vec::new() };
        while lexer.token()? {}
        let end = lexer.tokens.last().map_or(offset, |(_, span)| span.end);
        lexer.tokens.push((Token::End, Span { start: end, end }));
        Ok(Self { tokens: lexer.tokens, next: 0 })
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> &Token {
        self.tokens.get(self.next + distance).map_or(&Token::End, |(token, _)| token)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].1)
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.next += usize::from(token != Token::End);
        token
    }

    /// Takes the next token if it is this sign or word.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), SpecFault> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.span().fault(format!("expected `{text}` here")))
        }
    }
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        match self {
            Token::Sign(sign) => *sign == text,
            Token::Word(word) => word == text,
            _ => false,
        }
    }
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
        self.take_while(|c| c.is_whitespace() || c == '\u{200b}');
        let start = self.at;
        let Some(first) = self.rest().chars().next().filter(|&c| c != '#') else {
            return Ok(false);
        };
        let after_in = self.tokens.last().is_some_and(|(token, _)| token.is("in"));
        let token = match first {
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
        self.tokens.push((token, self.since(start)));
        if self.tokens.len() > limits::LINE_TOKENS {
            let message = format!("a line may hold {} tokens at most", limits::LINE_TOKENS);
            return Err(self.since(start).fault(message));
        }
        Ok(true)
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
        if self.rest().starts_with(char::is_alphabetic) {
            return Err(self
                .since(start)
                .fault("a name cannot touch a number; write a product as `2*n`"));
        }
        let decimals = (-exponent).max(0) as u32;
        let units = digits.parse::<i128>().ok();
        units
            .and_then(|units| units.checked_mul(10_i128.checked_pow(exponent.max(0) as u32)?))
            .filter(|&units| units <= limits::VALUE && decimals <= limits::DECIMALS)
            .map(|units| Token::Number { units, decimals })
            .ok_or_else(|| {
                self.since(start)
                    .fault("numbers reach 1e36, with 18 decimals at most; use a string beyond that")
            })
    }

    fn quoted(&mut self) -> Result<Token, SpecFault> {
        let start = self.at;
        let close = self.take_char().map(|open| if open == '“' { '”' } else { open });
        let text = self.take_while(|c| Some(c) != close);
        if self.take_char().is_none() {
            return Err(self.since(start).fault("this quote is never closed"));
        }
        if text.is_empty() || text.contains(|c: char| c.is_whitespace() || c.is_control()) {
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
                Some(_) => {
                    let message = "an alphabet holds visible ASCII characters and no blanks, as in \
                                   `[a-z0-9]`; write a range of numbers as `1 <= x <= 9`";
                    return Err(self.since(start).fault(message));
                }
                None => return Err(self.since(start).fault("this alphabet lacks its closing `]`")),
            }
        }
        let mut letters = Vec::new();
        let mut rest = &written[..];
        while let Some((&(first, _), after)) = rest.split_first() {
            rest = match after {
                [(_, true), (last, _), after @ ..] if first <= *last => {
                    letters.extend(first..=*last);
                    after
                }
                [(_, true), _, ..] => {
                    let message = "this range runs backwards; for a plain `-`, put it last";
                    return Err(self.since(start).fault(message));
                }
                _ => {
                    letters.push(first);
                    after
                }
            };
        }
        if letters.is_empty() {
            return Err(self.since(start).fault("an alphabet needs a character, as in `[a-z]`"));
        }
        Ok(Token::Alphabet(letters))
    }
}
