//! Tasks with several right answers.
