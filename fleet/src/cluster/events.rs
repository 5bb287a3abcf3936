//! What the scheduler and the autoscalers have said. Other Events are dropped, as a probe's may quote anything.

use std::collections::HashMap;

use serde::Deserialize;

use super::metadata::Timestamp;

const KEPT_REASONS: [&str; 18] = [
    "ConsolidationRejected",
    "DisruptionBlocked",
    "FailedBinding",
    "FailedCreate",
    "FailedDraining",
    "FailedScheduling",
    "FailedToScaleUpGroup",
    "InsufficientCapacityError",
    "NoCompatibleInstanceTypes",
    "NodeClassNotReady",
    "Nominated",
    "NotTriggerScaleUp",
    "ProvisioningFailed",
    "ScaleDownFailed",
    "ScaleUpFailed",
    "ScaleUpTimedOut",
    "TriggeredScaleUp",
    "Unconsolidatable",
];

#[derive(Default)]
pub(crate) struct Events {
    by_subject: HashMap<ObjectReference, Vec<Event>>,
}

pub(crate) struct Event {
    pub reason: String,
    pub message: String,
    /// The controller that has said it.
    pub source: String,
    pub first: Timestamp,
    pub last: Timestamp,
}

/// An Event as either of its two APIs writes it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EventJson {
    metadata: EventMetadata,
    #[serde(alias = "regarding")]
    involved_object: ObjectReference,
    reason: String,
    #[serde(alias = "note")]
    message: String,
    #[serde(alias = "deprecatedSource")]
    source: EventSource,
    #[serde(alias = "reportingController")]
    reporting_component: String,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Timestamp,
    event_time: Timestamp,
    series: Option<EventSeries>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventMetadata {
    creation_timestamp: Timestamp,
}

#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
struct ObjectReference {
    kind: String,
    namespace: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EventSource {
    component: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventSeries {
    last_observed_time: Timestamp,
}

impl EventJson {
    /// When it last happened.
    pub(super) fn time(&self) -> Timestamp {
        let of_series = self.series.as_ref().map(|series| series.last_observed_time).unwrap_or_default();
        self.last_timestamp.max(self.event_time).max(of_series).max(self.metadata.creation_timestamp)
    }
}

impl Events {
    pub(super) fn add(&mut self, written: EventJson) {
        if !KEPT_REASONS.contains(&&*written.reason) {
            return;
        }
        let last = written.time();
        let EventJson { metadata, involved_object, reason, message, source, reporting_component, .. } = written;
        let source = if source.component.is_empty() { reporting_component } else { source.component };
        let first = if metadata.creation_timestamp.is_known() { metadata.creation_timestamp } else { last };
        self.by_subject.entry(involved_object).or_default().push(Event { reason, message, source, first, last });
    }

    /// The namespace is empty for a kind that has none.
    pub(crate) fn about(&self, kind: &str, namespace: &str, name: &str) -> &[Event] {
        let subject = ObjectReference { kind: kind.to_owned(), namespace: namespace.to_owned(), name: name.to_owned() };
        self.by_subject.get(&subject).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn latest(&self, kind: &str, namespace: &str, name: &str, reasons: &[&str]) -> Option<&Event> {
        let all = self.about(kind, namespace, name).iter();
        all.filter(|event| reasons.contains(&&*event.reason)).max_by_key(|event| event.last)
    }

    /// Each with the name of its object, which may be gone by now. They come in no order.
    pub(crate) fn of_kind(&self, kind: &str) -> impl Iterator<Item = (&str, &Event)> {
        let subjects = self.by_subject.iter().filter(move |(subject, _)| subject.kind == kind);
        subjects.flat_map(|(subject, events)| events.iter().map(|event| (subject.name.as_str(), event)))
    }
}
