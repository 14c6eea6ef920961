//! Where a case's floating-point numbers lie.

use std::f64::consts::{E, PI};

use super::Generator;
use super::ints::{Anchor, Spread};
use crate::spec::anatomy::RandomStream;
use crate::typed::shape::{Form, Id, Node};

/// How often a number is drawn again because it is outside its limits.
const TRIES: usize = 3;

fn fraction(random: &mut RandomStream) -> f64 {
    random.below(1 << 53) as f64 / (1u64 << 53) as f64
}

fn either_sign(random: &mut RandomStream, real: f64) -> f64 {
    if random.one_in(2) { -real } else { real }
}

/// It is exact on every machine, which `powi` is not.
fn power_of_two(exponent: i128) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

fn edge(random: &mut RandomStream, node: &Node) -> f64 {
    let of_the_type = match node.form {
        Form::F32 => [f32::MAX, f32::MIN_POSITIVE, f32::EPSILON, f32::from_bits(1)].map(f64::from),
        _ => [f64::MAX, f64::MIN_POSITIVE, f64::EPSILON, f64::from_bits(1)],
    };
    let real = match random.below(8) {
        0 | 1 if let Some((low, high)) = node.reals => return random.pick(&[low, high]),
        0 | 1 => random.pick(&[f64::NAN, f64::INFINITY]),
        2 | 3 => 0.0,
        4 | 5 => random.pick(&of_the_type),
        6 => power_of_two(random.pick(&[7, 8, 16, 23, 24, 31, 32, 52, 53, 63, 64])),
        _ => random.pick(&[1.0, 1.0, 0.5, 0.1, 1.0 / 3.0, PI, E, 1e-9, 1e9, 1e15, 1e21]),
    };
    either_sign(random, real)
}

fn beside(random: &mut RandomStream, node: &Node, real: f64) -> f64 {
    match (node.form, random.one_in(2)) {
        (Form::F32, true) => (real as f32).next_up().into(),
        (Form::F32, false) => (real as f32).next_down().into(),
        (_, true) => real.next_up(),
        (_, false) => real.next_down(),
    }
}

impl Generator<'_, '_> {
    pub(super) fn real(&mut self, id: Id) -> f64 {
        let (node, cap) = (&self.shape[id], self.cap as f64);
        let limits = match (node.reals, self.cap) {
            (limits, u128::MAX) => limits,
            (None, _) => Some((-cap, cap)),
            (Some((low, high)), _) => {
                let origin = 0f64.clamp(low, high);
                Some((low.max(origin - cap), high.min(origin + cap)))
            }
        };
        let is_allowed = |real: &f64| limits.is_none_or(|(low, high)| (low..=high).contains(real));
        let drawn = (0..TRIES).map(|_| node.rounded(self.unlimited_real(id))).find(is_allowed);
        let real = drawn.unwrap_or_else(|| {
            let (low, high) = limits.unwrap_or_default();
            let (share, finite) =
                (fraction(&mut self.random), |it: f64| it.clamp(f64::MIN, f64::MAX));
            let real = node.rounded(finite(low) * (1.0 - share) + finite(high) * share);
            node.reals.map_or(real, |(low, high)| real.clamp(low, high))
        });
        self.reals.push(real);
        real
    }

    fn unlimited_real(&mut self, id: Id) -> f64 {
        let node = &self.shape[id];
        if !self.reals.is_empty() && self.has_chance(self.echoes.scalar) {
            let real = self.random.pick(&self.reals);
            return match self.random.below(4) {
                0 | 1 => real,
                2 => -real,
                _ => beside(&mut self.random, node, real),
            };
        }
        let (mut spread, random) = (self.spread_of(id), &mut self.random);
        loop {
            return match spread {
                Spread::Dense(anchor, width) => {
                    let step = random.below(width as i128 + 1) as f64;
                    match anchor {
                        Anchor::FromZero => step,
                        Anchor::AroundZero => either_sign(random, step) / 2.0,
                        Anchor::Low | Anchor::High => either_sign(random, step) / 10.0,
                        Anchor::Power(power) => power_of_two((power % 64).into()) + step,
                    }
                }
                Spread::Uniform if node.form == Form::F32 => {
                    f32::from_bits(random.below(1 << 32) as u32).into()
                }
                Spread::Uniform => f64::from_bits(random.below(1 << 64) as u64),
                Spread::Logarithmic => {
                    let real = (1.0 + fraction(random)) * power_of_two(random.between(-40, 70));
                    either_sign(random, real)
                }
                Spread::Edges if random.one_in(8) => {
                    let real = edge(random, node);
                    beside(random, node, real)
                }
                Spread::Edges => edge(random, node),
                Spread::Strided(power) => fraction(random) * power_of_two((power % 12).into()),
                Spread::Text => fraction(random),
                Spread::Mixed => {
                    spread = Spread::draw(random, self.size);
                    continue;
                }
            };
        }
    }
}
