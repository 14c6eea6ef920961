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
        let guess =
            |&aspect: &Aspect| Clause::other(var.row, guess(var, aspect)).telling(id, &[aspect]);
        Vec::from_iter(aspects.iter().filter(is_missing).map(guess))
    };
    sheet.vars.iter().enumerate().flat_map(of_var).collect()
}

fn guess(var: &Var, aspect: Aspect) -> String {
    let name = &var.name;
    let values = || var.seen.iter().filter_map(|token| token.parse::<f64>().ok());
    match aspect {
        Aspect::Alphabet => format!("{name} in {}", alphabet(&letters(var))),
        Aspect::Decimals => {
            let digits = var.seen.iter().filter_map(|token| Some(token.split_once('.')?.1.len()));
            format!("decimals({name}, {})", digits.max().unwrap_or(6))
        }
        Aspect::Lower | Aspect::Floor => match values().fold(1.0, f64::min) {
            1.0.. => format!("1 <= {name}"),
            0.0.. => format!("0 <= {name}"),
            least => format!("-{} <= {name}", round_up(-least)),
        },
        Aspect::Upper if var.is_text() => {
            format!(
                "len({name}) <= {}",
                round_up(var.seen.iter().map(String::len).max().unwrap_or(0) as f64)
            )
        }
        Aspect::Upper => format!("{name} <= {}", round_up(values().fold(0.0, f64::max))),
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
