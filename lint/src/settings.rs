//! The policy's settings, from a file of their own or from a ClusterAdmissionPolicy.

use node_autoscaling_policy::Policy;
use serde_json::{Value, json};

use crate::manifest::bounded;
use crate::read::{self, Location, Node, Parsed, Place, Source, Span};
use crate::report::InputError;

const POLICY_KINDS: [&str; 2] = ["ClusterAdmissionPolicy", "AdmissionPolicy"];

pub fn read_policy(name: &str, text: &str) -> Result<Policy, InputError> {
    read_named_policy(Source::file(name, text), None)
}

/// `policy_name` picks one of the file's policies. Without it, they must all have the same settings.
pub fn read_named_policy(source: Source, policy_name: Option<&str>) -> Result<Policy, InputError> {
    let (place, settings) = settings_in(source, policy_name)?;
    Policy::new(&settings).map_err(|error| InputError { place, message: error.to_string() })
}

/// The settings as JSON; null if the file has none.
pub fn read_settings(name: &str, text: &str) -> Result<Value, InputError> {
    Ok(settings_in(Source::file(name, text), None)?.1)
}

/// Bare settings, or a policy.
struct Holder {
    location: Location,
    node: Node,
}

fn settings_in(source: Source, policy_name: Option<&str>) -> Result<(Place, Value), InputError> {
    read::refuse_empty_pipe(&source)?;
    let whole_file = Place::whole_file(source.name());
    let in_file = |message: String| InputError { place: whole_file.clone(), message };
    let mut holders = read::documents(source).into_iter().map(Holder::new).collect::<Result<Vec<_>, _>>()?;
    if holders.is_empty() && policy_name.is_none() {
        return Ok((whole_file, Value::Null));
    }
    // Other kinds, such as the RBAC beside a policy, are passed over.
    holders.retain(|holder| holder.is_bare() || POLICY_KINDS.contains(&holder.node.text_at(&["kind"])));
    let names: Vec<_> =
        holders.iter().map(Holder::name).filter(|name| !name.is_empty()).take(20).map(bounded).collect();
    let names = if names.is_empty() { "none with a name".to_owned() } else { names.join(", ") };
    holders.retain(|holder| policy_name.is_none_or(|wanted| holder.name() == wanted));

    let [first, others @ ..] = holders.as_slice() else {
        return Err(in_file(match policy_name {
            Some(wanted) => format!("holds no policy named {wanted:?}; it has {names}"),
            None => "holds neither bare settings nor a ClusterAdmissionPolicy".to_owned(),
        }));
    };
    let settings = first.settings()?;
    let or_empty = |settings: &Value| if settings.is_null() { json!({}) } else { settings.clone() };
    for other in others {
        if or_empty(&other.settings()?) != or_empty(&settings) {
            let message = format!("these settings differ from the first in the file; pick with --policy from {names}");
            return Err(InputError { place: other.place(), message });
        }
    }
    Ok((if first.is_bare() { whole_file } else { first.place() }, settings))
}

impl Holder {
    fn new(Parsed { location, content }: Parsed) -> Result<Self, InputError> {
        match content {
            Ok(node) => Ok(Self { location, node }),
            Err(unreadable) => Err(unreadable.at(&location)),
        }
    }

    fn is_bare(&self) -> bool {
        self.node.at(&["kind"]).is_none()
    }

    fn name(&self) -> &str {
        self.node.text_at(&["metadata", "name"])
    }

    fn place(&self) -> Place {
        self.location.place(self.node.nearest("/spec/settings").0.unwrap_or(self.location.start))
    }

    fn settings(&self) -> Result<Value, InputError> {
        if self.is_bare() {
            return Ok(self.node.to_json());
        }
        if let Some((span, key)) = self.stray_settings() {
            let message = format!("{:?} is not read here; a policy's settings go under spec.settings", bounded(key));
            return Err(InputError { place: self.location.place(span), message });
        }
        Ok(self.node.at(&["spec", "settings"]).map(Node::to_json).unwrap_or_default())
    }

    /// Settings that the API server would drop, leaving the defaults in force.
    fn stray_settings(&self) -> Option<(Span, &str)> {
        let spec = self.node.at(&["spec"]).map(Node::members).unwrap_or_default();
        let top = self.node.members().iter().filter(|(key, ..)| key != "spec");
        top.chain(spec.iter().filter(|(key, ..)| key != "settings")).find_map(|(key, span, node)| {
            let value = node.to_json();
            let is_a_setting = !value.is_null() && Policy::new(&json!({ key: value })).is_ok();
            let holds_settings = !node.members().is_empty() && Policy::new(&value).is_ok();
            if is_a_setting || holds_settings || is_like_settings(key) { Some((*span, &**key)) } else { nested(node) }
        })
    }
}

fn nested(node: &Node) -> Option<(Span, &str)> {
    let in_members = node.members().iter().filter(|(key, ..)| key != "managedFields").find_map(|(key, span, node)| {
        if is_like_settings(key) && matches!(node, Node::Map(_)) { Some((*span, &**key)) } else { nested(node) }
    });
    in_members.or_else(|| node.items().find_map(nested))
}

fn is_like_settings(key: &str) -> bool {
    key.len() < 16 && strsim::osa_distance(key.to_lowercase().trim_start_matches("spec."), "settings") <= 2
}
