//! Cargo projects, graders, and languages that need no configuration.
