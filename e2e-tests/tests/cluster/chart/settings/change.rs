//! One value put into settings, in a file or with one of Helm's flags.

use fastrand::Rng;
use serde_json::{Value, json};

use super::samples;

pub(super) struct Change {
    steps: Vec<String>,
    value: Value,
}

impl Change {
    /// At the top level, or in a new override if one may hold that setting.
    pub(super) fn at_some_level(random: &mut Rng, settings: &mut Value, pointer: &str, value: Value) -> Self {
        let mut steps = steps(pointer);
        let is_allowed_in = |schema: &Value| {
            steps.iter().take(2).try_fold(schema, |schema, step| schema["properties"].get(step)).is_some()
        };
        let is_for_overrides = ["match", "reason"].contains(&steps[0].as_str());
        if is_for_overrides || (is_allowed_in(&samples::SCHEMA["properties"]["overrides"]["items"]) && random.bool()) {
            settings["overrides"] = json!([{ "match": { "pools": ["a"] } }]);
            steps.splice(..0, ["overrides".to_owned(), "0".to_owned()]);
        }
        Self { steps, value }
    }

    /// Writes again what some setting already holds.
    pub(super) fn repeating(random: &mut Rng, settings: &Value) -> Self {
        let mut all = Vec::new();
        Self { steps: Vec::new(), value: settings.clone() }.collect_parts(&mut all);
        random.choice(all).expect("the samples are never empty")
    }

    /// A slip in some setting's name, text or type.
    pub(super) fn random(random: &mut Rng, settings: &Value) -> Self {
        let mut change = Self::repeating(random, settings);
        let key = change.steps.last_mut().unwrap();
        match change.value.as_str() {
            Some(text) if random.bool() => change.value = samples::slip(random, text).into(),
            _ if !is_position(key) && random.u8(..4) == 0 => key.push('s'),
            _ => change.value = samples::of_any_type(random),
        }
        change
    }

    fn collect_parts(&self, all: &mut Vec<Self>) {
        let parts: Vec<(String, &Value)> = match &self.value {
            Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
            Value::Array(list) => list.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect(),
            _ => Vec::new(),
        };
        for (step, value) in parts {
            let part = Self { steps: [&self.steps[..], &[step]].concat(), value: value.clone() };
            part.collect_parts(all);
            all.push(part);
        }
    }

    pub(super) fn pointer(&self) -> String {
        pointer(&self.steps)
    }

    pub(super) fn applied_to(&self, settings: &Value) -> Value {
        let mut changed = settings.clone();
        let place = self.steps.iter().fold(&mut changed, |parent, step| match step.parse::<usize>() {
            Ok(at) if parent.get(at).is_some() => &mut parent[at],
            Ok(_) => {
                *parent = json!([null]);
                &mut parent[0]
            }
            Err(_) => &mut parent[step],
        });
        *place = self.value.clone();
        changed
    }

    /// `None` for a map or a list. `as_string` makes a string of any other value too.
    pub(super) fn as_flag(&self, as_string: bool) -> Option<String> {
        let escaped = |text: &str| -> String {
            text.chars().flat_map(|it| r"\,.=[{".contains(it).then_some('\\').into_iter().chain([it])).collect()
        };
        let (flag, text) = match &self.value {
            Value::Object(_) | Value::Array(_) => return None,
            Value::String(text) => ("--set-string", text.clone()),
            other => (if as_string { "--set-string" } else { "--set" }, other.to_string()),
        };
        let steps: Vec<_> = self.steps.iter().map(|step| escaped(step)).collect();
        Some(format!("{flag}={}={}", dotted(&steps), escaped(&text)))
    }
}

fn is_position(step: &str) -> bool {
    step.parse::<usize>().is_ok()
}

pub(super) fn steps(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/")).collect()
}

pub(super) fn pointer(steps: &[String]) -> String {
    steps.iter().flat_map(|step| ["/".to_owned(), step.replace('/', "~1")]).collect()
}

/// As in `settings.overrides[0].limits`.
pub(super) fn dotted(steps: &[String]) -> String {
    let shown = |step: &String| if is_position(step) { format!("[{step}]") } else { format!(".{step}") };
    format!("settings{}", steps.iter().map(shown).collect::<String>())
}
