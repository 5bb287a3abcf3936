//! `--list`, as text.

use std::io::{Result, Write};

use comfy_table::{Table, presets};
use fleet::Fact;

use super::words::one_line;
use crate::{GroupRow, Inventory, PredictedNode, TotalRow, counted};

pub(super) fn print(inventory: &Inventory, out: &mut impl Write) -> Result<()> {
    if inventory.groups.is_empty() {
        return Ok(());
    }
    let header = ["NAMESPACE", "CLUSTER", "NAME", "KIND", "COUNT", "MIN", "MAX", "OTHER LIMITS", "PREDICTED FROM ZERO"];
    let has_other_limits = inventory.groups.iter().any(|it| !other_limits(it).is_empty());
    let shown = |row: [String; 9]| {
        row.into_iter()
            .zip(header)
            .filter(|(_, name)| has_other_limits || *name != "OTHER LIMITS")
            .map(|it| it.0)
            .collect()
    };
    write_table(shown(header.map(str::to_owned)), inventory.groups.iter().map(group).map(shown), out)?;
    let header = ["NAMESPACE", "CLUSTER", "GROUPS", "COUNT", "MIN", "MAX"].map(str::to_owned);
    write_table(header.into(), inventory.totals.iter().map(|it| total(it).into()), out)
}

pub(super) fn summary(inventory: &Inventory) -> String {
    match inventory.groups.len() {
        0 => "Found no node group, pool entry or NodePool.".to_owned(),
        groups => {
            let clusters = counted(inventory.totals.len(), "cluster", "clusters");
            format!("Listed {} in {clusters}.", counted(groups, "group", "groups"))
        }
    }
}

fn write_table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>, out: &mut impl Write) -> Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    writeln!(out, "{}\n", table.trim_fmt())
}

fn group(group: &GroupRow) -> [String; 9] {
    [
        one_line(&group.namespace),
        or_dash(group.cluster.as_deref()),
        one_line(&group.name),
        if group.is_pool_entry() { "pool entry" } else { &group.kind }.to_owned(),
        fact(group.numbers.count.unwrap_or(Fact::Unset)),
        fact(group.numbers.min),
        fact(group.numbers.max),
        other_limits(group),
        group.prediction.as_ref().map(prediction).unwrap_or_default(),
    ]
}

fn other_limits(group: &GroupRow) -> String {
    let of_pool = group.pool_limits.iter().map(|it| format!("its pool: {} to {}", fact(it.min), fact(it.max)));
    let resources = group.limits.iter().filter(|(resource, _)| *resource != "nodes");
    let resources = resources.map(|(resource, limit)| format!("{}={}", one_line(resource), fact(limit.as_ref())));
    of_pool.chain(resources).collect::<Vec<_>>().join(",")
}

fn prediction(prediction: &PredictedNode) -> String {
    let capacity: Vec<_> = prediction.capacity.iter().map(|(name, amount)| format!("{name}={amount}")).collect();
    let parts = [("capacity", &capacity), ("labels", &prediction.labels), ("taints", &prediction.taints)];
    let added = prediction.policy_would_add.iter().flat_map(|it| {
        [("labels that the policy would add", &it.labels), ("taints that the policy would add", &it.taints)]
    });
    let line = |(what, items): (&str, &Vec<String>)| {
        format!("{what}: {}", or_dash(Some(items.join(",")).filter(|items| !items.is_empty())))
    };
    parts.into_iter().chain(added.filter(|(_, items)| !items.is_empty())).map(line).collect::<Vec<_>>().join("\n")
}

fn total(total: &TotalRow) -> [String; 6] {
    let folder = total.folder.as_ref().map(|folder| one_line(&format!(" (in {folder})")));
    [
        one_line(&total.namespace),
        or_dash(total.cluster.as_deref()) + &folder.unwrap_or_default(),
        total.groups.to_string(),
        fact(total.count.map_or(Fact::Unknown, Fact::Known)),
        fact(total.min.map_or(Fact::Unknown, Fact::Known)),
        fact(total.max.map_or(Fact::Unknown, Fact::Known)),
    ]
}

fn fact(fact: Fact<impl ToString>) -> String {
    match fact {
        Fact::Invalid => "invalid".to_owned(),
        Fact::Unknown => "?".to_owned(),
        _ => or_dash(fact.known()),
    }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| one_line(&value.to_string()))
}
