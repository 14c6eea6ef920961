//! What is kept on disk: the corpus, the run state and the output folder.

pub(crate) mod answers;
mod corpus;
mod distinct;
pub(crate) mod files;
mod findings;
mod merge;
mod out_folder;
mod shards;
mod state;
mod stored_cases;

pub(crate) use corpus::{Corpus, Record};
pub(crate) use distinct::{Distinct, HashKind};
pub(crate) use merge::merge;
pub(crate) use out_folder::{OutFolder, Renderer};
pub(crate) use shards::nested_shard;
pub(crate) use state::{Frontier, Position, RunState};
pub(crate) use stored_cases::{StoredCases, sample_case};
