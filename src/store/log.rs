//! A file that only grows. Rewriting it each generation would make a run's time quadratic.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The length and checksum of a file's start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub bytes: u64,
    pub crc32: u32,
}

impl Mark {
    /// Measures a file, or its first `limit` bytes.
    pub fn of(path: &Path, limit: u64) -> io::Result<Self> {
        let mut file = File::open(path)?.take(limit);
        let (mut mark, mut buffer) = (Self::default(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(mark),
                count => mark = mark.after(&buffer[..count]),
            }
        }
    }

    /// Whether the file still starts with the bytes that were marked.
    pub fn holds_for(self, path: &Path) -> bool {
        Self::of(path, self.bytes).is_ok_and(|found| found == self)
    }

    fn after(self, more: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(more);
        Self { bytes: self.bytes + more.len() as u64, crc32: hasher.finalize() }
    }
}

pub(super) struct Log {
    path: PathBuf,
    file: File,
    pub mark: Mark,
}

impl Log {
    /// Opens the file and drops whatever follows the mark.
    pub fn open(path: PathBuf, mark: Mark) -> Result<Self> {
        let open = || {
            File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(&path)?
                .set_len(mark.bytes)?;
            File::options().append(true).open(&path)
        };
        Ok(Self { file: open().map_err(Error::io("write", &path))?, path, mark })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(Error::io("write", &self.path))?;
        self.mark = self.mark.after(bytes);
        Ok(())
    }

    /// Takes back what was appended after `mark`, as far as the disk allows. What is left is dropped
    /// on the next opening.
    pub fn roll_back(&mut self, mark: Mark) {
        let _ = self.file.set_len(mark.bytes);
        self.mark = mark;
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::io("write", &self.path))
    }
}
