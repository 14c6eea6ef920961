//! Looks for slower cases than the shapes gave: new ones at the limits, and edits of the slowest.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::growth::Timing;
use super::hunt::Hunt;
use crate::cases::{Case, Recipe, beyond_oracle};
use crate::spec::anatomy::RandomStream;
use crate::spec::{CaseSeed, Heights, Mutator, Spec, Values};

/// It varies this many of the slowest cases.
const SUSPECTS: usize = 3;
/// It ends once nothing has been so much slower for a number of cases in this range: as many as
/// fit into this share of the time.
const PROGRESS: (f64, Duration) = (1.1, Duration::from_millis(2));
const PATIENCE: [u32; 2] = [40, 1000];
const IDLE_SHARE: u32 = 8;
/// An edit holds a case's values several times over.
const MOST_BYTES_EDITED: usize = 16 << 20;
/// Single edits tell only in a case of about this size or less.
const BYTES_EDITED_SINGLY: usize = 200;

struct Editor<'s> {
    mutator: Mutator<'s>,
    /// The latest, since reading a case costs more than editing it.
    parent: Option<(Rc<Case>, Values)>,
}

impl Editor<'_> {
    fn edit(
        &mut self,
        spec: &Spec,
        case: Rc<Case>,
        donor: Option<Values>,
        draw: &mut RandomStream,
    ) -> Option<&Values> {
        let is_small = draw.index(case.input.len()) < BYTES_EDITED_SINGLY;
        let known = self.parent.take().filter(|(known, _)| Rc::ptr_eq(known, &case));
        let values = known.map(|(_, values)| values).or_else(|| case.values(spec))?;
        let (_, parent) = self.parent.insert((case, values));
        if is_small && draw.one_in(2) {
            return self.mutator.mutate(parent, draw);
        }
        self.mutator.mutate_broadly(parent, donor.as_ref(), draw)
    }
}

impl Hunt<'_, '_, '_> {
    pub fn climb(&mut self, deadline: Instant) -> Result<()> {
        let mut editor = Editor { mutator: Mutator::new(self.run.cases.spec), parent: None };
        let mut draw = RandomStream::seeded(self.run.session.seed(), 0);
        let idle = deadline.saturating_duration_since(Instant::now()) / IDLE_SHARE;
        let (mut record, mut since, mut stale) = (Duration::ZERO, Instant::now(), 0);
        while !self.is_over() && Instant::now() < deadline && !self.rung().is_empty() {
            if self.rung()[0].time > record.mul_f64(PROGRESS.0) + PROGRESS.1 {
                (record, since, stale) = (self.rung()[0].time, Instant::now(), 0);
            }
            if stale >= PATIENCE[usize::from(since.elapsed() < idle)] {
                break;
            }
            stale += 1;
            self.step(&mut editor, &mut draw)?;
            self.settle(deadline)?;
            self.forget_the_quick();
        }
        Ok(())
    }

    fn step(&mut self, editor: &mut Editor, draw: &mut RandomStream) -> Result<()> {
        let (spec, randomness) = (self.run.cases.spec, draw.below(1 << 63) as u64);
        let (top, known) = (spec.top_size(), self.rung().len());
        let suspect = if draw.one_in(4) { draw.index(SUSPECTS.min(known)) } else { 0 };
        let Timing { recipe, bytes, .. } = self.rung()[suspect];
        let mut generator = spec.generator();
        let (name, values) = match draw.below(8) {
            0 | 1 => {
                let seed = CaseSeed::within(top, None, draw.one_in(2), randomness);
                ("mixed".to_owned(), generator.values(seed))
            }
            3.. if bytes <= MOST_BYTES_EDITED as u64 => {
                let name = self.rung()[suspect].name.trim_end_matches(", mutated").to_owned();
                let donor = draw.one_in(4).then(|| self.case_at(draw.index(known))).flatten();
                let donor = donor.and_then(|case| case.values(spec));
                let parent = self.case_at(suspect);
                (name + ", mutated", parent.and_then(|it| editor.edit(spec, it, donor, draw)))
            }
            // Just below the limit, a power of two or an odd length may matter.
            _ => {
                let size = draw.pick(&[top, top, top - 1, 1 << top.ilog2(), top - top / 16]);
                return self.try_out(Recipe::new(size.max(1), recipe.shape, randomness));
            }
        };
        let Some(values) = values else { return Ok(()) };
        let case = beyond_oracle(spec.write(values), spec.size_of(values), &name);
        let case = Rc::new(case.with_values(spec, values));
        self.measure(&case, &Heights::of(values), recipe, Some(name))
    }

    /// The case of one of the rung's timings.
    pub fn case_at(&mut self, at: usize) -> Option<Rc<Case>> {
        let recipe = self.rung()[at].recipe;
        self.rung()[at].variant.clone().or_else(|| self.run.cases.make(recipe))
    }

    /// Variants hold their inputs, and would outweigh the shapes in the median.
    fn forget_the_quick(&mut self) {
        let rung = self.rung();
        rung[0].memory = rung.iter().filter_map(|timing| timing.memory).max();
        let rest = rung.split_off(SUSPECTS.min(rung.len()));
        rung.extend(rest.into_iter().filter(|it| it.variant.is_none() || it.verdict.is_some()));
    }
}
