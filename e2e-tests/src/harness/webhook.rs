//! An admission webhook inside the test process.

use std::fs;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use corpus::Answer;
use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server, SslConfig};

use super::api_server::{ApiServer, Tls};
use crate::admission_response;

pub struct Webhook {
    server: Arc<Server>,
    pub port: u16,
}

impl Webhook {
    /// `decide` gets the URL's path and the `AdmissionRequest`.
    pub fn serve(tls: &Tls, decide: impl Fn(&str, &Value) -> Answer + Send + Sync + 'static) -> Self {
        let ssl =
            SslConfig { certificate: fs::read(&tls.certificate).unwrap(), private_key: fs::read(&tls.key).unwrap() };
        let server = Arc::new(Server::https("127.0.0.1:0", ssl).unwrap());
        let incoming = Arc::clone(&server);
        std::thread::spawn(move || {
            // A thread for each request, since one that waits for a lookup must not hold up the others.
            std::thread::scope(|scope| {
                for http in incoming.incoming_requests() {
                    scope.spawn(|| respond(http, &decide));
                }
            });
        });
        Self { port: server.server_addr().to_ip().unwrap().port(), server }
    }
}

fn respond(mut http: Request, decide: impl Fn(&str, &Value) -> Answer) {
    let review: Value = serde_json::from_reader(http.as_reader()).unwrap();
    let answer = decide(http.url().split('?').next().unwrap(), &review["request"]);
    let response = admission_response(&review["request"], &answer);
    let body = json!({ "apiVersion": review["apiVersion"], "kind": review["kind"], "response": response });
    let header = Header::from_bytes("Content-Type", "application/json").unwrap();
    _ = http.respond(Response::from_string(body.to_string()).with_header(header));
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// `webhook` holds its name, rules and conditions.
pub fn register(cluster: &ApiServer, kind: &str, name: &str, url: &str, mut webhook: Value) {
    webhook["clientConfig"] =
        json!({ "url": url, "caBundle": BASE64.encode(fs::read(&cluster.tls.certificate).unwrap()) });
    webhook["sideEffects"] = "None".into();
    webhook["admissionReviewVersions"] = json!(["v1"]);
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": format!("{kind}WebhookConfiguration"),
        "metadata": { "name": name },
        "webhooks": [webhook],
    });
    cluster.admin.write("apply", &configuration);
}
