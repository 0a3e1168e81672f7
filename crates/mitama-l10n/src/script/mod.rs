//! Mitama scripts: their entries, and patching them.

mod blame;
mod patch;
mod proof;
mod sites;
