//! Drafts a spec from inputs.
//!
//! `search` finds the simplest layouts that the inputs follow, and a `table` sorts their lines by
//! one. From a statement's few samples, `describe` writes only the patterns that are unlikely to be
//! chance. From a generator's many cases, `invariants` writes every rule that they all meet. The
//! draft is the best of these that the real reader finds to accept the inputs.

mod describe;
mod graphs;
mod invariants;
mod layout;
mod limits;
mod page;
mod patterns;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use anyhow::{Result, bail};

use crate::spec::Spec;
use crate::text;
use describe::describe;
use layout::{Line, Part};
use page::Page;
#[cfg(feature = "cli")]
pub(crate) use page::{PrintedLine, in_columns};
use search::Cost;
use table::tables;

/// A layout is looked for in the first of a generator's cases, up to so many, and so many lines.
const CASES_FOR_A_LAYOUT: usize = 12;
const LINES_FOR_A_LAYOUT: usize = 20_000;

/// What is added to a layout's cost for each of two things that fixed sizes allow by chance.
#[derive(Clone, Copy, Default)]
struct Surcharges {
    /// The cases all have as many lines, whatever counts those.
    uncounted_loop: Cost,
    /// A value that counts nothing is always equal to one that does.
    idle_twin: Cost,
}

const FOR_A_GENERATOR: Surcharges = Surcharges { uncounted_loop: 400, idle_twin: 250 };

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
    let ranked = ranked_layouts(
        &Vec::from_iter(texts.iter().map(|text| lines_of(text))),
        Surcharges::default(),
    );
    let mut pages = ranked.into_iter().map(|(_, page)| format!("{ADVICE}{page}"));
    if let Some(text) = pages.find(|text| check(text, samples).is_ok()) {
        return Ok(Draft { text, has_layout: true });
    }

    let tokens = texts.iter().map(|text| text.split_whitespace().map(Line::new).collect());
    let tokens: Vec<Vec<Line>> = tokens.collect();
    let body = Rc::from([Part::Line { singles: 1, array: None }]);
    let list = tables(&[Part::UntilEnd { body, last_line: false }], &tokens).unwrap_or_default();
    let text = format!("{NO_LAYOUT}{}", describe(&list, 0).0);
    match check(&text, samples) {
        Ok(()) => Ok(Draft { text, has_layout: false }),
        Err(_) => bail!(
            "no spec can describe these samples, since a spec has no free text; run `gainsay init` \
             without `--from`, and replace its spec with a generator"
        ),
    }
}

/// What a generator's cases suggest, for shrinking the first of them.
pub(crate) struct Conjecture {
    /// It has every rule that all the cases meet, and only lets their sizes fall. None if no
    /// other input is found that meets them.
    pub strict: Option<Spec>,
    /// It has only their layout, their limits and their graphs.
    pub loose: Spec,
}

/// None if the cases have no layout in common that a spec can say.
pub(crate) fn conjecture(cases: &[Vec<u8>]) -> Option<Conjecture> {
    let lines = cases.iter().map(|case| Some(lines_of(str::from_utf8(case).ok()?)));
    let lines: Vec<Vec<Line>> = lines.collect::<Option<_>>()?;
    let mut seen = 0;
    let has_room = |case: &&Vec<Line>| {
        seen += case.len();
        seen <= LINES_FOR_A_LAYOUT
    };
    let few = lines.iter().take(CASES_FOR_A_LAYOUT).take_while(has_room).count().max(1);
    ranked_layouts(lines.get(..few)?, FOR_A_GENERATOR).into_iter().find_map(|(parts, _)| {
        // The lines before it most likely count it, in a way that is not known.
        let is_open_ended = matches!(parts[..], [_, .., Part::UntilEnd { last_line: false, .. }]);
        let tables = tables(&parts, &lines).filter(|_| !is_open_ended)?;
        let spec = |is_strict| {
            let text = invariants::write(&tables, is_strict).to_string();
            Spec::compile("draft", &text, "").ok().filter(|spec| spec.read(&cases[0]).is_ok())
        };
        Some(Conjecture { loose: spec(false)?, strict: spec(true) })
    })
}

/// The layouts that all inputs follow, likeliest first, each with the spec that it gives.
fn ranked_layouts(inputs: &[Vec<Line<'_>>], surcharges: Surcharges) -> Vec<(Vec<Part>, Page)> {
    let described = |layout: search::Layout| {
        let (page, cost) = describe(&tables(&layout.parts, inputs)?, surcharges.idle_twin);
        Some((layout.cost + cost, (layout.parts, page)))
    };
    let mut ranked: Vec<_> = search::layouts(inputs, surcharges.uncounted_loop)
        .into_iter()
        .filter_map(described)
        .collect();
    ranked.sort_by_key(|(cost, _)| *cost);
    ranked.into_iter().map(|(_, layout)| layout).collect()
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
    text.split(['\n', '\r']).map(Line::new).filter(|line| line.width > 0).collect()
}

fn check(text: &str, samples: &[SampleInput]) -> Result<()> {
    let spec = Spec::compile("input.spec", text, "")?;
    samples.iter().try_for_each(|sample| Ok(spec.read(&sample.bytes).map(drop)?))
}
