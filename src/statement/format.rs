//! Reads the pictures of an input that AtCoder draws, with dots for what is left out.

use super::document::{Document, Passage};
use super::formula::token::{self, Token};
use super::formula::{self, RUNNING, Symbol, Term, folded, run_of};
use super::layout::{Indices, Item, Kind, Layout, Line, Node};
use super::sentence;

/// No real picture has more lines, or more on a line.
const LARGEST: usize = 60;

/// An array is a symbol with a range, and a literal is quoted.
type Row = Vec<Term>;

pub(super) fn read(passages: &[Passage]) -> Option<Layout> {
    let mut pictures = Vec::new();
    let mut sentences = Vec::new();
    for passage in passages {
        match passage {
            Passage::Format(text) => pictures.push(rows(text)?),
            Passage::Prose(text) => {
                for text in sentence::split(text) {
                    match quoted_formats(&text) {
                        Some(formats) => pictures.extend(formats),
                        None => sentences.push(text),
                    }
                }
            }
        }
    }
    let (first, later) = pictures.split_first().filter(|_| pictures.len() < LARGEST)?;
    let mut later = later;
    let mut nodes = block(first, &mut later)?;
    if let ([[count]], [next, ..]) =
        (&first.iter().map(Vec::as_slice).collect::<Vec<_>>()[..], later)
    {
        // "The first line is T. Then T tests follow, each in this format."
        let count = count.symbol().filter(|_| !starts_with_literal(next))?;
        nodes.push(Node::Repeat(Indices::up_to(&count.base), inner(&mut later)?));
    }
    later.is_empty().then(|| Layout { nodes, sentences, unread: Vec::new() })
}

/// The picture of a query, where the input has none, and the story lists the kinds as "`0 l r`: …".
pub(super) fn kinds_in_story(document: &Document) -> Option<Passage> {
    let mut pictures = document.input.iter().filter(|it| matches!(it, Passage::Format(_)));
    let (Some(Passage::Format(only)), None) = (pictures.next(), pictures.next()) else {
        return None;
    };
    let kinds = pattern!(r"(?m)^- `([0-9][^`\n]*)`").captures_iter(&document.legend);
    let kinds = Vec::from_iter(kinds.map(|found| found[1].to_owned()));
    (kinds.len() > 1 && only.to_lowercase().contains("query"))
        .then(|| Passage::Format(kinds.join("\n")))
}

/// "Each query is in one of the following formats: `1 x`, `2 l r`."
fn quoted_formats(sentence: &str) -> Option<Vec<Vec<Row>>> {
    let (opening, list) = sentence.split_once(": `").filter(|(it, _)| it.ends_with("formats"))?;
    let pieces = Vec::from_iter(list.split('`'));
    let is_glue = |it: &&str| ["", "and", "or"].contains(&it.trim_matches([' ', ',', '.']));
    let is_list =
        pieces.iter().skip(1).step_by(2).all(is_glue) && !sentence::has_structure(opening);
    pieces
        .iter()
        .step_by(2)
        .map(|format| rows(format).filter(|it| is_list && starts_with_literal(it)))
        .collect()
}

fn rows(picture: &str) -> Option<Vec<Row>> {
    let lines = picture.lines().filter(|line| !line.trim().is_empty());
    let mut rows: Vec<Row> = lines.map(row).collect::<Option<_>>()?;
    rows.retain(|row| !row.is_empty());
    rows.dedup_by(|one, other| *one == [Term::Dots] && *other == [Term::Dots]);
    (rows.len() <= LARGEST).then_some(rows)
}

fn row(line: &str) -> Option<Row> {
    let mut tokens = Vec::new();
    for (at, piece) in line.split('$').enumerate() {
        let is_word =
            |word: &str| word.chars().all(|c| c.is_ascii_graphic() && !"_.:`".contains(c));
        if at % 2 == 0 && line.contains('$') && piece.split_whitespace().all(is_word) {
            tokens.extend(piece.split_whitespace().map(|word| Token::Quoted(word.to_owned())));
        } else {
            tokens.extend(token::formula(&piece.replace(" .", " …"), &|_| true));
        }
    }
    let cell = |token| match token {
        Token::Symbol(symbol) => Some(Term::Symbol(symbol)),
        Token::Word(name) => Some(Term::Symbol(Symbol::plain(&name))),
        Token::Number(text) | Token::Quoted(text) => Some(Term::Quoted(text)),
        Token::Sign('…' | ':') => Some(Term::Dots),
        Token::Sign(sign @ ('+' | '-' | '?' | '!')) => Some(Term::Quoted(sign.into())),
        Token::Sign(_) => None,
    };
    let mut cells: Row = tokens.into_iter().map(cell).collect::<Option<_>>()?;
    cells.dedup_by(|one, other| *one == Term::Dots && *other == Term::Dots);
    if cells == [Term::Dots] || line.trim_matches([' ', '$']) == "." {
        return Some(vec![Term::Dots]);
    }
    let cells = (cells.len() <= LARGEST).then(|| folded(cells))?;
    let are_alike = |one: &Term, other: &Term| one.running_to(other).is_some();
    let runs =
        cells.chunk_by(are_alike).flat_map(|run| run_of(run).map_or(run.to_vec(), |it| vec![it]));
    Some(runs.collect()).filter(|_| !cells.contains(&Term::Dots))
}

fn starts_with_literal(picture: &[Row]) -> bool {
    matches!(picture.first().map(|row| &row[0]), Some(Term::Quoted(_)))
}

/// What a word such as `case` or `query` stands for: the next picture, or one of the next few.
fn inner(later: &mut &[Vec<Row>]) -> Option<Vec<Node>> {
    let kinds = later.iter().take_while(|picture| starts_with_literal(picture)).count();
    let (pictures, rest) = later.split_at_checked(kinds.max(1))?;
    *later = rest;
    let mut alternatives = Vec::new();
    for picture in pictures {
        let lists_kinds = picture.iter().all(|row| matches!(row[0], Term::Quoted(_)));
        for rows in picture.chunks(if lists_kinds { 1 } else { picture.len() }) {
            alternatives.push(block(rows, later)?);
        }
    }
    if alternatives.len() == 1 {
        alternatives.pop()
    } else {
        Some(vec![Node::Either(alternatives)])
    }
}

fn block(mut rows: &[Row], later: &mut &[Vec<Row>]) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    while !rows.is_empty() {
        let Some((taken, indices, body)) = repeat(rows) else {
            nodes.push(line(&rows[0])?);
            rows = &rows[1..];
            continue;
        };
        let is_placeholder = matches!(&body[..], [row] if matches!(&row[..], [Term::Symbol(it)]
            if it.base.len() > 2 && it.range.is_none() && !later.is_empty()));
        let body =
            if is_placeholder { inner(later) } else { body.iter().map(|row| line(row)).collect() };
        nodes.push(Node::Repeat(indices, body?));
        rows = &rows[taken..];
    }
    Some(nodes)
}

fn line(row: &[Term]) -> Option<Node> {
    let item = |cell: &Term| match cell {
        Term::Quoted(text) => Some(Item::Literal(text.clone())),
        Term::Symbol(Symbol { base, subscripts, range }) => {
            // In `S_i S_j`, the `i` counts no rounds.
            let has_twin = row
                .iter()
                .filter_map(Term::symbol)
                .any(|it| it.base == *base && it.subscripts == ["j"]);
            let tags = subscripts.iter().filter(|it| *it != RUNNING && (*it != "i" || has_twin));
            let name = tags.fold(base.clone(), |name, tag| format!("{name}_{{{tag}}}"));
            Some(match range {
                Some(indices) => Item::array(name, Kind::Unknown, indices.clone()),
                None => Item::single(name, Kind::Unknown),
            })
        }
        _ => None,
    };
    let items = row.iter().map(item).collect::<Option<_>>()?;
    Some(Node::Line(Line { items, sentences: Vec::new() }))
}

/// The rounds that `rows` start with: how many rows they take, their indices, and any one of them.
fn repeat(rows: &[Row]) -> Option<(usize, Indices, Vec<Row>)> {
    (1..=rows.len() / 2).find_map(|period| {
        let first = &rows[..period];
        let (mut at, mut has_dots, mut rounds) = (period, false, Vec::new());
        loop {
            let is_dots = !has_dots && rows.get(at).is_some_and(|row| *row == [Term::Dots]);
            let start = at + usize::from(is_dots);
            let Some(round) = rows.get(start..start + period).and_then(|it| generalise(first, it))
            else {
                break;
            };
            let step = excess(&round.0.last, &round.0.first);
            if !has_dots && !is_dots && step != Some(rounds.len() as i128 + 1) {
                break;
            }
            rounds.push(round);
            (at, has_dots) = (start + period, has_dots || is_dots);
        }
        let is_repeat = has_dots || rounds.len() > 1;
        rounds.pop().filter(|_| is_repeat).map(|(indices, body)| (at, indices, body))
    })
}

fn excess(one: &str, other: &str) -> Option<i128> {
    formula::term(one, &|_| true)?.excess_over(&formula::term(other, &|_| true)?)
}

/// The rows of round `i`, given those of two rounds, and the indices of these two.
fn generalise(first: &[Row], last: &[Row]) -> Option<(Indices, Vec<Row>)> {
    let mut indices = None;
    let mut rows = Vec::new();
    for (one, other) in first.iter().zip(last) {
        let other = short_row(one, other).unwrap_or(other.clone());
        let cells = one.iter().zip(&other).map(|pair| match pair {
            (Term::Symbol(one), Term::Symbol(other)) => any_round(one, other, &mut indices),
            (Term::Quoted(_), _) => (pair.0 == pair.1).then(|| pair.0.clone()),
            _ => None,
        });
        rows.push(cells.collect::<Option<Row>>().filter(|_| one.len() == other.len())?);
    }
    Some((indices?, rows))
}

/// The tip of a triangle, which has no dots, as an array like the one in `model`.
fn short_row(model: &[Term], row: &[Term]) -> Option<Row> {
    let ([Term::Symbol(array)], Term::Symbol(first), Term::Symbol(last)) =
        (model, row.first()?, row.last()?)
    else {
        return None;
    };
    let ([round, start], [_, end]) = (&first.subscripts[..], &last.subscripts[..]) else {
        return None;
    };
    let range = Some(Indices { first: start.clone(), last: end.clone() });
    let subscripts = vec![round.clone(), RUNNING.into()];
    (array.range.is_some() && first.range.is_none() && first.base == last.base)
        .then(|| vec![Term::Symbol(Symbol { base: first.base.clone(), subscripts, range })])
}

fn any_round(one: &Symbol, other: &Symbol, indices: &mut Option<Indices>) -> Option<Term> {
    let mut differing = (0..one.subscripts.len())
        .filter(|&at| other.subscripts.get(at) != Some(&one.subscripts[at]));
    let at = differing.next().filter(|_| differing.next().is_none() && one.base == other.base)?;
    let here =
        Indices { first: one.subscripts[at].clone(), last: other.subscripts.get(at)?.clone() };
    let rounds = indices.get_or_insert(here.clone());
    let end = |one: &String, other: &String| {
        let counted = |text: &str| text.split_once('_').map(|(name, _)| name.to_owned());
        let shift =
            excess(one, &rounds.first).filter(|&it| excess(other, &rounds.last) == Some(it));
        match (counted(one).filter(|name| counted(other).as_ref() == Some(name)), shift) {
            _ if one == other => Some(one.clone()),
            (Some(name), _) => Some(name),
            (None, Some(0)) => Some("i".into()),
            (None, shift) => Some(format!("i{:+}", shift?)),
        }
    };
    let range = match (&one.range, &other.range) {
        (None, None) => None,
        (Some(one), Some(other)) => Some(Indices {
            first: end(&one.first, &other.first)?,
            last: end(&one.last, &other.last)?,
        }),
        _ => return None,
    };
    let mut symbol = Symbol { range, ..one.clone() };
    symbol.subscripts[at] = "i".into();
    (*rounds == here).then_some(Term::Symbol(symbol))
}
