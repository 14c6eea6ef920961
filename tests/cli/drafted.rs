//! A generator's failures, shrunk by a drafted spec.
