//! The input spec: one description that reads, generates, enumerates and repairs inputs.

mod analysis;
mod arrangement;
mod domain;
mod enumerate;
mod error;
mod estimate;
mod expr;
mod generate;
mod graph;
mod limits;
mod logic;
mod lower;
mod model;
mod mutate;
mod parts;
mod prime;
mod read;
mod recover;
mod refusal;
mod repair;
mod seen;
mod sets;
mod solve;
mod source;
mod state;
mod steer;
mod syntax;
mod values;
mod walk;
mod write;
mod written;

use std::fmt;
use std::sync::Arc;

pub(crate) use enumerate::Enumerator;
pub use error::SpecError;
pub(crate) use generate::{CaseSeed, Generator, Held, Schedule, Shape, scramble, size_rung};
pub(crate) use generate::{Heights, Peaks};
pub(crate) use mutate::{Hints, Mutator, Planter};
pub(crate) use prime::is_prime;
pub(crate) use refusal::InputError;
pub(crate) use state::Buffers;
pub(crate) use values::Values;
pub(crate) use write::write_integer;

/// A spec's insides, for code that takes its values apart or edits them.
pub(crate) mod anatomy {
    pub(crate) use super::analysis::{Analysis, Rule};
    pub(crate) use super::domain::Range;
    pub(crate) use super::expr::Expr;
    pub(crate) use super::generate::{MAGNITUDES, RandomStream, Reach, VarRole, magnitude_rung};
    pub(crate) use super::graph::GraphFlags;
    pub(crate) use super::model::{
        BlockId, BlockKind, Format, Model, NodeKind, Presence, ROOT, VarId,
    };
    pub(crate) use super::parts::Parts;
    pub(crate) use super::repair::repair;
    pub(crate) use super::solve::Linear;
    pub(crate) use super::state::State;
    pub(crate) use super::syntax::Operator;
}

use analysis::Analysis;
use error::{SpecFault, SpecText};
use generate::Profile;
use lower::Lowered;
use model::Model;
use state::State;
use written::Written;

/// Ends each line of a drafted spec whose limits the samples could not show.
pub(crate) const GUESSED: &str = "# guessed";
/// Starts a comment that holds a rule of the statement which the spec lacks.
pub(crate) const UNREAD: &str = "# unread:";

/// A description of a task's input: one line for each line of input, with its limits after a `|`.
#[derive(Clone)]
pub struct Spec(Arc<Compiled>);

struct Compiled {
    source: SpecText,
    model: Model,
    analysis: Analysis,
    profile: Profile,
    warnings: Vec<String>,
    /// Only if the spec has hidden values.
    written: Option<Written>,
}

impl Spec {
    /// `name` is what errors call the text, and `extra_clauses` are those of `--where`.
    pub(crate) fn compile(name: &str, text: &str, extra_clauses: &str) -> Result<Spec, SpecError> {
        let spec = Self::compile_untried(name, text, extra_clauses)?;
        spec.try_out()?;
        Ok(spec)
    }

    /// Enough to read with. It may be that no input can be generated.
    pub(crate) fn compile_untried(
        name: &str,
        text: &str,
        extra_clauses: &str,
    ) -> Result<Spec, SpecError> {
        let source = SpecText::new(name, text, extra_clauses);
        let build = || {
            let (statements, extra) = syntax::parse(&source)?;
            let Lowered { model, hints, real_limits } = lower::lower(&statements, &extra)?;
            // A real limit is the likelier cause where it leaves a whole number no value.
            let analysis = solve::solve(&model, &hints, &source).map_err(|fault| {
                let within =
                    |it: &&SpecFault| (fault.span.start..fault.span.end).contains(&it.span.start);
                real_limits.iter().find(within).cloned().unwrap_or(fault)
            })?;
            let warnings = [real_limits, lower::lost_superscripts(&statements, &source)].concat();
            Ok((model, analysis, source.warnings(warnings)))
        };
        let (model, analysis, warnings) = build().map_err(|fault| source.explain(&fault))?;
        let profile = Profile::of(&model, &analysis);
        let written = Written::of(&model, &analysis).map_err(|fault| source.explain(&fault))?;
        Ok(Spec(Arc::new(Compiled { source, model, analysis, profile, warnings, written })))
    }

    /// Fails if no input can be found.
    pub(crate) fn try_out(&self) -> Result<(), SpecError> {
        self.generator().try_out().map_err(|fault| self.explain(&fault))
    }

    /// The spec and its extra clauses.
    pub(crate) fn text(&self) -> &str {
        &self.0.source.text
    }

    /// Whether a line still has the mark of a draft from samples.
    pub(crate) fn has_guessed_limits(&self) -> bool {
        self.text().lines().any(|line| line.trim_end().ends_with(GUESSED))
    }

    /// Limits that are likely not what was meant. Each names its line, and what to write.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    pub(crate) fn analysis(&self) -> &Analysis {
        &self.0.analysis
    }

    /// An empty state to walk in.
    pub(crate) fn state(&self) -> State<'_> {
        State::new(self.model(), self.analysis())
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.0.profile
    }

    fn explain(&self, fault: &SpecFault) -> SpecError {
        self.0.source.explain(fault)
    }

    pub(crate) fn has_hidden_values(&self) -> bool {
        self.0.written.is_some()
    }

    /// Reads by tokens, forgiving the layout. It leaves hidden values, and the clauses about them,
    /// to [`Spec::recover`].
    pub(crate) fn read(&self, input: &[u8]) -> Result<Values, InputError> {
        let mut buffers = Buffers::default();
        self.read_into(&mut buffers, input)?;
        Ok(buffers.values)
    }

    /// The same, into buffers that are new or have served this spec.
    pub(crate) fn read_into(&self, buffers: &mut Buffers, input: &[u8]) -> Result<(), InputError> {
        let (model, analysis) = match &self.0.written {
            Some(written) => (&written.model, &written.analysis),
            None => (self.model(), self.analysis()),
        };
        buffers.lend(model, analysis, |state| read::read(state, &self.0.source, input))
    }

    /// Reads as a judge does.
    pub(crate) fn read_strictly(&self, input: &[u8]) -> Result<Values, InputError> {
        let case = self.read(input)?;
        refusal::check_layout(self.model(), &case, input)?;
        Ok(case)
    }

    pub(crate) fn write(&self, case: &Values) -> Vec<u8> {
        let mut out = Vec::new();
        self.append(case, &mut out);
        out
    }

    pub(crate) fn append(&self, case: &Values, out: &mut Vec<u8>) {
        write::write(self.model(), case, out);
    }

    pub(crate) fn generator(&self) -> Generator<'_> {
        Generator::new(self)
    }

    pub(crate) fn enumerate(&self) -> Enumerator<'_> {
        Enumerator::new(self)
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Spec").field(&self.text()).finish()
    }
}

#[cfg(test)]
pub(crate) mod tests;
