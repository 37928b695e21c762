//! Dates, times and intervals as ISO 8601 text. Every value that Parquet can store has its text here, where Arrow's
//! own formatting fails beyond the year 262,000 and at 24:00.

use arrow_array::temporal_conversions::as_datetime_with_timezone;
use arrow_array::timezone::Tz;
use arrow_array::types::TimestampSecondType;
use arrow_schema::TimeUnit;

const SECOND: i128 = 1_000_000_000;
const DAY_SECONDS: i64 = 86_400;
/// The Julian day of 1970-01-01.
const JULIAN_EPOCH: i64 = 2_440_588;

fn ticks_in_a_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

/// A time since the start of 1970.
#[derive(Clone, Copy)]
pub(crate) struct Instant {
    seconds: i64,
    /// Less than a second more.
    nanoseconds: u32,
}

impl Instant {
    pub(crate) fn of_ticks(ticks: i64, unit: TimeUnit) -> Self {
        let second = ticks_in_a_second(unit);
        let nanoseconds = ticks.rem_euclid(second) * (1_000_000_000 / second);
        Self {
            seconds: ticks.div_euclid(second),
            nanoseconds: nanoseconds as u32,
        }
    }

    pub(crate) fn of_days(days: i64) -> Self {
        Self {
            seconds: days.saturating_mul(DAY_SECONDS),
            nanoseconds: 0,
        }
    }

    /// An INT96 has the nanoseconds within its day in eight bytes, and then the Julian day in four.
    pub(crate) fn of_int96(bytes: &[u8]) -> Self {
        let within_day =
            Self::of_ticks(i64::from_le_bytes(bytes_at(bytes, 0)), TimeUnit::Nanosecond);
        let day = i64::from(i32::from_le_bytes(bytes_at(bytes, 8))) - JULIAN_EPOCH;
        Self {
            seconds: day * DAY_SECONDS + within_day.seconds,
            ..within_day
        }
    }

    pub(crate) fn to_int96(self) -> [u8; 12] {
        let within_day = Self {
            seconds: self.seconds.rem_euclid(DAY_SECONDS),
            ..self
        };
        let day = self.seconds.div_euclid(DAY_SECONDS) + JULIAN_EPOCH;
        let mut bytes = [0; 12];
        bytes[..8].copy_from_slice(&(within_day.in_nanoseconds() as i64).to_le_bytes());
        bytes[8..].copy_from_slice(&(day as i32).to_le_bytes());
        bytes
    }

    pub(crate) fn in_nanoseconds(self) -> i128 {
        i128::from(self.seconds) * SECOND + i128::from(self.nanoseconds)
    }

    pub(crate) fn is_midnight(self) -> bool {
        self.seconds % DAY_SECONDS == 0 && self.nanoseconds == 0
    }

    pub(crate) fn date(self) -> String {
        let (year, month, day) = civil_date(self.seconds.div_euclid(DAY_SECONDS));
        let mut text = String::with_capacity(40);
        let sign = match year {
            ..0 => "-",
            0..=9999 => "",
            _ => "+",
        };
        push_number(&mut text, sign, year.unsigned_abs(), 4);
        push_number(&mut text, "-", month as u64, 2);
        push_number(&mut text, "-", day as u64, 2);
        text
    }

    pub(crate) fn date_and_time(self) -> String {
        let mut text = self.date();
        push_time(
            &mut text,
            "T",
            self.seconds.rem_euclid(DAY_SECONDS) as u64,
            self.nanoseconds,
        );
        text
    }

    /// The local time with its offset. It is in UTC if the zone is unknown, or if its offset is not in whole minutes,
    /// as before time zones were agreed.
    pub(crate) fn in_zone(self, zone: Option<Tz>) -> String {
        let offset = zone.and_then(|zone| self.offset_in(zone)).unwrap_or(0);
        if offset == 0 || offset % 60 != 0 {
            return self.date_and_time() + "Z";
        }
        let mut text = Self {
            seconds: self.seconds + offset,
            ..self
        }
        .date_and_time();
        let minutes = offset.unsigned_abs() / 60;
        push_number(
            &mut text,
            if offset < 0 { "-" } else { "+" },
            minutes / 60,
            2,
        );
        push_number(&mut text, ":", minutes % 60, 2);
        text
    }

    /// How many seconds a zone is ahead of UTC at this instant.
    fn offset_in(self, zone: Tz) -> Option<i64> {
        let time = as_datetime_with_timezone::<TimestampSecondType>(self.seconds, zone)?;
        Some(time.fixed_offset().offset().local_minus_utc().into())
    }
}

/// Appends some text, and then a number with at least so many `digits`. `format!` would take longer than solving.
fn push_number(text: &mut String, before: &str, number: u64, digits: usize) {
    let mut buffer = itoa::Buffer::new();
    let written = buffer.format(number);
    text.push_str(before);
    text.extend(std::iter::repeat_n(
        '0',
        digits.saturating_sub(written.len()),
    ));
    text.push_str(written);
}

/// Appends some text, and then a time with a fraction of three, six or nine digits if it needs one.
fn push_time(text: &mut String, before: &str, seconds: u64, nanoseconds: u32) {
    push_number(text, before, seconds / 3600, 2);
    push_number(text, ":", seconds / 60 % 60, 2);
    push_number(text, ":", seconds % 60, 2);
    match u64::from(nanoseconds) {
        0 => {}
        fraction if fraction % 1_000_000 == 0 => push_number(text, ".", fraction / 1_000_000, 3),
        fraction if fraction % 1000 == 0 => push_number(text, ".", fraction / 1000, 6),
        fraction => push_number(text, ".", fraction, 9),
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
    let day_of_year =
        day_of_cycle - (365 * year_of_cycle + year_of_cycle / 4 - year_of_cycle / 100);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * months_since_march + 2) / 5 + 1;
    let year = 400 * cycle + year_of_cycle;
    if months_since_march < 10 {
        (year, months_since_march + 3, day)
    } else {
        (year + 1, months_since_march - 9, day)
    }
}

pub(crate) fn time_of_day(ticks: i64, unit: TimeUnit) -> String {
    let nanoseconds = Instant::of_ticks(ticks, unit).in_nanoseconds().abs();
    let mut text = String::with_capacity(20);
    push_time(
        &mut text,
        if ticks < 0 { "-" } else { "" },
        (nanoseconds / SECOND) as u64,
        (nanoseconds % SECOND) as u32,
    );
    text
}

pub(crate) fn duration(ticks: i64, unit: TimeUnit) -> String {
    match Instant::of_ticks(ticks, unit).in_nanoseconds() {
        0 => "P0D".into(),
        nanoseconds @ ..0 => format!("-PT{}S", decimal_seconds(-nanoseconds)),
        nanoseconds => format!("PT{}S", decimal_seconds(nanoseconds)),
    }
}

fn decimal_seconds(nanoseconds: i128) -> String {
    let padded = format!("{}.{:09}", nanoseconds / SECOND, nanoseconds % SECOND);
    padded.trim_end_matches('0').trim_end_matches('.').into()
}

/// Parquet's interval. Its parts do not convert into each other, since months and days differ in length.
pub(crate) struct Interval {
    pub(crate) months: i32,
    pub(crate) days: i32,
    pub(crate) milliseconds: u32,
}

impl Interval {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self {
            months: i32::from_le_bytes(bytes_at(bytes, 0)),
            days: i32::from_le_bytes(bytes_at(bytes, 4)),
            milliseconds: u32::from_le_bytes(bytes_at(bytes, 8)),
        }
    }

    pub(crate) fn to_bytes(&self) -> [u8; 12] {
        let mut bytes = [0; 12];
        bytes[..4].copy_from_slice(&self.months.to_le_bytes());
        bytes[4..8].copy_from_slice(&self.days.to_le_bytes());
        bytes[8..].copy_from_slice(&self.milliseconds.to_le_bytes());
        bytes
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::from("P");
        if self.months != 0 {
            text += &format!("{}M", self.months);
        }
        if self.days != 0 || (self.months == 0 && self.milliseconds == 0) {
            text += &format!("{}D", self.days);
        }
        if self.milliseconds != 0 {
            text += &format!(
                "T{}S",
                decimal_seconds(i128::from(self.milliseconds) * 1_000_000)
            );
        }
        text
    }
}

/// Some bytes of a value of fixed size.
pub(crate) fn bytes_at<const N: usize>(value: &[u8], start: usize) -> [u8; N] {
    *value[start..]
        .first_chunk()
        .expect("the size of the value is part of its type")
}

/// The unit of a pandas Period, which is stored as a count of such units since 1970.
#[derive(Clone, Copy)]
pub(crate) enum Period {
    Year,
    Quarter,
    Month,
    /// A week that ends on so many days after Sunday.
    Week(i64),
    Day,
    /// So many of a unit, which are less than a day.
    Time(i64, TimeUnit),
}

impl Period {
    /// The unit for pandas' name of a frequency. Business days and fiscal years have none.
    pub(crate) fn of_frequency(name: &str) -> Option<Self> {
        if let Some(weekday) = name.strip_prefix("W-") {
            let days = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"]
                .iter()
                .position(|&day| day == weekday)?;
            return Some(Self::Week(days as i64));
        }
        Some(match name {
            "Y-DEC" | "A-DEC" => Self::Year,
            "Q-DEC" => Self::Quarter,
            "M" => Self::Month,
            "D" => Self::Day,
            "h" | "H" => Self::Time(3600, TimeUnit::Second),
            "min" | "T" => Self::Time(60, TimeUnit::Second),
            "s" | "S" => Self::Time(1, TimeUnit::Second),
            "ms" | "L" => Self::Time(1, TimeUnit::Millisecond),
            "us" | "U" => Self::Time(1, TimeUnit::Microsecond),
            "ns" | "N" => Self::Time(1, TimeUnit::Nanosecond),
            _ => return None,
        })
    }

    pub(crate) fn text(self, count: i64) -> String {
        match self {
            Self::Year => format!("{:04}", count.saturating_add(1970)),
            Self::Quarter => format!(
                "{:04}Q{}",
                1970 + count.div_euclid(4),
                count.rem_euclid(4) + 1
            ),
            Self::Month => format!(
                "{:04}-{:02}",
                1970 + count.div_euclid(12),
                count.rem_euclid(12) + 1
            ),
            Self::Week(days_after_sunday) => {
                // Week 0 ends on 1969-12-28, or on the first such weekday after it.
                let date =
                    |day: i64| Instant::of_days(count.saturating_mul(7).saturating_add(day)).date();
                format!(
                    "{}/{}",
                    date(days_after_sunday - 10),
                    date(days_after_sunday - 4)
                )
            }
            Self::Day => Instant::of_days(count).date(),
            Self::Time(ticks, unit) => {
                Instant::of_ticks(count.saturating_mul(ticks), unit).date_and_time()
            }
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
