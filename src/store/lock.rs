//! The right to write in a folder, which ends with its process however that ends.

use std::{
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::{Duration, SystemTime},
};

use super::names::{LOCK, OWNER};
use crate::{Error, Result};

const HEARTBEAT: Duration = Duration::from_secs(5);
/// Long enough for a busy file server, and for clocks that differ a little.
const LEASE: Duration = Duration::from_secs(60);

/// Holds a folder until it is dropped.
pub(super) struct Lock {
    file: File,
    _lease: Option<Lease>,
}

impl Lock {
    pub fn take(dir: &Path) -> Result<Self> {
        // Windows refuses to lock a file that is opened only for appending.
        let mut options = File::options();
        let file = options.create(true).read(true).write(true).truncate(false).open(dir.join(LOCK));
        let file = file.map_err(Error::io("write in", dir))?;
        // On a cluster, one machine may have locks where another has none.
        let lease = match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(in_use(dir, "")),
            Ok(()) => Lease::check_free(dir).map(|()| None)?,
            Err(TryLockError::Error(_)) => Some(Lease::take(dir)?),
        };
        Ok(Self { file, _lease: lease })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that was forked meanwhile shares the open file.
        let _ = self.file.unlock();
    }
}

/// Stands in for a lock where the file system has none: a file that names its owner, who keeps
/// it fresh.
struct Lease {
    path: PathBuf,
    /// Dropping it ends the heartbeat.
    _alive: Sender<()>,
}

impl Lease {
    fn take(dir: &Path) -> Result<Self> {
        Self::check_free(dir)?;
        let path = dir.join(OWNER);
        let mut file = File::create_new(&path).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => in_use(dir, ""),
            _ => Error::io("write in", dir)(cause),
        })?;
        let (alive, ended) = mpsc::channel();
        let lease = Self { path, _alive: alive };
        write!(file, "{} {}", std::process::id(), host()).map_err(Error::io("write in", dir))?;
        thread::spawn(move || {
            while ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        });
        Ok(lease)
    }

    /// Removes a lease whose owner is gone, and refuses any other.
    fn check_free(dir: &Path) -> Result<()> {
        let path = dir.join(OWNER);
        let Ok(renewed) = fs::metadata(&path).and_then(|it| it.modified()) else { return Ok(()) };
        let owner = fs::read_to_string(&path).unwrap_or_default();
        let (process, machine) = owner.split_once(' ').unwrap_or_default();
        let has_ended = machine == host() && process.parse().is_ok_and(has_ended);
        if has_ended || renewed.elapsed().is_ok_and(|age| age > LEASE) {
            return fs::remove_file(&path).map_err(Error::io("remove", path));
        }
        Err(in_use(dir, "; if that was killed, try again in a minute"))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn in_use(dir: &Path, advice: &str) -> Error {
    Error::Failed(format!("{} is in use by another evomino process{advice}", dir.display()))
}

#[cfg(unix)]
fn host() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

#[cfg(unix)]
fn has_ended(process: i32) -> bool {
    use rustix::{io::Errno, process};
    let process = process::Pid::from_raw(process.max(0));
    process.is_some_and(|it| process::test_kill_process(it) == Err(Errno::SRCH))
}

#[cfg(not(unix))]
fn host() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

#[cfg(not(unix))]
fn has_ended(_: i32) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_ends_though_its_file_is_still_open_elsewhere() {
        let dir = tempfile::tempdir().unwrap();
        let lock = Lock::take(dir.path()).unwrap();
        let _inherited = lock.file.try_clone().unwrap();
        assert!(Lock::take(dir.path()).is_err());
        drop(lock);
        assert!(Lock::take(dir.path()).is_ok());
    }

    #[test]
    fn another_machines_lease_holds_until_it_is_stale() {
        let dir = tempfile::tempdir().unwrap();
        let mut file = File::create(dir.path().join(OWNER)).unwrap();
        write!(file, "1 elsewhere").unwrap();
        assert!(Lease::take(dir.path()).is_err() && Lock::take(dir.path()).is_err());
        file.set_modified(SystemTime::now() - 2 * LEASE).unwrap();
        let lease = Lease::take(dir.path()).unwrap();
        assert!(Lease::take(dir.path()).is_err());
        drop(lease);
        assert!(Lease::take(dir.path()).is_ok());
    }
}
