//! What happens to a group, or to many alike, in one line.

use fleet::plan::{Effect, Machines};

use crate::report::{Change, counted};

/// A sum of numbers, of which some may not be known.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub known: usize,
    pub is_open: bool,
}

impl Sum {
    pub(super) fn of<'c>(changes: impl IntoIterator<Item = &'c Change>, part: fn(&Machines) -> Option<i32>) -> Self {
        changes.into_iter().map(|it| part(&it.machines)).fold(Self::default(), |sum, count| Self {
            known: sum.known.saturating_add(count.unwrap_or_default().try_into().unwrap_or_default()),
            is_open: sum.is_open || count.is_none(),
        })
    }

    /// As in `3 machines`, or `3 or more machines`. `None` if nothing is known.
    fn counted(self, thing: &str) -> Option<String> {
        match self {
            Self { known: 0, is_open: true } => None,
            Self { known, is_open: true } => Some(format!("{known} or more {thing}s")),
            Self { known, .. } => Some(counted(known, thing, &format!("{thing}s"))),
        }
    }
}

pub(super) fn mark(effects: &[Effect]) -> char {
    match effects.first() {
        Some(Effect::Delete | Effect::Shrink) => '-',
        Some(Effect::Create | Effect::Grow) => '+',
        Some(Effect::Replace) => '!',
        Some(Effect::Unknown) => '?',
        Some(Effect::Stalls) => '#',
        _ => '~',
    }
}

/// The changes have the same effects and the same pace.
pub(super) fn headline(changes: &[&Change]) -> String {
    let first = changes[0];
    let thing = if first.kind == "NodePool" { "Node" } else { "machine" };
    let sum = |part| Sum::of(changes.iter().copied(), part).counted(thing);
    let (added, replaced, deleted) = (sum(|it| it.added), sum(|it| it.replaced), sum(|it| it.deleted));
    let [from, to] =
        [first.before, first.after].map(|size| size.and_then(|it| it.count).filter(|_| changes.len() == 1));
    let counts = from.zip(to).map(|(from, to)| format!(" from {from} to {to}")).unwrap_or_default();
    let some = |count: &Option<String>| count.clone().unwrap_or_else(|| format!("{thing}s"));

    let phrase = |effect: &Effect| match effect {
        Effect::Delete => format!("deleted, with its {}", some(&deleted)),
        Effect::Create => added.as_ref().map_or("created".to_owned(), |added| format!("created with {added}")),
        Effect::Replace => {
            let pace = first.pace.as_ref().map(|pace| format!(", {pace}")).unwrap_or_default();
            format!("{} replaced{pace}", some(&replaced))
        }
        Effect::Shrink => format!("shrinks{counts}: {} deleted", some(&deleted)),
        Effect::Grow => format!("grows{counts}: {} added", some(&added)),
        Effect::Unknown if first.effects.len() > 1 => "not all is known".to_owned(),
        Effect::Unknown => "unknown".to_owned(),
        Effect::Stalls if first.effects[0] == Effect::Stalls => "stalls: nothing happens yet".to_owned(),
        Effect::Stalls => "the rest stalls".to_owned(),
        Effect::Limits => "new limits".to_owned(),
        Effect::InPlace if first.effects.len() > 1 => "changed in place".to_owned(),
        Effect::InPlace => format!("its {thing}s stay"),
    };
    first.effects.iter().map(phrase).collect::<Vec<_>>().join("; ")
}
