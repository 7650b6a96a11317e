//! .NET's `DateTimeOffset` in the invariant culture, and its XML durations.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime as DateTime};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const EPOCH: DateTime = OffsetDateTime::UNIX_EPOCH.date().midnight();

/// The time on a clock, and how far that clock is ahead of UTC.
#[derive(Clone, Copy)]
pub struct Moment {
    clock: DateTime,
    offset_minutes: i64,
}

impl Moment {
    pub fn from_epoch(seconds: i64) -> Option<Moment> {
        Moment { clock: EPOCH, offset_minutes: 0 }.plus(Duration::seconds(seconds))
    }

    pub fn epoch_seconds(self) -> i64 {
        let since = self.clock - EPOCH;
        since.whole_seconds() - i64::from(since.subsec_nanoseconds() < 0) - 60 * self.offset_minutes
    }

    pub fn plus(self, duration: Duration) -> Option<Moment> {
        let clock = self.clock.checked_add(duration).filter(|clock| clock.year() >= 1)?;
        Some(Moment { clock, ..self })
    }

    /// ISO 8601 in its long and short forms, `3/6/2024 7:08 PM`, `March 6, 2024` and RFC 1123.
    pub fn parse(text: &str) -> Option<Moment> {
        let text = text.trim();
        if let Some(clock) = parse_compact(text) {
            return Moment { clock, offset_minutes: 0 }.plus(Duration::ZERO);
        }
        let time_start =
            text.find(':').map(|colon| text[..colon].trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
        let (day, time) = text.split_at(time_start.unwrap_or(text.len()));
        let (year, month, day) = parse_day(day.strip_suffix(['T', 'Z']).unwrap_or(day))?;
        let (since_midnight, offset_minutes) = if time.is_empty() { (Duration::ZERO, 0) } else { parse_time(time)? };
        Moment { clock: date(year.into(), month.try_into().ok()?, day.try_into().ok()?)?.midnight(), offset_minutes }
            .plus(since_midnight)
    }

    /// None if the format is not valid.
    pub fn format(self, pattern: &str) -> Option<String> {
        let utc = || Moment { offset_minutes: 0, ..self }.plus(Duration::minutes(-self.offset_minutes));
        let (moment, pattern) = match pattern {
            "" => (self, "MM/dd/yyyy HH:mm:ss zzz"),
            "d" => (self, "MM/dd/yyyy"),
            "D" => (self, "dddd, dd MMMM yyyy"),
            "f" => (self, "dddd, dd MMMM yyyy HH:mm"),
            "F" => (self, "dddd, dd MMMM yyyy HH:mm:ss"),
            "g" => (self, "MM/dd/yyyy HH:mm"),
            "G" => (self, "MM/dd/yyyy HH:mm:ss"),
            "m" | "M" => (self, "MMMM dd"),
            "o" | "O" => (self, "yyyy-MM-ddTHH:mm:ss.fffffffzzz"),
            "r" | "R" => (utc()?, "ddd, dd MMM yyyy HH:mm:ss 'GMT'"),
            "s" => (self, "yyyy-MM-ddTHH:mm:ss"),
            "t" => (self, "HH:mm"),
            "T" => (self, "HH:mm:ss"),
            "u" => (utc()?, "yyyy-MM-dd HH:mm:ssZ"),
            "y" | "Y" => (self, "yyyy MMMM"),
            _ if pattern.chars().count() == 1 => return None,
            custom => (self, custom),
        };
        let mut text = String::new();
        let mut rest = pattern.chars();
        while let Some(letter) = rest.next() {
            match letter {
                '\\' => text.push(rest.next()?),
                '%' => moment.write_field(&mut text, rest.next().filter(|&next| next != '%')?, 1)?,
                '\'' | '"' => {
                    let (literal, after) = rest.as_str().split_once(letter)?;
                    text.push_str(literal);
                    rest = after.chars();
                }
                _ => {
                    let after = rest.as_str().trim_start_matches(letter);
                    moment.write_field(
                        &mut text,
                        letter,
                        1 + (rest.as_str().len() - after.len()) / letter.len_utf8(),
                    )?;
                    rest = after.chars();
                }
            }
        }
        Some(text)
    }

    /// One run of `count` equal letters of a custom format.
    fn write_field(self, text: &mut String, letter: char, count: usize) -> Option<()> {
        let clock = self.clock;
        let two = |number: u8| format!("{number:0width$}", width = count.min(2));
        let named = |name: &str| name[..if count == 3 { 3 } else { name.len() }].to_owned();
        let fraction = || (count <= 7).then(|| format!("{:09}", clock.nanosecond())[..count].to_owned());
        let sign = if self.offset_minutes < 0 { '-' } else { '+' };
        let (hours, minutes) = (self.offset_minutes.abs() / 60, self.offset_minutes.abs() % 60);
        let field = match letter {
            'y' if count <= 2 => two((clock.year() % 100) as u8),
            'y' => format!("{}{}", "0".repeat(count.saturating_sub(clock.year().to_string().len())), clock.year()),
            'M' if count <= 2 => two(clock.month().into()),
            'M' => named(MONTHS[clock.month() as usize - 1]),
            'd' if count <= 2 => two(clock.day()),
            'd' => named(WEEKDAYS[clock.weekday().number_days_from_monday() as usize]),
            'H' => two(clock.hour()),
            'h' => two((clock.hour() + 11) % 12 + 1),
            'm' => two(clock.minute()),
            's' => two(clock.second()),
            'f' => fraction()?,
            'F' => {
                let digits = fraction()?.trim_end_matches('0').to_owned();
                if digits.is_empty() && text.ends_with('.') {
                    text.pop();
                }
                digits
            }
            't' => (if clock.hour() < 12 { "AM" } else { "PM" })[..count.min(2)].to_owned(),
            'g' => "A.D.".to_owned(),
            'z' if count <= 2 => format!("{sign}{hours:0count$}"),
            'z' => format!("{sign}{hours:02}:{minutes:02}"),
            'K' => format!("{sign}{hours:02}:{minutes:02}").repeat(count),
            other => other.to_string().repeat(count),
        };
        text.push_str(&field);
        Some(())
    }
}

fn parse_day(text: &str) -> Option<(i16, i8, i8)> {
    if text.contains("--") || text.trim_end().ends_with(['-', '/']) {
        return None;
    }
    let is_name = |name: &&str, word: &str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    let words = text.split(['-', '/', '.', ',', ' ']).filter(|word| !word.is_empty());
    let mut words: Vec<&str> = words.filter(|word| !WEEKDAYS.iter().any(|name| is_name(name, word))).collect();
    let month_of = |word: &str| MONTHS.iter().position(|name| is_name(name, word)).map(|index| index as i8 + 1);
    if words.len() == 3 && month_of(words[1]).is_some() && words[0].len() <= 2 {
        words.swap(0, 1);
    }
    let (year, month, day) = match words[..] {
        [year, month, day] if year.len() == 4 && month_of(year).is_none() => (year, month, day),
        [year, month] if year.len() == 4 => (year, month, "1"),
        [month, day, year] => (year, month, day),
        _ => return None,
    };
    let year = match (year.len(), year.parse().ok()?) {
        (..=2, short @ ..50) => 2000 + short,
        (..=2, short) => 1900 + short,
        (_, full) => full,
    };
    Some((year, month_of(month).or(month.parse().ok())?, day.parse().ok()?))
}

/// `20240306T190800Z`, as `utcNow()` gives it.
fn parse_compact(text: &str) -> Option<DateTime> {
    let (day, time) =
        text.strip_suffix('Z')?.split_once('T').filter(|(day, time)| day.len() == 8 && time.len() == 6)?;
    let digits = Some(format!("{day}{time}")).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    let pair = |at: usize| digits[at..at + 2].parse().ok();
    date(digits[..4].parse().ok()?, pair(4)?, pair(6)?)?.with_hms(pair(8)?, pair(10)?, pair(12)?).ok()
}

fn date(year: i32, month: u8, day: u8) -> Option<Date> {
    Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()
}

/// Whether `text` starts with a day in the form `2022-09-01`, as an api-version does.
pub fn starts_with_day(text: &str) -> bool {
    let day = text.get(..10).filter(|day| day.as_bytes()[4] == b'-' && day.as_bytes()[7] == b'-');
    day.is_some_and(|day| parse_compact(&format!("{}T000000Z", day.replace('-', ""))).is_some())
}

/// The time since midnight, and the offset in minutes.
fn parse_time(text: &str) -> Option<(Duration, i64)> {
    let (clock, rest) = text.split_at(text.find(|next| !matches!(next, '0'..='9' | ':' | '.')).unwrap_or(text.len()));
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let fields: Vec<i64> = clock.split(':').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match fields[..] {
        [hour @ ..24, minute @ ..60] => (hour, minute, 0),
        [hour @ ..24, minute @ ..60, second @ ..60] => (hour, minute, second),
        _ => return None,
    };
    let rest = rest.trim().to_ascii_uppercase();
    let (hour, zone) = match (rest.strip_prefix("AM"), rest.strip_prefix("PM")) {
        (Some(zone), _) if hour <= 12 => (hour % 12, zone),
        (_, Some(zone)) => (hour % 12 + 12, zone),
        _ => (hour, rest.as_str()),
    };
    let offset = match zone.trim() {
        "" | "Z" | "GMT" => 0,
        zone => {
            let digits = zone.strip_prefix(['+', '-'])?.replace(':', "");
            let number = i64::from(digits.parse::<u16>().ok()?);
            let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
            (minutes <= 14 * 60).then_some(if zone.starts_with('-') { -minutes } else { minutes })?
        }
    };
    Some((Duration::new(hour * 3600 + minute * 60 + second, nanoseconds(fraction)?), offset))
}

/// .NET keeps seven digits of a second.
fn nanoseconds(fraction: &str) -> Option<i32> {
    let is_digits = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
    format!("{fraction:0<7.7}00").parse().ok().filter(|_| is_digits)
}

/// `-P1Y2M3DT4H5M6.5S`. A month is 30 days and a year 365, twelve months make a year, and there are no weeks.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text).strip_prefix('P').filter(|rest| !rest.is_empty())?;
    let (days, time) = unsigned.split_once('T').unwrap_or((unsigned, ""));
    let (time, fraction) = match time.strip_suffix('S').and_then(|rest| rest.split_once('.')) {
        Some((whole, fraction)) => (format!("{whole}S"), nanoseconds(fraction)?),
        None => (time.to_owned(), 0),
    };
    let fields = |mut rest: &str, units: [char; 3]| {
        let numbers = units.map(|unit| match rest.split_once(unit) {
            Some((digits, after)) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                rest = after;
                digits.parse::<i32>().ok().map(i64::from)
            }
            _ => Some(0),
        });
        rest.is_empty().then_some([numbers[0]?, numbers[1]?, numbers[2]?])
    };
    let [years, months, days] = fields(days, ['Y', 'M', 'D'])?;
    let [hours, minutes, seconds] = fields(&time, ['H', 'M', 'S']).filter(|_| !unsigned.ends_with('T'))?;
    let days = (years + months / 12) * 365 + months % 12 * 30 + days;
    let duration = Duration::new(((days * 24 + hours) * 60 + minutes) * 60 + seconds, fraction);
    Some(if text.starts_with('-') { -duration } else { duration })
}
