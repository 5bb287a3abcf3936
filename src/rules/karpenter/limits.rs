//! A NodePool's own `limits`.

use model::objects::node_pool::ResourceLimit;
use model::syntax::quantity::Quantity;
use model::syntax::resource::{self, CPU, MEMORY, NODES, PODS, STORAGE};
use model::text::{Escaped, Quoted};

use crate::rules::{Context, Report, rule};

/// Below what any Node has, each with a limit of a usual size. The smallest machines of AWS and Azure have 512Mi.
const SMALLEST_NODE: [(&str, Quantity, &str); 4] = [
    (CPU, Quantity::whole(1), "\"100\""),
    (MEMORY, Quantity::whole(256 << 20), "1000Gi"),
    (STORAGE, Quantity::whole(256 << 20), "1000Gi"),
    (PODS, Quantity::whole(3), "\"1000\""),
];

rule! {
    /// No Node fits under a NodePool's limit.
    ///
    /// A limit is for all the pool's Nodes together, and Karpenter launches only a Node whose whole capacity fits in what
    /// is left. So a pool with a limit below the smallest Node reports Ready, and its pods stay Pending. This rule refuses
    /// a negative limit, under 1 CPU, under 256Mi of memory or storage, and under 3 pods. `memory: 1000` is 1000 bytes.
    /// A limit of 0 is the way to stop a pool, and passes.
    ///
    /// It also refuses what the CRD does, which matters where there is no cluster: text that is not a quantity, and any
    /// limit but `nodes` on a static pool.
    INVALID = invalid { id: "karpenter-limits-invalid", default: Deny, judges: [NodePool] }
}

fn invalid(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    for ResourceLimit { path, resource, text, amount } in &pool.limits {
        let Some(text) = *text else { continue };
        let smallest = SMALLEST_NODE.iter().find(|(name, ..)| name == resource);
        let example = smallest.map_or("\"10\"", |(.., example)| example);
        match *amount {
            _ if pool.is_static() && *resource != NODES => report.fault(
                path,
                &[resource],
                format_args!("Karpenter refuses any limit but nodes on a static pool."),
                format_args!("Remove it."),
            ),
            None => report.fault(
                path,
                &[text],
                format_args!("{} is not a quantity, so Karpenter refuses this NodePool.", Quoted(text)),
                format_args!("Write it as in {example}."),
            ),
            // It is judged by its value, since a client may write 1000 back as 1k.
            Some(amount) if amount != Quantity::ZERO && amount < smallest.map_or(Quantity::ZERO, |it| it.1) => {
                let unit = match *resource {
                    _ if amount < Quantity::ZERO => "",
                    MEMORY | STORAGE if !text.ends_with(['i', 'k', 'M']) => " (no unit means bytes, m means milli)",
                    _ => "",
                };
                report.fault(
                    path,
                    &[&amount.to_string()],
                    format_args!("no Node fits under {}{unit}, so this pool launches none.", Quoted(text)),
                    format_args!("Write the total for all its Nodes, as in {example}, or 0 to stop it."),
                );
            }
            Some(_) => {}
        }
    }
}

rule! {
    /// A NodePool's limit limits nothing, or not what was meant.
    ///
    /// Karpenter takes any name as a limit, and never reaches one that no Node has, such as `CPU`, `gpu` or
    /// `requests.cpu`. Nor does it reach `cpu: 2Gi`, which is two billion CPUs. A name in a domain passes, as any device
    /// plugin may offer one, unless it is a known name misspelled. On a static pool, `limits.nodes` below `replicas` keeps
    /// the pool short of its count.
    DOUBTFUL = doubtful { id: "karpenter-limits-doubtful", default: Warn, judges: [NodePool] }
}

fn doubtful(cx: &Context<'_, '_>, report: &mut Report<'_>) {
    let Some(pool) = &cx.object.node_pool else { return };
    for limit in pool.limits.iter().filter(|limit| !pool.is_static() || limit.resource == NODES) {
        if let Err(unknown) = resource::check_name(limit.resource) {
            let remedy = match unknown.meant {
                Some(meant) if pool.limit(meant).is_some() => format!("Remove it, as {} is set.", Escaped(meant, 64)),
                Some(meant) => format!("Rename it to {}.", Escaped(meant, 64)),
                None => "Use cpu, memory, nodes, or a full name such as nvidia.com/gpu.".to_owned(),
            };
            report.fault(
                &limit.path,
                &[limit.resource],
                format_args!("no Node has a resource named {}, so this limits nothing.", Quoted(limit.resource)),
                format_args!("{remedy}"),
            );
        } else if let Some(text) = limit.text.filter(|_| limit.amount > Some(Quantity::ZERO))
            && let Some(number) = without_size_unit(text).filter(|_| resource::is_counted(limit.resource))
        {
            report.fault(
                &limit.path,
                &[text],
                format_args!("{} has a unit of size, which makes it a huge count that limits nothing.", Quoted(text)),
                format_args!("Write a plain number, as in {}.", Quoted(number)),
            );
        }
    }
    if let Some((limit, count)) = pool.limit(NODES).zip(pool.replicas.value)
        && let Some(most) = limit.amount.filter(|most| *most > Quantity::ZERO).map(Quantity::as_count)
        && i64::from(most) < count.into()
    {
        let remedy = match cx.settings.limits.ceiling() {
            Some(ceiling) if ceiling <= count => format!("Raise it to {ceiling}."),
            _ => format!("Raise it to {}, which leaves room to replace a Node.", count.saturating_add(1)),
        };
        report.fault(
            &limit.path,
            &[&most.to_string(), &count.to_string()],
            format_args!("this stops the pool at {most} of its {count} replicas."),
            format_args!("{remedy}"),
        );
    }
}

/// `k` is left out, as `cpu: 1k` is usual.
fn without_size_unit(text: &str) -> Option<&str> {
    text.strip_suffix("Ki").or_else(|| text.strip_suffix('i').unwrap_or(text).strip_suffix(['M', 'G', 'T', 'P', 'E']))
}
