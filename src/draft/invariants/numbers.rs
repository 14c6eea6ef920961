//! What is true of each integer of one name, taken alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::spec::is_prime;

/// A lower limit up to this is taken as the task's. Above it, it is the generator's own choice.
const SMALL_LIMIT: i128 = 4;
/// A value that comes this often at the end of its range is that end.
const OFTEN: usize = 3;
/// The least of values that are drawn from a wide range is below one part in this many of it.
const NEAR_THE_BOTTOM: i128 = 20;
/// So many values must be alike before they are taken to be of one kind.
pub(super) const ENOUGH_ROWS: usize = 10;
const FEW_VALUES: usize = 4;

/// The integers that one name stood for, and the line of the page that declares it.
#[derive(Clone)]
pub(super) struct Numbers {
    pub name: String,
    pub line: usize,
    pub values: Rc<[i128]>,
}

/// The least and the greatest; zeros if there are none.
pub(super) fn span(values: impl IntoIterator<Item = i128>) -> (i128, i128) {
    let widen = |(least, most): (i128, i128), (value, _)| (least.min(value), most.max(value));
    values.into_iter().map(|value| (value, value)).reduce(widen).unwrap_or_default()
}

/// The value, if there is just one.
pub(super) fn constant<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    values.next().filter(|first| values.all(|value| value == *first))
}

impl Numbers {
    pub fn span(&self) -> (i128, i128) {
        span(self.values.iter().copied())
    }

    /// With a `floor`, it may fall that far.
    pub fn limits(&self, floor: Option<i128>) -> Option<String> {
        let (seen, most) = self.span();
        let is_an_end =
            seen < most && self.values.iter().filter(|&&it| it == seen).count() >= OFTEN;
        let least = match floor {
            Some(_) if is_an_end && seen <= SMALL_LIMIT => seen,
            Some(floor) => seen.min(floor),
            None if !is_an_end && seen <= most / NEAR_THE_BOTTOM => seen.min(1),
            None => seen,
        };
        Some(format!("{least} <= {} <= {most}", self.name))
    }

    /// Such as even, or never 0.
    pub fn kinds(&self) -> Option<String> {
        let (Self { name, values, .. }, (least, most)) = (self, self.span());
        let mut different = BTreeSet::new();
        let is_few = values.iter().all(|&value| {
            different.insert(value);
            different.len() <= FEW_VALUES
        });
        let all = |holds: &dyn Fn(i128) -> bool| values.iter().all(|&value| holds(value));
        if values.len() < ENOUGH_ROWS || most - least < different.len() as i128 {
            None
        } else if least <= 1 && is_few {
            let members = Vec::from_iter(different.iter().map(i128::to_string));
            Some(format!("{name} in {{{}}}", members.join(", ")))
        } else if all(&|value| value > 0 && value.count_ones() == 1) {
            Some(format!("power_of_two({name})"))
        } else if all(&is_prime) {
            Some(format!("prime({name})"))
        } else if least >= 0 && all(&|value| (value - least) % 2 == 0) {
            Some(format!("{name} % 2 == {}", least % 2))
        } else {
            (least < 0 && most > 0 && all(&|value| value != 0)).then(|| format!("{name} != 0"))
        }
    }
}
