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

/// Such as "0.3 ms", "42 ms" or "1.50 s".
pub(crate) fn short_time(seconds: f64) -> String {
    match seconds {
        ..0.00995 => format!("{:.1} ms", seconds * 1000.0),
        ..0.9995 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{seconds:.2} s"),
    }
}

/// Such as "4.2 s", "12 min 5 s" or "8 h 0 min".
pub(crate) fn long_time(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..100 => format!("{seconds:.1} s"),
        whole @ ..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}
