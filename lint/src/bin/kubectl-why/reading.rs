//! Fills the store from the clusters, and records what could not be seen.

use std::time::Duration;

use node_autoscaling_lint::{InputError, Manifests};

use crate::discovery::Discovery;
use crate::failure::Failure;
use crate::kubeconfig::Context;
use crate::listing::{self, Pages};
use crate::server::Server;
use crate::wanted::{self, Wanted};

/// One to wait on the network while another cuts a page.
const FETCHING_THREADS: usize = 2;

struct Cluster {
    context: String,
    discovery: Result<Discovery, Failure>,
}

/// A list that has been asked for.
struct Request {
    wanted: Wanted,
    context: String,
    /// `None` if the kind is not installed.
    answer: Result<Option<Answer>, Failure>,
}

struct Answer {
    api_version: String,
    pages: Pages,
}

enum Outcome {
    Listed,
    NotInstalled,
    Unreadable(String),
}

/// Fails if the workload cluster gives nothing at all.
pub(crate) fn read_clusters(
    workload: Context,
    management: Option<Context>,
    timeout: Duration,
    side: &mut Manifests,
) -> Result<(), InputError> {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(FETCHING_THREADS).enable_all().build();
    let runtime = runtime.map_err(|error| InputError::in_file("kubectl-why", error))?;
    let read = runtime.block_on(read(workload, management, timeout, side));
    // A name lookup that hangs must not hold the answer back.
    runtime.shutdown_background();
    read
}

async fn read(
    workload: Context,
    management: Option<Context>,
    timeout: Duration,
    side: &mut Manifests,
) -> Result<(), InputError> {
    let mut workload = Cluster::open(workload, timeout).await;
    let time = workload.discovery.as_ref().map_err(|failure| workload.gave_nothing(failure))?.server().time();
    if let Some(time) = time {
        side.cluster_mut().set_time(time);
    }
    let (of_management, of_workload): (Vec<_>, Vec<_>) =
        Wanted::all().partition(|wanted| management.is_some() && wanted.is_of_cluster_api());

    let requests = workload.request(of_workload).await;
    let mut management = match management {
        Some(context) => Some(Cluster::open(context, timeout).await),
        None => None,
    };
    let mut later_requests = Vec::new();
    if let Some(management) = &mut management {
        later_requests = management.request(of_management.into_iter().chain(Wanted::for_autoscaler()).collect()).await;
    }

    let mut outcomes = receive(requests, side).await;
    if !outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Listed)) {
        return Err(workload.listed_nothing(&outcomes));
    }
    outcomes.extend(receive(later_requests, side).await);
    let templates = management.as_mut().unwrap_or(&mut workload).request(wanted::referred_to(side)).await;
    outcomes.extend(receive(templates, side).await);
    let statuses = side.cluster_mut().renamed_statuses().into_iter().map(Wanted::renamed_status).collect();
    // Some may be other clusters' names, so a refusal is not recorded. The answer says so if it lacks its own.
    receive(workload.request(statuses).await, side).await;
    record(&outcomes, management.is_some(), side);
    Ok(())
}

impl Cluster {
    async fn open(context: Context, timeout: Duration) -> Self {
        let discovery = async { Discovery::start(Server::new(context.config, timeout)?).await }.await;
        Self { context: context.name, discovery }
    }

    /// Starts all the lists at once.
    async fn request(&mut self, kinds: Vec<Wanted>) -> Vec<Request> {
        if let Ok(discovery) = &mut self.discovery {
            discovery.explore(kinds.iter().map(|wanted| &*wanted.group).collect()).await;
        }
        let request = |wanted| Request { answer: self.start(&wanted), context: self.context.clone(), wanted };
        kinds.into_iter().map(request).collect()
    }

    fn start(&self, wanted: &Wanted) -> Result<Option<Answer>, Failure> {
        let discovery = self.discovery.as_ref().map_err(Failure::clone)?;
        Ok(discovery.find(&wanted.group, &wanted.kind)?.map(|resource| Answer {
            pages: listing::start(discovery.server(), &resource, wanted),
            api_version: resource.api_version,
        }))
    }

    fn gave_nothing(&self, cause: impl ToString) -> InputError {
        let place = format!("context {}", self.context);
        InputError::in_file(&place, format!("the cluster cannot be read, as {}", cause.to_string()))
    }

    fn listed_nothing(&self, outcomes: &[(Wanted, Outcome)]) -> InputError {
        let cause = match outcomes.iter().find_map(|(_, outcome)| outcome.cause()) {
            Some(cause) => cause.to_owned(),
            None => Failure::NotUnderstood.to_string(),
        };
        self.gave_nothing(format!("every list failed: {cause}"))
    }
}

impl Outcome {
    fn cause(&self) -> Option<&str> {
        if let Self::Unreadable(cause) = self { Some(cause) } else { None }
    }
}

/// In the order of the requests, so that the answer does not depend on which list is quicker.
async fn receive(requests: Vec<Request>, side: &mut Manifests) -> Vec<(Wanted, Outcome)> {
    let mut outcomes = Vec::new();
    for Request { wanted, context, answer } in requests {
        let outcome = match answer {
            Ok(Some(answer)) => add_pages(&wanted, answer, side).await.map(|()| Outcome::Listed),
            Ok(None) => Ok(Outcome::NotInstalled),
            Err(failure) => Err(failure.to_string()),
        };
        outcomes.push((
            wanted,
            outcome.unwrap_or_else(|cause| Outcome::Unreadable(format!("{cause} (context {context})"))),
        ));
    }
    outcomes
}

/// An object that cannot be read leaves the list incomplete, and the others are still added.
async fn add_pages(wanted: &Wanted, mut answer: Answer, side: &mut Manifests) -> Result<(), String> {
    let add = if wanted.is_for_autoscaler { Manifests::add_if_autoscaler } else { Manifests::add_served };
    let mut result = Ok(());
    while let Some(page) = answer.pages.recv().await {
        for object in page.map_err(|failure| failure.to_string())?.objects {
            result = result.and(add(side, &answer.api_version, &wanted.kind, object));
        }
    }
    result
}

fn record(outcomes: &[(Wanted, Outcome)], has_management: bool, side: &mut Manifests) {
    let sight = &mut side.cluster_mut().sight;
    for (wanted, outcome) in outcomes {
        match outcome {
            // A workload cluster has none of Cluster API's kinds, and may have groups all the same.
            Outcome::NotInstalled if wanted.is_of_cluster_api() && !has_management => {}
            Outcome::NotInstalled | Outcome::Listed => sight.mark_listed(wanted.name_in_sight()),
            Outcome::Unreadable(cause) => sight.mark_unreadable(wanted.name_in_sight(), cause),
        }
    }
}
