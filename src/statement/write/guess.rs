//! Limits that the statement did not give, made wide enough for the samples.

use crate::statement::clause::{Aspect, Clause, alphabet, number};
use crate::statement::layout::Kind;
use crate::statement::sheet::{Sheet, Var, VarId};

/// A guess for each aspect of each variable that none of `clauses` tells.
pub(super) fn missing(sheet: &Sheet, clauses: &[&Clause]) -> Vec<Clause> {
    let of_var = |(id, var): (VarId, &Var)| {
        let aspects: &[Aspect] = match var.kind {
            Kind::Text | Kind::Joined => &[Aspect::Alphabet, Aspect::Upper],
            Kind::Real => &[Aspect::Decimals, Aspect::Lower, Aspect::Upper],
            Kind::Integer | Kind::Unknown => &[Aspect::Lower, Aspect::Upper],
        };
        let is_missing =
            |aspect: &&Aspect| clauses.iter().all(|it| !it.tells.contains(&(id, **aspect)));
        let guess = |&aspect: &Aspect| guess(var, aspect).telling(id, &[aspect]);
        Vec::from_iter(aspects.iter().filter(is_missing).map(guess))
    };
    sheet.vars.iter().enumerate().flat_map(of_var).collect()
}

fn guess(var: &Var, aspect: Aspect) -> Clause {
    let name = &var.name;
    let values = || var.seen.iter().filter_map(|token| token.parse::<f64>().ok());
    let at_most = |left: String, right: String| Clause::related(var.row, left, '≤', right);
    match aspect {
        Aspect::Alphabet => {
            Clause::other(var.row, format!("{name} in {}", alphabet(&letters(var))))
        }
        Aspect::Decimals => {
            let digits = var.seen.iter().filter_map(|token| Some(token.split_once('.')?.1.len()));
            Clause::other(var.row, format!("decimals({name}, {})", digits.max().unwrap_or(6)))
        }
        Aspect::Lower | Aspect::Floor => {
            let least = match values().fold(1.0, f64::min) {
                1.0.. => "1".into(),
                0.0.. => "0".into(),
                least => format!("-{}", round_up(-least)),
            };
            at_most(least, name.clone())
        }
        Aspect::Upper if var.is_text() => {
            let longest = var.seen.iter().map(String::len).max().unwrap_or(0);
            at_most(format!("len({name})"), round_up(longest as f64))
        }
        Aspect::Upper => at_most(name.clone(), round_up(values().fold(0.0, f64::max))),
    }
}

fn round_up(value: f64) -> String {
    let power = (1..36).find(|&power| 10_f64.powi(power) > value).unwrap_or(36);
    number(10_i128.pow(power.unsigned_abs()))
}

/// Those seen, and all the letters of a case or all digits if more than a few were.
fn letters(var: &Var) -> String {
    let mut letters = var.seen.concat();
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        if letters.is_empty() || class.clone().filter(|it| letters.contains(*it)).count() > 4 {
            letters.extend(class);
        }
    }
    letters
}
