//! An input as lines of tokens, where no spec says what they mean.

use std::ops::Range;

type Span = Range<usize>;

/// So many numbers are suspected of counting one row.
const MOST_COUNTS: usize = 4;

pub(crate) struct Outline<'i> {
    pub input: &'i [u8],
    /// Each with its line break, and the places of its tokens among all.
    pub lines: Vec<(Span, Span)>,
    pub tokens: Vec<Span>,
}

/// Things side by side of which there could be more or fewer: lines, tokens or characters.
pub(crate) struct Row {
    /// Each with the space or line break that goes with it.
    pub units: Vec<Span>,
    /// The earlier numbers that may say how many there are.
    counts: Vec<(Span, i128)>,
}

impl Row {
    pub fn bytes(&self) -> usize {
        self.units[self.units.len() - 1].end - self.units[0].start
    }
}

impl<'i> Outline<'i> {
    pub fn new(input: &'i [u8]) -> Self {
        let (mut lines, mut tokens, mut at) = (Vec::new(), Vec::new(), 0);
        for line in input.split_inclusive(|&byte| byte == b'\n') {
            let (start, first) = (at, tokens.len());
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                tokens.extend((!run[0].is_ascii_whitespace()).then_some(at..at + run.len()));
                at += run.len();
            }
            lines.push((start..at, first..tokens.len()));
        }
        Self { input, lines, tokens }
    }

    pub fn number(&self, token: &Span) -> Option<i128> {
        let number: i128 = str::from_utf8(&self.input[token.clone()]).ok()?.parse().ok()?;
        (number.unsigned_abs() < 1 << 120).then_some(number)
    }

    /// The most lines, tokens in a line or characters in a token.
    pub fn greatest_length(&self) -> usize {
        let words = self.tokens.iter().filter(|it| self.number(it).is_none());
        let lengths = self.lines.iter().map(|(_, tokens)| tokens).chain(words).map(Span::len);
        lengths.fold(self.lines.len(), usize::max)
    }

    /// The input with each of these pieces, which are in order, replaced.
    pub fn with(&self, edits: &[(Span, &[u8])]) -> Vec<u8> {
        let (mut edited, mut at) = (Vec::with_capacity(self.input.len()), 0);
        for (span, text) in edits {
            edited.extend_from_slice(&self.input[at..span.start]);
            edited.extend_from_slice(text);
            at = span.end;
        }
        edited.extend_from_slice(&self.input[at..]);
        edited
    }

    /// The longest rows, in bytes, of each kind.
    pub fn rows(&self, most: usize) -> Vec<Row> {
        let lines_of = |lines: &[(Span, Span)]| {
            self.row(lines.iter().map(|(line, _)| line.clone()).collect(), lines[0].1.start)
        };
        let blocks = self.lines.chunk_by(|a, b| a.1.len() == b.1.len());
        let whole = (0..self.lines.len().min(2)).rev().map(|head| &self.lines[head..]);
        let bytes = |lines: &&[(Span, Span)]| lines[lines.len() - 1].0.end - lines[0].0.start;
        let blocks = whole.chain(longest(blocks.filter(|it| it.len() > 1), most, bytes));
        let lines = longest(self.lines.iter().filter(|it| it.1.len() > 1), most, |it| it.0.len());
        let lines = lines.map(|(_, places)| {
            // The first token stays, so that each other one can go with the space before it.
            let units = self.tokens[places.clone()].windows(2).map(|it| it[0].end..it[1].end);
            self.row(units.collect(), places.start + 1)
        });
        let words = self.tokens.iter().enumerate().filter(|(_, it)| it.len() > 1);
        let words =
            longest(words.filter(|(_, it)| self.number(it).is_none()), most, |it| it.1.len());
        let words =
            words.map(|(at, word)| self.row(word.clone().map(|it| it..it + 1).collect(), at));
        blocks.map(lines_of).chain(lines).chain(words).collect()
    }

    /// `first` is the place of the row's first token. Its count is among the last few tokens
    /// before it or the input's first few, and the nearer a number is to its length the likelier.
    fn row(&self, units: Vec<Span>, first: usize) -> Row {
        let places = (first.saturating_sub(MOST_COUNTS)..first).rev();
        let places = places.chain(0..MOST_COUNTS.min(first.saturating_sub(MOST_COUNTS)));
        let count = |token: &Span| Some((token.clone(), self.number(token).filter(|&it| it >= 0)?));
        let mut counts = Vec::from_iter(places.filter_map(|at| count(&self.tokens[at])));
        counts.sort_by_key(|(_, count)| count.abs_diff(units.len() as i128));
        counts.truncate(MOST_COUNTS);
        Row { units, counts }
    }

    /// The ways to have some units of a row `times` over: with each number that may count them
    /// changed to suit, and with none.
    pub fn resized<'a>(
        &'a self,
        row: &'a Row,
        units: Span,
        times: usize,
    ) -> impl Iterator<Item = Vec<u8>> {
        let span = row.units[units.start].start..row.units[units.end - 1].end;
        let (text, more) =
            (self.input[span.clone()].repeat(times), units.len() as i128 * (times as i128 - 1));
        let counts = row.counts.iter().filter(move |(_, count)| count + more >= 0).map(Some);
        counts.chain([None]).map(move |count| {
            let edit = (span.clone(), &*text);
            match count {
                Some((token, count)) => {
                    self.with(&[(token.clone(), (count + more).to_string().as_bytes()), edit])
                }
                None => self.with(&[edit]),
            }
        })
    }
}

fn longest<T>(
    all: impl Iterator<Item = T>,
    most: usize,
    length: impl Fn(&T) -> usize,
) -> impl Iterator<Item = T> {
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|it| std::cmp::Reverse(length(it)));
    all.into_iter().take(most)
}
