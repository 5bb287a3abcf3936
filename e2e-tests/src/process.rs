//! Programs that a test starts, and must stop.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Only a test that fails waits so long, even on a slow and busy machine. `PATIENCE` gives other seconds.
const PATIENCE_SECONDS: u64 = 600;
/// Below the ports that Linux and macOS give to outgoing connections, any of which could take one before its server does.
const PORTS: Range<u16> = 20_000..30_000;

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

/// Free loopback ports, which no other test gets while this process lives.
pub fn free_ports<const N: usize>() -> [u16; N] {
    // A server binds its TCP port only a while later. So a test claims the number by holding the UDP port.
    static CLAIMS: Mutex<Vec<UdpSocket>> = Mutex::new(Vec::new());
    let claim = |port: u16| {
        let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        CLAIMS.lock().expect("a push does not panic").push(claim);
        Some(port)
    };
    [(); N].map(|()| PORTS.into_iter().find_map(claim).expect("loopback has a free port"))
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let patience = Duration::from_secs(crate::harness::number_from("PATIENCE").unwrap_or(PATIENCE_SECONDS));
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < patience, "gave up waiting until {what}");
        // Most conditions ask the API server, and take its time from the controllers. So a long wait asks less often.
        std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(100), Duration::from_millis(500)));
    }
}

/// The standard output of a command that must succeed.
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is text")
}
