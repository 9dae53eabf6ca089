//! Tests of the real binary and of the public API. They form one binary, since linking is slow.

mod bad_input;
mod bounds;
mod commands;
mod compare;
mod defaults;
mod extension;
mod faults;
mod figures;
mod folders;
mod goals;
mod growing;
mod import;
mod import_shown;
mod in_memory;
mod inspect;
mod layers;
mod learning;
mod library;
mod lines_per_death;
mod methods;
mod misread;
mod outputs;
mod own_features;
mod play;
mod presets;
mod real_games;
mod records;
mod replays;
mod safe_members;
mod same_bytes;
mod sandbox;
mod search;
mod stored;
#[cfg(unix)]
mod terminal;
mod warnings;
