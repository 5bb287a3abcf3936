//! A NodePool's requirements, which Karpenter intersects with each other and with its labels.

use std::fmt::Arguments;

use model::document::Path;
use model::objects::node_pool::cloud::{self, ARCH, CAPACITY_TYPE, CAPACITY_TYPES};
use model::objects::node_pool::{Constraint, NodePool, Requirement};
use model::syntax::requirement::{Allowed, Error};
use model::syntax::spelling;
use model::text::Quoted;

use crate::rules::{Context, Observation, Report, rule};

const LAUNCHES_NONE: &str = "so this pool launches no Node";

rule! {
    /// No Node can meet a NodePool's requirements and labels.
    ///
    /// Karpenter takes each template label for an `In`, reads deprecated keys such as `beta.kubernetes.io/arch` as their
    /// successors, and intersects all that is said of one key. The pool reports Ready whatever is left.
    ///
    /// | what is left | Karpenter | this rule |
    /// | --- | --- | --- |
    /// | No value, for a label that every instance type has: architecture, OS, zone, instance and capacity type, and those of the AWS, Azure or kwok provider that `nodeClassRef` names | launches nothing | denies |
    /// | Only values that no Node has, such as `x86_64` or `Linux` | launches nothing | denies |
    /// | Fewer values than `minValues`; or `minValues` on a key that those providers' instance types lack | launches nothing, unless it runs with `--min-values-policy=BestEffort` | denies |
    /// | `Lt 0`, on a key of your own | crashes | denies |
    /// | No value, for any other key | launches Nodes that lack the label | warns |
    /// | The same, where a template label is at odds with the requirements | launches Nodes, finds each one drifted, and replaces it | warns |
    /// | Real values, beside one such as `x86_64` | ignores that one | warns |
    ///
    /// It also refuses what the CRD does, such as an unknown operator. It does not know which instance types or zones exist.
    IMPOSSIBLE = impossible { id: "karpenter-requirements-impossible", default: Deny, judges: [NodePool] }
}

fn impossible(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = cx.object.node_pool.as_ref().filter(|_| cx.is_readable) else { return };
    for constraint in &pool.constraints() {
        let Some(required) = constraint.required() else {
            constraint.requirements.iter().for_each(|requirement| unreadable(requirement, report));
            continue;
        };
        let is_label_to_blame = !constraint.labels.is_empty() && required.count() != Some(0);
        let key = Key { pool, constraint, allowed: constraint.with_labels(required), is_label_to_blame };
        if key.allowed.count() == Some(0) {
            key.without_values(report);
        } else if key.has_real_values(report) {
            key.min_values(report);
        }
    }
}

fn unreadable(requirement: &Requirement<'_>, report: &mut Report<'_>) {
    let (cause, remedy) = match requirement.allowed() {
        Err(Error::UnknownOperator) if !requirement.operator.is_empty() => {
            ("is not an operator", "Write In, NotIn, Exists, DoesNotExist, Gt, Gte, Lt or Lte.")
        }
        Err(Error::NoValues) => ("has no values", "List some, or write DoesNotExist."),
        Err(Error::NotOneNumber) => ("needs one whole number of 0 or more", "Write it as in values: [\"4\"]."),
        _ => return,
    };
    report.fault(
        &requirement.path,
        &[requirement.key, requirement.operator, &requirement.values.join(",")],
        format_args!("{} {cause}, so Karpenter refuses this NodePool.", Quoted(requirement.operator)),
        format_args!("{remedy}"),
    );
}

/// One key of a pool, with what is left for it.
struct Key<'k> {
    pool: &'k NodePool<'k>,
    constraint: &'k Constraint<'k, 'k>,
    allowed: Allowed<'k>,
    /// Whether it has a label, and the requirements alone leave a value.
    is_label_to_blame: bool,
}

impl Key<'_> {
    fn without_values(&self, report: &mut Report<'_>) {
        let is_needed =
            cloud::is_on_every_node(self.constraint.key, self.pool.class_group) || self.constraint.min_values() > 0;
        let is_dead = is_needed || self.is_below_zero();
        let consequence = match (is_dead, self.constraint.labels.is_empty()) {
            (true, _) if is_needed => LAUNCHES_NONE,
            (true, _) => "and Lt 0 can crash Karpenter",
            (false, _) if self.allowed.allows_absence() => return,
            (false, true) => "so Karpenter launches Nodes that lack the label",
            (false, false) => "so every new Node counts as drifted, and is replaced",
        };
        let key = Quoted(self.constraint.key);
        let (problem, remedy) = if self.is_label_to_blame {
            (format!("this label contradicts the pool's requirements on {key}"), "Remove it, or allow its value.")
        } else if self.is_below_zero() {
            (format!("no value of {key} is below 0"), "Raise the bound, or write DoesNotExist.")
        } else if self.allowed.allows_absence() {
            (format!("DoesNotExist leaves no value for {key}"), "Remove DoesNotExist.")
        } else {
            (format!("no value of {key} meets its requirements"), "All must hold at once; list alternatives in one In.")
        };
        self.report(report, is_dead, format_args!("{problem}, {consequence}."), format_args!("{remedy}"));
    }

    /// `Lt 0` does not become `DoesNotExist`, as other empty sets do. Karpenter panics as it picks a value for it.
    fn is_below_zero(&self) -> bool {
        let requirements = || self.constraint.requirements.iter();
        self.allowed.listed().is_none()
            && requirements().all(|it| !it.operator.starts_with("Gt"))
            && requirements().any(|it| it.allowed().is_ok_and(|alone| alone.count() == Some(0)))
    }

    /// All the values that a Node can have, where those are known.
    fn real_values(&self) -> Option<&'static [&'static str]> {
        // Another provider may have capacity types of its own.
        let is_capacity_type = self.constraint.key == CAPACITY_TYPE && self.pool.cloud().is_some();
        cloud::real_values(self.constraint.key).or(is_capacity_type.then_some(&CAPACITY_TYPES))
    }

    fn has_real_values(&self, report: &mut Report<'_>) -> bool {
        let (key, Some(real)) = (self.constraint.key, self.real_values()) else { return true };
        if !real.iter().any(|value| self.allowed.allows(value)) {
            let left = self.allowed.listed().and_then(|mut values| values.next());
            let what = left.map_or_else(|| "that its requirements allow".to_owned(), |it| Quoted(it).to_string());
            let remedy = format_args!("Write {}.", meant(key, left.unwrap_or_default(), real));
            self.report(report, true, format_args!("no Node has the {key} {what}, {LAUNCHES_NONE}."), remedy);
            return false;
        }
        // Capacity types have a rule of their own.
        for requirement in self.constraint.requirements.iter().filter(|_| key != CAPACITY_TYPE) {
            for value in requirement.values.iter().filter(|value| !real.contains(value)) {
                report.add(
                    Observation::new(
                        &requirement.values_path,
                        &[value],
                        format_args!("no Node has the {key} {}, so listing it has no effect.", Quoted(value)),
                        format_args!("Write {}.", meant(key, value, real)),
                    )
                    .only_a_warning(),
                );
            }
        }
        true
    }

    fn min_values(&self, report: &mut Report<'_>) {
        let (key, needed) = (Quoted(self.constraint.key), self.constraint.min_values());
        let is_real = |value: &&str| self.real_values().is_none_or(|real| real.contains(value));
        let left = self.allowed.listed().map(|values| values.filter(is_real).count()).or(self.allowed.count());
        if needed > 0 && self.pool.cloud().is_some_and(|cloud| !cloud.may_offer(self.constraint.key)) {
            let problem =
                format_args!("minValues counts the values of instance types, and none has {key}, {LAUNCHES_NONE}.");
            self.report(report, true, problem, format_args!("Remove minValues."));
        } else if let Some(left) = left.filter(|left| *left < needed) {
            let problem = format_args!("minValues is {needed}, but {key} has only {left} left, {LAUNCHES_NONE}.");
            self.report(report, true, problem, format_args!("Allow more values, or lower minValues to {left}."));
        }
    }

    fn report(&self, report: &mut Report<'_>, is_dead: bool, problem: Arguments<'_>, remedy: Arguments<'_>) {
        let judged = written(self.constraint);
        let judged: Vec<_> = judged.iter().map(String::as_str).collect();
        report.add(Observation {
            is_only_a_warning: !is_dead,
            ..Observation::new(&self.path(), &judged, problem, remedy)
        });
    }

    fn path(&self) -> Path<'_> {
        match (self.constraint.labels.last(), self.constraint.requirements.last()) {
            (Some((key, _)), _) if self.is_label_to_blame => self.pool.template.labels.path_of(key),
            (_, requirement) => requirement.map_or(self.pool.template.labels.path, |it| it.path),
        }
    }
}

/// All that is said of a key. It is sorted, so that a stored fault stays the same when a list is reordered.
fn written(constraint: &Constraint<'_, '_>) -> Vec<String> {
    let requirement = |it: &&Requirement<'_>| {
        let mut values = it.values.clone();
        values.sort_unstable();
        let min_values = it.min_values.map(|count| format!(" minValues {count}")).unwrap_or_default();
        format!("{} {} [{}]{min_values}", it.key, it.operator, values.join(", "))
    };
    let labels = constraint.labels.iter().map(|(key, value)| format!("{key}={value}"));
    let mut all: Vec<_> = constraint.requirements.iter().map(requirement).chain(labels).collect();
    all.sort_unstable();
    all
}

fn meant(key: &str, value: &str, real: &[&str]) -> String {
    /// As `uname` and the clouds name them.
    const OTHER_NAMES: [(&str, &str); 3] = [("x86_64", "amd64"), ("x64", "amd64"), ("aarch64", "arm64")];
    let names = OTHER_NAMES.into_iter().filter(|_| key == ARCH).chain(real.iter().map(|it| (*it, *it)));
    let nearest = names.filter_map(|(name, right)| Some((spelling::typo(value, name)?, right))).min_by_key(|it| it.0);
    nearest.map_or_else(|| real[..2].join(" or "), |(_, right)| right.to_owned())
}

rule! {
    /// A NodePool's label cuts one of its requirements down.
    ///
    /// Karpenter takes each template label for a requirement of that one value. So `karpenter.sh/capacity-type: spot`
    /// beside `In [spot, on-demand]` leaves a pool that never falls back to on-demand Nodes. A label beside `Exists` or
    /// `NotIn` passes, as those name no value that would be lost.
    NARROWED = narrowed { id: "karpenter-requirements-narrowed", default: Warn, judges: [NodePool] }
}

fn narrowed(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = cx.object.node_pool.as_ref().filter(|_| cx.is_readable) else { return };
    for constraint in pool.constraints() {
        let names_values = constraint.requirements.iter().any(|it| !matches!(it.operator, "Exists" | "NotIn"));
        let Some((key, value)) = constraint.labels.first().filter(|_| names_values) else { continue };
        let Some(required) = constraint.required().filter(|it| it.count() != Some(1)) else { continue };
        let lost = required.listed().and_then(|mut values| values.find(|other| other != value));
        if constraint.with_labels(required).allows(value) {
            let lost = lost.map_or_else(|| "another value".to_owned(), |it| Quoted(it).to_string());
            report.fault(
                &pool.template.labels.path_of(key),
                &[&written(&constraint).join("; ")],
                format_args!("this label cuts the requirement down to {}, so no Node gets {lost}.", Quoted(value)),
                format_args!("Remove the label, as Karpenter sets it from the requirement; or list only this value."),
            );
        }
    }
}
