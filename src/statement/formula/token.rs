//! Cuts a sentence, with its formulas, into one run of tokens.

use super::MOST_TOKENS;
use super::latex::{UNKNOWN, plain};
use super::term::{RUNNING, Symbol};
use crate::statement::layout::Indices;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::statement) enum Token {
    /// In lower case. A comma or a dash between formulas is a word too.
    Word(String),
    Symbol(Symbol),
    Number(String),
    Quoted(String),
    Sign(char),
}

/// Tells `NM`, a product, from `cnt`, a name.
pub(in crate::statement) type IsName<'a> = &'a dyn Fn(&str) -> bool;

/// In bytes. It also limits how deep subscripts nest.
const LONGEST_FORMULA: usize = 600;

const WORDS_IN_FORMULAS: &[&str] =
    &["min", "max", "gcd", "abs", "and", "or", "if", "for", "all", "is", "even", "odd"];

/// Words that never change what a sentence demands.
const SILENT: &[&str] = &["a", "an", "the", "also", "indeed", "s"];

const SHORT_FORMS: &[(&str, &str)] = &[
    ("’", "'"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("t's", "t is"),
    ("ere's", "ere is"),
    ("ou're", "ou are"),
    ("ou've got", "ou have"),
    ("i.e.", "that is"),
    ("i. e.", "that is"),
    ("testcase", "test case"),
    ("nonempty", "non empty"),
    ("nonnegative", "non negative"),
    ("lower case", "lowercase"),
    ("lower-case", "lowercase"),
    ("upper case", "uppercase"),
    ("upper-case", "uppercase"),
    ("**", ""),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("$ $000", "000"),
    ("...", "…"),
];

/// Stops once there are too many to be read.
pub(in crate::statement) fn sentence(text: &str, is_name: IsName) -> Vec<Token> {
    let text = SHORT_FORMS.iter().fold(text.to_owned(), |text, (from, to)| {
        if *from == "**" && text.contains('`') { text } else { text.replace(from, to) }
    });
    let mut tokens = Vec::new();
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() <= MOST_TOKENS) {
        let after = &rest[first.len_utf8()..];
        let is_after_word = text[..text.len() - rest.len()]
            .ends_with(|c: char| c.is_alphanumeric() || c == '$' || c == '`');
        rest = if let Some((inner, after)) = after.split_once('$').filter(|_| first == '$') {
            let more = formula(inner, is_name);
            let is_value =
                |token: Option<&Token>| matches!(token, Some(Token::Symbol(_) | Token::Number(_)));
            if is_value(tokens.last()) && is_value(more.first()) {
                // Two formulas in a row are not a product.
                tokens.push(Token::Word(",".into()));
            }
            tokens.extend(more);
            after
        } else if let Some((inner, after)) =
            quotation(first, after).filter(|_| first == '`' || !is_after_word)
        {
            let is_quoted_twice =
                inner.len() == 3 && inner.starts_with('\'') && inner.ends_with('\'');
            tokens
                .push(Token::Quoted(if is_quoted_twice { &inner[1..2] } else { inner }.to_owned()));
            after
        } else if first.is_alphabetic() {
            let (word, after) = split_while(rest, char::is_alphabetic);
            let lower = word.to_lowercase();
            if SILENT.contains(&&*lower) && word != "S" {
            } else if word.len() == 1 && is_name(word) {
                tokens.push(Token::Symbol(Symbol::plain(word)));
            } else {
                tokens.push(Token::Word(lower));
            }
            after
        } else if first.is_ascii_digit() {
            let (digits, after) = number(rest);
            tokens.push(Token::Number(digits.to_owned()));
            after
        } else {
            match first {
                '-' if after.starts_with('`') => tokens.push(Token::Sign('-')),
                '-' if after.starts_with(char::is_alphabetic) || is_after_word => {}
                '—' | '–' => tokens.push(Token::Word("—".into())),
                '-' if after.starts_with(' ') => tokens.push(Token::Word("—".into())),
                ',' | ':' | ';' => tokens.push(Token::Word(first.into())),
                '.' | '"' | '\'' | '«' | '»' | '“' | '”' | '*' | '\\' => {}
                _ if first.is_whitespace() => {}
                _ => tokens.extend(formula(&first.to_string(), is_name)),
            }
            after
        };
    }
    tokens
}

/// What stands between quotes, and what follows them.
fn quotation(open: char, text: &str) -> Option<(&str, &str)> {
    let close = match open {
        '`' | '"' | '\'' => open,
        '«' => '»',
        '“' => '”',
        _ => return None,
    };
    let (inner, after) = text.split_once(close)?;
    let is_token = !inner.is_empty() && !inner.contains([' ', '`', '$']);
    (open == '`' || is_token).then_some((inner, after))
}

pub(in crate::statement) fn formula(latex: &str, is_name: IsName) -> Vec<Token> {
    let text = if latex.len() <= LONGEST_FORMULA { plain(latex) } else { UNKNOWN.into() };
    let mut tokens = Vec::new();
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        rest = if first == 'Σ' {
            let (lower, after) = script(after, '_').unwrap_or(("", after));
            let (upper, after) = script(after, '^').unwrap_or(("", after));
            let subscripts = [lower, upper].map(|limit| limit.replace(' ', "")).into();
            tokens.push(Token::Symbol(Symbol { subscripts, ..Symbol::plain("Σ") }));
            after
        } else if first.is_alphabetic() {
            let (run, after) = split_while(rest, |c| c.is_alphabetic() && c != 'Σ');
            if WORDS_IN_FORMULAS.contains(&run) && !is_name(run) {
                tokens.push(Token::Word(run.to_owned()));
                after
            } else {
                let (symbol, after) = symbol(rest, run, is_name);
                tokens.push(Token::Symbol(symbol));
                after
            }
        } else if first.is_ascii_digit() {
            let (digits, after) = number(rest);
            tokens.push(Token::Number(digits.to_owned()));
            after
        } else if let Some((inner, after)) = quotation(first, after) {
            tokens.push(Token::Quoted(inner.to_owned()));
            after
        } else {
            let is_full_stop = first == '.' && after.trim().is_empty();
            tokens.extend((first != ' ' && !is_full_stop).then_some(Token::Sign(first)));
            after
        };
    }
    tokens
}

/// The longest name that `run` starts with, or its first letter, with primes and subscripts.
fn symbol<'a>(text: &'a str, run: &str, is_name: IsName) -> (Symbol, &'a str) {
    let numbered = split_while(text, |c| c.is_ascii_alphanumeric()).0;
    let ends = || run.char_indices().map(|(at, c)| at + c.len_utf8()).take(32);
    let end = (Some(numbered.len()).filter(|&end| end > run.len() && is_name(numbered)))
        .or(ends().filter(|&end| is_name(&run[..end])).last())
        .or(ends().next())
        .unwrap_or(run.len());
    let (mut symbol, mut rest) = (Symbol::plain(&text[..end]), &text[end..]);
    loop {
        let bracketed = rest.strip_prefix('[').and_then(|inner| inner.split_once(']'));
        if let Some(after) = rest.strip_prefix('\'') {
            symbol.base.push('\'');
            rest = after;
        } else if let Some((inner, after)) = script(rest, '_').or(bracketed) {
            symbol.subscripts.extend(split_subscript(inner));
            // `p_{1..n}`
            if let Some(subscript) = symbol.subscripts.last_mut()
                && let Some((first, last)) = subscript.split_once('…')
            {
                symbol.range = Some(Indices { first: first.into(), last: last.into() });
                *subscript = RUNNING.into();
            }
            rest = after;
        } else {
            return (symbol, rest);
        }
    }
}

/// A subscript or a superscript, and what follows it.
fn script(text: &str, mark: char) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix(mark)?.trim_start();
    let Some(inner) = text.strip_prefix('{') else {
        return Some(text.split_at(text.chars().next()?.len_utf8()));
    };
    let mut depth = 1;
    let end = inner.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((&inner[..end], &inner[end + 1..]))
}

/// At the commas that are not in braces.
pub(in crate::statement) fn split_subscript(subscript: &str) -> Vec<String> {
    let mut depth = 0;
    let parts = subscript.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0 && c == ','
    });
    parts.map(|part| part.replace(' ', "")).collect()
}

fn number(text: &str) -> (&str, &str) {
    let digits = |text| split_while(text, |c| c.is_ascii_digit());
    let (whole, after) = digits(text);
    let fraction = after.strip_prefix('.').map_or(0, |after| digits(after).0.len());
    text.split_at(whole.len() + fraction + usize::from(fraction > 0))
}

fn split_while(text: &str, is_wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_wanted(c)).unwrap_or(text.len()))
}
