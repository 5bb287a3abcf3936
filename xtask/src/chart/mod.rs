//! The chart's files that follow from the table of covers, the settings and the metadata.

mod readme;
mod resource_names;
mod values_schema;

use anyhow::Result;
use model::objects::node_pool::cloud::{ARCH, OS, real_values};
use model::objects::providers;
use serde_json::{Value, json};

use crate::covers::Cover;
use crate::covers::conditions::{COPY_CONDITION, GARBAGE_COLLECTOR};
use crate::file::{File, to_unfolded_yaml, to_yaml};
use crate::metadata::{Metadata, VERSION};

const CHART: &str = "charts/node-autoscaling-policy";

pub(crate) fn files(covers: &[Cover], metadata: &Metadata) -> Result<Vec<File>> {
    let schema = values_schema::schema(covers)?;
    let defaults = corpus::read_yaml(format!("{CHART}/values.yaml"));
    Ok(vec![
        File::yaml(format!("{CHART}/Chart.yaml"), &to_yaml(&description(metadata))),
        File::yaml(format!("{CHART}/kinds.yaml"), &to_yaml(&kinds(covers, metadata))),
        File::yaml(format!("{CHART}/resource-names.yaml"), &to_unfolded_yaml(&resource_names::table()?)),
        File::json(format!("{CHART}/values.schema.json"), &schema),
        File::markdown(format!("{CHART}/README.md"), &readme::page(covers, &schema, &defaults)?),
    ])
}

fn description(metadata: &Metadata) -> Value {
    let mut keywords = metadata.keywords();
    keywords.push("kubewarden");
    json!({
        "apiVersion": "v2",
        "name": metadata.annotations.title,
        "description": metadata.annotations.description,
        "type": "application",
        "version": VERSION,
        "appVersion": VERSION,
        // From there on, every API server heeds a webhook's match conditions.
        "kubeVersion": ">=1.30.0-0",
        "keywords": keywords,
        "annotations": { "artifacthub.io/license": metadata.annotations.license },
    })
}

/// What the chart's templates make the policies from.
fn kinds(covers: &[Cover], metadata: &Metadata) -> Value {
    json!({
        "annotations": {
            "io.kubewarden.policy.category": metadata.annotations.category,
            "io.kubewarden.policy.severity": metadata.annotations.severity,
        },
        "controllers": providers::accounts().collect::<Value>(),
        "copyCondition": COPY_CONDITION,
        "covers": covers,
        "garbageCollector": GARBAGE_COLLECTOR,
        "realValues": { ARCH: real_values(ARCH), OS: real_values(OS) },
    })
}
