//! What a package's cases come from besides its stored tests: its generators, and a drafted spec.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::{Generator, Package};
use crate::cases::has_source;
use crate::digest::content_id;
use crate::program::{Call, Cancel, Execution, Executor, Limits};
use crate::setup::Setup;
use crate::task::{Actor, Executable, Pace, Recorded, Task};
use crate::text;
use crate::vocabulary::Role;

/// A generator that is built when it first runs.
struct Deferred {
    setup: Arc<Setup>,
    name: String,
    fingerprint: String,
    built: OnceLock<Result<Actor, String>>,
}

/// Stands for a program that did not build.
struct Unbuilt(String);

impl Setup {
    /// The task must have its validators and its hints by now.
    pub(in crate::setup) fn add_package_cases(
        &self,
        task: &mut Task,
        wants_cases: bool,
    ) -> Result<()> {
        let Some(package) = &self.package else { return Ok(()) };
        task.is_package = true;
        task.validator_arguments.clone_from(&package.validator_arguments);
        if !wants_cases {
            return Ok(());
        }
        let setup = Arc::new(self.clone());
        task.recorded =
            package.generators.iter().flat_map(|it| calls(&setup, package, it)).collect();
        // Nothing would tell which of a draft's cases can occur.
        task.is_drafted = task.spec.is_none() && !task.validators.is_empty();
        if task.is_drafted {
            self.add_draft(package, task)?;
        }
        self.require_spec_for_clauses(task)?;
        if !has_source(task) && task.recorded.is_empty() && task.samples_alone.is_none() {
            let lack = if task.is_drafted { "no test to vary" } else { "no validator that runs" };
            task.samples_alone =
                Some(format!("the package has {lack}; for new cases, write input.spec"));
        }
        Ok(())
    }
}

fn calls(setup: &Arc<Setup>, package: &Package, generator: &Generator) -> Vec<Recorded> {
    let Generator { program, runs, takes_seed, is_stored } = generator;
    let source = std::fs::read(package.folder.join(program)).unwrap_or_default();
    let constants = package.constants.iter().map(|(name, value)| format!("\n{name} {value}"));
    let text = text::decode(&source).into_owned() + &String::from_iter(constants);
    let deferred = Deferred {
        setup: Arc::clone(setup),
        name: program.clone(),
        fingerprint: content_id(text.as_bytes()),
        built: OnceLock::new(),
    };
    let generator = Actor::new(Role::Generator, program, deferred);
    let call = |arguments: &Vec<String>| Recorded {
        generator: generator.clone(),
        arguments: arguments.clone(),
        takes_seed: *takes_seed,
        is_stored: *is_stored,
    };
    runs.iter().map(call).collect()
}

impl Executable for Deferred {
    fn executor(&self, pace: Pace) -> Box<dyn Executor> {
        let build = || self.setup.build(&self.setup.pick_named(Role::Generator, &self.name)?);
        match self.built.get_or_init(|| build().map_err(|error| format!("{error:#}"))) {
            Ok(actor) => actor.executor(pace),
            Err(why) => Box::new(Unbuilt(why.clone())),
        }
    }

    fn is_function(&self) -> bool {
        false
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.fingerprint.clone())
    }

    fn is_built(&self) -> bool {
        self.built.get().is_some()
    }
}

impl Executor for Unbuilt {
    fn run(&mut self, _: &[Call<'_>], _: &Limits, _: &Cancel) -> Result<Vec<Execution>> {
        Err(anyhow!("{}", self.0))
    }
}
