//! A file that only grows. Rewriting it each generation would make a run's time quadratic.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::PathBuf,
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
    pub fn of(text: &str) -> Self {
        Self::default().after(text.as_bytes())
    }

    /// Whether `text` starts with the bytes that were marked.
    pub fn is_start_of(self, text: &str) -> bool {
        text.get(..self.bytes as usize).is_some_and(|start| Self::of(start) == self)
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
        // Not opened for appending, since Windows cannot shorten such a file.
        let open = || {
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            cut(&mut file, mark).map(|()| file)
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
        let _ = cut(&mut self.file, mark);
        self.mark = mark;
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(Error::io("write", &self.path))
    }
}

fn cut(file: &mut File, mark: Mark) -> io::Result<()> {
    file.set_len(mark.bytes)?;
    file.seek(SeekFrom::Start(mark.bytes)).map(drop)
}
