//! Names in which `*` stands for any text.

use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema, serde::Serialize))]
#[serde(transparent)]
pub(super) struct NamePattern(pub String);

pub(super) fn any_matches(patterns: &[NamePattern], name: &str) -> bool {
    patterns.iter().any(|pattern| matches_pattern(&pattern.0, name))
}

pub(super) fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((start, middle, end)) = split(pattern) else { return pattern == name };
    let rest = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// A name that both patterns match, if there is one.
pub(super) fn common_name(a: &str, b: &str) -> Option<String> {
    let name = match (split(a), split(b)) {
        (None, _) => a.to_owned(),
        (_, None) => b.to_owned(),
        (Some(a), Some(b)) => {
            let longer = |a, b| std::cmp::max_by_key::<&str, _, _>(a, b, |part| part.len());
            [longer(a.0, b.0), a.1, b.1, longer(a.2, b.2)].concat().replace('*', "")
        }
    };
    (matches_pattern(a, &name) && matches_pattern(b, &name)).then_some(name)
}

/// What stands before the first `*`, between that and the last, and after the last. `None` for a plain name.
pub(super) fn split(pattern: &str) -> Option<(&str, &str, &str)> {
    let (start, rest) = pattern.split_once('*')?;
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    Some((start, middle, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_names() {
        let matching =
            [("a", "a"), ("*", ""), ("ml-*", "ml-"), ("*-prod", "a-prod"), ("a*b*c", "abxbc"), ("a**", "a*")];
        let other = [
            ("a", "ab"),
            ("ab", "a"),
            ("ml-*", "xml-a"),
            ("a*a", "a"),
            ("a*b*b", "ab"),
            ("a?", "ab"),
            ("\u{e9}*", "\u{e8}"),
        ];
        assert_eq!(matching.map(|(pattern, name)| matches_pattern(pattern, name)), [true; 6]);
        assert_eq!(other.map(|(pattern, name)| matches_pattern(pattern, name)), [false; 7]);
    }

    #[test]
    fn two_patterns_share_a_name_or_do_not() {
        let shared = [("a", "a"), ("ml-*", "*-prod"), ("*", "a"), ("a*x*c", "ab*y*")].map(|(a, b)| common_name(a, b));
        assert_eq!(shared.map(Option::unwrap), ["a", "ml--prod", "a", "abxyc"]);
        assert_eq!(
            [("a", "b"), ("a*", "b*"), ("*a", "*b"), ("ab", "b*")].map(|(a, b)| common_name(a, b)),
            [const { None }; 4]
        );
    }
}
