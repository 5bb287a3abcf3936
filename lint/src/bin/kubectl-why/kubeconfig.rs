//! The user's kubeconfig, and its contexts.

use std::io::{self, IsTerminal};
use std::net::IpAddr;
use std::path::Path;

use kube::Config;
use kube::config::{self, ExecInteractiveMode, KubeconfigError};
use node_autoscaling_lint::{InputError, some_of};

const MAX_CONTEXTS_NAMED: usize = 10;

pub(crate) struct Kubeconfig {
    /// For errors.
    name: String,
    content: config::Kubeconfig,
}

pub(crate) struct Context {
    pub name: String,
    pub config: Config,
}

impl Kubeconfig {
    /// Without a path, the files of `$KUBECONFIG`, or else `~/.kube/config`.
    pub(crate) fn read(path: Option<&Path>) -> Result<Self, InputError> {
        let name = path.map_or_else(|| "the kubeconfig".to_owned(), |path| path.display().to_string());
        let content = path.map_or_else(config::Kubeconfig::read, config::Kubeconfig::read_from);
        Ok(Self { content: content.map_err(|error| InputError::in_file(&name, cause(&error)))?, name })
    }

    /// Without a name, the current one.
    pub(crate) fn context(&self, name: Option<&str>) -> Result<Context, InputError> {
        let name = name.or(self.content.current_context.as_deref()).unwrap_or_default();
        let Some(context) = self.content.contexts.iter().find(|context| context.name == name) else {
            return Err(InputError::in_file(&self.name, self.missing_context(name)));
        };
        let content = config::Kubeconfig { current_context: Some(name.to_owned()), ..self.content.clone() };
        let mut config = Config::try_from(content).map_err(|error| InputError::in_file(&self.name, cause(&error)))?;

        // Its retries would hide a server's error behind the timeout.
        config.default_retry = false;
        if is_on_this_machine(&config) {
            // With no network to cross, packing a list takes longer than sending it.
            config.disable_compression = true;
            // kubectl does not apply $HTTPS_PROXY to this machine either.
            config.proxy_url.take_if(|_| !self.names_proxy(context));
        }
        // What a login plugin says is for a person, and must not reach a log.
        if let Some(plugin) = config.auth_info.exec.as_mut().filter(|_| !io::stderr().is_terminal()) {
            plugin.interactive_mode = Some(ExecInteractiveMode::Never);
        }
        Ok(Context { name: name.to_owned(), config })
    }

    fn names_proxy(&self, context: &config::NamedContext) -> bool {
        let name = context.context.as_ref().map(|context| &context.cluster);
        let cluster = self.content.clusters.iter().find(|cluster| Some(&cluster.name) == name);
        cluster.and_then(|it| it.cluster.as_ref()?.proxy_url.as_ref()).is_some_and(|url| !url.is_empty())
    }

    fn missing_context(&self, name: &str) -> String {
        let names = some_of(self.content.contexts.iter().map(|context| context.name.clone()), MAX_CONTEXTS_NAMED);
        match (name, &*names) {
            (_, "") => "it has no context. Name a kubeconfig with --kubeconfig or $KUBECONFIG".to_owned(),
            ("", _) => format!("it has no current context. Pick one with --context: {names}"),
            _ => format!("it has no context {name:?}, only: {names}"),
        }
    }
}

impl Context {
    pub(crate) fn namespace(&self) -> &str {
        Some(&*self.config.default_namespace).filter(|it| !it.is_empty()).unwrap_or("default")
    }
}

fn is_on_this_machine(config: &Config) -> bool {
    let host = config.cluster_url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn cause(error: &KubeconfigError) -> String {
    match error {
        // The parser quotes the lines around the fault, which may hold a token.
        KubeconfigError::Parse(error) => {
            let line = error.location().map(|at| format!(", at line {}", at.line())).unwrap_or_default();
            format!("it is not a valid kubeconfig{line}")
        }
        KubeconfigError::ReadConfig(error, path) => format!("{} cannot be read: {error}", path.display()),
        other => other.to_string(),
    }
}
