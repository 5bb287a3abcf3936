//! Users' text inside messages: short, and printable ASCII, so that it is safe in any header or log.

use std::fmt::{self, Write};

const ELLIPSIS: &str = "...";
const QUOTED_LENGTH: usize = 64;

/// Text that is escaped, and cut after the given number of characters.
pub struct Escaped<'a>(pub &'a str, pub usize);

/// A value in double quotes.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(text, mut room) = *self;
        for c in text.chars() {
            let escape = c.escape_default();
            let is_plain = escape.len() == 1 || c == '\'';
            let Some(left) = room.checked_sub(if is_plain { 1 } else { escape.len() }) else {
                return f.write_str(ELLIPSIS);
            };
            room = left;
            if is_plain { f.write_char(c)? } else { escape.fmt(f)? }
        }
        Ok(())
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", Escaped(self.0, QUOTED_LENGTH))
    }
}

pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// For a message from elsewhere, which has quotes of its own and may hold users' text.
pub fn printable(message: &str, length: usize) -> String {
    let chars = message.chars().take(length + 1).map(|c| if matches!(c, ' '..='~') { c } else { '?' });
    keep_start(&chars.collect::<String>(), length)
}

/// Cuts ASCII text to `length`, keeping its start.
pub fn keep_start(text: &str, length: usize) -> String {
    if text.len() <= length {
        return text.to_owned();
    }
    format!("{}{ELLIPSIS}", &text[..text.floor_char_boundary(length - ELLIPSIS.len())])
}

/// As [`keep_start`], but it cuts only at a space, so that a link is whole or absent.
pub fn keep_words(text: &str, length: usize) -> String {
    if text.len() <= length {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(length.saturating_sub(ELLIPSIS.len()))];
    format!("{}{ELLIPSIS}", &start[..start.rfind(' ').map_or(0, |space| space + 1)])
}

/// Cuts ASCII text to `length`, keeping its end.
pub fn keep_end(text: &str, length: usize) -> String {
    if text.len() <= length {
        return text.to_owned();
    }
    format!("{ELLIPSIS}{}", &text[text.ceil_char_boundary(text.len() - length + ELLIPSIS.len())..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_escapes_all_but_printable_ascii() {
        assert_eq!(Quoted("it's \"a\"\r\n\0\u{ff13}").to_string(), r#""it's \"a\"\r\n\u{0}\u{ff13}""#);
    }

    #[test]
    fn a_foreign_message_keeps_its_quotes_and_loses_its_control_characters() {
        assert_eq!(printable("\"a\"\n\u{e9}", 5), "\"a\"??");
        assert_eq!(printable("abcdef", 5), "ab...");
    }

    #[test]
    fn cuts_are_marked_and_never_split_an_escape() {
        assert_eq!(Escaped("abc", 3).to_string(), "abc");
        assert_eq!(Escaped("ab\ncd", 3).to_string(), "ab...");
        assert_eq!([keep_start("abcdef", 6), keep_start("abcdefg", 6)], ["abcdef", "abc..."]);
        assert_eq!([keep_end("abcdef", 6), keep_end("abcdefg", 6)], ["abcdef", "...efg"]);
    }
}
