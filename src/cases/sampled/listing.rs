//! All the inputs of a spec that has few, in a shuffled order that goes round and round.

use std::sync::{Mutex, OnceLock};

use crate::program::Cancel;
use crate::spec::Spec;
use crate::spec::anatomy::RandomStream;
use crate::sync::lock;

const MOST_INPUTS: usize = 1 << 20;
const MOST_BYTES: usize = 32 << 20;
/// Each is some thousands of paths that led to no input.
const MOST_BARREN_STEPS: usize = 500;
/// Listing takes time, so it waits for one step for every so many inputs. Most bugs show sooner.
const INPUTS_FOR_EACH_STEP: u64 = 16;

pub(super) struct Listing {
    key: u64,
    first_step: u64,
    /// `None` inside if they have turned out too many.
    inputs: OnceLock<Option<Inputs>>,
    /// Held by the one worker that lists them.
    at_work: Mutex<()>,
}

struct Inputs {
    bytes: Vec<u8>,
    /// Where each starts, and then where the last ends.
    starts: Vec<u32>,
    order: Vec<u32>,
}

impl Listing {
    /// `None` if the spec seems to have too many inputs.
    pub fn of(spec: &Spec, key: u64) -> Option<Self> {
        let first_step = spec.estimate_inputs(MOST_INPUTS as u64 * 3 / 2)? / INPUTS_FOR_EACH_STEP;
        Some(Self { key, first_step, inputs: OnceLock::new(), at_work: Mutex::default() })
    }

    /// How many inputs there are, if this step gives one of them.
    pub fn len_at(&self, step: u64) -> Option<u64> {
        let inputs = self.inputs.get()?.as_ref().filter(|_| step >= self.first_step)?;
        Some(inputs.order.len() as u64)
    }

    /// The input of a step, with its place in the enumerator's order.
    pub fn at(&self, step: u64, spec: &Spec, cancel: &Cancel) -> Option<(u64, &[u8])> {
        if step >= self.first_step && self.inputs.get().is_none() {
            let _alone = lock(&self.at_work);
            let inputs = self.inputs.get().is_none().then(|| self.list(spec, cancel));
            if let Some(inputs) = inputs.filter(|_| !cancel.is_due()) {
                _ = self.inputs.set(inputs);
            }
        }
        let (len, inputs) = (self.len_at(step)?, self.inputs.get()?.as_ref()?);
        let place = inputs.order[(step % len) as usize] as usize;
        let [start, end] = [place, place + 1].map(|at| inputs.starts[at] as usize);
        Some((place as u64, &inputs.bytes[start..end]))
    }

    fn list(&self, spec: &Spec, cancel: &Cancel) -> Option<Inputs> {
        let (mut bytes, mut starts, mut barren) = (Vec::new(), vec![0], 0);
        for input in spec.enumerate() {
            match input {
                Some(input) => {
                    bytes.extend(input);
                    starts.push(bytes.len() as u32);
                }
                None => barren += 1,
            }
            let is_too_much = starts.len() > MOST_INPUTS + 1
                || bytes.len() > MOST_BYTES
                || barren > MOST_BARREN_STEPS;
            if is_too_much || cancel.is_due() {
                return None;
            }
        }
        let mut order = Vec::from_iter(0..starts.len() as u32 - 1);
        RandomStream::seeded(self.key, 0).shuffle(&mut order);
        (!order.is_empty()).then_some(Inputs { bytes, starts, order })
    }
}
