//! Fetches the pages of one list in the background, a little ahead of their reader.

use std::collections::HashSet;

use http::StatusCode;
use node_autoscaling_lint::Page;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::discovery::Resource;
use crate::failure::Failure;
use crate::server::Server;
use crate::wanted::Wanted;

/// Twice kubectl's, and about 10 MB of pods.
const PAGE_SIZE: &str = "1000";
const PAGES_AHEAD: usize = 2;
const MAX_EXPIRIES: usize = 3;

/// The list is whole if it ends without a failure.
pub(crate) type Pages = Receiver<Result<Page, Failure>>;

pub(crate) fn start(server: &Server, resource: &Resource, wanted: &Wanted) -> Pages {
    let (sender, pages) = mpsc::channel(PAGES_AHEAD);
    let (server, path, wanted) = (server.clone(), resource.path.clone(), wanted.clone());
    tokio::spawn(async move {
        if let Err(failure) = send_pages(&server, &path, &wanted, &sender).await {
            _ = sender.send(Err(failure)).await;
        }
    });
    pages
}

async fn send_pages(
    server: &Server,
    path: &str,
    wanted: &Wanted,
    sender: &Sender<Result<Page, Failure>>,
) -> Result<(), Failure> {
    let (mut token, mut seen, mut expiries) = (String::new(), HashSet::new(), 0..MAX_EXPIRIES);
    loop {
        let body = match server.get(&format!("{path}?{}", query(wanted, &token))).await {
            // The snapshot has expired. The server may offer to go on in a newer one, and else the list starts again.
            Err(Failure::Refused { code: StatusCode::GONE, status }) if expiries.next().is_some() => {
                token = status.and_then(|status| status.metadata?.continue_).unwrap_or_default();
                continue;
            }
            answer => answer?,
        };
        let mut page = Page::read(&wanted.kind, &body).ok_or(Failure::NotUnderstood)?;
        drop(body);
        // Something before the server may drop the query, and would then give the first page for ever.
        if !token.is_empty() && page.next == token {
            return Err(Failure::NotUnderstood);
        }
        page.objects.retain(|object| seen.insert(object.name.clone()));
        token.clone_from(&page.next);
        if sender.send(Ok(page)).await.is_err() || token.is_empty() {
            return Ok(());
        }
    }
}

fn query(wanted: &Wanted, token: &str) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("limit", PAGE_SIZE);
    query.extend_pairs(wanted.field_selector().map(|selector| ("fieldSelector", selector)));
    query.extend_pairs((!token.is_empty()).then_some(("continue", token)));
    query.finish()
}
