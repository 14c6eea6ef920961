//! A page as it was served, or as it was saved after MathJax or KaTeX had drawn its formulas.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::sections::Half;
use super::{Block, PICTURE, squeezed};

/// Deeper elements count as their parent.
const MAX_DEPTH: usize = 256;
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
const BLOCKS: &str = "article aside blockquote center dd div dl dt figure h1 h2 h3 h4 h5 h6 header \
                      hr li main ol p pre section table td th tr ul";
const HIDDEN: &str = "annotation button footer mjx-math nav noscript script select style svg \
                      template textarea title";
const HIDDEN_CLASSES: &str = "katex-html btn-copy div-btn-copy input-output-copier epigraph";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    Hidden,
    Block,
    Heading(u8),
    Item,
    Quotation,
    Preformatted,
    Code,
    Formula,
    /// A drawn formula, whose source may be inside it.
    Drawn,
    /// The LaTeX of the formula around it.
    Source,
}

struct Element {
    name: String,
    role: Role,
    /// Where its text starts in `Reader::text`.
    start: usize,
    children: usize,
    closing: &'static str,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    open: Vec<Element>,
    text: String,
    half: Option<Half>,
    source: Option<String>,
    hides_japanese: bool,
}

pub(super) fn blocks(page: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let hides_japanese = pattern!(r#"class=["']?lang-en"#).is_match(page);
    let mut reader = Reader { hides_japanese, ..Reader::default() };
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    reader.close_from(0);
    reader.end_paragraph();
    reader.blocks
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
}

impl Reader {
    fn is_in(&self, role: Role) -> bool {
        self.open.iter().any(|element| element.role == role)
    }

    fn is_in_formula(&self) -> bool {
        self.is_in(Role::Formula) || self.is_in(Role::Drawn)
    }

    fn role(&self, name: &str, tag: &StartTag<()>) -> Role {
        let classes = attribute(tag, "class");
        let has = |wanted: &str| classes.split(' ').any(|class| is_among(class, wanted));
        // MathJax 2 leaves the source in a script, after its drawing.
        let is_drawing = classes.starts_with("MathJax") && name != "mjx-container";
        match name {
            "script" if attribute(tag, "type").starts_with("math/tex") => Role::Formula,
            "annotation" if attribute(tag, "encoding").ends_with("tex") => Role::Source,
            _ if is_among(name, HIDDEN) || has(HIDDEN_CLASSES) || is_drawing => Role::Hidden,
            _ if has("mjx-chtml") || has("lang-ja") && self.hides_japanese => Role::Hidden,
            "math" | "mjx-container" => Role::Drawn,
            _ if has("katex") => Role::Drawn,
            _ if name == "var" || has("tex-span math") => Role::Formula,
            _ if is_among(name, "code tt kbd samp") || has("tex-font-style-tt ttfamily") => {
                Role::Code
            }
            "pre" => Role::Preformatted,
            "blockquote" => Role::Quotation,
            "li" => Role::Item,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading(name.as_bytes()[1] - b'0'),
            _ if is_among(name, BLOCKS) => Role::Block,
            _ => Role::Plain,
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let role = self.role(&name, tag);
        let mut closing = "";
        if !self.is_in(Role::Hidden) && role != Role::Hidden {
            match &*name {
                "br" if self.is_in(Role::Preformatted) => self.text.push('\n'),
                "br" if self.is_in(Role::Item) => self.text.push(' '),
                "br" => self.end_paragraph(),
                "img" => self.text += PICTURE,
                "code" => self.half = half_of(&attribute(tag, "class")).or(self.half),
                _ if is_among(&name, BLOCKS) => self.end_paragraph(),
                _ => {}
            }
            if role == Role::Item {
                self.text += "- ";
            }
            let parent = self.open.last_mut().map(|parent| {
                parent.children += 1;
                (&*parent.name, parent.children)
            });
            let opening;
            (opening, closing) = match (&*name, parent) {
                ("sub", _) | (_, Some(("msub" | "msubsup" | "munder" | "munderover", 2))) => {
                    ("_{", "}")
                }
                ("sup", _) | (_, Some(("msup", 2) | ("msubsup" | "munderover", 3))) => ("^{", "}"),
                (_, Some(("mfrac", 1))) => ("\\frac{", "}"),
                (_, Some(("mfrac", _))) => ("{", "}"),
                ("msqrt" | "mroot", _) => ("\\sqrt{", "}"),
                _ => ("", ""),
            };
            self.text += opening;
        }
        if !is_among(&name, VOID) && self.open.len() < MAX_DEPTH {
            self.open.push(Element { name, role, start: self.text.len(), children: 0, closing });
            if tag.self_closing {
                self.close_from(self.open.len() - 1);
            }
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_in(Role::Hidden) {
        } else if self.is_in(Role::Source) {
            *self.source.get_or_insert_default() += text;
        } else {
            self.text += text;
        }
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth {
            let element = self.open.pop().unwrap();
            if !self.is_in(Role::Hidden) {
                self.close(&element);
            }
        }
    }

    fn close(&mut self, element: &Element) {
        match element.role {
            Role::Formula | Role::Drawn if !self.is_in_formula() => {
                let drawn = self.text.split_off(element.start);
                let formula = squeezed(&self.source.take().unwrap_or(drawn));
                // Two subscripts in a row are one.
                let formula = pattern!(r"_\{([^{}]*)\}_\{").replace_all(&formula, "_{$1");
                let formula = formula.trim_start_matches("\\(").trim_end_matches("\\)");
                match formula.trim_matches('$') {
                    "" if element.role == Role::Drawn => self.text += PICTURE,
                    "" => self.text.push(' '),
                    formula => self.text += &format!("${formula}$"),
                }
            }
            Role::Code if !self.is_in(Role::Preformatted) && !self.is_in(Role::Code) => {
                let code = self.text.split_off(element.start);
                self.text += &match self.is_in_formula() {
                    true => format!("\\texttt{{{code}}}"),
                    false => format!("`{code}`"),
                };
            }
            Role::Preformatted if !self.is_in(Role::Preformatted) => {
                let text = self.take_text();
                self.blocks.push(match self.half.take() {
                    Some(half) => Block::Sample(half, text),
                    None => Block::Preformatted(text),
                });
            }
            Role::Quotation if !self.is_in(Role::Quotation) => {
                let text = self.take_text();
                self.blocks.push(Block::Quotation(text));
            }
            Role::Heading(level) => {
                let title = squeezed(&self.take_text());
                self.blocks.push(Block::Heading(level, title));
            }
            // Codeforces has one for each line of a sample, be it empty.
            Role::Block if self.is_in(Role::Preformatted) => self.text.push('\n'),
            Role::Block | Role::Item => self.end_paragraph(),
            _ => {}
        }
        self.text += element.closing;
    }

    fn end_paragraph(&mut self) {
        if self.is_in(Role::Preformatted) || self.is_in(Role::Quotation) {
            if !self.text.is_empty() && !self.text.ends_with('\n') {
                self.text.push('\n');
            }
        } else if !(self.is_in(Role::Item) && self.text.trim() == "-") {
            let text = squeezed(&self.take_text());
            if !text.is_empty() && text != "-" {
                self.blocks.push(Block::Paragraph(text));
            }
        }
    }

    fn take_text(&mut self) -> String {
        self.open.iter_mut().for_each(|element| element.start = 0);
        std::mem::take(&mut self.text)
    }
}

/// Of a fence such as ` ```input1 `.
fn half_of(class: &str) -> Option<Half> {
    match class.strip_prefix("language-")? {
        label if label.starts_with("input") => Some(Half::Input),
        label if label.starts_with("output") => Some(Half::Answer),
        _ => None,
    }
}
