//! Near misses of a known word.
//!
//! Every label and annotation passes through here, so each test gives up within a few characters.
//! A general edit distance would cost more than the rest of the request.

/// From this length on, a word is distinctive enough to be recognised through two typos.
const LONG_WORD: usize = 23;
/// The same where `written` is known to be wrong, so that a poor guess costs nothing but a poor hint.
const LONG_WORD_FOR_HINTS: usize = 8;
/// Up to this length, another first letter makes another word, as in `cpu` and `gpu`.
const SHORT_WORD: usize = 4;

/// How far a word is from the right one, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// The same letters and digits; case and punctuation may differ.
    Formatting,
    DroppedWords,
    OneTypo,
    TwoTypos,
}

/// The nearest kind of slip that turns `right` into `written`.
pub fn slip(written: &str, right: &str, droppable_words: usize) -> Option<Slip> {
    drops_words(written, right, droppable_words).then_some(Slip::DroppedWords).or_else(|| typo(written, right))
}

/// Like [`slip`], where no word may be missing.
pub fn typo(written: &str, right: &str) -> Option<Slip> {
    typo_with(written, right, LONG_WORD)
}

/// The name that was most likely meant, for a hint on a word that is known to be wrong.
pub fn nearest<'n>(written: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let near = names.into_iter().filter_map(|name| Some((typo_with(written, name, LONG_WORD_FOR_HINTS)?, name)));
    near.min_by_key(|(slip, _)| *slip).map(|(_, name)| name)
}

fn typo_with(written: &str, right: &str, long_word: usize) -> Option<Slip> {
    let (written, right) = (written.as_bytes(), right.as_bytes());
    if letters(written).eq(letters(right)) {
        Some(Slip::Formatting)
    } else if right.len() <= SHORT_WORD && letters(written).next() != letters(right).next() {
        None
    } else if within_edits(written, right, 1) {
        Some(Slip::OneTypo)
    } else {
        (right.len() >= long_word && within_edits(written, right, 2)).then_some(Slip::TwoTypos)
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric())
}

fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().filter(|byte| !byte.is_ascii_punctuation()).map(u8::to_ascii_lowercase)
}

fn drops_words(written: &str, right: &str, most: usize) -> bool {
    let mut remaining = words(right);
    written.len() < right.len()
        && words(written).all(|word| remaining.any(|kept| kept.eq_ignore_ascii_case(word)))
        && words(right).count() <= words(written).count() + most
}

/// An edit adds, drops or changes a character, or swaps two neighbours.
fn within_edits(a: &[u8], b: &[u8], edits: usize) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let Some(left) = edits.checked_sub(1) else {
        return false;
    };
    let swapped = matches!((a, b), ([a0, a1, ..], [b0, b1, ..]) if [*a0, *a1].eq_ignore_ascii_case(&[*b1, *b0]));
    within_edits(&a[1..], &b[1..], left)
        || within_edits(&a[1..], b, left)
        || within_edits(a, &b[1..], left)
        || (swapped && within_edits(&a[2..], &b[2..], left))
}
