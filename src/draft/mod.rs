//! Drafts a spec from sample inputs.
//!
//! `search` finds the simplest layouts that the samples follow, and `describe` writes each as a
//! spec, with the limits and patterns that the values show. The draft is the best of these that the
//! real reader finds to accept every sample.

mod describe;
mod layout;
mod limits;
mod page;
mod patterns;
mod search;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use anyhow::{Result, bail};

use crate::spec::Spec;
use crate::text;
use describe::describe;
use layout::{Cursor, Line, Part};

const ADVICE: &str = "\
# Drafted from samples, which cannot show a task's limits. Correct each line that is marked
# `guessed`: too narrow a limit hides bugs, and too wide a one reports inputs that cannot occur.
";

const NO_LAYOUT: &str = "\
# No layout fits the samples, so this takes any list of tokens. Write the real one in its place.
";

pub(crate) struct SampleInput {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub(crate) struct Draft {
    pub text: String,
    /// If not, the draft is a mere list of tokens.
    pub has_layout: bool,
}

/// A spec that accepts all of `samples`.
pub(crate) fn draft(samples: &[SampleInput]) -> Result<Draft> {
    let texts: Vec<String> = samples.iter().map(text_of).collect::<Result<_>>()?;
    let lines: Vec<Vec<Line>> = texts.iter().map(|text| lines_of(text)).collect();
    let mut pages: Vec<_> = search::layouts(&lines)
        .into_iter()
        .map(|layout| {
            let (page, cost) = describe(&layout.parts, starts(&lines));
            (layout.cost + cost, format!("{ADVICE}{page}"))
        })
        .collect();
    pages.sort_by_key(|(cost, _)| *cost);
    if let Some((_, text)) = pages.into_iter().find(|(_, text)| check(text, samples).is_ok()) {
        return Ok(Draft { text, has_layout: true });
    }

    let tokens: Vec<Vec<Line>> = lines
        .iter()
        .map(|lines| lines.iter().flatten().map(|&token| vec![token]).collect())
        .collect();
    let body = Rc::from([Part::Line { singles: 1, array: None }]);
    let (page, _) = describe(&[Part::UntilEnd { body, last_line: false }], starts(&tokens));
    let text = format!("{NO_LAYOUT}{page}");
    match check(&text, samples) {
        Ok(()) => Ok(Draft { text, has_layout: false }),
        Err(_) => bail!(
            "no spec can describe these samples, since a spec has no free text; run `gainsay init` \
             without `--from`, and replace its spec with a generator"
        ),
    }
}

fn text_of(sample: &SampleInput) -> Result<String> {
    let name = &sample.name;
    let bytes = text::without_bom(&sample.bytes);
    let is_binary =
        |text: &&str| text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace());
    match str::from_utf8(&bytes).ok().filter(|text| !is_binary(text)) {
        None => bail!("{name} is not text in UTF-8 or UTF-16; give a sample input of the task"),
        Some(text) if text.trim().is_empty() => {
            bail!("{name} is empty; paste a sample input into it")
        }
        Some(text) => Ok(text.to_owned()),
    }
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let lines = text.split(['\n', '\r']).map(|line| line.split_whitespace().collect::<Line>());
    lines.filter(|line| !line.is_empty()).collect()
}

fn starts<'a>(samples: &'a [Vec<Line<'a>>]) -> Vec<Cursor<'a>> {
    samples.iter().map(|lines| Cursor::new(lines)).collect()
}

fn check(text: &str, samples: &[SampleInput]) -> Result<()> {
    let spec = Spec::compile("input.spec", text, "")?;
    samples.iter().try_for_each(|sample| Ok(spec.read(&sample.bytes).map(drop)?))
}
