//! A NodePool's requirements, which Karpenter intersects with each other and with its labels.

use model::objects::node_pool::cloud::{ARCH, CAPACITY_TYPE, IN_MIB};
use model::objects::node_pool::{Constraint, Flaw, Requirement};
use model::sort::sorted;
use model::syntax::requirement::{Allowed, Error};
use model::syntax::spelling;
use model::text::Quoted;

use crate::rules::{Context, Observation, Report, rule};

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
    /// | Less memory than any instance type has, such as `instance-memory` `Lt 256`: AWS's and Azure's keys count MiB | launches nothing below such a bound, and is not held by one above it | warns |
    ///
    /// It also refuses what the CRD does, such as an unknown operator. It does not know which instance types or zones exist.
    IMPOSSIBLE = impossible { id: "karpenter-requirements-impossible", default: Deny, judges: [NodePool] }
}

fn impossible(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = cx.object.node_pool.as_ref().filter(|_| cx.is_readable) else { return };
    for constraint in &pool.requirements.constraints() {
        let real_values = pool.requirements.real_values(constraint.key).unwrap_or_default();
        let flaw = constraint.flaw();
        if matches!(flaw, None | Some(Flaw::MinValuesOfNoInstanceType | Flaw::TooFewValues { .. })) {
            unreal_values(constraint, real_values, report);
            too_little_memory(constraint, report);
        }
        match flaw.zip(constraint.allowed()) {
            Some((flaw, allowed)) => {
                let Words { problem, remedy } = words(flaw, constraint, &allowed, real_values);
                let judged = written(constraint);
                let judged: Vec<_> = judged.iter().map(String::as_str).collect();
                report.add(Observation {
                    is_only_a_warning: !flaw.is_fatal(),
                    ..Observation::new(
                        &constraint.path_to_blame(),
                        &judged,
                        format_args!("{problem}, {}.", consequence(flaw)),
                        format_args!("{remedy}"),
                    )
                });
            }
            None => constraint.requirements.iter().for_each(|requirement| unreadable(requirement, report)),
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

struct Words {
    problem: String,
    remedy: String,
}

fn words(flaw: Flaw, constraint: &Constraint<'_, '_>, allowed: &Allowed<'_>, real_values: &[&str]) -> Words {
    let key = Quoted(constraint.key);
    let (problem, remedy) = match flaw {
        Flaw::NoRealValue => {
            let left = allowed.listed().and_then(|mut values| values.next());
            let what = left.map_or_else(|| "that its requirements allow".to_owned(), |it| Quoted(it).to_string());
            let meant = meant(constraint.key, left.unwrap_or_default(), real_values);
            (format!("no Node has the {} {what}", constraint.key), format!("Write {meant}."))
        }
        Flaw::MinValuesOfNoInstanceType => (
            format!("minValues counts the values of instance types, and none has {key}"),
            "Remove minValues.".to_owned(),
        ),
        Flaw::TooFewValues { left } => (
            format!("minValues is {}, but {key} has only {left} left", constraint.min_values()),
            format!("Allow more values, or lower minValues to {left}."),
        ),
        // The other flaws leave no value at all.
        _ if constraint.is_label_to_blame() => (
            format!("this label contradicts the pool's requirements on {key}"),
            "Remove it, or allow its value.".to_owned(),
        ),
        _ if constraint.is_below_zero() => {
            (format!("no value of {key} is below 0"), "Raise the bound, or write DoesNotExist.".to_owned())
        }
        _ if allowed.allows_absence() => {
            (format!("DoesNotExist leaves no value for {key}"), "Remove DoesNotExist.".to_owned())
        }
        _ => (
            format!("no value of {key} meets its requirements"),
            "All must hold at once; list alternatives in one In.".to_owned(),
        ),
    };
    Words { problem, remedy }
}

fn consequence(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::BelowZero => "and Lt 0 can crash Karpenter",
        Flaw::NodesLackLabel => "so Karpenter launches Nodes that lack the label",
        Flaw::NodesDrift => "so every new Node counts as drifted, and is replaced",
        _ => "so this pool launches no Node",
    }
}

/// Values that stand beside real ones. Capacity types have a rule of their own.
fn unreal_values(constraint: &Constraint<'_, '_>, real_values: &[&str], report: &mut Report<'_>) {
    let key = constraint.key;
    if real_values.is_empty() || key == CAPACITY_TYPE {
        return;
    }
    for requirement in &constraint.requirements {
        for value in requirement.values.iter().filter(|value| !real_values.contains(value)) {
            report.add(
                Observation::new(
                    &requirement.values_path,
                    &[value],
                    format_args!("no Node has the {key} {}, so listing it has no effect.", Quoted(value)),
                    format_args!("Write {}.", meant(key, value, real_values)),
                )
                .only_a_warning(),
            );
        }
    }
}

/// Amounts that were most likely meant as GiB.
fn too_little_memory(constraint: &Constraint<'_, '_>, report: &mut Report<'_>) {
    /// That of AWS's nano sizes, and of Azure's B1ls.
    const LEAST_MIB: i64 = 512;
    for requirement in constraint.requirements.iter().filter(|_| IN_MIB.contains(&constraint.key)) {
        let is_too_little = |mib: &i64| (1..LEAST_MIB + i64::from(requirement.operator == "Lt")).contains(mib);
        let mut amounts = requirement.values.iter().filter_map(|value| Some((value, value.parse::<i64>().ok()?)));
        let Some((value, mib)) = amounts.find(|(_, mib)| is_too_little(mib)) else { continue };
        let consequence = match requirement.operator {
            "Lt" | "Lte" => "no instance type meets this bound",
            "In" => "no instance type has this value",
            _ => "this rules out no instance type",
        };
        report.add(
            Observation::new(
                &requirement.values_path,
                &[requirement.operator, value],
                format_args!("{} counts MiB, so {consequence}.", constraint.key),
                format_args!("For {mib} GiB, write \"{}\".", mib * 1024),
            )
            .only_a_warning(),
        );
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
    sorted(constraint.requirements.iter().map(requirement).chain(labels).collect())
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
    for constraint in pool.requirements.constraints() {
        let names_values = constraint.requirements.iter().any(|it| !matches!(it.operator, "Exists" | "NotIn"));
        let Some((key, value)) = constraint.labels.first().filter(|_| names_values) else { continue };
        let Some(required) = constraint.required().filter(|it| it.count() != Some(1)) else { continue };
        let lost = required.listed().and_then(|mut values| values.find(|other| other != value));
        if constraint.allowed().is_some_and(|allowed| allowed.allows(value)) {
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
