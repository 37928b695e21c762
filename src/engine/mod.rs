//! The puzzle's rules, and all that is worked out from them. It takes boards in memory, and knows
//! no file of cases and no format.

pub(crate) mod game;
pub(crate) mod generate;
pub(crate) mod grade;
pub(crate) mod puzzle;
pub(crate) mod search;
pub(crate) mod solver;
pub(crate) mod tables;
#[cfg(test)]
pub(crate) mod testing;
