//! Go's `time.ParseDuration`, and the narrower form that a NodePool takes.

use std::fmt;

use super::{split_decimal, split_sign};

/// The size of the most negative duration, which bounds every partial result.
const MAX_MAGNITUDE: u64 = 1 << 63;

/// The duration in nanoseconds, if Go accepts it.
pub fn parse(text: &str) -> Option<i64> {
    let (negative, mut rest) = split_sign(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: u64 = 0;
    loop {
        let (whole, fraction, tail) = split_decimal(rest);
        let unit_end = tail.find(|c: char| c == '.' || c.is_ascii_digit());
        let (unit, tail) = tail.split_at(unit_end.unwrap_or(tail.len()));
        let term = term(whole, fraction, nanoseconds_in(unit)?)?;
        total = total.checked_add(term).filter(|sum| *sum <= MAX_MAGNITUDE)?;
        rest = tail;
        if rest.is_empty() {
            break;
        }
    }
    if negative { 0_i64.checked_sub_unsigned(total) } else { i64::try_from(total).ok() }
}

fn term(whole: &str, fraction: &str, unit: u64) -> Option<u64> {
    let whole: u64 = match (whole, fraction) {
        ("", "") => return None,
        ("", _) => 0,
        _ => whole.parse().ok()?,
    };
    // Go also works the fraction out in floating point, and drops digits that overflow.
    let (mut digits, mut scale) = (0_u64, 1_f64);
    for digit in fraction.bytes().take(18) {
        digits = digits * 10 + u64::from(digit - b'0');
        scale *= 10.0;
    }
    let part = (digits as f64 * (unit as f64 / scale)) as u64;
    whole.checked_mul(unit)?.checked_add(part)
}

fn nanoseconds_in(unit: &str) -> Option<u64> {
    Some(match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    })
}

/// A time in whole hours, minutes and seconds, as in `1h30m`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Seconds(pub i64);

impl Seconds {
    const UNITS: [(char, i64); 3] = [('h', 3600), ('m', 60), ('s', 1)];
    const MOST_DIGITS: usize = 9;

    pub fn parse(text: &str) -> Option<Self> {
        let term = |term: &str| {
            let (digits, size) = Self::UNITS.iter().find_map(|(unit, size)| Some((term.strip_suffix(*unit)?, size)))?;
            let is_plain = digits.len() <= Self::MOST_DIGITS && !digits.starts_with(['+', '-']);
            Some(digits.parse::<i64>().ok().filter(|_| is_plain)? * size)
        };
        let sum = text.split_inclusive(['h', 'm', 's']).try_fold(0_i64, |sum, it| sum.checked_add(term(it)?));
        sum.filter(|_| !text.is_empty()).map(Self)
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = self.0;
        for (unit, size) in Self::UNITS {
            if left >= size || (self.0 == 0 && size == 1) {
                write!(f, "{}{unit}", left / size)?;
            }
            left %= size;
        }
        Ok(())
    }
}
