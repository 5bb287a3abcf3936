//! Comparing text a word at a time. In wasm the standard library goes byte by byte, which took a tenth of a request.

use std::cmp::Ordering;

pub(crate) fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && starts_with(a.as_bytes(), b.as_bytes())
}

/// As `str::strip_prefix`.
pub(crate) fn strip_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    starts_with(text.as_bytes(), prefix.as_bytes()).then(|| &text[prefix.len()..])
}

/// As `str::cmp`.
pub(crate) fn order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let (words, other_words) = (a.as_chunks::<8>().0, b.as_chunks::<8>().0);
    let shared = 8 * words.iter().zip(other_words).take_while(|(a, b)| word(a) == word(b)).count();
    a[shared..].cmp(&b[shared..])
}

#[inline]
fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    let Some(text) = text.get(..prefix.len()) else { return false };
    // The last word may overlap the one before it. Keys that differ mostly do so there.
    if let (Some(last), Some(other_last)) = (text.last_chunk(), prefix.last_chunk()) {
        let (words, other_words) = (text.as_chunks::<8>().0, prefix.as_chunks::<8>().0);
        return word(last) == word(other_last) && words.iter().zip(other_words).all(|(a, b)| word(a) == word(b));
    }
    let halves = |text: &[u8]| Some([text.first_chunk()?, text.last_chunk()?].map(|half| u32::from_ne_bytes(*half)));
    match (halves(text), halves(prefix)) {
        (Some([first, last]), Some([other_first, other_last])) => first == other_first && last == other_last,
        _ => text == prefix,
    }
}

fn word(bytes: &[u8; 8]) -> u64 {
    u64::from_ne_bytes(*bytes)
}
