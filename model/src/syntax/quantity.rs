//! Kubernetes' `resource.ParseQuantity`.

use std::fmt;

use super::{split_decimal, split_sign};

/// The approximate value, if Kubernetes accepts the text. Its sign is exact, zero included.
pub fn parse(text: &str) -> Option<f64> {
    if text.is_empty() {
        return None;
    }
    let (negative, unsigned) = split_sign(text);
    let (whole, fraction, suffix) = split_decimal(unsigned);
    let (base, exponent) = scale(suffix)?;
    if whole.is_empty() && fraction.is_empty() {
        // A bare suffix reads as zero, unless its scale sends Kubernetes down its slow path.
        let is_slow = matches!(suffix, "Pi" | "Ei") || exponent < -9;
        return (!is_slow).then_some(0.0);
    }
    let number: f64 = unsigned[..unsigned.len() - suffix.len()].parse().ok()?;
    if number == 0.0 {
        return Some(0.0);
    }
    // Kubernetes rounds up to one nano-unit.
    let size = (number * base.powi(exponent)).max(1e-9);
    Some(if negative { -size } else { size })
}

fn scale(suffix: &str) -> Option<(f64, i32)> {
    let position = |suffixes: &[&str]| (0..).zip(suffixes).find(|(_, s)| **s == suffix).map(|(at, _)| at);
    if let Some(at) = position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        return Some((10.0, 3 * at - 9));
    }
    if let Some(at) = position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        return Some((1024.0, at + 1));
    }
    let exponent: i64 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    // Go narrows the exponent in the same way.
    Some((10.0, exponent as i32))
}

/// A quantity in thousandths, which can be compared and multiplied without error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(i128);

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub const fn whole(units: i64) -> Self {
        Self(units as i128 * 1000)
    }

    /// As a CRD takes a quantity: a bare suffix is none. Only zero is rounded to zero.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction, _) = split_decimal(split_sign(text).1);
        let size = parse(text).filter(|_| !whole.is_empty() || !fraction.is_empty())?;
        let thousandths = if size == 0.0 { 0.0 } else { (size.abs() * 1000.0).round().max(1.0).copysign(size) };
        Some(Self(thousandths as i128))
    }

    pub fn times(self, count: i32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// How often `part` fits into it.
    pub fn divided_by(self, part: Self) -> i32 {
        self.0.checked_div(part.0).and_then(|count| count.try_into().ok()).unwrap_or(i32::MAX)
    }

    /// Rounded up, as Kubernetes does, and held to the range of a count.
    pub fn as_count(self) -> u32 {
        u32::try_from(self.0.max(0).saturating_add(999) / 1000).unwrap_or(u32::MAX)
    }

    /// A number that is higher for each higher amount above 0, for where 128 bits do not fit.
    pub fn rank(self) -> i64 {
        (self.0 as f64).to_bits().cast_signed()
    }
}

/// In the largest unit that leaves a whole number. Thousands stay as they are, since they are mostly counts.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [(&str, i64); 7] = [
            ("Ti", 1 << 40),
            ("T", 1_000_000_000_000),
            ("Gi", 1 << 30),
            ("G", 1_000_000_000),
            ("Mi", 1 << 20),
            ("M", 1_000_000),
            ("", 1),
        ];
        let mut units = UNITS.iter().map(|(suffix, size)| (*suffix, Self::whole(*size).0));
        let (suffix, size) = units.find(|(_, size)| self.0 % size == 0).unwrap_or(("m", 1));
        write!(f, "{}{}", self.0 / size, if self.0 == 0 { "" } else { suffix })
    }
}
