//! POSIX extended regular expressions, on bytes.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

use super::value::{Outcome, Value};

/// Enough for a string of a million characters, as in `[a-z]{1,1000000}`.
const MOST_BYTES: usize = 256 << 20;

pub(super) struct Pattern {
    pub source: Value,
    regex: Regex,
}

impl Pattern {
    pub fn new(source: Value) -> Outcome<Self> {
        let Value::Text(text) = &source else {
            return Err(format!("a regular expression is a string, not {source}"));
        };
        // With all matches in the running, the last to end wins, as POSIX has it.
        let config = Regex::config()
            .match_kind(MatchKind::All)
            .utf8_empty(false)
            .auto_prefilter(false)
            .onepass(false)
            .nfa_size_limit(Some(MOST_BYTES));
        let bytes = syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true);
        match Regex::builder().configure(config).syntax(bytes).build(&translate(text)) {
            Ok(regex) => Ok(Self { source, regex }),
            Err(error) => {
                let report =
                    error.syntax_error().map_or("it is too large".into(), |it| it.to_string());
                let cause = report.rsplit("error: ").next().unwrap_or_default();
                Err(format!("the regular expression {source} cannot be used: {cause}"))
            }
        }
    }

    /// The length of the longest match at the start.
    pub fn longest(&self, text: &[u8]) -> Option<usize> {
        Some(self.regex.search_half(&Input::new(text).anchored(Anchored::Yes))?.offset())
    }
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02x}")
}

/// Into the crate's syntax, in which more characters have a meaning.
fn translate(mut rest: &[u8]) -> String {
    let mut text = String::new();
    while let [byte, tail @ ..] = rest {
        rest = tail;
        match (byte, tail) {
            (b'\\', [escaped, tail @ ..]) => (text, rest) = (text + &literal(*escaped), tail),
            (b'[', _) => rest = bracket(tail, &mut text),
            (b'(', _) => text += "(?:",
            // After another repetition it would make that lazy.
            (b'?', _) => text += "{0,1}",
            (b' '..=b'~', _) => text.push(char::from(*byte)),
            _ => text += &literal(*byte),
        }
    }
    text
}

/// Writes the class that has just been opened, in which a backslash is itself. Gives what follows.
fn bracket<'p>(inside: &'p [u8], text: &mut String) -> &'p [u8] {
    let mut rest = inside.strip_prefix(b"^").unwrap_or(inside);
    *text += if rest.len() < inside.len() { "[^" } else { "[" };
    let whole = rest.len();
    loop {
        let (piece, length) = match rest {
            [] => return rest,
            [b']', tail @ ..] if rest.len() < whole => {
                text.push(']');
                return tail;
            }
            [b'[', b':', ..] if let Some(end) = rest.windows(2).position(|it| it == b":]") => {
                (String::from_utf8_lossy(&rest[..end + 2]).into_owned(), end + 2)
            }
            [b'[', b'.', byte, b'.', b']', ..] | [b'[', b'=', byte, b'=', b']', ..] => {
                (literal(*byte), 5)
            }
            [low, b'-', high, ..] if *high != b']' => {
                (format!("{}-{}", literal(*low), literal(*high)), 3)
            }
            [byte, ..] => (literal(*byte), 1),
        };
        *text += &piece;
        rest = &rest[length..];
    }
}
