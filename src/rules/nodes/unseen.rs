//! Why a group's Nodes may have a label or a taint that the policy has not seen.

use model::objects::node_sources::{Sight, Source};
use model::objects::patched::WhyNotRun;
use model::objects::pool_entry::ClassState;
use model::text::Quoted;

use crate::rules::Context;

pub(super) struct Unseen {
    /// As in `KubeadmConfigTemplate "boot" was not found`.
    pub cause: String,
    pub weight: Weight,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    /// The settings leave it unread, or it is of a kind that the policy does not read.
    NotAsked,
    /// The writer could bring it about, and the object would never be judged again.
    Absent,
    /// The writer can do nothing about it, so it is no ground for a denial.
    NoFaultOfWriter,
}

impl Unseen {
    /// `None` if all that shapes the Nodes was read.
    pub(super) fn of(cx: &Context<'_, '_>) -> Option<Self> {
        // A GitOps tool tries all its objects in a dry run before it creates any.
        let absent = if cx.is_dry_run { Weight::NoFaultOfWriter } else { Weight::Absent };
        if let Some(class) = cx.object.class.filter(|_| !cx.object.is_complete()) {
            let (what, weight) = match class.state {
                ClassState::Unseen if cx.settings.lookups == Some(false) => ("was not read", Weight::NotAsked),
                ClassState::Unseen => ("could not be read", Weight::NoFaultOfWriter),
                ClassState::Missing => ("was not found", absent),
                ClassState::Found => ("has no such worker class", absent),
            };
            return Some(Self { cause: format!("ClusterClass {} {what}", Quoted(class.name)), weight });
        }
        let sources = cx.object.node_sources.as_deref()?;
        if sources.objects.is_empty() && sources.noted.is_none() && cx.object.kubelets.is_empty() {
            return Some(Self { cause: "no bootstrap config of it can be read".to_owned(), weight: Weight::NotAsked });
        }
        sources.objects.iter().find_map(|source| Self::of_source(cx, source, absent))
    }

    fn of_source(cx: &Context<'_, '_>, source: &Source<'_>, absent: Weight) -> Option<Self> {
        let (what, weight) = match &source.sight {
            Sight::NotLookedUp => ("was not read", Weight::NotAsked),
            Sight::Missing => ("was not found", absent),
            Sight::Unreadable => ("could not be read", Weight::NoFaultOfWriter),
            Sight::Unpatched(not_run) => {
                let (what, weight) = match not_run.cause {
                    WhyNotRun::TooMuchWork => ("takes too much work", Weight::Absent),
                    WhyNotRun::NotUnderstood => ("could not be run", Weight::NoFaultOfWriter),
                    WhyNotRun::External => ("is external", Weight::NoFaultOfWriter),
                };
                return Some(Self { cause: format!("the class's patch {} {what}", Quoted(not_run.patch)), weight });
            }
            Sight::Seen { object, .. } if cx.is_manifest && object.unreadable.iter().any(|it| it.is_templated) => {
                ("holds a placeholder", Weight::NoFaultOfWriter)
            }
            Sight::Seen { .. } => return None,
        };
        Some(Self { cause: format!("{} {} {what}", source.kind, Quoted(source.name)), weight })
    }
}
