//! One API server. This is the only place that sends a request, and it sends only GET.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use http::header::{ACCEPT, DATE, USER_AGENT};
use http::{Request, StatusCode};
use kube::client::Body;
use kube::core::Status;
use kube::{Client, Config};
use serde::de::DeserializeOwned;

use crate::failure::Failure;

const AGENT: &str = concat!("kubectl-why/", env!("CARGO_PKG_VERSION"));
/// For a server that asks its clients to slow down.
const MAX_RETRIES: usize = 5;
const RETRY_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Server {
    client: Client,
    timeout: Duration,
    time: Arc<OnceLock<SystemTime>>,
}

impl Server {
    /// Runs the login plugin, if there is one. It must be called within the runtime.
    pub(crate) fn new(config: Config, timeout: Duration) -> Result<Self, Failure> {
        Ok(Self { client: Client::try_from(config)?, timeout, time: Arc::default() })
    }

    /// By its own clock, which is the one that its objects' times are from.
    pub(crate) fn time(&self) -> Option<SystemTime> {
        self.time.get().copied()
    }

    pub(crate) async fn get_json<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        serde_json::from_slice(&self.get(path).await?).map_err(|_| Failure::NotUnderstood)
    }

    pub(crate) async fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        let mut retries = 0..MAX_RETRIES;
        loop {
            let answer = tokio::time::timeout(self.timeout, self.get_once(path)).await;
            match answer.unwrap_or(Err(Failure::TimedOut(self.timeout))) {
                Err(failure) if failure.has_code(StatusCode::TOO_MANY_REQUESTS) && retries.next().is_some() => {
                    tokio::time::sleep(RETRY_AFTER).await;
                }
                answer => return answer,
            }
        }
    }

    async fn get_once(&self, path: &str) -> Result<Vec<u8>, Failure> {
        let request = Request::get(path).header(ACCEPT, "application/json").header(USER_AGENT, AGENT);
        // Only discovery's names can make a path invalid.
        let request = request.body(Body::from(Vec::new())).map_err(|_| Failure::NotUnderstood)?;
        let (head, body) = self.client.send(request).await?.into_parts();
        if let Some(date) = head.headers.get(DATE).and_then(|it| httpdate::parse_http_date(it.to_str().ok()?).ok()) {
            self.time.get_or_init(|| date);
        }
        let body = body.collect_bytes().await?;
        if head.status.is_success() {
            return Ok(body.into());
        }
        // A proxy's own error page may repeat the request's headers.
        let status = serde_json::from_slice::<Box<Status>>(&body).ok().filter(|status| status.is_failure());
        Err(Failure::Refused { code: head.status, status })
    }
}
