//! The most that one group can reach. It holds nothing of the object, so a census outlives a request.

use model::nodes::capacity::NodeCapacity;
use model::objects::Object;
use model::objects::identity::Identity;
use model::objects::infrastructure::InfrastructurePool;
use model::objects::keys::GroupKind;
use model::objects::limits::parse_count;
use model::objects::node_pool::NodePool;
use model::syntax::quantity::Quantity;
use model::syntax::resource::NODES;
use model::text::Escaped;

use crate::settings::Settings;

/// Longer names are cut in messages.
const NAME_LENGTH: usize = 63;

#[derive(Clone)]
pub(crate) struct Part {
    /// The object that it is, or that it is an entry of.
    pub holder: Holder,
    /// Set for a pool entry, and for a group that was made of one.
    pub entry: Option<Entry>,
    /// Its count, or the default.
    pub count: i32,
    /// Its max size, or 0.
    max: i32,
    pub cloud_pool: Option<CloudPool>,
    /// For each resource that has a total.
    rates: Vec<Rate>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Holder {
    pub kind: String,
    pub name: String,
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// Tells it from the other entries of the namespace.
    key: String,
    /// As in `shop/gpu`.
    name: String,
    /// False for the group that was made of it.
    pub is_itself: bool,
    pub declares_count: bool,
}

/// The provider's pool behind a MachinePool.
#[derive(Clone)]
pub(crate) struct CloudPool {
    pub holder: Holder,
    /// Whether the MachinePool says that the cloud sets its count.
    is_said_to_scale: bool,
    /// The most Nodes that the cloud gives it unasked. `None` until the pool has been read.
    max: Option<i32>,
}

#[derive(Clone, Copy)]
enum Rate {
    EachNode(Quantity),
    /// It goes by the number of Nodes, and nothing says what one has.
    Unstated,
    /// A NodePool's limit.
    Whole(Amount),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    Known(Quantity),
    /// A NodePool has no limit on it.
    Unlimited,
    NotStated,
}

impl Part {
    /// `None` for what is no group. `default_count` is asked only of a group that gives no count.
    pub(crate) fn of(
        object: &Object<'_>,
        identity: Identity<'_>,
        resources: &[String],
        settings: &Settings,
        default_count: &mut dyn FnMut() -> i32,
    ) -> Option<Self> {
        let holder = Holder { kind: identity.kind.to_owned(), name: identity.name.to_owned() };
        if let Some(pool) = &object.node_pool {
            let rates = resources.iter().map(|resource| Rate::of_node_pool(pool, resource, settings)).collect();
            let count = pool.replicas.value.unwrap_or_default();
            return Some(Self { holder, entry: None, count, max: 0, cloud_pool: None, rates });
        }
        let group = object.scalable.as_ref()?;
        let rate = |resource: &String| match NodeCapacity::of(Some(group.annotations()), resource) {
            Some(capacity) => Rate::EachNode(capacity.amount.max(Quantity::ZERO)),
            None => Rate::Unstated,
        };
        let entry = object.entry.map(|entry| entry.name).or_else(|| object.made_from_entry()).map(|name| {
            let name = format!("{}/{name}", identity.cluster.unwrap_or_default());
            let key = format!("{} {name}", group.kind.name());
            Entry { key, name, is_itself: object.entry.is_some(), declares_count: group.replicas.is_set }
        });
        let reference = group.infrastructure_reference.filter(|_| group.kind == GroupKind::MachinePool);
        let mut cloud_pool = reference.map(|reference| CloudPool {
            holder: Holder { kind: reference.kind.to_owned(), name: reference.name.unwrap_or_default().to_owned() },
            is_said_to_scale: group.is_scaled_by_cloud(),
            max: None,
        });
        if let Some((cloud_pool, found)) = cloud_pool.as_mut().zip(object.pool.found()) {
            cloud_pool.follow(found);
        }
        let patched = object.patched.iter().flat_map(|patched| &patched.max_sizes).map(|(_, size)| *size);
        let max = patched.chain(group.limits.max.count).max();
        let written = group.replicas.value.or_else(|| parse_count(group.default_replicas()?));
        Some(Self {
            holder,
            entry,
            // A group with limits starts within them.
            count: written.unwrap_or_else(|| if max.is_some() { 0 } else { default_count() }).max(0),
            max: max.unwrap_or_default(),
            cloud_pool,
            rates: resources.iter().map(rate).collect(),
        })
    }

    /// The most Nodes that it can get with no further write.
    pub(crate) fn nodes(&self) -> i32 {
        self.count.max(self.max).max(self.cloud_pool.as_ref().and_then(|pool| pool.max).unwrap_or_default())
    }

    /// Whether the cloud may make it larger than [`nodes`](Self::nodes), by limits that were not read.
    pub(crate) fn has_unseen_limits(&self) -> bool {
        self.cloud_pool.as_ref().is_some_and(|pool| pool.is_said_to_scale && pool.max.is_none())
    }

    pub(crate) fn amount(&self, resource: usize) -> Amount {
        match self.rates[resource] {
            Rate::EachNode(each) => Amount::Known(each.times(self.nodes().into())),
            Rate::Unstated if self.nodes() == 0 => Amount::Known(Quantity::ZERO),
            Rate::Unstated => Amount::NotStated,
            Rate::Whole(amount) => amount,
        }
    }

    /// `None` for a NodePool's limit, and where it is not stated.
    pub(crate) fn each_node(&self, resource: usize) -> Option<Quantity> {
        if let Rate::EachNode(each) = self.rates[resource] { Some(each) } else { None }
    }

    pub(crate) fn is_worker_class(&self) -> bool {
        self.holder.kind == "ClusterClass"
    }

    /// Empty unless it is a pool entry, or was made of one.
    pub(super) fn entry_key(&self) -> &str {
        self.entry.as_ref().map_or("", |entry| &entry.key)
    }

    pub(super) fn name(&self) -> Escaped<'_> {
        let name = self.entry.as_ref().map_or(&self.holder.name, |entry| &entry.name);
        // With a `generateName`, it gets its name only after admission.
        Escaped(if name.is_empty() { "this one" } else { name }, NAME_LENGTH)
    }
}

impl CloudPool {
    pub(crate) fn follow(&mut self, pool: &InfrastructurePool<'_>) {
        let max = pool.limits.as_ref().and_then(|limits| limits.max.count);
        self.max = Some(max.filter(|_| self.is_said_to_scale || pool.scales_itself).unwrap_or_default());
    }
}

impl Rate {
    fn of_node_pool(pool: &NodePool<'_>, resource: &str, settings: &Settings) -> Self {
        let can_limit_nodes = settings.karpenter_version.as_ref().is_none_or(|version| !version.is_before(1, 11));
        match pool.limit(resource) {
            _ if pool.is_static() && resource == NODES => Self::EachNode(Quantity::ONE),
            _ if pool.is_static() => Self::Unstated,
            _ if resource == NODES && !can_limit_nodes => Self::Whole(Amount::NotStated),
            // A negative limit launches nothing, and makes no room for other pools.
            Some(limit) => {
                Self::Whole(limit.amount.map_or(Amount::NotStated, |it| Amount::Known(it.max(Quantity::ZERO))))
            }
            None => Self::Whole(Amount::Unlimited),
        }
    }
}
