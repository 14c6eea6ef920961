//! What `scale` measured of one solution.

use serde::{Deserialize, Serialize};

use crate::vocabulary::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub solution: String,
    /// By size. Only the last can have a verdict.
    pub points: Vec<ScalePoint>,
    pub time: Growth,
    pub memory: Growth,
    /// At the last size, if one failed or stands out.
    pub worst_shape: Option<String>,
    pub time_limit: f64,
    pub memory_limit: u64,
    pub sanitized_cases: u64,
}

/// The slowest case of one size, or the one that failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ScalePoint {
    pub size: u64,
    pub shape: String,
    pub bytes: u64,
    pub seconds: f64,
    /// Over all cases of the size, as is the peak of memory.
    pub median_seconds: Option<f64>,
    pub memory: Option<u64>,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Growth {
    /// The power of the size; `None` where it cannot be told from noise.
    pub exponent: Option<f64>,
    /// Such as "about n^2".
    pub words: String,
}
