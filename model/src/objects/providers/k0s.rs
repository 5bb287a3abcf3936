//! k0smotron, the k0s provider.

use super::node_fields::{NodeFields, Snippet};
use super::provider::{ProvidedKind, Provider, Reading, Role};
use crate::document::{Field, Json, Path};
use crate::objects::Object;
use crate::objects::kubelet::{Flag, KUBELET, Kubelet, Validator};
use crate::syntax::kubelet::{LABELS_FLAG, TAINTS_FLAG};
use crate::syntax::{command_line, template};

const WORKER: ProvidedKind = ProvidedKind {
    name: "K0sWorkerConfig",
    role: Role::Bootstrap,
    versions: &["v1beta2", "v1beta1"],
    has_template: true,
    fields: &["args"],
    node_fields: &[NodeFields {
        version: "",
        labels: Snippet { field: "args", yaml: r#"["--labels=<list>"]"# },
        taints: Snippet { field: "args", yaml: r#"["--taints=<list>"]"# },
    }],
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
const QUOTES: [char; 2] = ['"', '\''];
const K0S: Validator = Validator { refuses: "k0s or the API server refuses", ..KUBELET };

fn control_plane<'a>(spec: &Field<'a, '_>, reading: &Reading<'a>, object: &mut Object<'a>) {
    object.add_control_plane_machines(&spec.get("machineTemplate"));
    controller(&spec.get("k0sConfigSpec"), reading, object);
}

fn controller<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    let command = Command::read(spec);
    let is_worker_flag = |word: &str| matches!(word.trim_end_matches("=true"), "--enable-worker" | "--single");
    let has_kubelet = command.words.iter().any(|(_, word)| is_worker_flag(word));
    let kubelet = command.into_kubelet();
    // A class's patch may add the worker later.
    object.kubelets.push(if has_kubelet { kubelet } else { kubelet.into_uncertain() });
}

fn worker<'a>(spec: &Field<'a, '_>, _: &Reading<'_>, object: &mut Object<'a>) {
    object.kubelets.push(Command::read(spec).into_kubelet());
}

type PlacedWords<'a> = Vec<(Path<'a>, String)>;

/// The shell command that installs k0s. The provider takes out each item that starts with `--kubelet-extra-args`, and
/// ends the command with one such flag that holds them all.
#[derive(Default)]
struct Command<'a> {
    words: PlacedWords<'a>,
    /// The words of the provider's own flag. `None` if it writes none.
    for_kubelet: Option<PlacedWords<'a>>,
    /// The items that the provider does not cut where the flag's value starts.
    miscut: PlacedWords<'a>,
}

impl<'a> Command<'a> {
    fn read(spec: &Field<'a, '_>) -> Self {
        // Otherwise the provider passes kubelet the machine's name.
        let uses_system_hostname = matches!(spec.get("useSystemHostname").json(), Some(Json::Bool(true)));
        let mut command = Self { for_kubelet: (!uses_system_hostname).then(Vec::new), ..Self::default() };
        for (path, written) in spec.get("args").strings_in_list() {
            let item = template::with_shell_placeholders(written);
            let Some(rest) = item.strip_prefix("--").and_then(|it| it.strip_prefix(EXTRA_ARGS)) else {
                command.words.extend(split(path, &item));
                continue;
            };
            // It cuts at the first `=`, and at a space only if there is none.
            let is_cut_at_value = rest.starts_with('=') || (rest.starts_with(' ') && !rest.contains('='));
            if !is_cut_at_value {
                command.miscut.push((path, written.to_owned()));
            }
            let value = rest.strip_prefix(['=', ' ']).unwrap_or(rest);
            command.for_kubelet.get_or_insert_default().extend(split(path, value.trim_matches(QUOTES)));
        }
        command
    }

    fn into_kubelet(self) -> Kubelet<'a> {
        let (mut labels, mut taints, mut extra_args) = (Vec::new(), Vec::new(), Vec::new());
        let is_wanted = |name: &str| ["labels", "taints", EXTRA_ARGS].contains(&name);
        for argument in command_line::arguments(self.words.into_iter(), is_wanted) {
            match argument.name.as_str() {
                "labels" => labels.push(Flag::of_argument(argument, &KUBELET)),
                "taints" => taints.push(Flag::of_argument(argument, &K0S)),
                _ => extra_args.push(split(argument.place, &argument.value).collect::<PlacedWords<'a>>()),
            }
        }
        let mut kubelet = Kubelet::new(labels, taints);
        // k0s keeps only the last `--kubelet-extra-args`.
        let in_force = self.for_kubelet.or_else(|| extra_args.pop()).unwrap_or_default();
        let can_start = note_broken_flags(&mut kubelet, self.miscut, &in_force);
        add_extra_args(&mut kubelet, in_force);
        extra_args.into_iter().for_each(|words| add_replaced_args(&mut kubelet, words));
        if !can_start {
            kubelet.lose_all();
        }
        kubelet
    }
}

fn split<'a>(path: Path<'a>, text: &str) -> impl Iterator<Item = (Path<'a>, String)> + use<'a> {
    command_line::words(text).into_iter().map(move |word| (path, word))
}

/// Says whether kubelet can start.
fn note_broken_flags<'a>(kubelet: &mut Kubelet<'a>, miscut: PlacedWords<'a>, words: &PlacedWords<'a>) -> bool {
    let notes_before = kubelet.ignored_values.len();
    for (path, item) in miscut {
        let problem = "is cut in the wrong place by the provider, which looks for \"=\", so the node will never join.";
        let flag = command_line::flag_name(&item).to_owned();
        kubelet.note_ignored(path, flag, problem, "Write one item, as --kubelet-extra-args=--name=value.");
    }
    // k0s ends a flag that has no `=` with one, and passes the next word on by itself.
    for ((path, flag), (_, next)) in words.iter().zip(words.iter().skip(1)) {
        if flag.starts_with("--") && !flag.contains('=') && !next.starts_with('-') && !template::is_templated(next) {
            let problem = "is parted from its value by k0s, so kubelet exits and the node will never join.";
            kubelet.note_ignored(*path, flag.clone(), problem, "Join the two with \"=\".");
        }
    }
    kubelet.ignored_values.len() == notes_before
}

/// k0s keeps kubelet's flags in a map, so only the last of each counts, and `--node-labels` replaces `--labels`.
fn add_extra_args<'a>(kubelet: &mut Kubelet<'a>, mut words: PlacedWords<'a>) {
    for name in [LABELS_FLAG, TAINTS_FLAG] {
        let is_it = |word: &str| word.strip_prefix("--").and_then(|it| it.split('=').next()) == Some(name);
        let Some(last) = words.iter().rposition(|(_, word)| is_it(word)) else { continue };
        let mut position = 0..;
        words.retain(|(_, word)| position.next() >= Some(last) || !is_it(word));
        if name == LABELS_FLAG {
            for replaced in std::mem::take(&mut kubelet.labels) {
                let problem = "is replaced by --node-labels in --kubelet-extra-args, so it never reaches the Node.";
                kubelet.note_ignored(replaced.path, replaced.value, problem, "List all the labels in --labels.");
            }
        }
    }
    kubelet.add_words(words.into_iter());
}

/// The labels' domains are still judged, as a class's patch does not show whether the provider writes its own flag.
fn add_replaced_args<'a>(kubelet: &mut Kubelet<'a>, words: PlacedWords<'a>) {
    let mut replaced = Kubelet::default();
    replaced.add_words(words.into_iter());
    replaced.lose_all();
    for flag in replaced.flags_mut() {
        let problem = "is replaced by a later --kubelet-extra-args, such as the provider's own, so no Node gets it.";
        kubelet.note_ignored(flag.path, flag.value.clone(), problem, "Start an item with --kubelet-extra-args=.");
    }
    kubelet.labels.append(&mut replaced.labels);
}
