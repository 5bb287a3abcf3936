//! What is written by hand agrees with the code: the table of covers, the metadata, the guides and the providers' lists.

mod covers;
mod guides;
mod metadata;
mod node_pool_crd;
mod provider_crds;
mod provider_fields;

/// Where a provider's kind has the fields that its `fields` list.
fn spec_path(kind: &str) -> &'static str {
    if kind.ends_with("Template") { "spec.template.spec" } else { "spec" }
}
