//! The settings' reference.

use anyhow::{Context, Result};
use node_autoscaling_policy::{Policy, settings_schema};
use serde_json::json;

use crate::settings::Setting;

pub(super) fn page() -> Result<String> {
    let mut settings = Setting::all();
    settings.retain(|setting| setting.rule_id().is_none());
    check_defaults(&settings)?;
    Ok(include_str!("../../templates/settings.md")
        .replace("{settings}\n", &settings.iter().map(setting_row).collect::<Result<String>>()?)
        .replace("{overrides}\n", &override_rows()?))
}

/// A user who copies the defaults from the page must get valid settings.
fn check_defaults(settings: &[Setting]) -> Result<()> {
    let mut defaults = json!({});
    for setting in settings {
        let place = setting.path.split('.').fold(&mut defaults, |section, name| &mut section[name]);
        *place = setting.schema["default"].clone();
    }
    Policy::new(&defaults).context("the policy refuses the defaults that its schema gives")?;
    Ok(())
}

fn setting_row(setting: &Setting) -> Result<String> {
    let default = match setting.path.as_str() {
        // The providers' page has this long list.
        "exempt.controllers" => "The providers' managers".to_owned(),
        _ => format!("`{}`", setting.schema["default"]),
    };
    let types = setting.json_types()?.join(" or ");
    Ok(format!("| `{}` | {types} | {default} | {} |\n", setting.path, setting.description()?))
}

/// The keys that only an override has.
fn override_rows() -> Result<String> {
    let schema = settings_schema();
    let of_override = &schema["properties"]["overrides"]["items"]["properties"];
    let mut keys = Setting::in_section("match", &of_override["match"]);
    keys.push(Setting { path: "reason".to_owned(), schema: of_override["reason"].clone() });
    keys.iter().map(|key| Ok(format!("| `{}` | {} |\n", key.path, key.description()?))).collect()
}
