//! Times and sizes, as flags and `gainsay.toml` write them.

use std::time::Duration;

pub(crate) use crate::text::duration;

/// A smaller number with no unit was surely not meant as bytes.
const LEAST_BARE_SIZE: f64 = 4096.0;

/// A time limit, or a factor for one that is set elsewhere. Settings that are merged may give both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timeout {
    pub time: Option<Duration>,
    pub factor: Option<f64>,
}

impl Timeout {
    pub fn over(self, farther: Self) -> Self {
        Self { time: self.time.or(farther.time), factor: self.factor.or(farther.factor) }
    }
}

impl From<Duration> for Timeout {
    fn from(time: Duration) -> Self {
        Self { time: Some(time), factor: None }
    }
}

/// A time, or a factor such as `3x`.
pub(super) fn timeout(text: &str) -> Result<Timeout, String> {
    let Some(factor) = text.trim().strip_suffix(['x', 'X', '×']) else {
        return duration(text).map(Timeout::from);
    };
    let factor = factor.trim().parse().ok().filter(|it| (0.01..=1000.0).contains(it));
    let factor = factor.ok_or("write a factor from 0.01x to 1000x, such as 3x")?;
    Ok(Timeout { time: None, factor: Some(factor) })
}

/// Such as `64K`, `256MB` or `1.5GiB`, all in powers of 1024.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let advice = || "write a size with its unit, such as 64K, 256M or 1G".to_owned();
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let number: f64 = number.trim().parse().map_err(|_| advice())?;
    let shift = match unit {
        "" if number >= LEAST_BARE_SIZE => 0,
        "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return Err(advice()),
    };
    let bytes = number * (1u64 << shift) as f64;
    if (1.0..=(1u64 << 44) as f64).contains(&bytes) {
        Ok(bytes as u64)
    } else {
        Err("the size must be from 1B to 16384G".into())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn times_take_units_fractions_and_bare_seconds() {
        assert_eq!(duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(duration("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(duration("1h 30m"), Ok(Duration::from_secs(5400)));
        for bad in ["0", "-1", "nan", "soon", ""] {
            assert!(duration(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_timeout_may_be_a_factor() {
        assert_eq!(timeout("1.5x"), Ok(Timeout { time: None, factor: Some(1.5) }));
        assert_eq!(timeout("3"), Ok(Duration::from_secs(3).into()));
        for bad in ["0x", "-2x", "x", "nanx", "1e9x", "2sx"] {
            assert!(timeout(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_small_size_without_a_unit_is_refused() {
        assert_eq!(size("256M"), Ok(256 << 20));
        assert_eq!(size("1.5 GiB"), Ok(3 << 29));
        assert_eq!(size("1048576"), Ok(1 << 20));
        for bad in ["256", "0M", "-1G", "M", "1X"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
