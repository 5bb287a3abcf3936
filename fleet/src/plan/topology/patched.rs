//! What becomes of one part's templates.

use std::cell::OnceCell;

use model::document::pointer;
use model::rollout::{self, Defaults};
use model::text::Quoted;
use serde_json::Value;

use super::both_sides::{Topology, position_of};
use super::class::{self, Class};
use super::part::Part;
use super::templates::{Comparison, Found};
use super::{classes, variables};
use crate::plan::change::Effect;
use crate::plan::documents::text;
use crate::plan::draft::{Draft, replacement};

impl Topology<'_> {
    pub(super) fn add_templates(
        &self,
        parts: [&Part<'_>; 2],
        classes: [&Class; 2],
        halves: [&class::Part; 2],
        draft: &mut Draft,
    ) {
        let reads_builtin = halves.iter().flat_map(|it| &it.recipes).any(|it| it.uses("builtin"));
        let data = OnceCell::new();
        let [old_name, name] = parts.map(|it| text(&it.json["class"]));
        for at in 0..2 {
            let recipes = halves.map(|it| &*it.recipes[at]);
            if self.is_untouched && !reads_builtin && self.classes.compare_halves(halves, classes).has_same_recipes[at]
            {
                continue;
            }
            let data = data.get_or_init(|| [0, 1].map(|side| self.data(side, parts[side], reads_builtin)));
            let comparison = Comparison {
                classes: classes.map(|it| &it.document),
                recipes,
                data: data.each_ref().map(|it| &**it),
                holder: parts[1].holder,
                read_yaml: self.planner.input.read_yaml,
            };
            let answer = self.classes.answer(&comparison);
            draft.extend(answer.iter().cloned().map(|Found { mut cause, variable }| {
                if old_name != name {
                    cause.message =
                        format!("class changes from {} to {}: {}", Quoted(old_name), Quoted(name), cause.message);
                    cause.place = parts[1].place("/class");
                }
                cause.place = variable.and_then(|chain| self.place_of_variable(parts, &chain)).unwrap_or(cause.place);
                cause
            }));
            for name in self.variables.kept_defaults.iter().filter(|name| recipes[1].uses(name)) {
                let place = position_of(&classes[1].document.spec()["variables"], name).unwrap_or_default();
                let message = format!(
                    "the variable {} has another default, but the Cluster keeps the one that it stored",
                    Quoted(name)
                );
                draft.add(Effect::InPlace, classes[1].document.place(format!("/spec/variables/{place}")), message);
            }
        }
    }

    /// Any value that a patch can read may then replace machines.
    pub(super) fn add_without_class(&self, parts: [&Part<'_>; 2], draft: &mut Draft) {
        let [before, after] = [0, 1].map(|side| {
            let mut data = self.data(side, parts[side], true).into_owned();
            let own = &mut data["builtin"][parts[side].holder.builtin()];
            own.as_object_mut().into_iter().for_each(|own| own.retain(|key, _| key == "class"));
            data["builtin"]["cluster"]["topology"]["version"].take();
            data
        });
        let (([_, class], pointer), new) = (classes::reference(parts[1].cluster, self.planner), parts[1]);
        let differences = rollout::compare("/topology/variables/value", &before, &after, Defaults::Known);
        let first = differences.first().map(|it| &*it.inside);
        let [from, to] = [&before, &after].map(|data| first.and_then(|it| data.pointer(it)).unwrap_or(&Value::Null));
        let (place, what) = match first {
            Some(first) if first.starts_with("/builtin/cluster/topology") => {
                (new.cluster.place(pointer), format!("the class {}", rollout::describe("/class", from, to)))
            }
            Some(first) if first == format!("/builtin/{}/class", new.holder.builtin()) => {
                (new.place("/class"), format!("class {}", rollout::describe("/class", from, to)))
            }
            _ if !self.compared.is_same => (new.cluster.place(pointer), "the class comes or goes".to_owned()),
            Some(first) => {
                let chain: Vec<_> = pointer::steps(first).collect();
                let place = self.place_of_variable(parts, &chain).unwrap_or_else(|| new.place(""));
                (place, variables::describe(&chain, from, to))
            }
            None => return,
        };
        let doubt = format!("the manifests do not have its templates in ClusterClass {} on both sides", Quoted(class));
        draft.extend([replacement(place, what, Some(&doubt))]);
    }
}
