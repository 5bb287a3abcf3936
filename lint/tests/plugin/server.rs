//! A small API server on loopback: discovery, lists in pages, and the faults that a test plants.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// Far fewer than are asked for, as a server may send.
const PAGE_SIZE: usize = 2;
const DATE: &str = "Thu, 01 Jan 2026 10:00:30 GMT";

#[derive(Clone)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    query: String,
    pub headers: String,
}

pub(crate) enum Reply {
    Text { code: u16, body: String },
    Silence,
}

/// Gives a reply in the place of the usual one.
type Fault = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

struct State {
    /// Each API version and kind.
    installed: BTreeSet<(String, String)>,
    objects: Vec<Value>,
    fault: Fault,
    requests: Vec<Request>,
}

pub(crate) struct Server {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Request {
    pub(crate) fn parameter(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    /// The API group and the plural, unless it is for discovery.
    pub(crate) fn resource(&self) -> Option<(&str, &str)> {
        match self.path.split('/').collect::<Vec<_>>()[1..] {
            ["api", _, plural] => Some(("", plural)),
            ["apis", group, _, plural] => Some((group, plural)),
            _ => None,
        }
    }

    pub(crate) fn lists(&self, plural: &str) -> bool {
        self.resource().is_some_and(|(_, listed)| listed == plural)
    }
}

impl Reply {
    pub(crate) fn failure(code: u16, message: &str, metadata: Value) -> Self {
        let status = json!({ "kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "message": message, "metadata": metadata });
        Self::Text { code, body: status.to_string() }
    }

    pub(crate) fn forbidden() -> Self {
        Self::failure(403, "no", json!({}))
    }
}

impl Server {
    /// It has the kinds of these objects, Secrets, and those of Kubernetes' own that are read.
    pub(crate) fn with(objects: &[Value]) -> Self {
        let built_in = fleet::cluster::KINDS.iter().filter(|(group, _)| !is_custom(group)).chain(&[("", "Secret")]);
        let built_in = built_in.map(|(group, kind)| (api_version_in(group), (*kind).to_owned()));
        let installed = built_in.chain(objects.iter().map(type_of)).collect();
        let state = State { installed, objects: objects.to_vec(), fault: Box::new(|_| None), requests: Vec::new() };
        let (state, socket) = (Arc::new(Mutex::new(state)), TcpListener::bind("127.0.0.1:0").unwrap());
        let server = Self { url: format!("http://{}", socket.local_addr().unwrap()), state: Arc::clone(&state) };
        thread::spawn(move || {
            for connection in socket.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(&connection, &state));
            }
        });
        server
    }

    /// Also installs every custom kind that is read.
    pub(crate) fn with_every_kind(objects: &[Value]) -> Self {
        let server = Self::with(objects);
        let of_policy = node_autoscaling_lint::Settings::default().policy.kinds();
        let kinds =
            fleet::cluster::KINDS.iter().copied().chain(of_policy.iter().map(|(group, kind)| (&**group, &**kind)));
        server.state.lock().unwrap().installed.extend(kinds.map(|(group, kind)| (api_version_in(group), kind.into())));
        server
    }

    pub(crate) fn failing(self, fault: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> Self {
        self.state.lock().unwrap().fault = Box::new(fault);
        self
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().requests.clone()
    }
}

pub(crate) fn plural(kind: &str) -> String {
    kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" }
}

fn is_custom(group: &str) -> bool {
    group.contains('.') && !group.ends_with(".k8s.io")
}

fn api_version_in(group: &str) -> String {
    match group {
        "" => "v1".to_owned(),
        _ if group.ends_with("cluster.x-k8s.io") => format!("{group}/v1beta2"),
        _ => format!("{group}/v1"),
    }
}

fn type_of(object: &Value) -> (String, String) {
    (object["apiVersion"].as_str().unwrap().to_owned(), object["kind"].as_str().unwrap().to_owned())
}

fn serve(mut connection: &TcpStream, state: &Mutex<State>) {
    let mut lines = BufReader::new(connection).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let Some(first_line) = lines.next() else { return };
    let [method, target, _] = first_line.split(' ').collect::<Vec<_>>()[..] else { panic!("{first_line}") };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let headers = lines.collect::<Vec<_>>().join("\n");
    let request = Request { method: method.into(), path: path.into(), query: query.into(), headers };

    let reply = state.lock().unwrap().answer(&request);
    match reply {
        Reply::Text { code, body } => {
            let head =
                format!("HTTP/1.1 {code} X\r\nDate: {DATE}\r\nConnection: close\r\nContent-Length: {}", body.len());
            _ = connection.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
        }
        // Until the client gives up.
        Reply::Silence => _ = connection.read_to_end(&mut Vec::new()),
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Reply {
        self.requests.push(request.clone());
        (self.fault)(request).unwrap_or_else(|| {
            let body = match request.resource() {
                Some((_, plural)) => self.page(plural, request),
                None if request.path == "/apis" => self.groups(),
                None => self.resources(request.path.splitn(3, '/').last().unwrap()),
            };
            Reply::Text { code: 200, body: body.to_string() }
        })
    }

    fn groups(&self) -> Value {
        let api_versions: BTreeSet<_> = self.installed.iter().map(|(api_version, _)| api_version).collect();
        let group = |api_version: &String| {
            let version = json!({ "groupVersion": api_version });
            Some(json!({ "name": api_version.split_once('/')?.0, "versions": [version], "preferredVersion": version }))
        };
        json!({ "groups": Value::from_iter(api_versions.into_iter().filter_map(group)) })
    }

    fn resources(&self, api_version: &str) -> Value {
        let kinds = self.installed.iter().filter(|(own, _)| own == api_version).map(|(_, kind)| kind);
        let both =
            |kind: &String| [plural(kind) + "/status", plural(kind)].map(|name| json!({ "name": name, "kind": kind }));
        json!({ "resources": Value::from_iter(kinds.flat_map(both)) })
    }

    /// A token is the position of the page's first object.
    fn page(&self, wanted: &str, request: &Request) -> Value {
        let all: Vec<_> = self.objects.iter().filter(|object| plural(&type_of(object).1) == wanted).collect();
        let start =
            request.parameter("continue").map_or(0, |token| token.strip_prefix("from+=").unwrap().parse().unwrap());
        let mut items: Vec<Value> = all.iter().copied().skip(start).take(PAGE_SIZE).cloned().collect();
        // Only custom resources have their type in each item.
        for item in items.iter_mut().filter(|_| !is_custom(request.resource().unwrap().0)) {
            json_patch::merge(item, &json!({ "apiVersion": null, "kind": null }));
        }
        let next = start + PAGE_SIZE;
        json!({ "metadata": if next < all.len() { token_for(next) } else { json!({}) }, "items": items })
    }
}

/// With characters that a query must escape.
pub(crate) fn token_for(position: usize) -> Value {
    json!({ "continue": format!("from+={position}") })
}
