//! LaTeX, as Polygon's `olymp.sty` and Kattis' `problem.tex` have it.

use super::sections::Half;
use super::{Block, PICTURE, squeezed};

pub(super) fn is_latex(text: &str) -> bool {
    let marks = ["\\begin{problem}", "\\problemname", "\\InputFile", "\\section", "\\subsection"];
    marks.iter().any(|mark| text.contains(mark))
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    blocks: Vec<Block>,
    text: String,
}

pub(super) fn blocks(source: &str) -> Vec<Block> {
    let rest = source.split_once("\\begin{document}").map_or(source, |(_, body)| body);
    let mut reader = Reader { rest, ..Reader::default() };
    while !reader.rest.is_empty() {
        reader.step();
    }
    reader.end_paragraph();
    reader.blocks
}

impl<'a> Reader<'a> {
    fn step(&mut self) {
        let token = pattern!(
            r"^(?s:\$\$[^$]+\$\$|\$(?:[^$\\]|\\.)+\$|\\[A-Za-z]+\*?|\\.|%[^\n]*\n?|\n[ \t]*\n|---?|``|''|<<|>>|[A-Za-z0-9 ,.]+|.)"
        );
        let token = token.find(self.rest).map_or(self.rest, |found| found.as_str());
        self.rest = &self.rest[token.len()..];
        match token {
            "\\(" | "\\[" => {
                let formula = self.until(if token == "\\(" { "\\)" } else { "\\]" });
                self.text += &format!("${formula}$");
            }
            "{" if self.rest.starts_with("\\tt ") => {
                let code = unescaped(&self.until("}")[4..]);
                self.text += &format!("`{}`", code.trim_matches(['`', '\'', ' ']));
            }
            "{" | "}" | "\\-" | "\\/" => {}
            "~" | "&" | "\\," | "\\;" | "\\ " | "\\\n" => self.text.push(' '),
            "--" | "---" => self.text.push('—'),
            "``" | "''" | "<<" | ">>" => self.text.push('"'),
            "`" => self.text.push('\''),
            "\\$" => self.text += token,
            "\\\\" | "\\par" => self.end_paragraph(),
            _ if token.starts_with('%') => {}
            _ if token.starts_with('\n') && token.len() > 1 => self.end_paragraph(),
            _ => match token.strip_prefix('\\') {
                Some(name) if name.starts_with(char::is_alphabetic) => {
                    self.command(name.trim_end_matches('*'));
                }
                escaped => self.text += escaped.unwrap_or(token),
            },
        }
    }

    fn command(&mut self, name: &str) {
        match name {
            "InputFile" => self.push(Block::Heading(1, "Input".into())),
            "OutputFile" => self.push(Block::Heading(1, "Output".into())),
            "Example" | "Examples" | "Note" | "Notes" | "Interaction" | "Scoring"
            | "Constraints" | "Explanation" => self.push(Block::Heading(1, name.into())),
            "section" | "subsection" | "subsubsection" | "paragraph" | "problemname" => {
                let level = 1 + name.matches("sub").count() as u8;
                let title = self.argument();
                self.push(Block::Heading(level, squeezed(title)));
            }
            "exmp" => {
                for half in [Half::Input, Half::Answer] {
                    let text = unescaped(self.argument());
                    self.push(Block::Sample(half, text));
                }
            }
            "t" | "texttt" => {
                let code = unescaped(self.argument()).replace('~', " ");
                self.text += &format!("`{code}`");
            }
            "verb" => {
                let mark = self.rest.chars().next().map_or(0, char::len_utf8);
                let (mark, rest) = self.rest.split_at(mark);
                self.rest = rest;
                let code = self.until(mark);
                self.text += &format!("`{code}`");
            }
            "item" => {
                self.end_paragraph();
                self.text += "- ";
            }
            "begin" => self.begin(),
            "end" => {
                self.argument();
                self.end_paragraph();
            }
            "includegraphics" => {
                self.skip_arguments();
                self.text += PICTURE;
            }
            "illustration" | "exmpfile" | "label" | "vspace" | "hspace" | "epigraph" => {
                self.skip_arguments();
            }
            "ldots" | "dots" => self.text += "...",
            "textbf" | "textit" | "emph" | "bf" | "it" | "em" | "tt" | "underline" | "noindent"
            | "text" | "mbox" | "small" | "medskip" | "bigskip" | "smallskip" | "centering" => {}
            // It may be the author's name for a limit, so it must not vanish.
            _ => self.text += &format!("$\\{name}$"),
        }
    }

    fn begin(&mut self) {
        self.end_paragraph();
        match self.argument() {
            "problem" => {
                let [_title, _input, _output, time, memory] = [(); 5].map(|()| self.argument());
                self.push(Block::Paragraph(format!("Time limit: {time}. Memory limit: {memory}.")));
            }
            name @ ("Input" | "Output" | "Interaction") => {
                self.push(Block::Heading(1, name.into()))
            }
            name @ ("verbatim" | "lstlisting") => {
                let text = self.until(&format!("\\end{{{name}}}"));
                self.push(Block::Preformatted(text.to_owned()));
            }
            _ => {}
        }
    }

    /// The next group in braces, or nothing if none comes.
    fn argument(&mut self) -> &'a str {
        let Some(inside) = self.rest.trim_start().strip_prefix('{') else { return "" };
        let (mut depth, mut is_escaped) = (1, false);
        let end = inside.find(|it| {
            depth += i32::from(it == '{' && !is_escaped) - i32::from(it == '}' && !is_escaped);
            is_escaped = it == '\\' && !is_escaped;
            depth == 0
        });
        self.rest = end.map_or("", |end| &inside[end + 1..]);
        &inside[..end.unwrap_or(inside.len())]
    }

    fn skip_arguments(&mut self) {
        if self.rest.starts_with('[') {
            self.until("]");
        }
        while self.rest.starts_with('{') {
            self.argument();
        }
    }

    fn until(&mut self, end: &str) -> &'a str {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    fn push(&mut self, block: Block) {
        self.end_paragraph();
        self.blocks.push(block);
    }

    fn end_paragraph(&mut self) {
        let text = squeezed(&std::mem::take(&mut self.text));
        if !text.is_empty() {
            self.blocks.push(Block::Paragraph(text));
        }
    }
}

fn unescaped(text: &str) -> String {
    pattern!(r"\\([#$%&_{}])").replace_all(text, "$1").into_owned()
}
