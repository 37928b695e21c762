//! Writes a categorical leaf with a given dictionary.
//!
//! The parquet crate only makes dictionaries of its own, in the order in which it meets the labels.
//! So it is given the codes to write as plain integers, which leaves the nulls and the nesting to
//! it. Its pages are then rewritten as pages of dictionary codes, behind the dictionary.
//!
//! A *leaf* is a field with no fields inside it, and its *chunk* has its values in one row group. A
//! *label* is one value in the dictionary, and its *code* is its place there.

use std::iter;
use std::sync::Arc;

use arrow_array::Array;
use bytes::Bytes;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::categories::{Categories, to_page};
use crate::read::parquet::stored_type::root;

/// The bytes of a column chunk, and what a footer says about them.
pub(super) struct DictionaryChunk {
    pub(super) bytes: Bytes,
    pub(super) close: ColumnCloseResult,
}

/// The chunk of a `leaf` whose `codes` are places among the `labels`. The first `category_count` of
/// those are in its dictionary even if no row has them.
pub(super) fn dictionary_chunk(
    leaf: ColumnDescPtr,
    codes: ArrowColumnChunk,
    labels: &Categories,
    category_count: usize,
) -> Result<DictionaryChunk> {
    let rows_written = codes.close().rows_written;
    let num_values = codes.close().metadata.num_values();
    let plain_pages = pages_of(codes)?;
    let label_count = category_count.max(labels_in_use(&plain_pages, &leaf));

    let mut out = TrackedWrite::new(Vec::new());
    let mut writer = SerializedPageWriter::new(&mut out);
    let dictionary = writer.write_page(dictionary_page(labels, label_count)?)?;
    let mut uncompressed_size = dictionary.uncompressed_size;
    // The fewest bits that tell the labels apart, but at least one.
    let code_bits = label_count.next_power_of_two().ilog2().max(1);
    for plain in &plain_pages {
        let written = writer.write_page(packed_page(plain, &leaf, code_bits)?)?;
        uncompressed_size += written.uncompressed_size;
    }
    let bytes = Bytes::from(out.into_inner()?);

    let encodings = vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY];
    let metadata = ColumnChunkMetaData::builder(leaf)
        .set_compression(Compression::SNAPPY)
        .set_encodings(encodings)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(uncompressed_size as i64)
        .set_num_values(num_values)
        .set_dictionary_page_offset(Some(0))
        .set_data_page_offset(dictionary.bytes_written as i64)
        .build()?;
    let close = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok(DictionaryChunk { bytes, close })
}

/// How many labels a dictionary needs for the codes in some pages: one more than the greatest.
fn labels_in_use(plain_pages: &[Page], leaf: &ColumnDescPtr) -> usize {
    let mut count = 0;
    for page in plain_pages {
        for code in PlainPage::of(page, leaf).codes() {
            count = count.max(code as usize + 1);
        }
    }
    count
}

/// The page that has the first `count` of the `labels`.
fn dictionary_page(labels: &Categories, count: usize) -> Result<CompressedPage> {
    let body = to_page(&labels.slice(0, count.min(labels.len())));
    let page = Page::DictionaryPage {
        buf: compressed(&body)?,
        num_values: count as u32,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    };
    Ok(CompressedPage::new(page, body.len()))
}

/// Rewrites a page of plain codes as a page of dictionary codes, each of so many bits.
fn packed_page(plain: &Page, leaf: &ColumnDescPtr, code_bits: u32) -> Result<CompressedPage> {
    let parts = PlainPage::of(plain, leaf);
    let mut body = parts.levels.to_vec();
    pack(parts.codes(), code_bits, &mut body);
    let page = Page::DataPage {
        buf: compressed(&body)?,
        num_values: plain.num_values(),
        encoding: Encoding::RLE_DICTIONARY,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    Ok(CompressedPage::new(page, body.len()))
}

/// The pages of a chunk. A chunk gives up its bytes only to a row group, so it is written as the
/// one column of a row group in memory, and read back.
fn pages_of(mut chunk: ArrowColumnChunk) -> Result<Vec<Page>> {
    let written = &chunk.close().metadata;
    let leaf_type = written.column_descr().self_type_ptr();
    let schema = Arc::new(SchemaDescriptor::new(root(vec![leaf_type])?));
    chunk.close_mut().metadata = as_chunk_of(schema.column(0), written)?;
    let mut out = TrackedWrite::new(Vec::new());
    let mut writer = SerializedRowGroupWriter::new(schema, Arc::default(), &mut out, 0, None);
    chunk.append_to_row_group(&mut writer)?;
    let group = writer.close()?;
    let bytes = Arc::new(Bytes::from(out.into_inner()?));
    SerializedPageReader::new(bytes, group.column(0), group.num_rows() as usize, None)?.collect()
}

/// What a footer says of a `chunk`, if its bytes are taken for those of another `leaf`. It has no
/// statistics.
pub(super) fn as_chunk_of(
    leaf: ColumnDescPtr,
    chunk: &ColumnChunkMetaData,
) -> Result<ColumnChunkMetaData> {
    ColumnChunkMetaData::builder(leaf)
        .set_compression_codec(chunk.compression_codec())
        .set_encodings_mask(*chunk.encodings_mask())
        .set_total_compressed_size(chunk.compressed_size())
        .set_total_uncompressed_size(chunk.uncompressed_size())
        .set_num_values(chunk.num_values())
        .set_dictionary_page_offset(chunk.dictionary_page_offset())
        .set_data_page_offset(chunk.data_page_offset())
        .build()
}

/// The two parts of a page of plain codes.
struct PlainPage<'a> {
    /// What says where the lists start and where the nulls are.
    levels: &'a [u8],
    values: &'a [u8],
}

impl<'a> PlainPage<'a> {
    /// A page starts with each kind of level that its leaf has, behind its length in four bytes.
    /// Its values follow.
    fn of(page: &'a Page, leaf: &ColumnDescPtr) -> Self {
        let bytes = page.buffer();
        let mut end = 0;
        for highest_level in [leaf.max_rep_level(), leaf.max_def_level()] {
            if highest_level > 0 {
                let length = bytes[end..]
                    .first_chunk()
                    .expect("the parquet crate has just written the levels");
                end += 4 + u32::from_le_bytes(*length) as usize;
            }
        }
        let (levels, values) = bytes.split_at(end);
        Self { levels, values }
    }

    fn codes(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        let (codes, _) = self.values.as_chunks();
        codes.iter().map(|&code| u32::from_le_bytes(code))
    }
}

/// Appends the `width` of the codes in bits, and then the codes as one bit-packed run of Parquet's
/// hybrid encoding.
fn pack(codes: impl ExactSizeIterator<Item = u32>, width: u32, out: &mut Vec<u8>) {
    out.push(width as u8);
    // A run has whole groups of eight codes. Its header is their count, and a last bit of 1.
    let groups = codes.len().div_ceil(8);
    if groups == 0 {
        return;
    }
    push_varint(2 * groups + 1, out);
    // Each code goes above the bits that are pending, and whole bytes are taken from below. Zeros
    // fill the last group.
    let mut pending = 0_u64;
    let mut pending_bits = 0;
    for code in codes.chain(iter::repeat(0)).take(8 * groups) {
        pending |= u64::from(code) << pending_bits;
        pending_bits += width;
        while pending_bits >= 8 {
            out.push(pending as u8);
            pending >>= 8;
            pending_bits -= 8;
        }
    }
}

/// Appends seven bits of a number in each byte, the lowest first. A top bit says that more follow.
fn push_varint(mut number: usize, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn compressed(bytes: &[u8]) -> Result<Bytes> {
    match snap::raw::Encoder::new().compress_vec(bytes) {
        Ok(compressed) => Ok(compressed.into()),
        Err(error) => Err(ParquetError::External(error.into())),
    }
}
