//! Parquet, written and read back by the parquet crate itself.

use std::fs::{self, File};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    ArrayRef, BinaryArray, Date32Array, DictionaryArray, FixedSizeBinaryArray, Float64Array,
    Int32Array, LargeStringArray, ListArray, RecordBatch, StringArray, StructArray,
};
use arrow_schema::extension::Uuid;
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::Int96;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::plain::Board;
use crate::runs::stalled;
use crate::sandbox::{Sandbox, lines, run};

const CASES: usize = 500;

fn boards() -> Vec<String> {
    Board::ordered(3, 3)
        .walks(CASES, 15)
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// The boards as `board`, beside a date that is sometimes null and a dictionary.
fn table(board: ArrayRef) -> RecordBatch {
    let dates: Date32Array = (0..CASES as i32)
        .map(|day| if day % 7 == 0 { None } else { Some(day) })
        .collect();
    let splits: DictionaryArray<Int32Type> =
        (0..CASES).map(|row| ["train", "test"][row % 2]).collect();
    let columns: [(_, ArrayRef); 3] = [
        ("day", Arc::new(dates)),
        ("board", board),
        ("split", Arc::new(splits)),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn as_texts() -> ArrayRef {
    Arc::new(LargeStringArray::from(boards()))
}

fn as_lists() -> ArrayRef {
    let mut lists = Vec::new();
    for board in boards() {
        let tiles: Vec<Option<i8>> = board
            .split([' ', '/'])
            .map(|tile| tile.parse().ok())
            .collect();
        lists.push(Some(tiles));
    }
    Arc::new(ListArray::from_iter_primitive::<Int8Type, _, _>(lists))
}

/// A sandbox with the table in `cases.parquet`, in several row groups.
fn holding(table: &RecordBatch, compression: Compression) -> Sandbox {
    let sandbox = Sandbox::new();
    let properties = WriterProperties::builder()
        .set_compression(compression)
        .set_max_row_group_row_count(Some(70));
    let file = File::create(sandbox.path("cases.parquet")).unwrap();
    let mut writer = ArrowWriter::try_new(file, table.schema(), Some(properties.build())).unwrap();
    writer.write(table).unwrap();
    writer.close().unwrap();
    sandbox
}

fn open(sandbox: &Sandbox, name: &str) -> ParquetRecordBatchReaderBuilder<File> {
    let file = File::open(sandbox.path(name)).unwrap();
    ParquetRecordBatchReaderBuilder::try_new(file).unwrap()
}

/// The first [`CASES`] rows of a file.
fn read(sandbox: &Sandbox, name: &str) -> RecordBatch {
    let mut batches = open(sandbox, name).with_batch_size(CASES).build().unwrap();
    batches.next().unwrap().unwrap()
}

#[test]
fn boards_of_any_type_and_compression_get_the_answers_of_plain_text() {
    let expected = run("solve", lines(boards())).ok().column("moves");
    let nested = Arc::new(StructArray::try_from(vec![("puzzle", as_lists())]).unwrap());
    // The column of boards, and the file's compression.
    for (board, compression) in [
        (as_texts(), Compression::SNAPPY),
        (as_lists(), Compression::ZSTD(Default::default())),
        (nested, Compression::GZIP(Default::default())),
    ] {
        let sandbox = holding(&table(board), compression);
        let bytes = sandbox.bytes("cases.parquet");
        for ran in [
            sandbox.run("solve cases.parquet", ""),
            sandbox.run("solve", bytes),
        ] {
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
        sandbox.out(&format!(
            "solve cases.parquet --shard {shard}/3 -o {shard}.parquet"
        ));
    }
    sandbox.out("merge 3.parquet 1.parquet 2.parquet -o merged.parquet");
    assert!(sandbox.bytes("merged.parquet") == sandbox.bytes("whole.parquet"));
}

#[test]
fn every_command_that_reads_a_table_reads_parquet() {
    let sandbox = Sandbox::new();
    sandbox.out("generate -p 3x3 -n 12 --depth 4 --unique -o cases.parquet");
    sandbox.out("solve cases.parquet -o answers.parquet");
    sandbox.out("verify cases.parquet answers.parquet --id-column board -o grades.parquet");
    assert!(sandbox.out("report grades.parquet").contains("12 (100.0%)"));
    sandbox.refuses(
        "generate -p 3x3 -n 5 --depth 4 --unique --exclude cases.parquet",
        "4 of them outside",
    );
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines(boards()));
    sandbox.out("solve cases -o whole.parquet");
    let mut child = stalled(&sandbox, "out.parquet", &lines(&boards()[..50]));
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox
        .run("solve -o out.parquet --resume", sandbox.read("cases"))
        .ok()
        .says("resuming at case 51");
    assert!(sandbox.bytes("out.parquet") == sandbox.bytes("whole.parquet"));
}

#[test]
fn cells_that_json_lacks_keep_their_meaning_as_text() {
    let id = FixedSizeBinaryArray::try_from_iter([1_u128.to_be_bytes()].into_iter()).unwrap();
    let columns: [(_, ArrayRef); 3] = [
        ("id", Arc::new(id)),
        ("board", Arc::new(BinaryArray::from_vec(vec![b"1 2/0 3"]))),
        ("cost", Arc::new(Float64Array::from(vec![f64::INFINITY]))),
    ];
    let table = RecordBatch::try_from_iter(columns).unwrap();
    let mut fields = table.schema().fields().to_vec();
    let id_field = Field::clone(&fields[0]).with_extension_type(Uuid);
    fields[0] = Arc::new(id_field);
    let table = RecordBatch::try_new(Schema::new(fields).into(), table.columns().into()).unwrap();
    let out = holding(&table, Compression::SNAPPY).out("solve cases.parquet --columns moves");
    assert_eq!(
        out,
        "id,board,cost,moves\n00000000-0000-0000-0000-000000000001,1 2/0 3,inf,R\n"
    );
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let sandbox = holding(&table(as_texts()), Compression::SNAPPY);
    let bytes = sandbox.bytes("cases.parquet");
    for length in [8, bytes.len() / 2, bytes.len() - 1] {
        sandbox
            .run("solve", &bytes[..length])
            .exits(2)
            .says("cut short");
    }
}

/// The files in `tests/stored` were written by earlier releases, and are never to be rewritten.
#[test]
fn journals_and_shards_of_every_format_version_give_the_bytes_of_a_new_run() {
    for folder in ["tests/stored/parquet-1", "tests/stored/parquet-2"] {
        let sandbox = Sandbox::holding(folder);

        let solve = "solve a.parquet b.parquet";
        sandbox.out(&format!("{solve} -o whole.parquet"));
        let whole = read(&sandbox, "whole.parquet");
        let levels = whole["level"]
            .as_any_dictionary()
            .values()
            .as_string::<i32>();
        assert_eq!(*levels, StringArray::from(vec!["easy", "fair", "hard"]));

        sandbox
            .run(&format!("{solve} -o out.parquet --resume"), "")
            .ok()
            .says("resuming at case 4");
        assert!(
            sandbox.bytes("out.parquet") == sandbox.bytes("whole.parquet"),
            "{folder}"
        );

        sandbox.out("merge part-1.parquet part-2.parquet -o merged.parquet");
        let results = |name: &str| sandbox.out(&format!("verify {name}"));
        assert_eq!(results("merged.parquet"), results("whole.parquet"));

        sandbox.out(&format!("{solve} --shard 2/2 -o new-2.parquet"));
        sandbox.out("merge part-1.parquet new-2.parquet -o mixed.parquet");
        assert!(
            sandbox.bytes("mixed.parquet") == sandbox.bytes("whole.parquet"),
            "{folder}"
        );
    }
}

#[test]
fn rows_in_which_the_first_release_may_have_changed_a_time_get_a_warning() {
    let sandbox = Sandbox::holding("tests/stored/parquet-1");
    sandbox
        .run("solve a.parquet b.parquet -o out.parquet --resume", "")
        .ok()
        .says("the column \"time\"");
}

/// Boards that are solved already, beside an own column.
fn in_one_row_group(own: ArrayRef) -> Sandbox {
    let boards: ArrayRef = Arc::new(StringArray::from(vec!["1 2/3 0"; own.len()]));
    let table = RecordBatch::try_from_iter([("board", boards), ("own", own)]).unwrap();
    let sandbox = Sandbox::new();
    let file = File::create(sandbox.path("cases.parquet")).unwrap();
    let mut writer = ArrowWriter::try_new(file, table.schema(), None).unwrap();
    writer.write(&table).unwrap();
    writer.close().unwrap();
    sandbox
}

#[test]
fn a_large_dictionary_is_not_written_many_times() {
    let count = 100_000;
    let labels =
        StringArray::from_iter_values((0..count).map(|number| format!("label {number:06}")));
    let own = DictionaryArray::new(Int32Array::from_iter_values(0..count), Arc::new(labels));
    let sandbox = in_one_row_group(Arc::new(own));
    sandbox.out("solve cases.parquet -o out.parquet");
    let size = |name: &str| fs::metadata(sandbox.path(name)).unwrap().len();
    assert!(size("out.parquet") < 2 * size("cases.parquet"));
    let last = sandbox.out("solve out.parquet --columns steps");
    assert!(last.ends_with("1 2/3 0,label 099999,solved,0,,0\n"));
}

#[test]
fn row_groups_are_cut_by_the_size_of_all_their_rows() {
    let replies = (0..3000).map(|row| {
        if row == 0 {
            String::new()
        } else {
            format!("{row:5000}")
        }
    });
    let sandbox = in_one_row_group(Arc::new(StringArray::from_iter_values(replies)));
    sandbox.out("solve cases.parquet -o out.parquet");
    let builder = open(&sandbox, "out.parquet");
    assert_eq!(builder.metadata().num_row_groups(), 4);
}

/// A file of one row, in types that Hive, Avro and early Spark write, and that Arrow's writers do
/// not.
fn in_early_types() -> Sandbox {
    let schema = "message schema {
        required binary board (UTF8);
        required binary level (ENUM);
        required binary price (DECIMAL(5, 2));
        required int96 time;
        repeated int32 bare;
        required group list (LIST) { repeated int32 array; }
    }";
    let sandbox = Sandbox::new();
    let file = File::create(sandbox.path("cases.parquet")).unwrap();
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(file, schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    // These are the cells of the three binary columns, in order.
    let mut bytes = [&b"1 2/0 3"[..], b"hard", &(-150_i16).to_be_bytes()]
        .map(Vec::from)
        .into_iter();
    while let Some(mut column) = group.next_column().unwrap() {
        let written = match column.untyped() {
            ColumnWriter::ByteArrayColumnWriter(values) => {
                values.write_batch(&[bytes.next().unwrap().into()], None, None)
            }
            // A nanosecond into the Julian day of 9999-12-31.
            ColumnWriter::Int96ColumnWriter(values) => {
                values.write_batch(&[Int96::from(vec![1, 0, 5_373_484])], None, None)
            }
            ColumnWriter::Int32ColumnWriter(values) => {
                values.write_batch(&[4, 5], Some(&[1, 1]), Some(&[0, 1]))
            }
            _ => unreachable!(),
        };
        written.unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.close().unwrap();
    sandbox
}

#[test]
fn types_that_arrow_does_not_write_are_kept() {
    let sandbox = in_early_types();
    sandbox.out("solve cases.parquet --columns moves -o out.parquet");
    let types = |name: &str| {
        let file = SerializedFileReader::new(File::open(sandbox.path(name)).unwrap()).unwrap();
        file.metadata().file_metadata().schema().get_fields()[..6].to_vec()
    };
    assert_eq!(types("out.parquet"), types("cases.parquet"));
    let row = r#"1 2/0 3,hard,-1.50,9999-12-31T00:00:00.000000001,"[4,5]","[4,5]",R,1"#;
    assert_eq!(
        sandbox
            .out("solve out.parquet --columns steps")
            .lines()
            .nth(1),
        Some(row)
    );

    sandbox.write("answers.csv", "board,moves\n1 2/3 0,\n1 2/0 3,R\n");
    sandbox
        .run(
            "verify cases.parquet answers.csv --id-column board -o joined.parquet",
            "",
        )
        .exits(1);
    let ran = sandbox.run("solve joined.parquet", "").ok();
    assert_eq!(ran.column("bare"), ["", "[4,5]"]);
}
