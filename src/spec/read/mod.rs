//! Reads an input by its tokens.

mod tokens;

use std::ops::Range;

use super::domain::Domain;
use super::error::{Span, SpecText};
use super::expr::Expr;
use super::limits;
use super::model::{Action, BlockId, BlockKind, Format, Model, NodeKind, Presence, VarId};
use super::parts::Parts;
use super::refusal::{InputError, culprits, name_here, quoted};
use super::source::{Cause, Retry, Stop, ValueSource, Walked};
use super::state::State;
use super::steer::Steering;
use super::walk::walk;
use crate::text;
pub(super) use tokens::number;
use tokens::{is_blank, token_start};

/// Reads `input` into the state's case.
pub(crate) fn read(state: &mut State, source: &SpecText, input: &[u8]) -> Result<(), InputError> {
    let input = &*text::without_bom(input);
    let mut reader = Reader::at(input, source, 0);
    let walked = walk(state, &mut reader).and_then(|()| match reader.token() {
        [] => Ok(()),
        extra => Err(reader
            .refuse(format!("the input should have ended, but goes on with {}", quoted(extra)))),
    });
    walked.map_err(|Stop { cause, position }| {
        let message = match cause {
            Cause::Broken(clause, None) => format!("this breaks `{}`", source.quote(clause)),
            Cause::Broken(clause, Some(why)) => {
                format!("{why}, which breaks `{}`", source.quote(clause))
            }
            Cause::Refused(message) => message,
            Cause::TooLarge => format!("a case may hold {} values at most", limits::CASE_VALUES),
        };
        InputError::at(input, token_start(input, position), message)
    })
}

struct Reader<'a> {
    input: &'a [u8],
    source: &'a SpecText,
    at: usize,
    /// Where the next character of the current string is.
    letters: usize,
    /// The selectors whose branch, on this try, must end where a line does.
    line_bound: Vec<VarId>,
    /// Where the parts of the current token are, the next one last.
    parts: Vec<Range<usize>>,
}

impl<'a> Reader<'a> {
    fn at(input: &'a [u8], source: &'a SpecText, at: usize) -> Self {
        Self { input, source, at, letters: 0, line_bound: Vec::new(), parts: Vec::new() }
    }

    fn refuse(&self, message: String) -> Stop {
        self.stop(Cause::Refused(message))
    }

    fn expected(&self, what: &str, token: &[u8]) -> Stop {
        self.refuse(match token {
            [] => format!("the input is cut short: {what} should follow"),
            _ => format!("expected {what}, but found {}", quoted(token)),
        })
    }

    /// The branches of an `either` whose leading literals come next.
    fn branches(&self, model: &Model, selector: VarId) -> smallvec::SmallVec<[i128; 4]> {
        let Format::Selector(branches) = &model.vars[selector].format else {
            return Default::default();
        };
        let fitting = (0..)
            .zip(branches)
            .filter(|&(_, &branch)| self.comes_next(leading_literals(model, branch)));
        fitting.map(|(index, _)| index).collect()
    }

    /// Tries the fitting branches in turn: first those that end with a line, then any.
    fn branch(
        &mut self,
        model: &Model,
        selector: VarId,
        branches: &[BlockId],
        attempt: u32,
    ) -> Walked<i128> {
        let fitting = self.branches(model, selector);
        if fitting.is_empty() {
            let starts = branches.iter().flat_map(|&branch| leading_literals(model, branch).next());
            let starts: Vec<_> = starts.map(|literal| format!("`{literal}`")).collect();
            let token = self.token();
            return Err(self.expected(&starts.join(" or "), token));
        }
        if fitting.len() > 1 && (attempt as usize) < fitting.len() {
            self.line_bound.push(selector);
        }
        Ok(fitting[attempt as usize % fitting.len()])
    }
}

fn leading_literals(model: &Model, block: BlockId) -> impl Iterator<Item = &String> {
    model.blocks[block].nodes[1..].iter().map_while(|node| match &node.kind {
        NodeKind::Literal(text) => Some(text),
        _ => None,
    })
}

impl ValueSource for Reader<'_> {
    const COUNTS: bool = true;
    const STEERING: Steering = Steering::Off;

    fn value(&mut self, state: &State, var: VarId, domain: &Domain, attempt: u32) -> Walked<i128> {
        let name = || name_here(state, var);
        let presence = state.model.vars[var].presence;
        match &state.model.vars[var].format {
            _ if presence == Presence::Hidden => Ok(0),
            Format::Integer
                if presence == Presence::Token
                    && let Some(value) = self.integer() =>
            {
                Ok(value)
            }
            Format::Selector(branches) => self.branch(state.model, var, branches, attempt),
            Format::Char => {
                self.letters += 1;
                Ok(self.input[self.letters - 1].into())
            }
            Format::Length
                if presence != Presence::Part
                    && domain.contains(0)
                    && (domain.len() == 1 || self.next_line().is_some()) =>
            {
                Ok(0)
            }
            Format::Length => match self.text_of(presence) {
                ([], _) => {
                    Err(self.expected(&format!("the string `{}`", state.model.vars[var].name), &[]))
                }
                (token, start) => {
                    self.letters = start;
                    Ok(token.len() as i128)
                }
            },
            Format::Word(words) => {
                let (token, _) = self.text_of(presence);
                let index = words
                    .iter()
                    .position(|word| word.as_bytes() == token)
                    .map(|index| index as i128);
                index.ok_or_else(|| {
                    self.expected(&format!("`{}` for `{}`", words.join("` or `"), name()), token)
                })
            }
            format => {
                let (token, _) = self.text_of(presence);
                number(token, format.decimals()).ok_or_else(|| {
                    let kind = match format.decimals() {
                        0 => "a whole number".to_owned(),
                        decimals => format!("a number with up to {decimals} decimals"),
                    };
                    self.expected(&format!("{kind} for `{}`", name()), token)
                })
            }
        }
    }

    fn fill(
        &mut self,
        state: &State,
        var: VarId,
        domain: &Domain,
        count: usize,
        out: &mut Vec<i128>,
    ) {
        if state.model.vars[var].format != Format::Integer {
            return;
        }
        // A count is trusted only as far as the input could hold it.
        out.reserve(count.min((self.input.len() - self.at) / 2 + 1));
        let range = domain.as_range();
        let fits = |&it: &i128| range.map_or_else(|| domain.contains(it), |all| all.contains(it));
        for _ in 0..count {
            let before = self.at;
            match self.integer().filter(fits) {
                Some(value) => out.push(value),
                None => return self.at = before,
            }
        }
    }

    fn has_round(&mut self, state: &State, block: BlockId) -> bool {
        let (model, own) = (state.model, &state.model.blocks[block]);
        let at_end = self.input[self.at..].iter().all(|&byte| is_blank(byte));
        if !own.terminator.is_empty() {
            // A line of text may well start with the words that, alone on a line, end the loop.
            let is_text = || {
                let first = own.nodes.iter().find(|node| model.starts_tokens(&node.kind));
                matches!(first.map(|node| &node.kind), Some(&NodeKind::Value(var))
                    if model.vars[var].presence == Presence::RestOfLine)
            };
            let after = self.after(&own.terminator);
            return !at_end && after.is_none_or(|it| is_text() && it.next_line().is_none());
        }
        let (BlockKind::Array, &Expr::Var(length)) = (own.kind, &own.count) else { return !at_end };
        let is_first = state.values.round_count(block) == state.cursors[block].start;
        !at_end
            && (self.next_line().is_none() || (is_first && state.analysis.range(length).low > 0))
    }

    fn parts(&mut self, state: &State, parts: &Parts) -> Walked {
        let (token, start) = self.text_of(Presence::Token);
        let places = parts.split(state.model, token);
        let places = places.ok_or_else(|| self.expected(&parts.description, token))?;
        self.parts.clear();
        self.parts.extend(places.iter().rev().map(|(_, it)| start + it.start..start + it.end));
        Ok(())
    }

    fn literal(&mut self, text: &str) -> Walked {
        let token = self.token();
        if token == text.as_bytes() {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`"), token))
        }
    }

    fn end_line(&mut self) -> Walked {
        match self.next_line() {
            Some(start) => self.at = start,
            None if self.line_bound.is_empty() => {}
            None => return Err(self.refuse("the line should end after this".to_owned())),
        }
        Ok(())
    }

    fn end_either(&mut self, selector: VarId) {
        self.line_bound.retain(|&bound| bound < selector);
    }

    fn retry(&mut self, state: &State, what: Retry, attempt: u32) -> bool {
        let Retry::Either(selector) = what else { return false };
        let fitting = self.branches(state.model, selector).len();
        fitting > 1 && attempt as usize + 1 < 2 * fitting
    }

    fn position(&self) -> usize {
        self.at
    }

    fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    fn broken(&self, state: &State, action: &Action) -> Stop {
        self.stop(Cause::Broken(action.clause, culprits(state, self.source, action)))
    }

    fn flawed(&self, clause: Span, what: &str, position: usize) -> Stop {
        let mut edge = Reader::at(self.input, self.source, position);
        if position < self.at {
            edge.token();
        }
        edge.stop(Cause::Broken(clause, Some(what.to_owned())))
    }
}
