//! Reads how answers are judged.

use super::document::Document;
use super::formula::token::{self, Token};
use super::formula::{Cursor, Term, has};
use super::sentence;

pub(super) struct Judging {
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    pub has_several_answers: bool,
}

const ANY_CASE: [&str; 3] = [
    "in any|arbitrary|either letter? case|register",
    "case insensitive|insensitively",
    "case does|do|will not matter",
];

const ANY_ANSWER: [&str; 7] = [
    "print|output|printing|find|give|choose|return ~? any",
    "any of them|these|those|which",
    "any ~? ~? ~? ~? is|will_be|would_be|are accepted|acceptable|considered_correct",
    "if there is|are|exist multiple|several|many|more_than_one ~? ~? answer|solution",
    "if multiple|several ~? ~? answer|solution exist",
    "in any|arbitrary order",
    "order ~? ~? ~? does not matter",
];

/// These pick one of the several answers.
const ONE_ANSWER: &str =
    "lexicographically|smallest|largest|lowest|highest|one_with|minimum|maximum|least|earliest";

pub(super) fn read(document: &Document) -> Judging {
    let tokens = |text: &str| {
        Vec::from_iter(sentence::split(text).iter().map(|it| token::sentence(it, &|_| false)))
    };
    let (output, legend) = (tokens(&document.output), tokens(&document.legend));
    let says =
        |sentence: &[Token], phrases: &[&str]| phrases.iter().any(|phrase| has(sentence, phrase));
    let allows_any = |sentence: &Vec<Token>, phrases: &[&str]| {
        let is_settled = has(sentence, ONE_ANSWER) && !has(sentence, "any|arbitrary");
        says(sentence, phrases)
            && !says(sentence, &ANY_CASE)
            && !is_settled
            && !has(sentence, "not print|output any")
    };
    Judging {
        tolerance: output.iter().chain(&legend).find_map(|sentence| tolerance(sentence)),
        ignores_case: output.iter().any(|sentence| says(sentence, &ANY_CASE)),
        has_several_answers: output.iter().any(|it| allows_any(it, &ANY_ANSWER))
            || legend.iter().any(|it| {
                allows_any(it, &["print|output|find|construct any|one_such", ANY_ANSWER[3]])
            }),
    }
}

fn tolerance(sentence: &[Token]) -> Option<f64> {
    let is_about_error = has(
        sentence,
        "absolute|relative ~? ~? error|difference|precision|accuracy|inaccuracy|tolerance",
    ) || has(sentence, "error|precision|accuracy|differ|accurate|within")
        && has(sentence, "answer|output|print|correct");
    let mut cursor = Cursor::new(sentence.to_vec());
    (0..sentence.len()).filter(|_| is_about_error).find_map(|at| {
        cursor.at = at;
        if cursor.sees("# digit|decimal ~? after|place") || cursor.sees("# decimal") {
            return Some(10_f64.powi(-i32::try_from(cursor.power()?.constant()?).ok()?));
        }
        let error = match (cursor.sees("1 # -"), sentence.get(at + 1)) {
            (true, Some(Token::Symbol(it))) if it.base.eq_ignore_ascii_case("e") => {
                cursor.at += 2;
                format!("1e{}", cursor.power()?.constant()?).parse().ok()?
            }
            _ => real(&cursor.sees("#").then(|| cursor.term())??)?,
        };
        (0.0 < error && error < 0.5).then_some(error)
    })
}

fn real(term: &Term) -> Option<f64> {
    match term {
        Term::Number(digits) => digits.parse().ok(),
        Term::Binary(left, '*', right) => Some(real(left)? * real(right)?),
        Term::Binary(base, '^', power) if base.constant() == Some(10) => {
            format!("1e{}", power.constant()?).parse().ok()
        }
        _ => None,
    }
}
