//! The cases of a shape: those of its values that the type takes and the assumptions allow.

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;

use super::Made;
use super::feed::Feeder;
use super::generate::Generator;
use super::read::Reader;
use super::recent::Recent;
use super::seed::{LARGEST_SIZE, TypedSeed};
use super::shape::{ENDLESS, Form, ROOT, Shape};
use super::snag::{Cause, Snag};
use super::text::{Written, encode, options};
use super::trace::complaint;
use super::value::{Path, Value};
use crate::spec::anatomy::{RandomStream, magnitude_rung};
use crate::spec::{CaseSeed, Schedule};

/// How long collections grow unless a limit says more.
const TOP_SIZE: u64 = 8192;
const TOP_SIZE_OF_A_FUZZER: i128 = 256;
const HEAVIEST: u64 = 1 << 20;
/// How many refused parts of a case are drawn again, before its lists are cut short at them.
const REPAIRS: usize = 48;
const CUTS: usize = 8;
/// How many seeds are tried when a test starts, and how many if none of those gives a case.
const TRIALS: (u64, u64) = (16, 2000);

/// Whether the type takes a value, and then whether the assumptions hold. An error is a panic.
type Admits = Box<dyn Fn(&Shape, &Value) -> Result<Result<bool, Snag>> + Send + Sync>;

pub(crate) struct Shaped {
    pub shape: Shape,
    admits: Admits,
    recent: Recent,
}

impl Shaped {
    pub(super) fn new(shape: Shape, admits: Admits) -> Result<Self> {
        ensure!(shape[ROOT].weight != ENDLESS, "within its limits it has no finite value");
        let is_light = |weight| weight <= HEAVIEST || weight == ENDLESS;
        ensure!(
            shape.nodes.iter().all(|node| is_light(node.weight)),
            "its least lengths make a case of more than {HEAVIEST} values"
        );
        let (shaped, mut has_a_value) = (Self { shape, admits, recent: Recent::new() }, false);
        for trial in 0..TRIALS.1 {
            let random = RandomStream::seeded(trial, 0);
            let generator = &mut Generator::new(&shaped.shape, random, 1 + trial % 8);
            has_a_value |= shaped.draw(generator)?.is_some();
            if has_a_value && (trial >= TRIALS.0 || shaped.shape[ROOT].weight > TOP_SIZE) {
                return Ok(shaped);
            }
        }
        bail!("no value was found that is within its limits and that its `Deserialize` takes")
    }

    pub fn schedule(&self) -> Schedule {
        let (mut size, mut magnitude) = (1, 0);
        for node in &self.shape.nodes {
            let is_open = node.span.high() == node.form.span().high();
            if node.is_recursive || (node.form.is_collection() && is_open) {
                size = size.max(TOP_SIZE);
            } else if node.form.is_collection() {
                size = size.max(node.span.width as u64);
            } else if node.form.is_int() {
                magnitude = magnitude.max(node.span.width);
            } else if node.form.is_real() {
                magnitude = u128::MAX;
            }
        }
        Schedule::new(size.min(LARGEST_SIZE), magnitude.try_into().unwrap_or(i128::MAX))
    }

    /// `None` if what the seed gives is refused.
    pub fn make(&self, TypedSeed(seed): TypedSeed) -> Result<Option<Made>> {
        let CaseSeed { size, randomness, .. } = seed;
        let random = RandomStream::seeded(randomness, size);
        self.made_by(Generator::new(&self.shape, random, size).reaching(seed.reach()))
    }

    pub(super) fn of_bytes(&self, bytes: &[u8]) -> Result<Option<Made>> {
        let mut random = RandomStream::from_bytes(bytes);
        let size = 1 + random.logarithmic(TOP_SIZE_OF_A_FUZZER) as u64;
        self.made_by(Generator::new(&self.shape, random, size))
    }

    /// The case at a place below the shape's count.
    pub fn nth(&self, place: u64) -> Option<Made> {
        let mut value = self.shape.nth(ROOT, place);
        let input = self.shape.fit(ROOT, &mut value).then(|| self.text_if_admitted(&value))??;
        Some(self.made(value, input))
    }

    /// `None` if the text is no value within the limits.
    pub fn read(&self, input: &[u8]) -> Option<Value> {
        let mut value = options().from_bytes_seed(input, Reader(&self.shape, ROOT)).ok()?;
        self.drop_repeated_keys(&mut value);
        self.shape.fit(ROOT, &mut value).then_some(value)
    }

    pub(super) fn recall<T: DeserializeOwned>(&self, input: &[u8]) -> Option<T> {
        T::deserialize(Feeder { shape: &self.shape, value: &self.recent.take(input)? }).ok()
    }

    /// For a value that fits the shape.
    pub fn text_if_admitted(&self, value: &Value) -> Option<Vec<u8>> {
        let is_admitted = matches!((self.admits)(&self.shape, value), Ok(Ok(true)));
        is_admitted.then(|| self.text(value).ok())?
    }

    fn text(&self, value: &Value) -> Result<Vec<u8>> {
        encode(&Written(&self.shape, value)).context("a case cannot be written as RON")
    }

    fn made_by(&self, mut generator: Generator) -> Result<Option<Made>> {
        let Some((value, true)) = self.draw(&mut generator)? else { return Ok(None) };
        let input = self.text(&value)?;
        Ok(Some(self.made(value, input)))
    }

    /// A value that the type takes, and whether the assumptions hold of it.
    fn draw(&self, generator: &mut Generator) -> Result<Option<(Value, bool)>> {
        let mut value = generator.value(ROOT);
        for attempt in 0..REPAIRS + CUTS {
            if !self.shape.fit(ROOT, &mut value) {
                break;
            }
            let text =
                || String::from_utf8_lossy(&self.text(&value).unwrap_or_default()).into_owned();
            let verdict = (self.admits)(&self.shape, &value);
            let snag = match verdict.with_context(|| format!("on {:.200}", text().trim_end()))? {
                Ok(holds) => return Ok(Some((value, holds))),
                Err(snag @ Snag { cause: Cause::Refused(_), .. }) => snag,
                Err(snag) => return Err(complaint(&self.shape, &value, &snag)),
            };
            if attempt < REPAIRS {
                let refused = value.at(&snag.path()).clone();
                let other = generator.fresh(refused.node);
                replace(&mut value, &refused, &other);
                self.drop_repeated_keys(&mut value);
            } else {
                self.cut_short(&mut value, snag.path());
            }
        }
        Ok(None)
    }

    fn drop_repeated_keys(&self, value: &mut Value) {
        value.parts.iter_mut().for_each(|part| self.drop_repeated_keys(part));
        self.shape[value.node].drop_repeated_keys(&mut value.parts);
    }

    /// Ends the outermost list on the path just before it.
    fn cut_short(&self, value: &mut Value, path: Path) {
        let is_list = |&depth: &usize| self.shape[value.at(&path[..depth]).node].form.is_list();
        if let Some(depth) = (0..path.len()).find(is_list) {
            value.at_mut(&path[..depth]).parts.truncate(path[depth]);
        }
    }

    fn made(&self, value: Value, input: Vec<u8>) -> Made {
        let (mut longest, mut steps, mut largest) = (0, 0, 0);
        value.each(&mut |value| {
            let node = &self.shape[value.node];
            steps +=
                usize::from(node.is_recursive && (node.form == Form::Enum || node.form.is_list()));
            if node.form.is_collection() {
                longest = longest.max(value.parts.len());
            } else if node.form.is_int() {
                largest = largest.max(node.span.distance(value.word).0);
            } else if node.form.is_real() {
                largest = largest.max(value.real().abs().min(f64::MAX) as u128);
            }
        });
        let magnitude = magnitude_rung(largest.try_into().unwrap_or(i128::MAX)) as u8;
        self.recent.put(&input, value);
        Made { input, size: longest.max(steps / 2) as u64, magnitude }
    }
}

/// Every copy is replaced, which keeps the ties and spares a refusal for each.
fn replace(value: &mut Value, old: &Value, new: &Value) {
    if value == old {
        value.clone_from(new);
    } else {
        value.parts.iter_mut().for_each(|part| replace(part, old, new));
    }
}
