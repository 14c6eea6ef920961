//! A run's log, put into words and pages. All of them show the same facts.

#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
mod junit;
mod scaling;
mod table;
#[cfg(feature = "cli")]
mod terminal;
mod trial;
mod words;

#[cfg(feature = "cli")]
pub(crate) use terminal::{Terminal, spinner};
pub(crate) use words::{Palette, describe_failure, describe_task, labelled, marked};

/// The reports of an output folder, by their files' names.
#[cfg(feature = "cli")]
pub(crate) fn files(log: &crate::log::RunLog) -> anyhow::Result<Vec<(&'static str, String)>> {
    Ok(vec![
        ("report.json", log.to_json()),
        ("junit.xml", junit::render(log)?),
        ("report.html", html::render(log)),
    ])
}
