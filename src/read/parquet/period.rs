//! pandas' periods, such as months. Each is stored as a count of such periods since 1970.

use arrow_schema::{Field, TimeUnit};

use super::times::Instant;

const WEEKDAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/// The length of the periods of one column.
#[derive(Clone, Copy)]
pub(super) enum Period {
    Year,
    Quarter,
    Month,
    /// A week that ends so many days after Sunday.
    Week {
        last_day: i64,
    },
    Day,
    /// A time of less than a day, which is so many `ticks` of a `unit`.
    Time {
        ticks: i64,
        unit: TimeUnit,
    },
}

/// Whether a field holds periods that have no text here, such as business days or fiscal years.
pub(crate) fn has_unusual_periods(field: &Field) -> bool {
    frequency_of(field).is_some_and(|frequency| Period::of_frequency(&frequency).is_none())
}

/// pandas' name for the length of a field's periods, if it holds periods.
fn frequency_of(field: &Field) -> Option<String> {
    if field.extension_type_name() != Some("pandas.period") {
        return None;
    }
    let note: serde_json::Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
    note["freq"].as_str().map(String::from)
}

impl Period {
    /// The length of a field's periods, if it holds periods of a usual frequency.
    pub(super) fn of_field(field: &Field) -> Option<Self> {
        Self::of_frequency(&frequency_of(field)?)
    }

    fn of_frequency(name: &str) -> Option<Self> {
        if let Some(weekday) = name.strip_prefix("W-") {
            let last_day = WEEKDAYS.iter().position(|&day| day == weekday)? as i64;
            return Some(Self::Week { last_day });
        }
        let time = |ticks, unit| Self::Time { ticks, unit };
        Some(match name {
            "Y-DEC" | "A-DEC" => Self::Year,
            "Q-DEC" => Self::Quarter,
            "M" => Self::Month,
            "D" => Self::Day,
            "h" | "H" => time(3600, TimeUnit::Second),
            "min" | "T" => time(60, TimeUnit::Second),
            "s" | "S" => time(1, TimeUnit::Second),
            "ms" | "L" => time(1, TimeUnit::Millisecond),
            "us" | "U" => time(1, TimeUnit::Microsecond),
            "ns" | "N" => time(1, TimeUnit::Nanosecond),
            _ => return None,
        })
    }

    /// The text of the period that is stored as `count`.
    pub(super) fn text(self, count: i64) -> String {
        match self {
            Self::Year => format!("{:04}", count.saturating_add(1970)),
            Self::Quarter => {
                let year = 1970 + count.div_euclid(4);
                let quarter = count.rem_euclid(4) + 1;
                format!("{year:04}Q{quarter}")
            }
            Self::Month => {
                let year = 1970 + count.div_euclid(12);
                let month = count.rem_euclid(12) + 1;
                format!("{year:04}-{month:02}")
            }
            Self::Week { last_day } => {
                // Week 0 ends on Sunday 1969-12-28, which is day -4, or `last_day` days after that.
                // It starts six days before it ends.
                let start = count.saturating_mul(7).saturating_add(last_day - 10);
                let end = count.saturating_mul(7).saturating_add(last_day - 4);
                let start = Instant::of_days(start).date();
                let end = Instant::of_days(end).date();
                format!("{start}/{end}")
            }
            Self::Day => Instant::of_days(count).date(),
            Self::Time { ticks, unit } => {
                Instant::of_ticks(count.saturating_mul(ticks), unit).date_and_time()
            }
        }
    }
}
