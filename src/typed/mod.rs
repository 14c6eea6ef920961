//! Cases that are values of a Rust type.
//!
//! The type's `Deserialize` tells its [`Shape`]. [`Value`]s of that shape are generated and shrunk,
//! and the engine sees each as a line of RON.

mod blueprint;
mod feed;
mod generate;
mod limits;
mod listing;
mod read;
mod recent;
mod seed;
mod shape;
mod shaped;
mod snag;
mod span;
#[cfg(feature = "proptest")]
mod strategy;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod trace;
mod value;

use anyhow::Result;
use serde::de::DeserializeOwned;

pub(crate) use blueprint::Blueprint;
pub(crate) use generate::Generator;
pub use limits::Scalar;
pub(crate) use seed::TypedSeed;
pub(crate) use shape::{ENDLESS, Form, Node, ROOT, Shape};
pub(crate) use shaped::Shaped;
#[cfg(feature = "proptest")]
pub(crate) use strategy::{MakeStrategy, tree_of};
pub(crate) use text::decode;
pub(crate) use value::{Path, Value, word_of_real};

/// All the cases of a typed test.
pub(crate) struct Domain {
    pub supply: Supply,
    refusal: Refusal,
}

/// Why the type or an assumption refuses a text, if one does.
type Refusal = Box<dyn Fn(&[u8]) -> Option<String> + Send + Sync>;

/// Who makes them.
pub(crate) enum Supply {
    Shape(Shaped),
    #[cfg(feature = "proptest")]
    Strategy(MakeStrategy),
}

/// A case that the type takes, and that meets the limits and assumptions.
pub(crate) struct Made {
    pub input: Vec<u8>,
    /// Its greatest length; or its bytes, if a strategy made it.
    pub size: u64,
    /// The rung of its largest number.
    pub magnitude: u8,
}

impl Domain {
    /// With no limits and no assumptions.
    #[cfg(test)]
    pub fn of<T: DeserializeOwned + 'static>() -> Result<Self> {
        Blueprint::<T>::default().domain()
    }

    /// Why a stored input is none of these cases, if it is not.
    pub fn refusal(&self, input: &[u8]) -> Option<String> {
        (self.refusal)(input).or_else(|| match &self.supply {
            Supply::Shape(shaped) => {
                shaped.read(input).is_none().then(|| "it is outside the test's limits".into())
            }
            #[cfg(feature = "proptest")]
            Supply::Strategy(_) => None,
        })
    }

    /// As [`decode`], but quicker on a case that was just made.
    pub fn recall<T: DeserializeOwned>(&self, input: &[u8]) -> Result<T> {
        match &self.supply {
            Supply::Shape(shaped) if let Some(case) = shaped.recall(input) => Ok(case),
            _ => decode(input),
        }
    }

    /// The case that a fuzzer's bytes make, unless it is refused.
    #[allow(clippy::wrong_self_convention)]
    pub fn from_fuzzer(&self, bytes: &[u8]) -> Result<Option<Made>> {
        match &self.supply {
            Supply::Shape(shaped) => shaped.of_bytes(bytes),
            #[cfg(feature = "proptest")]
            Supply::Strategy(make) => {
                let input = tree_of(&make(), crate::digest::quick_hash(bytes))?.input()?;
                Ok(Some(Made { size: input.len() as u64, input, magnitude: 0 }))
            }
        }
    }
}
