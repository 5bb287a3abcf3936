//! Everything that a fix can change. Templates and topologies are out of its reach by construction.

use serde_json::Value;

use super::object::Object;
use crate::document::{Arena, Path};

#[derive(Clone)]
pub enum Edit {
    Replicas(i32),
    /// Sets one of the object's own annotations, or with `None` removes it.
    Annotation(&'static str, Option<String>),
}

impl Edit {
    /// The names that lead to the edited field.
    pub fn names(&self) -> Vec<&'static str> {
        match self {
            Self::Replicas(_) => vec!["spec", "replicas"],
            Self::Annotation(key, _) => vec!["metadata", "annotations", key],
        }
    }

    pub fn path<'a>(&self, arena: &'a Arena) -> Path<'a> {
        match self {
            Self::Replicas(_) => Path::root(arena).field("spec").field("replicas"),
            Self::Annotation(key, _) => Path::root(arena).field("metadata").field("annotations").key(key),
        }
    }

    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Replicas(count) => Some((*count).into()),
            Self::Annotation(_, value) => value.as_deref().map(Value::from),
        }
    }

    /// Changes the view, so that later rules see the fixed object.
    pub fn apply(&self, object: &mut Object<'_>) {
        match (self, &mut object.scalable, &mut object.workload) {
            (Self::Replicas(count), Some(group), _) => group.replicas.value = Some(*count),
            (Self::Annotation(key, value), Some(group), _) => {
                group.metadata.annotations.set(key, value.as_deref());
            }
            // The linter says what a template's Pods will gain. The template stays as it is.
            (_, _, Some(workload)) if !workload.is_pod() => {}
            (Self::Annotation(key, value), _, Some(workload)) => workload.pod.annotations.set(key, value.as_deref()),
            _ => debug_assert!(false, "only node groups and Pods are fixed"),
        }
    }
}
