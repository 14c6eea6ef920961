//! Fills a batch with the next cases of a chunk.

use anyhow::Result;

use super::{Batch, Slot, Worker};
use crate::judge::Validity;
use crate::search::cases::{Fit, fit};
use crate::search::confirm::MISMATCH;
use crate::search::distinct;
use crate::search::ladder::{Cell, Gate};
use crate::search::piece::{Outcome, Record};
use crate::search::queue::Chunk;
use crate::spec::{Spec, size_rung};
use crate::task::Seed;

/// Small enough to stay in the processor's cache.
const MOST_CASES: u64 = 512;
const MOST_BYTES: usize = 1 << 18;
/// About what it takes to make a byte of input. Reading the clock for each case would cost more.
const NANOS_PER_BYTE: u64 = 8;

impl Batch {
    /// Makes a case of the bytes from `start` on.
    fn push(&mut self, start: usize, cell: Cell, size: u64) {
        let input = &self.bytes[start..];
        let (hash, nanos) = (distinct::hash(input), input.len() as u64 * NANOS_PER_BYTE);
        let record = Record { cell, size, hash, nanos, ..Record::default() };
        self.slots.push(Slot { span: start..self.bytes.len(), record });
    }

    /// Adds an input that the spec's generator did not make. Without a spec, its size is in bytes.
    fn push_bytes(&mut self, input: &[u8], spec: Option<&Spec>) {
        let measured = spec.and_then(|spec| Some(spec.size_of(&spec.read(input).ok()?)));
        let (start, size) = (self.bytes.len(), measured.unwrap_or(input.len() as u64));
        self.bytes.extend_from_slice(input);
        self.push(start, Cell { size: size_rung(size) as u8, magnitude: 0 }, size);
    }

    fn push_unmade(&mut self, outcome: Outcome) {
        self.slots.push(Slot { span: 0..0, record: Record { outcome, ..Record::default() } });
    }
}

impl Worker<'_, '_> {
    /// Draws at least one case, unless the search is cancelled.
    pub(super) fn draw(&mut self, chunk: &Chunk, gate: &Gate, batch: &mut Batch) -> Result<()> {
        let start = self.next_index();
        let indices = start..chunk.indices.end.min(start + MOST_CASES);
        let Some(seeds) = self.seeds else {
            let inputs = chunk.inputs.iter().skip((start - chunk.indices.start) as usize);
            inputs
                .take(MOST_CASES as usize)
                .for_each(|input| batch.push_bytes(input, self.task.spec.as_ref()));
            return self.screen(batch);
        };
        let mut numbers = Vec::new();
        for index in indices {
            match (seeds.at(index), &mut self.maker.from_spec) {
                _ if batch.bytes.len() >= MOST_BYTES => break,
                (Seed::Generator(number), _) => numbers.push(number),
                (Seed::Spec(seed), generator) => {
                    let (size, start) = (size_rung(seed.size) as u8, batch.bytes.len());
                    if !gate.wants_any_of(size) {
                        let is_closed = gate.is_closed(Cell { size, magnitude: 0 });
                        batch.push_unmade(if is_closed {
                            Outcome::Skipped
                        } else {
                            Outcome::Thinned
                        });
                    } else if let Some(Ok(measure)) =
                        generator.as_mut().map(|it| it.write(seed, &mut batch.bytes))
                    {
                        batch.push(
                            start,
                            Cell { size, magnitude: measure.magnitude as u8 },
                            measure.size,
                        );
                    } else {
                        batch.push_unmade(Outcome::Skipped);
                    }
                }
            }
        }
        if numbers.is_empty() {
            return Ok(());
        }
        let inputs = self.maker.run_generator(&numbers, &self.queue.cancel)?;
        inputs.iter().for_each(|input| batch.push_bytes(input, None));
        self.screen(batch)
    }

    /// Has the spec and the validator look at every case: a generator's must pass, and those of
    /// `--exhaustive` are filtered. The batch ends before a case that shows the set-up to be at fault.
    fn screen(&mut self, batch: &mut Batch) -> Result<()> {
        let (task, cancel) = (self.task, &self.queue.cancel);
        let inputs: Vec<_> = batch.slots.iter().map(|it| &batch.bytes[it.span.clone()]).collect();
        let mut validities = Vec::with_capacity(inputs.len());
        while validities.len() < inputs.len() && !cancel.is_due() {
            validities.extend(self.fast.validate(&inputs[validities.len()..], cancel)?);
        }
        batch.slots.truncate(validities.len());
        for (at, validity) in validities.into_iter().enumerate() {
            let validity = match (validity, &task.generator) {
                (Validity::Unknown(_), _) | (Validity::Refused(_), Some(_)) => {
                    self.validate_afresh(inputs[at])?.unwrap_or(Validity::Valid)
                }
                (validity, _) => validity,
            };
            let fit = match (validity, &task.generator) {
                (Validity::Unknown(fault), _) => Fit::Invalid(fault),
                (Validity::Valid, None) => Fit::Valid,
                (Validity::Refused(_), None) => Fit::Excluded,
                (Validity::Refused(refusal), Some(it)) => Fit::Invalid(refusal.blaming(it)),
                (Validity::Valid, Some(generator)) => match fit(task, inputs[at]) {
                    Fit::Invalid(refusal) => Fit::Invalid(refusal.blaming(generator)),
                    fit => fit,
                },
            };
            match fit {
                Fit::Valid => {}
                Fit::Excluded => batch.slots[at].record.outcome = Outcome::Refused,
                Fit::Invalid(fault) => {
                    batch.slots.truncate(at);
                    batch.error = Some(fault.on(&self.origin(at), inputs[at]));
                    break;
                }
            }
        }
        Ok(())
    }

    /// A second opinion on an input that the validator did not accept; `None` if it is cancelled.
    pub(super) fn validate_afresh(&mut self, input: &[u8]) -> Result<Option<Validity>> {
        let validity = self.fresh.validate(&[input], &self.queue.cancel)?.pop();
        if let (Some(Validity::Valid), Some(validator)) = (&validity, &self.task.validator) {
            validator.demote(validator.mode(), MISMATCH);
        }
        Ok(validity)
    }
}
