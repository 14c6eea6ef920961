//! Gathers the numbers and words that a task's programs and samples name, in any language.

use std::fs;

use super::samples::shortest;
use crate::spec::Hints;
use crate::store::files::read_tidily;
use crate::task::{Sample, Task};
use crate::text;

const LARGEST_FILE: u64 = 256 << 10;
const MOST_OF_EACH: usize = 512;
const LONGEST_WORD: usize = 64;
/// Smaller numbers come up often enough by themselves.
const LEAST_NUMBER: i128 = 4;
const LARGEST_NUMBER: i128 = 1 << 120;

type Operation = fn(i128, i128) -> Option<i128>;

/// Those that bind most tightly come first.
const OPERATORS: [(&str, Operation); 5] = [
    ("**", |a, b| a.checked_pow(b.try_into().ok()?)),
    ("<<", |a, b| a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?)),
    ("*", i128::checked_mul),
    ("+", i128::checked_add),
    ("-", i128::checked_sub),
];

pub(super) fn hints(task: &Task) -> Hints {
    let mut hints = Hints::default();
    let is_small = |path: &_| fs::metadata(path).is_ok_and(|it| it.len() <= LARGEST_FILE);
    let programs = task.solutions.iter().chain(&task.oracle).filter_map(|actor| actor.program());
    for path in programs.flat_map(|program| program.dependencies()).filter(is_small) {
        let source = text::decode(&fs::read(path).unwrap_or_default()).into_owned();
        if !source.contains('\0') {
            source.lines().for_each(|line| read_line(line, &mut hints));
        }
    }
    for sample in few_of(&task.samples).into_iter().filter(|sample| is_small(&sample.input)) {
        let input = read_tidily(&sample.input).unwrap_or_default();
        for token in String::from_utf8_lossy(&input).split_whitespace() {
            token
                .parse()
                .into_iter()
                .for_each(|it: i128| add_number(it.saturating_abs(), &mut hints));
            add_word(token, &mut hints);
        }
        hints.inputs.push(input);
    }
    hints
}

/// Each is parsed before the search starts, so of a package's hundreds of tests only the shortest.
fn few_of(samples: &[Sample]) -> Vec<&Sample> {
    let (tests, others): (Vec<_>, Vec<_>) = samples.iter().partition(|it| it.is_test);
    [others, shortest(tests, LARGEST_FILE)].concat()
}

fn read_line(line: &str, hints: &mut Hints) {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    for quote in ['"', '\''] {
        for quoted in line.split(quote).skip(1).step_by(2) {
            add_word(quoted, hints);
            quoted.split(|c| !is_in_name(c)).for_each(|word| add_word(word, hints));
        }
    }
    // Each number, with what stands between it and the one before.
    let (mut numbers, mut gap) = (Vec::new(), String::new());
    for piece in line.split_inclusive(|c| !is_in_name(c) && c != '.' && c != '\'') {
        let token = piece.trim_end_matches(|c| !is_in_name(c));
        match literal(token) {
            Some(number) => numbers.push((std::mem::take(&mut gap), number)),
            None => gap += token,
        }
        gap.extend(piece[token.len()..].chars().filter(|c| !matches!(c, ' ' | '(' | ')')));
        if token.len() > 1 && token.bytes().all(|letter| letter.is_ascii_uppercase()) {
            add_word(token, hints);
        }
    }
    numbers.iter().for_each(|&(_, number)| add_number(number, hints));
    for (operator, operation) in OPERATORS {
        numbers.dedup_by(|(gap, right), (_, left)| {
            let result = operation(*left, *right).filter(|_| gap == operator);
            result.inspect(|&result| add_number(result, hints)).map(|it| *left = it).is_some()
        });
    }
}

/// Such as `1'000`, `0x3f3f3f3f`, `1LL` or `2.5e5`.
fn literal(token: &str) -> Option<i128> {
    let token =
        token.starts_with(|c: char| c.is_ascii_digit()).then(|| token.replace(['_', '\''], ""))?;
    let token = token.split(['u', 'U', 'l', 'L', 'i', 'n']).next()?;
    match token.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => token.parse().ok().or(token.parse::<f64>().ok().map(|real| real as i128)),
    }
}

fn add_number(number: i128, Hints { numbers, .. }: &mut Hints) {
    let is_of_use = (LEAST_NUMBER..LARGEST_NUMBER).contains(&number);
    if is_of_use && numbers.len() < MOST_OF_EACH && !numbers.contains(&number) {
        numbers.push(number);
    }
}

fn add_word(word: &str, Hints { words, .. }: &mut Hints) {
    let is_of_use = (1..=LONGEST_WORD).contains(&word.len()) && !word.contains(' ');
    if is_of_use && words.len() < MOST_OF_EACH && !words.iter().any(|known| known == word) {
        words.push(word.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(line: &str) -> Hints {
        let mut hints = Hints::default();
        read_line(line, &mut hints);
        hints
    }

    #[test]
    fn numbers_are_read_as_programs_write_them() {
        let cases = [
            ("const int MOD = 1e9 + 7;", 1_000_000_007),
            ("INF = 2 * 10**5 + 10", 200_010),
            ("long long x = (1LL << 40) - 1;", (1 << 40) - 1),
            ("memset(d, 0x3f3f3f3f, n);", 0x3f3f_3f3f),
            ("if (n > 1'000'000) return;", 1_000_000),
            ("let big = 998_244_353u64;", 998_244_353),
            ("int a[2.5e5];", 250_000),
        ];
        for (line, number) in cases {
            assert!(of(line).numbers.contains(&number), "{line}: {:?}", of(line).numbers);
        }
        assert_eq!(of("x9 = 5 + y + 6; z = 9**999 + 1e99; é").numbers, [5, 6, 9, 999]);
    }

    #[test]
    fn words_are_those_in_quotes_and_in_capitals() {
        let words =
            of(r##"if (s == "#.#" || t == "ab cd" || c == 'x') return HERB + other;"##).words;
        assert_eq!(words, ["#.#", "ab", "cd", "x", "HERB"]);
    }
}
