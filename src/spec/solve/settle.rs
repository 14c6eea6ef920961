//! Folds what is constant into each variable's domain, and keeps the rest as rules.

use super::Intervals;
use super::interval::{combine, may_be_missing};
use super::lookahead::Derived;
use crate::spec::analysis::{Analysis, Rule, Share, Solved};
use crate::spec::domain::{Domain, Range};
use crate::spec::expr::{Expr, INFINITY};
use crate::spec::limits;
use crate::spec::model::{Fold, Model, TotalId, VarId};
use crate::spec::syntax::Operator;

pub(super) fn settle(model: &Model, analysis: &mut Analysis, derived: Vec<Derived>) {
    for (var, derived) in derived.into_iter().enumerate() {
        analysis.vars[var] = solved(model, analysis, var, derived);
    }
    for total in 0..model.totals.len() {
        analysis.totals[total].range = total_range(model, analysis, total);
    }
}

fn solved(model: &Model, analysis: &Analysis, var: VarId, derived: Derived) -> Solved {
    let intervals = Intervals::of(model, analysis);
    let Solved { domain, blame, .. } = &analysis.vars[var];
    let mut solved = Solved {
        domain: domain.clone(),
        exact: !derived.inexact,
        sought: derived.sought,
        ..Solved::unknown(*blame)
    };
    for fact in &derived.unsolved {
        solved.domain.keep(intervals.shave(var, &fact.cond));
    }
    for trust_elements in [false, true] {
        // `b <= a` leaves b free where a has no element, so it counts only if nothing else bounds b.
        let hull = solved.domain.hull();
        if trust_elements && hull.low >= -limits::VALUE && hull.high <= limits::VALUE {
            break;
        }
        for (rule, fact) in &derived.rules {
            let before = solved.domain.clone();
            narrow(intervals, &mut solved.domain, rule, trust_elements);
            if solved.domain != before {
                solved.blame = solved.blame.max(fact.clauses[1]);
            }
        }
    }
    let around = model.loop_around(model.vars[var].block);
    for (rule, fact) in derived.rules {
        if let (Some(turns), Rule::AtLeast(_) | Rule::AtMost(_)) = (fact.turns, &rule) {
            solved.shares.push(Share { rule: rule.clone(), turns });
        }
        if is_implied(intervals, &solved.domain, &rule)
            || solved.rules().any(|known| *known == rule)
        {
            continue;
        }
        let is_running = |expr: &Expr| {
            matches!(expr, Expr::Total(_))
                && model
                    .block_read_by(expr)
                    .is_some_and(|scope| model.encloses(scope, model.vars[var].block))
        };
        let varies = around.is_some_and(|around| {
            rule.has(|expr| model.reads_inside(expr, around) || is_running(expr))
        });
        (if varies { &mut solved.varying } else { &mut solved.steady }).push(rule);
    }
    solved
}

/// Removes the values that the rule rules out whatever came before.
fn narrow(intervals: Intervals, domain: &mut Domain, rule: &Rule, trust_elements: bool) {
    match rule {
        Rule::AtLeast(limit) | Rule::AtMost(limit) if may_be_missing(limit) && !trust_elements => {}
        Rule::AtLeast(limit) => domain.keep(Range::new(intervals.range(limit).low, INFINITY)),
        Rule::AtMost(limit) => domain.keep(Range::new(-INFINITY, intervals.range(limit).high)),
        Rule::Within(ranges) => domain.keep_any(ranges),
        Rule::Congruent { modulus: Expr::Const(modulus), residue: Expr::Const(residue) } => {
            // Aligning an infinite end would make it look finite.
            if domain.hull().low > -INFINITY && domain.hull().high < INFINITY {
                domain.keep_congruent(*modulus, *residue);
            }
        }
        Rule::Given(cond) if intervals.truth(cond) == Some(false) => domain.keep_any(&[]),
        Rule::Congruent { .. } | Rule::Given(_) => {}
        Rule::Any(options) => {
            let allowed = options.iter().flat_map(|option| {
                let mut part = Domain::from(domain.hull());
                option.iter().for_each(|rule| narrow(intervals, &mut part, rule, trust_elements));
                part.ranges().to_vec()
            });
            domain.keep_any(Domain::union(allowed).ranges());
        }
    }
}

/// Whether the rule has nothing to add to the domain.
fn is_implied(intervals: Intervals, domain: &Domain, rule: &Rule) -> bool {
    match rule {
        _ if !rule.has(|expr| expr.constant().is_none()) && !matches!(rule, Rule::Given(_)) => true,
        Rule::AtLeast(limit) => intervals.range(limit).high <= domain.hull().low,
        Rule::AtMost(limit) => intervals.range(limit).low >= domain.hull().high,
        Rule::Given(cond) => intervals.truth(cond) == Some(true),
        _ => false,
    }
}

/// A range that holds the total at every moment, from before its first term to after its last.
fn total_range(model: &Model, analysis: &Analysis, total: TotalId) -> Range {
    let intervals = Intervals::of(model, analysis);
    let (scope, is_sum) = (model.totals[total].scope, model.totals[total].fold == Fold::Sum);
    let is_gcd = model.totals[total].fold == Fold::Gcd;
    let mut range =
        if is_sum || is_gcd { Range::point(0) } else { Range::new(INFINITY, -INFINITY) };
    for (block, term, action) in model.terms(total) {
        let term = intervals.range(term);
        range = if is_sum {
            let inner = action.over.last().copied().unwrap_or(block);
            let loops = model.ancestry_within(inner, scope);
            let counts = loops.map(|block| {
                Range::new(0, intervals.range(&model.blocks[block].count).high.max(0))
            });
            combine(
                Operator::Add,
                range,
                counts.fold(term, |sum, count| combine(Operator::Multiply, sum, count)),
            )
        } else if is_gcd {
            Range::new(0, range.high.max(term.high).max(-term.low))
        } else {
            Range::new(range.low.min(term.low), range.high.max(term.high))
        };
    }
    range
}
