//! `${VAR}` placeholders in a template that clusterctl has not rendered.
//!
//! Their braces and defaults are not always valid YAML, as in `[${A}]` or `${B:=x: y}`. So each is
//! masked with plain text of the same length before parsing, which keeps every position true, and
//! comes back as a bare `${VAR}` in the parsed values.

use std::borrow::Cow;

const PADDING: char = '~';

pub(crate) fn is_in(text: &str) -> bool {
    text.contains("${")
}

/// `${VAR:=x}` becomes `$<VAR~~~>`.
pub(crate) fn mask(text: &str) -> String {
    rewrite(text, "${", |name, tail| {
        // A default stays on its line, and this bound keeps unclosed braces from being slow.
        let length =
            tail.bytes().take(1024).take_while(|byte| !matches!(byte, b'\n' | b'\r')).position(|byte| byte == b'}')?;
        let is_substitution = length == 0 || tail.starts_with([':', '=', '-', '/', '#', '%', '^', ',']);
        is_substitution.then(|| (format!("$<{name}{}>", PADDING.to_string().repeat(length)), length + 1))
    })
}

pub(crate) fn unmask(text: &str) -> Cow<'_, str> {
    if !text.contains("$<") {
        return text.into();
    }
    let restore = |name: &str, tail: &str| {
        let rest = tail.trim_start_matches(PADDING).strip_prefix('>')?;
        Some((format!("${{{name}}}"), tail.len() - rest.len()))
    };
    rewrite(text, "$<", restore).into()
}

/// Offers each variable name after `opener`, with the text that follows it, to `replace`. That gives
/// the replacement and how much of the following text it stands for.
fn rewrite(text: &str, opener: &str, replace: impl Fn(&str, &str) -> Option<(String, usize)>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(opener) {
        let (name, tail) =
            after.split_at(after.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count());
        result.push_str(before);
        let (replacement, left) = match replace(name, tail).filter(|_| !name.is_empty()) {
            Some((replacement, length)) => (replacement, &tail[length..]),
            None => (opener.to_owned(), after),
        };
        result.push_str(&replacement);
        rest = left;
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masking_keeps_positions_and_unmasking_drops_defaults() {
        let text = "a: [${A}, ${B_1:=[\"x: y\"]}] ${} ${C ${D\n} $<E";
        assert_eq!(mask(text).len(), text.len());
        assert_eq!(unmask(&mask(text)), "a: [${A}, ${B_1}] ${} ${C ${D\n} $<E");
    }
}
