//! The versions of Kubernetes, Talos and the like.

/// The major and minor number of `v1.34`, `1.34.2` or `v1.34.2+k3s1`.
pub fn parse(text: &str) -> Option<(u32, u32)> {
    let mut parts = text.strip_prefix('v').unwrap_or(text).split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
