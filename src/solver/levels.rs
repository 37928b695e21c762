//! The boards at given distances from the goal.
