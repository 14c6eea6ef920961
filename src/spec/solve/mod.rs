//! Works out, for each variable, which values leave room for all that follows.
//!
//! Conditions are solved for their last variable. Each of its lower limits must then be at most
//! each upper one, which gives new conditions on earlier variables (Fourier–Motzkin elimination).
//! Everything derived holds in every valid input, so the enumerator can rely on it too.

mod arranged;
mod interval;
mod isolate;
mod linear;
mod lookahead;
mod mirrors;
mod room;
mod settle;
mod sums;

pub(crate) use interval::{Intervals, may_be_missing};
pub(crate) use isolate::isolate;
pub(crate) use linear::Linear;

use super::analysis::Analysis;
use super::error::{Span, SpecFault, SpecText};
use super::expr::{Cond, Expr};
use super::limits;
use super::lower::Hint;
use super::model::{Action, ActionKind, BlockId, Format, Model, VarId};

/// Ranges narrow from one pass to the next, which lets products and totals be solved.
const PASSES: usize = 4;

/// Something that holds in every round of `block`.
#[derive(Clone)]
struct Fact {
    cond: Cond,
    block: BlockId,
    /// The clauses that it comes from: the first and the last.
    clauses: [Span; 2],
    /// Whether the walk checks it or its equivalent, as opposed to its following from others.
    checked: bool,
    /// For a limit that later rounds draw on too, how many of them there are.
    turns: Option<Expr>,
}

impl Fact {
    fn new(cond: Cond, block: BlockId, clause: Span) -> Self {
        Self { cond, block, clauses: [clause; 2], checked: false, turns: None }
    }
}

pub(crate) fn solve(
    model: &Model,
    hints: &[Hint],
    source: &SpecText,
) -> Result<Analysis, SpecFault> {
    let mut analysis = Analysis::unknown(model);
    for _ in 0..PASSES {
        let mut facts = stated_facts(model);
        facts.extend(hints.iter().map(|hint| Fact {
            checked: hint.restates.is_some(),
            ..Fact::new(hint.cond.clone(), hint.block, hint.clause)
        }));
        facts.extend(room::facts(model, &mut analysis));
        let derived = lookahead::derive(model, &analysis, facts).map_err(|[first, last]| {
            let other = if first == last {
                "the other clauses".to_owned()
            } else {
                format!("`{}`", source.quote(first))
            };
            last.fault(format!("no input can meet both this and {other}"))
        })?;
        settle::settle(model, &mut analysis, derived);
    }
    for (var, solved) in analysis.vars.iter_mut().enumerate() {
        solved.exact &= model.actions_of(var).iter().all(|action| is_stated(action, hints));
    }
    check_bounds(model, &analysis, source)?;
    arranged::check_coordinates(model, &analysis)?;
    Ok(analysis)
}

/// A check that runs over an earlier array is no fact, so the rules cover it only through a hint.
fn is_stated(action: &Action, hints: &[Hint]) -> bool {
    let ActionKind::Check(cond) = &action.kind else { return true };
    action.over.is_empty() || hints.iter().any(|hint| hint.restates.as_ref() == Some(cond))
}

fn stated_facts(model: &Model) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (block, _, action) in model.actions() {
        if let (ActionKind::Check(cond), []) = (&action.kind, &action.over[..]) {
            facts.push(Fact { checked: true, ..Fact::new(cond.clone(), block, action.clause) });
        }
    }
    for (id, var) in model.vars.iter().enumerate() {
        let choices = match &var.format {
            Format::Integer | Format::Real(_) | Format::Char => continue,
            Format::Length | Format::Rounds(_) => None,
            Format::Word(words) => Some(words.len()),
            Format::Selector(branches) => Some(branches.len()),
        };
        let limits = [Expr::Var(id).at_least(0)]
            .into_iter()
            .chain(choices.map(|n| Expr::Var(id).at_most(n as i128 - 1)));
        facts.extend(limits.map(|cond| Fact::new(cond, var.block, var.span)));
    }
    facts
}

fn check_bounds(model: &Model, analysis: &Analysis, source: &SpecText) -> Result<(), SpecFault> {
    for (id, var) in model.vars.iter().enumerate() {
        let name = if var.format == Format::Length {
            format!("len({})", var.name)
        } else {
            var.name.clone()
        };
        let advice = match (
            analysis.range(id).low < -limits::VALUE,
            analysis.range(id).high > limits::VALUE,
        ) {
            (false, false) => continue,
            (true, true) => format!("no limits; add a clause such as `| 1 <= {name} <= 100`"),
            (true, false) => format!("no lower limit; add a clause such as `1 <= {name}`"),
            (false, true) => format!("no upper limit; add a clause such as `{name} <= 100`"),
        };
        let misread =
            (var.format == Format::Length).then(|| range_as_alphabet(model, id + 1, source));
        return Err(misread
            .flatten()
            .unwrap_or_else(|| var.span.fault(format!("`{name}` has {advice}"))));
    }
    Ok(())
}

/// `n in [1..100]` makes a string, where a range was meant.
fn range_as_alphabet(model: &Model, letter: VarId, source: &SpecText) -> Option<SpecFault> {
    let name = &model.vars.get(letter)?.name;
    model.actions_of(letter).iter().find_map(|action| {
        let inner = source.quote(action.clause).split_once('[')?.1.split_once(']')?.0;
        let is_digit_range = inner.len() == 3 || inner.contains(char::is_alphabetic);
        let dashed = inner.split_once('-').filter(|_| !is_digit_range);
        let (low, high) = inner.split_once("..").or(inner.split_once(',')).or(dashed)?;
        let is_number = low.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let advice = format!("write a range of numbers as `{low} <= {name} <= {high}`");
        is_number
            .then(|| action.clause.fault(format!("`[{inner}]` is a string's alphabet; {advice}")))
    })
}
