//! Programs that a test starts, and must stop.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(300);

/// A server that is killed when this is dropped, also in a panic.
pub struct Daemon {
    child: Child,
    log: PathBuf,
}

impl Daemon {
    /// Starts the command, and waits until it listens on the loopback port.
    pub fn start(command: &mut Command, port: u16, log: &Path) -> Self {
        Self::start_at(command, (Ipv4Addr::LOCALHOST, port), log)
    }

    /// The same, for another address of the loopback range.
    pub fn start_at(command: &mut Command, address: (Ipv4Addr, u16), log: &Path) -> Self {
        assert!(address.0.is_loopback(), "{address:?} is not on loopback");
        let file = File::create(log).expect("the log can be created");
        command.stdout(file.try_clone().expect("the log can be shared")).stderr(file);
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program()));
        let mut daemon = Self { child, log: log.to_owned() };
        wait_until(&format!("{:?} listens", command.get_program()), || {
            assert!(daemon.child.try_wait().is_ok_and(|exit| exit.is_none()), "{command:?} has exited");
            TcpStream::connect(address).is_ok()
        });
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            let log = fs::read_to_string(&self.log).unwrap_or_default();
            eprintln!(
                "--- the end of {}\n{}",
                self.log.display(),
                &log[log.ceil_char_boundary(log.len().saturating_sub(1500))..]
            );
        }
    }
}

/// Distinct loopback ports that were free a moment ago.
pub fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind("127.0.0.1:0").expect("loopback has a free port"));
    listeners.each_ref().map(|listener| listener.local_addr().expect("it is bound").port())
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// The standard output of a command that must succeed.
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is text")
}
