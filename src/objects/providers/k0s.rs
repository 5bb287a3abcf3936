//! k0smotron, the k0s provider.

use super::{ProvidedKind, Provider, Reading, Role};
use crate::document::{Field, Path};
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Reader};
use crate::syntax::kubelet::LABELS_FLAG;
use crate::syntax::{command_line, template};

const WORKER: ProvidedKind = ProvidedKind {
    name: "K0sWorkerConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2", "v1beta1"],
    has_template: true,
    fields: &["args"],
    read: worker,
};

pub(super) const PROVIDER: Provider = Provider {
    folder: "k0s",
    accounts: &["system:serviceaccount:k0smotron:k0smotron-controller-manager*"],
    kinds: &[
        WORKER,
        ProvidedKind { name: "K0sControllerConfig", has_template: false, read: controller, ..WORKER },
        ProvidedKind {
            name: "K0sControlPlane",
            role: Role::ControlPlane,
            fields: &["k0sConfigSpec.args", "machineTemplate.metadata.labels"],
            read: control_plane,
            ..WORKER
        },
    ],
    not_read: &[
        ("secretMetadata.labels", "a Secret's labels"),
        ("kubeconfigSecretMetadata.labels", "a Secret's labels"),
    ],
    ..Provider::NONE
};

const EXTRA_ARGS: &str = "kubelet-extra-args";
const K0S: Reader = Reader { refuses: "k0s or the API server refuses", ..KUBELET };

fn control_plane<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    controller(&spec.get("k0sConfigSpec"), reading, object);
}

fn controller<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let words = words(&spec.get("args"));
    let is_worker_flag = |word: &str| matches!(word.trim_end_matches("=true"), "--enable-worker" | "--single");
    let has_kubelet = words.iter().any(|(_, word)| is_worker_flag(word));
    // A class's patch may add the worker later.
    object.kubelets.push(if has_kubelet { kubelet(words) } else { kubelet(words).into_uncertain() });
}

fn worker<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.kubelets.push(kubelet(words(&spec.get("args"))));
}

/// The items are joined into a shell command. The provider itself quotes an item that starts with kubelet's arguments.
fn words<'a>(args: &Field<'a, '_>) -> Vec<(Path<'a>, String)> {
    let mut words = Vec::new();
    for (path, item) in args.strings_in_list() {
        let item = template::with_shell_placeholders(item);
        match item.split_once('=').filter(|(flag, _)| flag.strip_prefix("--") == Some(EXTRA_ARGS)) {
            Some((flag, value)) => words.push((path, format!("{flag}={}", value.trim_matches(['"', '\''])))),
            None => words.extend(command_line::words(&item).into_iter().map(|word| (path, word))),
        }
    }
    words
}

fn kubelet<'a>(words: Vec<(Path<'a>, String)>) -> Kubelet<'a> {
    let (mut labels, mut taints, mut extra_words) = (Vec::new(), Vec::new(), Vec::new());
    for argument in command_line::arguments(words.into_iter(), |name| ["labels", "taints", EXTRA_ARGS].contains(&name))
    {
        match argument.name.as_str() {
            "labels" => labels.push(Flag::of_argument(argument, &KUBELET)),
            "taints" => taints.push(Flag::of_argument(argument, &K0S)),
            _ => extra_words.extend(command_line::words(&argument.value).into_iter().map(|it| (argument.place, it))),
        }
    }
    let mut kubelet = Kubelet::new(labels, taints);
    // k0s keeps kubelet's flags in a map, so only the last `--node-labels` counts, and it replaces `--labels`.
    let is_labels_flag = |word: &str| word.strip_prefix("--").and_then(|it| it.split('=').next()) == Some(LABELS_FLAG);
    if let Some(last) = extra_words.iter().rposition(|(_, word)| is_labels_flag(word)) {
        for replaced in std::mem::take(&mut kubelet.labels) {
            let problem = "is replaced by --node-labels in --kubelet-extra-args, so it never reaches the Node.";
            kubelet.doubt(replaced.path, replaced.value, problem, "List all the labels in --labels.");
        }
        let mut position = 0..;
        extra_words.retain(|(_, word)| position.next() >= Some(last) || !is_labels_flag(word));
    }
    kubelet.add_words(extra_words.into_iter());
    kubelet
}
