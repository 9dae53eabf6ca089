//! The engine's side of the lab's page, whose own side is in `web/page`.
//!
//! The page asks in JSON, and holds no rule or default of its own. The `studio` gives every answer
//! that is quick: a `recipe` as an experiment, a `show` of games, and a person's `bout`. Training is a
//! job that tells its `news`, in the words of a `herald`.
//!
//! There are two carriers. A `server` passes its `guard`ed requests to the `workshop`, whose `job`s
//! train on threads, into the folders of a `shelf`. In a `browser`, a `memory` job takes a step
//! whenever it is asked to. `web/tests` drives both.

mod bout;
mod browser;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod guard;
mod herald;
#[cfg(feature = "cli")]
mod job;
mod memory;
mod message;
mod news;
mod recipe;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod shelf;
mod show;
mod studio;
#[cfg(feature = "cli")]
mod workshop;

pub use self::browser::BrowserLab;
#[cfg(feature = "cli")]
pub(crate) use self::server::Server;
