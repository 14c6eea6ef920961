//! A case's alphabet.

use super::Generator;
use crate::spec::anatomy::RandomStream;
use crate::typed::shape::Id;

/// Sets whose members mean something together.
const FAMILIES: [&str; 12] = [
    "ab",
    "abc",
    "abcdefgh",
    "aAbB _-",
    "0123456789",
    "0019+-.,e_x ",
    "ab \n",
    "a \t\r\n\u{b}\u{c}\u{85}\u{a0}\u{2003}\u{2028}\u{3000}",
    "a1()[]{}<>,:",
    "a0\"'\\/%&#;=?*.$",
    "a./\\:~",
    "aé€😀",
];

/// Characters that break what is assumed of case, width, digits, white space and encodings.
const ODD: &str = "\0\u{1}\u{8}\u{1b}\u{7f}\u{80}\u{85}\u{a0}\u{ad}¥²½ßéÿİıŉſǅȺ\u{300}\u{301}ΐΣς\u{5d0}٣\
    \u{7ff}\u{800}ẞ\u{200b}\u{200d}\u{2028}\u{202e}\u{212a}Ⅷ\u{3000}中한\u{d7ff}\u{e000}ﬁﷺ\u{fe0f}\
    \u{feff}Ａ\u{fffd}\u{ffff}\u{10000}𐐀𝟘🇺🕴😀\u{e0001}\u{10ffff}";

#[derive(Clone)]
pub(super) enum Alphabet {
    Few(Vec<char>),
    Between(char, char),
    /// Each character is from anywhere.
    Mixed,
}

fn between(random: &mut RandomStream, low: char, high: char) -> char {
    char::from_u32(random.between(low as i128, high as i128) as u32).unwrap_or(low)
}

fn member(random: &mut RandomStream, set: &str) -> char {
    set.chars().nth(random.index(set.chars().count())).unwrap_or_default()
}

fn any(random: &mut RandomStream) -> char {
    match random.below(12) {
        0 | 1 => between(random, 'a', 'z'),
        2..5 => between(random, ' ', '~'),
        5 => member(random, " \t\r\n\"'\\"),
        6 => between(random, '\0', 'ÿ'),
        7 | 8 => member(random, ODD),
        9 => between(random, '\u{100}', '\u{33ff}'),
        10 => between(random, '\0', '\u{1ffff}'),
        _ => between(random, '\0', char::MAX),
    }
}

impl Alphabet {
    fn draw(random: &mut RandomStream) -> Self {
        match random.below(16) {
            0..6 => Self::Few(random.pick(&FAMILIES).chars().collect()),
            6..9 => Self::Few((0..random.between(2, 6)).map(|_| any(random)).collect()),
            9 => Self::Between('a', 'z'),
            10 | 11 => Self::Between(' ', '~'),
            12 => Self::Between('\0', random.pick(&['\u{7f}', 'ÿ', '\u{7ff}', '\u{ffff}'])),
            _ => Self::Mixed,
        }
    }
}

impl Generator<'_, '_> {
    pub(super) fn letter(&mut self) -> char {
        let random = &mut self.random;
        match self.alphabet.get_or_insert_with(|| Alphabet::draw(random)) {
            Alphabet::Few(letters) => random.pick(letters),
            &mut Alphabet::Between(low, high) => between(random, low, high),
            Alphabet::Mixed => any(random),
        }
    }

    pub(super) fn char(&mut self, id: Id) -> i128 {
        let span = self.shape[id].span;
        let word = span.wrap(self.letter() as i128);
        let is_char = |&word: &i128| char::from_u32(word as u32).is_some();
        [word, span.low].into_iter().find(is_char).unwrap_or(span.high())
    }
}
