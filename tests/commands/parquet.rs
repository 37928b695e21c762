//! Parquet, written and read back by the parquet crate itself.

use std::fs::{self, File};
use std::sync::Arc;

use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    ArrayRef, BinaryArray, Date32Array, DictionaryArray, FixedSizeBinaryArray, Float64Array,
    LargeStringArray, ListArray, RecordBatch, StructArray,
};
use arrow_schema::extension::Uuid;
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::plain::Board;
use crate::sandbox::{Sandbox, lines, run};

const CASES: usize = 500;

fn boards() -> Vec<String> {
    Board::ordered(3, 3).walks(CASES, 15).iter().map(ToString::to_string).collect()
}

/// The boards as `board`, beside a date that is sometimes null and a dictionary.
fn table(board: ArrayRef) -> RecordBatch {
    let dates = Date32Array::from_iter((0..CASES as i32).map(|day| (day % 7 > 0).then_some(day)));
    let splits = DictionaryArray::<Int32Type>::from_iter((0..CASES).map(|row| ["train", "test"][row % 2]));
    let columns: [(_, ArrayRef); 3] =
        [("day", Arc::new(dates)), ("board", board), ("split", Arc::new(splits))];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn as_texts() -> ArrayRef {
    Arc::new(LargeStringArray::from(boards()))
}

fn as_lists() -> ArrayRef {
    let tiles = |board: String| Vec::from_iter(board.split([' ', '/']).map(|tile| tile.parse().ok()));
    Arc::new(ListArray::from_iter_primitive::<Int8Type, _, _>(boards().into_iter().map(tiles).map(Some)))
}

fn holding(table: &RecordBatch, compression: Compression) -> Sandbox {
    let sandbox = Sandbox::new();
    let properties =
        WriterProperties::builder().set_compression(compression).set_max_row_group_row_count(Some(70));
    let file = File::create(sandbox.path("cases.parquet")).unwrap();
    let mut writer = ArrowWriter::try_new(file, table.schema(), Some(properties.build())).unwrap();
    writer.write(table).unwrap();
    writer.close().unwrap();
    sandbox
}

fn read(sandbox: &Sandbox, name: &str) -> RecordBatch {
    let builder = ParquetRecordBatchReaderBuilder::try_new(File::open(sandbox.path(name)).unwrap()).unwrap();
    builder.with_batch_size(CASES).build().unwrap().next().unwrap().unwrap()
}

#[test]
fn boards_of_any_type_and_compression_get_the_answers_of_plain_text() {
    let expected = run("solve", lines(boards())).ok().column("moves");
    let nested = Arc::new(StructArray::try_from(vec![("puzzle", as_lists())]).unwrap());
    for (board, compression) in [
        (as_texts(), Compression::SNAPPY),
        (as_lists(), Compression::ZSTD(Default::default())),
        (nested, Compression::GZIP(Default::default())),
    ] {
        let sandbox = holding(&table(board), compression);
        let bytes = fs::read(sandbox.path("cases.parquet")).unwrap();
        for ran in [sandbox.run("solve cases.parquet", ""), sandbox.run("solve", bytes)] {
            assert_eq!(ran.ok().column("moves"), expected, "{compression}");
        }
    }
}

#[test]
fn own_columns_keep_their_types_and_shards_merge_to_the_same_bytes() {
    let cases = table(as_lists());
    let sandbox = holding(&cases, Compression::SNAPPY);
    sandbox.out("solve cases.parquet -o whole.parquet");
    let whole = read(&sandbox, "whole.parquet");
    assert_eq!(whole.columns()[..3], *cases.columns());
    assert!(whole["steps"].data_type().is_integer());

    for shard in 1..=3 {
        sandbox.out(&format!("solve cases.parquet --shard {shard}/3 -o {shard}.parquet"));
    }
    sandbox.out("merge 3.parquet 1.parquet 2.parquet -o merged.parquet");
    assert!(
        fs::read(sandbox.path("merged.parquet")).unwrap() == fs::read(sandbox.path("whole.parquet")).unwrap()
    );
}

#[test]
fn every_command_that_reads_a_table_reads_parquet() {
    let sandbox = Sandbox::new();
    sandbox.out("generate -p 3x3 -n 12 --depth 4 --unique -o cases.parquet");
    sandbox.out("solve cases.parquet -o answers.parquet");
    sandbox.out("verify cases.parquet answers.parquet --id-column board -o grades.parquet");
    assert!(sandbox.out("report grades.parquet").contains("12 (100.0%)"));
    sandbox.refuses("generate -p 3x3 -n 5 --depth 4 --unique --exclude cases.parquet", "4 of them outside");
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines(boards()));
    sandbox.out("solve cases -o whole.parquet");
    let mut child = crate::runs::stalled(&sandbox, "out.parquet", &lines(&boards()[..50]));
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox.run("solve -o out.parquet --resume", sandbox.read("cases")).ok().says("resuming at case 51");
    assert!(
        fs::read(sandbox.path("out.parquet")).unwrap() == fs::read(sandbox.path("whole.parquet")).unwrap()
    );
}

#[test]
fn cells_that_json_lacks_keep_their_meaning_as_text() {
    let columns: [(_, ArrayRef); 3] = [
        ("id", Arc::new(FixedSizeBinaryArray::try_from_iter([1_u128.to_be_bytes()].into_iter()).unwrap())),
        ("board", Arc::new(BinaryArray::from_vec(vec![b"1 2/0 3"]))),
        ("cost", Arc::new(Float64Array::from(vec![f64::INFINITY]))),
    ];
    let table = RecordBatch::try_from_iter(columns).unwrap();
    let mut fields = Vec::from_iter(table.schema().fields().iter().map(|field| Field::clone(field)));
    fields[0] = fields[0].clone().with_extension_type(Uuid);
    let table = RecordBatch::try_new(Schema::new(fields).into(), table.columns().into()).unwrap();
    let out = holding(&table, Compression::SNAPPY).out("solve cases.parquet --columns moves");
    assert_eq!(out, "id,board,cost,moves\n00000000-0000-0000-0000-000000000001,1 2/0 3,inf,R\n");
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let sandbox = holding(&table(as_texts()), Compression::SNAPPY);
    let bytes = fs::read(sandbox.path("cases.parquet")).unwrap();
    for length in [8, bytes.len() / 2, bytes.len() - 1] {
        sandbox.run("solve", &bytes[..length]).exits(2).says("cut short");
    }
}
