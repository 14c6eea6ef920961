//! The forms in which an input may write its numbers.

use super::tree::Form;
use super::value::{Outcome, Value};

/// What stands at the start of the rest of an input, for a message.
pub(super) fn found(rest: &[u8]) -> String {
    match rest {
        [] => "the end of the input".into(),
        [b' ', ..] => "a space".into(),
        [b'\n', ..] => "a line break".into(),
        [b'\r', ..] => "a carriage return".into(),
        [_, tail @ ..] => {
            let more = tail.iter().take(64).take_while(|it| !it.is_ascii_whitespace()).count();
            Value::Text(rest[..=more].into()).to_string()
        }
    }
}

/// Where the digits that start at `from` end. There must be some.
fn digits(rest: &[u8], from: usize, allows_zeros: bool) -> Outcome<usize> {
    let count = rest[from..].iter().take_while(|it| it.is_ascii_digit()).count();
    match count {
        0 => Err(format!("expected a digit, found {}", found(&rest[from..]))),
        2.. if rest[from] == b'0' && !allows_zeros => {
            Err(format!("{} has a zero in front", found(rest)))
        }
        _ => Ok(from + count),
    }
}

/// With the bytes that it takes.
pub(super) fn integer(rest: &[u8]) -> Outcome<(Value, usize)> {
    let end = digits(rest, rest.starts_with(b"-").into(), false)?;
    match &rest[..end] {
        b"-0" => Err("zero has no minus".into()),
        text => Ok((Value::integer(&String::from_utf8_lossy(text))?, end)),
    }
}

/// `decimals` are the fewest and the most, if they are limited.
pub(super) fn real(
    rest: &[u8],
    form: Form,
    decimals: Option<[usize; 2]>,
) -> Outcome<(Value, usize)> {
    let start = usize::from(rest.starts_with(b"-"));
    let point = digits(rest, start, false)?;
    let mantissa =
        if rest.get(point) == Some(&b'.') { digits(rest, point + 1, true)? } else { point };
    let end = match (&rest[mantissa..], form) {
        (_, Form::Fixed) => mantissa,
        ([b'e' | b'E', b'+' | b'-', ..], _) => digits(rest, mantissa + 2, false)?,
        ([b'e' | b'E', ..], _) => digits(rest, mantissa + 1, false)?,
        (_, Form::Scientific) => return Err(format!("{} has no exponent", found(rest))),
        _ => mantissa,
    };
    if let Some([fewest, most]) = decimals {
        let count = (mantissa - point).saturating_sub(1);
        if end > mantissa && (rest[start] == b'0' || point > start + 1 || count == 0) {
            return Err(format!(
                "{} must start with one digit from 1 to 9 and a point",
                found(rest)
            ));
        }
        if !(fewest..=most).contains(&count) {
            return Err(format!("{} must have {fewest} to {most} decimals", found(rest)));
        }
    }
    Ok((Value::real(&String::from_utf8_lossy(&rest[..end]))?, end))
}
