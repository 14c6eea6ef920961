//! `gainsay list`

use anyhow::Result;

use super::{Exit, print};
use crate::setup::bundled;

pub(super) fn run() -> Result<Exit> {
    let line = |name| {
        let first_line = bundled::spec_text(name).and_then(|spec| spec.lines().next());
        format!("{name:20}{}\n", first_line.unwrap_or_default().trim_start_matches(['#', ' ']))
    };
    print(bundled::names().map(line).collect::<String>().as_bytes())
}
