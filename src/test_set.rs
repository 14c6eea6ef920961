//! Cases for use outside a run: one to print, or a folder of them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use crate::cases::{self, Case, CaseSource, Fit, Sampled, Stream, fit};
use crate::digest::quick_hash;
use crate::judge::{Answer, Judge, Policy, probes};
use crate::program::Cancel;
use crate::spec::CaseSeed;
use crate::store::files;
use crate::task::{Fault, Task};
use crate::vocabulary::{Origin, Seed};

/// How many cases in a row may be refused, or be repeats, before we give up on them.
const PATIENCE: u64 = 1000;
const PATIENCE_FOR_REPEATS: u64 = 20;
/// Past this, a case is left out in favour of smaller ones, unless the largest were asked for.
const QUICK_ANSWER: Duration = Duration::from_secs(1);

pub(crate) struct TestSet<'t> {
    task: &'t Task,
    source: Box<dyn CaseSource + 't>,
    selection: Selection<'t>,
    count: u64,
    judge: Judge<'t>,
    drawn: u64,
    made: u64,
    seen: FxHashSet<u64>,
    /// No case from the spec is to be larger.
    top_size: u64,
}

enum Selection<'t> {
    One(Seed),
    Largest(u64),
    /// A spec's cases, at sizes of our own choice.
    Growing(Sampled<'t>),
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
            Some(spec) => Selection::Growing(Sampled::new(spec, stream)),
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
            top_size: task.spec.as_ref().map_or(0, |spec| spec.top_size()),
        })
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
            Selection::Growing(sampled) => {
                let seed = CaseSeed { size: self.size_of_next(), ..sampled.seed_at(index) };
                sampled.case_of(Seed::Spec(seed), cancel)?
            }
            Selection::Series => cases::case_at(&*self.source, index, cancel)?,
            Selection::Largest(seed) => {
                let spec = self.task.spec.as_ref().context(
                    "--largest needs the limits of a spec: write an input.spec, or pass --spec",
                )?;
                let mut input = Vec::new();
                spec.generator().write_largest(seed.wrapping_add(index), &mut input)?;
                Some(Case::new(input, Origin::Enumerated(self.made)))
            }
        };
        case.context("no case was made")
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
        if with_answers {
            self.find_oracles_reach()?;
        }
        let width = self.count.to_string().len().max(2);
        while self.made < self.count {
            let case = self.next_case()?;
            let path = folder.join(format!("{:0width$}.in", self.made + 1));
            let answer = if with_answers { self.answer(&case)? } else { None };
            if with_answers && answer.is_none() {
                continue;
            }
            write_new(&path, &case.input)?;
            answer.map(|answer| write_new(&path.with_extension("ans"), &answer)).transpose()?;
            self.made += 1;
        }
        Ok(self.made)
    }

    /// Climbs in small steps, so that an exponential oracle turns slow before it turns wrong.
    fn find_oracles_reach(&mut self) -> Result<()> {
        let (task, cancel) = (self.task, Cancel::default());
        let (Selection::Growing(_), Some(spec), Some(oracle)) =
            (&self.selection, &task.spec, &task.oracle)
        else {
            return Ok(());
        };
        let mut ask = probes::oracle_probe(task, oracle, QUICK_ANSWER, &cancel);
        let mut generator = spec.generator();
        let (mut size, mut least) = (1, Duration::MAX);
        while size < self.top_size {
            let (next, mut input) = (self.top_size.min(size + 1 + size / 8), Vec::new());
            if generator.write_shaped(next, spec.shapes()[0], None, next, &mut input).is_ok() {
                let answer = ask(&input)?;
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
    fn answer(&mut self, case: &Case) -> Result<Option<Vec<u8>>> {
        let (task, size) = (
            self.task,
            if let Origin::Seed(Seed::Spec(seed)) = case.origin { seed.size } else { 0 },
        );
        let can_lower = matches!(self.selection, Selection::Growing(_)) && size > 1;
        let time =
            if can_lower { task.oracle_timeout.min(QUICK_ANSWER) } else { task.oracle_timeout };
        match self.judge.answer(case, &Policy { oracle_time: time, ..Policy::of(task) })? {
            Answer::Given(execution) => Ok(Some(execution.stdout)),
            _ if can_lower => {
                self.top_size = size / 2;
                Ok(None)
            }
            _ => {
                let what = "a case is too much for the oracle: pass a faster --oracle, or narrow it with --where";
                Err(Fault::new(what.into()).on(&case.origin, &case.input))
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
