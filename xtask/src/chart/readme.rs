//! The chart's README, with its tables of values and of covers.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::covers::{Cover, DELETIONS, SCALE};
use crate::settings::properties;

pub(super) fn page(covers: &[Cover], schema: &Value, defaults: &Value) -> Result<String> {
    Ok(include_str!("../../templates/chart-readme.md")
        .replace("{values}\n", &value_rows(schema, defaults, "")?)
        .replace("{covers}\n", &covers.iter().map(cover_row).collect::<String>()))
}

/// A row for each value that has a description. One without is a section, whose values are listed in its place.
fn value_rows(section: &Value, defaults: &Value, prefix: &str) -> Result<String> {
    let mut rows = String::new();
    for (name, schema) in properties(section) {
        rows += &match schema["description"].as_str() {
            Some(meaning) => {
                let default =
                    defaults.get(name).with_context(|| format!("the chart's values.yaml lacks {prefix}{name}"))?;
                format!("| `{prefix}{name}` | `{default}` | {meaning} |\n")
            }
            None => value_rows(schema, &defaults[name], &format!("{prefix}{name}."))?,
        };
    }
    Ok(rows)
}

fn cover_row(cover: &Cover) -> String {
    let installed_unasked = match cover.needed_for {
        Some(_) => "If a setting needs it",
        None if cover.opt_in => "No",
        None => "If served",
    };
    let part = match cover.name {
        SCALE => "The `/scale` of ",
        DELETIONS => "The deletion of ",
        _ => "",
    };
    let kinds: Vec<&str> = cover.kinds.iter().map(|resource| resource.kind.as_str()).collect();
    format!("| `{}` | {installed_unasked} | {part}{} |\n", cover.name, kinds.join(", "))
}
