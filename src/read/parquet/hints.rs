//! The Arrow schema that many writers put in a Parquet file's footer. It gives each column a *hint* of what
//! Parquet's own types cannot say, such as a time zone, or that the column is categorical.
//!
//! polars notes integers of 128 bits there, which the Arrow crates can neither read nor write. So their width is
//! changed to 64 in the encoded schema before it is parsed, and back again after it is encoded.

use arrow_schema::{ArrowError, DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::encode_arrow_schema;

use super::meaning::Meaning;
use super::nesting::{leaves, map_fields};

/// An encoded schema may start with this mark, and then its length in four bytes.
const CONTINUATION: [u8; 4] = [0xff; 4];

/// Where the width of each leaf is in an encoded schema, if that leaf is an integer.
type Widths = Vec<Option<usize>>;

pub(crate) fn decode(text: &str) -> Result<Schema, ArrowError> {
    let mut bytes = BASE64_STANDARD.decode(text).map_err(invalid)?;
    let message = message_in(&mut bytes);
    let mut are_wide = Vec::new();
    for columns in widths_of_columns(message)? {
        let wide = Vec::from_iter(
            columns
                .into_iter()
                .map(|place| place.filter(|&place| message[place] == 128)),
        );
        for &place in wide.iter().flatten() {
            message[place] = 64;
        }
        are_wide.push(wide);
    }
    let schema = arrow_ipc::convert::try_fb_to_schema(schema_in(message)?)?;
    let mut fields = Vec::new();
    for (field, wide) in schema.fields().iter().zip(are_wide) {
        fields.push(map_fields(field, |number, leaf| {
            if wide.get(number).is_none_or(Option::is_none) {
                return leaf.clone();
            }
            let meaning = if leaf.data_type().is_signed_integer() {
                Meaning::Int128
            } else {
                Meaning::UInt128
            };
            meaning.mark(leaf.clone().with_data_type(DataType::FixedSizeBinary(16)))
        }));
    }
    Ok(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

pub(crate) fn encode(schema: &Schema) -> Result<String, ArrowError> {
    let narrowed = |_, leaf: &Field| match Meaning::of(leaf) {
        Some(Meaning::Int128) => Meaning::unmark(leaf.clone()).with_data_type(DataType::Int64),
        Some(Meaning::UInt128) => Meaning::unmark(leaf.clone()).with_data_type(DataType::UInt64),
        _ => leaf.clone(),
    };
    let fields = Vec::from_iter(
        schema
            .fields()
            .iter()
            .map(|field| map_fields(field, narrowed)),
    );
    let text = encode_arrow_schema(&Schema::new_with_metadata(
        fields,
        schema.metadata().clone(),
    ));
    let mut bytes = BASE64_STANDARD.decode(text).map_err(invalid)?;
    let message = message_in(&mut bytes);
    for (field, widths) in schema.fields().iter().zip(widths_of_columns(message)?) {
        for (leaf, place) in leaves(field).into_iter().zip(widths) {
            if let (Some(Meaning::Int128 | Meaning::UInt128), Some(place)) =
                (Meaning::of(leaf), place)
            {
                message[place] = 128;
            }
        }
    }
    Ok(BASE64_STANDARD.encode(bytes))
}

fn invalid(cause: impl std::fmt::Display) -> ArrowError {
    ArrowError::ParseError(format!(
        "the Arrow schema in the footer is invalid: {cause}"
    ))
}

fn message_in(bytes: &mut [u8]) -> &mut [u8] {
    if bytes.len() > 8 && bytes.starts_with(&CONTINUATION) {
        &mut bytes[8..]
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

fn widths_of_columns(message: &[u8]) -> Result<Vec<Widths>, ArrowError> {
    Ok(schema_in(message)?
        .fields()
        .into_iter()
        .flatten()
        .map(widths)
        .collect())
}

fn widths(field: arrow_ipc::Field) -> Widths {
    if let Some(children) = field.children().filter(|children| !children.is_empty()) {
        return children.into_iter().flat_map(widths).collect();
    }
    let Some(integer) = field.type_as_int() else {
        return vec![None];
    };
    let offset = usize::from(integer._tab.vtable().get(arrow_ipc::Int::VT_BITWIDTH));
    vec![(offset > 0).then(|| integer._tab.loc() + offset)]
}
