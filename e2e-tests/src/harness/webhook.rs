//! An admission webhook inside the test process.
//!
//! Each request has a connection and a thread to itself. A server with a pool of threads would let a request wait behind
//! an idle connection, and one that keeps connections open would still take requests after it has stopped.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use corpus::Answer;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use super::api_server::{ApiServer, Tls};
use crate::{admission_response, free_ports};

/// The most that an API server allows. With less, a busy machine could decide whether a request passes.
pub const TIMEOUT_SECONDS: u32 = 30;

/// Once this is dropped, its port refuses connections.
pub struct Webhook {
    pub port: u16,
    is_stopped: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Webhook {
    /// `decide` gets the URL's path and the `AdmissionRequest`.
    pub fn serve(tls: &Tls, decide: impl Fn(&str, &Value) -> Answer + Send + Sync + 'static) -> Self {
        let config = Arc::new(server_config(tls));
        let decide = Arc::new(decide);
        let [port] = free_ports();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).unwrap();

        let is_stopped = Arc::new(AtomicBool::new(false));
        let must_stop = Arc::clone(&is_stopped);
        let listening = std::thread::spawn(move || {
            for connection in listener.incoming().flatten().take_while(|_| !must_stop.load(Ordering::SeqCst)) {
                let (config, decide) = (Arc::clone(&config), Arc::clone(&decide));
                // An error means that the API server has hung up, so nobody is left to tell.
                std::thread::spawn(move || _ = respond(connection, config, &*decide));
            }
        });
        Self { port, is_stopped, listening: Some(listening) }
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // A connection wakes the thread that waits for one.
        if TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).is_ok() {
            _ = self.listening.take().map(JoinHandle::join);
        }
    }
}

fn server_config(tls: &Tls) -> ServerConfig {
    let certificate = CertificateDer::from_pem_file(&tls.certificate).unwrap();
    let key = PrivateKeyDer::from_pem_file(&tls.key).unwrap();
    #[expect(deprecated, reason = "loopback needs no post-quantum keys, and the other provider is a large C build")]
    let provider = rustls::crypto::ring::default_provider();
    let builder =
        ServerConfig::builder_with_provider(Arc::new(provider)).with_safe_default_protocol_versions().unwrap();
    builder.with_no_client_auth().with_single_cert(vec![certificate], key).unwrap()
}

fn respond(
    connection: TcpStream,
    config: Arc<ServerConfig>,
    decide: &impl Fn(&str, &Value) -> Answer,
) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let mut stream = StreamOwned::new(ServerConnection::new(config).map_err(io::Error::other)?, connection);
    let Post { path, body: review } = Post::read(BufReader::new(&mut stream))?;

    let response = admission_response(&review["request"], &decide(&path, &review["request"]));
    let body = json!({ "apiVersion": review["apiVersion"], "kind": review["kind"], "response": response }).to_string();
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close\r\n", body.len());
    stream.write_all(format!("HTTP/1.1 200 OK\r\n{headers}\r\n{body}").as_bytes())?;
    stream.flush()?;
    // The API server closes first. If this end did, with bytes unread, the reset could overtake the response.
    io::copy(&mut stream, &mut io::sink()).map(drop)
}

/// An HTTP request, as an API server sends it.
struct Post {
    /// Without the query.
    path: String,
    body: Value,
}

impl Post {
    fn read(mut reader: impl BufRead) -> io::Result<Self> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if reader.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let path = head.split([' ', '?']).nth(1).expect("the first line has a path").to_owned();
        let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
        let body = serde_json::from_reader(reader.take(length.expect("the API server gives the length")))?;
        Ok(Self { path, body })
    }
}

/// `webhook` holds its name, rules and conditions.
pub fn register(cluster: &ApiServer, kind: &str, name: &str, url: &str, mut webhook: Value) {
    webhook["clientConfig"] =
        json!({ "url": url, "caBundle": BASE64.encode(fs::read(&cluster.tls.certificate).unwrap()) });
    webhook["timeoutSeconds"] = TIMEOUT_SECONDS.into();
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
