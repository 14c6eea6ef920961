//! Gives a column the values that it must hold, and moves as few as it can.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flaws::counted;
use super::{Arrangement, Demand, column};
use crate::spec::domain::Domain;
use crate::spec::state::State;

impl Arrangement {
    /// The second column, as near to `wanted` as the demand allows, where it says which values that
    /// holds. Its loop has just begun.
    pub fn mended(&self, state: &State, wanted: &[i128]) -> Option<Vec<i128>> {
        let [first, second] = self.columns;
        let len = state.cursors[state.model.vars[second].block].count as usize;
        match self.demand(state) {
            Demand::Rearranged => Some(drawn_from(counted(column(state, first)), wanted)),
            Demand::Frequency { least, most } => Some(
                with_frequencies(wanted, len, [least, most], &state.steady_domain(second))
                    .unwrap_or_default(),
            ),
            _ => None,
        }
    }
}

/// `len` members of the domain, each of which occurs from `least` to `most` times.
pub(crate) fn with_frequencies(
    wanted: &[i128],
    len: usize,
    [least, most]: [i128; 2],
    domain: &Domain,
) -> Option<Vec<i128>> {
    let [least, most] = [least.max(1), most].map(|limit| limit.clamp(0, len as i128 + 1) as usize);
    if most < least {
        return None;
    }
    // Where some values must go, those out of range go first.
    let kept = wanted.iter().filter(|&&value| wanted.len() <= len || domain.contains(value));
    let wanted: Vec<i128> =
        kept.take(len).map(|&value| domain.nearest(value)).collect::<Option<_>>()?;
    let mut stock = counted(&wanted);
    stock.sort_by_key(|&(_, count)| Reverse(count));
    stock.truncate(len / least);
    let (used, members) = (FxHashSet::from_iter(&wanted), domain.len());
    let middle = domain.rank(stock.first().map_or(0, |&(commonest, _)| commonest));
    let ranks = (0..=members).flat_map(|step| [middle + step, middle - step - 1]);
    let unused = ranks.filter(|rank| (0..members).contains(rank)).map(|rank| domain.nth(rank));
    let lacking = len.div_ceil(most).saturating_sub(stock.len());
    stock
        .extend(unused.filter(|value| !used.contains(value)).take(lacking).map(|value| (value, 0)));

    stock.iter_mut().for_each(|(_, count)| *count = (*count).clamp(least, most));
    let mut total: usize = stock.iter().map(|&(_, count)| count).sum();
    for (_, count) in &mut stock {
        let others = total - *count;
        *count = len.saturating_sub(others).clamp(least, most);
        total = others + *count;
    }
    (total == len).then(|| drawn_from(stock, &wanted))
}

/// All of the stock. Each wanted value keeps its place while the stock lasts.
fn drawn_from(stock: Vec<(i128, usize)>, wanted: &[i128]) -> Vec<i128> {
    let len = stock.iter().map(|&(_, count)| count).sum();
    let mut left = FxHashMap::from_iter(stock.iter().copied());
    let mut take = |value: &&i128| {
        left.get_mut(*value)
            .is_some_and(|count| count.checked_sub(1).map(|less| *count = less).is_some())
    };
    // A place that is given up closes, as long as there are too many.
    let mut spare = wanted.len().saturating_sub(len);
    let places = wanted.iter().map(|value| Some(value).filter(&mut take).copied());
    let mut places = Vec::from_iter(places.filter(|place| {
        place.is_some() || spare.checked_sub(1).map(|less| spare = less).is_none()
    }));
    places.resize(len, None);
    let mut rest = stock.iter().flat_map(|(value, _)| std::iter::repeat_n(*value, left[value]));
    places.into_iter().filter_map(|place| place.or_else(|| rest.next())).collect()
}
