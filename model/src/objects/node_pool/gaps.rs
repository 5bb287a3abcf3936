//! Finds a time that none of some budgets covers. It needs no clock, as the calendar repeats.

use std::fmt;

use crate::syntax::cron::Times;

const MINUTES_IN_A_DAY: usize = 24 * 60;
/// Dates and weekdays repeat every 28 years. The search starts on Monday, 1 January 2001, and reports from 2029 on.
const DAYS_IN_A_CYCLE: usize = 28 * 365 + 7;
const FIRST_YEAR: u32 = 2001;

/// One bit for each minute of a day.
type Minutes = [u32; MINUTES_IN_A_DAY / 32];

/// When a budget applies.
pub enum Activity {
    Always,
    During(Box<Window>),
}

/// Opens at each of its times, and stays open for its length.
pub struct Window {
    times: Times,
    /// What it covers of a day on which it opens.
    same_day: Minutes,
    /// Where its last opening ends, in minutes from the start of that day. `None` if it has no time of day.
    last_end: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Date {
    year: u32,
    month: u32,
    day: u32,
    weekday: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Always,
    /// The first minute that is not covered.
    At {
        date: Date,
        minute: usize,
        is_weekly: bool,
    },
}

impl Activity {
    pub(super) fn during(times: Times, minutes: usize) -> Self {
        Self::During(Box::new(Window::new(times, minutes)))
    }

    /// Whether one of the others applies whenever this does. A schedule that names dates is only found within the same
    /// schedule, as searching the calendar for each pair would take too long.
    pub fn lies_within<'o>(&self, others: impl Iterator<Item = &'o Self>) -> bool {
        let mut covered = [[0; _]; 7];
        for other in others {
            match (self, other) {
                (_, Self::Always) => return true,
                (Self::During(own), Self::During(other))
                    if own.times == other.times && own.last_end <= other.last_end =>
                {
                    return true;
                }
                (_, Self::During(other)) => other.mark_in(&mut covered),
            }
        }
        let mut needed = [[0; _]; 7];
        match self {
            Self::During(window) if window.times.is_weekly() => window.mark_in(&mut needed),
            _ => needed = [[u32::MAX; _]; 7],
        }
        needed.as_flattened().iter().zip(covered.as_flattened()).all(|(needed, covered)| needed & !covered == 0)
    }
}

impl Gap {
    pub fn among(activities: &mut dyn Iterator<Item = &Activity>) -> Option<Self> {
        let mut windows = Vec::new();
        for activity in activities {
            match activity {
                Activity::Always => return None,
                Activity::During(window) => windows.push(&**window),
            }
        }
        if windows.is_empty() { Some(Self::Always) } else { find(&windows) }
    }
}

impl Window {
    fn new(times: Times, minutes: usize) -> Self {
        let mut window = Self { times, same_day: [0; _], last_end: None };
        for minute in 0..MINUTES_IN_A_DAY {
            if times.hours.contains(minute as u32 / 60) && times.minutes.contains(minute as u32 % 60) {
                window.last_end = Some(minute + minutes);
            }
            if window.last_end.is_some_and(|end| minute < end) {
                window.same_day[minute / 32] |= 1 << (minute % 32);
            }
        }
        window
    }

    /// Marks the minutes of a week that it covers, if every week is the same to it.
    fn mark_in(&self, week: &mut [Minutes; 7]) {
        let is_weekly = self.times.is_weekly();
        for (day, _) in dates().take(7).enumerate().filter(|(_, date)| is_weekly && self.opens_on(*date)) {
            week[day].iter_mut().zip(self.same_day).for_each(|(covered, added)| *covered |= added);
            // What is left after midnight, in whole words and then in minutes.
            let overhang = self.last_end.unwrap_or_default().saturating_sub(MINUTES_IN_A_DAY).min(7 * MINUTES_IN_A_DAY);
            let (words, next_day) = (week.as_flattened_mut(), (day + 1) * MINUTES_IN_A_DAY / 32);
            let length = words.len();
            (0..overhang / 32).for_each(|word| words[(next_day + word) % length] = u32::MAX);
            words[(next_day + overhang / 32) % length] |= (1 << (overhang % 32)) - 1;
        }
    }

    fn opens_on(&self, date: Date) -> bool {
        self.last_end.is_some() && self.times.includes_date(date.month, date.day, date.weekday)
    }
}

fn find(windows: &[&Window]) -> Option<Gap> {
    let is_weekly = windows.iter().all(|window| window.times.is_weekly());
    let period = if is_weekly { 7 } else { DAYS_IN_A_CYCLE };
    // Karpenter takes a schedule that never comes round for one that is always active.
    if windows.iter().any(|window| !dates().take(period).any(|date| window.opens_on(date))) {
        return None;
    }
    // The first period only finds which windows are still open as the second begins.
    let mut open_until = 0;
    for (day, date) in dates().take(2 * period).enumerate() {
        let start = day * MINUTES_IN_A_DAY;
        let carried_over = open_until.max(start) - start;
        let is_judged = day >= period && carried_over < MINUTES_IN_A_DAY;
        let mut covered: Minutes = [0; _];
        for window in windows.iter().filter(|window| window.opens_on(date)) {
            open_until = open_until.max(start + window.last_end.unwrap_or_default());
            if is_judged {
                covered.iter_mut().zip(window.same_day).for_each(|(covered, added)| *covered |= added);
            }
        }
        if is_judged && let Some(minute) = first_uncovered(&covered, carried_over) {
            return Some(Gap::At { date, minute, is_weekly });
        }
    }
    None
}

fn first_uncovered(covered: &Minutes, from: usize) -> Option<usize> {
    let unfilled = covered.iter().enumerate().filter(|(_, bits)| **bits != u32::MAX);
    let mut minutes = unfilled.flat_map(|(word, _)| (word * 32).max(from)..(word + 1) * 32);
    minutes.find(|minute| covered[minute / 32] >> (minute % 32) & 1 == 0)
}

fn dates() -> impl Iterator<Item = Date> {
    std::iter::successors(
        Some(Date { year: FIRST_YEAR, month: 1, day: 1, weekday: 1 }),
        |&Date { year, month, day, weekday }| {
            let days_in_month = match month {
                2 => 28 + u32::from(year % 4 == 0),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            let (year, month, day) = match (day < days_in_month, month < 12) {
                (true, _) => (year, month, day + 1),
                (false, true) => (year, month + 1, 1),
                (false, false) => (year + 1, 1, 1),
            };
            Some(Date { year, month, day, weekday: (weekday + 1) % 7 })
        },
    )
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
        let Self::At { date: Date { year, month, day, weekday }, minute, is_weekly } = *self else {
            return f.write_str("at any time");
        };
        write!(f, "on {}", WEEKDAYS[weekday as usize])?;
        if !is_weekly {
            write!(f, " {year}-{month:02}-{day:02}")?;
        }
        write!(f, " at {:02}:{:02} UTC", minute / 60, minute % 60)
    }
}
