//! The `gainsay` binary, run on real programs.

#[macro_use]
mod tools;

mod builds;
mod bundled;
mod commands;
mod config;
mod diagnosis;
mod evidence;
mod examples;
mod folder;
mod generators;
mod habits;
mod init;
mod interactors;
mod kattis;
mod launchers;
mod learning;
mod limits;
mod merge;
mod misbehaviour;
mod overnight;
mod passes;
mod protocols;
mod reports;
mod samples;
mod scale;
mod scores;
mod search;
mod stored;
mod validators;
mod watch;
