//! Cases for use outside a run: one to print, or a folder of them.

mod reach;

use std::path::Path;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use crate::cases::{self, Case, CaseSource, Fit, Stream, fit};
use crate::digest::quick_hash;
use crate::judge::{Answer, Judge, Policy};
use crate::program::Cancel;
use crate::spec::{CaseSeed, Heights, Peaks, Spec, scramble};
use crate::store::files;
use crate::task::{Fault, Task};
use crate::text::{Grouped, count};
use crate::vocabulary::{Origin, Seed};
pub(crate) use reach::Reach;
use reach::{QUICK_ANSWER, TINY};

/// How many cases in a row may be refused, or be repeats, before we give up on them.
const PATIENCE: u64 = 1000;
const PATIENCE_FOR_REPEATS: u64 = 20;
const PATIENCE_FOR_A_SIZE: u64 = 30;
/// One in so many of a growing set's cases is at the limits, and one in so many of the others is bold.
const AT_THE_LIMITS: u64 = 6;
const BOLD: u64 = 3;

pub(crate) struct TestSet<'t> {
    task: &'t Task,
    source: Box<dyn CaseSource + 't>,
    selection: Selection<'t>,
    count: u64,
    judge: Judge<'t>,
    drawn: u64,
    made: u64,
    seen: FxHashSet<u64>,
    reach: Reach,
    /// How many cases have been drawn since the last one was made.
    passed_over: u64,
    /// Of the latest case of a growing set.
    heights: Option<Heights>,
    /// In what the latest of the largest cases falls short, and in what the first such did.
    short: Option<String>,
    shortfall: Option<String>,
    /// How many cases the oracle has declined.
    declined: u64,
}

enum Selection<'t> {
    One(Seed),
    Largest(u64),
    /// A spec's cases, at sizes of our own choice.
    Growing(&'t Spec, u64),
    /// The source's cases as they come.
    Series,
}

impl<'t> TestSet<'t> {
    /// `seed` is a case seed if one ordinary case is wanted, and otherwise any number.
    pub fn new(task: &'t Task, seed: &str, largest: bool, count: Option<u64>) -> Result<Self> {
        let stream = Stream { seed: seed.parse().unwrap_or_default(), ..Stream::default() };
        let source = cases::source_of(task, stream)?;
        let selection = match task.spec.as_ref().filter(|_| source.traits().author.is_none()) {
            _ if !largest && count.is_none() => Selection::One(source.parse_seed(seed)?),
            _ if seed.parse::<u64>().is_err() => {
                bail!("with --count or --largest, --seed is a number, and `{seed}` is not")
            }
            _ if largest => Selection::Largest(stream.seed),
            Some(spec) => Selection::Growing(spec, stream.seed),
            None => Selection::Series,
        };
        Ok(Self {
            task,
            source,
            selection,
            count: count.unwrap_or(1),
            judge: Judge::new(task, Cancel::default()),
            drawn: 0,
            made: 0,
            seen: FxHashSet::default(),
            reach: task.spec.as_ref().map_or(Reach { size: 0, magnitude: None }, Reach::of_spec),
            passed_over: 0,
            heights: None,
            short: None,
            shortfall: None,
            declined: 0,
        })
    }

    pub fn warning(&self) -> Option<String> {
        let declined = (self.declined > 0)
            .then(|| format!("the oracle declined {}, left out", count(self.declined, "case")));
        self.limits_missed()
            .into_iter()
            .chain(declined)
            .reduce(|all, next| format!("{all}; {next}"))
    }

    /// Which of the spec's limits the cases should have reached, and have not.
    fn limits_missed(&self) -> Option<String> {
        let shortfall = self.shortfall.as_ref().or(self.short.as_ref())?;
        let is_lowered = self.reach != Reach::of_spec(self.task.spec.as_ref()?);
        let cause = match (is_lowered, self.declined) {
            (false, _) => "",
            (true, 0) => ", as the oracle is too slow beyond",
            (true, _) => ", as the oracle gives no answer beyond",
        };
        Some(format!("the spec's limits were not reached{cause}: {shortfall}"))
    }

    /// The next valid case, and a new one if there is any.
    pub fn next_case(&mut self) -> Result<Case> {
        let (author, mut last_refusal) = (self.source.traits().author, None);
        for attempt in 0..PATIENCE {
            let case = self.draw()?;
            let refusal = match author.as_ref().map(|_| fit(self.task, &case.input)) {
                _ if matches!(self.selection, Selection::One(_)) => return Ok(case),
                Some(Fit::Invalid(refusal)) => Some(refusal),
                Some(Fit::Excluded) => continue,
                Some(Fit::Valid) | None => self.judge.refusal(&case)?,
            };
            let Case { origin, input, .. } = &case;
            match (refusal, &author) {
                (Some(refusal), Some(author)) => {
                    return Err(refusal.blaming(author).on(origin, input));
                }
                (Some(refusal), None) => last_refusal = Some(refusal.on(origin, input)),
                _ if self.seen.insert(quick_hash(input)) || attempt >= PATIENCE_FOR_REPEATS => {
                    return Ok(case);
                }
                _ => {}
            }
        }
        let giving_up = format!("none of {PATIENCE} cases in a row is valid");
        Err(match last_refusal {
            Some(refusal) => refusal.context(giving_up),
            None => anyhow::anyhow!("{giving_up} under --where"),
        })
    }

    fn draw(&mut self) -> Result<Case> {
        let (index, cancel) = (self.drawn, &Cancel::default());
        self.drawn += 1;
        let case = match &self.selection {
            Selection::One(seed) => self.source.case_of(*seed, cancel)?,
            Selection::Growing(spec, seed) => {
                let (case, heights) = self.grown(spec, scramble(*seed) ^ index)?;
                self.heights = Some(heights);
                Some(case)
            }
            Selection::Series => cases::case_at(&*self.source, index, cancel)?,
            Selection::Largest(seed) => {
                let spec = self.task.spec.as_ref().context(
                    "--largest needs the limits of a spec: write an input.spec, or pass --spec",
                )?;
                let mut input = Vec::new();
                self.short =
                    spec.generator().write_largest(seed.wrapping_add(index), &mut input)?;
                Some(Case::new(input, Origin::Enumerated(self.made)))
            }
        };
        self.passed_over += 1;
        case.context("no case was made")
    }

    /// Sizes grow by one factor from case to case, and a little with each case that is passed over.
    /// The last cases are the most telling shapes at the limits.
    fn grown(&self, spec: &Spec, entropy: u64) -> Result<(Case, Heights)> {
        let (shapes, mut input) = (spec.shapes(), Vec::new());
        let mut generator = spec.generator().unsparing();
        let growing = self.count - (self.count / AT_THE_LIMITS).clamp(1, shapes.len() as u64);
        let shape = self.made.checked_sub(growing).map(|at| (at + self.passed_over) as usize);
        if let Some(&shape) = shape.and_then(|at| shapes.get(at))
            && generator
                .write_shaped(self.reach.size, shape, self.reach.magnitude, entropy, &mut input)
                .is_ok()
        {
            let origin = Origin::Shaped(format!("size {}, {shape}", Grouped(self.reach.size)));
            return Ok((Case::sized(input, origin, self.reach.size), generator.heights()));
        }
        let share = (self.made + 1) as f64 / (growing + 1) as f64;
        let size = (self.reach.size as f64).powf(share.min(1.0)).round() as u64;
        let size = (size + self.passed_over.min(PATIENCE_FOR_REPEATS) / 4).min(self.reach.size);
        let seed =
            CaseSeed::within(size, self.reach.magnitude, self.drawn.is_multiple_of(BOLD), entropy);
        generator.write(seed, &mut input)?;
        Ok((Case::sized(input, Origin::Seed(Seed::Spec(seed)), size), generator.heights()))
    }

    /// Writes `1.in`, `2.in` and so on, and gives their number. It overwrites nothing.
    pub fn write(&mut self, folder: &Path, with_answers: bool) -> Result<u64> {
        if with_answers && self.task.oracle.is_none() {
            bail!("--answers needs an oracle: name one brute.cpp, or pass --oracle");
        }
        if let (Selection::Growing(spec, _), Some(oracle), true) =
            (&self.selection, &self.task.oracle, with_answers)
        {
            self.reach = Reach::of_oracle(self.task, oracle, spec, &Cancel::default())?;
        }
        let width = self.count.to_string().len().max(2);
        let mut peaks = match self.selection {
            Selection::Growing(spec, _) => Some(Peaks::of_lengths_and_values(spec)),
            _ => None,
        };
        while self.made < self.count {
            let case = self.next_case()?;
            let path = folder.join(format!("{:0width$}.in", self.made + 1));
            let answer = if with_answers { self.answer(&case)? } else { None };
            if with_answers && answer.is_none() {
                continue;
            }
            write_new(&path, &case.input)?;
            answer.map(|answer| write_new(&path.with_extension("ans"), &answer)).transpose()?;
            peaks.iter_mut().zip(&self.heights).for_each(|(peaks, heights)| peaks.add(heights));
            self.shortfall = self.shortfall.take().or(self.short.take());
            (self.made, self.passed_over) = (self.made + 1, 0);
        }
        self.shortfall = self.shortfall.take().or(peaks.and_then(|peaks| peaks.shortfall()));
        Ok(self.made)
    }

    /// Gives `None`, and lowers the sizes or the values, if the oracle is too slow and less would do.
    fn answer(&mut self, case: &Case) -> Result<Option<Vec<u8>>> {
        let task = self.task;
        let (size, rung) = match self.selection {
            Selection::Growing(spec, _) => {
                (case.size, self.reach.magnitude.unwrap_or(spec.full_magnitude()))
            }
            _ => (0, 0),
        };
        let can_lower = size > 1 || rung > 0;
        let time =
            if can_lower { task.oracle_timeout.min(QUICK_ANSWER) } else { task.oracle_timeout };
        match self.judge.answer(case, &Policy { oracle_time: time, ..Policy::of(task) })? {
            Answer::Given(execution) => Ok(Some(execution.stdout)),
            Answer::Declined => self.pass_over_declined(case, size).map(|()| None),
            _ if size <= TINY && rung > 0 => {
                self.reach.lower_values(rung);
                Ok(None)
            }
            _ if can_lower => {
                self.reach.size = size / 2;
                Ok(None)
            }
            _ => {
                let what = "a case is too much for the oracle: pass a faster --oracle, or narrow it with --where";
                Err(Fault::new(what.into()).on(&case.origin, &case.input))
            }
        }
    }

    /// `size` is 0 unless the sizes are our own choice.
    fn pass_over_declined(&mut self, case: &Case, size: u64) -> Result<()> {
        self.declined += 1;
        let what = match self.selection {
            Selection::One(_) => "the oracle declines this case".to_owned(),
            _ if self.passed_over >= PATIENCE => {
                format!("the oracle declines {PATIENCE} cases in a row")
            }
            _ => {
                // Large cases may hardly ever be valid.
                if size > TINY && self.passed_over.is_multiple_of(PATIENCE_FOR_A_SIZE) {
                    self.reach.size = size / 2;
                }
                return Ok(());
            }
        };
        Err(Fault::new(what).on(&case.origin, &case.input))
    }
}

pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    match std::fs::read(path) {
        Ok(old) if old == bytes => Ok(()),
        Ok(_) => bail!("{} exists and differs: remove it, or give another --out", path.display()),
        Err(_) => files::write(path, bytes),
    }
}
