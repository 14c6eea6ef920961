//! Finds the formulas of a text that does not mark them, and undoes what copying did to them.

use std::collections::HashSet;

use super::{Document, Passage};

const RELATIONS: &str = "≤≥≠<>=⩽⩾≦∈";
const POWER: &str = r"(?-u:\b)10([1-9]|1[0-8])(?-u:\b)";
const OPERATORS: &str = "+−-*/⋅·×…⋯⋮";

#[derive(Default)]
struct Style {
    /// Each formula comes twice, as it is drawn and as it is read aloud.
    is_doubled: bool,
    /// Scripts have come down to the line: `a1`, `105`.
    is_flat: bool,
    /// Words such as `ai`, which stand beside a relation somewhere.
    names: HashSet<String>,
}

pub(super) fn mark_formulas(document: &mut Document) {
    let marked = pattern!(r"(^|[^\\])\$[^$]+\$");
    if document.input_texts().chain([&document.constraints]).any(|it| marked.is_match(it)) {
        // Some of its limits may have been pasted all the same.
        let pasted = pattern!(&format!("[≤<=⋅·×] ?{POWER}"));
        let is_flattened =
            document.texts().any(|text| text.split('$').step_by(2).any(|it| pasted.is_match(it)));
        document.is_flattened = is_flattened;
        return;
    }
    document.texts().for_each(|text| *text = text.chars().map(upright).collect());
    let all = Vec::from_iter(document.texts().map(|text| text.as_str())).join("\n");
    let is_doubled = all.split_whitespace().any(|word| {
        let halves = [parts(word).1, word.trim_end_matches(['.', ','])].map(half);
        halves.iter().flatten().any(|half| half.contains(|it| RELATIONS.contains(it)))
    });
    let name = pattern!(r"(?-u:\b)([A-Za-z][ij]) ?[≤≥≠<>=,]|[≤<] ?([A-Za-z]{2,}) ?[≤<]");
    let names =
        name.captures_iter(&all).map(|found| found.extract::<1>().1[0].to_owned()).collect();
    let is_flat = !all.contains(['^', '_']);
    let style = Style { is_doubled, is_flat, names };

    let mut limits = document.constraints.clone();
    for text in [&mut document.legend, &mut document.output] {
        *text = style.mark(text);
    }

    document.constraints = style.mark(&document.constraints);
    for passage in &mut document.input {
        match passage {
            Passage::Prose(text) => {
                limits.extend(["\n", text]);
                *text = style.mark(text);
            }
            Passage::Format(text) => {
                let word = |word| format!("${}$", style.restore(style.single(word)));
                let line = |line| Vec::from_iter(str::split_whitespace(line).map(word)).join(" ");
                *text = Vec::from_iter(text.lines().map(line)).join("\n");
            }
        }
    }
    let is_tripled = all.contains("\\le") && all.contains('≤');
    document.is_flattened = is_doubled || is_tripled || has_lost_power(&limits, !all.contains('^'));
}

/// Whether the text has what `10^5` becomes, or `2^30`, `2^k` or `n^2` if it `has_no_powers`.
fn has_lost_power(text: &str, has_no_powers: bool) -> bool {
    let other =
        pattern!(r"[≤<=] ?(?:[0-9]{1,3}[1-9]|2[1-6]0|10{5,}|[0-9]+[a-z]|[a-z][23])(?-u:\b)");
    pattern!(POWER).is_match(text) || has_no_powers && other.is_match(text)
}

/// The letter that a mathematical italic one stands for.
fn upright(letter: char) -> char {
    match letter as u32 {
        0x210e => 'h',
        code @ 0x1d434..=0x1d44d => char::from(b'A' + (code - 0x1d434) as u8),
        code @ 0x1d44e..=0x1d467 => char::from(b'a' + (code - 0x1d44e) as u8),
        _ => letter,
    }
}

fn half(word: &str) -> Option<&str> {
    let (first, second) = word.split_at_checked(word.len() / 2)?;
    (first == second && !first.is_empty()).then_some(first)
}

/// A word between the punctuation around it.
type Word<'t> = (&'t str, &'t str, &'t str);

/// Brackets that match inside a word are its own.
fn parts(word: &str) -> Word<'_> {
    let mut core = word.trim_end_matches([',', ';', ':']);
    if !core.ends_with("...") {
        core = core.trim_end_matches('.');
    }
    core = core.strip_suffix("-th").unwrap_or(core);
    let surplus = core.matches('(').count() as isize - core.matches(')').count() as isize;
    let is_wrapped = core.starts_with('(') && core.ends_with(')') && surplus == 0;
    if surplus < 0 || is_wrapped {
        core = core.strip_suffix(')').unwrap_or(core);
    }
    let start = usize::from(core.starts_with('(') && (surplus > 0 || is_wrapped));
    (&word[..start], &core[start..], &word[core.len()..])
}

impl Style {
    fn single<'a>(&self, word: &'a str) -> &'a str {
        half(word).filter(|_| self.is_doubled).unwrap_or(word)
    }

    /// Of `(1≤n)(1≤n),`.
    fn single_bracket(&self, word: &str) -> String {
        let core = word.trim_end_matches([',', '.', ';', ':']);
        let single = if core.starts_with('(') { self.single(core) } else { core };
        [single, &word[core.len()..]].concat()
    }

    fn mark(&self, text: &str) -> String {
        Vec::from_iter(text.lines().map(|line| self.mark_line(line))).join("\n")
    }

    fn mark_line(&self, line: &str) -> String {
        let (bullet, line) = line.split_at(if line.starts_with("- ") { 2 } else { 0 });
        let line = Vec::from_iter(line.split(' ').map(|word| self.single_bracket(word))).join(" ");
        let words = Vec::from_iter(line.split(' ').map(parts));
        let mut result = bullet.to_owned();
        let mut at = 0;
        while at < words.len() {
            let joined =
                words[at..].windows(2).take_while(|pair| self.are_joined(pair[0], pair[1]));
            let end = at + joined.count();
            let inner = words[at..end].iter().flat_map(|&(_, word, after)| [word, after, " "]);
            let formula = String::from_iter(inner.chain([words[end].1]));
            let formula = self.single(&formula);
            let next = words.get(end + 1).map_or("", |word| word.1);
            let is_article = matches!(formula, "a" | "A" | "I")
                && words[end].2.is_empty()
                && is_word(next)
                && !matches!(next, "and" | "of" | "is" | "consisting" | "lines" | "integers");
            let is_formula = !is_article
                && (end > at
                    || self.is_name(formula)
                    || formula.contains(",...,")
                    || formula.contains(|it| RELATIONS.contains(it) || "^_⋅·×−…+\\".contains(it))
                    || pattern!("^([0-9]+[a-z]?|[a-z]-[0-9])$").is_match(formula));
            result += words[at].0;
            result += &match is_formula && !formula.contains(['`', '$']) {
                true => format!("${}$", self.restore(formula)),
                false => {
                    String::from_iter(words[at..end].iter().flat_map(|it| [it.1, it.2, " "]))
                        + words[end].1
                }
            };
            result.extend([words[end].2, " "]);
            at = end + 1;
        }
        result.trim_end().to_owned()
    }

    /// Whether two words are of one formula.
    fn are_joined(&self, (_, word, after): Word, (before, next, _): Word) -> bool {
        let is_sign = |it| RELATIONS.contains(it) || OPERATORS.contains(it);
        let is_dots = |word: &str| matches!(word, "..." | "…") || word.ends_with("dots");
        match (after, before) {
            ("", "") => {
                (word.ends_with(is_sign) || word.starts_with('\\')) && !is_word(next)
                    || (next.starts_with(is_sign) || next.starts_with('\\')) && !is_word(word)
                    || word.ends_with(|it: char| it.is_ascii_digit()) && next.starts_with("000")
            }
            (",", "") => {
                is_dots(word)
                    || is_dots(next)
                    || self.is_name(word) && self.is_name(next) && next != "a"
            }
            _ => false,
        }
    }

    fn is_name(&self, word: &str) -> bool {
        let name = pattern!(r"^[A-Za-z]([0-9]|_[^ ]+)?$");
        word.split(',').all(|word| self.names.contains(word) || name.is_match(word))
    }

    /// Puts the scripts back where they most likely were.
    fn restore(&self, formula: &str) -> String {
        let formula = pattern!(POWER).replace_all(formula, "10^{$1}");
        if !self.is_flat {
            return formula.into_owned();
        }
        let formula =
            pattern!(r"([≤<] ?2)([236]0|3[12]|6[1-4])(?-u:\b)").replace_all(&formula, "$1^{$2}");
        let last = pattern!(r"((?:…|\.\.\.),? ?[A-Za-z])([A-Za-z0-9][A-Za-z0-9+−-]*)$");
        let formula = last.replace(&formula, "${1}_{$2}");
        let index = pattern!(r"(?-u:\b)([A-Za-z])(i,j|ij|[ij0-9])(?-u:\b)");
        index.replace_all(&formula, "${1}_{$2}").into_owned()
    }
}

fn is_word(word: &str) -> bool {
    word.len() > 2 && word.bytes().all(|it| it.is_ascii_alphabetic() || it == b'-')
}
