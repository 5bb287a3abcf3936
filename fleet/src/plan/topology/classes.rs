//! The classes of a plan. A thousand Clusters may share one, so each comparison is made once.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ptr;
use std::rc::Rc;

use model::rollout::{first_set, has_placeholder};
use model::text::Quoted;
use serde_json::{Value, json};

use super::class::{Class, LISTS, Part, Recipe};
use super::known_sizes::KnownSizes;
use super::templates::{Comparison, Found};
use crate::ObjectId;
use crate::plan::change::Cause;
use crate::plan::documents::{Document, items, text};
use crate::plan::draft::{Draft, Held};
use crate::plan::in_place::Parts;
use crate::plan::planner::{Planner, missing};

/// Those of an entry or a worker class that are not simply changed in place.
pub(super) const ENTRY_FIELDS_COMPARED: [&str; 6] =
    ["/replicas", "/variables", "/class", "/failureDomain", "/failureDomains", "/rollout/after"];
/// The further ones of a worker class or a class's control plane. Its metadata is compared by itself.
const CLASS_FIELDS_COMPARED: [&str; 7] =
    ["/metadata", "/template", "/bootstrap", "/infrastructure", "/machineInfrastructure", "/ref", "/templateRef"];

/// Two recipes, and all that their patches read.
type Question = ([*const Recipe; 2], String);

#[derive(Default)]
pub(in crate::plan) struct Classes {
    read: RefCell<HashMap<ObjectId, Rc<Class>>>,
    compared: RefCell<HashMap<[Option<ObjectId>; 2], Rc<Compared>>>,
    halves: RefCell<HashMap<[*const Part; 2], Rc<Halves>>>,
    pub(super) sizes: KnownSizes,
    answers: RefCell<HashMap<Question, Rc<[Found]>>>,
}

/// A Cluster's old class against its new one.
#[derive(Default)]
pub(super) struct Compared {
    pub is_same: bool,
    /// The first recipe whose template the change removed or misspelled.
    pub lost: Option<Rc<Recipe>>,
}

/// An entry's old worker class against its new one.
pub(super) struct Halves {
    pub has_same_recipes: [bool; 2],
    pub has_same_domains: bool,
    pub in_place: Vec<Cause>,
}

/// The class's namespace and name, and the pointer to that name.
pub(super) fn reference<'c>(cluster: &'c Document, planner: &'c Planner<'_>) -> ([&'c str; 2], &'static str) {
    let (pointer, name) = first_set(&cluster.json, &["/spec/topology/classRef/name", "/spec/topology/class"]);
    let namespace = first_set(&cluster.json, &["/spec/topology/classRef/namespace", "/spec/topology/classNamespace"]).1;
    ([namespace.as_str().filter(|it| !it.is_empty()).unwrap_or(planner.namespace(cluster)), text(name)], pointer)
}

impl Classes {
    pub(super) fn of(&self, cluster: &Document, planner: &Planner<'_>) -> Option<Rc<Class>> {
        let ([namespace, name], _) = reference(cluster, planner);
        let document = planner.documents.find([planner.api_group, "ClusterClass", namespace, name], cluster.id)?;
        let mut read = self.read.borrow_mut();
        Some(Rc::clone(read.entry(document.id).or_insert_with(|| Rc::new(Class::read(document, &planner.documents)))))
    }

    pub(super) fn compare(&self, classes: [Option<&Class>; 2], planner: &Planner<'_>) -> Rc<Compared> {
        let compare = || match classes {
            [Some(old), Some(new)] => Compared { is_same: old.is_same(new), lost: lost_template([old, new], planner) },
            [old, new] => Compared { is_same: old.or(new).is_none(), lost: None },
        };
        let key = classes.map(|class| class.map(|it| it.document.id));
        Rc::clone(self.compared.borrow_mut().entry(key).or_insert_with(|| Rc::new(compare())))
    }

    pub(super) fn compare_halves(&self, [old, new]: [&Part; 2], classes: [&Class; 2]) -> Rc<Halves> {
        let compare = || {
            let (objects, within, mut draft) = (classes.map(|it| &it.document), "in the class, ", Draft::default());
            let (field, metadata) = new.metadata();
            Parts { values: [old.metadata().1, metadata], objects, pointer: &[&new.pointer, field].concat(), within }
                .add_differences(&[], &mut draft);
            Parts { values: [&old.json, &new.json], objects, pointer: &new.pointer, within }
                .add_differences(&[&ENTRY_FIELDS_COMPARED[..], &CLASS_FIELDS_COMPARED].concat(), &mut draft);
            Rc::new(Halves {
                has_same_recipes: [0, 1].map(|at| old.recipes[at].is_same(&new.recipes[at])),
                has_same_domains: ["failureDomain", "failureDomains"].iter().all(|it| old.json[it] == new.json[it]),
                in_place: draft.into_causes(),
            })
        };
        Rc::clone(self.halves.borrow_mut().entry([old, new].map(ptr::from_ref)).or_insert_with(compare))
    }

    pub(super) fn answer(&self, comparison: &Comparison<'_>) -> Rc<[Found]> {
        let inputs =
            |side: usize| comparison.recipes[side].steps.iter().map(move |step| step.inputs(comparison.data[side]));
        let question =
            (comparison.recipes.map(ptr::from_ref), inputs(0).chain(inputs(1)).collect::<Value>().to_string());
        Rc::clone(self.answers.borrow_mut().entry(question).or_insert_with(|| comparison.run().into()))
    }

    /// The topology controller does nothing for a Cluster until it has the class and all of its templates.
    pub(super) fn add_what_is_missing(
        &self,
        clusters: [&Document; 2],
        classes: [Option<&Class>; 2],
        compared: &Compared,
        planner: &Planner<'_>,
        whole: &mut Draft,
    ) {
        let (([namespace, name], pointer), cluster) = (reference(clusters[1], planner), clusters[1]);
        let stalls = "so Cluster API stops work on this Cluster";
        match classes {
            [Some(old), None] => {
                let is_moved = [namespace, name] != reference(clusters[0], planner).0;
                let is_elsewhere = name.contains("${")
                    || (is_moved && planner.input.live.stored("ClusterClass", namespace, name).is_some());
                let is_kept = !is_moved && !planner.is_deleted(&old.document);
                if !planner.input.snapshots.after.gaps.may_hide_objects()
                    && !is_elsewhere
                    && !is_kept
                    && !name.is_empty()
                {
                    let message = format!("{}, {stalls}", missing(&json!({ "kind": "ClusterClass", "name": name })));
                    whole.stall(Held::Everything, cluster.place(pointer), message);
                }
            }
            [_, Some(class)] => {
                if let Some(recipe) = &compared.lost {
                    let place = class.document.place(format!("{}/name", recipe.pointer));
                    whole.stall(
                        Held::Everything,
                        place,
                        format!("the class's {}, {stalls}", missing(&recipe.reference)),
                    );
                }
                if let Some((pointer, name)) = unknown_worker_class(cluster, class) {
                    whole.hold(Held::Everything, cluster.place(pointer), no_worker_class(class, name));
                }
            }
            _ => {}
        }
    }
}

pub(super) fn no_worker_class(class: &Class, name: &str) -> String {
    format!("{} has no worker class {}, so Cluster API refuses the change", class.document.title(), Quoted(name))
}

fn unknown_worker_class<'c>(cluster: &'c Document, class: &Class) -> Option<(String, &'c str)> {
    LISTS.into_iter().find_map(|(holder, list)| {
        let names = items(&cluster.at("/spec/topology/workers")[list]).iter().map(|it| &it["class"]);
        let (at, name) =
            names.enumerate().find(|(_, name)| class.part(holder, text(name)).is_none() && !has_placeholder(name))?;
        Some((format!("/spec/topology/workers/{list}/{at}/class"), text(name)))
    })
}

/// A reference that leads nowhere is a fault only if the base kept such templates among its manifests.
fn lost_template([old, new]: [&Class; 2], planner: &Planner<'_>) -> Option<Rc<Recipe>> {
    let (found, absent): (Vec<_>, Vec<_>) = old.recipes.iter().partition(|it| it.template.is_some());
    let by_kind: HashMap<_, _> = found.into_iter().map(|it| (it.kind(), &it.reference)).collect();
    let absent: HashSet<_> = absent.into_iter().map(|it| (it.kind(), text(&it.reference["name"]))).collect();
    let is_lost = |recipe: &&Rc<Recipe>| {
        let earlier = by_kind.get(recipe.kind()).copied().unwrap_or(&Value::Null);
        recipe.template.is_none()
            && !absent.contains(&(recipe.kind(), text(&recipe.reference["name"])))
            && planner.is_lost([earlier, &recipe.reference], [&old.document, &new.document])
    };
    new.recipes.iter().find(is_lost).cloned()
}
