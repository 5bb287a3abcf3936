//! Decides a request: skip, look up, fix, check, and excuse.

mod excuses;
mod lookup;
mod policy;
mod related;
mod request;

use excuses::Excuses;
pub use lookup::{Lookup, ObjectRef};
pub use policy::Policy;
use related::Related;
use request::Request;
pub use request::RequestError;

use crate::decision::{Decision, Finding, Outcome};
use crate::document::Json;
use crate::objects::edit::Edit;
use crate::objects::{Object, marker};
use crate::rules::{Action, Observation, Report};

impl Policy {
    /// Judges an `AdmissionRequest`, given as JSON.
    ///
    /// # Errors
    ///
    /// If the request cannot be read. An object that breaks a rule is a finding, not an error.
    pub fn evaluate(&self, request: &str, lookup: &dyn Lookup) -> Result<Decision, RequestError> {
        self.decide(&serde_json::from_str(request)?, lookup, usize::MAX)
    }

    /// Keeps at most `most` denials and as many warnings, and counts the rest.
    pub(crate) fn decide(
        &self,
        request: &Json<'_>,
        lookup: &dyn Lookup,
        most: usize,
    ) -> Result<Decision, RequestError> {
        let Some(request) = Request::read(request, &self.settings.api_group.0)? else {
            return Ok(Decision::default());
        };
        let related = Related::new(self, &request, lookup);
        let mut object = Object::read(request.kind, request.object, &self.keys);
        let lookup_failure = related.attach(&mut object);
        let old = request.old_object.map(|old| Object::read(request.kind, old, &self.keys));
        let excuses = Excuses::new(self, &request, &related);

        let mut decision = Decision { is_judged: true, lookup_failure, ..Decision::default() };
        for (rule, action) in self.active_rules() {
            // What cannot be read in full is never edited.
            if rule.is_fix() && !object.wrong_types.is_empty() {
                continue;
            }
            let earlier_fixes = decision.fixes.len();
            let mut record = |seen: Observation<'_>| {
                let finding = |outcome, excuse| Finding::new(rule.id, outcome, excuse, &seen);
                match (action, seen.edit) {
                    (Action::Fix, Some(edit)) => decision.fixes.push((finding(Outcome::Fixed, None), edit.clone())),
                    // Nobody should be asked to write the marker by hand.
                    (_, Some(Edit::Annotation(marker::KEY, _))) => {}
                    (Action::Deny, _) => match excuses.find(rule, &seen) {
                        None => decision.denials.add(most, || finding(Outcome::Denied, None)),
                        excuse => decision.warnings.add(most, || finding(Outcome::Warned, excuse)),
                    },
                    _ => decision.warnings.add(most, || finding(Outcome::Warned, None)),
                }
            };
            (rule.run)(&self.context(&object, old.as_ref()), &mut Report(&mut record));
            for (_, edit) in &decision.fixes[earlier_fixes..] {
                edit.apply(&mut object);
            }
        }
        Ok(decision)
    }
}
