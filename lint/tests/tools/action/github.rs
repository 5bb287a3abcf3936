//! A mock of GitHub's API on loopback: one pull request of `org/fleet`, and the releases of `org/policy`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

pub(super) const TOKEN: &str = "token-of-the-job";
pub(super) const BOT: &str = "github-actions[bot]";

#[derive(Default)]
pub(super) struct State {
    /// The pull request's newest commit.
    pub head: String,
    pub labels: Vec<String>,
    /// A comment's id is its position.
    pub comments: Vec<Comment>,
    /// The files of the release of this version, by name. With none, there is no release.
    pub assets: BTreeMap<String, Vec<u8>>,
    /// As on a fork's pull request.
    pub is_read_only: bool,
    pub requests: Vec<Request>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Comment {
    pub author: String,
    pub body: String,
}

pub(super) struct Request {
    method: String,
    pub target: String,
    headers: Vec<String>,
    body: Value,
}

pub(super) struct GitHub {
    pub url: String,
    state: Arc<Mutex<State>>,
}

enum Response {
    Json(Value),
    File(Vec<u8>),
    Refused(u16),
}

impl GitHub {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let github = Self { url: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let (url, state) = (github.url.clone(), github.state.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let request = Request::read(&stream);
                let mut state = state.lock().unwrap();
                let response = state.answer(&request, &url);
                state.requests.push(request);
                response.write(&stream);
            }
        });
        github
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl State {
    fn answer(&mut self, request: &Request, url: &str) -> Response {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        if request.header("authorization") != [format!("Bearer {TOKEN}")] {
            return Response::Refused(401);
        }
        if self.is_read_only && request.method != "GET" && path != "/graphql" {
            return Response::Refused(403);
        }
        let steps: Vec<_> = path.split('/').skip(1).collect();
        match (request.method.as_str(), &steps[..]) {
            ("POST", ["graphql"]) => Response::Json(json!({"data": {"viewer": {"login": BOT}}})),
            ("GET", ["repos", "org", "policy", "releases", rest @ ..]) => self.release(rest, request, url),
            (_, ["repos", "org", "fleet", rest @ ..]) => self.pull_request(rest, query, request),
            _ => Response::Refused(404),
        }
    }

    fn release(&self, path: &[&str], request: &Request, url: &str) -> Response {
        match path {
            ["tags", concat!("v", env!("CARGO_PKG_VERSION"))] if !self.assets.is_empty() => {
                let asset =
                    |name| json!({"name": name, "url": format!("{url}/repos/org/policy/releases/assets/{name}")});
                Response::Json(json!({"assets": self.assets.keys().map(asset).collect::<Value>()}))
            }
            ["assets", name] if request.header("accept") == ["application/octet-stream"] => {
                Response::File(self.assets[*name].clone())
            }
            _ => Response::Refused(404),
        }
    }

    fn pull_request(&mut self, path: &[&str], query: &str, request: &Request) -> Response {
        let text = || request.body["body"].as_str().unwrap().to_owned();
        match (request.method.as_str(), path) {
            ("GET", ["pulls", "7"]) => {
                let labels: Value = self.labels.iter().map(|name| json!({"name": name})).collect();
                return Response::Json(json!({"state": "open", "head": {"sha": self.head}, "labels": labels}));
            }
            ("GET", ["issues", "7", "comments"]) => return Response::Json(self.page_of_comments(query)),
            ("POST", ["issues", "7", "comments"]) => {
                self.comments.push(Comment { author: BOT.to_owned(), body: text() });
            }
            ("PATCH", ["issues", "comments", id]) => self.comments[id.parse::<usize>().unwrap()].body = text(),
            ("DELETE", ["issues", "7", "labels", name]) => {
                self.labels.retain(|label| *label != percent_decode_str(name).decode_utf8_lossy());
            }
            _ => return Response::Refused(404),
        }
        Response::Json(json!({}))
    }

    fn page_of_comments(&self, query: &str) -> Value {
        let number = |name| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<usize>().ok());
        let (size, page) = (number("per_page=").unwrap_or(30).min(100), number("page=").unwrap_or(1));
        let comments = self.comments.iter().enumerate().skip((page - 1) * size).take(size);
        comments.map(|(id, it)| json!({"id": id, "user": {"login": it.author}, "body": it.body})).collect()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Self {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let first = lines.next().unwrap();
        let mut words = first.split(' ').map(str::to_owned);
        let (method, target) = (words.next().unwrap(), words.next().unwrap());
        let mut request = Self { method, target, headers: lines.collect(), body: Value::Null };
        let length = request.header("content-length").first().map(|length| length.parse().unwrap());
        if let Some(length) = length {
            request.body = serde_json::from_reader(reader.take(length)).unwrap();
        }
        request
    }

    pub(super) fn header(&self, name: &str) -> Vec<&str> {
        let pairs = self.headers.iter().filter_map(|line| line.split_once(": "));
        pairs.filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value).collect()
    }
}

impl Response {
    fn write(self, mut stream: &TcpStream) {
        let (status, body) = match self {
            Self::Json(value) => (200, value.to_string().into_bytes()),
            Self::File(bytes) => (200, bytes),
            Self::Refused(status) => (status, Vec::new()),
        };
        write!(stream, "HTTP/1.1 {status} \r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
        stream.write_all(&body).unwrap();
    }
}
