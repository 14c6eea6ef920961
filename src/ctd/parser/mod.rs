//! A script's commands.

mod expression;

use rustc_hash::FxHashMap;

use super::Script;
use super::lexer::{SyntaxError, Token};
use super::pattern::Pattern;
use super::tree::{Action, Command, Expr, Form, Loop, Name, Regex, Rounds};

/// Of blocks and brackets together.
const MOST_NESTING: usize = 64;
const MOST_INDICES: usize = 64;
const MOST_BYTES_OF_PATTERNS: usize = 512 << 20;

type Parsed<T> = Result<T, SyntaxError>;

#[derive(Default)]
struct Parser<'s> {
    tokens: Vec<(usize, Token<'s>)>,
    at: usize,
    depth: usize,
    names: Vec<String>,
    numbers: FxHashMap<&'s str, Name>,
    bytes_of_patterns: usize,
}

pub(super) fn parse(tokens: Vec<(usize, Token<'_>)>) -> Parsed<Script> {
    let mut parser = Parser { tokens, ..Parser::default() };
    let mut commands = parser.block()?;
    if *parser.peek() != Token::End {
        return Err((parser.line(), format!("{} has no block that it belongs to", parser.peek())));
    }
    commands.push(Command { line: parser.line(), action: Action::Eof });
    Ok(Script { commands, names: parser.names })
}

impl<'s> Parser<'s> {
    fn peek(&self) -> &Token<'s> {
        &self.tokens[self.at].1
    }

    fn line(&self) -> usize {
        self.tokens[self.at].0
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err((self.line(), format!("expected {what}, found {}", self.peek())))
    }

    /// The next token, if it is one of these.
    fn take(&mut self, signs: &[&str]) -> Option<&'s str> {
        let &Token::Sign(sign) = self.peek() else { return None };
        signs.contains(&sign).then(|| self.at += 1).map(|()| sign)
    }

    fn require(&mut self, sign: &str) -> Parsed<()> {
        self.take(&[sign]).map_or_else(|| self.expected(&format!("`{sign}`")), |_| Ok(()))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return Err((
                self.line(),
                format!("blocks and brackets nest at most {MOST_NESTING} deep"),
            ));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn in_brackets<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.require("(")?;
        let inside = self.nested(parse)?;
        self.require(")").map(|()| inside)
    }

    fn list<T>(&mut self, parse: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![parse(self)?];
        while let Some(item) = self.optional(&parse)? {
            items.push(item);
        }
        Ok(items)
    }

    /// One more argument, if a comma follows.
    fn optional<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.take(&[","]).map(|_| parse(self)).transpose()
    }

    /// What follows a comma.
    fn further<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.require(",").and_then(|()| parse(self))
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while !matches!(self.peek(), Token::End | Token::Sign("END" | "ELSE")) {
            let line = self.line();
            commands.push(match self.take(&["IF", "REP", "REPI", "WHILE", "WHILEI"]) {
                Some(word) => Command { line, action: self.compound(word, line)? },
                None => self.simple()?,
            });
        }
        Ok(commands)
    }

    fn compound(&mut self, word: &str, line: usize) -> Parsed<Action> {
        let action = if word == "IF" {
            let (test, yes) = (self.in_brackets(Self::test)?, self.nested(Self::block)?);
            let no = self.take(&["ELSE"]).map(|_| self.nested(Self::block)).transpose()?;
            Action::If(test, yes, no.unwrap_or_default())
        } else {
            let head = self.in_brackets(|it| it.loop_head(word))?;
            Action::Loop(Box::new(Loop { body: self.nested(Self::block)?, ..head }))
        };
        match self.peek() {
            Token::End => Err((line, format!("this `{word}` has no `END`"))),
            _ => self.require("END").map(|()| action),
        }
    }

    fn loop_head(&mut self, word: &str) -> Parsed<Loop> {
        let counter = word.ends_with('I').then(|| self.place()).transpose()?;
        if counter.is_some() {
            self.require(",")?;
        }
        let rounds = match word.starts_with("REP") {
            true => Rounds::Count(self.expr()?),
            false => Rounds::While(self.test()?),
        };
        Ok(Loop { counter, rounds, separator: self.optional(Self::simple)?, body: Vec::new() })
    }

    /// A command that opens no block.
    fn simple(&mut self) -> Parsed<Command> {
        let line = self.line();
        let with_arguments =
            ["INT", "FLOAT", "FLOATP", "STRING", "REGEX", "ASSERT", "SET", "UNSET"];
        let action = match self.take(&["SPACE", "NEWLINE", "EOF"]) {
            Some("SPACE") => Action::Byte(b' '),
            Some("NEWLINE") => Action::Byte(b'\n'),
            Some(_) => Action::Eof,
            None => match self.take(&with_arguments) {
                Some(word) => self.in_brackets(|it| it.arguments(word))?,
                None => return self.expected("a command"),
            },
        };
        Ok(Command { line, action })
    }

    fn arguments(&mut self, word: &str) -> Parsed<Action> {
        Ok(match word {
            "INT" => Action::Int { range: self.pair()?, into: self.optional(Self::place)? },
            "FLOAT" | "FLOATP" => Action::Float {
                range: self.pair()?,
                decimals: (word == "FLOATP")
                    .then(|| self.further(Self::pair).map(Box::new))
                    .transpose()?,
                into: self.optional(Self::place)?,
                form: self.optional(Self::form)?.unwrap_or(Form::Any),
            },
            "STRING" => Action::Text(self.value()?),
            "REGEX" => Action::Regex { pattern: self.regex()?, into: self.optional(Self::place)? },
            "ASSERT" => Action::Assert(self.test()?),
            "UNSET" => Action::Unset(self.list(Self::name)?),
            _ => Action::Set(
                self.list(|it| Ok((it.place()?, it.require("=").and_then(|()| it.expr())?)))?,
            ),
        })
    }

    fn pair(&mut self) -> Parsed<[Expr; 2]> {
        Ok([self.expr()?, self.further(Self::expr)?])
    }

    fn form(&mut self) -> Parsed<Form> {
        match self.take(&["FIXED", "SCIENTIFIC"]) {
            Some("FIXED") => Ok(Form::Fixed),
            Some(_) => Ok(Form::Scientific),
            None => self.expected("`FIXED` or `SCIENTIFIC`"),
        }
    }

    fn regex(&mut self) -> Parsed<Regex> {
        let line = self.line();
        let pattern = match self.value()? {
            Expr::Constant(source) => Pattern::new(source).map_err(|it| (line, it))?,
            other => return Ok(Regex::Computed(other)),
        };
        self.bytes_of_patterns += pattern.bytes();
        if self.bytes_of_patterns > MOST_BYTES_OF_PATTERNS {
            let most = MOST_BYTES_OF_PATTERNS >> 20;
            return Err((line, format!("the regular expressions may take at most {most} MiB")));
        }
        Ok(Regex::Compiled(pattern.into()))
    }
}
