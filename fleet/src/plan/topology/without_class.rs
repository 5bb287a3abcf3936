//! An entry whose class the manifests lack on some side. Any value that a patch can read may then replace machines.

use model::Change;
use model::document::pointer;
use model::go_template::FieldChain;
use model::patches::builtin;
use model::rollout::{self, FieldDefaults, ValueChange};
use serde_json::Value;

use super::cluster::ResolvedEntry;
use super::cluster_update::ClusterUpdate;
use super::{patch_data, variables};
use crate::Sourced;
use crate::plan::outcome::Cause;
use crate::plan::outcome::cause::{FieldEdit, Trigger, Uncertainty};

/// The field by which an entry names its worker class. Its value may be printed, as may that of any class's name.
const CLASS: &str = "/class";

/// The cause for the first such value that has changed.
pub(super) fn cause(update: &ClusterUpdate<'_>, entries: Change<&ResolvedEntry<'_>>) -> Option<Sourced<Cause>> {
    let Sourced { value: trigger, place } = trigger(update, entries)?;
    let name = entries.after.cluster.spec.class().name.to_owned();
    Some(Cause::Rollout { trigger, doubt: Some(Uncertainty::ClassOutOfSight { name }) }.at(place))
}

fn trigger(update: &ClusterUpdate<'_>, entries: Change<&ResolvedEntry<'_>>) -> Option<Sourced<Trigger>> {
    let new = entries.after;
    let comes_or_goes = || Sourced { value: Trigger::ClassComesOrGoes, place: new.cluster.place_of_class_name() };
    let data = entries.zip_with(update.variables.values.as_ref(), data_to_compare);
    let differences = rollout::compare("", data.as_ref(), FieldDefaults::Known);
    let Some(first) = differences.first() else { return (!update.has_same_class).then(comes_or_goes) };

    let values = data.as_ref().map(|data| data.pointer(&first.inside).unwrap_or(&Value::Null));
    let chain: FieldChain = pointer::steps(&first.inside).collect();
    let names: Vec<_> = chain.iter().map(String::as_str).collect();
    Some(match names[..] {
        [builtin::NAME, "cluster", "topology", ..] => Sourced {
            value: Trigger::OtherClass(ValueChange::of(CLASS, values)),
            place: new.cluster.place_of_class_name(),
        },
        [builtin::NAME, _holder, "class"] => {
            let edit = FieldEdit { pointer: CLASS.to_owned(), change: ValueChange::of(CLASS, values) };
            Sourced { value: Trigger::Field(edit), place: new.place_of_worker_class() }
        }
        _ if !update.has_same_class => comes_or_goes(),
        _ => {
            let place = patch_data::place_of_variable(entries, &chain).unwrap_or_else(|| new.whole());
            let input = variables::as_changed_input(chain, values);
            Sourced { value: Trigger::Patches { input, result: None }, place }
        }
    })
}

/// What patches can read, less what is planned by itself: the version, and all of the entry but its worker class.
fn data_to_compare(entry: &ResolvedEntry<'_>, variables: &Value) -> Value {
    let mut data = patch_data::with_builtin(entry, variables);
    let builtin = &mut data[builtin::NAME];
    builtin["cluster"]["topology"]["version"].take();
    if let Some(of_entry) = builtin[entry.view.holder.builtin_name()].as_object_mut() {
        of_entry.retain(|name, _| name == "class");
    }
    data
}
