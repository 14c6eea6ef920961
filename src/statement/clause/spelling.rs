//! Writes terms as a spec has them.

use super::site::{Place, Site};
use crate::statement::formula::{Symbol, Term};
use crate::statement::sheet::Axis;

pub(super) fn relation(sign: char) -> &'static str {
    match sign {
        '≤' => "<=",
        '≥' => ">=",
        '<' => "<",
        '>' => ">",
        '≠' => "!=",
        _ => "==",
    }
}

/// `2e5` for 200000.
pub(in crate::statement) fn number(value: i128) -> String {
    let digits = value.to_string();
    let head = digits.trim_end_matches('0');
    let zeros = digits.len() - head.len();
    if (zeros >= 4 && head.len() == 1) || zeros >= 7 { format!("{head}e{zeros}") } else { digits }
}

pub(in crate::statement) fn quoted(text: &str) -> Option<String> {
    let is_token = !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic() && c != '"');
    is_token.then(|| format!("\"{text}\""))
}

/// `[a-z?]`
pub(in crate::statement) fn alphabet(letters: &str) -> String {
    let mut letters: Vec<u8> = letters.bytes().filter(u8::is_ascii_graphic).collect();
    letters.sort_by_key(|&letter| (!letter.is_ascii_alphanumeric(), letter));
    letters.dedup();
    let are_next =
        |a: &u8, b: &u8| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let run = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", *first as char, *last as char),
        [escaped @ (b'-' | b']' | b'\\')] => format!("\\{}", *escaped as char),
        _ => run.iter().map(|&letter| letter as char).collect(),
    };
    format!("[{}]", String::from_iter(letters.chunk_by(are_next).map(run)))
}

fn precedence(term: &Term) -> u8 {
    match term {
        _ if round_number(term).is_some() => 5,
        Term::Binary(_, '+' | '-', _) => 1,
        Term::Binary(_, '^', _) => 4,
        Term::Binary(..) => 2,
        Term::Call("-", _) => 3,
        Term::Call("floor", parts) => precedence(&parts[0]),
        _ => 5,
    }
}

/// `10^9` and `2 * 10^5`, as one number.
fn round_number(term: &Term) -> Option<String> {
    let power = |term: &Term| match term {
        Term::Binary(base, '^', power) if base.constant() == Some(10) => {
            power.constant().filter(|it| (-36..=36).contains(it))
        }
        _ => None,
    };
    let (digits, power) = match term {
        Term::Binary(left, '*', right) => match &**left {
            Term::Number(digits) => (digits.as_str(), power(right)?),
            _ => return None,
        },
        Term::Number(_) => return term.constant().map(number),
        _ => ("1", power(term)?),
    };
    Some(term.constant().filter(|_| power < 4).map_or(format!("{digits}e{power}"), number))
}

impl Site<'_> {
    pub fn spell(&self, term: &Term) -> Option<String> {
        self.spelled(term, false)
    }

    fn spelled(&self, term: &Term, is_total: bool) -> Option<String> {
        let all = |terms: &[Term], is_total| {
            let parts: Option<Vec<String>> =
                terms.iter().map(|it| self.spelled(it, is_total)).collect();
            Some(parts?.join(", "))
        };
        let operand = |part: &Term, least: u8| {
            let text = self.spelled(part, is_total)?;
            Some(if precedence(part) < least { format!("({text})") } else { text })
        };
        if let Some(number) = round_number(term) {
            return Some(number);
        }
        Some(match term {
            Term::Number(digits) => digits.clone(),
            Term::Quoted(text) => quoted(text)?,
            Term::Symbol(symbol) if is_total => {
                self.sheet.vars[self.reference(symbol, true)?.var].name.clone()
            }
            Term::Symbol(symbol) => self.name(symbol)?,
            Term::Binary(left, sign, right) => {
                let own = precedence(term);
                let (left, right) =
                    (operand(left, own + u8::from(*sign == '^'))?, operand(right, own + 1)?);
                let gap = if *sign == '%' || (own == 1 && right != "1") { " " } else { "" };
                format!("{left}{gap}{sign}{gap}{right}")
            }
            Term::Call("-", parts) => format!("-{}", operand(&parts[0], 4)?),
            Term::Call("floor", parts) => all(parts, is_total)?,
            Term::Call("|", parts) => {
                let name = if self.is_string(&parts[0]) { "len" } else { "abs" };
                format!("{name}({})", all(parts, is_total)?)
            }
            Term::Call("at", parts) => {
                format!("{}[{}]", all(&parts[..1], is_total)?, self.spell(&parts[1])?)
            }
            Term::Call("sum", parts) => format!("sum({})", all(parts, true)?),
            Term::Call("total", parts) => format!("count({})", all(parts, true)?),
            Term::Call("min" | "max" | "gcd", parts) if parts.len() == 1 => return None,
            Term::Call("characters" | "single", _) | Term::Set(_) | Term::Dots => return None,
            Term::Call(name, parts) => format!("{name}({})", all(parts, is_total)?),
            Term::Tuple(parts) => format!("({})", all(parts, is_total)?),
        })
    }

    pub fn is_string(&self, term: &Term) -> bool {
        let reference = term.symbol().and_then(|symbol| self.reference(symbol, true));
        reference.is_some_and(|it| self.sheet.vars[it.var].is_text())
    }

    fn name(&self, symbol: &Symbol) -> Option<String> {
        if let Some((axis, high)) =
            self.letter(&symbol.base).filter(|_| symbol.subscripts.is_empty())
        {
            return Some(self.index(axis, 0, high));
        }
        let reference = self.reference(symbol, false)?;
        let mut name = self.sheet.vars[reference.var].name.clone();
        let mut is_previous = false;
        for (at, (axis, place)) in reference.places.iter().enumerate() {
            let is_string = matches!(axis, Axis::Characters(_));
            if is_string && self.sheet.indices(*axis).is_some_and(|it| it.first != "1") {
                return None;
            }
            if matches!(axis, Axis::Elements(_))
                && self.sheet.indices(*axis).is_some_and(|it| it.first != "1")
                && !reference.is_every()
            {
                // Without its declared index, the array would count from 1.
                self.sheet.index(*axis);
            }
            match (axis, place) {
                (Axis::Rounds(_), Place::Fixed(_)) => {}
                (Axis::Rounds(row), Place::Running(letter, shift)) => {
                    let is_innermost =
                        self.sheet.rows[self.sheet.vars[reference.var].row].parent == Some(*row);
                    match self.letter(letter)?.1 - shift {
                        0 => {}
                        1 if is_innermost => is_previous = true,
                        _ => return None,
                    }
                }
                (_, Place::Fixed(index)) => name += &format!("[{}]", self.spell(index)?),
                (_, Place::Running(letter, shift)) => {
                    let (own, high) = self.letter(letter)?;
                    let is_last = at + 1 == reference.places.len();
                    let is_array = matches!(own, Axis::Elements(_));
                    if is_string || !is_last || !is_array || self.is_shifted(letter) {
                        name += &format!("[{}]", self.index(own, *shift, high));
                    }
                }
            }
        }
        Some(if is_previous { format!("prev({name})") } else { name })
    }

    /// A clause in a repeat stands in the last of the rounds that it names, `high` after the index.
    fn index(&self, axis: Axis, shift: i128, high: i128) -> String {
        let index = self.sheet.index(axis);
        match shift - if matches!(axis, Axis::Rounds(_)) { high } else { 0 } {
            0 => index,
            shift => format!("{index}{shift:+}"),
        }
    }
}
