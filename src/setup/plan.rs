//! From the settings to the plan of a run.

use std::env;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::settings::{FailureSettings, Settings, Shard};
use crate::session::Plan;
use crate::store::nested_shard;

/// For a task that expects verdicts. It leaves room in a minute for compiling.
const TIME_FOR_VERDICTS: Duration = Duration::from_secs(40);
const SHARD_VARIABLES: [&str; 3] = ["SLURM_ARRAY_TASK_ID", "JOB_COMPLETION_INDEX", "PARALLEL_SEQ"];

impl FailureSettings {
    pub fn plan(&self, interrupt: Arc<AtomicBool>) -> Plan {
        let default = Plan::default();
        Plan {
            shrink_time: self.shrink_time.or(default.shrink_time).filter(|_| !self.no_shrink),
            diagnose: !self.no_diagnosis,
            interrupt,
            ..default
        }
    }
}

impl Settings {
    pub fn plan(&self, interrupt: Arc<AtomicBool>) -> Result<Plan> {
        let (search, default) = (&self.search, self.failure.plan(interrupt));
        let shard = match search.shard {
            Some(Shard::Auto) if search.seed.is_none() => {
                bail!("--shard auto needs --seed, so that all shards belong to one run")
            }
            Some(Shard::Auto) => Some(shard_from_scheduler()?),
            Some(Shard::Number(number)) => Some(number),
            None => None,
        };
        let has_other_end = search.cases.is_some() || search.exhaustive;
        let usual_time =
            if self.task.expect.is_empty() { default.time } else { Some(TIME_FOR_VERDICTS) };
        Ok(Plan {
            seed: search.seed,
            shard,
            cases: search.cases,
            time: search.time.or(usual_time.filter(|_| !has_other_end)),
            exhaustive: search.exhaustive,
            jobs: search.jobs.map_or(default.jobs, usize::from),
            keep_going: search.keep_going,
            ..default
        })
    }
}

fn shard_from_scheduler() -> Result<u64> {
    let [slurm, kubernetes, parallel] = SHARD_VARIABLES.map(variable);
    match (slurm.or(kubernetes).transpose()?, parallel.transpose()?) {
        (Some(index), Some(job)) => nested_shard(index, job).with_context(|| {
            format!("--shard auto has no number for job {job} of index {index}: give one instead")
        }),
        (index, job) => index.or(job).with_context(|| {
            let names = SHARD_VARIABLES.join(", ");
            format!("--shard auto found none of {names}: give a number instead")
        }),
    }
}

fn variable(name: &str) -> Option<Result<u64>> {
    let value = env::var(name).ok().filter(|value| !value.is_empty())?;
    let number = value.trim().parse().ok();
    Some(number.with_context(|| format!("{name} is `{value}`, which is not a shard's number")))
}
