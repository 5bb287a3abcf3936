//! Placeholders that cloud-init or envsubst fill in on the machine.

const DELIMITERS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("${", "}")];

/// A placeholder that stands for any value which is known only later.
pub const UNKNOWN: &str = "${_}";

pub fn is_templated(text: &str) -> bool {
    text.contains('{') && literal_chars(text).map(|(_, c)| c.len_utf8()).sum::<usize>() < text.len()
}

/// The text with a `*` for each placeholder.
pub fn as_pattern(text: &str) -> String {
    let (mut pattern, mut end) = (String::new(), 0);
    for (offset, c) in literal_chars(text) {
        pattern.extend((offset > end).then_some('*').into_iter().chain([c]));
        end = offset + c.len_utf8();
    }
    if end < text.len() { pattern + "*" } else { pattern }
}

/// The characters outside placeholders, with their offsets.
pub fn literal_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut offset = 0;
    // Once a closer is known to be missing, searching for it again would take quadratic time.
    let mut may_close = [true; DELIMITERS.len()];
    std::iter::from_fn(move || {
        loop {
            let rest = &text[offset..];
            let c = rest.chars().next()?;
            match placeholder_length(rest, &mut may_close) {
                Some(length) => offset += length,
                None => {
                    offset += c.len_utf8();
                    return Some((offset - c.len_utf8(), c));
                }
            }
        }
    })
}

fn placeholder_length(text: &str, may_close: &mut [bool]) -> Option<usize> {
    let form = DELIMITERS.iter().position(|(open, _)| text.starts_with(open))?;
    let (open, close) = DELIMITERS[form];
    let inner = may_close[form].then(|| text[open.len()..].find(close)).flatten();
    may_close[form] = inner.is_some();
    Some(open.len() + inner? + close.len())
}

/// Like `str::split`, but a separator inside a placeholder does not count.
pub fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let separators = literal_chars(text).filter(move |(_, c)| *c == separator);
    separators.map(|(offset, _)| offset).chain([text.len()]).map(move |end| {
        let part = &text[start..end];
        start = end + separator.len_utf8();
        part
    })
}

pub fn split_once(text: &str, separator: char) -> Option<(&str, &str)> {
    let (offset, _) = literal_chars(text).find(|(_, c)| *c == separator)?;
    Some((&text[..offset], &text[offset + separator.len_utf8()..]))
}

/// The text with [`UNKNOWN`] for each chosen part. The parts of `a.io/b=c,d:e` are `a`, `io`, `b`, `c`, `d` and `e`.
pub fn with_unknown_parts(text: &str, mut is_unknown: impl FnMut(&str) -> bool) -> String {
    let (mut result, mut start) = (String::new(), 0);
    let separators = literal_chars(text).filter(|(_, c)| matches!(c, '.' | '/' | '=' | ',' | ':'));
    for end in separators.map(|(offset, _)| offset).chain([text.len()]) {
        let part = &text[start..end];
        let written = if !is_templated(part) && is_unknown(part) { UNKNOWN } else { part };
        result.extend([written, text.get(end..=end).unwrap_or_default()]);
        start = end + 1;
    }
    result
}

/// Whether a part is marked as people mark text for a script to replace: `$A`, `@@A@@`, `%A%`, `<A>`, `{A}` or `__A__`.
pub fn has_placeholder_marks(part: &str) -> bool {
    let is_enclosed = |(open, close)| part.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    let is_variable = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    // Underscores inside a part are an ordinary label's.
    let has_underscores_at_an_end = (part.starts_with("__") || part.ends_with("__")) && is_enclosed(("__", "__"));
    part.split('$').skip(1).any(is_variable)
        || [("@", "@"), ("%", "%"), ("<", ">"), ("{", "}")].into_iter().any(is_enclosed)
        || has_underscores_at_an_end
}

/// Text for a shell, with each `$NAME`, `$(command)` and backquoted command as [`UNKNOWN`].
pub fn with_shell_placeholders(text: &str) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['$', '`']) {
        let (before, expansion) = rest.split_at(start);
        let length = match expansion.as_bytes() {
            [b'`', inside @ ..] => inside.iter().position(|byte| *byte == b'`').map_or(expansion.len(), |end| end + 2),
            [b'$', b'(', ..] => length_to_closing_bracket(expansion),
            [_, name @ ..] => 1 + name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count(),
            [] => 1,
        };
        result.extend([before, if length == 1 { &expansion[..1] } else { UNKNOWN }]);
        rest = &expansion[length..];
    }
    result + rest
}

fn length_to_closing_bracket(text: &str) -> usize {
    let mut depth = 0_usize;
    let closes_last = |byte| {
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        byte == b')' && depth == 0
    };
    text.bytes().position(closes_last).map_or(text.len(), |end| end + 1)
}
