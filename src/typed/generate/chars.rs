//! A case's alphabet.

use super::Generator;
use crate::spec::anatomy::RandomStream;
use crate::typed::shape::Id;
use crate::typed::span::Span;
use crate::typed::value::Value;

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

/// What parsers look for.
#[rustfmt::skip]
const WORDS: [&str; 48] = [
    " ", " ", ",", ", ", ".", "..", "-", "--", "+", "=", ":", "::", "/", "//", "../", "://", "@", "#",
    "\n", "\r\n", "\n\n", "\t", "\"", "\\", "\\n", "\\u", "%", "%20", "{}", "()", "[", "]", "<a>", "&amp;",
    "0", "00", "0x", "e", "a", "ab", "Ab", "AB", "_", "true", "null", "NaN", "inf", "e\u{301}",
];

#[derive(Clone)]
pub(super) enum Alphabet {
    /// A string is made of these and of numbers.
    Words(Vec<&'static str>),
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
        match random.below(19) {
            0..6 => Self::Few(random.pick(&FAMILIES).chars().collect()),
            6..9 => Self::Few((0..random.between(2, 6)).map(|_| any(random)).collect()),
            9 => Self::Between('a', 'z'),
            10 | 11 => Self::Between(' ', '~'),
            12 => Self::Between('\0', random.pick(&['\u{7f}', 'ÿ', '\u{7ff}', '\u{ffff}'])),
            13..16 => Self::Words((0..random.between(1, 6)).map(|_| random.pick(&WORDS)).collect()),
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
            Alphabet::Mixed | Alphabet::Words(_) => any(random),
        }
    }

    /// The characters of a string of about this length, if the case's strings are made of words.
    pub(super) fn words(&mut self, id: Id, len: usize) -> Option<Vec<Value>> {
        let (node, random) = (&self.shape[id], &mut self.random);
        let Alphabet::Words(words) = self.alphabet.get_or_insert_with(|| Alphabet::draw(random))
        else {
            return None;
        };
        let (words, item, mut chars) = (words.clone(), node.parts[0], Vec::new());
        let number = random.pick(&[Span::of_bits(8, true), Span::of_bits(66, true)]);
        while chars.len() < len {
            let word = match self.random.one_in(3) {
                true => self.int_in(item, number).to_string(),
                false => self.random.pick(&words).to_owned(),
            };
            let span = self.shape[item].span;
            chars.extend(word.chars().map(|it| Value::leaf(item, char_in(span, it))));
        }
        chars.truncate(node.span.high() as usize);
        self.made += chars.len() as u64;
        Some(chars)
    }

    pub(super) fn char(&mut self, id: Id) -> i128 {
        char_in(self.shape[id].span, self.letter())
    }
}

fn char_in(span: Span, wanted: char) -> i128 {
    let is_char = |&word: &i128| char::from_u32(word as u32).is_some();
    [span.wrap(wanted as i128), span.low].into_iter().find(is_char).unwrap_or(span.high())
}
