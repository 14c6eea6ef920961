//! A run's log, put into words and pages. All of them show the same facts.

mod failure;
#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
mod junit;
mod layout;
mod scaling;
mod summary;
mod table;
#[cfg(feature = "cli")]
mod terminal;
mod trial;

pub(crate) use failure::describe_failure;
pub(crate) use layout::{Palette, labelled, marked};
pub(crate) use summary::describe_search;
#[cfg(feature = "cli")]
pub(crate) use terminal::{Terminal, spinner};

/// The reports of an output folder, by their files' names.
#[cfg(feature = "cli")]
pub(crate) fn files(log: &crate::log::RunLog) -> anyhow::Result<Vec<(&'static str, String)>> {
    Ok(vec![
        ("report.json", log.to_json()),
        ("junit.xml", junit::render(log)?),
        ("report.html", html::render(log)),
    ])
}
