//! What the generators take from the policy's metadata, which is written by hand.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

const PATH: &str = "policy-metadata/metadata.yml";

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Deserialize)]
pub(crate) struct Metadata {
    pub mutating: bool,
    pub rules: Value,
    pub annotations: Annotations,
}

#[derive(Deserialize)]
pub(crate) struct Annotations {
    #[serde(rename = "io.kubewarden.policy.title")]
    pub title: String,
    #[serde(rename = "io.kubewarden.policy.description")]
    pub description: String,
    #[serde(rename = "io.kubewarden.policy.version")]
    pub version: String,
    #[serde(rename = "io.kubewarden.policy.license")]
    pub license: String,
    #[serde(rename = "io.kubewarden.policy.ociUrl")]
    pub oci_url: String,
    // `make address` writes these three.
    #[serde(rename = "io.kubewarden.policy.author")]
    author: Option<String>,
    #[serde(rename = "io.kubewarden.policy.url")]
    pub url: Option<String>,
    #[serde(rename = "io.kubewarden.policy.source")]
    pub source: Option<String>,
    #[serde(rename = "io.kubewarden.policy.category")]
    pub category: String,
    #[serde(rename = "io.kubewarden.policy.severity")]
    pub severity: String,
    #[serde(rename = "io.artifacthub.displayName")]
    pub display_name: String,
    #[serde(rename = "io.artifacthub.resources")]
    pub resources: String,
    #[serde(rename = "io.artifacthub.keywords")]
    keywords: String,
}

impl Metadata {
    pub(crate) fn read() -> Result<Self> {
        serde_json::from_value(corpus::read_yaml(PATH)).context(PATH)
    }

    pub(crate) fn keywords(&self) -> Vec<&str> {
        self.annotations.keywords.split(", ").collect()
    }

    /// The name and the email address.
    pub(crate) fn author(&self) -> Result<Option<(&str, &str)>> {
        let Some(author) = &self.annotations.author else { return Ok(None) };
        let parts = author.strip_suffix('>').and_then(|it| it.split_once(" <"));
        parts.map(Some).with_context(|| format!("{PATH}: write the author as Name <address>, not {author:?}"))
    }

    /// The module's address, with this version's tag.
    pub(crate) fn module(&self) -> String {
        format!("{}:v{VERSION}", self.annotations.oci_url)
    }
}
