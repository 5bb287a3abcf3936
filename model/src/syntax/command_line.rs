//! Flags in text that systemd or a shell splits into words.

use super::template;

#[derive(Debug, PartialEq)]
pub struct Argument<Place> {
    /// Where the value starts.
    pub place: Place,
    /// Without its dashes.
    pub name: String,
    /// The value, with its strays as further items so that they are judged too.
    pub value: String,
    /// Words that whitespace cut off the value. Kubelet takes each for a command, and exits.
    pub strays: Vec<String>,
}

/// The wanted flags among `words`, written as `--name=value` or as `--name value`.
pub fn arguments<Place>(
    words: impl Iterator<Item = (Place, String)>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Argument<Place>> {
    let mut arguments = Vec::new();
    let mut words = words.peekable();
    while let Some((place, word)) = words.next() {
        let Some(flag) = word.strip_prefix("--") else { continue };
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        if !is_wanted(name) {
            continue;
        }
        let Some((place, mut value)) = value.map(|value| (place, value.to_owned())).or_else(|| words.next()) else {
            break;
        };
        let mut strays = Vec::new();
        while let Some((_, stray)) = words.next_if(|(_, word)| !word.starts_with('-')) {
            let is_separated = value.is_empty() || value.ends_with(',') || stray.starts_with(',');
            value.extend([if is_separated { "" } else { "," }, &stray]);
            strays.push(stray);
        }
        arguments.push(Argument { place, name: name.to_owned(), value, strays });
    }
    arguments
}

/// The flag that an item starts with, or nothing. Its value may be a secret.
pub fn flag_name(item: &str) -> &str {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    item.split(|c| !is_in_name(c)).next().filter(|name| name.starts_with("--")).unwrap_or_default()
}

/// Splits at whitespace outside balanced quotes and placeholders, and removes those quotes.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut open_quote = None;
    let mut copied = 0;
    let mut end_word = |word: String| words.extend((!word.is_empty()).then_some(word));
    for (offset, c) in template::literal_chars(text) {
        let is_quote = match open_quote {
            Some(quote) => c == quote,
            None => matches!(c, '"' | '\'') && text[offset + 1..].contains(c),
        };
        let is_break = open_quote.is_none() && c.is_ascii_whitespace();
        if is_quote || is_break {
            word.push_str(&text[copied..offset]);
            copied = offset + 1;
        }
        if is_quote {
            open_quote = open_quote.xor(Some(c));
        } else if is_break {
            end_word(std::mem::take(&mut word));
        }
    }
    end_word(word + &text[copied..]);
    words
}
