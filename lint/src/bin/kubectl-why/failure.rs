//! Why a cluster gave no answer, in words that hold no credential.
//!
//! The client's own errors may quote a token, a login plugin's output or a proxy's password, so few are passed on.

use std::error::Error;
use std::time::Duration;
use std::{fmt, iter};

use http::StatusCode;
use kube::client::AuthError;
use kube::core::Status;
use model::text::printable;

const MAX_MESSAGE_BYTES: usize = 300;

#[derive(Clone)]
pub(crate) enum Failure {
    /// No request could be made, or its answer broke off.
    Client(String),
    TimedOut(Duration),
    /// The server, or something before it, has answered with an error.
    Refused {
        code: StatusCode,
        status: Option<Box<Status>>,
    },
    /// The answer is not what an API server sends.
    NotUnderstood,
}

impl Failure {
    pub(crate) fn has_code(&self, wanted: StatusCode) -> bool {
        matches!(self, Self::Refused { code, .. } if *code == wanted)
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        let causes = || iter::successors(Some(&error as &dyn Error), |&error| error.source());
        if let Some(error) = causes().find_map(|cause| cause.downcast_ref()) {
            return Self::Client(failed_login(error));
        }
        Self::Client(match &error {
            kube::Error::Service(_) | kube::Error::HyperError(_) => {
                let innermost = causes().last().map(ToString::to_string).unwrap_or_default();
                format!("the connection failed: {}", printable(&innermost, MAX_MESSAGE_BYTES))
            }
            kube::Error::ProxyProtocolUnsupported { .. } => "its proxy is not http, https or socks5".to_owned(),
            kube::Error::RustlsTls(_) => "its certificates or its key cannot be used".to_owned(),
            _ => "no request can be made with its settings".to_owned(),
        })
    }
}

fn failed_login(error: &AuthError) -> String {
    let cause = match error {
        AuthError::AuthExecStart(error) => format!("its login plugin cannot be started: {error}"),
        AuthError::AuthExecRun { out, .. } => format!("its login plugin failed, with {}", out.status),
        AuthError::ReadTokenFile(error, path) => format!("its token file {} cannot be read: {error}", path.display()),
        _ => "its credentials, or those from its login plugin, cannot be used".to_owned(),
    };
    format!("{cause}. `kubectl version` shows more")
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Client(cause) => f.write_str(cause),
            Self::TimedOut(limit) => write!(f, "the server did not answer within {limit:?}"),
            Self::NotUnderstood => f.write_str("the answer is not what a Kubernetes API server sends"),
            Self::Refused { code: StatusCode::UNAUTHORIZED, .. } => f.write_str("the server rejected the credentials"),
            Self::Refused { code: StatusCode::FORBIDDEN, .. } => f.write_str("it is forbidden"),
            Self::Refused { code, status: None } => write!(f, "the server answered {code}"),
            Self::Refused { code, status: Some(status) } => {
                write!(f, "the server answered {code}: {}", printable(&status.message, MAX_MESSAGE_BYTES))
            }
        }
    }
}
