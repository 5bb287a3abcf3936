//! Changed files that are a part of no build. A plain manifest is read, and any other may be for some other tool.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use model::Change;

use super::terraform::{self, Share};
use super::values::{self, Likeness};
use super::{Evidence, Holds, feeders, programs};
use crate::repository::build::Build;
use crate::repository::each::Matches;
use crate::repository::facts::{Named, Shape};
use crate::repository::files::{CHART, Files};
use crate::repository::inputs::Role;
use crate::repository::path;

const FOR_TERRAFORM: &str = "plan the output of `terraform show -json`";

/// Most changes need none of the indexes, so each is made when it is first asked.
struct Strays<'s> {
    evidence: &'s Evidence<'s>,
    matches: &'s Matches,
    claimed: HashSet<&'s str>,
    /// The ConfigMaps that deployers read, and the files that hold deployers. Their variables are followed.
    needed: BTreeSet<&'s Named>,
    with_deployers: HashSet<&'s str>,
    feeders: OnceCell<Change<BTreeMap<String, String>>>,
    feeders_of_programs: OnceCell<Change<BTreeMap<String, String>>>,
    terraform: OnceCell<Change<BTreeMap<String, Share>>>,
    chart_keys: OnceCell<BTreeMap<String, String>>,
    placeholders: OnceCell<BTreeMap<String, String>>,
}

impl Evidence<'_> {
    /// `remedy` says how to have such a file rendered.
    pub(in crate::repository) fn check_strays(
        &mut self,
        is_in_scope: impl Fn(&str) -> bool,
        matches: &Matches,
        remedy: &str,
    ) {
        let strays = Strays {
            evidence: self,
            matches,
            claimed: self.builds().flat_map(Build::claims).map(String::as_str).collect(),
            needed: self.builds().flat_map(|it| &it.definition.needs).collect(),
            with_deployers: self.builds().map(|it| it.defined_in.as_str()).collect(),
            feeders: OnceCell::new(),
            feeders_of_programs: OnceCell::new(),
            terraform: OnceCell::new(),
            chart_keys: OnceCell::new(),
            placeholders: OnceCell::new(),
        };
        let message = |file: &str| {
            let by_terraform = || Some((strays.terraform_doubt(file)?, FOR_TERRAFORM));
            let ((why, holds), remedy) = strays.doubt(file).map(|it| (it, remedy)).or_else(by_terraform)?;
            self.change.says_something_new(file).then(|| (format!("{why}; {remedy}, or --exclude it"), holds))
        };
        let changed = self.change.sides.changed.iter().filter(|file| self.counts(file) && is_in_scope(file));
        let doubted: Vec<_> = changed.filter_map(|file| Some((file, message(file)?))).collect();
        for (file, (message, holds)) in doubted {
            self.add(file, &message, holds);
        }
    }

    fn builds(&self) -> impl Iterator<Item = &Build> {
        self.change.pairs.iter().flat_map(|pair| pair.builds())
    }
}

impl Strays<'_> {
    fn is_rendered(&self, file: &str) -> bool {
        self.claimed.contains(file) || self.matches.renders(file)
    }

    fn doubt(&self, file: &str) -> Option<(String, Holds)> {
        if terraform::is_own_file(file) {
            return None;
        }
        let facts = self.evidence.change.files.map(|files| files.facts(file));
        let facts = facts.as_ref();
        let is_manifest = facts.any(|it| it.shape == Shape::Manifests) && !path::is_hidden(file);
        let has_unread_machines = facts.any(|it| it.names_machines && !(is_manifest && it.shape == Shape::Manifests));
        let is_unfollowed_config_map = !self.with_deployers.contains(file)
            && facts.any(|it| it.declares.iter().any(|it| it.object.kind == "ConfigMap"))
            && !facts.any(|it| it.declares.iter().any(|it| self.needed.contains(&it.object)));
        let as_config_map = || is_unfollowed_config_map.then(|| self.sets_variable(file))?;

        let why = if self.is_rendered(file) {
            as_config_map()
        } else if has_unread_machines && !self.matches.may_read(file) {
            let holds = if facts.any(|it| it.shape == Shape::Text) { Holds::Objects } else { Holds::Settings };
            return Some((
                "this names a kind of node group or of its class, and is no plain manifest".to_owned(),
                holds,
            ));
        } else if is_manifest && facts.map(|it| &it.wrappers).differs() {
            Some("this holds a node group, its class or a deployer inside another object".to_owned())
        } else if is_manifest {
            as_config_map()
        } else if self.matches.may_read(file) {
            None
        } else if self.evidence.change.files.any(|files| programs::makes_groups(file, files.tree)) {
            return Some(("this seems to make a node group or its class".to_owned(), Holds::Objects));
        } else {
            let as_settings = self.as_values(file).or_else(|| self.sets_variable(file));
            as_settings.or_else(|| self.feeds(file)).or_else(|| self.feeds_program(file)).or_else(|| self.filters(file))
        };
        Some((why?, Holds::Settings))
    }

    fn terraform_doubt(&self, file: &str) -> Option<(String, Holds)> {
        let files = self.evidence.change.files;
        // A plain manifest is read, and a kustomization is followed, whoever applies it.
        let is_plain =
            |files: &Files<'_>| files.facts(file).shape == Shape::Manifests && !files.is_chart_template(file);
        let is_for_kustomize =
            |build: &Build| matches!(build.survey.inputs.files.get(file), Some(Role::Kustomization | Role::Patch));
        if files.all(|it| !it.tree.has_file(file) || is_plain(it)) || self.evidence.builds().any(is_for_kustomize) {
            return None;
        }
        let find = || files.map(|files| terraform::shares(files.tree, self.placeholders()));
        let shares = self.terraform.get_or_init(find).as_ref().map(|shares| shares.get(file));
        let share = shares.latest().filter(|_| shares.map_present(|it| &it.parts).differs())?;
        Some(if files.any(|files| files.facts(file).names_machines) {
            ("Terraform applies a node group or its class from this".to_owned(), Holds::Objects)
        } else {
            (format!("Terraform takes from this into {}", self.evidence.shown(&share.feeds)), Holds::Settings)
        })
    }

    fn placeholders(&self) -> &BTreeMap<String, String> {
        self.placeholders.get_or_init(|| values::placeholders(self.evidence.change.files.after))
    }

    fn as_values(&self, file: &str) -> Option<String> {
        let files = self.evidence.change.files;
        let charts =
            files.after.tree.paths().iter().filter(|it| path::name_of(it) == CHART).map(|it| path::folder_of(it));
        let chart_keys = self.chart_keys.get_or_init(|| values::chart_keys(files.after, charts));
        Some(match values::likeness(file, files, chart_keys)? {
            Likeness::ValuesOf(chart) => format!("this may hold values for {}", self.evidence.shown(chart)),
            Likeness::Groups => "this seems to describe node groups, for a tool that is not known".to_owned(),
            Likeness::Values => "this seems to hold values for a chart that is out of sight".to_owned(),
        })
    }

    fn sets_variable(&self, file: &str) -> Option<String> {
        let files = self.evidence.change.files;
        // Any file has keys in lower case, so those count only where variables are expected.
        let is_for_variables =
            files.any(|it| it.facts(file).shape == Shape::Manifests) || path::name_of(file).contains("env");
        let assigned = values::assigned_names(files.map(|files| files.tree.text(file)));
        let mut variables = assigned.iter().filter(|name| is_for_variables || !name.contains(char::is_lowercase));
        let (name, user) = variables.find_map(|name| self.placeholders().get_key_value(name))?;
        Some(format!("this may set ${{{name}}}, which {} has", self.evidence.shown(user)))
    }

    fn feeds(&self, file: &str) -> Option<String> {
        let find = || {
            self.evidence.change.files.map(|files| feeders::find(files, &|file| self.is_rendered(file), self.matches))
        };
        let template = self.feeders.get_or_init(find).as_ref().map(|feeders| feeders.get(file)).latest()?;
        Some(format!("this may feed {}", self.evidence.shown(template)))
    }

    fn feeds_program(&self, file: &str) -> Option<String> {
        if !programs::may_feed(file) {
            return None;
        }
        let is_accounted_for = |maker: &str| self.is_rendered(maker) || !self.evidence.counts(maker);
        let find = || self.evidence.change.files.map(|files| programs::feeders(files.tree, &is_accounted_for));
        let maker = self.feeders_of_programs.get_or_init(find).as_ref().map(|feeders| feeders.get(file)).latest()?;
        Some(format!("this may feed {}", self.evidence.shown(maker)))
    }

    fn filters(&self, file: &str) -> Option<String> {
        let names_machines = |file| self.evidence.change.files.after.facts(file).names_machines;
        let is_above_machines =
            || self.claimed.iter().any(|it| path::is_within(path::folder_of(file), it) && names_machines(it));
        (path::name_of(file) == ".sourceignore" && is_above_machines())
            .then(|| "this says which files Flux applies".to_owned())
    }
}
