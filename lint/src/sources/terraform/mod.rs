//! A plan of Terraform or OpenTofu, which holds both sides of a change.

// Each module uses only those above it.
mod marks;
mod output;

mod body;

mod resource;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fleet::Environment;
use globset::{Glob, GlobMatcher};

use self::body::Body;
use self::output::{Output, ResourceChange};
pub(crate) use self::resource::is_cloud_group;
use self::resource::{Outcome, outcome};
use super::file::is_stdin;
use crate::read::{InputError, Source};
use crate::store::{Manifests, Rendering, Store, Unrendered};

/// A plan holds each resource four times over, so it may be far larger than a file of manifests.
const MAX_PLAN_BYTES: usize = 1 << 30;
const INCOMPLETE: &str =
    "this plan leaves resources out, by -target or by deferring them, so a change may reach groups that it lacks";

pub struct TerraformPlan {
    name: String,
    output: Output,
}

impl TerraformPlan {
    /// Reads a file, or with `-` standard input. `None` if Terraform did not write it.
    pub fn read(path: &Path) -> Option<Result<Self, InputError>> {
        let name = if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes = match read_bytes(path) {
            Ok(bytes) => bytes,
            Err(_) if path.is_dir() => return None,
            Err(error) => return Some(Err(InputError::in_file(&name, error))),
        };
        let output = Output::parse(&encoding_rs::UTF_8.decode(&bytes).0)?;
        Some(output.map_err(|message| InputError::in_file(&name, message)).map(|output| Self { name, output }))
    }

    /// Without the resources whose address matches.
    pub fn excluding(mut self, globs: &[Glob]) -> Self {
        let globs: Vec<GlobMatcher> = globs.iter().map(Glob::compile_matcher).collect();
        self.output.resource_changes.retain(|resource| !globs.iter().any(|glob| glob.is_match(&resource.address)));
        self
    }

    /// Fills the base and the head.
    pub fn add_to(&self, store: &mut Store) {
        let resources = &self.output.resource_changes;
        let outcomes: Vec<_> = resources.iter().map(outcome).collect();
        let has_namesakes = has_namesakes(&outcomes);
        for (resource, Outcome { objects, is_deleted, doubt }) in resources.iter().zip(outcomes) {
            let name = format!("{}/{}", self.name, resource.address);
            let add = |side: &mut Manifests, bodies: Vec<Body>, instance: &str| {
                let rendering = self.rendering(resource, instance, has_namesakes);
                let sources = bodies.iter().map(|body| Source::file(&name, body.text()));
                side.add_rendered(rendering, |_| None, |side| sources.for_each(|source| side.add_source(source)));
            };
            add(&mut store.base, objects.before, if is_deleted { "destroyed" } else { "current" });
            add(&mut store.head, objects.after, "current");
            store.unrendered.extend(doubt.map(|doubt| not_read(name, doubt.message())));
        }
        if self.output.complete == Some(false) {
            store.unrendered.push(not_read(self.name.clone(), INCOMPLETE));
        }
        if resources.iter().any(|resource| resource.change.is_applied()) {
            store.first_changed_file.get_or_insert_with(|| self.name.clone());
        }
    }

    /// Terraform tells objects apart by their resource, and not by their name. So each instance of a resource is an
    /// environment of its own, whose objects the others may refer to.
    ///
    /// Where names repeat, the plan is of several clusters. Each module then stands as a folder, so that a group finds
    /// the class that is nearest.
    fn rendering(&self, resource: &ResourceChange, instance: &str, has_namesakes: bool) -> Rendering {
        let mut origin = PathBuf::from(&self.name);
        let module = resource.module_address.as_deref().filter(|_| has_namesakes);
        origin.extend(module.map(|module| module.replace(".module.", "/module.")));
        let name = format!("{}/{} {instance}", self.name, resource.address);
        Rendering {
            origin: origin.join(&resource.resource_type),
            environment: Some(Environment { name, may_be_renamed: false, has_deployer: true }),
            is_shared: true,
            namespace: None,
            marks: Vec::new(),
            edits: Vec::new(),
        }
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> = if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    if input.take(MAX_PLAN_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_PLAN_BYTES {
        return Err(io::Error::other(format!("is larger than {} GiB", MAX_PLAN_BYTES >> 30)));
    }
    Ok(bytes)
}

fn has_namesakes(outcomes: &[Outcome]) -> bool {
    let repeats = |side: fn(&Outcome) -> &Vec<Body>| {
        let mut seen = HashSet::new();
        outcomes.iter().flat_map(side).any(|body| body.may_take_machines() && !seen.insert(body.identity()))
    };
    repeats(|it| &it.objects.before) || repeats(|it| &it.objects.after)
}

fn not_read(file: String, message: &str) -> Unrendered {
    Unrendered { file, message: message.to_owned(), is_only_in_base: false, may_hold_objects: false, is_failure: false }
}
