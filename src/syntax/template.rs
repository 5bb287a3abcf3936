//! Placeholders that cloud-init or envsubst fill in on the machine.

const DELIMITERS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("${", "}")];

/// A placeholder that stands for any value which is known only later.
pub(crate) const UNKNOWN: &str = "${_}";

pub(crate) fn is_templated(text: &str) -> bool {
    text.contains('{') && literal_chars(text).map(|(_, c)| c.len_utf8()).sum::<usize>() < text.len()
}

/// The characters outside placeholders, with their offsets.
pub(crate) fn literal_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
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
pub(crate) fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let separators = literal_chars(text).filter(move |(_, c)| *c == separator);
    separators.map(|(offset, _)| offset).chain([text.len()]).map(move |end| {
        let part = &text[start..end];
        start = end + separator.len_utf8();
        part
    })
}

pub(crate) fn split_once(text: &str, separator: char) -> Option<(&str, &str)> {
    let (offset, _) = literal_chars(text).find(|(_, c)| *c == separator)?;
    Some((&text[..offset], &text[offset + separator.len_utf8()..]))
}

/// Text for a shell, with each `$NAME`, `$(command)` and backquoted command as [`UNKNOWN`].
pub(crate) fn with_shell_placeholders(text: &str) -> String {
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
