//! Guesses what kind of value a name stands for, and its limits.

use std::collections::BTreeSet;

use super::layout::{Scope, integer};
use super::patterns::{CONVINCING_BITS, is_balanced};

/// Every token that one name stood for, each with the values that were visible there.
pub(super) struct Column<'a>(pub Vec<(&'a str, &'a Scope)>);

/// A name that may limit later values.
pub(super) struct NamedLimit {
    pub slot: usize,
    pub name: String,
    /// Whether it is known to count something already.
    pub counted: bool,
}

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

    /// Round limits that leave some room around these values.
    pub fn covering(values: impl Iterator<Item = i128> + Clone) -> Self {
        let least = values.clone().min().unwrap_or(1);
        let most = round_up(values.map(i128::abs).max().unwrap_or(1));
        Self::between(if least < 0 { -most } else { least.min(1) }, most)
    }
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

    /// The limits of a column of integers: one of `sizes`, if it keeps below that all too well.
    pub fn bounds(&self, values: &[i128], sizes: &[NamedLimit]) -> Bounds {
        let least = values.iter().copied().min().unwrap_or(1).min(1);
        let most = values.iter().copied().max().unwrap_or(1);
        if least == 0 && most == 1 && values.len() as f64 > CONVINCING_BITS {
            return Bounds::between(0, 1);
        }
        let room = (most + 1).max(10) as f64;
        let evidence = |size: &NamedLimit| {
            let mut bits = 0.0;
            for (&value, (_, scope)) in values.iter().zip(&self.0) {
                let limit = scope[size.slot].filter(|&limit| least >= 0 && value <= limit)?;
                bits += (room / limit.max(1) as f64).log2().max(0.0);
            }
            // Reaching the limit exactly, and never passing it, tells as much as staying low.
            let reached =
                values.iter().zip(&self.0).filter(|(v, (_, scope))| scope[size.slot] == Some(**v));
            Some(bits + reached.count() as f64 / 2.0)
        };
        let scored = sizes.iter().rev().filter_map(|size| Some((evidence(size)?, size)));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(bits, _)| *bits > CONVINCING_BITS)
        {
            Some((_, size)) => {
                let below =
                    |(value, (_, scope)): (&i128, &(_, &Scope))| Some(*value) < scope[size.slot];
                let sign =
                    if least == 0 && values.iter().zip(&self.0).all(below) { "<" } else { "<=" };
                Bounds {
                    below: format!("{least} <="),
                    above: format!("{sign} {}", size.name),
                    is_relative: true,
                }
            }
            None => Bounds::covering(values.iter().copied()),
        }
    }

    /// The clauses for a column of reals, if it is one.
    pub fn real_clauses(&self, name: &str) -> Option<Vec<String>> {
        let mut decimals = 0;
        let mut wholes = Vec::new();
        for token in self.tokens() {
            let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
            let magnitude = integer(whole.strip_prefix('-').unwrap_or(whole))?;
            fraction.parse::<u64>().ok().filter(|_| !fraction.starts_with('+'))?;
            decimals = decimals.max(fraction.len());
            wholes.push(if whole.starts_with('-') { -magnitude - 1 } else { magnitude + 1 });
        }
        let bounds = Bounds::covering(wholes.into_iter().chain([0]));
        let is_real = self.tokens().any(|token| token.contains('.'));
        is_real.then(|| vec![format!("decimals({name}, {decimals})"), bounds.around(name)])
    }

    pub fn string_clauses(&self, name: &str, sizes: &[NamedLimit]) -> Vec<String> {
        if !self.tokens().all(str::is_ascii) {
            let words: BTreeSet<String> = self.tokens().map(quoted).collect();
            return vec![format!("{name} in {{{}}}", Vec::from_iter(words).join(", "))];
        }
        let length = format!("len({name})");
        let lengths = self.tokens().map(|token| token.len() as i128);
        let mut clauses = vec![format!("{name} in [{}]", self.alphabet())];
        clauses.push(match self.length_among(sizes) {
            Some(size) => format!("{length} == {}", size.name),
            None if self.0.len() > 3 && lengths.clone().min() == lengths.clone().max() => {
                format!("{length} == {}", self.0[0].0.len())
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
            self.0.iter().all(|(token, scope)| scope[size.slot] == Some(token.len() as i128))
        };
        sizes.iter().filter(is_length).min_by_key(|size| size.counted)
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
        for letter in seen.into_iter().map(char::from) {
            alphabet.extend("]\\-".contains(letter).then_some('\\'));
            alphabet.push(letter);
        }
        alphabet
    }

    fn tokens(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(token, _)| *token)
    }
}

/// A token as a spec writes it when it must be there as it is.
pub(super) fn literal(token: &str) -> String {
    if integer(token).is_some() { token.to_owned() } else { quoted(token) }
}

fn quoted(token: &str) -> String {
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
