//! Runs scenarios side by side on one stage.

use std::sync::Mutex;
use std::time::Instant;

pub type Scenario<Stage> = (&'static str, fn(&Stage));

/// Each scenario keeps to a namespace or to NodePools of its own.
#[macro_export]
macro_rules! together {
    ($stage:expr; $($scenario:path),+ $(,)?) => {
        $stage.run_together(&[$((stringify!($scenario), $scenario)),+])
    };
}

/// The names of those that failed.
#[derive(Default)]
pub struct Scenarios(Mutex<Vec<&'static str>>);

impl Scenarios {
    /// A scenario that fails stops no other, since a start takes long.
    pub fn run_together<Stage: Sync>(&self, stage: &Stage, scenarios: &[Scenario<Stage>]) {
        std::thread::scope(|scope| {
            let start = |&(name, scenario): &Scenario<Stage>| {
                let run = move || {
                    let start = Instant::now();
                    scenario(stage);
                    println!("ok: {name} ({} s)", start.elapsed().as_secs());
                };
                (name, std::thread::Builder::new().name(name.to_owned()).spawn_scoped(scope, run).unwrap())
            };
            for (name, thread) in scenarios.iter().map(start).collect::<Vec<_>>() {
                if thread.join().is_err() {
                    self.0.lock().unwrap().push(name);
                }
            }
        });
    }

    pub fn assert_all_passed(&self) {
        let failed = self.0.lock().unwrap().clone();
        assert!(failed.is_empty(), "these scenarios failed: {failed:#?}");
    }
}
