//! What to say about a key that is no setting.

use model::syntax::spelling::nearest;
use model::text::Quoted;

use super::layout::Level;

/// No map lies deeper than `limits.maxResources`.
const MAX_DEPTH: usize = 2;

/// `None` if the last step of the path is a setting, or lies inside one.
pub(super) fn for_unknown_key(path: &[String], rule_ids: &[&str]) -> Option<String> {
    let is_in_override = path.len() > 2 && path[0] == "overrides";
    let (level, path) = if is_in_override { (Level::of_override(), &path[2..]) } else { (Level::top(), path) };
    let (written, expected) = match path {
        [key] => (key, level.keys),
        [section, key] => (key, level.sections.iter().find(|(name, _)| name == section)?.1),
        _ => return None,
    };
    if expected.contains(&written.as_str()) {
        return None;
    }
    // Of a path such as limits.maxNodes, the first key decides whether it stands in the right place.
    let (first, rest) = written.split_once('.').unwrap_or((written, ""));
    if !rest.is_empty() && expected.contains(&first) && level.holds_map(first) {
        return Some(format!("a dot does not nest keys; write {}", nested(written, &level)));
    }
    if first.starts_with("overrides") && !rest.is_empty() {
        return Some("a dot does not nest keys; write overrides: [{match: {...}, ...}]".to_owned());
    }
    let written = if Level::top().holds_map(first) { first } else { written };
    Some(match (home_of(written, &level, rule_ids), meant(written, expected)) {
        (Some(home), _) => format!("no such setting here; it belongs {}", home.words(is_in_override)),
        _ if is_in_override && home_of(written, &Level::top(), &[]).is_some() => {
            "this setting cannot be overridden; set it at the top level".to_owned()
        }
        (None, Some(name)) => format!("no such setting; did you mean {}?", Quoted(name)),
        (None, None) => format!("no such setting; the keys here are {}", expected.join(", ")),
    })
}

/// A path with dots, as YAML. The name of a resource keeps its own dots.
fn nested(path: &str, level: &Level) -> String {
    let depth = path.split('.').take(MAX_DEPTH).take_while(|key| level.holds_map(key)).count();
    let keys: Vec<_> = path.splitn(depth + 1, '.').collect();
    format!("{}: ...{}", keys.join(": {"), "}".repeat(keys.len() - 1))
}

pub(crate) fn for_unknown_rule(written: &str, ids: &[&str]) -> String {
    if let Some(id) = meant(written, ids) {
        return format!("no such rule; did you mean {}?", Quoted(id));
    }
    if let Some(home) = home_of(written, &Level::top(), &[]) {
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
    Section(&'static str),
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

/// Where a key belongs that was written in the wrong place.
fn home_of(key: &str, level: &Level, rule_ids: &[&str]) -> Option<Home> {
    if level.keys.contains(&key) {
        return Some(Home::Root);
    }
    let section = level.sections.iter().find(|(_, keys)| keys.contains(&key)).map(|(name, _)| *name);
    section.or(rule_ids.contains(&key).then_some("rules")).map(Home::Section)
}

/// A near miss, or the only name that starts as written.
fn meant<'n>(written: &str, names: &[&'n str]) -> Option<&'n str> {
    nearest(written, names.iter().copied()).or_else(|| {
        let starts_so = |name: &&str| name.get(..written.len()).is_some_and(|it| it.eq_ignore_ascii_case(written));
        let mut longer = names.iter().copied().filter(starts_so);
        longer.next().filter(|_| written.len() >= 3 && longer.next().is_none())
    })
}
