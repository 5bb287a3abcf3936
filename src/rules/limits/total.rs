//! What all the groups of one namespace may reach together.

use model::document::Path;
use model::objects::keys::capacity;
use model::objects::limits::parse_count;
use model::objects::pool_entry::MadeBy;
use model::syntax::quantity::Quantity;
use model::syntax::resource::CPU;

use crate::rules::{Context, Observation, Report, patches, rule};
use crate::totals::{Amount, Part, Share, Sum};

rule! {
    /// The groups of a namespace could outgrow `limits.total` together.
    ///
    /// A node group or a pool entry counts with its max size, or with its count if that is higher. For a resource, that
    /// is multiplied by what its capacity annotations say of one Node. A pool entry and the group that is made of it
    /// count once. A MachinePool that its cloud scales counts with that pool's max size, which needs `lookups: true`. A
    /// ClusterClass is held to the total through the Clusters of its own namespace.
    ///
    /// All NodePools count as one namespace. Each counts with its `limits`, and must have one for each resource in the
    /// setting. A static pool counts with its `replicas`.
    ///
    /// Only a write that raises something makes the policy list the other groups. Lowering always passes, and so does
    /// scaling within a group's limits. If a part of the sum is not known, the writer is warned of that, unless the known
    /// parts are already too much. [Writes that race](fleet.md#writes-that-race) can pass the total.
    CEILING = ceiling {
        id: "total-ceiling",
        default: Deny,
        judges: [NodeGroup, PoolEntry, Scale, InfrastructurePool, NodePool],
        needs: [InfrastructurePool, ScaledGroup],
        turned_on_by: |settings| settings.limits.totals().next().is_some()
    }
}

/// One resource of one group.
struct Check<'c> {
    cx: &'c Context<'c, 'c>,
    share: Share<'c>,
    resource: &'c str,
    /// The resource's position among those that have a total.
    at: usize,
    ceiling: Quantity,
}

/// A number that says how many Nodes a group may get.
struct Size<'s> {
    name: &'static str,
    path: Path<'s>,
    count: i32,
}

fn ceiling(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(share) = cx.total.filter(|_| cx.is_readable) else { return };
    for (resource, ceiling) in cx.settings.limits.totals() {
        let check = Check { cx, share, resource, at: share.position_of(resource), ceiling };
        match share.part.amount(check.at) {
            amount if share.part.is_worker_class() => check.inherited(amount, report),
            Amount::Known(amount) => check.known(amount, report),
            Amount::Unlimited => check.unlimited(report),
            Amount::NotStated => check.not_stated(report),
        }
    }
    patches::not_run(cx, |patch| patch.writes_sizes, "limits.total", report);
    if let Some(group) = cx.object.scalable.as_ref().filter(|_| share.part.has_unseen_limits()) {
        report.unchecked(
            &group.replicas.path,
            format_args!("the cloud scales this pool, by limits that were not read, so limits.total may not hold."),
            format_args!("Create its infrastructure pool first, and set lookups: true."),
        );
    }
}

impl<'c> Check<'c> {
    fn known(&self, amount: Quantity, report: &mut Report<'_>) {
        let Some(stored) = self.stored_amount().filter(|stored| amount > *stored) else { return };
        let sum = self.share.sum(self.at);
        if sum.amount > self.ceiling && sum.is_raised {
            self.deny(sum, &self.remedy(stored.max(amount - (sum.amount - self.ceiling))), report);
        } else if let Some(gap) = &sum.gap {
            report.warn_once(
                self.cx.object,
                Observation::new(
                    &self.path(),
                    &[gap],
                    format_args!("{gap}, so limits.total may not hold."),
                    format_args!("See that the sum is within it."),
                ),
            );
        }
    }

    /// An entry may say what its Nodes have where its worker class does not, so more Nodes are always a raise.
    fn inherited(&self, amount: Amount, report: &mut Report<'_>) {
        let (Share { part, old, .. }, resource) = (self.share, self.resource);
        let has_more = |old: &Part| match (amount, old.amount(self.at)) {
            (Amount::Known(amount), Amount::Known(stored)) if amount > stored => true,
            _ => part.nodes() > old.nodes(),
        };
        let Some(sum) = old.is_none_or(has_more).then(|| self.share.sum(self.at)) else { return };
        if sum.amount > self.ceiling && sum.is_raised {
            let remedy = format!("Leave this worker class as it was, or first lower the {resource} of other groups.");
            self.deny(sum, &remedy, report);
        }
    }

    fn deny(&self, sum: &Sum, remedy: &str, report: &mut Report<'_>) {
        let (resource, parts) = (self.resource, &sum.largest_parts);
        let groups = if self.is_of_node_pool() { "all NodePools" } else { "the namespace's groups" };
        let [total, most] = [sum.amount, self.ceiling].map(|it| it.text_for(resource));
        report.add(Observation {
            is_worse: true,
            ..Observation::new(
                &self.path(),
                &[resource, &total],
                format_args!(
                    "{groups} could reach {total} {resource} ({parts}), above the total of {most} (limits.total)."
                ),
                format_args!("{remedy}"),
            )
        });
    }

    /// `None` if it had no end.
    fn stored_amount(&self) -> Option<Quantity> {
        let Some(old) = self.share.old else { return Some(Quantity::ZERO) };
        match old.amount(self.at) {
            Amount::Known(amount) => Some(amount),
            Amount::Unlimited => None,
            // To say what a Node has makes no group larger.
            Amount::NotStated => Some(self.share.part.each_node(self.at).unwrap_or_default().times(old.nodes().into())),
        }
    }

    fn unlimited(&self, report: &mut Report<'_>) {
        let resource = self.resource;
        let is_stored = self.share.old.is_some_and(|old| old.amount(self.at) == Amount::Unlimited);
        // Any limit is a step down for a stored pool, so only a new fault needs the sum.
        let taken = if is_stored { Quantity::ZERO } else { self.share.sum(self.at).amount };
        let room = (self.ceiling - taken).max(Quantity::ZERO).text_for(resource);
        report.add(Observation {
            is_worse: true,
            ..Observation::new(
                &self.path(),
                &[],
                format_args!("with no limit on {resource}, this pool can outgrow the total (limits.total)."),
                format_args!("Add {resource}: \"{room}\", or less."),
            )
            .stored_if(is_stored)
        });
    }

    /// A Scale is not told again what the writer of its group was told.
    fn not_stated(&self, report: &mut Report<'_>) {
        let (object, resource) = (self.cx.object, self.resource);
        let key = format!("{}/{}", capacity::DOMAIN, capacity::name_for(resource).unwrap_or(CPU));
        let remedy = match object.scalable.as_ref().filter(|group| !group.annotations().contains(&key)) {
            Some(_) => format!("Add the annotation {key}."),
            None => "See that the sum is within it.".to_owned(),
        };
        // A limit that is no quantity has a rule of its own.
        let is_unreadable =
            object.node_pool.as_ref().and_then(|it| it.limit(resource)).is_some_and(|it| it.amount.is_none());
        if object.scale.is_none() && !is_unreadable {
            report.add(Observation {
                details: &[resource],
                ..Observation::new(
                    &self.path(),
                    &[],
                    format_args!(
                        "nothing says how much {resource} this group can reach, so limits.total may not hold."
                    ),
                    format_args!("{remedy}"),
                )
                .only_a_warning()
            });
        }
    }

    fn is_of_node_pool(&self) -> bool {
        self.cx.object.node_pool.is_some() || self.cx.object.static_count().is_some()
    }

    fn name_of_count(&self) -> &'static str {
        let is_ranchers = self.cx.object.entry.is_some_and(|entry| matches!(entry.made_by, MadeBy::Provider { .. }));
        if is_ranchers { "quantity" } else { "replicas" }
    }

    /// The limit, or the highest of the numbers that make its size.
    fn path(&self) -> Path<'c> {
        let object = self.cx.object;
        if let Some(pool) = object.node_pool.as_ref().filter(|pool| !pool.is_static()) {
            return pool.limits_path.key(self.resource);
        }
        let highest = self.sizes().into_iter().max_by_key(|size| size.count).map(|size| size.path);
        let fallback = object
            .scalable
            .as_ref()
            .filter(|_| !object.is_worker_class())
            .map(|group| group.replicas.path)
            .or(object.source.map(|(root, _)| root));
        highest.or(fallback).expect("every object that is judged has a source")
    }

    /// Those that are written. Of equal ones, the last says most.
    fn sizes(&self) -> Vec<Size<'c>> {
        let object = self.cx.object;
        let mut sizes = Vec::new();
        let mut add = |name, path, count: Option<i32>| sizes.extend(count.map(|count| Size { name, path, count }));
        if let Some(limits) = object.limits() {
            add("min size", limits.min.path, limits.min.count);
        }
        if let Some(count) = object.count().or(object.static_count()) {
            add(self.name_of_count(), count.path, count.value.filter(|_| count.is_set || object.scale.is_some()));
        }
        if let Some(group) = &object.scalable {
            let path = group.annotations().path_of(group.kind.default_replicas_key());
            add(
                "default-replicas",
                path,
                group.default_replicas().and_then(parse_count).filter(|_| !group.replicas.is_set),
            );
            let of_pool = object.pool.found().and_then(|pool| pool.limits.as_ref()?.max.count);
            let is_counted = |max: &i32| *max == self.share.part.nodes() && !group.limits.max.is_set;
            add("the infrastructure pool's max size", group.replicas.path, of_pool.filter(is_counted));
        }
        for (path, size) in object.patched.iter().flat_map(|patched| &patched.max_sizes) {
            add("the max size that the class's patch writes", *path, Some(*size));
        }
        if let Some(limits) = object.limits() {
            add("max size", limits.max.path, limits.max.count);
        }
        sizes
    }

    /// `room` is the most that this group may have.
    fn remedy(&self, room: Quantity) -> String {
        let Some(each) = self.share.part.each_node(self.at) else {
            return format!("Write \"{}\" or less, or lower another pool.", room.text_for(self.resource));
        };
        let most = room.divided_by(each);
        let has_max = self.cx.object.limits().is_some_and(|limits| limits.max.is_set);
        if most == 0 && has_max {
            return "No Node of this group fits, so lower another group first.".to_owned();
        }
        let mut names: Vec<_> = self.sizes().iter().filter(|size| size.count > most).map(|size| size.name).collect();
        if names.is_empty() {
            names.push(self.name_of_count());
        }
        format!("Set {} to {most} or less, or lower another group.", names.join(" and "))
    }
}
