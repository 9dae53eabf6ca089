//! Symbolic links, by which a folder's contents may lie anywhere.

use std::path::Path;

/// Whether a search of a folder may leave it by a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    Followed,
    #[cfg(feature = "cli")]
    Shunned,
}

impl Links {
    /// Whether one may look into `dir`.
    pub fn let_enter(self, dir: &Path) -> bool {
        self == Self::Followed || !dir.is_symlink()
    }

    /// Whether one may read and write whatever is in `dir`, however deep.
    pub fn let_use(self, dir: &Path) -> bool {
        self == Self::Followed || !(dir.is_symlink() || holds_link(dir))
    }
}

fn holds_link(dir: &Path) -> bool {
    dir.read_dir().into_iter().flatten().flatten().any(|entry| {
        let kind = entry.file_type();
        kind.is_ok_and(|kind| kind.is_symlink() || kind.is_dir() && holds_link(&entry.path()))
    })
}
