//! Which tables a batch is worth, and where they are kept.

mod announcement;
mod cache;
mod candidates;
mod colourings;
mod memory;
mod partitions;
mod planner;
mod registry;
mod set;
mod store;

pub(crate) use announcement::Announcement;
pub use cache::Cache;
pub(crate) use cache::{StoredTable, puzzle_name};
pub(crate) use memory::MemoryCap;
#[cfg(test)]
pub(crate) use partitions::in_bands;
#[cfg(test)]
pub(crate) use planner::Upgrade;
pub(crate) use planner::{Demand, SearchCost};
pub(crate) use registry::TableRegistry;
pub(crate) use set::TableSet;
pub(crate) use store::TableStore;
