//! The search algorithms and the tables they make. No text and no files.
//!
//! Whatever is parallel here runs on the caller's rayon pool.

mod ball;
mod bitmap;
mod frontier;
mod ida;
mod links;
mod pages;
mod routes;
mod walk;

pub(crate) use ball::{Ball, BallBuilder};
pub(crate) use bitmap::{Pattern, Space, Sweep, Table, View};
pub(crate) use frontier::{Frontier, Position};
pub(crate) use ida::{Case, Outcome, Patterns, Pruning, Searcher, searcher};
pub(crate) use links::Links;
pub(crate) use pages::Pages;
pub(crate) use routes::Routes;
pub(crate) use walk::{Guide, Walker, walk};
