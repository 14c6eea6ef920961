//! Parses lines, and nests them by their indentation.

use std::iter::Peekable;

use super::clause::{KEYWORDS, clauses, expression};
use super::tokens::{Token, Tokens};
use super::{Extent, Item, Name, Statement, StatementKind, Term};
use crate::spec::error::{Span, SpecFault, SpecText};
use crate::spec::limits;

const JOINING_SIGNS: [&str; 4] = [":", "/", "-", "."];

pub(crate) fn parse_spec(source: &SpecText) -> Result<Vec<Statement>, SpecFault> {
    if source.text.len() > limits::SPEC_BYTES {
        return Err(
            Span::default().fault(format!("a spec may hold {} bytes at most", limits::SPEC_BYTES))
        );
    }
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in source.text[..source.extra].split('\n') {
        let mut tokens = Tokens::of(line, offset)?;
        if *tokens.peek() != Token::End {
            lines.push((indentation(line), statement(&mut tokens, source)?));
        }
        offset += line.len() + 1;
    }
    let Some(&(margin, _)) = lines.first() else {
        return Err(Span::default()
            .fault("the spec is empty; start with a line such as `n | 1 <= n <= 100`"));
    };
    let mut lines = lines.into_iter().peekable();
    let statements = block(&mut lines, margin, 0)?;
    match lines.next() {
        Some((_, line)) => Err(line.span.fault("this line is indented less than the first one")),
        None => Ok(statements),
    }
}

pub(crate) fn parse_extra_clauses(source: &SpecText) -> Result<Vec<Term>, SpecFault> {
    clauses(&mut Tokens::of(&source.text[source.extra..], source.extra)?)
}

fn indentation(line: &str) -> usize {
    let blanks = line.chars().take_while(|c| c.is_whitespace());
    blanks.fold(0, |width, blank| if blank == '\t' { width / 4 * 4 + 4 } else { width + 1 })
}

fn block(
    lines: &mut Peekable<impl Iterator<Item = (usize, Statement)>>,
    margin: usize,
    depth: usize,
) -> Result<Vec<Statement>, SpecFault> {
    let mut statements = Vec::new();
    while let Some((indent, mut statement)) = lines.next_if(|&(indent, _)| indent >= margin) {
        if indent > margin {
            let message = "this line lines up with no block; only the lines under `repeat`, `either` and `case` are indented";
            return Err(statement.span.fault(message));
        }
        if statement.kind.is_block() {
            if depth >= limits::NESTING {
                return Err(statement
                    .span
                    .fault(format!("blocks nest {} deep at most", limits::NESTING)));
            }
            statement.body = match lines.peek() {
                Some(&(inner, _)) if inner > margin => block(lines, inner, depth + 1)?,
                _ => {
                    return Err(statement
                        .span
                        .fault("this block is empty; indent its lines under it"));
                }
            };
        }
        statements.push(statement);
    }
    Ok(statements)
}

fn statement(tokens: &mut Tokens, source: &SpecText) -> Result<Statement, SpecFault> {
    let start = tokens.span();
    let kind = if tokens.eat("repeat") {
        if tokens.eat("hidden") {
            StatementKind::RepeatHidden(name(tokens)?)
        } else {
            StatementKind::Repeat(extent(tokens)?)
        }
    } else if tokens.eat("either") {
        StatementKind::Either
    } else if tokens.eat("case") {
        StatementKind::Case
    } else if tokens.eat("hidden") {
        let is_set = ["set", "multiset"].iter().any(|word| tokens.peek().is(word));
        if is_set && matches!(tokens.ahead(1), Token::Word(_)) {
            let has_copies = tokens.take().is("multiset");
            StatementKind::Set { name: name(tokens)?, has_copies }
        } else {
            StatementKind::Hidden(items(tokens, source)?)
        }
    } else {
        StatementKind::Line(items(tokens, source)?)
    };
    let span = tokens.since(start);
    tokens.eat(":");
    if *tokens.peek() != Token::End {
        tokens.expect("|")?;
    }
    Ok(Statement { kind, clauses: clauses(tokens)?, body: Vec::new(), span })
}

fn items(tokens: &mut Tokens, source: &SpecText) -> Result<Vec<Item>, SpecFault> {
    let mut items = vec![token(tokens, source)?];
    while *tokens.peek() != Token::End && !tokens.peek().is("|") {
        items.push(token(tokens, source)?);
    }
    Ok(items)
}

/// An item, or several that are written with no blanks between them: `{"R" r}`, or `hh:mm`.
fn token(tokens: &mut Tokens, source: &SpecText) -> Result<Item, SpecFault> {
    let start = tokens.span();
    let is_braced = tokens.eat("{");
    let mut parts = vec![item(tokens, source)?];
    let touches = |tokens: &Tokens| tokens.since(start).end == tokens.span().start;
    if is_braced {
        while !tokens.eat("}") {
            if *tokens.peek() == Token::End || tokens.peek().is("|") {
                tokens.expect("}")?;
            }
            parts.push(item(tokens, source)?);
        }
    } else {
        while touches(tokens)
            && matches!(tokens.ahead(1), Token::Word(_))
            && let Some(sign) = JOINING_SIGNS.iter().find(|sign| tokens.eat(sign))
        {
            if !touches(tokens) {
                return Err(tokens
                    .span()
                    .fault("the parts of a token have no blanks between them, as in `hh:mm`"));
            }
            parts.extend([Item::Literal((*sign).to_owned()), item(tokens, source)?]);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        } else if touches(tokens) && *tokens.peek() != Token::End && !tokens.peek().is("|") {
            return Err(tokens
                .span()
                .fault("put such a token in braces, as in `{h \":\" m \"pm\"}`"));
        }
    }
    let span = tokens.since(start);
    Ok(Item::Parts(parts, source.quote(span).to_owned(), span))
}

fn item(tokens: &mut Tokens, source: &SpecText) -> Result<Item, SpecFault> {
    let negative = tokens.peek().is("-") && matches!(tokens.ahead(1), Token::Number { .. });
    let sign = if negative && tokens.eat("-") { "-" } else { "" };
    let span = tokens.span();
    let literal = match tokens.peek() {
        Token::Number { .. } => format!("{sign}{}", source.quote(span)),
        Token::Quoted(text) => text.clone(),
        Token::Word(_) => {
            let name = name(tokens)?;
            let extent = tokens.eat("[").then(|| match tokens.eat("hidden") {
                true => self::name(tokens).map(Extent::Hidden),
                false => extent(tokens),
            });
            let extent = extent.transpose()?;
            if extent.is_some() {
                tokens.expect("]")?;
                if tokens.peek().is("[") {
                    let message = "write a matrix as `repeat n` with `a[m]` indented under it";
                    return Err(tokens.span().fault(message));
                }
            }
            return Ok(Item::Value(name, extent.map(Box::new)));
        }
        _ => {
            let message = "expected a name, a number or a \"word\"; items are separated by blanks, and limits follow a `|`";
            return Err(span.fault(message));
        }
    };
    tokens.take();
    Ok(Item::Literal(literal))
}

fn name(tokens: &mut Tokens) -> Result<Name, SpecFault> {
    let span = tokens.span();
    match tokens.take() {
        Token::Word(text) if KEYWORDS.contains(&&*text) => Err(span.fault(format!(
            "`{text}` is a keyword; pick another name, or quote it if it is in the input"
        ))),
        Token::Word(text) => Ok(Name { text, span }),
        _ => Err(span.fault("expected a name here")),
    }
}

fn extent(tokens: &mut Tokens) -> Result<Extent, SpecFault> {
    if !tokens.ahead(1).is("in") {
        let count = expression(tokens)?;
        if tokens.peek().is("..") {
            return Err(tokens.span().fault("a range needs an index, as in `i in 1..n`"));
        }
        return Ok(Extent::Count(count));
    }
    let index = name(tokens)?;
    tokens.expect("in")?;
    let first = expression(tokens)?;
    tokens.expect("..")?;
    Ok(Extent::Indexed { index, first, last: expression(tokens)? })
}
