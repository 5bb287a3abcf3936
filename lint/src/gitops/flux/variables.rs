//! The substitution of a Flux Kustomization's `postBuild`.

use std::collections::{BTreeMap, BTreeSet};

use model::syntax::placeholder;
use serde_json::Value;

use super::data::{Lookup, Reference};
use super::expression::{self, Expression, Part};
use crate::gitops::digest::digest;
use crate::gitops::json::{items, members, scalar_text};
use crate::read::MAX_FILE_BYTES;

const SUBSTITUTE_MARK: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Clone, Hash, PartialEq, Eq)]
pub(crate) struct Variables {
    values: BTreeMap<String, Variable>,
    unseen_sources: Vec<String>,
    /// The names that are set before such a source, which may set them anew.
    overridable: BTreeSet<String>,
}

#[derive(Clone, Hash, PartialEq, Eq)]
enum Variable {
    Known(String),
    /// It is secret or encrypted, and only its digest is kept.
    Hidden(u32),
}

/// Whether Flux substitutes in the object, which may have a mark against it.
pub(crate) fn is_substituted(object: &Value) -> bool {
    ["labels", "annotations"].iter().all(|field| object["metadata"][field][SUBSTITUTE_MARK] != "disabled")
}

impl Variables {
    /// `None` where Flux substitutes nothing, not even a default.
    pub(crate) fn of(flux: &Value, find: Lookup<'_>) -> Option<Self> {
        let post_build = &flux["spec"]["postBuild"];
        let (mut values, mut unseen_sources, mut overridable) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        for reference in items(&post_build["substituteFrom"]).iter().map(Reference) {
            // Even an optional one may be in the cluster. What the repository sets is still filled in, as a change to
            // such a value would otherwise go unseen.
            let Some(data) = reference.data(find) else {
                unseen_sources.push(reference.label());
                overridable.extend(values.keys().cloned());
                continue;
            };
            for (name, datum) in data {
                let value = datum.text.replace('\n', "");
                let is_hidden = !value.is_empty() && (reference.is_secret() || !datum.is_readable);
                overridable.remove(&name);
                values.insert(name, if is_hidden { Variable::Hidden(digest(&value)) } else { Variable::Known(value) });
            }
        }
        for (name, value) in members(&post_build["substitute"]) {
            overridable.remove(name);
            values.insert(name.clone(), Variable::Known(scalar_text(value).replace('\n', "")));
        }
        let is_run = !values.is_empty() || !unseen_sources.is_empty() || post_build["substituteStrategy"] == "Always";
        is_run.then_some(Self { values, unseen_sources, overridable })
    }

    /// The sources that are not in the repository, such as `Secret "settings"`. Where two sides differ in these, a
    /// `${VAR}` that both leave may not keep its value.
    pub(crate) fn unseen_sources(&self) -> &[String] {
        &self.unseen_sources
    }

    /// Whether the text has a variable that the repository sets, and that an unseen source may override.
    pub(crate) fn may_be_overridden_in(&self, text: &str) -> bool {
        placeholder::names(text).any(|name| self.overridable.contains(name))
    }

    /// A variable that an unseen source may set stays as `${VAR}`. A hidden one becomes `${VAR_<digest>}`.
    pub(crate) fn substitute(&self, document: &str) -> Result<String, String> {
        if !self.values.keys().all(|name| is_valid_name(name)) {
            return Err(
                "Flux refuses a postBuild variable whose name is not letters, digits and underscores".to_owned()
            );
        }
        let parts = expression::parse(document).ok_or(
            "Flux cannot parse a ${…} in what the Kustomization builds; write $${…} for one that it should leave",
        )?;
        let mut room = MAX_FILE_BYTES;
        let texts =
            self.evaluate(&parts, &mut room).ok_or("the postBuild variables make an object too large to read")?;
        Ok(texts.concat())
    }

    /// `None` once the results fill `room`, which is in bytes.
    fn evaluate(&self, parts: &[Part<'_>], room: &mut usize) -> Option<Vec<String>> {
        let evaluate = |part: &Part<'_>| {
            let text = match part {
                Part::Text(text) => text.clone(),
                Part::Expression(expression) => {
                    let arguments = self.evaluate(&expression.arguments, room)?;
                    self.value_of(expression, &arguments, *room)
                }
            };
            *room = room.checked_sub(text.len())?;
            Some(text)
        };
        parts.iter().map(evaluate).collect()
    }

    /// What is not known keeps its operator and its arguments, so that a change to those is seen.
    fn value_of(&self, expression: &Expression<'_>, arguments: &[String], room: usize) -> String {
        let Expression { name, operator, .. } = *expression;
        let stand_in = |digest: u32| format!("{name}_{digest:08x}");
        let value = match self.values.get(name) {
            Some(Variable::Known(value)) => value,
            Some(Variable::Hidden(digest)) if operator.keeps_value() => return format!("${{{}}}", stand_in(*digest)),
            Some(Variable::Hidden(digest)) => return operator.written(&stand_in(*digest), arguments),
            // Newer releases of Flux stop here by default, and then change nothing. The others go on.
            None if self.unseen_sources.is_empty() => "",
            None => return operator.written(name, arguments),
        };
        let has_placeholder = placeholder::is_in(value) || arguments.iter().any(|it| placeholder::is_in(it));
        let is_computable = operator.keeps_value() || !has_placeholder;
        let result = if is_computable { operator.apply(value, arguments, room) } else { None };
        result.unwrap_or_else(|| operator.written(&stand_in(digest(value)), arguments))
    }
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn variables(post_build: Value, stored: &Value) -> Option<Variables> {
        Variables::of(&json!({ "spec": { "postBuild": post_build } }), &|_, name| stored.get(name).cloned())
    }

    fn from(kind: &str, object: Value) -> Variables {
        variables(json!({ "substituteFrom": [{ "kind": kind, "name": "a" }] }), &json!({ "a": object })).unwrap()
    }

    #[test]
    fn substitutes_as_flux_does() {
        let variables = from("ConfigMap", json!({ "data": { "V": "v1.31.2\n", "P": "a/b/c", "E": "", "U": "Éa" } }));
        for (written, expected) in [
            ("${V} $V $${V} $$ $$${V} ${NONE}.", "v1.31.2 $V ${V} $ $v1.31.2 ."),
            ("${E:=a} ${NONE:-x${V}y} ${V=b} ${V:+c} ${E:?d} ${E:=}", "a xv1.31.2y v1.31.2 v1.31.2 d "),
            ("${V:1} ${V:1:4} ${V:1:-2} ${V:99} ${V:x} ${#V}", "1.31.2 1.31 1.31  v1.31.2 7"),
            ("${V#v} ${P#*/} ${P##*/} ${V%.*} ${V%%.*}", "1.31.2 b/c c v1.31 v1"),
            (
                "${V/./-} ${V//./-} ${V//./} ${P//\\//_} ${V/#v/w} ${V/%2/3}",
                "v1-31.2 v1-31-2 v1312 a_b_c w1.31.2 v1.31.3",
            ),
            ("${P^} ${P^^} ${U,} ${E^}", "A/b/c A/B/C éa "),
        ] {
            assert_eq!(variables.substitute(written).as_deref(), Ok(expected));
        }
        let deep = format!("{}{}", "${A:=".repeat(10_000), "}".repeat(10_000));
        for refused in ["${", "${}", "${V", "${V-a}", "${a.b}", "${V#}", "${V/a}", "${V:=a", &deep] {
            assert!(variables.substitute(refused).is_err(), "{refused}");
        }
        assert!(from("ConfigMap", json!({ "data": { "a-b": "c" } })).substitute("a: b").is_err());
    }

    #[test]
    fn without_variables_not_even_a_default_is_substituted() {
        assert!(variables(Value::Null, &Value::Null).is_none());
        assert!(variables(json!({ "substitute": {} }), &Value::Null).is_none());
        let always = variables(json!({ "substituteStrategy": "Always" }), &Value::Null).unwrap();
        assert_eq!(always.substitute("${A:=1}").unwrap(), "1");
    }

    #[test]
    fn later_sources_win_and_one_that_is_unseen_leaves_the_rest_open() {
        let sources = ["first", "second", "unseen"].map(|name| json!({ "kind": "ConfigMap", "name": name }));
        let stored =
            json!({ "first": { "data": { "A": "1", "B": "1" } }, "second": { "data": { "B": "2", "C": "2" } } });
        let variables = variables(json!({ "substituteFrom": sources, "substitute": { "C": "3" } }), &stored).unwrap();
        let substituted = variables.substitute("${A}${B}${C} ${D} ${D:=x${A}} ${D:1:2}").unwrap();
        assert_eq!(substituted, "123 ${D} ${D:=x1} ${D:1:2}");
        assert_eq!(variables.unseen_sources(), ["ConfigMap \"unseen\""]);
    }

    #[test]
    fn a_secret_is_not_shown_but_its_change_is() {
        let substituted = |secret: Value| from("Secret", secret).substitute("${A} ${A:0:6}").unwrap();
        let first = substituted(json!({ "stringData": { "A": "hunter2" } }));
        assert!(first.starts_with("${A_") && !first.contains("hunter"), "{first}");
        assert_eq!(first, substituted(json!({ "data": { "A": "aHVudGVyMg==" } })));
        assert_ne!(first, substituted(json!({ "stringData": { "A": "hunter3" } })));
        let encrypted = |data: &str| substituted(json!({ "data": { "A": format!("ENC[AES256_GCM,data:{data}]") } }));
        assert_ne!(encrypted("a"), encrypted("b"));
    }

    #[test]
    fn a_short_text_cannot_fill_memory() {
        let variables = from("ConfigMap", json!({ "data": { "A": "x".repeat(1 << 20) } }));
        assert!(variables.substitute(&"${A}".repeat(100)).unwrap_err().contains("too large"));
    }

    #[test]
    fn a_label_or_an_annotation_turns_it_off() {
        assert!(is_substituted(&json!({ "metadata": {} })));
        for field in ["labels", "annotations"] {
            assert!(!is_substituted(&json!({ "metadata": { field: { SUBSTITUTE_MARK: "disabled" } } })));
        }
    }
}
