//! Kubernetes' `resource.ParseQuantity`.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

use super::{resource, split_decimal, split_sign};

/// The approximate value, if Kubernetes accepts the text. Its sign is exact, zero included.
pub(super) fn approximate(text: &str) -> Option<f64> {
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

/// An amount of a resource in thousandths, to which the API server rounds up. Its arithmetic is exact, and saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(i128);

/// The largest first. Thousands stay as they are, since they are mostly counts.
const UNITS: [(&str, i64); 6] = [
    ("Ti", 1 << 40),
    ("T", 1_000_000_000_000),
    ("Gi", 1 << 30),
    ("G", 1_000_000_000),
    ("Mi", 1 << 20),
    ("M", 1_000_000),
];

impl Quantity {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(units: i64) -> Self {
        Self(units as i128 * 1000)
    }

    pub const fn thousandths(count: i64) -> Self {
        Self(count as i128)
    }

    /// As a CRD takes a quantity: a bare suffix is none.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction, _) = split_decimal(split_sign(text).1);
        Self::parse_as_go(text).filter(|_| !whole.is_empty() || !fraction.is_empty())
    }

    /// As a Go program takes one where no schema has checked it: a bare suffix is zero.
    pub fn parse_as_go(text: &str) -> Option<Self> {
        let size = approximate(text)?;
        let exact = size.abs() * 1000.0;
        // 0.1 is a little more than a tenth in floating point.
        let is_whole = (exact - exact.round()).abs() <= exact * 1e-14;
        let rounded = if is_whole { exact.round() } else { exact.ceil() };
        Some(Self(rounded.copysign(size) as i128))
    }

    pub fn times(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// How often `part` fits into it.
    pub fn divided_by(self, part: Self) -> i32 {
        self.0.checked_div(part.0).and_then(|count| count.try_into().ok()).unwrap_or(i32::MAX)
    }

    /// How many of `unit` it takes to hold it.
    pub fn in_units_of(self, unit: Self) -> i64 {
        let count = self.0.max(0).cast_unsigned().div_ceil(unit.0.max(1).cast_unsigned());
        count.try_into().unwrap_or(i64::MAX)
    }

    /// 0.5 if it is half of `whole`. Not finite if that is zero.
    pub fn share_of(self, whole: Self) -> f64 {
        self.0 as f64 / whole.0 as f64
    }

    /// Rounded up, as Kubernetes does, and held to the range of a count.
    pub fn as_count(self) -> u32 {
        self.in_units_of(Self::ONE).try_into().unwrap_or(u32::MAX)
    }

    /// A number that is higher for each higher amount above 0, for where 128 bits do not fit.
    pub fn rank(self) -> i64 {
        (self.0 as f64).to_bits().cast_signed()
    }

    /// As one would write it for this resource. Only bytes get a unit.
    pub fn text_for(self, resource: &str) -> String {
        let units = UNITS.into_iter().chain([("Ki", 1 << 10)]).filter(|_| resource::is_bytes(resource));
        fmt::from_fn(|f| self.write(units.clone(), f)).to_string()
    }

    /// In the first of the units that leaves a whole number.
    fn write(self, units: impl Iterator<Item = (&'static str, i64)>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut units = units.chain([("", 1)]).map(|(suffix, size)| (suffix, Self::whole(size).0));
        let (suffix, size) = units.find(|(_, size)| self.0 % size == 0).unwrap_or(("m", 1));
        write!(f, "{}{}", self.0 / size, if self.0 == 0 { "" } else { suffix })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(UNITS.into_iter(), f)
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Self::add)
    }
}
