//! kubectl, as a user runs it.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use corpus::Answer;
use serde_json::Value;

#[derive(Clone)]
pub struct Kubectl {
    pub config: PathBuf,
}

pub struct Run {
    pub succeeded: bool,
    pub stdout: String,
    /// Warnings and denials.
    pub stderr: String,
}

impl Kubectl {
    pub fn command(&self) -> Command {
        self.with_this_user("kubectl")
    }

    /// Runs lines of shell that call kubectl, all of which must succeed.
    pub fn run_script(&self, script: &str) {
        crate::stdout_of(self.with_this_user("bash").args(["-e", "-o", "pipefail", "-c", script]));
    }

    pub fn with_this_user(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("KUBECONFIG", &self.config).env("KUBECACHEDIR", self.config.with_extension("cache"));
        command.current_dir(corpus::project_path(""));
        command
    }

    /// Arguments are split at spaces. A manifest is passed as `-f -`.
    pub fn attempt(&self, arguments: &str, manifest: Option<&Value>) -> Run {
        let mut command = self.command();
        command.args(arguments.split(' ')).args(manifest.map(|_| "--filename=-"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("kubectl is on PATH");
        child.stdin.take().unwrap().write_all(manifest.map(Value::to_string).unwrap_or_default().as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.attempt(arguments, None).must_succeed(arguments)
    }

    /// Writes a manifest, and returns the object as the API server has it.
    pub fn write(&self, verb: &str, manifest: &Value) -> Run {
        self.attempt(&format!("{verb} --output=json"), Some(manifest)).must_succeed(verb)
    }

    pub fn get(&self, object: &str) -> Value {
        self.run(&format!("get {object} --output=json")).object()
    }
}

impl Run {
    fn must_succeed(self, what: &str) -> Self {
        assert!(self.succeeded, "kubectl {what}: {}", self.stderr);
        self
    }

    pub fn object(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Each denial in the policy's message.
    pub fn denials(&self) -> Vec<String> {
        let (_, message) = self.stderr.split_once("denied the request: ").unwrap_or_default();
        let answer = Answer { message: message.lines().next().map(str::to_owned), ..Answer::default() };
        answer.denials().into_iter().map(str::to_owned).collect()
    }

    pub fn replicas(&self) -> Value {
        self.object()["spec"]["replicas"].take()
    }

    #[track_caller]
    pub fn is_accepted(&self) {
        assert!(self.succeeded, "expected success, got {:?}", self.stderr);
    }

    #[track_caller]
    pub fn is_accepted_in_silence(&self) {
        assert!(self.succeeded && self.stderr.is_empty(), "expected no warning, got {:?}", self.stderr);
    }

    #[track_caller]
    pub fn warns(&self, words: &str) {
        let is_warned = self.stderr.lines().any(|line| line.starts_with("Warning: ") && line.contains(words));
        assert!(self.succeeded && is_warned, "expected the warning {words:?}, got {:?}", self.stderr);
    }

    #[track_caller]
    pub fn is_denied(&self, words: &str) {
        let is_denied = self.stderr.contains("denied the request") && self.stderr.contains(words);
        assert!(!self.succeeded && is_denied, "expected the denial {words:?}, got {:?}", self.stderr);
    }
}
