//! The options that say which values of its type a test gets.

use std::fmt::Debug;
use std::ops::RangeBounds;
use std::sync::Arc;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::{Doubts, Test, Typed};
use crate::library::Task;
use crate::typed::{Blueprint, Domain, Scalar};

pub(super) type MakeDomain = Box<dyn Fn(&Arc<Doubts>) -> Result<Domain> + Send + Sync>;
type Assumption<T> = Arc<dyn Fn(&T) -> bool + Send + Sync>;

pub(crate) struct Values<T> {
    pub blueprint: Blueprint<T>,
    /// They are apart, so that each run can count what they refuse.
    assumptions: Vec<Assumption<T>>,
}

impl<T> Default for Values<T> {
    fn default() -> Self {
        Self { blueprint: Blueprint::default(), assumptions: Vec::new() }
    }
}

impl<T: DeserializeOwned + 'static> Values<T> {
    fn domain(&self) -> MakeDomain {
        let (blueprint, assumptions) = (self.blueprint.clone(), self.assumptions.clone());
        Box::new(move |doubts| {
            let (mut blueprint, all, doubts) =
                (blueprint.clone(), assumptions.clone(), Arc::clone(doubts));
            if !all.is_empty() {
                blueprint
                    .assume(move |case| doubts.count_assumption(all.iter().all(|it| it(case))));
            }
            blueprint.domain()
        })
    }
}

impl<T: DeserializeOwned + 'static> Task<T> {
    /// Keeps the integers, floats or characters at or under `path` within a range.
    ///
    /// A path names fields, variants and positions, as `"age"` or `"Insert.0"` do, and `""` is the
    /// whole case. It passes through lists and options.
    ///
    /// ```
    /// gainsay::property("sum", |v: &Vec<i32>| v.iter().sum::<i32>() <= 900)
    ///     .limit("", -9..=9)
    ///     .length("", ..=100)
    ///     .check();
    /// ```
    pub fn limit<N: Scalar>(self, path: &str, range: impl RangeBounds<N>) -> Self {
        self.with_values(|it| it.blueprint.limit(path, range))
    }

    /// Keeps the lengths of the outermost collections and strings at or under `path` within a range.
    pub fn length(self, path: &str, range: impl RangeBounds<usize>) -> Self {
        self.with_values(|it| it.blueprint.length(path, range))
    }

    /// Leaves out the cases for which `holds` is false, in shrinking too.
    ///
    /// It is an error if that is nearly all of them.
    pub fn assume(self, holds: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.with_values(|it| it.assumptions.push(Arc::new(holds)))
    }

    pub(crate) fn of_test<B: Debug + 'static>(name: &str, test: Test<T, B>) -> Self {
        let domain = Values::<T>::default().domain();
        Self::named(name, Some(Typed { test: Arc::new(test), domain }))
    }

    pub(crate) fn with_values(mut self, change: impl FnOnce(&mut Values<T>)) -> Self {
        change(&mut self.values);
        self.parts.typed.iter_mut().for_each(|typed| typed.domain = self.values.domain());
        self
    }
}
