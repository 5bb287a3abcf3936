//! The API server's own record of who wrote what, and who was refused.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub fn enable(api_server: &mut Command, folder: &Path) {
    let verbs = ["create", "update", "patch"];
    let groups =
        json!({ "group": "cluster.x-k8s.io", "resources": ["machinedeployments", "machinedeployments/scale"] });
    let policy = json!({
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived"],
        "omitManagedFields": true,
        "rules": [
            { "level": "RequestResponse", "verbs": verbs, "resources": [groups] },
            { "level": "Metadata", "verbs": verbs },
        ],
    });
    fs::write(folder.join("audit-policy.json"), policy.to_string()).unwrap();
    api_server.args([
        "--audit-policy-file=audit-policy.json",
        "--audit-log-path=audit.log",
        "--audit-log-maxsize=9999",
    ]);
}

/// Follows the writes in one namespace, from the moment that it is made. An empty one means objects that have none.
pub struct AuditLog {
    path: PathBuf,
    namespace: String,
    position: u64,
}

#[derive(Debug)]
pub struct Write {
    pub user: String,
    /// Such as `machinedeployments` or `machinedeployments/scale`.
    pub resource: String,
    pub name: String,
    pub is_dry_run: bool,
    /// Known for MachineDeployments alone.
    pub sets_only_finalizers: bool,
    /// Why it did not succeed.
    pub error: Option<String>,
    /// For a MachineDeployment that was stored: its resource version, and its replicas.
    pub stored_count: Option<(u64, i64)>,
}

impl AuditLog {
    pub fn follow(folder: &Path, namespace: &str) -> Self {
        let mut log = Self { path: folder.join("audit.log"), namespace: namespace.to_owned(), position: 0 };
        log.new_lines();
        log
    }

    fn new_lines(&mut self) -> String {
        let (mut file, mut bytes) = (File::open(&self.path).unwrap(), Vec::new());
        file.seek(SeekFrom::Start(self.position)).unwrap();
        file.read_to_end(&mut bytes).unwrap();
        // The last line may be half written.
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        self.position += bytes.len() as u64;
        String::from_utf8(bytes).unwrap()
    }

    /// The writes since the last call.
    pub fn read(&mut self) -> Vec<Write> {
        let lines = self.new_lines();
        let events = lines.lines().filter(|line| line.contains(&self.namespace));
        let events = events.map(|line| serde_json::from_str::<Value>(line).unwrap());
        events
            .filter(|event| event["objectRef"]["namespace"].as_str().unwrap_or_default() == self.namespace)
            .map(|event| Write::of(&event))
            .collect()
    }

    #[track_caller]
    pub fn assert_nobody_was_refused(&mut self) {
        let mut writes = self.read();
        assert!(!writes.is_empty(), "the audit log misses writes");
        writes.retain(|write| write.denial().is_some());
        assert!(writes.is_empty(), "these were refused: {writes:#?}");
    }
}

impl Write {
    fn of(event: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (target, status, stored) = (&event["objectRef"], &event["responseStatus"], &event["responseObject"]);
        let resource: Vec<_> = ["resource", "subresource"].iter().filter_map(|key| target[key].as_str()).collect();
        let sent = &event["requestObject"];
        let is_dry_run = text(&event["requestURI"]).contains("dryRun=");
        let version = stored["metadata"]["resourceVersion"].as_str().filter(|_| !is_dry_run);
        Self {
            user: text(&event["user"]["username"]),
            resource: resource.join("/"),
            name: text(&target["name"]),
            is_dry_run,
            sets_only_finalizers: *sent == json!({ "metadata": { "finalizers": sent["metadata"]["finalizers"] } }),
            error: (status["code"].as_u64() >= Some(400)).then(|| text(&status["message"])),
            // A Scale leaves out a count of 0.
            stored_count: version.map(|it| (it.parse().unwrap(), stored["spec"]["replicas"].as_i64().unwrap_or(0))),
        }
    }

    /// The message, if a policy denied this.
    pub fn denial(&self) -> Option<&str> {
        self.error.as_deref().filter(|error| error.contains("kubewarden.admission\" denied the request"))
    }
}
