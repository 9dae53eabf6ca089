//! Run folders: writing, checking and reading them, and finding models and experiments on disk.
//!
//! `run` drives a run in its `folder`. The `journal` keeps finished generations safe, in logs and
//! a `checkpoint`, and `files` reads a folder back.

mod archive;
mod atomic;
mod checkpoint;
mod checkpoint_v1;
mod experiments;
mod faults;
mod figures;
mod files;
mod folder;
mod front;
mod glance;
mod integrity;
mod journal;
mod leaders;
mod links;
mod lock;
mod log;
mod manifest;
mod migration;
mod models;
pub(crate) mod names;
mod naming;
mod old_trainers;
mod reproduce;
mod run;
mod summary;
mod table;
mod tables;

pub(crate) use self::{
    archive::{ArchiveRow, read_archive},
    atomic::{rename, write_atomic},
    checkpoint::Checkpoint,
    faults::StudyFacts,
    figures::{FIGURE_FORMATS, PLAIN, RUN_FIGURES},
    files::read_members,
    folder::{Folder, FolderKind, stored_experiment},
    front::read_front,
    glance::Glance,
    integrity::is_complete,
    journal::generation_line,
    leaders::read_leaders,
    links::Links,
    manifest::Manifest,
    migration::{migrate_row, migrate_study, present_key},
    naming::{folder_for, usual_home},
    reproduce::{first_difference, reproduce},
    run::{Run, first_other_setting},
    tables::{from_csv, read_clean},
};
pub use self::{
    files::RunFiles,
    integrity::changed_files,
    reproduce::{Difference, Reproduction},
    table::{Cell, Table},
};
