//! The page's failures: the smallest of each unexpected kind in full, and the others folded away.

use maud::{Markup, html};

use crate::log::{Failure, Group, RunLog};
use crate::report::failure::{Facts, GUESS_TITLE, Parts};
use crate::text::{Excerpt, count};

pub(super) fn section(log: &RunLog) -> Markup {
    let unexpected = Vec::from_iter(log.tasks.iter().flat_map(|task| log.unexpected(task)));
    let is_unexpected = |group: &Group| unexpected.iter().any(|it| std::ptr::eq(*it, group));
    let (in_full, folded): (Vec<_>, Vec<_>) =
        log.groups().enumerate().partition(|(_, group)| is_unexpected(group));
    html! {
        @for (at, group) in in_full {
            @let (least, others) = (group.least(), &group.failures[1..]);
            section.failure id={ "failure-" (at) } {
                h2 {
                    @if log.tasks.len() > 1 { (least.task) " " }
                    code { (least.solution) } ": " span.bad { (least.verdict) }
                }
                (failure(least))
                @for other in others {
                    details {
                        summary { "Another input: " (count(other.input.tokens, "token")) ", " (count(other.hits, "hit")) }
                        (failure(other))
                    }
                }
            }
        }
        @for (at, group) in folded {
            details id={ "failure-" (at) } {
                summary {
                    @if log.tasks.len() > 1 { (group.least().task) " " }
                    code { (group.least().solution) } ": " (group.verdict)
                }
                (failure(group.least()))
            }
        }
    }
}

fn failure(failure: &Failure) -> Markup {
    html! {
        (details(&failure.message, failure.parts(), failure.facts()))
        @if let Some(guess) = &failure.guess {
            h3 { (GUESS_TITLE) }
            (details(&guess.message, guess.parts(), guess.facts()))
        }
    }
}

fn details(message: &str, parts: Parts, facts: Facts) -> Markup {
    html! {
        p.message { (message) }
        div.pair {
            @for (label, part) in parts {
                figure.wide[!matches!(label, "expected" | "output" | "or else")] {
                    figcaption { (label) }
                    (excerpt(part, if label == "expected" { "good" } else { "bad" }))
                }
            }
        }
        dl.facts {
            @for (label, fact) in facts {
                dt { (label) }
                dd { @if label == "replay" { code.command { (fact) } } @else { (fact) } }
            }
        }
    }
}

/// The text, with its first difference marked.
fn excerpt(excerpt: &Excerpt, class: &str) -> Markup {
    let text = &excerpt.text;
    let marked = excerpt
        .mark
        .clone()
        .and_then(|it| Some((text.get(..it.start)?, text.get(it.clone())?, text.get(it.end..)?)));
    html! {
        // Inside `code`, a browser keeps a line break that starts the text.
        pre { code {
            @match marked {
                _ if excerpt.bytes == 0 => span.faint { "(nothing)" },
                Some((before, inside, after)) => { (before) mark.(class) { (inside) } (after) },
                None => (text),
            }
        } }
    }
}
