//! Which kinds a server has, and at which paths.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use crate::failure::Failure;
use crate::server::Server;

#[derive(Clone)]
pub(crate) struct Resource {
    pub api_version: String,
    /// Of the list of all its objects.
    pub path: String,
}

pub(crate) struct Discovery {
    server: Server,
    /// Those of each API group, the preferred one first.
    api_versions: HashMap<String, Vec<String>>,
    /// By API version, for the groups that have been explored.
    resources: HashMap<String, Result<ResourceList, Failure>>,
}

#[derive(Deserialize)]
struct GroupList {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    name: String,
    versions: Vec<Version>,
    preferred_version: Option<Version>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Version {
    group_version: String,
}

#[derive(Deserialize)]
struct ResourceList {
    resources: Vec<NamedKind>,
}

#[derive(Deserialize)]
struct NamedKind {
    /// The plural, or a subresource such as `pods/status`.
    name: String,
    kind: String,
}

impl Discovery {
    pub(crate) async fn start(server: Server) -> Result<Self, Failure> {
        let mut api_versions = HashMap::from([(String::new(), vec!["v1".to_owned()])]);
        for Group { name, mut versions, preferred_version } in server.get_json::<GroupList>("/apis").await?.groups {
            versions.sort_by_key(|version| Some(version) != preferred_version.as_ref());
            api_versions.insert(name, versions.into_iter().map(|version| version.group_version).collect());
        }
        Ok(Self { server, api_versions, resources: HashMap::new() })
    }

    pub(crate) fn server(&self) -> &Server {
        &self.server
    }

    /// Asks for the kinds of these groups, all at once. Providers share a group, each at a version of its own.
    pub(crate) async fn explore(&mut self, groups: BTreeSet<&str>) {
        let mut requests = Vec::new();
        for api_version in groups.into_iter().filter_map(|group| self.api_versions.get(group)).flatten() {
            let (server, path) = (self.server.clone(), path_of(api_version));
            requests.push((api_version, tokio::spawn(async move { server.get_json(&path).await })));
        }
        for (api_version, request) in requests {
            self.resources.insert(api_version.clone(), request.await.expect("a request does not panic"));
        }
    }

    /// For a kind of a group that has been explored. `None` if it is not installed.
    pub(crate) fn find(&self, group: &str, kind: &str) -> Result<Option<Resource>, Failure> {
        let mut otherwise = Ok(None);
        for api_version in self.api_versions.get(group).into_iter().flatten() {
            match &self.resources[api_version] {
                Ok(list) => {
                    if let Some(found) = list.resources.iter().find(|it| it.kind == kind && !it.name.contains('/')) {
                        let path = format!("{}/{}", path_of(api_version), found.name);
                        return Ok(Some(Resource { api_version: api_version.clone(), path }));
                    }
                }
                // The kind may be in that very version.
                Err(failure) => otherwise = Err(failure.clone()),
            }
        }
        otherwise
    }
}

fn path_of(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}
