//! A project's private folder, and the lock that makes this broker its only owner.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::Mode;
use rustix::process::{geteuid, umask};
use tokio::net::UnixListener;

use crate::error::{Error, Result};

/// A broker whose host has just died needs a moment to let go.
const LOCK_WAIT: Duration = Duration::from_secs(1);
const FILES: [&str; 5] = ["broker.lock", "broker.sock", "journal.db", "journal.db-wal", "journal.db-journal"];

pub struct Home {
    pub socket: PathBuf,
    pub journal: PathBuf,
    _lock: File,
}

impl Home {
    pub fn claim(root: &Path, project_id: &str) -> Result<Self> {
        // Without its trailing slash, so that a symlink is seen rather than followed.
        let root: PathBuf = std::path::absolute(root)?.components().collect();
        let folder = root.join(project_id);
        let socket = folder.join("broker.sock");
        if SocketAddr::from_pathname(&socket).is_err() {
            let message = format!(
                "The socket's path has {} bytes, and this system allows about 100: {}",
                socket.as_os_str().len(),
                socket.display()
            );
            return Err(Error::internal("socket_path_too_long", message)
                .hint("Use a shorter --root-dir or --project-id."));
        }

        umask(Mode::RWXG | Mode::RWXO);
        for (path, forbidden_mode) in [(&root, 0o022), (&folder, 0o077)] {
            require_private(path, forbidden_mode)?;
            fs::create_dir_all(path).map_err(at(path))?;
            // Again, in case someone else made it in between.
            require_private(path, forbidden_mode)?;
        }
        for name in FILES {
            require_private(&folder.join(name), 0)?;
        }
        let lock = lock(&folder.join("broker.lock"), project_id)?;
        // SQLite syncs the journal's folder, but not that folder's own entry.
        File::open(&root).and_then(|root| root.sync_all()).map_err(at(&root))?;
        Ok(Self { socket, journal: folder.join("journal.db"), _lock: lock })
    }

    /// We hold the lock, so any socket that is there was left by a dead broker.
    pub fn listen(&self) -> Result<UnixListener> {
        let _ = fs::remove_file(&self.socket);
        let listener = UnixListener::bind(&self.socket).map_err(at(&self.socket))?;
        rustix::fs::chmod(&self.socket, Mode::RUSR | Mode::WUSR).map_err(io::Error::from)?;
        Ok(listener)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.socket);
    }
}

/// Passes if nothing is there yet.
fn require_private(path: &Path, forbidden_mode: u32) -> Result<()> {
    let found = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        found => found.map_err(at(path))?,
    };
    let (fault, hint) = if found.is_symlink() {
        ("is a symlink", "Remove it, or choose another --root-dir.")
    } else if found.uid() != geteuid().as_raw() {
        ("belongs to another user", "Choose a --root-dir of your own.")
    } else if found.mode() & forbidden_mode != 0 {
        ("is open to other users", "Set its mode to 700, or choose another --root-dir.")
    } else {
        return Ok(());
    };
    Err(Error::internal("unsafe_path", format!("{} {fault}.", path.display())).hint(hint))
}

/// The file is never removed: two brokers could then lock different files of one name.
fn lock(path: &Path, project_id: &str) -> Result<File> {
    let file = File::options().create(true).append(true).open(path).map_err(at(path))?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(at(path)(error)),
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_WAIT => {
                std::thread::sleep(LOCK_WAIT / 50)
            }
            Err(TryLockError::WouldBlock) => {
                let message = format!("A broker already serves the project {project_id}.");
                return Err(
                    Error::internal("already_running", message).hint("Use that one, or stop it first.")
                );
            }
        }
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
