//! Settings from parent folders and the user's own.
