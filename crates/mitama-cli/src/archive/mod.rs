//! `arc-extract` and `arc-pack`, over one view of both archive formats.

mod convert;
mod extract;
mod inputs;
mod pack;
mod source;

pub use extract::ArcExtract;
pub use pack::ArcPack;
