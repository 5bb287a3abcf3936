//! Comparing text a word at a time. In wasm the standard library goes byte by byte, which took a tenth of a request.

use std::cmp::Ordering;

#[inline]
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

fn starts_with(text: &[u8], prefix: &[u8]) -> bool {
    let Some(text) = text.get(..prefix.len()) else { return false };
    match prefix.len() {
        4..8 => have_same_ends::<4>(text, prefix),
        8..16 => have_same_ends::<8>(text, prefix),
        16..32 => have_same_ends::<16>(text, prefix),
        32..64 => have_same_ends::<32>(text, prefix),
        _ => text == prefix,
    }
}

/// A fixed length is compared without a loop. The two ends cover any text of up to twice that length.
fn have_same_ends<const LENGTH: usize>(a: &[u8], b: &[u8]) -> bool {
    a.last_chunk::<LENGTH>() == b.last_chunk() && a.first_chunk::<LENGTH>() == b.first_chunk()
}

fn word(bytes: &[u8; 8]) -> u64 {
    u64::from_ne_bytes(*bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_seen_at_any_place_in_text_of_any_length() {
        for length in 0..=80 {
            let text = "a".repeat(length);
            assert!(same(&text, &text) && !same(&format!("{text}a"), &text));
            assert_eq!(strip_prefix(&format!("{text}/b"), &text), Some("/b"));
            for place in 0..length {
                let other = format!("{}b{}", &text[..place], &text[place + 1..]);
                assert_eq!((same(&text, &other), order(&text, &other)), (false, Ordering::Less), "{other}");
            }
        }
    }
}
