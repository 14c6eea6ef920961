//! Opens the repeats of tests, and of other things that take several lines each.

use super::sentence::Phrase;
use super::{Announcement, Reader, variables};
use crate::statement::layout::{Indices, Item, Kind, Line, Node};

const MOST_BLOCKS: usize = 4;

impl Reader {
    /// The first number of the input, while that line is all there is.
    pub(super) fn test_count(&self) -> Option<String> {
        let [Node::Line(line)] = &self.layout.nodes[..] else { return None };
        Some(variables(line).next()?.name.clone()).filter(|_| self.blocks.is_empty())
    }

    /// Opens the repeat of the tests or of what was announced, unless it is open.
    pub(super) fn open(&mut self, noun: &str) -> bool {
        let is_test = noun.contains("case") || noun.contains("test");
        let announced = self.announced.take_if(|_| !(is_test && self.is_in_tests));
        let own = announced.as_ref().filter(|it| !it.is_lines || self.test_count().is_none());
        let count = own.map(|it| it.count.clone()).or(self.test_count());
        if let Some(count) = count.filter(|_| self.blocks.len() < MOST_BLOCKS) {
            self.is_in_tests |= self.test_count().is_some();
            announced.into_iter().flat_map(|it| it.gloss).for_each(|it| self.hand_on(it));
            self.blocks.push((count, Vec::new()));
        }
        !self.blocks.is_empty()
    }

    pub(super) fn announce(
        &mut self,
        count: String,
        is_lines: bool,
        phrase: Phrase,
        gloss: Vec<String>,
    ) {
        self.announced =
            Some(Announcement { count, is_lines, source: phrase.source().to_owned(), gloss });
    }

    /// Gets ready for a new line, or for `count` of them.
    pub(super) fn settle(&mut self, count: Option<&str>) {
        let is_unit = self.announced.as_ref().is_some_and(|it| !it.is_lines);
        if is_unit || self.has_tests && self.test_count().is_some_and(|it| Some(&*it) != count) {
            self.open("");
        }
        if let Some(Announcement { count, source, gloss, .. }) = self.announced.take() {
            self.layout.unread.push(source);
            let line = Line { items: vec![Item::single("x", Kind::Unknown)], sentences: gloss };
            self.nodes().push(Node::Repeat(Indices::up_to(count), vec![Node::Line(line)]));
        }
    }

    /// Reads "Then $t$ test cases follow", and other sentences that only say what is to come.
    pub(super) fn is_about_blocks(&mut self, phrase: Phrase) -> bool {
        let gap = pattern!(
            "^(?:(?:each|every|case|is|there|an?|one|,|written|given|empty|blank|line|before|\
             preceded by|in front of) )+$"
        );
        let is_before = phrase.has(pattern!("before|preceded|front"))
            && phrase.has(pattern!("(each|every) case"));
        if phrase.has(gap)
            && is_before
            && phrase.has(pattern!("(empty|blank) line"))
            && self.test_count().is_some()
        {
            // A solution that reads by lines counts on it, and a spec says it by an empty array.
            let items = vec![Item::array("blank", Kind::Integer, Indices::up_to("0"))];
            self.open("case");
            self.nodes().push(Node::Line(Line { items, sentences: vec!["$blank = 0$".into()] }));
            return true;
        }
        const WORDS: &str = "case|tests?|each|every|contains?|consists?|multiple|several|many|\
            more|or|descriptions?|of|\
            follows?|following|then|next|lines?|input|data|file|is|are|a|an|one|by|per|for|given|\
            described|describes?|\
            represented|in|as|there|this|problem|has|have|after|that|it|them|their|these|below|\
            way|format|formats|forms?|\
            types?|kinds?|quer(?:y|ies)|operations?|events?|requests?|single|independent|you|be|\
            can|either|such|I|[,:—N]";
        let units = pattern!(
            "^(?:(?:then|next|finally|after that|there|follows?|,) )*(?:\
             (?:a )?descriptions? of )?([VE] )((?:[a-z]+ ){1,2}?)(?:descriptions? )?\
             (?:follows? |are given )?(?:[:,] )?$"
        );
        if let Some([count, noun]) =
            phrase.clone().take(units).filter(|_| phrase.has(pattern!("follow|given")))
        {
            self.has_tests |= noun.has(pattern!("case|test"));
            self.settle(Some(&count.formula()));
            let gloss = (noun.words().count() > 1).then(|| format!("— {}", noun.source()));
            self.announce(count.formula(), false, phrase, Vec::from_iter(gloss));
            return true;
        }
        let is_plain = phrase.has(pattern!(&format!("^(?:(?:{WORDS}|V case) )+$")))
            && !phrase.has(pattern!("(one|single|N) (case|test|quer)|is N |type N "));
        if is_plain {
            self.has_tests |= phrase.has(pattern!("case "));
            self.fixed_lines = phrase.find(pattern!("^(N )lines ")).map(|[count]| count.formula());
        }
        is_plain
    }
}
