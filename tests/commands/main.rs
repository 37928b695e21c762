//! Tests of the `slidemill` command, as its users run it. They share one binary, which links once.

mod docs;
mod input;
mod judges;
mod optimal;
mod plain;
mod readers;
mod runs;
mod sandbox;
mod solve;
mod tables;
