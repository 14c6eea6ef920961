//! Cases for use outside a run: one to print, or a folder of them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::cases::{CaseMaker, Fit, Seeds, fit, no_source};
use super::distinct;
use crate::corpus::files;
use crate::judge::{Answer, Bench, Fault, Origin, Referee, first};
use crate::program::Cancel;
use crate::spec::CaseSeed;
use crate::task::{Seed, Task};

/// How many cases in a row may be refused, or be repeats, before we give up on them.
const PATIENCE: u64 = 1000;
const PATIENCE_FOR_REPEATS: u64 = 20;
/// Past this, a case is left out in favour of smaller ones, unless the largest were asked for.
const QUICK_ANSWER: Duration = Duration::from_secs(1);

pub(crate) struct TestSet<'t> {
    task: &'t Task,
    kind: Kind,
    count: u64,
    maker: CaseMaker<'t>,
    referee: Referee<'t>,
    drawn: u64,
    made: u64,
    seen: FxHashSet<u64>,
    /// No case from the spec is to be larger.
    top_size: u64,
}

enum Kind {
    One(Seed),
    Largest(u64),
    Series(Seeds),
}

impl<'t> TestSet<'t> {
    /// `seed` is a case seed if one ordinary case is wanted, and otherwise any number.
    pub fn new(task: &'t Task, seed: &str, largest: bool, count: Option<u64>) -> Result<Self> {
        if task.spec.is_none() && task.generator.is_none() {
            bail!(no_source(task));
        }
        let number = || {
            let number = seed.parse::<u64>().ok();
            number.with_context(|| {
                format!("with --count or --largest, --seed is a number, and `{seed}` is not")
            })
        };
        let kind = match count {
            _ if largest => Kind::Largest(number()?),
            Some(_) => Kind::Series(Seeds::new(task, number()?, None)),
            None => Kind::One(task.parse_seed(seed)?),
        };
        Ok(Self {
            task,
            kind,
            count: count.unwrap_or(1),
            maker: CaseMaker::fresh(task),
            referee: Referee::new(task),
            drawn: 0,
            made: 0,
            seen: FxHashSet::default(),
            top_size: task.spec.as_ref().map_or(0, |spec| spec.top_size()),
        })
    }

    /// The next valid case, and a new one if there is any.
    pub fn next_input(&mut self) -> Result<(Origin, Vec<u8>)> {
        let cancel = Cancel::default();
        let mut last_refusal = None;
        for attempt in 0..PATIENCE {
            let (origin, input) = self.draw()?;
            let refusal = match self.task.generator.as_ref().map(|_| fit(self.task, &input)) {
                _ if matches!(self.kind, Kind::One(_)) => return Ok((origin, input)),
                Some(Fit::Invalid(refusal)) => Some(refusal),
                Some(Fit::Excluded) => continue,
                Some(Fit::Valid) | None => self.referee.refusal(&input, &origin, &cancel)?,
            };
            match (refusal, &self.task.generator) {
                (Some(refusal), Some(generator)) => {
                    return Err(refusal.blaming(generator).on(&origin, &input));
                }
                (Some(refusal), None) => last_refusal = Some(refusal.on(&origin, &input)),
                (None, _)
                    if self.seen.insert(distinct::hash(&input))
                        || attempt >= PATIENCE_FOR_REPEATS =>
                {
                    return Ok((origin, input));
                }
                (None, _) => {}
            }
        }
        let giving_up = format!("none of {PATIENCE} cases in a row is valid");
        Err(match last_refusal {
            Some(refusal) => refusal.context(giving_up),
            None => anyhow::anyhow!("{giving_up} under --where"),
        })
    }

    fn draw(&mut self) -> Result<(Origin, Vec<u8>)> {
        self.drawn += 1;
        let seed = match &self.kind {
            Kind::One(seed) => *seed,
            Kind::Series(seeds) => match seeds.at(self.drawn - 1) {
                Seed::Spec(seed) => Seed::Spec(CaseSeed { size: self.size_of_next(), ..seed }),
                seed @ Seed::Generator(_) => seed,
            },
            Kind::Largest(seed) => {
                let generator = self.maker.from_spec.as_mut();
                let mut input = Vec::new();
                generator
                    .context(
                        "--largest needs the limits of a spec: write an input.spec, or pass --spec",
                    )?
                    .write_largest(seed.wrapping_add(self.drawn - 1), &mut input)?;
                return Ok((Origin::Enumerated(self.made), input));
            }
        };
        let input = self.maker.make(seed, &Cancel::default())?.unwrap_or_default();
        Ok((Origin::Seed(seed), input))
    }

    /// Sizes grow by one factor from case to case, and a little with each case that is passed over.
    fn size_of_next(&self) -> u64 {
        let share = (self.made + 1) as f64 / self.count as f64;
        let passed_over = (self.drawn - self.made - 1).min(PATIENCE_FOR_REPEATS) / 4;
        ((self.top_size as f64).powf(share).round() as u64 + passed_over).min(self.top_size)
    }

    /// Writes `1.in`, `2.in` and so on, and gives their number. It overwrites nothing.
    pub fn write(&mut self, folder: &Path, with_answers: bool) -> Result<u64> {
        if with_answers && self.task.oracle.is_none() {
            bail!("--answers needs an oracle: name one brute.cpp, or pass --oracle");
        }
        if with_answers && matches!(self.kind, Kind::Series(_)) {
            self.find_oracles_reach()?;
        }
        let width = self.count.to_string().len().max(2);
        while self.made < self.count {
            let (origin, input) = self.next_input()?;
            let path = folder.join(format!("{:0width$}.in", self.made + 1));
            let answer = if with_answers { self.answer(&origin, &input)? } else { None };
            if with_answers && answer.is_none() {
                continue;
            }
            write_new(&path, &input)?;
            answer.map(|answer| write_new(&path.with_extension("ans"), &answer)).transpose()?;
            self.made += 1;
        }
        Ok(self.made)
    }

    /// Climbs in small steps, so that an exponential oracle turns slow before it turns wrong.
    fn find_oracles_reach(&mut self) -> Result<()> {
        let task = self.task;
        let Some(spec) = task.spec.as_ref().filter(|_| task.generator.is_none()) else {
            return Ok(());
        };
        let (mut generator, mut bench) = (spec.generator(), Bench::fast(task));
        let (mut size, mut least) = (1, Duration::MAX);
        while size < self.top_size {
            let (next, mut input) = (self.top_size.min(size + 1 + size / 8), Vec::new());
            if generator.write_shaped(next, spec.shapes()[0], next, &mut input).is_ok() {
                let answer =
                    first(bench.ask_oracle(&[&input], QUICK_ANSWER, &Cancel::default())?)?;
                least = least.min(answer.time);
                if !answer.end.is_by_itself() || answer.time > QUICK_ANSWER / 10 + 2 * least {
                    self.top_size = size;
                }
            }
            size = next;
        }
        Ok(())
    }

    /// Gives `None`, and lowers the sizes, if the oracle is too slow and a smaller case would do.
    fn answer(&mut self, origin: &Origin, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let (task, size) =
            (self.task, if let Origin::Seed(Seed::Spec(seed)) = origin { seed.size } else { 0 });
        let can_lower = matches!(self.kind, Kind::Series(_)) && size > 1;
        let time =
            if can_lower { task.oracle_timeout.min(QUICK_ANSWER) } else { task.oracle_timeout };
        match self.referee.answer(input, origin, time, &Cancel::default())? {
            Answer::Given(execution) => Ok(Some(execution.stdout)),
            _ if can_lower => {
                self.top_size = size / 2;
                Ok(None)
            }
            _ => {
                let what = "a case is too much for the oracle: pass a faster --oracle, or narrow it with --where";
                Err(Fault::new(what.into()).on(origin, input))
            }
        }
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    match std::fs::read(path) {
        Ok(old) if old == bytes => Ok(()),
        Ok(_) => bail!("{} exists and differs: remove it, or give another --out", path.display()),
        Err(_) => files::write(path, bytes),
    }
}
