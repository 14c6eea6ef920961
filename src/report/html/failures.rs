//! The page's failures: the smallest of each kind in full, and the others folded away.

use maud::{Markup, html};

use crate::log::{Failure, RunLog};
use crate::text::{Excerpt, count};

pub(super) fn section(log: &RunLog) -> Markup {
    html! {
        @for (at, group) in log.groups().enumerate() {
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
    }
}

fn failure(failure: &Failure) -> Markup {
    html! {
        p.message { (failure.message) }
        div.pair {
            @for (label, part) in failure.parts() {
                figure.wide[!matches!(label, "expected" | "output" | "or else")] {
                    figcaption { (label) }
                    (excerpt(part, if label == "expected" { "good" } else { "bad" }))
                }
            }
        }
        dl.facts {
            @for (label, fact) in failure.facts() {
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
