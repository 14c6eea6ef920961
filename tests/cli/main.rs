//! The `gainsay` binary, run on real programs.

#[macro_use]
mod tools;

mod answers;
mod builds;
mod bundled;
mod cargo;
mod commands;
mod config;
mod contest;
mod debugging;
mod declined;
mod diagnosis;
mod drafted;
mod evidence;
mod examples;
mod expected;
mod folder;
mod generators;
mod habits;
mod hidden;
mod init;
mod interactors;
mod kattis;
mod languages;
mod launchers;
mod learning;
mod limits;
mod listen;
mod merge;
mod misbehaviour;
mod overnight;
mod packages;
mod passes;
mod personal;
mod protocols;
mod reports;
mod samples;
mod scale;
mod scores;
mod search;
mod statements;
mod stored;
mod suites;
mod validators;
mod watch;
