//! The providers' reference.

use model::objects::infrastructure::{Machines, PoolKind};
use model::objects::providers::{PROVIDERS, ProvidedKind, Provider};

use crate::covers;

pub(super) fn page() -> String {
    let table = |rows_of: fn(&Provider) -> String| PROVIDERS.iter().map(|it| rows_of(it)).collect::<String>();
    include_str!("../../templates/providers.md")
        .replace("{kinds}\n", &table(|provider| provider.kinds.iter().map(|it| kind_row(provider, it)).collect()))
        .replace("{not_read}\n", &table(unread_fields_row))
        .replace("{pools}\n", &table(|provider| provider.pools.iter().map(pool_row).collect()))
        .replace("{accounts}\n", &table(accounts_row))
        .replace("{publishers}", &capacity_publishers().join(", "))
}

fn kind_row(provider: &Provider, kind: &ProvidedKind) -> String {
    let names = kind.names().collect::<Vec<_>>().join(", ");
    let versions = kind.versions.join(", ");
    let fields = kind.fields.iter().map(|field| format!("`{field}`")).collect::<Vec<_>>().join(", ");
    format!("| `{}` | {names} | {versions} | {fields} |\n", covers::name_for(provider))
}

fn unread_fields_row(provider: &Provider) -> String {
    list_row(provider, provider.not_read.iter().map(|(field, reason)| format!("`{field}` ({reason})")).collect())
}

fn accounts_row(provider: &Provider) -> String {
    let short_name = |account: &&str| format!("`{}`", account.trim_start_matches("system:serviceaccount:"));
    list_row(provider, provider.accounts.iter().map(short_name).collect())
}

/// A provider with no items has no row.
fn list_row(provider: &Provider, items: Vec<String>) -> String {
    if items.is_empty() {
        String::new()
    } else {
        format!("| `{}` | {} |\n", covers::name_for(provider), items.join(", "))
    }
}

fn pool_row(pool: &PoolKind) -> String {
    let has_machines = match pool.machines {
        Machines::Always => "always",
        Machines::Never => "never",
        Machines::Optional => "optional",
    };
    let mut labels_come_from = match pool.labels_field {
        Some(field) => format!("Its `spec.{field}`"),
        None => "Its bootstrap config".to_owned(),
    };
    if pool.machines != Machines::Never {
        labels_come_from += ", or the machine template";
    }
    format!("| {} | {has_machines} | {labels_come_from} |\n", pool.name)
}

fn capacity_publishers() -> Vec<String> {
    let publishers = PROVIDERS.iter().flat_map(|provider| provider.capacity_publishers);
    // vSphere has one kind in two API groups, and its users know the second as a mode.
    publishers.map(|kind| kind.replace(".vmware", " in supervisor mode")).collect()
}
