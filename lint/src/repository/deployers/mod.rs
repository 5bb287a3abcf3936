//! What each of Flux's and Argo CD's objects has rendered.

mod argo;
mod flux;
mod own;

use std::cell::RefCell;

pub(super) use own::OwnRepository;
use serde_json::Value;

use super::facts::Named;
use super::files::Files;
use super::kinds::{self, Deployer};
use super::recipe::{Recipe, Unknown};
use crate::gitops::flux::Variables;

/// A recipe, and what its GitOps tool does to the output.
#[derive(Clone, PartialEq)]
pub(super) struct Definition {
    /// Tells it from the others of its environment.
    pub identity: Identity,
    pub recipe: Recipe,
    pub variables: Option<Variables>,
    /// For the objects that name none.
    pub namespace: Option<String>,
    /// Annotations that say of each object what the deployer says of all.
    pub marks: Vec<(&'static str, String)>,
    /// The cluster that it deploys to, if that is not its own.
    pub destination: Option<String>,
    /// The ConfigMaps that it reads.
    pub needs: Vec<Named>,
    /// Values that it is rendered without, as in `Secret "a"`.
    pub missing: Vec<String>,
    /// Files that shape it, and that the renderer is not given.
    pub also_reads: Vec<String>,
    /// What is taken on trust while it stays the same: the branch that it follows, and the clusters that it goes to.
    pub assumed: Value,
    /// A digest of the Secrets that it reads.
    pub secrets: u64,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Identity {
    /// Empty for a build that no deployer names.
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Among an Application's sources.
    pub position: usize,
}

pub(super) struct Context<'c> {
    pub files: &'c Files<'c>,
    pub own: &'c OwnRepository<'c>,
    /// The file that holds the deployer.
    pub defined_in: &'c str,
    /// Finds an object by its kind, its namespace and its name.
    pub find: &'c dyn Fn(&str, &str, &str) -> Option<Value>,
    /// The files that an ApplicationSet's generators have read.
    pub parameter_files: RefCell<Vec<String>>,
}

pub(super) fn definitions(deployer: Deployer, object: &Value, context: &Context<'_>) -> Vec<Definition> {
    match deployer {
        Deployer::Kustomization => vec![flux::kustomization(object, context)],
        Deployer::HelmRelease => vec![flux::release(object, context)],
        Deployer::Application => argo::application(object, context),
        Deployer::ApplicationSet => argo::application_set(object, context),
    }
}

impl Identity {
    pub(super) fn of(object: &Value) -> Self {
        let [kind, namespace, name] = [kinds::kind, kinds::namespace, kinds::name].map(|read| read(object).to_owned());
        Self { kind, namespace, name, position: 0 }
    }
}

impl Definition {
    pub(super) fn new(identity: Identity, recipe: Recipe) -> Self {
        Self {
            identity,
            recipe,
            variables: None,
            namespace: None,
            marks: Vec::new(),
            destination: None,
            needs: Vec::new(),
            missing: Vec::new(),
            also_reads: Vec::new(),
            assumed: Value::Null,
            secrets: 0,
        }
    }

    pub(super) fn has_deployer(&self) -> bool {
        !self.identity.kind.is_empty()
    }
}

/// For a source of which nothing can be seen.
fn unknown(why: String, definition: &Value) -> Recipe {
    Recipe::Unknown(Unknown { why, definition: definition.clone(), reads: Vec::new(), is_remote: true })
}
