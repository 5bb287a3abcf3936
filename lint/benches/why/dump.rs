//! A cluster as `kubectl get -o json --show-managed-fields` prints it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use corpus::large_cluster;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;

/// What is true of 30,000 pods.
pub(crate) const SUMMARY: &str = "Workloads: 50 blocked, 0 unknown, 50 fit. Nodes: 700 stay, 0 unknown, 300 free.";

pub(crate) fn write(path: &Path, pods: usize) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    write!(file, "{{\n    \"apiVersion\": \"v1\",\n    \"items\": [")?;
    for (at, object) in large_cluster::objects(pods).enumerate() {
        let mut text = Vec::new();
        object
            .serialize(&mut serde_json::Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(b"    ")))?;
        write!(
            file,
            "{}\n        {}",
            if at == 0 { "" } else { "," },
            String::from_utf8(text)?.replace('\n', "\n        ")
        )?;
    }
    writeln!(file, "\n    ],\n    \"kind\": \"List\"\n}}")?;
    Ok(file.flush()?)
}
