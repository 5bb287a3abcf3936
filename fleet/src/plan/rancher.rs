//! The pools of Rancher's own Cluster. Rancher makes a MachineDeployment of each.

use std::collections::HashSet;

use model::rollout::{self, Defaults, node_group};
use node_autoscaling_policy::RequestError;
use serde_json::{Value, json};

use super::change::{Change, Effect, Subject};
use super::documents::{Document, items, text};
use super::draft::{Draft, replacement, sentence};
use super::planner::{Group, Planner};
use super::scales::Scales;

const POOLS: &str = "/spec/rkeConfig/machinePools";
const SIZES: [&str; 3] = ["/quantity", "/autoscalingMinSize", "/autoscalingMaxSize"];

impl Planner<'_> {
    pub(super) fn rancher_cluster(&self, clusters: &[Option<Document>; 2]) -> Result<Vec<Change>, RequestError> {
        let mut scales = Scales::read(clusters, &self.documents, &|_| None)?;
        let listed = clusters.iter().rev().flatten().flat_map(|cluster| items(cluster.at(POOLS)));
        let mut seen = HashSet::new();
        let names = listed.map(|pool| text(&pool["name"])).filter(|name| seen.insert(*name));
        let plan_pool = |name: &str| {
            let pools = clusters.each_ref().map(|cluster| {
                let cluster = cluster.as_ref()?;
                let at = items(cluster.at(POOLS)).iter().position(|it| it["name"] == name)?;
                Some((cluster, &cluster.at(POOLS)[at], format!("{POOLS}/{at}")))
            });
            let (cluster, _, pointer) = pools.iter().flatten().last()?;
            let mut draft = Draft::default();
            let existence = self.existence(clusters).or_else(|| match &pools {
                [Some((old_cluster, old, _)), Some((_, new, _))] => {
                    self.compare_rancher_pools([old_cluster, cluster], [old, new], pointer, &mut draft);
                    None
                }
                [None, _] => Some((Effect::Create, cluster.place(pointer), "the pool is new".to_owned())),
                _ => Some((Effect::Delete, cluster.place(pointer), "the pool was removed".to_owned())),
            });
            let group = Group {
                scales: scales
                    .take(pools.each_ref().map(|it| it.as_ref().map(|(cluster, _, pointer)| cluster.place(pointer)))),
                live: None,
                subject: &|| Subject {
                    name: name.to_owned(),
                    place: cluster.place(pointer),
                    ..self.subject(cluster, Some(cluster.name()))
                },
            };
            self.finish(&group, existence, draft)
        };
        Ok(names.filter_map(plan_pool).collect())
    }

    fn compare_rancher_pools(&self, clusters: [&Document; 2], pools: [&Value; 2], pointer: &str, draft: &mut Draft) {
        let mut add = |document: &Document, start: &str, within: &str, [old, new]: [&Value; 2], skipped: &[&str]| {
            let differences = rollout::compare("", old, new, Defaults::Known);
            let first = differences.iter().find(|it| !skipped.iter().any(|field| it.inside.starts_with(field)));
            let cause = |it| {
                replacement(
                    document.place_of(start, it),
                    format!("{within}{}", sentence(it)),
                    Some(node_group::RANCHER_DECIDES),
                )
            };
            draft.extend(first.map(cause));
        };
        add(clusters[1], pointer, "", pools, &SIZES);
        add(clusters[1], "/spec", "", clusters.map(Document::spec), &["/rkeConfig/machinePools"]);
        let configs = [0, 1].map(|side| {
            let reference = &pools[side]["machineConfigRef"];
            let group = Some(node_group::group_of(reference))
                .filter(|it| !it.is_empty())
                .unwrap_or("rke-machine-config.cattle.io");
            self.documents.follow(
                &json!({ "group": group, "kind": reference["kind"], "name": text(&reference["name"]) }),
                clusters[side],
            )
        });
        if let [Some(old), Some(new)] = &configs {
            add(new, "", &format!("in {}, ", new.title()), [&old.json, &new.json], &["/metadata"]);
        }
    }
}
