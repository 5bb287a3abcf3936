//! Kubernetes' `resource.ParseQuantity`.

use super::{split_decimal, split_sign};

/// The approximate value, if Kubernetes accepts the text. Its sign is exact, zero included.
pub(crate) fn parse(text: &str) -> Option<f64> {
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
