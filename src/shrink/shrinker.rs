//! The smallest failing case so far, and the one way to replace it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Trial;
use super::axis::Axis;
use super::size::{Size, input_size};
use crate::program::Cancel;
use crate::spec::anatomy::{Model, State, repair};
use crate::spec::{Case, Spec};

pub(super) enum Halt {
    Cancelled,
    Broken(anyhow::Error),
}

/// Unless it says otherwise, whether the case got smaller.
pub(super) type Step<T = bool> = Result<T, Halt>;

#[derive(Clone)]
pub(super) struct Candidate {
    pub case: Case,
    pub input: Vec<u8>,
    pub size: Size,
}

impl Candidate {
    pub fn new(spec: &Spec, case: Case) -> Self {
        let input = spec.write(&case);
        Self { size: input_size(&input), case, input }
    }

    /// Ties go by the bytes, so that there is one least input.
    pub fn is_smaller_than(&self, other: &Candidate) -> bool {
        (self.size, &self.input) < (other.size, &other.input)
    }

    pub fn value_count(&self) -> usize {
        self.case.columns.iter().map(Vec::len).sum()
    }

    fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.input.hash(&mut hasher);
        hasher.finish()
    }
}

pub(super) struct Shrinker<'a> {
    pub spec: &'a Spec,
    pub model: &'a Model,
    pub axes: Rc<[Axis]>,
    pub current: Candidate,

    state: State<'a>,
    trial: &'a mut dyn Trial,
    cancel: &'a Cancel,
    /// Whether each input that has run failed.
    verdicts: FxHashMap<u64, bool>,
}

impl<'a> Shrinker<'a> {
    pub fn new(spec: &'a Spec, case: Case, trial: &'a mut dyn Trial, cancel: &'a Cancel) -> Self {
        let (model, current) = (spec.model(), Candidate::new(spec, case));
        let verdicts = FxHashMap::from_iter([(current.key(), true)]);
        Self {
            spec,
            model,
            axes: Axis::all(spec).into(),
            current,

            state: State::new(model),
            trial,
            cancel,
            verdicts,
        }
    }

    pub fn check_cancel(&self) -> Step<()> {
        if self.cancel.is_due() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// The valid case nearest to `draft`.
    pub fn repaired(&mut self, draft: &Case) -> Step<Option<Candidate>> {
        self.check_cancel()?;
        Ok(repair(&mut self.state, draft)
            .then(|| Candidate::new(self.spec, self.state.case.clone())))
    }

    pub fn is_new(&self, candidate: &Candidate) -> bool {
        !self.verdicts.contains_key(&candidate.key())
    }

    pub fn first_failing(&mut self, candidates: &[Candidate]) -> Step<Option<usize>> {
        let inputs: Vec<&[u8]> = candidates.iter().map(|candidate| &*candidate.input).collect();
        let first = if inputs.is_empty() {
            None
        } else {
            self.trial.first_failing(&inputs).map_err(Halt::Broken)?
        };
        for (at, candidate) in
            candidates.iter().enumerate().take(first.map_or(usize::MAX, |first| first + 1))
        {
            self.verdicts.insert(candidate.key(), Some(at) == first);
        }
        Ok(first)
    }

    fn fails(&mut self, candidate: &Candidate) -> Step {
        match self.verdicts.get(&candidate.key()) {
            Some(&failed) => Ok(failed),
            None => Ok(self.first_failing(std::slice::from_ref(candidate))?.is_some()),
        }
    }

    /// Takes the repaired draft if it is smaller and still fails.
    pub fn offer(&mut self, draft: &Case) -> Step {
        match self.repaired(draft)? {
            Some(candidate)
                if candidate.is_smaller_than(&self.current) && self.fails(&candidate)? =>
            {
                self.current = candidate;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn offer_edit(&mut self, edit: impl FnOnce(&mut Case)) -> Step {
        let mut draft = self.current.case.clone();
        edit(&mut draft);
        self.offer(&draft)
    }

    /// Runs `pass` from a draft that fails but may be larger, and keeps the outcome if it is smaller after all.
    pub fn detour(&mut self, draft: &Case, pass: impl FnOnce(&mut Self) -> Step) -> Step {
        let start = match self.repaired(draft)? {
            Some(start)
                if start.input != self.current.input
                    && start.size.tokens <= self.current.size.tokens
                    && self.fails(&start)? =>
            {
                start
            }
            _ => return Ok(false),
        };
        let before = std::mem::replace(&mut self.current, start);
        let ended = pass(self);
        let helped = self.current.is_smaller_than(&before);
        if !helped {
            self.current = before;
        }
        ended.map(|_| helped)
    }
}
