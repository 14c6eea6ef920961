//! A reduction, seen as the values of a spec.

use std::rc::Rc;

use super::axis::Axis;
use crate::shrink::reduction::precedes;
use crate::shrink::size::{InputSize, input_size};
use crate::shrink::{Reduction, Step};
use crate::spec::anatomy::{Analysis, Model, State, VarId, VarRole, repair};
use crate::spec::{Spec, Values};

#[derive(Clone)]
pub(super) struct Candidate {
    pub values: Values,
    pub input: Vec<u8>,
    pub size: InputSize,
}

impl Candidate {
    pub fn new(spec: &Spec, values: Values) -> Self {
        let input = spec.write(&values);
        Self { size: input_size(&input), values, input }
    }

    pub fn is_smaller_than(&self, other: &Candidate) -> bool {
        precedes((self.size, &self.input), (other.size, &other.input))
    }

    pub fn value_count(&self) -> usize {
        self.values.columns.iter().map(Vec::len).sum()
    }
}

pub(super) struct ValueView<'a, 'r> {
    pub spec: &'a Spec,
    pub model: &'a Model,
    pub analysis: &'a Analysis,
    pub axes: Rc<[Axis]>,
    /// What the passes edit. It leaves the reduction's best for a detour or a search.
    pub current: Candidate,
    pub reduction: &'a mut Reduction<'r>,
    state: State<'a>,
}

impl<'a, 'r> ValueView<'a, 'r> {
    pub fn new(spec: &'a Spec, values: Values, reduction: &'a mut Reduction<'r>) -> Step<Self> {
        let (model, current) = (spec.model(), Candidate::new(spec, values));
        // The same values may be shorter in the spec's own layout.
        reduction.offer(&[&current.input])?;
        let (axes, state) = (Axis::all(spec).into(), spec.state());
        Ok(Self { spec, model, analysis: spec.analysis(), axes, current, reduction, state })
    }

    pub fn role(&self, var: VarId) -> VarRole {
        self.spec.profile().vars[var].role
    }

    /// Moves to the best input, if a search came by a smaller one than it took.
    pub fn catch_up(&mut self) -> bool {
        if self.reduction.best() == self.current.input {
            return false;
        }
        let best = self.spec.recover(self.reduction.best()).ok().flatten();
        let smaller = best
            .map(|it| Candidate::new(self.spec, it))
            .filter(|best| best.is_smaller_than(&self.current));
        smaller.map(|best| self.current = best).is_some()
    }

    /// The valid case nearest to `draft`.
    pub fn repaired(&mut self, draft: &Values) -> Step<Option<Candidate>> {
        self.reduction.check_cancel()?;
        Ok(repair(&mut self.state, draft)
            .then(|| Candidate::new(self.spec, self.state.values.clone())))
    }

    pub fn is_new(&self, candidate: &Candidate) -> bool {
        !self.reduction.has_run(&candidate.input)
    }

    pub fn first_failing(&mut self, candidates: &[Candidate]) -> Step<Option<usize>> {
        let inputs: Vec<&[u8]> = candidates.iter().map(|candidate| &*candidate.input).collect();
        self.reduction.first_failing(&inputs)
    }

    /// Takes the repaired draft if it is smaller and still fails.
    pub fn offer(&mut self, draft: &Values) -> Step {
        match self.repaired(draft)? {
            Some(candidate)
                if candidate.is_smaller_than(&self.current)
                    && self.reduction.fails(&candidate.input)? =>
            {
                self.current = candidate;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn offer_edit(&mut self, edit: impl FnOnce(&mut Values)) -> Step {
        let mut draft = self.current.values.clone();
        edit(&mut draft);
        self.offer(&draft)
    }

    /// Runs `pass` from a draft that fails but may be larger, and keeps the outcome if it is smaller after all.
    pub fn detour(&mut self, draft: &Values, pass: impl FnOnce(&mut Self) -> Step) -> Step {
        let start = match self.repaired(draft)? {
            Some(start)
                if start.input != self.current.input
                    && start.size.tokens <= self.current.size.tokens
                    && self.reduction.fails(&start.input)? =>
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
