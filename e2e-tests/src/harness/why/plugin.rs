//! `kubectl why`, run by a user who has only the role that is shipped with it.

use std::env;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::harness::objects::items;
use crate::harness::{ApiServer, Kubectl, ON_CALL};

pub struct Plugin {
    user: Kubectl,
}

impl Plugin {
    pub fn install(cluster: &ApiServer) -> Self {
        cluster.admin.run("apply --filename=kubectl-why/role.yaml");
        cluster.admin.run(&format!("create clusterrolebinding {ON_CALL} --clusterrole=kubectl-why --user={ON_CALL}"));
        let user = cluster.client(ON_CALL);
        crate::wait_until("the role is in force", || user.attempt("auth can-i list pods", None).succeeded);
        Self { user }
    }

    /// Arguments are split at spaces.
    pub fn ask(&self, arguments: &str) -> Value {
        self.ask_with_input(arguments, "")
    }

    pub fn ask_about_manifests(&self, text: &str) -> Value {
        self.ask_with_input("-f -", text)
    }

    fn ask_with_input(&self, arguments: &str, input: &str) -> Value {
        // A test is in `deps/`, which is beside the workspace's programs.
        let programs = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        let mut command = self.user.command();
        command.env("PATH", path.unwrap()).args(["why", "-o", "json"]).args(arguments.split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("kubectl is on PATH");
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|error| panic!("kubectl why {arguments} gave no JSON: {error}"));
        assert!(items(&answer["errors"]).is_empty(), "kubectl why {arguments}: {}", answer["errors"]);
        let is_blocked = items(&answer["pods"]).iter().any(|pod| pod["verdict"] == "blocked");
        assert_eq!(output.status.code(), Some(is_blocked.into()), "the exit status of kubectl why {arguments}");
        answer
    }
}
