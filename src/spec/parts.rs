//! A token with parts, such as `23:59`, and where each part ends.

use std::ops::Range;

use super::model::{Format, Model, VarId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parts {
    pub parts: Vec<Part>,
    /// What an error says was expected.
    pub description: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Literal(String),
    /// One of a variable's words: the longest that fits.
    Word(VarId),
    /// A number or, if `var` is a length, a string: as many of `letters` as follow, up to `most`.
    Run {
        var: VarId,
        letters: Vec<u8>,
        most: usize,
    },
}

impl Part {
    pub fn var(&self) -> Option<VarId> {
        match *self {
            Part::Literal(_) => None,
            Part::Word(var) | Part::Run { var, .. } => Some(var),
        }
    }

    /// How much of the start of `rest` it takes.
    fn len_in(&self, model: &Model, rest: &[u8]) -> Option<usize> {
        let fitting = |text: &String| rest.starts_with(text.as_bytes()).then_some(text.len());
        match self {
            Part::Literal(text) => fitting(text),
            Part::Word(var) => model.vars[*var].format.words().iter().filter_map(fitting).max(),
            Part::Run { var, letters, most } => {
                let sign =
                    usize::from(model.vars[*var].format.is_number() && rest.starts_with(b"-"));
                let run = rest[sign..].iter().take(*most).take_while(|it| letters.contains(it));
                Some(run.count()).filter(|&len| len > 0).map(|len| sign + len)
            }
        }
    }

    /// The characters that it can start with.
    pub fn first_letters(&self, model: &Model) -> Vec<u8> {
        match self {
            Part::Literal(text) => text.bytes().take(1).collect(),
            Part::Word(var) => {
                model.vars[*var].format.words().iter().flat_map(|it| it.bytes().next()).collect()
            }
            Part::Run { var, letters, .. } if model.vars[*var].format == Format::Length => {
                letters.clone()
            }
            Part::Run { .. } => b"-0123456789".to_vec(),
        }
    }

    /// The characters that would be taken for more of it, if they came right after it.
    pub fn further_letters(&self, model: &Model) -> Vec<u8> {
        match self {
            Part::Literal(_) => Vec::new(),
            Part::Word(var) => {
                let words = model.vars[*var].format.words();
                let pairs = words.iter().flat_map(|long| words.iter().map(move |it| (long, it)));
                pairs
                    .filter_map(|(long, short)| long.strip_prefix(&**short)?.bytes().next())
                    .collect()
            }
            Part::Run { letters, .. } => letters.clone(),
        }
    }
}

impl Parts {
    /// Where in `token` each variable is, if the token has this form.
    pub fn split(&self, model: &Model, token: &[u8]) -> Option<Vec<(VarId, Range<usize>)>> {
        let (mut places, mut at) = (Vec::new(), 0);
        for part in &self.parts {
            let end = at + part.len_in(model, &token[at..])?;
            places.extend(part.var().map(|var| (var, at..end)));
            at = end;
        }
        (at == token.len()).then_some(places)
    }
}
