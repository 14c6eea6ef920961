//! From a task's name and the flags to a [`Task`] with its programs built.

pub(crate) mod bundled;
mod config;
mod folder;
mod hints;
mod places;
mod plan;
mod settings;
pub(crate) mod units;
mod watched;
mod weakness;

use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, bail};

pub(crate) use config::Config;
pub(crate) use folder::Unmarked;
pub(crate) use places::Places;
pub(crate) use settings::{FailureSettings, Settings, TaskSettings};
pub(crate) use watched::Watched;

use crate::program::{BuildOptions, Program, ProgramSource, Toolchain, Uninitialised};
use crate::spec::Spec;
use crate::task::{Actor, Comparison, Jury, Protocol, ReplayCommand, Scoring, Task};
use crate::text;
use crate::vocabulary::Role;
use folder::{Listing, or_here};

/// A task that has been found, and not yet compiled.
#[derive(Clone)]
pub(crate) struct Setup {
    /// The flags over `gainsay.toml`.
    pub settings: Settings,
    /// The flags alone, whose paths start from the current folder.
    flags: TaskSettings,
    pub name: String,
    /// `None` for a bundled task.
    folder: Option<PathBuf>,
    listing: Listing,
    toolchain: Toolchain,
}

/// A program that was picked for a role.
struct Pick {
    role: Role,
    name: String,
    source: ProgramSource,
}

impl Setup {
    /// `task` is a bundled task's name or a folder; `None` is the current folder.
    pub fn find(task: Option<&Path>, flags: &Settings) -> Result<Self> {
        let path = task.unwrap_or(Path::new(""));
        let name = path.to_string_lossy();
        if bundled::names().any(|known| known == name) {
            let Config { toolchain, .. } = Config::parse("")?;
            return Ok(Self {
                settings: flags.clone(),
                flags: flags.task.clone(),
                name: name.into(),
                folder: None,
                listing: Listing::default(),
                toolchain,
            });
        }
        if !or_here(path).is_dir() {
            bail!("`{name}` is neither a folder nor a bundled task: {}", advice_on(path));
        }
        let Config { settings, toolchain } = Config::read(path)?;
        let full_path = or_here(path).canonicalize()?;
        Ok(Self {
            settings: flags.clone().over(settings),
            flags: flags.task.clone(),
            name: full_path.file_name().map_or("task".into(), |it| it.to_string_lossy().into()),
            folder: Some(path.to_owned()),
            listing: Listing::read(path, &toolchain)?,
            toolchain,
        })
    }

    /// Compiles the spec, and the programs of these roles side by side.
    pub fn assemble(&self, roles: &[Role], replay_command: ReplayCommand) -> Result<Task> {
        let mut task = self.task_without_programs(replay_command)?;
        let interactive =
            roles.contains(&Role::Interactor) && self.first_program(Role::Interactor).is_some();
        // An interactor may need the answer, even where no output is compared.
        let roles = &if interactive && !roles.contains(&Role::Oracle) {
            [roles, &[Role::Oracle]].concat()
        } else {
            roles.to_vec()
        };
        let mut picks = self.pick(roles, &task)?;
        if interactive && task.protocol == Protocol::Cms {
            bail!("interactors are called in the testlib or the kattis protocol: set --protocol");
        }
        let wants_oracle = !self.settings.task.no_oracle;
        picks.retain(|pick| pick.role != Role::Oracle || wants_oracle);
        self.require_roles(roles)?;

        let built: Vec<_> = thread::scope(|scope| {
            let builds: Vec<_> = picks.iter().map(|it| scope.spawn(|| self.build(it))).collect();
            let built = builds.into_iter().map(|build| build.join());
            built
                .map(|actor| actor.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let mut actors = Vec::new();
        for (pick, actor) in picks.iter().zip(built) {
            match actor {
                Err(_) if interactive && pick.role == Role::Oracle => {
                    task.remarks.add(format!(
                        "the oracle {} does not build, so there is no jury's answer",
                        pick.name
                    ));
                }
                actor => actors.push(actor?),
            }
        }
        let own = self.folder.is_none().then(|| bundled::actors(&self.name)).transpose()?;
        actors.extend(own.into_iter().flatten().filter(|actor| {
            roles.contains(&actor.role)
                && (actor.role != Role::Oracle || wants_oracle)
                && !picks.iter().any(|pick| pick.role == actor.role)
        }));
        for actor in actors {
            match actor.role {
                Role::Solution => task.solutions.push(actor),
                Role::Oracle if interactive => {
                    task.jury = actor.program().is_some().then(|| Jury::new(actor))
                }
                Role::Oracle => task.oracle = Some(actor),
                Role::Generator => task.generator = Some(actor),
                Role::Validator => task.validator = Some(actor),
                Role::Checker => task.checker = Some(actor),
                Role::Interactor => task.interactor = Some(actor),
            }
        }
        task.weaknesses = weakness::weaknesses(&task);
        task.hints = hints::hints(&task);
        Ok(task)
    }

    /// Refuses a task with nothing to test; or, where cases are to be made and judged, one in which
    /// nothing could tell a wrong answer.
    fn require_roles(&self, roles: &[Role]) -> Result<()> {
        let lacks = |role| self.folder.is_some() && self.first_program(role).is_none();
        if roles.contains(&Role::Solution) && lacks(Role::Solution) {
            bail!(
                "there is no solution in {}: name one sol.cpp (or sol*, main, wrong*), pass \
                 --solution, or start with `gainsay init`",
                self.place()
            );
        }
        let judges = [Role::Oracle, Role::Checker, Role::Interactor];
        if roles == Role::ALL && judges.into_iter().all(lacks) && !self.settings.task.no_oracle {
            bail!(
                "there is no oracle in {}: name one brute.cpp (or naive, slow, oracle), pass \
                 --oracle, or pass --no-oracle to look only for crashes and broken limits",
                self.place()
            );
        }
        Ok(())
    }

    fn place(&self) -> String {
        match self.folder.as_deref().map(or_here) {
            Some(folder) if folder == Path::new(".") => "this folder".into(),
            Some(folder) => folder.display().to_string(),
            None => self.name.clone(),
        }
    }

    fn task_without_programs(&self, replay_command: ReplayCommand) -> Result<Task> {
        let settings = &self.settings.task;
        let corpus = settings.corpus.clone().unwrap_or_else(|| match &self.folder {
            Some(folder) => folder.join("corpus"),
            None => Path::new("corpus").join(&self.name),
        });
        let mut task = Task::new(self.name.clone(), corpus, replay_command);
        let clauses = settings.clauses.join("; ");
        match self.spec_text()? {
            Some((name, text)) => {
                if !clauses.is_empty() {
                    task.whole_spec = Some(Spec::compile(&name, &text, "")?);
                }
                task.spec = Some(Spec::compile(&name, &text, &clauses)?);
                task.spec_name = Some(if clauses.is_empty() {
                    name
                } else {
                    format!("{name}, where {clauses}")
                });
            }
            None if clauses.is_empty() => {}
            None => bail!("--where limits a spec, and there is no input.spec in {}", self.place()),
        }
        task.sequential_seeds = settings.sequential_seeds;
        task.protocol = settings.protocol.unwrap_or_default();
        task.scoring = Scoring { full: settings.full_score, objective: settings.objective };
        let mode = settings.compare.unwrap_or_default();
        task.comparison = Comparison { mode, ignore_case: settings.ignore_case };
        let limits = &mut task.limits;
        limits.time = settings.timeout.unwrap_or(limits.time);
        limits.memory = settings.memory.unwrap_or(limits.memory);
        limits.stack = settings.stack.unwrap_or(limits.stack);
        limits.output = settings.output_limit.unwrap_or(limits.output);
        task.oracle_timeout = settings.oracle_timeout.unwrap_or(task.oracle_timeout);
        task.samples = self.folder.as_deref().map(folder::samples).unwrap_or_default();
        Ok(task)
    }

    /// The name of a program that is given or found for a role.
    pub fn first_program(&self, role: Role) -> Option<&str> {
        let given = self.settings.task.programs(role).first();
        given.map(String::as_str).or_else(|| self.listing.candidates(role).next())
    }

    /// The spec's file, if it is the user's own.
    pub fn spec_path(&self) -> Option<PathBuf> {
        let path = self.settings.task.spec.as_ref().or(self.listing.spec.as_ref())?;
        let in_folder = self.folder.as_ref().map(|folder| folder.join(path));
        Some(in_folder.filter(|other| !path.exists() && other.exists()).unwrap_or(path.clone()))
    }

    /// The user's files that can be named without building: the spec, samples and programs.
    fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.spec_path());
        for role in Role::ALL {
            let named = self.settings.task.programs(role);
            let sources = named.iter().filter_map(|name| self.locate(role, name).ok());
            files.extend(sources.filter_map(|source| source.path().map(Path::to_owned)));
            let found = self.listing.candidates(role).filter(|_| named.is_empty());
            files.extend(found.filter_map(|name| Some(self.folder.as_ref()?.join(name))));
        }
        let samples = self.folder.as_deref().map(folder::samples).unwrap_or_default();
        files.extend(samples.into_iter().flat_map(|sample| [sample.input, sample.answer]));
        files
    }

    fn spec_text(&self) -> Result<Option<(String, String)>> {
        let Some(path) = self.spec_path() else {
            let own = self.folder.is_none().then(|| bundled::spec_text(&self.name)).flatten();
            return Ok(own.map(|text| (format!("{}.spec", self.name), text.to_owned())));
        };
        let name = path.display().to_string();
        let bytes = fs::read(&path).with_context(|| format!("cannot read the spec {name}"))?;
        Ok(Some((name, text::decode(&bytes).into())))
    }

    /// The programs that are named, and for each other role those found in the folder.
    fn pick(&self, roles: &[Role], task: &Task) -> Result<Vec<Pick>> {
        let mut picks = Vec::new();
        for &role in roles {
            for name in self.settings.task.programs(role) {
                let source = self.locate(role, name).with_context(|| format!("the {role}"))?;
                if !picks.iter().any(|it: &Pick| it.role == role && it.name == *name) {
                    picks.push(Pick { role, name: name.clone(), source });
                }
            }
        }
        let Some(folder) = &self.folder else { return Ok(picks) };
        let named: Vec<_> =
            picks.iter().filter_map(|it| it.source.path()?.canonicalize().ok()).collect();
        let is_free =
            |name: &&str| !folder.join(name).canonicalize().is_ok_and(|it| named.contains(&it));
        for &role in roles {
            let is_needless = match role {
                Role::Generator => task.spec.is_some(),
                Role::Oracle => self.settings.task.no_oracle,
                _ => false,
            };
            if is_needless || !self.settings.task.programs(role).is_empty() {
                continue;
            }
            // `--oracle sol_slow.cpp` takes that file out of the solutions.
            let found = self.listing.candidates(role);
            let found: Vec<_> = found.filter(|it| role != Role::Solution || is_free(it)).collect();
            if role != Role::Solution && found.len() > 1 {
                let flag = if role == Role::Generator { "gen".into() } else { role.to_string() };
                bail!("{} could each be the {role}: choose one with --{flag}", found.join(" and "));
            }
            for name in found {
                let source = ProgramSource::parse(name, folder, &self.toolchain)?;
                picks.push(Pick { role, name: name.to_owned(), source });
            }
        }
        Ok(picks)
    }

    /// A flag's program is looked for in the current folder first, and then in the task's.
    fn locate(&self, role: Role, name: &str) -> Result<ProgramSource> {
        let from = |base: &Path| ProgramSource::parse(name, base, &self.toolchain);
        match &self.folder {
            Some(folder) if self.flags.programs(role).is_empty() => from(folder),
            Some(folder) => from(Path::new("")).or_else(|error| from(folder).map_err(|_| error)),
            None => from(Path::new("")),
        }
    }

    fn build(&self, pick: &Pick) -> Result<Actor> {
        let settings = &self.settings.task;
        let solves = matches!(pick.role, Role::Solution | Role::Oracle);
        let judges = matches!(pick.role, Role::Checker | Role::Interactor);
        let options = BuildOptions {
            keeps_stderr: matches!(pick.role, Role::Checker | Role::Validator),
            arguments_last: judges && settings.protocol == Some(Protocol::Kattis),
            fresh: settings.fresh,
            generator: pick.role == Role::Generator,
            lenient: pick.role != Role::Solution,
            input_file: settings.input_file.clone().filter(|_| solves),
            output_file: settings.output_file.clone().filter(|_| solves),
            ..BuildOptions::default()
        };
        let program = Program::build(&pick.source, &self.toolchain, &options)
            .map_err(|error| anyhow!("the {}: {error:#}", pick.role))?;
        let actor = Actor::new(pick.role, &pick.name, program);
        if settings.sanitize && pick.role == Role::Solution {
            let Some(mut twin) = actor.with_sanitizers(Uninitialised::Junk)? else {
                return Ok(actor);
            };
            twin.plain = Some(Box::new(actor));
            return Ok(twin);
        }
        Ok(actor)
    }
}

fn advice_on(path: &Path) -> String {
    let name = path.to_string_lossy();
    if path.is_file() {
        return format!("to test that program, pass --solution {name}");
    }
    match text::nearest(&name, bundled::names()) {
        Some(nearest) => format!("did you mean {nearest}?"),
        None => "`gainsay list` names the bundled tasks".into(),
    }
}
