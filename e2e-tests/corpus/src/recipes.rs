//! The recipes of `docs/fleet.md`, so that what users paste is what is tested.

use serde_json::Value;

use crate::read_text;

pub struct Recipe {
    pub heading: String,
    pub settings: Value,
    /// The part of a message that the page shows.
    pub says: Option<String>,
}

pub fn recipes() -> Vec<Recipe> {
    let recipe = |section: &str| {
        let block = |language: &str| Some(section.split_once(&format!("```{language}\n"))?.1.split_once("\n```")?.0);
        let heading = section.lines().next().unwrap_or_default().to_owned();
        let settings = serde_saphyr::from_str(block("yaml").unwrap_or_else(|| panic!("{heading} has no settings")));
        Recipe { heading, settings: settings.expect("a recipe is YAML"), says: block("text").map(str::to_owned) }
    };
    read_text("docs/fleet.md").split("\n### ").skip(1).map(recipe).collect()
}
