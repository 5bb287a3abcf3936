//! Schedules, as robfig/cron's `ParseStandard` reads them once Karpenter has put `TZ=UTC` before them.
//!
//! `@every` is left out, as Karpenter's CRD refuses it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Times {
    pub minutes: Set,
    pub hours: Set,
    days: Set,
    months: Set,
    weekdays: Set,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Set {
    bits: u64,
    /// Whether an item was a plain `*`, which changes how days and weekdays combine.
    has_star: bool,
}

/// What is wrong, as the end of a sentence that starts with the schedule.
pub type Error = &'static str;

struct FieldForm {
    lowest: u32,
    highest: u32,
    /// From the lowest value on.
    names: &'static [&'static str],
    error: Error,
}

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const FIELDS: [FieldForm; 5] = [
    FieldForm { lowest: 0, highest: 59, names: &[], error: "has a bad minute (0-59)" },
    FieldForm { lowest: 0, highest: 23, names: &[], error: "has a bad hour (0-23)" },
    FieldForm { lowest: 1, highest: 31, names: &[], error: "has a bad day of the month (1-31)" },
    FieldForm { lowest: 1, highest: 12, names: &MONTHS, error: "has a bad month (1-12)" },
    FieldForm { lowest: 0, highest: 6, names: &WEEKDAYS, error: "has a bad weekday (0-6, from Sunday)" },
];

pub fn parse(text: &str) -> Result<Times, Error> {
    let fields = match text.trim() {
        "@yearly" | "@annually" => "0 0 1 1 *",
        "@monthly" => "0 0 1 * *",
        "@weekly" => "0 0 * * 0",
        "@daily" | "@midnight" => "0 0 * * *",
        "@hourly" => "0 * * * *",
        other if other.starts_with('@') => return Err("is no known @ name"),
        other if other.starts_with("TZ=") || other.starts_with("CRON_TZ=") => return Err("names a time zone"),
        other => other,
    };
    let fields: Vec<_> = fields.split_whitespace().take(FIELDS.len() + 1).collect();
    let fields: [&str; 5] = fields.try_into().map_err(|_| "does not have five fields")?;
    let set = |at: usize| FIELDS[at].parse(fields[at]).ok_or(FIELDS[at].error);
    Ok(Times { minutes: set(0)?, hours: set(1)?, days: set(2)?, months: set(3)?, weekdays: set(4)? })
}

impl FieldForm {
    fn parse(&self, field: &str) -> Option<Set> {
        field.split(',').filter(|item| !item.is_empty()).try_fold(Set::default(), |set, item| {
            let added = self.parse_item(item)?;
            Some(Set { bits: set.bits | added.bits, has_star: set.has_star || added.has_star })
        })
    }

    fn parse_item(&self, item: &str) -> Option<Set> {
        let (range, step) = item.split_once('/').map_or((item, None), |(range, step)| (range, Some(step)));
        let (first, last) = range.split_once('-').map_or((range, None), |(first, last)| (first, Some(last)));
        // Whatever follows a star and a hyphen is never looked at.
        let is_star = matches!(first, "*" | "?");
        let (start, end) = match (is_star, last, step) {
            (true, ..) => (self.lowest, self.highest),
            (false, Some(last), _) if !last.contains('-') => (self.value(first)?, self.value(last)?),
            (false, Some(_), _) => return None,
            (false, None, Some(_)) => (self.value(first)?, self.highest),
            (false, None, None) => (self.value(first)?, self.value(first)?),
        };
        let step = step.map_or(Some(1), |step| step.parse::<i64>().ok().filter(|step| *step > 0))?;
        let values = (start..=end).step_by(usize::try_from(step).unwrap_or(usize::MAX));
        (start <= end)
            .then(|| Set { bits: values.fold(0, |bits, value| bits | 1 << value), has_star: is_star && step == 1 })
    }

    fn value(&self, text: &str) -> Option<u32> {
        // Go lower-cases a dotted capital I to a plain one.
        let name = text.replace('\u{130}', "i").to_ascii_lowercase();
        let named = (self.lowest..).zip(self.names).find(|(_, known)| **known == name).map(|(value, _)| value);
        named.or_else(|| text.parse().ok()).filter(|value| (self.lowest..=self.highest).contains(value))
    }
}

impl Set {
    pub fn contains(self, value: u32) -> bool {
        self.bits >> value & 1 == 1
    }
}

impl Times {
    /// Weekdays count from Sunday, which is 0.
    pub fn includes_date(&self, month: u32, day: u32, weekday: u32) -> bool {
        let (by_day, by_weekday) = (self.days.contains(day), self.weekdays.contains(weekday));
        let needs_both = self.days.has_star || self.weekdays.has_star;
        self.months.contains(month) && if needs_both { by_day && by_weekday } else { by_day || by_weekday }
    }

    /// Whether every week is the same.
    pub fn is_weekly(&self) -> bool {
        self.days.has_star && (1..=12).all(|month| self.months.contains(month))
    }
}
