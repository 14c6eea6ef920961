//! The LaTeX that comes along when a limit is pasted from a statement.

use super::tokens::Token;

pub(super) enum Markup {
    /// Spacing, sizes, and the marks around a formula.
    Blank,
    Token(Token),
    /// With what to write instead.
    Unknown(String),
}

#[rustfmt::skip]
const SIGNS: &[(&[&str], &str)] = &[
    (&["le", "leq", "leqq", "leqslant"], "<="), (&["ge", "geq", "geqq", "geqslant"], ">="),
    (&["lt"], "<"), (&["gt"], ">"), (&["ne", "neq"], "!="),
    (&["cdot", "times", "ast"], "*"), (&["div"], "/"), (&["bmod", "mod", "%"], "%"),
    (&["lfloor"], "("), (&["rfloor"], ")"), (&["{", "lbrace"], "{"), (&["}", "rbrace"], "}"),
    (&["vert", "lvert", "rvert"], "|"), (&["frac", "dfrac", "tfrac"], "\\frac"),
    (&["in"], "in"), (&["notin"], "\\notin"), (&["land", "wedge"], "and"), (&["lor", "vee"], "or"),
    (&["implies", "Rightarrow"], "implies"),
];

#[rustfmt::skip]
const BLANKS: &[&str] = &[
    "(", ")", ",", ";", ":", "!", " ", "quad", "qquad", "left", "right", "displaystyle",
];

const FUNCTIONS: &[&str] = &["min", "max", "gcd"];
/// These only set a name in another type.
const FONTS: &[&str] = &["mathrm", "mathit", "text", "textrm", "textit", "operatorname"];

/// The markup that `text` starts with, if it does, and its length.
pub(super) fn markup(text: &str) -> Option<(Markup, usize)> {
    if text.starts_with("{,}") {
        return Some((Markup::Blank, 3));
    }
    let rest = text.strip_prefix('\\')?;
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, after) = rest.split_at(letters.max(rest.chars().next()?.len_utf8()));
    let word = |word: &str| Markup::Token(Token::Word(word.to_owned()));
    if FONTS.contains(&name)
        && let Some((inner, _)) = after.strip_prefix('{').and_then(|it| it.split_once('}'))
        && inner.trim().starts_with(char::is_alphabetic)
        && inner.trim().chars().all(char::is_alphanumeric)
    {
        return Some((word(inner.trim()), name.len() + inner.len() + 3));
    }
    let markup = match SIGNS.iter().find(|(names, _)| names.contains(&name)) {
        Some((_, sign)) => Markup::Token(Token::Sign(sign)),
        None if BLANKS.contains(&name) => Markup::Blank,
        None if FUNCTIONS.contains(&name) => word(name),
        None => Markup::Unknown(format!("`\\{name}` has no meaning in a spec{}", advice(name))),
    };
    Some((markup, name.len() + 1))
}

fn advice(command: &str) -> &'static str {
    match command {
        "sum" => "; write `sum(a)`",
        "dots" | "ldots" | "cdots" => {
            "; an array's name stands for each element, and `increasing(a)` or `sorted(a)` orders them"
        }
        "lceil" => "; `/` rounds down, and `(a + b - 1) / b` rounds up",
        "equiv" | "pmod" => "; write `n % 2 == 0`",
        _ => "",
    }
}
