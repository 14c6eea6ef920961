//! `gainsay validate`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::context::{Context, Named};
use super::{Exit, print, read_input, remark};
use crate::cases::Case;
use crate::judge::Judge;
use crate::program::Cancel;
use crate::setup::TaskSettings;
use crate::store::files::tidy;
use crate::task::Task;
use crate::text::Excerpt;
use crate::vocabulary::{Origin, Role};

const EXAMPLES: &str = "\
Examples:
  gainsay validate --input sample.in
  gainsay validate --strict --input tests/*.in    with the exact layout, as a judge demands";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source, a folder or a bundled task's name [default: this folder]
    task: Option<PathBuf>,
    /// The inputs to check; - is standard input
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    input: Vec<PathBuf>,
    /// Demand the exact layout: single spaces, and one line break after each line
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    settings: TaskSettings,
}

pub(super) fn run(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let named = Named::find(arguments.task.as_deref(), &arguments.settings.clone().into())?;
    let task = context.assemble(&named, &[Role::Validator])?;
    if task.spec.is_none() && task.validators.is_empty() {
        bail!("{} has no input.spec and no validator: pass --spec or --validator", task.name);
    }
    if !task.unrun_validators.is_empty() {
        task.warnings.iter().for_each(|warning| remark(&format!("warning: {warning}")));
    }
    let mut exit = Exit::Success;
    for path in &arguments.input {
        let bytes = read_input(path)?;
        let proof = task.spec.as_ref().filter(|it| it.has_hidden_values());
        let proof = proof.map(|spec| spec.recover(&tidy(&bytes)));
        let objection = objection(&task, path, bytes, arguments.strict)?;
        if let Some(objection) =
            objection.or_else(|| Some(proof.as_ref()?.as_ref().err()?.to_string()))
        {
            remark(&format!("{} is invalid: {objection}", path.display()));
            exit = Exit::Failure;
        } else if let Some(Ok(None)) = proof {
            let open = "hidden values that give it were neither found nor ruled out";
            print(format!("{} may be valid: {open}\n", path.display()).as_bytes())?;
        } else if let Some(doubt) = task.doubt_of_validity() {
            print(format!("{}: {doubt}\n", path.display()).as_bytes())?;
        } else {
            print(format!("{} is valid\n", path.display()).as_bytes())?;
        }
    }
    Ok(exit)
}

fn objection(task: &Task, path: &Path, bytes: Vec<u8>, strict: bool) -> Result<Option<String>> {
    let mut input = if strict { bytes } else { tidy(&bytes) };
    if let Some(spec) = &task.spec {
        match if strict { spec.read_strictly(&input) } else { spec.read(&input) } {
            Ok(case) if !task.validators.is_empty() => input = spec.write(&case),
            Ok(_) => {}
            Err(error) => return Ok(Some(error.to_string())),
        }
    }
    let refusal = Judge::new(task, Cancel::default())
        .refusal(&Case::new(input, Origin::File(path.into())))?;
    Ok(refusal
        .map(|it| format!("{}\n{}", it.what, Excerpt::tail(&it.stderr, 6).text).trim_end().into()))
}
