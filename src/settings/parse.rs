//! Reads settings strictly.

use model::document::pointer;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::advice;
use super::error::SettingsError;
use super::readers::section;
use super::top_level::Settings;

impl Settings {
    /// `rule_ids` are for advice on a misplaced key.
    pub(crate) fn parse(settings: &Value, rule_ids: fn() -> Vec<&'static str>) -> Result<Self, SettingsError> {
        let mut track = serde_path_to_error::Track::new();
        section(serde_path_to_error::Deserializer::new(settings, &mut track)).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            };
            let steps: Vec<_> = track.path().iter().map(step).collect();
            let cause = advice::for_unknown_key(&steps, &rule_ids()).unwrap_or_else(|| error.to_string());
            SettingsError::new(&steps.iter().fold(String::new(), |parent, step| pointer::join(&parent, step)), &cause)
        })
    }
}
