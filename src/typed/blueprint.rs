//! What a test says of its cases, and the [`Domain`] that this makes.

use std::any::type_name;
use std::ops::RangeBounds;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::feed::Feeder;
use super::limits::{Bounds, Limit, Scalar};
use super::shape::Shape;
use super::value::Value;
use super::{Domain, Shaped, Supply, decode, trace};
use crate::text::string_in;

const ADVICE: &str = "give a proptest strategy, or test a plainer type and convert it";

pub(super) type Assumption<T> = Arc<dyn Fn(&T) -> bool + Send + Sync>;

pub(crate) struct Blueprint<T> {
    limits: Vec<Limit>,
    assumption: Option<Assumption<T>>,
    /// Makes the source, given the assumption.
    #[cfg(feature = "proptest")]
    strategy: Option<Arc<dyn Fn(Assumption<T>) -> super::strategy::TextStrategy + Send + Sync>>,
}

impl<T> Default for Blueprint<T> {
    fn default() -> Self {
        Self {
            limits: Vec::new(),
            assumption: None,
            #[cfg(feature = "proptest")]
            strategy: None,
        }
    }
}

impl<T> Clone for Blueprint<T> {
    fn clone(&self) -> Self {
        Self {
            limits: self.limits.clone(),
            assumption: self.assumption.clone(),
            #[cfg(feature = "proptest")]
            strategy: self.strategy.clone(),
        }
    }
}

impl<T: DeserializeOwned + 'static> Blueprint<T> {
    /// Limits the scalars of the range's kind that are at or under a path.
    pub fn limit<N: Scalar>(&mut self, path: &str, range: impl RangeBounds<N>) {
        self.limits.push(Limit { path: path.to_owned(), bounds: N::bounds(range) });
    }

    /// Limits the outermost collections and strings that are at or under a path.
    pub fn length(&mut self, path: &str, range: impl RangeBounds<usize>) {
        self.limits.push(Limit { path: path.to_owned(), bounds: Bounds::of_lengths(range) });
    }

    pub fn assume(&mut self, holds: impl Fn(&T) -> bool + Send + Sync + 'static) {
        let earlier = self.holds();
        self.assumption = Some(Arc::new(move |case| earlier(case) && holds(case)));
    }

    #[cfg(feature = "proptest")]
    pub fn strategy<S>(&mut self, make: impl Fn() -> S + Send + Sync + 'static)
    where
        S: proptest::strategy::Strategy<Value = T> + 'static,
        T: serde::Serialize + std::fmt::Debug,
    {
        self.strategy = Some(Arc::new(move |holds| super::strategy::as_text(make(), holds)));
    }

    pub fn domain(&self) -> Result<Domain> {
        let holds = self.holds();
        let refusal = move |input: &[u8]| {
            let refusal = guarded(|| match decode::<T>(input) {
                Ok(case) => (!holds(&case)).then(|| "`assume` refuses it".to_owned()),
                Err(error) => Some(format!("it does not fit the type `{}`: {error}", name::<T>())),
            });
            refusal.unwrap_or_else(|panic| Some(panic.to_string()))
        };
        Ok(Domain { supply: self.supply()?, refusal: Box::new(refusal) })
    }

    fn holds(&self) -> Assumption<T> {
        self.assumption.clone().unwrap_or_else(|| Arc::new(|_| true))
    }

    fn supply(&self) -> Result<Supply> {
        let holds = self.holds();
        #[cfg(feature = "proptest")]
        if let Some(make) = self.strategy.clone() {
            let why = "`limit` and `length` do not apply to a strategy: put its ranges in it";
            anyhow::ensure!(self.limits.is_empty(), why);
            return Ok(Supply::Strategy(Arc::new(move || make(holds.clone()))));
        }
        let takes = |shape: &Shape, value: &Value| {
            guarded(|| T::deserialize(Feeder { shape, value }).map(drop))
        };
        let mut shape = trace::trace(&takes)
            .map_err(|why| anyhow!("no cases can be made of `{}`: {why}; {ADVICE}", name::<T>()))?;
        for limit in &self.limits {
            let context = || format!("the limit on `{}` of `{}`", limit.path, name::<T>());
            shape = limit.apply(&shape).with_context(context)?;
        }
        let admits = move |shape: &Shape, value: &Value| {
            guarded(|| T::deserialize(Feeder { shape, value }).map(|case| holds(&case)))
        };
        let shaped = Shaped::new(shape, Box::new(admits));
        shaped
            .map(Supply::Shape)
            .with_context(|| format!("no cases can be made of `{}`", name::<T>()))
    }
}

/// Runs the user's code where no function's thread contains a panic.
pub(super) fn guarded<R>(run: impl FnOnce() -> R) -> Result<R> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|panic| {
        let text = string_in(&*panic).unwrap_or("no message");
        anyhow!("`assume`, the strategy or the type's `Deserialize` panicked ({text})")
    })
}

/// Without its modules.
pub(super) fn name<T>() -> String {
    let words = type_name::<T>().split_inclusive(|it: char| "<>,()[]; &".contains(it));
    words.filter_map(|word| word.rsplit("::").next()).collect()
}
