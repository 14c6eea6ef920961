//! Guesses what kind of value a name stands for, and its limits.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::integer;
use super::patterns::{CONVINCING_BITS, is_balanced};
use super::table::NamedLimit;

/// The numbers that people write by hand stay below this.
const SMALL_NUMBER: f64 = 8.0;
/// However many values there are, the greatest is close to a limit within one part in this many.
const CLOSE: i128 = 16;
const CLEAR_LEAD: f64 = 1.5;

/// Every token that one name stood for.
pub(super) struct Column<'a>(pub Vec<&'a str>);

/// The limits of a number, on either side of its name.
#[derive(Clone, PartialEq)]
pub(super) struct Bounds {
    below: String,
    above: String,
    /// The upper limit is a name, and not a guessed number.
    pub is_relative: bool,
}

impl Bounds {
    pub fn around(&self, names: &str) -> String {
        format!("{} {names} {}", self.below, self.above)
    }

    pub fn between(least: i128, most: i128) -> Self {
        Self {
            below: format!("{} <=", written(least)),
            above: format!("<= {}", written(most)),
            is_relative: false,
        }
    }

    /// The limits of a column of integers: one of `sizes`, if it keeps below that all too well.
    pub fn guessed(values: &[i128], sizes: &[NamedLimit]) -> Self {
        let least = values.iter().copied().min().unwrap_or(1).min(1);
        let most = values.iter().copied().max().unwrap_or(1);
        if least == 0 && most == 1 && values.len() as f64 > CONVINCING_BITS {
            return Self::between(0, 1);
        }
        let scored = sizes.iter().filter_map(|size| Some((evidence(values, size)?, size)));
        // The first size is most often the one that indices go by.
        let better =
            |best: (f64, _), next: (f64, _)| if next.0 > best.0 + CLEAR_LEAD { next } else { best };
        match scored.filter(|(bits, _)| *bits > 0.0).reduce(better) {
            Some((_, size)) => {
                let is_index = least == 0 && values.iter().zip(&*size.values).all(|(v, n)| v < n);
                Self {
                    below: format!("{least} <="),
                    above: format!("{} {}", if is_index { "<" } else { "<=" }, size.name),
                    is_relative: true,
                }
            }
            None => Self::covering(values.iter().copied()),
        }
    }

    /// Round limits that leave some room around these values.
    pub fn covering(values: impl Iterator<Item = i128> + Clone) -> Self {
        let least = values.clone().min().unwrap_or(1);
        let most = round_up(values.map(i128::abs).max().unwrap_or(1));
        Self::between(if least < 0 { -most } else { least.min(1) }, most)
    }
}

/// How much speaks for a size as the limit of some values, beyond what is needed. None if one
/// passes it.
///
/// People write small numbers in small samples, so staying below tells little. What tells is coming
/// close to the size, for each of its values, and above all for large ones.
fn evidence(values: &[i128], size: &NamedLimit) -> Option<f64> {
    let mut by_limit = BTreeMap::<i128, (i128, i128)>::new();
    for (&value, &limit) in values.iter().zip(&*size.values) {
        let (most, count) = by_limit.entry(limit).or_default();
        (*most, *count) =
            (Some(value).filter(|&it| (0..=limit).contains(&it))?.max(*most), *count + 1);
    }
    let bits = |(&limit, &(most, count)): (&i128, &(i128, i128))| {
        let gap = limit - most;
        let is_close = gap <= limit / count.clamp(2, CLOSE) || (gap == 1 && limit > 3);
        let (many, large) = ((count as f64).log2(), (limit as f64 / SMALL_NUMBER).log2());
        match count {
            _ if is_close && limit > 2 => 1.0 + (large + 1.0).clamp(0.0, many),
            4.. if 2 * most < limit => -1.0,
            _ => 0.0,
        }
    };
    let needed = match size.is_unlikely {
        // Values that are as many as they are large look just like any small sample.
        true => 2.0 * CONVINCING_BITS,
        false if values.len() < 2 * by_limit.len() => CONVINCING_BITS,
        false => 1.0,
    };
    Some(by_limit.iter().map(bits).sum::<f64>() - needed)
}

impl Column<'_> {
    /// None unless all are integers. A row of a grid of digits is not.
    pub fn integers(&self, sizes: &[NamedLimit]) -> Option<Vec<i128>> {
        let bits = |token: &str| token.bytes().all(|digit| matches!(digit, b'0' | b'1'));
        let long = |least: usize| self.tokens().any(|token| token.len() >= least);
        let is_string = long(3) && self.length_among(sizes).is_some() && self.0.len() > 2
            || long(5)
                && self.tokens().all(bits)
                && self.tokens().any(|token| token[1..].contains('1'));
        self.tokens().map(integer).collect::<Option<_>>().filter(|_| !is_string)
    }

    /// The most decimals of any token, if this is a column of reals.
    pub fn decimals(&self) -> Option<usize> {
        let decimals = |token: &str| {
            let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
            integer(whole.strip_prefix('-').unwrap_or(whole))?;
            fraction.parse::<u64>().ok().filter(|_| !fraction.starts_with('+'))?;
            Some(fraction.len())
        };
        let most = self.tokens().try_fold(0, |most, token| Some(decimals(token)?.max(most)));
        most.filter(|_| self.tokens().any(|token| token.contains('.')))
    }

    /// The clauses for a column of reals, if it is one.
    pub fn real_clauses(&self, name: &str) -> Option<Vec<String>> {
        let decimals = self.decimals()?;
        let beyond = |token: &str| {
            let magnitude = integer(token.trim_start_matches('-').split('.').next()?)? + 1;
            Some(if token.starts_with('-') { -magnitude } else { magnitude })
        };
        let bounds = Bounds::covering(self.tokens().filter_map(beyond).chain([0]));
        Some(vec![format!("decimals({name}, {decimals})"), bounds.around(name)])
    }

    /// The clause that allows just these tokens.
    pub fn word_clause(&self, name: &str) -> String {
        let words: BTreeSet<&str> = self.tokens().collect();
        format!("{name} in {{{}}}", Vec::from_iter(words.into_iter().map(quoted)).join(", "))
    }

    pub fn string_clauses(&self, name: &str, sizes: &[NamedLimit]) -> Vec<String> {
        if !self.tokens().all(str::is_ascii) {
            return vec![self.word_clause(name)];
        }
        let length = format!("len({name})");
        let lengths = self.tokens().map(|token| token.len() as i128);
        let mut clauses = vec![format!("{name} in [{}]", self.alphabet())];
        clauses.push(match self.length_among(sizes) {
            Some(size) => format!("{length} == {}", size.name),
            None if self.0.len() > 3 && lengths.clone().min() == lengths.clone().max() => {
                format!("{length} == {}", self.0[0].len())
            }
            None => Bounds::covering(lengths).around(&length),
        });
        if self.tokens().all(is_balanced) {
            clauses.push(format!("balanced({name})"));
        }
        clauses
    }

    /// The size that is always the token's length; one that counts nothing else, if there is one.
    pub fn length_among<'s>(&self, sizes: &'s [NamedLimit]) -> Option<&'s NamedLimit> {
        let is_length = |size: &&NamedLimit| {
            self.tokens().map(|token| token.len() as i128).eq(size.values.iter().copied())
        };
        sizes.iter().filter(is_length).min_by_key(|size| size.counted || size.is_unlikely)
    }

    /// Whole classes where the samples use much of one, and otherwise just what they use.
    fn alphabet(&self) -> String {
        let mut seen: BTreeSet<u8> = self.tokens().flat_map(str::bytes).collect();
        let mut alphabet = String::new();
        for (class, many) in [(b'a'..=b'z', 3), (b'A'..=b'Z', 5), (b'0'..=b'9', 3)] {
            if seen.range(class.clone()).count() >= many {
                alphabet.extend([*class.start(), b'-', *class.end()].map(char::from));
                seen.retain(|letter| !class.contains(letter));
            }
        }
        alphabet + &escaped(seen)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().copied()
    }
}

/// Characters as they stand between an alphabet's brackets.
pub(super) fn escaped(letters: impl IntoIterator<Item = u8>) -> String {
    let escape = |letter| "]\\-".contains(letter).then_some('\\').into_iter().chain([letter]);
    letters.into_iter().map(char::from).flat_map(escape).collect()
}

/// A token as a spec writes it when it must be there as it is.
pub(super) fn literal(token: &str) -> String {
    if integer(token).is_some() { token.to_owned() } else { quoted(token) }
}

pub(super) fn quoted(token: &str) -> String {
    if token.contains('"') { format!("'{token}'") } else { format!("\"{token}\"") }
}

/// The next of 100, 200, 500, 1000 and so on.
pub(super) fn round_up(value: i128) -> i128 {
    let rungs = (2..36).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_i128.pow(power)));
    rungs.into_iter().find(|&rung| rung >= value).unwrap_or(value)
}

/// `2e5` for 200000, as statements have it.
pub(super) fn written(value: i128) -> String {
    let digits = value.to_string();
    let lead = digits.trim_end_matches('0');
    match digits.len() - lead.len() {
        0..4 => digits,
        zeros => format!("{lead}e{zeros}"),
    }
}
