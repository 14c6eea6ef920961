//! The `gainsay` binary, run on real programs.

mod bundled;
mod commands;
mod config;
mod examples;
mod folder;
mod generators;
mod habits;
mod init;
mod misbehaviour;
mod overnight;
mod protocols;
mod search;
mod stored;
