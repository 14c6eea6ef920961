//! Where a case's integers lie.

use super::Generator;
use crate::spec::anatomy::RandomStream;
use crate::typed::shape::{Form, Id};
use crate::typed::span::Span;

#[derive(Clone, Copy)]
pub(super) enum Spread {
    /// Among a few neighbours, so that they collide.
    Dense(Anchor, u128),
    Uniform,
    /// Every number of bits is as likely.
    Logarithmic,
    /// At and beside the ends of the range, zero, and the powers of two and of ten.
    Edges,
    /// Small multiples of a power of two, and their neighbours.
    Strided(u32),
    /// Bytes that are text; any other integers are mixed.
    Text,
    /// Each number has a spread of its own.
    Mixed,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    FromZero,
    AroundZero,
    Low,
    High,
    /// Around two to this power, modulo the bits that there are.
    Power(u32),
}

impl Spread {
    pub fn draw(random: &mut RandomStream, size: u64) -> Self {
        let size = u128::from(size);
        let width = random.pick(&[1, 2, 3, 4, 7, 10, 16, size, size, 2 * size, 40, 100, 300, 1000]);
        let power = random.below(128) as u32;
        random.weighted(&[
            (7, Self::Dense(Anchor::FromZero, width)),
            (3, Self::Dense(Anchor::AroundZero, width.max(2))),
            (1, Self::Dense(Anchor::Low, width)),
            (2, Self::Dense(Anchor::High, width)),
            (2, Self::Dense(Anchor::Power(power), width)),
            (4, Self::Uniform),
            (3, Self::Logarithmic),
            (3, Self::Edges),
            (1, Self::Strided(power)),
            (2, Self::Text),
            (4, Self::Mixed),
        ])
    }
}

pub(super) fn up_to(random: &mut RandomStream, most: u128) -> u128 {
    if most < 1 << 100 {
        return random.below(most as i128 + 1) as u128;
    }
    let word = (random.below(1 << 64) as u128) << 64 | random.below(1 << 64) as u128;
    most.checked_add(1).map_or(word, |count| word % count)
}

fn bits_of(span: Span) -> u32 {
    let furthest = span.distance(span.low).0.max(span.distance(span.high()).0);
    (u128::BITS - furthest.leading_zeros()).max(1)
}

fn dense(random: &mut RandomStream, span: Span, anchor: Anchor, width: u128) -> i128 {
    let (width, origin) = (width.min(span.width), span.offset(span.origin()));
    let start = match anchor {
        Anchor::FromZero => origin,
        Anchor::AroundZero => origin.saturating_sub(width / 2),
        Anchor::Low => 0,
        Anchor::High => span.width,
        Anchor::Power(power) => {
            origin.saturating_add(1 << (power % bits_of(span))).saturating_sub(width / 2)
        }
    };
    span.at(start.min(span.width - width) + up_to(random, width))
}

/// So far from the origin, on either side.
fn away(random: &mut RandomStream, span: Span, distance: u128) -> i128 {
    let goes_down = span.low < span.origin() && (span.high() == span.origin() || random.one_in(2));
    match goes_down {
        true => span.origin().wrapping_sub_unsigned(distance),
        false => span.origin().wrapping_add_unsigned(distance),
    }
}

fn edge(random: &mut RandomStream, span: Span) -> i128 {
    let (bits, step) = (bits_of(span), random.pick(&[0, 0, 0, 1, 1, 2]));
    let distance = match random.below(8) {
        0 => return span.origin().wrapping_add(random.between(-1, 2)),
        1 => return span.low.wrapping_add(step),
        2 | 3 => return span.high().wrapping_sub(step),
        4 => 10u128.pow(random.below(i128::from(bits) * 3 / 10 + 1) as u32),
        // The ends of the narrower types.
        5 => 1 << (random.pick(&[7, 8, 15, 16, 31, 32, 53, 63, 64]) % bits),
        _ => 1 << random.below(bits.into()),
    };
    away(random, span, distance).wrapping_add(random.between(-1, 1))
}

impl Generator<'_, '_> {
    pub(super) fn int(&mut self, id: Id) -> i128 {
        self.int_in(id, self.shape[id].span)
    }

    /// By the habits of this node.
    pub(super) fn int_in(&mut self, id: Id, span: Span) -> i128 {
        let span = span.within(self.cap);
        let echo =
            (!self.ints.is_empty() && self.has_chance(self.echoes.scalar)).then(|| self.kin());
        let word = echo.filter(|&word| span.contains(word)).unwrap_or_else(|| {
            let spread = self.spread_of(id);
            span.wrap(self.spread_over(id, span, spread))
        });
        self.ints.push(word);
        word
    }

    pub(super) fn spread_of(&mut self, id: Id) -> Spread {
        *self.habits[id].spread.get_or_insert_with(|| {
            match !self.is_plain && self.random.one_in(4) {
                true => Spread::draw(&mut self.random, self.size),
                false => self.spread,
            }
        })
    }

    /// The result may lie a little outside the span.
    fn spread_over(&mut self, id: Id, span: Span, spread: Spread) -> i128 {
        let random = &mut self.random;
        match spread {
            Spread::Dense(anchor, width) => dense(random, span, anchor, width),
            Spread::Uniform => span.at(up_to(random, span.width)),
            // So narrow a range holds indices or labels, and not amounts.
            Spread::Logarithmic if span.width < u8::MAX.into() => {
                span.at(up_to(random, span.width))
            }
            Spread::Logarithmic => {
                let top = 1 << random.below(bits_of(span).into());
                let distance = top + up_to(random, top - 1) - u128::from(random.one_in(4));
                away(random, span, distance)
            }
            Spread::Edges => edge(random, span),
            Spread::Strided(power) => {
                let multiple = up_to(random, 4) << (power % bits_of(span));
                away(random, span, multiple).wrapping_add(random.pick(&[0, 0, 0, 1, -1]))
            }
            Spread::Text if self.shape[id].form == Form::BYTE => self.letter() as i128,
            Spread::Text | Spread::Mixed => {
                let spread = Spread::draw(random, self.size);
                self.spread_over(id, span, spread)
            }
        }
    }

    /// An earlier integer or length, or a simple function of some.
    fn kin(&mut self) -> i128 {
        let random = &mut self.random;
        let recent = &self.ints[self.ints.len().saturating_sub(random.pick(&[1, 4, usize::MAX]))..];
        let word = random.pick(recent);
        match random.below(16) {
            0..8 => word,
            8..12 => word.wrapping_add(random.pick(&[1, -1])),
            12 => word.wrapping_add(random.between(-8, 8)),
            13 => word.wrapping_neg(),
            14 => word.wrapping_add(random.pick(&self.ints)),
            _ => word ^ 1 << random.below(i128::from(word.unsigned_abs().max(128).ilog2()) + 1),
        }
    }
}
