//! The files of a starter folder: a spec of a common shape, and programs that read its input.

mod checker;
mod language;
mod outline;
mod untouched;

use clap::ValueEnum;

use crate::spec::Spec;
pub(crate) use language::Language;
use language::Syntax;
use outline::{ReadStep, TokenKind, outline};
pub(crate) use untouched::is_untouched;

/// The variable that holds the first token of a query.
const KIND: &str = "kind";
const READING_HINT: &str = "Read the input here.";
const SOLUTION_HINT: &str = "Print your solution's answer in place of this.";
const ORACLE_HINT: &str =
    "Print the answer in place of this, found in the plainest way, however slow.";

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum StarterShape {
    /// A count, and that many numbers
    #[default]
    Array,
    /// One word
    String,
    /// A count, and the numbers up to it in some order
    Permutation,
    /// Rows of `.` and `#`
    Grid,
    /// The edges of a tree
    Tree,
    /// The weighted edges of a connected graph
    Graph,
    /// An array, and queries of two kinds
    Queries,
    /// Several tests in one file, each an array
    MultiTest,
}

impl StarterShape {
    pub fn spec(self) -> String {
        let lines = match self {
            Self::Array => include_str!("shapes/array.spec"),
            Self::String => include_str!("shapes/string.spec"),
            Self::Permutation => include_str!("shapes/permutation.spec"),
            Self::Grid => include_str!("shapes/grid.spec"),
            Self::Tree => include_str!("shapes/tree.spec"),
            Self::Graph => include_str!("shapes/graph.spec"),
            Self::Queries => include_str!("shapes/queries.spec"),
            Self::MultiTest => include_str!("shapes/multi-test.spec"),
        };
        format!(
            "# One line for each line of input, with the statement's limits after the `|`.\n{lines}"
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Starter {
    Solution,
    /// Agrees with the starter solution.
    Oracle,
    /// Goes with a real solution, which a made-up answer would have judged wrong.
    UnwrittenOracle,
    /// Speaks testlib's protocol.
    Checker,
}

impl Starter {
    pub fn file_name(self, language: Language) -> String {
        let stem = match (self, language) {
            (Self::Solution, Language::Java) => "Solution",
            (Self::Solution, _) => "sol",
            (Self::Checker, Language::Java) => "Checker",
            (Self::Checker, _) => "checker",
            (_, Language::Java) => "Brute",
            _ => "brute",
        };
        format!("{stem}.{}", language.syntax().extension)
    }

    pub fn source(self, language: Language, spec: Option<&Spec>) -> String {
        let (syntax, file_name) = (language.syntax(), self.file_name(language));
        if let Self::Checker = self {
            return checker::source(language, spec, &file_name);
        }
        let mut code = Code::new(syntax);
        code.reading(spec.and_then(outline).as_deref());
        code.lines.push(String::new());
        code.comment(match self {
            Self::Solution => SOLUTION_HINT,
            _ => ORACLE_HINT,
        });
        match self {
            Self::UnwrittenOracle => {
                let message = r#""this oracle is only a starter: write the brute force in it""#;
                code.write(&syntax.give_up.replace("{message}", message));
            }
            _ => code.write(syntax.print_zero),
        }
        code.into_program(&file_name)
    }
}

struct Code {
    syntax: &'static Syntax,
    lines: Vec<String>,
    depth: usize,
}

impl Code {
    fn new(syntax: &'static Syntax) -> Self {
        Self { syntax, lines: Vec::new(), depth: syntax.depth }
    }

    fn into_program(self, file_name: &str) -> String {
        let class = file_name.trim_end_matches(".java");
        self.syntax.program.replace("{class}", class).replace("{body}", &self.lines.join("\n"))
    }

    /// A name or a count, with an underscore after each name that means something else here.
    fn spelled(&self, text: &str) -> String {
        let is_reserved =
            |name: &str| name == KIND || self.syntax.reserved.split(' ').any(|it| it == name);
        let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
        let spell = |piece: &str| {
            let (name, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
            [name, if is_reserved(name) { "_" } else { "" }, gap].concat()
        };
        text.split_inclusive(is_gap).map(spell).collect()
    }

    fn reading(&mut self, steps: Option<&[ReadStep]>) {
        match steps {
            Some(steps) => self.steps(steps),
            None => self.comment(READING_HINT),
        }
    }

    fn steps(&mut self, steps: &[ReadStep]) {
        let syntax = self.syntax;
        for step in steps {
            match step {
                ReadStep::One { name, token } => {
                    self.read(syntax.read_one, &self.spelled(name), *token)
                }
                ReadStep::Many { name, token, count } => {
                    let template = syntax.read_many.replace("{count}", &self.spelled(count));
                    self.read(&template, &self.spelled(name), *token);
                }
                ReadStep::Repeat { count, body } => self.repeat(count, |code| code.steps(body)),
                ReadStep::Either(kinds) => {
                    self.read(syntax.read_one, KIND, TokenKind::Text);
                    for (key, body) in kinds.iter().filter(|(_, body)| !body.is_empty()) {
                        let header = syntax.if_kind.replace("{key}", &format!("{key:?}"));
                        self.block(&header, |code| code.steps(body));
                    }
                }
            }
        }
    }

    fn read(&mut self, template: &str, name: &str, token: TokenKind) {
        let (type_name, next) = self.syntax.tokens[token as usize];
        self.write(
            &template.replace("{type}", type_name).replace("{next}", next).replace("{name}", name),
        );
    }

    fn repeat(&mut self, count: &str, body: impl FnOnce(&mut Self)) {
        let round = format!("round{}", self.depth + 1 - self.syntax.depth);
        let header = self.syntax.repeat.replace("{count}", &self.spelled(count));
        self.block(&header.replace("{round}", &round), body);
    }

    fn block(&mut self, header: &str, body: impl FnOnce(&mut Self)) {
        self.write(header);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.write(self.syntax.close);
    }

    fn comment(&mut self, text: &str) {
        self.write(&format!("{} {text}", self.syntax.comment));
    }

    fn write(&mut self, text: &str) {
        let margin = "    ".repeat(self.depth);
        self.lines.extend(text.lines().map(|line| format!("{margin}{line}").trim_end().to_owned()));
    }
}
