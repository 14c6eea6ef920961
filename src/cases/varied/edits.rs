//! Small random changes to a test, by its lines and tokens alone.

use std::ops::RangeInclusive;

use crate::shrink::Outline;
use crate::spec::anatomy::RandomStream;
use crate::text;

/// Of each kind.
const MOST_ROWS: usize = 16;

#[derive(Clone, Copy)]
enum Edit {
    Number,
    Character,
    /// A token takes another's text.
    Token,
    /// Two lines, tokens or characters change places.
    Swap,
    /// Some of them are cut out or repeated.
    Resize,
}

const WEIGHTS: [(u8, Edit); 5] =
    [(4, Edit::Number), (3, Edit::Character), (3, Edit::Token), (2, Edit::Swap), (4, Edit::Resize)];

/// A validator may have forgotten a limit, so no edit takes a number beyond those of the tests.
pub(super) type Numbers = RangeInclusive<i128>;

pub(super) fn numbers_in(tests: &[&[u8]]) -> Numbers {
    let tokens = tests.iter().flat_map(|test| text::tokens(test));
    let numbers = tokens.filter_map(|token| str::from_utf8(token).ok()?.parse().ok());
    let (low, high) =
        numbers.fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)));
    low..=high
}

/// `tests` are in order of length, and the short ones are taken more often.
pub(super) fn edited(
    tests: &[&[u8]],
    numbers: &Numbers,
    draw: &mut RandomStream,
) -> Option<Vec<u8>> {
    let mut input = tests.get(draw.index(tests.len()).min(draw.index(tests.len())))?.to_vec();
    for _ in 0..draw.pick(&[1, 1, 2, 2, 3, 4, 8]) {
        input =
            apply(draw.weighted(&WEIGHTS), &Outline::new(&input), numbers, draw).unwrap_or(input);
    }
    Some(input)
}

fn any<'a, T>(options: &'a [T], draw: &mut RandomStream) -> Option<&'a T> {
    options.get(draw.index(options.len()))
}

fn apply(
    edit: Edit,
    outline: &Outline,
    numbers: &Numbers,
    draw: &mut RandomStream,
) -> Option<Vec<u8>> {
    let (token, other) = (any(&outline.tokens, draw)?.clone(), any(&outline.tokens, draw)?.clone());
    let input = outline.input;
    Some(match edit {
        Edit::Number => {
            let old = outline.number(&token)?;
            let near = draw.between(old.min(0), old.max(0));
            let new = draw.pick(&[0, 1, old - 1, old + 1, old / 2, old * 2, -old, near, near]);
            let new = Some(new).filter(|new| numbers.contains(new))?;
            outline.with(&[(token, new.to_string().as_bytes())])
        }
        Edit::Character if outline.number(&token).is_some() => return None,
        Edit::Character => {
            let source = if draw.one_in(2) { &token } else { &other };
            let (at, byte) =
                (token.start + draw.index(token.len()), draw.pick(&input[source.clone()]));
            outline.with(&[(at..at + 1, &[byte])])
        }
        Edit::Token => outline.with(&[(token, &input[other])]),
        Edit::Swap => {
            let rows = outline.rows(MOST_ROWS);
            let units = &any(&rows, draw)?.units;
            let [a, b] = draw.distinct(2, units.len() as i128)[..] else { return None };
            let [a, b] = [a.min(b), a.max(b)].map(|at| &units[at as usize]);
            outline.with(&[(a.clone(), &input[b.clone()]), (b.clone(), &input[a.clone()])])
        }
        Edit::Resize => {
            let rows = outline.rows(MOST_ROWS);
            let row = any(&rows, draw)?;
            let length = (draw.logarithmic(row.units.len() as i128) as usize).max(1);
            let start = draw.index(row.units.len() - length + 1);
            let ways =
                Vec::from_iter(outline.resized(row, start..start + length, draw.pick(&[0, 2])));
            // The likeliest count comes first, and none at all comes last.
            let at = if draw.one_in(2) { 0 } else { draw.index(ways.len()) };
            ways.into_iter().nth(at)?
        }
    })
}
