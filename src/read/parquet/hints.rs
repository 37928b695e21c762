//! The Arrow schema that many writers put in a Parquet file's footer. It gives each column a *hint*
//! of what Parquet's own types cannot say, such as a time zone, or that the column is categorical.
//!
//! polars notes integers of 128 bits there, which the Arrow crates can neither read nor write. So
//! their width is changed to 64 in the encoded schema before it is parsed, and back again after it
//! is encoded.
//!
//! A *leaf* is a field with no fields inside it, and the leaves of a column are numbered depth
//! first. A *place* is an offset in the bytes of an encoded schema.

use std::fmt::Display;

use arrow_ipc::convert::try_fb_to_schema;
use arrow_schema::{ArrowError, DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::encode_arrow_schema;

use super::meaning::Meaning;
use super::nesting::{leaves, map_fields};

/// An encoded schema may start with this mark, and then its length in four bytes.
const CONTINUATION: [u8; 4] = [0xff; 4];
/// The length of that mark and those four bytes.
const PREFIX_BYTES: usize = 8;

/// For each leaf of a column, the place of its width in bits, if it is an integer. The width is
/// stored with its least significant byte first, so 64 and 128 differ only in the byte at that
/// place.
type WidthPlaces = Vec<Option<usize>>;

/// Reads the hints from their text in a footer.
pub(super) fn decode(text: &str) -> Result<Schema, ArrowError> {
    let mut bytes = BASE64_STANDARD.decode(text).map_err(invalid)?;
    let message = message_in(&mut bytes);
    let mut wide_leaves_of_columns = Vec::new();
    for places in width_places_of_columns(message)? {
        wide_leaves_of_columns.push(narrow_widths(message, &places));
    }
    let narrowed = try_fb_to_schema(schema_in(message)?)?;
    let mut fields = Vec::new();
    for (field, wide_leaves) in narrowed.fields().iter().zip(wide_leaves_of_columns) {
        fields.push(map_fields(field, |number, leaf| {
            if wide_leaves.contains(&number) {
                as_wide_integer(leaf)
            } else {
                leaf.clone()
            }
        }));
    }
    Ok(Schema::new_with_metadata(
        fields,
        narrowed.metadata().clone(),
    ))
}

/// Changes each width of 128 at these `places` to 64, and returns the numbers of those leaves.
fn narrow_widths(message: &mut [u8], places: &WidthPlaces) -> Vec<usize> {
    let mut wide_leaves = Vec::new();
    let mut wide_places = Vec::new();
    for (leaf, &place) in places.iter().enumerate() {
        if let Some(place) = place
            && message[place] == 128
        {
            wide_leaves.push(leaf);
            wide_places.push(place);
        }
    }
    // Leaves may share one encoded type, so none is changed until all have been looked at.
    for place in wide_places {
        message[place] = 64;
    }
    wide_leaves
}

/// The leaf of 128 bits that was parsed as this `leaf` of 64.
fn as_wide_integer(leaf: &Field) -> Field {
    let meaning = if leaf.data_type().is_signed_integer() {
        Meaning::Int128
    } else {
        Meaning::UInt128
    };
    meaning.mark(leaf.clone().with_data_type(DataType::FixedSizeBinary(16)))
}

/// The text of some hints, for a footer.
pub(crate) fn encode(schema: &Schema) -> Result<String, ArrowError> {
    let mut fields = Vec::new();
    for field in schema.fields() {
        fields.push(map_fields(field, |_, leaf| at_most_64_bits(leaf)));
    }
    let narrowed = Schema::new_with_metadata(fields, schema.metadata().clone());
    let text = encode_arrow_schema(&narrowed);
    let mut bytes = BASE64_STANDARD.decode(text).map_err(invalid)?;
    let message = message_in(&mut bytes);
    for (field, places) in schema
        .fields()
        .iter()
        .zip(width_places_of_columns(message)?)
    {
        for (leaf, place) in leaves(field).into_iter().zip(places) {
            if let Some(place) = place
                && Meaning::is_wide_integer(leaf)
            {
                message[place] = 128;
            }
        }
    }
    Ok(BASE64_STANDARD.encode(bytes))
}

/// The leaf that Arrow is given to encode in place of this one.
fn at_most_64_bits(leaf: &Field) -> Field {
    match Meaning::of(leaf) {
        Some(Meaning::Int128) => Meaning::unmark(leaf.clone()).with_data_type(DataType::Int64),
        Some(Meaning::UInt128) => Meaning::unmark(leaf.clone()).with_data_type(DataType::UInt64),
        _ => leaf.clone(),
    }
}

fn invalid(cause: impl Display) -> ArrowError {
    ArrowError::ParseError(format!(
        "the Arrow schema in the footer is invalid: {cause}"
    ))
}

/// An encoded schema without its mark and length, if it has those.
fn message_in(bytes: &mut [u8]) -> &mut [u8] {
    if bytes.len() > PREFIX_BYTES && bytes.starts_with(&CONTINUATION) {
        &mut bytes[PREFIX_BYTES..]
    } else {
        bytes
    }
}

fn schema_in(message: &[u8]) -> Result<arrow_ipc::Schema<'_>, ArrowError> {
    let message = arrow_ipc::root_as_message(message).map_err(invalid)?;
    message
        .header_as_schema()
        .ok_or_else(|| invalid("it is another kind of message"))
}

fn width_places_of_columns(message: &[u8]) -> Result<Vec<WidthPlaces>, ArrowError> {
    let fields = schema_in(message)?.fields();
    Ok(fields.into_iter().flatten().map(width_places).collect())
}

fn width_places(field: arrow_ipc::Field) -> WidthPlaces {
    match field.children() {
        Some(children) if !children.is_empty() => {
            children.into_iter().flat_map(width_places).collect()
        }
        _ => vec![width_place(field)],
    }
}

/// The place of a leaf's width, if it is an integer and states one.
fn width_place(leaf: arrow_ipc::Field) -> Option<usize> {
    let integer = leaf.type_as_int()?._tab;
    // In a flatbuffer, each table lists the offsets of its fields, with 0 for one that it lacks.
    let offset = integer.vtable().get(arrow_ipc::Int::VT_BITWIDTH);
    if offset == 0 {
        return None;
    }
    Some(integer.loc() + usize::from(offset))
}
