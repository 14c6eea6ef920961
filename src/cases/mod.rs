//! Where cases come from. [`source_of`] is the one place that chooses.

mod answer_kind;
mod case;
mod exhaustive;
mod extent;
mod generated;
mod numbered;
mod recorded;
mod sampled;
mod several;
mod shaped;
#[cfg(feature = "proptest")]
mod strategy;
mod typed;
mod varied;

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, bail};

pub(crate) use answer_kind::AnswerKind;
pub(crate) use case::{Case, CaseResult, Cell, Fate, History};
pub(crate) use extent::{Extent, extents};
pub(crate) use recorded::recorded;
pub(crate) use sampled::PRELUDE;
pub(crate) use several::author_of;
pub(crate) use shaped::{Recipe, Shaped, beyond_oracle};

use crate::program::Cancel;
use crate::shrink::{self, Reduction, Step};
use crate::spec::{InputError, Spec, scramble};
use crate::task::{Fault, Pace, Task};
use crate::vocabulary::{Origin, Seed};

/// Gives a case for each index. The workers of a search share one.
pub(crate) trait CaseSource: Sync {
    fn traits(&self) -> Traits;

    /// One worker's means of making cases.
    fn cursor(&self, pace: Pace) -> Box<dyn Cursor + '_>;

    /// Is told how each case went, in the order of the indices.
    fn learn(&self, _index: u64, _result: &CaseResult) {}

    /// The first index whose case depends on results that it has not yet learnt.
    fn horizon(&self) -> u64 {
        u64::MAX
    }

    /// If this index is one of those that go round and round all inputs, how many inputs there are.
    fn cycle_at(&self, _index: u64) -> Option<u64> {
        None
    }

    fn parse_seed(&self, text: &str) -> Result<Seed> {
        bail!("these cases have no seeds, so `{text}` names none")
    }

    /// The case that a seed gives now, in a fresh process; `None` if it is cancelled.
    fn case_of(&self, seed: Seed, _cancel: &Cancel) -> Result<Option<Case>> {
        bail!("these cases have no seeds, so `{seed}` names none")
    }

    /// Shrinks a case that no spec can read. Says whether its means were more than luck.
    fn shrink(&self, _origin: &Origin, _reduction: &mut Reduction) -> Step {
        Ok(false)
    }
}

pub(crate) trait Cursor {
    /// Makes the case of the first index, and as many more as one batch takes; nothing if it is
    /// cancelled. A source that knows a case's size beforehand makes it only if it `is_wanted`.
    fn draw(
        &mut self,
        indices: Range<u64>,
        is_wanted: IsWanted,
        cancel: &Cancel,
    ) -> Result<Vec<Drawn>>;
}

/// Makes the cases of the first indices, until they are a batch.
fn draw_each(indices: Range<u64>, mut at: impl FnMut(u64) -> Result<Drawn>) -> Result<Vec<Drawn>> {
    /// Small enough to stay in the processor's cache.
    const BATCH_BYTES: usize = 1 << 18;
    let (mut drawn, mut bytes) = (Vec::with_capacity(indices.size_hint().0), 0);
    for index in indices {
        drawn.push(at(index)?);
        if let Some(Drawn::Case(case)) = drawn.last() {
            bytes += case.input.len();
        }
        if bytes >= BATCH_BYTES {
            break;
        }
    }
    Ok(drawn)
}

/// Whether any case of a cell's lane and size is worth making, given whether it is a probe.
pub(crate) type IsWanted<'a> = &'a dyn Fn(Cell, bool) -> bool;

/// What one index gives.
pub(crate) enum Drawn {
    Case(Case),
    Unwanted(Cell),
    /// There is none for now, and that is no loss.
    NotYet,
    /// There is no case here; with the reason, if the user should hear of it.
    Gap(Option<String>),
    /// There is none here, nor at any later index.
    End,
}

impl Drawn {
    pub fn into_case(self) -> Option<Case> {
        if let Self::Case(case) = self { Some(case) } else { None }
    }
}

impl From<Option<Case>> for Drawn {
    fn from(case: Option<Case>) -> Self {
        case.map_or(Self::NotYet, Self::Case)
    }
}

/// What a search must know of a source.
#[derive(Clone, Default)]
pub(crate) struct Traits {
    /// Who is at fault for an invalid case. With none, such a case is only left out.
    pub author: Option<String>,
    /// The validator sees every case, and not only those that go wrong.
    pub validates_all: bool,
    /// An oracle that takes this long closes the larger cases. With none, all are run.
    pub slow_oracle: Option<Duration>,
    /// The cases are our own choice among a spec's. So none runs twice, costly ones may be left
    /// out in favour of cheap ones, and some at the limits are added.
    pub is_sampled: bool,
    /// A case of less than a millisecond is never left out as costly.
    pub is_lavish: bool,
    /// After so many cases in a row that are not new, no more are expected. With none, the
    /// source never repeats itself, and has an end.
    pub patience: Option<u64>,
}

/// Which of a task's cases are meant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stream {
    pub seed: u64,
    pub shard: Option<u64>,
    /// Every input of the spec, in order.
    pub is_exhaustive: bool,
    /// No earlier index will be asked for.
    pub first_index: u64,
}

impl Stream {
    pub fn key(self) -> u64 {
        let key = scramble(self.seed);
        self.shard.map_or(key, |shard| scramble(scramble(key).wrapping_add(shard)))
    }
}

pub(crate) fn source_of(task: &Task, stream: Stream) -> Result<Box<dyn CaseSource + '_>> {
    if let Some(domain) = &task.typed {
        return Ok(typed::source(domain, stream));
    }
    let program = match &task.generators[..] {
        [] => None,
        [only] => Some(generated::source(task, only, stream)),
        _ => Some(several::source(task, stream)),
    };
    #[cfg(feature = "proptest")]
    let program = program.or(task.strategy.as_ref().map(|it| strategy::source(it, stream)));
    if stream.is_exhaustive && (program.is_some() || stream.shard.is_some()) {
        bail!(
            "--exhaustive lists a spec's inputs in one order: it takes no generator and no --shard"
        );
    }
    if stream.is_exhaustive && task.is_drafted {
        bail!("--exhaustive needs an input.spec, since a draft may leave valid inputs out");
    }
    if task.sequential_seeds && stream.shard.is_some() {
        bail!(
            "with --sequential-seeds every shard would run the same cases: leave one of them out"
        );
    }
    match (program, &task.spec) {
        (Some(source), _) => Ok(source),
        (None, Some(spec)) if stream.is_exhaustive => Ok(exhaustive::source(spec, stream)),
        (None, Some(spec)) => Ok(Box::new(sampled::Sampled::of(task, spec, stream))),
        (None, None) if let Some(varied) = varied::Varied::of(task, stream) => Ok(Box::new(varied)),
        (None, None) => bail!(
            "{} has nothing to make cases from: write an input.spec (`gainsay init --from \
             sample.in` drafts one), name a generator gen.py, or pass --spec or --gen",
            task.name
        ),
    }
}

/// Whether there are any cases besides the stored and the recorded ones.
pub(crate) fn has_source(task: &Task) -> bool {
    source_of(task, Stream::default()).is_ok()
}

/// Shrinks by the spec, or else by the source's own means. Says whether those were more than luck.
pub(crate) fn shrink(task: &Task, case: &Case, reduction: &mut Reduction) -> Step {
    if task.is_drafted {
        return varied::shrink(task, reduction);
    }
    match &task.spec {
        Some(spec) if shrink::by_spec_from(reduction, spec, case.made_of.as_deref())? => Ok(true),
        _ => source_of(task, Stream::default())?.shrink(&case.origin, reduction),
    }
}

/// The cases of a source in order, made one at a time, until it ends or is cancelled.
pub(crate) fn each<'a>(
    source: &'a dyn CaseSource,
    pace: Pace,
    cancel: &'a Cancel,
) -> impl Iterator<Item = Result<Drawn>> + 'a {
    let mut cursor = source.cursor(pace);
    let draw = move |index| cursor.draw(index..index + 1, &|_, _| true, cancel);
    (0..)
        .map(draw)
        .map_while(|drawn| drawn.map(|mut one| one.pop()).transpose())
        .take_while(|drawn| !matches!(drawn, Ok(Drawn::End)))
}

/// The case of one index, made in a fresh process.
pub(crate) fn case_at(
    source: &dyn CaseSource,
    index: u64,
    cancel: &Cancel,
) -> Result<Option<Case>> {
    let drawn = source.cursor(Pace::Fresh).draw(index..index + 1, &|_, _| true, cancel)?.pop();
    Ok(drawn.and_then(Drawn::into_case))
}

/// What the spec makes of an input that it did not generate.
pub(crate) enum Fit {
    Valid,
    /// Valid, but for `--where`.
    Excluded,
    Invalid(Fault),
}

pub(crate) fn fit(task: &Task, input: &[u8]) -> Fit {
    match task.typed.as_ref().and_then(|domain| domain.refusal(input)) {
        Some(why) => Fit::Invalid(Fault::new(why)),
        None => fit_by(task, |spec| spec.recover(input)),
    }
}

/// Whether it is `--where` that leaves an input out.
pub(crate) fn is_excluded(task: &Task, input: &[u8]) -> bool {
    task.whole_spec.is_some() && matches!(fit(task, input), Fit::Excluded)
}

/// [`fit`] with no search for hidden values, which is too slow for every case of a generator.
pub(crate) fn fit_as_written(task: &Task, input: &[u8]) -> Fit {
    fit_by(task, |spec| spec.read(input))
}

fn fit_by<T>(task: &Task, read: impl Fn(&Spec) -> Result<T, InputError>) -> Fit {
    let Some(Err(error)) = task.spec.as_ref().map(&read) else {
        return Fit::Valid;
    };
    if task.is_drafted {
        return if task.whole_spec.is_some() { Fit::Excluded } else { Fit::Valid };
    }
    match task.whole_spec.as_ref().map_or(Err(error), read) {
        Ok(_) => Fit::Excluded,
        Err(error) => Fit::Invalid(Fault::new(format!("the spec refuses it: {error}"))),
    }
}

/// Programs may count on the exact layout, so an input that a person typed is given in that.
pub(crate) fn as_the_spec_writes(task: &Task, input: Vec<u8>) -> Vec<u8> {
    let spec = task.spec.as_ref().filter(|_| !task.is_drafted);
    let rewritten = spec.and_then(|spec| Some(spec.write(&spec.read(&input).ok()?)));
    rewritten.unwrap_or(input)
}
