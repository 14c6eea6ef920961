//! `gainsay init`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::{Exit, print, remark};
use crate::draft::{SampleInput, draft};
use crate::setup::{Settings, Setup, Unmarked, bundled};
use crate::spec::Spec;
use crate::starter::{Language, Starter, StarterShape};
use crate::text;
use crate::vocabulary::Role;

const EXAMPLES: &str = "\
Examples:
  gainsay init                              an array task in C++, in this folder
  gainsay init trails --language py --shape tree
  gainsay init --from 1.in 2.in             draft input.spec from sample inputs

No file is ever overwritten, and no role that a file already has is filled again.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The task's folder, which is made if need be [default: this folder]
    folder: Option<PathBuf>,
    /// The language of the starter programs [default: that of the folder's solution, or cpp]
    #[arg(long, alias = "lang")]
    language: Option<Language>,
    /// What the input looks like [default: array]
    #[arg(long, conflicts_with = "from")]
    shape: Option<StarterShape>,
    /// Draft the spec from these sample inputs; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    let new_spec = match arguments.from[..] {
        [] => arguments.shape.unwrap_or_default().spec(),
        _ => draft_from(&arguments.from)?,
    };
    let folder = arguments.folder.clone().unwrap_or_default();
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // With its `./`, the folder is never taken for a bundled task.
    let setup = Setup::find(Some(&Path::new(".").join(&folder)), &Settings::default())?;
    let mut said = String::new();

    let is_asked_for = arguments.shape.is_some() || !arguments.from.is_empty();
    let spec = match (setup.spec_path(), setup.first_program(Role::Generator)) {
        (Some(path), _) => {
            said += &format!("kept {}\n", path.strip_prefix(".").unwrap_or(&path).display());
            if is_asked_for {
                said += &format!("the new spec is not saved; it would be:\n\n{new_spec}\n");
            }
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Spec::new(&text::decode(&bytes)).ok()
        }
        // A spec would take the generator's place, and this one is not the task's.
        (None, Some(generator)) if !is_asked_for => {
            said += &format!("kept {generator}; `--from` or `--shape` would add a spec\n");
            None
        }
        (None, _) => {
            said += &create(&folder.join("input.spec"), &new_spec)?;
            said += &format!("\n{new_spec}\n");
            Some(Spec::new(&new_spec)?)
        }
    };

    let solution = setup.first_program(Role::Solution);
    let unmarked = setup.unmarked_sources();
    let own = solution.or(unmarked.first().map(|source| &*source.name));
    let its_language = own.and_then(|name| Language::of_extension(name.rsplit('.').next()?));
    let language = arguments.language.or(its_language).unwrap_or(Language::Cpp);
    let write = |starter: Starter| {
        create(&folder.join(starter.file_name(language)), &starter.source(language, spec.as_ref()))
    };
    said += &match (solution, &unmarked[..]) {
        (Some(name), _) => format!("kept {name}\n"),
        (None, []) => write(Starter::Solution)?,
        // A starter would be tested in place of the user's own program, and pass.
        (None, sources) => adopt(sources, &folder)?,
    };
    said += &match setup.first_program(Role::Oracle) {
        Some(name) => format!("kept {name}\n"),
        None if own.is_some() => write(Starter::UnwrittenOracle)?,
        None => write(Starter::Oracle)?,
    };

    let place = folder.to_str().filter(|name| !name.is_empty()).map(|name| {
        let is_bare =
            !name.contains('/') && (name.starts_with('-') || bundled::spec_text(name).is_some());
        format!(" {}{}", if is_bare { "./" } else { "" }, text::shell_word(name))
    });
    said += "next: make the limits those of the statement, fill in any new program, and run ";
    print(format!("{said}`gainsay run{}`\n", place.unwrap_or_default()).as_bytes())
}

/// Makes a lone source the solution, or else says how to choose one.
fn adopt(sources: &[Unmarked], folder: &Path) -> Result<String> {
    let Unmarked { name, can_run } = &sources[0];
    let config = folder.join("gainsay.toml");
    let setting = format!("solution = {}", toml::Value::from(name.as_str()));
    let obstacle = if sources.len() > 1 {
        let names = Vec::from_iter(sources.iter().map(|source| source.name.as_str()));
        format!("{} could each be the solution", names.join(" and "))
    } else if !can_run {
        format!("{name} needs its language under [languages] in {}", config.display())
    } else if config.exists() {
        format!("{} names no solution", config.display())
    } else {
        let wrote = create(&config, &format!("{setting}\n"))?;
        return Ok(format!("kept {name} as the solution\n{wrote}"));
    };
    Ok(format!(
        "wrote no solution, as {obstacle}\nto choose yours, put a line such as `{setting}` at the \
         top of {}, or pass --solution\n",
        config.display()
    ))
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
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(format!("wrote {}\n", path.display())),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Ok(format!("kept {}\n", path.display()))
        }
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}
