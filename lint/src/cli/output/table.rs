//! `--list`, as text.

use std::io::{Result, Write};

use comfy_table::{Table, presets};
use node_autoscaling_lint::{Group, Inventory, Prediction, Total};

use super::words::{counted, one_line};

pub(super) fn print(inventory: &Inventory, out: &mut impl Write) -> Result<()> {
    if inventory.groups.is_empty() {
        return Ok(());
    }
    let header = ["NAMESPACE", "CLUSTER", "NAME", "KIND", "COUNT", "MIN", "MAX", "PREDICTED FROM ZERO"];
    write_table(header, inventory.groups.iter().map(group), out)?;
    write_table(["NAMESPACE", "CLUSTER", "GROUPS", "COUNT", "MIN", "MAX"], inventory.totals.iter().map(total), out)
}

pub(super) fn summary(inventory: &Inventory) -> String {
    match inventory.groups.len() {
        0 => "Found no node group and no pool entry.".to_owned(),
        groups => {
            let clusters = counted(inventory.totals.len(), "cluster", "clusters");
            format!("Listed {} in {clusters}.", counted(groups, "group", "groups"))
        }
    }
}

fn write_table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    out: &mut impl Write,
) -> Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    writeln!(out, "{}\n", table.trim_fmt())
}

fn group(group: &Group) -> [String; 8] {
    [
        one_line(&group.namespace),
        or_dash(group.cluster.as_deref()),
        one_line(&group.name),
        if group.is_pool_entry() { "pool entry" } else { &group.kind }.to_owned(),
        or_dash(group.count),
        or_dash(group.min),
        or_dash(group.max),
        group.prediction.as_ref().map(prediction).unwrap_or_default(),
    ]
}

fn prediction(prediction: &Prediction) -> String {
    let capacity: Vec<_> = prediction.capacity.iter().map(|(name, amount)| format!("{name}={amount}")).collect();
    let parts = [("capacity", &capacity), ("labels", &prediction.labels), ("taints", &prediction.taints)];
    let line = |(what, items): (&str, &Vec<String>)| {
        format!("{what}: {}", or_dash(Some(items.join(",")).filter(|items| !items.is_empty())))
    };
    parts.map(line).join("\n")
}

fn total(total: &Total) -> [String; 6] {
    let folder = total.folder.as_ref().map(|folder| one_line(&format!(" (in {folder})")));
    [
        one_line(&total.namespace),
        or_dash(total.cluster.as_deref()) + &folder.unwrap_or_default(),
        total.groups.to_string(),
        or_dash(total.count),
        or_dash(total.min),
        or_dash(total.max),
    ]
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| one_line(&value.to_string()))
}
