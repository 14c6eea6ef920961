//! How the integers of one name stand to those of another, in every row.

use std::collections::HashSet;

use super::numbers::{Numbers, constant, span};
use super::{Round, Writer};
use crate::draft::table::{NamedLimit, shifted};

/// A fixed number beyond this is a modulus or the like, and no size.
const LARGEST_SIZE: i128 = 10_000_000;
/// Values that a size limits come within so many of their mean gaps of it.
const GAPS: i128 = 10;
/// Two values are of one kind if neither reaches this many times as far as the other.
const ALIKE: i128 = 4;

/// One value that is never above another.
pub(super) struct Order {
    line: usize,
    /// The lesser, and the greater.
    names: [String; 2],
    is_strict: bool,
    /// They vary, and at times they meet.
    is_tight: bool,
    may_fall: bool,
}

/// The least and the greatest of each value less its other.
fn gap(values: &[i128], others: &[i128]) -> (i128, i128) {
    span(values.iter().zip(others).map(|(value, other)| value - other))
}

/// The strongest order that such a gap allows.
fn order((least, most): (i128, i128)) -> Option<&'static str> {
    match (least, most) {
        (0, 0) => Some("=="),
        (_, ..0) => Some("<"),
        (_, 0) => Some("<="),
        (1.., _) => Some(">"),
        (0, _) => Some(">="),
        _ => None,
    }
}

fn differ(values: &[i128], others: &[i128]) -> bool {
    values.iter().zip(others).all(|(value, other)| value != other)
}

fn is_fixed(values: &[i128]) -> bool {
    constant(values).is_some()
}

/// The sizes that the values come up to, and never pass. Of fixed sizes that are equal, an array
/// goes by its `own` length, and anything else by those that it is likely to index.
pub(super) fn tight_limits<'s>(
    values: &[i128],
    sizes: &'s [NamedLimit],
    own: Option<&str>,
) -> Vec<&'s NamedLimit> {
    let is_tight = |size: &&NamedLimit| {
        let top = span(size.values.iter().copied()).1;
        let slack = (GAPS * top / values.len().max(1) as i128).min(top / 4);
        (-1 - slack..=0).contains(&gap(values, &size.values).1) && top > 1
    };
    let tight: Vec<_> = sizes.iter().filter(is_tight).collect();
    let rank = |size: &NamedLimit| {
        (Some(&*size.name) != own, size.is_unlikely, size.is_unlikely && size.counted)
    };
    let is_outranked = |size: &NamedLimit| {
        tight.iter().any(|it| rank(it) < rank(size) && it.values == size.values)
    };
    tight.iter().copied().filter(|size| !is_outranked(size)).collect()
}

impl Writer {
    /// Relates a value that belongs to no sequence to the earlier ones.
    pub(super) fn relate_header(
        &mut self,
        header: &Numbers,
        counts: bool,
        sizes: &[NamedLimit],
    ) -> Vec<Order> {
        let (Numbers { name, values, line }, mut orders) = (header, Vec::new());
        for size in sizes {
            let gap @ (least, most) = gap(values, &size.values);
            let are_fixed = is_fixed(values) && is_fixed(&size.values);
            if least == most && !are_fixed {
                self.rules(*line, [format!("{name} == {}", shifted(&size.name, least))]);
                self.let_fall(name, 1 + least);
                self.let_fall(&size.name, 1 - least.min(0));
            } else if let Some(sign) = order(gap) {
                let is_below = most <= 0 && !(least == 0 && counts && !size.counts);
                let [lesser, greater] =
                    if is_below { [name, &size.name] } else { [&size.name, name] };
                orders.push(Order {
                    line: *line,
                    names: [lesser.clone(), greater.clone()],
                    is_strict: matches!(sign, "<" | ">"),
                    is_tight: !are_fixed && least <= 1 && most >= -1,
                    may_fall: header.span().1.min(size.values[0]) <= LARGEST_SIZE,
                });
            } else if !counts && !size.counts && differ(values, &size.values) {
                self.rules(*line, [format!("{name} != {}", size.name)]);
            }
        }
        orders
    }

    /// That there are fewer of one thing than of another is a rule only if they can be as many. A
    /// mere parameter keeps below the first size that it is below, and falls with it.
    pub(super) fn keep_orders(&mut self, orders: &[Order]) {
        let (sizes, mut capped) = (self.sizes.clone(), HashSet::new());
        for Order { line, names: [lesser, greater], is_strict, is_tight, may_fall } in orders {
            let is_needless = sizes.contains_key(lesser)
                || (sizes.contains_key(greater) && !capped.insert(lesser));
            if *is_tight || !is_needless {
                let sign = if *is_strict { "<" } else { "<=" };
                self.rules(*line, [format!("{lesser} {sign} {greater}")]);
                if *may_fall {
                    self.let_fall(lesser, 1);
                }
            }
        }
    }

    /// A value of a loop's one line. `is_in_each_round` unless it is of one kind of query.
    pub(super) fn field(
        &mut self,
        field: &Numbers,
        sizes: &[NamedLimit],
        earlier: &[Numbers],
        round: &Round<'_>,
        is_in_each_round: bool,
    ) {
        self.element(field, sizes, earlier, round, false);
        if !is_in_each_round {
            return;
        }
        let is_an_end = round.has_graph && earlier.len() < 2;
        if is_an_end {
            return self.orientation(field, round);
        }
        let is_distinct = self.sequence(field, round, |name| format!("prev({name})"));
        if let [first] = earlier {
            self.pairs([first, field], is_distinct, round);
        }
    }

    /// The limits of a value in a loop or an array, and its relations to those `beside` it.
    pub(super) fn element(
        &mut self,
        element: &Numbers,
        sizes: &[NamedLimit],
        beside: &[Numbers],
        round: &Round<'_>,
        is_array: bool,
    ) {
        let Numbers { name, values, line } = element;
        let limits = tight_limits(values, sizes, is_array.then_some(&round.count));
        self.add(*line, element.limits((!limits.is_empty()).then_some(1)));
        self.rules(*line, element.kinds());
        for size in &limits {
            let gap = gap(values, &size.values);
            let is_index = gap.1 < 0 && (gap.1 == -1 || element.span().0 <= 0);
            let sign = if gap == (0, 0) {
                "=="
            } else if is_index {
                "<"
            } else {
                "<="
            };
            self.add(*line, [format!("{name} {sign} {}", size.name)]);
            if size.values[0] <= LARGEST_SIZE {
                self.let_fall(&size.name, 1);
            }
        }
        for size in sizes.iter().filter(|size| !is_fixed(&size.values) && !is_fixed(values)) {
            if let (least @ (0 | 1), 2..) = gap(values, &size.values) {
                self.rules(*line, [format!("{name} >= {}", shifted(&size.name, least))]);
            }
        }
        for other in beside.iter().filter(|other| are_alike(element, other)) {
            let differs = || differ(values, &other.values);
            let sign = order(gap(values, &other.values)).or_else(|| differs().then_some("!="));
            self.rules(*line, sign.map(|sign| format!("{name} {sign} {}", other.name)));
            // A start and a length.
            let ends = Vec::from_iter(values.iter().zip(&*other.values).map(|(a, b)| a + b));
            for size in &limits {
                if let (_, most @ -1..=1) = gap(&ends, &size.values) {
                    let limit = shifted(&size.name, most);
                    self.rules(*line, [format!("{} + {name} <= {limit}", other.name)]);
                }
            }
        }
    }
}

/// Small values stay below large ones without being tied to them.
fn are_alike(a: &Numbers, b: &Numbers) -> bool {
    let [(a_least, a_most), (b_least, b_most)] = [a.span(), b.span()];
    let [a_reach, b_reach] = [a_most.max(-a_least), b_most.max(-b_least)];
    a_least <= b_most && b_least <= a_most && a_reach.max(b_reach) <= ALIKE * a_reach.min(b_reach)
}
