//! What to say about a key that is no setting.

use serde_json::Value;

use super::locate::{cause, map_of};
use crate::text::{Quoted, printable};

/// Longer than any name, so that a huge key costs nothing to compare.
const COMPARED_LENGTH: usize = 64;

/// The written key and the keys that may stand there. Serde gives them only inside its message.
pub(super) fn unknown_key(message: &str) -> Option<(&str, Vec<&str>)> {
    let (written, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    Some((written, expected.split('`').skip(1).step_by(2).collect()))
}

pub(super) fn for_unknown_key(path: &str, written: &str, expected: &[&str], rule_ids: &[&str]) -> String {
    let is_in_override = path.starts_with("overrides[");
    let root = |keys: Value| if is_in_override { map_of("overrides", Value::Array(vec![keys])) } else { keys };
    match (home_of(written, rule_ids, root), near_miss(written, expected)) {
        (Some(home), _) => format!("no such setting here; it belongs {}", home.words(is_in_override)),
        _ if is_in_override && home_of(written, &[], |keys| keys).is_some() => {
            "this setting cannot be overridden; set it at the top level".to_owned()
        }
        (None, Some(name)) => format!("no such setting; did you mean {}?", Quoted(name)),
        (None, None) => format!("no such setting; the keys here are {}", expected.join(", ")),
    }
}

pub(crate) fn for_unknown_rule(written: &str, ids: &[&str]) -> String {
    if let Some(id) = near_miss(written, ids) {
        return format!("no such rule; did you mean {}?", Quoted(id));
    }
    if let Some(home) = home_of(written, &[], |keys| keys) {
        return format!("no such rule; this setting belongs {}", home.words(false));
    }
    let family = |id: &str| id.split('-').next().map(str::to_owned);
    let related: Vec<_> = ids.iter().copied().filter(|id| family(id) == family(written)).collect();
    if related.is_empty() {
        return "no such rule; docs/rules.md lists their ids".to_owned();
    }
    format!("no such rule; those of its kind are {}", related.join(", "))
}

enum Home {
    Root,
    Section(String),
}

impl Home {
    fn words(&self, is_in_override: bool) -> String {
        match self {
            Self::Root if is_in_override => "directly in the override".to_owned(),
            Self::Root => "at the top level".to_owned(),
            Self::Section(name) => format!("under {}", Quoted(name)),
        }
    }
}

/// Where a key belongs that was written at the wrong level. `root` puts keys at the top level, or in an override.
fn home_of(key: &str, rule_ids: &[&str], root: impl Fn(Value) -> Value) -> Option<Home> {
    let keys_of = |probe| {
        let message = cause(&root(probe).to_string());
        let keys = message.as_deref().and_then(unknown_key).map(|(_, keys)| keys).unwrap_or_default();
        keys.into_iter().map(str::to_owned).collect::<Vec<_>>()
    };
    let sections = keys_of(map_of("?", Value::Null));
    if sections.iter().any(|name| name == key) {
        return Some(Home::Root);
    }
    let holds_key =
        |section: &String| keys_of(map_of(section, map_of("?", Value::Null))).iter().any(|name| name == key);
    sections
        .into_iter()
        .find(holds_key)
        .or_else(|| rule_ids.contains(&key).then(|| "rules".to_owned()))
        .map(Home::Section)
}

/// A name with a typo or two in it, or the only one that starts as written.
fn near_miss<'n>(written: &str, names: &[&'n str]) -> Option<&'n str> {
    let written = printable(written, COMPARED_LENGTH).to_ascii_lowercase();
    let typos = |name: &str| strsim::osa_distance(&written, &name.to_ascii_lowercase());
    let nearest = names.iter().copied().min_by_key(|name| typos(name));
    nearest.filter(|name| typos(name) <= (name.len() / 4).min(2)).or_else(|| {
        let mut longer = names.iter().filter(|name| name.to_ascii_lowercase().starts_with(&written));
        longer.next().copied().filter(|_| written.len() >= 3 && longer.next().is_none())
    })
}
