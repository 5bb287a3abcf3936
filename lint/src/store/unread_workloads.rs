//! Objects of kinds that are not read, and that make pods. An answer that passed over them would be an all-clear.

use fleet::cluster::ClusterState;

use super::manifest::{Manifest, group_and_version};
use crate::read::{Node, Place};
use crate::report::Object;

/// Operators' kinds that make pods without a pod template: each API group with its kinds.
const WELL_KNOWN: &[(&str, &[&str])] = &[
    ("acid.zalan.do", &["postgresql"]),
    ("argoproj.io", &["CronWorkflow", "EventBus", "Rollout", "Workflow"]),
    ("ceph.rook.io", &["CephCluster", "CephFilesystem", "CephObjectStore"]),
    ("clickhouse.altinity.com", &["ClickHouseInstallation"]),
    ("cluster.redpanda.com", &["Redpanda"]),
    ("elasticsearch.k8s.elastic.co", &["Elasticsearch"]),
    ("flink.apache.org", &["FlinkDeployment"]),
    ("grafana.integreatly.org", &["Grafana"]),
    ("k8s.keycloak.org", &["Keycloak"]),
    ("k8s.mariadb.com", &["MariaDB"]),
    ("kafka.strimzi.io", &["Kafka", "KafkaBridge", "KafkaConnect", "KafkaMirrorMaker2", "KafkaNodePool"]),
    ("kibana.k8s.elastic.co", &["Kibana"]),
    ("kubevirt.io", &["VirtualMachine", "VirtualMachineInstance"]),
    ("minio.min.io", &["Tenant"]),
    ("mongodbcommunity.mongodb.com", &["MongoDBCommunity"]),
    ("monitoring.coreos.com", &["Alertmanager", "Prometheus", "PrometheusAgent", "ThanosRuler"]),
    ("opensearch.opster.io", &["OpenSearchCluster"]),
    ("opentelemetry.io", &["OpenTelemetryCollector"]),
    ("operator.victoriametrics.com", &["VMAgent", "VMAlert", "VMAlertmanager", "VMCluster", "VMSingle"]),
    ("postgres-operator.crunchydata.com", &["PostgresCluster"]),
    ("postgresql.cnpg.io", &["Cluster", "Pooler"]),
    ("psmdb.percona.com", &["PerconaServerMongoDB"]),
    ("pxc.percona.com", &["PerconaXtraDBCluster"]),
    ("rabbitmq.com", &["RabbitmqCluster"]),
    ("serving.kserve.io", &["InferenceService"]),
    ("sparkoperator.k8s.io", &["ScheduledSparkApplication", "SparkApplication"]),
    ("tekton.dev", &["PipelineRun", "TaskRun"]),
];

/// These may hold a pod's spec, and start no pod.
const WITHOUT_PODS: [&str; 7] = [
    "ClusterPolicy",
    "ControllerRevision",
    "CustomResourceDefinition",
    "PodMetrics",
    "PodTemplate",
    "Policy",
    "Kustomization",
];

pub(crate) struct UnreadWorkload {
    pub group: String,
    pub object: Object,
    pub place: Place,
}

impl UnreadWorkload {
    pub(super) fn of(manifest: &Manifest) -> Option<Self> {
        let (api_version, kind) = (manifest.api_version(), manifest.kind());
        let makes_pods =
            may_be_one(api_version, kind) && (is_well_known(api_version, kind) || holds_pod_spec(&manifest.node));
        makes_pods.then(|| Self {
            group: crate::read::bounded(manifest.group()),
            object: manifest.object(),
            place: manifest.place("/kind"),
        })
    }

    /// Whether an object of a dump is worth parsing to find out.
    pub(super) fn may_be_in(api_version: &str, kind: &str, text: &str) -> bool {
        may_be_one(api_version, kind) && (is_well_known(api_version, kind) || text.contains("containers"))
    }
}

fn may_be_one(api_version: &str, kind: &str) -> bool {
    let has_type = !api_version.is_empty() && !kind.is_empty();
    has_type && ClusterState::reads(api_version, kind).is_none() && !WITHOUT_PODS.contains(&kind)
}

fn is_well_known(api_version: &str, kind: &str) -> bool {
    let (group, _) = group_and_version(api_version);
    WELL_KNOWN.iter().any(|(known, kinds)| *known == group && kinds.contains(&kind))
}

fn holds_pod_spec(node: &Node) -> bool {
    let is_container = |item: &Node| item.at(&["name"]).is_some() || item.at(&["image"]).is_some();
    node.at(&["containers"]).is_some_and(|containers| containers.items().any(is_container))
        || node.members().iter().map(|(.., member)| member).chain(node.items()).any(holds_pod_spec)
}
