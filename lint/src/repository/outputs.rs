//! What has been rendered so far, and the rendering of more.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use fleet::Side;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::build::{Build, BuildId, Job};
use super::render::{Output, Renderer};

#[derive(Default)]
pub(super) struct Outputs {
    by_job: HashMap<Job, Result<Output, String>>,
    /// On either side. The other side's output must not be compared with a preview.
    failed: HashSet<BuildId>,
}

impl Outputs {
    /// `None` if it was not tried.
    pub(super) fn get(&self, build: &Build) -> Option<Result<&Output, &String>> {
        self.by_job.get(&build.job).map(Result::as_ref)
    }

    pub(super) fn usable(&self, build: &Build) -> Option<&Output> {
        self.get(build).filter(|_| !self.failed.contains(&build.id))?.ok()
    }

    /// Renders those that it lacks, on every core. Returns whether it has learnt anything.
    pub(super) fn add(&mut self, builds: &[(&Build, Side)], renderer: &Renderer<'_>) -> bool {
        let mut seen = HashSet::new();
        let new = builds.iter().filter(|(build, _)| !self.by_job.contains_key(&build.job) && seen.insert(&build.job));
        let tasks: Vec<_> = new.map(|(build, side)| (&build.job, &build.survey.inputs, &build.label, *side)).collect();
        let (next, progress) = (AtomicUsize::new(0), progress_bar(tasks.len()));
        let work = || {
            let mut done = Vec::new();
            while let Some((job, inputs, label, side)) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                progress.set_message(label.escape_debug().to_string());
                done.push((Job::clone(job), renderer.render(&job.recipe, inputs, *side)));
                progress.inc(1);
            }
            done
        };
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(tasks.len());
        thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            self.by_job.extend(workers.into_iter().flat_map(|it| it.join().expect("no renderer panics")));
        });

        let known_failures = self.failed.len();
        let failures = builds.iter().filter(|(build, _)| self.by_job[&build.job].is_err());
        self.failed.extend(failures.map(|(build, _)| build.id.clone()));
        !tasks.is_empty() || self.failed.len() > known_failures
    }
}

/// It is drawn on standard error, and only if that is a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("Rendering {pos}/{len} {bar:20} {wide_msg}").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
