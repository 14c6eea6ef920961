//! The names that a statement gives to values.

use regex::Captures;

use crate::statement::document::formulas;
use crate::statement::formula::token::split_subscript;
use crate::statement::layout::Indices;

const NAME: &str = r"(?x)
    (\\(?:alpha|beta|gamma|delta|theta|lambda|sigma|ell)|[A-Za-zα-ω]+[0-9]*)('*)
    (?:\ *_\ *(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([A-Za-z0-9]))|((?:\[[^\[\]]+\])+))?('*)";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Name {
    pub base: String,
    pub subscripts: Vec<String>,
}

fn unstyled(formula: &str) -> String {
    let style = pattern!(r"\\(?:math(?:rm|it|bf|sf)|text(?:rm|it|bf)?|operatorname) *\{([^{}]*)\}");
    style.replace_all(formula, "$1").into_owned()
}

/// A formula that is only names, with `None` for dots.
pub(super) fn list(formula: &str) -> Option<Vec<Option<Name>>> {
    let formula = unstyled(formula);
    let formula = formula.trim();
    let mut rest = formula.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(formula);
    let mut names = Vec::new();
    while !rest.is_empty() {
        let length = if let Some(gap) = pattern!(r"^(?:[ ,~]|\\[ ,;:]|\\q?quad)+").find(rest) {
            gap.end()
        } else if let Some(dots) = pattern!(r"^(?:\\[lc]?dots[bc]?|\.(?: ?\.)+|…|⋯)").find(rest)
        {
            names.push(None);
            dots.end()
        } else {
            let found = pattern!(&format!("^{NAME}")).captures(rest)?;
            names.push(Some(Name::of(&found)));
            found[0].len()
        };
        rest = &rest[length..];
    }
    (!names.is_empty()).then_some(names)
}

/// Every name in the text's formulas.
pub(super) fn mentioned(text: &str) -> Vec<Name> {
    let formulas = unstyled(&Vec::from_iter(formulas(text)).join(" ; "));
    let name = pattern!(&format!(r"{NAME}|\\[A-Za-z]+"));
    let names = name.captures_iter(&formulas).filter(|found| found.get(1).is_some());
    let is_function = |name: &Name| matches!(&*name.base, "min" | "max" | "gcd" | "mod");
    names.map(|found| Name::of(&found)).filter(|name| !is_function(name)).collect()
}

/// The text with another formula in place of each `name` in its formulas.
pub(super) fn replace(text: &str, name: &str, formula: &str) -> String {
    let in_formula = |found: &Captures| {
        let word = |word: &Captures| if &word[0] == name { formula } else { &word[0] }.to_owned();
        pattern!(r"\\?[A-Za-z]+").replace_all(&found[0], word).into_owned()
    };
    pattern!(r"\$[^$]+\$").replace_all(text, in_formula).into_owned()
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self { base: base.to_owned(), subscripts: Vec::new() }
    }

    fn of(found: &Captures) -> Self {
        let subscript = (3..=5).find_map(|group| found.get(group)).map_or("", |it| it.as_str());
        let subscript =
            subscript.replace("][", ",").replace("\\,", "").replace([' ', '[', ']'], "");
        let mut subscripts = split_subscript(&subscript);
        subscripts.pop_if(|last| last.is_empty());
        let base = [&found[1], &found[2], &found[6]].concat();
        Self { base, subscripts }
    }

    pub fn is_index(&self) -> bool {
        self.subscripts.is_empty() && matches!(&*self.base, "i" | "j")
    }

    /// How many indices run in it: two in `a_{ij}`, and none in `x_1`.
    pub fn running(&self) -> usize {
        let running = self.subscripts.iter().filter(|it| is_running(it));
        running.map(|it| it.matches(['i', 'j']).count()).sum()
    }

    /// Without the indices that run.
    pub fn spelled(&self) -> String {
        let tags = Vec::from_iter(self.subscripts.iter().filter(|it| !is_running(it)).cloned());
        if tags.is_empty() {
            self.base.clone()
        } else {
            format!("{}_{{{}}}", self.base, tags.join(","))
        }
    }

    /// The array that runs from this element to `last`.
    pub fn running_to(&self, last: &Self) -> Option<(Self, Indices)> {
        if self.base != last.base || self.subscripts.len() != last.subscripts.len() {
            return None;
        }
        let at =
            (0..self.subscripts.len()).rfind(|&at| self.subscripts[at] != last.subscripts[at])?;
        let (first, last) = (&self.subscripts[at], &last.subscripts[at]);
        // The row of `a_{i1}, …, a_{im}`.
        let in_row = |it: &str| Some(it.strip_prefix('i')?.trim_start_matches('_').to_owned());
        let (first, last) =
            in_row(first).zip(in_row(last)).unwrap_or((first.clone(), last.clone()));
        let mut array = self.clone();
        array.subscripts.remove(at);
        Some((array, Indices { first, last }))
    }
}

fn is_running(subscript: &str) -> bool {
    subscript.chars().all(|it| "ij_{}".contains(it))
}
