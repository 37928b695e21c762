//! Tests of the `slidemill` command, as its users run it. They share one binary, which links once.

mod bench;
mod chats;
mod checkpoints;
mod contest;
mod docs;
mod documents;
mod effort;
mod files;
mod generate;
mod goals;
mod grading;
mod help;
mod input;
mod judges;
mod optimal;
mod pairing;
#[cfg(feature = "parquet")]
mod parquet;
mod plain;
mod readers;
mod replies;
mod report;
mod runs;
mod sandbox;
mod shapes;
mod show;
mod solve;
mod tables;
mod verify;
