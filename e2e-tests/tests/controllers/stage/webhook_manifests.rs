//! A manager's own admission webhooks, pointed at loopback in place of a Service.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use e2e_tests::harness::ApiServer;
use e2e_tests::harness::webhook::TIMEOUT_SECONDS;
use serde_json::{Value, json};

use super::name_of;

pub(crate) fn client_config(cluster: &ApiServer, port: u16, path: &str) -> Value {
    let certificate = fs::read(&cluster.tls.certificate).unwrap();
    json!({ "url": format!("https://127.0.0.1:{port}{path}"), "caBundle": BASE64.encode(certificate) })
}

/// The prefix is the real one, since the API server calls webhooks in the order of their names.
pub(crate) fn install(cluster: &ApiServer, manifests: &Path, prefix: &str, port: u16) {
    let text = fs::read_to_string(manifests).unwrap_or_else(|error| panic!("{}: {error}", manifests.display()));
    for mut configuration in serde_saphyr::from_multiple::<Value>(&text).unwrap() {
        configuration["metadata"] = json!({ "name": format!("{prefix}{}", name_of(&configuration)) });
        for webhook in configuration["webhooks"].as_array_mut().unwrap() {
            let path = webhook["clientConfig"]["service"]["path"].as_str().unwrap();
            webhook["clientConfig"] = client_config(cluster, port, path);
            webhook["timeoutSeconds"] = TIMEOUT_SECONDS.into();
        }
        cluster.admin.write("create", &configuration);
    }
}
