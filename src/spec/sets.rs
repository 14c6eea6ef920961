//! The sets that an input's lines change and draw from.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::expr::Expr;

pub(crate) type SetId = usize;

/// A member as a row of numbers, in which a string is its length and then its characters.
pub(crate) type Member = SmallVec<[i128; 2]>;

/// What a line does to a set.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    Clear,
    Add(Vec<Expr>),
    /// Takes out one copy, the oldest, if there is any.
    Remove(Vec<Expr>),
    Take(End),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Oldest,
    Newest,
    Least,
    Greatest,
}

#[derive(Default)]
pub(crate) struct Set {
    /// Each copy, with the time at which it came.
    by_value: BTreeSet<(Member, usize)>,
    by_time: BTreeMap<usize, Member>,
    /// The stretches of members whose last numbers are consecutive: the first, and the last number.
    stretches: BTreeMap<Member, i128>,
}

/// All of a spec's sets. They can be rolled back to an earlier time.
#[derive(Default)]
pub(crate) struct Sets {
    sets: Vec<Set>,
    /// Each copy that came or went, with the time at which it came.
    history: Vec<(SetId, Member, usize)>,
}

fn joined(prefix: &[i128], last: i128) -> Member {
    prefix.iter().copied().chain([last]).collect()
}

impl Set {
    pub fn len(&self) -> usize {
        self.by_time.len()
    }

    fn oldest_copy(&self, member: &Member) -> Option<usize> {
        let (found, time) = self.by_value.range((member.clone(), 0)..).next()?;
        (found == member).then_some(*time)
    }

    pub fn has(&self, member: &Member) -> bool {
        self.oldest_copy(member).is_some()
    }

    /// The nearest number, from `from` on in the direction `step`, that follows `prefix` in a member.
    pub fn next_inside(&self, prefix: &[i128], from: i128, step: i128) -> Option<i128> {
        let (member, _) = if step > 0 {
            self.by_value.range((joined(prefix, from), 0)..).next()?
        } else {
            self.by_value.range(..(joined(prefix, from + 1), 0)).next_back()?
        };
        member.strip_prefix(prefix)?.first().copied()
    }

    /// The same for a number that, as the last after `prefix`, makes no member.
    pub fn next_outside(&self, prefix: &[i128], from: i128, step: i128) -> i128 {
        match self.stretch(prefix, from) {
            Some((_, last)) if step > 0 => last + 1,
            Some((first, _)) => first - 1,
            None => from,
        }
    }

    fn stretch(&self, prefix: &[i128], number: i128) -> Option<(i128, i128)> {
        let (start, &last) = self.stretches.range(..=joined(prefix, number)).next_back()?;
        let &[first] = start.strip_prefix(prefix)? else { return None };
        (number <= last).then_some((first, last))
    }

    /// Puts the copy in, or takes it out if it is there.
    fn toggle(&mut self, member: &Member, time: usize) {
        if self.by_time.remove(&time).is_some() {
            self.by_value.remove(&(member.clone(), time));
        } else {
            self.by_time.insert(time, member.clone());
            self.by_value.insert((member.clone(), time));
        }
        let Some((&number, prefix)) = member.split_last() else { return };
        match (self.has(member), self.stretch(prefix, number)) {
            (true, None) => {
                let first = self.stretch(prefix, number - 1).map_or(number, |(first, _)| first);
                let last = self.stretches.remove(&joined(prefix, number + 1)).unwrap_or(number);
                self.stretches.insert(joined(prefix, first), last);
            }
            (false, Some((first, last))) => {
                self.stretches.remove(&joined(prefix, first));
                let rest = [(first, number - 1), (number + 1, last)].into_iter();
                let rest = rest.filter(|(first, last)| first <= last);
                self.stretches.extend(rest.map(|(first, last)| (joined(prefix, first), last)));
            }
            _ => {}
        }
    }
}

impl Sets {
    /// Starts again with so many empty sets.
    pub fn reset(&mut self, count: usize) {
        self.history.clear();
        self.sets.clear();
        self.sets.resize_with(count, Set::default);
    }

    pub fn get(&self, set: SetId) -> &Set {
        &self.sets[set]
    }

    pub fn time(&self) -> usize {
        self.history.len()
    }

    pub fn roll_back(&mut self, time: usize) {
        for (set, member, came) in self.history.drain(time..).rev() {
            self.sets[set].toggle(&member, came);
        }
    }

    fn toggle(&mut self, set: SetId, member: Member, came: usize) {
        self.sets[set].toggle(&member, came);
        self.history.push((set, member, came));
    }

    pub fn add(&mut self, set: SetId, member: Member) {
        self.toggle(set, member, self.time());
    }

    pub fn remove(&mut self, set: SetId, member: Member) {
        if let Some(came) = self.sets[set].oldest_copy(&member) {
            self.toggle(set, member, came);
        }
    }

    /// Says whether there was anything to take.
    pub fn take(&mut self, set: SetId, end: End) -> bool {
        let Set { by_value, by_time, .. } = &self.sets[set];
        let member_at = |(&came, member): (&usize, &Member)| (member.clone(), came);
        let oldest_copy = |(member, _): &(Member, usize)| {
            Some((member.clone(), self.sets[set].oldest_copy(member)?))
        };
        let copy = match end {
            End::Oldest => by_time.first_key_value().map(member_at),
            End::Newest => by_time.last_key_value().map(member_at),
            End::Least => by_value.first().and_then(oldest_copy),
            End::Greatest => by_value.last().and_then(oldest_copy),
        };
        copy.map(|(member, came)| self.toggle(set, member, came)).is_some()
    }
}
