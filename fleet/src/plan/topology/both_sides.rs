//! A Cluster that is on both sides of the change, and the data that its patches read.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use model::document::pointer;
use serde_json::{Value, json};

use super::class::Class;
use super::classes::{self, Classes, Compared};
use super::part::Part;
use super::variables::{self, Variables};
use crate::Place;
use crate::plan::documents::{items, text};
use crate::plan::planner::Planner;

pub(super) struct Topology<'t> {
    pub planner: &'t Planner<'t>,
    pub classes: &'t Classes,
    pub found: [Option<&'t Class>; 2],
    pub compared: Rc<Compared>,
    pub variables: Variables,
    /// Whether its manifest and its variables are as they were, so that only the class can change a template.
    pub is_untouched: bool,
    /// `builtin.cluster`, before and after.
    pub builtin: [OnceCell<Value>; 2],
}

impl Topology<'_> {
    /// Few patches read `builtin`, and it costs more than the rest of a comparison.
    pub(super) fn data(&self, side: usize, part: &Part<'_>, with_builtin: bool) -> Cow<'_, Value> {
        let mut data = Cow::Borrowed(&self.variables.values[side]);
        for variable in items(&part.json["variables"]["overrides"]) {
            let (name, data) = (text(&variable["name"]), data.to_mut());
            data[name] = variable["value"].clone();
            let schema = self.found[side].map_or(&Value::Null, |class| &class.schema["properties"][name]);
            variables::fill_in_defaults(&mut data[name], schema);
        }
        if with_builtin {
            let (class, _) = classes::reference(part.cluster, self.planner);
            let cluster = self.builtin[side]
                .get_or_init(|| variables::of_cluster(part.cluster, self.planner.namespace(part.cluster), class));
            let builtin = &mut data.to_mut()["builtin"];
            *builtin = json!({});
            builtin["cluster"] = cluster.clone();
            builtin[part.holder.builtin()] =
                variables::of_part(part.cluster, part.json, part.class.map_or(&Value::Null, |it| it.metadata().1));
        }
        data
    }

    /// `None` for one that only the class gives a value.
    pub(super) fn place_of_variable(&self, parts: [&Part<'_>; 2], chain: &[String]) -> Option<Place> {
        let (name, cluster) = (chain.first()?, parts[1].cluster);
        if name == "builtin" {
            let is_version = chain.last().is_some_and(|it| it == "version");
            return Some(if is_version { cluster.place("/spec/topology/version") } else { parts[1].place("") });
        }
        let inside: String = chain[1..].iter().map(|step| format!("/{}", pointer::escape(step))).collect();
        let overridden = |part: &Part<'_>| {
            let at = position_of(&part.json["variables"]["overrides"], name)?;
            Some(part.place(&format!("/variables/overrides/{at}/value{inside}")))
        };
        let declared = |part: &Part<'_>| {
            let at = position_of(part.cluster.at("/spec/topology/variables"), name)?;
            Some(part.cluster.place(format!("/spec/topology/variables/{at}/value{inside}")))
        };
        overridden(parts[1])
            .or_else(|| overridden(parts[0]))
            .or_else(|| declared(parts[1]))
            .or_else(|| declared(parts[0]))
    }
}

pub(super) fn position_of(variables: &Value, name: &str) -> Option<usize> {
    items(variables).iter().position(|it| it["name"] == name)
}
