//! Leads a walk to the values that sets and computed indices call for, which no domain can tell.
//!
//! It adds nothing to the meaning: whatever it leads to is still checked.

use super::domain::{Domain, Range};
use super::expr::{Expr, INFINITY};
use super::model::{BlockId, Format, NodeKind, VarId};
use super::sets::{Change, End, Member, SetId};
use super::state::{Cursor, Gap, State};

/// Up to so many members are listed as a domain. Of more, the checks pick the right values.
const MOST_LISTED: usize = 256;
/// How often a search for a value that several sets and a domain all allow moves on.
const MOST_LEAPS: usize = 64;

/// How a source is led to the members of a set.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steering {
    /// It has its values already.
    Off,
    /// Its domain lists them.
    Listed,
    /// Its value is moved to the nearest.
    Nearest,
}

/// A variable is part of something that must be in a set, or must not.
#[derive(Clone, Debug)]
pub(crate) struct Membership {
    pub set: SetId,
    /// The parts before it, which are known by then.
    pub before: Vec<Expr>,
    pub is_inside: bool,
}

/// `a[p[i]] == x`: the element in round `round` of an array is `value`, for each round of `over`.
#[derive(Clone, Debug)]
pub(crate) struct Pin {
    pub over: Option<BlockId>,
    pub round: Expr,
    pub value: Expr,
}

impl State<'_> {
    pub fn member(&self, parts: &[Expr]) -> Result<Member, Gap> {
        let mut member = Member::new();
        for part in parts {
            if let Expr::Text(_) | Expr::Quoted(_) = part {
                let letters = self.text(part)?;
                member.push(letters.len() as i128);
                member.extend_from_slice(letters);
            } else {
                member.push(self.eval(part)?);
            }
        }
        Ok(member)
    }

    pub fn is_placed(&self, set: SetId, parts: &[Expr], is_inside: bool) -> bool {
        match self.member(parts) {
            Ok(member) => self.sets.get(set).has(&member) == is_inside,
            Err(gap) => gap == Gap::Missing,
        }
    }

    pub fn change(&mut self, set: SetId, change: &Change) {
        match change {
            Change::Clear => while self.sets.take(set, End::Newest) {},
            Change::Add(parts) => {
                if let Ok(member) = self.member(parts)
                    && (self.model.sets[set].has_copies || !self.sets.get(set).has(&member))
                {
                    self.sets.add(set, member);
                }
            }
            Change::Remove(parts) => {
                self.member(parts).into_iter().for_each(|member| self.sets.remove(set, member));
            }
            Change::Take(end) => _ = self.sets.take(set, *end),
        }
    }

    /// Works out the pinned elements of a loop that is about to start.
    pub fn pin(&mut self, block: BlockId) {
        let model = self.model;
        let var = match model.blocks[block].nodes.last().map(|node| &node.kind) {
            Some(&NodeKind::Value(var)) if !model.vars[var].pins.is_empty() => var,
            _ => return,
        };
        let own = self.cursors[block];
        let mut pinned = vec![None; own.count as usize];
        for Pin { over, round, value } in &model.vars[var].pins {
            let rounds = match *over {
                Some(over) if over == block => own.start..own.start + pinned.len(),
                Some(over) => {
                    self.values.rounds(over, self.cursors[model.blocks[over].parent].round)
                }
                None => 0..1,
            };
            let (start, count) = (rounds.start, rounds.len() as i128);
            for at in rounds {
                over.iter().for_each(|&it| self.cursors[it] = Cursor { round: at, start, count });
                let round = self.eval(round).ok().and_then(|round| usize::try_from(round).ok());
                if let Some(element) = round.and_then(|round| pinned.get_mut(round)) {
                    *element = self.eval(value).ok().or(*element);
                }
            }
        }
        self.cursors[block] = own;
        self.pinned[var] = pinned;
    }

    /// Drops the values that cannot lead to a valid case.
    pub fn steer(&self, var: VarId, domain: &mut Domain, steering: Steering) {
        let own = &self.model.vars[var];
        if let Format::Selector(branches) = &own.format {
            let closed = (0..).zip(branches).filter(|(_, branch)| !self.is_open(**branch));
            closed.for_each(|(at, _)| domain.remove(at));
        }
        if let Some(&Some(value)) = self.pinned[var].get(self.index(own.block)) {
            domain.keep(Range::point(value));
        }
        if !own.memberships.iter().any(|it| it.is_inside) {
            return;
        }
        let next = |from: i128, step| self.next_allowed(var, domain, from, step);
        let ends = next(-INFINITY, 1).zip(next(INFINITY, -1));
        let members = std::iter::successors(ends.map(|(low, _)| low), |it| next(it + 1, 1));
        let most = if steering == Steering::Listed { MOST_LISTED } else { 0 };
        let listed = Vec::from_iter(members.take(most).map(Range::point));
        match ends {
            Some((low, high)) if listed.len() == most => domain.keep(Range::new(low, high)),
            _ => domain.keep_any(&listed),
        }
    }

    /// The value nearest to `wanted` that the variable's sets allow.
    pub fn nearest_allowed(&self, var: VarId, domain: &Domain, wanted: i128) -> i128 {
        let both = [1, -1].into_iter().filter_map(|it| self.next_allowed(var, domain, wanted, it));
        both.min_by_key(|value| (value - wanted).abs()).unwrap_or(wanted)
    }

    /// No value between `from` and the result is allowed; the result is, unless the search gave up.
    fn next_allowed(&self, var: VarId, domain: &Domain, from: i128, step: i128) -> Option<i128> {
        let in_domain = |it| if step > 0 { domain.ceiling(it) } else { domain.floor(it) };
        let mut value = in_domain(from)?;
        for _ in 0..MOST_LEAPS {
            let before = value;
            for membership in &self.model.vars[var].memberships {
                let Some(prefix) = self.prefix(var, membership) else { continue };
                let set = self.sets.get(membership.set);
                value = in_domain(match membership.is_inside {
                    true => set.next_inside(&prefix, value, step)?,
                    false => set.next_outside(&prefix, value, step),
                })?;
            }
            if value == before {
                break;
            }
        }
        Some(value)
    }

    /// The numbers of a member that come before this value. `None` if they say nothing about it.
    fn prefix(&self, var: VarId, membership: &Membership) -> Option<Member> {
        let mut prefix = self.member(&membership.before).ok()?;
        let own = &self.model.vars[var];
        if own.format == Format::Char {
            let Cursor { start, count, .. } = self.cursors[own.block];
            let letters = &self.values.columns[var][start..];
            if !membership.is_inside && letters.len() as i128 + 1 < count {
                return None;
            }
            prefix.push(count);
            prefix.extend_from_slice(letters);
        }
        Some(prefix)
    }

    /// Whether the sets are of sizes that the first line of a branch can do with.
    fn is_open(&self, branch: BlockId) -> bool {
        let mut is_first = true;
        for node in &self.model.blocks[branch].nodes {
            let (var, set) = match node.kind {
                NodeKind::Begin | NodeKind::Literal(_) => continue,
                NodeKind::Value(var) if let Some(set) = self.model.vars[var].size_of => (var, set),
                _ => break,
            };
            // The rules of a later size may read an earlier one, which is not stored yet.
            let sizes = if is_first { &self.domain(var) } else { &self.analysis.vars[var].domain };
            if !sizes.contains(self.sets.get(set).len() as i128) {
                return false;
            }
            is_first = false;
        }
        true
    }
}
