//! Tests of the `slidemill` command, as its users run it. They share one binary, which links once.

mod anytime;
mod bench;
#[cfg(unix)]
mod bench_against;
mod bench_baseline;
#[cfg(unix)]
mod bench_ranking;
mod challenges;
mod chats;
mod checkers;
mod checkpoints;
mod contest;
mod datasets;
mod docs;
mod documents;
mod effort;
mod encodings;
mod files;
mod generate;
mod goals;
mod grading;
mod help;
mod input;
mod judges;
mod measures;
mod multi_tile;
mod named_tiles;
mod optimal;
mod packages;
mod pairing;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "parquet")]
mod parquet_rows;
mod plain;
mod prompts;
mod readers;
mod repeated_tiles;
mod replies;
mod report;
mod round_trips;
mod runs;
mod sandbox;
mod scrambles;
mod shapes;
mod shards;
mod shorten;
mod show;
mod solve;
mod tables;
mod templates;
mod turns;
mod verify;
mod verify_judges;
