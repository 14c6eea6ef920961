//! A folder that holds a whole contest.
