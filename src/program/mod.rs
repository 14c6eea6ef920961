//! Builds, caches and executes programs.

#![allow(unsafe_code)]

mod build;
mod cache;
mod conversation;
mod diagnosis;
mod execution;
mod folder;
mod function;
mod interact;
mod launch;
mod modes;
mod process;
mod seal;
mod server;
mod source;
mod spawn;
mod staged;
mod start_up;
mod steered;
mod stopwatch;
#[cfg(test)]
pub(crate) mod tests;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub(crate) use build::BuildOptions;
pub(crate) use conversation::Conversation;
pub(crate) use diagnosis::{sanitizer_finding, signal_name};
pub(crate) use execution::{
    BATCH_TIME, Call, Cancel, End, Execution, ExecutionMode, Executor, Limits,
};
pub(crate) use function::{Function, Muted, catch_panic};
pub(crate) use interact::{Speaker, interact};
pub(crate) use process::{now_awake, suspend};
pub(crate) use source::{Extras, ProgramSource};
pub(crate) use staged::{FileTree, Staged, remembered};
pub(crate) use steered::{Choice, Recording, SteeredGenerator};
pub(crate) use toolchain::{LanguageConfig, Toolchain};

use build::Built;
use launch::{Launch, Runtime};
use modes::{Fastest, OpenModes};
use spawn::Spawner;
use toolchain::Recipe;

/// A program that is ready to execute. Clones share their current mode.
#[derive(Clone)]
pub(crate) struct Program {
    built: Arc<Built>,
    modes: Arc<OpenModes>,
    origin: Arc<(ProgramSource, Toolchain, BuildOptions)>,
}

/// What memory holds under the sanitizers before it is first written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Uninitialised {
    Junk,
    Zeros,
}

impl Program {
    /// Compiles the source, unless the cache has it. A compile error has the compiler's own words.
    pub fn build(
        source: &ProgramSource,
        toolchain: &Toolchain,
        options: &BuildOptions,
    ) -> Result<Self> {
        let built = build::build(source, toolchain, options)?;
        Ok(Self::new(built, Arc::new((source.clone(), toolchain.clone(), options.clone()))))
    }

    fn new(built: Built, origin: Arc<(ProgramSource, Toolchain, BuildOptions)>) -> Self {
        let modes = OpenModes::new(built.fast_modes.clone(), built.notes.clone());
        Self { built: Arc::new(built), modes: Arc::new(modes), origin }
    }

    /// Executes in the program's current mode, whichever that is at the time.
    pub fn executor(&self) -> Box<dyn Executor> {
        Box::new(Fastest::new(Arc::clone(&self.built), Arc::clone(&self.modes)))
    }

    /// Starts a new process for every call, and reports its memory and standard error.
    pub fn fresh_executor(&self) -> Box<dyn Executor> {
        Box::new(Spawner::new(Arc::clone(&self.built)))
    }

    pub fn mode(&self) -> ExecutionMode {
        self.modes.current()
    }

    /// Drops to the next slower mode, unless the program has already left `from`.
    pub fn demote(&self, from: ExecutionMode, why: &str) {
        self.modes.demote(from, why);
    }

    /// Why the program is not in a faster mode.
    pub fn notes(&self) -> Vec<String> {
        self.modes.notes()
    }

    /// Depends on the sources, arguments and flags, and not on the machine or the folder.
    pub fn fingerprint(&self) -> String {
        self.built.fingerprint.clone()
    }

    /// The user's files that the program was built from.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.built.dependencies.clone()
    }

    /// Whether its language's integers have no limit.
    pub fn never_overflows(&self) -> bool {
        matches!(self.recipe(), Some(Recipe::Python | Recipe::Python2))
    }

    /// Whether it is a C or C++ source.
    pub fn can_sanitize(&self) -> bool {
        matches!(self.recipe(), Some(Recipe::C | Recipe::Cpp))
    }

    /// Whether its rewinder is the one in C, which can serve a dialogue.
    fn can_converse(&self) -> bool {
        self.launch().runtime == Runtime::Plain && !self.launch().has_files()
    }

    fn recipe(&self) -> Option<&Recipe> {
        let (source, toolchain, _) = &*self.origin;
        toolchain.language_for(source).map(|language| &language.recipe)
    }

    /// The same C or C++ program under the address and undefined-behaviour sanitizers.
    pub fn sanitized(&self, uninitialised: Uninitialised) -> Result<Option<Self>> {
        let (source, toolchain, options) = &*self.origin;
        if !self.can_sanitize() {
            return Ok(None);
        }
        let zeroed = uninitialised == Uninitialised::Zeros;
        Self::build(source, toolchain, &BuildOptions { sanitize: true, zeroed, ..options.clone() })
            .map(Some)
    }

    /// Says so, and why, if the program gets less stack than the limits ask.
    pub fn stack_shortfall(&self, limits: &Limits) -> Option<String> {
        self.launch().stack_shortfall(limits)
    }

    fn launch(&self) -> &Launch {
        &self.built.launch
    }
}
