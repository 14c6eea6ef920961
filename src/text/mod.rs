//! Text as people save it, and as they are shown it.

mod escape;
mod excerpt;
mod time;
mod trace;
mod words;

use std::any::Any;
use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

pub(crate) use escape::{legible, printable, shell_word};
pub(crate) use excerpt::Excerpt;
pub(crate) use time::{duration, long_time, short_time};
pub(crate) use words::{Grouped, count, explain, indented, mebibytes, name_pieces};

/// The text of a file: UTF-8, unless a byte-order mark says otherwise.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// The text with `\n` for each line break, however that was written.
pub(crate) fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// For a program's input or answer, which need not be text: only what has a mark is decoded.
pub(crate) fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    Encoding::for_bom(bytes)
        .map_or(bytes.into(), |_| decode(bytes).into_owned().into_bytes().into())
}

/// The text in a panic's payload or in an error, if it is a string of either kind.
pub(crate) fn string_in(value: &dyn Any) -> Option<&str> {
    value.downcast_ref::<String>().map(String::as_str).or(value.downcast_ref::<&str>().copied())
}

/// The line and column, both from 1, of a byte.
pub(crate) fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let line_start =
        before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    (line, String::from_utf8_lossy(&before[line_start..]).chars().count() + 1)
}

/// The one of `known` that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let scored =
        known.into_iter().map(|name| (strsim::jaro_winkler(&lower, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

pub(crate) fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}
