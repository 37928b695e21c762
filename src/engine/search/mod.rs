//! The search algorithms and the tables that they make. Nothing here knows of text or files.
//!
//! Whatever is parallel here runs on the caller's rayon pool.

pub(crate) mod approximate;
mod bfs;
mod bitmap;
mod colours;
mod frontier;
mod ida;
mod next_moves;
mod pages;
mod path_dag;
mod perimeter;
mod time_budget;
mod walk;
mod whole;

pub(crate) use bfs::{Bfs, Next};
pub(crate) use bitmap::{BitmapBfs, Pattern, PatternTable, StateSpace, Table, View};
pub(crate) use colours::{ColourBfs, ColourTable, ColourTables, Colouring};
pub(crate) use frontier::{BfsBoard, FrontierBfs};
pub(crate) use ida::{
    Case, Heuristic, Outcome, PatternDatabases, Position, Pruning, Searcher, searcher,
};
pub(crate) use next_moves::NextMoves;
pub(crate) use pages::Pages;
pub(crate) use path_dag::PathDag;
pub(crate) use perimeter::{Perimeter, PerimeterBuilder};
pub(crate) use time_budget::TimeBudget;
pub(crate) use walk::{DistanceTable, MoveOrder, Walker, walk};
pub(crate) use whole::WholeSearch;
