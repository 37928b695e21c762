//! Dates, times and intervals as ISO 8601 text. Every value that Parquet can store has its text
//! here, where Arrow's own formatting fails beyond the year 262,000 and at 24:00.
//!
//! *Ticks* are a count of a column's unit of time, such as microseconds.

use arrow_array::Array;
use arrow_array::temporal_conversions::as_datetime_with_timezone;
use arrow_array::timezone::Tz;
use arrow_array::types::TimestampSecondType;
use arrow_schema::TimeUnit;

/// A second in nanoseconds.
const SECOND: i128 = 1_000_000_000;
const DAY_SECONDS: i64 = 86_400;
/// The Julian day of 1970-01-01.
const JULIAN_EPOCH: i64 = 2_440_588;

/// The numbers that a column of dates, times or durations stores, each in that column's own unit.
pub(super) fn ticks_of(array: &dyn Array) -> Vec<i64> {
    let data = array.to_data();
    if array.data_type().primitive_width() == Some(size_of::<i32>()) {
        let narrow = &data.buffer::<i32>(0)[..array.len()];
        narrow.iter().map(|&ticks| ticks.into()).collect()
    } else {
        data.buffer::<i64>(0)[..array.len()].to_vec()
    }
}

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
pub(super) struct Instant {
    seconds: i64,
    /// Less than a second more.
    nanoseconds: u32,
}

impl Instant {
    pub(super) fn of_ticks(ticks: i64, unit: TimeUnit) -> Self {
        let second = ticks_in_a_second(unit);
        let nanoseconds = ticks.rem_euclid(second) * (1_000_000_000 / second);
        Self {
            seconds: ticks.div_euclid(second),
            nanoseconds: nanoseconds as u32,
        }
    }

    pub(super) fn of_days(days: i64) -> Self {
        Self {
            seconds: days.saturating_mul(DAY_SECONDS),
            nanoseconds: 0,
        }
    }

    /// An INT96 has the nanoseconds within its day in eight bytes, and then the Julian day in four.
    pub(super) fn of_int96(bytes: &[u8]) -> Self {
        let nanoseconds = i64::from_le_bytes(bytes_at(bytes, 0));
        let within_day = Self::of_ticks(nanoseconds, TimeUnit::Nanosecond);
        let day = i64::from(i32::from_le_bytes(bytes_at(bytes, 8))) - JULIAN_EPOCH;
        Self {
            seconds: day * DAY_SECONDS + within_day.seconds,
            ..within_day
        }
    }

    pub(super) fn to_int96(self) -> [u8; 12] {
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

    fn in_nanoseconds(self) -> i128 {
        i128::from(self.seconds) * SECOND + i128::from(self.nanoseconds)
    }

    fn is_midnight(self) -> bool {
        self.seconds % DAY_SECONDS == 0 && self.nanoseconds == 0
    }

    pub(super) fn date(self) -> String {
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

    pub(super) fn date_and_time(self) -> String {
        let mut text = self.date();
        let seconds = self.seconds.rem_euclid(DAY_SECONDS) as u64;
        push_time(&mut text, "T", seconds, self.nanoseconds);
        text
    }

    pub(super) fn in_utc(self) -> String {
        self.date_and_time() + "Z"
    }

    /// The local time with its offset. It is in UTC if the offset is not in whole minutes, as
    /// before time zones were agreed.
    fn in_zone(self, zone: Tz) -> String {
        let offset = self.offset_in(zone).unwrap_or(0);
        if offset == 0 || offset % 60 != 0 {
            return self.in_utc();
        }
        let local = Self {
            seconds: self.seconds + offset,
            ..self
        };
        let sign = if offset < 0 { "-" } else { "+" };
        let minutes = offset.unsigned_abs() / 60;
        let mut text = local.date_and_time();
        push_number(&mut text, sign, minutes / 60, 2);
        push_number(&mut text, ":", minutes % 60, 2);
        text
    }

    /// How many seconds a zone is ahead of UTC at this instant.
    fn offset_in(self, zone: Tz) -> Option<i64> {
        let time = as_datetime_with_timezone::<TimestampSecondType>(self.seconds, zone)?;
        Some(time.fixed_offset().offset().local_minus_utc().into())
    }
}

/// Appends some text, and then a number with at least so many `digits`. `format!` would take longer
/// than solving the row's board does.
fn push_number(text: &mut String, before: &str, number: u64, digits: usize) {
    let mut buffer = itoa::Buffer::new();
    let written = buffer.format(number);
    text.push_str(before);
    for _ in written.len()..digits {
        text.push('0');
    }
    text.push_str(written);
}

/// Appends some text, and then a time with a fraction of three, six or nine digits if it needs one.
fn push_time(text: &mut String, before: &str, seconds: u64, nanoseconds: u32) {
    push_number(text, before, seconds / 3600, 2);
    push_number(text, ":", seconds / 60 % 60, 2);
    push_number(text, ":", seconds % 60, 2);
    let fraction = u64::from(nanoseconds);
    if fraction % 1000 != 0 {
        push_number(text, ".", fraction, 9);
    } else if fraction % 1_000_000 != 0 {
        push_number(text, ".", fraction / 1000, 6);
    } else if fraction != 0 {
        push_number(text, ".", fraction / 1_000_000, 3);
    }
}

/// The year, month and day that are so many days after 1970-01-01.
///
/// Years are counted from March, so that a leap day comes last. The calendar repeats every 400
/// years, which have 146,097 days. Within a year, the lengths of the months repeat every five
/// months, which have 153 days.
fn civil_date(days: i64) -> (i64, i64, i64) {
    // 1970-01-01 is 719,468 days after 0000-03-01.
    let since_march_of_year_0 = days + 719_468;
    let cycle = since_march_of_year_0.div_euclid(146_097);
    let day_of_cycle = since_march_of_year_0.rem_euclid(146_097);
    // There is a leap day every 4 years, but not every 100, and yet every 400.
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

/// The date that is so many `days` after the start of 1970.
pub(super) fn date_of_days(days: i64) -> String {
    match infinity(days, i32::MAX.into()) {
        Some(infinity) => infinity.into(),
        None => Instant::of_days(days).date(),
    }
}

/// The date that is so many `milliseconds` after the start of 1970, with its time of day unless
/// that is midnight.
pub(super) fn date_of_milliseconds(milliseconds: i64) -> String {
    let instant = Instant::of_ticks(milliseconds, TimeUnit::Millisecond);
    if instant.is_midnight() {
        instant.date()
    } else {
        instant.date_and_time()
    }
}

/// What gives the text of each timestamp of a column. An unknown zone is taken for UTC.
pub(super) fn timestamps(unit: TimeUnit, zone_name: Option<&str>) -> impl Fn(i64) -> String {
    let has_zone = zone_name.is_some();
    let known_zone: Option<Tz> = zone_name.and_then(|name| name.parse().ok());
    move |ticks| {
        // The greatest count of nanoseconds is a time in 2262, which pandas uses.
        if unit != TimeUnit::Nanosecond
            && let Some(infinity) = infinity(ticks, i64::MAX)
        {
            return infinity.into();
        }
        let instant = Instant::of_ticks(ticks, unit);
        match known_zone {
            Some(zone) => instant.in_zone(zone),
            None if has_zone => instant.in_utc(),
            None => instant.date_and_time(),
        }
    }
}

/// The text of an infinite date or time, if `ticks` is one. DuckDB stores those as the `greatest`
/// count and its negative.
fn infinity(ticks: i64, greatest: i64) -> Option<&'static str> {
    if ticks == greatest {
        Some("infinity")
    } else if ticks == -greatest {
        Some("-infinity")
    } else {
        None
    }
}

/// A time since midnight, such as `13:05:00`. It may be negative, or 24 hours or more.
pub(super) fn time_of_day(ticks: i64, unit: TimeUnit) -> String {
    let nanoseconds = Instant::of_ticks(ticks, unit).in_nanoseconds().abs();
    let sign = if ticks < 0 { "-" } else { "" };
    let seconds = (nanoseconds / SECOND) as u64;
    let mut text = String::with_capacity(20);
    push_time(&mut text, sign, seconds, (nanoseconds % SECOND) as u32);
    text
}

/// A length of time in seconds, such as `PT90.5S`.
pub(super) fn duration(ticks: i64, unit: TimeUnit) -> String {
    let nanoseconds = Instant::of_ticks(ticks, unit).in_nanoseconds();
    if nanoseconds == 0 {
        return "P0D".into();
    }
    let sign = if nanoseconds < 0 { "-" } else { "" };
    format!("{sign}PT{}S", decimal_seconds(nanoseconds.abs()))
}

/// A time in seconds, with as few decimal places as it needs.
fn decimal_seconds(nanoseconds: i128) -> String {
    let padded = format!("{}.{:09}", nanoseconds / SECOND, nanoseconds % SECOND);
    padded.trim_end_matches('0').trim_end_matches('.').into()
}

/// Parquet's interval. Its parts do not convert into each other, as months and days vary in length.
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

    /// Its text, such as `P1M2DT3.5S`. A part that is zero is left out, and no time at all is
    /// `P0D`.
    pub(super) fn text(&self) -> String {
        let mut text = String::from("P");
        if self.months != 0 {
            text += &format!("{}M", self.months);
        }
        if self.days != 0 || (self.months == 0 && self.milliseconds == 0) {
            text += &format!("{}D", self.days);
        }
        if self.milliseconds != 0 {
            let nanoseconds = i128::from(self.milliseconds) * 1_000_000;
            text += &format!("T{}S", decimal_seconds(nanoseconds));
        }
        text
    }
}

/// Some bytes of a value of fixed size.
pub(super) fn bytes_at<const N: usize>(value: &[u8], start: usize) -> [u8; N] {
    *value[start..]
        .first_chunk()
        .expect("the size of the value is part of its type")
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
