//! Brings a formula's many spellings down to one character for each sign.

use regex::Captures;

pub(super) const SET_OPEN: char = '⦃';
pub(super) const SET_CLOSE: char = '⦄';
pub(super) const FRACTION: char = '÷';
/// Stands for a command that has no meaning here, so that its formula is not read.
pub(super) const UNKNOWN: &str = "¿";

#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("<=", "≤"), (">=", "≥"), ("!=", "≠"), ("==", "="), ("≦", "≤"), ("⩽", "≤"), ("≧", "≥"),
    ("⩾", "≥"), ("＜", "<"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("∗", "*"), ("−", "-"), ("–", "-"),
    ("⋯", "…"), ("⋮", "…"), ("∑", "Σ"), ("’", "'"), ("′", "'"), ("~", " "), ("，", ","),
    ("^{th}", ""), ("^{'}", "'"), ("^'", "'"),
];

fn command(name: &str) -> &str {
    match name {
        "le" | "leq" | "leqq" | "leqslant" => "≤",
        "ge" | "geq" | "geqq" | "geqslant" => "≥",
        "lt" => "<",
        "gt" => ">",
        "ne" | "neq" => "≠",
        "in" => "∈",
        "notin" => "∉",
        "not" => "¬",
        "equiv" => "≡",
        "times" | "cdot" | "ast" => "*",
        "dots" | "ldots" | "cdots" | "vdots" | "ddots" | "dotsc" | "dotsb" => "…",
        "implies" | "Rightarrow" | "Longrightarrow" | "rightarrow" | "to" => "⇒",
        "sum" | "Sigma" => "Σ",
        "frac" | "dfrac" | "tfrac" => "÷",
        "lfloor" => "⌊",
        "rfloor" => "⌋",
        "lceil" => "⌈",
        "rceil" => "⌉",
        "{" | "lbrace" => "⦃",
        "}" | "rbrace" => "⦄",
        "lbrack" => "[",
        "rbrack" => "]",
        "vert" | "lvert" | "rvert" | "mid" | "|" => "|",
        "mod" | "bmod" | "pmod" | "%" => "%",
        "prime" => "'",
        "ell" => "l",
        "min" => " min ",
        "max" => " max ",
        "gcd" => " gcd ",
        "land" | "wedge" => " and ",
        "lor" | "vee" => " or ",
        "forall" => " for all ",
        "alpha" | "beta" | "gamma" | "delta" | "theta" | "lambda" | "sigma" | "#" => name,
        "left" | "right" | "bigg" | "Bigg" | "Bigl" | "Bigr" | "big" | "Big" | "bigl" | "bigr"
        | "displaystyle" | "limits" | "rm" | "it" | "bf" | "!" | "textstyle" => "",
        "," | ";" | ":" | " " | "enspace" | "thinspace" | "quad" | "qquad" | "space" | "\\" => " ",
        _ => UNKNOWN,
    }
}

/// The formula without commands, styles or marks between thousands.
pub(super) fn plain(latex: &str) -> String {
    let spacing = pattern!(r"\\(?:hspace|phantom|textcolor|color)\*? *\{[^{}]*\}");
    let typewriter = pattern!(r"\\(?:texttt|mathtt|tt|t) *\{([^{}]*)\}");
    let style = pattern!(
        r"\\(?:math(?:rm|it|bf|sf)|text(?:rm|it|bf)?|operatorname|boldsymbol|bm) *\{([^{}]*)\}|\{ *\\(?:rm|it|bf) ([^{}]*)\}"
    );
    let commands = pattern!(r"\\([a-zA-Z]+|.)");
    let dots = pattern!(r"\.( ?\.)+|…( *…)+");
    let thousands = pattern!(r"(^|[^0-9_^.])([0-9]{1,3}(?:(?: +|, ?|\{,\})[0-9]{3})+)([^0-9]|$)");
    let braced = pattern!(r"^ *\{([^{}]*)\} *$");

    let text = latex.replace(char::is_whitespace, " ");
    let text = spacing.replace_all(&text, "");
    let text = typewriter.replace_all(&text, "`$1`");
    let text = style.replace_all(&text, |found: &Captures| {
        let inner = found.get(1).or(found.get(2)).map_or("", |inner| inner.as_str());
        let is_subscript = text[..found.get_match().start()].ends_with('_');
        if is_subscript { format!("{{{inner}}}") } else { format!(" {inner}") }
    });
    let text = commands.replace_all(&text, |found: &Captures| command(&found[1]).to_owned());
    let text = SPELLINGS.iter().fold(text.into_owned(), |text, (from, to)| text.replace(from, to));
    let text = text.replace("¬ ", "¬").replace("¬=", "≠").replace("¬∈", "∉");
    let text = dots.replace_all(&text, "…");
    let text = thousands.replace_all(&text, |found: &Captures| {
        // `{1,100}` is two numbers, and `200,000` is one.
        let is_list =
            found[2].contains(',') && !found[2].replace([' ', '{', '}'], "").contains(",000");
        let digits = found[2].replace(|c: char| !is_list && !c.is_ascii_digit(), "");
        format!("{}{digits}{}", &found[1], &found[3])
    });
    braced.replace(&text, "$1").into_owned()
}
