//! A structure that runs through a whole case, and that independent draws would hardly ever give.

use super::detours::Detours;
use super::frequencies::Skew;
use super::pattern::Pattern;
use super::points::Figure;
use super::request::{Aim, Request};
use crate::spec::generate::random::RandomStream;
use crate::spec::generate::seed::Version;
use crate::spec::generate::structures::Structures;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motif {
    Plain,
    /// Most sequences that can take this pattern do.
    Pattern(Pattern),
    Detours(Detours),
}

impl Motif {
    pub fn choose(draw: &mut RandomStream, request: &Request, spec: &Structures) -> Self {
        match request.aim {
            Aim::Full(shape) => {
                return shape.detours.map_or(Self::Pattern(shape.pattern), Self::Detours);
            }
            Aim::Mixed if request.version != Version::G1 && !request.probes_values => {}
            _ => return Self::Plain,
        }
        // The longer a case is, the less chance does by itself.
        let in_twenty = match request.size {
            ..3 => 0,
            3..13 => 3,
            13..40 => 6,
            40..100 => 9,
            _ => 12,
        };
        if !spec.has_sequences || draw.below(20) >= in_twenty {
            return Self::Plain;
        }
        type Choice = fn(&mut RandomStream) -> Motif;
        let kinds: [(u8, Choice); 6] = [
            (if request.size < 13 { 3 } else { 10 }, |draw| {
                Self::Pattern(Pattern::Skewed(Skew::choose(draw)))
            }),
            (5, |_| Self::Pattern(Pattern::Reused)),
            (1, |_| Self::Pattern(Pattern::EveryValue)),
            (if request.size < 13 { 1 } else { 3 }, |_| Self::Pattern(Pattern::Curve)),
            (10 * u8::from(spec.has_points), |draw| {
                Self::Pattern(Pattern::Points(Figure::choose(draw)))
            }),
            (8 * u8::from(spec.has_weights), |draw| Self::Detours(draw.pick(&Detours::ALL))),
        ];
        draw.weighted(&kinds)(draw)
    }
}
