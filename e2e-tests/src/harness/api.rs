//! The API server through `kubectl proxy`, for reads and writes that are too many to start kubectl for each.

use std::io::{BufReader, ErrorKind};
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::Request;

use super::api_server::ApiServer;
use crate::{Daemon, free_ports};

const WATCH_SECONDS: u32 = 10;

/// A resource: its API's path, and its plural.
#[derive(Clone, Copy)]
pub struct Resource(pub &'static str, pub &'static str);

pub const NODES: Resource = Resource("api/v1", "nodes");
pub const PODS: Resource = Resource("api/v1", "pods");
pub const EVENTS: Resource = Resource("api/v1", "events");
pub const CLUSTERS: Resource = Resource("apis/cluster.x-k8s.io/v1beta2", "clusters");
pub const GROUPS: Resource = Resource("apis/cluster.x-k8s.io/v1beta2", "machinedeployments");
pub const MACHINES: Resource = Resource("apis/cluster.x-k8s.io/v1beta2", "machines");
pub const CONFIG_TEMPLATES: Resource = Resource("apis/bootstrap.cluster.x-k8s.io/v1beta2", "kubeadmconfigtemplates");

impl Resource {
    /// An empty namespace means none, or all.
    pub fn within(self, namespace: &str) -> String {
        let Self(api, plural) = self;
        if namespace.is_empty() { format!("{api}/{plural}") } else { format!("{api}/namespaces/{namespace}/{plural}") }
    }

    pub fn named(self, namespace: &str, name: &str) -> String {
        format!("{}/{name}", self.within(namespace))
    }
}

#[derive(Clone)]
pub struct Api {
    agent: Agent,
    port: u16,
}

pub fn http_client() -> Agent {
    Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(60))).build().into()
}

impl Api {
    pub fn start(cluster: &ApiServer) -> (Self, Daemon) {
        let [port] = free_ports();
        let mut proxy = cluster.admin.command();
        proxy.args(["proxy", "--address=127.0.0.1", &format!("--port={port}")]);
        (Self { agent: http_client(), port }, Daemon::start(&mut proxy, port, &cluster.folder.path().join("proxy.log")))
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// A PATCH is a merge patch.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Result<Value, ureq::Error> {
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request = Request::builder().method(method).uri(self.url(path)).header("Content-Type", content_type);
        let text = self.agent.run(request.body(body.to_string())?)?.body_mut().read_to_string()?;
        Ok(serde_json::from_str(&text).expect("the API server answers in JSON"))
    }

    pub fn get(&self, path: &str) -> Result<Value, ureq::Error> {
        let text = self.agent.get(self.url(path)).call()?.body_mut().read_to_string()?;
        Ok(serde_json::from_str(&text).expect("the API server answers in JSON"))
    }

    pub fn list(&self, path: &str) -> Vec<Value> {
        let mut list = self.get(path).unwrap_or_else(|error| panic!("cannot list {path}: {error}"));
        serde_json::from_value(list["items"].take()).expect("a list has items")
    }

    /// Reacts to each change until the proxy stops. Every new watch replays all objects, which retries what failed.
    pub fn watch(&self, resource: Resource, react: fn(&Self, &Value) -> Result<(), ureq::Error>) {
        let api = self.clone();
        // Version 0 is answered from the cache, with no wait for it to catch up with etcd.
        let url =
            self.url(&format!("{}?watch=true&resourceVersion=0&timeoutSeconds={WATCH_SECONDS}", resource.within("")));
        std::thread::spawn(move || {
            loop {
                let body = match api.agent.get(&url).call() {
                    Ok(response) => BufReader::new(response.into_body().into_reader()),
                    Err(ureq::Error::Io(error)) if error.kind() == ErrorKind::ConnectionRefused => return,
                    Err(_) => {
                        std::thread::sleep(Duration::from_secs(1));
                        continue;
                    }
                };
                for event in serde_json::Deserializer::from_reader(body).into_iter::<Value>().map_while(Result::ok) {
                    if event["type"] == "ADDED" || event["type"] == "MODIFIED" {
                        _ = react(&api, &event["object"]);
                    }
                }
            }
        });
    }
}
