//! The token that names one typed case.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::spec::CaseSeed;

/// Any change to what a seed gives needs a new version.
const VERSION: &str = "t1";
pub(super) const LARGEST_SIZE: u64 = 1 << 17;

/// Its numbers mean what those of a spec's seed do, so that one schedule serves both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypedSeed(pub CaseSeed);

impl fmt::Display for TypedSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{VERSION}-{}-{}", self.0.size, self.0.randomness)
    }
}

impl FromStr for TypedSeed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = || {
            let (size, rest) = text.strip_prefix(VERSION)?.strip_prefix('-')?.split_once('-')?;
            Some(CaseSeed::g2(size.parse().ok()?, rest.parse().ok()?))
        };
        let seed = numbers().with_context(|| {
            format!("`{text}` is no seed of a typed case; one looks like `{VERSION}-17-90210`")
        })?;
        ensure!(seed.size <= LARGEST_SIZE, "the size in `{text}` is above {LARGEST_SIZE}");
        Ok(Self(seed))
    }
}
