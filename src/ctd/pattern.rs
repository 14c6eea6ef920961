//! POSIX extended regular expressions, on bytes.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use super::Stop;
use super::value::{Outcome, Value};

/// Enough for a string of a million characters, as in `[a-z]{1,1000000}`.
const MOST_BYTES: usize = 256 << 20;
const LONGEST_CLASS: usize = "[:xdigit:]".len();

pub(super) struct Pattern {
    pub source: Value,
    automaton: DFA,
    caches: Pool<Cache, Box<dyn Fn() -> Cache + Send + Sync>>,
}

impl Pattern {
    pub fn new(source: Value) -> Outcome<Self> {
        let Value::Text(text) = &source else {
            return Err(format!("a regular expression is a string, not {source}"));
        };
        let automaton = compile(&translate(text))
            .map_err(|cause| format!("the regular expression {source} cannot be used: {cause}"))?;
        let copy = automaton.clone();
        Ok(Self { source, automaton, caches: Pool::new(Box::new(move || copy.create_cache())) })
    }

    pub fn bytes(&self) -> usize {
        self.automaton.get_nfa().memory_usage()
    }

    /// The length of the longest match at the start. A byte can cost as much as the pattern is
    /// large, so `step` may end the search before each.
    pub fn longest(
        &self,
        text: &[u8],
        step: impl Fn() -> Result<(), Stop>,
    ) -> Result<Option<usize>, Stop> {
        const SURE: &str = "the automaton is not set to give up";
        let (automaton, cache) = (&self.automaton, &mut self.caches.get());
        let start = start::Config::new().anchored(Anchored::Yes);
        let (mut state, mut longest) = (automaton.start_state(cache, &start).expect(SURE), None);
        for (at, &byte) in text.iter().enumerate() {
            step()?;
            state = automaton.next_state(cache, state, byte).expect(SURE);
            // A state tells of the match that ends before its byte.
            if state.is_match() {
                longest = Some(at);
            } else if state.is_dead() {
                return Ok(longest);
            }
        }
        let is_whole = automaton.next_eoi_state(cache, state).expect(SURE).is_match();
        Ok(if is_whole { Some(text.len()) } else { longest })
    }
}

fn compile(pattern: &str) -> Outcome<DFA> {
    const TOO_LARGE: &str = "it is too large";
    let bytes = syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true);
    let tree = syntax::parse_with(pattern, &bytes).map_err(|report| {
        report.to_string().rsplit("error: ").next().unwrap_or_default().to_owned()
    })?;
    let config = thompson::Config::new()
        .utf8(false)
        .which_captures(WhichCaptures::None)
        .nfa_size_limit(Some(MOST_BYTES));
    let nfa =
        thompson::Compiler::new().configure(config).build_from_hir(&tree).or(Err(TOO_LARGE))?;
    // With all matches in the running, the last to end wins, as POSIX has it.
    let config = DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true);
    Ok(DFA::builder().configure(config).build_from_nfa(nfa).or(Err(TOO_LARGE))?)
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
        let class_end = rest.windows(2).take(LONGEST_CLASS - 1).position(|it| it == b":]");
        let (piece, length) = match rest {
            [] => return rest,
            [b']', tail @ ..] if rest.len() < whole => {
                text.push(']');
                return tail;
            }
            [b'[', b':', ..] if let Some(end) = class_end => {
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
