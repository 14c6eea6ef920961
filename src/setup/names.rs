//! What a file's name says: whose it is, and what it is for.

use std::ops::Range;

use crate::store::answers::INPUT_WORDS;
use crate::text::name_pieces;
use crate::vocabulary::Role;

/// A role, the words that surely name it, and those that only may.
const ROLE_WORDS: [(Role, &str, &str); 5] = [
    (
        Role::Oracle,
        "brute bruteforce brut bruto bruta bf naive slow stupid dumb oracle baoli trau",
        "force bl std correct good right ok ac ans ref reference model trivial simple tle jury",
    ),
    (
        Role::Generator,
        "gen generator generate gener gerador generador",
        "rand random rnd data maker make mk mkdata gene",
    ),
    (Role::Validator, "valid validator verifier validate", ""),
    (Role::Checker, "check checker chk spj", ""),
    (Role::Interactor, "interactor", ""),
];
/// These go with a role's word and add nothing, as in `test_gen`.
const FILLERS: &str = "sol soln solution solver test tests case cases tc input in my stress py cpp";
/// These mark one attempt at a problem, as in `E_fast`. Alone, they name no problem.
const SOLUTION_WORDS: &str = "sol soln solution solve solver main code source fast smart opt \
                              optimal optimized my wrong wa bad bug old new";
/// Names of sources that solve nothing.
const TOOL_WORDS: &str = "template temp tmp stress test tester run runner debug debugger compare \
                          diff judge grader pai duipai";
/// The words of a sample's name, or its folder's, that do not say whose it is.
const SAMPLE_WORDS: &str = "sample samples example examples ex test tests case cases testcase \
                            testcases tc inputs data txt dat edge corner small big large min max \
                            random hand custom hack my";

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// A name in lower case and without separators, but for one before a number: `E1` is not `E_1`.
#[derive(Clone, Debug)]
pub(super) struct Name {
    text: String,
    /// The places of its words and numbers.
    pieces: Vec<Range<usize>>,
}

/// What a program's name makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Marking {
    pub role: Role,
    pub is_sure: bool,
    /// As `gen` is, and `test_gen` is not.
    pub is_one_word: bool,
    /// As `gen2` is.
    pub is_numbered: bool,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let (mut text, mut pieces, mut is_apart) = (String::new(), Vec::new(), false);
        for piece in name_pieces(name) {
            let is_word = piece.starts_with(char::is_alphabetic) || is_number(piece);
            if is_word {
                text.extend((is_apart && is_number(piece) && !text.is_empty()).then_some('_'));
                let start = text.len();
                text += &piece.to_lowercase();
                pieces.push(start..text.len());
            }
            is_apart = !is_word;
        }
        Self { text, pieces }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().map(|place| &self.text[place.clone()])
    }

    /// What other files may call the problem that a source with this stem solves.
    pub fn keys(stem: &str) -> Vec<String> {
        let label = stem.split(|it: char| !it.is_alphanumeric()).next().filter(|it| is_label(it));
        Self::titles(stem).into_iter().chain(label.map(str::to_lowercase)).collect()
    }

    /// Those keys that say all that the stem does: for `F_Gifts_fast`, not `F`.
    pub fn titles(stem: &str) -> Vec<String> {
        let is_affix = |piece: &str| {
            let word = piece.to_lowercase();
            is_among(SOLUTION_WORDS, &word) || role_word(&word).is_some_and(|(_, is_sure)| is_sure)
        };
        let bare: String =
            name_pieces(stem).map(|piece| if is_affix(piece) { "_" } else { piece }).collect();
        let mut titles = Vec::from([stem, &bare].map(|name| Self::new(name).text));
        // `sol2` is an attempt, and not problem 2.
        titles.retain(|it| !it.is_empty() && (!is_number(it) || stem.starts_with(it.as_str())));
        titles
    }

    /// Such as `main` or `sol2`, which leave it to the folder to name the problem.
    pub fn is_any_solution(&self) -> bool {
        self.has_only(|word| is_among(SOLUTION_WORDS, word))
    }

    /// Whether a letter stands alone in it, as a problem's does.
    pub fn has_label(&self) -> bool {
        self.words().any(is_label)
    }

    pub fn is_tool(&self) -> bool {
        self.has_only(|word| is_among(TOOL_WORDS, word))
    }

    /// Such as `sample-1.in` or `tests`.
    pub fn is_any_sample(&self) -> bool {
        self.has_only(is_sample_word)
    }

    fn has_only(&self, is_known: impl Fn(&str) -> bool) -> bool {
        self.words().any(&is_known) && self.words().all(|word| is_number(word) || is_known(word))
    }

    pub fn is(&self, key: &str) -> bool {
        self.text == key
    }

    /// Whether it is `key` with a sample's words around it, as `E_input0.txt` is.
    pub fn is_sample_of(&self, key: &str) -> bool {
        self.places_of(key).any(|place| {
            let outside = self.pieces.iter().filter(|it| !place.contains(&it.start));
            let rest = Vec::from_iter(outside.map(|it| &self.text[it.clone()]));
            // `E1_2.in` is the second of E1.
            let runs_on = self.text[place.end..].starts_with(|it: char| it.is_ascii_digit());
            (!runs_on || rest.iter().filter(|it| is_number(it)).count() == 1)
                && rest.iter().all(|word| is_number(word) || is_sample_word(word))
        })
    }

    /// Where `key` stands as whole words.
    fn places_of<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let starts = self.pieces.iter().filter(move |it| self.text[it.start..].starts_with(key));
        let places = starts.map(move |it| it.start..it.start + key.len());
        places.filter(|place| self.pieces.iter().any(|it| it.end == place.end))
    }

    /// For a name that has only a role's words, such as `stupid` or `test_gen`.
    pub fn marking(&self) -> Option<Marking> {
        marking(&self.text)
    }

    /// For a name that has such words before or after `key`, such as `naiveE` or `h_brute`.
    pub fn marking_beside(&self, key: &str) -> Option<Marking> {
        // Not the brute force of problem S.
        if self.is("bfs") {
            return None;
        }
        let is_cut_well = |rest: &&str| !(is_number(key) && ends_in_digit(rest));
        let after = self.text.strip_prefix(key).and_then(marking);
        after.or_else(|| self.text.strip_suffix(key).filter(is_cut_well).and_then(marking))
    }

    /// For a name with any other words too, such as `tree_generator`.
    pub fn loose_marking(&self) -> Option<Marking> {
        let mut sure = self.words().filter_map(role_word).filter(|&(_, is_sure)| is_sure);
        let (role, is_sure) = sure.next()?;
        // `check_prime` is more likely a solution.
        (matches!(role, Role::Oracle | Role::Generator) && sure.all(|(other, _)| other == role))
            .then_some(Marking { role, is_sure, is_one_word: false, is_numbered: false })
    }

    /// Whether its first or last words are `key`.
    pub fn is_framed_by(&self, key: &str) -> bool {
        self.places_of(key).any(|place| {
            let after = &self.text[place.end..];
            after.is_empty() || (place.start == 0 && !after.starts_with(char::is_numeric))
        })
    }
}

/// Such as `E`, `C2` or `1520F`.
pub(super) fn is_label(word: &str) -> bool {
    let letter = word.trim_start_matches(|it: char| it.is_ascii_digit());
    match letter.as_bytes() {
        [letter] => letter.is_ascii_alphabetic(),
        [letter, digit] => letter.is_ascii_alphabetic() && digit.is_ascii_digit(),
        _ => false,
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit())
}

fn ends_in_digit(word: &str) -> bool {
    word.ends_with(|it: char| it.is_ascii_digit())
}

fn is_sample_word(word: &str) -> bool {
    INPUT_WORDS.contains(&word) || is_among(SAMPLE_WORDS, word)
}

/// Its role, and whether that is sure.
fn role_word(word: &str) -> Option<(Role, bool)> {
    ROLE_WORDS.iter().find_map(|&(role, sure, unsure)| {
        let is_sure = is_among(sure, word);
        (is_sure || is_among(unsure, word)).then_some((role, is_sure))
    })
}

fn marking(text: &str) -> Option<Marking> {
    let words = text.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    let roles = roles_in(words, 4)?;
    // In `simple_gen`, the sure word decides.
    let &(role, is_sure) = roles.iter().max_by_key(|(_, is_sure)| is_sure)?;
    let agree = roles.iter().all(|&other| other.0 == role || other.1 != is_sure);
    let is_one_word = role_word(words).is_some();
    agree.then_some(Marking { role, is_sure, is_one_word, is_numbered: ends_in_digit(text) })
}

/// The roles named in a text that is so many known words at most, run together.
fn roles_in(text: &str, most_words: usize) -> Option<Vec<(Role, bool)>> {
    if text.is_empty() {
        return Some(Vec::new());
    }
    let most_after = most_words.checked_sub(1)?;
    (1..=text.len()).rev().find_map(|length| {
        let (word, rest) = text.split_at_checked(length)?;
        let role = role_word(word);
        let mut roles = (role.is_some() || is_among(FILLERS, word))
            .then(|| roles_in(rest, most_after))
            .flatten()?;
        roles.extend(role);
        Some(roles)
    })
}
