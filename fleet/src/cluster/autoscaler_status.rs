//! What cluster-autoscaler reports of itself and its groups, in a ConfigMap.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::metadata::Timestamp;
use crate::autoscaler::STATUS_CONFIG_MAP;
use crate::{ObjectId, Place};

/// It is written in each loop, and the autoscaler's own health check gives up on one that takes this long.
const MAX_AGE: Duration = Duration::from_secs(10 * 60);

/// How the text starts that versions before 1.30 write in place of YAML.
const TEXT_HEADING: &str = "Cluster-autoscaler status at ";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct AutoscalerStatus {
    #[serde(skip)]
    object: ObjectId,
    /// The ConfigMap's.
    #[serde(skip)]
    pub name: String,
    /// When it was written.
    pub time: Timestamp,
    autoscaler_status: String,
    pub cluster_wide: GroupStatus,
    pub node_groups: Vec<GroupStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct GroupStatus {
    /// The provider's own name for the group.
    pub name: String,
    pub health: GroupHealth,
    pub scale_up: Activity,
    pub scale_down: Activity,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct GroupHealth {
    pub status: String,
    pub last_transition_time: Timestamp,
    pub cloud_provider_target: Option<usize>,
    pub min_size: Option<usize>,
    pub max_size: Option<usize>,
    pub node_counts: NodeCounts,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NodeCounts {
    /// The machines that have had no Node for longer than the autoscaler waits.
    pub long_unregistered: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Activity {
    pub status: String,
    pub last_transition_time: Timestamp,
    pub backoff_info: BackoffInfo,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct BackoffInfo {
    pub error_code: String,
    pub error_message: String,
}

/// Any ConfigMap. Its data is kept only if it is the autoscaler's status.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ConfigMapJson {
    metadata: ConfigMapName,
    data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigMapName {
    name: Value,
}

impl ConfigMapJson {
    pub(super) fn name(&self) -> &str {
        self.metadata.name.as_str().unwrap_or_default()
    }

    /// A flag can rename it, and the autoscaler may come later in the input or not at all. So its text tells too.
    pub(super) fn is_status(&self) -> bool {
        let has_its_form = |text: &str| text.starts_with(TEXT_HEADING) || text.contains("autoscalerStatus");
        self.name() == STATUS_CONFIG_MAP || self.text().is_some_and(has_its_form)
    }

    fn text(&self) -> Option<&str> {
        self.data["status"].as_str()
    }
}

impl AutoscalerStatus {
    /// `None` if the ConfigMap has it in neither of the autoscaler's forms.
    pub(super) fn read(object: ObjectId, config_map: &ConfigMapJson) -> Option<Self> {
        let text = config_map.text()?;
        let status = match text.strip_prefix(TEXT_HEADING) {
            Some(rest) => Self::of_text(rest),
            None => serde_saphyr::from_str(text).ok()?,
        };
        Some(Self { object, name: config_map.name().to_owned(), ..status })
    }

    pub(crate) fn place(&self) -> Place {
        Place::new(self.object, "/data/status")
    }

    /// Its age, if no autoscaler keeps it up to date.
    pub(crate) fn stale_for(&self, now: Timestamp) -> Option<Duration> {
        now.since(self.time).filter(|age| *age > MAX_AGE)
    }

    /// Whether it has yet to look at the cluster, and so lists no groups.
    pub(crate) fn is_starting(&self) -> bool {
        self.autoscaler_status == "Initializing"
    }

    /// Each line is `Key: value`, as in `Health: Healthy (ready=1 cloudProviderTarget=1 (minSize=0, maxSize=3))`.
    fn of_text(text: &str) -> Self {
        let mut status = Self { time: Timestamp::parse(text), ..Self::default() };
        let mut section = "";
        for line in text.lines().skip(1) {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            let (key, value) = (key.trim(), value.trim());
            match key {
                "Initializing" => key.clone_into(&mut status.autoscaler_status),
                "Name" => status.node_groups.push(GroupStatus { name: value.to_owned(), ..GroupStatus::default() }),
                "Health" | "ScaleUp" | "ScaleDown" => section = key,
                _ => {}
            }
            status.node_groups.last_mut().unwrap_or(&mut status.cluster_wide).read_line(section, key, value);
        }
        status
    }
}

impl GroupStatus {
    fn read_line(&mut self, section: &str, key: &str, value: &str) {
        let (status, changed) = match section {
            "Health" => (&mut self.health.status, &mut self.health.last_transition_time),
            "ScaleUp" => (&mut self.scale_up.status, &mut self.scale_up.last_transition_time),
            _ => (&mut self.scale_down.status, &mut self.scale_down.last_transition_time),
        };
        if key == "LastTransitionTime" {
            *changed = Timestamp::parse(value);
        } else if key == section {
            value.split(' ').next().unwrap_or_default().clone_into(status);
        }
        if key == "Health" {
            let words = value.split([' ', '(', ')', ',']).filter_map(|word| word.split_once('='));
            let health = &mut self.health;
            words.for_each(|(name, count)| match name {
                "cloudProviderTarget" => health.cloud_provider_target = count.parse().ok(),
                "minSize" => health.min_size = count.parse().ok(),
                "maxSize" => health.max_size = count.parse().ok(),
                "longUnregistered" => health.node_counts.long_unregistered = count.parse().unwrap_or(0),
                _ => {}
            });
        }
    }
}
