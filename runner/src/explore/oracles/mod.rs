//! Ways to tell what is right with no saved answer. The reference is in `suite`, which needs it too.

pub mod cases_alone;
