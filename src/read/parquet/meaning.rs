//! What the values of a leaf mean, where Arrow has no type that holds them whole.

use arrow_schema::Field;

/// The key of a field's metadata that names its meaning. It is never written to Parquet.
const KEY: &str = "slidemill:meaning";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Spark's timestamp, held as its 12 bytes. Arrow's would lose either distant years or nanoseconds.
    Int96,
    /// Spark's timestamp, in a column that is known to have a time zone.
    UtcInt96,
    /// Months, days and milliseconds, held as their 12 bytes. The parquet crate would drop the months.
    Interval,
    /// polars' widest integers, held as their 16 bytes, least significant first.
    Int128,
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

    pub(crate) fn of(leaf: &Field) -> Option<Self> {
        let name = leaf.metadata().get(KEY)?;
        Self::ALL.into_iter().find(|meaning| meaning.name() == name)
    }

    pub(crate) fn mark(self, mut leaf: Field) -> Field {
        leaf.metadata_mut().insert(KEY, self.name());
        leaf
    }

    pub(crate) fn unmark(mut leaf: Field) -> Field {
        leaf.metadata_mut().remove(KEY);
        leaf
    }

    /// The type of a field, for a message.
    pub(crate) fn type_name(field: &Field) -> String {
        match (Self::of(field), field.extension_type_name()) {
            (Some(meaning), _) => meaning.name().into(),
            (None, Some(extension)) => extension.into(),
            (None, None) => field.data_type().to_string(),
        }
    }
}
