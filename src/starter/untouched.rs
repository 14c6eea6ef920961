//! Tells a starter in which nothing has been written from a real program.

use clap::ValueEnum;

use super::language::{Language, Syntax};
use super::{ORACLE_HINT, READING_HINT, SOLUTION_HINT};

/// Whether a program is a starter as `init` wrote it, for any spec. Spacing does not count.
pub(crate) fn is_untouched(source: &str) -> bool {
    let source = lines(source);
    Language::value_variants().iter().any(|language| is_starter_in(language.syntax(), &source))
}

fn is_starter_in(syntax: &Syntax, source: &[&str]) -> bool {
    let Some((head, tail)) = syntax.program.split_once("{body}") else { return false };
    let (head, tail) = (lines(head), lines(&format!("{}\n{tail}", syntax.print_zero)).join("\n"));
    let Some((start, rest)) = source.split_at_checked(head.len()) else { return false };
    let Some(body_length) = rest.len().checked_sub(tail.lines().count()) else { return false };
    let (body, end) = rest.split_at(body_length);
    let statements = statements(syntax);
    head.iter().zip(start).all(|(template, line)| fits(template, line))
        && end.join("\n") == tail
        && body.iter().all(|line| statements.iter().any(|template| fits(template, line)))
}

/// The template of each line that can come before the answer.
fn statements(syntax: &Syntax) -> Vec<String> {
    let hints = [READING_HINT, SOLUTION_HINT, ORACLE_HINT];
    let mut all = hints.map(|hint| format!("{} {hint}", syntax.comment)).to_vec();
    all.extend([syntax.repeat, syntax.if_kind, syntax.close].map(String::from));
    for (type_name, next) in syntax.tokens {
        let reads = syntax.read_one.lines().chain(syntax.read_many.lines());
        all.extend(reads.map(|line| line.replace("{type}", type_name).replace("{next}", next)));
    }
    all
}

fn fits(template: &str, line: &str) -> bool {
    let hole = ["{name}", "{round}", "{class}", "{count}", "{key}"]
        .into_iter()
        .filter_map(|hole| Some((template.find(hole)?, hole)))
        .min();
    let Some((at, hole)) = hole else { return template == line };
    let Some(rest) = line.strip_prefix(&template[..at]) else { return false };
    let can_fill = |it: char| match hole {
        "{key}" => it != ' ',
        "{count}" => it.is_alphanumeric() || "_+-*() ".contains(it),
        _ => it.is_alphanumeric() || it == '_',
    };
    let mut ends = rest.char_indices().take_while(|&(_, it)| can_fill(it));
    ends.any(|(end, it)| fits(&template[at + hole.len()..], &rest[end + it.len_utf8()..]))
}

fn lines(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;
    use crate::starter::{Starter, StarterShape};

    fn starters() -> Vec<(&'static Syntax, String)> {
        let mut specs = Vec::from_iter(StarterShape::value_variants().iter().map(|it| it.spec()));
        specs.push("n m | 1 <= n, m <= 9\nx[2*(n+m)-1] | decimals(x, 2); 0 <= x <= 1".into());
        let specs = specs.iter().map(|text| Some(Spec::new(text).unwrap())).chain([None]);
        let mut starters = Vec::new();
        for spec in specs {
            for &language in Language::value_variants() {
                for starter in [Starter::Solution, Starter::Oracle] {
                    starters.push((language.syntax(), starter.source(language, spec.as_ref())));
                }
            }
        }
        starters
    }

    #[test]
    fn every_starter_is_known_with_any_line_ends() {
        for (_, source) in starters() {
            for end in ["\n", "\r\n", "\r"] {
                assert!(is_untouched(&source.replace('\n', end)), "{source}");
            }
        }
    }

    #[test]
    fn a_starter_with_any_code_of_the_users_is_not() {
        for (syntax, source) in starters() {
            let zero = syntax.print_zero;
            for edit in [zero.replace('0', "n"), format!("answer = solve(n)\n{zero}")] {
                assert!(!is_untouched(&source.replace(zero, &edit)), "{source}");
            }
            assert!(!is_untouched(&format!("{source}more()\n")), "{source}");
        }
        assert!(!is_untouched("") && !is_untouched("print(0)\n"));
    }
}
