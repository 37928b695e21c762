//! Dates, times and intervals as ISO 8601 text. Every value that Parquet can store has its text here, where Arrow's
//! own formatting fails beyond the year 262,000 and at 24:00.

use arrow_array::temporal_conversions::as_datetime_with_timezone;
use arrow_array::timezone::Tz;
use arrow_array::types::TimestampSecondType;
use arrow_schema::TimeUnit;

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400 * SECOND;
/// The Julian day of 1970-01-01.
const JULIAN_EPOCH: i128 = 2_440_588;

/// The nanoseconds in a count of some unit.
pub(super) fn nanoseconds(ticks: i64, unit: TimeUnit) -> i128 {
    let tick = match unit {
        TimeUnit::Second => SECOND,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    };
    i128::from(ticks) * tick
}

/// Nanoseconds since the start of 1970.
#[derive(Clone, Copy)]
pub(super) struct Instant(pub(super) i128);

impl Instant {
    pub(super) fn of_ticks(ticks: i64, unit: TimeUnit) -> Self {
        Self(nanoseconds(ticks, unit))
    }

    pub(super) fn of_days(days: i64) -> Self {
        Self(i128::from(days) * DAY)
    }

    /// An INT96 has the nanoseconds within its day in eight bytes, and then the Julian day in four.
    pub(super) fn of_int96(bytes: &[u8]) -> Self {
        let within_day = i64::from_le_bytes(bytes_at(bytes, 0));
        let day = i32::from_le_bytes(bytes_at(bytes, 8));
        Self((i128::from(day) - JULIAN_EPOCH) * DAY + i128::from(within_day))
    }

    pub(super) fn to_int96(self) -> [u8; 12] {
        let mut bytes = [0; 12];
        bytes[..8].copy_from_slice(&(self.0.rem_euclid(DAY) as i64).to_le_bytes());
        bytes[8..].copy_from_slice(&((self.0.div_euclid(DAY) + JULIAN_EPOCH) as i32).to_le_bytes());
        bytes
    }

    pub(super) fn is_midnight(self) -> bool {
        self.0 % DAY == 0
    }

    pub(super) fn date(self) -> String {
        let (year, month, day) = civil_date(self.0.div_euclid(DAY) as i64);
        if (0..=9999).contains(&year) {
            format!("{year:04}-{month:02}-{day:02}")
        } else {
            format!("{year:+05}-{month:02}-{day:02}")
        }
    }

    pub(super) fn date_and_time(self) -> String {
        self.date() + "T" + &time_of_day(self.0.rem_euclid(DAY))
    }

    /// The local time with its offset. It is in UTC if the zone is unknown, or if its offset is not in whole minutes,
    /// as before time zones were agreed.
    pub(super) fn in_zone(self, zone: Option<Tz>) -> String {
        let offset = zone.and_then(|zone| self.offset_in(zone)).unwrap_or(0);
        if offset == 0 || offset % 60 != 0 {
            return self.date_and_time() + "Z";
        }
        let local = Self(self.0 + i128::from(offset) * SECOND);
        let sign = if offset < 0 { '-' } else { '+' };
        let minutes = offset.abs() / 60;
        format!("{}{sign}{:02}:{:02}", local.date_and_time(), minutes / 60, minutes % 60)
    }

    /// How many seconds a zone is ahead of UTC at this instant.
    fn offset_in(self, zone: Tz) -> Option<i64> {
        let seconds = i64::try_from(self.0.div_euclid(SECOND)).ok()?;
        let time = as_datetime_with_timezone::<TimestampSecondType>(seconds, zone)?;
        Some(time.fixed_offset().offset().local_minus_utc().into())
    }
}

/// The year, month and day that are so many days after 1970-01-01.
///
/// Years are counted from March, so that a leap day comes last. The calendar repeats every 400 years, and within
/// such a year the lengths of the months repeat every five, which have 153 days.
fn civil_date(days: i64) -> (i64, i64, i64) {
    let since_march_of_year_0 = days + 719_468;
    let cycle = since_march_of_year_0.div_euclid(146_097);
    let day_of_cycle = since_march_of_year_0.rem_euclid(146_097);
    let leap_days = day_of_cycle / 1460 - day_of_cycle / 36_524 + day_of_cycle / 146_096;
    let year_of_cycle = (day_of_cycle - leap_days) / 365;
    let day_of_year = day_of_cycle - (365 * year_of_cycle + year_of_cycle / 4 - year_of_cycle / 100);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * months_since_march + 2) / 5 + 1;
    let year = 400 * cycle + year_of_cycle;
    if months_since_march < 10 {
        (year, months_since_march + 3, day)
    } else {
        (year + 1, months_since_march - 9, day)
    }
}

/// A time of day, with a fraction of three, six or nine digits if it needs one.
pub(super) fn time_of_day(nanoseconds: i128) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let seconds = (nanoseconds.abs() / SECOND) as u64;
    let whole = format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match (nanoseconds.abs() % SECOND) as u32 {
        0 => whole,
        fraction if fraction % 1_000_000 == 0 => format!("{whole}.{:03}", fraction / 1_000_000),
        fraction if fraction % 1000 == 0 => format!("{whole}.{:06}", fraction / 1000),
        fraction => format!("{whole}.{fraction:09}"),
    }
}

pub(super) fn duration(nanoseconds: i128) -> String {
    match nanoseconds {
        0 => "P0D".into(),
        ..0 => format!("-PT{}S", decimal_seconds(-nanoseconds)),
        _ => format!("PT{}S", decimal_seconds(nanoseconds)),
    }
}

fn decimal_seconds(nanoseconds: i128) -> String {
    let padded = format!("{}.{:09}", nanoseconds / SECOND, nanoseconds % SECOND);
    padded.trim_end_matches('0').trim_end_matches('.').into()
}

/// Parquet's interval. Its parts do not convert into each other, since months and days differ in length.
pub(super) struct Interval {
    pub(super) months: i32,
    pub(super) days: i32,
    pub(super) milliseconds: u32,
}

impl Interval {
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        Self {
            months: i32::from_le_bytes(bytes_at(bytes, 0)),
            days: i32::from_le_bytes(bytes_at(bytes, 4)),
            milliseconds: u32::from_le_bytes(bytes_at(bytes, 8)),
        }
    }

    pub(super) fn to_bytes(&self) -> [u8; 12] {
        let mut bytes = [0; 12];
        bytes[..4].copy_from_slice(&self.months.to_le_bytes());
        bytes[4..8].copy_from_slice(&self.days.to_le_bytes());
        bytes[8..].copy_from_slice(&self.milliseconds.to_le_bytes());
        bytes
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::from("P");
        if self.months != 0 {
            text += &format!("{}M", self.months);
        }
        if self.days != 0 || (self.months == 0 && self.milliseconds == 0) {
            text += &format!("{}D", self.days);
        }
        if self.milliseconds != 0 {
            text += &format!("T{}S", decimal_seconds(i128::from(self.milliseconds) * 1_000_000));
        }
        text
    }
}

/// Some bytes of a value of fixed size.
pub(super) fn bytes_at<const N: usize>(value: &[u8], start: usize) -> [u8; N] {
    *value[start..].first_chunk().expect("the size of the value is part of its type")
}

/// The unit of a pandas Period, which is stored as a count of such units since 1970.
#[derive(Clone, Copy)]
pub(super) enum Period {
    Year,
    Quarter,
    Month,
    /// A week that ends on so many days after Sunday.
    Week(i64),
    Day,
    /// A part of a day with so many nanoseconds.
    Time(i128),
}

impl Period {
    /// The unit for pandas' name of a frequency. Business days and fiscal years have none.
    pub(super) fn of_frequency(name: &str) -> Option<Self> {
        if let Some(weekday) = name.strip_prefix("W-") {
            let days =
                ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"].iter().position(|&day| day == weekday)?;
            return Some(Self::Week(days as i64));
        }
        Some(match name {
            "Y-DEC" | "A-DEC" => Self::Year,
            "Q-DEC" => Self::Quarter,
            "M" => Self::Month,
            "D" => Self::Day,
            "h" | "H" => Self::Time(3600 * SECOND),
            "min" | "T" => Self::Time(60 * SECOND),
            "s" | "S" => Self::Time(SECOND),
            "ms" | "L" => Self::Time(1_000_000),
            "us" | "U" => Self::Time(1000),
            "ns" | "N" => Self::Time(1),
            _ => return None,
        })
    }

    pub(super) fn text(self, count: i64) -> String {
        let count = i128::from(count);
        match self {
            Self::Year => format!("{:04}", 1970 + count),
            Self::Quarter => format!("{:04}Q{}", 1970 + count.div_euclid(4), count.rem_euclid(4) + 1),
            Self::Month => format!("{:04}-{:02}", 1970 + count.div_euclid(12), count.rem_euclid(12) + 1),
            Self::Week(days_after_sunday) => {
                // Week 0 ends on 1969-12-28, or on the first such weekday after it.
                let last_day = 7 * count - 4 + i128::from(days_after_sunday);
                format!("{}/{}", Instant((last_day - 6) * DAY).date(), Instant(last_day * DAY).date())
            }
            Self::Day => Instant(count * DAY).date(),
            Self::Time(unit) => Instant(count * unit).date_and_time(),
        }
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::temporal_conversions::date32_to_datetime;

    use super::*;

    #[test]
    fn dates_are_those_of_arrow_as_far_as_its_calendar_goes() {
        for days in (-800..800).chain((-90_000_000..90_000_000).step_by(9973)) {
            let expected = date32_to_datetime(days).unwrap().date().to_string();
            assert_eq!(Instant::of_days(days.into()).date(), expected);
        }
    }
}
