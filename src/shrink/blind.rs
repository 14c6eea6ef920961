//! Shrinks an input's text. Most candidates are invalid, so it needs validators to be of use.

use std::ops::Range;

use super::{Outline, Reduction, Step};

/// Of each kind.
const MOST_ROWS: usize = 12;
/// In a longer input, each try costs too much to spend on a row that is less than this part of it.
const SHORT_INPUT: usize = 2000;
const LEAST_PART: usize = 16;
/// A row is given up once so many cuts in it have all been in vain.
const MOST_MISSES: usize = 64;
/// Numbers are lowered only in so many tokens: those of the shortest lines, where a query may hold
/// a long array in place.
const FEW_TOKENS: usize = 100;

pub(crate) fn by_text(reduction: &mut Reduction) -> Step {
    let mut has_shrunk = keep_a_start(reduction)?;
    while cut_rows(reduction)? || cut_columns(reduction)? || lower_numbers(reduction)? {
        has_shrunk = true;
    }
    Ok(has_shrunk)
}

/// Short candidates are cheap, so the first row's first few units are tried before any longer part.
fn keep_a_start(reduction: &mut Reduction) -> Step {
    let input = reduction.best().to_vec();
    let outline = Outline::new(&input);
    let Some(row) = outline.rows(1).into_iter().next() else { return Ok(false) };
    for kept in (0..).map(|power| 1 << power).take_while(|&kept| kept < row.units.len() / 2) {
        if offer(reduction, outline.resized(&row, kept..row.units.len(), 0))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Cuts ever shorter pieces out of each row, from its end, which less depends on.
fn cut_rows(reduction: &mut Reduction) -> Step {
    let (mut nth, mut has_shrunk) = (0, false);
    // The length of the next cut, and where it ends. Both are cut down to the row's length.
    const WHOLE_ROW: (usize, usize) = (usize::MAX, usize::MAX);
    let mut piece = WHOLE_ROW;
    loop {
        let input = reduction.best().to_vec();
        let outline = Outline::new(&input);
        let mut rows = outline.rows(MOST_ROWS);
        rows.retain(|row| input.len() <= SHORT_INPUT || row.bytes() * LEAST_PART >= input.len());
        let mut misses = 0;
        loop {
            let Some(row) = rows.get(nth) else { return Ok(has_shrunk) };
            let (length, end) = (piece.0.min(row.units.len()), piece.1.min(row.units.len()));
            if length == 0 || misses == MOST_MISSES {
                (nth, piece, misses) = (nth + 1, WHOLE_ROW, 0);
                continue;
            }
            let start = end.saturating_sub(length);
            piece = if start == 0 { (length / 2, usize::MAX) } else { (length, start) };
            if offer(reduction, outline.resized(row, start..end, 0))? {
                has_shrunk = true;
                break;
            }
            misses += 1;
        }
    }
}

/// Keeps the first few tokens of lines that one number gives the width of, as in parallel arrays;
/// and of a square, as many lines.
fn cut_columns(reduction: &mut Reduction) -> Step {
    let input = reduction.best().to_vec();
    let outline = Outline::new(&input);
    let blocks = outline.lines.chunk_by(|a, b| a.1.len() == b.1.len());
    for block in blocks.filter(|it| it.len() > 1 && it[0].1.len() > 1).take(MOST_ROWS) {
        let (first, width) = (block[0].1.start, block[0].1.len());
        let counts = outline.tokens[..first].iter().take(FEW_TOKENS);
        let counts = counts.filter(|it| outline.number(it) == Some(width as i128)).take(2);
        let mut inputs = Vec::new();
        for kept in [1, width / 2, width - 1] {
            let text = kept.to_string();
            for (count, lines) in counts.clone().flat_map(|it| [(it, kept), (it, block.len())]) {
                let cuts = block.iter().enumerate().map(|(at, (line, tokens))| match at < lines {
                    true => {
                        outline.tokens[tokens.start + kept - 1].end
                            ..outline.tokens[tokens.end - 1].end
                    }
                    false => line.clone(),
                });
                let edits = [(count.clone(), text.as_bytes())]
                    .into_iter()
                    .chain(cuts.map(|it| (it, &b""[..])));
                inputs.push(outline.with(&Vec::from_iter(edits)));
            }
        }
        if offer(reduction, inputs.into_iter())? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn lower_numbers(reduction: &mut Reduction) -> Step {
    let (mut at, mut has_shrunk) = (0, false);
    loop {
        let input = reduction.best().to_vec();
        let outline = Outline::new(&input);
        let Some(token) = of_short_lines(&outline).nth(at) else { return Ok(has_shrunk) };
        // Single steps down from a large number would never end.
        let lower = |it: i128| {
            [0, 1, 2, it / 1024, it / 2, it - it / 8, it - it.signum() * i128::from(it.abs() <= 32)]
        };
        let values = outline.number(token).into_iter().flat_map(lower);
        let inputs =
            values.map(|value| outline.with(&[(token.clone(), value.to_string().as_bytes())]));
        match offer(reduction, inputs)? {
            true => has_shrunk = true,
            false => at += 1,
        }
    }
}

/// All of a width, or none of it.
fn of_short_lines<'o>(outline: &'o Outline) -> impl Iterator<Item = &'o Range<usize>> {
    let mut widths = Vec::from_iter(outline.lines.iter().map(|(_, tokens)| tokens.len()));
    widths.sort_unstable();
    let mut sum = 0;
    let too_wide = widths.into_iter().find(|width| {
        sum += width;
        sum > FEW_TOKENS
    });
    let lines =
        outline.lines.iter().filter(move |(_, tokens)| too_wide.is_none_or(|it| tokens.len() < it));
    lines.flat_map(|(_, tokens)| &outline.tokens[tokens.clone()])
}

fn offer(reduction: &mut Reduction, inputs: impl Iterator<Item = Vec<u8>>) -> Step {
    let (inputs, before) = (Vec::from_iter(inputs), reduction.best().to_vec());
    reduction.offer(&Vec::from_iter(inputs.iter().map(Vec::as_slice)))?;
    Ok(reduction.best() != before)
}
