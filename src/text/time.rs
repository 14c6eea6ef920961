//! Times as people write them.

use std::time::Duration;

const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// Such as `500ms`, `1.5s` or `8h`. A bare number is seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    match parsed {
        None => Err("write a time such as 500ms, 2s, 10m or 8h".into()),
        Some(Duration::ZERO) => Err("the time must be above zero".into()),
        Some(time) => Ok(time.min(LONGEST)),
    }
}
