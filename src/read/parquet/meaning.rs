//! What the values of a leaf mean, where Arrow has no type that holds them whole.
//!
//! A *leaf* is a field with no fields inside it. It is *marked* with its meaning in its metadata.

use arrow_schema::Field;

/// The key of a field's metadata that names its meaning. It is never written to Parquet.
const KEY: &str = "slidemill:meaning";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Spark's timestamp, held as its 12 bytes. Arrow's would lose distant years or nanoseconds.
    Int96,
    /// Spark's timestamp, in a column that is known to have a time zone.
    UtcInt96,
    /// Months, days and milliseconds, held as their 12 bytes. The parquet crate drops the months.
    Interval,
    /// polars' widest signed integer, held as its 16 bytes, least significant first.
    Int128,
    /// polars' widest unsigned integer, held as its 16 bytes, least significant first.
    UInt128,
    /// DuckDB's time of day with a zone, which it stores in UTC.
    UtcTime,
}

impl Meaning {
    const ALL: [Self; 6] = [
        Self::Int96,
        Self::UtcInt96,
        Self::Interval,
        Self::Int128,
        Self::UInt128,
        Self::UtcTime,
    ];

    /// The text that marks a field with this meaning. Messages use it too.
    fn name(self) -> &'static str {
        match self {
            Self::Int96 => "INT96 timestamp",
            Self::UtcInt96 => "INT96 timestamp in UTC",
            Self::Interval => "interval",
            Self::Int128 => "Int128",
            Self::UInt128 => "UInt128",
            Self::UtcTime => "time in UTC",
        }
    }

    /// The meaning that a leaf is marked with, if any.
    pub(crate) fn of(leaf: &Field) -> Option<Self> {
        let name = leaf.metadata().get(KEY)?;
        Self::ALL.into_iter().find(|meaning| meaning.name() == name)
    }

    /// Whether a leaf holds integers of 128 bits.
    pub(crate) fn is_wide_integer(leaf: &Field) -> bool {
        matches!(Self::of(leaf), Some(Self::Int128 | Self::UInt128))
    }

    pub(super) fn mark(self, mut leaf: Field) -> Field {
        leaf.metadata_mut().insert(KEY, self.name());
        leaf
    }

    pub(super) fn unmark(mut leaf: Field) -> Field {
        leaf.metadata_mut().remove(KEY);
        leaf
    }

    /// The type of a field, for a message.
    pub(crate) fn type_name(field: &Field) -> String {
        if let Some(meaning) = Self::of(field) {
            meaning.name().into()
        } else if let Some(extension) = field.extension_type_name() {
            extension.into()
        } else {
            field.data_type().to_string()
        }
    }
}
