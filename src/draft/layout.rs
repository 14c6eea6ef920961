//! How the lines of an input are laid out, and following such a layout through a sample.

use std::rc::Rc;
use std::str::SplitWhitespace;

use smallvec::SmallVec;

/// A line of a sample, without the blanks around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line<'a> {
    text: &'a str,
    /// How many tokens it has.
    pub width: usize,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim(), width: text.split_whitespace().count() }
    }

    pub fn tokens(self) -> SplitWhitespace<'a> {
        self.text.split_whitespace()
    }

    /// Empty if the line has none there.
    pub fn token(self, index: usize) -> &'a str {
        self.tokens().nth(index).unwrap_or_default()
    }
}

/// The single values that are visible at some place, oldest first. `None` is not an integer.
pub(super) type Scope = SmallVec<[Option<i128>; 6]>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    /// Some single values, and then perhaps an array.
    Line {
        singles: usize,
        array: Option<Count>,
    },
    Repeat(Count, Rc<[Part]>),
    /// Lines whose first token says what follows.
    Queries(Count),
    /// Rounds up to the end of the input, or up to a last line that is always the same.
    UntilEnd {
        body: Rc<[Part]>,
        last_line: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Count {
    Fixed(usize),
    /// The value at `slot` of the scope, times `times`, plus `plus`.
    Of {
        slot: usize,
        times: i128,
        plus: i128,
    },
}

impl Count {
    pub fn value(self, scope: &Scope) -> Option<usize> {
        match self {
            Self::Fixed(count) => Some(count),
            Self::Of { slot, times, plus } => {
                let value = scope[slot].filter(|value| (0..1 << 32).contains(value))?;
                usize::try_from(value * times + plus).ok()
            }
        }
    }

    pub fn slot(self) -> Option<usize> {
        if let Self::Of { slot, .. } = self { Some(slot) } else { None }
    }
}

/// An integer as a program would print it: `007` and `+7` are strings.
pub(super) fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let plain = token == "0" || digits.starts_with(|first| ('1'..='9').contains(&first));
    token.parse().ok().filter(|_| plain && digits.len() <= 20)
}

/// A place in one sample.
#[derive(Clone, Debug)]
pub(super) struct Cursor<'a> {
    /// The lines that are still to come.
    pub rest: &'a [Line<'a>],
    pub scope: Scope,
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { rest: lines, scope: Scope::new() }
    }

    /// Moves past `part`, if the sample has it here.
    pub fn pass(&mut self, part: &Part) -> Option<()> {
        self.pass_showing(part, &mut |_| ())
    }

    /// The same, and shows the start of each round, if `part` has rounds.
    pub fn pass_showing(&mut self, part: &Part, show: &mut dyn FnMut(&Self)) -> Option<()> {
        match part {
            Part::Line { singles, array } => self.pass_line(*singles, *array),
            Part::Repeat(count, body) => {
                let rounds =
                    count.value(&self.scope).filter(|&rounds| rounds <= self.rest.len())?;
                (0..rounds).try_for_each(|_| self.pass_round(body, show))
            }
            Part::Queries(count) => {
                for _ in 0..count.value(&self.scope)? {
                    show(self);
                    self.rest.split_off_first()?;
                }
                Some(())
            }
            Part::UntilEnd { body, last_line } => {
                while self.rest.len() > usize::from(*last_line) {
                    self.pass_round(body, show)?;
                }
                (self.rest.len() == usize::from(*last_line)).then(|| self.rest = &[])
            }
        }
    }

    fn pass_line(&mut self, singles: usize, array: Option<Count>) -> Option<()> {
        let line = self.rest.first().copied().unwrap_or_default();
        if line.width < singles {
            return None;
        }
        self.scope.extend(line.tokens().take(singles).map(integer));
        let width = singles + array.map_or(Some(0), |count| count.value(&self.scope))?;
        if width > 0 {
            self.rest.split_off_first().filter(|line| line.width == width)?;
        }
        Some(())
    }

    fn pass_round(&mut self, body: &[Part], show: &mut dyn FnMut(&Self)) -> Option<()> {
        show(self);
        let (visible, left) = (self.scope.len(), self.rest.len());
        body.iter().try_for_each(|part| self.pass(part))?;
        self.scope.truncate(visible);
        (self.rest.len() < left).then_some(())
    }
}

/// Whether the value at `slot` says how many there are of something in `parts`.
pub(super) fn is_count(parts: &[Part], slot: usize) -> bool {
    parts.iter().any(|part| match part {
        Part::Line { array, .. } => array.and_then(Count::slot) == Some(slot),
        Part::Repeat(count, body) => count.slot() == Some(slot) || is_count(body, slot),
        Part::Queries(count) => count.slot() == Some(slot),
        Part::UntilEnd { body, .. } => is_count(body, slot),
    })
}

/// The kinds of these lines, each with its width, if a first token always decides the width.
pub(super) fn query_kinds<'a>(
    lines: impl IntoIterator<Item = &'a Line<'a>>,
) -> Option<Vec<(&'a str, usize)>> {
    const MOST_KINDS: usize = 8;
    const MOST_WIDTH: usize = 8;
    let mut kinds = Vec::new();
    for line in lines {
        let (key, width) = (line.token(0), line.width);
        let is_key = integer(key).map_or(!key.contains('"'), |number| (0..=5).contains(&number));
        match kinds.iter().find(|(known, _)| *known == key) {
            Some(&(_, known)) if known == width => {}
            None if is_key && kinds.len() < MOST_KINDS && width <= MOST_WIDTH => {
                kinds.push((key, width))
            }
            _ => return None,
        }
    }
    kinds.sort_unstable();
    (kinds.len() > 1).then_some(kinds)
}

/// Whether lines that would also pass as all alike are better read as a few kinds of query.
pub(super) fn are_queries(lines: &[Line<'_>]) -> bool {
    let Some(kinds) = query_kinds(lines) else { return false };
    let numbers: Option<Vec<i128>> = kinds.iter().map(|(key, _)| integer(key)).collect();
    let is_numbering = |keys: &[i128]| {
        let others = lines.iter().flat_map(|line| line.tokens().skip(1)).filter_map(integer);
        matches!(keys, [0, 1] | [1, 2] | [1, 2, 3]) && others.max() > Some(3)
    };
    let has_arguments = kinds.iter().any(|(_, width)| *width > 1);
    has_arguments && lines.len() >= 2 * kinds.len() && numbers.as_deref().is_none_or(is_numbering)
}
