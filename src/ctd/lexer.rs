//! Cuts a script into tokens.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::value::Value;
use crate::text::legible;

/// The line and the cause.
pub(super) type SyntaxError = (usize, String);

/// A constant as short as `1e199999` takes 80 KiB, and milliseconds to work out.
const MOST_BYTES_OF_CONSTANTS: u64 = 2 << 20;

#[derive(Clone, PartialEq)]
pub(super) enum Token<'s> {
    /// A word in capitals, or punctuation.
    Sign(&'s str),
    Name(&'s str),
    Constant(Value),
    End,
}

/// Keywords need no space between them, so the longer of two comes first.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)^(?:
        [\ \t\n]+ | \#(?u:.)* | [a-z][a-z0-9]* | [0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?
        | "(?su:[^"\\]|\\.)*" | [<>=!]= | && | \|\| | [-+*/%^<>=!,()\[\]]
        | ISEOF|MATCH|UNIQUE|INARRAY|STRLEN|SPACE|NEWLINE|EOF|INT|FLOATP?|STRING|REGEX|ASSERT|SET
        | UNSET|REPI?|WHILEI?|IF|ELSE|END|FIXED|SCIENTIFIC)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Each with its line. The last is [`Token::End`].
pub(super) fn tokens(source: &str) -> Result<Vec<(usize, Token<'_>)>, SyntaxError> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), source, 1);
    let mut bytes = 0;
    while !rest.is_empty() {
        let text = TOKEN.find(rest).ok_or_else(|| (line, stray(rest)))?.as_str();
        let constant = |value: Result<_, _>| value.map(Token::Constant).map_err(|it| (line, it));
        let token = match text.as_bytes()[0] {
            b' ' | b'\t' | b'\n' | b'#' => None,
            b'a'..=b'z' => Some(Token::Name(text)),
            b'0'..=b'9' => Some(constant(number(text))?),
            b'"' => Some(constant(string(&text.as_bytes()[1..text.len() - 1]))?),
            _ => Some(Token::Sign(text)),
        };
        if let Some(Token::Constant(value)) = &token {
            bytes += value.bits() / 8;
        }
        if bytes > MOST_BYTES_OF_CONSTANTS {
            let most = MOST_BYTES_OF_CONSTANTS >> 20;
            return Err((line, format!("the constants of a script may take at most {most} MiB")));
        }
        tokens.extend(token.map(|token| (line, token)));
        (rest, line) = (&rest[text.len()..], line + text.matches('\n').count());
    }
    tokens.push((tokens.last().map_or(1, |last| last.0), Token::End));
    Ok(tokens)
}

fn stray(rest: &str) -> String {
    let word = String::from_iter(rest.chars().take_while(char::is_ascii_alphabetic).take(20));
    match rest.chars().next().unwrap_or_default() {
        '"' => "this string has no closing quote".into(),
        'A'..='Z' => format!("`{word}` is no command, and a variable's name has no capitals"),
        other => format!("`{}` has no meaning here", legible(&other.to_string())),
    }
}

fn number(text: &str) -> Result<Value, String> {
    match text.as_bytes() {
        _ if text.contains(['.', 'e', 'E']) => Value::real(text),
        [b'0', _, ..] => Err("an integer has no zeros in front".into()),
        _ => Value::integer(text),
    }
}

fn string(mut rest: &[u8]) -> Result<Value, String> {
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let (byte, length) = match rest {
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = rest[1..].iter().take(3).take_while(|it| matches!(it, b'0'..=b'7'));
                let code = digits.clone().fold(0, |sum, digit| sum * 8 + u32::from(digit - b'0'));
                let byte = u8::try_from(code).map_err(|_| format!("`\\{code:o}` is no byte"))?;
                (Some(byte), 1 + digits.count())
            }
            [b'\\', letter, ..] => match b"ntrbf\"\\".iter().position(|it| it == letter) {
                Some(at) => (Some(b"\n\t\r\x08\x0c\"\\"[at]), 2),
                None => (Some(b'\\'), 1),
            },
            _ => (Some(rest[0]), 1),
        };
        bytes.extend(byte);
        rest = &rest[length..];
    }
    Ok(Value::Text(bytes.into()))
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sign(text) | Self::Name(text) => write!(f, "`{text}`"),
            Self::Constant(value) => value.fmt(f),
            Self::End => f.write_str("the end of the script"),
        }
    }
}
