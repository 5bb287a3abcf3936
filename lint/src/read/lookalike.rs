//! Characters that web pages, chats and word processors put in the place of YAML's own.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lookalike {
    CurlyQuote,
    /// A no-break space, or one of its relatives.
    Space(char),
}

const CURLY_QUOTES: [char; 5] = ['\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}', '\u{201e}'];

pub(crate) fn is_curly_quote(c: char) -> bool {
    CURLY_QUOTES.contains(&c)
}

pub(super) fn is_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{205f}' | '\u{2060}' | '\u{3000}')
}

impl Lookalike {
    /// One that stands where YAML's own would have been syntax. Inside a sentence it is only text.
    pub(super) fn in_unquoted(scalar: &str) -> Option<Self> {
        if scalar.is_ascii() {
            return None;
        } else if scalar.starts_with(is_curly_quote) {
            return Some(Self::CurlyQuote);
        }
        let after_colons = scalar.split(':').filter_map(|part| part.chars().next());
        after_colons.chain(scalar.chars().next_back()).find(|c| is_space(*c)).map(Self::Space)
    }

    /// What is wrong with a key or a value that has it.
    pub(crate) fn problem(self, what: &str) -> String {
        match self {
            Self::CurlyQuote => format!("this {what} has curly quotes, which YAML reads as part of the text"),
            Self::Space(c) => format!("this {what} has {}, which YAML does not take for a space", space_name(c)),
        }
    }

    pub(crate) fn remedy(self) -> &'static str {
        match self {
            Self::CurlyQuote => "Type straight quotes in their place",
            Self::Space(_) => "Replace each one with an ordinary space",
        }
    }
}

pub(super) fn space_name(c: char) -> String {
    let name = if matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}') { "a no-break space" } else { "a Unicode space" };
    format!("{name} (U+{:04X})", u32::from(c))
}

/// The policy's messages are ASCII, for HTTP headers. In a report, curly quotes are clearer as themselves.
pub(crate) fn show_curly_quotes(message: &str) -> String {
    let show = |part: &str| {
        let restore = |text: String, c: &char| text.replace(&c.escape_default().to_string(), &c.to_string());
        CURLY_QUOTES.iter().fold(part.to_owned(), restore)
    };
    if !message.contains(r"\u{") {
        return message.to_owned();
    }
    // Two backslashes are one that the user wrote.
    message.split(r"\\").map(show).collect::<Vec<_>>().join(r"\\")
}
