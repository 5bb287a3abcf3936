//! The labels and taints that a bootstrap provider hands to kubelet.

use super::kind::Provider;
use crate::document::{Field, Path};
use crate::syntax::systemd;
use crate::syntax::taint::Taint;

#[derive(Default)]
pub(crate) struct Kubelet<'a> {
    pub labels: Vec<Flag<'a>>,
    pub taints: Vec<Flag<'a>>,
}

/// A field's share of a kubelet flag: a comma list, as kubelet receives it.
pub(crate) struct Flag<'a> {
    pub path: Path<'a>,
    pub value: String,
    /// Words that systemd cuts off the value.
    pub strays: Vec<String>,
}

/// The kubelets that a config sets up. The last is that of a joining machine.
pub(super) fn kubelets<'a>(provider: Provider, config: &Field<'a, '_>) -> Vec<Kubelet<'a>> {
    match provider {
        Provider::Kubeadm => {
            let phases = ["initConfiguration", "joinConfiguration"];
            phases.map(|phase| kubeadm(&config.at(&[phase, "nodeRegistration"]))).into()
        }
        Provider::Rke2 | Provider::K3s => vec![agent(&config.get("agentConfig"))],
    }
}

fn kubeadm<'a>(registration: &Field<'a, '_>) -> Kubelet<'a> {
    let args = registration.get("kubeletExtraArgs");
    let mut taints = extra_args(&args, "register-with-taints");
    // The flag replaces the list.
    if taints.is_empty() {
        let listed = registration.get("taints").items();
        taints.extend(listed.filter_map(|item| Some(Flag::verbatim(&item, taint(&item)?.to_string()))));
    }
    Kubelet { labels: extra_args(&args, "node-labels"), taints }
}

/// `kubeletExtraArgs` is a map in `v1beta1`, and a list of names and values in `v1beta2`.
fn extra_args<'a>(args: &Field<'a, '_>, name: &'static str) -> Vec<Flag<'a>> {
    let values = if args.is_list() {
        let named = args.named_items("name").filter(|arg| arg.get("name").string() == Some(name));
        named.map(|arg| arg.get("value")).collect()
    } else {
        vec![args.entry(name)]
    };
    let through_systemd = |field: Field<'a, '_>| {
        let systemd::Argument { value, strays } = systemd::read(field.string()?);
        Some(Flag { path: field.path, value, strays })
    };
    values.into_iter().filter_map(through_systemd).collect()
}

fn agent<'a>(config: &Field<'a, '_>) -> Kubelet<'a> {
    let flags = |list| {
        let items = config.get(list).items();
        items.filter_map(|item| Some(Flag::verbatim(&item, item.string()?.to_owned()))).collect()
    };
    Kubelet { labels: flags("nodeLabels"), taints: flags("nodeTaints") }
}

/// A taint written as a map; `None` if a part of it has the wrong type.
pub(super) fn taint<'a>(item: &Field<'a, '_>) -> Option<Taint<'a>> {
    let [key, value, effect] = ["key", "value", "effect"].map(|name| {
        let part = item.get(name);
        if part.is_set() { part.string() } else { Some("") }
    });
    item.map().and(Some(Taint { key: key?, value: value?, effect: effect? }))
}

impl<'a> Flag<'a> {
    fn verbatim(field: &Field<'a, '_>, value: String) -> Self {
        Self { path: field.path.clone(), value, strays: Vec::new() }
    }
}
