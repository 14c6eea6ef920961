//! `gainsay init`

mod statement;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::{Exit, print, remark};
use crate::draft::{SampleInput, draft};
use crate::setup::{self, Places, Settings, Setup, Unmarked, bundled};
use crate::spec::Spec;
use crate::starter::{Language, Starter, StarterShape};
use crate::store::files;
use crate::text;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay init                              an array task in C++, in this folder
  gainsay init trails --language py --shape tree
  gainsay init --from 1.in 2.in             draft input.spec from sample inputs
  gainsay init PACKAGE                      a problem package's drafted spec, to correct
  gainsay init E.cpp --statement E.html     E's spec, samples and limits from a saved page

No file is ever overwritten, and no role that a file already has is filled again.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The task's folder, or its solution's source; it is made if need be [default: this folder]
    task: Option<PathBuf>,
    /// The language of the starter programs [default: that of the folder's solution, or cpp]
    #[arg(long, alias = "lang")]
    language: Option<Language>,
    /// What the input looks like [default: array]
    #[arg(long, conflicts_with = "from")]
    shape: Option<StarterShape>,
    /// Draft the spec from these sample inputs; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Take the spec, samples and limits from this saved page, Markdown, LaTeX or copied text; - is
    /// standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "shape"])]
    statement: Option<PathBuf>,
    /// Also write a checker, for a task with several right answers
    #[arg(long)]
    checker: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let statement = arguments.statement.as_deref().map(statement::read).transpose()?;
    let new_spec = match (&statement, &arguments.from[..]) {
        (Some(statement), _) => statement.spec.clone(),
        (None, []) => arguments.shape.unwrap_or_default().spec(),
        (None, samples) => draft_from(samples)?,
    };
    let task = arguments.task.clone().unwrap_or_default();
    let places = Places::of(&task)?;
    let folder = &places.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // With its `./`, the folder is never taken for a bundled task.
    let find = || Setup::find(Some(&Path::new(".").join(&task)), &Settings::default());
    let is_new = places.solution.as_ref().is_some_and(|source| !source.exists());
    let setup = if is_new { None } else { Some(find()?) };
    let is_plain = statement.is_none() && arguments.from.is_empty() && arguments.shape.is_none();
    if let Some(package) = setup.as_ref().filter(|it| it.is_package() && is_plain) {
        return print(keep_draft(package, &places)?.as_bytes());
    }
    let mut init = Init { arguments, places, said: String::new(), settings: String::new() };

    let spec = init.spec(setup.as_ref(), &new_spec)?;
    if let Some(statement) = &statement {
        init.said += &statement::save_samples(&statement.samples, &init.places)?;
    }
    match setup {
        Some(setup) => init.programs(&setup, spec.as_ref())?,
        None if init.new_source(&task, spec.as_ref())? => {
            let language = arguments.language.or(language_of(&task)).unwrap_or(Language::Cpp);
            init.judges(&find()?, Starter::UnwrittenOracle, language, spec.as_ref())?;
        }
        None => {}
    }
    init.settings.extend(statement.as_ref().map(statement::settings));
    init.save_settings()?;

    let place = task.to_str().filter(|name| !name.is_empty()).map(|name| {
        let is_bare =
            !name.contains('/') && (name.starts_with('-') || bundled::spec_text(name).is_some());
        format!(" {}{}", if is_bare { "./" } else { "" }, text::shell_word(name))
    });
    let place = place.unwrap_or_default();
    init.said += &match &statement {
        Some(statement) => statement::doubts(statement, &place) + "next: read the spec against",
        None => "next: make the limits those of".to_owned(),
    };
    let said = text::legible(&init.said);
    let end = format!("the statement, fill in any new program, and run `gainsay run{place}`");
    print(format!("{said} {end}\n").as_bytes())
}

/// A package has all its programs, and can lack only a spec.
fn keep_draft(package: &Setup, places: &Places) -> Result<String> {
    if let Some(path) = package.spec_path() {
        return Ok(format!("kept {}\n", path.display()));
    }
    let draft = package.drafted_spec()?;
    Ok(text::legible(&format!("{}\n{draft}", create(&places.spec(), &draft)?)))
}

struct Init<'a> {
    arguments: &'a Arguments,
    places: Places,
    said: String,
    /// The lines for `gainsay.toml`.
    settings: String,
}

impl Init<'_> {
    /// Writes the new spec unless the task has a source of cases, and gives the task's spec.
    fn spec(&mut self, setup: Option<&Setup>, new_spec: &str) -> Result<Option<Spec>> {
        let Arguments { shape, from, statement, .. } = self.arguments;
        let is_asked_for = shape.is_some() || !from.is_empty() || statement.is_some();
        // A source's own spec goes before the one that its folder shares.
        let is_outranked = |path: &PathBuf| {
            is_asked_for && self.places.solution.is_some() && path.ends_with("input.spec")
        };
        let found = setup.and_then(Setup::spec_path).filter(|path| !is_outranked(path));
        let found = found.or(Some(self.places.spec()).filter(|path| path.exists()));
        match (found, setup.and_then(|setup| setup.first_program(Role::Generator))) {
            (Some(path), _) => {
                self.said +=
                    &format!("kept {}\n", path.strip_prefix(".").unwrap_or(&path).display());
                if is_asked_for {
                    self.said +=
                        &format!("the new spec is not saved; it would be:\n\n{new_spec}\n");
                }
                Ok(Spec::new(&text::decode(&files::read(&path)?)).ok())
            }
            // A spec would take the generator's place, and this one is not the task's.
            (None, Some(generator)) if !is_asked_for => {
                self.said += &format!("kept {generator}; `--from` or `--shape` would add a spec\n");
                Ok(None)
            }
            (None, _) => {
                self.said += &create(&self.places.spec(), new_spec)?;
                self.said += &format!("\n{new_spec}\n");
                Ok(Spec::new(new_spec).ok())
            }
        }
    }

    fn programs(&mut self, setup: &Setup, spec: Option<&Spec>) -> Result<()> {
        let solution = setup.first_program(Role::Solution);
        let unmarked = setup.unmarked_sources();
        let own = solution.or(unmarked.first().map(|source| &*source.name));
        let its_language = own.and_then(|name| language_of(name.as_ref()));
        let language = self.arguments.language.or(its_language).unwrap_or(Language::Cpp);
        match (solution, &unmarked[..]) {
            (Some(name), _) => self.said += &format!("kept {name}\n"),
            (None, []) => self.write(Starter::Solution, language, spec)?,
            // A starter would be tested in place of the user's own program, and pass.
            (None, sources) => self.adopt(sources),
        }
        let is_real = own.is_some() || self.arguments.statement.is_some();
        let oracle = if is_real { Starter::UnwrittenOracle } else { Starter::Oracle };
        self.judges(setup, oracle, language, spec)
    }

    /// Starts the source that is the task, if there is a starter in its language.
    fn new_source(&mut self, source: &Path, spec: Option<&Spec>) -> Result<bool> {
        let language = language_of(source);
        self.said += &match language {
            Some(language) => create(source, &Starter::Solution.source(language, spec))?,
            None => format!("wrote no {}: its language has no starter\n", source.display()),
        };
        Ok(language.is_some())
    }

    /// Writes the brute force, and the checker if it is asked for.
    fn judges(
        &mut self,
        setup: &Setup,
        starter: Starter,
        language: Language,
        spec: Option<&Spec>,
    ) -> Result<()> {
        match setup.first_program(Role::Oracle) {
            Some(name) => self.said += &format!("kept {name}\n"),
            None => self.write(starter, language, spec)?,
        }
        match setup.first_program(Role::Checker) {
            _ if !self.arguments.checker => {}
            Some(name) => self.said += &format!("kept {name}\n"),
            None => self.write(Starter::Checker, language, spec)?,
        }
        Ok(())
    }

    fn write(&mut self, starter: Starter, language: Language, spec: Option<&Spec>) -> Result<()> {
        let path = self.places.program(&starter.file_name(language));
        self.said += &create(&path, &starter.source(language, spec))?;
        Ok(())
    }

    /// Makes a lone source the solution, or else says how to choose one.
    fn adopt(&mut self, sources: &[Unmarked]) {
        let Unmarked { name, can_run } = &sources[0];
        let config = self.places.settings();
        let setting = format!("solution = {}", toml::Value::from(name.as_str()));
        let obstacle = if sources.len() > 1 {
            let names = Vec::from_iter(sources.iter().map(|source| source.name.as_str()));
            let path = self.places.folder.join(name).display().to_string();
            format!(
                "{} could each be the solution\nif each is a problem, start one by `gainsay init {}`",
                names.join(" and "),
                text::shell_word(&path)
            )
        } else if !can_run {
            format!("{name} needs its language under [languages] in {}", config.display())
        } else if config.exists() {
            format!("{} names no solution", config.display())
        } else {
            self.settings += &format!("{setting}\n");
            return self.said += &format!("kept {name} as the solution\n");
        };
        self.said += &format!(
            "wrote no solution, as {obstacle}\nto choose yours, put a line such as `{setting}` at \
             the top of {}, or pass --solution\n",
            config.display()
        );
    }

    fn save_settings(&mut self) -> Result<()> {
        let path = self.places.settings();
        if !self.settings.is_empty() {
            let is_written = setup::create(&path, self.settings.as_bytes())?;
            let [verb, end] =
                if is_written { ["wrote", ""] } else { ["kept", "; these are not set"] };
            let lines = text::indented(&self.settings, 2);
            self.said += &format!("{verb} {}{end}:\n{}\n", path.display(), lines.trim_end());
        }
        Ok(())
    }
}

fn language_of(source: &Path) -> Option<Language> {
    Language::of_extension(source.extension()?.to_str()?)
}

fn draft_from(paths: &[PathBuf]) -> Result<String> {
    let sample = |path: &PathBuf| {
        Ok(SampleInput { name: path.display().to_string(), bytes: super::read_input(path)? })
    };
    let draft = draft(&paths.iter().map(sample).collect::<Result<Vec<_>>>()?)?;
    if !draft.has_layout {
        remark(
            "warning: no layout fits all of the samples: are they inputs of one task, and whole?",
        );
    }
    Ok(draft.text)
}

/// Writes a new file, and gives the line that says so.
fn create(path: &Path, text: &str) -> Result<String> {
    let verb = if setup::create(path, text.as_bytes())? { "wrote" } else { "kept" };
    Ok(format!("{verb} {}\n", path.display()))
}
